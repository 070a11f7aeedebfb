//! The symmetries of a problem, and their action on its placements.

use std::borrow::Cow;

use super::symmetry::Frame;
use super::{
    AXES, Cell, Geometry, Glue, Group, Kind, LinearMap, Man, Offset, Problem, Reach, Recolouring, Side,
    Symmetry, Tiling,
};
use crate::algebra::{self, Subgroup};
use crate::error::{Complaint, Error, Result, field, leave_out, phrase};

/// The most symmetries of the bare board that are tested against a problem. It bounds the time taken to find
/// the group.
pub(super) const MOST_TRIED: usize = 1 << 17;

/// Symmetries that form a group, the identity first.
pub(crate) struct SymmetryGroup {
    pub symmetries: Vec<Symmetry>,
    pub table: algebra::Group,
    geometry: Geometry,
    /// Whether the group has only rotations and reflections of the plane.
    is_planar: bool,
}

impl SymmetryGroup {
    fn of(symmetries: Vec<Symmetry>, geometry: &Geometry, has_shifts: bool) -> Self {
        let table = algebra::Group::of(&symmetries, |second, first| geometry.compose(second, first));
        let is_planar =
            geometry.axes() == 2 && !has_shifts && symmetries.iter().all(|one| !one.swaps_sides());
        Self { symmetries, table, geometry: geometry.clone(), is_planar }
    }

    pub fn swaps_sides(&self) -> bool {
        self.symmetries.iter().any(Symmetry::swaps_sides)
    }

    pub fn members(&self, elements: &[usize]) -> Vec<Symmetry> {
        elements.iter().map(|&element| self.symmetries[element]).collect()
    }

    /// The name for the symmetry of a placement whose stabiliser is this subgroup, such as `half turn`.
    pub fn kind(&self, subgroup: &Subgroup) -> Cow<'static, str> {
        if self.is_planar || subgroup.len() == 1 {
            self.geometry.kind(subgroup.iter().map(|&element| self.symmetries[element].turn)).into()
        } else {
            format!("order {}", subgroup.len()).into()
        }
    }
}

pub(super) fn too_many(limit: usize) -> Error {
    let complaint = Complaint::new(format!("the group is too large: the limit is {limit} symmetries"));
    complaint
        .about("group")
        .mend(phrase!["take a smaller board, or fewer symmetries with ", field("group")])
        .past_limit()
}

/// Whether a map takes each of some sorted cells to one of them.
fn are_permuted(cells: &[Cell], image: &dyn Fn(Cell) -> Option<Cell>) -> bool {
    cells.iter().all(|&cell| image(cell).is_some_and(|image| cells.binary_search(&image).is_ok()))
}

impl Problem {
    /// A group of rotations and reflections that preserve the problem, for pruning a search, with the
    /// identity first. A search gains little from more than a cube's 48 symmetries, or on a huge board from
    /// more than a square's 8, so the further axes stay fixed.
    pub(crate) fn symmetries(&self) -> Vec<Symmetry> {
        let (geometry, frame) = (&self.board.geometry, self.frame());
        let moved = if geometry.size() <= 1 << 16 { 3 } else { 2 };
        let mut symmetries = geometry.symmetries(frame, moved, usize::MAX).unwrap_or_default();
        let fixing = self.fixing().and_then(|generators| self.generated(&generators)).ok();
        symmetries.retain(|symmetry| {
            let keeps_fixed =
                fixing.as_ref().map_or(symmetry.turn.is_identity(), |own| self.normalises(symmetry, own));
            keeps_fixed && self.is_kept_by(symmetry, frame)
        });
        symmetries
    }

    /// The bounding box of the cells that are not closed, and of the clues. Closed cells that only pad the board do
    /// not spoil its symmetry.
    pub(super) fn frame(&self) -> Frame {
        let clues = self.restrictions.clues.iter().map(|clue| clue.cell);
        self.board.geometry.frame(self.board.spanning_cells().chain(clues))
    }

    /// Whether all of these symmetries preserve the problem.
    pub(crate) fn is_kept_by_all(&self, symmetries: &[Symmetry]) -> bool {
        let frame = self.frame();
        symmetries.iter().all(|symmetry| self.is_kept_by(symmetry, frame))
    }

    /// Whether the symmetry preserves the marks, the only cells that pieces may use, and the army's numbers.
    pub(super) fn keeps_slots(&self, symmetry: &Symmetry, frame: Frame) -> bool {
        let (board, geometry) = (&self.board, &self.board.geometry);
        let image = |cell| geometry.image(symmetry, cell);
        let keeps_number = |kind: usize| {
            self.recoloured(kind, symmetry.colours)
                .is_some_and(|other| self.army[kind].quota == self.army[other].quota)
        };
        let keeps_mark = |cell| {
            !(frame.holds(geometry.position(cell)) && geometry.has(cell))
                || image(cell).is_some_and(|image| board.mark(image) == board.mark(cell))
        };
        (0..self.army.len()).all(keeps_number)
            && (board.is_uniform() || geometry.cells().all(keeps_mark))
            && self.restrictions.only.as_ref().is_none_or(|only| are_permuted(only, &image))
    }

    /// Whether the symmetry preserves the whole problem, but for the symmetries that fix its placements.
    fn is_kept_by(&self, symmetry: &Symmetry, frame: Frame) -> bool {
        let geometry = &self.board.geometry;
        let image = |cell| geometry.image(symmetry, cell);
        // A shift carries some of a twisted board across its seam, where the moves turn upside down.
        let crosses_twist = geometry.is_twisted() && geometry.net_shift(symmetry).x() != 0;
        let keeps_moves = |(kind, Kind { reach, .. }): (usize, &Kind)| {
            let other = self.recoloured(kind, symmetry.colours);
            other.is_some_and(|other| reach.becomes(&symmetry.turn, &self.army[other].reach))
                && (!crosses_twist || reach.becomes(&LinearMap::upside_down(geometry.axes()), reach))
        };
        let keeps_weights = |weights: &[u64]| {
            let keeps = |cell: Cell| image(cell).is_some_and(|image| weights[image.0] == weights[cell.0]);
            geometry.cells().filter(|&cell| !self.board.mark(cell).is_closed()).all(keeps)
        };
        self.army.iter().enumerate().all(keeps_moves)
            && self.targets.as_ref().is_none_or(|targets| are_permuted(targets, &image))
            && self.image(symmetry, &self.given) == self.given
            && self.keeps_slots(symmetry, frame)
            && self.regions.as_ref().is_none_or(|regions| regions.are_kept_by(image))
            && self.restrictions.are_kept_by(&image)
            && self.weights.as_ref().is_none_or(|weights| keeps_weights(&weights.of_cell))
    }

    /// The colours that the army has.
    pub(super) fn sides(&self) -> Vec<Side> {
        Side::ALL.into_iter().filter(|&side| self.pieces().any(|piece| piece.side() == Some(side))).collect()
    }

    /// The kind that this kind becomes when the colours are permuted: the new colour's kind with the same moves.
    /// The opposite moves serve too, as for pawns, unless some colour has a kind with each.
    fn recoloured(&self, kind: usize, colours: Recolouring) -> Option<usize> {
        let Kind { piece, reach, .. } = &self.army[kind];
        let Some(side) = piece.side().map(|side| colours.of(side)).filter(|&side| piece.side() != Some(side))
        else {
            return Some(kind);
        };
        let opposite = reach.opposite();
        let find = |side: Side, reach: &Reach| {
            self.army.iter().position(|own| own.piece.side() == Some(side) && own.reach == *reach)
        };
        let has_both = |&side: &Side| find(side, reach).is_some() && find(side, &opposite).is_some();
        find(side, reach).or_else(|| find(side, &opposite).filter(|_| !Side::ALL.iter().any(has_both)))
    }

    /// The symmetries that make placements the same. They need not keep those that fix the placements.
    pub(crate) fn group(&self) -> Result<SymmetryGroup> {
        self.check_equivalence()?;
        let (geometry, frame) = (&self.board.geometry, self.frame());
        let has = |group| self.equivalence.groups.contains(&group);
        let moved = if has(Group::All) || has(Group::Rotations) { AXES } else { 0 };
        let mut tried = geometry.symmetries(frame, moved, MOST_TRIED).ok_or_else(|| too_many(MOST_TRIED))?;
        tried.retain(|Symmetry { turn, .. }| {
            turn.is_identity() || has(Group::All) || has(Group::Rotations) && turn.is_rotation()
        });
        let shifts = if has(Group::Shifts) {
            geometry.shifts(MOST_TRIED / tried.len()).ok_or_else(|| too_many(MOST_TRIED))?
        } else {
            vec![geometry.identity()]
        };
        let shifted =
            tried.iter().flat_map(|turn| shifts.iter().map(move |shift| geometry.compose(shift, turn)));
        let recolourings = Recolouring::all_of(&if has(Group::Colours) { self.sides() } else { Vec::new() });
        if (tried.len() * shifts.len()).saturating_mul(recolourings.len()) > 2 * MOST_TRIED {
            return Err(too_many(MOST_TRIED));
        }
        let all =
            recolourings.iter().flat_map(|&colours| shifted.clone().map(move |own| own.recolouring(colours)));
        // On a twisted board, a shift once round is also a reflection.
        let mut seen = rustc_hash::FxHashSet::default();
        let kept = all.filter(|symmetry| self.is_kept_by(symmetry, frame) && seen.insert(*symmetry));
        let mut kept: Vec<_> = kept.take(algebra::Group::LARGEST + 1).collect();
        if kept.len() > algebra::Group::LARGEST {
            return Err(too_many(algebra::Group::LARGEST));
        }
        let named = self
            .symmetries_named(&self.equivalence.generators, "the problem", &|own| self.is_kept_by(own, frame))
            .map_err(|error| error.about("group"))?;
        let has_shifts =
            has(Group::Shifts) || named.iter().any(|own| geometry.net_shift(own) != Offset::default());
        if !named.is_empty() {
            kept = self.generated(&[kept, named].concat())?;
        }
        Ok(SymmetryGroup::of(kept, geometry, has_shifts))
    }

    fn check_equivalence(&self) -> Result<()> {
        let (geometry, has) = (&self.board.geometry, |group| self.equivalence.groups.contains(&group));
        let has_odd_round = geometry.is_twisted()
            || (0..geometry.axes()).any(|axis| geometry.wraps(axis) && geometry.sides()[axis] % 2 == 1);
        let names_shift = self.equivalence.generators.iter().any(|name| name.contains("shift"));
        let (cause, mend) = if has(Group::Shifts) && geometry.glue == Glue::Flat {
            (
                "only a torus or a cylinder has shifts",
                "glue the board, as in `torus:8x8`, or leave `shifts` out",
            )
        } else if has(Group::Colours) && self.pieces().all(|piece| piece.side().is_none()) {
            (
                "the army has no colours to swap",
                "name them, as in `white queens black queens`, or leave `colours` out",
            )
        } else if (has(Group::Shifts) || names_shift)
            && has_odd_round
            && (self.equivalence.chequered || self.rules.opposite_bishops)
        {
            ("a shift round an odd side or a twist mixes dark and light squares", "leave out `shifts`")
        } else if self.equivalence.chequered && geometry.tiling != Tiling::Squares {
            let complaint =
                Complaint::new("hexagonal cells cannot be chequered in two colours").about("chequered");
            return Err(complaint.mend(leave_out(field("chequered"))).into());
        } else {
            return Ok(());
        };
        Err(Complaint::new(cause).about("group").mend(mend).into())
    }

    /// [`Self::group`] if the problem asks for classes, and otherwise the identity alone.
    pub(crate) fn identifying_group(&self) -> Result<SymmetryGroup> {
        if self.equivalence.distinct {
            return self.group();
        }
        self.check_equivalence()?;
        let geometry = &self.board.geometry;
        Ok(SymmetryGroup::of(vec![geometry.identity()], geometry, false))
    }

    /// The number of colourings of the board on which each placement is counted. A board with no open cell
    /// has just one colouring.
    pub(crate) fn chequerings(&self) -> usize {
        if self.equivalence.chequered && self.board.spanning_cells().next().is_some() { 2 } else { 1 }
    }

    /// The action of one of the problem's symmetries on a piece that stands on an open cell.
    pub(crate) fn mover(&self, symmetry: &Symmetry) -> impl Fn(&Man) -> Option<Man> {
        let swapped = (0..self.army.len()).filter(|_| symmetry.swaps_sides());
        let kinds: Vec<_> =
            swapped.map(|kind| self.recoloured(kind, symmetry.colours).unwrap_or(kind)).collect();
        move |man| {
            let kind = kinds.get(man.kind).copied().unwrap_or(man.kind);
            Some(Man { cell: self.board.geometry.image(symmetry, man.cell)?, kind })
        }
    }

    /// The image of a placement under one of the problem's symmetries, sorted.
    pub(crate) fn image(&self, symmetry: &Symmetry, men: &[Man]) -> Vec<Man> {
        let mut images: Vec<Man> = men.iter().filter_map(self.mover(symmetry)).collect();
        images.sort_unstable();
        images
    }
}
