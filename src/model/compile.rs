//! Compiles a problem to its model. Each rule becomes constraints here, and nowhere else.

use super::attacks::Arrivals;
use super::constraint::Connectivity;
use super::extremal::{Dependants, require_irredundant};
use super::slots::Slots;
use super::visibility::Role;
use super::{Cardinality, Condition, Conflicts, Cover, Further, Model, Slot, Tally, Weight};
use crate::algebra::Degrees;
use crate::error::{Complaint, Result};
use crate::problem::{Cell, CellQuota, Clue, Kind, Piece, Problem, Quota, Reach, Rule, Score};
use crate::run::{Budget, Lease};

pub(crate) const MOST_CELLS: usize = 1 << 20;
const MOST_SLOTS: usize = 1 << 22;
/// The limit on the entries of each sort of constraint, such as the slots times the moves that may reach
/// them.
const MOST_ENTRIES: usize = 1 << 27;

/// The memory of a line beside its slots: its copies, and a vertex and a step if the lines engine looks at
/// it. Like the sizes below, this is a rough, hand-set value that allows for the copies that planning makes.
const BYTES_PER_LINE: usize = 800;

/// The memory of a cell, which is the index of its first slot.
const BYTES_PER_CELL: u64 = 4;

/// The memory of a slot with its images under the orders and symmetries, or of a cover beside its entries.
const BYTES_PER_SLOT_OR_COVER: u64 = 200;

/// The memory of one entry of a constraint.
const BYTES_PER_ENTRY: usize = 24;

/// An empty cover or ray takes as much memory as this many entries.
const ENTRIES_PER_LIST: usize = 8;

/// Which kinds keep their variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counted {
    EveryKind,
    /// Only the kinds that have a quota, which is enough for a total.
    WhereNeeded,
}

/// A problem's model, with the map from its slots back to the board.
pub(crate) struct Compiled<'a> {
    /// The model, in which the given pieces are not yet placed.
    pub model: Model,
    pub slots: Slots<'a>,
    /// The slots of the given pieces.
    pub given: Vec<Slot>,
    /// The memory set aside for the model, and for the copies that planning makes of it.
    pub lease: Lease,
}

impl Compiled<'_> {
    /// For each cover constraint, the square that it is about. The covers of the rule `maximal` come first,
    /// then those of the target squares, and last those of the regions, which have no square.
    pub fn covered_squares(&self) -> Vec<Option<Cell>> {
        let problem @ Problem { rules, .. } = self.slots.problem;
        let of_maximality =
            self.slots.men.iter().map(|man| man.cell).filter(|_| has_maximality_covers(problem));
        let targets = problem.targets().filter(|_| rules.has(Rule::Cover) || rules.has(Rule::Guard));
        of_maximality
            .chain(targets)
            .map(Some)
            .chain(std::iter::repeat(None))
            .take(self.model.cover_constraints.len())
            .collect()
    }

    /// Makes each placement count as many times as the product of its weights, if the problem asks for that.
    pub fn with_factors(mut self) -> Self {
        let factors = self.slots.problem.factors().into_iter();
        self.model.factors =
            factors.flat_map(|of_cell| self.slots.men.iter().map(|man| of_cell[man.cell.0].into())).collect();
        self
    }

    /// The weight of each slot, if the problem adds them up.
    pub fn summands(&self) -> Option<Vec<u32>> {
        let (weights, _) = self.slots.problem.summands()?;
        Some(self.slots.men.iter().map(|man| weights.of_cell[man.cell.0] as u32).collect())
    }

    /// For each two cells between which there can be an attack, the condition that there is one.
    pub fn attacking_pairs(&self, budget: &Budget) -> Result<Vec<Condition>> {
        let mut entries = Entries { number: 0, lease: budget.lease(0)?, budget };
        self.slots.attacking_pairs(&mut |length| entries.reserve(length))
    }
}

/// Whether the rule `maximal` is compiled to a cover for each slot. Where a piece can block or enable a path, it is
/// compiled as `saturated` is.
fn has_maximality_covers(problem: &Problem) -> bool {
    let has_paths = problem.army.iter().any(|kind| !kind.reach.paths.is_empty());
    problem.rules.has(Rule::Maximal) && !(has_paths && problem.has_blockers_or_hoppers())
}

pub(crate) fn compile<'a>(problem: &'a Problem, counted: Counted, budget: &Budget) -> Result<Compiled<'a>> {
    problem.check_rules()?;
    let fixing = problem.fixing()?;
    let moves = Reach::of_all(problem.army.iter().map(|kind| &kind.reach));
    let lease = budget.lease(footprint(problem, &moves)?)?;
    let slots = Slots::of(problem);
    let tally = |quota: Quota| Tally {
        degrees: quota.degrees(),
        counted: counted == Counted::EveryKind || quota != Quota::ANY,
    };
    // Kinds whose total alone matters share the variable of the first of them.
    let pooled: Vec<usize> = problem.pooled().collect();
    let variable = |kind: usize| if pooled.contains(&kind) { pooled[0] } else { kind };
    let model = Model {
        weights: slots.men.iter().map(|man| Weight { kind: variable(man.kind) as u16, size: 1 }).collect(),
        tallies: problem.quotas().map(tally).collect(),
        orders: slots.orders(),
        symmetries: problem.symmetries().iter().skip(1).map(|symmetry| slots.permutation(symmetry)).collect(),
        ..Model::default()
    };
    budget.check()?;
    let entries = Entries { number: 0, lease, budget };
    let mut compiler = Compiler { slots: &slots, moves, model, entries, by_paths: Arrivals::default() };
    compiler.forbid_attacks()?;
    compiler.require_covers()?;
    compiler.add_quotas()?;
    compiler.count_attackers()?;
    compiler.add_rules_of_the_whole()?;
    compiler.require_extremal()?;
    compiler.add_score()?;
    let Compiler { mut model, entries: Entries { mut lease, .. }, .. } = compiler;
    // A symmetry fixes a placement if the image of each piece is there too.
    for (slot, image) in fixing.iter().flat_map(|symmetry| (0..).zip(slots.permutation(symmetry))) {
        let covers = vec![Cover { guards: vec![image], rays: Vec::new() }];
        model.cardinalities.extend((slot != image).then(|| Cardinality {
            when: Some(slot),
            covers,
            degrees: Degrees::exactly(1),
        }));
    }
    lease.grow(BYTES_PER_LINE * model.lines.len())?;
    model.dedup_symmetries();
    let given = problem.given.iter().map(|&man| slots.slot(man)).collect();
    let mut compiled = Compiled { model, slots, given, lease };
    if let Some((weights, (_, total))) =
        compiled.summands().zip(problem.summands()).filter(|(_, (_, total))| *total != Quota::ANY)
    {
        compiled.model.add_sum((0..).map(Condition::Occupied).zip(weights).collect(), total.degrees());
    }
    Ok(compiled)
}

/// The entries of the constraints that are made from lines of sight. Their number is hard to predict, so it is
/// checked as it grows.
struct Entries<'a> {
    number: usize,
    lease: Lease,
    budget: &'a Budget,
}

impl Entries<'_> {
    /// Counts a new list against the limit on entries, and sets memory aside for it.
    fn reserve(&mut self, length: usize) -> Result<()> {
        self.add(ENTRIES_PER_LIST + length)
    }

    fn reserve_for(&mut self, covers: &[Cover]) -> Result<()> {
        self.add(
            covers
                .iter()
                .map(|cover| ENTRIES_PER_LIST * (1 + cover.rays.len()) + cover.slots().count())
                .sum(),
        )
    }

    fn add(&mut self, entries: usize) -> Result<()> {
        self.number = within("slots on lines of sight", self.number + entries, MOST_ENTRIES)?;
        self.lease.grow(BYTES_PER_ENTRY * entries)?;
        self.budget.check()
    }
}

struct Compiler<'a> {
    slots: &'a Slots<'a>,
    /// The moves of all the kinds together.
    moves: Reach,
    model: Model,
    entries: Entries<'a>,
    /// The attacks by paths, once a rule has asked which squares are attacked.
    by_paths: Arrivals,
}

impl Compiler<'_> {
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
            let peace = compile(&peace, Counted::WhereNeeded, self.entries.budget)?;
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
    fn add_score(&mut self) -> Result<()> {
        self.slots.problem.rules.pairs.map_or(Ok(()), |pairs| self.count_pairs(pairs.degrees()))?;
        if let Some(Score { occupied, squares }) = self.slots.problem.rules.score {
            let covers = self.target_covers(occupied)?;
            self.model.score = Some(Cardinality { when: None, covers, degrees: squares.degrees() });
        }
        Ok(())
    }

    /// Compiles the rules about where pieces stand: bishops on opposite colours, and the pieces in each region, on
    /// each line, and on other sets of cells.
    fn add_quotas(&mut self) -> Result<()> {
        let (problem, slots, model) = (self.slots.problem, self.slots, &mut self.model);
        for kind in problem.bishops().filter(|_| problem.rules.opposite_bishops) {
            model.add_family(slots.by_shade(kind));
        }
        problem.regions.iter().for_each(|regions| slots.add_quotas(&regions.cells(), regions.pieces, model));
        for CellQuota { sets, pieces, .. } in &problem.restrictions.quotas {
            self.entries
                .add(sets.iter().map(|set| (ENTRIES_PER_LIST + problem.army.len()) * set.len()).sum())?;
            slots.add_quotas(sets, *pieces, model);
        }
        Ok(())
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

/// Returns `number`, or refuses the problem if that is past the limit.
fn within(what: &str, number: usize, limit: usize) -> Result<usize> {
    let cause = || format!("the problem is too large: it has {number} {what}, and the limit is {limit}");
    (number <= limit).then_some(number).ok_or_else(|| Complaint::new(cause()).past_limit())
}

/// The memory that the model will take. It refuses a problem past the limits before anything is built.
fn footprint(problem: &Problem, all: &Reach) -> Result<usize> {
    let cells = within("cells", problem.board.geometry.size(), MOST_CELLS)?;
    let open = problem.board.tally(|mark| !mark.is_closed());
    let slots = within("slots (open cells times kinds)", open * problem.army.len(), MOST_SLOTS)?;
    let moves = problem.army.iter().map(|kind| &kind.reach);
    let moves: usize = moves.map(|moves| moves.leaps.len() + moves.rides.len() / 2).sum();
    let constraint_size = within("conflicts (slots times moves)", slots.saturating_mul(moves), MOST_ENTRIES)?;
    // A cover lists every slot that reaches its square, so each ride counts as a whole line.
    let ridden = |step| problem.board.geometry.longest_line(step) * problem.army.len();
    let reach = all
        .lines()
        .chain(all.hops.iter().copied())
        .map(ridden)
        .fold(moves + 2 * problem.army.len(), usize::saturating_add);
    let covers = if problem.rules.has(Rule::Maximal) {
        slots + open
    } else {
        open * usize::from(problem.rules.want_covers() || problem.rules.has(Rule::Irredundant))
    };
    let guards =
        within("guards (squares times what reaches them)", covers.saturating_mul(reach), MOST_ENTRIES)?;
    let bytes = BYTES_PER_CELL * cells as u64
        + BYTES_PER_SLOT_OR_COVER * (slots + covers) as u64
        + BYTES_PER_ENTRY as u64 * (constraint_size + guards) as u64;
    Ok(bytes.try_into().unwrap_or(usize::MAX))
}
