//! A placement as data from which another program can draw it.

use serde::Serialize;

use crate::error::Result;
use crate::problem::{self, Cell, Extreme, Mark, Quota, Restrictions, Side, Square, Tiling, layout};
use crate::question::Placement;
use crate::run::Budget;

/// A larger board is charted without its cells.
const MOST_CELLS: usize = 2500;

#[derive(Serialize)]
struct Chart {
    shape: String,
    hexagonal: bool,
    kinds: Vec<Kind>,
    /// The word in the army for a number that is yet to be found: `k`, `max` or `min`.
    #[serde(skip_serializing_if = "Option::is_none")]
    unknown: Option<&'static str>,
    /// The names, in the order of the cells' region numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    regions: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cells: Option<Vec<ChartCell>>,
}

#[derive(Serialize)]
struct Kind {
    name: String,
    letter: Option<char>,
    side: Option<&'static str>,
    /// The word for any number of them in an army.
    plural: String,
    /// Their number or its range, as an army has it. There is none if any number will do, or if it is unknown.
    number: Option<String>,
}

#[derive(Serialize)]
struct ChartCell {
    square: Square,
    /// The distance from the left, in half cells.
    x: usize,
    /// The distance from the top, in rows.
    y: usize,
    shade: usize,
    mark: char,
    #[serde(skip_serializing_if = "Option::is_none")]
    region: Option<u32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    target: bool,
    /// Whether the cell is left out of those on which pieces may stand.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    barred: bool,
    /// How many pieces must attack the cell: a number or a range.
    #[serde(skip_serializing_if = "Option::is_none")]
    clue: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    weight: Option<String>,
    #[serde(flatten)]
    piece: Option<PlacedPiece>,
}

#[derive(Serialize)]
struct PlacedPiece {
    kind: usize,
    given: bool,
    attacks: Vec<Square>,
}

impl Placement {
    /// The board's shape and the army's kinds, and on a board of up to 2,500 cells each cell: its
    /// square, its place on a page, its mark, and any piece on it with the squares that it attacks.
    ///
    /// # Errors
    /// The budget is spent.
    pub fn chart(&self, budget: &Budget) -> Result<impl Serialize + use<>> {
        let geometry = &self.problem.board.geometry;
        let kinds = self.problem.army.iter().map(|problem::Kind { piece, quota, .. }| Kind {
            name: piece.name().to_owned(),
            letter: piece.orthodox().map(|piece| piece.letter()),
            side: piece.side().map(Side::name),
            plural: piece.plural(),
            number: (*quota != Quota::ANY).then(|| quota.notation()),
        });
        let unknown = self.problem.unknown.as_ref().map(|unknown| match unknown.extreme {
            None => "k",
            Some(Extreme::Max) => "max",
            Some(Extreme::Min) => "min",
        });
        Ok(Chart {
            shape: layout::spelling(geometry),
            hexagonal: geometry.tiling != Tiling::Squares,
            kinds: kinds.collect(),
            unknown,
            regions: self.problem.regions.as_ref().map(|regions| regions.names.to_vec()),
            cells: (geometry.size() <= MOST_CELLS).then(|| self.chart_cells(budget)).transpose()?,
        })
    }

    fn chart_cells(&self, budget: &Budget) -> Result<Vec<ChartCell>> {
        let (problem, geometry) = (&*self.problem, &self.problem.board.geometry);
        let Restrictions { only, clues, .. } = &problem.restrictions;
        let reaches = self.reaches(budget)?;
        let chart_cell = |cell: Cell| {
            let [x, y] = layout::place(geometry, geometry.position(cell));
            let piece = self.men.binary_search_by_key(&cell, |man| man.cell).ok().map(|index| PlacedPiece {
                kind: self.men[index].kind,
                given: problem.given.contains(&self.men[index]),
                attacks: reaches[index].iter().map(|&cell| geometry.square(cell)).collect(),
            });
            ChartCell {
                square: geometry.square(cell),
                x,
                y,
                shade: geometry.shade(cell),
                mark: match problem.board.mark(cell) {
                    Mark::Open => '.',
                    Mark::Closed | Mark::Outside => '#',
                    Mark::Wall => '@',
                    Mark::Only(piece) => piece.letter().to_ascii_lowercase(),
                },
                region: problem.regions.as_ref().and_then(|regions| regions.region_of[cell.0]),
                target: problem.targets.as_ref().is_some_and(|targets| targets.contains(&cell)),
                barred: only.as_ref().is_some_and(|only| only.binary_search(&cell).is_err()),
                clue: clues.iter().find(|clue| clue.cell == cell).map(|clue| clue.attackers.notation()),
                weight: problem.weights.as_ref().map(|weights| weights.of_cell[cell.0].to_string()),
                piece,
            }
        };
        Ok(geometry.cells().filter(|&cell| geometry.has(cell)).map(chart_cell).collect())
    }
}
