//! Canonical labelling of a flat, taken as a complete graph on its pieces with coloured vertices and edges.
//!
//! The pieces are put in the order of an invariant, and the canonical code is the lexicographically least adjacency table
//! among such orders. It is found by backtracking, which branches only on ties, and tries twins once. With so few pieces,
//! that needs none of the automorphism pruning of a tool such as nauty.
//!
//! The codes order the units of a formula, so they are part of the checkpoint format.

use super::conflicts::each_bit;

/// For each two pieces, the relations that hold from the first to the second, as bits.
pub(super) type Table = Vec<Vec<u128>>;

/// A hash of some bits.
pub(super) fn mixed(bits: u128) -> u64 {
    let hash = ((bits >> 64) as u64)
        .rotate_left(29)
        .wrapping_add(bits as u64 ^ 1)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    hash ^ hash >> 31
}

/// Finds the codes of flats, and keeps its memory from one to the next.
pub(super) struct Labelling<'a> {
    colours: &'a [usize],
    /// The images of a flat under the symmetries of the board, to be filled by the caller.
    pub tables: Vec<Table>,
    /// For each table and each piece: a hash of its relations and of its neighbours', which no renumbering changes.
    invariants: Vec<Vec<u64>>,
    degrees: Vec<u64>,
    order: Vec<usize>,
    code: Vec<u128>,
    best: Vec<u128>,
}

impl<'a> Labelling<'a> {
    pub fn new(colours: &'a [usize], tables: Vec<Table>) -> Self {
        let degrees = vec![0; colours.len()];
        let invariants = vec![degrees.clone(); tables.len()];
        Self { colours, tables, invariants, degrees, order: Vec::new(), code: Vec::new(), best: Vec::new() }
    }

    /// A code that two flats share exactly if a symmetry and a renumbering that keeps the colours map one to the other. It
    /// lists, for each piece in the canonical order, its relations from the earlier pieces.
    pub fn least_code(&mut self) -> Vec<u128> {
        for (table, invariants) in self.tables.iter().zip(&mut self.invariants) {
            for (degree, row) in self.degrees.iter_mut().zip(table) {
                *degree = row.iter().copied().map(mixed).fold(0, u64::wrapping_add);
            }
            for (invariant, row) in invariants.iter_mut().zip(table) {
                let edges = row
                    .iter()
                    .zip(&self.degrees)
                    .map(|(&bits, &degree)| mixed(bits ^ u128::from(degree) << 32));
                *invariant = edges.fold(0, u64::wrapping_add);
            }
        }
        // Only the images with the least total need a search.
        let total = |invariants: &Vec<u64>| {
            invariants.iter().map(|&own| mixed(own.into())).fold(0, u64::wrapping_add)
        };
        let least = self.invariants.iter().map(total).min();
        for image in 0..self.tables.len() {
            if Some(total(&self.invariants[image])) == least {
                self.extend(image, (1 << self.colours.len()) - 1);
            }
        }
        std::mem::take(&mut self.best)
    }

    /// Tries each way to go on with the pieces that are `left`, as bits.
    fn extend(&mut self, image: usize, left: u128) {
        if !self.best.is_empty() && self.best[..self.code.len()] < self.code[..] {
            return;
        }
        let table = &self.tables[image];
        let rank = |piece: usize| (self.colours[piece], self.invariants[image][piece]);
        let row = |piece: usize| self.order.iter().map(move |&earlier| table[earlier][piece]);
        let compare = |&a: &usize, &b: &usize| rank(a).cmp(&rank(b)).then_with(|| row(a).cmp(row(b)));
        let Some(first) = each_bit(left).min_by(compare) else {
            self.best.clone_from(&self.code);
            return;
        };
        // If swapping two pieces leaves the table unchanged, only one of them needs to be tried.
        let are_twins = |a: usize, b: usize| {
            table[a][b] == table[b][a]
                && (0..table.len())
                    .all(|other| other == a || other == b || table[a][other] == table[b][other])
        };
        let mut tries = 1 << first;
        for piece in each_bit(left & !tries).filter(|piece| compare(piece, &first).is_eq()) {
            tries |= u128::from(each_bit(tries).all(|tried| !are_twins(tried, piece))) << piece;
        }
        let length = self.code.len();
        self.code.extend(self.order.iter().map(|&earlier| table[earlier][first]));
        for piece in each_bit(tries) {
            self.order.push(piece);
            self.extend(image, left & !(1 << piece));
            self.order.pop();
        }
        self.code.truncate(length);
    }
}
