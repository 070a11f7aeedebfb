//! A board, drawn from a description of each of its cells.

use super::canvas::{Anchor, Canvas, Colour, Lettering, Paint};
use super::path::{Path, Point};
use super::tokens::Token;
use crate::notation::file_name;
use crate::problem::{Cell, Geometry, Mark};
use crate::question::{Chequering, Placement};

const LIGHT: Colour = Colour(0xf7f3ea);
const DARK: Colour = Colour(0xc9c0ad);
/// Small pieces need a quieter ground.
const DARK_WHEN_SMALL: Colour = Colour(0xe2dbcb);
const CLOSED: Colour = Colour(0x8d949c);
const WALL: Colour = Colour(0x33383f);
const ACCENT: Colour = Colour(0x1f5fbf);
const ALARM: Colour = Colour(0xc62828);
const ALARM_GROUND: Colour = Colour(0xf9c9c0);
/// On smaller cells only every fifth file and rank has a label.
const LABELLED_CELL: f64 = 20.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Fill {
    /// Light or dark, as the chequering has it.
    #[default]
    Chequered,
    Plain(Colour),
}

/// A small mark on a cell, which lies under any piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    /// Just inside the edge.
    Frame(Colour),
    Cross(Colour),
    /// In the top left corner.
    Letter(char, Colour),
}

/// How a checked position leaves a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Watch {
    Attacked,
    Unguarded,
}

/// What one cell shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Square {
    pub fill: Fill,
    pub token: Option<Token>,
    pub sign: Option<Sign>,
    /// It lies under the sign.
    pub watch: Option<Watch>,
}

impl Square {
    /// The sign of a given piece.
    pub const GIVEN: Sign = Sign::Frame(ACCENT);

    /// An empty cell with this mark.
    pub fn marked(mark: Mark) -> Self {
        let (fill, sign) = match mark {
            Mark::Open => (Fill::Chequered, None),
            Mark::Closed => (Fill::Plain(CLOSED), Some(Sign::Cross(Colour::WHITE))),
            Mark::Wall => (Fill::Plain(WALL), None),
            Mark::Only(piece) => {
                (Fill::Chequered, Some(Sign::Letter(piece.letter().to_ascii_lowercase(), ACCENT)))
            }
        };
        Self { fill, sign, ..Self::default() }
    }
}

/// A board to draw. The caller bounds its cells.
#[derive(Clone, Debug)]
pub(crate) struct Diagram {
    pub rows: usize,
    pub columns: usize,
    /// In the order of the cells: as text is read.
    pub squares: Vec<Square>,
    /// With none, the cells are white and ruled.
    pub chequering: Option<Chequering>,
    /// The side of a cell on the canvas.
    pub side: f64,
    /// Whether files and ranks are named.
    pub labels: bool,
}

impl Diagram {
    /// An empty board, ruled and without labels.
    pub fn new(geometry: &Geometry, side: f64) -> Self {
        let Geometry::Rectangle { rows, columns, .. } = *geometry;
        let squares = vec![Square::default(); geometry.size()];
        Self { rows, columns, squares, chequering: None, side, labels: false }
    }

    /// The board of a placement with its marks and pieces, chequered and labelled.
    pub fn of(placement: &Placement, side: f64) -> Self {
        let (problem, tokens) = (placement.problem(), Token::of(placement.problem()));
        let mut diagram = Self::new(&problem.board.geometry, side);
        diagram.chequering = Some(placement.chequering.unwrap_or(Chequering::DarkA1));
        diagram.labels = true;
        for cell in problem.board.geometry.cells() {
            diagram.squares[cell.0] = Square::marked(problem.board.mark(cell));
        }
        for man in &placement.men {
            diagram.squares[man.cell.0].token = Some(tokens[man.kind]);
        }
        for man in &problem.given {
            diagram.squares[man.cell.0].sign = Some(Square::GIVEN);
        }
        diagram
    }

    /// The top left corner of a cell on the canvas.
    pub fn corner(&self, cell: Cell) -> Point {
        let (row, column) = (cell.0 / self.columns, cell.0 % self.columns);
        [self.margin() + column as f64 * self.side, row as f64 * self.side]
    }

    /// The room for the ranks' labels, left of the board.
    pub fn margin(&self) -> f64 {
        if self.labels {
            (self.lettering(Anchor::End).width(&self.rows.to_string()) + 5.0).ceil()
        } else {
            0.0
        }
    }

    pub fn draw(&self) -> Canvas {
        let size = [self.columns, self.rows].map(|cells| cells as f64 * self.side);
        let below = if self.labels { self.lettering(Anchor::Middle).size.ceil() + 6.0 } else { 0.0 };
        let mut canvas = Canvas::new(self.margin() + size[0], size[1] + below);
        let outline = Path::rectangle([self.margin(), 0.0], size);
        match self.chequering {
            Some(chequering) => {
                canvas.shape(outline.clone(), Paint::fill(LIGHT));
                let dark = if self.side < LABELLED_CELL { DARK_WHEN_SMALL } else { DARK };
                canvas.shape(self.dark_cells(chequering, size), Paint::fill(dark));
                self.draw_fills(&mut canvas);
            }
            None => {
                canvas.shape(outline.clone(), Paint::fill(Colour::WHITE));
                self.draw_fills(&mut canvas);
                canvas.shape(self.rules(size), Paint::stroke(Colour::GREY, 0.6));
            }
        }
        for (index, square) in self.squares.iter().enumerate() {
            let corner = self.corner(Cell(index));
            if let Some(watch) = square.watch {
                self.draw_watch(&mut canvas, watch, corner);
            }
            if let Some(sign) = square.sign {
                self.draw_sign(&mut canvas, sign, corner);
            }
            if let Some(token) = square.token {
                token.draw(&mut canvas, corner, self.side);
            }
        }
        canvas.shape(outline, Paint::stroke(Colour::INK, 1.0));
        if self.labels {
            self.draw_labels(&mut canvas, size[1]);
        }
        canvas
    }

    /// Every other file and every other rank: where they cross, the even-odd rule leaves a gap.
    fn dark_cells(&self, chequering: Chequering, [width, height]: [f64; 2]) -> Path {
        let (left, side) = (self.margin(), self.side);
        let file = |x| Path::rectangle([left + x as f64 * side, 0.0], [side, height]);
        let rank = |y| Path::rectangle([left, height - (y + 1) as f64 * side], [width, side]);
        let first_rank = usize::from(chequering == Chequering::DarkA1);
        (0..self.columns).step_by(2).map(file).chain((first_rank..self.rows).step_by(2).map(rank)).collect()
    }

    fn rules(&self, [width, height]: [f64; 2]) -> Path {
        let (left, side) = (self.margin(), self.side);
        let down = (1..self.columns).map(|x| [0.0, height].map(|y| [left + x as f64 * side, y]));
        let across = (1..self.rows).map(|y| [left, left + width].map(|x| [x, y as f64 * side]));
        down.chain(across).map(|ends| Path::polyline(&ends)).collect()
    }

    /// One rectangle for each run of a colour in a row.
    fn draw_fills(&self, canvas: &mut Canvas) {
        let mut cell = 0;
        for row in self.squares.chunks(self.columns.max(1)) {
            for run in row.chunk_by(|one, next| one.fill == next.fill) {
                if let Fill::Plain(colour) = run[0].fill {
                    let size = [run.len() as f64 * self.side, self.side];
                    canvas.shape(Path::rectangle(self.corner(Cell(cell)), size), Paint::fill(colour));
                }
                cell += run.len();
            }
        }
    }

    fn draw_watch(&self, canvas: &mut Canvas, watch: Watch, corner: Point) {
        let (radius, paint) = match watch {
            Watch::Attacked => (0.07, Paint::fill(Colour::GREY)),
            Watch::Unguarded => {
                (0.45, Paint { fill: Some(ALARM_GROUND), stroke: Some((ALARM, 0.04 * self.side)) })
            }
        };
        canvas.shape(Path::circle(corner.map(|edge| edge + self.side / 2.0), radius * self.side), paint);
    }

    fn draw_sign(&self, canvas: &mut Canvas, sign: Sign, [x, y]: Point) {
        let at = |right: f64, down: f64| [x + right * self.side, y + down * self.side];
        match sign {
            Sign::Frame(colour) => {
                let frame = Path::rectangle(at(0.05, 0.05), [0.9 * self.side; 2]);
                canvas.shape(frame, Paint::stroke(colour, 0.07 * self.side));
            }
            Sign::Cross(colour) => {
                let strokes = [[at(0.36, 0.36), at(0.64, 0.64)], [at(0.36, 0.64), at(0.64, 0.36)]];
                let cross = strokes.iter().map(|ends| Path::polyline(ends)).collect();
                canvas.shape(cross, Paint::stroke(colour, 0.05 * self.side));
            }
            Sign::Letter(letter, colour) => {
                let lettering = Lettering::new(0.4 * self.side, Anchor::Start).coloured(colour);
                canvas.text(&letter.to_string(), at(0.04, 0.35), lettering);
            }
        }
    }

    fn lettering(&self, anchor: Anchor) -> Lettering {
        Lettering::new((0.36 * self.side).clamp(11.0, 14.0), anchor).coloured(Colour::GREY)
    }

    fn draw_labels(&self, canvas: &mut Canvas, height: f64) {
        let is_named = |&index: &usize| self.side >= LABELLED_CELL || index == 0 || index % 5 == 4;
        let (file, rank) = (self.lettering(Anchor::Middle), self.lettering(Anchor::End));
        for x in (0..self.columns).filter(is_named) {
            let at = [self.margin() + (x as f64 + 0.5) * self.side, height + file.size + 2.0];
            canvas.text(&file_name(x as u64 + 1), at, file);
        }
        for y in (0..self.rows).filter(is_named) {
            let at = [self.margin() - 4.0, height - (y as f64 + 0.5) * self.side + 0.34 * rank.size];
            canvas.text(&(y + 1).to_string(), at, rank);
        }
    }
}
