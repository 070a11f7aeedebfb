//! Turns each rule into constraints. The longer constructions are in files of their own, which only this one calls.

use rustc_hash::FxHashSet;

use super::Counted;
use super::size::{ENTRIES_PER_LIST, Entries};
use crate::algebra::Degrees;
use crate::error::Result;
use crate::model::attacks::Arrivals;
use crate::model::constraint::Connectivity;
use crate::model::extremal::{Dependants, require_irredundant};
use crate::model::slots::Slots;
use crate::model::visibility::Role;
use crate::model::{Cardinality, Conflicts, Cover, Further, Model};
use crate::problem::{CellQuota, Clue, Kind, Piece, Problem, Reach, Rule, Score};

/// Adds the constraints of the problem's rules to a model that has only its slots. The flag that comes with it is
/// [`Compiled::has_implied_covers`](super::Compiled::has_implied_covers).
pub(super) fn compile(
    slots: &Slots,
    moves: Reach,
    model: Model,
    entries: &mut Entries,
) -> Result<(Model, bool)> {
    let mut compiler = Compiler { slots, moves, model, entries, by_paths: Arrivals::default() };
    compiler.forbid_attacks()?;
    compiler.require_covers()?;
    let has_implied_covers = compiler.add_quotas()?;
    compiler.count_attackers()?;
    compiler.add_rules_of_the_whole()?;
    compiler.require_extremal()?;
    compiler.pick_value()?;
    Ok((compiler.model, has_implied_covers))
}

/// Whether the rule `maximal` is compiled to a cover for each slot. Where a piece can block or enable a path, it is
/// compiled as `saturated` is.
pub(super) fn has_maximality_covers(problem: &Problem) -> bool {
    let has_paths = problem.army.iter().any(|kind| !kind.reach.paths.is_empty());
    problem.rules.has(Rule::Maximal) && !(has_paths && problem.has_blockers_or_hoppers())
}

struct Compiler<'a, 'b> {
    slots: &'a Slots<'a>,
    /// The moves of all the kinds together.
    moves: Reach,
    model: Model,
    entries: &'a mut Entries<'b>,
    /// The attacks by paths, once a rule has asked which squares are attacked.
    by_paths: Arrivals,
}

impl Compiler<'_, '_> {
    /// The role of each kind towards an attacker. A blocker is never a victim.
    fn roles(&self, is_victim: impl Fn(usize) -> bool, otherwise: Role) -> Vec<Role> {
        let role = |(kind, piece): (usize, &Piece)| match piece.is_blocker() {
            true if otherwise != Role::Absent => Role::Obstacle,
            false if is_victim(kind) => Role::Victim,
            _ => otherwise,
        };
        self.slots.problem.pieces().enumerate().map(role).collect()
    }

    /// Requires each piece of a kind to attack a number of victims by these moves.
    fn require_victims(
        &mut self,
        kind: usize,
        moves: &Reach,
        roles: &[Role],
        degrees: Degrees,
    ) -> Result<()> {
        for (slot, _) in (0..).zip(&self.slots.men).filter(|(_, man)| man.kind == kind) {
            let covers =
                self.slots.attack_covers(slot, roles, moves, &mut |length| self.entries.reserve(length))?;
            self.entries.reserve_for(&covers)?;
            self.model.add_cardinality(Cardinality { when: Some(slot), covers, degrees });
        }
        Ok(())
    }

    fn add_peace(&mut self, kinds: std::ops::Range<usize>) -> Result<()> {
        self.slots.add_peace(kinds, &mut self.model, &mut |length| self.entries.reserve(length))
    }

    /// Compiles the rules about attacks on pieces, and the rule that a cell holds at most one piece.
    fn forbid_attacks(&mut self) -> Result<()> {
        let Problem { board, army, rules, .. } = self.slots.problem;
        let has_plain_peace = rules.want_peace() && !army.iter().any(|kind| kind.piece.is_blocker());
        if has_plain_peace {
            self.add_peace(0..army.len())?;
        }
        for (kind, Kind { piece, reach, .. }) in
            army.iter().enumerate().filter(|(_, kind)| !kind.piece.is_blocker())
        {
            let (indirect, all, none) =
                (reach.indirect(), self.roles(|_| true, Role::Obstacle), Degrees::exactly(0));
            if rules.want_peace() && (!has_plain_peace || reach.has_indirect_moves()) {
                self.require_victims(kind, if has_plain_peace { &indirect } else { reach }, &all, none)?;
            }
            if rules.has(Rule::KindPeace) && !has_plain_peace {
                self.add_peace(kind..kind + 1)?;
            }
            if rules.has(Rule::KindPeace) && reach.has_indirect_moves() {
                self.require_victims(
                    kind,
                    &indirect,
                    &self.roles(|other| other == kind, Role::Absent),
                    none,
                )?;
            }
            if rules.has(Rule::ColourPeace) && !rules.want_peace() {
                let roles = self.roles(|other| army[other].piece.side() != piece.side(), Role::Ally);
                self.require_victims(kind, reach, &roles, none)?;
            }
            let counted =
                rules.list.iter().filter(|rule| matches!(rule, Rule::Attacks(_) | Rule::AttacksBetween(..)));
            for degrees in counted.filter_map(|rule| rule.range()).filter(|&degrees| degrees != none) {
                self.require_victims(kind, reach, &all, degrees)?;
            }
        }
        self.model.sort_pairs();
        let shared = board.geometry.cells().map(|cell| self.slots.on(cell)).filter(|slots| slots.len() > 1);
        self.model.add_family(shared.map(Vec::from_iter));
        Ok(())
    }

    /// Compiles the rules that need covers: maximal independent sets, dominating sets, and irredundant sets.
    fn require_covers(&mut self) -> Result<()> {
        let problem @ Problem { rules, .. } = self.slots.problem;
        if rules.score.is_some()
            || [Rule::Cover, Rule::Guard, Rule::Irredundant].into_iter().any(|rule| rules.has(rule))
        {
            self.by_paths = self.slots.arrivals_by_paths(&mut |length| self.entries.reserve(length))?;
        }
        if rules.has(Rule::Maximal) && !has_maximality_covers(problem) {
            let peace = problem.under_only(Rule::Peace);
            let peace = super::compile(&peace, Counted::WhereNeeded, self.entries.budget)?;
            Dependants::of_constraints(&peace.model, true)
                .require_saturated(&mut self.model, &mut |length| self.entries.reserve(length))?;
        } else if rules.has(Rule::Maximal) && problem.has_blockers_or_hoppers() {
            let roles = self.roles(|_| true, Role::Obstacle);
            for slot in self.model.slots() {
                let maximality_cover = [self.slots.maximality_cover(slot, &roles, &self.moves)?];
                self.entries.reserve_for(&maximality_cover)?;
                self.model.cover_constraints.extend(maximality_cover);
            }
        } else if rules.has(Rule::Maximal) {
            let conflicts = Conflicts::of(&self.model);
            let maximality_cover =
                |slot| Cover::new(conflicts.neighbours(slot).chain([slot]).collect(), Vec::new());
            self.model.cover_constraints = self.model.slots().filter_map(maximality_cover).collect();
        }
        if rules.has(Rule::Cover) || rules.has(Rule::Guard) {
            self.model.cover_constraints.extend(self.target_covers(!rules.has(Rule::Guard))?);
        }
        if rules.has(Rule::Irredundant) {
            let covers = self.target_covers(true)?;
            require_irredundant(covers, &mut self.model, &mut |length| self.entries.reserve(length))?;
        }
        Ok(())
    }

    /// For each target, the cover that is met when it is attacked, or with `occupied` also when it holds a piece.
    fn target_covers(&self, occupied: bool) -> Result<Vec<Cover>> {
        let cover = |target| self.slots.attackers(target, occupied, &self.moves, &self.by_paths);
        self.slots
            .problem
            .targets()
            .map(|target| self.entries.budget.check().map(|()| cover(target)))
            .collect()
    }

    /// Adds the constraints by which a question picks the placements with one value.
    fn pick_value(&mut self) -> Result<()> {
        self.slots.problem.rules.pairs.map_or(Ok(()), |pairs| self.count_pairs(pairs.degrees()))?;
        if let Some(Score { occupied, squares }) = self.slots.problem.rules.score {
            let covers = self.target_covers(occupied)?;
            self.model.score = Some(Cardinality { when: None, covers, degrees: squares.degrees() });
        }
        Ok(())
    }

    /// Compiles the rules about where pieces stand: bishops on opposite colours, and the pieces in each region, on
    /// each line, and on other sets of cells. Returns whether some of their covers are only implied.
    fn add_quotas(&mut self) -> Result<bool> {
        let (problem, slots, model) = (self.slots.problem, self.slots, &mut self.model);
        for kind in problem.bishops().filter(|_| problem.rules.opposite_bishops) {
            model.add_family(slots.by_shade(kind));
        }
        let mut has_implied_covers = problem
            .regions
            .as_ref()
            .is_some_and(|regions| slots.add_quotas(&regions.cells(), regions.pieces, model));
        let earlier = model.lines.len();
        for CellQuota { sets, pieces, .. } in &problem.restrictions.quotas {
            self.entries
                .add(sets.iter().map(|set| (ENTRIES_PER_LIST + problem.army.len()) * set.len()).sum())?;
            has_implied_covers |= slots.add_quotas(sets, *pieces, model);
        }
        // One rook on each row adds no conflict to peace, and the engines for few lines must see that.
        let added = model.lines.split_off(earlier);
        if !added.is_empty() {
            let known: FxHashSet<_> = model.lines.iter().map(|line| &line.riders).collect();
            let new: Vec<_> = added.into_iter().filter(|line| !known.contains(&line.riders)).collect();
            model.lines.extend(new);
        }
        Ok(has_implied_covers)
    }

    /// Compiles the clues, and the rules that say how often each square is covered or guarded.
    fn count_attackers(&mut self) -> Result<()> {
        let problem = self.slots.problem;
        let clue = |&Clue { cell, attackers }: &Clue| (cell, false, attackers.degrees());
        let mut demands: Vec<_> = problem.restrictions.clues.iter().map(clue).collect();
        for rule in &problem.rules.list {
            if let Rule::CoverBetween(least, most) | Rule::GuardBetween(least, most) = *rule {
                let occupied = matches!(rule, Rule::CoverBetween(..));
                demands.extend(problem.targets().map(|cell| (cell, occupied, Degrees { least, most })));
            }
        }
        if demands.is_empty() {
            return Ok(());
        }
        let others = self.slots.arrivals_but_rides(&mut |length| self.entries.reserve(length))?;
        for (cell, occupied, degrees) in demands {
            let covers = self.slots.attacker_covers(cell, occupied, &self.moves, &others);
            self.entries.reserve_for(&covers)?;
            self.model.add_cardinality(Cardinality { when: None, covers, degrees });
        }
        Ok(())
    }

    fn count_pairs(&mut self, range: Degrees) -> Result<()> {
        let pairs = self.slots.attacking_pairs(&mut |length| self.entries.reserve(length))?;
        self.model.add_sum(pairs.into_iter().map(|pair| (pair, 1)).collect(), range);
        Ok(())
    }

    /// Compiles the rules about the graph of attacks as a whole: its number of edges, and its connection.
    fn add_rules_of_the_whole(&mut self) -> Result<()> {
        let rules = &self.slots.problem.rules;
        for &rule in &rules.list {
            // With no pair at all, it has been compiled as peace.
            if let Rule::Pairs(least, most) = rule
                && (least, most) != (0, 0)
            {
                self.count_pairs(Degrees { least, most })?;
            }
        }
        if rules.has(Rule::Connected) {
            let graph =
                Connectivity::of(self.slots, &self.moves, &mut |covers| self.entries.reserve_for(covers))?;
            self.model.further.push(Further::Connectivity(graph));
        }
        Ok(())
    }

    /// Compiles `minimal` and `saturated`, which are about all the constraints so far, and not about each other.
    fn require_extremal(&mut self) -> Result<()> {
        let rules = &self.slots.problem.rules;
        let of =
            |rule| rules.has(rule).then(|| Dependants::of_constraints(&self.model, rule == Rule::Saturated));
        let (minimal, saturated) = (of(Rule::Minimal), of(Rule::Saturated));
        let reserve = &mut |length| self.entries.reserve(length);
        minimal.map_or(Ok(()), |constraints| constraints.require_minimal(&mut self.model, reserve))?;
        saturated.map_or(Ok(()), |constraints| constraints.require_saturated(&mut self.model, reserve))
    }
}
