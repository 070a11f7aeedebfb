//! Ranges of exponents. A *window* is one range for each variable: the box of a polynomial's terms that
//! is wanted.

use crate::error::{Complaint, Result};

/// The most windows into which [`Degrees::shares`] may split one window.
const MOST_SHARES: usize = 10_000;

/// The exponents of one variable that are wanted, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Degrees {
    pub least: u32,
    pub most: u32,
}

impl Degrees {
    pub fn contains(self, power: u32) -> bool {
        (self.least..=self.most).contains(&power)
    }

    /// How many exponents the range holds. With 32 bits, that saturates for the full range.
    pub fn span(self) -> usize {
        self.most.checked_sub(self.least).map_or(0, |gap| (gap as usize).saturating_add(1))
    }

    /// Whether every exponent lies in its variable's range.
    pub fn admit(window: &[Self], powers: &[u32]) -> bool {
        window.iter().zip(powers).all(|(degrees, &power)| degrees.contains(power))
    }

    pub fn exactly(power: u32) -> Self {
        Self { least: power, most: power }
    }

    /// The range that is left for the other factors once one factor has this power, or `None` if the power
    /// is already too high.
    pub fn after(self, power: u32) -> Option<Self> {
        Some(Self { least: self.least.saturating_sub(power), most: self.most.checked_sub(power)? })
    }

    /// Disjoint windows that make up the part of `window` whose total degree is in `total`. In each,
    /// all but the widest variable have one exponent.
    pub fn shares(window: &[Self], total: Self) -> Result<Vec<Vec<Self>>> {
        let Some(widest) = (0..window.len()).max_by_key(|&variable| window[variable].span()) else {
            return Ok(Vec::new());
        };
        let mut shares = vec![(window.to_vec(), total)];
        for variable in (0..window.len()).filter(|&variable| variable != widest) {
            let fixings = |(share, left): &(Vec<Self>, Self)| {
                let (share, left) = (share.clone(), *left);
                (window[variable].least..=window[variable].most).map_while(move |power| {
                    let mut share = share.clone();
                    share[variable] = Self::exactly(power);
                    Some((share, left.after(power)?))
                })
            };
            shares = shares.iter().flat_map(fixings).take(MOST_SHARES + 1).collect();
            if shares.len() > MOST_SHARES {
                let complaint = Complaint::new(format!(
                    "the army's ranges share out a total in more than {MOST_SHARES} ways, the limit"
                ));
                return Err(complaint.mend("narrow them, or leave the numbers free").past_limit());
            }
        }
        let closed = |(mut share, left): (Vec<Self>, Self)| {
            share[widest] = Self {
                least: left.least.max(window[widest].least),
                most: left.most.min(window[widest].most),
            };
            (share[widest].span() > 0).then_some(share)
        };
        Ok(shares.into_iter().filter_map(closed).collect())
    }
}

/// Which end of a range is the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Extreme {
    Max,
    Min,
}

impl Extreme {
    /// The range of this value and all better values.
    pub fn from(self, value: u32) -> Degrees {
        if self == Self::Max {
            Degrees { least: value, most: u32::MAX }
        } else {
            Degrees { least: 0, most: value }
        }
    }
}
