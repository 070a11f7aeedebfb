//! Reads what `types` is asked about: one rider or an army of them, either of which may depend on m and n.

use std::str::FromStr;

use super::army;
use super::expression::quantity;
use super::scanner::{Scanner, blame, is_separator};
use crate::error::{Complaint, Error, Result, field, phrase};
use crate::problem::limits::check_length;
use crate::problem::{Geometry, KindSpec, Number, Quantity, Sizes};
use crate::riders::{Army, Rider};

/// A rider or an army, with its numbers still as expressions.
pub(crate) enum RiderFamily {
    One(Rider),
    /// A rider with so many lines in general position.
    Generic(Quantity),
    Army(Vec<(Rider, Quantity)>),
}

/// A member of a [`RiderFamily`].
pub(crate) enum Riders {
    /// One rider, with its number if it was written as an army.
    Alike(Rider, Option<usize>),
    Mixed(Army),
}

impl RiderFamily {
    /// A text that names one piece is that rider, and any other is an army.
    pub fn read(text: &str) -> Result<Self> {
        check_length(text)?;
        let text = text.trim();
        let refusal = match text.parse() {
            Ok(rider) => return Ok(Self::One(rider)),
            Err(refusal) => refusal,
        };
        if let Some(start) = text.to_ascii_lowercase().find("generic") {
            if start > 0 {
                let cause = "generic lines join no army and no compound";
                let mend =
                    phrase!["give each kind its slopes, or write `generic:5` alone, with ", field("riders")];
                return Err(blame(text, start..start + "generic".len(), cause).mend(mend).into());
            }
            let mut scanner = Scanner::new(text.split_once(':').map_or("", |(_, lines)| lines));
            let lines = quantity(&mut scanner).ok().filter(|lines| lines.uses_sizes() && !lines.uses_k());
            let is_whole = scanner.is_done() && text.as_bytes().get("generic".len()) == Some(&b':');
            return lines.filter(|_| is_whole).map(Self::Generic).ok_or(refusal);
        }
        let is_one_word =
            !text.contains(char::is_whitespace) && !text.starts_with(|c: char| c.is_ascii_digit());
        match army::parse(text, &Geometry::flat(1, 1)) {
            Ok(kinds) if kinds.len() > 1 || kinds[0].number != Number::default() => {
                kinds.iter().map(|kind| numbered_rider(kind, text)).collect::<Result<_>>().map(Self::Army)
            }
            Err(error) if !is_one_word => Err(error),
            _ => Err(refusal),
        }
    }

    fn quantities(&self) -> Vec<&Quantity> {
        match self {
            Self::One(_) => Vec::new(),
            Self::Generic(lines) => vec![lines],
            Self::Army(kinds) => kinds.iter().map(|(_, number)| number).collect(),
        }
    }

    pub fn uses_m(&self) -> bool {
        self.quantities().into_iter().any(Quantity::uses_m)
    }

    pub fn uses_n(&self) -> bool {
        self.quantities().into_iter().any(Quantity::uses_n)
    }

    pub fn at(&self, Sizes { m, n }: Sizes) -> Result<Riders> {
        let value = |quantity: &Quantity, role: &str| {
            let mut quantity = quantity.clone();
            m.into_iter().for_each(|m| quantity.expression.set_m(m));
            if quantity.uses_n() && n.is_none() {
                return Err(quantity.no_value("n"));
            }
            let value = quantity.value(n.unwrap_or(0), 0, role, u64::MAX)?;
            Ok(usize::try_from(value).unwrap_or(usize::MAX))
        };
        Ok(match self {
            Self::One(rider) => Riders::Alike(rider.clone(), None),
            Self::Generic(lines) => {
                Riders::Alike(Rider::generic(value(lines, "the number of lines")?)?, None)
            }
            Self::Army(kinds) => {
                let kind = |(rider, number): &(Rider, _)| {
                    Ok((rider.clone(), value(number, "the number of riders")?))
                };
                match &kinds.iter().map(kind).collect::<Result<Vec<_>>>()?[..] {
                    [(rider, number)] => Riders::Alike(rider.clone(), Some(*number)),
                    kinds => Riders::Mixed(Army::new(kinds)?),
                }
            }
        })
    }
}

/// A kind of the army in `text`, which must be a rider with one number. A name in the singular is one piece.
fn numbered_rider(KindSpec { piece, number }: &KindSpec, text: &str) -> Result<(Rider, Quantity)> {
    let (rider, name, plural) = (Rider::try_from(piece)?, piece.name(), piece.plural());
    let has_last_word = |name: &str| {
        text.split(is_separator)
            .any(|word| name.rsplit(' ').next().is_some_and(|last| word.eq_ignore_ascii_case(last)))
    };
    let is_singular = || name == plural || has_last_word(name) && !has_last_word(&plural);
    match (&number.least, &number.most) {
        (None, None) if is_singular() => Ok((rider, Quantity::constant(1))),
        (Some(least), Some(most)) if least == most && !number.uses_k() => Ok((rider, least.clone())),
        _ => Err(Complaint::new(format!(
            "types need an exact number of each kind, and there is none for `{plural}`"
        ))
        .mend("write an army such as `2 rooks 1 bishop`, or `n rooks 1 bishop` for a range")
        .into()),
    }
}

/// Reads an army of riders as `count` does, such as `2 rooks 1 bishop` or `RRB`. Each kind has one number, and a
/// name in the singular is one piece.
impl FromStr for Army {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = || {
            let family = match RiderFamily::read(text)? {
                RiderFamily::One(_) => {
                    let kinds = army::parse(text, &Geometry::flat(1, 1))?;
                    RiderFamily::Army(
                        kinds.iter().map(|kind| numbered_rider(kind, text)).collect::<Result<_>>()?,
                    )
                }
                family => family,
            };
            match family.at(Sizes::default())? {
                Riders::Alike(rider, number) => Self::new(&[(rider, number.unwrap_or(1))]),
                Riders::Mixed(army) => Ok(army),
            }
        };
        read().map_err(|error| error.about("piece"))
    }
}
