//! Small finite groups and their subgroups.

use std::collections::BTreeSet;

/// A set of a group's elements, by their numbers.
pub(crate) type Subgroup = BTreeSet<usize>;

/// A group by its table. Element 0 is the identity.
pub(crate) struct Group {
    table: Vec<Vec<usize>>,
}

impl Group {
    /// The first element must be the identity, and the elements closed under `compose`.
    pub fn of<T: PartialEq>(elements: &[T], compose: impl Fn(&T, &T) -> T) -> Self {
        let number =
            |product: T| elements.iter().position(|element| *element == product).expect("a group is closed");
        Self {
            table: elements
                .iter()
                .map(|a| elements.iter().map(|b| number(compose(a, b))).collect())
                .collect(),
        }
    }

    pub fn order(&self) -> usize {
        self.table.len()
    }

    pub fn generated_by(&self, generators: &[usize]) -> Subgroup {
        let (mut subgroup, mut fresh) = (Subgroup::from([0]), vec![0]);
        while let Some(element) = fresh.pop() {
            fresh.extend(
                generators
                    .iter()
                    .map(|&by| self.table[element][by])
                    .filter(|&product| subgroup.insert(product)),
            );
        }
        subgroup
    }

    /// All the subgroups, the largest first.
    pub fn subgroups(&self) -> Vec<Subgroup> {
        let (mut all, mut fresh) = (BTreeSet::new(), vec![Vec::new()]);
        while let Some(generators) = fresh.pop() {
            if all.insert(self.generated_by(&generators)) {
                fresh.extend((0..self.order()).map(|element| [&generators[..], &[element]].concat()));
            }
        }
        let mut all: Vec<Subgroup> = all.into_iter().collect();
        all.sort_by_key(|subgroup| std::cmp::Reverse(subgroup.len()));
        all
    }

    /// The same subgroup for all that are conjugate.
    pub fn least_conjugate(&self, subgroup: &Subgroup) -> Subgroup {
        let conjugate = |row: &Vec<usize>| {
            let inverse = row.iter().position(|&product| product == 0).unwrap_or(0);
            subgroup.iter().map(|&element| self.table[row[element]][inverse]).collect()
        };
        self.table.iter().map(conjugate).min().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_square_has_ten_subgroups_in_eight_classes() {
        let elements: Vec<(i32, i32)> =
            [1, -1].into_iter().flat_map(|sign| (0..4).map(move |turn| (sign, turn))).collect();
        let square = Group::of(&elements, |a, b| (a.0 * b.0, (a.0 * b.1 + a.1).rem_euclid(4)));
        let classes: BTreeSet<_> =
            square.subgroups().iter().map(|subgroup| square.least_conjugate(subgroup)).collect();
        assert_eq!((square.subgroups().len(), classes.len()), (10, 8));
    }
}
