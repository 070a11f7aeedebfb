//! The terms of an array as a grid, and those of a sequence as a column.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use num_bigint::BigUint;

use super::columns::{Align, columns};
use crate::problem::Sizes;

/// Terms by their sizes. It prints with a row for each m and a column for each n, or with one size as a
/// column. A term with no value is a dash.
///
/// ```
/// use bezzel::{Sizes, TermTable};
///
/// let mut table = TermTable::default();
/// table.insert(Sizes { m: Some(1), n: Some(1) }, Some(2u8.into()));
/// table.insert(Sizes { m: Some(1), n: Some(2) }, None);
/// assert_eq!(table.to_string(), "m\\n  1  2\n  1  2  -");
/// ```
#[derive(Clone, Debug, Default)]
pub struct TermTable(BTreeMap<[Option<u64>; 2], Option<BigUint>>);

impl TermTable {
    /// Adds a term.
    pub fn insert(&mut self, Sizes { m, n }: Sizes, term: Option<BigUint>) {
        self.0.insert([m, n], term);
    }

    /// Whether it has no term.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for TermTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |term: &Option<BigUint>| term.as_ref().map_or("-".into(), BigUint::to_string);
        let [ms, ns] = [0, 1].map(|axis| self.0.keys().filter_map(|key| key[axis]).collect::<BTreeSet<_>>());
        let (heads, rows): (Vec<String>, Vec<Vec<String>>) = if ms.is_empty() || ns.is_empty() {
            let row =
                |([m, n], term): (&[Option<u64>; 2], _)| vec![m.or(*n).unwrap_or(0).to_string(), text(term)];
            (
                vec![if ms.is_empty() { "n" } else { "m" }.into(), "value".into()],
                self.0.iter().map(row).collect(),
            )
        } else {
            let cell = |m, n| self.0.get(&[Some(m), Some(n)]).map(text).unwrap_or_default();
            let row = |&m: &u64| [m.to_string()].into_iter().chain(ns.iter().map(|&n| cell(m, n))).collect();
            (
                [r"m\n".into()].into_iter().chain(ns.iter().map(u64::to_string)).collect(),
                ms.iter().map(row).collect(),
            )
        };
        let heads: Vec<_> = heads.iter().map(|head| (head.as_str(), Align::Right)).collect();
        f.write_str(&columns(&heads, rows))
    }
}
