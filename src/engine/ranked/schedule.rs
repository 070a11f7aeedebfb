//! The layouts and programs of all the passes. A pass that repeats an earlier one shares its program.

use rustc_hash::FxHashMap;

use super::graph::{Additions, Graph, NONE, Transitions};
use super::halves::{Pairing, Reflection};
use super::layout::{Layout, Reader};
use super::passes::{Pass, passes};
use super::program::{Compiler, Program};
use super::steps::{Item, Items, Key, Steps};
use crate::engine::sweep::LEAST_STATE_BYTES;
use crate::error::Result;
use crate::run::{Budget, Lease};

/// The most entries that the steps of one pass may have together, and the most that its classes may read.
const MOST_ENTRIES: usize = 1 << 26;

/// The steps that it takes to make an entry of a graph, to follow it for 64 classes, and to lay out an entry of a
/// class. Rough, hand-set values.
const STEPS_TO_NUMBER: f64 = 70.0;
const STEPS_TO_FOLLOW: f64 = 8.0;
const STEPS_TO_LAY_OUT: f64 = 40.0;

/// Where the states are known not to fit the memory, an estimate goes on for so many steps, to say what they need.
const EFFORT_WITHOUT_ROOM: f64 = 4e8;

/// The passes, before any state is listed.
pub(super) struct Outline {
    pub steps: Steps,
    pub passes: Vec<Pass>,
    /// For half a board: the number of passes that make the lower table, and the passes that follow the last.
    pub pairing: Option<(usize, Pairing)>,
}

impl Outline {
    /// There is none if a key needs too many bits.
    pub fn whole(steps: Steps, mirror: Option<&[Item]>) -> Option<Self> {
        Some(Self { passes: passes(&steps, mirror, &[], steps.steps.len())?, steps, pairing: None })
    }

    pub fn half(items: &Items, mirror: Option<&[Item]>) -> Option<Self> {
        let (reflection, steps) = (Reflection::of(items, mirror)?, Steps::of(items, &[], 0));
        let cuts = [reflection.turns, items.order.len() - reflection.turns];
        let passes = passes(&steps, mirror, &cuts, cuts[1])?;
        let lower = passes.iter().position(|pass| pass.steps.end == cuts[0])?;
        let pairing = Pairing::of(items, &reflection, &passes[lower], passes.last()?)?;
        Some(Self { steps, passes, pairing: Some((lower + 1, pairing)) })
    }
}

/// What a pass does to a table.
pub(super) struct Stage {
    /// Places among the layouts. The last pass of a pairing writes nothing, and its output is the lower table.
    pub input: usize,
    pub output: usize,
    /// For each class. The outputs of a program are rows, ascending.
    pub programs: Vec<Program>,
    pub additions: Additions,
    /// The most entries that a class reads.
    pub height: usize,
}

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
    /// The layouts, for an estimate. It is given up after about so many steps.
    Layouts(f64),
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
            lease,
        };
        schedule.is_whole = schedule.extend(outline, budget)?.is_some();
        Ok(schedule)
    }

    /// The place of the layout after so many passes.
    pub fn layout_after(&self, passes: usize) -> usize {
        self.sequence[..passes].last().map_or(0, |&stage| self.stages[stage].output)
    }

    /// The most states after a pass of the outline.
    pub fn most_states(&self) -> usize {
        let stages = &self.stages[..self.join.as_ref().map_or(self.stages.len(), |join| join.stages[0])];
        stages.iter().map(|stage| self.layouts[stage.output].states).fold(1, usize::max)
    }

    fn extend(&mut self, outline: &Outline, budget: &Budget) -> Result<Option<()>> {
        let mut known = FxHashMap::default();
        let last_lanes = outline.pairing.as_ref().map_or(0, |(_, pairing)| pairing.lanes[0]);
        for (number, Pass { shape, .. }) in outline.passes.iter().enumerate() {
            let input = self.layout_after(number);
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

    fn graph(&mut self, input: usize, steps: &dyn Transitions, budget: &Budget) -> Result<Option<Graph>> {
        let layout = &self.layouts[input];
        let per_entry = STEPS_TO_NUMBER + STEPS_TO_FOLLOW * layout.read.len().div_ceil(64) as f64;
        self.effort += STEPS_TO_LAY_OUT * layout.input_count() as f64;
        let left = match self.depth {
            Depth::Layouts(most) if budget.has_room(LEAST_STATE_BYTES * layout.states as f64) => {
                most - self.effort
            }
            Depth::Layouts(most) => most.min(EFFORT_WITHOUT_ROOM) - self.effort,
            Depth::Programs => f64::INFINITY,
        };
        if left < 0.0 || layout.input_count() > MOST_ENTRIES {
            return Ok(None);
        }
        let graph = Graph::of(layout, steps, MOST_ENTRIES.min((left / per_entry) as usize), budget)?;
        Ok(graph.inspect(|graph| {
            self.effort += per_entry * graph.size() as f64;
            self.graph_bytes = self.graph_bytes.max(graph.bytes());
            self.growth = self.growth.max(graph.growth);
        }))
    }

    /// Adds a stage that writes a table.
    fn add_stage(
        &mut self,
        input: usize,
        steps: &dyn Transitions,
        reader: Reader,
        budget: &Budget,
    ) -> Result<Option<()>> {
        let Some(graph) = self.graph(input, steps, budget)? else { return Ok(None) };
        let (reached, additions) = graph.reach(&self.layouts[input]);
        let renumbered = |lanes: &[Key]| lanes.iter().map(|&key| steps.renumbered(key)).collect();
        let classes = self.layouts[input].read.iter().map(|class| renumbered(&class.lanes)).zip(reached);
        let layout = Layout::of(graph.outputs.clone(), classes.collect(), steps.mirror(), reader);
        let output = self.layouts.iter().position(|other| *other == layout).unwrap_or(self.layouts.len());
        if output == self.layouts.len() {
            self.lease.grow(layout.bytes())?;
            self.layouts.push(layout);
        }
        let places: Vec<u32> = (0..graph.outputs.len() as u32).collect();
        self.push([input, output], &graph, additions, (&places, &|class| class), budget).map(Some)
    }

    fn add_join(&mut self, lower: usize, pairing: &Pairing, budget: &Budget) -> Result<Option<()>> {
        let (table, first) = (self.layout_after(lower), self.stages.len());
        let mut places = FxHashMap::default();
        for (class, written) in self.layouts[table].written.iter().enumerate() {
            places.extend(written.lanes.iter().enumerate().map(|(column, &key)| (key, (class, column))));
        }
        let place = |key: Key| places[&pairing.lower(key)];
        let (upper, steps) = (self.layout_after(self.sequence.len()), pairing.pass(0, &self.layouts[table]));
        let class = |key: Key| places.get(&pairing.lower(key)).map(|place| place.0);
        if self
            .add_stage(upper, &steps, Reader { lanes: pairing.lanes[1], classes: Some(&class) }, budget)?
            .is_none()
        {
            return Ok(None);
        }
        let (middle, steps) = (self.stages[first].output, pairing.pass(1, &self.layouts[table]));
        let Some(graph) = self.graph(middle, &steps, budget)? else { return Ok(None) };
        let (classes, entries) = (&self.layouts[middle].read, &self.layouts[table].entries);
        let columns: Vec<(usize, Vec<usize>)> =
            Vec::from_iter(classes.iter().map(|class| {
                (place(class.lanes[0]).0, class.lanes.iter().map(|&key| place(key).1).collect())
            }));
        let entry =
            |&key: &Key| entries.binary_search(&pairing.lower(key)).map_or(NONE, |entry| entry as u32);
        let places: Vec<u32> = graph.outputs.iter().map(entry).collect();
        let (_, additions) = graph.reach(&self.layouts[middle]);
        self.push([middle, table], &graph, additions, (&places, &|class| columns[class].0), budget)?;
        self.join = Some(Join { lower, stages: [first, first + 1], columns });
        Ok(Some(()))
    }

    /// `places` has the output layout's entry for each output of the graph, and `written` its class for each class.
    fn push(
        &mut self,
        [input, output]: [usize; 2],
        graph: &Graph,
        additions: Additions,
        (places, written): (&[u32], &(dyn Fn(usize) -> usize + Sync)),
        budget: &Budget,
    ) -> Result<()> {
        let classes = if self.depth == Depth::Programs { graph.inputs.len() } else { 0 };
        let mut programs = Vec::from_iter((0..classes).map(|_| Program::default()));
        let layout = &self.layouts[output];
        let scratch = |_| (Compiler::new(graph), vec![NONE; layout.entries.len()]);
        let mut scratches = Vec::from_iter((0..budget.threads().min(classes)).map(scratch));
        if classes > 0 {
            budget.deal(
                &mut scratches,
                programs.iter_mut().enumerate(),
                |(compiler, registers), (class, program)| {
                    *program = compiler.compile(class);
                    for [output, register] in std::mem::take(&mut program.outputs) {
                        registers
                            .get_mut(places[output as usize] as usize)
                            .into_iter()
                            .for_each(|own| *own = register);
                    }
                    let rows = (0..).zip(&layout.written[written(class)].entries);
                    let held = rows.map(|(row, &entry)| [row, registers[entry as usize]]);
                    program.outputs = held.filter(|&[_, register]| register != NONE).collect();
                    registers.fill(NONE);
                    Ok(())
                },
            )?;
        }
        self.lease.grow(programs.iter().map(Program::bytes).sum())?;
        let height = graph.inputs.iter().map(Vec::len).max().unwrap_or(0);
        self.stages.push(Stage { input, output, programs, additions, height });
        Ok(())
    }
}
