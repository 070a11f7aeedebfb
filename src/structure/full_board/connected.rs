//! Connected sets of rooks, by the exponential formula.
//!
//! A placement is a bipartite graph on the rows and the columns, and it is connected if its edges are. The graphs on
//! i rows and j columns number 2^ij. Sorting them by the component of the first row gives a recurrence for the
//! connected ones, in time that grows as the square of the cells.

use num_bigint::BigUint;

use crate::algebra::Polynomial;
use crate::error::Result;
use crate::problem::{Mark, Problem, Rule};
use crate::run::Budget;
use crate::structure::{Offer, Task};

/// The steps for one term of the recurrence, beside one for each word. A rough, hand-set value.
const STEPS_PER_TERM: f64 = 100.0;

pub(super) fn offer<'a>(task: &Task<'a>) -> Option<Offer<'a>> {
    let (problem @ Problem { board, rules, given, targets, restrictions, .. }, budget) =
        (task.problem, task.budget);
    let suits = (problem.is_about_attacks_alone() && !task.counts(0) && rules.has(Rule::Connected))
        && rules
            .list
            .iter()
            .all(|rule| matches!(rule, Rule::Connected | Rule::Cover | Rule::Guard | Rule::Any))
        && (board.tally(|mark| mark != Mark::Open) == 0 && restrictions.only.is_none())
        && (given.is_empty() && targets.is_none());
    let (rows, columns, cells) =
        (board.geometry.rows(), board.geometry.columns(), board.geometry.size() as f64);
    let is_wanted = move |i: usize, j: usize| {
        // A lone rook is the only piece of a connected set that no other attacks.
        !(rules.want_covers() && i < rows && j < columns || rules.has(Rule::Guard) && i + j == 2)
    };
    let count = move || {
        let binomials = pascal(rows.max(columns));
        let mut sum = BigUint::ZERO;
        for (i, row) in connected_graphs(rows, columns, &binomials, budget)?.into_iter().enumerate() {
            for (j, graphs) in row.into_iter().enumerate().skip(1).filter(|&(j, _)| is_wanted(i, j)) {
                sum += graphs * &binomials[rows][i] * &binomials[columns][j];
            }
        }
        Ok(Some(Polynomial::monomial(vec![0], sum)))
    };
    let reason = "the rooks are the edges of a connected graph on some rows and columns";
    let cost = cells * cells / 6.0 * (STEPS_PER_TERM + cells / 64.0);
    suits.then(|| Offer::new("the exponential formula", reason.into(), cost, count))
}

fn pascal(last: usize) -> Vec<Vec<BigUint>> {
    let next = |row: &Vec<BigUint>| {
        let inner = row.windows(2).map(|two| &two[0] + &two[1]);
        Some([1u8.into()].into_iter().chain(inner).chain([1u8.into()]).collect())
    };
    std::iter::successors(Some(vec![1u8.into()]), next).take(last + 1).collect()
}

/// At [i][j], the connected graphs on i labelled rows, at least one, and j labelled columns.
fn connected_graphs(
    rows: usize,
    columns: usize,
    binomials: &[Vec<BigUint>],
    budget: &Budget,
) -> Result<Vec<Vec<BigUint>>> {
    let (cells, longer) = (rows as f64 * columns as f64, rows.max(columns) as f64);
    let _lease = budget.lease((cells * (64.0 + cells / 16.0) + longer.powi(3) / 8.0) as usize)?;
    let mut graphs: Vec<Vec<BigUint>> = vec![Vec::new()];
    for i in 1..=rows {
        graphs.push(Vec::new());
        for j in 0..=columns {
            budget.check()?;
            let mut disconnected = BigUint::ZERO;
            let is_transpose = (1..i).contains(&j) && i <= columns;
            for (a, row) in graphs.iter().enumerate().skip(1).filter(|_| !is_transpose) {
                let terms = row.iter().zip(&binomials[j]).enumerate();
                let sum: BigUint =
                    terms.map(|(b, (component, ways))| (component * ways) << ((i - a) * (j - b))).sum();
                disconnected += sum * &binomials[i - 1][a - 1];
            }
            let own = if is_transpose {
                graphs[j][i].clone()
            } else {
                (BigUint::from(1u8) << (i * j)) - disconnected
            };
            graphs[i].push(own);
        }
    }
    Ok(graphs)
}
