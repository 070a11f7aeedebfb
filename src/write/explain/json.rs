//! A cell decomposition as data.

use serde::Serialize;

use super::{Equation, LONGEST_POLYNOMIAL, Narration, Notation, Shade};
use crate::algebra::Polynomial;
use crate::error::Result;
use crate::problem::{Cell, Man, Tiling, file_name, layout};
use crate::question::{Branch, Explanation, Node, Step};
use crate::read::Variables;
use crate::write::json::Term;

#[derive(Serialize)]
struct Record<'a> {
    variables: &'a [String],
    terms: Vec<Term<'a>>,
    cut: Option<u32>,
    legend: Vec<Key>,
    boards: Vec<Board<'a>>,
    hexagonal: bool,
    layout: Vec<Vec<Place>>,
    notes: Vec<String>,
    sums: Vec<Equation>,
}

/// A cell, with its distance from the left in half cells.
#[derive(Serialize)]
struct Place {
    square: String,
    file: String,
    rank: u64,
    x: usize,
}

#[derive(Serialize)]
struct Key {
    mark: String,
    kinds: Vec<usize>,
    meaning: String,
    colour: String,
}

#[derive(Serialize)]
struct Board<'a> {
    name: String,
    rows: Vec<String>,
    wanted: Vec<(u32, Option<u32>)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    to_cover: Vec<String>,
    step: &'static str,
    cell: Option<String>,
    branches: Vec<Edge>,
    terms: Vec<Term<'a>>,
    route: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    forbidden: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    rectangle: Option<[u32; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    factors: Vec<Factor<'a>>,
    step_text: String,
    wanted_text: Option<String>,
    polynomial_text: String,
}

#[derive(Serialize)]
struct Factor<'a> {
    terms: Vec<Term<'a>>,
    power: u32,
}

#[derive(Serialize)]
struct Edge {
    board: String,
    placed: Vec<Placed>,
    copies: u32,
    cells: Vec<String>,
    text: String,
    repeated: Option<&'static str>,
}

#[derive(Serialize)]
struct Placed {
    kind: usize,
    cell: String,
}

impl Explanation {
    /// The tree as data for serde: the fields of [`Polynomial::record`], with `cut`, `legend`, `boards`,
    /// and what is needed to show them. A worksheet has blanks in the texts, and keeps the terms.
    ///
    /// # Errors
    /// The variables are not one for each kind.
    pub fn record<'a>(&'a self, variables: &'a Variables) -> Result<impl Serialize + 'a> {
        let narration = Narration::new(self, variables, Notation::Plain)?;
        let geometry = &self.problem.board.geometry;
        let rows = layout::rows(geometry);
        let terms = |polynomial: &'a Polynomial| Term::all(polynomial, variables);
        let edge = |node: &Node, branch: &Branch| {
            let placed = |man: &Man| Placed { kind: man.kind, cell: narration.square(man.cell) };
            let placed = branch.placed.iter().map(placed).collect();
            Edge {
                board: Narration::name(branch.node),
                placed,
                copies: branch.copies,
                cells: branch.cells.iter().map(|&cell| narration.square(cell)).collect(),
                text: narration.edge(node, branch),
                repeated: Narration::occurrence(branch),
            }
        };
        let board = |(index, node): (usize, &'a Node)| {
            let spots = narration.legend.spots(node);
            let marks = |row: &Vec<(usize, Cell)>| {
                row.iter().map(|(_, cell)| &*spots[cell.0].shade.mark).collect::<Vec<_>>().join(" ")
            };
            let (step, cell) = match node.step {
                Step::Impossible => ("impossible", None),
                Step::ReadOff => ("read", None),
                Step::Computed => ("computed", None),
                Step::Given => ("given", None),
                Step::Split(cell) => ("split", Some(narration.square(cell))),
                Step::Blocks => ("blocks", None),
                Step::Forbidden(_) => ("forbidden", None),
            };
            let rectangle = match node.step {
                Step::Forbidden(rectangle) => Some([rectangle.rows, rectangle.columns]),
                _ => None,
            };
            let factor =
                |(factor, power): &'a (Polynomial, u32)| Ok(Factor { terms: terms(factor)?, power: *power });
            Ok(Board {
                name: Narration::name(index),
                rows: rows.iter().map(marks).collect(),
                wanted: (0..node.wanted.len()).map(|kind| node.bounds(kind)).collect(),
                to_cover: node.uncovered.iter().map(|&cell| narration.square(cell)).collect(),
                step,
                cell,
                branches: node.branches.iter().map(|branch| edge(node, branch)).collect(),
                terms: terms(&node.polynomial)?,
                route: node
                    .route
                    .iter()
                    .fold(Narration::name(0), |route, branch| format!("{route}.{branch}")),
                forbidden: node.is_forbidden,
                rectangle,
                factors: node.factors.iter().map(factor).collect::<Result<_>>()?,
                step_text: narration.step(node),
                wanted_text: narration.wanted(node),
                polynomial_text: narration.arithmetic.polynomial(index, LONGEST_POLYNOMIAL),
            })
        };
        let key = |Shade { mark, kinds, meaning, colour: [red, green, blue] }: &Shade| Key {
            mark: mark.clone(),
            kinds: kinds.clone(),
            meaning: meaning.clone(),
            colour: format!("#{red:02x}{green:02x}{blue:02x}"),
        };
        let place = |&(x, cell): &(usize, Cell)| {
            let square = geometry.square(cell);
            Place { square: square.to_string(), file: file_name(square.file()), rank: square.rank(), x }
        };
        Ok(Record {
            variables: variables.names(),
            terms: terms(&self.polynomial)?,
            cut: self.cut,
            legend: narration.legend.shades().into_iter().map(key).collect(),
            boards: self.nodes.iter().enumerate().map(board).collect::<Result<_>>()?,
            hexagonal: geometry.tiling != Tiling::Squares,
            layout: rows.iter().map(|row| row.iter().map(place).collect()).collect(),
            notes: narration.notes(),
            sums: narration.arithmetic.sums_to_answer(),
        })
    }
}
