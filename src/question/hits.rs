//! The hit polynomial of rook theory (Kaplansky and Riordan, "The problem of the rooks and its applications",
//! 1946), which counts permutations by their number of forbidden positions.

use num_bigint::{BigInt, BigUint};

use super::{ChessPolynomial, Options, polynomial};
use crate::error::{Complaint, Phrase, Result, field, phrase};
use crate::problem::{Board, Equivalence, Mark, Orthodox, Problem, Quota, Rule};
use crate::run::Budget;

/// Computes the hit polynomial. Take the placements of as many non-attacking rooks as fit on the whole
/// rectangle, closed cells included. The coefficient of x^j is the number of them that have exactly j rooks
/// on closed cells.
///
/// If there are r(k) ways to put k rooks on the closed cells, the polynomial is the sum over k of r(k)·(x -
/// 1)^k times the number of ways to place the remaining rooks anywhere.
///
/// ```
/// use bezzel::{Options, Problem, hits};
///
/// let fixed_points = hits(&Problem::parse("#../.#./..#", "rooks".into())?, &Options::default())?.polynomial;
/// assert_eq!([0, 1, 2, 3].map(|hits| fixed_points.coefficient(&[hits])), [2u8, 3, 0, 1].map(Into::into));
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// Fails unless the problem is one of peaceful rooks on a rectangle without walls, and otherwise as
/// [`polynomial`] does.
pub fn hits(problem: &Problem, options: &Options) -> Result<ChessPolynomial> {
    check_applies(problem)?;
    let (board, geometry) = (&problem.board, &problem.board.geometry);
    let lines = |axis: usize| {
        let mut lines: Vec<i64> =
            problem.given.iter().map(|man| geometry.position(man.cell).0[axis]).collect();
        lines.sort_unstable();
        lines.dedup();
        lines
    };
    // The given rooks use up their rows and columns.
    let taken = [0, 1].map(lines);
    let mut closed = Problem { given: Vec::new(), targets: None, ..problem.clone() };
    closed.army[0].quota = Quota::ANY;
    closed.board = board.map_marks(|mark| if mark == Mark::Closed { Mark::Open } else { Mark::Closed });
    if !problem.given.is_empty() && !board.is_uniform() {
        let is_taken =
            |cell| (0..2).any(|axis| taken[axis].binary_search(&geometry.position(cell).0[axis]).is_ok());
        let marks =
            geometry.cells().map(|cell| if is_taken(cell) { Mark::Closed } else { closed.board.mark(cell) });
        closed.board = Board::drawn(geometry.clone(), marks.collect());
    }
    let mut answer = polynomial(&closed, options)?;
    let mut numbers = Vec::new();
    if taken.iter().all(|lines| lines.len() == problem.given.len()) {
        let sides = [geometry.rows(), geometry.columns()].map(|side| side - problem.given.len());
        let rook_numbers = Vec::from_iter(answer.polynomial.terms().map(|(_, ways)| ways.clone()));
        numbers = hit_numbers(&rook_numbers, sides, &options.budget)?;
    }
    answer.polynomial = (0..).zip(numbers).map(|(hits, ways)| (vec![hits], ways)).collect();
    Ok(answer)
}

/// The full placements on a rectangle with these sides, by their number of rooks on some cells, from none to all. The
/// cells have these rook numbers.
pub(super) fn hit_numbers(
    rook_numbers: &[BigUint],
    sides: [usize; 2],
    budget: &Budget,
) -> Result<Vec<BigUint>> {
    let (shorter, longer) = (sides[0].min(sides[1]), sides[0].max(sides[1]));
    let (mut sum, mut others) = (Vec::<BigInt>::new(), BigUint::from(1u8));
    // Horner's rule in x - 1.
    for k in (0..=shorter).rev() {
        budget.check()?;
        if let Some(ways) = rook_numbers.get(k) {
            sum.insert(0, (ways * &others).into());
            for power in 1..sum.len() {
                let (lower, higher) = sum.split_at_mut(power);
                lower[power - 1] -= &higher[0];
            }
        }
        others *= longer - k + 1;
    }
    sum.resize(shorter + 1, BigInt::ZERO);
    Ok(sum.into_iter().map(|ways| BigUint::try_from(ways).expect("a count is not negative")).collect())
}

/// Refuses a problem that has no hit polynomial.
fn check_applies(problem: &Problem) -> Result<()> {
    let (board, geometry) = (&problem.board, &problem.board.geometry);
    let full = geometry.rows().min(geometry.columns()) as u64;
    let (at_fault, cause, mend): (_, _, Phrase) = match &problem.army[..] {
        [kind] if kind.piece.orthodox() != Some(Orthodox::Rook) => {
            (Some("army"), "rooks alone", "write `rooks`".into())
        }
        [kind] if !kind.quota.contains(full) || problem.unknown.is_some() => {
            (Some("army"), "a rook on every row or every column", "write `rooks`, with no number".into())
        }
        [] | [_, _, ..] => (Some("army"), "rooks alone", "write `rooks`".into()),
        _ if !geometry.is_rectangle()
            || geometry.is_twisted()
            || board.tally(|mark| mark == Mark::Wall) > 0 =>
        {
            (Some("board"), "a rectangle without walls", "mark the forbidden cells with `#`".into())
        }
        _ if problem.rules.list != [Rule::Peace] || problem.regions.is_some() => {
            let at_fault = if problem.rules.list == [Rule::Peace] { "regions" } else { "rule" };
            (
                Some(at_fault),
                "no rule but peace",
                phrase!["leave out ", field("rule"), " and ", field("regions")],
            )
        }
        _ if !problem.restrictions.is_empty() || problem.weights.is_some() => (
            None,
            "plain rooks, with no quota, clue or weight",
            "leave those out; close the cells that are forbidden".into(),
        ),
        _ if problem.equivalence != Equivalence::default() => {
            (None, "every placement, not their classes", "leave out the symmetry options".into())
        }
        _ => return Ok(()),
    };
    let complaint = Complaint::new(format!("hits are counted for {cause}")).mend(mend);
    Err(Complaint { field: at_fault, ..complaint }.into())
}
