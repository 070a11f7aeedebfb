//! A placement as one line of text or as data.

use std::fmt::Write;

use serde::{Serialize, Serializer};

use crate::algebra::CompactSort;
use crate::error::{Complaint, Result};
use crate::problem::{Cell, Man, Mark, Problem, Side, Square};
use crate::question::{Chequering, Placement};

const OTHERWISE: &str = "write it as a list of squares, a diagram or JSON";

impl Placement {
    /// The pieces as [`Setup::given`](crate::Setup::given) reads them, by file and then by rank:
    /// `Qa2,amazon:b4`.
    pub fn squares(&self) -> String {
        let mut text = String::new();
        let has_sides = self.problem.pieces().any(|piece| piece.side().is_some());
        for (piece, square) in self.pieces() {
            if !text.is_empty() {
                text.push(',');
            }
            match piece.orthodox().filter(|_| !has_sides) {
                Some(piece) => text.push(piece.letter()),
                None => text.extend([piece.name(), ":"]),
            }
            let _ = write!(text, "{square}");
        }
        text
    }

    /// The names of each piece's row and column, from the top, if the board came from a table with names:
    /// `Ann: cook, Bob: sing`.
    pub fn names(&self) -> Option<String> {
        let board = &self.problem.board;
        let pairs = self.men.iter().filter_map(|man| board.names(man.cell)).map(|names| names.join(": "));
        board.has_names().then(|| pairs.collect::<Vec<_>>().join(", "))
    }

    /// The ranks of a FEN, in capitals but for black, where a gap may have several digits. `fen:` comes first if
    /// the text would otherwise read as something else: a single rank, or only the digits 0 and 1.
    /// A glued board has its prefix.
    ///
    /// # Errors
    /// FEN cannot hold the position: the army has a fairy piece, or the board has marks or no cells.
    pub fn fen(&self) -> Result<String> {
        let refuse = |what: &str| Complaint::new(format!("FEN cannot show {what}")).mend(OTHERWISE);
        let letters = self.problem.pieces().map(|piece| {
            let letter = piece.orthodox().map(|own| {
                if piece.side() == Some(Side::Black) {
                    own.letter().to_ascii_lowercase()
                } else {
                    own.letter()
                }
            });
            letter.ok_or_else(|| refuse(&format!("the fairy piece `{}`", piece.name())).into())
        });
        let letters = letters.collect::<Result<Vec<_>>>()?;
        let board = &self.problem.board;
        let (rows, columns) = (board.geometry.rows(), board.geometry.columns());
        if !board.geometry.is_rectangle() {
            return Err(refuse("a board that is not a rectangle").into());
        }
        if self
            .problem
            .pieces()
            .filter_map(|piece| piece.side())
            .any(|side| !matches!(side, Side::White | Side::Black))
        {
            return Err(refuse("colours other than white and black").into());
        }
        let plain = self.problem.pieces().filter(|piece| piece.side().is_none()).count();
        if plain != 0 && plain != letters.len() {
            return Err(refuse("pieces with a colour beside pieces with none").into());
        }
        if board.geometry.size() == 0 {
            return Err(refuse("a board without cells").into());
        }
        if board.tally(|mark| mark != Mark::Open) > 0 {
            return Err(refuse("closed cells, walls or cells for one kind").into());
        }
        let mut text = String::new();
        let gap = |text: &mut String, cells: usize| {
            if cells > 0 {
                let _ = write!(text, "{cells}");
            }
        };
        let mut men = self.men.iter().peekable();
        for row in 0..rows {
            let (mut next, end) = (row * columns, (row + 1) * columns);
            if row > 0 {
                text.push('/');
            }
            while let Some(man) = men.next_if(|man| man.cell.0 < end) {
                gap(&mut text, man.cell.0 - next);
                text.push(letters[man.kind]);
                next = man.cell.0 + 1;
            }
            gap(&mut text, end - next);
        }
        if rows == 1 || text.chars().all(|symbol| "01/".contains(symbol)) {
            text.insert_str(0, "fen:");
        }
        board.geometry.glue.name().inspect(|name| text.insert_str(0, &format!("{name}:")));
        Ok(text)
    }

    /// For each row from the top, the column of its piece, from 1 at the left, or 0 for none: `2 4 1 3`.
    ///
    /// # Errors
    /// The army has several kinds, or a row has two pieces.
    pub fn permutation(&self) -> Result<String> {
        let geometry = &self.problem.board.geometry;
        self.one_to_a_line("a permutation", geometry.rows(), |cell| geometry.row_and_column(cell))
    }

    /// For each file from the left, the rank of its piece, from 1 at the bottom, or 0 for none.
    ///
    /// # Errors
    /// The army has several kinds, or a file has two pieces.
    pub fn ranks(&self) -> Result<String> {
        let geometry = &self.problem.board.geometry;
        let place = |cell| [0, 1].map(|axis| geometry.position(cell).0[axis] as u64 + 1);
        self.one_to_a_line("a list of ranks", geometry.columns(), place)
    }

    /// Lists where the piece of each line stands. `place` gives a cell's line and its place along that line,
    /// both from 1.
    fn one_to_a_line(&self, form: &str, lines: usize, place: impl Fn(Cell) -> [u64; 2]) -> Result<String> {
        let refuse = |fault: &str| Err(Complaint::new(format!("{form} {fault}")).mend(OTHERWISE).into());
        let geometry = &self.problem.board.geometry;
        if self.problem.army.len() > 1 {
            return refuse("cannot tell kinds of piece apart");
        }
        if geometry.axes() > 2 {
            return refuse("has two dimensions");
        }
        let mut cells: Vec<_> = self.men.iter().map(|man| (place(man.cell), man.cell)).collect();
        cells.compact_sort_by(Ord::cmp);
        let (mut cells, mut text) = (cells.into_iter().peekable(), String::new());
        for line in 1..=lines as u64 {
            let mut next = || cells.next_if(|&([own, _], _)| own == line);
            let first = next();
            if let Some(((_, one), (_, other))) = first.zip(next()) {
                let [one, other] = [one, other].map(|cell| geometry.square(cell));
                return refuse(&format!("cannot show a placement with pieces on {one} and {other}"));
            }
            let _ =
                write!(text, "{}{}", if line == 1 { "" } else { " " }, first.map_or(0, |([_, at], _)| at));
        }
        Ok(text)
    }
}

impl Chequering {
    /// `dark a1` or `light a1`.
    pub fn name(self) -> &'static str {
        match self {
            Self::DarkA1 => "dark a1",
            Self::LightA1 => "light a1",
        }
    }
}

#[derive(Serialize)]
struct Record<'a> {
    pieces: Vec<PlacedPiece<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symmetry: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    chequering: Option<&'static str>,
}

#[derive(Serialize)]
struct PlacedPiece<'a> {
    piece: &'a str,
    square: Square,
    #[serde(skip_serializing_if = "Option::is_none")]
    row: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<&'a str>,
}

/// As `{"pieces": [{"piece": "queen", "square": "a2"}]}`, with `symmetry` and `chequering` if it has them.
/// On a board with names, each piece also has those of its `row` and `column`.
impl Serialize for Placement {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Problem { board, army, .. } = &*self.problem;
        let placed = |man: &Man| {
            let (row, column) = board.names(man.cell).map(|[row, column]| (row, column)).unzip();
            PlacedPiece {
                piece: army[man.kind].piece.name(),
                square: board.geometry.square(man.cell),
                row,
                column,
            }
        };
        let mut pieces: Vec<_> = self.men.iter().map(placed).collect();
        pieces.compact_sort_by_key(|placed| placed.square);
        let chequering = self.chequering.map(Chequering::name);
        Record { pieces, symmetry: self.symmetry(), chequering }.serialize(serializer)
    }
}
