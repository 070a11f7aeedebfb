//! Counts the types as regions of a hyperplane arrangement, by Zaslavsky's theorem.

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::drawings::lines_of;
use crate::error::{Error, Result};
use crate::question::{Options, Verification};
use crate::riders::{self, Rider, Slopes};

/// Verifying lists the types, and listing this many takes minutes when the arithmetic fits machine words.
const MOST_VERIFIED: f64 = 3e7;

/// Listing this many types takes minutes when the arithmetic needs big integers.
const MOST_VERIFIED_WITH_BIG_INTEGERS: f64 = 1e6;

/// The answer of [`count`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Types {
    /// The number of types.
    pub types: BigUint,
    /// The number of regions of the arrangement, which are the recordings of labelled riders. With q riders,
    /// there are q! for each type.
    pub regions: BigUint,
    /// The characteristic polynomial of the arrangement in 2q dimensions, lowest power first.
    pub characteristic: Vec<BigInt>,
    /// The lower bound from the paper "Bounds for Combinatorial Types of Non-Attacking Riders".
    pub lower: BigRational,
    /// The upper bound from the same paper.
    pub upper: BigRational,
    /// Whether the count is proved. If not, it is a count for lines in general position, on which two draws
    /// of random slopes agree.
    pub proved: bool,
    /// Whether a second method confirmed the count.
    pub verification: Verification,
}

/// Counts the combinatorial types of `riders` non-attacking copies of a rider. [`Options::engine`] does not
/// apply.
///
/// # Errors
/// Fails if there are too many riders, if the budget is spent, or if verifying gives another answer.
pub fn count(rider: &Rider, riders: usize, options: &Options) -> Result<Types> {
    let budget = &options.budget;
    budget.remark(|| {
        format!("{riders} riders of {} lines: a sum over the flats of their arrangement", rider.lines())
    });
    let characteristic = match &rider.0 {
        Slopes::Exact(lines) => riders::characteristic(lines, riders, budget),
        Slopes::Generic(lines) => riders::generic_characteristic(*lines, riders, budget),
    }?;
    let regions = riders::regions(&characteristic);
    let types = &regions / riders::factorial(riders);
    let verification = if options.verify {
        budget
            .answer_once(&("list types", rider, riders, &types), || verify(rider, riders, &types, options))?
    } else {
        Verification::NotAsked
    };
    let [lower, upper] = riders::bounds(riders, rider.lines());
    let proved = !depends_on_slopes(rider.lines(), riders) || rider.steps().is_some();
    Ok(Types { types, regions, characteristic, lower, upper, proved, verification })
}

/// Whether the number of types can depend on the slopes. It cannot with up to three lines, since any three
/// are projectively equivalent, nor with up to three riders, where the bounds meet.
pub(super) fn depends_on_slopes(lines: usize, riders: usize) -> bool {
    lines > 3 && riders > 3
}

fn verify(rider: &Rider, riders: usize, types: &BigUint, options: &Options) -> Result<Verification> {
    let expected = types.to_f64().unwrap_or(f64::INFINITY);
    let lines =
        (expected <= MOST_VERIFIED && riders <= riders::MOST_DRAWN).then(|| lines_of(rider, riders, options));
    let Some(lines) = lines
        .transpose()?
        .filter(|lines| expected <= MOST_VERIFIED_WITH_BIG_INTEGERS || riders::fits_words(lines, riders))
    else {
        return Ok(too_many_to_list());
    };
    agreement(types, &riders::number_of_types(&lines, riders, expected, &options.budget)?)
}

pub(super) fn too_many_to_list() -> Verification {
    Verification::Unavailable("there are too many types or riders to list".into())
}

/// Compares the number of types that was counted with the number that was listed.
pub(super) fn agreement(types: &BigUint, listed: &BigUint) -> Result<Verification> {
    let (first, second) = ("the sum over flats".to_owned(), "listing by linear programs".to_owned());
    if listed != types {
        return Err(Error::Disagreement(format!("{first} gives {types} types, and {second} gives {listed}")));
    }
    Ok(Verification::Agreed { first, second })
}

/// The number s(q, r) of spaces into which the r lines of each of q riders cut the plane, if no three lines
/// meet except at a rider.
///
/// ```
/// assert_eq!(bezzel::types::spaces(&"semiqueen".parse()?, 3), 34u32.into());
/// # Ok::<(), bezzel::Error>(())
/// ```
pub fn spaces(rider: &Rider, riders: usize) -> BigUint {
    riders::spaces(riders, rider.lines())
}
