//! Armies of riders of several kinds.

use num_bigint::BigUint;

use super::{Lines, Rider, Slopes, factorial};
use crate::error::{Complaint, Result};

/// So many riders of each of several kinds. A pair of riders is parted by the lines of both, and only riders
/// of one kind are interchangeable.
///
/// ```
/// use bezzel::types::Army;
///
/// let army = Army::new(&[("rook".parse()?, 2), ("bishop".parse()?, 1)])?;
/// assert_eq!((army.riders(), &army), (3, &"2R 1B".parse()?));
/// # Ok::<(), bezzel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Army {
    /// Each kind that has a rider: its lines, and its number.
    pub(super) kinds: Vec<(Lines, usize)>,
}

impl Army {
    /// The army with so many of each rider. Two entries with the same lines are still two kinds, as white and
    /// black queens are.
    ///
    /// # Errors
    /// A rider has generic lines, or the army has more than [`Rider::MOST_LINES`] different lines.
    pub fn new(kinds: &[(Rider, usize)]) -> Result<Self> {
        let mut army = Self { kinds: Vec::new() };
        for (rider, number) in kinds {
            let Slopes::Exact(lines) = &rider.0 else {
                let cause = "in an army, generic lines do not say which lines the kinds share";
                return Err(Complaint::new(cause).mend("give each kind its slopes, as in `line:1,2`").into());
            };
            army.kinds.extend((*number > 0).then(|| (lines.clone(), *number)));
        }
        if army.lines().len() > Rider::MOST_LINES {
            let cause = format!("an army may have at most {} different lines", Rider::MOST_LINES);
            return Err(Complaint::new(cause).past_limit());
        }
        Ok(army)
    }

    /// The number of riders, of all kinds.
    pub fn riders(&self) -> usize {
        self.kinds.iter().fold(0, |sum, &(_, number)| sum.saturating_add(number))
    }

    /// The lines that any of the riders has.
    pub(crate) fn lines(&self) -> Lines {
        Lines::of(self.kinds.iter().flat_map(|(lines, _)| lines.0.clone()))
    }

    /// In how many ways the riders can be numbered anew within their kinds.
    pub(crate) fn relabellings(&self) -> BigUint {
        self.kinds.iter().map(|&(_, number)| factorial(number)).product()
    }

    /// The kind of each rider, with the riders of a kind together.
    pub(super) fn members(&self) -> Vec<usize> {
        self.kinds.iter().enumerate().flat_map(|(kind, &(_, number))| vec![kind; number]).collect()
    }
}
