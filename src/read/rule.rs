//! Rules by name, and with their ranges.

use std::str::FromStr;

use super::scanner::{Scanner, blame};
use super::statement::range;
use crate::error::{Error, Result};
use crate::problem::{Family, Number, Rule, Statement, quote};

/// Reads a rule. If its range depends on the sizes, that comes with it, and is not yet part of the rule.
fn rule(text: &str) -> Result<(Rule, Option<Number>)> {
    let mut scanner = Scanner::new(text);
    let word = scanner.take_while(|c| c != '=').trim().to_ascii_lowercase().replace("color", "colour");
    let named = |rules: &[Rule]| rules.iter().copied().find(|rule| rule.name() == word);
    let refuse = |cause: String, mend: String| Err(blame(text, 0..text.len(), cause).mend(mend).into());
    match (named(Rule::ALL), named(Rule::RANGED), scanner.eat("=")) {
        (Some(rule), _, false) => Ok((rule, None)),
        (_, Some(rule), true) => match range(&mut scanner)? {
            number if number.is_constant() => Ok((rule.with_range(number.at(0, 0)?), None)),
            number => Ok((rule, Some(number))),
        },
        (_, Some(_), false) => {
            refuse(format!("`{word}` needs a number or a range"), format!("write, say, `{word}=1`"))
        }
        (Some(_), None, true) => refuse(format!("`{word}` takes no number"), format!("write `{word}`")),
        (None, None, _) => {
            let ranged = Rule::RANGED.iter().map(|rule| format!("{}=RANGE", rule.name()));
            let names: Vec<_> = Rule::ALL.iter().map(Rule::to_string).chain(ranged).collect();
            refuse(format!("{} is not a rule", quote(text)), format!("the rules are {}", names.join(", ")))
        }
    }
}

impl FromStr for Rule {
    type Err = Error;

    /// ```
    /// assert_eq!("attacks=2".parse(), Ok(bezzel::Rule::Attacks(2)));
    /// assert_eq!("pairs=1..3".parse(), Ok(bezzel::Rule::Pairs(1, 3)));
    /// ```
    fn from_str(text: &str) -> Result<Self> {
        match rule(text).map_err(|error| error.about("rule"))? {
            (rule, None) => Ok(rule),
            _ => Err(blame(text, 0..text.len(), "this range depends on a size, which has no value here")
                .about("rule")
                .mend("write a number")
                .into()),
        }
    }
}

impl Family {
    /// Replaces the default rule by these, whose ranges may depend on the sizes, as in `attacks=n-1`.
    ///
    /// # Errors
    /// A text is not a rule.
    pub fn with_rules_named(self, texts: &[&str]) -> Result<Self> {
        let read = texts.iter().map(|text| rule(text).map_err(|error| error.about("rule")));
        let (rules, ranges): (Vec<_>, Vec<_>) = read.collect::<Result<Vec<_>>>()?.into_iter().unzip();
        let mut family = self.with_rules(&rules);
        family
            .statements
            .extend((0..).zip(ranges).filter_map(|(index, range)| Some(Statement::Rule(index, range?))));
        Ok(family)
    }
}
