//! Runs passes on tables, on all threads.
//!
//! The steps are linear, so each limb of a table is an array of its own, and goes through a pass alone. A pass needs
//! only one array more than its table has.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use num_bigint::BigUint;

use super::arithmetic::{Arithmetic, REGISTER_BYTES, width};
use super::kernel::{Kernel, MOST_WORDS, Multiplier, SPARE_REGISTERS, Source, Strip};
use super::schedule::{Join, Schedule};
use super::stage::Stage;
use crate::engine::simd::Simd;
use crate::error::Result;
use crate::run::{Budget, Lease};

/// A table of fewer words than this is not worth a second thread. Hand-set.
const FEWEST_SHARED_WORDS: usize = if cfg!(test) { 1 } else { 1 << 15 };

/// An inner product takes so many rows through all the lanes, so that they stay in the first cache.
const ROWS_AT_ONCE: usize = 32;

/// An array of words.
pub(super) struct Array {
    pub words: Vec<u64>,
    _lease: Lease,
}

impl Array {
    fn new(bytes: usize, budget: &Budget) -> Result<Self> {
        let mut lease = budget.lease(0)?;
        Ok(Self { words: lease.zeros(bytes.div_ceil(size_of::<u64>()))?, _lease: lease })
    }
}

#[derive(Default)]
pub(super) struct Table {
    /// The least significant limb first.
    pub limbs: Vec<Array>,
    /// Whether the last limb has outgrown its bits, so that the next pass makes one more.
    pub carries: bool,
}

impl Table {
    fn next_limbs(&self) -> usize {
        self.limbs.len() + usize::from(self.carries)
    }
}

/// A limb as a pass reads it. At least one of the two exists.
fn source<'a, A: Arithmetic>(own: Option<&'a Array>, below: Option<&'a Array>) -> Source<'a, A> {
    let words = |limb: Option<&'a Array>| limb.map_or(&[][..], |limb| cast_slice(&limb.words));
    let masks = [own, below].map(|limb| if limb.is_some() { u64::MAX } else { 0 });
    Source { limbs: [words(own.or(below)), words(below.or(own))], masks }
}

/// A sum of products of words, with the number of times that it has wrapped around.
type WideSum = (u128, u64);

/// What one thread works in.
struct Scratch {
    registers: Array,
    /// The union of the bits that it has written.
    bits: u64,
    /// For each limb of the lower table and each lane, its parts of an inner product: from the classes that count once,
    /// and from those that also stand for their mirror images.
    products: Vec<[[WideSum; MOST_WORDS]; 2]>,
}

impl Scratch {
    /// The registers, from the start of a cache line.
    fn registers<A: Arithmetic>(registers: &mut Array) -> &mut [A::Word] {
        let skipped = registers.words.as_ptr().addr().wrapping_neg() % REGISTER_BYTES / size_of::<u64>();
        cast_slice_mut(&mut registers.words[skipped..])
    }
}

/// The threads and arrays that the passes of a schedule run on.
pub(super) struct Machine<'a, A> {
    pub arithmetic: A,
    schedule: &'a Schedule,
    is_batch: bool,
    simd: Simd,
    scratches: Vec<Scratch>,
    spare: Vec<Array>,
    budget: &'a Budget,
}

impl<'a, A: Arithmetic> Machine<'a, A> {
    /// It takes as many threads as leave `table_bytes` of the memory free.
    pub fn new(
        schedule: &'a Schedule,
        arithmetic: A,
        is_batch: bool,
        simd: Simd,
        table_bytes: f64,
        budget: &'a Budget,
    ) -> Result<Self> {
        let programs = schedule.stages.iter().flat_map(|stage| &stage.programs);
        let registers = programs.map(|program| program.registers).max().unwrap_or(0) + SPARE_REGISTERS + 1;
        let mut machine =
            Self { arithmetic, schedule, is_batch, simd, scratches: Vec::new(), spare: Vec::new(), budget };
        let is_shared =
            schedule.most_states().saturating_mul(machine.words_per_state()) >= FEWEST_SHARED_WORDS;
        for _ in 0..if is_shared { budget.threads() } else { 1 } {
            let registers = Array::new(registers * REGISTER_BYTES, budget)?;
            machine.scratches.push(Scratch { registers, bits: 0, products: Vec::new() });
            if !budget.has_room(table_bytes + size_of_val(&machine.scratches[0].registers.words[..]) as f64) {
                break;
            }
        }
        Ok(machine)
    }

    fn words_per_state(&self) -> usize {
        if self.is_batch { width::<A>() } else { 1 }
    }

    /// The bytes that so many states take in one limb.
    pub fn bytes(&self, states: usize) -> usize {
        states.saturating_mul(self.words_per_state() * size_of::<A::Word>())
    }

    /// An array for a limb of a table with so many states. All those of the sweep have one size, so any can be reused.
    pub fn array(&mut self, states: usize) -> Result<Array> {
        let bytes = self.bytes(states.max(self.schedule.most_states()));
        match self.spare.iter().position(|array| size_of_val(&array.words[..]) >= bytes) {
            Some(place) => Ok(self.spare.swap_remove(place)),
            None => {
                self.spare.pop();
                Array::new(bytes, self.budget)
            }
        }
    }

    pub fn recycle(&mut self, table: Table) {
        self.spare.extend(table.limbs);
    }

    /// The table before the first pass.
    pub fn initial(&mut self) -> Result<Table> {
        let mut limb = self.array(1)?;
        cast_slice_mut(&mut limb.words)[..self.words_per_state()].fill(A::Word::from(1));
        Ok(Table { limbs: vec![limb], carries: false })
    }

    /// The table after a stage. The old table loses its limbs, unless it `is_kept`.
    pub fn advance(
        &mut self,
        stage: &Stage,
        multipliers: &[Multiplier<A>],
        old: &mut Table,
        is_kept: bool,
    ) -> Result<Table> {
        let mut new = Table::default();
        for limb in (0..old.next_limbs()).rev() {
            let source = source(old.limbs.get(limb), old.limbs.get(limb.wrapping_sub(1)));
            let (array, carries) = self.write(stage, source, multipliers, new.limbs.is_empty())?;
            new.limbs.insert(0, array);
            new.carries |= carries;
            if !is_kept {
                self.spare.extend(old.limbs.drain(limb..));
            }
        }
        Ok(new)
    }

    fn kernel<'b>(
        &self,
        stage: &Stage,
        source: Source<'b, A>,
        multipliers: &'b [Multiplier<A>],
    ) -> Kernel<'b, A>
    where
        'a: 'b,
    {
        let (layout, &Self { simd, arithmetic, is_batch, .. }) = (&self.schedule.layouts[stage.input], self);
        Kernel { simd, arithmetic, is_batch, layout, source, multipliers }
    }

    /// The strips of a stage with the numbers of their classes, in the order in which its table stores them.
    fn strips<'b>(&self, stage: &'b Stage) -> impl Iterator<Item = (usize, Strip<'b>)> + Send + use<'a, 'b, A>
    where
        'a: 'b,
    {
        let most = width::<A>() / self.words_per_state();
        let classes = self.schedule.layouts[stage.input].read.iter().zip(&stage.programs).enumerate();
        classes.filter(|(_, (_, program))| !program.outputs.is_empty()).flat_map(
            move |(number, (class, program))| {
                let strip =
                    move |first| Strip { class, program, first, lanes: most.min(class.lanes.len() - first) };
                (0..class.lanes.len()).step_by(most).map(move |first| (number, strip(first)))
            },
        )
    }

    /// One limb of a stage's table, and whether it is the last one and has outgrown its bits.
    fn write(
        &mut self,
        stage: &Stage,
        source: Source<A>,
        multipliers: &[Multiplier<A>],
        is_last: bool,
    ) -> Result<(Array, bool)> {
        let mut array = self.array(self.schedule.layouts[stage.output].states)?;
        let (kernel, words) = (self.kernel(stage, source, multipliers), self.words_per_state());
        let may_carry = is_last && (self.arithmetic.radix() as usize) < 8 * size_of::<A::Word>();
        let mut rest: &mut [A::Word] = cast_slice_mut(&mut array.words);
        let tasks = self.strips(stage).map(move |(_, strip)| {
            (
                strip,
                rest.split_off_mut(..words * strip.lanes * strip.program.outputs.len()).unwrap_or_default(),
            )
        });
        self.budget.deal(&mut self.scratches, tasks, |scratch, (strip, rows)| {
            kernel.run(strip, Scratch::registers::<A>(&mut scratch.registers), Some(rows));
            if may_carry {
                scratch.bits |= rows.iter().fold(A::Word::zeroed(), |bits, &word| bits | word).into();
            }
            Ok(())
        })?;
        let bits =
            self.scratches.iter_mut().fold(0, |bits, scratch| bits | std::mem::take(&mut scratch.bits));
        Ok((array, bits >> self.arithmetic.radix() != 0))
    }

    /// The sum of each run, from the table after the last pass, which has at most one state.
    pub fn totals(&self, table: &Table) -> Vec<BigUint> {
        let states = self.schedule.layouts[self.schedule.layout_after(self.schedule.sequence.len())].states;
        let total = |run: usize| {
            let words = table
                .limbs
                .iter()
                .rev()
                .take_while(|_| states > 0)
                .map(|limb| cast_slice::<_, A::Word>(&limb.words)[run]);
            words.fold(BigUint::ZERO, |total, word| (total << self.arithmetic.radix()) + word.into())
        };
        (0..self.words_per_state()).map(total).collect()
    }

    /// The sum of each run, from the two tables of half a board. The table between the two passes is made a limb at a
    /// time, and only two of its limbs are kept.
    pub fn join(&mut self, join: &Join, upper: &Table, lower: &Table) -> Result<Vec<BigUint>> {
        let [first, second] = join.stages.map(|stage| &self.schedule.stages[stage]);
        let (mut totals, mut below, mut carries) = (vec![BigUint::ZERO; self.words_per_state()], None, false);
        for limb in 0..=upper.next_limbs() {
            let mut own = None;
            if limb < upper.next_limbs() {
                let source = source(upper.limbs.get(limb), upper.limbs.get(limb.wrapping_sub(1)));
                let (array, has_carry) = self.write(first, source, &[], limb + 1 == upper.next_limbs())?;
                (own, carries) = (Some(array), has_carry);
            } else if !carries {
                break;
            }
            self.multiply(second, join, source(own.as_ref(), below.as_ref()), lower)?;
            let (runs, radix) = (totals.len(), self.arithmetic.radix() as usize);
            for (other, parts) in
                self.scratches.iter().flat_map(|scratch| scratch.products.iter().enumerate())
            {
                for (index, &(sum, wraps)) in
                    parts.as_flattened().iter().enumerate().filter(|(_, sum)| **sum != (0, 0))
                {
                    let shift = radix * (limb + other) + index / MOST_WORDS;
                    totals[index % MOST_WORDS % runs] +=
                        ((BigUint::from(wraps) << u128::BITS) + sum) << shift;
                }
            }
            self.spare.extend(std::mem::replace(&mut below, own));
        }
        self.spare.extend(below);
        Ok(totals)
    }

    /// Runs the last pass on one limb, and leaves its inner products with the lower table in the scratches.
    fn multiply(&mut self, stage: &Stage, join: &Join, source: Source<A>, lower: &Table) -> Result<()> {
        let (kernel, words) = (self.kernel(stage, source, &[]), self.words_per_state());
        let (layout, strips) = (&self.schedule.layouts[stage.output], self.strips(stage));
        for scratch in &mut self.scratches {
            scratch.products = vec![[[(0, 0); MOST_WORDS]; 2]; lower.limbs.len()];
        }
        self.budget.deal(&mut self.scratches, strips, |scratch, (number, strip)| {
            let registers = Scratch::registers::<A>(&mut scratch.registers);
            let stride = kernel.run(strip, registers, None);
            let (class, columns) = (&layout.written[join.columns[number].0], &join.columns[number].1);
            let has_images = layout.image(class.lanes[0]) != class.lanes[0];
            let place = |lane: usize| {
                let (start, step) = class.column(columns[strip.first + lane / words], width::<A>() / words);
                (start * words + lane % words, step * words)
            };
            let places: Vec<(usize, usize)> = (0..strip.lanes * words).map(place).collect();
            for (limb, products) in lower.limbs.iter().zip(&mut scratch.products) {
                let products = &mut products[usize::from(has_images)];
                let limb: &[A::Word] = cast_slice(&limb.words);
                for outputs in strip.program.outputs.chunks(ROWS_AT_ONCE) {
                    for (lane, &(start, step)) in places.iter().enumerate() {
                        let (mut sum, mut wraps) = products[lane];
                        for &[row, register] in outputs {
                            let [a, b] = [
                                registers[register as usize * stride + lane],
                                limb[start + row as usize * step],
                            ];
                            let (next, has_wrapped) =
                                sum.overflowing_add(u128::from(a.into()) * u128::from(b.into()));
                            (sum, wraps) = (next, wraps + u64::from(has_wrapped));
                        }
                        products[lane] = (sum, wraps);
                    }
                }
            }
            Ok(())
        })
    }
}
