//! Rooks, bishops and other riders of two lines, under peace, `cover`, `guard`, `maximal` and `colour-peace`.
//!
//! These rules depend only on which lines are occupied. So the count is a signed sum over the conditions of the lines
//! (`sum`), and lines that are twins are counted instead of listed (`schedule`). That takes polynomial time on full,
//! Ferrers and bishop boards, with a few holes or given pieces, and on their quotients by symmetries. A few pieces of
//! other kinds are placed in every way first, and each way leaves such a board.

mod graph;
mod roles;
mod schedule;
mod sum;

use rustc_hash::FxHashMap;

use graph::{Bundles, Graph};
use roles::{CellRole, Roles};
use schedule::{Step, schedules};
use sum::Weights;

use super::{Offer, Task};
use crate::algebra::{Degrees, Polynomial, Powers, Truncated, Truncation};
use crate::error::Result;
use crate::problem::{Cell, Man, Problem, Symmetry};

/// The most words that the polynomial of a state may have.
const MOST_WORDS: usize = 1 << 20;
/// What one step of a schedule takes, as a case and as the key of its sum. A rough allowance.
const BYTES_PER_STEP: usize = 600;
/// The steps for each cell to make the graph of one case and its schedules. A rough, hand-set value.
const STEPS_PER_CELL: f64 = 250.0;
/// The steps to test whether a case is the least of its images, for each symmetry. A rough, hand-set value.
const STEPS_PER_IMAGE: f64 = 100.0;
/// Each piece of another kind makes the sums about this many times as dear, since there are more different ones
/// and each has more classes. Hand-set.
const GROWTH_PER_OTHER: f64 = 30.0;

pub(super) fn offer<'a>(task: &Task<'a>) -> Option<Offer<'a>> {
    let Problem { army, rules, board, given, .. } = task.problem;
    // The lines engine has more methods for plain matchings.
    if army.len() == 1 && !rules.want_covers() {
        return None;
    }
    let roles = Roles::of(task)?;
    let (capacity, placed) = (roles.capacity(), task.problem.numbers_of(given));
    let top = |&kind: &usize| {
        let most = army[kind].quota.most.saturating_sub(placed[kind].into()).min(capacity);
        if task.counts(kind) { most as u32 } else { 0 }
    };
    // A placement is a choice of a kind or none for each cell, and also a choice of a slot or none for each piece.
    let (open, kinds) = (roles.open_cells() as f64, roles.riders.len() as f64);
    let pieces =
        roles.riders.iter().map(|&kind| army[kind].quota.most).fold(0, u64::saturating_add).min(capacity);
    let bits = (open * (kinds + 1.0).log2()).min(pieces as f64 * (open * kinds + 1.0).log2());
    let truncation = Truncation::new(roles.riders.iter().map(top).collect(), bits as usize + 2, MOST_WORDS)?;
    let weights =
        Weights::new(&roles, truncation, roles.riders.iter().map(|&kind| task.counts(kind)).collect());
    let (cells, others) = (board.geometry.size() as f64, roles.others.iter());
    let free = others.map(|&kind| army[kind].quota.most.saturating_sub(placed[kind].into()).min(64) as u32);
    let free: Vec<u32> = free.collect();
    let cases: f64 = free
        .iter()
        .flat_map(|&number| 1..=number)
        .map(|placed| (cells / f64::from(placed)).max(2.0))
        .product();
    let symmetries =
        if task.generators.is_empty() && cases > 1.0 { task.problem.symmetries() } else { Vec::new() };
    let mut counter = Counter {
        task: *task,
        roles,
        weights,
        symmetries,
        bundles: Bundles::new(),
        sums: FxHashMap::default(),
    };
    let (lines, one_sum) = match counter.roles.cells_with(given) {
        Some(cells) => counter.schedule(&cells).map(|steps| (steps.len(), counter.weights.cost(&steps)))?,
        None => (0, 0.0),
    };
    let images = counter.symmetries.len().max(1) as f64;
    let cost = cases * (STEPS_PER_CELL * cells / images + STEPS_PER_IMAGE * images)
        + one_sum * GROWTH_PER_OTHER.powi(free.iter().sum::<u32>() as i32);
    let before = if cases > 1.0 { "for each placement of the other pieces, " } else { "" };
    let sum = if counter.roles.is_peace { "matchings of" } else { "inclusion and exclusion over" };
    let reason = format!("{before}{sum} {lines} lines, of which twins are counted and not listed");
    Some(Offer::new("twin lines", reason, cost, move || counter.count()))
}

struct Counter<'a> {
    task: Task<'a>,
    roles: Roles<'a>,
    weights: Weights,
    /// Of the cases that these symmetries take to each other, only one is counted.
    symmetries: Vec<Symmetry>,
    bundles: Bundles,
    sums: FxHashMap<Vec<Step>, Truncated>,
}

/// For each schedule and each number of the pieces that are placed first, how many cases have them.
type Cases = FxHashMap<(Vec<Step>, Powers), usize>;

impl Counter<'_> {
    /// The cheapest schedule for the riders on these cells, unless the lines have too few twins.
    fn schedule(&mut self, cells: &[CellRole]) -> Option<Vec<Step>> {
        let graph = Graph::of(&self.roles, cells, &mut self.bundles);
        let priced =
            schedules(&graph, &self.bundles).into_iter().map(|steps| (self.weights.cost(&steps), steps));
        priced.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, steps)| steps)
    }

    /// Adds the cases that extend `men` by other pieces from the orbit `first` on. Returns whether all have schedules.
    fn add_cases(&mut self, men: &mut Vec<Man>, first: usize, cases: &mut Cases) -> Result<bool> {
        let (problem, numbers) = (self.task.problem, self.task.problem.numbers_of(men));
        let quota = |kind: usize| problem.army[kind].quota;
        self.task.budget.check()?;
        if self.roles.others.iter().all(|&kind| quota(kind).contains(numbers[kind].into()))
            && let Some(copies) = self.copies(men)
            && let Some(cells) = self.roles.cells_with(men)
        {
            let Some(steps) = self.schedule(&cells) else { return Ok(false) };
            let (bytes, known) = (BYTES_PER_STEP * steps.len(), cases.len());
            *cases.entry((steps, numbers.clone())).or_default() += copies;
            self.roles.lease.grow(bytes * (cases.len() - known))?;
        }
        let length = men.len();
        for kind in
            self.roles.others.clone().into_iter().filter(|&kind| u64::from(numbers[kind]) < quota(kind).most)
        {
            for index in first..self.roles.orbits.len() {
                let orbit = self.roles.orbits[index].iter().map(|&cell| Man { cell: Cell(cell), kind });
                let fits = u64::from(numbers[kind]) + orbit.len() as u64 <= quota(kind).most
                    && orbit
                        .clone()
                        .all(|new| problem.admits(new) && men.iter().all(|man| man.cell != new.cell));
                if fits {
                    men.extend(orbit);
                    if !self.add_cases(men, index + 1, cases)? {
                        return Ok(false);
                    }
                    men.truncate(length);
                }
            }
        }
        Ok(true)
    }

    /// The number of a case's images, if it is the least of them.
    fn copies(&self, men: &[Man]) -> Option<usize> {
        let mut images = self.symmetries.iter().map(|symmetry| self.task.problem.image(symmetry, men));
        let Some(own) = images.next() else { return Some(1) };
        let fixing =
            images.try_fold(1, |fixing, image| (image >= own).then(|| fixing + usize::from(image == own)))?;
        Some(self.symmetries.len() / fixing)
    }

    fn count(mut self) -> Result<Option<Polynomial>> {
        let (Task { problem, budget, .. }, mut cases) = (self.task, Cases::default());
        if !self.add_cases(&mut problem.given.clone(), 0, &mut cases)? {
            return Ok(None);
        }
        let (window, mut total) = (self.task.window(), Polynomial::ZERO);
        for ((steps, numbers), copies) in cases {
            if !self.sums.contains_key(&steps) {
                let sum = self.weights.sum(&steps, &self.bundles, budget)?;
                self.sums.insert(steps.clone(), sum);
            }
            for (own, ways) in self.weights.truncation.terms(&self.sums[&steps]) {
                let mut powers = numbers.clone();
                let riders = self.roles.riders.iter().zip(own);
                riders.for_each(|(&kind, power)| powers[kind] += power);
                if Degrees::admit(&window, &powers) {
                    total.add_term(powers, ways * copies);
                }
            }
        }
        Ok(Some(total))
    }
}
