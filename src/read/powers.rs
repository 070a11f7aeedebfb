//! Reads the powers that make up a row of a triangle: `1..`, `0..n`, `2`.

use std::ops::Range;

use super::expression::{comes_next, quantity};
use super::scanner::Scanner;
use crate::error::Result;
use crate::problem::{Quantity, Sizes};

const FORMS: &str = "write a range such as `1..` or `0..n`";

/// Both ends are included. By default a row runs from 0 to the polynomial's degree.
#[derive(Debug, Default)]
pub(crate) struct Powers {
    least: Option<Quantity>,
    most: Option<Quantity>,
}

impl Powers {
    pub fn parse(text: &str) -> Result<Self> {
        let scanner = &mut Scanner::new(text.trim());
        let end = |scanner: &mut Scanner| comes_next(scanner).then(|| quantity(scanner)).transpose();
        let least = end(scanner)?;
        let most = if scanner.eat_spaced("..") { end(scanner)? } else { least.clone() };
        let powers = Self { least, most };
        let refuse = |cause: &str, mend: &str| Err(scanner.blame_since(0, cause).mend(mend).into());
        if !scanner.is_done() || powers.ends().next().is_none() {
            Err(scanner.blame_word(0, "this is not a range of powers").mend(FORMS).into())
        } else if powers.ends().any(Quantity::uses_k) {
            refuse("the unknown `k` has no value here", FORMS)
        } else if powers.is_always_empty()? {
            refuse("the range of powers is empty", "put the smaller power first")
        } else {
            Ok(powers)
        }
    }

    fn ends(&self) -> impl Iterator<Item = &Quantity> {
        self.least.iter().chain(&self.most)
    }

    /// Also refuses a constant end that is no power.
    fn is_always_empty(&self) -> Result<bool> {
        self.ends().filter(|end| !end.uses_sizes()).try_for_each(|end| power(end, 0).map(drop))?;
        let line = |end: &Option<Quantity>| end.as_ref()?.expression.linear();
        Ok(matches!((line(&self.least), line(&self.most)), (Some([a, b]), Some([c, d])) if a >= c && b > d))
    }

    /// Refuses a size that the range uses, and that has no value.
    pub fn check(&self, Sizes { m, n }: Sizes) -> Result<()> {
        self.ends().try_for_each(|end| match (m, n) {
            (None, _) if end.uses_m() => Err(end.no_value("m")),
            (_, None) if end.uses_n() => Err(end.no_value("n")),
            _ => Ok(()),
        })
    }

    /// The powers in the row of a polynomial of this degree. An end may fall below 0 for small sizes, as that
    /// of `0..n-1` does, and only the powers from 0 on are kept.
    pub fn at(&self, sizes: Sizes, degree: u32) -> Result<Range<u64>> {
        let n = sizes.n.unwrap_or(0);
        let value = |end: &Quantity| {
            let mut end = end.clone();
            sizes.m.into_iter().for_each(|m| end.expression.set_m(m));
            (!end.is_negative(n)).then(|| power(&end, n)).transpose()
        };
        let least = self.least.as_ref().map_or(Ok(None), value)?;
        let most = self.most.as_ref().map_or(Ok(Some(degree.into())), value)?;
        Ok(least.unwrap_or(0)..most.map_or(0, |most| most + 1))
    }
}

fn power(end: &Quantity, n: u64) -> Result<u64> {
    end.value(n, 0, "the power", u32::MAX.into())
}
