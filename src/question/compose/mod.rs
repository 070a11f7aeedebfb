//! Composes a puzzle: given pieces, the *clues*, that leave exactly one solution.
//!
//! A solution is chosen at random, and all its pieces are given. They are then taken away in a random order, each unless
//! a second solution would appear. A clue that was needed once stays needed as others go, so one round leaves none that
//! is needless. The search for the fewest clues, in `fewest`, is over all the solutions.

mod fewest;
mod solutions;
#[cfg(test)]
mod tests;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

use super::list::Domain;
use super::optimum::with_optimum_resolved;
use super::{Options, Placement, Verification, count};
use crate::algebra::Random;
use crate::engine::Found;
use crate::error::{Complaint, Error, Result, field, leave_out};
use crate::model::{Counted, Part, Slot};
use crate::problem::{Man, Piece, Problem};
use fewest::Fewest;
use solutions::Solutions;

/// A solution is steered through so many random slots at most, or until so many searches for one have been given up.
/// Hand-set. They decide the puzzle that a seed gives.
const MOST_STEERING_SLOTS: usize = 32;
const MOST_GIVEN_UP: usize = 2;

/// How few clues a puzzle is to have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Clues {
    /// None can be taken away.
    #[default]
    Minimal,
    /// No puzzle of the problem has fewer, whatever its solution.
    Fewest,
}

/// The answer of [`compose`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Puzzle {
    /// The pieces that were added to those that the problem gives already.
    pub clues: Placement,
    /// All the given pieces. Its [problem](Placement::problem) is the puzzle, which has exactly one placement.
    pub given: Placement,
    /// That placement.
    pub solution: Placement,
    /// No puzzle of the problem has fewer clues than this.
    pub at_least: usize,
    /// Why the search for the fewest clues stopped before it was over. The puzzle is then the best that was found.
    pub stopped: Option<Error>,
    /// Whether a count confirmed that there is one solution.
    pub verification: Verification,
}

impl Puzzle {
    /// Whether it is proved that no puzzle of the problem has fewer clues.
    pub fn is_proved(&self) -> bool {
        self.clues.men.len() == self.at_least
    }

    /// How many pieces of each kind the solver has to place, without the kinds that have none.
    pub fn left_to_place(&self) -> Vec<(&Piece, u32)> {
        let problem = self.given.problem();
        let [all, given] = [&self.solution, &self.given].map(|own| problem.numbers_of(&own.men));
        let left = all.into_iter().zip(given).map(|(all, given)| all - given);
        problem.pieces().zip(left).filter(|&(_, left)| left > 0).collect()
    }
}

/// Finds given pieces that leave exactly one solution, none of them needless. The same seed gives the same puzzle,
/// on any number of threads. [`Options::engine`] does not apply.
///
/// ```
/// use bezzel::{Clues, Options, Problem, compose, count};
///
/// let options = Options::default();
/// let puzzle = compose(&Problem::parse("8x8", "8 queens")?, Clues::Fewest, 0, &options)?;
/// assert_eq!((puzzle.clues.pieces().len(), puzzle.is_proved()), (2, true));
/// assert_eq!(count(puzzle.given.problem(), &options)?.count, 1u8.into());
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// Fails if the problem has no solution, has weights, asks for classes, or is past a limit of [`list`](super::list). It also fails if the budget
/// is spent before there is any puzzle; after that, see [`Puzzle::stopped`].
pub fn compose(problem: &Problem, clues: Clues, seed: u64, options: &Options) -> Result<Puzzle> {
    problem.refuse_classes("is no single solution")?;
    if problem.weights.is_some() {
        let complaint = Complaint::new("a puzzle's solution does not depend on weights").about("weights");
        return Err(complaint.mend(leave_out(field("weights"))).into());
    }
    let budget = &options.budget.without_checkpoint();
    let options = &Options { budget: budget.clone(), engine: None, ..options.clone() };
    let problem = &*with_optimum_resolved(problem, options)?;

    // Under `fixed` a slot is an orbit of pieces, and any one of them gives the others.
    let Domain { model, given, pieces, lease: _lease, .. } =
        Domain::of(problem, Counted::EveryKind, &[], budget)?;
    let Part { model, origins, .. } = model.placing(&given).ok_or_else(|| no_solution(problem))?;
    let men_of =
        |slots: &[Slot]| pieces.of(&Vec::from_iter(slots.iter().map(|&slot| origins[slot as usize])));

    let (solutions, mut random) = (Solutions::of(&model, budget), Random::seed_from_u64(seed));
    let first = solutions.find(&[], None)?.ok_or_else(|| no_solution(problem))?;
    let solution = maximal(&solutions, steered(&solutions, first, &mut random)?)?;
    let mut best = Draft { clues: needed(&solutions, &solution, &mut random)?, solution };
    // A clue that is needed shows that the problem has a second solution.
    let mut at_least = best.clues.len().min(1);
    let stopped = match clues {
        Clues::Minimal => None,
        Clues::Fewest => Fewest::new(&solutions, &mut random).improve(&mut best, &mut at_least).err(),
    };

    let sorted = |mut men: Vec<Man>| {
        men.sort_unstable();
        men
    };
    let added = sorted(best.clues.iter().map(|&slot| men_of(&[slot])[0]).collect());
    let puzzle = Problem { given: sorted([&problem.given[..], &added].concat()), ..problem.clone() };
    let (given, solution) = (puzzle.start(), sorted([pieces.of(&given), men_of(&best.solution)].concat()));
    let solution = Placement::new(given.problem.clone(), solution).checked(&budget.unstoppable())?;
    let verification =
        if options.verify && stopped.is_none() { verify(&puzzle, options)? } else { Verification::NotAsked };
    Ok(Puzzle {
        clues: Placement::new(given.problem.clone(), added),
        given,
        solution,
        at_least,
        stopped,
        verification,
    })
}

/// Clues, and the only solution that has them.
struct Draft {
    clues: Vec<Slot>,
    solution: Vec<Slot>,
}

fn no_solution(problem: &Problem) -> Error {
    let (obeys, mend) = match problem.given.is_empty() {
        true => ("obeys the rules", "change the army or the rules"),
        false => (
            "has the given pieces and obeys the rules",
            "move the given pieces, or change the army or the rules",
        ),
    };
    let cause = format!("there is no solution to make a puzzle of: no placement of the army {obeys}");
    Complaint::new(cause).mend(mend).into()
}

/// A solution that the seed chooses. It goes through random slots, and keeps each that a brief search finds in a
/// solution together with those kept so far. Unlike a uniform sample, that needs no count.
fn steered(solutions: &Solutions, mut solution: Vec<Slot>, random: &mut Random) -> Result<Vec<Slot>> {
    // Where every search is given up, a symmetry still varies the solution.
    let symmetries = &solutions.model.symmetries;
    if let Some(images) = symmetries.get(random.random_range(0..=symmetries.len() as u32) as usize) {
        solution.iter_mut().for_each(|slot| *slot = images[*slot as usize]);
        solution.sort_unstable();
    }
    let mut slots = Vec::from_iter(solutions.model.slots());
    slots.shuffle(random);
    let (mut kept, mut tried, mut given_up) = (Vec::new(), 0, 0);
    for slot in slots {
        if tried == MOST_STEERING_SLOTS || given_up == MOST_GIVEN_UP {
            break;
        } else if !solutions.may_join(&kept, slot) {
            continue;
        }
        kept.push(slot);
        tried += 1;
        match if solution.contains(&slot) {
            Found::Placement(solution.clone())
        } else {
            solutions.briefly(&kept)?
        } {
            Found::Placement(found) => solution = found,
            failure => {
                given_up += usize::from(failure == Found::Undecided);
                kept.pop();
            }
        }
    }
    Ok(solution)
}

/// A solution that holds this one and lies in no other. No clue can rule out a larger solution, so only such a one can be
/// singled out.
fn maximal(solutions: &Solutions, mut solution: Vec<Slot>) -> Result<Vec<Slot>> {
    while let Some(larger) = solutions.find(&solution, Some(&solution))? {
        solution = larger;
    }
    Ok(solution)
}

/// Some slots of a maximal solution that single it out, and of which none can be spared.
fn needed(solutions: &Solutions, solution: &[Slot], random: &mut Random) -> Result<Vec<Slot>> {
    let mut clues = solution.to_vec();
    clues.shuffle(random);
    solutions.budget.restart_progress();
    for index in (0..clues.len()).rev() {
        let slot = clues.remove(index);
        // A solution that has this slot as well is the one that is known.
        if solutions.exists_without(&clues, slot)? {
            clues.push(slot);
        }
        solutions.budget.advance(1.0 / solution.len() as f64);
    }
    Ok(clues)
}

fn verify(puzzle: &Problem, options: &Options) -> Result<Verification> {
    let found = count(&puzzle.without_factors(), &Options { verify: false, ..options.clone() })?.count;
    if found != 1u8.into() {
        return Err(Error::Disagreement(format!("a search finds one solution, and a count {found}")));
    }
    Ok(Verification::Agreed { first: "a search for a second solution".into(), second: "a count".into() })
}
