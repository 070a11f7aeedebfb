//! The steps and the memory of a variant, from the layouts of its schedule.
//!
//! The constants are hand-set from profiles of wazirs, kings, knights and covers by kings, with AVX2.

use super::arithmetic::{Arithmetic, Limbs, REGISTER_BYTES, Residues, width};
use super::outline::Outline;
use super::program::{Addition, Held};
use super::schedule::Schedule;
use super::stage::Stage;
use super::variant::Variant;

/// The steps to read and write a byte of a table: if a limb fits the caches, and if it has more bytes than they hold.
const STEPS_TO_MOVE: [f64; 2] = [0.15, 0.27];
const CACHE_BYTES: f64 = 8e6;
/// The steps to add a byte, and the further steps to multiply it.
const STEPS_TO_ADD: f64 = 0.018;
const STEPS_TO_MULTIPLY: f64 = 0.04;
/// The steps that a class takes for each of its additions and entries, however few lanes it has.
const STEPS_PER_LISTED: f64 = 1.5;
/// The steps that a pass takes on a limb, however small it is, and those to prepare a factor for a lane.
const STEPS_PER_PASS: f64 = 500.0;
const STEPS_PER_FACTOR: f64 = 10.0;
/// The steps to compile an addition, and those that the system takes to supply a byte.
const STEPS_TO_COMPILE: f64 = 60.0;
const STEPS_PER_NEW_BYTE: f64 = 0.7;
/// The steps for a product of two words in the inner product, and for one in an interpolation.
const STEPS_PER_PRODUCT: f64 = 1.8;
const STEPS_TO_INTERPOLATE: f64 = 15.0;

pub(super) struct Price<'a> {
    pub outline: &'a Outline,
    pub schedule: &'a Schedule,
    pub variant: Variant,
    /// An upper bound on the bits of the count.
    pub bits: u64,
}

impl Price<'_> {
    /// The bytes of one state in one limb.
    fn state_bytes(&self) -> f64 {
        let words = if self.variant.has_residues() { width::<Residues>() } else { width::<Limbs>() };
        (REGISTER_BYTES / words * self.variant.runs_per_unit()) as f64
    }

    /// About the most limbs after so many passes.
    fn limbs(&self, passes: usize) -> f64 {
        let limbs = Limbs::for_growth(self.schedule.growth).filter(|_| !self.variant.has_residues());
        let bits = self.bits as f64 * self.outline.share_done(passes);
        limbs.map_or(1.0, |limbs| 1.0 + (bits / f64::from(limbs.radix())).floor())
    }

    fn states(&self, layout: usize) -> f64 {
        self.schedule.layouts[layout].states as f64
    }

    /// The steps of a stage on one limb.
    fn of_stage(&self, stage: &Stage) -> f64 {
        let (bytes, additions) = (self.state_bytes(), stage.additions);
        let moved = bytes * self.states(stage.input).midpoint(self.states(stage.output));
        let listed = additions.listed + self.schedule.layouts[stage.input].input_count() as f64;
        STEPS_PER_PASS
            + STEPS_TO_MOVE[usize::from(moved > CACHE_BYTES)] * moved
            + bytes * (STEPS_TO_ADD * additions.made + STEPS_TO_MULTIPLY * additions.multiplied)
            + STEPS_PER_LISTED * listed
    }

    /// The steps that one unit takes for each pass of the outline, and then for the inner product.
    pub fn of_passes(&self) -> Vec<f64> {
        let Schedule { stages, sequence, join, .. } = self.schedule;
        let costs: Vec<f64> = stages.iter().map(|stage| self.of_stage(stage)).collect();
        let pass = |(number, &stage): (usize, &usize)| {
            let steps = &self.outline.passes[number].shape.steps;
            let factors = steps.iter().filter(|step| step.branches[1].has_factor).count();
            costs[stage] * self.limbs(number)
                + STEPS_PER_FACTOR * (factors * self.variant.runs_per_unit()) as f64
        };
        let joining = join.as_ref().map_or(0.0, |join| {
            let products = self.states(stages[join.stages[1]].output) * self.variant.runs_per_unit() as f64;
            let per_limb = costs[join.stages[0]] + costs[join.stages[1]];
            self.limbs(sequence.len()) * (per_limb + STEPS_PER_PRODUCT * products * self.limbs(join.lower))
        });
        sequence.iter().enumerate().map(pass).chain([joining]).collect()
    }

    /// The steps that every shard takes before its first unit.
    pub fn of_setup(&self) -> f64 {
        self.schedule.effort + STEPS_TO_COMPILE * self.listed() + STEPS_PER_NEW_BYTE * self.table_bytes()
    }

    /// The steps of all the units, and of interpolating at so many points.
    pub fn of_units(&self, points: usize) -> f64 {
        let interpolating = STEPS_TO_INTERPOLATE * self.variant.primes as f64 * (points as f64).powi(2);
        self.variant.units() as f64 * self.of_passes().iter().sum::<f64>() + interpolating
    }

    fn listed(&self) -> f64 {
        self.schedule.stages.iter().map(|stage| stage.additions.listed).sum()
    }

    /// The bytes of one unit's tables.
    pub fn table_bytes(&self) -> f64 {
        let Schedule { stages, sequence, join, .. } = self.schedule;
        let (most, limbs) = (self.schedule.most_states() as f64, self.limbs(sequence.len()));
        let states = join.as_ref().map_or((limbs + 1.0) * most, |join| {
            let kept = if join.lower < sequence.len() { self.limbs(join.lower) } else { 0.0 };
            let between = self.states(stages[join.stages[0]].output).max(most);
            (limbs + kept) * most
                + between * if self.variant.has_residues() && kept == 0.0 { 1.0 } else { 2.0 }
        });
        self.state_bytes() * states
    }

    /// About the bytes of one thread's registers.
    pub fn register_bytes(&self) -> f64 {
        let entries = self.schedule.stages.iter().map(|stage| stage.height).max().unwrap_or(0);
        (2 * entries * REGISTER_BYTES) as f64
    }

    /// The bytes of the layouts and programs, and of one unit or of two graphs.
    pub fn bytes(&self) -> f64 {
        let Schedule { stages, layouts, graph_bytes, .. } = self.schedule;
        let rows: usize = stages
            .iter()
            .flat_map(|stage| &layouts[stage.output].written)
            .map(|class| class.entries.len())
            .sum();
        let lists = layouts.iter().map(|layout| layout.bytes()).sum::<usize>() + size_of::<Held>() * rows;
        // A program has about one segment for every few additions where they multiply, and next to none elsewhere.
        let has_factors = stages.iter().any(|stage| stage.additions.multiplied > 0.0);
        let per_addition = size_of::<Addition>() as f64 * if has_factors { 1.5 } else { 1.0 };
        lists as f64
            + per_addition * self.listed()
            + (self.table_bytes() + self.register_bytes()).max(2.0 * *graph_bytes as f64)
    }
}
