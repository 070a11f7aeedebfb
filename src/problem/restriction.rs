//! Limits on where pieces stand: the only cells that they may use, quotas for lines and other sets of cells, and
//! clues, which say how many pieces attack a square.

use std::sync::Arc;

use super::limits::check_markable;
use super::{Cell, Lines, Problem, Quota};
use crate::error::Result;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Restrictions {
    /// If set, pieces stand only on these cells, which are sorted and not closed.
    pub only: Option<Arc<[Cell]>>,
    pub quotas: Vec<CellQuota>,
    pub clues: Vec<Clue>,
}

/// The number of pieces on each of some sets of cells must lie in a range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CellQuota {
    /// Which lines of the board the sets are. It is `None` for one set that the user has named.
    pub lines: Option<Lines>,
    /// Each set is sorted, and has no closed cell. A line is left out if no placement could break its quota.
    pub sets: Arc<[Vec<Cell>]>,
    pub pieces: Quota,
}

/// The number of pieces that attack a cell must lie in a range. The cell may be closed, or a wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Clue {
    pub cell: Cell,
    pub attackers: Quota,
}

impl Restrictions {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether some quota or clue asks for a piece.
    pub fn demand_pieces(&self) -> bool {
        let ranges = self.quotas.iter().map(|quota| quota.pieces);
        ranges.chain(self.clues.iter().map(|clue| clue.attackers)).any(|range| range.least > 0)
    }

    pub fn allow(&self, cell: Cell) -> bool {
        self.only.as_ref().is_none_or(|only| only.binary_search(&cell).is_ok())
    }

    /// Whether a permutation of the cells takes each quota and each clue to one with the same range.
    pub(super) fn are_kept_by(&self, image: &dyn Fn(Cell) -> Option<Cell>) -> bool {
        let moved = |image: &dyn Fn(Cell) -> Option<Cell>| {
            let quotas = self
                .quotas
                .iter()
                .flat_map(|quota| quota.sets.iter().map(|set| (false, &set[..], quota.pieces)));
            let clues =
                self.clues.iter().map(|clue| (true, std::slice::from_ref(&clue.cell), clue.attackers));
            let move_one = |(is_clue, cells, range): (bool, &[Cell], Quota)| {
                let mut cells = cells.iter().map(|&cell| image(cell)).collect::<Option<Vec<_>>>()?;
                cells.sort_unstable();
                Some((is_clue, range.least, range.most, cells))
            };
            quotas.chain(clues).map(move_one).collect::<Option<rustc_hash::FxHashSet<_>>>()
        };
        moved(image) == moved(&Some)
    }
}

impl Problem {
    fn open_among(&self, mut cells: Vec<Cell>) -> Vec<Cell> {
        cells.retain(|&cell| !self.board.mark(cell).is_closed());
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    pub(crate) fn add_line_quota(&mut self, lines: Lines, pieces: Quota) -> Result<()> {
        check_markable(&self.board.geometry)?;
        let shortest = if pieces.least > 0 { 0 } else { pieces.most.saturating_add(1) };
        let sets = lines.of(&self.board.geometry, shortest)?.into_iter().map(|line| self.open_among(line));
        let sets = sets.filter(|set| set.len() as u64 >= shortest).collect();
        self.restrictions.quotas.push(CellQuota { lines: Some(lines), sets, pieces });
        Ok(())
    }

    /// A problem with the same placements, whose army says what one piece on each row or column implies. The
    /// quota then compiles to conflicts alone, which the fastest engines take.
    pub(crate) fn with_implied_number(mut self) -> Self {
        for CellQuota { lines, sets, pieces } in &self.restrictions.quotas {
            if let ([kind], Some(Lines::Rows | Lines::Columns)) = (&mut self.army[..], lines)
                && *pieces == Quota::exactly(1)
                && kind.quota.contains(sets.len() as u64)
            {
                kind.quota = Quota::exactly(sets.len() as u64);
            }
        }
        self
    }

    pub(crate) fn add_quota(&mut self, cells: Vec<Cell>, pieces: Quota) {
        let sets = [self.open_among(cells)].into();
        self.restrictions.quotas.push(CellQuota { lines: None, sets, pieces });
    }

    pub(crate) fn add_clues(&mut self, cells: Vec<Cell>, attackers: Quota) {
        self.restrictions.clues.extend(cells.into_iter().map(|cell| Clue { cell, attackers }));
    }

    /// Lets pieces stand on these cells, beside any others that have been named so.
    pub(crate) fn add_only(&mut self, mut cells: Vec<Cell>) {
        cells.extend(self.restrictions.only.iter().flat_map(|only| only.iter()));
        self.restrictions.only = Some(self.open_among(cells).into());
    }

    /// Makes targets of the open cells among these, beside any other targets.
    pub(crate) fn add_targets(&mut self, mut cells: Vec<Cell>) {
        cells.extend(self.targets.iter().flatten());
        self.targets = Some(self.open_among(cells));
    }
}
