//! Many placements on one sheet: a grid of boards with captions, over a legend.

use super::board::{AttackStatus, Diagram, Square};
use super::canvas::{Anchor, Canvas, TextStyle};
use super::picture::Picture;
use super::tokens::Token;
use super::verdict::{draw_arrows, draw_attacks};
use crate::error::{Complaint, Error, Result};
use crate::problem::{Cell, Geometry, Mark, Orthodox, Problem, layout};
use crate::question::{Placement, Verdict};

/// The limits of one sheet, in boards and in the cells of all its boards.
pub(super) const MOST_BOARDS: usize = 1000;
const MOST_CELLS: usize = 250_000;
const MARGIN: f64 = 14.0;
const GAP: f64 = 18.0;
const CAPTION: TextStyle = TextStyle::new(14.0, Anchor::Middle);
const LEGEND: TextStyle = TextStyle::new(14.0, Anchor::Start);
const LINE_HEIGHT: f64 = 20.0;
/// The width that a board aims for and the largest side of its cells, when it is alone and when it is one of
/// many.
const SINGLE_BOARD: (usize, usize) = (640, 48);
const BOARD_IN_GRID: (usize, usize) = (320, 28);
const SMALLEST_CELL: usize = 12;
/// The ratio of width to height that a grid aims for.
const ASPECT_RATIO: f64 = 1.5;
/// How much the share of empty places counts against a grid, beside the factor by which it misses that ratio.
const EMPTY_PLACE_PENALTY: f64 = 4.0;

/// What one board of a sheet shows.
pub(super) struct Subject<'a> {
    pub placement: &'a Placement,
    /// The result of checking the placement, if its attacked and unguarded squares are to be marked.
    pub verdict: Option<&'a Verdict>,
    pub arrows: &'a [[Cell; 2]],
}

/// What an entry of the legend shows.
#[derive(Clone, Copy, PartialEq)]
enum Swatch {
    Square(Square),
    Arrow,
    /// The entry has only text.
    Words,
}

impl Picture {
    /// Draws placements in a grid. When there are several they are numbered, and one that stands for
    /// its class is marked with its symmetry. With no placement, the sheet says so.
    ///
    /// # Errors
    /// The sheet is past the limits of [`Self::admits`]. The iterator is read no further than the
    /// first placement too many.
    pub fn sheet(placements: impl IntoIterator<Item = Placement>) -> Result<Self> {
        let (mut taken, mut room) = (Vec::new(), MOST_BOARDS);
        for placement in placements {
            room = room.min(capacity(placement.problem()));
            if taken.len() >= room {
                return Err(too_many_boards(room));
            }
            taken.push(placement);
        }
        let subjects = taken.iter().map(|placement| Subject { placement, verdict: None, arrows: &[] });
        Ok(Self(lay_out(&subjects.collect::<Vec<_>>())))
    }

    /// Whether a sheet holds this many boards of a problem, to ask before looking for placements.
    ///
    /// # Errors
    /// That makes more than 1,000 boards or 250,000 cells.
    pub fn admits(problem: &Problem, boards: usize) -> Result<()> {
        let room = capacity(problem);
        if boards > room { Err(too_many_boards(room)) } else { Ok(()) }
    }
}

/// How many boards of this problem fit on a sheet.
fn capacity(problem: &Problem) -> usize {
    MOST_BOARDS.min(MOST_CELLS / problem.board.geometry.drawn_size())
}

fn too_many_boards(room: usize) -> Error {
    let complaint = match room {
        0 => {
            Complaint::new("the board is too large to draw").mend(format!("the limit is {MOST_CELLS} cells"))
        }
        _ => Complaint::new("there are too many boards for one sheet").mend(format!(
            "draw at most {room} of this size; the limits are {MOST_BOARDS} boards and {MOST_CELLS} cells"
        )),
    };
    complaint.past_limit()
}

pub(super) fn lay_out(subjects: &[Subject]) -> Canvas {
    if subjects.is_empty() {
        return message_sheet("no placement");
    }
    let (is_alone, side) = (subjects.len() == 1, cell_side(subjects));
    let panels: Vec<_> = (1..)
        .zip(subjects)
        .map(|(number, subject)| panel(subject, side, (!is_alone).then_some(number)))
        .collect();
    grid(panels, subjects)
}

/// The side of the cells on a sheet of these boards.
pub(super) fn cell_side(subjects: &[Subject]) -> f64 {
    let longest = subjects.iter().fold(1, |longest, Subject { placement, .. }| {
        let [columns, rows] = layout::extent(&placement.problem().board.geometry);
        longest.max(rows).max(columns)
    });
    let (width, largest_cell) = if subjects.len() == 1 { SINGLE_BOARD } else { BOARD_IN_GRID };
    (width / longest).clamp(SMALLEST_CELL, largest_cell) as f64
}

/// A sheet with nothing on it but these words.
pub(super) fn message_sheet(words: &str) -> Canvas {
    let mut canvas = Canvas::new(LEGEND.width(words) + 2.0 * MARGIN, LINE_HEIGHT + 2.0 * MARGIN);
    canvas.text(words, [MARGIN, MARGIN + LEGEND.size], LEGEND);
    canvas
}

/// One or more panels in rows, over the legend of these subjects.
pub(super) fn grid(panels: Vec<Canvas>, subjects: &[Subject]) -> Canvas {
    let step = panels.iter().fold([0.0f64; 2], |[width, height], panel| {
        [width.max(panel.width.ceil() + GAP), height.max(panel.height.ceil() + GAP)]
    });
    let columns = columns(panels.len(), step);
    let grid = [columns as f64 * step[0] - GAP, panels.len().div_ceil(columns) as f64 * step[1] - GAP];
    let legend = legend(subjects, grid[0]);
    let mut canvas =
        Canvas::new(grid[0].max(legend.width) + 2.0 * MARGIN, grid[1] + legend.height + 2.0 * MARGIN);
    for (index, panel) in panels.into_iter().enumerate() {
        let centring = ((step[0] - GAP - panel.width) / 2.0).floor();
        let [column, row] = [index % columns, index / columns].map(|place| place as f64);
        canvas.place(panel, [MARGIN + column * step[0] + centring, MARGIN + row * step[1]], 1.0);
    }
    canvas.place(legend, [MARGIN, MARGIN + grid[1]], 1.0);
    canvas
}

/// The number of columns that makes the sheet about 3 by 2 and leaves few places empty.
fn columns(panels: usize, [width, height]: [f64; 2]) -> usize {
    let badness = |&columns: &usize| {
        let rows = panels.div_ceil(columns);
        let shape = columns as f64 * width / (rows as f64 * height) / ASPECT_RATIO;
        shape.max(1.0 / shape) + EMPTY_PLACE_PENALTY * (rows * columns - panels) as f64 / panels as f64
    };
    (1..=panels).min_by(|one, other| badness(one).total_cmp(&badness(other))).unwrap_or(1)
}

/// A board over its caption.
fn panel(&Subject { placement, verdict, arrows }: &Subject, side: f64, number: Option<usize>) -> Canvas {
    let mut diagram = Diagram::of(placement, side);
    for (index, square) in diagram.squares.iter_mut().enumerate() {
        square.attack_status = verdict.and_then(|verdict| verdict.pictured_status(Cell(index)));
    }
    let symmetry = placement.symmetry().filter(|&kind| kind != "none");
    let words: Vec<_> = placement
        .caption
        .clone()
        .or(number.map(|n| n.to_string()))
        .into_iter()
        .chain(symmetry.map(String::from))
        .collect();
    let (caption, mut board) = (words.join(" · "), diagram.draw());
    draw_attacks(&mut board, &diagram, arrows);
    captioned(board, diagram.margin(), &Vec::from_iter(caption.lines().map(String::from)))
}

/// A board over those of these lines that are not empty. Its cells begin after a `margin`.
pub(super) fn captioned(board: Canvas, margin: f64, lines: &[String]) -> Canvas {
    // The lines are centred under the cells, and may stick out on both sides.
    let middle = (margin + board.width) / 2.0;
    let half = lines.iter().map(|line| CAPTION.width(line)).fold(0.0, f64::max) / 2.0;
    let shift = (half - middle).max(0.0).ceil();
    let mut canvas = Canvas::new(shift + board.width.max(middle + half), board.height);
    for line in lines.iter().filter(|line| !line.is_empty()) {
        canvas.text(line, [shift + middle, canvas.height + CAPTION.size + 1.0], CAPTION);
        canvas.height += LINE_HEIGHT;
    }
    canvas.place(board, [shift, 0.0], 1.0);
    canvas
}

/// The entries that a diagram needs in the legend.
fn legend_entries(subject: &Subject) -> Vec<(Swatch, String)> {
    let problem = subject.placement.problem();
    let pieces = Token::of(problem).into_iter().zip(problem.pieces());
    let fairies = pieces
        .filter(|(token, _)| token.figure.is_none())
        .map(|(token, piece)| (Square { token: Some(token), ..Square::default() }, piece.name().to_owned()));
    let given = (Square { sign: Some(Square::GIVEN), ..Square::default() }, "given".to_owned());
    let reserved = Orthodox::ALL.map(|piece| (Mark::Only(piece), format!("{} only", piece.piece().plural())));
    let marks = [(Mark::Closed, "closed".to_owned()), (Mark::Wall, "wall".to_owned())]
        .into_iter()
        .chain(reserved)
        .filter(|&(mark, _)| problem.board.tally(|other| other == mark) > 0)
        .map(|(mark, words)| (Square::marked(mark), words));
    let shows = |attack_status, verdict: &Verdict| {
        problem.board.geometry.cells().any(|cell| verdict.pictured_status(cell) == Some(attack_status))
    };
    let statuses = [(AttackStatus::Attacked, "attacked"), (AttackStatus::Unguarded, "unguarded")]
        .into_iter()
        .filter(|&(attack_status, _)| subject.verdict.is_some_and(|verdict| shows(attack_status, verdict)))
        .map(|(attack_status, words)| {
            (Square { attack_status: Some(attack_status), ..Square::default() }, words.to_owned())
        });
    let target = (Square { sign: Some(Square::TARGET), ..Square::default() }, "target".to_owned());
    let glued = problem.board.geometry.glue.surface().map(|name| (Swatch::Words, format!("on a {name}")));
    let squares = fairies
        .chain((!problem.given.is_empty()).then_some(given))
        .chain(marks)
        .chain(statuses)
        .chain(problem.targets.is_some().then_some(target));
    let arrow = (!subject.arrows.is_empty()).then(|| (Swatch::Arrow, "attacks".to_owned()));
    squares.map(|(square, words)| (Swatch::Square(square), words)).chain(arrow).chain(glued).collect()
}

/// The distinct entries of all the diagrams, wrapped to lines of this width.
fn legend(subjects: &[Subject], width: f64) -> Canvas {
    const SWATCH: f64 = 24.0;
    let mut seen = Vec::new();
    let mut canvas = Canvas::new(0.0, 0.0);
    let [mut x, mut y] = [0.0, 12.0];
    for key in subjects.iter().flat_map(legend_entries) {
        if seen.contains(&key) {
            continue;
        }
        let indent = if key.0 == Swatch::Words { 0.0 } else { SWATCH + 6.0 };
        let length = indent + LEGEND.width(&key.1);
        if x > 0.0 && x + length > width {
            [x, y] = [0.0, y + SWATCH + 6.0];
        }
        match key.0 {
            Swatch::Square(Square { token: Some(token), .. }) => {
                token.draw(&mut canvas, [x - 2.0, y - 2.0], SWATCH + 4.0)
            }
            Swatch::Square(square) => {
                let mut swatch = Diagram::new(&Geometry::flat(1, 1), SWATCH);
                swatch.squares[0] = square;
                canvas.place(swatch.draw(), [x, y], 1.0);
            }
            Swatch::Words => {}
            Swatch::Arrow => {
                let ends = [x, x + SWATCH].map(|x| [x, y + SWATCH / 2.0]);
                draw_arrows(&mut canvas, [ends].into_iter(), 0.0, 2.0 * SWATCH);
            }
        }
        canvas.text(&key.1, [x + indent, y + SWATCH / 2.0 + 0.3 * LEGEND.size], LEGEND);
        (canvas.width, canvas.height) = (canvas.width.max(x + length), y + SWATCH);
        x = (x + length + GAP).ceil();
        seen.push(key);
    }
    canvas
}
