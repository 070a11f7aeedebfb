//! Types and recordings as positions in the plane.

use std::f64::consts::PI;

use num_traits::ToPrimitive;
use rand::{Rng, SeedableRng};

use super::count::depends_on_slopes;
use crate::algebra::Random;
use crate::error::{Complaint, Result};
use crate::problem::Vector;
use crate::question::Options;
use crate::riders::{self, Configuration, Lines, Recording, Rider, Slopes};

/// Each line is turned at random by up to this fraction of the angle between neighbouring lines.
const ANGLE_JITTER: f64 = 0.25;

/// Chooses concrete slopes for a rider with generic lines. The result has small integer steps at roughly even
/// angles, and has as many types of `riders` riders as generic lines do. The choice is the same on every run.
/// A rider that has slopes already is returned as it is.
///
/// # Errors
/// Fails if there are too many riders to count, or if the budget is spent.
pub fn choose_slopes(rider: &Rider, riders: usize, options: &Options) -> Result<Rider> {
    lines_of(rider, riders, options).map(|lines| Rider(Slopes::Exact(lines)))
}

/// The lines of [`choose_slopes`]. It tries ever longer random steps, until their characteristic polynomials
/// are the generic ones.
pub(super) fn lines_of(rider: &Rider, riders: usize, options: &Options) -> Result<Lines> {
    let (number, budget) = match &rider.0 {
        Slopes::Exact(lines) => return Ok(lines.clone()),
        Slopes::Generic(lines) => (*lines, &options.budget),
    };
    // Special slopes have fewer regions. Most of them show that with few riders already, so those are tested
    // first.
    let sizes = if depends_on_slopes(number, riders) { (4..=riders).rev().collect() } else { Vec::new() };
    let generic = sizes
        .iter()
        .map(|&riders| riders::generic_characteristic(number, riders, &budget.without_checkpoint()))
        .collect::<Result<Vec<_>>>()?;
    let mut random = Random::seed_from_u64(0);
    // The length is kept in eighths, so that each short length gets several tries before the growth turns
    // geometric.
    let lengths = std::iter::successors(Some(8), |eighths| Some(eighths + 1 + eighths / 16))
        .map(|eighths: i64| eighths / 8);
    'tries: for length in lengths.take_while(|&length| length < Configuration::FARTHEST) {
        let mut step = |line: usize| {
            let angle = PI
                * (line as f64
                    + if line == 0 { 0.0 } else { random.random_range(-ANGLE_JITTER..ANGLE_JITTER) })
                / number as f64;
            let (x, y) = angle.sin_cos();
            Vector { x: (x * length as f64).round() as i64, y: (y * length as f64).round() as i64 }
        };
        let lines = Lines::of((0..number).map(&mut step));
        if lines.len() < number {
            continue;
        }
        for (&riders, generic) in sizes.iter().zip(&generic).rev() {
            if riders::characteristic(&lines, riders, &budget.without_checkpoint())? != *generic {
                continue 'tries;
            }
        }
        return Ok(lines);
    }
    Err(Complaint::new("no slopes in general position were found within the limit on steps").past_limit())
}

/// Puts riders at these positions, so that their recording can be read. Generic lines get the slopes of
/// [`choose_slopes`].
///
/// ```
/// use bezzel::{Options, types};
///
/// let riders = types::record(&"semiqueen".parse()?, &[[0, 0], [1, 2], [-1, 1]], &Options::default())?;
/// assert_eq!(riders.recording().to_string(), "1,6,5");
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// Fails if two of the riders attack each other, or if they are past a limit.
pub fn record(rider: &Rider, positions: &[[i64; 2]], options: &Options) -> Result<Configuration> {
    Configuration::new(lines_of(rider, positions.len(), options)?, positions)
}

/// Finds small integer positions that have this recording. They are in general position, unless that would take
/// coordinates past [`Configuration::FARTHEST`]. Returns `None` if no positions in the plane have the recording.
/// Generic lines get the slopes of [`choose_slopes`].
///
/// # Errors
/// Fails if the recording names a region that the rider lacks, if it is past a limit, or if the budget is
/// spent.
pub fn realise(rider: &Rider, recording: &Recording, options: &Options) -> Result<Option<Configuration>> {
    riders::realise(&lines_of(rider, recording.riders(), options)?, recording, &options.budget)
}

/// Lists every type once, at positions like those of [`realise`], in the order of their canonical recordings.
/// Generic lines get the slopes of [`choose_slopes`].
///
/// ```
/// use bezzel::{Options, types};
///
/// assert_eq!(types::list(&"queen".parse()?, 3, &Options::default())?.count(), 36);
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// Fails if there are too many riders, or if the budget is spent.
pub fn list(
    rider: &Rider,
    riders: usize,
    options: &Options,
) -> Result<impl Iterator<Item = Result<Configuration>> + Send + use<>> {
    riders::types(&lines_of(rider, riders, options)?, riders, &options.budget)
}

/// Finds the *problem spaces* of a configuration's type. These are the recordings of one further rider that
/// some drawings of the type allow and others do not. Each is returned as a drawing that allows it, with the
/// further rider last.
///
/// # Errors
/// Fails if there are too many riders, or if the budget is spent.
pub fn problem_spaces(configuration: &Configuration, options: &Options) -> Result<Vec<Configuration>> {
    riders::problem_spaces(&configuration.lines, &configuration.recording(), &options.budget)
}

/// Counts the *extra spaces* of a configuration's type: by how many the spaces of all its drawings together exceed
/// the s(q, r) spaces of one drawing in general position. So many of its [`problem_spaces`] are missing from any
/// such drawing.
///
/// ```
/// use bezzel::{Options, types};
///
/// let options = Options::default();
/// let drawn = types::realise(&"semiqueen".parse()?, &"1,6,5".parse()?, &options)?.unwrap();
/// assert_eq!(types::problem_spaces(&drawn, &options)?.len(), 8);
/// assert_eq!(types::extra_spaces(&drawn, &options)?, 4);
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// Fails if there are too many riders, or if the budget is spent.
pub fn extra_spaces(configuration: &Configuration, options: &Options) -> Result<u64> {
    let (lines, recording) = (&configuration.lines, configuration.recording());
    let extensions = riders::number_of_extensions(lines, &recording, &options.budget)?;
    Ok(extensions
        - riders::spaces(recording.riders(), lines.len())
            .to_u64()
            .expect("the spaces are among the extensions"))
}
