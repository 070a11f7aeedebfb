//! What the sums of a table stand for, and what each turn adds to them.

use std::sync::Arc;

use num_bigint::BigUint;

use super::sums::{EMPTY_RANK, Gain};
use super::windows::fewest_ahead;
use super::{Program, Semiring, Table, Walk, Windows, volume};
use crate::algebra::{Degrees, Extreme, Polynomial, Powers};
use crate::engine::Survey;
use crate::error::Result;
use crate::model::{Model, Slot};
use crate::run::Budget;

/// An exact sum gains one limb in about this many slots. A rough, hand-set value, for estimates.
const SLOTS_A_LIMB: usize = 100;

/// An objective: the most or the fewest pieces of some kinds together, or the greatest or least sum of weights.
#[derive(Clone, Debug)]
pub(crate) struct PieceCount {
    pub extreme: Extreme,
    /// For each kind, whether its pieces count. The entry after the last kind is for the squares of the score.
    pub kinds: Vec<bool>,
    /// What each slot adds, in place of the pieces of the `kinds`. It is empty if pieces are counted.
    pub weights: Vec<u32>,
    /// Placements with a worse value than this are not wanted.
    pub worst: Option<u32>,
}

impl PieceCount {
    /// A greatest sum may still gain all the weights ahead, and a least sum need gain none.
    fn floors_by_weight(&self, worst: u32, order: &[Slot]) -> Vec<i64> {
        if self.extreme == Extreme::Min {
            return vec![EMPTY_RANK - i64::from(worst); order.len() + 1];
        }
        let mut floors = vec![EMPTY_RANK + i64::from(worst); order.len() + 1];
        for (turn, &slot) in order.iter().enumerate().rev() {
            floors[turn] = floors[turn + 1] - i64::from(self.weights[slot as usize]);
        }
        floors
    }
}

pub(in crate::engine) struct Summation<'a> {
    pub order: &'a [Slot],
    pub semiring: Semiring,
    model: &'a Model,
    windows: Windows,
    objective: Option<PieceCount>,
    /// For each number of turns, the least rank from which the objective can still reach its worst value.
    floors: Vec<i64>,
}

impl<'a> Summation<'a> {
    /// The model's polynomial, within its quotas.
    pub fn exact(survey: &Survey<'a>, order: &'a [Slot]) -> Self {
        let windows = Windows::of(survey, order, &|_| true);
        Self {
            order,
            semiring: Semiring::Exact,
            model: survey.model,
            windows,
            objective: None,
            floors: Vec::new(),
        }
    }

    /// The best value of an objective, for each power of the kinds that `keeps_variable` names. The quotas of
    /// the other kinds are ignored.
    ///
    /// A partial placement is dropped once a bound on the remaining slots shows that it must end worse than
    /// [`PieceCount::worst`]. The bounds are a partition into cliques, and a packing of covers.
    pub fn optimum(
        survey: &Survey<'a>,
        order: &'a [Slot],
        objective: PieceCount,
        keeps_variable: &dyn Fn(usize) -> bool,
        counts_ways: bool,
    ) -> Self {
        let model = survey.model;
        let floor = |worst: u32| -> Vec<i64> {
            if !objective.weights.is_empty() {
                return objective.floors_by_weight(worst, order);
            }
            if objective.extreme == Extreme::Min {
                let ahead = fewest_ahead(model, order, &objective.kinds);
                return ahead
                    .into_iter()
                    .map(|ahead| EMPTY_RANK - i64::from(worst) + i64::from(ahead))
                    .collect();
            }
            let mut floors = vec![EMPTY_RANK + i64::from(worst); order.len() + 1];
            for (_, partitions) in survey.clique_partitions.iter().filter(|(kind, _)| objective.kinds[*kind])
            {
                let ahead = partitions[0].running_capacity(model, order.iter().rev().copied());
                floors
                    .iter_mut()
                    .rev()
                    .skip(1)
                    .zip(ahead)
                    .for_each(|(floor, ahead)| *floor -= i64::from(ahead));
            }
            floors
        };
        Self {
            order,
            semiring: Semiring::Optimum { counts_ways },
            model,
            windows: Windows::of(survey, order, keeps_variable),
            floors: objective.worst.map_or(Vec::new(), floor),
            objective: Some(objective),
        }
    }

    /// The table before the first turn.
    pub fn table<'b>(&self, budget: &'b Budget) -> Result<Table<'b>> {
        Table::new(&self.window(0), self.semiring, budget)
    }

    /// The box of powers that a table keeps after so many turns.
    pub fn window(&self, turns: usize) -> Vec<Degrees> {
        self.windows.after(turns)
    }

    /// Roughly the words in one state's sums after so many turns.
    pub fn words(&self, turns: usize) -> f64 {
        let limbs = match self.semiring {
            Semiring::Exact => 1 + turns / SLOTS_A_LIMB,
            Semiring::Optimum { counts_ways: true } => 2 + turns / (4 * SLOTS_A_LIMB),
            Semiring::Modulo(_) | Semiring::Optimum { counts_ways: false } => 1,
        };
        volume(&self.window(turns)) as f64 * limbs as f64
    }

    /// Numbers that change if a word of a table comes to stand for anything else.
    pub fn marks(&self) -> impl Iterator<Item = u64> {
        self.windows.marks()
    }

    /// What placing the slot of a turn adds.
    pub(super) fn gain(&self, turn: usize) -> Gain {
        let (slot, kind) = (self.order[turn], self.model.kind(self.order[turn]));
        let rank = self.objective.as_ref().map_or(0, |PieceCount { extreme, kinds, weights, .. }| {
            let pieces = u32::from(self.model.weights[slot as usize].size) * u32::from(kinds[kind]);
            let value = i64::from(weights.get(slot as usize).copied().unwrap_or(pieces));
            if *extreme == Extreme::Max { value } else { -value }
        });
        let power = if self.windows.keeps(kind) { self.model.power(slot) } else { 0 };
        Gain { kind, power, rank, floor: self.floors.get(turn + 1).copied().unwrap_or(EMPTY_RANK / 2) }
    }

    /// The number by which placing the slot of a turn multiplies a sum, if the slots have factors.
    pub(super) fn factor(&self, turn: usize) -> Option<&BigUint> {
        self.model.factors.get(self.order[turn] as usize)
    }

    /// Takes the next turn of a walk, and adds up its table. If many states can no longer matter, they are
    /// dropped, and the flags of those that are kept come with the program.
    pub fn advance(&self, walk: &mut Walk, table: &mut Table) -> Result<(Arc<Program>, Option<Vec<bool>>)> {
        let (gain, program) = (self.gain(walk.turn), walk.advance()?);
        table.run(&program, gain, self.factor(walk.turn - 1), self.window(walk.turn))?;
        // A residue of 0 may be dropped too, since all its multiples are 0.
        let may_drop = !walk.has_replayed && (self.windows.cut || !self.floors.is_empty());
        let kept = may_drop.then(|| table.drop_zeros()).flatten();
        kept.iter().for_each(|kept| walk.retain(kept));
        Ok((program, kept))
    }

    /// The terms of the last table. An optimum's value is one more power, after those of the kinds.
    pub fn polynomial(&self, table: &Table) -> Polynomial {
        let term = |(mut powers, rank, ways): (Powers, i64, BigUint)| {
            powers.extend(self.objective.as_ref().map(|_| rank.abs_diff(EMPTY_RANK) as u32));
            (powers, ways)
        };
        table.terms().map(term).collect()
    }
}
