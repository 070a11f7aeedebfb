//! Sets of lines up to a linear change of coordinates, which keeps the number of types.

use std::collections::BTreeSet;

use num_rational::Rational64;

use super::Lines;
use super::lines::offset;
use crate::error::Result;
use crate::problem::Vector;
use crate::run::Budget;

/// Where the other lines go when three, in each order, go to ∞, 0 and 1; each list sorted. The
/// steps must be small enough for a product of two determinants to fit a word.
fn normal_forms(steps: &[Vector]) -> impl Iterator<Item = Vec<Rational64>> {
    let lines = steps.len();
    let triples =
        (0..lines.pow(3)).map(move |index| [index / lines / lines, index / lines % lines, index % lines]);
    triples.filter(|[a, b, c]| a != b && b != c && a != c).map(move |triple| {
        let [infinity, zero, one] = triple.map(|line| steps[line]);
        let ratio = |step| {
            Rational64::new(
                (offset(zero, step) * offset(infinity, one)) as i64,
                (offset(infinity, step) * offset(zero, one)) as i64,
            )
        };
        let mut others: Vec<_> =
            (0..lines).filter(|line| !triple.contains(line)).map(|line| ratio(steps[line])).collect();
        others.sort_unstable();
        others
    })
}

/// The cross-ratios of four lines in all their orders: six, or three if they are harmonic.
pub(crate) fn cross_ratios(lines: &Lines) -> Vec<Rational64> {
    normal_forms(&lines.0).flatten().collect::<BTreeSet<_>>().into_iter().collect()
}

/// One set of so many lines for each class that has one with coordinates up to `longest`, those
/// with the shortest steps first. Nothing, if there are more than `most` sets to look at.
pub(crate) fn projective_classes(
    lines: usize,
    longest: i64,
    most: usize,
    budget: &Budget,
) -> Result<Option<Vec<Lines>>> {
    let square = (0..=longest).flat_map(|x| (-longest..=longest).map(move |y| Vector { x, y }));
    let mut steps = Lines::of(square.filter(|step| (step.x, step.y) != (0, 0))).0;
    steps.sort_by_key(|step| step.x * step.x + step.y * step.y);
    // Sets grow by their longest step, so the shortest sets come first.
    let mut sets: Vec<Vec<usize>> = vec![Vec::new()];
    for size in 0..lines {
        let room = (steps.len() + size + 1).saturating_sub(lines);
        let longer = (0..room).flat_map(|next| {
            sets.iter()
                .take_while(move |set| set.last() < Some(&next))
                .map(move |set| [&set[..], &[next]].concat())
        });
        sets = longer.take(most + 1).collect();
        if sets.len() > most {
            return Ok(None);
        }
    }
    let (mut seen, mut classes) = (BTreeSet::new(), Vec::new());
    for set in sets {
        budget.check()?;
        let lines = Lines::of(set.into_iter().map(|index| steps[index]));
        if seen.insert(normal_forms(&lines.0).min()) {
            classes.push(lines);
        }
    }
    Ok(Some(classes))
}
