//! Inclusion and exclusion through the forbidden board (Kaplansky and Riordan, "The problem of the rooks and its
//! applications", 1946).
//!
//! Let the forbidden cells of an m×n rectangle hold j rooks in r(j) ways. Then k rooks avoid them in
//! Σ (-1)^j·r(j)·C(m - j, k - j)·P(n - j, k - j) ways.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use num_bigint::BigUint;

use super::board::Board;
use crate::algebra::{Degrees, Polynomial, Powers};
use crate::model::{Bitset, Conflicts, Line, Model, Slot, Tally};
use crate::problem::{Cell, Man, Orthodox, Problem};

/// A forbidden board of at most this many cells gets its whole rook polynomial. A larger one gets only the terms
/// that the sum needs, since the others may be out of reach. Hand-set.
const MOST_CELLS_IN_FULL: usize = 64;

/// The rows and columns in which a board of rooks has a free cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rectangle {
    pub rows: u32,
    pub columns: u32,
    /// The rooks' place in the army.
    pub kind: usize,
}

impl Rectangle {
    /// The shorter side, and then the longer.
    pub fn sides(self) -> [u32; 2] {
        [self.rows.min(self.columns), self.rows.max(self.columns)]
    }

    /// The numbers of rooks that are wanted and may fit.
    pub fn numbers(self, wanted: &[Degrees]) -> RangeInclusive<u32> {
        wanted[self.kind].least..=wanted[self.kind].most.min(self.sides()[0])
    }

    /// The exponents of so many rooks, in an army of so many kinds.
    pub fn powers(self, rooks: u32, kinds: usize) -> Powers {
        (0..kinds).map(|kind| if kind == self.kind { rooks } else { 0 }).collect()
    }

    /// The ways to add rooks anywhere in the rectangle to those that stand, until there are `rooks` in all.
    pub fn completions(self, standing: u32, rooks: u32) -> BigUint {
        let [short, long] = self.sides().map(|side| side - standing);
        let place = |ways: BigUint, placed| ways * (short - placed) * (long - placed) / (placed + 1);
        (0..rooks - standing).fold(1u8.into(), place)
    }

    /// The polynomial of the free cells, from the rook polynomial of the forbidden ones.
    pub(super) fn avoiding(self, forbidden: &Polynomial, wanted: &[Degrees]) -> Polynomial {
        let powers = |rooks| self.powers(rooks, wanted.len());
        let mut polynomial = Polynomial::ZERO;
        for rooks in self.numbers(wanted) {
            let term = |hits| forbidden.coefficient(&powers(hits)) * self.completions(hits, rooks);
            let [even, odd] = [0, 1].map(|first| (first..=rooks).step_by(2).map(term).sum::<BigUint>());
            polynomial.add_term(powers(rooks), even - odd);
        }
        polynomial
    }
}

/// The rectangle and the forbidden board, if the board is one of rooks with some forbidden cells, but no more
/// than it has free ones.
pub(super) fn of(problem: &Problem, board: &Board) -> Option<(Rectangle, Board)> {
    let geometry = &problem.board.geometry;
    let kind = board.men.first()?.kind;
    let is_rook = |slot: Slot| board.men[slot as usize].kind == kind && board.model.kind(slot) == kind;
    let wanted = board.model.window();
    let has_only_rooks = problem.army[kind].piece.orthodox() == Some(Orthodox::Rook)
        && board.model.slots().all(is_rook)
        && wanted.iter().enumerate().all(|(other, degrees)| other == kind || degrees.least == 0);
    if !geometry.is_rectangle() || !has_only_rooks {
        return None;
    }
    let place = |cell: Cell| geometry.row_and_column(cell);
    let places: Vec<_> = board.men.iter().map(|man| place(man.cell)).collect();
    let [rows, columns] = [0, 1].map(|axis| lines(&places, axis));
    let is_within = |[row, column]: [u64; 2]| rows.contains_key(&row) && columns.contains_key(&column);
    let men: Vec<Man> = (geometry.cells().map(|cell| Man { cell, kind }))
        .filter(|man| is_within(place(man.cell)) && board.men.binary_search(man).is_err())
        .collect();
    let rectangle = Rectangle { rows: rows.len() as u32, columns: columns.len() as u32, kind };
    if men.is_empty()
        || men.len() > board.men.len()
        || rectangle.numbers(&wanted).is_empty()
        || !has_only_rook_conflicts(&board.model, &places)
    {
        return None;
    }
    let most = if men.len() <= MOST_CELLS_IN_FULL { u32::MAX } else { wanted[kind].most };
    let tally = |most| Tally { degrees: Degrees { least: 0, most }, counted: true };
    let places: Vec<_> = men.iter().map(|man| place(man.cell)).collect();
    let families = [0, 1].map(|axis| lines(&places, axis));
    let line = |family, riders: &Vec<Slot>| Line { family, riders: riders.clone(), bystanders: Vec::new() };
    let model = Model {
        weights: vec![board.model.weights[0]; men.len()],
        tallies: rectangle.powers(most, wanted.len()).into_iter().map(tally).collect(),
        lines: ((0..).zip(&families))
            .flat_map(|(family, lines)| lines.values().map(move |riders| line(family, riders)))
            .filter(|line| line.riders.len() > 1)
            .collect(),
        orders: families.iter().map(|lines| lines.values().flatten().copied().collect()).collect(),
        ..Model::default()
    };
    Some((rectangle, Board { model, men, cover_squares: Vec::new(), is_forbidden: true }))
}

/// The slots in each row, or in each column, given the row and the column of each slot.
fn lines(places: &[[u64; 2]], axis: usize) -> BTreeMap<u64, Vec<Slot>> {
    let mut lines = BTreeMap::<_, Vec<_>>::new();
    (0..).zip(places).for_each(|(slot, place)| lines.entry(place[axis]).or_default().push(slot));
    lines
}

/// Whether two slots conflict just if they share a row or a column, and the model has no other constraint. This
/// is read from the model, so it fails for a wall that cuts a line, for a twisted board, and for any further rule.
fn has_only_rook_conflicts(model: &Model, places: &[[u64; 2]]) -> bool {
    let conflicts = Conflicts::of(model);
    let attacks_as_rook = |slot: Slot| {
        let barred = Bitset::of(model.len(), conflicts.neighbours(slot).chain([slot]));
        let [row, column] = places[slot as usize];
        (0..)
            .zip(places)
            .all(|(other, place)| barred.contains(other) == (place[0] == row || place[1] == column))
    };
    model.constraints().count() == model.lines.len() + model.pairs.len() && model.slots().all(attacks_as_rook)
}
