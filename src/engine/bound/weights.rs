//! Bounds and branching for a range on the sum of the weights under the pieces.
//!
//! Each end of the range says that some *gains* add up to at least a target; at the upper end they are the negated
//! weights. A line holds at most one piece, so the best free slots of a family of lines bound the sum. If a second
//! family crosses the first, its lines get prices from the assignment problem of the two. A slot then pays the
//! price of its crossing line, and the target is lowered by all the prices. That is a Lagrangian relaxation. It is
//! valid for any prices that are not negative, and for rooks it is exact at the root.

use std::cmp::Reverse;

use super::node::Node;
use super::partitions::{Partition, tightest};
use crate::algebra::{Assignment, CompactSort, Degrees, Extreme, assignment};
use crate::model::{Bitset, Model, Slot};

/// Families with more lines than this get no assignment, which takes cubic time and cannot be interrupted.
const MOST_PRICED_LINES: usize = 512;

/// The gains of the placed slots must add up to at least the target.
pub(super) struct Inequality {
    gains: Vec<i64>,
    target: i64,
    /// Cliques that hold each slot once. Each has its best slots first.
    cliques: Vec<Vec<Slot>>,
}

impl Inequality {
    /// The inequalities that follow from the model's sums of weights.
    pub fn all_of(model: &Model) -> Vec<Self> {
        let mut all = Vec::new();
        for (weights, range) in model.further.iter().filter_map(|further| further.weights(model.len())) {
            let families = families(model);
            let ends = [(1, range.least), (-1, range.most)];
            for (sign, end) in
                ends.into_iter().filter(|&(sign, end)| end != if sign == 1 { 0 } else { u32::MAX })
            {
                let gains: Vec<i64> = weights.iter().map(|&weight| sign * i64::from(weight)).collect();
                let target = sign * i64::from(end);
                all.extend(families.iter().map(|cliques| Self::new(gains.clone(), target, cliques)));
                if let [rows, columns] = &families[..]
                    && let Some((Assignment { prices: [of_rows, of_columns], .. }, _)) =
                        assign(model, &gains, rows, columns)
                {
                    all.push(Self::priced(gains.clone(), target, rows, columns, &of_columns));
                    all.push(Self::priced(gains, target, columns, rows, &of_rows));
                }
            }
        }
        // The priced ones prune most, and order their slots best.
        all.reverse();
        all
    }

    fn new(gains: Vec<i64>, target: i64, cliques: &[Vec<Slot>]) -> Self {
        let mut cliques = cliques.to_vec();
        cliques
            .iter_mut()
            .for_each(|clique| clique.compact_sort_by_key(|&slot| Reverse(gains[slot as usize])));
        Self { gains, target, cliques }
    }

    fn priced(
        mut gains: Vec<i64>,
        target: i64,
        cliques: &[Vec<Slot>],
        crossing: &[Vec<Slot>],
        prices: &[i64],
    ) -> Self {
        for (line, price) in crossing.iter().zip(prices) {
            line.iter().for_each(|&slot| gains[slot as usize] -= price);
        }
        Self::new(gains, target - prices.iter().sum::<i64>(), cliques)
    }
}

/// One or two partitions of the slots into cliques.
fn families(model: &Model) -> Vec<Vec<Vec<Slot>>> {
    let mut partitions = tightest(model.lines.iter().map(|line| (&line.riders[..], 1)), model.len());
    if partitions.is_empty() {
        partitions.push(Partition { sets: 0..0, rest: Bitset::of(model.len(), model.slots()) });
    }
    let cliques = |Partition { sets, rest }: Partition| {
        model.lines[sets]
            .iter()
            .map(|line| line.riders.clone())
            .chain(rest.iter().map(|slot| vec![slot]))
            .collect()
    };
    partitions.into_iter().map(cliques).collect()
}

/// The best set of slots under two families of lines and the total number of pieces alone, if it breaks no other
/// conflict. If it obeys the rest of the model too, as it does for rooks, it is optimal.
pub(crate) fn best_assignment(model: &Model, weights: &[u32], extreme: Extreme) -> Option<Vec<Slot>> {
    let sign = if extreme == Extreme::Max { 1 } else { -1 };
    let gains: Vec<i64> = weights.iter().map(|&weight| sign * i64::from(weight)).collect();
    let [rows, columns] = &families(model)[..] else { return None };
    let (Assignment { entries, .. }, crossings) = assign(model, &gains, rows, columns)?;
    let slots: Vec<Slot> =
        entries.iter().map(|&[row, column]| crossings[row][column]).collect::<Option<_>>()?;
    model.placing(&slots).map(|_| slots)
}

/// For each row and each column, the best slot that lies on both.
type Crossings = Vec<Vec<Option<Slot>>>;

fn assign(
    model: &Model,
    gains: &[i64],
    rows: &[Vec<Slot>],
    columns: &[Vec<Slot>],
) -> Option<(Assignment, Crossings)> {
    if rows.len().max(columns.len()) > MOST_PRICED_LINES {
        return None;
    }
    let mut column_of = vec![0; model.len()];
    (0..)
        .zip(columns)
        .for_each(|(column, line)| line.iter().for_each(|&slot| column_of[slot as usize] = column));
    let gain = |slot: &Option<Slot>| slot.map(|slot| gains[slot as usize]);
    let mut crossings: Crossings = vec![vec![None; columns.len()]; rows.len()];
    for (line, crossings) in rows.iter().zip(&mut crossings) {
        for &slot in line {
            let best = &mut crossings[column_of[slot as usize]];
            *best = std::cmp::max_by_key(*best, Some(slot), gain);
        }
    }
    let total = |end: fn(&Degrees) -> u32| {
        model.tallies.iter().fold(0usize, |sum, tally| sum.saturating_add(end(&tally.degrees) as usize))
    };
    let matrix: Vec<_> = crossings.iter().map(|row| row.iter().map(gain).collect()).collect();
    Some((assignment(&matrix, total(|range| range.least), total(|range| range.most))?, crossings))
}

/// Scratch space, which one thread reuses at every node.
#[derive(Default)]
pub(super) struct Weights {
    /// Each clique that has a free slot, with the best gain there.
    best: Vec<(i64, usize)>,
    /// Of the cliques that must get a piece, the one with the fewest free slots: their number, its inequality and
    /// its own index.
    narrowest: Option<(usize, usize, usize)>,
}

impl Weights {
    /// Bars the slots that would lose too much, and says whether every target can still be reached. `further` is
    /// the range of the number of further pieces.
    pub fn propagate(
        &mut self,
        inequalities: &[Inequality],
        free: &mut Bitset,
        is_placed: &Bitset,
        further: Degrees,
        steps: &mut u64,
    ) -> bool {
        self.narrowest = None;
        for (index, Inequality { gains, target, cliques }) in inequalities.iter().enumerate() {
            *steps += (20 * cliques.len() + gains.len()) as u64;
            let best = |(number, clique): (usize, &Vec<Slot>)| {
                Some((gains[*clique.iter().find(|&&slot| free.contains(slot))? as usize], number))
            };
            self.best.clear();
            self.best.extend(cliques.iter().enumerate().filter_map(best));
            self.best.sort_unstable_by_key(|&best| Reverse(best));
            // The best choice takes the cliques with a positive gain, or as near that number as it may. The
            // threshold is the gain of the clique that one more choice, or one fewer, would add or drop.
            let positive = self.best.partition_point(|&(gain, _)| gain > 0);
            let taken = positive.min(further.most as usize).max(further.least as usize);
            let Some(chosen) = self.best.get(..taken) else { return false };
            let threshold = match taken.cmp(&positive) {
                std::cmp::Ordering::Less => self.best[taken].0,
                std::cmp::Ordering::Equal => 0,
                std::cmp::Ordering::Greater => self.best[taken - 1].0,
            };
            let placed: i64 = is_placed.iter().map(|slot| gains[slot as usize]).sum();
            let slack = placed + chosen.iter().map(|&(gain, _)| gain).sum::<i64>() - target;
            if slack < 0 {
                return false;
            }
            for &(gain, number) in &self.best {
                let least = gain.max(threshold) - slack;
                let (kept, barred) = cliques[number]
                    .split_at(cliques[number].partition_point(|&slot| gains[slot as usize] >= least));
                barred.iter().for_each(|&slot| free.remove(slot));
                if gain - threshold > slack || further.least as usize == self.best.len() {
                    let choice = (kept.iter().filter(|&&slot| free.contains(slot)).count(), index, number);
                    self.narrowest = Some(self.narrowest.unwrap_or(choice).min(choice));
                }
            }
        }
        true
    }

    /// Makes candidates of a clique that must get a piece, if they are the fewest. Says whether it has a free slot.
    /// Call [`Self::propagate`] first.
    pub fn branch(&self, inequalities: &[Inequality], node: &mut Node) -> bool {
        self.narrowest
            .is_none_or(|(_, index, clique)| node.branch_on_free(&inequalities[index].cliques[clique]))
    }
}
