//! As many kings as fit on a cylinder with even sides, in polynomial time (Wilf, "The problem of the kings", 1995,
//! and Matsuo's program for OEIS A137432).
//!
//! Each block of 2×2 cells holds one king. Round the cylinder, the kings of a row of blocks all stand left or all
//! right. In a column of blocks they stand high down to some *level*, and low from there on. So a placement is a closed
//! walk of levels, with a side for each row. Where two rows differ in their sides, the walk may not jump over the
//! level between them in one direction.
//!
//! The walk is built level by level, with x marking a column of blocks and y a gap that later levels must fill. With
//! s = x/(1-x) and u = y/(1-sy), a level turns a gap into s + (1+s)²u, or into s + s(1+s)u if it may not be jumped.
//! Both directions give the same, so the sides need not be remembered. For m levels and n columns of blocks, this takes
//! m·n³ additions for each prime.

use super::{Offer, Task};
use crate::algebra::{Field, Polynomial, from_residues};
use crate::error::Result;
use crate::problem::{Glue, Mark, Orthodox, Piece, Problem, Reach};
use crate::run::Budget;

/// The steps for each level, prime and cube of the number of columns. A rough, hand-set value.
const STEPS_PER_TERM: f64 = 3.0;
/// Each prime has more than so many bits.
const PRIME_BITS: f64 = 61.0;

/// A power series in x, up to the number of columns of blocks.
type Series = Vec<u64>;

pub(super) fn offer<'a>(task: &Task<'a>) -> Option<Offer<'a>> {
    let (Problem { board, army, given, rules, restrictions, .. }, budget) = (task.problem, task.budget);
    let ([kind], geometry) = (&army[..], &board.geometry) else { return None };
    let (levels, columns) = (geometry.rows() / 2, geometry.columns() / 2);
    let suits = (geometry.is_rectangle() && geometry.glue == Glue::Cylinder && levels > 0 && columns > 1)
        && (4 * levels * columns == geometry.size()
            && kind.quota.least == (levels * columns) as u64
            && kind.quota.most >= kind.quota.least)
        && (given.is_empty() && task.generators.is_empty() && rules.are_peace_alone())
        && (restrictions.only.is_none() && board.tally(|mark| mark != Mark::Open) == 0)
        && kind.reach == Reach::on(&Piece::new("king", Orthodox::King.parts()), geometry);
    let kings = u32::try_from(kind.quota.least).ok().filter(|_| suits)?;
    let primes = 1 + ((levels as f64 + columns as f64 * (levels as f64 + 1.0).log2()) / PRIME_BITS) as usize;
    let cost = STEPS_PER_TERM * primes as f64 * levels as f64 * (columns as f64).powi(3);
    let reason = "each block of 2×2 cells holds one king, so a placement is a closed walk of the levels in the columns";
    Some(Offer::new("a tight packing", reason.into(), cost, move || {
        let residue = |field: Field| Ok((walks(levels, columns, field, budget)?, field.0));
        let residues = Field::all().take(primes).map(residue).collect::<Result<Vec<_>>>()?;
        Ok(Some(Polynomial::monomial(vec![kings], from_residues(residues))))
    }))
}

fn plus(field: Field, a: u64, b: u64) -> u64 {
    (a + b).min((a + b).wrapping_sub(field.0))
}

/// Replaces a series by s times itself, plus another.
fn times_s_plus(field: Field, series: &mut [u64], other: &[u64]) {
    let mut earlier = 0;
    for (term, &other) in series.iter_mut().zip(other) {
        (*term, earlier) = (plus(field, earlier, other), plus(field, earlier, *term));
    }
}

/// The number of placements, modulo a prime.
fn walks(levels: usize, columns: usize, field: Field, budget: &Budget) -> Result<u64> {
    let _lease = budget.lease((4 * size_of::<u64>()).saturating_mul((columns + 1).saturating_pow(2)))?;
    // For each number of gaps, the ways to fill them with the later levels, and to choose those levels' sides.
    let mut fillings = vec![vec![0; columns + 1]; columns + 1];
    fillings[0][0] = 1;
    let mut total = 0;
    for lowest in (0..=levels).rev() {
        // A walk with this lowest level stays there, or has t runs on it with t gaps between. Its first column is any
        // of its columns, and t rotations of the runs give the same walk.
        let (mut runs, zero) = (vec![0; columns + 1], vec![0; columns + 1]);
        for (gaps, filling) in fillings.iter().enumerate().skip(1).rev() {
            field.add_times(&mut runs, field.times(columns as u64, field.inverse(gaps as u64)), filling);
            times_s_plus(field, &mut runs, &zero);
        }
        // The levels up to the lowest are never jumped, so the rows up to there choose their sides freely.
        let sides = (0..=lowest.min(levels - 1)).fold(1, |ways, _| plus(field, ways, ways));
        total = field.mul_add(sides, plus(field, runs[columns], fillings[0][0]), total);
        if lowest > 0 {
            fillings = with_level(fillings, lowest < levels, field, budget)?;
        }
    }
    Ok(total)
}

/// The fillings of gaps by one more level. If that lies `between` two rows, they may have the same side or not.
fn with_level(
    mut fillings: Vec<Series>,
    between: bool,
    field: Field,
    budget: &Budget,
) -> Result<Vec<Series>> {
    let (length, zero) = (fillings.len(), vec![0; fillings.len()]);
    // Entry k of `fillings` becomes that of u^j·y^k for each j in turn, since u = y + s·y·u.
    let mut of_u = Vec::new();
    while let Some(first) = fillings.first() {
        budget.check()?;
        of_u.push(first.clone());
        let mut later = zero.clone();
        fillings.remove(0);
        for filling in fillings.iter_mut().rev() {
            times_s_plus(field, &mut later, filling);
            filling.copy_from_slice(&later);
        }
    }
    for (power, series) in of_u.iter_mut().enumerate() {
        for _ in 0..2 * power {
            (power + 1..length).for_each(|term| series[term] = plus(field, series[term], series[term - 1]));
        }
    }
    let mut next = vec![zero.clone(); length];
    for shift in 0..=usize::from(between) {
        let shifted = |(power, series): (usize, &Series)| {
            [&zero[..shift * power], &series[..length - shift * power]].concat()
        };
        // The binomial theorem, by Pascal's triangle.
        let mut row: Vec<Series> = of_u.iter().enumerate().map(shifted).collect();
        for sum in &mut next {
            budget.check()?;
            sum.iter_mut().zip(&row[0]).for_each(|(sum, &term)| *sum = plus(field, *sum, term));
            for index in 1..row.len() {
                let (earlier, later) = row.split_at_mut(index);
                times_s_plus(field, &mut earlier[index - 1], &later[0]);
            }
            row.pop();
        }
    }
    Ok(next)
}
