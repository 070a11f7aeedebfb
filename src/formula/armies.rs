//! The exponential formula. With the pieces told apart, inclusion and exclusion over their conflicts
//! splits a count into *clusters*, which conflicts hold together and which are placed independently.

use num_bigint::BigInt;
use num_integer::binomial;

use crate::algebra::{Degrees, Poles, Polynomial, Powers};
use crate::problem::Problem;

const MOST_ARMIES: u64 = 1024;

/// The numbers of each kind, from none up to the army's. The place of a sum is the sum of the places.
pub(super) struct Armies {
    pub all: Vec<Powers>,
    window: Vec<Degrees>,
}

impl Armies {
    /// Nothing, if the army may have more than so many pieces.
    pub fn of(problem: &Problem, most: u64) -> Option<Self> {
        let tops = || problem.army.iter().map(|kind| kind.quota.most);
        tops().try_fold(0, u64::checked_add).filter(|&pieces| pieces <= most)?;
        tops()
            .try_fold(1, |armies: u64, top| armies.checked_mul(top + 1))
            .filter(|&armies| armies <= MOST_ARMIES)?;
        let extended = |all: Vec<Powers>, top| {
            all.iter()
                .flat_map(|army| (0..=top as u32).map(|number| [&army[..], &[number]].concat()))
                .collect()
        };
        Some(Self {
            all: tops().fold(vec![Vec::new()], extended),
            window: problem.army.iter().map(|kind| kind.quota.degrees()).collect(),
        })
    }

    /// The most pieces.
    pub fn pieces(&self) -> usize {
        self.window.iter().map(|degrees| degrees.most as usize).sum()
    }

    /// The clusters that the first piece of an army may lie in, each with the ways to choose it.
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

    /// The polynomial of the wanted armies, from the weight of each as a cluster.
    pub fn join(&self, clusters: &[BigInt]) -> Polynomial {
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

    /// The reverse, from the polynomial of all the armies.
    pub fn part(&self, polynomial: &Polynomial) -> Vec<BigInt> {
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

    /// Poles that do for the count, from those of the clusters.
    pub fn poles(&self, clusters: &[Poles]) -> Poles {
        let (mut each, mut all) = (vec![Poles::of_polynomial(0)], Poles::of_polynomial(0));
        for whole in 1..self.all.len() {
            let mut poles = Poles::default();
            self.splits(whole).for_each(|(part, _)| poles.widen(&clusters[part].times(&each[whole - part])));
            all.widen(&poles);
            each.push(poles);
        }
        all
    }
}
