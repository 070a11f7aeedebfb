//! A step as a list of additions, which is a sparse transfer matrix stored row by row. It holds no keys.

/// Adds an old state's value to a new state's.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::engine) struct Addition(u32);

impl Addition {
    const PLACES: u32 = 1 << 31;
    const OPENS: u32 = 1 << 30;
    /// The old states must be fewer than this, to leave two bits for the flags.
    pub const SOURCES: usize = Self::OPENS as usize;
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub fn of(source: usize, places: bool) -> Self {
        Self(source as u32 | (u32::from(places) * Self::PLACES))
    }

    #[inline(always)]
    pub fn opening(self, opens: bool) -> Self {
        Self(self.0 | (u32::from(opens) * Self::OPENS))
    }

    /// The addition as a number, from which [`Self::from_word`] gives it back.
    #[inline(always)]
    pub fn word(self) -> u64 {
        self.0.into()
    }

    #[inline(always)]
    pub fn from_word(word: u64) -> Self {
        Self(word as u32)
    }

    /// The index of the old state.
    #[inline(always)]
    pub fn source(self) -> usize {
        (self.0 % Self::OPENS) as usize
    }

    /// Whether the slot is placed.
    #[inline(always)]
    pub fn places(self) -> bool {
        self.0 & Self::PLACES != 0
    }

    /// Whether this is the first addition to the next new state.
    #[inline(always)]
    pub fn opens(self) -> bool {
        self.0 & Self::OPENS != 0
    }
}

/// The additions that fill consecutive new states, in the order of those states.
#[derive(Clone, Debug, Default)]
pub(in crate::engine) struct Stretch {
    pub additions: Vec<Addition>,
    pub states: usize,
}

/// The additions of one step.
#[derive(Clone, Debug, Default)]
pub(in crate::engine) struct Program {
    pub stretches: Vec<Stretch>,
    pub states: usize,
}

impl Program {
    pub fn len(&self) -> usize {
        self.stretches.iter().map(|stretch| stretch.additions.len()).sum()
    }

    pub fn bytes(&self) -> usize {
        self.stretches.iter().map(|stretch| stretch.additions.capacity() * size_of::<Addition>()).sum()
    }

    /// The number of the stretch that fills a new state, and the state's index within it.
    pub fn locate(&self, mut state: usize) -> (usize, usize) {
        let mut stretch = 0;
        while state >= self.stretches[stretch].states {
            state -= self.stretches[stretch].states;
            stretch += 1;
        }
        (stretch, state)
    }

    pub fn additions(&self) -> impl Iterator<Item = Addition> {
        self.stretches.iter().flat_map(|stretch| &stretch.additions).copied()
    }

    /// Cuts the additions into at least `least` runs, each with the number of new states that it fills. No
    /// state is split between two runs.
    pub fn runs(&self, least: usize) -> impl Iterator<Item = (&[Addition], usize)> {
        let cuts = least.div_ceil(self.stretches.len().max(1));
        self.stretches.iter().flat_map(move |stretch| {
            let (mut rest, mut states) = (&stretch.additions[..], stretch.states);
            (1..=cuts).rev().map(move |left| {
                let end = (rest.len() / left..rest.len()).find(|&at| rest[at].opens()).unwrap_or(rest.len());
                let run = rest.split_off(..end).unwrap_or_default();
                let own =
                    if left == 1 { states } else { run.iter().filter(|addition| addition.opens()).count() };
                states -= own;
                (run, own)
            })
        })
    }
}
