//! Recognises a problem about *riders* of two lines, and says what its few *other* pieces leave of each cell.

use crate::algebra::DisjointSets;
use crate::problem::{Cell, Kind, Man, Mark, Offset, Problem, Rule, Symmetry};
use crate::run::Lease;
use crate::structure::Task;

/// A larger board has too many lines for a sum that is quadratic in their number.
const MOST_CELLS: usize = 1 << 20;

/// The memory for each cell. A rough allowance.
const BYTES_PER_CELL: usize = 220;

/// What one cell is to the riders.
#[derive(Clone, Copy)]
pub(super) struct CellRole {
    /// Whether a rider may stand here.
    pub is_open: bool,
    /// Whether one of its two lines must hold a rider.
    pub is_target: bool,
    /// Whether lines end here.
    pub stops: bool,
    /// The colour of a given rider, where more than the targets on its lines depends on it.
    pub given: Option<usize>,
}

pub(super) struct Roles<'a> {
    pub problem: &'a Problem,
    /// The kinds that ride the two lines, and have no other move.
    pub riders: Vec<usize>,
    pub others: Vec<usize>,
    pub is_peace: bool,
    pub is_guard: bool,
    /// Whether a line holds riders of only one kind, as under `colour-peace`.
    pub separates_kinds: bool,
    /// At 2·cell + direction, the next cell along that line.
    pub next: Vec<Option<Cell>>,
    /// For each generator of the symmetries, the image of each 2·cell + direction.
    pub images: Vec<Vec<Option<u32>>>,
    /// The orbits of the cells that are not closed.
    pub orbits: Vec<Vec<usize>>,
    /// The cells before any piece is placed.
    bare: Vec<CellRole>,
    /// It covers these tables, and one graph that is made from them.
    pub lease: Lease,
}

/// Each line is two opposite rides.
fn rides_two_lines(Kind { reach, .. }: &Kind) -> bool {
    reach.rides.len() == 4 && reach.leaps.is_empty() && reach.hops.is_empty() && reach.paths.is_empty()
}

impl<'a> Roles<'a> {
    pub fn of(task: &Task<'a>) -> Option<Self> {
        let problem @ Problem { board, army, rules, .. } = task.problem;
        let geometry = &board.geometry;
        let reach =
            &army.iter().filter(|kind| rides_two_lines(kind)).max_by_key(|kind| kind.quota.most)?.reach;
        let (riders, others): (Vec<_>, Vec<_>) =
            (0..army.len()).partition(|&kind| army[kind].reach == *reach);
        let (is_peace, is_guard, is_maximal) =
            (rules.want_peace(), rules.has(Rule::Guard), rules.has(Rule::Maximal));
        let separates_kinds = rules.has(Rule::ColourPeace) && !is_peace;
        let is_known = |rule: &Rule| {
            rule.is_peace() || matches!(rule, Rule::Any | Rule::Cover | Rule::Guard | Rule::ColourPeace)
        };
        // What another piece attacks must not depend on where the riders stand.
        let is_independent = |&kind: &usize| {
            let reach = &army[kind].reach;
            reach.hops.is_empty() && reach.paths.is_empty() && (is_peace || reach.rides.is_empty())
        };
        let takes_others = !(is_maximal || rules.ignores_blocking) && others.iter().all(is_independent);
        let suits = geometry.size() <= MOST_CELLS
            && rules.list.iter().all(is_known)
            && !(is_guard && is_peace)
            && (others.is_empty() || takes_others)
            && (others.is_empty() || !(is_guard || separates_kinds))
            && board.tally(|mark| matches!(mark, Mark::Only(_))) == 0;
        let lease = suits.then(|| task.budget.lease(BYTES_PER_CELL * geometry.size()).ok())??;

        let steps: Vec<Offset> = reach.lines().collect();
        let lines = || geometry.cells().flat_map(|cell| steps.iter().map(move |&step| (cell, step)));
        let images = |symmetry: &Symmetry| {
            let image = |(cell, step): (Cell, Offset)| {
                let turned = symmetry.turn.of(step);
                let direction = steps.iter().position(|&own| own == turned || own == -turned)?;
                let image = geometry.image(symmetry, cell).filter(|_| !board.mark(cell).is_closed())?;
                Some((2 * image.0 + direction) as u32)
            };
            lines().map(image).collect()
        };
        let images: Vec<Vec<Option<u32>>> = task.generators.iter().map(images).collect();
        let mut bare: Vec<CellRole> = geometry
            .cells()
            .map(|cell| {
                let (is_open, mark) = (problem.admits(Man { cell, kind: riders[0] }), board.mark(cell));
                CellRole {
                    is_open,
                    is_target: is_open && is_maximal,
                    stops: matches!(mark, Mark::Wall | Mark::Outside),
                    given: None,
                }
            })
            .collect();
        for cell in problem.targets().filter(|_| is_guard || rules.has(Rule::Cover)) {
            bare[cell.0].is_target = true;
        }
        let next = lines().map(|(cell, step)| geometry.step(cell, step)).collect();
        let orbits = orbits(problem, &images);
        Some(Self {
            problem,
            riders,
            others,
            is_peace,
            is_guard,
            separates_kinds,
            next,
            images,
            orbits,
            bare,
            lease,
        })
    }

    /// The cells once these pieces stand, or `None` if the pieces break the peace.
    pub fn cells_with(&self, men: &[Man]) -> Option<Vec<CellRole>> {
        let (Problem { board, army, .. }, mut cells) = (self.problem, self.bare.clone());
        if self.is_guard || self.separates_kinds {
            for man in men {
                let colour = if self.separates_kinds { man.kind } else { 0 };
                cells[man.cell.0] = CellRole { is_open: false, given: Some(colour), ..cells[man.cell.0] };
            }
            return Some(cells);
        }
        let is_victim = |man: &Man| self.is_peace && !army[man.kind].piece.is_blocker();
        for man in men {
            let stops = !is_victim(man) && self.others.contains(&man.kind);
            cells[man.cell.0] = CellRole { is_open: false, is_target: false, stops, given: None };
        }
        let stops: Vec<bool> = cells.iter().map(|cell| cell.stops).collect();
        let ray = |from: Cell, step: Offset| board.ray(from, step).take_while(|cell| !stops[cell.0]);
        for man in men {
            let reach = &army[man.kind].reach;
            let leaps = reach.leaps.iter().filter_map(|&leap| board.geometry.step(man.cell, leap));
            for cell in leaps.chain(reach.rides.iter().flat_map(|&step| ray(man.cell, step))) {
                if cell != man.cell && men.iter().any(|other| other.cell == cell && is_victim(other)) {
                    return None;
                }
                cells[cell.0].is_target = false;
                cells[cell.0].is_open &= !self.is_peace;
            }
            for &step in army[self.riders[0]].reach.rides.iter().filter(|_| is_victim(man)) {
                ray(man.cell, step).for_each(|cell| cells[cell.0].is_open = false);
            }
        }
        Some(cells)
    }

    pub fn open_cells(&self) -> usize {
        self.bare.iter().filter(|cell| cell.is_open).count()
    }

    /// An upper bound on the number of riders.
    pub fn capacity(&self) -> u64 {
        let open = self.open_cells() as u64;
        if !self.is_peace {
            return open;
        }
        let mut lines = DisjointSets::new(self.bare.len());
        for (cell, next) in (0..).zip(self.next.iter().step_by(2)) {
            if let Some(next) =
                next.filter(|next| !self.bare[cell as usize].stops && !self.bare[next.0].stops)
            {
                lines.join(cell, next.0 as u32);
            }
        }
        let lines = (0..self.bare.len() as u32).filter(|&cell| lines.root(cell) == cell).count() as u64;
        // Each blocker cuts one line in two.
        let others = self.others.iter().map(|&kind| self.problem.army[kind].quota.most);
        others.fold(lines, u64::saturating_add).min(open)
    }
}

fn orbits(problem: &Problem, images: &[Vec<Option<u32>>]) -> Vec<Vec<usize>> {
    let size = problem.board.geometry.size();
    let mut sets = DisjointSets::new(size);
    for (line, image) in images.iter().flat_map(|images| (0u32..).zip(images)) {
        image.inspect(|image| sets.join(line / 2, image / 2));
    }
    let mut orbits = vec![Vec::new(); size];
    for cell in (0..size).filter(|&cell| !problem.board.mark(Cell(cell)).is_closed()) {
        orbits[sets.root(cell as u32) as usize].push(cell);
    }
    orbits.retain(|orbit| !orbit.is_empty());
    orbits
}
