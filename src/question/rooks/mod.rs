//! Rook theory: what follows from the numbers of ways to put k peaceful rooks on a board.

mod factorial;
mod ferrers;
mod q_analogues;
#[cfg(test)]
mod tests;

use num_bigint::{BigInt, BigUint};

use super::hits::hit_numbers;
use super::{Options, Verification, polynomial};
use crate::error::{Complaint, Error, Result, field, leave_out, phrase};
use crate::problem::limits::exceeded;
use crate::problem::{Equivalence, Mark, Orthodox, Problem, Quota, Rule};
use factorial::FactorialPolynomial;
use ferrers::Ferrers;

/// The longest side of a board. The hit numbers of that square have some five thousand digits each.
const LONGEST_SIDE: usize = 2000;
/// The longest side for the q-analogues, whose work grows with its fourth power.
const LONGEST_SIDE_FOR_Q: usize = 64;

/// The answer of [`rooks`] and [`q_rooks`]. A polynomial is a list of its coefficients, the lowest power first.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RookTheory {
    /// The side n of the smallest square that holds the board as it is written, closed cells included.
    pub side: usize,
    /// The number r(k) of ways to put k rooks on the board, from k = 0 to the most that fit.
    pub rook_numbers: Vec<BigUint>,
    /// For k from 0 to n, the ways to put n rooks on the square with exactly k of them on the board.
    pub hit_numbers: Vec<BigUint>,
    /// The factors of the sum of r(k)·x(x - 1)…(x - n + k + 1), each with its exponent. They are monic. Linear
    /// factors come first; any other may be reducible if its degree or its coefficients are large.
    pub factorial_polynomial: Vec<(Vec<BigInt>, usize)>,
    /// The strictly increasing heights of the columns of a Ferrers board with these rook numbers, if any has them.
    pub increasing_board: Option<Vec<u64>>,
    /// How many Ferrers boards with no empty column have these rook numbers.
    pub equivalent_boards: BigUint,
    /// The q-analogues, if they were asked for by [`q_rooks`].
    pub q: Option<QAnalogues>,
    /// Whether a second method confirmed the rook numbers.
    pub verification: Verification,
}

/// The polynomials in q of Garsia and Remmel, "Q-counting rook configurations and a formula of Frobenius" (1986).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct QAnalogues {
    /// For each k, the sum over the placements of k rooks of q to the number of cells that they leave. The columns rise
    /// from left to right, and a rook cancels its own cell and those below it and to its right.
    pub rook_numbers: Vec<Vec<BigUint>>,
    /// For k from 0 to n, the coefficient of x^k in the sum over j of R(j)·\[n - j\]!·(x - q^n)…(x - q^(n-j+1)), where
    /// R(j) is a q-rook number. They add up to \[n\]!.
    pub hit_numbers: Vec<Vec<BigUint>>,
}

/// Finds the rook numbers of a board, its hit numbers, its factorial polynomial, and the Ferrers boards that have the
/// same rook numbers. The problem's army must be `rooks`.
///
/// ```
/// use bezzel::{Options, Problem, rooks};
///
/// let theory = rooks(&Problem::parse("ferrers:1,2,2,4", "rooks")?, &Options::default())?;
/// assert_eq!(theory.rook_numbers, [1u8, 9, 19, 8].map(Into::into));
/// assert_eq!(theory.hit_numbers, [0u8, 2, 14, 8, 0].map(Into::into));
/// assert_eq!(theory.increasing_board, Some(vec![2, 3, 4]));
/// assert_eq!(theory.equivalent_boards, 4u8.into());
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// Fails unless the problem is one of any number of peaceful rooks, on open and closed cells in rows and columns. It also
/// fails past a side of 2,000, and otherwise as [`polynomial`] does.
pub fn rooks(problem: &Problem, options: &Options) -> Result<RookTheory> {
    let side = checked_side(problem, LONGEST_SIDE, "rook theory")?;
    let (budget, ferrers) = (&options.budget, Ferrers::with_lines_sorted(problem));
    let by_heights = ferrers.as_ref().map(|board| board.rook_numbers(budget)).transpose()?;
    let (rook_numbers, verification) = match by_heights {
        Some(numbers) if !options.verify && options.engine.is_none() => (numbers, Verification::NotAsked),
        Some(numbers) => {
            let (counted, _) = by_engines(problem, &Options { verify: false, ..options.clone() })?;
            let [first, second] = ["the recurrence of a Ferrers board", "a count"].map(String::from);
            if counted != numbers {
                return Err(Error::Disagreement(format!("{first} and {second} give different rook numbers")));
            }
            (
                numbers,
                if options.verify { Verification::Agreed { first, second } } else { Verification::NotAsked },
            )
        }
        None => by_engines(problem, options)?,
    };
    let factorial = match &ferrers {
        Some(board) => FactorialPolynomial::of_ferrers_board(board, rook_numbers.len() - 1, side),
        None => FactorialPolynomial::of(&rook_numbers, side, budget)?,
    };
    Ok(RookTheory {
        side,
        hit_numbers: hit_numbers(&rook_numbers, [side, side], budget)?,
        rook_numbers,
        increasing_board: factorial.increasing_board(),
        equivalent_boards: factorial.equivalent_boards(),
        factorial_polynomial: factorial.factors(),
        q: None,
        verification,
    })
}

/// As [`rooks`], with the q-rook and q-hit numbers. The board must be a Ferrers board, which may be turned or reflected.
///
/// ```
/// use bezzel::{Options, Problem, q_rooks};
///
/// let q = q_rooks(&Problem::parse("ferrers:2,2,3", "rooks")?, &Options::default())?.q.unwrap();
/// assert_eq!(q.rook_numbers[2], [0u8, 2, 4, 3, 1].map(Into::into));
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// Fails on any other board, past a side of 64, and otherwise as [`rooks`] does.
pub fn q_rooks(problem: &Problem, options: &Options) -> Result<RookTheory> {
    let side = checked_side(problem, LONGEST_SIDE_FOR_Q, "the q-analogues")?;
    let board = Ferrers::as_written(problem).ok_or_else(|| not_ferrers(problem))?;
    let q = QAnalogues::of(&board, side, &options.budget)?;
    Ok(RookTheory { q: Some(q), ..rooks(problem, options)? })
}

fn by_engines(problem: &Problem, options: &Options) -> Result<(Vec<BigUint>, Verification)> {
    let answer = polynomial(problem, options)?;
    Ok((answer.polynomial.terms().map(|(_, ways)| ways.clone()).collect(), answer.verification))
}

fn not_ferrers(problem: &Problem) -> Error {
    let (fault, mend) = match Ferrers::with_lines_sorted(problem) {
        Some(Ferrers { heights }) => {
            let heights = Vec::from_iter(heights.iter().map(usize::to_string)).join(",");
            (
                "its rows or columns are out of order",
                phrase![format!("in order they make `ferrers:{heights}`")],
            )
        }
        None => ("two of its rows each have a cell in a column that the other lacks", leave_out(field("q"))),
    };
    let cause = format!("the q-analogues are defined for Ferrers boards, and this is none: {fault}");
    Complaint::new(cause).about("board").mend(mend).into()
}

/// The side of the smallest square that holds the board, if the problem is a board of rook theory and that side is
/// within the limit for this `subject`.
fn checked_side(problem: &Problem, longest: usize, subject: &str) -> Result<usize> {
    let (board, geometry) = (&problem.board, &problem.board.geometry);
    let are_rooks = matches!(&problem.army[..], [kind] if kind.piece.orthodox() == Some(Orthodox::Rook) && kind.quota == Quota::ANY);
    let is_plain = (problem.is_about_attacks_alone() && problem.rules.list == [Rule::Peace])
        && problem.equivalence == Equivalence::default();
    let (at_fault, cause, mend) = if !geometry.is_rectangle() || geometry.is_twisted() {
        ("board", "rows and columns that cross once", "`poly` counts rooks on any board")
    } else if board.tally(|mark| mark == Mark::Wall) > 0 {
        ("board", "a board without walls, which would cut its lines", "`poly` counts rooks among walls")
    } else if !problem.given.is_empty() {
        ("board", "a board with no piece on it", "close the row and the column of each piece instead")
    } else if !are_rooks || !is_plain {
        ("army", "any number of peaceful rooks, and no other rule", "write `rooks`, with no number")
    } else {
        let side = geometry.rows().max(geometry.columns());
        let too_large = || Complaint::new(format!("the board is too large for {subject}")).about("board");
        return if side > longest {
            Err(exceeded(too_large(), longest, "rows or columns"))
        } else {
            Ok(side)
        };
    };
    Err(Complaint::new(format!("rook theory is about {cause}")).about(at_fault).mend(mend).into())
}
