//! The kinds of piece in an army, and how many of each stand.

use super::{Geometry, Piece, Reach};
use crate::algebra::Degrees;

/// The range of the number of pieces of a kind, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Quota {
    pub least: u64,
    pub most: u64,
}

impl Quota {
    pub const ANY: Self = Self { least: 0, most: u64::MAX };

    pub const fn exactly(number: u64) -> Self {
        Self { least: number, most: number }
    }

    /// The same range as degrees of a variable. No model has `u32::MAX` pieces or squares, so saturating
    /// changes no answer.
    pub fn degrees(self) -> Degrees {
        let [least, most] = [self.least, self.most].map(|end| end.try_into().unwrap_or(u32::MAX));
        Degrees { least, most }
    }

    pub fn contains(self, number: u64) -> bool {
        (self.least..=self.most).contains(&number)
    }

    /// The range as a user writes it: `2`, `1..3`, `..2` or `2..`.
    pub fn notation(self) -> String {
        match (self.least, self.most) {
            (least, most) if least == most => least.to_string(),
            (least, u64::MAX) => format!("{least}.."),
            (0, most) => format!("..{most}"),
            (least, most) => format!("{least}..{most}"),
        }
    }
}

/// One kind of piece in an army: its pieces are indistinguishable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Kind {
    pub piece: Piece,
    pub quota: Quota,
    /// The piece's moves on the problem's geometry.
    pub reach: Reach,
}

impl Kind {
    pub fn new(piece: Piece, quota: Quota, geometry: &Geometry) -> Self {
        Self { reach: Reach::on(&piece, geometry), piece, quota }
    }
}
