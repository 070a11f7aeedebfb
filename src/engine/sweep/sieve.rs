//! Covers by riders, whose frontier is the whole board: inclusion and exclusion over the covers
//! that are missed. Missing some covers bars their guards and leaves the other slots free, so a
//! state is the set of barred slots with a signed number. A state that already bars all the guards
//! of a later cover will cancel, and is dropped at once.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};

use crate::algebra::Polynomial;
use crate::engine::survey::choose;
use crate::engine::{Method, Offer, Survey};
use crate::error::{Complaint, Result};
use crate::model::{Bitset, Model};
use crate::run::{Budget, Share};

const MOST_SLOTS: usize = 256;

pub(in crate::engine) fn offer(survey: &Survey) -> Option<Offer> {
    let model = survey.model;
    let (covers, guards) =
        (model.covers.len(), model.covers.iter().map(|cover| cover.guards.len()).sum::<usize>());
    let serves = model.lines.is_empty()
        && model.pairs.is_empty()
        && survey.covers.len() == 1
        && guards > 0
        && model.len() <= MOST_SLOTS;
    // Twice as many covers as could bar every slot do bar nearly all.
    let states = serves.then(|| choose(covers, (2 * model.len() * covers / guards).min(covers / 2)))?;
    let reason = format!("inclusion and exclusion over {covers} covers");
    Some(Offer { method: Method::Sieve, cost: 20.0 * states * covers as f64, memory: 50.0 * states, reason })
}

pub(in crate::engine) fn sift(model: &Model, budget: &Budget, share: &mut Share) -> Result<Polynomial> {
    match model.len() {
        ..=64 => sift_in::<1>(model, budget, share),
        65..=128 => sift_in::<2>(model, budget, share),
        _ => sift_in::<4>(model, budget, share),
    }
}

fn sift_in<const W: usize>(model: &Model, budget: &Budget, share: &mut Share) -> Result<Polynomial> {
    let set = |slots: Vec<u32>| -> [u64; W] {
        let set = Bitset::of(64 * W, slots);
        std::array::from_fn(|word| set.0[word])
    };
    let mut covers: Vec<[u64; W]> = model.covers.iter().map(|cover| set(cover.guards.clone())).collect();
    // Small covers are the likeliest to be barred whole, so they are kept for last.
    covers.sort_by_key(|guards| std::cmp::Reverse(guards.iter().map(|word| word.count_ones()).sum::<u32>()));
    let (mut states, mut missed, mut merged) = (vec![([0; W], 1i64)], Vec::new(), Vec::new());
    let mut lease = budget.lease(0)?;
    for (done, guards) in covers.iter().enumerate() {
        lease.refit(&mut missed, states.len())?;
        for states in states.chunks(1 << 14) {
            budget.check()?;
            let barred = states
                .iter()
                .map(|(barred, sign)| (std::array::from_fn(|word| barred[word] | guards[word]), -sign));
            let cancels = |barred: &[u64; W]| {
                covers[done + 1..]
                    .iter()
                    .rev()
                    .any(|later| (0..W).all(|word| later[word] & !barred[word] == 0))
            };
            missed.extend(barred.filter(|(barred, _)| !cancels(barred)));
        }
        missed.sort_unstable_by_key(|state| state.0);
        lease.refit(&mut merged, states.len() + missed.len())?;
        let (mut old, mut new) = (states.iter().peekable(), missed.iter().peekable());
        while let Some(&(barred, sign)) =
            new.next_if(|new| old.peek().is_none_or(|old| new.0 < old.0)).or_else(|| old.next())
        {
            match merged.last_mut() {
                Some((last, sum)) if *last == barred => *sum = add(*sum, sign)?,
                Some(last @ (_, 0)) => *last = (barred, sign),
                _ => merged.push((barred, sign)),
            }
        }
        std::mem::swap(&mut states, &mut merged);
        share.reach((done + 1).pow(4), covers.len().pow(4));
    }

    let mut powers: Vec<u32> = model.slots().map(|slot| model.power(slot)).collect();
    powers.sort_unstable();
    powers.dedup();
    let classes: Vec<[u64; W]> = powers
        .iter()
        .map(|&power| set(model.slots().filter(|&slot| model.power(slot) == power).collect()))
        .collect();
    let (mut by_free, mut free) = (BTreeMap::<Vec<u32>, i128>::new(), Vec::new());
    for (barred, sign) in states {
        free.clear();
        free.extend(
            classes
                .iter()
                .map(|class| (0..W).map(|word| (class[word] & !barred[word]).count_ones()).sum::<u32>()),
        );
        match by_free.get_mut(&free) {
            Some(sum) => *sum += i128::from(sign),
            None => by_free.extend([(free.clone(), sign.into())]),
        }
    }
    let degrees = model.tallies[model.kind(0)].degrees;
    let mut sum = vec![
        BigInt::ZERO;
        model.slots().map(|slot| model.power(slot)).sum::<u32>().min(degrees.most) as usize + 1
    ];
    for (free, sign) in by_free {
        budget.check()?;
        let mut term = vec![BigInt::ZERO; sum.len()];
        term[0] = sign.into();
        for power in
            powers.iter().zip(free).flat_map(|(&power, slots)| (0..slots).map(move |_| power as usize))
        {
            (power..term.len()).rev().for_each(|at| term[at] = &term[at] + &term[at - power]);
        }
        sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += term);
    }
    let wanted = (0..).zip(sum).filter(|(power, _)| degrees.contains(*power));
    Ok(wanted
        .map(|(power, sum)| {
            (model.power_of(model.kind(0), power), BigUint::try_from(sum).expect("a count is not negative"))
        })
        .collect())
}

/// The sum, if it and its negative fit.
fn add(a: i64, b: i64) -> Result<i64> {
    let too_large = || {
        Complaint::new(
            "the problem is too large: the terms of an inclusion and exclusion are limited to 63 bits",
        )
        .past_limit()
    };
    a.checked_add(b).filter(|&sum| sum != i64::MIN).ok_or_else(too_large)
}
