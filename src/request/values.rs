//! The types that fields have, and how each is read from text and written back.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{Arity, Views};
use crate::error::{Complaint, Error, Phrase, Result, field, phrase};
use crate::problem::quote;
use crate::run::Shard;

const MOST_THREADS: usize = 4096;

/// Where the text of a board, or of its regions, comes from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Source {
    /// What the user typed. Where files are opened, it may be the name of one.
    Typed(String),
    /// The contents of a file.
    Contents {
        /// The whole text.
        text: String,
        /// What a refusal calls the file.
        name: Option<String>,
    },
    /// A file whose name is not UTF-8 text.
    #[serde(skip)]
    File(PathBuf),
}

impl From<&str> for Source {
    fn from(text: &str) -> Self {
        Self::Typed(text.into())
    }
}

impl From<String> for Source {
    fn from(text: String) -> Self {
        Self::Typed(text)
    }
}

/// The value of a field, whatever its type.
pub(super) trait Value {
    fn arity(&self) -> Arity;
    fn is_given(&self) -> bool;
    /// The error is the mend.
    fn set(&mut self, text: &OsStr) -> Result<(), String>;
    /// What would set it again: a text for each value, and none for a switch.
    fn texts(&self) -> Vec<String>;
    fn json(&self) -> Json;
}

/// The value of a field that is not given.
pub(super) trait Unset {
    const UNSET: Self;
}

impl Unset for bool {
    const UNSET: Self = false;
}

impl<T> Unset for Option<T> {
    const UNSET: Self = None;
}

impl<T> Unset for Vec<T> {
    const UNSET: Self = Vec::new();
}

impl Value for bool {
    fn arity(&self) -> Arity {
        Arity::Switch
    }

    fn is_given(&self) -> bool {
        *self
    }

    fn set(&mut self, text: &OsStr) -> Result<(), String> {
        *self = match text.to_str() {
            Some("" | "true") => true,
            Some("false") => false,
            _ => return Err("write `true` or `false`".into()),
        };
        Ok(())
    }

    fn texts(&self) -> Vec<String> {
        Vec::new()
    }

    fn json(&self) -> Json {
        (*self).into()
    }
}

impl<T: Scalar> Value for Option<T> {
    fn arity(&self) -> Arity {
        Arity::One
    }

    fn is_given(&self) -> bool {
        self.is_some()
    }

    fn set(&mut self, text: &OsStr) -> Result<(), String> {
        T::read(text).map(|value| *self = Some(value))
    }

    fn texts(&self) -> Vec<String> {
        self.iter().map(T::text).collect()
    }

    fn json(&self) -> Json {
        self.as_ref().map_or(Json::Null, T::json)
    }
}

impl Value for Vec<String> {
    fn arity(&self) -> Arity {
        Arity::Many
    }

    fn is_given(&self) -> bool {
        !self.is_empty()
    }

    fn set(&mut self, text: &OsStr) -> Result<(), String> {
        String::read(text).map(|value| self.push(value))
    }

    fn texts(&self) -> Vec<String> {
        self.clone()
    }

    fn json(&self) -> Json {
        self.clone().into()
    }
}

/// One value.
pub(super) trait Scalar: Sized {
    fn read(text: &OsStr) -> Result<Self, String>;
    fn text(&self) -> String;
    fn json(&self) -> Json {
        self.text().into()
    }
}

impl Scalar for String {
    fn read(text: &OsStr) -> Result<Self, String> {
        Ok(text.to_str().ok_or("write it as UTF-8 text")?.into())
    }

    fn text(&self) -> String {
        self.clone()
    }
}

impl Scalar for PathBuf {
    fn read(text: &OsStr) -> Result<Self, String> {
        if text.is_empty() { Err("give the name of a file".into()) } else { Ok(text.into()) }
    }

    fn text(&self) -> String {
        self.to_string_lossy().into()
    }
}

impl Scalar for Source {
    fn read(text: &OsStr) -> Result<Self, String> {
        Ok(text.to_str().map_or_else(|| Self::File(text.into()), Self::from))
    }

    /// Contents are written as standard input is.
    fn text(&self) -> String {
        match self {
            Self::Typed(text) => text.clone(),
            Self::Contents { .. } => "-".into(),
            Self::File(path) => path.text(),
        }
    }

    fn json(&self) -> Json {
        serde_json::to_value(self).unwrap_or_else(|_| self.text().into())
    }
}

impl Scalar for Shard {
    fn read(text: &OsStr) -> Result<Self, String> {
        String::read(text)?.parse().map_err(|error: Error| error.to_string())
    }

    fn text(&self) -> String {
        self.to_string()
    }
}

impl Scalar for Duration {
    fn read(text: &OsStr) -> Result<Self, String> {
        let time = number_and_unit(&String::read(text)?).and_then(|(number, unit)| {
            let seconds = match unit.as_str() {
                "ms" => 0.001,
                "" | "s" => 1.0,
                "m" | "min" => 60.0,
                "h" => 3600.0,
                "d" => 86400.0,
                _ => return None,
            };
            Self::try_from_secs_f64(number * seconds).ok()
        });
        Ok(time
            .filter(|time| !time.is_zero())
            .ok_or("write a time above zero: seconds, or such as 5m or 2h")?)
    }

    fn text(&self) -> String {
        self.as_secs_f64().to_string()
    }

    fn json(&self) -> Json {
        self.as_secs_f64().into()
    }
}

macro_rules! whole_numbers {
    ($($type:ty),+) => {$(
        impl Scalar for $type {
            fn read(text: &OsStr) -> Result<Self, String> {
                String::read(text)?.parse().map_err(|_| format!("write a whole number from 0 to {}", Self::MAX))
            }

            fn text(&self) -> String {
                self.to_string()
            }

            fn json(&self) -> Json {
                (*self).into()
            }
        }
    )+};
}

whole_numbers!(u32, u64, usize);

pub(super) fn threads(text: &str) -> Result<usize, String> {
    let threads = text.parse().ok().filter(|threads| (1..=MOST_THREADS).contains(threads));
    threads.ok_or_else(|| format!("write a number from 1 to {MOST_THREADS}"))
}

pub(super) fn view(text: &str) -> Result<String, String> {
    let names = Views::text_names();
    names.contains(&text).then(|| text.into()).ok_or_else(|| format!("write one of {}", names.join(", ")))
}

/// Units are powers of 1024, however they are spelt.
pub(super) fn bytes(text: &str) -> Result<u64, String> {
    let bytes = number_and_unit(text).and_then(|(number, unit)| {
        let prefix = unit.strip_suffix("ib").filter(|prefix| !prefix.is_empty());
        let prefix = prefix.or(unit.strip_suffix('b')).unwrap_or(&unit);
        let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == prefix)?;
        Some((number * (1u64 << (10 * power)) as f64) as u64)
    });
    Ok(bytes.filter(|&bytes| bytes > 0).ok_or("write a size above zero, such as 200M or 4G")?)
}

/// A decimal number, and its unit in lower case.
fn number_and_unit(text: &str) -> Option<(f64, String)> {
    let (number, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    Some((number.parse().ok()?, unit.trim().to_ascii_lowercase()))
}

/// The refusal of a text that is not a value for its field.
pub(super) fn invalid(name: &'static str, text: &str, mend: impl Into<Phrase>) -> Error {
    let complaint = Complaint::new(phrase![quote(text), " is not a value for ", field(name)]);
    let line = text.lines().next().unwrap_or_default();
    complaint.at(line, 0..line.len()).mend(mend).into()
}

/// The one of `all` that the text names, in either case.
pub(super) fn choice<T: Copy>(
    field: &'static str,
    text: &str,
    all: &[T],
    name: fn(T) -> &'static str,
) -> Result<T> {
    all.iter().copied().find(|&value| name(value).eq_ignore_ascii_case(text)).ok_or_else(|| {
        let names: Vec<_> = all.iter().map(|&value| name(value)).collect();
        invalid(field, text, format!("write one of {}", names.join(", ")))
    })
}

/// The values of a list whose values may also be joined by commas.
pub(super) fn split_at_commas(texts: &[String]) -> impl Iterator<Item = &str> {
    texts.iter().flat_map(|text| {
        // A comma within brackets belongs to one value, as in `shift(1,0)`.
        let mut depth = 0usize;
        text.split(move |c| {
            depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
            c == ',' && depth == 0
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes() {
        let sizes = ["200M", "4gb", "1.5KiB", "1000", ".5G"].map(bytes);
        assert_eq!(sizes, [200 << 20, 4 << 30, 1536, 1000, 512 << 20].map(Ok));
        for text in ["", "0", "-1G", "G", "4X", "4ib", "nan", "1e9"] {
            assert!(bytes(text).is_err(), "{text}");
        }
    }

    #[test]
    fn times() {
        let time = |text: &str| Duration::read(text.as_ref());
        let times = ["5", "0.25", "5m", "5M", "2h", ".5h", "20ms", "0.001d"]
            .map(|text| time(text).unwrap().as_millis());
        assert_eq!(times, [5000, 250, 300_000, 300_000, 7_200_000, 1_800_000, 20, 86_400]);
        for text in [
            "",
            "0",
            "-1",
            "inf",
            "5x",
            "s",
            "1h30",
            "18446744073709551615s1000ms",
            "99999999999999999999999d",
        ] {
            assert!(time(text).is_err(), "{text}");
        }
    }
}
