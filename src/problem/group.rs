//! The symmetries of a problem, and which placements count as the same.

use super::{Cell, Family, Man, Problem, Symmetry};
use crate::algebra::{self, Subgroup};

/// Which symmetries make two placements the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Group {
    /// Rotations and reflections.
    All,
    /// Rotations alone.
    Rotations,
}

impl Group {
    /// Every choice.
    pub const ALL: &[Self] = &[Self::All, Self::Rotations];

    /// The name that `--group` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Rotations => "rotations",
        }
    }

    fn has(self, symmetry: &Symmetry) -> bool {
        self == Self::All || symmetry.is_rotation()
    }
}

/// Which placements count as the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sameness {
    /// Whether the placements of one orbit count once.
    pub distinct: bool,
    /// Whether each placement comes on both colourings of the board.
    pub chequered: bool,
    pub groups: Vec<Group>,
}

impl Default for Sameness {
    fn default() -> Self {
        Self { distinct: false, chequered: false, groups: vec![Group::All] }
    }
}

macro_rules! sameness_builders {
    ($($owner:ty),+) => {$(
        impl $owner {
            /// Counts, or lists, one placement of each class under the problem's symmetries.
            #[must_use]
            pub fn distinct(mut self) -> Self {
                self.sameness.distinct = true;
                self
            }

            /// Counts the two ways to chequer the board apart.
            #[must_use]
            pub fn chequered(mut self) -> Self {
                self.sameness.chequered = true;
                self
            }

            /// Takes only the symmetries of these groups, instead of [`Group::All`].
            #[must_use]
            pub fn with_group(mut self, groups: &[Group]) -> Self {
                self.sameness.groups = groups.to_vec();
                self
            }
        }
    )+};
}

sameness_builders!(Problem, Family);

/// Symmetries that form a group, the identity first.
pub(crate) struct SymmetryGroup {
    pub symmetries: Vec<Symmetry>,
    pub table: algebra::Group,
}

impl SymmetryGroup {
    fn of(symmetries: Vec<Symmetry>) -> Self {
        Self { table: algebra::Group::of(&symmetries, Symmetry::after), symmetries }
    }

    pub fn members(&self, subgroup: &Subgroup) -> Vec<Symmetry> {
        subgroup.iter().map(|&element| self.symmetries[element]).collect()
    }

    /// The kind of symmetry that a placement has, when these symmetries are all that keep it.
    pub fn kind(&self, subgroup: &Subgroup) -> &'static str {
        Symmetry::kind(&self.members(subgroup))
    }
}

impl Problem {
    /// The rotations and reflections that keep the marks, the given pieces, the targets and all moves.
    /// Closed cells that only pad the board do not count. The identity comes first.
    pub(crate) fn symmetries(&self) -> Vec<Symmetry> {
        let (board, geometry) = (&self.board, &self.board.geometry);
        let mut symmetries = geometry.symmetries(board.extremes());
        symmetries.retain(|symmetry| {
            let keeps_mark = |cell| {
                geometry.image(symmetry, cell).is_none_or(|image| board.mark(image) == board.mark(cell))
            };
            let keeps = |cells: &[Cell], cell| {
                geometry.image(symmetry, cell).is_some_and(|image| cells.binary_search(&image).is_ok())
            };
            self.army.iter().all(|kind| kind.piece.moves().are_kept_by(symmetry))
                && self
                    .targets
                    .as_ref()
                    .is_none_or(|targets| targets.iter().all(|&cell| keeps(targets, cell)))
                && self.image(symmetry, &self.given) == self.given
                && (board.is_uniform() || geometry.cells().all(keeps_mark))
        });
        symmetries
    }

    /// Those of [`Self::symmetries`] that make placements the same.
    pub(crate) fn group(&self) -> SymmetryGroup {
        let mut symmetries = self.symmetries();
        let identity = symmetries[0];
        symmetries.retain(|symmetry| {
            *symmetry == identity || self.sameness.groups.iter().any(|group| group.has(symmetry))
        });
        SymmetryGroup::of(symmetries)
    }

    /// [`Self::group`] if the problem asks for classes, and otherwise the identity alone.
    pub(crate) fn identifying_group(&self) -> SymmetryGroup {
        if self.sameness.distinct { self.group() } else { SymmetryGroup::of(self.symmetries()[..1].to_vec()) }
    }

    /// On how many colourings each placement counts. A board with no open cell has just one.
    pub(crate) fn chequerings(&self) -> usize {
        if self.sameness.chequered && self.board.extremes().next().is_some() { 2 } else { 1 }
    }

    /// Where one of the problem's symmetries takes pieces on open cells; sorted.
    pub(crate) fn image(&self, symmetry: &Symmetry, men: &[Man]) -> Vec<Man> {
        let image = |man: &Man| Some(Man { cell: self.board.geometry.image(symmetry, man.cell)?, ..*man });
        let mut images: Vec<Man> = men.iter().filter_map(image).collect();
        images.sort_unstable();
        images
    }
}
