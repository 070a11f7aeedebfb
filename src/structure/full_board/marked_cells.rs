//! Peaceful rooks with quotas on a few sparse sets of cells, as in the theory of hit numbers (Kaplansky and Riordan,
//! "The problem of the rooks and its applications", 1946).
//!
//! The engines count the rooks on those cells alone, by how many stand in each *class* of cells that lie in the same
//! sets. The other rooks go anywhere, and inclusion and exclusion turns "at least these" into "exactly so many".
//! Closed cells are one more set, whose quota is 0.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};

use crate::algebra::{Degrees, Polynomial, Powers};
use crate::error::Result;
use crate::model::{Counted, Tally, compile};
use crate::plan::{Plan, Planner};
use crate::problem::{Board, Cell, Man, Problem, Quota, Restrictions, limits};
use crate::structure::rooks::with_free_rooks;
use crate::structure::{Offer, Task};

/// Each class is a variable of a polynomial, which makes more of them too dear.
const MOST_CLASSES: usize = 4;
/// The steps for one term of the inclusion and exclusion. A rough, hand-set value.
const STEPS_PER_TERM: f64 = 300.0;

struct Marks<'a> {
    task: Task<'a>,
    /// The quota of each set, less the given pieces. The last set is that of the closed cells.
    quotas: Vec<Degrees>,
    /// For each class, the sets that it lies in, as bits.
    classes: Vec<u32>,
    /// The most rooks beside the given ones.
    most: u32,
}

pub(super) fn offer<'a>(task: &Task<'a>) -> Option<Offer<'a>> {
    let problem @ Problem { board, army, rules, given, restrictions, .. } = task.problem;
    let geometry = &board.geometry;
    let sets: Vec<(&Vec<Cell>, Quota)> = restrictions
        .quotas
        .iter()
        .flat_map(|quota| quota.sets.iter().map(|set| (set, quota.pieces)))
        .collect();
    ((1..=MOST_CLASSES).contains(&sets.len()) && rules.are_peace_alone() && geometry.size() <= limits::CELLS)
        .then_some(())?;
    let without_quotas = Problem {
        restrictions: Restrictions { quotas: Vec::new(), ..restrictions.clone() },
        ..problem.clone()
    };
    let is_in_line =
        |a: Cell, b: Cell| (0..2).any(|axis| geometry.position(a).0[axis] == geometry.position(b).0[axis]);
    let is_peaceful =
        given.iter().all(|man| given.iter().filter(|other| is_in_line(man.cell, other.cell)).count() == 1);
    (without_quotas.is_about_attacks_alone() && is_peaceful).then_some(())?;
    let left = |&(set, quota): &(&Vec<Cell>, Quota)| {
        quota.degrees().after(given.iter().filter(|man| set.contains(&man.cell)).count() as u32)
    };
    let quotas: Vec<Degrees> =
        sets.iter().map(left).chain([Some(Degrees::exactly(0))]).collect::<Option<_>>()?;
    let sets_of = |cell: Cell| match problem.admits(Man { cell, kind: 0 }) {
        true => {
            (0..).zip(&sets).map(|(bit, (set, _))| u32::from(set.binary_search(&cell).is_ok()) << bit).sum()
        }
        false => 1u32 << sets.len(),
    };
    let is_marked = |&cell: &Cell| sets_of(cell) != 0 && given.iter().all(|man| !is_in_line(man.cell, cell));
    let marked: Vec<Cell> = geometry.cells().filter(is_marked).collect();
    let mut classes: Vec<u32> = marked.iter().map(|&cell| sets_of(cell)).collect();
    classes.sort_unstable();
    classes.dedup();
    ((1..=MOST_CLASSES).contains(&classes.len()) && 2 * marked.len() <= geometry.size()).then_some(())?;

    let most = army[0]
        .quota
        .degrees()
        .after(given.len() as u32)?
        .most
        .min((geometry.rows().min(geometry.columns()) - given.len()) as u32);
    let mut sparse = Problem::plain(Board::open(geometry.clone()), army.clone());
    sparse.army[0].quota = Quota::ANY;
    sparse.add_only(marked.clone());
    let budget = Planner::trial_budget(task.budget);
    let mut compiled = compile(&sparse, Counted::EveryKind, &budget).ok()?;
    for (weight, man) in compiled.model.weights.iter_mut().zip(&compiled.slots.men) {
        weight.kind = classes.binary_search(&sets_of(man.cell)).ok()? as u16;
    }
    compiled.model.tallies =
        vec![Tally { degrees: Degrees { least: 0, most }, counted: true }; classes.len()];
    compiled.model.symmetries.clear();
    let plan = Planner::new(&budget, None, false).plan(&compiled.model, &[]).ok()?;
    let size = |class: &u32| {
        marked.iter().filter(|&&cell| sets_of(cell) == *class).count().min(most as usize) as f64
    };
    let cost = plan.cost()
        + STEPS_PER_TERM * f64::from(most) * classes.iter().map(|class| size(class) + 1.0).product::<f64>();
    let reason = format!(
        "inclusion and exclusion over the rooks on the {} cells that are closed or have a quota",
        marked.len()
    );
    let marks = Marks { task: *task, quotas, classes, most };
    Some(Offer::new("hit numbers", reason, cost, move || marks.count(&plan).map(Some)))
}

impl Marks<'_> {
    fn count(&self, plan: &Plan) -> Result<Polynomial> {
        let budget = self.task.budget;
        // A key has the rooks in each class, and last the number that were chosen there before the others were placed.
        let keyed = |(powers, ways): (&[u32], &BigUint)| {
            ([powers, &[powers.iter().sum()]].concat(), ways.clone().into())
        };
        let mut terms: BTreeMap<Powers, BigInt> =
            plan.execute(&budget.without_remarks())?.terms().map(keyed).collect();
        for (class, &sets) in self.classes.iter().enumerate() {
            let own = (0..self.quotas.len()).filter(|set| sets >> set & 1 == 1);
            let most = own.map(|set| self.quotas[set].most).min().unwrap_or(u32::MAX);
            for (mut key, ways) in std::mem::take(&mut terms) {
                budget.check()?;
                let chosen = key[class];
                let mut ways = if chosen % 2 == 0 { ways } else { -ways };
                for exactly in 0..=chosen.min(most) {
                    key[class] = exactly;
                    *terms.entry(key.clone()).or_default() += &ways;
                    ways = -ways * (chosen - exactly) / (exactly + 1);
                }
            }
        }
        let mut by_chosen = vec![BigInt::ZERO; self.most as usize + 1];
        for (key, ways) in terms {
            let within = |set: usize| {
                self.classes
                    .iter()
                    .zip(&key)
                    .filter(|(sets, _)| *sets >> set & 1 == 1)
                    .map(|(_, rooks)| rooks)
                    .sum()
            };
            if self.quotas.iter().enumerate().all(|(set, quota)| quota.contains(within(set))) {
                by_chosen.get_mut(key[self.classes.len()] as usize).into_iter().for_each(|sum| *sum += &ways);
            }
        }
        with_free_rooks(&self.task, by_chosen)
    }
}
