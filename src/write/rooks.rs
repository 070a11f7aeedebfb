//! Rook theory as text and as data.

use std::fmt;

use num_bigint::BigInt;
use serde::{Serialize, Serializer};

use super::syntax::{Syntax, sum};
use super::{Format, joined, strings};
use crate::question::RookTheory;

const TEXT: Syntax = Syntax(Format::Text);

impl RookTheory {
    /// The factorial polynomial in its factors: `(x + 1)^3*x`.
    pub fn write_factorial_polynomial(&self) -> String {
        let factor = |(coefficients, exponent): &(Vec<BigInt>, usize)| {
            TEXT.power(&TEXT.factor(TEXT.terms(coefficients, "x").rev().collect()).1, exponent)
        };
        match &self.factorial_polynomial[..] {
            [] => "1".into(),
            [(only, 1)] => sum(TEXT.terms(only, "x").rev()),
            factors => joined(factors.iter().map(factor), "*"),
        }
    }
}

impl fmt::Display for RookTheory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = self.side;
        writeln!(f, "rook numbers          {}", joined(&self.rook_numbers, ", "))?;
        writeln!(f, "hit numbers           {} in {side}×{side}", joined(&self.hit_numbers, ", "))?;
        writeln!(f, "factorial polynomial  {} for n = {side}", self.write_factorial_polynomial())?;
        match self.increasing_board.as_deref() {
            None => write!(f, "increasing board      none: no Ferrers board has these rook numbers"),
            Some([]) => write!(f, "increasing board      the empty board\nequivalent boards     1"),
            Some(heights) => {
                let (heights, boards) = (joined(heights, ","), &self.equivalent_boards);
                write!(f, "increasing board      ferrers:{heights}\nequivalent boards     {boards}")
            }
        }?;
        for (title, polynomials) in
            self.q.iter().flat_map(|q| [("q-rook", &q.rook_numbers), ("q-hit", &q.hit_numbers)])
        {
            write!(f, "\n\n{title} numbers")?;
            let width = (polynomials.len() - 1).to_string().len();
            for (k, polynomial) in polynomials.iter().enumerate() {
                let coefficients = Vec::from_iter(polynomial.iter().cloned().map(BigInt::from));
                write!(f, "\n{k:width$}  {}", sum(TEXT.terms(&coefficients, "q")))?;
            }
        }
        Ok(())
    }
}

#[derive(Serialize)]
struct Record<'a> {
    side: usize,
    rook_numbers: Vec<String>,
    hit_numbers: Vec<String>,
    factorial_polynomial: String,
    factors: Vec<Factor>,
    increasing_board: Option<&'a [u64]>,
    equivalent_boards: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    q_rook_numbers: Option<Vec<Vec<String>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    q_hit_numbers: Option<Vec<Vec<String>>>,
}

#[derive(Serialize)]
struct Factor {
    coefficients: Vec<String>,
    exponent: usize,
}

/// The factorial polynomial comes as text, and again as its `factors`. Coefficients go from the lowest power up.
impl Serialize for RookTheory {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let factor = |(own, exponent): &(Vec<BigInt>, usize)| Factor {
            coefficients: strings(own),
            exponent: *exponent,
        };
        let all = |polynomials: &[Vec<_>]| polynomials.iter().map(|own| strings(own)).collect();
        Record {
            side: self.side,
            rook_numbers: strings(&self.rook_numbers),
            hit_numbers: strings(&self.hit_numbers),
            factorial_polynomial: self.write_factorial_polynomial(),
            factors: self.factorial_polynomial.iter().map(factor).collect(),
            increasing_board: self.increasing_board.as_deref(),
            equivalent_boards: self.equivalent_boards.to_string(),
            q_rook_numbers: self.q.as_ref().map(|q| all(&q.rook_numbers)),
            q_hit_numbers: self.q.as_ref().map(|q| all(&q.hit_numbers)),
        }
        .serialize(serializer)
    }
}
