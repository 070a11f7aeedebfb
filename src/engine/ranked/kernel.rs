//! The inner loops. For one strip of a class, they read its entries into registers, run its program there, and write
//! the rows of the next table.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::arithmetic::{Arithmetic, REGISTER_BYTES, width};
use super::layout::{Layout, Read};
use super::program::{Addition, Program, Run};
use super::transpose::{Row, Transpose};
use crate::engine::simd::{Isa, Simd, with_isa};

/// The most words that a register has.
pub(super) const MOST_WORDS: usize = REGISTER_BYTES / size_of::<u32>();

/// A tile may overhang the registers of a program by so many.
pub(super) const SPARE_REGISTERS: usize = 8;

/// For each lane, the two words of a prepared factor.
pub(super) type Multiplier<A> = [[<A as Arithmetic>::Word; MOST_WORDS]; 2];

/// One limb of a table, as a pass reads it.
#[derive(Clone, Copy)]
pub(super) struct Source<'a, A: Arithmetic> {
    /// The limb and the one below it. Where one of them does not exist, the other stands in, and its mask is 0.
    pub limbs: [&'a [A::Word]; 2],
    pub masks: [u64; 2],
}

/// What is the same for all the strips of a pass.
pub(super) struct Kernel<'a, A: Arithmetic> {
    pub simd: Simd,
    pub arithmetic: A,
    /// Whether the words of a register are one state in several runs, and not several states.
    pub is_batch: bool,
    pub layout: &'a Layout,
    pub source: Source<'a, A>,
    pub multipliers: &'a [Multiplier<A>],
}

/// Some consecutive lanes of a class.
#[derive(Clone, Copy)]
pub(super) struct Strip<'a> {
    pub class: &'a Read,
    pub program: &'a Program,
    pub first: usize,
    pub lanes: usize,
}

impl<A: Arithmetic> Kernel<'_, A> {
    /// Leaves the outputs of a strip in registers, and returns the number of words in each. If there is a `table`,
    /// it also writes them there.
    pub fn run(&self, strip: Strip, registers: &mut [A::Word], table: Option<&mut [A::Word]>) -> usize {
        if self.is_batch || 2 * strip.lanes > width::<A>() {
            self.dispatch::<REGISTER_BYTES>(strip, registers, table)
        } else {
            self.dispatch::<{ REGISTER_BYTES / 2 }>(strip, registers, table)
        }
    }

    fn dispatch<const BYTES: usize>(
        &self,
        strip: Strip,
        registers: &mut [A::Word],
        table: Option<&mut [A::Word]>,
    ) -> usize {
        let words = BYTES / size_of::<A::Word>();
        let registers = &mut registers[..words * (strip.program.registers + SPARE_REGISTERS)];
        registers[..words].fill(Zeroable::zeroed());
        with_isa!(self.simd, isa => isa.run(#[inline(always)] || {
            if BYTES == REGISTER_BYTES && self.is_batch {
                self.read_runs(strip, &mut registers[words..]);
            } else {
                self.read_states::<BYTES>(isa, strip, &mut registers[words..]);
            }
            self.add::<BYTES>(strip.program, registers);
            if let Some(table) = table {
                self.write::<BYTES>(strip, registers, table);
            }
        }));
        words
    }

    /// Fills `words` from this place of the table on.
    #[inline(always)]
    fn load(&self, source: Source<A>, place: usize, words: &mut [A::Word]) {
        let (own, below) =
            (&source.limbs[0][place..][..words.len()], &source.limbs[1][place..][..words.len()]);
        for index in 0..words.len() {
            words[index] = self.arithmetic.carried([own[index], below[index]], source.masks);
        }
    }

    /// Each state of the table fills a register.
    #[inline(always)]
    fn read_runs(&self, strip: Strip, registers: &mut [A::Word]) {
        let mut registers = registers.chunks_exact_mut(width::<A>());
        for block in &strip.class.blocks {
            let class = &self.layout.written[block.class as usize];
            for (column, register) in (0..class.lanes.len()).zip(&mut registers) {
                let state = class.column(column, 1).0 + block.first_row as usize + strip.first;
                let mut words = [Zeroable::zeroed(); MOST_WORDS];
                self.load(self.source, state * width::<A>(), &mut words[..width::<A>()]);
                register.copy_from_slice(&words[..width::<A>()]);
            }
        }
    }

    /// Each column of the table fills a register. The strip's rows of a stored strip are consecutive words, which are
    /// copied to a buffer and transposed from there in tiles. A tile may overhang its rows or its columns. What it then
    /// leaves in further lanes is never used, and what it leaves in further registers is overwritten or unused.
    #[inline(always)]
    fn read_states<const BYTES: usize>(&self, isa: impl Transpose, strip: Strip, registers: &mut [A::Word]) {
        let (words, side) = (BYTES / size_of::<A::Word>(), size_of::<Row>() / size_of::<A::Word>());
        let registers: &mut [Row] = cast_slice_mut(registers);
        let mut buffer = [<A::Word>::zeroed(); MOST_WORDS * (MOST_WORDS + 1)];
        let mut filled = 0;
        for block in &strip.class.blocks {
            let class = &self.layout.written[block.class as usize];
            for first in (0..class.lanes.len()).step_by(width::<A>()) {
                let (start, columns) = class.column(first, width::<A>());
                let place = start + (block.first_row as usize + strip.first) * columns;
                self.load(self.source, place, &mut buffer[..strip.lanes * columns]);
                for left in (0..columns).step_by(side) {
                    for top in (0..strip.lanes).step_by(side) {
                        let row = |row: usize| {
                            bytemuck::pod_read_unaligned(cast_slice(
                                &buffer[(top + row) * columns + left..][..side],
                            ))
                        };
                        let mut put = |columns: &[Row]| {
                            for (column, &row) in columns.iter().enumerate() {
                                registers[(filled + left + column) * (words / side) + top / side] = row;
                            }
                        };
                        if side == 4 {
                            put(&isa.transpose_4([row(0), row(1), row(2), row(3)]));
                        } else {
                            put(&isa.transpose_8([
                                row(0),
                                row(1),
                                row(2),
                                row(3),
                                row(4),
                                row(5),
                                row(6),
                                row(7),
                            ]));
                        }
                    }
                }
                filled += columns;
            }
        }
    }

    #[inline(always)]
    fn add<const BYTES: usize>(&self, program: &Program, registers: &mut [A::Word]) {
        let (words, arithmetic) = (BYTES / size_of::<A::Word>(), self.arithmetic);
        let mut additions = &program.additions[..];
        for &Run { length, factor } in &program.runs {
            let run;
            (run, additions) = additions.split_at(length as usize);
            if let Some(factor) = factor {
                let [first, second] = self.multipliers[usize::from(factor)];
                for addition in run {
                    combine(registers, words, addition, |lane, old, term| {
                        arithmetic.add(old, arithmetic.times(term, [first[lane], second[lane]]))
                    });
                }
            } else {
                for addition in run {
                    combine(registers, words, addition, |_, old, term| arithmetic.add(old, term));
                }
            }
        }
    }

    /// A register is copied whole while there is room, and the next row overwrites its spare lanes.
    #[inline(always)]
    fn write<const BYTES: usize>(&self, strip: Strip, registers: &[A::Word], table: &mut [A::Word]) {
        let words = BYTES / size_of::<A::Word>();
        let stride = if self.is_batch { words } else { strip.lanes };
        let outputs = &strip.program.outputs;
        let (whole, last) = outputs.split_at(outputs.len().saturating_sub((words - 1) / stride));
        for &[row, register] in whole {
            table[row as usize * stride..][..words]
                .copy_from_slice(&registers[register as usize * words..][..words]);
        }
        for &[row, register] in last {
            table[row as usize * stride..][..stride]
                .copy_from_slice(&registers[register as usize * words..][..stride]);
        }
    }
}

#[inline(always)]
fn combine<W: bytemuck::Pod>(
    registers: &mut [W],
    words: usize,
    addition: &Addition,
    sum: impl Fn(usize, W, W) -> W,
) {
    let old = &registers[addition.old as usize * words..][..words];
    let term = &registers[addition.term as usize * words..][..words];
    let mut sums = [W::zeroed(); MOST_WORDS];
    for lane in 0..words {
        sums[lane] = sum(lane, old[lane], term[lane]);
    }
    registers[addition.sum as usize * words..][..words].copy_from_slice(&sums[..words]);
}
