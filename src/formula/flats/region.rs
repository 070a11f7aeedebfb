//! The cells where pieces may stand, as a convex polygon with a few holes.

use super::relation::Periods;
use crate::problem::{Cell, Man, Mark, Offset, Problem, Tiling, limits};

/// Each hole is one more piece for the flats, so a board with more is left to other methods.
const MOST_HOLES: usize = 6;

/// The points at which a form in x and y lies in a range.
#[derive(Clone, Copy)]
pub(super) struct Band {
    pub form: [i64; 2],
    pub least: i64,
    pub most: i64,
}

pub(super) struct Region {
    pub periods: Periods,
    /// The polygon, which is not bounded along an axis that has a period.
    pub bands: Vec<Band>,
    pub holes: Vec<Cell>,
}

impl Region {
    /// Returns `None` unless the board is an untwisted plane, on which all kinds may use the same cells and nothing
    /// stops a rider.
    pub fn of(problem: &Problem) -> Option<Self> {
        let (board, geometry) = (&problem.board, &problem.board.geometry);
        let is_special = |mark| matches!(mark, Mark::Wall | Mark::Only(_));
        (geometry.axes() == 2 && !geometry.is_twisted() && board.tally(is_special) == 0).then_some(())?;
        let periods = [0, 1].map(|axis| if geometry.wraps(axis) { geometry.sides()[axis] as i64 } else { 0 });
        let admits = |&cell: &Cell| problem.admits(Man { cell, kind: 0 });
        let is_whole = board.is_uniform() && problem.restrictions.only.is_none();
        let spanning: Vec<Offset> = match &problem.restrictions.only {
            Some(only) => only.iter().map(|&cell| geometry.position(cell)).collect(),
            None => board.spanning_cells().map(|cell| geometry.position(cell)).collect(),
        };
        let value = |[a, b]: [i64; 2], at: &Offset| a * at.x() + b * at.y();
        let band = |form: [i64; 2]| {
            let values = || spanning.iter().map(|at| value(form, at));
            Some(Band { form, least: values().min()?, most: values().max()? })
        };
        let [across, up] = [band([1, 0])?, band([0, 1])?];
        let mut bands: Vec<Band> =
            [across, up].into_iter().zip(periods).filter(|own| own.1 == 0).map(|own| own.0).collect();
        if is_whole {
            return Some(Self { periods, bands, holes: Vec::new() });
        }
        let slants: &[i64] = if geometry.tiling == Tiling::Squares { &[-1, 1] } else { &[-1] };
        for slant in slants.iter().filter(|_| periods == [0, 0]).filter_map(|&sign| band([1, sign])) {
            let cuts_corner = slant.most - slant.least < across.most - across.least + up.most - up.least;
            bands.extend(cuts_corner.then_some(slant));
        }
        let is_within = |&cell: &Cell| {
            bands
                .iter()
                .all(|band| (band.least..=band.most).contains(&value(band.form, &geometry.position(cell))))
        };
        (geometry.size() <= limits::CELLS).then_some(())?;
        let holes: Vec<Cell> =
            geometry.cells().filter(|cell| !admits(cell)).filter(is_within).take(MOST_HOLES + 1).collect();
        (holes.len() <= MOST_HOLES).then_some(Self { periods, bands, holes })
    }
}
