//! The permanent of a matrix, by Glynn's formula ("The permanent of a square matrix", 2010).
//!
//! Give each row but the first a sign. The permanent is the mean, over all 2^(n-1) choices, of the product of the
//! signs times the product of the signed column sums. In Gray-code order one sign changes at a time, so a choice
//! takes about 2n operations, and the memory is that of the matrix.
//!
//! Fewer rooks than lines are a permanent too: the matrix is bordered by rows and columns of ones that take up the
//! unused lines, which they can do in a known number of ways.

use num_bigint::BigUint;
use num_traits::CheckedSub;

use crate::algebra::{DisjointSets, Polynomial};
use crate::engine::{Job, Method, Offer, Survey};
use crate::error::Result;
use crate::model::{Conflicts, Model};
use crate::run::{Budget, Poller, Share};

/// Gray codes are kept in one word. No larger permanent could be finished.
const LARGEST_ORDER: usize = 62;
/// Without weights, the other methods for lines are quicker below this order.
const SMALLEST_PLAIN_ORDER: usize = if cfg!(test) { 0 } else { 26 };
/// The steps of one choice of signs: for each column, and for each pair of words of the product. They match the times
/// of dense matrices of orders 24 and 26, with entries up to 9, 10^3 and 10^9.
const STEPS_PER_COLUMN: f64 = 0.9;
const STEPS_PER_PAIR_OF_WORDS: f64 = 0.33;
/// A unit runs through this many signs, if the matrix has as many.
const UNIT_BITS: usize = if cfg!(test) { 2 } else { 18 };
/// At most this many signs tell the units apart. Past that, each unit runs through more.
const MOST_UNITS_BITS: usize = 16;

pub(in crate::engine) struct Permanent {
    /// A square matrix. Twice the sum of a column fits in 63 bits.
    rows: Vec<Vec<i64>>,
    /// The numbers of rows and of columns of ones.
    borders: [usize; 2],
    /// The columns are multiplied in runs of this many, whose product fits in a word.
    run: usize,
}

/// If the model's placements are the matchings of a bipartite graph on few lines: the sizes of its two sides, and
/// for each slot the vertices that it joins.
fn bipartite_graph(model: &Model) -> Option<([usize; 2], Vec<[usize; 2]>)> {
    let conflicts = Conflicts::of(model);
    if !model.pairs.is_empty()
        || model.lines.iter().any(|line| !line.bystanders.is_empty())
        || model.slots().any(|slot| conflicts.lines(slot).len() > 2)
    {
        return None;
    }
    // A slot on fewer than two lines gets lines of its own.
    let mut ends = vec![Vec::new(); model.len()];
    (0..)
        .zip(&model.lines)
        .for_each(|(line, own)| own.slots().for_each(|slot| ends[slot as usize].push(line)));
    let mut fresh = model.lines.len() as u32..;
    ends.iter_mut().for_each(|ends| ends.extend(fresh.by_ref().take(2 - ends.len())));
    let lines = fresh.start;
    if lines as usize > 2 * LARGEST_ORDER {
        return None;
    }
    // Each line has a copy for either side, and a slot joins opposite sides.
    let mut sides = DisjointSets::new(2 * lines as usize);
    for ends in &ends {
        sides.join(2 * ends[0], 2 * ends[1] + 1);
        sides.join(2 * ends[0] + 1, 2 * ends[1]);
    }
    let (mut sizes, mut places) = ([0usize; 2], Vec::new());
    for line in 0..lines {
        let roots = [0, 1].map(|side| sides.root(2 * line + side));
        let side = (roots[0] != roots[1]).then_some(usize::from(roots[0] > roots[1]))?;
        places.push((side, sizes[side]));
        sizes[side] += 1;
    }
    let edge = |ends: &Vec<u32>| {
        let mut edge = [0; 2];
        ends.iter().map(|&line| places[line as usize]).for_each(|(side, index)| edge[side] = index);
        edge
    };
    Some((sizes, ends.iter().map(edge).collect()))
}

impl Permanent {
    /// The matrix of a model, if its placements are the matchings of one size in a bipartite graph.
    pub fn of(model: &Model) -> Option<Self> {
        let tally = model.tallies[model.kind(0)];
        if model.kinds().len() != 1
            || tally.degrees.least != tally.degrees.most
            || model.slots().any(|slot| model.power(slot) != 1)
        {
            return None;
        }
        let (sizes, edges) = bipartite_graph(model)?;
        let pieces = tally.degrees.least as usize;
        let borders = [sizes[1].checked_sub(pieces)?, sizes[0].checked_sub(pieces)?];
        let order = Some(sizes[0] + borders[0]).filter(|order| (1..=LARGEST_ORDER).contains(order))?;
        let entry = |row: usize, column: usize| i64::from((row < sizes[0]) != (column < sizes[1]));
        let mut rows: Vec<Vec<i64>> =
            (0..order).map(|row| (0..order).map(|column| entry(row, column)).collect()).collect();
        for (slot, [row, column]) in (0..).zip(edges) {
            rows[row][column] = rows[row][column].checked_add(model.factor(&[slot]).try_into().ok()?)?;
        }
        let sums =
            (0..order).map(|column| rows.iter().try_fold(0i64, |sum, row| sum.checked_add(row[column])));
        let greatest = sums.collect::<Option<Vec<_>>>()?.into_iter().max()?.max(1);
        greatest.checked_mul(2)?;
        Some(Self { rows, borders, run: 64 / (greatest.ilog2() as usize + 1) })
    }

    pub fn offer(survey: &Survey) -> Option<Offer> {
        let matrix = Self::of(survey.model)?;
        let (order, words) = (matrix.rows.len(), matrix.words() as f64);
        let steps = STEPS_PER_COLUMN * order as f64 + STEPS_PER_PAIR_OF_WORDS * words * words;
        (!survey.model.factors.is_empty() || (SMALLEST_PLAIN_ORDER..).contains(&order)).then(|| Offer {
            method: Method::Permanent { order, borders: matrix.borders },
            cost: steps * 2f64.powi(order as i32 - 1)
                + super::SETUP_STEPS * survey.model.constraint_size() as f64,
            memory: 0.0,
            reason: format!("a permanent of order {order}, by Glynn's formula"),
        })
    }

    /// The words of one product.
    fn words(&self) -> usize {
        self.rows.len().div_ceil(self.run)
    }

    /// The choices of signs in a unit are 2 to this power.
    fn unit_bits(&self) -> usize {
        let signs = self.rows.len() - 1;
        UNIT_BITS.min(signs).max(signs.saturating_sub(MOST_UNITS_BITS))
    }

    /// The sums of the positive and of the negative terms of a unit, each from its lowest word up.
    fn terms(&self, unit: usize, poller: &mut Poller) -> Result<[Vec<u64>; 2]> {
        let choices = (unit as u64) << self.unit_bits()..(unit as u64 + 1) << self.unit_bits();
        let is_negated = |choice: u64, row: usize| (choice ^ choice >> 1) << 1 >> row & 1 == 1;
        let signed = |row: usize, column: usize| {
            self.rows[row][column] * if is_negated(choices.start, row) { -1 } else { 1 }
        };
        let order = self.rows.len();
        let mut sums: Vec<i64> =
            (0..order).map(|column| (0..order).map(|row| signed(row, column)).sum()).collect();
        let (mut totals, mut product) = ([0, 1].map(|_| vec![0; self.words() + 1]), vec![0; self.words()]);
        for choice in choices.clone() {
            if choice > choices.start {
                let row = choice.trailing_zeros() as usize + 1;
                let entries = sums.iter_mut().zip(&self.rows[row]);
                if is_negated(choice, row) {
                    entries.for_each(|(sum, entry)| *sum = sum.wrapping_sub(entry.wrapping_add(*entry)));
                } else {
                    entries.for_each(|(sum, entry)| *sum = sum.wrapping_add(entry.wrapping_add(*entry)));
                }
            }
            let mut signs = 0;
            for (length, run) in sums.chunks(self.run).enumerate() {
                let word = run.iter().fold(1u64, |word, &sum| {
                    signs ^= sum;
                    word.wrapping_mul(sum.unsigned_abs())
                });
                let mut carry = if length == 0 { word } else { 0 };
                product[..length]
                    .iter_mut()
                    .for_each(|own: &mut u64| (*own, carry) = own.carrying_mul(word, carry));
                product[length] = carry;
            }
            // Each step of a Gray code changes the parity of the signs.
            let (total, mut carry) = (&mut totals[usize::from((signs < 0) != (choice % 2 == 1))], false);
            total
                .iter_mut()
                .zip(&product)
                .for_each(|(own, &word): (&mut u64, _)| (*own, carry) = own.carrying_add(word, carry));
            total[product.len()] += u64::from(carry);
            poller.record(order)?;
        }
        Ok(totals)
    }

    /// The count, from a polynomial whose terms x^0 and x^1 are the sums of the positive and the negative terms.
    pub fn finish(sum: &Polynomial, order: usize, borders: [usize; 2]) -> BigUint {
        let arrangements: BigUint = borders.iter().flat_map(|&lines| 1..=lines).map(BigUint::from).product();
        // The sum of one shard may be negative, and is never used.
        let [positive, negative] = [0, 1].map(|sign| sum.coefficient(&[sign]));
        (positive.checked_sub(&negative).unwrap_or_default() >> (order - 1)) / arrangements
    }
}

impl Job for Permanent {
    fn units(&self) -> usize {
        1 << (self.rows.len() - 1 - self.unit_bits())
    }

    fn sum(
        &self,
        units: &mut dyn Iterator<Item = usize>,
        budget: &Budget,
        share: &mut Share,
    ) -> Result<Polynomial> {
        let (mut sum, mut poller) = (Polynomial::ZERO, Poller::new(budget));
        for unit in units {
            for (sign, words) in (0..).zip(self.terms(unit, &mut poller)?) {
                let digits = words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
                sum.add_term(vec![sign], BigUint::new(digits.collect()));
            }
            share.add_finished(|| Ok(std::mem::take(&mut sum)))?;
        }
        Ok(sum)
    }
}
