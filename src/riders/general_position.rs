//! General position: no three of the riders' lines meet, except at a rider.
//!
//! Three lines of three different riders meet on a hyperplane in the space of positions. The drawings of a type
//! are an open set there, and finitely many hyperplanes cannot cover it. So every type has drawings in general
//! position, and they lie arbitrarily near any of its drawings.

use super::lines::offset;
use super::recording::pairs;
use super::{Configuration, Lines};
use crate::error::Result;
use crate::problem::Vector;
use crate::run::Budget;

/// Whether no line of this rider passes through a crossing of two other riders' lines.
pub(super) fn avoids_crossings(lines: &Lines, points: &[Vector], rider: usize) -> bool {
    let steps = &lines.0;
    pairs(points.len()).filter(|&(a, b)| a != rider && b != rider).all(|(a, b)| {
        let [to_a, to_b] = [a, b].map(|other| Vector {
            x: points[other].x - points[rider].x,
            y: points[other].y - points[rider].y,
        });
        // By Cramer's rule, the two products are equal just if the rider's own line meets the crossing of a's first
        // line and b's second.
        steps.iter().all(|&first| {
            steps.iter().filter(|&&second| second != first).all(|&second| {
                let (across_first, across_second) = (offset(first, to_a), offset(second, to_b));
                steps
                    .iter()
                    .all(|&own| across_first * offset(own, second) != across_second * offset(own, first))
            })
        })
    })
}

pub(super) fn is_general(lines: &Lines, points: &[Vector]) -> bool {
    (2..points.len()).all(|rider| avoids_crossings(lines, &points[..=rider], rider))
}

/// Positions in general position for which `fits` still holds, or `None` if none are found within the limit on
/// coordinates. The drawing is enlarged ever more, until each rider in turn can take a small step off the
/// crossings of those before it.
pub(super) fn perturbed(
    lines: &Lines,
    points: &[Vector],
    fits: &dyn Fn(&[Vector]) -> bool,
    budget: &Budget,
) -> Result<Option<Vec<Vector>>> {
    let size = points.iter().map(|point| point.x.max(point.y)).max().unwrap_or(0);
    let scales = std::iter::successors(Some(1i64), |scale| Some(scale + 1 + scale / 4));
    'scales: for scale in scales {
        let radius = 1 + 2 * i64::from(scale.ilog2());
        if size * scale + 2 * radius >= Configuration::FARTHEST {
            break;
        }
        let mut moved: Vec<_> = points
            .iter()
            .map(|point| Vector { x: point.x * scale + radius, y: point.y * scale + radius })
            .collect();
        'riders: for rider in 2..points.len() {
            let centre = moved[rider];
            for ring in 0..=radius {
                for (x, y) in (-ring..=ring).flat_map(|x| (-ring..=ring).map(move |y| (x, y))) {
                    moved[rider] = Vector { x: centre.x + x, y: centre.y + y };
                    if x.abs().max(y.abs()) == ring && fits(&moved) {
                        budget.check()?;
                        if avoids_crossings(lines, &moved[..=rider], rider) {
                            continue 'riders;
                        }
                    }
                }
            }
            continue 'scales;
        }
        return Ok(Some(moved));
    }
    Ok(None)
}
