//! Whole numbers as programs and spreadsheets write them: `12`, `12.0`, `12,0` or `1.2E+01`.

use super::scanner::Scanner;
use super::table::Field;
use crate::error::Result;

/// The largest number that is read.
const LARGEST: u64 = 10u64.pow(18);

/// A number in decimal notation, which is kept as digits so that nothing is rounded.
pub(super) struct Decimal<'a> {
    is_negative: bool,
    whole: &'a str,
    point: Option<char>,
    fraction: &'a str,
    exponent: Option<i64>,
}

impl<'a> Decimal<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut scanner = Scanner::new(text);
        let sign = |scanner: &mut Scanner| !scanner.eat("+") && (scanner.eat("-") || scanner.eat("−"));
        let is_negative = sign(&mut scanner);
        let whole = scanner.take_while(|c| c.is_ascii_digit());
        let point = scanner.attempt(|ahead| ahead.next_char().filter(|&c| c == '.' || c == ','));
        let fraction = scanner.take_while(|c| c.is_ascii_digit());
        let exponent = scanner.attempt(|ahead| {
            ahead.next_char().filter(|&c| c == 'e' || c == 'E')?;
            let sign = if sign(ahead) { -1 } else { 1 };
            Some(sign * ahead.natural()?.min(1 << 40) as i64)
        });
        (scanner.is_done() && whole.len() + fraction.len() > 0).then_some(Self {
            is_negative,
            whole,
            point,
            fraction,
            exponent,
        })
    }

    pub fn is_zero(&self) -> bool {
        self.whole.bytes().chain(self.fraction.bytes()).all(|digit| digit == b'0')
    }

    pub fn has_point(&self) -> bool {
        self.point.is_some()
    }

    /// Whether the point may instead part thousands, as in `1.000` or `1,250`.
    pub fn may_be_grouped(&self) -> bool {
        (1..=3).contains(&self.whole.len())
            && !self.whole.starts_with('0')
            && self.fraction.len() == 3
            && self.exponent.is_none()
    }

    /// The value, or what keeps it from being a whole number from 0 to [`LARGEST`].
    pub fn value(&self) -> Result<u64, &'static str> {
        if self.is_zero() {
            return Ok(0);
        }
        if self.is_negative {
            return Err("is negative");
        }
        let digits = [self.whole, self.fraction].concat();
        let stem = digits.trim_end_matches('0');
        let padding = self.exponent.unwrap_or(0) - self.fraction.len() as i64;
        // A spreadsheet saves 123456789012 as 1.23457E+11.
        if padding > 0 && stem.len() > 4 {
            return Err("may be exact, or rounded when it was saved");
        }
        let zeros = padding + (digits.len() - stem.len()) as i64;
        if zeros < 0 {
            return Err("is not a whole number");
        }
        let value = || stem.parse::<u64>().ok()?.checked_mul(10u64.checked_pow(zeros.try_into().ok()?)?);
        value().filter(|&value| value <= LARGEST).ok_or("is more than 10^18")
    }
}

/// The whole number in a field.
pub(super) fn whole(field: &Field) -> Result<u64> {
    let value = Decimal::parse(&field.text).map_or(Err("is not a number"), |number| number.value());
    value.map_err(|fault| {
        field.blame(fault).mend("write a whole number from 0 to 10^18, in plain digits").into()
    })
}
