//! `bezzel pieces`: the known pieces, and the moves of any piece.

use bezzel::{NamedPiece, Piece};
use serde::Serialize;

use crate::failure::Outcome;
use crate::host;
use crate::terminal;
use crate::views::Views;

#[derive(clap::Args)]
pub struct Arguments {
    /// Pieces to draw: camel, leaper:1,5, rook+king
    #[arg(value_name = "PIECE")]
    pieces: Vec<String>,
    /// Print one JSON object for each piece
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Record<'a> {
    name: &'a str,
    letter: Option<char>,
    glyphs: Vec<char>,
    synonyms: &'a [&'a str],
    moves: String,
    leaps: Vec<(i64, i64)>,
    rides: Vec<(i64, i64)>,
    hops: Vec<(i64, i64)>,
}

impl<'a> Record<'a> {
    fn of(piece: &'a Piece) -> Self {
        let named = NamedPiece::find(piece.name());
        Self {
            name: piece.name(),
            letter: named.and_then(NamedPiece::letter),
            glyphs: named.into_iter().flat_map(NamedPiece::glyphs).collect(),
            synonyms: named.map_or(&[], NamedPiece::synonyms),
            moves: named.map_or_else(|| piece.name().to_owned(), NamedPiece::definition),
            leaps: piece.leaps().collect(),
            rides: piece.rides().collect(),
            hops: piece.hops().collect(),
        }
    }

    fn row(&self) -> [String; 3] {
        let symbols = self.letter.iter().chain(&self.glyphs).map(char::to_string);
        let also: Vec<_> = self.synonyms.iter().map(|&name| name.to_owned()).chain(symbols).collect();
        [self.name.to_owned(), self.moves.clone(), also.join(" ")]
    }
}

pub fn run(arguments: &Arguments) -> Outcome {
    let is_list = arguments.pieces.is_empty();
    let pieces: Vec<Piece> = if is_list {
        NamedPiece::ALL.iter().map(NamedPiece::piece).collect()
    } else {
        arguments.pieces.iter().map(|name| name.parse()).collect::<Result<_, _>>()?
    };
    if arguments.json {
        pieces.iter().try_for_each(|piece| {
            host::attach(|| Views::text(picture(piece)));
            terminal::print_json(&Record::of(piece))
        })
    } else if is_list {
        terminal::print(table(&pieces))
    } else {
        terminal::print(pieces.iter().map(picture).collect::<Vec<_>>().join("\n\n"))
    }
}

fn table(pieces: &[Piece]) -> String {
    let heading = ["piece", "moves", "also written"].map(String::from);
    let rows: Vec<_> =
        [heading].into_iter().chain(pieces.iter().map(|piece| Record::of(piece).row())).collect();
    let [first, second] = [0, 1].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    let line = |[name, moves, also]: &[String; 3]| format!("{name:first$}  {moves:second$}  {also}");
    rows.iter().map(|row| line(row).trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}

fn picture(piece: &Piece) -> String {
    let Record { name, moves, .. } = Record::of(piece);
    let title = if name == moves { moves } else { format!("{name} = {moves}") };
    format!("{title}\n{}", piece.diagram())
}
