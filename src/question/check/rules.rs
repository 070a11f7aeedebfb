//! Finds where a position breaks each rule and each limit.

use super::Breach;
use super::position::Position;
use crate::algebra::{CompactSort, Degrees, DisjointSets};
use crate::error::Result;
use crate::problem::{Cell, Man, Piece, Problem, Rule, Square};
use crate::run::Budget;

/// A position with its attacks.
pub(super) struct Examined<'a> {
    problem: &'a Problem,
    /// Sorted by cell.
    men: &'a [Man],
    position: Position<'a>,
    /// The cell of each attacker and of its victim, in the order of their squares.
    pub attacks: Vec<[Cell; 2]>,
    /// For each cell, how many pieces attack it.
    pub attackers: Vec<u32>,
    /// The target cells that nothing attacks, in the order of their squares.
    pub unguarded: Vec<Cell>,
    budget: &'a Budget,
}

impl<'a> Examined<'a> {
    pub fn of(problem: &'a Problem, men: &'a [Man], budget: &'a Budget) -> Result<Self> {
        let mut position = Position::of(problem, men, budget)?;
        let (attacks, attackers) = position.attacks()?;
        let unguarded = position.unguarded(&attackers)?;
        Ok(Self { problem, men, position, attacks, attackers, unguarded, budget })
    }

    fn square(&self, cell: Cell) -> Square {
        self.problem.board.geometry.square(cell)
    }

    fn is_covered(&self, cell: Cell) -> bool {
        self.attackers[cell.0] > 0 || self.position.is_taken(cell)
    }

    /// The number of pairs of pieces that have an attack between them.
    pub fn pairs(&self) -> u64 {
        let mut pairs: Vec<_> = self.attacks.iter().map(|&[from, to]| [from.min(to), from.max(to)]).collect();
        pairs.sort_unstable();
        pairs.dedup();
        pairs.len() as u64
    }

    /// The first place at which a rule fails.
    pub fn breach_of(&mut self, rule: Rule) -> Result<Option<Breach>> {
        let squares = |cells: [Cell; 2]| cells.map(|cell| self.problem.board.geometry.square(cell));
        let range = rule.range().unwrap_or(Degrees::exactly(0));
        Ok(match rule {
            Rule::Peace | Rule::Maximal if !self.attacks.is_empty() => Some(Breach::Attacks(rule)),
            Rule::Peace | Rule::Any => None,
            Rule::KindPeace => self.attack_on_a_kind()?.map(|cells| Breach::Attack(rule, squares(cells))),
            Rule::ColourPeace => {
                let side = |cell| self.position.piece_on(cell).map(Piece::side);
                let hostile = self.attacks.iter().find(|&&[from, to]| side(from) != side(to));
                hostile.map(|&cells| Breach::Attack(rule, squares(cells)))
            }
            Rule::Attacks(_) | Rule::AttacksBetween(..) => self.wrong_victims(range),
            Rule::Pairs(..) => Some(self.pairs())
                .filter(|&pairs| !range.contains(pairs.try_into().unwrap_or(u32::MAX)))
                .map(Breach::Pairs),
            Rule::Connected => self.disconnection(),
            Rule::Cover => {
                self.unguarded.iter().any(|&cell| !self.is_covered(cell)).then_some(Breach::Unguarded(rule))
            }
            Rule::Guard => (!self.unguarded.is_empty()).then_some(Breach::Unguarded(rule)),
            Rule::CoverBetween(..) | Rule::GuardBetween(..) => {
                let counts_occupant =
                    |cell| matches!(rule, Rule::CoverBetween(..)) && self.position.is_taken(cell);
                let pieces = |cell: Cell| (cell, self.attackers[cell.0] + u32::from(counts_occupant(cell)));
                let wrong = self.problem.targets().map(pieces).filter(|&(_, pieces)| !range.contains(pieces));
                let first = wrong.map(|(cell, pieces)| (self.square(cell), pieces.into())).min();
                first.map(|(square, pieces)| Breach::Covered { rule, square, pieces })
            }
            Rule::Maximal if self.problem.army.iter().all(|kind| kind.reach.paths.is_empty()) => {
                let addable = self.position.addable_piece(&self.attackers)?;
                addable.map(|Man { cell, kind }| Breach::Room { kind, square: self.square(cell) })
            }
            Rule::Maximal => {
                let addable = self.first_addable(&|other| Ok(other.attacks.is_empty()))?;
                addable.map(|(kind, square)| Breach::Room { kind, square })
            }
            Rule::Saturated => {
                let addable = self.first_addable(&|other| other.obeys_others())?;
                addable.map(|(kind, square)| Breach::Unsaturated { kind, square })
            }
            Rule::Minimal => self
                .first_needless(&|other| other.obeys_others())?
                .map(|square| Breach::Needless(rule, square)),
            Rule::Irredundant => {
                let covers_all = |other: &mut Examined| {
                    Ok(other.unguarded.iter().all(|&cell| other.is_covered(cell) || !self.is_covered(cell)))
                };
                self.first_needless(&covers_all)?.map(|square| Breach::Needless(rule, square))
            }
        })
    }

    /// Whether the limits hold, and all the rules but `minimal` and `saturated`.
    fn obeys_others(&mut self) -> Result<bool> {
        for &rule in self.problem.rules.list.iter().filter(|rule| !rule.is_about_others()) {
            if self.breach_of(rule)?.is_some() {
                return Ok(false);
            }
        }
        Ok(self.breaches_of_limits().is_empty())
    }

    /// The first piece without which the position passes a test.
    fn first_needless(&self, test: &dyn Fn(&mut Examined) -> Result<bool>) -> Result<Option<Square>> {
        let mut indices: Vec<usize> = (0..self.men.len()).collect();
        indices.compact_sort_by_key(|&index| self.square(self.men[index].cell));
        for index in indices {
            self.budget.check()?;
            let others = [&self.men[..index], &self.men[index + 1..]].concat();
            if test(&mut Examined::of(self.problem, &others, self.budget)?)? {
                return Ok(Some(self.square(self.men[index].cell)));
            }
        }
        Ok(None)
    }

    /// The first kind, with the first square, with which the position passes a test.
    fn first_addable(&self, test: &dyn Fn(&mut Examined) -> Result<bool>) -> Result<Option<(usize, Square)>> {
        let mut cells: Vec<Cell> =
            self.problem.board.geometry.cells().filter(|&cell| !self.position.is_taken(cell)).collect();
        cells.sort_by_cached_key(|&cell| self.problem.board.geometry.index_by_name(cell));
        let men =
            (0..self.problem.army.len()).flat_map(|kind| cells.iter().map(move |&cell| Man { cell, kind }));
        for man in men.filter(|&man| self.problem.admits(man)) {
            self.budget.check()?;
            let (before, after) = self.men.split_at(self.men.partition_point(|other| *other < man));
            if test(&mut Examined::of(self.problem, &[before, &[man], after].concat(), self.budget)?)? {
                return Ok(Some((man.kind, self.square(man.cell))));
            }
        }
        Ok(None)
    }

    /// The first attack on a piece's own kind, with the other kinds taken off the board.
    fn attack_on_a_kind(&self) -> Result<Option<[Cell; 2]>> {
        for kind in 0..self.problem.army.len() {
            let men: Vec<Man> = self.men.iter().copied().filter(|man| man.kind == kind).collect();
            if let Some(&attack) = Position::of(self.problem, &men, self.budget)?.attacks()?.0.first() {
                return Ok(Some(attack));
            }
        }
        Ok(None)
    }

    /// The first piece that attacks too many others, or too few.
    fn wrong_victims(&self, range: Degrees) -> Option<Breach> {
        let victims = |square: Square| {
            let first = self.attacks.partition_point(|&[from, _]| self.square(from) < square);
            (
                square,
                self.attacks[first..].iter().take_while(|&&[from, _]| self.square(from) == square).count()
                    as u32,
            )
        };
        let men = self.men.iter().filter(|man| !self.problem.army[man.kind].piece.is_blocker());
        let wrong =
            men.map(|man| victims(self.square(man.cell))).filter(|&(_, victims)| !range.contains(victims));
        wrong.min().map(|(square, victims)| Breach::Victims { square, victims: victims.into() })
    }

    /// The first piece, with the first that no chain of attacks joins to it.
    fn disconnection(&self) -> Option<Breach> {
        let Problem { board, army, .. } = self.problem;
        let mut sets = DisjointSets::new(board.geometry.size());
        self.attacks.iter().for_each(|[from, to]| sets.join(from.0 as u32, to.0 as u32));
        let mut cells = self.men.iter().filter(|man| !army[man.kind].piece.is_blocker()).map(|man| man.cell);
        let Some(first) = cells.next() else { return Some(Breach::Disconnected(None)) };
        let other = cells.find(|cell| sets.root(cell.0 as u32) != sets.root(first.0 as u32))?;
        Some(Breach::Disconnected(Some([first, other].map(|cell| self.square(cell)))))
    }

    /// The breaches of opposite bishops, of each region, of each quota at its first line, and of each clue.
    pub fn breaches_of_limits(&self) -> Vec<Breach> {
        let Problem { rules, regions, restrictions, .. } = self.problem;
        let standing =
            |cells: &[Cell]| cells.iter().filter(|&&cell| self.position.is_taken(cell)).count() as u64;
        let bishops = self.problem.bishops().filter(|_| rules.opposite_bishops);
        let mut breaches: Vec<_> =
            bishops.filter_map(|kind| self.bishops_on_one_colour(kind)).map(Breach::Bishops).collect();
        if let Some(regions) = regions {
            let numbers = regions.cells().into_iter().map(|cells| standing(&cells)).enumerate();
            let wrong = numbers.filter(|&(_, standing)| !regions.pieces.contains(standing));
            breaches.extend(wrong.map(|(region, standing)| Breach::Region { region, standing }));
        }
        for quota in &restrictions.quotas {
            let wrong = quota.sets.iter().find(|set| !quota.pieces.contains(standing(set)));
            breaches.extend(wrong.map(|set| {
                let squares = || set.iter().map(|&cell| self.square(cell));
                let ends = squares().min().zip(squares().max()).map(<[Square; 2]>::from);
                Breach::Quota { lines: quota.lines, ends, standing: standing(set) }
            }));
        }
        for clue in &restrictions.clues {
            let (square, attackers) = (self.square(clue.cell), self.attackers[clue.cell.0].into());
            breaches
                .extend((!clue.attackers.contains(attackers)).then_some(Breach::Clue { square, attackers }));
        }
        breaches
    }

    /// The first two bishops of a kind that stand on the same colour.
    fn bishops_on_one_colour(&self, kind: usize) -> Option<[Square; 2]> {
        let geometry = &self.problem.board.geometry;
        let mut bishops: Vec<Cell> =
            self.men.iter().filter(|man| man.kind == kind).map(|man| man.cell).collect();
        bishops.compact_sort_by_key(|&cell| geometry.position(cell));
        let mut first = vec![None; geometry.shades()];
        let alike =
            bishops.into_iter().find_map(|cell| Some([first[geometry.shade(cell)].replace(cell)?, cell]));
        alike.map(|cells| cells.map(|cell| geometry.square(cell)))
    }
}
