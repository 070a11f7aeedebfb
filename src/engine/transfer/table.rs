//! The sums of a layer. Each state has a polynomial, stored as a dense box of coefficients with one axis for each
//! kind. A plain count is a box with one coefficient. All coefficients have the same number of 64-bit limbs; when
//! a sum overflows, the table gains a limb and the step runs again.

use num_bigint::BigUint;

use super::sums::{EMPTY_RANK, Gain, Run, Sums};
use super::{Program, Semiring, Target};
use crate::algebra::{Degrees, Powers};
use crate::engine::simd::Simd;
use crate::error::Result;
use crate::run::{Budget, Lease};

/// Adding this many words repays one more thread. It is a rough hand-set value.
const WORTH_A_THREAD: usize = 1 << if cfg!(test) { 8 } else { 16 };

/// Each thread gets about this many runs of additions, which evens out their loads.
const RUNS_A_THREAD: usize = 8;

/// The number of coefficients in a box.
pub(in crate::engine) fn volume(window: &[Degrees]) -> usize {
    window.iter().fold(1, |volume, degrees| volume.saturating_mul(degrees.span()))
}

/// The powers of the coefficient with this index in a box.
pub(super) fn powers_at(window: &[Degrees], mut index: usize) -> Powers {
    let mut powers = vec![0; window.len()];
    for (power, &degrees) in powers.iter_mut().zip(window).rev() {
        *power = degrees.least + (index % degrees.span()) as u32;
        index /= degrees.span();
    }
    powers
}

/// Dropping states takes a pass over the table and prevents replay, so it waits until over an eighth can go.
pub(super) fn is_worth_dropping(kept: &[bool]) -> bool {
    8 * kept.iter().filter(|&&kept| kept).count() < 7 * kept.len()
}

/// Where the coefficients of `old` go in `new`, when the variable of `kind` gains `power`.
pub(super) fn runs(old: &[Degrees], new: &[Degrees], kind: usize, power: u32) -> Vec<Run> {
    let mut runs = vec![Run { from: 0, to: 0, length: 1 }];
    for (index, (&old, &new)) in old.iter().zip(new).enumerate() {
        let shift = if index == kind { power } else { 0 };
        let (least, most) = ((old.least + shift).max(new.least), (old.most + shift).min(new.most));
        if least > most {
            return Vec::new();
        }
        let (from, to) = ((least - shift - old.least) as usize, (least - new.least) as usize);
        let length = Degrees { least, most }.span();
        let nested = |run: &Run, offset: usize, length| Run {
            from: (run.from + offset) * old.span() + from,
            to: (run.to + offset) * new.span() + to,
            length,
        };
        runs = if length == old.span() && length == new.span() {
            runs.iter().map(|run| nested(run, 0, run.length * length)).collect()
        } else {
            runs.iter()
                .flat_map(|run| (0..run.length).map(move |offset| nested(run, offset, length)))
                .collect()
        };
    }
    runs
}

pub(in crate::engine) struct Table<'a> {
    window: Vec<Degrees>,
    semiring: Semiring,
    limbs: usize,
    /// The limbs, indexed by state, then by powers with the last kind's varying fastest, then from the lowest
    /// limb up. Checkpoints store this layout.
    words: Vec<u64>,
    spare: Vec<u64>,
    simd: Simd,
    lease: Lease,
    budget: &'a Budget,
}

impl<'a> Table<'a> {
    /// One state with the empty placement, in a box that has no other power.
    pub fn new(window: &[Degrees], semiring: Semiring, budget: &'a Budget) -> Result<Self> {
        let one: &[u64] = match semiring {
            Semiring::Exact | Semiring::Modulo(_) => &[1],
            Semiring::Optimum { counts_ways: true } => &[EMPTY_RANK as u64, 1],
            Semiring::Optimum { counts_ways: false } => &[EMPTY_RANK as u64],
        };
        let (words, lease) = (one.repeat(volume(window)), budget.lease(0)?);
        Ok(Self {
            window: window.to_vec(),
            semiring,
            limbs: one.len(),
            words,
            spare: Vec::new(),
            simd: Simd::chosen()?,
            lease,
            budget,
        })
    }

    pub fn copy(&self) -> Result<Self> {
        let lease = self.budget.lease(size_of_val(&self.words[..]))?;
        Ok(Self { window: self.window.clone(), words: self.words.clone(), spare: Vec::new(), lease, ..*self })
    }

    /// The number of limbs in a coefficient, and all the words.
    pub fn contents(&self) -> (usize, &[u64]) {
        (self.limbs, &self.words)
    }

    /// Replaces the table by some earlier [`Self::contents`], and says whether their size fits this many
    /// states.
    pub fn restore(
        &mut self,
        window: Vec<Degrees>,
        limbs: usize,
        words: &[u64],
        states: usize,
    ) -> Result<bool> {
        self.lease.refit(&mut self.words, words.len())?;
        self.words.extend_from_slice(words);
        (self.window, self.limbs) = (window, limbs);
        Ok(limbs > 0 && states.saturating_mul(volume(&self.window)).saturating_mul(limbs) == words.len())
    }

    /// The rank and the number of placements that a coefficient holds. The rank is 0 unless the table holds
    /// an optimum. If the ways of an optimum are not counted, they are given as 1.
    fn read(&self, limbs: &[u64]) -> (i64, BigUint) {
        match self.semiring {
            Semiring::Exact | Semiring::Modulo(_) => (0, number(limbs)),
            Semiring::Optimum { counts_ways: true } => (limbs[0] as i64, number(&limbs[1..])),
            Semiring::Optimum { counts_ways: false } => (limbs[0] as i64, u8::from(limbs[0] > 0).into()),
        }
    }

    /// The number of partial placements that lead to a state, and have these powers and this rank.
    pub fn ways(&self, state: usize, Target { powers, rank }: &Target) -> BigUint {
        if !Degrees::admit(&self.window, powers) {
            return BigUint::ZERO;
        }
        let nest = |index: usize, (degrees, power): (&Degrees, &u32)| {
            index * degrees.span() + (power - degrees.least) as usize
        };
        let index = self.window.iter().zip(powers).fold(state, nest);
        let (own_rank, ways) = self.read(&self.words[index * self.limbs..][..self.limbs]);
        if own_rank == *rank { ways } else { BigUint::ZERO }
    }

    /// Runs the step of one slot, and then keeps the powers in `window`.
    pub(super) fn run(
        &mut self,
        program: &Program,
        gain: Gain,
        factor: Option<&BigUint>,
        window: Vec<Degrees>,
    ) -> Result<()> {
        let factor = factor.map(BigUint::to_u64_digits);
        let _runs = self.budget.lease(volume(&window).saturating_mul(2 * size_of::<Run>()))?;
        let runs = [0, gain.power].map(|power| runs(&self.window, &window, gain.kind, power));
        let volumes = [volume(&self.window), volume(&window)];
        loop {
            self.budget.check()?;
            let length = program.states.saturating_mul(volumes[1]).saturating_mul(self.limbs);
            if length > self.spare.capacity() {
                self.lease.refit(&mut self.spare, length)?;
            }
            self.spare.resize(length, 0);
            if self.add_up(program, gain, factor.as_deref(), &runs, volumes)? {
                std::mem::swap(&mut self.words, &mut self.spare);
                self.window = window;
                return Ok(());
            }
            self.widen()?;
        }
    }

    /// Overwrites the spare table, and says whether every sum fitted its limbs. A large layer is shared among
    /// threads, each with its own stretch of the new states.
    fn add_up(
        &mut self,
        program: &Program,
        gain: Gain,
        factor: Option<&[u64]>,
        runs: &[Vec<Run>; 2],
        volumes: [usize; 2],
    ) -> Result<bool> {
        let (stride, work) = (volumes[1] * self.limbs, program.len().saturating_mul(volumes[0] * self.limbs));
        let threads =
            if work < 2 * WORTH_A_THREAD { 1 } else { self.budget.threads().min(work / WORTH_A_THREAD) };
        let mut rest = &mut self.spare[..];
        let sums =
            program.runs(if threads > 1 { RUNS_A_THREAD * threads } else { 1 }).map(|(additions, states)| {
                let new = rest.split_off_mut(..states * stride).expect("the runs make up the layer");
                Sums { additions, gain, factor, runs, volumes, limbs: self.limbs, old: &self.words, new }
            });
        let mut fits = vec![true; threads];
        self.budget.deal(&mut fits, sums, |fits, mut sums| {
            *fits = *fits && sums.fit(self.semiring, self.simd);
            Ok(())
        })?;
        Ok(fits.into_iter().all(|fits| fits))
    }

    fn widen(&mut self) -> Result<()> {
        self.lease.refit(&mut self.spare, self.words.len() / self.limbs * (self.limbs + 1))?;
        for coefficient in self.words.chunks_exact(self.limbs) {
            self.spare.extend_from_slice(coefficient);
            self.spare.push(0);
        }
        std::mem::swap(&mut self.words, &mut self.spare);
        self.limbs += 1;
        Ok(())
    }

    /// Drops the states that a quota or a bound has emptied, if they are many, and says which are kept.
    pub fn drop_zeros(&mut self) -> Option<Vec<bool>> {
        let stride = volume(&self.window) * self.limbs;
        if stride == 0 {
            return Some(Vec::new());
        }
        let kept: Vec<bool> =
            self.words.chunks_exact(stride).map(|state| state.iter().any(|&word| word != 0)).collect();
        // An optimum's additions cost far less than their keys, so a replay is worth more than a small drop.
        let is_optimum = matches!(self.semiring, Semiring::Optimum { .. });
        if !is_worth_dropping(&kept)
            || is_optimum && 2 * kept.iter().filter(|&&kept| kept).count() > kept.len()
        {
            return None;
        }
        self.retain(&kept);
        Some(kept)
    }

    pub fn retain(&mut self, kept: &[bool]) {
        let (stride, mut length) = (volume(&self.window) * self.limbs, 0);
        for state in (0..kept.len()).filter(|&state| kept[state]) {
            self.words.copy_within(state * stride..(state + 1) * stride, length);
            length += stride;
        }
        self.words.truncate(length);
    }

    /// The powers, the rank and the ways of each term of the last layer, which has at most one state.
    pub fn terms(&self) -> impl Iterator<Item = (Powers, i64, BigUint)> {
        let term = |(index, limbs): (usize, &[u64])| {
            let (rank, ways) = self.read(limbs);
            (powers_at(&self.window, index), rank, ways)
        };
        self.words.chunks_exact(self.limbs).enumerate().map(term).filter(|term| term.2 != BigUint::ZERO)
    }
}

pub(super) fn number(limbs: &[u64]) -> BigUint {
    BigUint::new(limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect())
}
