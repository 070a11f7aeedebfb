//! General position: no three of the riders' lines meet, except at a rider.
//!
//! Three lines of three different riders meet on a hyperplane in the space of positions. The drawings of a type
//! are an open set there, and finitely many hyperplanes cannot cover it. So every type has drawings in general
//! position, and they lie arbitrarily near any of its drawings.

use super::configuration::Test;
use super::lines::offset;
use super::{Configuration, Lines};
use crate::error::Result;
use crate::problem::Vector;
use crate::run::Budget;

/// Whether no line of this rider passes through a crossing of two other riders' lines. No two riders may attack.
pub(super) fn avoids_crossings(lines: &Lines, points: &[Vector], rider: usize) -> bool {
    let to =
        |other: usize| Vector { x: points[other].x - points[rider].x, y: points[other].y - points[rider].y };
    // Three lines that meet are never parallel, so each three directions are tried in their six orders.
    for (index, &u) in lines.0.iter().enumerate() {
        for (index, &v) in lines.0[..index].iter().enumerate() {
            for &w in &lines.0[..index] {
                // The lines along u, v and w meet just if their offsets from the rider, with these weights, add up to 0.
                let weights = [offset(v, w), offset(w, u), offset(u, v)];
                let weighted = |other: usize| {
                    [
                        offset(u, to(other)) * weights[0],
                        offset(v, to(other)) * weights[1],
                        offset(w, to(other)) * weights[2],
                    ]
                };
                for a in (0..points.len()).filter(|&a| a != rider) {
                    let [au, av, aw] = weighted(a);
                    for [bu, bv, bw] in (0..a).filter(|&b| b != rider).map(weighted) {
                        if [au + bv, au + bw, av + bu, av + bw, aw + bu, aw + bv].contains(&0) {
                            return false;
                        }
                    }
                }
            }
        }
    }
    true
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
    fits: &Test,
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
                    if x.abs().max(y.abs()) == ring && fits(&moved, rider) {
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
