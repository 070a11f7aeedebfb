//! Follows the moves of standing pieces. A ride ends at the next piece, so no cell is passed twice
//! in one direction, however crowded the board.

use crate::error::{Complaint, Error, Result};
use crate::problem::{Cell, Man, Problem, Vector};
use crate::question::Placement;
use crate::run::{Budget, Lease, Pulse};

const MOST_CELLS: usize = 1 << 24;

pub(super) struct Position<'a> {
    problem: &'a Problem,
    men: &'a [Man],
    is_taken: Vec<bool>,
    lease: Lease,
    pulse: Pulse<'a>,
}

impl<'a> Position<'a> {
    pub fn of(placement: &'a Placement, budget: &'a Budget) -> Result<Self> {
        let (problem, men) = (&*placement.problem, &placement.men[..]);
        let cells = problem.board.geometry.size();
        if cells > MOST_CELLS {
            let complaint = Complaint::new("the board is too large to check");
            return Err(complaint.mend(format!("the limit is {MOST_CELLS} cells")).past_limit());
        }
        // The notation sees to these for a user's position, so only a faulty engine can break them.
        if !men.is_sorted_by(|one, next| one.cell < next.cell)
            || !men.iter().all(|&man| problem.admits(man))
            || !problem.given.iter().all(|man| men.binary_search(man).is_ok())
        {
            return Err(Error::Disagreement("a placement does not fit its board and given pieces".into()));
        }
        let mut lease = budget.lease(0)?;
        let mut is_taken = lease.table(cells, false)?;
        men.iter().for_each(|man| is_taken[man.cell.0] = true);
        Ok(Self { problem, men, is_taken, lease, pulse: Pulse::new(budget) })
    }

    pub fn is_taken(&self, cell: Cell) -> bool {
        self.is_taken[cell.0]
    }

    /// The attacks on pieces, sorted as squares, and for each cell whether it is attacked.
    pub fn attacks(&mut self) -> Result<(Vec<[Cell; 2]>, Vec<bool>)> {
        let geometry = &self.problem.board.geometry;
        let mut is_attacked = self.lease.table(geometry.size(), false)?;
        self.lease.grow(size_of_val(self.men))?;
        let mut men = self.men.to_vec();
        men.sort_unstable_by_key(|man| geometry.position(man.cell));
        let (mut attacks, mut victims) = (Vec::new(), Vec::new());
        for man in men {
            self.reach(
                man,
                |leap| leap,
                |cell, is_taken| {
                    is_attacked[cell.0] = true;
                    victims.extend(is_taken.then_some(cell));
                },
            )?;
            // Two parts of a compound may reach one piece.
            victims.sort_unstable_by_key(|&cell| geometry.position(cell));
            victims.dedup();
            if attacks.len() + victims.len() > attacks.capacity() {
                let more = victims.len().max(attacks.len() / 2);
                self.lease.grow((attacks.len() + more - attacks.capacity()) * size_of::<[Cell; 2]>())?;
                attacks.reserve_exact(more);
            }
            attacks.extend(victims.drain(..).map(|victim| [man.cell, victim]));
        }
        Ok((attacks, is_attacked))
    }

    /// The targets that are not attacked, sorted as squares.
    pub fn unguarded(&mut self, is_attacked: &[bool]) -> Result<Vec<Cell>> {
        let problem = self.problem;
        let cells = || problem.targets().filter(|cell| !is_attacked[cell.0]);
        let mut unguarded = Vec::new();
        self.lease.refit(&mut unguarded, cells().count())?;
        unguarded.extend(cells());
        unguarded.sort_unstable_by_key(|&cell| problem.board.geometry.position(cell));
        Ok(unguarded)
    }

    /// A piece that can join a peaceful position: one that is not attacked, and is not reached by
    /// its own moves run backward from a standing piece.
    pub fn room(&mut self, is_attacked: &[bool]) -> Result<Option<Man>> {
        let (problem, geometry) = (self.problem, &self.problem.board.geometry);
        let mut is_barred = self.lease.table(geometry.size(), false)?;
        for kind in 0..problem.army.len() {
            is_barred.copy_from_slice(is_attacked);
            for &Man { cell, .. } in self.men {
                is_barred[cell.0] = true;
                self.reach(Man { cell, kind }, |leap| -leap, |cell, _| is_barred[cell.0] = true)?;
            }
            self.pulse.beat(geometry.size())?;
            let free = geometry.cells().filter(|cell| !is_barred[cell.0]).map(|cell| Man { cell, kind });
            let first = free.filter(|&man| problem.admits(man)).min_by_key(|man| geometry.position(man.cell));
            if first.is_some() {
                return Ok(first);
            }
        }
        Ok(None)
    }

    /// Visits the cells that a piece reaches, with its leaps turned, and says which are taken.
    fn reach(
        &mut self,
        man: Man,
        turn: fn(Vector) -> Vector,
        mut visit: impl FnMut(Cell, bool),
    ) -> Result<()> {
        let (board, moves) = (&self.problem.board, self.problem.army[man.kind].piece.moves());
        let mut steps = moves.leaps.len() + moves.rides.len();
        for cell in moves
            .leaps
            .iter()
            .filter_map(|&leap| board.geometry.step(man.cell, turn(leap)))
            .filter(|&cell| cell != man.cell)
        {
            visit(cell, self.is_taken(cell));
        }
        for &step in &moves.rides {
            for cell in board.ray(man.cell, step) {
                steps += 1;
                visit(cell, self.is_taken(cell));
                if self.is_taken(cell) {
                    break;
                }
            }
        }
        self.pulse.beat(4 * steps)
    }
}
