//! From the text of a board and an army to a family of problems.

use super::diagnostics::{Diagnostics, Usage};
use super::drawing::{self, Drawing};
use super::kind_mark::KindMark;
use super::permutation::Permutation;
use super::piece::PieceLetters;
use super::scanner::blame;
use super::{
    army, expression, given, outline, pairs, paste, position, regions, size, star_battle, statement,
};
use crate::algebra::CompactSort;
use crate::error::{Complaint, Result, field, leave_out, phrase};
use crate::problem::limits::{self, check_markable};
use crate::problem::{
    BoardModifiers, Cell, Cells, Equivalence, Extreme, Family, Geometry, Glue, Grid, KindSpec, Man, Number,
    Problem, Quantity, Rule, Rules, Shape, Side, Statement, Tiling, quote,
};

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

/// A board that is being set up, before its army is named.
///
/// ```
/// use bezzel::{Options, Setup};
///
/// // Three rooks on the marked cells, one of them in the bottom left corner.
/// let setup = Setup::from_drawing("X.X\n.XX\nXX.\n")?.invert().given("Ra1");
/// let problem = setup.army("3 rooks")?.problem()?;
/// assert_eq!(bezzel::count(&problem, &Options::default())?.count, 1u32.into());
/// # Ok::<(), bezzel::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Setup {
    shape: Shape,
    men: Vec<(Cell, usize)>,
    kind_marks: Vec<KindMark>,
    modifiers: BoardModifiers,
    given: Vec<String>,
    permutation: Option<Permutation>,
    targets: Vec<String>,
    regions: Option<Grid>,
    pub(super) statements: Vec<Statement>,
    has_sides: bool,
    /// The default marks of closed cells that are drawn, each with a complaint that points at its first cell.
    closed: Vec<(char, Complaint)>,
    pub(super) diagnostics: Diagnostics,
}

impl Setup {
    /// The most bytes that the text of a board may have.
    pub const LONGEST_TEXT: usize = limits::TEXT_BYTES;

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

    /// What the user should be told about how the board was read.
    ///
    /// ```
    /// let setup = bezzel::Setup::from_drawing("Exercise 4\n. . #\n# . .\n")?;
    /// assert_eq!(setup.notes(), ["skipped line 1 as a title: `Exercise 4`"]);
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    pub fn notes(&self) -> &[String] {
        &self.diagnostics.notes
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

    /// Closes some squares, as in `d8,e3`, or the cells where a condition holds, as in `row = col or row + 1 = col`.
    /// Rows and columns count from 1 at the top left. This comes before any inverting.
    ///
    /// # Errors
    /// The text is neither, a part of it can have no effect, or the drawing's labels count otherwise.
    pub fn close(mut self, cells: &str) -> Result<Self> {
        if statement::begins_with_square(cells) {
            self.diagnostics.check(Usage::SquareNames, true)?;
            self.modifiers
                .closed
                .extend(statement::squares(cells, "cell").map_err(|error| error.about("close"))?);
        } else {
            self.modifiers
                .closing
                .push(self.condition(cells, "closes").map_err(|error| error.about("close"))?);
        }
        Ok(self)
    }

    /// Reads a condition on cells. `verb` says what it does to them.
    pub(super) fn condition(&self, text: &str, verb: &str) -> Result<Quantity> {
        let condition = expression::condition(text)?;
        self.diagnostics.check(Usage::RowNumbers, condition.uses_row())?;
        self.diagnostics.check(Usage::ColumnNumbers, condition.uses_column())?;
        expression::refuse_ineffective(&condition, &self.shape, verb).map(|()| condition)
    }

    /// Says that the answer will name squares, as [`Placement::squares`](crate::Placement::squares) does.
    ///
    /// # Errors
    /// The drawing's labels name them otherwise, as rows that are numbered from the top do.
    pub fn naming_squares(self) -> Result<Self> {
        self.diagnostics.check(Usage::SquareNames, true).map(|()| self)
    }

    /// Swaps open and closed cells. Walls, cells for one kind and drawn pieces stay.
    #[must_use]
    pub fn invert(mut self) -> Self {
        self.modifiers.invert = !self.modifiers.invert;
        self
    }

    /// Makes a wall, which stops riders, of each cell that is closed after any inverting.
    #[must_use]
    pub fn walls(mut self) -> Self {
        self.modifiers.walls = true;
        self
    }

    /// Stands pieces on the board, as in `Qb4,Qd5` or `amazon:b4`. They count towards the army's numbers.
    #[must_use]
    pub fn given(mut self, pieces: &str) -> Self {
        self.given.push(pieces.to_owned());
        self
    }

    /// Stands a piece in each row, as in `2,4,1,3`: for each row from the top, its column. The columns count from
    /// 0 or from 1, as the least entry shows. The army must have one kind, and the board must not use n.
    ///
    /// ```
    /// let position = bezzel::Setup::parse("4x4")?.permutation("[1, 3, 0, 2]")?.position(Some("queens"))?;
    /// assert_eq!(position.problem()?.start().squares(), "Qa2,Qb4,Qc1,Qd3");
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    ///
    /// # Errors
    /// The text is not a list of numbers. Whether they fit the board shows when the army is named.
    pub fn permutation(self, columns: &str) -> Result<Self> {
        self.permutation_at(columns, None)
    }

    /// Like [`Self::permutation`], for a board that will be taken at this n alone.
    pub(crate) fn permutation_at(self, columns: &str, n: Option<u64>) -> Result<Self> {
        let permutation = Permutation::parse(columns, n).map_err(|error| error.about("permutation"))?;
        Ok(Self { permutation: Some(permutation), ..self })
    }

    /// The number of stars in each row, column and region, if the text is the address of a Star Battle.
    pub fn stars(regions: &str) -> Option<u32> {
        star_battle::parse(regions)?.ok().map(|puzzle| puzzle.stars)
    }

    /// Names the only squares that need covering, as in `a1,b2`, `(1,1)` or `row = col`.
    #[must_use]
    pub fn targets(mut self, squares: &str) -> Self {
        self.targets.push(squares.to_owned());
        self
    }

    /// Asks for exactly `pieces` pieces in each region of a grid such as `AAB/ACB/CCB`, where `.` is in no
    /// region. The grid may come in any form that a drawing may, or as the address of a Star Battle on puzz.link.
    ///
    /// # Errors
    /// The grid names no region, or is past a limit.
    pub fn regions(mut self, grid: &str, pieces: u32) -> Result<Self> {
        let board = self
            .shape
            .is_fixed()
            .then(|| self.shape.at(0))
            .transpose()
            .map_err(|error| error.about("board"))?;
        let (grid, note) =
            regions::parse(grid, pieces, board.as_ref()).map_err(|error| error.about("regions"))?;
        self.diagnostics.notes.extend(note.map(|note| format!("in the regions, {note}")));
        Ok(Self { regions: Some(grid), ..self })
    }

    /// Takes the case of a piece's letter as its colour, even if the army names none.
    #[must_use]
    pub fn coloured(self) -> Self {
        Self { has_sides: true, ..self }
    }

    /// Names the army, as in `8 queens`, `2R 3B` or `n rooks, bishops`, which completes the problem.
    ///
    /// # Errors
    /// The army, the given pieces or the targets cannot be read, the board shows a kind that the
    /// army lacks, or a mark or [`Self::walls`] can have no effect.
    pub fn army(self, army: &str) -> Result<Family> {
        limits::check_length(army).map_err(|error| error.about("army"))?;
        let geometry = self.shape.sample_geometry();
        let army = army_on(army::parse(army, &geometry).map_err(|error| error.about("army"))?, &geometry);
        let BoardModifiers { closing, closed, invert, walls, .. } = &self.modifiers;
        if *walls
            && !invert
            && closing.is_empty()
            && closed.is_empty()
            && !matches!(self.shape, Shape::Drawn(_) | Shape::Ferrers(_))
        {
            let complaint = Complaint::new(phrase![
                field("walls"),
                " makes walls of closed cells, and this board has none"
            ]);
            return Err(complaint
                .mend(phrase!["draw them, or add ", field("close"), ", or ", leave_out(field("walls"))])
                .into());
        }
        let ineffective = self.kind_marks.iter().find_map(|kind_mark| kind_mark.ineffective(&army));
        let family = self.complete(army)?;
        ineffective.map_or(Ok(family), Err)
    }

    /// Completes the problem with any number of each kind that is drawn or given, or has cells of its own.
    /// The case of a letter is its colour if a black pawn stands, as in the FEN of a game.
    ///
    /// # Errors
    /// The given pieces or the targets cannot be read.
    pub fn own_army(mut self) -> Result<Family> {
        if self.permutation.is_some() {
            let complaint = Complaint::new(phrase![field("permutation"), " does not say which piece stands"]);
            return Err(complaint.about("army").mend("name it after the board, as in `4x4 queens`").into());
        }
        let names_sides = |kind_mark: &KindMark| {
            !kind_mark.piece(&PieceLetters::of(&[], false)).is_ok_and(|piece| piece.side().is_none())
        };
        let (given, geometry) = (self.given.join(","), self.shape.sample_geometry());
        self.has_sides |= self.kind_marks.iter().any(names_sides)
            || Side::ALL.iter().any(|side| given.to_ascii_lowercase().contains(side.name()));
        let (mut army, letters) = (Vec::<KindSpec>::new(), PieceLetters::of(&[], self.has_sides));
        for kind_mark in &self.kind_marks {
            let piece = kind_mark.piece(&letters)?;
            army.extend(
                kind_mark
                    .place(&piece, &army, &geometry)
                    .is_none()
                    .then(|| KindSpec { piece, number: Number::default() }),
            );
        }
        if army.len() > limits::KINDS {
            return Err(limits::exceeded(
                Complaint::new("the position has too many kinds").about("board"),
                limits::KINDS,
                "kinds",
            ));
        }
        army.compact_sort_by_key(|spec| spec.piece.orthodox().map_or(usize::MAX, |piece| piece as usize));
        given::add_missing_kinds(&given, &mut army, &letters, &geometry)
            .map_err(|error| error.about("given"))?;
        self.complete(army_on(army, &geometry))
    }

    /// Takes the drawn and given pieces as a position for [`check`](crate::check). With no army
    /// named, it is any number of each kind that stands.
    ///
    /// # Errors
    /// No piece stands, a mark was probably meant as a piece or a dark square, or as for
    /// [`Self::naming_squares`] and [`Self::army`].
    pub fn position(mut self, army: Option<&str>) -> Result<Family> {
        if let Some(error) = self
            .kind_marks
            .iter()
            .find_map(|kind_mark| kind_mark.misplaced("a position to check has no such cells"))
        {
            return Err(error);
        }
        let closed = std::mem::take(&mut self.closed);
        let family = match army {
            Some(army) => self.naming_squares()?.army(army),
            None => self.naming_squares()?.own_army(),
        }?;
        position::refuse_empty(&family)?;
        // A user who inverts the closed cells, or makes walls of them, clearly means them as closed cells.
        if !family.modifiers.invert && !family.modifiers.walls {
            position::refuse_closed(&family, &closed)?;
        }
        Ok(Family { is_position: true, ..family })
    }

    /// The pieces of a permutation, as a list of given pieces.
    fn permuted(&self, permutation: &Permutation, army: &[KindSpec]) -> Result<String> {
        let [KindSpec { piece, .. }] = army else {
            let complaint =
                Complaint::new(phrase![field("permutation"), " cannot tell kinds of piece apart"]);
            return Err(complaint
                .mend(phrase!["name one kind, or list the pieces with ", field("given")])
                .into());
        };
        let Some(n) = permutation.n.or(self.shape.is_fixed().then_some(0)) else {
            let complaint = Complaint::new(phrase![field("permutation"), " is for a board of one size"]);
            return Err(complaint.mend("write the size in numbers").into());
        };
        let drawn: Vec<_> = self.men.iter().map(|&(cell, _)| Man { cell, kind: 0 }).collect();
        let board = self.shape.at(n).and_then(|board| self.modifiers.apply(board, &drawn, n));
        let board = board.map_err(|error| error.about("board"))?;
        let given = |cell| format!("{}:{}", piece.name(), board.geometry.square(cell));
        Ok(permutation.cells(&board)?.into_iter().map(given).collect::<Vec<_>>().join(","))
    }

    fn complete(mut self, army: Vec<KindSpec>) -> Result<Family> {
        if let Some(permutation) = self.permutation.take() {
            self.given.push(self.permuted(&permutation, &army).map_err(|error| error.about("permutation"))?);
        }
        let (conditions, squares): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.targets).into_iter().partition(|text| statement::is_condition(text));
        self.diagnostics.check(Usage::SquareNames, !self.given.is_empty() || !squares.is_empty())?;
        self.diagnostics.check(Usage::Uninverted, !self.modifiers.invert)?;
        let (letters, geometry) = (PieceLetters::of(&army, self.has_sides), self.shape.sample_geometry());
        let kinds = self
            .kind_marks
            .iter()
            .map(|kind_mark| kind_mark.kind(&army, &letters, &geometry))
            .collect::<Result<Vec<_>>>()?;
        let drawn: Vec<_> =
            self.men.iter().map(|&(cell, kind_mark)| Man { cell, kind: kinds[kind_mark] }).collect();
        let given = given::parse(&self.given.join(","), &army, &letters, &geometry)
            .map_err(|error| error.about("given"))?;
        let named =
            (!squares.is_empty()).then(|| statement::squares(&squares.join(","), "target").map(Cells::Named));
        let targets = named.into_iter().chain(conditions.iter().map(|condition| self.cells(condition)));
        let targets = targets.collect::<Result<Vec<_>>>().map_err(|error| error.about("targets"))?;
        self.statements.extend(targets.into_iter().map(Statement::Targets));
        let wants_fewest = army.iter().any(|spec| spec.number.extreme() == Some(Extreme::Min));
        Ok(Family {
            shape: self.shape,
            modifiers: self.modifiers,
            army,
            drawn,
            given,
            rules: Rules::by_default(if wants_fewest { Rule::Cover } else { Rule::Peace }),
            statements: self.statements,
            regions: self.regions,
            equivalence: Equivalence::default(),
            is_position: false,
        })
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
    pub(super) fn geometry(text: &str) -> Result<Geometry> {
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

    fn new(shape: Shape) -> Self {
        Self {
            shape,
            men: Vec::new(),
            kind_marks: Vec::new(),
            modifiers: BoardModifiers::default(),
            given: Vec::new(),
            permutation: None,
            targets: Vec::new(),
            regions: None,
            statements: Vec::new(),
            has_sides: false,
            closed: Vec::new(),
            diagnostics: Diagnostics::default(),
        }
    }

    fn drawn(Drawing { mut board, men, kind_marks, closed, diagnostics, .. }: Drawing) -> Self {
        let modifiers =
            BoardModifiers { glue: std::mem::take(&mut board.geometry.glue), ..BoardModifiers::default() };
        Self { men, kind_marks, closed, diagnostics, modifiers, ..Self::new(Shape::Drawn(board)) }
    }
}

fn army_on(army: Vec<KindSpec>, geometry: &Geometry) -> Vec<KindSpec> {
    army.into_iter().map(|spec| KindSpec { piece: spec.piece.on(geometry), ..spec }).collect()
}

fn glued(text: &str) -> Option<(Glue, &str)> {
    let (name, board) = text.split_once(':')?;
    Glue::ALL.into_iter().find(|glue| glue.name() == Some(name)).map(|glue| (glue, board))
}

impl Family {
    /// Reads a board and an army that may use n. [`Setup`] offers more.
    ///
    /// # Errors
    /// Either text is wrong, ambiguous or past a limit.
    pub fn parse(board: &str, army: &str) -> Result<Self> {
        Setup::parse(board)?.army(army)
    }
}

impl Problem {
    /// Reads a board and an army. [`Setup`] offers more.
    ///
    /// ```
    /// let problem = bezzel::Problem::parse("..#/...", "2R 1B")?;
    /// assert_eq!(
    ///     problem.to_string(),
    ///     "2×3, 1 closed cell that lines pass over; 2 rooks, 1 bishop; no attacks",
    /// );
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    ///
    /// # Errors
    /// Either text is wrong, ambiguous or past a limit, or uses n.
    pub fn parse(board: &str, army: &str) -> Result<Self> {
        Family::parse(board, army)?.problem()
    }
}
