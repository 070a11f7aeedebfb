//! The counts by square as a heat map: a square is the darker, the more placements use it.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::board::{Diagram, Fill, Sign};
use super::canvas::{Anchor, Canvas, Colour, TextStyle};
use super::picture::Picture;
use super::sheet::{Subject, captioned, cell_side, grid};
use crate::error::Result;
use crate::problem::{Cell, Sizes};
use crate::question::{Placement, SquareCounts};

/// The colours of the least and of the most used square.
const PALEST: Colour = Colour(0xfff1d0);
const DARKEST: Colour = Colour(0xb3300f);
const FORCED: Sign = Sign::Frame(Colour::INK);
const IMPOSSIBLE: Sign = Sign::Cross(Colour::GREY);
/// A square shows its number if none has more digits than this, and otherwise its share of the placements.
const MOST_DIGITS: usize = 5;
/// Smaller squares have no number.
const SMALLEST_NUMBERED_CELL: f64 = 26.0;

impl Picture {
    /// Draws counts by square as heat maps, each with the sizes that it is for.
    ///
    /// # Errors
    /// The sheet is past the limits of [`Self::admits`].
    pub fn heat_maps(maps: &[(Sizes, &SquareCounts)]) -> Result<Self> {
        maps.iter().try_for_each(|(_, counts)| Self::admits(counts.problem(), maps.len()))?;
        let starts = Vec::from_iter(maps.iter().map(|(_, counts)| counts.problem().start()));
        let subjects =
            Vec::from_iter(starts.iter().map(|placement| Subject { placement, verdict: None, arrows: &[] }));
        if maps.is_empty() {
            return Self::sheet([]);
        }
        let side = cell_side(&subjects);
        let panels =
            maps.iter().zip(&starts).map(|(&(sizes, counts), start)| panel(counts, start, sizes, side));
        Ok(Self(grid(panels.collect(), &subjects)))
    }
}

fn panel(counts: &SquareCounts, start: &Placement, sizes: Sizes, side: f64) -> Canvas {
    let mut diagram = Diagram::of(start, side);
    diagram.chequering = None;
    let is_free = |cell: &Cell| {
        diagram.squares[cell.0].token.is_none() && !start.problem().board.mark(*cell).is_closed()
    };
    let (used, unused): (Vec<Cell>, Vec<Cell>) =
        diagram.cells().filter(is_free).partition(|cell| counts.of_cell[cell.0] != BigUint::ZERO);
    let numbers = || used.iter().map(|cell| &counts.of_cell[cell.0]);
    let [least, most] = [numbers().min(), numbers().max()].map(|end| end.unwrap_or(&counts.count));
    let heat = |cell: Cell| {
        if least == most { 500 } else { per_mille(&(&counts.of_cell[cell.0] - least), &(most - least)) }
    };
    for &cell in &used {
        let square = &mut diagram.squares[cell.0];
        (square.fill, square.clue) = (Fill::Plain(colour(heat(cell))), None);
        square.sign = counts.is_forced(cell).then_some(FORCED).or(square.sign);
    }
    for &cell in &unused {
        let square = &mut diagram.squares[cell.0];
        square.fill = Fill::Plain(Colour::WHITE);
        square.sign = counts.is_impossible(cell).then_some(IMPOSSIBLE).or(square.sign);
    }

    let digits = most.to_string().len();
    let label = |number: &BigUint| match per_mille(number, &counts.count) {
        _ if digits <= MOST_DIGITS => number.to_string(),
        share => format!("{}.{}", share / 10, share % 10),
    };
    let mut board = diagram.draw();
    for &cell in used.iter().filter(|_| side >= SMALLEST_NUMBERED_CELL) {
        let size = side * if digits <= 3 { 0.36 } else { 0.28 };
        let style = TextStyle::new(size, Anchor::Middle).coloured(if heat(cell) > 650 {
            Colour::WHITE
        } else {
            Colour::INK
        });
        let [x, y] = diagram.corner(cell);
        board.text(&label(&counts.of_cell[cell.0]), [x + side / 2.0, y + side / 2.0 + 0.34 * size], style);
    }
    let [least, most] = [least, most].map(label);
    let range = if least == most { least } else { format!("{least} to {most}") };
    let scale = match used.is_empty() {
        true => format!("placements: {}", counts.count),
        false if digits <= MOST_DIGITS => format!("used by {range} of {} placements", counts.count),
        false => format!("used by about {range} per cent of the placements"),
    };
    let key = [
        (used.iter().any(|&cell| counts.is_forced(cell)), "framed: forced"),
        (unused.iter().any(|&cell| counts.is_impossible(cell)), "crossed: impossible"),
    ];
    let key =
        Vec::from_iter(key.into_iter().filter(|&(is_shown, _)| is_shown).map(|(_, words)| words)).join("; ");
    captioned(board, diagram.margin(), &[sizes.caption().unwrap_or_default(), scale, key])
}

/// A part of a whole, to the nearest thousandth.
fn per_mille(part: &BigUint, whole: &BigUint) -> u32 {
    if *whole == BigUint::ZERO { 0 } else { ((part * 2000u32 / whole + 1u8) / 2u8).to_u32().unwrap_or(1000) }
}

/// The colour that lies so many thousandths of the way from the palest to the darkest.
fn colour(heat: u32) -> Colour {
    let channel = |shift: u32| {
        let [pale, dark] = [PALEST, DARKEST].map(|Colour(own)| own >> shift & 0xff);
        ((pale * (1000 - heat) + dark * heat) / 1000) << shift
    };
    Colour(channel(16) | channel(8) | channel(0))
}
