//! Formulas and their values as data.

use std::ops::RangeInclusive;

use num_bigint::BigUint;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::algebra::Part;
use crate::question::{
    Basis, Denominator, Formula, Obstacle, PeriodicCoefficient, PolynomialFormula, Recurrence, Status, Terms,
    Value,
};
use crate::write::syntax::{Syntax, sum};
use crate::write::{Format, strings};

#[derive(Serialize)]
struct Fraction<T> {
    numerator: T,
    denominator: T,
}

#[derive(Serialize)]
struct Power {
    factor: Vec<String>,
    exponent: usize,
}

#[derive(Serialize)]
struct Range {
    from: u64,
    to: u64,
}

/// One summand of a closed form. Every list of coefficients begins with the lowest power.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Summand {
    /// A polynomial in n, times `base^n`. The polynomial part of the formula has the base 1.
    Power { base: String, coefficients: Vec<String> },
    /// The sum of `coefficients[j][n mod period] * n^j` over j.
    Periodic { period: usize, coefficients: Vec<Vec<String>> },
    /// The sum of `coefficients[j][k] * n^j * r^(n + k)` over j, k and the roots r of the polynomial.
    Roots { polynomial: Vec<String>, coefficients: Vec<Vec<String>> },
}

impl Summand {
    fn of(part: &Part) -> Self {
        let table = |rows: &[Vec<_>]| rows.iter().map(|row| strings(row)).collect();
        match (&part.factor.base[..], part.factor.order) {
            ([_, negated_root], _) => Self::Power {
                base: (-negated_root).to_string(),
                coefficients: part.coefficients.iter().map(|row| row[0].to_string()).collect(),
            },
            (_, Some(period)) => Self::Periodic { period, coefficients: table(&part.cycles(period)) },
            (factor, None) => Self::Roots {
                polynomial: factor.iter().rev().map(ToString::to_string).collect(),
                coefficients: table(&part.coefficients),
            },
        }
    }
}

fn write_status<M: SerializeMap>(
    fields: &mut M,
    status: &Status,
    checked: Option<RangeInclusive<u64>>,
) -> Result<(), M::Error> {
    fields.serialize_entry("status", status.name())?;
    match status {
        Status::Proved(reason) => fields.serialize_entry("reason", reason)?,
        Status::Fitted { terms, confirmed } => {
            fields.serialize_entry("computed", terms)?;
            fields.serialize_entry("confirmed", confirmed)?;
        }
    }
    fields.serialize_entry("status_text", &status.to_string())?;
    fields.serialize_entry("conjectured", &checked.is_some())?;
    checked.map_or(Ok(()), |own| {
        fields.serialize_entry("checked", &Range { from: *own.start(), to: *own.end() })
    })
}

/// A period is a string if JavaScript would round it.
fn write_period<M: SerializeMap>(fields: &mut M, period: &BigUint) -> Result<(), M::Error> {
    match u64::try_from(period) {
        Ok(period) if period < 1 << 53 => fields.serialize_entry("period", &period),
        _ => fields.serialize_entry("period", &period.to_string()),
    }
}

/// `docs/formulas.md` lists the fields.
impl Serialize for Formula {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        write_status(&mut fields, &self.status, self.checked())?;
        fields.serialize_entry("expression", &self.expression(Format::Text))?;
        fields.serialize_entry("valid_from", &self.valid_from)?;
        if let Some(period) = &self.period {
            write_period(&mut fields, period)?;
        }
        if let Some(value) = &self.at_minus_one {
            fields.serialize_entry("at_minus_one", &value.to_string())?;
        }
        fields.serialize_entry("counts_types", &self.counts_types)?;
        if let Some(growth) = &self.growth {
            fields.serialize_entry("growth", growth)?;
            fields.serialize_entry("growth_text", &growth.write(Format::Text))?;
        }
        if let Some(residues) = &self.residues {
            let texts = residues.iter().map(|own| Syntax(Format::Text).polynomial(own));
            fields.serialize_entry("residues", &Vec::from_iter(residues.iter().map(|own| strings(own))))?;
            fields.serialize_entry("residues_text", &Vec::from_iter(texts))?;
        }
        self.coefficients.iter().try_for_each(|own| fields.serialize_entry("coefficients", own))?;
        self.denominators.iter().try_for_each(|own| fields.serialize_entry("denominators", own))?;
        fields.serialize_entry("recurrence", &strings(&self.recurrence()))?;
        fields.serialize_entry("recurrence_from", &self.recurrence_from())?;
        let [numerator, denominator] = self.generating_function().map(strings);
        let numerator = if numerator.is_empty() { vec!["0".to_owned()] } else { numerator };
        fields.serialize_entry("generating_function", &Fraction { numerator, denominator })?;
        let powers = self
            .factors
            .iter()
            .map(|factor| Power { factor: strings(&factor.base), exponent: factor.exponent });
        fields.serialize_entry("factors", &powers.collect::<Vec<_>>())?;
        fields.serialize_entry("first", &self.first)?;
        if !self.no_placement.is_empty() {
            fields.serialize_entry("no_placement", &self.no_placement)?;
        }
        let summands = self.parts.as_ref().map(|parts| parts.iter().map(Summand::of).collect::<Vec<_>>());
        fields.serialize_entry("closed_form", &summands)?;
        fields.serialize_entry("recurrence_text", &self.recurrence_text(Syntax(Format::Text)))?;
        fields.serialize_entry("generating_function_text", &self.fraction(Syntax(Format::Text)))?;
        fields.end()
    }
}

/// `docs/formulas.md` lists the fields.
impl Serialize for Recurrence {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        write_status(&mut fields, &self.status, Some(self.checked()))?;
        let polynomial = |own: &Vec<_>| if own.is_empty() { vec!["0".to_owned()] } else { strings(own) };
        fields.serialize_entry(
            "polynomial_recurrence",
            &Vec::from_iter(self.coefficients().iter().map(polynomial)),
        )?;
        fields.serialize_entry("recurrence_from", &self.recurrence_from())?;
        fields.serialize_entry("recurrence_text", &self.equation(Format::Text))?;
        fields.serialize_entry("first", self.checked().start())?;
        fields.serialize_entry("initial_terms", &strings(self.initial_terms()))?;
        fields.end()
    }
}

/// As `{"period": 2, "cycles": [["0", "1/4"]], "text": "[0, 1][n mod 2]/4"}`.
impl Serialize for PeriodicCoefficient {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        write_period(&mut fields, &self.period)?;
        fields.serialize_entry("cycles", &Vec::from_iter(self.cycles.iter().map(|own| strings(own))))?;
        fields.serialize_entry("text", &sum(Syntax(Format::Text).periodic(self, 0)))?;
        fields.end()
    }
}

/// As `{"factor": 2, "denominator": 2, "pieces": [["queen", "1/2", "1/2"], …], "diagram": "…"}`.
impl Serialize for Denominator {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("factor", &self.factor)?;
        fields.serialize_entry("denominator", &self.denominator)?;
        let pieces = self
            .pieces
            .iter()
            .map(|(piece, [x, y])| vec![piece.name().to_string(), x.to_string(), y.to_string()]);
        fields.serialize_entry("pieces", &Vec::from_iter(pieces))?;
        self.placement.iter().try_for_each(|own| fields.serialize_entry("diagram", &own.diagram()))?;
        fields.end()
    }
}

/// As `{"n": 8, "count": "92", "status": "counted", "conjectured": false}`.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_conjectured = self.basis == Basis::Conjectured;
        let status = if is_conjectured { "fitted" } else { self.basis.name() };
        let mut fields = serializer.serialize_map(Some(4))?;
        fields.serialize_entry("n", &self.n)?;
        fields.serialize_entry("count", &self.count.to_string())?;
        fields.serialize_entry("status", status)?;
        fields.serialize_entry("conjectured", &is_conjectured)?;
        fields.end()
    }
}

/// As `{"status": null, "first": 0, "terms": ["1", "1", "2"], "obstacle": "no-recurrence", …}`.
impl Serialize for Terms {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("status", &None::<&str>)?;
        fields.serialize_entry("first", &self.first)?;
        fields.serialize_entry("terms", &strings(&self.counts))?;
        if let Obstacle::TooFew { needed } = self.obstacle {
            fields.serialize_entry("needed", &needed)?;
        }
        fields.serialize_entry("obstacle", self.obstacle.name())?;
        fields.serialize_entry("obstacle_text", &self.obstacle.to_string())?;
        fields.end()
    }
}

/// Each entry of the numerator and the denominator is a list, by the number of pieces.
impl Serialize for PolynomialFormula {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        write_status(&mut fields, &self.status, self.checked())?;
        let [numerator, denominator] =
            self.generating_function().map(|rows| rows.iter().map(|row| strings(row)).collect::<Vec<_>>());
        fields.serialize_entry("generating_function", &Fraction { numerator, denominator })?;
        fields.end()
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigInt;
    use num_rational::BigRational;
    use num_traits::Pow;
    use serde_json::Value;

    use crate::problem::Family;
    use crate::question::{Options, Sequence, formula};

    fn numbers(list: &Value) -> Vec<BigRational> {
        list.as_array().unwrap().iter().map(|entry| entry.as_str().unwrap().parse().unwrap()).collect()
    }

    /// The sum of the `power`th powers of the roots of a monic polynomial, by Newton's identities.
    fn power_sum(polynomial: &[BigRational], power: usize) -> BigRational {
        let degree = polynomial.len() - 1;
        let mut sums = vec![BigRational::from(BigInt::from(degree))];
        for m in 1..=power {
            let term = |i: usize| match m - i {
                0 => &polynomial[degree - i] * BigInt::from(m),
                rest => &polynomial[degree - i] * &sums[rest],
            };
            sums.push(-(1..=m.min(degree)).map(term).sum::<BigRational>());
        }
        sums.swap_remove(power)
    }

    /// Evaluates a summand from its JSON alone, as a client would.
    fn evaluate(summand: &Value, n: usize) -> BigRational {
        let factor = |(j, entry): (usize, &Value)| match summand["type"].as_str().unwrap() {
            "power" => {
                let base: BigInt = summand["base"].as_str().unwrap().parse().unwrap();
                &numbers(&summand["coefficients"])[j] * Pow::pow(base, n)
            }
            "periodic" => numbers(entry)[n % summand["period"].as_u64().unwrap() as usize].clone(),
            _ => {
                let polynomial = numbers(&summand["polynomial"]);
                (n..).zip(numbers(entry)).map(|(power, own)| own * power_sum(&polynomial, power)).sum()
            }
        };
        let entries = summand["coefficients"].as_array().unwrap().iter().enumerate();
        entries.map(|entry| factor(entry) * Pow::pow(BigInt::from(n), entry.0)).sum()
    }

    #[test]
    fn the_closed_form_as_data_gives_the_terms() {
        let mut types = Vec::new();
        for (board, army) in [("nxn", "3 queens"), ("2xn", "kings"), ("1xn", "kings"), ("nxn", "2 rider:1,3")]
        {
            let sequence = formula(&Family::parse(board, army).unwrap(), &Options::default()).unwrap();
            let Sequence::Formula(formula) = sequence else { panic!("{board} {army}") };
            let json = serde_json::to_value(&formula).unwrap();
            let summands = json["closed_form"].as_array().unwrap();
            for (n, term) in formula.terms().enumerate().skip(formula.valid_from as usize).take(20) {
                let value: BigRational = summands.iter().map(|summand| evaluate(summand, n)).sum();
                assert_eq!(value, term.into(), "{board} {army} at {n}");
            }
            for field in ["recurrence_text", "generating_function_text"] {
                assert!(formula.to_string().contains(&format!(": {}\n", json[field].as_str().unwrap())));
            }
            types.extend(summands.iter().map(|summand| summand["type"].clone()));
        }
        assert!(["power", "periodic", "roots"].iter().all(|&name| types.contains(&name.into())));
    }
}
