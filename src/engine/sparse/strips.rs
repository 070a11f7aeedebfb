//! Decides a program by ever fewer and wider strips, and a sweep that their bound prunes.
//!
//! Wider strips cost more and give a better bound, and the sweep's states grow steeply with its slack. Neither cost is
//! known beforehand, so the work goes in turns of growing length. Each turn widens the strips if its steps pay for that,
//! and then runs a beam. If the beam was not far from keeping every state, the full sweep goes on too.

use super::decomposition::{Decomposition, NO_PATH, UNIT};
use super::if_room;
use super::layer::bits_per_strip;
use super::layout::Layout;
use super::product::{MOST_STATES, STEPS_PER_STATE, Sweep};
use super::program::Program;
use super::strip::{BYTES_PER_NODE, Strip, TooLarge};
use crate::engine::Found;
use crate::error::Result;
use crate::run::Budget;

// These are hand-set on knights, grids, triangles and kings. They never affect an answer.

/// The first decomposition has at most so many strips.
const MOST_STRIPS: usize = 12;
/// The steps to make a node, and to tune the shares for each node and for each layer.
const BUILDING_STEPS: u64 = 25;
const TUNING_STEPS: u64 = 110;
const LAYER_STEPS: u64 = 2000;
/// The steps of the first turn. Each turn has the second number times those of the one before.
const FIRST_TURN_STEPS: u64 = if cfg!(test) { 4000 } else { 2_000_000 };
const TURN_GROWTH: u64 = 2;
/// In each turn, a beam gets the steps divided by this.
const BEAM_DIVISOR: u64 = 8;
/// The full sweep gets its steps only if the beam has kept all the losses up to so far below the slack.
const MOST_SHORTFALL: i32 = 3 * UNIT / 4;
/// The layout is the best for so many strips.
const TYPICAL_STRIPS: usize = 4;

pub(super) struct StripSearch {
    layout: Layout,
    /// The most strips of the next decomposition. It is 0 if there can be none.
    strips: usize,
    decomposition: Option<Decomposition>,
    /// The sweep that keeps all the states of that decomposition, unless it has failed.
    sweep: Option<Sweep>,
    /// The limit less the decomposition's bound.
    slack: i32,
    turn_steps: u64,
    pub steps: u64,
}

impl StripSearch {
    /// Returns `None` unless the program has two orders.
    pub fn new(program: &Program) -> Option<Self> {
        Some(Self {
            layout: Layout::best(program, TYPICAL_STRIPS)?,
            strips: MOST_STRIPS,
            decomposition: None,
            sweep: None,
            slack: NO_PATH / 4,
            turn_steps: FIRST_TURN_STEPS,
            steps: 0,
        })
    }

    /// Whether there can be no wider strips, and no full sweep.
    pub fn is_stuck(&self) -> bool {
        self.strips == 0 && self.sweep.is_none()
    }

    pub fn turn(&mut self, program: &Program, budget: &Budget) -> Result<Found> {
        let steps = self.turn_steps;
        self.turn_steps = steps.saturating_mul(TURN_GROWTH);
        match if_room(self.widen(program, steps, budget))? {
            Some(Found::Undecided) => {}
            Some(decided) => return Ok(decided),
            None => self.strips = 0,
        }
        let Some(decomposition) = &self.decomposition else { return Ok(Found::Undecided) };
        let widest = (steps / BEAM_DIVISOR / STEPS_PER_STATE / program.slots as u64)
            .clamp(1, MOST_STATES as u64) as usize;
        let mut beam = Sweep::new(decomposition, self.slack, widest, budget)?;
        let found = if_room(beam.run(program, decomposition, &mut self.steps, u64::MAX, budget))?;
        if let Some(Some(decided @ (Found::Nothing | Found::Placement(_)))) = found {
            return Ok(decided);
        }
        let is_near = beam.shortfall() <= MOST_SHORTFALL;
        drop(beam);
        if let Some(mut sweep) = self.sweep.take_if(|_| is_near) {
            let limit = self.steps.saturating_add(steps);
            match if_room(sweep.run(program, decomposition, &mut self.steps, limit, budget))? {
                Some(None) => self.sweep = budget.has_room(sweep.bytes()).then_some(sweep),
                Some(Some(found)) => return Ok(found),
                None => {}
            }
        }
        Ok(Found::Undecided)
    }

    /// Goes on to the widest strips that these steps pay for, if they are wider than the last.
    fn widen(&mut self, program: &Program, steps: u64, budget: &Budget) -> Result<Found> {
        let layout = &self.layout;
        let most = usize::try_from(steps / (BUILDING_STEPS + TUNING_STEPS)).unwrap_or(usize::MAX);
        let mut widest = None;
        while self.strips > 0 {
            let rows = layout.strips(program, layout.narrowest(program, self.strips));
            let (limits, mut nodes) = ([1 << bits_per_strip(rows.len()), most], 0);
            let strips = rows.iter().map(|rows| Strip::of(rows, &layout.turn_of, limits, &mut nodes, budget));
            let built = if_room(strips.collect::<Result<Result<Vec<_>, _>>>())?;
            self.steps += BUILDING_STEPS * nodes as u64 + LAYER_STEPS * program.slots as u64 / 2;
            // As much memory again is left for the sweep and for other methods.
            match built.filter(|_| budget.has_room(BYTES_PER_NODE as f64 * nodes as f64)) {
                Some(Ok(strips)) => (self.strips, widest) = (rows.len() - 1, Some((strips, nodes))),
                Some(Err(TooLarge::ForSteps)) => break,
                // Fewer strips have more bits for each.
                Some(Err(TooLarge::ForState)) => self.strips = rows.len() - 1,
                None => self.strips = 0,
            }
        }
        let Some((strips, nodes)) = widest else { return Ok(Found::Undecided) };
        let layers: usize = strips.iter().map(|strip| strip.slots.len()).sum();
        self.steps += TUNING_STEPS * nodes as u64 + LAYER_STEPS * layers as u64;
        let decomposition = Decomposition::new(program, strips, &layout.order, budget)?;
        let slack = i64::from(program.limit * UNIT) - decomposition.bound(program);
        if slack < 0 {
            return Ok(Found::Nothing);
        }
        if slack < self.slack.into() {
            self.slack = slack as i32;
            self.sweep = None;
            let decomposition = self.decomposition.insert(decomposition);
            self.sweep = Some(Sweep::new(decomposition, self.slack, MOST_STATES, budget)?);
        }
        Ok(Found::Undecided)
    }
}
