//! The cases of a cover by riders as clauses, so that a SAT solver can write a proof of each.
//!
//! A case is a frame. Its clauses fix the frame's lines, and limit the waste of three sets of targets: the border of the box,
//! its columns, and its rows. A line's gain g is the number of the set's targets on it, and a target's excess is its number of
//! occupied lines less 1. For any threshold c of each family, k pieces that cover the set X have
//!
//! ```text
//! Σ excess + Σ c · deficit + Σ (c − g) over the occupied lines = Σ c · k − |X|.
//! ```
//!
//! The threshold is the least gain among a best choice of lines. A line with g > c is counted as wasting g − c if it is empty, so that no
//! term is negative.

use super::{Frame, RiderCover};
use crate::algebra::Degrees;
use crate::error::Result;
use crate::model::{Clauses, Cnf, Literal, Unary, variable};
use crate::run::Budget;

/// The variables that the cases share, and the frames.
pub(crate) struct CaseClauses<'a> {
    problem: &'a RiderCover,
    pieces: usize,
    frames: Vec<Frame>,
    /// For each line, whether it is occupied.
    occupied: Vec<Literal>,
    /// For each family, its deficit in unary.
    deficits: Vec<Vec<Literal>>,
    /// For each target, in unary, how many occupied lines it has beyond the first.
    excesses: Vec<Vec<Literal>>,
}

/// The unary digits of the number of these literals that hold, from the first to the last that is named.
fn digits(clauses: &mut Clauses, literals: &[Literal], first: usize, last: usize) -> Result<Vec<Literal>> {
    let terms = Vec::from_iter(literals.iter().map(|&literal| Unary::new(vec![literal])));
    let sum = Unary::sum(
        clauses,
        &terms,
        &[Degrees { least: first as u32, most: last.min(literals.len()).max(first) as u32 - 1 }],
    )?;
    Ok((first..=last).map(|bound| sum.at_least(bound)).collect())
}

fn at_most(clauses: &mut Clauses, terms: &[Unary], most: usize) -> Result<()> {
    Unary::confine(clauses, terms, &[Degrees { least: 0, most: most as u32 }], &[crate::model::TRUE])
}

impl<'a> CaseClauses<'a> {
    /// Adds to a formula what its cases share, for at most so many pieces. There must be at least one piece.
    pub fn new(problem: &'a RiderCover, pieces: usize, clauses: &mut Clauses) -> Result<Self> {
        let incidence = &problem.incidence;
        let mut counts = Vec::new();
        for points in incidence.points_on_lines() {
            let slots = Vec::from_iter(points.iter().filter_map(|&point| problem.slots[point]).map(variable));
            counts.push(digits(clauses, &slots, 1, 2)?);
        }
        let occupied: Vec<Literal> = counts.iter().map(|digits| digits[0]).collect();
        let mut deficits = Vec::new();
        for lines in &incidence.families {
            // The lines of a family hold the pieces between them.
            at_most(clauses, &Vec::from_iter(counts[lines.clone()].iter().cloned().map(Unary::new)), pieces)?;
            let enough = digits(clauses, &occupied[lines.clone()], 1, pieces)?;
            deficits.push(enough.iter().rev().map(|digit| -digit).collect());
        }
        let mut excesses = Vec::new();
        for (lines, &is_target) in incidence.lines_through.iter().zip(&problem.is_target) {
            let lines = Vec::from_iter(lines.iter().map(|&line| occupied[usize::from(line)]));
            excesses.push(if is_target { digits(clauses, &lines, 2, lines.len())? } else { Vec::new() });
            is_target.then(|| clauses.clause(&lines)).transpose()?;
        }
        Ok(Self { problem, pieces, frames: Frame::all(incidence, pieces), occupied, deficits, excesses })
    }

    pub fn len(&self) -> usize {
        self.frames.len()
    }

    /// The clauses of a case, whose own variables follow so many shared ones.
    pub fn case(&self, case: usize, variables: Literal, budget: &Budget) -> Result<Cnf> {
        let (frame, incidence) = (&self.frames[case], &self.problem.incidence);
        let mut clauses = Clauses::new(variables as usize, variables as usize, budget)?;
        let mut is_margin = vec![false; incidence.lines()];
        for (family, lines) in incidence.families[..2].iter().enumerate() {
            for line in frame.margins(family, lines.clone()) {
                is_margin[line] = true;
                clauses.clause(&[self.occupied[line]])?;
            }
            frame.0[family].iter().flatten().try_for_each(|&line| clauses.clause(&[-self.occupied[line]]))?;
        }
        for sides in [&[0][..], &[1], &[0, 1]] {
            let is_in_set = |&point: &usize| {
                let lines = [0, 1].map(|family| usize::from(incidence.lines_through[point][family]));
                self.problem.is_target[point]
                    && lines.iter().all(|&line| !is_margin[line])
                    && sides.iter().any(|&side| frame.0[side].is_some_and(|ends| ends.contains(&lines[side])))
            };
            let set = Vec::from_iter((0..self.excesses.len()).filter(is_in_set));
            if !self.limit_waste(&set, frame, &is_margin, &mut clauses)? {
                break;
            }
        }
        Ok(clauses.finish())
    }

    /// Returns false if even the best lines cannot cover the set.
    fn limit_waste(
        &self,
        set: &[usize],
        frame: &Frame,
        is_margin: &[bool],
        clauses: &mut Clauses,
    ) -> Result<bool> {
        let incidence = &self.problem.incidence;
        let mut gains = vec![0; incidence.lines()];
        set.iter()
            .flat_map(|&point| &incidence.lines_through[point])
            .for_each(|&line| gains[usize::from(line)] += 1);
        let mut terms = Vec::from_iter(set.iter().map(|&point| Unary::new(self.excesses[point].clone())));
        let (mut supply, mut demand) = (0, set.len());
        for (family, lines) in incidence.families.iter().enumerate() {
            let is_end =
                |line: &usize| frame.0.get(family).into_iter().flatten().any(|ends| ends.contains(line));
            let free = Vec::from_iter(lines.clone().filter(|line| !is_end(line) && !is_margin[*line]));
            let margins = lines.clone().filter(|&line| is_margin[line]).count();
            let mut sorted = Vec::from_iter(free.iter().map(|&line| gains[line]));
            sorted.sort_unstable();
            let threshold: usize =
                sorted.iter().rev().nth((self.pieces - margins).saturating_sub(1)).copied().unwrap_or(0);
            supply += threshold * self.pieces;
            demand += threshold * margins;
            let deficit =
                self.deficits[family].iter().flat_map(|&digit| std::iter::repeat_n(digit, threshold));
            terms.push(Unary::new(deficit.collect()));
            for line in free {
                let wastes = if gains[line] > threshold { -self.occupied[line] } else { self.occupied[line] };
                supply += gains[line].saturating_sub(threshold);
                terms.push(Unary::new(vec![wastes; gains[line].abs_diff(threshold)]));
            }
        }
        match supply.checked_sub(demand) {
            Some(slack) => at_most(clauses, &terms, slack).map(|()| true),
            None => clauses.clause(&[]).map(|()| false),
        }
    }
}
