//! Pieces by name, by their moves, and as unions of others.

use crate::error::{Complaint, Result};
use crate::problem::limits::{PARTS, exceeded};
use crate::problem::{Component, MoveType, NamedPiece, Piece, Side, Vector};

/// Defines a constructor for each piece of [`NamedPiece::ALL`]. A test holds the two lists together.
macro_rules! named_pieces {
    ($($name:ident: $moves:literal,)+) => {
        impl Piece {$(
            #[doc = concat!("The ", stringify!($name), ", which ", $moves, ".")]
            pub fn $name() -> Self {
                NamedPiece::find(stringify!($name)).expect("the catalogue has this name").piece()
            }
        )+}

        #[cfg(test)]
        const CONSTRUCTORS: &[fn() -> Piece] = &[$(Piece::$name),+];
    };
}

named_pieces! {
    king: "steps to any cell that touches its own",
    queen: "rides in each direction in which a king steps",
    rook: "is the (0,1)-rider",
    bishop: "is the (1,1)-rider",
    knight: "is the (1,2)-leaper",
    pawn: "attacks the two cells diagonally ahead: upward, unless it is [black](Self::black)",
    wazir: "is the (0,1)-leaper",
    fers: "is the (1,1)-leaper",
    dabbaba: "is the (0,2)-leaper",
    alfil: "is the (2,2)-leaper",
    camel: "is the (1,3)-leaper",
    zebra: "is the (2,3)-leaper",
    giraffe: "is the (1,4)-leaper",
    antelope: "is the (3,4)-leaper",
    fiveleaper: "leaps (0,5) or (3,4)",
    nightrider: "is the (1,2)-rider",
    amazon: "moves as a queen or a knight",
    empress: "moves as a rook or a knight",
    princess: "moves as a bishop or a knight",
    semiqueen: "moves as a rook, or along the diagonal that rises to the right",
    grasshopper: "hops along a queen's lines, to the cell just beyond the first piece",
    cannon: "attacks along a rook's lines, across exactly one piece",
    mao: "leaps as a knight, unless a piece stands on the neighbouring square of its longer leg",
    blocker: "attacks nothing, stops riders, and may be attacked under every rule",
}

impl Piece {
    /// The piece that leaps `x` squares one way and `y` squares the other, in all eight directions.
    ///
    /// ```
    /// assert_eq!(
    ///     bezzel::Piece::leaper(1, 3)?.diagram(),
    ///     ". . x . x . .\n\
    ///      . . . . . . .\n\
    ///      x . . . . . x\n\
    ///      . . . O . . .\n\
    ///      x . . . . . x\n\
    ///      . . . . . . .\n\
    ///      . . x . x . .",
    /// );
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    ///
    /// # Errors
    /// Both numbers are 0, or one is further from 0 than 10⁹.
    pub fn leaper(x: i64, y: i64) -> Result<Self> {
        Self::moving(MoveType::Leaper, x, y)
    }

    /// The piece that repeats a [leap](Self::leaper) in a straight line, until a piece or a wall stops it.
    ///
    /// # Errors
    /// As for [`Self::leaper`].
    pub fn rider(x: i64, y: i64) -> Result<Self> {
        Self::moving(MoveType::Rider, x, y)
    }

    /// The piece that [rides](Self::rider) to the first piece in its way, and attacks the cell one step
    /// beyond that piece.
    ///
    /// # Errors
    /// As for [`Self::leaper`].
    pub fn hopper(x: i64, y: i64) -> Result<Self> {
        Self::moving(MoveType::Hopper, x, y)
    }

    /// The piece that rides one line only, in both directions, by steps of `x` right and `y` up.
    ///
    /// # Errors
    /// As for [`Self::leaper`].
    pub fn line(x: i64, y: i64) -> Result<Self> {
        Self::moving(MoveType::Line, x, y)
    }

    /// The piece that attacks the one cell `x` right and `y` up, whatever its colour.
    ///
    /// # Errors
    /// As for [`Self::leaper`].
    pub fn step(x: i64, y: i64) -> Result<Self> {
        Self::moving(MoveType::Step, x, y)
    }

    /// The compound piece that has the moves of both. If either has a colour, the compound has it.
    ///
    /// ```
    /// use bezzel::Piece;
    ///
    /// let compound = Piece::wazir().union(Piece::line(1, 1)?)?;
    /// assert_eq!(compound.name(), "wazir+line:1,1");
    /// assert_eq!(
    ///     compound.diagram(),
    ///     ". . . . . . *\n\
    ///      . . . . . * .\n\
    ///      . . . x * . .\n\
    ///      . . x O x . .\n\
    ///      . . * x . . .\n\
    ///      . * . . . . .\n\
    ///      * . . . . . .",
    /// );
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    ///
    /// # Errors
    /// One piece is white and the other black, or the compound would have over 64 parts.
    pub fn union(self, other: Self) -> Result<Self> {
        if self.side().zip(other.side()).is_some_and(|(own, other)| own != other) {
            let complaint = Complaint::new("a piece has one colour, and these parts have two").about("piece");
            return Err(complaint.mend("join the parts first, and then colour the compound").into());
        }
        let components = [self.components(), other.components()].concat();
        if components.len() > PARTS {
            return Err(exceeded(Complaint::new("the compound is too long").about("piece"), PARTS, "parts"));
        }
        Ok(Self::compound(self.side().or(other.side()), components))
    }

    /// This piece in white.
    #[must_use]
    pub fn white(self) -> Self {
        self.with_side(Side::White)
    }

    /// This piece in black. A black pawn attacks downward.
    #[must_use]
    pub fn black(self) -> Self {
        self.with_side(Side::Black)
    }

    /// This piece in the given colour, which replaces any colour that it had.
    #[must_use]
    pub fn with_side(self, side: Side) -> Self {
        Self::compound(Some(side), self.components().to_vec())
    }

    fn moving(move_type: MoveType, x: i64, y: i64) -> Result<Self> {
        let component =
            Component::of_move(move_type, Vector { x, y }).map_err(|error| error.about("piece"))?;
        Ok(Self::compound(None, vec![component]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_named_piece_has_a_constructor() {
        let built: Vec<_> = CONSTRUCTORS.iter().map(|build| build()).collect();
        assert_eq!(built, NamedPiece::ALL.iter().map(NamedPiece::piece).collect::<Vec<_>>());
    }
}
