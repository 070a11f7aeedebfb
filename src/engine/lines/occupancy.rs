//! The occupancy of every edge of a bipartite graph, from one table over the subsets of its columns.
//!
//! The table of all matchings is the product over the rows of (1 + Σ x_c), where c runs over the row's columns and
//! x_c² = 0. Each factor has an inverse, so one division gives the matchings without a row. Those that also miss a column
//! are the ones that the edge between the two can join. The whole costs two passes for each row, for each modulus.

use num_bigint::BigUint;

use super::Algorithm;
use super::graph::Graph;
use crate::algebra::{Field, from_residues, moduli, sides};
use crate::engine::{Method, Offer, Surroundings, Survey};
use crate::error::Result;
use crate::model::{Conflicts, Model, Slot};
use crate::run::Budget;

/// A table for this many columns takes 8 GiB.
const MOST_COLUMNS: usize = 30;
/// The steps that each set of columns takes, in the measure of a count: for each row, and for each slot without and
/// with weights. Rough, hand-set values.
const STEPS_A_ROW: f64 = 2.0;
const STEPS_A_SLOT: [f64; 2] = [0.3, 3.0];

/// The slots of each row with their columns, of which there are no more than rows.
struct Matrix {
    rows: Vec<Vec<(usize, Slot)>>,
    columns: usize,
}

impl Matrix {
    /// The slots that ride one line alone share a second line of their own.
    fn of(conflicts: &Conflicts) -> Option<Self> {
        let model = &*conflicts.model;
        let sides = sides(&Graph::of(conflicts))?;
        let (mut numbers, mut sizes) = (vec![None; 2 * sides.len()], [0, 0]);
        let mut ends = |slot: Slot| {
            let lines = conflicts.lines(slot);
            let (first, mut ends) = (lines[0] as usize, [0; 2]);
            let second = lines.get(1).map_or(sides.len() + first, |&line| line as usize);
            for (line, side) in [(first, sides[first]), (second, !sides[first])] {
                let size = &mut sizes[usize::from(side)];
                ends[usize::from(side)] =
                    *numbers[line].get_or_insert_with(|| std::mem::replace(size, *size + 1));
            }
            ends
        };
        let ends: Vec<[usize; 2]> = model.slots().map(&mut ends).collect();
        let row_side = usize::from(sizes[1] > sizes[0]);
        let mut rows = vec![Vec::new(); sizes[row_side]];
        (0..).zip(ends).for_each(|(slot, ends)| rows[ends[row_side]].push((ends[1 - row_side], slot)));
        Some(Self { rows, columns: sizes[1 - row_side] })
    }
}

pub(in crate::engine) fn occupancy_offer(survey: &Survey) -> Option<Offer> {
    let model = survey.model;
    super::check_matchings(survey).ok()?;
    model.slots().all(|slot| model.power(slot) == model.power(0)).then_some(())?;
    let Matrix { rows, columns } = Matrix::of(&survey.conflicts).filter(|own| own.columns <= MOST_COLUMNS)?;
    let sets = (columns as f64).exp2();
    let bits = u64::from(rows.len().ilog2()) + model.factors.iter().map(BigUint::bits).max().unwrap_or(0);
    let steps = STEPS_A_ROW * rows.len() as f64
        + STEPS_A_SLOT[usize::from(!model.factors.is_empty())] * model.len() as f64;
    Some(Offer {
        method: Method::Lines(Algorithm::Subsets),
        cost: (1 + columns as u64 * bits / 62) as f64 * sets * steps,
        memory: 16.0 * sets,
        reason: format!(
            "matchings of {} lines, by a table that is divided by each row",
            rows.len() + columns
        ),
    })
}

pub(in crate::engine) fn occupancy(
    model: &Model,
    rest: Surroundings,
    budget: &Budget,
) -> Result<Vec<BigUint>> {
    let Matrix { rows, columns } = Matrix::of(&Conflicts::of(model)).expect("it was offered for this model");
    let moduli = moduli(rest.bits);
    let mut residues = vec![Vec::new(); model.len()];
    for &modulus in &moduli {
        // The moduli need not be prime, since nothing here divides by a number.
        let ring = Field(modulus);
        let factor = |slot: Slot| ring.of(&model.factor(&[slot]).into());
        let entries = |row: &[(usize, Slot)], sign: u64| {
            let mut entries = vec![0; columns];
            row.iter().for_each(|&(column, slot)| {
                entries[column] = ring.mul_add(factor(slot), sign, entries[column])
            });
            entries
        };
        // By the number of the other edges.
        let completions = |others: u32| {
            ring.of(&(rest.completions)(&model.power_of(model.kind(0), (others + 1) * model.power(0))).into())
        };
        let completions: Vec<u64> = (0..=columns as u32).map(completions).collect();
        let mut lease = budget.lease(0)?;
        let mut table = lease.zeros(1 << columns)?;
        table[0] = 1;
        for row in &rows {
            budget.check()?;
            let entries = entries(row, 1);
            (1..table.len()).rev().for_each(|set| add_block(&mut table, set, &entries, ring));
        }
        let has_room = budget.has_room(size_of_val(&table[..]) as f64 * budget.threads() as f64);
        let found =
            budget.team(if has_room { budget.threads() } else { 1 }, rows.len(), |budget, queue| {
                let (mut lease, mut found) = (budget.lease(0)?, Vec::new());
                let mut quotient = lease.zeros(table.len())?;
                for row in queue.map(|row| &rows[row]) {
                    budget.check()?;
                    quotient.copy_from_slice(&table);
                    let entries = entries(row, modulus - 1);
                    (1..table.len()).for_each(|set| add_block(&mut quotient, set, &entries, ring));
                    let missing = sums_without_each_column(&mut quotient, &completions, ring);
                    found.extend(
                        row.iter().map(|&(column, slot)| (slot, ring.times(missing[column], factor(slot)))),
                    );
                    budget.advance(1.0 / (rows.len() * moduli.len()) as f64);
                }
                Ok(found)
            })?;
        found
            .into_iter()
            .flatten()
            .for_each(|(slot, residue)| residues[slot as usize].push((residue, modulus)));
    }
    Ok(residues.into_iter().map(from_residues).collect())
}

/// Takes the lowest column of `set`. It adds that column's entry times the block of sets before `set`, which lack the
/// column, to the same sets with it. Over all sets from the top down that multiplies by a row. From the bottom up,
/// with the entries negated, it divides.
#[inline(always)]
fn add_block(table: &mut [u64], set: usize, entries: &[u64], ring: Field) {
    let column = set.trailing_zeros() as usize;
    if entries[column] != 0 {
        let (without, with) = table[set - (1 << column)..].split_at_mut(1 << column);
        add_times(with, entries[column], without, ring);
    }
}

/// As [`Field::add_times`], with no division where the factor is 1 or -1.
#[inline(always)]
fn add_times(sums: &mut [u64], factor: u64, terms: &[u64], ring: Field) {
    if factor != 1 && factor != ring.0 - 1 {
        return ring.add_times(sums, factor, terms);
    }
    for (sum, &term) in sums.iter_mut().zip(terms) {
        let whole = *sum + if factor == 1 { term } else { ring.0 - term };
        *sum = whole.min(whole.wrapping_sub(ring.0));
    }
}

/// For each column, the sum over the sets without it of their ways times their completions. It spoils the table.
fn sums_without_each_column(mut table: &mut [u64], completions: &[u64], ring: Field) -> Vec<u64> {
    for (set, ways) in table.iter_mut().enumerate() {
        *ways = match completions[set.count_ones() as usize] {
            factor @ (0 | 1) => *ways * factor,
            factor => ring.times(*ways, factor),
        };
    }
    let mut sums = vec![0; completions.len() - 1];
    for (column, sum) in sums.iter_mut().enumerate().rev() {
        let (without, with) = table.split_at_mut(1 << column);
        *sum = (without.iter().map(|&ways| u128::from(ways)).sum::<u128>() % u128::from(ring.0)) as u64;
        add_times(without, 1, with, ring);
        table = without;
    }
    sums
}
