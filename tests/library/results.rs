//! The stored formula for seven queens, against what it was not made from.

use bezzel::BigInt;
use serde_json::Value;

/// OEIS A178721, from n = 1.
const PUBLISHED: &str = "0 0 0 0 0 0 40 3192 119180 2119176 23636352 186506000 1131544008 5613017128 23670094984 87463182432 \
                         289367715488 872345119896 2427609997716 6305272324272";
/// For n = 21 and 22, by `count nxn 7 queens --engine search`.
const COUNTED: &str = "15414997456780 35733560607008";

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

fn seven_queens() -> (Value, [Vec<BigInt>; 2]) {
    let formula: Value = include_str!("../../docs/results/seven-queens.json").parse().unwrap();
    let function = ["numerator", "denominator"].map(|part| integers(&formula["generating_function"][part]));
    (formula, function)
}

#[test]
fn seven_queens_have_the_published_terms_and_two_that_were_counted() {
    let (formula, [numerator, denominator]) = seven_queens();
    let known: Vec<BigInt> =
        ["0", PUBLISHED, COUNTED].join(" ").split(' ').map(|term| term.parse().unwrap()).collect();
    assert_eq!((series(&numerator, &denominator, 23), &formula["status"]), (known, &"proved".into()));

    let terms = series(&numerator, &denominator, 1001);
    let lines = include_str!("../../docs/results/b178721.txt").lines().filter(|line| !line.starts_with('#'));
    assert!(lines.eq((1..=1000).map(|n| format!("{n} {}", terms[n]))));
}

/// Hanusa and Zaslavsky, "A q-queens problem. VII. Combinatorial types of nonattacking chess riders", show that the value at
/// n = -1 is the number of types. `types queen --riders 7` counts those without a board.
#[test]
fn seven_queens_give_their_types_at_minus_one() {
    let (formula, [numerator, denominator]) = seven_queens();
    // The expansion in 1/x has the values at negative n, with their signs changed.
    assert_eq!(numerator.len() + 1, denominator.len());
    let value = -numerator.last().unwrap() / denominator.last().unwrap();
    assert_eq!((value, &formula["at_minus_one"]), (23_815_368.into(), &"23815368".into()));
}

/// Kotěšovec's conjecture in A178721, as the multiplicity of the roots of unity of each order from 1 to 13.
#[test]
fn seven_queens_have_the_conjectured_denominator() {
    let (_, [_, mut rest]) = seven_queens();
    let mut cyclotomic = Vec::<Vec<BigInt>>::new();
    let divide = |dividend: &[BigInt], divisor: &[BigInt]| {
        let mut quotient = series(dividend, divisor, dividend.len());
        assert!(
            quotient.split_off(dividend.len() + 1 - divisor.len()).iter().all(|entry| *entry == BigInt::ZERO)
        );
        quotient
    };
    for (order, multiplicity) in (1..).zip([15, 10, 8, 6, 6, 4, 4, 4, 2, 2, 2, 2, 2]) {
        let binomial: Vec<BigInt> =
            (0..=order).map(|power| (i8::from(power == 0) - i8::from(power == order)).into()).collect();
        let lower = (1..order).filter(|divisor| order % divisor == 0);
        let factor = lower.fold(binomial, |rest, divisor| divide(&rest, &cyclotomic[divisor - 1]));
        (0..multiplicity).for_each(|_| rest = divide(&rest, &factor));
        cyclotomic.push(factor);
    }
    assert_eq!(rest, [1.into()]);
}
