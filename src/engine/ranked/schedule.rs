//! The layouts and programs of all the passes. A pass that repeats an earlier one shares its program.

use rustc_hash::FxHashMap;

use super::graph::{Additions, Graph, NONE, Transitions};
use super::halves::Pairing;
use super::layout::{Layout, Reader};
use super::outline::Outline;
use super::passes::Pass;
use super::program::Program;
use super::stage::{Stage, Uncompiled};
use super::steps::Key;
use crate::engine::sweep::{LEAST_STATE_BYTES, LEAST_SWEPT_BYTES};
use crate::error::Result;
use crate::run::{Budget, Lease};

/// The most entries that the steps of one pass may have together, and the most that its classes may read.
const MOST_ENTRIES: usize = 1 << 24;
const MOST_INPUTS: usize = 1 << 26;

/// The steps that it takes to make an entry of a graph, to follow it for 64 classes, and to lay out an entry of a
/// class. Rough, hand-set values.
const STEPS_TO_NUMBER: f64 = 65.0;
const STEPS_TO_FOLLOW: f64 = 8.0;
const STEPS_TO_LAY_OUT: f64 = 40.0;

/// Where the states are known not to fit the memory, an estimate goes on for so many steps, to say what they need.
const EFFORT_WITHOUT_ROOM: f64 = 4e8;

/// The passes of a pairing.
pub(super) struct Join {
    /// The number of passes that make the lower table.
    pub lower: usize,
    /// Places among the stages.
    pub stages: [usize; 2],
    /// For each class of the second pass: its class in the lower table, and the column of each lane there.
    pub columns: Vec<(usize, Vec<usize>)>,
}

/// How much of a schedule is made.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    /// The layouts, for an estimate. It is given up after about `most` steps. While a sweep has room for the states, it is
    /// also given up after `first` steps and `per_state` more for each, since then the lanes save too little.
    Layouts {
        most: f64,
        first: f64,
        per_state: f64,
    },
    Programs,
}

pub(super) struct Schedule {
    pub layouts: Vec<Layout>,
    pub stages: Vec<Stage>,
    /// The stage of each pass of the outline.
    pub sequence: Vec<usize>,
    pub join: Option<Join>,
    /// No pass multiplies the largest sum by more than this.
    pub growth: f64,
    /// The steps that the layouts have taken.
    pub effort: f64,
    /// The most memory that a graph has taken.
    pub graph_bytes: usize,
    pub is_whole: bool,
    depth: Depth,
    /// The last stage, if its programs are still to be made.
    uncompiled: Option<Uncompiled>,
    lease: Lease,
}

impl Schedule {
    /// It is not whole if it is given up, or if a pass has too many entries.
    pub fn of(outline: &Outline, depth: Depth, budget: &Budget) -> Result<Self> {
        let (layouts, lease) = (vec![Layout::initial()], budget.lease(0)?);
        let (stages, sequence, join) = (Vec::new(), Vec::new(), None);
        let mut schedule = Self {
            layouts,
            stages,
            sequence,
            join,
            growth: 1.0,
            effort: 0.0,
            graph_bytes: 0,
            is_whole: false,
            depth,
            uncompiled: None,
            lease,
        };
        schedule.is_whole = schedule.extend(outline, budget)?.is_some();
        if !schedule.is_whole {
            let in_last_graph = STEPS_TO_NUMBER * MOST_ENTRIES as f64;
            schedule.effort = schedule.most_effort(budget).min(schedule.effort + in_last_graph);
        }
        schedule.while_compiling(|_| Ok(()), budget)?;
        Ok(schedule)
    }

    /// The place of the layout after so many passes.
    pub fn layout_after(&self, passes: usize) -> usize {
        self.sequence[..passes].last().map_or(0, |&stage| self.stages[stage].output)
    }

    /// The most states after a pass of the outline.
    pub fn most_states(&self) -> u64 {
        let stages = &self.stages[..self.join.as_ref().map_or(self.stages.len(), |join| join.stages[0])];
        stages.iter().map(|stage| self.layouts[stage.output].states).fold(1, u64::max)
    }

    fn extend(&mut self, outline: &Outline, budget: &Budget) -> Result<Option<()>> {
        let mut known = FxHashMap::default();
        let last_lanes = outline.pairing.as_ref().map_or(0, |(_, pairing)| pairing.lanes[0]);
        for (number, Pass { shape, .. }) in outline.passes.iter().enumerate() {
            let input = if outline.restart == Some(number) { 0 } else { self.layout_after(number) };
            let lanes = outline.passes.get(number + 1).map_or(last_lanes, |next| next.shape.lanes);
            let stage = *known.entry((input, shape, lanes)).or_insert(self.stages.len());
            if stage == self.stages.len()
                && self.add_stage(input, shape, Reader { lanes, classes: None }, budget)?.is_none()
            {
                return Ok(None);
            }
            self.sequence.push(stage);
        }
        outline
            .pairing
            .as_ref()
            .map_or(Ok(Some(())), |(lower, pairing)| self.add_join(*lower, pairing, budget))
    }

    /// Does some work, while the other threads make the programs of the last stage.
    fn while_compiling<T: Send>(
        &mut self,
        work: impl Fn(&Self) -> Result<T> + Sync,
        budget: &Budget,
    ) -> Result<T> {
        let Some(uncompiled) = self.uncompiled.take() else { return work(self) };
        let last = self.stages.len() - 1;
        let (programs, result) =
            uncompiled.compile(&self.layouts[self.stages[last].output], || work(self), budget)?;
        self.lease.grow(programs.iter().map(Program::bytes).sum())?;
        self.stages[last].programs = programs;
        Ok(result)
    }

    /// The steps that a layout takes to read, and those for each entry of its graph.
    fn rates(layout: &Layout) -> [f64; 2] {
        let following = STEPS_TO_FOLLOW * layout.read.len().div_ceil(64) as f64;
        [STEPS_TO_LAY_OUT * layout.input_count() as f64, STEPS_TO_NUMBER + following]
    }

    /// The steps that the layouts may take, given the states so far.
    fn most_effort(&self, budget: &Budget) -> f64 {
        let Depth::Layouts { most, first, per_state } = self.depth else { return f64::INFINITY };
        let states = self.most_states() as f64;
        if budget.has_room(LEAST_SWEPT_BYTES * states) {
            most.min(first + per_state * states)
        } else if budget.has_room(LEAST_STATE_BYTES * states) {
            most
        } else {
            most.min(EFFORT_WITHOUT_ROOM)
        }
    }

    /// There is none if it is too large for the effort that is left.
    fn graph(&self, input: usize, steps: &dyn Transitions, budget: &Budget) -> Result<Option<Graph>> {
        let (layout, most) = (&self.layouts[input], self.most_effort(budget));
        let [reading, per_entry] = Self::rates(layout);
        let entries = (most - self.effort - reading) / per_entry;
        if entries < 0.0 || layout.input_count() > MOST_INPUTS {
            return Ok(None);
        }
        Graph::of(layout, steps, MOST_ENTRIES.min(entries as usize), budget)
    }

    /// Adds a stage that writes a table.
    fn add_stage(
        &mut self,
        input: usize,
        steps: &dyn Transitions,
        reader: Reader,
        budget: &Budget,
    ) -> Result<Option<()>> {
        let lay_out = |schedule: &Self| {
            let Some(graph) = schedule.graph(input, steps, budget)? else { return Ok(None) };
            let (reached, additions) = graph.reach(&schedule.layouts[input]);
            let renumbered = |lanes: &[Key]| lanes.iter().map(|&key| steps.renumbered(key)).collect();
            let classes =
                schedule.layouts[input].read.iter().map(|class| renumbered(&class.lanes)).zip(reached);
            let layout = Layout::of(graph.outputs.clone(), classes.collect(), steps.mirror(), reader);
            Ok(Some((graph, additions, layout)))
        };
        let Some((graph, additions, layout)) = self.while_compiling(lay_out, budget)? else {
            return Ok(None);
        };
        let (entries, written) =
            ((0..graph.outputs.len() as u32).collect(), (0..layout.written.len()).collect());
        let output = self.layouts.iter().position(|other| *other == layout).unwrap_or(self.layouts.len());
        if output == self.layouts.len() {
            self.lease.grow(layout.bytes())?;
            self.layouts.push(layout);
        }
        self.push([input, output], additions, Uncompiled { graph, entries, written });
        Ok(Some(()))
    }

    /// Adds the two stages of a pairing, whose lower table is the one after so many passes.
    fn add_join(&mut self, lower: usize, pairing: &Pairing, budget: &Budget) -> Result<Option<()>> {
        let (table, upper, first) =
            (self.layout_after(lower), self.layout_after(self.sequence.len()), self.stages.len());
        let mut places = FxHashMap::default();
        for (class, written) in self.layouts[table].written.iter().enumerate() {
            places.extend(written.lanes.iter().enumerate().map(|(column, &key)| (key, (class, column))));
        }
        let class = |key: Key| places.get(&pairing.lower(key)).map(|place| place.0);
        let reader = Reader { lanes: pairing.lanes[1], classes: Some(&class) };
        if self.add_stage(upper, &pairing.pass(0, &self.layouts[table]), reader, budget)?.is_none() {
            return Ok(None);
        }
        let middle = self.stages[first].output;
        let graph =
            |schedule: &Self| schedule.graph(middle, &pairing.pass(1, &schedule.layouts[table]), budget);
        let Some(graph) = self.while_compiling(graph, budget)? else { return Ok(None) };
        let (classes, entries) = (&self.layouts[middle].read, &self.layouts[table].entries);
        let place = |&key: &Key| places[&pairing.lower(key)];
        let written: Vec<usize> = classes.iter().map(|class| place(&class.lanes[0]).0).collect();
        let columns = classes.iter().map(|class| class.lanes.iter().map(|key| place(key).1).collect());
        self.join = Some(Join {
            lower,
            stages: [first, first + 1],
            columns: written.iter().copied().zip(columns).collect(),
        });
        let entry =
            |&key: &Key| entries.binary_search(&pairing.lower(key)).map_or(NONE, |entry| entry as u32);
        let (entries, (_, additions)) =
            (graph.outputs.iter().map(entry).collect(), graph.reach(&self.layouts[middle]));
        self.push([middle, table], additions, Uncompiled { graph, entries, written });
        Ok(Some(()))
    }

    fn push(&mut self, [input, output]: [usize; 2], additions: Additions, uncompiled: Uncompiled) {
        let (graph, [reading, per_entry]) = (&uncompiled.graph, Self::rates(&self.layouts[input]));
        self.effort += reading + per_entry * graph.size() as f64;
        (self.graph_bytes, self.growth) =
            (self.graph_bytes.max(graph.bytes()), self.growth.max(graph.growth));
        let height = graph.inputs.iter().map(Vec::len).max().unwrap_or(0);
        self.stages.push(Stage { input, output, programs: Vec::new(), additions, height });
        self.uncompiled = (self.depth == Depth::Programs).then_some(uncompiled);
    }
}
