//! Answers as data. A number that may outgrow 53 bits is a decimal string.

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::algebra::Polynomial;
use crate::error::Result;
use crate::question::Count;
use crate::read::Variables;

/// As `{"count": "92"}`, or `{"count": "6", "out_of": "84", "probability": "1/14"}`.
impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Count", 1)?;
        fields.serialize_field("count", &self.count.to_string())?;
        if let Some(all) = &self.out_of {
            fields.serialize_field("out_of", &all.to_string())?;
            fields
                .serialize_field("probability", &self.probability().map(|fraction| fraction.to_string()))?;
        }
        fields.end()
    }
}

/// The count, or its probability if that was asked for.
impl std::fmt::Display for Count {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (&self.out_of, self.probability()) {
            (None, _) => self.count.fmt(f),
            (_, Some(fraction)) => fraction.fmt(f),
            (_, None) => f.write_str("undefined"),
        }
    }
}

/// An object whose keys keep their order, with keys and values as strings.
pub(super) struct Entries(Vec<(String, String)>);

impl Entries {
    pub fn of(entries: impl IntoIterator<Item = (impl ToString, impl ToString)>) -> Self {
        Self(entries.into_iter().map(|(key, value)| (key.to_string(), value.to_string())).collect())
    }
}

impl Serialize for Entries {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

#[derive(Serialize)]
struct Record<'a> {
    variables: &'a [String],
    terms: Vec<Term<'a>>,
}

#[derive(Serialize)]
pub(super) struct Term<'a> {
    powers: &'a [u32],
    coefficient: String,
}

impl<'a> Term<'a> {
    pub fn all(polynomial: &'a Polynomial, variables: &Variables) -> Result<Vec<Self>> {
        let terms = polynomial.graded(variables)?.into_iter();
        Ok(terms.map(|(powers, coefficient)| Self { powers, coefficient: coefficient.to_string() }).collect())
    }
}

impl Polynomial {
    /// The polynomial as data for serde, with its terms in the order of [`Self::write`].
    ///
    /// ```
    /// use bezzel::{Options, Problem, Variables};
    ///
    /// let pairs = bezzel::polynomial(&Problem::parse("2x2", "2 rooks")?, &Options::default())?.polynomial;
    /// assert_eq!(
    ///     serde_json::to_string(&pairs.record(&Variables::single())?).unwrap(),
    ///     r#"{"variables":["x"],"terms":[{"powers":[2],"coefficient":"2"}]}"#,
    /// );
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    ///
    /// # Errors
    /// The variables are not one for each exponent.
    pub fn record<'a>(&'a self, variables: &'a Variables) -> Result<impl Serialize + 'a> {
        Ok(Record { variables: variables.names(), terms: Term::all(self, variables)? })
    }
}
