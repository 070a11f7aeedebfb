//! Arithmetic in the syntax of each format.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use super::Format;

/// A term of a sum: whether it is subtracted, and its text.
pub(super) type Term = (bool, String);

#[derive(Clone, Copy)]
pub(super) struct Syntax(pub Format);

impl Syntax {
    fn is_latex(self) -> bool {
        self.0 == Format::Latex
    }

    /// The product of the factors, where the empty text stands for 1.
    pub fn product(self, factors: &[&str]) -> String {
        let factors: Vec<&str> = factors.iter().copied().filter(|factor| !factor.is_empty()).collect();
        factors.join(if self.is_latex() { r"\," } else { "*" })
    }

    /// A power, which is the empty text if the exponent is 0.
    pub fn power(self, base: &str, exponent: impl ToString) -> String {
        match &*exponent.to_string() {
            "0" => String::new(),
            "1" => base.to_owned(),
            exponent if self.is_latex() => format!("{base}^{{{exponent}}}"),
            exponent => format!("{base}^{exponent}"),
        }
    }

    pub fn bracketed(self, text: &str) -> String {
        if self.is_latex() { format!(r"\left({text}\right)") } else { format!("({text})") }
    }

    /// A fraction. The caller puts brackets round a part that needs them.
    pub fn fraction(self, above: &str, below: &str) -> String {
        match below {
            "" | "1" => above.to_owned(),
            _ if self.is_latex() => format!(r"\frac{{{above}}}{{{below}}}"),
            _ => format!("{above}/{below}"),
        }
    }

    /// A number times a product of factors, which may be empty. Gives `None` if the number is 0.
    pub fn term(self, number: &BigRational, factors: &str) -> Option<Term> {
        let size = number.numer().abs();
        let size = if size.is_one() && !factors.is_empty() { String::new() } else { size.to_string() };
        let text = self.fraction(&self.product(&[&size, factors]), &number.denom().to_string());
        (!number.is_zero()).then_some((number.is_negative(), text))
    }

    /// The terms of a polynomial, lowest power first.
    pub fn terms(self, coefficients: &[BigInt], variable: &str) -> impl DoubleEndedIterator<Item = Term> {
        let terms = coefficients.iter().enumerate();
        terms.filter_map(move |(power, entry)| self.term(&entry.clone().into(), &self.power(variable, power)))
    }

    /// A sum as one factor of a product. A single term needs no brackets and gives up its sign, and a single
    /// 1 becomes the empty text.
    pub fn factor(self, mut terms: Vec<Term>) -> Term {
        match terms.pop_if(|_| true) {
            Some((is_negative, text)) if terms.is_empty() && !text.contains('/') => {
                (is_negative, if text == "1" { String::new() } else { text })
            }
            last => (false, self.bracketed(&sum(terms.into_iter().chain(last)))),
        }
    }
}

pub(super) fn sum(terms: impl IntoIterator<Item = Term>) -> String {
    let mut text = String::new();
    for term in terms {
        append(&mut text, term);
    }
    if text.is_empty() { "0".to_owned() } else { text }
}

fn append(sum: &mut String, (is_negative, term): Term) {
    *sum += match (sum.is_empty(), is_negative) {
        (true, false) => "",
        (true, true) => "-",
        (false, false) => " + ",
        (false, true) => " - ",
    };
    *sum += &term;
}
