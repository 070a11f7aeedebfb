//! Compiles a problem to its model. Each rule becomes constraints here, and nowhere else.

use super::constraint::Connectivity;
use super::slots::Slots;
use super::visibility::Role;
use super::{Cardinality, Conflicts, Cover, Further, Model, Slot, Tally, Weight};
use crate::algebra::Degrees;
use crate::error::{Complaint, Result};
use crate::problem::{Cell, Kind, Piece, Problem, Quota, Reach, Regions, Rule, Score};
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
        let of_maximality = self.slots.men.iter().map(|man| man.cell).filter(|_| rules.has(Rule::Maximal));
        let targets = problem.targets().filter(|_| rules.has(Rule::Cover) || rules.has(Rule::Guard));
        of_maximality
            .chain(targets)
            .map(Some)
            .chain(std::iter::repeat(None))
            .take(self.model.cover_constraints.len())
            .collect()
    }
}

pub(crate) fn compile<'a>(problem: &'a Problem, counted: Counted, budget: &Budget) -> Result<Compiled<'a>> {
    problem.check_rules()?;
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
    let mut compiler = Compiler { slots: &slots, moves, model, cover_entries: 0, lease, budget };
    compiler.forbid_attacks()?;
    compiler.require_covers()?;
    compiler.add_colour_and_region_rules();
    if problem.rules.has(Rule::Connected) {
        let graph =
            Connectivity::of(&slots, &compiler.moves.clone(), &mut |covers| compiler.reserve_for(covers))?;
        compiler.model.further.push(Further::Connectivity(graph));
    }
    let Compiler { mut model, mut lease, .. } = compiler;
    lease.grow(BYTES_PER_LINE * model.lines.len())?;
    model.dedup_symmetries();
    let given = problem.given.iter().map(|&man| slots.slot(man)).collect();
    Ok(Compiled { model, slots, given, lease })
}

struct Compiler<'a> {
    slots: &'a Slots<'a>,
    /// The moves of all the kinds together.
    moves: Reach,
    model: Model,
    /// The entries of the covers that have been made from lines of sight. Their number is hard to predict, so
    /// it is checked as it grows.
    cover_entries: usize,
    lease: Lease,
    budget: &'a Budget,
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

    /// Counts some new covers against the limit on entries, and sets memory aside for them.
    fn reserve_for(&mut self, covers: &[Cover]) -> Result<()> {
        let length: usize = covers
            .iter()
            .map(|cover| ENTRIES_PER_LIST * (1 + cover.rays.len()) + cover.slots().count())
            .sum();
        self.cover_entries = within("slots on lines of sight", self.cover_entries + length, MOST_ENTRIES)?;
        self.lease.grow(BYTES_PER_ENTRY * length)?;
        self.budget.check()
    }

    /// Requires each piece of a kind to attack exactly `number` victims by these moves.
    fn require_victims(&mut self, kind: usize, moves: &Reach, roles: &[Role], number: u32) -> Result<()> {
        for (slot, _) in (0..).zip(&self.slots.men).filter(|(_, man)| man.kind == kind) {
            let covers = self.slots.attack_covers(slot, roles, moves);
            self.reserve_for(&covers)?;
            self.model.add_cardinality(Cardinality {
                when: Some(slot),
                covers,
                degrees: Degrees::exactly(number),
            });
        }
        Ok(())
    }

    /// Compiles the rules about attacks on pieces, and the rule that a cell holds at most one piece.
    fn forbid_attacks(&mut self) -> Result<()> {
        let Problem { board, army, rules, .. } = self.slots.problem;
        let has_plain_peace = rules.want_peace() && !army.iter().any(|kind| kind.piece.is_blocker());
        if has_plain_peace {
            self.slots.add_peace(0..army.len(), &mut self.model);
        }
        for (kind, Kind { piece, reach, .. }) in
            army.iter().enumerate().filter(|(_, kind)| !kind.piece.is_blocker())
        {
            let (hops, all) = (
                Reach { hops: reach.hops.clone(), ..Reach::of_all([]) },
                self.roles(|_| true, Role::Obstacle),
            );
            if rules.want_peace() && !(has_plain_peace && hops.hops.is_empty()) {
                self.require_victims(kind, if has_plain_peace { &hops } else { reach }, &all, 0)?;
            }
            if rules.has(Rule::KindPeace) && !has_plain_peace {
                self.slots.add_peace(kind..kind + 1, &mut self.model);
            }
            if rules.has(Rule::KindPeace) && !hops.hops.is_empty() {
                self.require_victims(kind, &hops, &self.roles(|other| other == kind, Role::Absent), 0)?;
            }
            if rules.has(Rule::ColourPeace) && !rules.want_peace() {
                let roles = self.roles(|other| army[other].piece.side() != piece.side(), Role::Ally);
                self.require_victims(kind, reach, &roles, 0)?;
            }
            for rule in &rules.list {
                if let &Rule::Attacks(number @ 1..) = rule {
                    self.require_victims(kind, reach, &all, number)?;
                }
            }
        }
        self.model.sort_pairs();
        let shared = board.geometry.cells().map(|cell| self.slots.on(cell)).filter(|slots| slots.len() > 1);
        self.model.add_family(shared.map(Vec::from_iter));
        Ok(())
    }

    /// Compiles the rules that need covers: maximal independent sets, dominating sets, and the score.
    fn require_covers(&mut self) -> Result<()> {
        let problem @ Problem { rules, .. } = self.slots.problem;
        if rules.has(Rule::Maximal) && problem.has_blockers_or_hoppers() {
            let roles = self.roles(|_| true, Role::Obstacle);
            for slot in self.model.slots() {
                let maximality_cover = [self.slots.maximality_cover(slot, &roles, &self.moves)];
                self.reserve_for(&maximality_cover)?;
                self.model.cover_constraints.extend(maximality_cover);
            }
        } else if rules.has(Rule::Maximal) {
            let conflicts = Conflicts::of(&self.model);
            let maximality_cover =
                |slot| Cover::new(conflicts.neighbours(slot).chain([slot]).collect(), Vec::new());
            self.model.cover_constraints = self.model.slots().filter_map(maximality_cover).collect();
        }
        let covers = |occupied| {
            let cover =
                |target| self.budget.check().map(|()| self.slots.attackers(target, occupied, &self.moves));
            problem.targets().map(cover).collect::<Result<Vec<_>>>()
        };
        if rules.has(Rule::Cover) || rules.has(Rule::Guard) {
            self.model.cover_constraints.extend(covers(!rules.has(Rule::Guard))?);
        }
        if let Some(Score { occupied, squares }) = rules.score {
            self.model.score =
                Some(Cardinality { when: None, covers: covers(occupied)?, degrees: squares.degrees() });
        }
        Ok(())
    }

    /// Compiles the rules about where pieces stand: bishops on opposite colours, and the pieces in each
    /// region.
    fn add_colour_and_region_rules(&mut self) {
        let (problem, slots, model) = (self.slots.problem, self.slots, &mut self.model);
        for kind in problem.bishops().filter(|_| problem.rules.opposite_bishops) {
            model.add_family(slots.by_shade(kind));
        }
        let Some(regions @ &Regions { pieces, .. }) = problem.regions.as_ref() else { return };
        let cover = |cells: &[Cell]| Cover {
            guards: cells.iter().flat_map(|&cell| slots.on(cell)).collect(),
            rays: Vec::new(),
        };
        let cells = regions.cells();
        if pieces != 1 {
            for region in &cells {
                let covers = region.chunks(1).map(cover).collect();
                model.add_cardinality(Cardinality { when: None, covers, degrees: Degrees::exactly(pieces) });
            }
            return;
        }
        model.add_family(cells.iter().map(|region| cover(region).guards));
        // By the pigeonhole principle no region is empty, and no covers are needed, if there are as many
        // pieces as regions and every slot lies in a region.
        let least: u64 = model.tallies.iter().map(|tally| u64::from(tally.degrees.least)).sum();
        if least < cells.len() as u64 || slots.men.iter().any(|man| regions.region_of[man.cell.0].is_none()) {
            model.cover_constraints.extend(cells.iter().map(|region| cover(region)));
        }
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
        open * usize::from(problem.rules.want_covers())
    };
    let guards =
        within("guards (squares times what reaches them)", covers.saturating_mul(reach), MOST_ENTRIES)?;
    let bytes = BYTES_PER_CELL * cells as u64
        + BYTES_PER_SLOT_OR_COVER * (slots + covers) as u64
        + BYTES_PER_ENTRY as u64 * (constraint_size + guards) as u64;
    Ok(bytes.try_into().unwrap_or(usize::MAX))
}
