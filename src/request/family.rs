//! From the fields that state a problem to its family.

use super::board::{missing, unopened};
use super::problems::Reading;
use super::session::Session;
use super::terms::Printed;
use super::values::{choice, split_at_commas};
use super::{Request, Source};
use crate::error::Result;
use crate::problem::{Family, Group, Lines, Rule};
use crate::read::Setup;

impl Request {
    /// The groups, in British or American spelling, and the names of further symmetries.
    fn groups(&self) -> Result<(Vec<Group>, Vec<&str>)> {
        let british = |word| if str::eq_ignore_ascii_case(word, "colors") { "colours" } else { word };
        let is_symmetry = |word: &&str| word.contains(['-', '(']) || word.trim() == "identity";
        let (names, groups): (Vec<_>, Vec<_>) =
            split_at_commas(&self.group).map(str::trim).partition(is_symmetry);
        let group = |word| choice("group", british(word), Group::ALL, Group::name);
        Ok((groups.into_iter().map(group).collect::<Result<_>>()?, names))
    }

    /// Applies the fields that limit where pieces stand, and the weights.
    fn restricted(&self, mut setup: Setup) -> Result<Setup> {
        let per_line = [
            (Lines::Rows, &self.per_row),
            (Lines::Columns, &self.per_column),
            (Lines::Diagonals, &self.per_diagonal),
            (Lines::All, &self.per_line),
        ];
        for (lines, range) in per_line.into_iter().filter_map(|(lines, range)| Some((lines, range.as_ref()?)))
        {
            setup = setup.per_line(lines, range)?;
        }
        setup = self.quota.iter().try_fold(setup, |setup, text| setup.quota(text))?;
        setup = self.clue.iter().try_fold(setup, |setup, text| setup.clue(text))?;
        setup = self.only.iter().try_fold(setup, |setup, text| setup.only(text))?;
        match &self.weights {
            None => Ok(setup),
            Some(Source::Typed(matrix) | Source::Contents { text: matrix, name: None }) => {
                setup.weights(matrix)
            }
            Some(Source::Contents { text, name: Some(name) }) => {
                setup.weights(text).map_err(|error| error.in_file(name))
            }
            Some(Source::File(_)) => Err(unopened("weights")),
        }
    }
}

impl Session<'_> {
    pub(super) fn family(&self, reading: Reading) -> Result<Family> {
        let request = self.request;
        request.requires("per-region", &["regions"])?;
        if request.printed()? != Printed::Distinct {
            request.requires("symmetry", &["distinct"])?;
        }
        let (rules, (groups, generators)) =
            (Vec::from_iter(split_at_commas(&request.rule)), request.groups()?);
        let setup = request.restricted(self.modified(request.setup()?, &rules, reading)?)?;
        let mut family = match (reading, request.army.as_deref()) {
            (Reading::Position, army) => setup.position(army).map_err(|error| error.about("board")),
            (Reading::AnyArmy, None) => setup.own_army(),
            (Reading::Rooks, _) => setup.army("rooks"),
            (_, None) => Err(missing("army", "name the pieces, as in `8 queens`")),
            (_, Some(army)) => setup.army(army),
        }?;
        if !rules.is_empty() {
            family = family.with_rules_named(&rules)?;
        }
        if request.no_blocking {
            family = family.without_blocking();
        }
        if request.opposite_bishops {
            family = family.opposite_bishops();
        }
        if request.distinct {
            family = family.distinct();
        }
        if request.chequered {
            family = family.chequered();
        }
        if !request.group.is_empty() {
            family = family.with_generators(&groups, &generators);
        }
        if let Some(kind) = &request.symmetry {
            family = family.distinct_with_symmetry(kind);
        }
        Ok(family.fixed_by(&Vec::from_iter(split_at_commas(&request.fixed).map(str::trim))))
    }

    /// Applies the fields that change the board.
    fn modified(&self, mut setup: Setup, rules: &[&str], reading: Reading) -> Result<Setup> {
        let request = self.request;
        for condition in &request.close {
            setup = setup.close(condition).map_err(|error| error.about("close"))?;
        }
        if reading == Reading::ArmyOnNamedSquares && !request.draws_squares {
            setup = setup.naming_squares().map_err(|error| error.about("board"))?;
        }
        if request.invert {
            setup = setup.invert();
        }
        if request.walls {
            setup = setup.walls();
        }
        if rules.iter().any(|rule| rule.parse() == Ok(Rule::ColourPeace)) {
            setup = setup.coloured();
        }
        match &request.regions {
            Some(Source::Typed(grid) | Source::Contents { text: grid, .. }) => {
                let range = request.per_region.as_deref();
                let exactly = range.and_then(|range| range.trim().parse().ok());
                let pieces = exactly.or_else(|| Setup::stars(grid)).unwrap_or(1);
                setup = setup.regions(grid, pieces).map_err(|error| error.about("regions"))?;
                setup = range.into_iter().filter(|_| exactly.is_none()).try_fold(setup, Setup::per_region)?;
            }
            Some(Source::File(_)) => return Err(unopened("regions")),
            None => {}
        }
        setup.notes().iter().for_each(|note| self.warn(note));
        let setup = request.given.iter().fold(setup, |setup, pieces| setup.given(pieces));
        Ok(request.targets.iter().fold(setup, |setup, squares| setup.targets(squares)))
    }
}
