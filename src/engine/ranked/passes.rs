//! Cuts the steps into passes, and numbers the bits of each.
//!
//! The bits that a pass leaves alone are its *lanes*, except those that were lanes of the pass before. A pass costs a
//! transposition of the table, so it should be long, and its program shrinks as its lanes grow, so it should be short.
//! Dynamic programming over the last two cuts finds the balance. On a lattice it cuts each row in half.

use std::ops::Range;

use super::graph::Transitions;
use super::mirror::BitMirror;
use super::steps::{Branch, Item, Key, Step, Steps, sorted};

/// The cost of a pass for each state, in units of the cost of one step: its transposition, and for each step the
/// making of its program, if the pass has no lanes. Hand-set. Checkpoints depend on these values.
const TRANSPOSITION_COST: u64 = 12;
const PROGRAM_COST: u64 = 1024;

/// The cuts take a bit of a key to multiply the states by 2^(5/8), as it roughly does for leapers and their covers.
const EIGHTHS_PER_BIT: usize = 5;

/// 256 times 2^(-k/8), for k from 0 to 7.
const EIGHTH_ROOTS: [u64; 8] = [256, 235, 215, 197, 181, 166, 152, 140];

/// The steps of one pass, in bits that depend only on their shape. So the passes of one row equal those of the next.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub steps: Vec<Step<Key>>,
    pub lanes: Key,
    /// For each bit of the keys after the pass, the bit that it has within the pass.
    pub outputs: Vec<u8>,
    pub mirror: Option<BitMirror>,
}

impl Transitions for Shape {
    fn has_factors(&self) -> Vec<[bool; 2]> {
        self.steps.iter().map(|step| step.branches.each_ref().map(|branch| branch.has_factor)).collect()
    }

    fn successors(&self, step: usize, key: Key) -> [Option<Key>; 2] {
        let Step { branches, leaving } = &self.steps[step];
        branches.each_ref().map(|Branch { ones, zeros, sets, .. }| {
            (key & (ones | zeros) == *ones).then_some((key | sets) & !leaving)
        })
    }

    fn renumbered(&self, key: Key) -> Key {
        self.outputs.iter().rev().fold(0, |new, &bit| new << 1 | key >> bit & 1)
    }

    fn mirror(&self) -> Option<BitMirror> {
        self.mirror.clone()
    }
}

pub(super) struct Pass {
    pub steps: Range<usize>,
    pub shape: Shape,
    /// The item of each bit after the pass, with the last step that has touched it.
    pub frontier: Vec<(Item, usize)>,
}

impl Pass {
    /// A next pass with no steps, whose lanes are all the other bits.
    pub fn transposition(&self) -> Self {
        let (bits, mirror) = (self.frontier.len(), self.shape.mirror.clone());
        let lanes = first_bits(bits) & !self.shape.renumbered(self.shape.lanes);
        let shape = Shape { steps: Vec::new(), lanes, outputs: (0..bits as u8).collect(), mirror };
        Self { steps: self.steps.end..self.steps.end, shape, frontier: self.frontier.clone() }
    }
}

pub(super) fn first_bits(bits: usize) -> Key {
    Key::MAX.unbounded_shr(Key::BITS - bits as u32)
}

/// The passes of the steps before `end`, which is one of the `forced` cuts. There are none if a key needs too many
/// bits. `mirror` has the image of each item.
pub(super) fn passes(
    steps: &Steps,
    mirror: Option<&[Item]>,
    forced: &[usize],
    end: usize,
) -> Option<Vec<Pass>> {
    let mut touches = vec![Vec::new(); steps.items];
    for (index, step) in steps.steps.iter().enumerate() {
        sorted(step.items()).into_iter().for_each(|item| touches[item as usize].push(index));
    }
    let (mut passes, mut bits) = (Vec::<Pass>::new(), vec![None; steps.items]);
    // The last touch of a slot is its turn. No cut may come between a slot and its image.
    let mut may_cut = vec![true; steps.steps.len() + 1];
    for (slot, &image) in mirror.iter().flat_map(|images| images[..steps.steps.len()].iter().enumerate()) {
        may_cut[touches[slot].last()? + 1] = touches[slot].last() >= touches[image as usize].last();
    }
    forced.iter().all(|&cut| may_cut[cut]).then_some(())?;
    for range in cuts(&touches, &may_cut, forced, end)? {
        let before = passes.last().map_or(&[][..], |pass| &pass.frontier);
        (0..).zip(before).for_each(|(bit, &(item, _))| bits[item as usize] = Some(bit));
        let inputs = first_bits(before.len());
        let (mut taken, mut touched, mut local) = (inputs, 0, Vec::new());
        for step in &steps.steps[range.clone()] {
            let mut key = |items: &[Item]| {
                items.iter().try_fold(0, |key: Key, &item| {
                    let bit = *bits[item as usize].get_or_insert(taken.trailing_ones());
                    let bit = Key::checked_shl(1, bit)?;
                    (taken, touched) = (taken | bit, touched | bit);
                    Some(key | bit)
                })
            };
            let [skip, place] = step.branches.each_ref().map(|Branch { ones, zeros, sets, has_factor }| {
                Some(Branch {
                    ones: key(ones)?,
                    zeros: key(zeros)?,
                    sets: key(sets)?,
                    has_factor: *has_factor,
                })
            });
            let leaving = key(&step.leaving)?;
            local.push(Step { branches: [skip?, place?], leaving });
            taken &= !leaving;
        }
        let met =
            steps.steps[range.clone()].iter().flat_map(Step::items).chain(before.iter().map(|old| old.0));
        let last_touches = met.filter_map(|item| Some((*touches[item as usize].last()?, item)));
        let staying = sorted(last_touches.filter(|&(last, _)| last >= range.end));
        let latest = |touches: &[usize]| touches[touches.partition_point(|&step| step < range.end) - 1];
        let earlier_lanes = passes.last().map_or(0, |pass| pass.shape.renumbered(pass.shape.lanes));
        let shape = Shape {
            steps: local,
            lanes: inputs & !touched & !earlier_lanes,
            outputs: staying.iter().filter_map(|&(_, item)| Some(bits[item as usize]? as u8)).collect(),
            mirror: match mirror {
                Some(images) => {
                    Some(BitMirror::of(&Vec::from_iter(staying.iter().map(|&(_, item)| item)), images)?)
                }
                None => None,
            },
        };
        let frontier = staying.iter().map(|&(_, item)| (item, latest(&touches[item as usize]))).collect();
        passes.push(Pass { steps: range, shape, frontier });
    }
    Some(passes)
}

/// `scale` times the share of the states that is left when a key has so many bits fewer.
fn share(scale: u64, bits: usize) -> u64 {
    let eighths = EIGHTHS_PER_BIT * bits;
    (scale * EIGHTH_ROOTS[eighths % 8]).unbounded_shr(8 + eighths as u32 / 8)
}

/// The ranges of steps that cost least together. The costs are whole numbers, so equal rows get equal cuts.
fn cuts(touches: &[Vec<usize>], may_cut: &[bool], forced: &[usize], end: usize) -> Option<Vec<Range<usize>>> {
    // For each cut, the touch before it and the touch after it of each item that crosses it.
    let mut crossing = vec![Vec::new(); may_cut.len()];
    for pair in touches.iter().flat_map(|touches| touches.windows(2)) {
        for list in &mut crossing[pair[0] + 1..=pair[1]] {
            (list.len() < Key::BITS as usize).then_some(())?;
            list.push([pair[0], pair[1]]);
        }
    }
    let width = crossing.iter().map(Vec::len).max().unwrap_or(0);
    let longest = width + 2;
    // The cuts before `end` depend on those of the next row.
    let steps = (may_cut.len() - 1).min(end + 2 * longest);
    let states = |cut: usize| 1 + share(1 << 24, width - crossing[cut].len());
    let step_costs: Vec<u64> = (0..=width).map(|lanes| 16 + share(16 * PROGRAM_COST, lanes)).collect();
    // For each cut and each length of the pass that ends there: the least cost so far, and the length of the pass before.
    let mut best = vec![vec![(u64::MAX, 0); longest + 1]; steps + 1];
    best[0][0].0 = 0;
    for start in (0..steps).filter(|&start| may_cut[start]) {
        let stop =
            forced.iter().copied().filter(|&cut| cut > start).fold(steps.min(start + longest), usize::min);
        // For each length of the pass before, the items that it has touched and this pass has not.
        let mut lanes: Vec<usize> = (0..=longest)
            .map(|length| crossing[start].iter().filter(|[before, _]| before + length >= start).count())
            .collect();
        let (earlier, later) = best.split_at_mut(start + 1);
        let mut work = 0;
        for (step, ends) in (start..stop).zip(later) {
            for [before, _] in crossing[start].iter().filter(|[_, after]| *after == step) {
                lanes.iter_mut().skip(start - before).for_each(|lanes| *lanes -= 1);
            }
            work += states(step + 1);
            let transposition = 16 * TRANSPOSITION_COST * states(start);
            let costs = earlier[start]
                .iter()
                .zip(&lanes)
                .map(|(&(cost, _), &lanes)| cost.saturating_add(transposition + work * step_costs[lanes]));
            ends[step + 1 - start] = costs.zip(0..).min()?;
        }
    }
    let (mut cut, mut length) = (steps, (0..=longest).min_by_key(|&length| best[steps][length].0)?);
    let mut ranges = Vec::new();
    while cut > 0 {
        ranges.extend((cut <= end).then_some(cut - length..cut));
        (cut, length) = (cut - length, best[cut][length].1);
    }
    ranges.reverse();
    Some(ranges)
}
