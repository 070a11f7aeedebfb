//! Guessing a recurrence with polynomial coefficients, of least order and then least degree.
//!
//! A recurrence of a higher order often has a far lower degree, and so shows in fewer terms. The first that passes the
//! tests of a fit therefore only serves to extend the terms, and lower orders are then sought in those.

use num_bigint::BigInt;
use num_traits::Signed;

use super::{Fitter, has_enough_nonzero};
use crate::algebra::dense::{Dense, bytes};
use crate::algebra::{Field, Holonomic, Interpolation};
use crate::error::Result;
use crate::run::Budget;

const MOST_ORDER: usize = 24;
/// The terms are extended to at most so many, and by so many more than a lower order should need. Hand-set.
const MOST_EXTENDED: usize = 3000;
const SPARE_TERMS: usize = 40;

/// Follows the terms of one family as they are counted.
pub(crate) struct Guesser<'a> {
    fitter: &'a Fitter,
    /// The first n that has a problem.
    first: usize,
    field: Field,
    residues: Vec<u64>,
    /// One for each order from 1 up. There is none once the count is known to be a matter for a constant recurrence.
    orders: Vec<Interpolation>,
}

impl<'a> Guesser<'a> {
    pub fn new(fitter: &'a Fitter, first: usize) -> Self {
        let field = Field::all().next().expect("there is a prime");
        // The count of a fixed army is a quasi-polynomial, if it has any formula.
        let orders = (1..=MOST_ORDER).filter(|_| fitter.degree.is_none());
        let orders = orders.map(|order| Interpolation::new(field, order, first)).collect();
        Self { fitter, first, field, residues: Vec::new(), orders }
    }

    /// A recurrence that has passed the tests of a fit, and how many of the last terms it predicted. The terms must go on
    /// from those of the last call.
    pub fn guess(&mut self, terms: &[BigInt], budget: &Budget) -> Result<Option<(Holonomic, usize)>> {
        let Some(most_seen) = self.fitter.most_seen(terms.len()) else { return Ok(None) };
        self.residues.extend(terms[self.residues.len()..].iter().map(|term| self.field.of(term)));
        let mut passing = None;
        for own in self.orders.iter_mut().take(most_seen) {
            budget.check()?;
            own.extend(&self.residues);
            passing = passing.or((own.seen() <= most_seen).then(|| (own.order(), own.seen())));
        }
        let Some((order, seen)) = passing.filter(|&(_, seen)| has_enough_nonzero(&terms[seen..])) else {
            return Ok(None);
        };
        let check = || budget.check();
        let Some(found) =
            Holonomic::rebuilt(terms, order, [self.first, seen, seen + self.fitter.predicted], &check)?
        else {
            return Ok(None);
        };
        // The degree rises as a hyperbola while the order falls, so the unknowns grow by less than order + 2 times.
        // Twice the counted terms show a constant recurrence that begins as late as they end.
        let length = (((order + 2) * seen).max(2 * terms.len()) + SPARE_TERMS).min(MOST_EXTENDED);
        let (mut extended, mut lease) = (Dense::new(), budget.lease(0)?);
        for term in found.terms().take(length).take_while(|term| !term.is_negative()) {
            check().and_then(|()| lease.grow(bytes([&term])))?;
            extended.push(term);
        }
        if extended.len() < length {
            return Ok(None);
        }
        let residues: Vec<u64> = extended.iter().map(|term| self.field.of(term)).collect();
        if 2 * self.field.berlekamp_massey(&residues).len() + SPARE_TERMS / 2 < length {
            self.orders.clear();
            return Ok(None);
        }
        let lowest = self.lowest_order(order, &residues, budget)?;
        let rebuilt = |(order, spans)| Holonomic::rebuilt(&extended, order, spans, &check);
        let least = lowest.map(rebuilt).transpose()?.flatten().filter(|own| own.initial.len() <= terms.len());
        Ok(Some((least.unwrap_or(found), terms.len() - seen)))
    }

    /// The lowest order below this one for which the terms obey a recurrence, with the terms that rebuild it.
    /// A recurrence has multiples of every higher order, so the search ends at the first order that has none.
    fn lowest_order(
        &self,
        order: usize,
        residues: &[u64],
        budget: &Budget,
    ) -> Result<Option<(usize, [usize; 3])>> {
        let mut lowest = None;
        'orders: for order in (1..order).rev() {
            let mut interpolation = Interpolation::new(self.field, order, self.first);
            for end in 0..=residues.len() {
                budget.check()?;
                interpolation.extend(&residues[..end]);
                if end >= self.fitter.fewest_terms().max(interpolation.seen() + self.fitter.predicted) {
                    lowest = Some((order, [self.first, interpolation.seen(), end]));
                    continue 'orders;
                }
            }
            break;
        }
        Ok(lowest)
    }
}
