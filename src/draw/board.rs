//! A board, drawn from a description of each of its cells.

use std::sync::Arc;

use super::canvas::{Anchor, Canvas, Colour, Paint, TextStyle};
use super::path::{Path, Point};
use super::tokens::Token;
use crate::problem::{Board, Cell, Geometry, Mark, Quota, Tiling, file_name, layout};
use crate::question::{Chequering, Placement};

// The colours of closed cells, walls and regions.
const CLOSED: Colour = Colour(0x8d949c);
const WALL: Colour = Colour(0x33383f);
const REGIONS: [u32; 12] = [
    0xf8d3cf, 0xcfe3f7, 0xd7eecf, 0xfbf0bf, 0xe3d5f2, 0xfcdcb8, 0xcbeeea, 0xf7d4e8, 0xe4dccb, 0xd3d6f7,
    0xe6f0b5, 0xdfe3e6,
];
const ACCENT: Colour = Colour(0x1f5fbf);
const ALARM: Colour = Colour(0xc62828);
const ALARM_BACKGROUND: Colour = Colour(0xf9c9c0);
/// On smaller cells only every fifth file and rank has a label.
pub(super) const LABELLED_CELL: f64 = 20.0;

/// After the twelve colours come the same hues twice more, each time deeper, and then the first again.
fn region_colour(region: usize) -> Colour {
    let (round, pale) = (region / REGIONS.len() % 3, REGIONS[region % REGIONS.len()]);
    let deepened = |channel: u8| 255 - (255 - channel) * (round as u8 + 1);
    let [_, red, green, blue] = pale.to_be_bytes();
    Colour(u32::from_be_bytes([0, deepened(red), deepened(green), deepened(blue)]))
}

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

/// Whether a cell of a checked position is attacked, or needs a guard and has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AttackStatus {
    Attacked,
    Unguarded,
}

/// What one cell shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Square {
    pub fill: Fill,
    pub token: Option<Token>,
    pub sign: Option<Sign>,
    /// This is drawn under the sign.
    pub attack_status: Option<AttackStatus>,
    /// A border is drawn between cells of different regions.
    pub region: Option<u32>,
    /// How many pieces must attack the cell.
    pub clue: Option<Quota>,
}

impl Square {
    /// The sign of a given piece.
    pub const GIVEN: Sign = Sign::Frame(ACCENT);

    /// The sign of a square that must be guarded.
    pub const TARGET: Sign = Sign::Frame(ALARM);

    /// An empty cell with this mark.
    pub fn marked(mark: Mark) -> Self {
        let (fill, sign) = match mark {
            Mark::Open | Mark::Outside => (Fill::Chequered, None),
            Mark::Closed => (Fill::Plain(CLOSED), Some(Sign::Cross(Colour::WHITE))),
            Mark::Wall => (Fill::Plain(WALL), None),
            Mark::Only(piece) => {
                (Fill::Chequered, Some(Sign::Letter(piece.letter().to_ascii_lowercase(), ACCENT)))
            }
        };
        Self { fill, sign, ..Self::default() }
    }
}

/// A board to draw. The caller must limit its number of cells.
#[derive(Clone, Debug)]
pub(crate) struct Diagram {
    pub geometry: Geometry,
    /// One for each cell, row by row from the top left.
    pub squares: Vec<Square>,
    /// Without a chequering, the cells are white with lines between them.
    pub chequering: Option<Chequering>,
    /// The side of a cell on the canvas.
    pub side: f64,
    /// Whether files and ranks are named.
    pub labels: bool,
    names: Option<Names>,
}

/// The names of the rows, on the left, and of the columns, above. They take the place of the labels.
#[derive(Clone, Debug)]
struct Names {
    rows: Arc<[String]>,
    columns: Arc<[String]>,
    column_style: TextStyle,
    /// The room for them, left of the board and above it.
    room: Point,
}

impl Diagram {
    /// An empty board, ruled and without labels.
    pub fn new(geometry: &Geometry, side: f64) -> Self {
        let squares = vec![Square::default(); geometry.size()];
        Self { geometry: geometry.clone(), squares, chequering: None, side, labels: false, names: None }
    }

    /// The board of a placement with its marks and pieces, chequered and labelled.
    pub fn of(placement: &Placement, side: f64) -> Self {
        let (problem, tokens) = (placement.problem(), Token::of(placement.problem()));
        let mut diagram = Self::new(&problem.board.geometry, side);
        diagram.chequering = Some(placement.chequering.unwrap_or(Chequering::DarkA1));
        diagram.names = diagram.lay_out_names(&problem.board);
        diagram.labels = diagram.names.is_none();
        for cell in problem.board.geometry.cells() {
            diagram.squares[cell.0] = Square::marked(problem.board.mark(cell));
        }
        for (square, &region) in
            diagram.squares.iter_mut().zip(problem.regions.iter().flat_map(|regions| &*regions.region_of))
        {
            square.region = region;
            // A closed cell or a wall keeps its own colour.
            if let (Some(region), Fill::Chequered) = (region, square.fill) {
                square.fill = Fill::Plain(region_colour(region as usize));
            }
        }
        for clue in &problem.restrictions.clues {
            diagram.squares[clue.cell.0].clue.get_or_insert(clue.attackers);
        }
        for man in &placement.men {
            diagram.squares[man.cell.0].token = Some(tokens[man.kind]);
        }
        for cell in problem.targets.iter().flatten() {
            diagram.squares[cell.0].sign = Some(Square::TARGET);
        }
        for man in &problem.given {
            diagram.squares[man.cell.0].sign = Some(Square::GIVEN);
        }
        diagram
    }

    /// The top left corner of the square that a cell's piece stands in.
    pub fn corner(&self, cell: Cell) -> Point {
        let [across, down] =
            layout::place(&self.geometry, self.geometry.position(cell)).map(|place| place as f64);
        let (pitch, overhang) = self.pitch();
        [self.margin() + across * self.side / 2.0, self.headroom() + down * pitch + overhang]
    }

    /// The distance from one row to the next, and how far a hexagonal cell sticks out above its square.
    fn pitch(&self) -> (f64, f64) {
        let root = 3f64.sqrt();
        if self.geometry.tiling == Tiling::Squares {
            (self.side, 0.0)
        } else {
            (self.side * root / 2.0, self.side * (1.0 / root - 0.5))
        }
    }

    /// The room for the ranks' labels, left of the board.
    pub fn margin(&self) -> f64 {
        if let Some(names) = &self.names {
            names.room[0]
        } else if self.labels {
            (self.style(Anchor::End).width(&self.geometry.rows().to_string()) + 5.0).ceil()
        } else {
            0.0
        }
    }

    /// The room for the names of the columns, above the board.
    fn headroom(&self) -> f64 {
        self.names.as_ref().map_or(0.0, |names| names.room[1])
    }

    /// The names of the columns are turned if one is wider than its cell.
    fn lay_out_names(&self, board: &Board) -> Option<Names> {
        let level = self.style(Anchor::Middle);
        let widest = |names: &[String]| names.iter().map(|name| level.width(name)).fold(0.0, f64::max);
        let (column_style, height) = match widest(&board.column_names) {
            width if width + 4.0 > self.side => {
                (TextStyle { runs_upward: true, ..self.style(Anchor::Start) }, width)
            }
            _ => (level, level.size + 2.0),
        };
        board.has_names().then(|| Names {
            rows: Arc::clone(&board.row_names),
            columns: Arc::clone(&board.column_names),
            column_style,
            room: [widest(&board.row_names), height].map(|length| (length + 5.0).ceil()),
        })
    }

    pub fn draw(&self) -> Canvas {
        let ([columns, rows], (pitch, overhang)) = (layout::extent(&self.geometry), self.pitch());
        let height = self.headroom() + rows as f64 * pitch + self.side - pitch + 2.0 * overhang;
        let below = if self.labels { self.style(Anchor::Middle).size.ceil() + 6.0 } else { 0.0 };
        let mut canvas = Canvas::new(self.margin() + columns as f64 * self.side, height + below);
        let outline = self.draw_background(&mut canvas);
        canvas.shape(
            self.borders(|cell| self.squares[cell.0].region),
            Paint::stroke(Colour::INK, 0.06 * self.side),
        );
        for cell in self.cells() {
            let (square, corner) = (&self.squares[cell.0], self.corner(cell));
            if let Some(attack_status) = square.attack_status {
                self.draw_attack_status(&mut canvas, attack_status, corner);
            }
            let is_cross_under_clue = |sign: &Sign| matches!(sign, Sign::Cross(_)) && square.clue.is_some();
            if let Some(sign) = square.sign.filter(|sign| !is_cross_under_clue(sign)) {
                self.draw_sign(&mut canvas, sign, cell);
            }
            if let Some(token) = square.token {
                token.draw(&mut canvas, corner, self.side);
            }
            if let Some(clue) = square.clue {
                self.draw_clue(&mut canvas, &clue.notation(), square, corner);
            }
        }
        canvas.shape(outline, Paint::stroke(Colour::INK, 1.0));
        if self.labels {
            self.draw_labels(&mut canvas, height);
        }
        self.names.iter().for_each(|names| self.draw_names(&mut canvas, names));
        canvas
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        self.geometry.cells().filter(|&cell| self.geometry.has(cell))
    }

    fn draw_attack_status(&self, canvas: &mut Canvas, attack_status: AttackStatus, corner: Point) {
        let (radius, paint) = match attack_status {
            AttackStatus::Attacked => (0.07, Paint::fill(Colour::GREY)),
            AttackStatus::Unguarded => {
                (0.45, Paint { fill: Some(ALARM_BACKGROUND), stroke: Some((ALARM, 0.04 * self.side)) })
            }
        };
        canvas.shape(Path::circle(corner.map(|edge| edge + self.side / 2.0), radius * self.side), paint);
    }

    /// A clue stands in the middle of an empty cell, and in the top right corner beside a piece.
    fn draw_clue(&self, canvas: &mut Canvas, clue: &str, square: &Square, [x, y]: Point) {
        let is_dark = [Fill::Plain(CLOSED), Fill::Plain(WALL)].contains(&square.fill);
        let (size, anchor, [right, down]) = match square.token {
            None => (0.55_f64.min(1.5 / clue.len() as f64), Anchor::Middle, [0.5, 0.68]),
            Some(_) => (0.28, Anchor::End, [0.96, 0.25]),
        };
        let style =
            TextStyle::new(size * self.side, anchor).coloured(if is_dark { Colour::WHITE } else { ACCENT });
        canvas.text(clue, [x + right * self.side, y + down * self.side], style);
    }

    fn draw_sign(&self, canvas: &mut Canvas, sign: Sign, cell: Cell) {
        let [x, y] = self.corner(cell);
        let at = |right: f64, down: f64| [x + right * self.side, y + down * self.side];
        match sign {
            Sign::Frame(colour) => {
                canvas.shape(self.outline(cell, 0.9), Paint::stroke(colour, 0.07 * self.side));
            }
            Sign::Cross(colour) => {
                let strokes = [[at(0.36, 0.36), at(0.64, 0.64)], [at(0.36, 0.64), at(0.64, 0.36)]];
                let cross = strokes.iter().map(|ends| Path::polyline(ends)).collect();
                canvas.shape(cross, Paint::stroke(colour, 0.05 * self.side));
            }
            Sign::Letter(letter, colour) => {
                let style = TextStyle::new(0.4 * self.side, Anchor::Start).coloured(colour);
                canvas.text(
                    &letter.to_string(),
                    at(if self.geometry.tiling == Tiling::Squares { 0.04 } else { 0.08 }, 0.35),
                    style,
                );
            }
        }
    }

    fn style(&self, anchor: Anchor) -> TextStyle {
        TextStyle::new((0.36 * self.side).clamp(11.0, 14.0), anchor).coloured(Colour::GREY)
    }

    fn draw_names(
        &self,
        canvas: &mut Canvas,
        Names { rows, columns, column_style, room: [left, top] }: &Names,
    ) {
        let middle = |index: usize| (index as f64 + 0.5) * self.side;
        let half_height = 0.34 * column_style.size;
        for (index, name) in rows.iter().enumerate() {
            canvas.text(name, [left - 4.0, top + middle(index) + half_height], self.style(Anchor::End));
        }
        let shift = if column_style.runs_upward { half_height } else { 0.0 };
        for (index, name) in columns.iter().enumerate() {
            canvas.text(name, [left + middle(index) + shift, top - 5.0], *column_style);
        }
    }

    fn draw_labels(&self, canvas: &mut Canvas, height: f64) {
        let is_named = |index: i64| self.side >= LABELLED_CELL || index == 0 || index % 5 == 4;
        let (file, rank) = (self.style(Anchor::Middle), self.style(Anchor::End));
        let rows = layout::rows(&self.geometry);
        for &(_, cell) in rows.last().into_iter().flatten() {
            let x = self.geometry.position(cell).x();
            let lean = if self.geometry.tiling == Tiling::Squares { [0.5, 0.0] } else { [0.9, 0.2] };
            let at =
                [self.corner(cell)[0] + lean[0] * self.side, height + file.size + 2.0 - lean[1] * self.side];
            is_named(x).then(|| canvas.text(&file_name(x as u64 + 1), at, file));
        }
        for &(_, cell) in rows.iter().rev().filter_map(|row| row.first()) {
            let ([left, top], y) = (self.corner(cell), self.geometry.position(cell).y());
            let at = [left - 4.0, top + 0.5 * self.side + 0.34 * rank.size];
            is_named(y).then(|| canvas.text(&(y + 1).to_string(), at, rank));
        }
    }
}
