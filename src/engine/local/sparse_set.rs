//! A set of small numbers, with insertion, removal and random choice in constant time.

pub(super) struct SparseSet {
    pub items: Vec<u32>,
    positions: Vec<u32>,
}

impl SparseSet {
    pub fn new(size: usize) -> Self {
        Self { items: Vec::new(), positions: vec![u32::MAX; size] }
    }

    #[inline]
    pub fn contains(&self, item: u32) -> bool {
        self.positions[item as usize] != u32::MAX
    }

    #[inline]
    pub fn set(&mut self, item: u32, is_in: bool) {
        if is_in && !self.contains(item) {
            self.positions[item as usize] = self.items.len() as u32;
            self.items.push(item);
        } else if !is_in && self.contains(item) {
            let position = self.positions[item as usize];
            self.items.swap_remove(position as usize);
            self.items.get(position as usize).inspect(|&&moved| self.positions[moved as usize] = position);
            self.positions[item as usize] = u32::MAX;
        }
    }
}
