//! Lays out the answers that are the terms of a sequence: as a b-file, a grid, or the DATA line of the OEIS.

use bezzel::{Answer, BigUint, Content, Format, Optimum, Sizes, TermTable};

use super::text::line;

pub enum Terms {
    BFile,
    Table(TermTable),
    Data(Vec<String>),
}

impl Terms {
    pub fn new(format: Format) -> Self {
        match format {
            Format::Table => Self::Table(TermTable::default()),
            Format::Oeis => Self::Data(Vec::new()),
            _ => Self::BFile,
        }
    }

    /// The line for this answer and its term, unless it waits for the end.
    pub fn add(&mut self, answer: &Answer, term: Option<BigUint>) -> Option<String> {
        match (self, term, &answer.content) {
            (Self::Table(table), term, _) => table.insert(answer.sizes(), term),
            (Self::Data(terms), term, _) => terms.extend(term.map(|term| term.to_string())),
            (Self::BFile, _, Content::Count(count)) if count.out_of.is_some() => {
                return Some(line(answer.sizes(), count));
            }
            (Self::BFile, Some(term), _) => {
                return Some(line(answer.index.map_or(answer.sizes(), |index| Some(index).into()), &term));
            }
            (Self::BFile, None, Content::Optimum(report)) => {
                return Some(comment(answer.index, answer.sizes(), &report.optimum));
            }
            (Self::BFile, None, _) => {}
        }
        None
    }

    /// What has waited. A run that is cut short still gives the terms that it has.
    pub fn end(self) -> Option<String> {
        match self {
            Self::Table(table) if !table.is_empty() => Some(table.to_string()),
            Self::Data(terms) if !terms.is_empty() => Some(terms.join(", ")),
            _ => None,
        }
    }
}

/// What stands in a b-file for an optimum that gives no term.
pub fn comment(index: Option<u64>, sizes: Sizes, optimum: &Optimum) -> String {
    let places = index.map(|index| format!("index {index}")).into_iter().chain(sizes.caption());
    let place = places.reduce(|index, sizes| format!("{index}, {sizes}")).map(|place| place + ": ");
    let lack = if optimum.proved && optimum.value.is_some() { ", but not counted" } else { "" };
    format!("# {}{optimum}{lack}", place.unwrap_or_default())
}
