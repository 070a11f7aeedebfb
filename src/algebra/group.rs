//! Small finite groups, and their subgroups up to conjugacy.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Some of a group's elements by their numbers, ascending.
pub(crate) type Subgroup = Vec<usize>;

/// A group by its table. Element 0 is the identity.
pub(crate) struct Group {
    table: Vec<Vec<u16>>,
    /// Each with its inverse.
    generators: Vec<[usize; 2]>,
}

impl Group {
    /// Its table takes 128 MiB.
    pub const LARGEST: usize = 1 << 13;

    /// The first element must be the identity, and the elements closed under `compose`. Only the
    /// generators' rows are composed: the others are products of rows.
    pub fn of<T: Eq + Hash>(elements: &[T], compose: impl Fn(&T, &T) -> T) -> Self {
        let numbers: FxHashMap<&T, u16> = elements.iter().zip(0..).collect();
        let (mut table, mut generators) = (vec![Vec::new(); elements.len()], Vec::new());
        table[0] = (0..elements.len() as u16).collect();
        let mut known = vec![0];
        while let Some(new) = table.iter().position(Vec::is_empty) {
            table[new] = elements.iter().map(|other| numbers[&compose(&elements[new], other)]).collect();
            generators.push([new, table[new].iter().position(|&product| product == 0).unwrap_or(0)]);
            known.push(new);
            let mut fresh = known.clone();
            while let Some(element) = fresh.pop() {
                for &[by, _] in &generators {
                    let product = usize::from(table[element][by]);
                    if table[product].is_empty() {
                        table[product] =
                            table[by].iter().map(|&other| table[element][usize::from(other)]).collect();
                        fresh.push(product);
                        known.push(product);
                    }
                }
            }
        }
        Self { table, generators }
    }

    pub fn order(&self) -> usize {
        self.table.len()
    }

    fn product(&self, a: usize, b: usize) -> usize {
        self.table[a][b].into()
    }

    fn generated_by(&self, generators: &[usize]) -> Subgroup {
        let (mut is_in, mut members, mut next) = (vec![false; self.order()], vec![0], 0);
        is_in[0] = true;
        while let Some(&element) = members.get(next) {
            let products = generators.iter().map(|&by| self.product(by, element));
            members.extend(products.filter(|&product| !std::mem::replace(&mut is_in[product], true)));
            next += 1;
        }
        members.sort_unstable();
        members
    }
}

/// Subgroups that are conjugate.
pub(crate) struct Class {
    /// They generate the first.
    pub generators: Vec<usize>,
    pub conjugates: Vec<Subgroup>,
}

impl Class {
    pub fn order(&self) -> usize {
        self.conjugates[0].len()
    }

    /// How many of these subgroups hold the first of another class.
    pub fn holding(&self, other: &Self) -> usize {
        let holds =
            |subgroup: &&Subgroup| other.generators.iter().all(|one| subgroup.binary_search(one).is_ok());
        self.conjugates.iter().filter(holds).count()
    }
}

/// The classes of subgroups that have been met, the trivial one first.
pub(crate) struct Lattice<'a> {
    group: &'a Group,
    pub classes: Vec<Class>,
    /// For each element, the class of the subgroup that it generates.
    pub cycles: Vec<usize>,
    seen: FxHashMap<Subgroup, usize>,
}

impl<'a> Lattice<'a> {
    /// The cyclic subgroups.
    pub fn of(group: &'a Group) -> Self {
        let mut lattice = Self { group, classes: Vec::new(), cycles: Vec::new(), seen: FxHashMap::default() };
        let generators = |element: usize| if element == 0 { vec![] } else { vec![element] };
        lattice.cycles = (0..group.order()).map(|element| lattice.meet(generators(element))).collect();
        lattice
    }

    /// Adds all the other subgroups, each from a smaller one and an element of another coset.
    /// Gives up once there are more than `most` subgroups.
    pub fn complete(mut self, most: usize) -> Option<Self> {
        let mut next = 1;
        while let Some(class) = self.classes.get(next) {
            let (generators, members) = (class.generators.clone(), class.conjugates[0].clone());
            let mut is_tried = vec![false; self.group.order()];
            for element in 0..self.group.order() {
                if !is_tried[element] {
                    members.iter().for_each(|&member| is_tried[self.group.product(element, member)] = true);
                    self.meet([&generators[..], &[element]].concat());
                    (self.seen.len() <= most).then_some(())?;
                }
            }
            next += 1;
        }
        Some(self)
    }

    /// The class of the subgroup that these generate.
    fn meet(&mut self, generators: Vec<usize>) -> usize {
        let (group, number) = (self.group, self.classes.len());
        let (mut conjugates, mut fresh) = (Vec::new(), vec![group.generated_by(&generators)]);
        if let Some(&class) = self.seen.get(&fresh[0]) {
            return class;
        }
        while let Some(subgroup) = fresh.pop() {
            if self.seen.insert(subgroup.clone(), number).is_none() {
                for &[by, inverse] in &group.generators {
                    let conjugate = |&element: &usize| group.product(group.product(by, element), inverse);
                    let mut image: Subgroup = subgroup.iter().map(conjugate).collect();
                    image.sort_unstable();
                    fresh.push(image);
                }
                conjugates.push(subgroup);
            }
        }
        self.classes.push(Class { generators, conjugates });
        number
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A dihedral group has as many subgroups as its polygon's sides have divisors, plus their sum.
    #[test]
    fn polygons_have_their_subgroups() {
        for (sides, subgroups, classes) in [(3, 6, 4), (4, 10, 8), (6, 16, 10)] {
            let elements: Vec<(i32, i32)> =
                [1, -1].into_iter().flat_map(|sign| (0..sides).map(move |turn| (sign, turn))).collect();
            let group = Group::of(&elements, |a, b| (a.0 * b.0, (a.0 * b.1 + a.1).rem_euclid(sides)));
            let lattice = Lattice::of(&group).complete(100).unwrap();
            assert_eq!((lattice.seen.len(), lattice.classes.len()), (subgroups, classes));
            assert!(Lattice::of(&group).complete(subgroups - 1).is_none());
        }
    }
}
