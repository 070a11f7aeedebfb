//! The inner loops. For one strip of a class, they read its entries into registers, run its program there, and write
//! the rows of the next table.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::arithmetic::{Arithmetic, REGISTER_BYTES, width};
use super::layout::{Layout, Read};
use super::program::{Addition, Program, Segment};
use super::transpose::{Row, Transpose};
use crate::engine::simd::{Isa, Simd, with_isa};

/// The most words that a register has.
pub(super) const MOST_WORDS: usize = REGISTER_BYTES / size_of::<u32>();

/// A tile may overhang the registers of a program by so many, and a limb of a table by so many bytes.
pub(super) const SPARE_REGISTERS: usize = 8;
pub(super) const SPARE_BYTES: usize = 9 * REGISTER_BYTES;

/// For each lane, the two words of a prepared factor.
pub(super) type Multiplier<A> = [[<A as Arithmetic>::Word; MOST_WORDS]; 2];

/// One limb of a table, as a pass reads it.
#[derive(Clone, Copy)]
pub(super) struct Source<'a, A: Arithmetic> {
    /// The limb and the one below it. Where one of them does not exist, the other stands in, and its mask is 0.
    pub limbs: [&'a [A::Word]; 2],
    pub masks: [u64; 2],
}

impl<A: Arithmetic> Source<'_, A> {
    #[inline(always)]
    fn window(self, start: usize, length: usize) -> Self {
        Self { limbs: [&self.limbs[0][start..][..length], &self.limbs[1][start..][..length]], ..self }
    }

    /// So many words from a place on, with their carries, and then zeros.
    #[inline(always)]
    fn words(self, arithmetic: A, start: usize, length: usize) -> [A::Word; MOST_WORDS] {
        let ([own, below], mut words) = (self.window(start, length).limbs, [Zeroable::zeroed(); MOST_WORDS]);
        for index in 0..length {
            words[index] = arithmetic.carried([own[index], below[index]], self.masks);
        }
        words
    }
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

    /// Each state of the table fills a register.
    #[inline(always)]
    fn read_runs(&self, strip: Strip, registers: &mut [A::Word]) {
        let mut registers = registers.chunks_exact_mut(width::<A>());
        for block in &strip.class.blocks {
            let class = &self.layout.written[block.class as usize];
            for (column, register) in (0..class.lanes.len()).zip(&mut registers) {
                let state = class.column(column, 1).0 + block.first_row as usize + strip.first;
                let words = self.source.words(self.arithmetic, state * width::<A>(), width::<A>());
                register.copy_from_slice(&words[..width::<A>()]);
            }
        }
    }

    /// Each column of the table fills a register. The strip's rows of a stored strip are consecutive words, which are
    /// transposed in tiles. A tile may overhang its rows or its columns. What it then leaves in further lanes is never
    /// used, and what it leaves in further registers is overwritten or unused.
    #[inline(always)]
    fn read_states<const BYTES: usize>(&self, isa: impl Transpose, strip: Strip, registers: &mut [A::Word]) {
        let (mut registers, source): (&mut [Row], _) = (cast_slice_mut(registers), self.source);
        for block in &strip.class.blocks {
            let class = &self.layout.written[block.class as usize];
            for first in (0..class.lanes.len()).step_by(width::<A>()) {
                let (start, columns) = class.column(first, width::<A>());
                let place = start + (block.first_row as usize + strip.first) * columns;
                // With the whole width as a constant, the loops are unrolled.
                if columns == width::<A>() {
                    self.read_tiles::<BYTES>(isa, source, place, [strip.lanes, width::<A>()], registers);
                } else {
                    self.read_tiles::<BYTES>(isa, source, place, [strip.lanes, columns], registers);
                }
                registers = &mut registers[columns * (BYTES / size_of::<Row>())..];
            }
        }
    }

    #[inline(always)]
    fn read_tiles<const BYTES: usize>(
        &self,
        isa: impl Transpose,
        source: Source<A>,
        place: usize,
        [rows, columns]: [usize; 2],
        registers: &mut [Row],
    ) {
        let (side, parts) = (size_of::<Row>() / size_of::<A::Word>(), BYTES / size_of::<Row>());
        for part in 0..rows.div_ceil(side).min(parts) {
            let source = source.window(place + part * side * columns, side * columns + side);
            for left in (0..columns.div_ceil(side)).map(|tile| tile * side) {
                let mut tile = [Row::default(); 8];
                for (index, row) in tile.iter_mut().enumerate().take(side) {
                    let words = source.words(self.arithmetic, index * columns + left, side);
                    *row = bytemuck::pod_read_unaligned(cast_slice(&words[..side]));
                }
                if side == 4 {
                    [tile[0], tile[1], tile[2], tile[3]] =
                        isa.transpose_4([tile[0], tile[1], tile[2], tile[3]]);
                } else {
                    tile = isa.transpose_8(tile);
                }
                let registers = &mut registers[left * parts..][..side * parts];
                for column in 0..side {
                    registers[column * parts + part] = tile[column];
                }
            }
        }
    }

    #[inline(always)]
    fn add<const BYTES: usize>(&self, program: &Program, registers: &mut [A::Word]) {
        let (words, arithmetic) = (BYTES / size_of::<A::Word>(), self.arithmetic);
        let mut additions = &program.additions[..];
        for &Segment { length, factor } in &program.segments {
            let segment;
            (segment, additions) = additions.split_at(length as usize);
            if let Some(factor) = factor {
                let [first, second] = self.multipliers[usize::from(factor)];
                for addition in segment {
                    combine(registers, words, addition, |lane, old, term| {
                        arithmetic.add(old, arithmetic.times(term, [first[lane], second[lane]]))
                    });
                }
            } else {
                for addition in segment {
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
