//! The values of m and n, which pick one problem of a family.

use std::fmt;

/// The values of m and of n that a problem or an answer is for. A size that is not asked for has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sizes {
    /// The value of m.
    pub m: Option<u64>,
    /// The value of n.
    pub n: Option<u64>,
}

impl Sizes {
    /// Whether neither size has a value.
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// The sizes in words, as in `m = 2, n = 5`, unless there are none.
    pub fn caption(self) -> Option<String> {
        (!self.is_empty()).then(|| self.to_string())
    }

    /// The end of a message about these sizes.
    pub(crate) fn at(self) -> String {
        self.caption().map(|caption| format!(" at {caption}")).unwrap_or_default()
    }
}

/// The value of n alone.
impl From<Option<u64>> for Sizes {
    fn from(n: Option<u64>) -> Self {
        Self { m: None, n }
    }
}

impl fmt::Display for Sizes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.m, self.n) {
            (Some(m), Some(n)) => write!(f, "m = {m}, n = {n}"),
            (Some(m), None) => write!(f, "m = {m}"),
            (None, Some(n)) => write!(f, "n = {n}"),
            (None, None) => Ok(()),
        }
    }
}
