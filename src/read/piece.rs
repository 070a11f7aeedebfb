//! Reads one piece: a name, a move such as `leaper:1,3`, or several of these joined by `+`.

use std::str::FromStr;

use super::betza;
use super::scanner::{Scanner, is_separator};
use crate::error::{Complaint, Error, Result};
use crate::problem::limits::{PARTS, exceeded};
use crate::problem::{AXES, Component, KindSpec, MoveType, NamedPiece, Orthodox, Piece, Side, Vector, quote};

const MOVE_TYPES: [MoveType; 5] =
    [MoveType::Leaper, MoveType::Rider, MoveType::Line, MoveType::Step, MoveType::Hopper];

impl FromStr for Piece {
    type Err = Error;

    /// Reads one piece, as it is written in an army.
    ///
    /// ```
    /// let piece: bezzel::Piece = "Rooks+(1,3)-leaper".parse()?;
    /// assert_eq!(piece.name(), "rook+leaper:1,3");
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    fn from_str(text: &str) -> Result<Self> {
        let mut scanner = Scanner::new(text.trim());
        let mut letters = scanner.rest().chars().map(Orthodox::from_letter);
        if let (Some(Some(piece)), None) = (letters.next(), letters.next()) {
            return Ok(piece.piece());
        }
        let piece = piece(&mut scanner).map_err(|error| error.about("piece"))?;
        if !scanner.is_done() {
            let complaint = scanner.blame_next("this is not part of the piece").about("piece");
            return Err(complaint.mend("join the parts of a compound with `+`").into());
        }
        Ok(piece)
    }
}

pub(super) fn piece(scanner: &mut Scanner) -> Result<Piece> {
    let side = side(scanner);
    piece_of(side, scanner)
}

/// The name of a colour, and the spaces after it.
pub(super) fn side(scanner: &mut Scanner) -> Option<Side> {
    let side = Side::ALL.into_iter().find(|side| scanner.word().eq_ignore_ascii_case(side.name()))?;
    scanner.eat(scanner.word());
    scanner.skip_spaces();
    Some(side)
}

pub(super) fn piece_of(side: Option<Side>, scanner: &mut Scanner) -> Result<Piece> {
    if side.is_none_or(|side| side == Side::Black)
        && (scanner.eat("♟\u{fe0e}") || scanner.eat("♟\u{fe0f}") || scanner.eat("♟"))
    {
        return Ok(Orthodox::Pawn.of_side(Some(Side::Black)));
    }
    let start = scanner.at();
    let mut components = Vec::new();
    loop {
        if components.len() == PARTS {
            return Err(exceeded(scanner.blame_since(start, "the compound is too long"), PARTS, "parts"));
        }
        components.push(component(scanner)?);
        if !scanner.eat_spaced("+") {
            return Ok(Piece::compound(side, components));
        }
    }
}

/// What the letters and glyphs of chess stand for in one problem.
pub(super) struct PieceLetters {
    /// The pieces for the white letters and for the black letters, each in the order of [`Orthodox::ALL`].
    pieces: [[Piece; 6]; 2],
    pub have_sides: bool,
}

impl PieceLetters {
    /// If the problem has colours, the case of a letter is its colour, unless the army has that piece only
    /// without a colour.
    pub fn of(army: &[KindSpec], have_sides: bool) -> Self {
        let have_sides = have_sides || army.iter().any(|spec| spec.piece.side().is_some());
        let piece = |orthodox: Orthodox, side: Side| {
            let has = |side| {
                army.iter().any(|spec| (spec.piece.orthodox(), spec.piece.side()) == (Some(orthodox), side))
            };
            let is_black_pawn = (orthodox, side) == (Orthodox::Pawn, Side::Black);
            orthodox.of_side((is_black_pawn || have_sides && (has(Some(side)) || !has(None))).then_some(side))
        };
        let pieces =
            [Side::White, Side::Black].map(|side| Orthodox::ALL.map(|orthodox| piece(orthodox, side)));
        Self { pieces, have_sides }
    }

    pub fn of_side(&self, orthodox: Orthodox, side: Side) -> &Piece {
        &self.pieces[side as usize][orthodox as usize]
    }

    /// The piece that a symbol before a square means. A small letter is a piece only if the problem has
    /// colours, because it may also be a file.
    pub fn piece(&self, symbol: char) -> Option<Piece> {
        match chessman(symbol).or(springer(symbol)) {
            Some(_) if symbol.is_ascii_lowercase() && !self.have_sides => None,
            Some((orthodox, side)) => Some(self.of_side(orthodox, side).clone()),
            None => NamedPiece::find(&symbol.to_string()).map(NamedPiece::piece),
        }
    }
}

/// A letter or a glyph of chess, with the side that it has in a game.
pub(super) fn chessman(symbol: char) -> Option<(Orthodox, Side)> {
    let place = "KQRBNPkqrbnp♔♕♖♗♘♙♚♛♜♝♞♟".chars().position(|known| known == symbol)?;
    Some((Orthodox::ALL[place % 6], if place % 12 < 6 { Side::White } else { Side::Black }))
}

/// Reads `S` (Springer), the problemists' letter for a knight. Those who use it write `N` for a nightrider.
pub(super) fn springer(symbol: char) -> Option<(Orthodox, Side)> {
    chessman(['N', 'n']["Ss".find(symbol)?])
}

/// What is wrong with a text that has both letters.
pub(super) const TWO_KNIGHTS: &str = "mixes `S` and `N`, so `N` may be a knight or a nightrider";

/// Whether a piece such as `(1,2)-rider` comes next, and not a number in brackets.
pub(super) fn bracketed_comes_next(mut scanner: Scanner) -> bool {
    scanner.eat_spaced("(") && pair(&mut scanner).is_some()
}

/// Two integers with a comma between them. Their values saturate.
pub(super) fn pair(scanner: &mut Scanner) -> Option<Vector> {
    let x = integer(scanner)?;
    scanner.eat_spaced(",").then_some(())?;
    Some(Vector { x, y: integer(scanner)? })
}

fn integer(scanner: &mut Scanner) -> Option<i64> {
    let sign = if scanner.eat("-") { -1 } else { 1 };
    scanner.natural().map(|value| sign * i64::try_from(value).unwrap_or(i64::MAX))
}

/// The numbers of a move: a pair, and up to one too many more, each straight after its comma.
fn coordinates(scanner: &mut Scanner) -> Option<Vec<i64>> {
    let Vector { x, y } = pair(scanner)?;
    let further = std::iter::from_fn(|| scanner.attempt(|ahead| ahead.eat(",").then(|| integer(ahead))?));
    Some([x, y].into_iter().chain(further).take(AXES + 1).collect())
}

fn move_type(word: &str) -> Option<MoveType> {
    MOVE_TYPES.into_iter().find(|move_type| {
        word.strip_suffix(['s', 'S']).unwrap_or(word).eq_ignore_ascii_case(move_type.name())
    })
}

fn component(scanner: &mut Scanner) -> Result<Component> {
    let start = scanner.at();
    let name =
        |scanner: &mut Scanner<'_>| scanner.take_while(|c| !is_separator(c) && !"+:(".contains(c)).to_owned();
    let (move_type, step) = if scanner.eat("(") {
        scanner.skip_spaces();
        let step = coordinates(scanner).filter(|_| scanner.eat_spaced(")"));
        scanner.eat("-");
        move_type(&name(scanner)).zip(step).ok_or_else(|| {
            scanner.blame_word(start, "this is not a piece").mend("write `(1,3)-leaper` or `(1,2)-rider`")
        })?
    } else {
        let word = name(scanner);
        if let Some(named) = NamedPiece::find(&word) {
            return Ok(named.component());
        }
        if word.eq_ignore_ascii_case("betza") && scanner.eat(":") {
            let letters = scanner.at();
            let parts = betza::parts(scanner)?;
            return Ok(Component { name: format!("betza:{}", scanner.since(letters)), parts });
        }
        let move_type = move_type(&word).ok_or_else(|| unknown(scanner, start))?;
        let step = scanner.eat(":").then(|| coordinates(scanner)).flatten().ok_or_else(|| {
            let complaint =
                scanner.blame_word(start, format!("a {} needs two whole numbers", move_type.name()));
            complaint.mend(format!("write `{}:1,2` for one square right and two up", move_type.name()))
        })?;
        (move_type, step)
    };
    let component = match (move_type, &step[..]) {
        (_, &[x, y]) => Component::of_move(move_type, Vector { x, y }),
        (_, many) if many.len() > AXES => {
            Err(exceeded(Complaint::new("this move has too many numbers"), AXES, "numbers"))
        }
        (MoveType::Leaper | MoveType::Rider, many) => Component::in_space(move_type, many),
        _ => Err(Complaint::new(format!("a third number follows the move of this {}", move_type.name()))
            .mend("a move has two; put a space before the number of the next kind")
            .into()),
    };
    component.map_err(|error| scanner.point(start..scanner.at(), error))
}

/// Why the word since `start` is no piece.
fn unknown(scanner: &Scanner, start: usize) -> Complaint {
    const LIST: &str = "`bezzel pieces` lists the known pieces";
    let word = scanner.since(start);
    let lower = word.chars().take(40).flat_map(char::to_lowercase).collect::<String>();
    let refuse = |cause: &str, mend: &str| scanner.blame_since(start, cause).mend(mend);
    match lower.trim_end_matches(['\u{fe0e}', '\u{fe0f}']) {
        "" => scanner.blame_next("a piece is missing here").mend(LIST),
        word if word == "♟" || Side::ALL.iter().any(|side| side.name() == word) => {
            refuse("a piece has one colour, which comes first", "write, say, `2 black rook+knight`")
        }
        "max" | "min" => refuse(
            &format!("`{lower}` is a number, and a piece is wanted here"),
            &format!("put it alone before a piece, as in `{lower} knights`"),
        ),
        "betza" => refuse("Betza notation needs its letters", "write them after a colon, as in `betza:WFNN`"),
        "generic" => refuse(
            "generic lines are for `types` alone, and join no compound",
            "name each line, as in `line:1,0+line:1,2`",
        ),
        _ => {
            let mend = nearest(&lower).map_or(LIST.to_owned(), |name| format!("did you mean `{name}`?"));
            refuse(&format!("{} is not a known piece", quote(word)), &mend)
        }
    }
}

/// The name that a word in lower case most likely stands for.
fn nearest(word: &str) -> Option<&'static str> {
    let by_letter = |piece: &&NamedPiece| piece.letter().is_some_and(|c| word.chars().eq(c.to_lowercase()));
    if let Some(piece) = NamedPiece::ALL.iter().find(by_letter) {
        return Some(piece.name());
    }
    let names = NamedPiece::ALL.iter().flat_map(NamedPiece::names);
    let singular = word.strip_suffix('s').unwrap_or(word);
    names
        .chain(MOVE_TYPES.map(MoveType::name))
        .chain(["officers"])
        .map(|name| (strsim::osa_distance(word, name).min(strsim::osa_distance(singular, name)), name))
        .filter(|&(distance, name)| distance <= (name.len() + 1) / 3)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}
