//! Writes a model as a program, if all its constraints only bound how many of some slots are occupied.

use rustc_hash::FxHashSet;

use super::program::{MOST_BOUND, Program, Row};
use crate::algebra::Degrees;
use crate::model::{Cardinality, Conflicts, Model, Slot, Sort};

/// With at most so many slots and rows, a column fits 16 bits and every sum of prices or shares fits 32.
const MOST_SLOTS: usize = 4096;
const MOST_ROWS: usize = 1 << 15;
/// Cliques are sought among at most so many pairs for each slot. Hand-set.
const MOST_PAIRS_PER_SLOT: usize = 16;
/// The symmetries have at most so many entries together. Hand-set.
const MOST_IMAGES: usize = 1 << 23;

/// The program without its cost and limit, and the quota of the model's one kind.
pub(super) fn linearise(model: &Model) -> Option<(Program, Degrees)> {
    let [kind] = model.kinds()[..] else { return None };
    let others_are_met =
        (0..).zip(&model.tallies).all(|(other, tally)| other == kind || tally.degrees.least == 0);
    let suits = (others_are_met && model.len() <= MOST_SLOTS && !model.is_infeasible())
        && model.pairs.len() <= MOST_PAIRS_PER_SLOT * model.len()
        && model.sort_outside(&[Sort::Cover, Sort::Cardinality]).is_none()
        && model.slots().all(|slot| model.power(slot) == 1)
        && model.lines.iter().all(|line| line.bystanders.is_empty());
    suits.then_some(())?;
    let covers = model.cover_constraints.iter().map(|cover| (cover.guards.clone(), false));
    let cliques = model.lines.iter().map(|line| line.riders.clone()).chain(cliques_of_pairs(model));
    let mut rows: Vec<Row> = covers
        .chain(cliques.map(|clique| (clique, true)))
        .map(|(slots, is_upper)| Row { slots, is_upper, bound: 1 })
        .collect();
    for cardinality in &model.cardinalities {
        rows.extend(rows_of(cardinality)?);
    }
    rows.iter_mut().for_each(|row| row.slots.sort_unstable());
    let is_plain = |row: &Row| {
        (1..=MOST_BOUND).contains(&row.bound) && !row.slots.is_empty() && row.slots.is_sorted_by(|a, b| a < b)
    };
    (rows.len() <= MOST_ROWS && rows.iter().all(is_plain)).then_some(())?;
    let (orders, symmetries) = (model.orders.clone(), model.symmetries.clone());
    let program = Program { slots: model.len(), rows, cost: 0, limit: 0, orders, symmetries };
    Some((program, model.tallies[kind].degrees))
}

/// The bounds of a cardinality constraint that always applies, and each of whose covers is one slot.
fn rows_of(Cardinality { when, covers, degrees }: &Cardinality) -> Option<impl Iterator<Item = Row>> {
    (when.is_none() && covers.iter().all(|cover| cover.guards.len() == 1 && cover.rays.is_empty()))
        .then_some(())?;
    let row = |is_upper, bound| Row {
        slots: covers.iter().map(|cover| cover.guards[0]).collect(),
        is_upper,
        bound,
    };
    let lower = (degrees.least > 0).then(|| row(false, degrees.least));
    Some(lower.into_iter().chain(((degrees.most as usize) < covers.len()).then(|| row(true, degrees.most))))
}

/// Maximal cliques, grown greedily, that together hold every pair.
fn cliques_of_pairs(model: &Model) -> Vec<Vec<Slot>> {
    let (conflicts, mut held, mut cliques) = (Conflicts::of(model), FxHashSet::default(), Vec::new());
    for &[a, b] in &model.pairs {
        if held.contains(&[a, b]) {
            continue;
        }
        let mut clique = vec![a, b];
        for &other in conflicts.partners(a) {
            if clique.iter().all(|member| *member != other && conflicts.partners(other).contains(member)) {
                clique.push(other);
            }
        }
        held.extend(clique.iter().flat_map(|&a| clique.iter().map(move |&b| [a, b])));
        cliques.push(clique);
    }
    cliques
}

/// Joins the symmetries with each rotation of an order that keeps the rows. On a torus these are the translations.
pub(super) fn add_rotations(program: &mut Program) {
    let (slots, rows): (_, FxHashSet<&Row>) = (program.slots, program.rows.iter().collect());
    for order in &program.orders {
        let rotation = |places: usize| {
            let mut images = vec![0; slots];
            order
                .iter()
                .zip(order.iter().cycle().skip(places))
                .for_each(|(&from, &to)| images[from as usize] = to);
            images
        };
        let keeps_rows = |&places: &usize| {
            let images = rotation(places);
            program.rows.iter().all(|row| {
                let mut image =
                    Row { slots: row.slots.iter().map(|&slot| images[slot as usize]).collect(), ..*row };
                image.slots.sort_unstable();
                rows.contains(&image)
            })
        };
        let Some(least) = (1..slots).filter(|&places| slots.is_multiple_of(places)).find(keeps_rows) else {
            continue;
        };
        let known = program.symmetries.len();
        if (known + 1).saturating_mul(slots / least * slots) > MOST_IMAGES
            || program.symmetries.contains(&rotation(least))
        {
            continue;
        }
        for images in (least..slots).step_by(least).map(rotation) {
            for index in 0..known {
                let joined = program.symmetries[index].iter().map(|&slot| images[slot as usize]).collect();
                program.symmetries.push(joined);
            }
            program.symmetries.push(images);
        }
    }
}
