//! A checked position, with its attacked and unguarded squares marked, and arrows for its attacks.

use super::board::{AttackStatus, Diagram};
use super::canvas::{Canvas, Colour, Paint};
use super::path::{Path, Point};
use super::picture::Picture;
use super::sheet::{Subject, lay_out};
use super::terminal::{labelled, symbol};
use crate::error::{Complaint, Result};
use crate::problem::{Cell, Mark, layout};
use crate::question::Verdict;

const MOST_ARROWS: usize = 100_000;
const ARROW: Colour = Colour(0x1f5fbf);
/// A board with a longer side is not shown in a terminal.
const LONGEST_SIDE: usize = 100;

impl Verdict {
    /// The board in ASCII, with files and ranks named, over a line that explains it: `+` is an empty
    /// square that is attacked, and round brackets enclose an unguarded one. Returns `None` if the board
    /// has no cells, or more than 100 on a side.
    pub fn diagram(&self) -> Option<String> {
        let (board, key) = (&self.placement.problem.board, self.key()?);
        let tokens = self.placement.tokens();
        let cells = labelled(board, &|cell, pad| {
            let attack_status = self.attack_status(cell);
            let letter = match (tokens[cell.0], board.mark(cell)) {
                (Some(token), _) => token.letter,
                (None, Mark::Open) if attack_status == Some(AttackStatus::Attacked) => '+',
                (None, mark) => symbol(mark),
            };
            if attack_status == Some(AttackStatus::Unguarded) {
                format!("({letter}){pad}")
            } else {
                format!(" {letter} {pad}")
            }
        });
        Some(format!("{cells}\n{key}"))
    }

    /// As [`Self::diagram`], but for a terminal, with glyphs and ANSI colours. Unguarded squares are red.
    pub fn coloured_diagram(&self) -> Option<String> {
        let key = self.key()?;
        Some(format!("{}\n{key}", self.placement.coloured_with(&|cell| self.attack_status(cell))))
    }

    /// The line under a diagram, if the board suits a terminal.
    fn key(&self) -> Option<String> {
        let geometry = &self.placement.problem.board.geometry;
        let fairies = self.placement.legend().map(|legend| format!(", {legend}")).unwrap_or_default();
        let fits = geometry.size() > 0 && layout::extent(geometry).iter().all(|&side| side <= LONGEST_SIDE);
        fits.then(|| format!("+ attacked, ( ) unguarded{fairies}"))
    }

    /// As [`Self::attack_status`], for a picture. If no piece may attack another, every piece is meant to be
    /// unguarded, so none is marked.
    pub(super) fn pictured_status(&self, cell: Cell) -> Option<AttackStatus> {
        self.attack_status(cell)
            .filter(|_| !self.placement.problem.rules.want_peace() || self.man_on(cell).is_none())
    }

    /// How a cell is marked. An attacked piece gets no mark, nor does an unguarded square that needs no
    /// guard.
    pub(super) fn attack_status(&self, cell: Cell) -> Option<AttackStatus> {
        let problem = &self.placement.problem;
        if problem.board.mark(cell).is_closed() {
            None
        } else if self.is_attacked[cell.0] {
            self.man_on(cell).is_none().then_some(AttackStatus::Attacked)
        } else {
            let is_target =
                problem.targets.as_ref().is_none_or(|targets| targets.binary_search(&cell).is_ok());
            is_target.then_some(AttackStatus::Unguarded)
        }
    }
}

impl Picture {
    /// Draws checked positions as [`Self::sheet`] does, with attacked and unguarded squares marked,
    /// and with `arrows` an arrow for each attack.
    ///
    /// # Errors
    /// The sheet is past the limits of [`Self::admits`], or would have more than 100,000 arrows.
    pub fn verdicts(verdicts: &[Verdict], arrows: bool) -> Result<Self> {
        verdicts
            .iter()
            .try_for_each(|verdict| Self::admits(verdict.placement().problem(), verdicts.len()))?;
        if arrows && verdicts.iter().map(|verdict| verdict.attacks.len()).sum::<usize>() > MOST_ARROWS {
            let complaint = Complaint::new("there are too many attacks to draw");
            return Err(complaint.mend(format!("the limit is {MOST_ARROWS} arrows")).past_limit());
        }
        let subjects = verdicts.iter().map(|verdict| Subject {
            placement: verdict.placement(),
            verdict: Some(verdict),
            arrows: if arrows { &verdict.attacks } else { &[] },
        });
        Ok(Self(lay_out(&subjects.collect::<Vec<_>>())))
    }
}

/// Draws an arrow from each first cell to its second, clear of the pieces on both.
pub(super) fn draw_attacks(canvas: &mut Canvas, diagram: &Diagram, attacks: &[[Cell; 2]]) {
    let side = diagram.side;
    let ends =
        attacks.iter().map(|cells| cells.map(|cell| diagram.corner(cell).map(|edge| edge + side / 2.0)));
    draw_arrows(canvas, ends, 0.3 * side, side);
}

/// Draws arrows that stop `gap` short of both ends. Their thickness suits cells of this side.
pub(super) fn draw_arrows(canvas: &mut Canvas, ends: impl Iterator<Item = [Point; 2]>, gap: f64, side: f64) {
    let arrow = |[from, to]: [Point; 2]| {
        let length = (to[0] - from[0]).hypot(to[1] - from[1]);
        let [x, y] = [0, 1].map(|axis| (to[axis] - from[axis]) / length);
        let at =
            |along: f64, across: f64| [from[0] + x * along - y * across, from[1] + y * along + x * across];
        let (tip, barb) = (at(length - gap, 0.0), length - gap - 0.15 * side);
        [
            Path::polyline(&[at(gap, 0.0), tip]),
            Path::polyline(&[at(barb, 0.09 * side), tip, at(barb, -0.09 * side)]),
        ]
    };
    let path: Path = ends.flat_map(arrow).collect();
    canvas.shape(path.clone(), Paint::stroke(Colour::WHITE, 0.09 * side));
    canvas.shape(path, Paint::stroke(ARROW, 0.045 * side));
}
