//! The last two passes of half a board, and the inner product with the lower table.

use bytemuck::cast_slice;
use num_bigint::BigUint;

use super::{Runner, Scratch, Table, source};
use crate::engine::ranked::arithmetic::{Arithmetic, width};
use crate::engine::ranked::kernel::{MOST_WORDS, Source};
use crate::engine::ranked::schedule::Join;
use crate::engine::ranked::stage::Stage;
use crate::error::Result;

/// An inner product takes so many rows through all the lanes, so that they stay in the first cache.
const ROWS_AT_ONCE: usize = 32;

/// A sum of products of words, with the number of times that it has wrapped around.
type WideSum = (u128, u64);

/// A sum for each lane: from the classes that count once, and from those that also stand for their mirror images.
pub(super) type Products = [[WideSum; MOST_WORDS]; 2];

impl<A: Arithmetic> Runner<'_, A> {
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
