//! One-step lookahead: the coverage bound of `gains`, for eight children of a node at once.
//!
//! Where a node branches on its strongest kind, nearly every child is pruned at once. The lookahead finds
//! most of those children without building them. Each word of a vector belongs to one child, so a slot's gain
//! in all eight takes one `and` and one popcount for each word of covers.

use super::bits::{count_members, for_common};
use super::node::Node;
use super::tables::Tables;
use crate::engine::vector::{Vectors, WORDS};
use crate::model::Slot;

/// With more pieces left, too few children are pruned to repay the lookahead. This is a rough hand-set value.
pub(super) const MOST_PIECES: u64 = 6;
/// The open covers of the children are kept in at most so many vector registers.
const MOST_COVER_WORDS: usize = 4;
/// The steps that one batch of candidates is counted as, beside its pass over the free slots. A rough hand-set value.
const STEPS_PER_BATCH: usize = 30;

/// Drops and bars each candidate with which the remaining pieces cannot meet `demand` open covers. All the
/// candidates must be of one kind.
#[inline(always)]
pub(super) fn prune_children(
    isa: impl Vectors,
    tables: &Tables,
    node: &mut Node,
    powers: &[u32],
    demand: u64,
    steps: &mut u64,
) {
    if tables.has_orbits || node.open.0.len() > MOST_COVER_WORDS {
        return;
    }
    let (mut kept, cost) = (0, STEPS_PER_BATCH + count_members(&node.free.0) * node.open.0.len());
    for first in (0..node.candidates.len()).step_by(WORDS) {
        let batch = first..node.candidates.len().min(first + WORDS);
        let children = &node.candidates[batch.clone()];
        let totals = isa.words(match node.open.0.len() {
            1 => totals::<_, 1>(isa, tables, node, powers, children),
            _ => totals::<_, MOST_COVER_WORDS>(isa, tables, node, powers, children),
        });
        *steps += cost as u64;
        for (index, total) in batch.zip(totals) {
            let slot = node.candidates[index];
            node.candidates[kept] = slot;
            kept += usize::from(total >= demand);
            node.free.0[slot as usize / 64] &= !(u64::from(total < demand) << (slot % 64));
        }
    }
    node.candidates.truncate(kept);
}

/// For each child, the gain of its own slot plus the best gains that the quotas then have room for.
#[inline(always)]
fn totals<I: Vectors, const COVER_WORDS: usize>(
    isa: I,
    tables: &Tables,
    node: &Node,
    powers: &[u32],
    children: &[Slot],
) -> I::Vector {
    let (mut totals, mut open) = (isa.splat(0), [isa.splat(0); COVER_WORDS]);
    for (word, (left, &before)) in open.iter_mut().zip(&node.open.0).enumerate() {
        let reach = std::array::from_fn(
            #[inline(always)]
            |child| tables.reach.row(children[child.min(children.len() - 1)] as usize)[word],
        );
        let met = isa.and(isa.vector(reach), isa.splat(before));
        (*left, totals) = (isa.xor(met, isa.splat(before)), isa.add(totals, isa.count_ones(met)));
    }
    let own = tables.model.kind(children[0]);
    for (kind, (tally, power)) in tables.model.tallies.iter().zip(powers).enumerate() {
        let slots = [&node.free.0[..], &tables.kinds[kind].slots.0];
        let gains = match (tally.degrees.most - power).saturating_sub((kind == own).into()) as usize {
            0 => continue,
            1 => best_gains::<_, 1>(isa, tables, slots, &open, 1),
            2 => best_gains::<_, 2>(isa, tables, slots, &open, 2),
            room => best_gains::<_, { MOST_PIECES as usize }>(isa, tables, slots, &open, room),
        };
        totals = isa.add(totals, gains);
    }
    totals
}

/// For each child, the sum of the best `room` gains among the slots that two sets share.
#[inline(always)]
fn best_gains<I: Vectors, const MOST_ROOM: usize>(
    isa: I,
    tables: &Tables,
    [a, b]: [&[u64]; 2],
    open: &[I::Vector],
    room: usize,
) -> I::Vector {
    let mut best = [isa.splat(0); MOST_ROOM];
    for_common(
        a,
        b,
        #[inline(always)]
        |slot| {
            let mut gain = isa.splat(0);
            for (&open, &reach) in open.iter().zip(tables.reach.row(slot)) {
                gain = isa.add(gain, isa.count_ones(isa.and(open, isa.splat(reach))));
            }
            for best in &mut best {
                (*best, gain) = (isa.max_small(*best, gain), isa.min_small(*best, gain));
            }
        },
    );
    let mut sum = isa.splat(0);
    for &gain in &best[..room] {
        sum = isa.add(sum, gain);
    }
    sum
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::super::bits::count_common;
    use super::*;
    use crate::algebra::Random;
    use crate::engine::simd::{Simd, with_isa};
    use crate::model::{Bitset, Counted, compile};
    use crate::problem::{Problem, Rule};
    use crate::run::Budget;

    fn total(tables: &Tables, node: &Node, child: Slot) -> u64 {
        let mut open = node.open.clone();
        open.subtract(tables.reach.row(child as usize));
        let mut total = node.open.len() - open.len();
        for (kind, tally) in tables.model.tallies.iter().enumerate() {
            let slots = node.free.iter().filter(|&slot| tables.model.kind(slot) == kind);
            let mut gains: Vec<_> =
                slots.map(|slot| count_common(tables.reach.row(slot as usize), &open.0)).collect();
            gains.sort_unstable();
            let room = tally.degrees.most as usize - usize::from(kind == tables.model.kind(child));
            total += gains.iter().rev().take(room).sum::<u32>() as usize;
        }
        total as u64
    }

    #[test]
    fn vectors_agree_with_one_child_at_a_time() {
        let (budget, mut random) = (Budget::default(), Random::seed_from_u64(0));
        for board in ["5x5", "8x8", "9x9", "13x15"] {
            let problem =
                Problem::parse(board, "2 queens 3 kings 1 knight").unwrap().with_rules(&[Rule::Cover]);
            let tables =
                Tables::of(compile(&problem, Counted::EveryKind, &budget).unwrap().model, &budget).unwrap();
            for round in 0..24 {
                let slots = tables.model.slots().filter(|_| random.random_bool(0.2));
                let mut node = Node::root(&tables, Bitset::of(tables.model.len(), slots), Vec::new());
                node.open.0.iter_mut().for_each(|word| *word &= random.random::<u64>());
                let own = node.free.iter().filter(|&slot| tables.model.kind(slot) == round % 3);
                let children: Vec<Slot> = own.take(1 + round % WORDS).collect();
                let expected: Vec<_> = children.iter().map(|&child| total(&tables, &node, child)).collect();
                for simd in Simd::available().into_iter().filter(|_| !children.is_empty()) {
                    let found = with_isa!(simd, isa => {
                        isa.words(totals::<_, MOST_COVER_WORDS>(isa, &tables, &node, &[0; 3], &children))
                    });
                    assert_eq!(found[..children.len()], expected, "{board}, {}", simd.name());
                }
            }
        }
    }
}
