//! Evaluates the equations as they are printed, so that no side of one is wrong.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::{Arithmetic, Equation, Notation};
use crate::problem::{Orthodox, Problem, random};
use crate::question::{Options, Outline, Step, explain};
use crate::read::Variables;

const VARIABLES: [(&str, i128); 2] = [("x", 3), ("y", 5)];

/// Reads a formula from left to right.
struct Evaluator<'a> {
    rest: &'a str,
    values: &'a BTreeMap<String, i128>,
}

impl Evaluator<'_> {
    fn eat(&mut self, sign: &str) -> bool {
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn sum(&mut self) -> i128 {
        let mut sum = self.product();
        while let Some((_, sign)) = [(" + ", 1), (" - ", -1)].into_iter().find(|(text, _)| self.eat(text)) {
            sum += sign * self.product();
        }
        sum
    }

    fn product(&mut self) -> i128 {
        let mut product = 1;
        while !self.rest.is_empty() && !self.rest.starts_with([' ', ')', ',']) {
            self.eat("·");
            let base = self.atom();
            let factor = if self.eat("!") { (1..=base).product() } else { base };
            product *= if self.eat("^") { factor.pow(self.atom() as u32) } else { factor };
        }
        product
    }

    fn atom(&mut self) -> i128 {
        let values = self.values;
        // In reverse order a name comes before its prefixes.
        if let Some((_, &value)) = values.iter().rev().find(|(name, _)| self.eat(name)) {
            return value;
        }
        if let Some(opening) = ["(", "C(", "P("].into_iter().find(|opening| self.eat(opening)) {
            let n = self.sum();
            let k = self.eat(",").then(|| self.sum());
            assert!(self.eat(")"));
            let Some(k) = k else { return n };
            return (n - k + 1..=n).product::<i128>() / if opening == "C(" { (1..=k).product() } else { 1 };
        }
        let (digits, rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        self.rest = rest;
        digits.parse().unwrap()
    }
}

fn every_side_is_equal(problem: &Problem) {
    let explanation = explain(problem, &Outline::default(), &Options::default()).unwrap();
    let names = ["x", "x,y"][problem.army.len() - 1];
    let variables = Variables::of(problem.pieces()).renamed(names).unwrap();
    let arithmetic = Arithmetic::new(&explanation, &variables, Notation::Plain).unwrap();
    let mut values: BTreeMap<_, _> =
        VARIABLES.iter().map(|&(name, value)| (name.to_owned(), value)).collect();
    let evaluate = |text: &str, values: &_| {
        let mut evaluator = Evaluator { rest: text, values };
        let value = evaluator.sum();
        assert_eq!(evaluator.rest, "", "{text}");
        value
    };
    for (index, node) in explanation.nodes.iter().enumerate() {
        let value = evaluate(&node.polynomial.write(&variables, Notation::Plain.format()).unwrap(), &values);
        assert_eq!(evaluate(&arithmetic.polynomial(index, usize::MAX), &values), value);
        values.insert(arithmetic.symbol(index), value);
    }
    let complements = explanation.nodes.iter().filter(|node| matches!(node.step, Step::Forbidden(_)));
    let mut forbidden: Vec<_> = complements.map(|node| &explanation.nodes[node.branches[0].node]).collect();
    // With several forbidden boards, each sum has rook numbers of its own.
    let has_rook_numbers = forbidden.len() == 1;
    for (powers, ways) in forbidden.pop().iter().flat_map(|node| node.polynomial.terms()) {
        values.insert(format!("r{}", powers.iter().sum::<u32>()), ways.try_into().unwrap());
    }
    for Equation { left, sides } in arithmetic.leaves().into_iter().chain(arithmetic.sums_to_answer()) {
        let is_whole =
            |side: &&String| !side.contains(['[', '…']) && (has_rook_numbers || !side.contains('r'));
        let found: Vec<_> = sides.iter().filter(is_whole).map(|side| evaluate(side, &values)).collect();
        if left.starts_with('N') {
            values.insert(left.clone(), found[0]);
        }
        assert!(found.iter().all(|value| *value == values[&left]), "{left} = {sides:?}");
    }
}

proptest! {
    #![proptest_config(random::config(200))]

    #[test]
    fn the_printed_sums_are_true(problem in random::problem(3, 2, random::piece())) {
        every_side_is_equal(&problem);
    }

    #[test]
    fn the_printed_sums_of_rooks_are_true(problem in random::problem(5, 1, random::orthodox(&[Orthodox::Rook]))) {
        every_side_is_equal(&problem);
    }
}
