//! The *window* of a kind after each step: the range of its powers that can be reached, and that can still meet
//! its quota. Only these coefficients are kept. A partition into cliques bounds the pieces on either side of a
//! cut from above, and covers that share no guard bound them from below.

use super::table::is_worth_dropping;
use super::{Program, Walk};
use crate::algebra::{CompactSort, Degrees};
use crate::engine::Survey;
use crate::model::{Cover, Model, Slot, turns_of};

pub(in crate::engine) struct Windows {
    /// The windows, by kind and then by the number of steps done. A kind that stays at power 0 has none.
    kinds: Vec<Vec<Degrees>>,
    /// Whether a quota excludes any placement.
    pub cut: bool,
}

impl Windows {
    /// The windows of the kinds that are counted, and that `keeps_variable` names.
    pub fn of(survey: &Survey, order: &[Slot], keeps_variable: &dyn Fn(usize) -> bool) -> Self {
        let model = survey.model;
        let mut windows = Self { kinds: vec![Vec::new(); model.tallies.len()], cut: false };
        for (kind, covers) in survey
            .clique_partitions
            .iter()
            .filter(|(kind, _)| model.tallies[*kind].counted && keeps_variable(*kind))
        {
            let quota = model.tallies[*kind].degrees;
            let mut degrees = vec![Degrees { least: 0, most: quota.most }; order.len() + 1];
            (degrees[0].most, degrees[order.len()].least) = (0, quota.least);
            for cover in covers {
                for (window, behind) in
                    degrees[1..].iter_mut().zip(cover.running_capacity(model, order.iter().copied()))
                {
                    window.most = window.most.min(behind);
                }
                for (window, ahead) in degrees
                    .iter_mut()
                    .rev()
                    .skip(1)
                    .zip(cover.running_capacity(model, order.iter().rev().copied()))
                {
                    window.least = window.least.max(quota.least.saturating_sub(ahead));
                }
            }
            if survey.clique_partitions.len() == 1 && !model.cover_constraints.is_empty() {
                let [behind, ahead] = [
                    needs(model, &mut order.iter(), &|_| true),
                    needs(model, &mut order.iter().rev(), &|_| true),
                ];
                for ((window, behind), ahead) in degrees.iter_mut().zip(behind).zip(ahead.into_iter().rev()) {
                    window.least = window.least.max(behind);
                    window.most = window.most.min(quota.most.saturating_sub(ahead));
                }
            }
            windows.cut |= quota.least > 0 || quota.most < covers[0].capacity;
            windows.kinds[*kind] = degrees;
        }
        windows
    }

    /// Whether a kind has a window.
    pub fn keeps(&self, kind: usize) -> bool {
        !self.kinds[kind].is_empty()
    }

    /// Numbers that change if a coefficient of a table comes to stand for other powers.
    pub fn marks(&self) -> impl Iterator<Item = u64> {
        self.kinds.iter().flatten().flat_map(|degrees| [degrees.least, degrees.most]).map(u64::from)
    }

    pub fn after(&self, steps: usize) -> Vec<Degrees> {
        self.kinds
            .iter()
            .map(|degrees| degrees.get(steps).copied().unwrap_or(Degrees { least: 0, most: 0 }))
            .collect()
    }
}

/// The covers that need a piece, if only the slots that pass the test count as pieces.
fn needy_covers<'a>(model: &'a Model, counts: &'a dyn Fn(Slot) -> bool) -> impl Iterator<Item = &'a Cover> {
    let is_needy = move |cover: &&Cover| {
        !cover.has_fixed_attacker() && cover.attackers().next().is_some() && cover.attackers().all(counts)
    };
    model.cover_constraints.iter().filter(is_needy)
}

/// For each prefix of the order, a lower bound on the pieces in it. Covers that lie within the prefix and
/// share no attacker need a piece each; they are chosen greedily, by their last attacker.
fn needs(model: &Model, order: &mut dyn Iterator<Item = &Slot>, counts: &dyn Fn(Slot) -> bool) -> Vec<u32> {
    let mut turns = vec![0; model.len()];
    order.zip(1..).for_each(|(&slot, turn)| turns[slot as usize] = turn);
    let end = |cover: &Cover| cover.attackers().map(|slot| turns[slot as usize]).max().unwrap_or(0);
    let mut covers: Vec<_> = needy_covers(model, counts).map(|cover| (end(cover), cover)).collect();
    covers.compact_sort_by_key(|cover| cover.0);
    let (mut is_taken, mut needs) = (vec![false; model.len()], vec![0; model.len() + 1]);
    for (end, cover) in covers {
        if cover.attackers().all(|slot| !is_taken[slot as usize]) {
            cover.attackers().for_each(|slot| is_taken[slot as usize] = true);
            needs[end] += 1;
        }
    }
    (1..needs.len()).for_each(|turn| needs[turn] += needs[turn - 1]);
    needs
}

/// For each number of turns, a lower bound on the pieces of some kinds in the turns that remain. It is the
/// better of [`needs`] and a fractional packing, in which a cover weighs one over the most covers that one of
/// its attackers meets.
pub(super) fn fewest_ahead(model: &Model, order: &[Slot], kinds: &[bool]) -> Vec<u32> {
    /// The weights are rounded down to multiples of one over this.
    const SCALE: u64 = 1 << 30;
    let counts = |slot: Slot| kinds[model.kind(slot)];
    let (turns, mut covers_met) = (turns_of(order), vec![0; order.len()]);
    needy_covers(model, &counts).flat_map(Cover::attackers).for_each(|slot| covers_met[slot as usize] += 1);
    let mut weights = vec![0; order.len() + 1];
    for cover in needy_covers(model, &counts) {
        let first = cover.attackers().map(|slot| turns[slot as usize]).min().unwrap_or(0);
        weights[first as usize] +=
            SCALE / cover.attackers().map(|slot| covers_met[slot as usize]).max().unwrap_or(1);
    }
    (0..order.len()).rev().for_each(|turn| weights[turn] += weights[turn + 1]);
    let disjoint = needs(model, &mut order.iter().rev(), &counts).into_iter().rev();
    weights
        .into_iter()
        .zip(disjoint)
        .map(|(weight, disjoint)| disjoint.max(weight.div_ceil(SCALE) as u32))
        .collect()
}

/// Stands in for a table in a dry run. It keeps the least and the most power of one kind in each state, which
/// tells which states a quota will drop.
pub(in crate::engine) struct PowerRanges<'a> {
    model: &'a Model,
    order: &'a [Slot],
    windows: &'a Windows,
    ranges: Vec<Degrees>,
}

impl<'a> PowerRanges<'a> {
    pub fn new(model: &'a Model, order: &'a [Slot], windows: &'a Windows) -> Self {
        Self { model, order, windows, ranges: vec![Degrees::exactly(0)] }
    }

    /// Follows the last turn of a walk, and drops the states that a table would.
    pub fn advance(&mut self, program: &Program, walk: &mut Walk) {
        if !self.windows.cut {
            return;
        }
        let (slot, kind) = (self.order[walk.turn - 1], self.model.kind(self.order[0]));
        let power = if self.model.kind(slot) == kind { self.model.power(slot) } else { 0 };
        self.ranges = reached(program, &self.ranges, power, self.windows.after(walk.turn)[kind]);
        let kept: Vec<bool> = self.ranges.iter().map(|range| range.least <= range.most).collect();
        if !walk.has_replayed && is_worth_dropping(&kept) {
            self.ranges.retain(|range| range.least <= range.most);
            walk.retain(&kept);
        }
    }
}

/// The range of powers in each new state, when the slot adds `power`.
fn reached(program: &Program, old: &[Degrees], power: u32, window: Degrees) -> Vec<Degrees> {
    let mut new: Vec<Degrees> = Vec::with_capacity(program.states);
    for addition in program.additions() {
        new.extend(addition.opens().then_some(Degrees { least: u32::MAX, most: 0 }));
        let (Degrees { least, most }, gain) = (old[addition.source()], power * u32::from(addition.places()));
        let [least, most] = [least.saturating_add(gain).max(window.least), (most + gain).min(window.most)];
        if let Some(all) = new.last_mut().filter(|_| least <= most) {
            *all = Degrees { least: all.least.min(least), most: all.most.max(most) };
        }
    }
    new
}
