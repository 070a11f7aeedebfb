//! The characteristic polynomial of the riders' arrangement, lowest power first. By Zaslavsky's
//! theorem it has |χ(−1)| regions.

use num_bigint::{BigInt, BigUint};
use rand::{Rng, SeedableRng};

use super::arrangement::Deletion;
use super::flats::{Arrangement, MOST_RIDERS};
use super::{Lines, bounds};
use crate::algebra::{Domain, Random, Residue};
use crate::error::{Complaint, Error, Result};
use crate::run::{Budget, Pulse};

/// With one or two lines there is a closed form.
const MOST_ROOKS: usize = 500;

/// With fewer types than this, threads cost more than they save.
const WORTH_THREADS: u32 = 20_000;

pub(crate) fn regions(characteristic: &[BigInt]) -> BigUint {
    characteristic.iter().map(BigInt::magnitude).sum()
}

/// Exact: it works modulo a prime only if that exceeds every minor.
pub(crate) fn characteristic(lines: &Lines, riders: usize, budget: &Budget) -> Result<Vec<BigInt>> {
    let steps: Vec<[i64; 2]> = lines.0.iter().map(|step| [step.x, step.y]).collect();
    check_size(steps.len(), riders)?;
    if lines.squared_minors(riders) < BigUint::from(Residue::PRIME).pow(2) {
        over::<Residue>(&steps, riders, budget)
    } else {
        over::<BigInt>(&steps, riders, budget)
    }
}

/// For lines in general position: random slopes modulo the prime, drawn twice.
pub(crate) fn generic_characteristic(lines: usize, riders: usize, budget: &Budget) -> Result<Vec<BigInt>> {
    check_size(lines, riders)?;
    let mut random = Random::seed_from_u64(0);
    let mut draw = || {
        let steps: Vec<[i64; 2]> = (0..lines)
            .map(|line| match line {
                0 => [0, 1],
                1 => [1, 0],
                2 => [1, 1],
                _ => [1, random.random_range(2..Residue::PRIME as i64)],
            })
            .collect();
        over::<Residue>(&steps, riders, budget)
    };
    let first = draw()?;
    if lines > 3 && draw()? != first {
        return Err(Error::Disagreement("two draws of random slopes give different counts".into()));
    }
    Ok(first)
}

fn check_size(lines: usize, riders: usize) -> Result<()> {
    let most = if lines <= 2 { MOST_ROOKS } else { MOST_RIDERS };
    let cause = format!("too many riders: with {lines} lines the limit is {most}");
    if riders <= most { Ok(()) } else { Err(Complaint::new(cause).past_limit()) }
}

pub(super) fn over<T: Domain>(steps: &[[i64; 2]], riders: usize, budget: &Budget) -> Result<Vec<BigInt>> {
    let lines = steps.len();
    if lines <= 2 || riders <= 1 {
        // Independent braid arrangements: t(t − 1)…(t − q + 1) for each line.
        let roots =
            (0..2).flat_map(|line| (0..riders).map(move |rider| if line < lines { rider } else { 0 }));
        let times = |mut product: Vec<BigInt>, root: usize| {
            product.insert(0, BigInt::ZERO);
            (1..product.len())
                .for_each(|power| product[power - 1] = &product[power - 1] - &product[power] * root);
            product
        };
        return Ok(roots.fold(vec![1.into()], times));
    }
    budget.restart_progress();
    // The stabilisers of the first two lines' flats are a few times the whole group.
    let _groups = budget.lease(100 * (1..=riders).product::<usize>())?;
    let (arrangement, mut units) = (Arrangement { riders, lines }, Vec::new());
    arrangement.split(
        &arrangement.whole::<T>(steps, budget)?,
        &mut Pulse::new(budget),
        &mut |flat, pulse| {
            arrangement.split(&flat, pulse, &mut |unit, _| {
                units.push(unit);
                Ok(())
            })
        },
    )?;
    rand::seq::SliceRandom::shuffle(&mut units[..], &mut Random::seed_from_u64(0));

    let threads =
        if bounds(riders, lines)[0] < BigInt::from(WORTH_THREADS).into() { 1 } else { budget.threads() };
    let sums = budget.team(threads, units.len(), |budget, queue| {
        let (mut deletion, mut pulse) = (Deletion::new(arrangement.dimension()), Pulse::new(budget));
        let mut sum = vec![0; arrangement.dimension() + 1];
        for unit in queue {
            arrangement.add_terms(&units[unit], &mut sum, &mut deletion, &mut pulse)?;
            budget.advance(1.0 / units.len() as f64);
        }
        Ok(sum)
    })?;
    // Moving all riders together gives two more dimensions.
    let coefficient = |power: usize| sums.iter().map(|sum| BigInt::from(sum[power])).sum();
    Ok([BigInt::ZERO; 2].into_iter().chain((0..=arrangement.dimension()).map(coefficient)).collect())
}
