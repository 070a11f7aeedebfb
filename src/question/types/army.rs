//! Counts the types of an army with several kinds of rider.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::count::{agreement, too_many_to_list};
use crate::error::Result;
use crate::question::{Options, Verification};
use crate::riders::{self, Army};

/// Listing so many types of an army takes minutes, in machine words and in big integers.
const MOST_VERIFIED: f64 = 1e7;
const MOST_VERIFIED_WITH_BIG_INTEGERS: f64 = 3e5;

/// The answer of [`count_army`]. It is always exact.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ArmyTypes {
    /// The number of types.
    pub types: BigUint,
    /// The number of regions of the arrangement: the types times the factorial of each kind's number.
    pub regions: BigUint,
    /// The characteristic polynomial of the arrangement in 2q dimensions, lowest power first.
    pub characteristic: Vec<BigInt>,
    /// Whether a second method confirmed the count.
    pub verification: Verification,
}

/// Counts the combinatorial types of an army in which no rider attacks another. Two positions have the same
/// type if, after renumbering the riders of each kind, every pair lies alike across the lines of both its riders.
/// [`Options::engine`] does not apply.
///
/// ```
/// use bezzel::{Options, types};
///
/// let answer = types::count_army(&"2 rooks 1 bishop".parse()?, &Options::default())?;
/// assert_eq!((answer.types, answer.regions), (68u32.into(), 136u32.into()));
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// Fails if there are too many riders, if the budget is spent, or if verifying gives another answer.
pub fn count_army(army: &Army, options: &Options) -> Result<ArmyTypes> {
    let (budget, riders, lines) = (&options.budget, army.riders(), army.lines());
    budget.remark(|| {
        format!("{riders} riders of {} lines in all: a sum over the flats of their arrangement", lines.len())
    });
    let characteristic = riders::army_characteristic(army, budget)?;
    let regions = riders::regions(&characteristic);
    let types = &regions / army.relabellings();
    let verification = if options.verify {
        budget.answer_once(&("list the types of an army", army, &types), || verify(army, &types, options))?
    } else {
        Verification::NotAsked
    };
    Ok(ArmyTypes { types, regions, characteristic, verification })
}

fn verify(army: &Army, types: &BigUint, options: &Options) -> Result<Verification> {
    let expected = types.to_f64().unwrap_or(f64::INFINITY);
    let most = if riders::fits_words(&army.lines(), army.riders()) {
        MOST_VERIFIED
    } else {
        MOST_VERIFIED_WITH_BIG_INTEGERS
    };
    if expected > most || army.riders() > riders::MOST_DRAWN {
        return Ok(too_many_to_list());
    }
    agreement(types, &riders::number_of_army_types(army, expected, &options.budget)?)
}
