//! Sets of lines as bits, and maps between two numberings of lines.

use crate::engine::occupied_lines::MOST_FAMILIES;

/// A set of the lines of one family.
pub(super) type Lines = u128;

/// A set of lines for each family. A family that the piece lacks has none.
pub(super) type Families = [Lines; MOST_FAMILIES];

#[inline(always)]
pub(super) fn members(mut lines: Lines) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let line = (lines != 0).then(|| lines.trailing_zeros() as usize)?;
        lines &= lines - 1;
        Some(line)
    })
}

/// A family, and a line's number within it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Line(u8, u8);

impl Line {
    pub fn new(family: usize, number: usize) -> Self {
        Self(family as u8, number as u8)
    }

    pub fn family(self) -> usize {
        self.0.into()
    }

    pub fn bit(self) -> Lines {
        1 << self.1
    }
}

/// A one-to-one map of lines, which takes each family into one family.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Renumbering(pub [Vec<Line>; MOST_FAMILIES]);

impl Renumbering {
    pub fn of(&self, Line(family, number): Line) -> Line {
        self.0[usize::from(family)][usize::from(number)]
    }

    /// The image of those lines of a set that the map has.
    pub fn of_set(&self, set: Families) -> Families {
        let mut images = Families::default();
        for (lines, set) in self.0.iter().zip(set) {
            let own = members(set).map_while(|number| lines.get(number));
            own.for_each(|image| images[image.family()] |= image.bit());
        }
        images
    }
}
