//! A family of boards as a convex polygon whose edges move linearly with n.

use num_integer::Integer;

use super::affine::half_planes;
use super::{Length, is_shaped_by_conditions};
use crate::problem::{BoardModifiers, Family, Problem, Shape, Tiling, Vector};

/// A polygon with more directions of edges, or with steeper ones, is left to a fit.
const MOST_BANDS: usize = 6;
const STEEPEST_EDGE: i64 = 64;

/// A linear map, by its rows.
pub(super) type Turn = [[i64; 2]; 2];

/// The points at which a form in the file and the rank lies between two ends, which are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Band {
    pub form: [i64; 2],
    pub ends: [Length; 2],
}

/// The points at which a form is at most `most`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct HalfPlane {
    form: [i64; 2],
    most: Length,
}

/// A family in which an army that does not depend on n stands anywhere on such a polygon.
pub(super) struct Polygon {
    /// Any one problem of the family. Only its army, its rules and its tiling matter.
    pub problem: Problem,
    /// The numbers of columns and of rows of the box that holds the polygon.
    pub sides: [Length; 2],
    pub bands: Vec<Band>,
    /// The linear parts of the symmetries that the polygon has for every n.
    pub turns: Vec<Turn>,
}

fn determinant([a, b]: [i64; 2], [c, d]: [i64; 2]) -> i64 {
    a * d - b * c
}

pub(super) fn turned([across, up]: Turn, Vector { x, y }: Vector) -> Vector {
    Vector { x: across[0] * x + across[1] * y, y: up[0] * x + up[1] * y }
}

/// The rotations and reflections of the squares or of the hexagons.
pub(super) fn turns(tiling: Tiling) -> Vec<Turn> {
    // The first row of a quarter turn is (0, -1), and that of a sixth of a turn is (1, -1).
    let (lean, order) = if tiling == Tiling::Squares { (0, 4) } else { (1, 6) };
    let rotated = |&[across, up]: &Turn| Some([[0, 1].map(|axis| lean * across[axis] - up[axis]), across]);
    let rotations = std::iter::successors(Some([[1, 0], [0, 1]]), rotated).take(order);
    rotations.flat_map(|[across, up]| [[across, up], [up, across]]).collect()
}

impl HalfPlane {
    /// The same cells, with the least coefficients that keep the slope whole.
    fn reduced(self) -> Self {
        let Self { form, most: Length { slope, start } } = self;
        let common = form[0].gcd(&form[1]).gcd(&slope);
        let most = Length { slope: slope / common, start: start.div_euclid(common) };
        Self { form: form.map(|entry| entry / common), most }
    }

    /// Whether this follows for every n, as a sum of multiples of two others.
    fn follows_from(&self, one: &Self, other: &Self) -> bool {
        let whole = determinant(one.form, other.form);
        let [a, b] = [determinant(self.form, other.form), determinant(one.form, self.form)]
            .map(|own| own * whole.signum());
        let room = Length::sum([(whole.abs(), self.most), (-a, one.most), (-b, other.most)]);
        whole != 0 && a >= 0 && b >= 0 && room.slope >= 0 && room.start >= 0
    }
}

impl Polygon {
    /// `first` is the family's problem for some n. Returns `None` unless the board is a rectangle, a triangle or a
    /// hexagon, of which any conditions leave a convex part that has cells for large n.
    pub fn of(family: &Family, first: &Problem) -> Option<Self> {
        let BoardModifiers { closing, invert, .. } = &family.modifiers;
        is_shaped_by_conditions(family, first).then_some(())?;
        let (sides, mut planes) = outline(&family.shape)?;
        let is_convex = !invert || closing.len() == 1;
        (is_convex && (closing.is_empty() || first.board.geometry.tiling == Tiling::Squares)).then_some(())?;
        for condition in closing {
            for own in half_planes(&condition.expression, *invert)? {
                // The row is the number of rows less the rank, and the column is the file plus 1.
                let rest = Length { slope: own.n, start: own.constant + own.column };
                let form = [-own.column, own.row];
                let is_edge = form != [0, 0] && form.iter().all(|entry| entry.abs() <= STEEPEST_EDGE);
                (is_edge && own.is_small()).then_some(())?;
                planes
                    .push(HalfPlane { form, most: Length::sum([(own.row, sides[1]), (1, rest)]) }.reduced());
            }
        }
        (planes.len() <= 4 * MOST_BANDS).then_some(())?;
        for index in (0..planes.len()).rev() {
            let own = planes.remove(index);
            if !planes.iter().any(|one| planes.iter().any(|other| own.follows_from(one, other))) {
                planes.insert(index, own);
            }
        }
        let turns =
            turns(first.board.geometry.tiling).into_iter().filter(|&turn| keeps(turn, &planes)).collect();
        let polygon = Self { problem: first.clone(), sides, bands: paired(planes, sides), turns };
        let has_room = |band: &Band| (band.width().slope, band.width().start) > (0, 0);
        (polygon.bands.len() <= MOST_BANDS && polygon.bands.iter().all(has_room)).then_some(polygon)
    }
}

impl Band {
    /// The band of a side of a box, along one axis.
    pub fn of_side(axis: usize, side: Length) -> Self {
        let last = Length { start: side.start - 1, ..side };
        Self { form: [0, 1].map(|own| i64::from(own == axis)), ends: [Length::fixed(0), last] }
    }

    /// How many values the form may have.
    pub fn width(&self) -> Length {
        Length::sum([(1, self.ends[1]), (-1, self.ends[0]), (1, Length::fixed(1))])
    }
}

/// The sides of a shape's box, and the half-planes that make the shape.
fn outline(shape: &Shape) -> Option<([Length; 2], Vec<HalfPlane>)> {
    let less_one = |side: Length| Length { start: side.start - 1, ..side };
    let (sides, leans) = match shape {
        Shape::Box(sides) if sides.len() == 2 => {
            ([Length::of(&sides[1])?, Length::of(&sides[0])?], Vec::new())
        }
        Shape::Tiled(Tiling::Triangle, side) => ([Length::of(side)?; 2], vec![([-1, 1], Length::fixed(0))]),
        Shape::Tiled(_, side) => {
            let side = Length::of(side)?;
            (
                [less_one(Length::sum([(2, side)])); 2],
                vec![([-1, 1], less_one(side)), ([1, -1], less_one(side))],
            )
        }
        _ => return None,
    };
    let [zero, right, top] = [Length::fixed(0), less_one(sides[0]), less_one(sides[1])];
    let edges = [([-1, 0], zero), ([0, -1], zero), ([1, 0], right), ([0, 1], top)];
    Some((sides, edges.into_iter().chain(leans).map(|(form, most)| HalfPlane { form, most }).collect()))
}

/// Whether a turn and then a shift by whole cells take these half-planes to themselves, for every n.
fn keeps([across, up]: Turn, planes: &[HalfPlane]) -> bool {
    // The shift must raise each half-plane's form by the difference between its end and that of its image.
    let gain = |own: &HalfPlane| {
        let form = [0, 1].map(|axis| own.form[0] * across[axis] + own.form[1] * up[axis]);
        let mut images = planes.iter().filter(|other| other.form == form);
        let image = images.next().filter(|_| images.next().is_none())?;
        Some((own.form, Length::sum([(1, own.most), (-1, image.most)])))
    };
    let Some(gains) = planes.iter().map(gain).collect::<Option<Vec<_>>>() else { return false };
    let (form, gain) = gains[0];
    let Some(&(other, other_gain)) = gains.iter().find(|own| determinant(form, own.0) != 0) else {
        return false;
    };
    let whole = determinant(form, other);
    let shift = [
        Length::sum([(other[1], gain), (-form[1], other_gain)]),
        Length::sum([(form[0], other_gain), (-other[0], gain)]),
    ];
    shift.iter().all(|own| own.slope % whole == 0 && own.start % whole == 0)
        && gains.iter().all(|&([a, b], gain)| {
            Length::sum([(a, shift[0]), (b, shift[1])]) == Length::sum([(whole, gain)])
        })
}

/// Joins opposite half-planes into bands. One that has no opposite gets an end that lies well outside the box.
fn paired(mut planes: Vec<HalfPlane>, sides: [Length; 2]) -> Vec<Band> {
    let mut bands = Vec::new();
    while let Some(HalfPlane { form, most }) = planes.pop() {
        let least = match planes.iter().position(|other| other.form == form.map(|entry| -entry)) {
            Some(opposite) => Length::sum([(-1, planes.remove(opposite).most)]),
            None => {
                let margin = Length { slope: 1, start: 1 };
                Length::sum([(form[0].min(0), sides[0]), (form[1].min(0), sides[1]), (-1, margin)])
            }
        };
        bands.push(Band { form, ends: [least, most] });
    }
    bands
}
