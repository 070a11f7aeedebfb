//! The exponential formula (Stanley, "Enumerative Combinatorics" II, section 5.1), for several kinds of
//! piece.
//!
//! Label the pieces, and apply inclusion–exclusion to the pairs that conflict. The connected components of
//! each set of conflicts, its *clusters*, are placed independently. So the count is a sum, over the set
//! partitions of the pieces, of the products of their blocks' *weights*. A weight is the signed number of
//! ways to place a block as a single cluster. This file converts weights to counts and back, in time that is
//! quadratic in the number of sub-armies.

use num_bigint::BigInt;
use num_integer::binomial;

use crate::algebra::{Degrees, Poles, Polynomial, Powers};
use crate::problem::Problem;

/// The most sub-armies, each of which needs a weight.
const MOST_ARMIES: u64 = 1024;

/// The sub-armies of an army: every vector of numbers of pieces, from none up to the most of each kind.
pub(super) struct SubArmies {
    /// In mixed-radix order, so that the index of a sum of two sub-armies is the sum of their indices.
    pub all: Vec<Powers>,
    /// The numbers of each kind that the problem asks for.
    window: Vec<Degrees>,
}

impl SubArmies {
    /// For the pieces that are not given. Returns `None` if those may be more than `most` or fewer than none, or
    /// have too many sub-armies.
    pub fn of(problem: &Problem, most: u64) -> Option<Self> {
        let quotas = problem.army.iter().zip(problem.numbers_of(&problem.given));
        let window: Vec<Degrees> =
            quotas.map(|(kind, given)| kind.quota.degrees().after(given)).collect::<Option<_>>()?;
        let tops = || window.iter().map(|degrees| u64::from(degrees.most));
        tops().try_fold(0, u64::checked_add).filter(|&pieces| pieces <= most)?;
        tops()
            .try_fold(1, |armies: u64, top| armies.checked_mul(top + 1))
            .filter(|&armies| armies <= MOST_ARMIES)?;
        let extended = |all: Vec<Powers>, top| {
            all.iter()
                .flat_map(|army| (0..=top as u32).map(|number| [&army[..], &[number]].concat()))
                .collect()
        };
        Some(Self { all: tops().fold(vec![Vec::new()], extended), window })
    }

    /// The number of pieces in the largest sub-army.
    pub fn pieces(&self) -> usize {
        self.window.iter().map(|degrees| degrees.most as usize).sum()
    }

    /// The sub-armies of `whole` that can be the cluster of its first piece, each with the number of ways
    /// to choose that cluster's other pieces.
    fn splits(&self, whole: usize) -> impl Iterator<Item = (usize, BigInt)> {
        let army = &self.all[whole];
        let first = army.iter().position(|&number| number > 0);
        (1..=whole).filter_map(move |part| {
            let ways = army.iter().zip(&self.all[part]).enumerate().map(|(kind, (&all, &some))| {
                let fixed = u32::from(Some(kind) == first);
                (fixed..=all)
                    .contains(&some)
                    .then(|| binomial(BigInt::from(all - fixed), BigInt::from(some - fixed)))
            });
            Some((part, ways.product::<Option<BigInt>>()?))
        })
    }

    fn labellings(&self, army: usize) -> BigInt {
        self.all[army].iter().flat_map(|&number| 1..=number).map(BigInt::from).product()
    }

    /// The counts that the problem asks for, as a polynomial, from the weight of each sub-army.
    pub fn counts_from_weights(&self, clusters: &[BigInt]) -> Polynomial {
        let mut counts = vec![BigInt::from(1)];
        for whole in 1..self.all.len() {
            counts.push(
                self.splits(whole).map(|(part, ways)| ways * &clusters[part] * &counts[whole - part]).sum(),
            );
        }
        let wanted =
            counts.into_iter().enumerate().filter(|(army, _)| Degrees::admit(&self.window, &self.all[*army]));
        let unlabelled = |(army, count): (usize, BigInt)| {
            (
                self.all[army].clone(),
                (count / self.labellings(army)).try_into().expect("a count is not negative"),
            )
        };
        wanted.map(unlabelled).collect()
    }

    /// The weight of each sub-army, from the counts of all of them. This inverts
    /// [`Self::counts_from_weights`].
    pub fn weights_from_counts(&self, polynomial: &Polynomial) -> Vec<BigInt> {
        let count =
            |army: usize| BigInt::from(polynomial.coefficient(&self.all[army])) * self.labellings(army);
        let (counts, mut clusters): (Vec<_>, _) =
            ((0..self.all.len()).map(count).collect(), vec![BigInt::ZERO]);
        for whole in 1..self.all.len() {
            let smaller = self.splits(whole).filter(|&(part, _)| part < whole);
            clusters.push(
                &counts[whole]
                    - smaller
                        .map(|(part, ways)| ways * &clusters[part] * &counts[whole - part])
                        .sum::<BigInt>(),
            );
        }
        clusters
    }

    /// Bounds on the poles of the counts' generating functions, from the poles of each sub-army's weight. Returns `None` if
    /// their orders are too large.
    pub fn poles(&self, clusters: &[Poles]) -> Option<Poles> {
        let (mut each, mut all) = (vec![Poles::of_polynomial(0)], Poles::of_polynomial(0));
        for whole in 1..self.all.len() {
            let mut poles = Poles::default();
            for (part, _) in self.splits(whole) {
                poles.widen(&clusters[part].times(&each[whole - part])?);
            }
            all.widen(&poles);
            each.push(poles);
        }
        Some(all)
    }
}
