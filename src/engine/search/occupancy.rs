//! The occupancy of every slot, where a placement has at most three pieces.
//!
//! A slot leaves free all but its neighbours. The pairs of free slots that conflict are all the pairs that do, less those
//! with an end among the neighbours, by inclusion and exclusion. So a slot costs a visit to its neighbours' neighbours,
//! however large the board is.

use num_bigint::BigUint;

use crate::engine::occupancy::Visits;
use crate::engine::{Method, Offer, Surroundings, Survey};
use crate::error::Result;
use crate::model::{Conflicts, Model, Slot};
use crate::run::{Budget, Poller};

pub(in crate::engine) fn occupancy_offer(survey: &Survey) -> Option<Offer> {
    let model = survey.model;
    let pieces = Some(survey.most_pieces()).filter(|&pieces| pieces <= 3)?;
    let share = 1.0 / (1 + model.symmetries.len()) as f64;
    let steps = |slot: Slot| match (pieces, 1.0 + survey.conflicts.reach(slot) as f64) {
        (3, reach) => reach + share * reach * reach,
        (_, reach) => share * reach,
    };
    let reason = "at most three pieces, so the conflicts are subtracted from all the choices".into();
    Some(Offer { method: Method::Pairs, cost: model.slots().map(steps).sum(), memory: 0.0, reason })
}

/// The slots of a model, in classes of equal weight.
struct Classes<'a> {
    conflicts: &'a Conflicts<'a>,
    /// One slot of each class.
    examples: Vec<Slot>,
    of_slot: Vec<usize>,
    /// The number of the latest visit to each slot, so that a slot that is reached twice is counted once.
    visited: Vec<u64>,
    visits: u64,
    poller: Poller<'a>,
}

impl Classes<'_> {
    /// Visits a slot and each of its neighbours once, with its class.
    fn around(&mut self, slot: Slot, mut visit: impl FnMut(Slot, usize)) -> Result<()> {
        self.visits += 1;
        self.conflicts.neighbours(slot).chain([slot]).for_each(|other| {
            if std::mem::replace(&mut self.visited[other as usize], self.visits) != self.visits {
                visit(other, self.of_slot[other as usize]);
            }
        });
        self.poller.record(1 + self.conflicts.reach(slot))
    }
}

pub(in crate::engine) fn occupancy(
    model: &Model,
    rest: Surroundings,
    budget: &Budget,
) -> Result<Vec<BigUint>> {
    let (survey, mut examples) = (Survey::of(model), Vec::<Slot>::new());
    let mut class = |slot: Slot| {
        let known =
            examples.iter().position(|&own| model.weights[own as usize] == model.weights[slot as usize]);
        examples.extend(known.is_none().then_some(slot));
        known.unwrap_or(examples.len() - 1)
    };
    let of_slot = model.slots().map(&mut class).collect();
    let (number, visited, poller) = (examples.len(), vec![0; model.len()], Poller::new(budget));
    let mut classes = Classes { conflicts: &survey.conflicts, examples, of_slot, visited, visits: 0, poller };
    let has_three = survey.most_pieces() == 3;

    // For each slot and class, how many of the class it bars, itself included. `conflicting` adds those up by class.
    let mut lease = budget.lease(0)?;
    let mut degrees = lease.table(if has_three { model.len().saturating_mul(number) } else { 0 }, 0u32)?;
    let (mut sizes, mut conflicting) = (vec![0i64; number], vec![vec![0i64; number]; number]);
    for slot in model.slots() {
        let own = classes.of_slot[slot as usize];
        sizes[own] += 1;
        if has_three {
            classes.around(slot, |_, class| {
                degrees[slot as usize * number + class] += 1;
                conflicting[own][class] += 1;
            })?;
        }
    }

    let (mut visits, mut barred_by) = (Visits::default(), vec![Slot::MAX; model.len()]);
    let least_image =
        |slot: Slot| model.symmetries.iter().fold(slot, |least, images| least.min(images[slot as usize]));
    for slot in model.slots().filter(|&slot| least_image(slot) == slot) {
        let mut add = |others: &[Slot], ways: i64| {
            let ways = u128::try_from(ways).expect("a count is not negative");
            visits.with_powers(&model.powers(&[others, &[slot]].concat()), model)[slot as usize] += ways;
        };
        let (mut barred, mut free) = (Vec::new(), sizes.clone());
        classes.around(slot, |other, class| {
            barred.push((other, class));
            barred_by[other as usize] = slot;
            free[class] -= 1;
        })?;
        add(&[], 1);
        classes.examples.iter().zip(&free).for_each(|(&example, &ways)| add(&[example], ways));
        if !has_three {
            continue;
        }
        let mut left = conflicting.clone();
        for (other, own) in barred {
            for (class, &degree) in degrees[other as usize * number..][..number].iter().enumerate() {
                left[own][class] -= i64::from(degree);
                left[class][own] -= i64::from(degree);
            }
            let both_barred = &mut left[own];
            classes.around(other, |far, class| {
                both_barred[class] += i64::from(barred_by[far as usize] == slot)
            })?;
        }
        for (a, b) in (0..number).flat_map(|a| (0..=a).map(move |b| (a, b))) {
            let ordered = free[a] * free[b] - left[a][b];
            add(&[classes.examples[a], classes.examples[b]], if a == b { ordered / 2 } else { ordered });
        }
    }
    let mut sums = vec![BigUint::ZERO; model.len()];
    visits.add_to(&mut sums, rest);
    Ok(model.slots().map(|slot| sums[least_image(slot) as usize].clone()).collect())
}
