//! Lists the chambers of an army's arrangement by linear programs, as a check on its characteristic
//! polynomial. `chambers.rs` does the same for one kind, where many sides follow from the others.

use num_bigint::{BigInt, BigUint};

use super::chambers::{difference_form, fits_words};
use super::recording::pairs;
use super::{Army, Lines};
use crate::algebra::{Form, Ordered, Tableau};
use crate::error::Result;
use crate::run::Budget;

/// The number of the army's types. `expected` serves only to report progress.
pub(crate) fn number_of_army_types(army: &Army, expected: f64, budget: &Budget) -> Result<BigUint> {
    budget.restart_progress();
    if fits_words(&army.lines(), army.riders()) {
        count::<i64>(army, 1.0 / expected, budget)
    } else {
        count::<BigInt>(army, 1.0 / expected, budget)
    }
}

/// Each type has one chamber in which the riders of every kind are in order across that kind's first line.
fn count<T: Ordered>(army: &Army, share: f64, budget: &Budget) -> Result<BigUint> {
    let members = army.members();
    // For each hyperplane, the inequalities of the sides that a chamber may lie on.
    let mut planes: Vec<Vec<Form<T>>> = Vec::new();
    for (later, earlier) in pairs(members.len()) {
        let [own, other] = [later, earlier].map(|rider| &army.kinds[members[rider]].0.0[..]);
        for (line, &step) in Lines::of([own, other].concat()).0.iter().enumerate() {
            let mut sides = vec![difference_form(step, later, earlier)];
            if line > 0 || members[later] != members[earlier] {
                sides.push(difference_form(step, earlier, later));
            }
            planes.push(sides);
        }
    }
    let (mut number, mut forms) = (0u64, Vec::new());
    // A branch is a point of a partial chamber, the number of hyperplanes that it has decided, and its last side.
    let mut branches = vec![(Tableau::origin(2 * members.len()), 0, None::<&Form<T>>)];
    while let Some((mut tableau, decided, side)) = branches.pop() {
        budget.check()?;
        forms.truncate(decided - usize::from(side.is_some()));
        forms.extend(side.cloned());
        if !tableau.satisfy(&forms) {
            continue;
        }
        match planes.get(decided) {
            Some(sides) => {
                branches.extend(sides.iter().map(|side| (tableau.clone(), decided + 1, Some(side))))
            }
            None => {
                number += 1;
                budget.advance(share);
            }
        }
    }
    Ok(number.into())
}
