//! The placements of one half on given columns. Those of k rows on a set of k columns come from sifting
//! the lists of its k subsets, so the last list is sorted by its path.

use std::ops::Range;

use super::Columns;
use super::layout::Row;
use super::sift::{Key, SLACK, Sieve, Sift, make_room};
use crate::error::Result;
use crate::model::ones;
use crate::run::{Budget, Lease, Pulse};

pub(super) struct Lists<'a, K> {
    /// The lists of one row side by side, and room for those of the next.
    layers: [Vec<K>; 2],
    /// Where each list lies, by its set of the given columns.
    spans: Vec<Range<usize>>,
    /// Where the last list's keys lie, by their last column.
    endings: [Range<usize>; Columns::BITS as usize],
    length: usize,
    lease: Lease,
    pulse: Pulse<'a>,
}

impl<'a, K: Key> Lists<'a, K> {
    pub fn new(budget: &'a Budget) -> Result<Self> {
        let (layers, endings) = ([(); 2].map(|()| vec![K::zero(); 2 * SLACK]), Default::default());
        Ok(Self {
            layers,
            spans: Vec::new(),
            endings,
            length: 0,
            lease: budget.lease(0)?,
            pulse: Pulse::new(budget),
        })
    }

    pub fn keys(&self) -> &[K] {
        &self.layers[0][..self.length]
    }

    pub fn ending_in(&self, column: usize) -> &[K] {
        &self.layers[0][self.endings[column].clone()]
    }

    /// The placements whose last piece stands on one of `lasts`.
    pub fn list(&mut self, isa: impl Sift, rows: &[Row], columns: Columns, lasts: Columns) -> Result<&[K]> {
        let columns: Vec<usize> = ones(columns.into()).collect();
        let lasts: usize =
            columns.iter().enumerate().map(|(index, column)| (lasts as usize >> column & 1) << index).sum();
        self.spans.resize(1 << rows.len(), 0..0);
        (self.layers[0][0], self.spans[0]) = (K::zero(), 0..1);
        for (turn, row) in rows.iter().enumerate() {
            let sieve = |(index, &column): (usize, &usize)| {
                let (step, path) = (row.moves[column]?, row.path.map_or(0, |at| (index as u128) << at));
                Some(Sieve { test: K::of(step.test), keep: K::of(row.keep), add: K::of(step.add | path) })
            };
            let sieves: Vec<_> = columns.iter().enumerate().map(sieve).collect();
            isa.run(
                #[inline(always)]
                || self.extend(isa, turn + 1, &sieves, lasts, &columns),
            )?;
            self.layers.swap(0, 1);
        }
        Ok(self.keys())
    }

    /// Lists the sets of this size, in the second layer.
    #[inline(always)]
    fn extend(
        &mut self,
        isa: impl Sift,
        size: usize,
        sieves: &[Option<Sieve<K>>],
        lasts: usize,
        columns: &[usize],
    ) -> Result<()> {
        let ([old, new], all) = (&mut self.layers, (1 << sieves.len()) - 1);
        let (mut set, mut length) = ((1usize << size) - 1, 0);
        while set <= all {
            let start = length;
            // A set that leaves no column for the last piece is not needed.
            let choices = if set == all {
                lasts
            } else if lasts & !set != 0 {
                set
            } else {
                0
            };
            for index in ones(choices as u64) {
                let (span, before) = (self.spans[set ^ 1 << index].clone(), length);
                if let Some(sieve) = &sieves[index] {
                    make_room(new, length + span.len(), &mut self.lease)?;
                    length += isa.sift(&old[span], sieve, &mut new[length..]);
                }
                if set == all {
                    self.endings[columns[index]] = before..length;
                }
            }
            self.spans[set] = start..length;
            self.pulse.beat(8 + (length - start) / 4)?;
            // The next set of this size, as Gosper found it.
            let raised = set + (set & set.wrapping_neg());
            set = raised | (set ^ raised) >> 2 >> set.trailing_zeros();
        }
        self.length = length;
        Ok(())
    }
}
