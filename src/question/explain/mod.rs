//! The cell decomposition of rook theory, written out step by step as a student would. For independent sets
//! it is the vertex deletion recurrence of the independence polynomial.
//!
//! The polynomial C(B) of a board is read off if the board is simple, and is a product if the board falls
//! into independent blocks. Otherwise the board is split on a cell: C(B) = C(B with the cell closed) + Σ
//! x·C(B with a piece x on the cell). A board of rooks with few forbidden cells goes by inclusion and
//! exclusion instead. The tree of boards is built first, which is cheap, and its polynomials are then computed
//! from the leaves up.

mod board;
mod choices;
mod forbidden;
mod grow;
mod sums;
#[cfg(test)]
mod tests;

pub(crate) use choices::{Address, Choice};
pub(crate) use forbidden::Rectangle;

use super::{Options, Verification, polynomial};
use crate::algebra::{Degrees, Polynomial};
use crate::error::{Complaint, Error, Result, field, leave_out, phrase};
use crate::model::{Counted, compile};
use crate::problem::{Cell, Man, Problem};

const MOST_CELLS: usize = 1024;

/// Where [`explain`] splits, how deep its tree goes, and whether it shows the answers. By default, it chooses
/// the steps itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    pub(crate) choices: Vec<Choice>,
    pub(crate) depth: Option<u32>,
    pub(crate) is_direct: bool,
    pub(crate) is_worksheet: bool,
}

impl Outline {
    /// Stops the tree this many steps below the first board. The boards at that depth are counted by the
    /// engines, without explanation.
    #[must_use]
    pub fn with_depth(self, depth: u32) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// Decomposes the board itself, even where rooks have few forbidden cells.
    #[must_use]
    pub fn direct(self) -> Self {
        Self { is_direct: true, ..self }
    }

    /// Leaves blanks for the answers in the text, the picture and the LaTeX.
    #[must_use]
    pub fn worksheet(self) -> Self {
        Self { is_worksheet: true, ..self }
    }
}

/// The answer of [`explain`]: a tree of boards, each with its polynomial.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// The chess polynomial, as [`polynomial`] gives it.
    pub polynomial: Polynomial,
    /// The depth at which the tree was cut off, if some boards were left to the engines.
    pub cut: Option<u32>,
    /// Whether a second method confirmed the polynomial.
    pub verification: Verification,
    pub(crate) problem: Problem,
    pub(crate) is_worksheet: bool,
    /// The boards of the tree, in breadth-first order.
    pub(crate) nodes: Vec<Node>,
    /// The inner nodes, in an order in which each comes after the nodes that it depends on.
    pub(crate) sums: Vec<usize>,
}

/// A board of the tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    pub route: choices::Route,
    /// The pieces that may still be placed, in ascending order.
    pub free: Vec<Man>,
    /// The pieces that this step has placed.
    pub placed: Vec<Man>,
    /// For each kind, the numbers of pieces that are still wanted. The polynomial has only those terms.
    pub wanted: Vec<Degrees>,
    /// The squares that the rules still ask to be covered, by file and then by rank.
    pub uncovered: Vec<Cell>,
    /// The number of other open conditions: regions still to be filled, and attacks still to be made or
    /// blocked.
    pub conditions: usize,
    /// Whether the board is a forbidden board, or a part of one.
    pub is_forbidden: bool,
    pub step: Step,
    pub branches: Vec<Branch>,
    pub polynomial: Polynomial,
    /// The distinct polynomials of the board's blocks, with their powers. It is empty unless there are several
    /// blocks, and their whole product is the polynomial.
    pub factors: Vec<(Polynomial, u32)>,
}

impl Node {
    /// The least number of pieces of a kind, and the greatest if there is one. A quota with no end begins at
    /// `u32::MAX`, and falls by one with each piece that is placed.
    pub fn bounds(&self, kind: usize) -> (u32, Option<u32>) {
        let Degrees { least, most } = self.wanted[kind];
        (least, (most < u32::MAX - MOST_CELLS as u32).then_some(most))
    }

    /// Whether every placement on the free cells has the wanted numbers of pieces.
    fn wants_any_number(&self) -> bool {
        self.wanted.iter().enumerate().all(|(kind, wanted)| {
            wanted.least == 0 && self.free.iter().filter(|man| man.kind == kind).count() as u32 <= wanted.most
        })
    }

    /// Whether the board is a product that may have terms with too many pieces or too few.
    pub fn drops_terms(&self) -> bool {
        self.step == Step::Blocks && !self.wants_any_number()
    }
}

/// How a board gets its polynomial.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// The polynomial is 0, since the required pieces do not fit.
    Impossible,
    /// The board is so simple that its polynomial can be seen directly.
    ReadOff,
    /// The engines count the board, since it lies at the greatest depth allowed.
    Computed,
    /// The given pieces are placed. There is one branch.
    Given,
    /// The sum of the branches: first the cell is closed, and then it holds each kind that it allows.
    Split(Cell),
    /// The product of the branches.
    Blocks,
    /// Inclusion and exclusion. The one branch is the forbidden board.
    Forbidden(Rectangle),
}

/// An edge of the tree. Its value is the variables of `placed`, times the polynomial of `node` to the power
/// `copies`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Branch {
    pub node: usize,
    pub placed: Vec<Man>,
    /// The cell of a split, the cells of the given pieces, or the first cell of each copy of a block.
    pub cells: Vec<Cell>,
    pub copies: u32,
    pub occurrence: Occurrence,
}

/// Whether a board is new, or has appeared before in the same place or in a shifted one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Occurrence {
    First,
    Again,
    Shifted,
}

/// Computes the chess polynomial by cell decomposition, and keeps every step so that it can be shown.
///
/// ```
/// use bezzel::{Options, Outline, Problem, Variables, explain};
///
/// let problem = Problem::parse("2x3", "rooks bishops")?;
/// let answer = explain(&problem, &Outline::default().with_cell("a1")?, &Options::default())?;
/// assert_eq!(answer.polynomial.coefficient(&[1, 1]), 4u32.into());
///
/// let text = answer.write(&Variables::of(problem.pieces()), false)?;
/// assert!(text.ends_with("= 1 + 6r + 6b + 6r^2 + 4rb + 11b^2 + 6b^3 + b^4"));
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// Fails if the board has more than 1,024 cells or the tree more than 500 boards, if no piece may stand on
/// a cell that is named, if an engine is forced, or if the problem counts symmetry classes or chequerings.
/// Otherwise it fails as [`polynomial`] does.
pub fn explain(problem: &Problem, outline: &Outline, options: &Options) -> Result<Explanation> {
    check_applies(problem, options)?;
    let problem = &*super::optimum::with_optimum_resolved(problem, options)?;
    let budget = &options.budget;
    let compiled = compile(problem, Counted::EveryKind, budget)?;
    let tree = grow::tree(problem, &compiled, outline, budget)?;
    let (cut, sums) = (tree.cut, tree.sums.clone());
    let nodes = sums::evaluate(tree, budget)?;
    let polynomial = nodes[0].polynomial.clone();
    let verification =
        if options.verify { verify(problem, &polynomial, cut, options)? } else { Verification::NotAsked };
    Ok(Explanation {
        polynomial,
        cut,
        verification,
        problem: problem.clone(),
        is_worksheet: outline.is_worksheet,
        nodes,
        sums,
    })
}

fn check_applies(problem: &Problem, options: &Options) -> Result<()> {
    let geometry = &problem.board.geometry;
    if problem.equivalence.distinct {
        let cause = phrase!["`explain` counts every placement, so it cannot take ", field("distinct")];
        Err(Complaint::new(cause).mend("leave it out, or use `symmetry` or `poly`").into())
    } else if problem.equivalence.chequered {
        let cause = phrase!["`explain` works on one board, so it cannot take ", field("chequered")];
        Err(Complaint::new(cause).mend("leave it out, or use `poly`").into())
    } else if problem.weights.is_some() {
        let cause = phrase!["`explain` counts each placement once, so it cannot take ", field("weights")];
        Err(Complaint::new(cause).mend("leave it out, or use `poly`").into())
    } else if let Some(engine) = options.engine {
        let cause = format!("`explain` works by cell decomposition, so it cannot use the {engine} engine");
        Err(Complaint::new(cause)
            .about("engine")
            .mend(phrase![leave_out(field("engine")), ", or use `poly`"])
            .into())
    } else if geometry.drawn_size() > MOST_CELLS {
        let cause = format!(
            "the board is too large to explain: it is {geometry}, and the limit is {MOST_CELLS} cells"
        );
        Err(Complaint::new(cause).about("board").mend("use `poly` for the polynomial alone").past_limit())
    } else {
        Ok(())
    }
}

fn verify(
    problem: &Problem,
    answer: &Polynomial,
    cut: Option<u32>,
    options: &Options,
) -> Result<Verification> {
    let first = "the cell decomposition".to_owned();
    let other = polynomial(problem, options)?;
    if other.polynomial != *answer {
        return Err(Error::Disagreement(format!("{first} and the planner give different polynomials")));
    }
    Ok(match other.verification {
        Verification::Agreed { second, .. } => Verification::Agreed { first, second },
        // The planner is an independent check only if it counted none of the tree's boards.
        _ if cut.is_none() => Verification::Agreed { first, second: "the planner".into() },
        unavailable => unavailable,
    })
}
