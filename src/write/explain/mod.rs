//! The words and marks that describe a cell decomposition. The text, the data and the pictures all share them.

mod arithmetic;
mod json;
mod legend;
mod notation;
#[cfg(test)]
mod tests;

pub(crate) use arithmetic::{Arithmetic, Equation, LONGEST_POLYNOMIAL};
pub(crate) use legend::{Legend, Shade, Spot};
pub(crate) use notation::{Notation, wrapped};

use super::describe::kind_words;
use super::joined;
use crate::error::Result;
use crate::problem::{Cell, Man};
use crate::question::{Branch, Explanation, Node, Occurrence, Step};
use crate::read::Variables;

/// A branch names at most this many cells.
const MOST_CELLS_OF_BRANCH: usize = 3;

/// An explanation, with its variables named and its colours chosen.
pub(crate) struct Narration<'a> {
    pub explanation: &'a Explanation,
    pub legend: Legend<'a>,
    pub arithmetic: Arithmetic<'a>,
}

impl<'a> Narration<'a> {
    /// The notation is that of the formulas. The words are plain text in either.
    pub fn new(explanation: &'a Explanation, variables: &Variables, notation: Notation) -> Result<Self> {
        let arithmetic = Arithmetic::new(explanation, variables, notation)?;
        Ok(Self { explanation, legend: Legend::of(explanation), arithmetic })
    }

    pub fn name(node: usize) -> String {
        Notation::Plain.board(node)
    }

    fn square(&self, cell: Cell) -> String {
        self.explanation.problem.board.geometry.square(cell).to_string()
    }

    fn man(&self, man: &Man) -> String {
        format!("{} on {}", self.explanation.problem.army[man.kind].piece.name(), self.square(man.cell))
    }

    /// How a board gets its polynomial. A worksheet does not tell that it is 0.
    pub fn step(&self, node: &Node) -> String {
        match node.step {
            Step::Impossible | Step::ReadOff | Step::Computed if self.explanation.is_worksheet => {
                "to work out".to_owned()
            }
            Step::Impossible if !node.uncovered.is_empty() || node.conditions > 0 => {
                "no placement".to_owned()
            }
            Step::Impossible => "the pieces do not fit".to_owned(),
            Step::ReadOff => "read off".to_owned(),
            Step::Computed => "computed".to_owned(),
            Step::Given => "place the given pieces".to_owned(),
            Step::Split(cell) => format!("split on {}", self.square(cell)),
            Step::Blocks => {
                let blocks: u32 = node.branches.iter().map(|branch| branch.copies).sum();
                format!("{blocks} independent blocks")
            }
            Step::Forbidden(rectangle) => {
                format!("inclusion and exclusion on {}×{}", rectangle.rows, rectangle.columns)
            }
        }
    }

    /// What a board still needs, in words: the numbers of pieces, the squares to cover and any other
    /// conditions.
    pub fn wanted(&self, node: &Node) -> Option<String> {
        let words = self.explanation.problem.pieces().enumerate().filter_map(|(kind, piece)| {
            let (least, most) = node.bounds(kind);
            let ends = ((least > 0).then(|| least.to_string()), most.map(|most| most.to_string()));
            (most != Some(0) && ends != (None, None)).then(|| kind_words(piece, ends.0, ends.1))
        });
        const MOST_NAMED: usize = 6;
        let uncovered = (!node.uncovered.is_empty()).then(|| match node.uncovered.len() {
            ..=MOST_NAMED => {
                format!("{} to cover", joined(node.uncovered.iter().map(|&cell| self.square(cell)), " "))
            }
            squares => format!("{squares} squares to cover"),
        });
        let plural = if node.conditions == 1 { "" } else { "s" };
        let conditions =
            (node.conditions > 0).then(|| format!("{} condition{plural} to meet", node.conditions));
        Some(words.chain(uncovered).chain(conditions).collect::<Vec<String>>().join(", "))
            .filter(|words| !words.is_empty())
    }

    /// What leads from a board to one of its branches, with the cells that it is about.
    pub fn edge(&self, node: &Node, branch: &Branch) -> String {
        let named = branch.cells.iter().take(MOST_CELLS_OF_BRANCH).map(|&cell| self.square(cell));
        let more = (branch.cells.len() > MOST_CELLS_OF_BRANCH).then(|| "…".to_owned());
        let cells = joined(named.chain(more), ", ");
        match (node.step, &branch.placed[..]) {
            (_, [man]) => self.man(man),
            (Step::Split(_), _) => format!("{cells} black"),
            (Step::Given, men) => format!("{} pieces on {cells}", men.len()),
            (Step::Forbidden(_), _) => "the forbidden cells".to_owned(),
            _ if branch.copies == 1 => format!("block at {cells}"),
            _ => format!("{} like blocks at {cells}", branch.copies),
        }
    }

    /// The remark for a branch whose board has appeared before.
    pub fn occurrence(branch: &Branch) -> Option<&'static str> {
        match branch.occurrence {
            Occurrence::First => None,
            Occurrence::Again => Some("repeated"),
            Occurrence::Shifted => Some("repeated, shifted"),
        }
    }

    /// What each variable counts. `set` typesets a variable and the words that follow it.
    pub fn meanings(&self, set: impl Fn(&str, &str) -> String) -> String {
        let kinds = self.arithmetic.variables().iter().zip(self.explanation.problem.pieces());
        joined(kinds.map(|(name, piece)| set(name, &format!("counts {}", piece.plural()))), ", ")
    }

    /// What a reader must know beside the colours: the meanings of the variables, and the remarks.
    pub fn notes(&self) -> Vec<String> {
        [vec![self.meanings(|name, words| format!("{name} {words}"))], self.remarks()].concat()
    }

    /// What the signs in the sums mean, and where the tree stops.
    pub fn remarks(&self) -> Vec<String> {
        let Explanation { nodes, cut, is_worksheet, .. } = self.explanation;
        // For each inclusion and exclusion, the fewest and the most rooks, and the rectangle's sides.
        let rectangles = nodes.iter().filter_map(|node| match node.step {
            Step::Forbidden(rectangle) => Some((rectangle.numbers(&node.wanted), rectangle.sides())),
            _ => None,
        });
        let has_one_number = rectangles.clone().any(|(rooks, _)| rooks.start() == rooks.end());
        let has_several = rectangles.clone().any(|(rooks, _)| rooks.start() != rooks.end());
        let is_partial = rectangles.clone().any(|(rooks, [_, long])| *rooks.start() < long);
        let stop = cut.map(|depth| match is_worksheet {
            true => format!("The tree stops at depth {depth}."),
            false => {
                format!("The tree stops at depth {depth}; the boards marked computed are counted by machine.")
            }
        });
        let signs = [
            (
                has_one_number || has_several,
                "The forbidden board has the cells that are black in the rows and columns still in use.",
            ),
            (
                has_one_number || has_several,
                "Its coefficients r1, r2, … count the ways to put 1, 2, … rooks on forbidden cells.",
            ),
            (has_one_number, "N counts the placements with no rook on a forbidden cell."),
            (has_several, "N0, N1, … count the placements of 0, 1, … rooks with none on a forbidden cell."),
            (is_partial, "C(n,k) is a binomial coefficient, and P(n,k) is n!/(n−k)!."),
            (
                nodes.iter().any(Node::drops_terms),
                "Brackets round a product keep only the terms with that board's numbers of pieces.",
            ),
            (self.arithmetic.abridges(), "In a long polynomial, … stands for the middle terms."),
        ];
        let signs = signs.into_iter().filter(|(is_used, _)| *is_used).map(|(_, remark)| remark.to_owned());
        stop.into_iter().chain(signs).collect()
    }
}
