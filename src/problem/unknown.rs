//! Armies whose numbers depend on an unknown k, for which a question seeks the best value.

use super::{Number, Problem};
use crate::algebra::Extreme;

/// The army's numbers as they were written, when some use k.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unknown {
    /// The number of each kind, in the army's order.
    pub numbers: Vec<Number>,
    pub n: u64,
    /// Set if k was written `max` or `min`, so that any question may put the optimum in its place.
    pub extreme: Option<Extreme>,
}

impl Problem {
    /// The kind whose number is written `max` or `min`, if no other number depends on it.
    pub(crate) fn optimal_kind(&self) -> Option<(usize, Extreme)> {
        let mut unknown =
            self.unknown.as_ref()?.numbers.iter().enumerate().filter(|(_, number)| number.uses_k());
        let (kind, number) = unknown.next().filter(|(_, number)| number.least == number.most)?;
        number.extreme().filter(|_| unknown.next().is_none()).map(|extreme| (kind, extreme))
    }

    /// The problem for one value of k, or `None` if some number is then negative or undefined.
    pub(crate) fn with_k(&self, k: u64) -> Option<Self> {
        let mut problem = Self { unknown: None, ..self.clone() };
        problem
            .army
            .iter_mut()
            .zip(self.unknown.as_ref()?.quotas(k)?)
            .for_each(|(kind, quota)| kind.quota = quota);
        Some(problem)
    }
}

impl Unknown {
    pub fn quotas(&self, k: u64) -> Option<Vec<super::Quota>> {
        self.numbers.iter().map(|number| number.at(self.n, k).ok()).collect()
    }
}
