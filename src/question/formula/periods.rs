//! A quasi-polynomial by the classes of n and by the powers of n, and the configurations behind its period.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_integer::Integer;
use num_rational::{BigRational, Rational64};
use num_traits::Zero;

use super::{Formula, first_problem};
use crate::algebra::dense::trimmed;
use crate::error::{Complaint, Result, field, leave_out, phrase};
use crate::formula::{Vertex, vertices};
use crate::problem::{Family, Man, Piece, Problem, Rule};
use crate::question::Placement;
use crate::run::Budget;

/// A longer period is not written out.
const LONGEST_PERIOD: usize = 10_000;

/// The coefficient of one power of n in a quasi-polynomial.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PeriodicCoefficient {
    /// Its own least period.
    pub period: BigUint,
    /// It is the sum of one entry from each list, which n picks modulo the list's length. There is a single list, as long
    /// as the period, unless that is past 10,000.
    pub cycles: Vec<Vec<BigRational>>,
}

/// A configuration that attacks and the edges of the board pin in place, once the board is shrunk by the factor n. Its
/// pieces stand on whole cells only when n is a multiple of its denominator, and so the count has a period.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Denominator {
    /// The highest power of a prime that divides the period.
    pub factor: u64,
    /// The configuration's denominator, which is a multiple of that.
    pub denominator: u64,
    /// Each piece, with its file and its rank as multiples of n.
    pub pieces: Vec<(Piece, [Rational64; 2])>,
    /// The same on the smallest board that has cells for it, unless that is more than 64 cells wide.
    pub placement: Option<Placement>,
}

impl Denominator {
    fn new(Vertex { factor, denominator, pieces, board }: Vertex, problem: &Problem) -> Self {
        let placement = board.map(|board| {
            let man =
                |&(kind, at): &(usize, _)| Some(Man { cell: board.geometry.cell_at(Into::into(at))?, kind });
            let men = BTreeMap::from_iter(pieces.iter().filter_map(man).map(|man| (man.cell, man)));
            Placement::new(Problem { board, ..problem.under_only(Rule::Any) }, men.into_values().collect())
        });
        let fraction = |numerator: i64| Rational64::new(numerator, denominator as i64);
        let pieces =
            pieces.iter().map(|(kind, at)| (problem.army[*kind].piece.clone(), [at.x, at.y].map(fraction)));
        Self { factor, denominator, pieces: pieces.collect(), placement }
    }
}

impl Formula {
    /// Adds [`Self::residues`], which every format then writes in place of the closed form.
    ///
    /// ```
    /// use bezzel::{Family, Options, Sequence, formula};
    ///
    /// let Sequence::Formula(queens) = formula(&Family::parse("nxn", "3 queens")?, &Options::default())? else { panic!() };
    /// let residues = queens.with_residues()?.residues.unwrap();
    /// assert_eq!([&residues[0][0], &residues[1][0]].map(ToString::to_string), ["0", "1/4"]);
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails unless the formula is a quasi-polynomial that has a closed form, with a period of at most 10,000.
    pub fn with_residues(self) -> Result<Self> {
        let coefficients = self.periodic_coefficients("residues")?;
        let period = self.period.clone().unwrap_or_default();
        let Some(period) = usize::try_from(&period).ok().filter(|&period| period <= LONGEST_PERIOD) else {
            let complaint =
                Complaint::new(format!("the period is {period}, so there are too many residues to write"));
            let mend =
                phrase![format!("the limit is {LONGEST_PERIOD}; "), field("coefficients"), " has none"];
            return Err(complaint.about("residues").mend(mend).past_limit());
        };
        let polynomial = |n: usize| trimmed(coefficients.iter().map(|own| at(&own.cycles, n)).collect());
        Ok(Self { residues: Some((0..period).map(polynomial).collect()), ..self })
    }

    /// Adds [`Self::coefficients`], which every format then writes in place of the closed form.
    ///
    /// # Errors
    /// Fails unless the formula is a quasi-polynomial that has a closed form.
    pub fn with_coefficients(self) -> Result<Self> {
        Ok(Self { coefficients: Some(self.periodic_coefficients("coefficients")?), ..self })
    }

    /// Adds [`Self::denominators`], if this is the formula of a few pieces at peace on a polygon or a square torus that grows
    /// both ways. `family` must be the formula's own. This may take as long as the proof did.
    ///
    /// # Errors
    /// Fails if the budget is spent.
    pub fn with_denominators(self, family: &Family, budget: &Budget) -> Result<Self> {
        if self.checked().is_some() || self.period.is_none() || self.is_of_optimum {
            return Ok(self);
        }
        let mut powers = BTreeMap::<u64, u64>::new();
        for mut order in self.factors.iter().filter_map(|factor| factor.order).map(|order| order as u64) {
            while let Some(prime) = (2..=order).find(|&prime| order.is_multiple_of(prime)) {
                let mut power = 1;
                while order.is_multiple_of(prime) {
                    (order, power) = (order / prime, power * prime);
                }
                powers.entry(prime).and_modify(|own| *own = power.max(*own)).or_insert(power);
            }
        }
        let (_, problem) = first_problem(family)?;
        let found = vertices(family, &problem, &Vec::from_iter(powers.into_values()), budget)?;
        let denominators =
            found.map(|found| found.into_iter().map(|own| Denominator::new(own, &problem)).collect());
        Ok(Self { denominators, ..self })
    }

    /// `option` is what asks for them, for a refusal.
    fn periodic_coefficients(&self, option: &'static str) -> Result<Vec<PeriodicCoefficient>> {
        let refuse = |cause: &str| Complaint::new(cause).about(option).mend(leave_out(field(option)));
        if self.period.is_none() {
            return Err(
                refuse("the count grows exponentially, so it has no polynomial for a class of n").into()
            );
        }
        let parts = self
            .parts
            .as_ref()
            .ok_or_else(|| refuse("the periods are too long for a closed form").past_limit())?;
        let tables: Vec<_> = parts.iter().filter_map(|part| Some(part.cycles(part.factor.order?))).collect();
        let coefficient = |power: usize| {
            // Each part has the roots of unity of one order, so their periods cannot cancel.
            let cycles = tables
                .iter()
                .filter_map(|table| table.get(power))
                .filter(|own| !own.iter().all(Zero::is_zero));
            let cycles: Vec<Vec<BigRational>> = cycles.cloned().collect();
            let period = cycles.iter().fold(BigUint::from(1u8), |period, own| period.lcm(&own.len().into()));
            let cycles = match usize::try_from(&period) {
                Ok(period @ ..=LONGEST_PERIOD) => vec![(0..period).map(|n| at(&cycles, n)).collect()],
                _ => cycles,
            };
            PeriodicCoefficient { period, cycles }
        };
        Ok((0..tables.iter().map(Vec::len).max().unwrap_or(1)).map(coefficient).collect())
    }
}

fn at(cycles: &[Vec<BigRational>], n: usize) -> BigRational {
    cycles.iter().map(|cycle| &cycle[n % cycle.len()]).sum()
}
