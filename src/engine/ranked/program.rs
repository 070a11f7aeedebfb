//! Compiles the graph of a pass into a straight-line program for each class.
//!
//! Each entry of the class has a register, with a word for each of some values of the lanes. A state with one
//! predecessor shares that one's register, so only a merge costs an addition, and a register is reused as soon as it
//! is free. So the table is updated in place: for wazirs, each step adds one block of the states to another.

use super::graph::{Graph, NONE};

/// `sum = old + term`, in registers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Addition {
    pub sum: u32,
    pub old: u32,
    pub term: u32,
}

/// The register that is always 0. The inputs follow it.
pub(super) const ZERO: u32 = 0;

/// Some consecutive additions.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub length: u32,
    /// What multiplies their terms: twice the number of a step within the pass, plus its branch.
    pub factor: Option<u16>,
}

/// An entry, or a row of a table, with its register.
pub(super) type Held = [u32; 2];

#[derive(Default)]
pub(super) struct Program {
    pub additions: Vec<Addition>,
    pub segments: Vec<Segment>,
    pub registers: usize,
    pub outputs: Vec<Held>,
}

impl Program {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.additions[..]) + size_of_val(&self.segments[..]) + size_of_val(&self.outputs[..])
    }
}

/// Makes the programs of a graph.
pub(super) struct Compiler<'a> {
    graph: &'a Graph,
    program: Program,
    /// The register of each entry that the present step has reached, and those entries.
    registers: Vec<u32>,
    reached: Vec<u32>,
    /// For each register, the number of entries that have it.
    users: Vec<u32>,
    free: Vec<u32>,
}

impl<'a> Compiler<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let (registers, program) = (vec![NONE; graph.width()], Program::default());
        Self { graph, program, registers, reached: Vec::new(), users: Vec::new(), free: Vec::new() }
    }

    /// The outputs of the program are places among the graph's.
    pub fn compile(&mut self, class: usize) -> Program {
        let (graph, mut entries, mut group) = (self.graph, Vec::new(), Vec::new());
        (self.users, self.free) = (vec![1; 1 + graph.inputs[class].len()], Vec::new());
        for (&entry, register) in graph.inputs[class].iter().zip(ZERO + 1..) {
            if entry == NONE { self.release(register) } else { entries.push([entry, register]) }
        }
        for stretch in &graph.stretches {
            let grouped =
                |(&[entry, _], place): (&Held, u64)| u64::from(stretch.groups[entry as usize]) << 32 | place;
            let mut order: Vec<u64> = entries.iter().zip(0..).map(grouped).collect();
            order.sort_unstable();
            let before = std::mem::take(&mut entries);
            for members in order.chunk_by(|a, b| a >> 32 == b >> 32) {
                group.extend(members.iter().map(|&member| before[member as u32 as usize]));
                stretch.steps.clone().for_each(|step| self.take_step(step, &mut group));
                entries.append(&mut group);
            }
        }
        self.program.additions.shrink_to_fit();
        Program { registers: self.users.len(), outputs: entries, ..std::mem::take(&mut self.program) }
    }

    fn take_step(&mut self, step: usize, entries: &mut Vec<Held>) {
        let edges = &self.graph.edges[step];
        for (branch, has_factor) in self.graph.has_factors[step].into_iter().enumerate() {
            let before = self.program.additions.len();
            for &[entry, term] in &*entries {
                let targets = edges[entry as usize];
                if targets[branch] != NONE {
                    self.users[term as usize] += u32::from(branch == 0 && targets[1] != NONE);
                    self.add(term, targets[branch], has_factor);
                }
            }
            let length = (self.program.additions.len() - before) as u32;
            let factor = has_factor.then_some((2 * step + branch) as u16);
            match self.program.segments.last_mut() {
                Some(last) if last.factor == factor || length == 0 => last.length += length,
                _ => self.program.segments.push(Segment { length, factor }),
            }
        }
        let held = |entry: u32| [entry, std::mem::replace(&mut self.registers[entry as usize], NONE)];
        entries.clear();
        entries.extend(self.reached.drain(..).map(held));
    }

    /// Gives one use of a register to an entry of the next step.
    #[inline]
    fn add(&mut self, term: u32, target: u32, has_factor: bool) {
        let old = self.registers[target as usize];
        if old == NONE {
            self.reached.push(target);
            if !has_factor {
                self.registers[target as usize] = term;
                return;
            }
        }
        self.release(term);
        if old != NONE {
            self.release(old);
        }
        // The register that was freed last is taken, so the addition is in place where it can be.
        let sum = self.free.pop().unwrap_or_else(|| {
            self.users.push(0);
            self.users.len() as u32 - 1
        });
        (self.users[sum as usize], self.registers[target as usize]) = (1, sum);
        self.program.additions.push(Addition { sum, old: if old == NONE { ZERO } else { old }, term });
    }

    #[inline]
    fn release(&mut self, register: u32) {
        self.users[register as usize] -= 1;
        if self.users[register as usize] == 0 {
            self.free.push(register);
        }
    }
}
