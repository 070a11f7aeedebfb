//! Disjoint sets of numbers, also called union-find, with path halving.

pub(crate) struct DisjointSets(Vec<u32>);

impl DisjointSets {
    /// Each number below `length` in a set of its own.
    pub fn new(length: usize) -> Self {
        Self((0..length as u32).collect())
    }

    /// The least number in the same set.
    pub fn root(&mut self, mut number: u32) -> u32 {
        let parents = &mut self.0;
        while parents[number as usize] != number {
            parents[number as usize] = parents[parents[number as usize] as usize];
            number = parents[number as usize];
        }
        number
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
