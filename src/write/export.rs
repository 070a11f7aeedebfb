//! Formulas and graphs as text: DIMACS CNF, DIMACS edges, and DOT.

use std::fmt::{self, Display, Formatter};

use crate::model::Slot;
use crate::model::{Cnf, Literal, variable};
use crate::problem::{Man, Problem, Quota, Score};
use crate::question::{Body, Claim, Export, Split};

const INDEPENDENT: &str = "Placements are independent sets. The army's numbers are not in the graph.";

impl Display for Export {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { problem, men, .. } = self;
        let mark = if matches!(self.body, Body::Dot(_)) { "//" } else { "c" };
        comment(f, mark, statement(problem))?;
        if !matches!(self.body, Body::Cnf(_)) {
            comment(f, mark, INDEPENDENT)?;
            if self.has_implied_covers {
                comment(
                    f,
                    mark,
                    "Nor is the need for a piece on each line or region, which those numbers imply.",
                )?;
            }
            if !problem.given.is_empty() {
                comment(f, mark, "Nor are the given pieces: a placement holds each vertex marked as given.")?;
            }
        }
        match &self.body {
            Body::Cnf(cnf) => {
                comment(f, "c", "There is one solution for each placement.")?;
                legend(f, problem, men)?;
                formula(f, cnf)?;
                // These lines are read by the solvers of the Model Counting Competition.
                weights(problem, men).try_for_each(|(own, weight)| {
                    writeln!(f, "c p weight {own} {weight} 0\nc p weight -{own} 1 0")
                })
            }
            Body::Graph(edges) => {
                legend(f, problem, men)?;
                writeln!(f, "p edge {} {}", men.len(), edges.len())?;
                weights(problem, men).try_for_each(|(vertex, weight)| writeln!(f, "n {vertex} {weight}"))?;
                edges.iter().try_for_each(|&[a, b]| writeln!(f, "e {} {}", variable(a), variable(b)))
            }
            Body::Dot(edges) => {
                writeln!(f, "graph conflicts {{")?;
                for (slot, &man) in (0..).zip(men) {
                    let label = one_line(name(problem, man)).replace('\\', r"\\").replace('"', "\\\"");
                    writeln!(f, "  {} [label=\"{label}\"];", variable(slot))?;
                }
                weights(problem, men)
                    .try_for_each(|(vertex, weight)| writeln!(f, "  {vertex} [weight={weight}];"))?;
                edges.iter().try_for_each(|&[a, b]| writeln!(f, "  {} -- {};", variable(a), variable(b)))?;
                writeln!(f, "}}")
            }
        }
    }
}

impl Display for Claim<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.better {
            [] => {
                comment(f, "c", statement(self.shape))?;
                comment(f, "c", "No number would be better, so this formula is a plain contradiction.")?;
            }
            [only] => {
                comment(f, "c", "This formula is satisfiable exactly if this problem has a placement:")?;
                comment(f, "c", statement(only))?;
            }
            several => {
                comment(
                    f,
                    "c",
                    "This formula is satisfiable exactly if one of these problems has a placement.",
                )?;
                comment(f, "c", "Each follows the variable that selects it.")?;
                for (selector, problem) in (variable(self.cnf.slots)..).zip(several) {
                    comment(f, "c", format_args!("{selector} {}", statement(problem)))?;
                }
            }
        }
        let Some(Split { selectors, variables, length }) = &self.split else {
            legend(f, self.shape, &self.men)?;
            return formula(f, &self.cnf);
        };
        comment(
            f,
            "c",
            "It is split into cases, by the first and last empty row and column, up to symmetry.",
        )?;
        comment(
            f,
            "c",
            format_args!("The last clause has the {} variables that select a case.", selectors.len()),
        )?;
        legend(f, self.shape, &self.men)?;
        writeln!(f, "p cnf {variables} {length}")?;
        clauses(f, &self.cnf)
    }
}

/// The problem in words, with its score.
fn statement(problem: &Problem) -> String {
    let number = |range: Quota| match range {
        Quota { least, most } if least == most => least.to_string(),
        Quota { least, most: u64::MAX } => format!("at least {least}"),
        Quota { least, most } => format!("{least} to {most}"),
    };
    match (problem.rules.score, problem.summands()) {
        (Some(Score { occupied, squares }), _) => {
            format!(
                "{problem}; {} squares {}attacked",
                number(squares),
                if occupied { "occupied or " } else { "" }
            )
        }
        (_, Some((_, total))) => format!("{problem}; the weights add up to {}", number(total)),
        _ => problem.to_string(),
    }
}

/// The number of each slot with its weight, if there are weights to multiply.
fn weights(problem: &Problem, men: &[Man]) -> impl Iterator<Item = (Literal, u64)> {
    let of_cell = problem.factors().into_iter();
    of_cell.flat_map(move |of_cell| (0..).map(variable).zip(men.iter().map(|man| of_cell[man.cell.0])))
}

fn one_line(text: impl Display) -> String {
    text.to_string().replace(char::is_control, " ")
}

fn comment(f: &mut Formatter<'_>, mark: &str, text: impl Display) -> fmt::Result {
    writeln!(f, "{mark} {}", one_line(text))
}

fn name(problem: &Problem, man: Man) -> String {
    let given = if problem.given.binary_search(&man).is_ok() { ", given" } else { "" };
    format!("{} on {}{given}", problem.army[man.kind].piece.name(), problem.board.geometry.square(man.cell))
}

/// A comment for each slot, with its number.
fn legend(f: &mut Formatter<'_>, problem: &Problem, men: &[Man]) -> fmt::Result {
    let line =
        |(slot, &man): (Slot, _)| comment(f, "c", format_args!("{} {}", variable(slot), name(problem, man)));
    (0..).zip(men).try_for_each(line)
}

fn formula(f: &mut Formatter<'_>, cnf: &Cnf) -> fmt::Result {
    write!(f, "p cnf {} {}\nc p show ", cnf.variables, cnf.length)?;
    (0..cnf.slots).try_for_each(|slot| write!(f, "{} ", variable(slot)))?;
    writeln!(f, "0")?;
    clauses(f, cnf)
}

fn clauses(f: &mut Formatter<'_>, cnf: &Cnf) -> fmt::Result {
    cnf.clauses().try_for_each(|clause| {
        clause.iter().try_for_each(|literal| write!(f, "{literal} ")).and_then(|()| writeln!(f, "0"))
    })
}
