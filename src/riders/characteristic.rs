//! The characteristic polynomial χ of the riders' arrangement, with coefficients from the lowest power up.
//!
//! By Zaslavsky's theorem the arrangement has |χ(−1)| regions ("Facing up to arrangements", 1975). This file
//! chooses the arithmetic and deals the work to threads and shards. `flats.rs` has the sum itself.

use std::cmp::Reverse;

use num_bigint::{BigInt, BigUint};

use super::deletion_restriction::DeletionRestriction;
use super::flats::{Arrangement, Flat, MOST_RIDERS};
use super::{Army, Lines, bounds, factorial};
use crate::algebra::{CompactSort, Domain, Polynomial, Residue, StableRandom};
use crate::error::{Complaint, Error, Result};
use crate::run::checkpoint::key;
use crate::run::{Budget, Poller, Split, Work};

/// The most riders with one or two lines, for which χ has a closed form.
const MOST_RIDERS_OF_TWO_LINES: usize = 500;

/// With a lower bound of fewer types than this, threads cost more than they save. A rough hand-set value.
const FEWEST_TYPES_FOR_THREADS: u32 = 20_000;

/// From so many riders on, one flat takes too long to be a unit of a checkpoint, and is cut into parts.
/// These hand-set values fix the split into units, so they are part of the checkpoint's format.
const FEWEST_RIDERS_FOR_PARTS: usize = if cfg!(test) { 4 } else { 7 };
const PARTS_PER_FLAT: usize = 16;

/// A rough allowance for each of the q! relabellings. A relabelling takes 8 bytes, and the stabilisers of
/// all the units together are a few times the whole group.
const BYTES_PER_RELABELLING: usize = 100;

/// |χ(−1)|. The signs of the coefficients alternate, so it is the sum of their sizes.
pub(crate) fn regions(characteristic: &[BigInt]) -> BigUint {
    characteristic.iter().map(BigInt::magnitude).sum()
}

/// χ for these lines. The result is exact: residues are used only if the prime exceeds every minor.
pub(crate) fn characteristic(lines: &Lines, riders: usize, budget: &Budget) -> Result<Vec<BigInt>> {
    let steps: Vec<[i64; 2]> = lines.0.iter().map(|step| [step.x, step.y]).collect();
    check_size(steps.len(), riders)?;
    if lines.squared_minors(riders) < BigUint::from(Residue::PRIME).pow(2) {
        characteristic_over::<Residue>(&steps, riders, budget)
    } else {
        characteristic_over::<BigInt>(&steps, riders, budget)
    }
}

/// χ for an army of several kinds, which is exact in the same way.
pub(crate) fn army_characteristic(army: &Army, budget: &Budget) -> Result<Vec<BigInt>> {
    let (lines, riders) = (army.lines(), army.riders());
    if army.kinds.iter().all(|(own, _)| *own == lines) {
        return characteristic(&lines, riders, budget);
    }
    check_size(lines.len(), riders)?;
    let members = army.members();
    let owners = |step| (0..riders).filter(|&rider| army.kinds[members[rider]].0.0.contains(&step)).collect();
    let mut owned: Vec<([i64; 2], Vec<usize>)> =
        lines.0.iter().map(|&step| ([step.x, step.y], owners(step))).collect();
    if let [(_, first), (_, second)] = &owned[..] {
        return Ok(of_two_lines([first.len(), second.len()], riders));
    }
    // The first lines go by partitions, which save the most where a line has the most hyperplanes.
    owned.compact_sort_by_key(|(_, owners)| Reverse(owners.len()));
    let steps: Vec<_> = owned.iter().map(|&(step, _)| step).collect();
    let sets = owned.iter().map(|(_, owners)| owners.iter().map(|rider| 1 << rider).sum::<u16>());
    let arrangement = Arrangement::new(riders, sets.collect());
    if lines.squared_minors(riders) < BigUint::from(Residue::PRIME).pow(2) {
        of_flats::<Residue>(&arrangement, &steps, budget)
    } else {
        of_flats::<BigInt>(&arrangement, &steps, budget)
    }
}

/// χ for lines in general position, by a Monte Carlo method: the slopes are random modulo the prime, so a
/// nonzero minor is unlikely to vanish (the Schwartz–Zippel lemma). Two draws must agree. A linear map takes
/// any three lines to any others, so the first three are fixed.
pub(crate) fn generic_characteristic(lines: usize, riders: usize, budget: &Budget) -> Result<Vec<BigInt>> {
    check_size(lines, riders)?;
    let mut random = StableRandom::new();
    let mut draw = || {
        let steps: Vec<[i64; 2]> = (0..lines)
            .map(|line| match line {
                0 => [0, 1],
                1 => [1, 0],
                2 => [1, 1],
                _ => [1, 2 + random.wide_below(Residue::PRIME - 2) as i64],
            })
            .collect();
        characteristic_over::<Residue>(&steps, riders, budget)
    };
    // A shard ends the first draw with `Error::Partial`, and must still do its part of the second.
    let first = match draw() {
        Err(Error::Partial) => Err(Error::Partial),
        first => Ok(first?),
    };
    if lines > 3 && Ok(draw()?) != first {
        return Err(Error::Disagreement("two draws of random slopes give different counts".into()));
    }
    first
}

fn check_size(lines: usize, riders: usize) -> Result<()> {
    let most = if lines <= 2 { MOST_RIDERS_OF_TWO_LINES } else { MOST_RIDERS };
    let cause = format!("too many riders: with {lines} lines the limit is {most}");
    if riders <= most { Ok(()) } else { Err(Complaint::new(cause).past_limit()) }
}

/// χ for the lines with these steps, computed in the number type `T`.
pub(super) fn characteristic_over<T: Domain>(
    steps: &[[i64; 2]],
    riders: usize,
    budget: &Budget,
) -> Result<Vec<BigInt>> {
    let lines = steps.len();
    if lines <= 2 || riders <= 1 {
        return Ok(of_two_lines([0, 1].map(|line| if line < lines { riders } else { 0 }), riders));
    }
    of_flats::<T>(&Arrangement::new(riders, vec![(1 << riders) - 1; lines]), steps, budget)
}

/// χ where so many of the riders own each of two lines. The lines are independent, and one with s owners gives
/// the factor t(t − 1)…(t − s + 1)(t − s)^(q − s), the chromatic polynomial of the pairs that it parts.
fn of_two_lines(owners: [usize; 2], riders: usize) -> Vec<BigInt> {
    let roots = owners.into_iter().flat_map(|owners| (0..riders).map(move |rider| rider.min(owners)));
    let times = |mut product: Vec<BigInt>, root: usize| {
        product.insert(0, BigInt::ZERO);
        (1..product.len())
            .for_each(|power| product[power - 1] = &product[power - 1] - &product[power] * root);
        product
    };
    roots.fold(vec![1.into()], times)
}

/// χ from the sum over flats, which a checkpoint may hold already.
fn of_flats<T: Domain>(
    arrangement: &Arrangement,
    steps: &[[i64; 2]],
    budget: &Budget,
) -> Result<Vec<BigInt>> {
    let Arrangement { riders, owners, .. } = arrangement;
    // The key names the owners only if some rider lacks a line.
    let is_mixed = owners.iter().any(|owners| owners.count_ones() as usize != *riders);
    let key = if is_mixed { key(&[&steps, riders, &&owners[..]]) } else { key(&[&steps, riders]) };
    let sum = match budget.checkpoint().and_then(|checkpoint| checkpoint.finished_sum(&key)) {
        Some(sum) => sum,
        None => sum_over_flats::<T>(arrangement, steps, key, budget)?,
    };
    budget.check_whole()?;
    // The sum fixes the first rider at the origin. Translations give two more dimensions, a factor of t².
    let part = |power: usize, sign: u32| BigInt::from(sum.coefficient(&[power as u32, sign]));
    let coefficients = (0..=arrangement.dimension()).map(|power| part(power, 0) - part(power, 1));
    Ok([BigInt::ZERO; 2].into_iter().chain(coefficients).collect())
}

/// The sum of `flats.rs`, encoded as by [`drain`]. A unit of work is one flat of the first two lines, or
/// a part of one if the work is checkpointed or sharded.
fn sum_over_flats<T: Domain>(
    arrangement: &Arrangement,
    steps: &[[i64; 2]],
    key: String,
    budget: &Budget,
) -> Result<Polynomial> {
    let (riders, lines, symmetries) = (arrangement.riders, arrangement.lines(), arrangement.symmetries());
    budget.restart_progress();
    let mut lease = budget.lease(symmetries.saturating_mul(BYTES_PER_RELABELLING))?;
    let mut units = Vec::new();
    arrangement.split(
        &arrangement.whole::<T>(steps, budget)?,
        &mut Poller::new(budget),
        &mut |flat, poller| {
            arrangement.split(&flat, poller, &mut |unit, _| {
                lease.grow(unit.bytes())?;
                units.push(unit);
                Ok(())
            })
        },
    )?;
    StableRandom::new().shuffle(&mut units);

    let orbits = &bounds(riders, lines)[0] * BigInt::from(factorial(riders) / symmetries);
    let threads = if orbits < BigInt::from(FEWEST_TYPES_FOR_THREADS).into() { 1 } else { budget.threads() };
    if budget.shards() > Some(1) {
        // A flat costs more the higher its dimension and the smaller its stabiliser. Dealing the flats in
        // that order gives the shards even loads.
        units.compact_sort_by_key(|flat| (Reverse(flat.fingerprint()[0]), flat.fingerprint()[1]));
    }
    let parts =
        if budget.shards().is_some() && riders >= FEWEST_RIDERS_FOR_PARTS { PARTS_PER_FLAT } else { 1 };
    let filing = || (key, Split::new("flats", parts * units.len(), units.iter().flat_map(Flat::fingerprint)));
    let work = Work { units: parts * units.len(), threads, weight: 1.0 };
    budget.sum(work, filing, &|taken, budget, share| {
        let (mut deletion, mut poller) =
            (DeletionRestriction::new(arrangement.dimension()), Poller::new(budget));
        let mut sum = vec![0; arrangement.dimension() + 1];
        for unit in taken {
            arrangement.split_part(
                &units[unit / parts],
                [unit % parts, parts],
                &mut poller,
                &mut |flat, poller| arrangement.add_terms(&flat, &mut sum, &mut deletion, poller),
            )?;
            share.add_finished(|| Ok(drain(&mut sum)))?;
        }
        Ok(drain(&mut sum))
    })
}

/// Takes the coefficients and leaves zeros. A [`Polynomial`] has no negative coefficients, so those get a
/// second variable, which stands for −1.
fn drain(sum: &mut [i128]) -> Polynomial {
    let terms = (0..).zip(sum.iter_mut().map(std::mem::take));
    terms.map(|(power, number)| (vec![power, (number < 0).into()], number.unsigned_abs().into())).collect()
}
