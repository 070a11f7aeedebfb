//! From the fields that state a problem to its family.

use super::board::{missing, unopened};
use super::problems::Reading;
use super::session::Session;
use super::values::{choice, invalid, split_at_commas};
use super::{Request, Source};
use crate::error::{Error, Result};
use crate::problem::{Family, Group, Rule};
use crate::read::Setup;

impl Request {
    fn rules(&self) -> Result<Vec<Rule>> {
        let rule = |word: &str| {
            word.parse()
                .map_err(|error: Error| error.amended(|own| own.about("rule").at(word, 0..word.len())))
        };
        split_at_commas(&self.rule).map(rule).collect()
    }

    /// In British or American spelling.
    fn groups(&self) -> Result<Vec<Group>> {
        let british = |word| if str::eq_ignore_ascii_case(word, "colors") { "colours" } else { word };
        split_at_commas(&self.group)
            .map(|word| choice("group", british(word), Group::ALL, Group::name))
            .collect()
    }
}

impl Session<'_> {
    pub(super) fn family(&self, reading: Reading) -> Result<Family> {
        let request = self.request;
        request.requires("per-region", &["regions"])?;
        let (rules, groups) = (request.rules()?, request.groups()?);
        let setup = self.modified(request.setup()?, &rules, reading)?;
        let mut family = match (reading, request.army.as_deref()) {
            (Reading::Position, army) => setup.position(army).map_err(|error| error.about("board")),
            (Reading::AnyArmy, None) => setup.own_army(),
            (_, None) => Err(missing("army", "name the pieces, as in `8 queens`")),
            (_, Some(army)) => setup.army(army),
        }?;
        if !rules.is_empty() {
            family = family.with_rules(&rules);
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
        if !groups.is_empty() {
            family = family.with_group(&groups);
        }
        Ok(family)
    }

    /// Applies the fields that change the board.
    fn modified(&self, mut setup: Setup, rules: &[Rule], reading: Reading) -> Result<Setup> {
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
        if rules.contains(&Rule::ColourPeace) {
            setup = setup.coloured();
        }
        match &request.regions {
            Some(Source::Typed(grid) | Source::Contents { text: grid, .. }) => {
                let pieces = request.per_region.as_deref().unwrap_or("1");
                let pieces =
                    pieces.parse().map_err(|_| invalid("per-region", pieces, "write a whole number"))?;
                setup = setup.regions(grid, pieces).map_err(|error| error.about("regions"))?;
            }
            Some(Source::File(_)) => return Err(unopened("regions")),
            None => {}
        }
        setup.notes().iter().for_each(|note| self.warn(note));
        let setup = request.given.iter().fold(setup, |setup, pieces| setup.given(pieces));
        Ok(request.targets.iter().fold(setup, |setup, squares| setup.targets(squares)))
    }
}
