//! Where the strongest kind is placed, nearly every child dies. This finds most of them without making them.

use super::branch::{Node, common};
use super::slices::{Slices, combine, set_of};
use super::tables::Tables;
use crate::model::ones;

/// With more pieces left, too few children die to repay the look.
pub(super) const MOST_PIECES: u64 = 6;

/// Drops the candidates after which the other pieces cannot meet the rest of `demand` open covers.
/// No kind meets more than its `ceiling`, so a child is often seen to die before each kind has been looked at.
#[inline(always)]
pub(super) fn drop_hopeless(
    tables: &Tables,
    node: &mut Node,
    powers: &[u32],
    demand: u64,
    ceiling: impl Fn(usize) -> u64,
    steps: &mut usize,
) {
    let Some([kinds, attackers]) = &tables.sliced else { return };
    let room = |kind: usize| u64::from(tables.model.tallies[kind].degrees.most - powers[kind]);
    let (mut free, mut kept) = (set_of(&node.free.0), 0);
    let ceilings: u64 = (0..kinds.len()).map(&ceiling).sum();
    for index in 0..node.candidates.len() {
        let slot = node.candidates[index];
        let (reach, own) = (tables.reach.row(slot as usize), tables.model.kind(slot));
        let left = demand.saturating_sub(common(reach, &node.open.0).into());
        let (mut slices, mut total) = (Slices::default(), ceilings);
        for (word, (open, reach)) in node.open.0.iter().zip(reach).enumerate() {
            for cover in ones(open & !reach) {
                slices.add(&attackers[64 * word + cover]);
            }
        }
        for kind in (own..kinds.len()).chain(0..own) {
            total -= ceiling(kind);
            if let room @ 1.. = room(kind).saturating_sub((kind == own).into()) {
                total += slices.best(combine(&free, &kinds[kind], |a, b| a & b), room)[0];
            }
            if total < left {
                break;
            }
        }
        let is_alive = total >= left;
        *steps += 10 + 2 * left as usize;
        node.candidates[kept] = slot;
        kept += usize::from(is_alive);
        if !is_alive {
            node.free.remove(slot);
            free[slot as usize / 64] &= !(1 << (slot % 64));
        }
    }
    node.candidates.truncate(kept);
}
