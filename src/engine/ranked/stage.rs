//! What one pass does to one layout: its graph, the next layout, and from those the program of each class.

use std::sync::{Mutex, PoisonError};

use super::graph::{Additions, Graph, NONE};
use super::layout::Layout;
use super::program::{Compiler, Program};
use crate::error::Result;
use crate::run::Budget;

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

/// What a stage's programs are made from.
pub(super) struct Uncompiled {
    pub graph: Graph,
    /// For each output of the graph, its entry in the output layout, or [`NONE`].
    pub entries: Vec<u32>,
    /// For each class, the class that it writes there.
    pub written: Vec<usize>,
}

impl Uncompiled {
    /// Makes the programs on all threads. One of them first does the `other` work, which cannot be divided.
    pub fn compile<T: Send>(
        &self,
        output: &Layout,
        other: impl Fn() -> Result<T> + Sync,
        budget: &Budget,
    ) -> Result<(Vec<Program>, T)> {
        let mut programs = Vec::from_iter(self.written.iter().map(|_| Program::default()));
        let threads = budget.threads().min(1 + programs.len());
        let _lease =
            budget.lease(threads * size_of::<u32>() * (self.graph.width() + output.entries.len()))?;
        let scratch = |_| (Compiler::new(&self.graph), vec![NONE; output.entries.len()]);
        let (mut scratches, result) = (Vec::from_iter((0..threads).map(scratch)), Mutex::new(None));
        let tasks = [None].into_iter().chain(programs.iter_mut().enumerate().map(Some));
        budget.deal(&mut scratches, tasks, |(compiler, registers), task| {
            match task {
                Some((class, program)) => {
                    *program = self.with_rows(compiler.compile(class), class, output, registers)
                }
                None => *result.lock().unwrap_or_else(PoisonError::into_inner) = Some(other()?),
            }
            Ok(())
        })?;
        let result = result.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok((programs, result.expect("every task has been done")))
    }

    /// Turns the outputs of a program into rows. `registers` has room for each entry, and is left as it was.
    fn with_rows(
        &self,
        mut program: Program,
        class: usize,
        output: &Layout,
        registers: &mut [u32],
    ) -> Program {
        for [place, register] in std::mem::take(&mut program.outputs) {
            if let Some(own) = registers.get_mut(self.entries[place as usize] as usize) {
                *own = register;
            }
        }
        let rows = (0..).zip(&output.written[self.written[class]].entries);
        let held = rows.map(|(row, &entry)| [row, registers[entry as usize]]);
        program.outputs = held.filter(|&[_, register]| register != NONE).collect();
        program.outputs.shrink_to_fit();
        registers.fill(NONE);
        program
    }
}
