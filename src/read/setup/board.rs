//! Begins a setup: tells the forms of a board's text apart, and hands each to its reader.

use super::Setup;
use crate::error::{Complaint, Result, field, leave_out, phrase};
use crate::problem::limits::{self, check_markable};
use crate::problem::{BoardModifiers, Geometry, Glue, Shape, Tiling, quote};
use crate::read::drawing::{self, Drawing};
use crate::read::scanner::blame;
use crate::read::{outline, pairs, paste, size};

const PREFIXES: [&str; 10] = [
    "triangle:",
    "hexagon:",
    "rows:",
    "fen:",
    "torus:",
    "cylinder:",
    "mobius:",
    "klein:",
    "ferrers:",
    "staircase:",
];

const LATEX: &str = "\\begin{";

impl Setup {
    /// Reads a size (`8x8`, `6x2n`, `3x3x3`), rows joined by `/` or by line ends, or FEN. The prefixes
    /// `rows:` and `fen:` force a reading; `torus:`, `cylinder:`, `mobius:` and `klein:` glue any board, and `ferrers:`,
    /// `staircase:`, `triangle:` and `hexagon:` give outlines. The text is never taken for the name of a file.
    ///
    /// # Errors
    /// The text is no board, or the board is past a limit.
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_with_legend(text, "")
    }

    /// Like [`Self::parse`], with a legend such as `o=open, +=closed, A=amazon` that says what other
    /// marks mean.
    ///
    /// # Errors
    /// The legend cannot be read, or has no effect; or as for [`Self::parse`].
    pub fn parse_with_legend(text: &str, legend: &str) -> Result<Self> {
        Self::parse_prefixed(text, legend).map_err(|error| error.about("board"))
    }

    /// Reads any board. An error blames no field unless the legend is at fault, because a legend may
    /// itself name a board.
    fn parse_prefixed(text: &str, legend: &str) -> Result<Self> {
        limits::check_length(text)?;
        limits::check_length(legend).map_err(|error| error.about("legend"))?;
        if let Some(rows) = text.strip_prefix("rows:") {
            return drawing::rows(rows, legend).map(Self::drawn);
        }
        if let Some(fen) = text.strip_prefix("fen:") {
            return drawing::fen(fen, legend).map(Self::drawn);
        }
        if let Some((glue, board)) = glued(text) {
            let setup =
                if glued(board).is_some() { None } else { Some(Self::parse_prefixed(board, legend)?) };
            let refusal =
                || blame(text, 0..text.len(), "a board is glued once").mend("keep one prefix").into();
            return setup.ok_or_else(refusal).and_then(|setup| setup.glued(glue));
        }
        if legend.is_empty() {
            return Self::parse_unprefixed(text);
        }
        if text.contains(['/', '\n', '[', '{']) {
            return Self::from_drawing_with_legend(text, legend);
        }
        Self::parse_unprefixed(text)?;
        let complaint = Complaint::new(phrase![field("legend"), " is given, but the board is not drawn"]);
        Err(complaint.mend(phrase!["draw the board, or ", leave_out(field("legend"))]).into())
    }

    /// An outline, a size, or a drawing that no prefix announces.
    fn parse_unprefixed(text: &str) -> Result<Self> {
        if let Some(heights) = text.strip_prefix("ferrers:") {
            return outline::ferrers(heights).map(Self::new);
        }
        if let Some(side) = text.strip_prefix("staircase:") {
            let (square, above) = outline::staircase(side)?;
            return Ok(Self {
                modifiers: BoardModifiers { closing: vec![above], ..BoardModifiers::default() },
                ..Self::new(square)
            });
        }
        for tiling in [Tiling::Triangle, Tiling::Hexagon] {
            if let Some((name, side)) = text.split_once(':').filter(|(name, _)| tiling.name() == Some(name)) {
                return outline::side(name, side).map(|side| Self::new(Shape::Tiled(tiling, side)));
            }
        }
        let (word, has_rows) = (text.trim(), text.contains(['/', '\n']));
        let is_list = paste::begins_nested_list(word) && !size::resembles(word);
        if !is_list && size::resembles(word) && (!has_rows || size::is_well_formed(word)) {
            return size::parse(word).map(Self::new);
        }
        if has_rows || is_list || paste::wrapped_fen(word).is_some() || word.contains(LATEX) {
            return Self::from_drawing(text);
        }
        let complaint = blame(text, 0..text.len(), format!("{} is not a board", quote(text)));
        let complaint =
            complaint.mend("write a size such as 8x8, rows joined by `/`, or `rows:` and one row");
        Err(pairs::suggest(text, complaint.into()))
    }

    /// Reads the contents of a file: a drawing, a table, a matrix of 0 and 1, LaTeX, Matrix Market, FEN, or a
    /// list of the open squares. Labels, names, frames and a title may surround it; see [`Self::notes`].
    ///
    /// # Errors
    /// The text is none of these, or the board is past a limit.
    pub fn from_drawing(text: &str) -> Result<Self> {
        Self::from_drawing_with_legend(text, "")
    }

    /// Like [`Self::from_drawing`], with a legend such as `o=open, +=closed, A=amazon` that says what other
    /// marks mean.
    ///
    /// # Errors
    /// The legend cannot be read, or contradicts the text's own; or as for [`Self::from_drawing`].
    pub fn from_drawing_with_legend(text: &str, legend: &str) -> Result<Self> {
        limits::check_length(text).map_err(|error| error.about("board"))?;
        limits::check_length(legend).map_err(|error| error.about("legend"))?;
        drawing::parse(text, legend).map(Self::drawn).map_err(|error| error.about("board"))
    }

    /// Reads pairs of numbers, in any brackets or one a line, as the open cells. The `order` is `row,col`, where
    /// rows count from the top, or `x,y`, where y counts from the bottom. The pairs count `from` 0 or 1, which
    /// may be left out if one of them has a 0. `torus:` and the like may come first, and so may a size, as in
    /// `4x4:`.
    ///
    /// ```
    /// let setup = bezzel::Setup::from_cells("(1,1), (1,2), (2,2)", "row,col", Some(1))?;
    /// assert_eq!(setup.own_army()?.problem()?.start().diagram(), "..\n#.");
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    ///
    /// # Errors
    /// The text is not such pairs, they may count from either number, or the board is past a limit.
    pub fn from_cells(text: &str, order: &str, from: Option<u64>) -> Result<Self> {
        let read = || {
            limits::check_length(text)?;
            let (glue, pairs) = glued(text).unwrap_or((Glue::Flat, text));
            Self::drawn(pairs::parse(pairs, order, from)?).glued(glue)
        };
        read().map_err(|error| error.about("board"))
    }

    /// Whether the text seems meant as a board, well formed or not, and not as the name of a file.
    ///
    /// ```
    /// assert!(bezzel::Setup::resembles("..?/..."));
    /// assert!(!bezzel::Setup::resembles("boards/first.txt"));
    /// ```
    pub fn resembles(text: &str) -> bool {
        let first_word = text.split(' ').next().unwrap_or_default();
        let mut unknown_letters =
            first_word.chars().filter(|&c| c.is_alphabetic() && !drawing::knows_letter(c));
        let spells_words =
            unknown_letters.next().is_some_and(|first| unknown_letters.any(|other| other != first));
        PREFIXES.iter().any(|prefix| text.starts_with(prefix))
            || size::resembles(text.trim())
            || paste::begins_nested_list(text)
            || paste::wrapped_fen(text).is_some()
            || text.contains(LATEX)
            || text.starts_with(|c: char| c == '(' || c.is_ascii_digit()) && text.contains(',')
            || text.contains(['/', '\n']) && !spells_words
    }

    fn glued(mut self, glue: Glue) -> Result<Self> {
        let geometry = self.shape.sample_geometry().glued(self.modifiers.glue);
        geometry
            .check_gluable()
            .map_err(|error| error.amended(|complaint| complaint.mend("keep one prefix")))?;
        self.modifiers.glue = glue;
        Ok(self)
    }

    /// Reads the geometry that a legend's entry `board = …` names.
    pub(in crate::read) fn geometry(text: &str) -> Result<Geometry> {
        let is_plain = |setup: &Self| {
            !setup.shape.quantities().is_empty()
                && setup.modifiers.closing.is_empty()
                && setup.shape.is_fixed()
        };
        let setup = (!text.contains(['/', '[', '{']) && !text.contains("rows:"))
            .then(|| Self::parse_prefixed(text, ""))
            .transpose()?;
        let Some(Self { shape, modifiers, .. }) = setup.filter(is_plain) else {
            let complaint = blame(text, 0..text.len(), "a legend names a board by its size");
            return Err(complaint
                .mend("write `board = hexagon:3`, `board = 3x3x3` or `board = torus:4x4`")
                .into());
        };
        let geometry = shape.at(0)?.geometry.glued(modifiers.glue);
        check_markable(&geometry).map(|()| geometry)
    }

    fn drawn(Drawing { mut board, men, kind_marks, closed, diagnostics, .. }: Drawing) -> Self {
        let modifiers =
            BoardModifiers { glue: std::mem::take(&mut board.geometry.glue), ..BoardModifiers::default() };
        Self { men, kind_marks, closed, diagnostics, modifiers, ..Self::new(Shape::Drawn(board)) }
    }
}

fn glued(text: &str) -> Option<(Glue, &str)> {
    let (name, board) = text.split_once(':')?;
    let name = if ["möbius", "moebius"].contains(&name) { "mobius" } else { name };
    Glue::ALL.into_iter().find(|glue| glue.name() == Some(name)).map(|glue| (glue, board))
}
