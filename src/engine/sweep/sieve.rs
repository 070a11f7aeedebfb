//! Counts covers by the sieve formula, that is, by inclusion and exclusion over the cover constraints that are
//! missed. It serves riders, whose frontier would be the whole board.
//!
//! Missing some constraints bars their guards and leaves the other slots free. The constraints are taken one at a
//! time, and terms that bar the same slots are merged, so a state is a set of barred slots with a signed
//! coefficient. A state that already bars all the guards of a later constraint will cancel, and is dropped at
//! once. The cost is the number of states times the square of the number of constraints, at worst.

use std::cmp::Reverse;
use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};

use num_bigint::{BigInt, BigUint};
use rustc_hash::FxHashMap;

use super::shards::{Key, landing, ranges, union};
use crate::algebra::{CompactSort, Polynomial};
use crate::engine::simd::{Isa, Simd, with_isa};
use crate::engine::survey::choose;
use crate::engine::transfer::{fit, join, threads};
use crate::engine::{Method, Offer, Survey};
use crate::error::{Complaint, Result};
use crate::model::{Bitset, Model};
use crate::run::{Budget, Share};

/// The widest key has four words.
const MOST_SLOTS: usize = 256;
/// The steps that a state takes for each cover constraint, and its bytes. Both are rough hand-set values.
const STEPS_A_STATE: f64 = 20.0;
const BYTES_A_STATE: f64 = 50.0;
/// Progress is shown as this power of the share of constraints done, since the later ones have most states.
const PROGRESS_EXPONENT: u32 = 4;

/// A set of barred slots, and its signed coefficient.
type State<const W: usize> = (Key<W>, i64);

pub(in crate::engine) fn offer(survey: &Survey) -> Option<Offer> {
    let model = survey.model;
    let (covers, guards) = (
        model.cover_constraints.len(),
        model.cover_constraints.iter().map(|cover| cover.guards.len()).sum::<usize>(),
    );
    let serves = model.lines.is_empty()
        && model.pairs.is_empty()
        && survey.clique_partitions.len() == 1
        && guards > 0
        && model.len() <= MOST_SLOTS;
    // The states are estimated as the subsets of k covers. Missing twice as many covers as could bar every
    // slot does bar nearly all, so larger subsets add few new states.
    let states = serves.then(|| choose(covers, (2 * model.len() * covers / guards).min(covers / 2)))?;
    let reason = format!("inclusion and exclusion over {covers} covers");
    Some(Offer {
        method: Method::Sieve,
        cost: STEPS_A_STATE * states * covers as f64,
        memory: BYTES_A_STATE * states,
        reason,
    })
}

/// The polynomial of a model that [`offer`] accepts.
pub(in crate::engine) fn sieve(model: &Model, share: &mut Share) -> Result<Polynomial> {
    let words = model.len().div_ceil(64).next_power_of_two();
    let mut sets: Vec<Bitset> =
        model.cover_constraints.iter().map(|cover| Bitset::of(64 * words, cover.guards.clone())).collect();
    // Small covers are the likeliest to be barred whole, so they are kept for last.
    sets.compact_sort_by_key(|guards| Reverse(guards.0.iter().map(|word| word.count_ones()).sum::<u32>()));
    let mut covers = Vec::new();
    sets.iter().for_each(|guards| covers.extend_from_slice(&guards.0));
    let mut terms = Terms::new(model, words);
    match words {
        1 => signed_states::<1>(covers.as_chunks().0, share, &mut terms)?,
        2 => signed_states::<2>(covers.as_chunks().0, share, &mut terms)?,
        _ => signed_states::<4>(covers.as_chunks().0, share, &mut terms)?,
    }
    terms.expand(model, &share.budget_for_steps())
}

/// Lets each of the covers be missed or not, and adds the states that are left at the end to `terms`.
fn signed_states<const W: usize>(covers: &[Key<W>], share: &mut Share, terms: &mut Terms) -> Result<()> {
    let budget = &share.budget_for_steps();
    let (simd, mut lease, mut shards) = (Simd::chosen()?, budget.lease(0)?, Vec::new());
    let layout = || [W as u64].into_iter().chain(covers.as_flattened().iter().copied());
    let resumed = share.resume(layout, |tables| {
        let [head, keys, signs] = tables else { return Ok(None) };
        let &[done] = &head[..] else { return Ok(None) };
        lease.cover(size_of::<State<W>>() * signs.len())?;
        let states = keys.as_chunks().0.iter().zip(signs).map(|(&key, &sign)| (key, sign as i64));
        let fits = done as usize <= covers.len() && keys.len() == W * signs.len();
        Ok(fits.then(|| (done as usize, states.collect())))
    })?;
    let (first, mut states) = resumed.unwrap_or_else(|| (0, vec![([0; W], 1i64)]));
    for (done, guards) in covers.iter().enumerate().skip(first) {
        let old = states.len();
        let ranges = ranges([0; W], 2 * old, &|entry| {
            if entry < old { states[entry].0 } else { union(&states[entry - old].0, guards) }
        });
        shards.resize_with(ranges.len(), Vec::new);
        let lease = Mutex::new((&mut lease, 0));
        let mut scratches = vec![(Vec::new(), Vec::new()); threads(ranges.len(), budget)];
        budget.deal(&mut scratches, ranges.iter().zip(&mut shards), |(missed, merged), (range, shard)| {
            missed.clear();
            landing(0..old, &|state| states[state].0, (guards, range), &mut |some| {
                with_isa!(simd, isa => miss(isa, &states[some], &covers[done..], range, missed));
            });
            missed.sort_unstable_by_key(|state| state.0);
            let kept = &states[states.partition_point(|state| state.0 < *range.start())..];
            merge(&kept[..kept.partition_point(|state| state.0 <= *range.end())], missed, merged)?;
            let (lease, made) = &mut *lease.lock().unwrap_or_else(PoisonError::into_inner);
            *made += merged.len();
            lease.cover(3 * size_of::<State<W>>() * old.max(*made))?;
            fit(shard, merged.len(), ([0; W], 0));
            shard.copy_from_slice(merged);
            Ok(())
        })?;
        join(&mut shards, &mut states, budget)?;
        share.reach((done + 1).pow(PROGRESS_EXPONENT), covers.len().pow(PROGRESS_EXPONENT));
        if share.wants_layer() {
            let Ok(_copy) = budget.lease(size_of_val(&states[..])) else {
                share.skip_layer()?;
                continue;
            };
            let (keys, signs): (Vec<_>, Vec<_>) =
                states.iter().map(|&(key, sign)| (key, sign as u64)).unzip();
            share.keep(&[&[done as u64 + 1], keys.as_flattened(), &signs])?;
        }
    }
    states.iter().for_each(|(barred, sign)| terms.add(barred, *sign));
    Ok(())
}

/// The terms of the sieve formula. A state's term is the product of 1 + x^power over its free slots, so it
/// depends only on how many slots of each power are free.
struct Terms {
    /// Each power that occurs, with the slots that have it.
    classes: Vec<(u32, Bitset)>,
    /// The sum of the coefficients, by the number of free slots in each class.
    by_free: FxHashMap<Vec<u32>, i128>,
    /// A buffer for one key of `by_free`.
    free: Vec<u32>,
}

impl Terms {
    fn new(model: &Model, words: usize) -> Self {
        let mut powers: Vec<u32> = model.slots().map(|slot| model.power(slot)).collect();
        powers.sort_unstable();
        powers.dedup();
        let class =
            |power| (power, Bitset::of(64 * words, model.slots().filter(|&slot| model.power(slot) == power)));
        Self {
            classes: powers.into_iter().map(class).collect(),
            by_free: FxHashMap::default(),
            free: Vec::new(),
        }
    }

    fn add(&mut self, barred: &[u64], sign: i64) {
        self.free.clear();
        for (_, class) in &self.classes {
            self.free
                .push(class.0.iter().zip(barred).map(|(class, barred)| (class & !barred).count_ones()).sum());
        }
        match self.by_free.get_mut(&self.free) {
            Some(sum) => *sum += i128::from(sign),
            None => drop(self.by_free.insert(self.free.clone(), sign.into())),
        }
    }

    /// Multiplies the terms out, and adds them up.
    fn expand(self, model: &Model, budget: &Budget) -> Result<Polynomial> {
        let degrees = model.tallies[model.kind(0)].degrees;
        let most = model.slots().map(|slot| model.power(slot)).sum::<u32>().min(degrees.most);
        let mut sum = vec![BigInt::ZERO; most as usize + 1];
        for (free, sign) in self.by_free {
            budget.check()?;
            let mut term = vec![BigInt::ZERO; sum.len()];
            term[0] = sign.into();
            for (&(power, _), slots) in self.classes.iter().zip(free) {
                let power = power as usize;
                for _ in 0..slots {
                    (power..term.len()).rev().for_each(|at| term[at] = &term[at] + &term[at - power]);
                }
            }
            sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += term);
        }
        let wanted = (0..).zip(sum).filter(|(power, _)| degrees.contains(*power));
        Ok(wanted
            .map(|(power, sum)| {
                (
                    model.power_of(model.kind(0), power),
                    BigUint::try_from(sum).expect("a count is not negative"),
                )
            })
            .collect())
    }
}

/// Appends the states that these become when they miss the first of the covers. It leaves out those that fall
/// outside `range`, and those that a later cover will cancel.
fn miss<const W: usize>(
    isa: impl Isa,
    states: &[State<W>],
    covers: &[Key<W>],
    range: &RangeInclusive<Key<W>>,
    missed: &mut Vec<State<W>>,
) {
    isa.run(
        #[inline(always)]
        || {
            let mut length = missed.len();
            missed.resize(length + states.len(), ([0; W], 0));
            for (barred, sign) in states {
                let (barred, mut least) = (union(barred, &covers[0]), u64::MAX);
                for later in &covers[1..] {
                    least = least.min((0..W).fold(0, |free, word| free | later[word] & !barred[word]));
                }
                missed[length] = (barred, -sign);
                length += usize::from((least != 0) & range.contains(&barred));
            }
            missed.truncate(length);
        },
    );
}

/// Merges two ascending lists, and adds up the coefficients of equal states.
fn merge<const W: usize>(old: &[State<W>], new: &[State<W>], merged: &mut Vec<State<W>>) -> Result<()> {
    let (mut old, mut new) = (old.iter().peekable(), new.iter().peekable());
    merged.clear();
    while let Some(&(barred, sign)) =
        new.next_if(|new| old.peek().is_none_or(|old| new.0 < old.0)).or_else(|| old.next())
    {
        match merged.last_mut() {
            Some((last, sum)) if *last == barred => *sum = add(*sum, sign)?,
            Some(last @ (_, 0)) => *last = (barred, sign),
            _ => merged.push((barred, sign)),
        }
    }
    Ok(())
}

/// The sum, or an error unless both it and its negative fit in 64 bits.
fn add(a: i64, b: i64) -> Result<i64> {
    let too_large = || {
        Complaint::new(
            "the problem is too large: the terms of an inclusion and exclusion are limited to 63 bits",
        )
        .past_limit()
    };
    a.checked_add(b).filter(|&sum| sum != i64::MIN).ok_or_else(too_large)
}
