//! What the marks of a drawing mean: the usual ones, and those that a legend names.

use super::Setup;
use super::limits::{MARKS, exceeded};
use super::piece::{chessman, piece};
use super::scanner::{Scanner, is_separator, quote};
use crate::error::Result;
use crate::problem::{Geometry, Mark, Orthodox, Piece, Side};

const FORM: &str = "write a mark, `=` and its meaning, as in `o=open, +=closed, W=wall, A=amazon`";
/// The line under the diagram of a checked position.
const CHECKED: &str = "+ attacked, ( ) unguarded";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Cell(Mark),
    /// A given piece of chess, with the side that its letter has if sides are named.
    Man(Orthodox, Side),
    /// A given piece that the legend names.
    Named(Piece),
}

/// The marks that the user has named.
#[derive(Default)]
pub(super) struct Legend {
    entries: Vec<(char, Meaning)>,
    /// Round brackets are ornament.
    pub is_checked_position: bool,
    /// What the entry `board = …` says that the drawing shows.
    pub geometry: Option<Geometry>,
}

/// What a mark means without a legend. Digits are left out: they mean something in a matrix alone.
pub(super) fn usual(symbol: char) -> Option<Meaning> {
    Some(match symbol {
        '.' | '-' | '_' | '·' | '□' | '⭘' => Meaning::Cell(Mark::Open),
        '#' | 'X' | 'x' | '*' | '■' => Meaning::Cell(Mark::Closed),
        '@' => Meaning::Cell(Mark::Wall),
        'r' | 'b' | 'q' | 'k' | 'n' => {
            Meaning::Cell(Mark::Only(Orthodox::from_letter(symbol.to_ascii_uppercase())?))
        }
        _ => chessman(symbol).map(|(piece, side)| Meaning::Man(piece, side))?,
    })
}

impl Legend {
    pub fn named(&self, symbol: char) -> Option<&Meaning> {
        self.entries.iter().find(|(mark, _)| *mark == symbol).map(|(_, meaning)| meaning)
    }

    pub fn meaning(&self, symbol: char) -> Option<Meaning> {
        self.named(symbol).cloned().or_else(|| usual(symbol))
    }

    pub fn is_open(&self, symbol: char) -> bool {
        self.meaning(symbol) == Some(Meaning::Cell(Mark::Open))
    }

    /// Whether some mark stands for this piece in black.
    pub fn names_black(&self, orthodox: Orthodox) -> bool {
        self.entries.iter().any(|(_, meaning)| match meaning {
            Meaning::Named(piece) => (piece.orthodox(), piece.side()) == (Some(orthodox), Some(Side::Black)),
            other => *other == Meaning::Man(orthodox, Side::Black),
        })
    }

    pub fn names_digits(&self) -> bool {
        self.entries.iter().any(|(mark, _)| mark.is_ascii_digit())
    }

    /// Takes in a line of a file if it is a legend, and says whether it is.
    pub fn absorb(&mut self, line: &str) -> Result<bool> {
        let line = line.trim();
        let mut ahead = Scanner::new(line);
        let is_bare = (eat_board(&mut ahead) && ahead.word().contains([':', 'x'])
            || ahead.next_char() != Some('=')
                && ahead.eat_spaced("=")
                && ahead.take_while(char::is_alphabetic).len() > 2)
            && !ahead.rest().contains(['[', '{']);
        if let Some(rest) = line.strip_prefix(CHECKED) {
            self.is_checked_position = true;
            self.add("+=open")?;
            self.add(rest)?;
        } else if line.get(..7).is_some_and(|word| word.eq_ignore_ascii_case("legend:")) {
            self.add(&line[7..])?;
        } else if is_bare {
            self.add(line)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Reads entries such as `o=open, A = amazon`.
    pub fn add(&mut self, text: &str) -> Result<()> {
        let mut scanner = Scanner::new(text);
        loop {
            scanner.take_while(is_separator);
            let start = scanner.at();
            if eat_board(&mut scanner) {
                let geometry = Setup::geometry(scanner.take_while(|c| !is_separator(c)))?;
                if self.geometry.replace(geometry.clone()).is_some_and(|earlier| earlier != geometry) {
                    return Err(scanner
                        .blame_since(start, "the legend names two boards")
                        .mend("keep one")
                        .into());
                }
                continue;
            }
            let Some(mark) = scanner.next_char() else { return Ok(()) };
            if !scanner.eat_spaced("=") || scanner.ends_word() {
                return Err(scanner.blame_word(start, "this is not an entry of a legend").mend(FORM).into());
            }
            let meaning = meaning(&mut scanner)?;
            let refuse = |fault| scanner.blame_since(start, format!("{} {fault}", quote(&mark.to_string())));
            if "|│┃║;/\"[]{}…=".contains(mark) {
                return Err(refuse("lays out a drawing, so it cannot be a mark").mend("draw another").into());
            }
            match self.named(mark) {
                Some(earlier) if *earlier == meaning => {}
                Some(_) => return Err(refuse("has two meanings in the legend").mend("keep one").into()),
                None if self.entries.len() == MARKS => {
                    return Err(exceeded(refuse("is one mark too many"), MARKS, "marks"));
                }
                None => self.entries.push((mark, meaning)),
            }
        }
    }
}

fn eat_board(scanner: &mut Scanner) -> bool {
    scanner.attempt(|ahead| (ahead.eat("board") && ahead.eat_spaced("=")).then_some(())).is_some()
}

fn meaning(scanner: &mut Scanner) -> Result<Meaning> {
    let word = scanner.word();
    let simple = match word.to_ascii_lowercase().as_str() {
        "open" | "empty" => usual('.'),
        "closed" => usual('#'),
        "wall" => usual('@'),
        _ => word.parse().ok().and_then(usual),
    };
    if let Some(meaning) = simple {
        scanner.eat(word);
        return Ok(meaning);
    }
    let mut start = *scanner;
    match piece(scanner) {
        Ok(piece) => Ok(Meaning::Named(piece)),
        Err(error) if word.contains([':', '+']) => Err(error),
        Err(_) => {
            let at = start.at();
            start.eat(word);
            let complaint = start.blame_since(at, format!("{} is not a meaning for a mark", quote(word)));
            Err(complaint.mend("write `open`, `closed`, `wall`, a usual mark or the name of a piece").into())
        }
    }
}
