//! Runs passes on tables, on all threads.
//!
//! The steps are linear, so each limb of a table is an array of its own, and goes through a pass alone. A pass needs
//! only one array more than its table has.

mod inner_product;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use num_bigint::BigUint;

use self::inner_product::Products;
use super::arithmetic::{Arithmetic, REGISTER_BYTES, width};
use super::kernel::{Kernel, Multiplier, SPARE_BYTES, SPARE_REGISTERS, Source, Strip};
use super::schedule::Schedule;
use super::stage::Stage;
use crate::engine::simd::Simd;
use crate::error::Result;
use crate::run::{Budget, Lease};

/// A table of fewer words than this is not worth a second thread. Hand-set.
const FEWEST_SHARED_WORDS: u64 = if cfg!(test) { 1 } else { 1 << 15 };

/// Neighbouring strips read neighbouring words, so a thread takes many at once. It takes about so many turns in a pass,
/// for the threads to end together. Hand-set.
const TASKS_PER_THREAD: usize = 12;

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

/// What one thread works in.
struct Scratch {
    registers: Array,
    /// The union of the bits that it has written.
    bits: u64,
    /// For each limb of the lower table, its part of an inner product.
    products: Vec<Products>,
}

impl Scratch {
    /// The registers, from the start of a cache line.
    fn registers<A: Arithmetic>(registers: &mut Array) -> &mut [A::Word] {
        let skipped = registers.words.as_ptr().addr().wrapping_neg() % REGISTER_BYTES / size_of::<u64>();
        cast_slice_mut(&mut registers.words[skipped..])
    }
}

/// The threads and arrays that the passes of a schedule run on.
pub(super) struct Runner<'a, A> {
    pub arithmetic: A,
    schedule: &'a Schedule,
    is_batch: bool,
    simd: Simd,
    scratches: Vec<Scratch>,
    spare: Vec<Array>,
    budget: &'a Budget,
}

impl<'a, A: Arithmetic> Runner<'a, A> {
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
        let mut runner =
            Self { arithmetic, schedule, is_batch, simd, scratches: Vec::new(), spare: Vec::new(), budget };
        let is_shared =
            schedule.most_states().saturating_mul(runner.words_per_state() as u64) >= FEWEST_SHARED_WORDS;
        for _ in 0..if is_shared { budget.threads() } else { 1 } {
            let registers = Array::new(registers * REGISTER_BYTES, budget)?;
            runner.scratches.push(Scratch { registers, bits: 0, products: Vec::new() });
            if !budget.has_room(table_bytes + size_of_val(&runner.scratches[0].registers.words[..]) as f64) {
                break;
            }
        }
        Ok(runner)
    }

    fn words_per_state(&self) -> usize {
        if self.is_batch { width::<A>() } else { 1 }
    }

    /// The bytes that so many states take in one limb.
    pub fn bytes(&self, states: u64) -> usize {
        let states = usize::try_from(states).unwrap_or(usize::MAX);
        states.saturating_mul(self.words_per_state() * size_of::<A::Word>())
    }

    /// An array for a limb of a table with so many states. All those of the sweep have one size, so any can be reused.
    pub fn array(&mut self, states: u64) -> Result<Array> {
        let bytes = self.bytes(states.max(self.schedule.most_states())).saturating_add(SPARE_BYTES);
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
        let strips = self.strips(stage).map(move |(_, strip)| {
            (
                strip,
                rest.split_off_mut(..words * strip.lanes * strip.program.outputs.len())
                    .expect("the limb has room"),
            )
        });
        let mut strips = Vec::from_iter(strips);
        let size = strips.len().div_ceil(TASKS_PER_THREAD * self.scratches.len()).max(1);
        self.budget.deal(&mut self.scratches, strips.chunks_mut(size), |scratch, strips| {
            for (strip, rows) in strips {
                kernel.run(*strip, Scratch::registers::<A>(&mut scratch.registers), Some(rows));
                if may_carry {
                    scratch.bits |= rows.iter().fold(A::Word::zeroed(), |bits, &word| bits | word).into();
                }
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
}
