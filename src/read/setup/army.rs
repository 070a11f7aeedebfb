//! Completes a setup with its army, against which the drawn and given pieces are read.

use super::Setup;
use crate::algebra::CompactSort;
use crate::error::{Complaint, Result, field, leave_out, phrase};
use crate::problem::{
    BoardModifiers, Cells, Equivalence, Extreme, Family, Geometry, KindSpec, Man, Number, Rule, Rules, Shape,
    Side, Statement, limits,
};
use crate::read::diagnostics::Usage;
use crate::read::kind_mark::KindMark;
use crate::read::permutation::Permutation;
use crate::read::piece::PieceLetters;
use crate::read::{army, given, position, statement};

impl Setup {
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
}

fn army_on(army: Vec<KindSpec>, geometry: &Geometry) -> Vec<KindSpec> {
    army.into_iter().map(|spec| KindSpec { piece: spec.piece.on(geometry), ..spec }).collect()
}
