//! The stored formulas for seven and eight queens, against what they were not made from.

use bezzel::BigInt;
use serde_json::Value;

/// A stored formula and its b-file, with what is known of the count from elsewhere.
struct Stored {
    json: &'static str,
    b_file: &'static str,
    /// The terms of the OEIS entry, from n = 1.
    published: &'static str,
    /// The next two terms, by `count --engine search`.
    counted: &'static str,
    /// By `types queen --riders`, which needs no board.
    types: u64,
    /// How often each cyclotomic polynomial divides the denominator, from the first on. This is Kotěšovec's
    /// conjecture: A178721 has it for seven queens, and A178717 has the pattern for any number.
    multiplicities: &'static [usize],
}

/// OEIS A178721.
const SEVEN_QUEENS: Stored = Stored {
    json: include_str!("../../docs/results/seven-queens.json"),
    b_file: include_str!("../../docs/results/b178721.txt"),
    published: "0 0 0 0 0 0 40 3192 119180 2119176 23636352 186506000 1131544008 5613017128 23670094984 87463182432 \
                289367715488 872345119896 2427609997716 6305272324272",
    counted: "15414997456780 35733560607008",
    types: 23_815_368,
    multiplicities: &[15, 10, 8, 6, 6, 4, 4, 4, 2, 2, 2, 2, 2],
};

/// OEIS A252593.
const EIGHT_QUEENS: Stored = Stored {
    json: include_str!("../../docs/results/eight-queens.json"),
    b_file: include_str!("../../docs/results/b252593.txt"),
    published: "0 0 0 0 0 0 0 92 13848 636524 14803480 207667564 2008758532 14752426528 87154016752 432539436508 \
                1858901487620",
    counted: "7087475143808 24397441304452",
    types: 1_455_971_868,
    multiplicities: &[17, 12, 10, 8, 8, 6, 6, 6, 4, 4, 4, 4, 4, 2, 2, 2, 2, 2, 2, 2, 2],
};

impl Stored {
    /// The formula, and the numerator and denominator of its generating function.
    fn read(&self) -> (Value, [Vec<BigInt>; 2]) {
        let formula: Value = self.json.parse().unwrap();
        let function =
            ["numerator", "denominator"].map(|part| integers(&formula["generating_function"][part]));
        (formula, function)
    }
}

fn integers(list: &Value) -> Vec<BigInt> {
    list.as_array().unwrap().iter().map(|entry| entry.as_str().unwrap().parse().unwrap()).collect()
}

/// The power series of a quotient whose divisor begins with 1.
fn series(dividend: &[BigInt], divisor: &[BigInt], length: usize) -> Vec<BigInt> {
    let mut terms = Vec::<BigInt>::new();
    for n in 0..length {
        let known: BigInt = divisor[1..].iter().zip(terms.iter().rev()).map(|(a, b)| a * b).sum();
        terms.push(dividend.get(n).cloned().unwrap_or_default() - known);
    }
    terms
}

/// The quotient of two polynomials, which must leave no remainder.
fn divide(dividend: &[BigInt], divisor: &[BigInt]) -> Vec<BigInt> {
    let mut quotient = series(dividend, divisor, dividend.len());
    assert!(
        quotient.split_off(dividend.len() + 1 - divisor.len()).iter().all(|entry| *entry == BigInt::ZERO)
    );
    quotient
}

#[test]
fn the_stored_formulas_have_the_published_terms_and_two_that_were_counted() {
    for stored in [SEVEN_QUEENS, EIGHT_QUEENS] {
        let (formula, [numerator, denominator]) = stored.read();
        let known = ["0", stored.published, stored.counted].join(" ");
        let known: Vec<BigInt> = known.split(' ').map(|term| term.parse().unwrap()).collect();
        let terms = series(&numerator, &denominator, 1001);
        assert_eq!((&terms[..known.len()], &formula["status"]), (&known[..], &"proved".into()));
        assert!(stored.b_file.lines().eq((1..=1000).map(|n| format!("{n} {}", terms[n]))));
    }
}

/// Hanusa and Zaslavsky, "A q-queens problem. VII. Combinatorial types of nonattacking chess riders", show that the value at
/// n = -1 is the number of types.
#[test]
fn the_stored_formulas_give_their_types_at_minus_one() {
    for stored in [SEVEN_QUEENS, EIGHT_QUEENS] {
        let (formula, [numerator, denominator]) = stored.read();
        // The expansion in 1/x has the values at negative n, with their signs changed.
        assert_eq!(numerator.len() + 1, denominator.len());
        let value = -numerator.last().unwrap() / denominator.last().unwrap();
        assert_eq!(value, stored.types.into());
        assert_eq!(formula["at_minus_one"], stored.types.to_string());
    }
}

#[test]
fn the_stored_formulas_have_the_conjectured_denominators() {
    for stored in [SEVEN_QUEENS, EIGHT_QUEENS] {
        let (_, [_, mut rest]) = stored.read();
        let mut cyclotomic = Vec::<Vec<BigInt>>::new();
        for (order, &multiplicity) in (1..).zip(stored.multiplicities) {
            let binomial: Vec<BigInt> =
                (0..=order).map(|power| (i8::from(power == 0) - i8::from(power == order)).into()).collect();
            let lower = (1..order).filter(|divisor| order % divisor == 0);
            let factor = lower.fold(binomial, |rest, divisor| divide(&rest, &cyclotomic[divisor - 1]));
            (0..multiplicity).for_each(|_| rest = divide(&rest, &factor));
            cyclotomic.push(factor);
        }
        assert_eq!(rest, [1.into()]);
    }
}
