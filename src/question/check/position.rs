//! Finds the attacks in a position by following each piece's moves. A ride ends at the next piece, so no cell
//! is passed twice in one direction, however crowded the board is.

use crate::error::{Complaint, Result};
use crate::problem::{Cell, Man, Manner, Mark, Offset, Path, Piece, Problem};
use crate::run::{Budget, Lease, Poller};

const MOST_CELLS: usize = 1 << 24;

/// The steps of following a move by one cell. A rough, hand-set value that only decides how often the budget
/// is checked.
const STEPS_PER_MOVE: usize = 4;

pub(super) struct Position<'a> {
    problem: &'a Problem,
    men: &'a [Man],
    /// The kind of the piece on each cell.
    kinds: Vec<Option<u8>>,
    lease: Lease,
    poller: Poller<'a>,
}

impl<'a> Position<'a> {
    pub fn of(problem: &'a Problem, men: &'a [Man], budget: &'a Budget) -> Result<Self> {
        let cells = problem.board.geometry.size();
        if cells > MOST_CELLS {
            let complaint = Complaint::new("the board is too large to check");
            return Err(complaint
                .about("board")
                .mend(format!("the limit is {MOST_CELLS} cells"))
                .past_limit());
        }
        let mut lease = budget.lease(0)?;
        let mut kinds = lease.table(cells, None)?;
        men.iter().for_each(|man| kinds[man.cell.0] = Some(man.kind as u8));
        Ok(Self { problem, men, kinds, lease, poller: Poller::new(budget) })
    }

    pub fn is_taken(&self, cell: Cell) -> bool {
        self.kinds[cell.0].is_some()
    }

    pub fn piece_on(&self, cell: Cell) -> Option<&'a Piece> {
        self.kinds[cell.0].map(|kind| &self.problem.army[usize::from(kind)].piece)
    }

    /// Whether a cell holds a piece other than a blocker.
    fn has_victim(&self, cell: Cell) -> bool {
        self.piece_on(cell).is_some_and(|piece| !piece.is_blocker())
    }

    /// Returns the attacks on pieces, in the order of their squares, and for each cell how many
    /// pieces attack it.
    pub fn attacks(&mut self) -> Result<(Vec<[Cell; 2]>, Vec<u32>)> {
        let geometry = &self.problem.board.geometry;
        let mut attackers = self.lease.table(geometry.size(), 0)?;
        self.lease.grow(size_of_val(self.men))?;
        let mut men = self.men.to_vec();
        men.sort_by_cached_key(|man| geometry.index_by_name(man.cell));
        let (mut attacks, mut victims) = (Vec::new(), Vec::new());
        for man in men {
            for cell in self.attacked_by(man)? {
                attackers[cell.0] += 1;
                victims.extend(self.has_victim(cell).then_some(cell));
            }
            victims.sort_unstable_by_key(|&cell| geometry.position(cell));
            if attacks.len() + victims.len() > attacks.capacity() {
                let more = victims.len().max(attacks.len() / 2);
                self.lease.grow((attacks.len() + more - attacks.capacity()) * size_of::<[Cell; 2]>())?;
                attacks.reserve_exact(more);
            }
            attacks.extend(victims.drain(..).map(|victim| [man.cell, victim]));
        }
        Ok((attacks, attackers))
    }

    /// The target cells that are not attacked, in the order of their squares.
    pub fn unguarded(&mut self, attackers: &[u32]) -> Result<Vec<Cell>> {
        let problem = self.problem;
        let cells = || problem.targets().filter(|cell| attackers[cell.0] == 0);
        let mut unguarded = Vec::new();
        self.lease.refit(&mut unguarded, cells().count())?;
        unguarded.extend(cells());
        // The sort caches a key for each cell.
        self.lease.grow(2 * size_of_val(&unguarded[..]))?;
        unguarded.sort_by_cached_key(|&cell| problem.board.geometry.index_by_name(cell));
        Ok(unguarded)
    }

    /// The first piece that can be added to a peaceful position: it is not attacked, attacks nothing, and is
    /// not the hurdle of an attack. No kind may move by paths.
    pub fn addable_piece(&mut self, attackers: &[u32]) -> Result<Option<Man>> {
        let (problem, geometry) = (self.problem, &self.problem.board.geometry);
        for kind in 0..problem.army.len() {
            let mut first: Option<Man> = None;
            for man in geometry.cells().map(|cell| Man { cell, kind }) {
                let is_free = problem.admits(man)
                    && !self.is_taken(man.cell)
                    && (attackers[man.cell.0] == 0 || problem.army[kind].piece.is_blocker())
                    && first.is_none_or(|first| geometry.position(man.cell) < geometry.position(first.cell));
                if is_free && !self.is_hurdle(man.cell) {
                    let is_harmless = !self.attacked_by(man)?.into_iter().any(|cell| self.has_victim(cell));
                    first = is_harmless.then_some(man).or(first);
                }
            }
            self.poller.record(geometry.size())?;
            if first.is_some() {
                return Ok(first);
            }
        }
        Ok(None)
    }

    /// Whether a hopper would attack a piece over this cell.
    fn is_hurdle(&self, cell: Cell) -> bool {
        let Problem { board, army, .. } = self.problem;
        let hops_over = |kind: usize, step: Offset| {
            let landing = board.ray(cell, step).next().filter(|&landing| self.has_victim(landing));
            let hopper = || board.ray(cell, -step).find(|&cell| self.is_taken(cell));
            landing.is_some()
                && hopper()
                    .is_some_and(|from| Some(from) != landing && self.kinds[from.0] == Some(kind as u8))
        };
        (0..army.len()).any(|kind| army[kind].reach.hops.iter().any(|&step| hops_over(kind, step)))
    }

    /// The distinct cells that a piece attacks, in ascending order. A wall is attacked by whatever it stops.
    pub fn attacked_by(&mut self, man: Man) -> Result<Vec<Cell>> {
        let (mut cells, mut steps) = (Vec::new(), 0);
        for path in self.problem.army[man.kind].reach.as_paths() {
            steps += 1 + self.follow(man.cell, &path, &mut cells);
        }
        cells.sort_unstable();
        cells.dedup();
        self.poller.record(STEPS_PER_MOVE * steps).map(|()| cells)
    }

    /// Adds the cells that a path attacks, and returns the number that it has passed.
    fn follow(&self, from: Cell, path: &Path, attacked: &mut Vec<Cell>) -> usize {
        let board = &self.problem.board;
        let mut trail = board.trail(from, path.leg).take(path.range as usize);
        let is_in_the_way = |cell| cell != from && self.is_taken(cell);
        if path.manner == Manner::Lame {
            let is_open = trail.all(|cell| !is_in_the_way(cell) && board.mark(cell) != Mark::Wall);
            attacked.extend(board.geometry.step(from, path.step).filter(|&cell| is_open && cell != from));
            return 0;
        }
        let (mut passed, mut is_beyond_hurdle) = (0, false);
        for cell in trail {
            passed += 1;
            attacked
                .extend((cell != from && (path.manner == Manner::Ride || is_beyond_hurdle)).then_some(cell));
            let stops = match path.manner {
                Manner::Hop => is_beyond_hurdle,
                Manner::Cannon => is_beyond_hurdle && is_in_the_way(cell),
                _ => is_in_the_way(cell) && !self.problem.rules.ignores_blocking,
            };
            if stops {
                break;
            }
            is_beyond_hurdle |= is_in_the_way(cell);
        }
        passed
    }
}
