//! Incremental enumeration of the chambers (regions) of the riders' arrangement, depth first.
//!
//! The hyperplanes are inserted in the order of a recording's entries. Each partial chamber keeps a point
//! inside it, which proves one side of the next hyperplane nonempty, and an exact linear program decides the
//! other side. So the cost is at most one warm-started program for each chamber and hyperplane. This shares
//! nothing with the characteristic polynomial, so each method checks the other.

use num_bigint::{BigInt, BigUint};
use rustc_hash::FxHashMap;

use super::lines::offset;
use super::recording::{pair_index, pairs};
use super::{Configuration, Lines, Recording};
use crate::algebra::{CompactSort, Form, Ordered, Tableau};
use crate::error::{Complaint, Result};
use crate::problem::Vector;
use crate::run::Budget;

/// The most riders that are listed or realised. A linear program's cost grows with about the fifth power
/// of their number.
pub(crate) const MOST_DRAWN: usize = 24;

pub(crate) type Types = Box<dyn Iterator<Item = Result<Configuration>> + Send>;

/// Every type once, by its canonical recording.
pub(crate) fn types(lines: &Lines, riders: usize, budget: &Budget) -> Result<Types> {
    fn drawn<T: Ordered>(mut chambers: Chambers<T>) -> Types {
        Box::new(std::iter::from_fn(move || {
            chambers.next().transpose().map(|tableau| chambers.configuration(&tableau?))
        }))
    }
    Ok(if fits_words(lines, riders) {
        drawn(Chambers::<i64>::ordered(lines, riders, budget)?)
    } else {
        drawn(Chambers::<BigInt>::ordered(lines, riders, budget)?)
    })
}

/// The number of [`types`], by listing them. `expected` serves only to report progress.
pub(crate) fn number_of_types(
    lines: &Lines,
    riders: usize,
    expected: f64,
    budget: &Budget,
) -> Result<BigUint> {
    fn count<T: Ordered>(mut chambers: Chambers<T>, share: f64) -> Result<BigUint> {
        let mut number = 0u64;
        while chambers.next()?.is_some() {
            number += 1;
            chambers.budget.advance(share);
        }
        Ok(number.into())
    }
    budget.restart_progress();
    if fits_words(lines, riders) {
        count(Chambers::<i64>::ordered(lines, riders, budget)?, 1.0 / expected)
    } else {
        count(Chambers::<BigInt>::ordered(lines, riders, budget)?, 1.0 / expected)
    }
}

/// Whether the linear programs can run in `i64`. A variable's value is a sum of at most 2q minors, and a
/// form adds up four such values, each times a coordinate of a step.
pub(crate) fn fits_words(lines: &Lines, riders: usize) -> bool {
    riders <= MOST_DRAWN
        && lines.squared_minors(riders) * BigUint::from(16 * riders as u64 * lines.longest()).pow(2)
            < BigUint::from(i64::MAX as u64).pow(2)
}

/// Positions with this recording, if there are any.
pub(crate) fn realise(
    lines: &Lines,
    recording: &Recording,
    budget: &Budget,
) -> Result<Option<Configuration>> {
    let mut chambers = Chambers::<BigInt>::extending(lines, recording, recording.riders(), budget)?;
    chambers.next()?.map(|tableau| chambers.configuration(&tableau)).transpose()
}

/// In how many ways a further rider can join some drawing of this recording.
pub(crate) fn number_of_extensions(lines: &Lines, recording: &Recording, budget: &Budget) -> Result<u64> {
    let mut extensions = Chambers::<BigInt>::extending(lines, recording, recording.riders() + 1, budget)?;
    let mut number = 0;
    while extensions.next()?.is_some() {
        number += 1;
    }
    Ok(number)
}

/// The problem spaces of a recording: the ways to add a rider that only some of its drawings allow, each
/// with such a drawing.
pub(crate) fn problem_spaces(
    lines: &Lines,
    recording: &Recording,
    budget: &Budget,
) -> Result<Vec<Configuration>> {
    let riders = recording.riders();
    let mut drawings = Chambers::<BigInt>::extending(lines, recording, riders, budget)?;
    let Some(drawing) = drawings.next()? else { return Ok(Vec::new()) };
    let mut cache = FxHashMap::default();
    let mut may_be_positive = |form: Form<BigInt>| {
        *cache.entry(form).or_insert_with_key(|form| {
            drawing.clone().satisfy(&[&drawings.forms[..], std::slice::from_ref(form)].concat())
        })
    };
    let (mut extensions, mut found) =
        (Chambers::<BigInt>::extending(lines, recording, riders + 1, budget)?, Vec::new());
    while let Some(tableau) = extensions.next()? {
        // Among the riders whose parallels to this line bound the space on one side, the nearest.
        let nearest = |line: usize, is_clockwise: bool| {
            let on_side = (0..riders).filter(|&rider| extensions.side(riders, rider, line) == is_clockwise);
            on_side.reduce(
                |best, rider| if extensions.side(rider, best, line) == is_clockwise { rider } else { best },
            )
        };
        let triples = pairs(lines.len())
            .flat_map(|(middle, first)| (middle + 1..lines.len()).map(move |last| [first, middle, last]));
        let mut emptiness_conditions = triples
            .flat_map(|triple| [true, false].map(|side| (triple, side)))
            .filter_map(|(triple, side)| {
                // The three offsets of any point, with these weights, add up to zero.
                let [a, b, c] = triple.map(|line| lines.0[line]);
                let weights = [offset(b, c), -offset(a, c), offset(a, b)]
                    .map(|weight| if side { weight } else { -weight });
                let terms = triple.into_iter().zip(weights).map(|(line, weight)| {
                    Some(offset_form(lines.0[line], nearest(line, weight > 0)?, &BigInt::from(weight)))
                });
                Some(terms.collect::<Option<Vec<_>>>()?.concat())
            });
        if emptiness_conditions.any(&mut may_be_positive) {
            found.push(extensions.configuration(&tableau)?);
        }
    }
    found.compact_sort_by_key(Configuration::recording);
    Ok(found)
}

/// A multiple of a rider's [`offset`] across a line.
pub(super) fn offset_form<T: Ordered>(step: Vector, rider: usize, factor: &T) -> [(usize, T); 2] {
    [(2 * rider, T::from(step.y) * factor.clone()), (2 * rider + 1, T::from(-step.x) * factor.clone())]
}

/// The form that is positive where one rider lies clockwise of another's line.
pub(super) fn difference_form<T: Ordered>(step: Vector, rider: usize, other: usize) -> Form<T> {
    [offset_form(step, rider, &T::from(1)), offset_form(step, other, &T::from(-1))].concat()
}

/// A side of a hyperplane that the search has still to try, with the state to resume from.
struct Branch<T> {
    tableau: Tableau<T>,
    /// The lengths to which `Chambers::sides` and `Chambers::forms` are cut back.
    decided: usize,
    forms: usize,
    side: Option<bool>,
}

/// The depth-first search, with an explicit stack so that it can yield one chamber at a time.
pub(super) struct Chambers<T> {
    lines: Lines,
    pairs: Vec<(usize, usize)>,
    /// For each hyperplane, the side that a chamber must lie on, if any.
    prescribed: Vec<Option<bool>>,
    /// For each pair and each line, whether the later rider is clockwise of the earlier.
    sides: Vec<bool>,
    /// The inequalities of the sides so far, but for those that [`Self::implied`] found redundant.
    forms: Vec<Form<T>>,
    branches: Vec<Branch<T>>,
    budget: Budget,
}

impl<T: Ordered> Chambers<T> {
    fn new(
        lines: &Lines,
        riders: usize,
        prescribed: &dyn Fn(usize) -> Option<bool>,
        budget: &Budget,
    ) -> Result<Self> {
        if riders > MOST_DRAWN {
            return Err(
                Complaint::new(format!("too many riders to draw: the limit is {MOST_DRAWN}")).past_limit()
            );
        }
        let pairs: Vec<_> = pairs(riders).collect();
        Ok(Self {
            lines: lines.clone(),
            prescribed: (0..pairs.len() * lines.len()).map(prescribed).collect(),
            pairs,
            sides: Vec::new(),
            forms: Vec::new(),
            branches: vec![Branch { tableau: Tableau::origin(2 * riders), decided: 0, forms: 0, side: None }],
            budget: budget.clone(),
        })
    }

    /// The chambers with the riders in order across the first line. Each type has exactly one.
    pub fn ordered(lines: &Lines, riders: usize, budget: &Budget) -> Result<Self> {
        Self::new(lines, riders, &|plane| (plane % lines.len() == 0).then_some(true), budget)
    }

    /// The chambers of so many riders in which the first riders have this recording.
    fn extending(lines: &Lines, recording: &Recording, riders: usize, budget: &Budget) -> Result<Self> {
        let sides = recording.sides(lines)?;
        Self::new(lines, riders, &|plane| sides.get(plane).copied(), budget)
    }

    /// Gives the tableaus so many variables in all, before the search begins. Those past the riders' stay free.
    pub fn with_variables(mut self, variables: usize) -> Self {
        self.branches[0].tableau = Tableau::origin(variables);
        self
    }

    /// The inequalities of the latest chamber.
    pub fn forms(&self) -> &[Form<T>] {
        &self.forms
    }

    /// The recording of the latest chamber.
    pub fn recording(&self) -> Recording {
        Recording::from_sides(&self.lines, &self.sides)
    }

    /// Whether one rider is clockwise of another's line.
    pub fn side(&self, rider: usize, other: usize, line: usize) -> bool {
        self.sides[pair_index(rider.max(other), rider.min(other)) * self.lines.len() + line]
            == (rider > other)
    }

    /// The side of the next hyperplane, if it follows from the order of the lines around a rider, or
    /// from the order of the riders across a line.
    fn implied(&self) -> Option<bool> {
        let ((later, earlier), line) =
            (self.pairs[self.sides.len() / self.lines.len()], self.sides.len() % self.lines.len());
        if line > 1 && self.side(later, earlier, line - 1) != self.side(later, earlier, 0) {
            return Some(self.side(later, earlier, line - 1));
        }
        let between =
            (0..earlier).find(|&third| self.side(later, third, line) != self.side(earlier, third, line));
        between.map(|third| self.side(later, third, line))
    }

    /// A tableau with a point of the next chamber. That chamber's sides are left in `self.sides`.
    pub fn next(&mut self) -> Result<Option<Tableau<T>>> {
        'branches: while let Some(Branch { mut tableau, decided, forms, mut side }) = self.branches.pop() {
            self.sides.truncate(decided);
            self.forms.truncate(forms);
            while let Some(&prescribed) = self.prescribed.get(self.sides.len()) {
                if let Some(implied) = self.implied() {
                    if prescribed == Some(!implied) {
                        continue 'branches;
                    }
                    self.sides.push(implied);
                    continue;
                }
                let side = side.take().or(prescribed).unwrap_or_else(|| {
                    let (decided, forms) = (self.sides.len(), self.forms.len());
                    self.branches.push(Branch { tableau: tableau.clone(), decided, forms, side: Some(true) });
                    false
                });
                let ((later, earlier), step) = (
                    self.pairs[self.sides.len() / self.lines.len()],
                    self.lines.0[self.sides.len() % self.lines.len()],
                );
                let [rider, other] = if side { [later, earlier] } else { [earlier, later] };
                self.forms.push(difference_form(step, rider, other));
                self.sides.push(side);
                self.budget.check().inspect_err(|_| self.branches.clear())?;
                if !tableau.satisfy(&self.forms) {
                    continue 'branches;
                }
            }
            return Ok(Some(tableau));
        }
        Ok(None)
    }

    fn configuration(&self, tableau: &Tableau<T>) -> Result<Configuration> {
        let point: Vec<f64> = tableau.point().map(|at| at.to_f64().unwrap_or(f64::NAN)).collect();
        Configuration::rounded(&self.lines, point.as_chunks().0, &self.recording(), &self.budget)
    }
}
