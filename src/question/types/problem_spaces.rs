//! How many problem spaces all the types of so many riders have.

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use super::count::{depends_on_slopes, too_many_to_list};
use super::drawings::lines_of;
use super::{count, extra_spaces, problem_spaces};
use crate::error::{Error, Result};
use crate::problem::Orthodox;
use crate::question::{Options, Verification};
use crate::riders::{self, Lines, ProblemTally, Rider, Slopes};

/// The work of going through all types is about their spaces times the cube of the number of lines. So much takes
/// minutes, in machine words and in big integers.
const MOST_WORK: f64 = 4e10;
const MOST_WORK_WITH_BIG_INTEGERS: f64 = 2e9;
/// Verifying draws each problem space, and that takes minutes at so much work.
const MOST_WORK_VERIFIED: f64 = 1e8;

/// With fewer riders or fewer lines than this, three lines can meet only at a rider.
const FEWEST_FOR_PROBLEMS: usize = 3;

/// The answer of [`count_problem_spaces`]. Here q riders with r lines stand, and one more is to be added.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProblemSpaces {
    /// The rider. If its generic lines had to be given slopes for the [`Self::tally`], it has those.
    pub rider: Rider,
    /// The number q of riders that stand.
    pub riders: usize,
    /// The number of their types.
    pub types: BigUint,
    /// s(q, r), the number of spaces of one drawing in general position.
    pub spaces: BigUint,
    /// The [`extra_spaces`], summed over the types. With t(q) types, this is (q + 1)·t(q + 1) − s(q, r)·t(q).
    pub extra: BigUint,
    /// a(q + 1, r), which "Bounds for Combinatorial Types of Non-Attacking Riders" gives as a bound on the extra
    /// spaces of one type. Some types exceed it.
    pub bound: BigInt,
    /// The problem spaces themselves, or `None` if the types are too many to go through.
    pub tally: Option<ProblemTally>,
    /// Whether the numbers are proved. If not, they are for lines in general position, by random slopes.
    pub proved: bool,
    /// Whether a second method confirmed the tally.
    pub verification: Verification,
}

/// Counts the [`problem_spaces`] and the [`extra_spaces`] of all the types of so many riders.
///
/// The sum of the extra spaces follows from two numbers of types. The rest needs a pass over every type, which
/// must give that sum again. Generic lines then get the slopes of [`choose_slopes`](super::choose_slopes), and the
/// answer names them, since other slopes in general position can give another tally.
///
/// ```
/// use bezzel::{Options, types};
///
/// let answer = types::count_problem_spaces(&"semiqueen".parse()?, 3, &Options::default())?;
/// assert_eq!(answer.extra, (4 * 151 - 34 * 17u32).into());
/// assert_eq!(answer.tally.map(|tally| (tally.total, tally.most)), Some((52, 8)));
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// Fails if one more rider would be too many to count, if the budget is spent, or if two methods disagree.
pub fn count_problem_spaces(rider: &Rider, riders: usize, options: &Options) -> Result<ProblemSpaces> {
    let (unverified, more) = (Options { verify: false, ..options.clone() }, riders.saturating_add(1));
    let explain =
        |error: Error| error.amended(|limit| limit.mend("problem spaces need the types of one more rider"));
    let extensions = count(rider, more, &unverified).map_err(explain)?.types * more;
    let (types, spaces) = (count(rider, riders, &unverified)?.types, riders::spaces(riders, rider.lines()));
    let mut answer = ProblemSpaces {
        rider: rider.clone(),
        riders,
        extra: &extensions - &types * &spaces,
        bound: if riders == 0 { BigInt::ZERO } else { riders::triple_points(more, rider.lines()) },
        types,
        spaces,
        tally: None,
        proved: rider.steps().is_some() || !depends_on_slopes(rider.lines(), more),
        verification: if options.verify { too_many_to_list() } else { Verification::NotAsked },
    };
    let work = extensions.to_f64().unwrap_or(f64::INFINITY) * (rider.lines() as f64).powi(3);
    // Where no type has an extra space, all drawings of a type have the same spaces.
    if answer.extra.is_zero() {
        answer.tally = Some(ProblemTally::default());
    } else if work <= MOST_WORK {
        let lines = lines_of(rider, more, options)?;
        if work <= MOST_WORK_WITH_BIG_INTEGERS || riders::tally_fits_words(&lines, riders) {
            let sizes =
                [&answer.types, &answer.spaces].map(|size| size.to_u64().expect("the work is limited"));
            let tally = riders::tally(&lines, riders, sizes, &options.budget)?;
            if answer.extra != tally.extra.into() {
                let cause = format!(
                    "the types give {} extra spaces, and their list gives {}",
                    answer.extra, tally.extra
                );
                return Err(Error::Disagreement(cause));
            }
            (answer.rider, answer.tally, answer.proved) = (Rider(Slopes::Exact(lines)), Some(tally), true);
        }
    }
    if let Some(tally) = &answer.tally
        && options.verify
        && work <= MOST_WORK_VERIFIED
        && more <= riders::MOST_DRAWN
    {
        answer.verification = verify(&lines_of(&answer.rider, more, options)?, riders, tally, options)?;
    }
    Ok(answer)
}

fn verify(lines: &Lines, riders: usize, tally: &ProblemTally, options: &Options) -> Result<Verification> {
    let mut listed = ProblemTally::default();
    // With no rider there is no recording to extend, and the one space is the plane.
    for drawn in riders::types(lines, riders, &options.budget)?.filter(|_| riders > 0) {
        let drawn = drawn?;
        let problems = problem_spaces(&drawn, options)?.len() as u64;
        listed.add(ProblemTally::of(drawn.recording(), problems, extra_spaces(&drawn, options)?));
    }
    let (first, second) = ("the search over strips".to_owned(), "drawing each problem space".to_owned());
    if listed != *tally {
        let [own, other] = [tally, &listed].map(|tally| tally.total);
        return Err(Error::Disagreement(format!(
            "{first} and {second} differ; their totals are {own} and {other}"
        )));
    }
    Ok(Verification::Agreed { first, second })
}

/// The answer of [`problem_table`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProblemTable {
    /// The entries, sorted by the number of riders and then by the number of lines. The queen comes before four
    /// lines in general position.
    pub rows: Vec<ProblemSpaces>,
}

/// Tabulates [`count_problem_spaces`] for the queen and for lines in general position, from three riders up to
/// `riders`, and from three lines up to `lines`. With fewer of either there are no problem spaces.
///
/// ```
/// use bezzel::{Options, types};
///
/// let table = types::problem_table(3, 4, &Options::default())?;
/// assert_eq!(table.rows.iter().map(|row| row.extra.to_string()).collect::<Vec<_>>(), ["26", "208", "216"]);
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// As for [`count_problem_spaces`].
pub fn problem_table(riders: usize, lines: usize, options: &Options) -> Result<ProblemTable> {
    let (queen, mut rows) = (Rider::try_from(&Orthodox::Queen.piece())?, Vec::new());
    // The largest entry goes first, so that one past a limit is refused at once.
    for riders in (FEWEST_FOR_PROBLEMS..=riders).rev() {
        for lines in (FEWEST_FOR_PROBLEMS..=lines).rev() {
            rows.push(count_problem_spaces(&Rider::generic(lines)?, riders, options)?);
            if lines == queen.lines() {
                rows.push(count_problem_spaces(&queen, riders, options)?);
            }
        }
    }
    rows.reverse();
    Ok(ProblemTable { rows })
}
