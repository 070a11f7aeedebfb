//! The characteristic polynomial by Möbius inversion over partition lattices, one line of movement at a time
//! and up to relabelling the riders (Rota, "On the foundations of combinatorial theory I", 1964).
//!
//! The hyperplanes of one line form a braid arrangement, whose flats are the set partitions of the riders:
//! a block holds the riders that share a parallel of the line. So χ = Σ μ(π) · χ(the other lines'
//! hyperplanes, restricted to the flat of π). Partitions that a relabelling maps to each other give equal
//! terms, so only the least of each orbit is visited, which saves a factor of up to q!. Once little symmetry
//! is left, deletion–restriction finishes the sum.
//!
//! In a mixed army a line parts two riders only if one of them *owns* it, that is, moves along it. Its flats are
//! then the partitions in which every block of several riders has an owner, and the relabellings are those that
//! keep each line's owners.

use super::deletion_restriction::{DeletionRestriction, Forms};
use super::recording::pairs;
use crate::algebra::Domain;
use crate::error::{Complaint, Result};
use crate::run::{Budget, Poller};

/// A rider's number must fit four bits, and all q! relabellings are held in memory.
pub(super) const MOST_RIDERS: usize = 12;

/// For each rider, four bits: its image under a relabelling, or its block in a partition.
type Nibbles = u64;

fn nibble(nibbles: Nibbles, rider: usize) -> usize {
    (nibbles >> (4 * rider) & 15) as usize
}

/// The flat that is cut out by one partition for each of the first `lines_done` lines.
pub(super) struct Flat<T> {
    /// For each remaining line and each rider, the linear form on the flat that says which parallel of
    /// that line the rider is on.
    forms: Forms<T>,
    lines_done: usize,
    /// The product of the partitions' Möbius values, times the size of the flat's orbit.
    weight: i128,
    /// The relabellings that fix the flat.
    stabiliser: Vec<Nibbles>,
}

impl<T> Flat<T> {
    /// About how much memory the flat takes, apart from its stabiliser.
    pub fn bytes(&self) -> usize {
        2 * size_of::<Self>() + size_of_val(&self.forms.entries[..])
    }

    /// The dimension, the order of the stabiliser, and the weight. A checkpoint hashes these to recognise
    /// its list of units.
    pub fn fingerprint(&self) -> [u64; 3] {
        [self.forms.dimension as u64, self.stabiliser.len() as u64, self.weight as u64]
    }
}

/// The riders' arrangement, with the first rider at the origin.
pub(super) struct Arrangement {
    pub riders: usize,
    /// For each line, the set of the riders that own it.
    pub owners: Vec<u16>,
    /// For each hyperplane, line by line, the rows of its two riders in the forms of the whole space.
    planes: Vec<[usize; 2]>,
    /// For each line, and for the end, the index of its first hyperplane.
    starts: Vec<usize>,
}

impl Arrangement {
    pub fn new(riders: usize, owners: Vec<u16>) -> Self {
        let (mut planes, mut starts) = (Vec::new(), vec![0]);
        for (line, owners) in owners.iter().enumerate() {
            let parted = pairs(riders).filter(|(later, earlier)| owners & (1 << later | 1 << earlier) != 0);
            planes.extend(parted.map(|(later, earlier)| [line * riders + later, line * riders + earlier]));
            starts.push(planes.len());
        }
        Self { riders, owners, planes, starts }
    }

    pub fn lines(&self) -> usize {
        self.owners.len()
    }

    /// The riders up to this one that own the same lines as it does.
    fn twins(&self, rider: usize) -> Vec<usize> {
        let is_twin =
            |&other: &usize| self.owners.iter().all(|owners| (owners >> rider ^ owners >> other) & 1 == 0);
        (0..=rider).filter(is_twin).collect()
    }

    /// The number of relabellings that keep the arrangement.
    pub fn symmetries(&self) -> usize {
        (0..self.riders).map(|rider| self.twins(rider).len()).product()
    }

    /// The hyperplanes of the lines from `first` on, each as two rows in the forms of a flat.
    fn planes<T>(&self, first: usize, flat: &Flat<T>) -> impl ExactSizeIterator<Item = [usize; 2]> {
        let done = flat.lines_done * self.riders;
        self.planes[self.starts[first]..].iter().map(move |[later, earlier]| [later - done, earlier - done])
    }

    pub fn dimension(&self) -> usize {
        2 * (self.riders - 1)
    }

    /// The whole space as a flat, for lines with these steps. Its stabiliser takes 8 bytes for each symmetry.
    pub fn whole<T: Domain>(&self, steps: &[[i64; 2]], budget: &Budget) -> Result<Flat<T>> {
        let mut entries = Vec::new();
        for (&[x, y], rider) in steps.iter().flat_map(|step| (0..self.riders).map(move |rider| (step, rider)))
        {
            entries.extend(
                (1..self.riders).flat_map(|other| if other == rider { [y, -x] } else { [0, 0] }).map(T::from),
            );
        }
        // Each permutation of the earlier riders is extended in every way: the new rider takes a twin's place,
        // and the rider that was there moves to the end.
        let mut relabellings = vec![0];
        for rider in 1..self.riders {
            budget.check()?;
            let join = |order: Nibbles, place: usize| {
                let holder = if place == rider { rider } else { nibble(order, place) } as Nibbles;
                (order | holder << (4 * rider)) ^ (holder ^ rider as Nibbles) << (4 * place)
            };
            let twins = self.twins(rider);
            let mut longer = Vec::with_capacity(relabellings.len() * twins.len());
            twins
                .into_iter()
                .for_each(|place| longer.extend(relabellings.iter().map(|&order| join(order, place))));
            relabellings = longer;
        }
        let forms = Forms { entries, dimension: self.dimension(), divisor: 1.into() };
        Ok(Flat { forms, lines_done: 0, weight: 1, stabiliser: relabellings })
    }

    /// Calls `visit` with one flat for each orbit of partitions of the next line. It skips flats that lie
    /// within a hyperplane of a later line, since they contribute 0.
    pub fn split<T: Domain>(&self, flat: &Flat<T>, poller: &mut Poller, visit: &mut Visit<T>) -> Result<()> {
        self.split_part(flat, [0, 1], poller, visit)
    }

    /// One part of [`Self::split`], where `part` is its index and the number of parts. The partitions of
    /// all but the last two riders are dealt to the parts in turn.
    pub fn split_part<T: Domain>(
        &self,
        flat: &Flat<T>,
        part: [usize; 2],
        poller: &mut Poller,
        visit: &mut Visit<T>,
    ) -> Result<()> {
        let (riders, owners) = (self.riders, self.owners[flat.lines_done]);
        let with_bit = |bit| (0..riders).filter(move |rider| owners >> rider & 1 == bit);
        let (order, owners) = (with_bit(1).chain(with_bit(0)).collect(), owners.count_ones() as usize);
        let (arrangement, leaders, sizes) = (self, Vec::new(), Vec::new());
        let mut partitions =
            Partitions { arrangement, riders, order, owners, flat, visit, leaders, sizes, part, dealt: 0 };
        partitions.extend(
            0,
            0,
            &flat.forms,
            (self.lines() - flat.lines_done) * self.riders,
            flat.weight,
            poller,
        )
    }

    /// Adds the flat's terms to a polynomial, lowest power first.
    pub fn add_terms<T: Domain>(
        &self,
        flat: &Flat<T>,
        sum: &mut [i128],
        deletion: &mut DeletionRestriction<T>,
        poller: &mut Poller,
    ) -> Result<()> {
        /// Summing over partitions beats deletion–restriction on so many first lines, and after those while
        /// the stabiliser has at least this order. Both are rough hand-set values.
        const FIRST_LINES: usize = 3;
        const LEAST_SYMMETRY: usize = 6;
        let (forms, left) = (&flat.forms, self.lines() - flat.lines_done);
        if left == 0 {
            return add(&mut sum[forms.dimension], flat.weight, 1);
        }
        if flat.lines_done < FIRST_LINES || flat.stabiliser.len() >= LEAST_SYMMETRY {
            return self
                .split(flat, poller, &mut |next, poller| self.add_terms(&next, sum, deletion, poller));
        }
        let normals = &mut deletion.depths[0];
        (normals.dimension, normals.divisor) = (forms.dimension, forms.divisor.clone());
        normals.entries.clear();
        for [row, earlier] in self.planes(flat.lines_done, flat) {
            normals.entries.extend(forms.row(row).iter().zip(forms.row(earlier)).map(|(a, b)| a.minus(b)));
        }
        deletion.count(self.planes(flat.lines_done, flat).len(), poller)?;
        let mut terms =
            sum[..=forms.dimension].iter_mut().rev().zip(&deletion.whitney).zip([1, -1].iter().cycle());
        terms.try_for_each(|((sum, &size), sign)| add(sum, flat.weight, sign * i128::from(size)))
    }
}

type Visit<'a, T> = dyn FnMut(Flat<T>, &mut Poller) -> Result<()> + 'a;

fn add(sum: &mut i128, weight: i128, factor: i128) -> Result<()> {
    *sum = times(weight, factor)?.checked_add(*sum).ok_or_else(too_large)?;
    Ok(())
}

fn times(weight: i128, factor: i128) -> Result<i128> {
    weight.checked_mul(factor).ok_or_else(too_large)
}

fn too_large() -> crate::error::Error {
    Complaint::new("the problem is too large: its sums are limited to 127 bits").past_limit()
}

/// Generates the set partitions for one line, a rider at a time. A block is named by the rider that began it.
struct Partitions<'a, 'b, T> {
    arrangement: &'a Arrangement,
    riders: usize,
    /// The riders in the order in which they join blocks. The first `owners` of them own the line.
    order: Vec<usize>,
    owners: usize,
    flat: &'a Flat<T>,
    visit: &'a mut Visit<'b, T>,
    /// The first rider of each block that has an owner, and its number of owners.
    leaders: Vec<usize>,
    sizes: Vec<i128>,
    part: [usize; 2],
    dealt: usize,
}

impl<T: Domain> Partitions<'_, '_, T> {
    fn extend(
        &mut self,
        placed: usize,
        blocks: Nibbles,
        forms: &Forms<T>,
        rows: usize,
        weight: i128,
        poller: &mut Poller,
    ) -> Result<()> {
        if placed == self.riders.saturating_sub(2) {
            self.dealt += 1;
            if self.dealt % self.part[1] != self.part[0] {
                return Ok(());
            }
        }
        if placed == self.riders {
            let Some(stabiliser) = self.stabiliser_if_least(self.numbered(blocks), poller)? else {
                return Ok(());
            };
            let weight = times(weight, (self.flat.stabiliser.len() / stabiliser.len()) as i128)?;
            let forms = Forms {
                entries: forms.entries[self.riders * forms.dimension..].to_vec(),
                divisor: forms.divisor.clone(),
                ..*forms
            };
            return (self.visit)(
                Flat { forms, lines_done: self.flat.lines_done + 1, weight, stabiliser },
                poller,
            );
        }
        let (rider, is_owner) = (self.order[placed], placed < self.owners);
        let (mut normal, mut restricted) = (Vec::new(), Forms::empty());
        for block in 0..self.leaders.len() {
            poller.record(rows * (forms.dimension + self.riders))?;
            normal.clear();
            normal
                .extend(forms.row(rider).iter().zip(forms.row(self.leaders[block])).map(|(a, b)| a.minus(b)));
            let is_implied = normal.iter().all(T::vanishes);
            if !is_implied {
                restricted.restrict(forms, 0..rows, &normal);
                let mut later = self.arrangement.planes(self.flat.lines_done + 1, self.flat);
                if later.any(|[a, b]| restricted.row(a) == restricted.row(b)) {
                    continue;
                }
            }
            // The Möbius value of a block of s owners and u others is (−1)^(s+u−1) (s−1)! s^u.
            let weight = times(weight, -self.sizes[block])?;
            self.sizes[block] += i128::from(is_owner);
            self.extend(
                placed + 1,
                blocks | (self.leaders[block] as Nibbles) << (4 * rider),
                if is_implied { forms } else { &restricted },
                rows,
                weight,
                poller,
            )?;
            self.sizes[block] -= i128::from(is_owner);
        }
        let blocks = blocks | (rider as Nibbles) << (4 * rider);
        if !is_owner {
            return self.extend(placed + 1, blocks, forms, rows, weight, poller);
        }
        self.leaders.push(rider);
        self.sizes.push(1);
        self.extend(placed + 1, blocks, forms, rows, weight, poller)?;
        self.leaders.pop();
        self.sizes.pop();
        Ok(())
    }

    /// The same partition, with its blocks numbered as they first appear among the riders.
    fn numbered(&self, blocks: Nibbles) -> Nibbles {
        let (mut numbers, mut seen) = ([None; 16], 0);
        (0..self.riders).fold(0, |numbered, rider| {
            let number = *numbers[nibble(blocks, rider)].get_or_insert(seen);
            seen = seen.max(number + 1);
            numbered | number << (4 * rider)
        })
    }

    /// The stabiliser of a partition, or `None` if it is not the least of its orbit. Blocks are numbered
    /// as they first appear, and partitions compare lexicographically by the riders' block numbers.
    fn stabiliser_if_least(&self, blocks: Nibbles, poller: &mut Poller) -> Result<Option<Vec<Nibbles>>> {
        let mut stabiliser = Vec::new();
        for &relabelling in &self.flat.stabiliser {
            poller.record(self.riders)?;
            let (mut numbers, mut seen) = ([usize::MAX; 16], 0);
            let mut differences = (0..self.riders).map(|rider| {
                let number = &mut numbers[nibble(blocks, nibble(relabelling, rider))];
                if *number == usize::MAX {
                    (*number, seen) = (seen, seen + 1);
                }
                (*number).cmp(&nibble(blocks, rider))
            });
            match differences.find(|order| order.is_ne()) {
                Some(order) if order.is_lt() => return Ok(None),
                Some(_) => {}
                None => stabiliser.push(relabelling),
            }
        }
        Ok(Some(stabiliser))
    }
}
