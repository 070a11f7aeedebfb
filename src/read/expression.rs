//! A recursive-descent parser for arithmetic in m, n and k, as mathematicians write it: `2n-1`, `n(n+1)/2`,
//! `n^2`, `ceil(mn/2)`, `min(m,n)`. A condition on a cell adds
//! `row`, `col`, `mod`, `abs`, comparisons, `not`, `and` and `or`.

use super::fraction::Fraction;
use super::scanner::{Scanner, blame};
use crate::error::{Complaint, Result};
use crate::problem::limits::{EXPRESSION_BYTES, NESTING, exceeded};
use crate::problem::{Expression, Operator, Quantity, Shape, quote};

/// Reads the longest expression that comes next. Spaces may surround an operator.
pub(super) fn quantity(scanner: &mut Scanner) -> Result<Quantity> {
    let start = scanner.at();
    let mut parser = Parser { scanner, start, depth: 0, is_condition: false };
    let expression = parser.sum()?.expression;
    parser.check_length()?;
    let text = scanner.since(start).split_whitespace().collect();
    Ok(Quantity { expression, text })
}

pub(super) fn condition(text: &str) -> Result<Quantity> {
    let scanner = &mut Scanner::new(text.trim());
    let mut parser = Parser { scanner, start: 0, depth: 0, is_condition: true };
    let expression = parser.either()?;
    parser.check_length()?;
    let condition = Quantity { expression: parser.logical(expression)?, text: text.trim().to_owned() };
    if !scanner.is_done() {
        Err(scanner
            .blame_word(scanner.at(), "this is not part of the condition")
            .mend("join comparisons with `and` or `or`")
            .into())
    } else if condition.uses_k() {
        Err(scanner
            .blame_since(0, "the unknown `k` counts pieces, and cannot shape a board")
            .mend(CONDITIONS)
            .into())
    } else {
        Ok(condition)
    }
}

/// Refuses a condition, or an operand of its `or`, that holds on no cell of the shape for any n. `verb` says
/// what it does to its cells.
pub(super) fn refuse_ineffective(condition: &Quantity, shape: &Shape, verb: &str) -> Result<()> {
    let cause = match condition.ineffective_alternative(shape) {
        None => return Ok(()),
        Some([_, 1]) => format!("the condition holds on no cell, so it {verb} nothing"),
        Some([index, parts]) => format!("part {} of the {parts} that `or` joins holds on no cell", index + 1),
    };
    Err(blame(&condition.text, 0..condition.text.len(), cause).mend(PLACES).into())
}

const CONDITIONS: &str = "compare arithmetic in `row`, `col` and `n`, as in `row + 1 = col`";

const REMAINDERS: &str = "use brackets: `(row + col) mod 2` is the remainder of a sum, and `row + (col mod 2)` \
                          adds a remainder; a congruence is `(col - row - 1) mod n = 0`";
const CONGRUENCES: &str =
    "write `(row - col) mod 3 = 0` for a congruence, or `row = (col mod 3)` to compare with the remainder";

const QUOTIENTS: &str = "a divisor, an exponent and the operands of `min`, `max`, `abs` and `mod` must be whole; \
                         round the quotient there, as in `floor(n/2)`";
/// A common denominator repeats its factors, so nested roundings could otherwise grow exponentially.
const MOST_NODES: usize = 4096;

const RESIDUES: &str =
    "a remainder runs from 0 to the divisor less 1; a congruence to -1 is `(row - col + 1) mod 5 = 0`";
const PLACES: &str = "`row` and `col` count from 1 at the top left; mend it, or leave it out";

/// How a call of each function begins. Without its bracket, `max` or `min` is a word of an army.
pub(super) const FUNCTIONS: [(&str, Operator); 5] = [
    ("ceil(", Operator::Ceiling),
    ("ceiling(", Operator::Ceiling),
    ("floor(", Operator::Floor),
    ("min(", Operator::Minimum),
    ("max(", Operator::Maximum),
];

/// Whether an expression may begin here.
pub(super) fn comes_next(scanner: &Scanner) -> bool {
    is_name_next(scanner) || scanner.peek().is_some_and(|c| c.is_ascii_digit() || "(-".contains(c))
}

/// Whether a variable or a function comes next.
fn is_name_next(scanner: &Scanner) -> bool {
    variable(scanner).is_some() || function(scanner).is_some()
}

/// The `m`, `n` or `k` that comes next, unless it begins a name such as `nightrider`. `mn` is a product.
fn variable(scanner: &Scanner) -> Option<Expression> {
    let rest = scanner.rest();
    let after = ["mn", "nm", "m", "n", "k"].iter().find_map(|letters| rest.strip_prefix(letters))?;
    let is_in_word = after.starts_with(|c: char| c.is_ascii_lowercase() && c != 'x');
    (!is_in_word).then(|| match scanner.peek() {
        Some('m') => Expression::M(None),
        Some('n') => Expression::N,
        _ => Expression::K,
    })
}

fn function(scanner: &Scanner) -> Option<(&'static str, Operator)> {
    FUNCTIONS.into_iter().find(|(opening, _)| scanner.rest().starts_with(opening))
}

struct Parser<'s, 'a> {
    scanner: &'s mut Scanner<'a>,
    start: usize,
    depth: usize,
    is_condition: bool,
}

/// A sum or a product.
struct Arithmetic {
    expression: Expression,
    /// Whether this is a single term that has a `mod` outside all brackets.
    has_bare_mod: bool,
}

impl Arithmetic {
    /// Whether this side's `mod` may be meant for both sides of a comparison, as in a congruence.
    fn may_reduce(&self, other: &Self) -> bool {
        let is_remainder =
            |side: &Self| matches!(side.expression, Expression::Binary(Operator::Remainder, ..));
        self.has_bare_mod && is_remainder(self) && !is_remainder(other) && !is_constant(&other.expression)
    }
}

fn is_constant(expression: &Expression) -> bool {
    match expression {
        Expression::Binary(_, left, right) => is_constant(left) && is_constant(right),
        leaf => matches!(leaf, Expression::Constant(_)),
    }
}

fn nodes(expression: &Expression) -> usize {
    match expression {
        Expression::Binary(_, left, right) => 1 + nodes(left) + nodes(right),
        _ => 1,
    }
}

impl Parser<'_, '_> {
    fn either(&mut self) -> Result<Expression> {
        self.joined("or", Operator::Or, |parser| parser.joined("and", Operator::And, Self::comparison))
    }

    fn joined(
        &mut self,
        word: &str,
        operator: Operator,
        part: fn(&mut Self) -> Result<Expression>,
    ) -> Result<Expression> {
        let mut whole = part(self)?;
        while self.word(word) {
            let next = part(self)?;
            whole = operator.of(self.logical(whole)?, self.logical(next)?);
        }
        Ok(whole)
    }

    fn comparison(&mut self) -> Result<Expression> {
        use Operator::*;
        self.check_length()?;
        if self.word("not") {
            return self
                .comparison()
                .and_then(|denied| self.logical(denied))
                .map(|denied| Equal.of(denied, Expression::Constant(0)));
        }
        let start = self.scanner.at();
        let left = self.sum()?;
        let signs = [
            ("<=", AtMost),
            ("≤", AtMost),
            (">=", AtLeast),
            ("≥", AtLeast),
            ("!=", Unequal),
            ("≠", Unequal),
            ("==", Equal),
            ("=", Equal),
            ("<", Less),
            (">", Greater),
        ];
        let Some(operator) = self.operator(signs) else { return Ok(left.expression) };
        let right = self.sum()?;
        if left.may_reduce(&right) || right.may_reduce(&left) {
            let complaint = self.scanner.blame_since(start, "`mod` may apply to one side here or to both");
            return Err(complaint.mend(CONGRUENCES).into());
        }
        let (left, right) = (left.expression, right.expression);
        let Some(answer) = operator.constant_outcome(&left, &right) else {
            return Ok(operator.of(left, right));
        };
        let cause = format!("this comparison {} holds", if answer { "always" } else { "never" });
        let mend = if left.has_remainder() || right.has_remainder() { RESIDUES } else { PLACES };
        Err(self.scanner.blame_since(start, cause).mend(mend).into())
    }

    /// Refuses a number where a truth value is needed.
    fn logical(&self, expression: Expression) -> Result<Expression> {
        let refuse = || {
            self.scanner
                .blame_since(self.start, "a number stands where a comparison is needed")
                .mend(CONDITIONS)
                .into()
        };
        Some(expression).filter(Expression::is_condition).ok_or_else(refuse)
    }

    /// In a condition, consumes this word and the spaces around it, if it comes next.
    fn word(&mut self, word: &str) -> bool {
        let is_next = |ahead: &mut Scanner| {
            ahead.skip_spaces();
            ahead
                .take_while(|c| c.is_ascii_alphabetic())
                .eq_ignore_ascii_case(word)
                .then(|| ahead.skip_spaces())
        };
        self.is_condition && self.scanner.attempt(is_next).is_some()
    }

    fn sum(&mut self) -> Result<Arithmetic> {
        let start = self.scanner.at();
        let mut sum = self.product()?;
        while let Some(operator) = self.operator([("+", Operator::Add), ("-", Operator::Subtract)]) {
            let term = self.product()?;
            if term.has_bare_mod {
                let cause = "`mod` may apply to the last term here or to the whole sum";
                return Err(self.scanner.blame_since(start, cause).mend(REMAINDERS).into());
            }
            sum =
                Arithmetic { expression: operator.of(sum.expression, term.expression), has_bare_mod: false };
        }
        Ok(sum)
    }

    fn product(&mut self) -> Result<Arithmetic> {
        let (mut product, mut last, mut has_bare_mod) = (self.factor()?, Operator::Multiply, false);
        loop {
            last = match self.operator([("*", Operator::Multiply), ("/", Operator::Divide)]) {
                Some(operator) => operator,
                None if self.word("mod") || self.is_condition && self.scanner.eat_spaced("%") => {
                    has_bare_mod = true;
                    Operator::Remainder
                }
                None if !is_name_next(self.scanner) && self.scanner.peek() != Some('(') => break,
                None if last != Operator::Multiply => return Err(self.ambiguous("`n/(2n)` or `(n/2)*n`")),
                None => Operator::Multiply,
            };
            product = last.of(product, self.factor()?);
        }
        Ok(Arithmetic { expression: product, has_bare_mod })
    }

    fn factor(&mut self) -> Result<Expression> {
        self.check_length()?;
        if self.depth > NESTING {
            let complaint = self.scanner.blame_next("the expression is nested too deeply");
            return Err(exceeded(complaint, NESTING, "levels"));
        }
        self.depth += 1;
        let factor = if self.scanner.eat("-") {
            Operator::Subtract.of(Expression::Constant(0), self.factor()?)
        } else {
            self.power()?
        };
        self.depth -= 1;
        Ok(factor)
    }

    fn power(&mut self) -> Result<Expression> {
        let base = self.atom()?;
        if !self.scanner.eat_spaced("^") {
            return Ok(base);
        }
        let exponent = self.factor()?;
        if is_name_next(self.scanner) {
            return Err(self.ambiguous("`2^(2n)` or `2^2*n`"));
        }
        Ok(Operator::Power.of(base, exponent))
    }

    fn atom(&mut self) -> Result<Expression> {
        let start = self.scanner.at();
        if let Some(value) = self.scanner.natural() {
            let too_large = |_| self.scanner.blame_since(start, "this number is too large").past_limit();
            return i128::try_from(value).map(Expression::Constant).map_err(too_large);
        }
        if self.word("row") {
            return Ok(Expression::Row);
        }
        if self.word("col") || self.word("column") {
            return Ok(Expression::Column);
        }
        if self.word("abs") {
            self.check_length()?;
            return Ok(Operator::Distance.of(self.atom()?, Expression::Constant(0)));
        }
        if let Some((opening, operator)) = function(self.scanner) {
            return self.call(opening, operator);
        }
        if self.scanner.eat("(") {
            let inner = self.bracketed()?;
            return self.close_bracket(start).map(|()| inner);
        }
        match variable(self.scanner) {
            Some(variable) => {
                self.scanner.next_char();
                Ok(variable)
            }
            None if self.word("m") => Ok(Expression::M(None)),
            None if self.word("n") => Ok(Expression::N),
            None => Err(self.no_number().into()),
        }
    }

    /// What stands in brackets, or between the commas of a call.
    fn bracketed(&mut self) -> Result<Expression> {
        self.scanner.skip_spaces();
        let inner = if self.is_condition { self.either()? } else { self.sum()?.expression };
        self.scanner.skip_spaces();
        Ok(inner)
    }

    fn close_bracket(&mut self, opened: usize) -> Result<()> {
        if self.scanner.eat(")") {
            return Ok(());
        }
        let complaint = self.scanner.blame(opened..opened + 1, "this bracket is not closed");
        Err(complaint.mend("add `)` after the expression").into())
    }

    fn call(&mut self, opening: &str, operator: Operator) -> Result<Expression> {
        let (start, name) = (self.scanner.at(), opening.trim_end_matches('('));
        self.scanner.eat(opening);
        let (first, mut others) = (self.bracketed()?, Vec::new());
        while self.scanner.eat(",") {
            others.push(self.bracketed()?);
        }
        self.close_bracket(start + name.len())?;
        let refuse = |fault: &str, mend: &str| {
            Err(self.scanner.blame_since(start, format!("`{name}` {fault}")).mend(mend).into())
        };
        match (operator, others.is_empty()) {
            (Operator::Minimum | Operator::Maximum, true) => {
                refuse("takes two numbers or more", &format!("write `{name}(m,n)`"))
            }
            (Operator::Minimum | Operator::Maximum, false) => {
                Ok(others.into_iter().fold(first, |best, next| operator.of(best, next)))
            }
            (_, false) => refuse("takes one number", &format!("write `{name}(n/2)`")),
            (_, true) => match Fraction::of(first).map(|fraction| fraction.rounded(operator)) {
                None => refuse("holds a quotient where a whole number is needed", QUOTIENTS),
                Some(rounded) if nodes(&rounded) > MOST_NODES => {
                    let complaint = self.scanner.blame_since(start, "this is too long as one fraction");
                    Err(exceeded(complaint, MOST_NODES, "numbers and signs"))
                }
                Some(rounded) => Ok(rounded),
            },
        }
    }

    /// The refusal of what stands where a number should.
    fn no_number(&mut self) -> Complaint {
        let (start, missing) = (self.scanner.at(), self.scanner.blame_next("a number is missing here"));
        if !self.is_condition {
            return missing.mend("write a whole number, `n`, or arithmetic such as `2n-1`");
        }
        let name = self.scanner.take_while(char::is_alphabetic);
        match name.to_ascii_lowercase().as_str() {
            "mod" => missing.mend(CONGRUENCES),
            "" | "and" | "or" | "not" => missing.mend(CONDITIONS),
            _ => self
                .scanner
                .blame_since(start, format!("the name {} is unknown", quote(name)))
                .mend(CONDITIONS),
        }
    }

    fn operator<const N: usize>(&mut self, choices: [(&str, Operator); N]) -> Option<Operator> {
        choices.into_iter().find(|(sign, _)| self.scanner.eat_spaced(sign)).map(|(_, operator)| operator)
    }

    fn ambiguous(&self, examples: &str) -> crate::error::Error {
        let complaint = self.scanner.blame_next("this product can be read in two ways");
        complaint.mend(format!("use brackets or `*`, as in {examples}")).into()
    }

    fn check_length(&self) -> Result<()> {
        if self.scanner.at() - self.start > EXPRESSION_BYTES {
            let complaint = self.scanner.blame_since(self.start, "the expression is too long");
            return Err(exceeded(complaint, EXPRESSION_BYTES, "characters"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn precedence_is_as_in_mathematics() {
        for (text, value) in [
            ("2n-1", 9),
            ("2 * n - 1", 9),
            ("n(n+1)/2", 15),
            ("(n-1)(n+1)", 24),
            ("2n^2", 50),
            ("n^2(n-1)", 100),
            ("2^3^2", 512),
            ("-n^2+30", 5),
            ("20-n-n", 10),
            ("n/2*2", 4),
            ("2k+n", 11),
            ("(2-n)/2+2", 0),
            ("2min(n, k)^2", 18),
            ("max(1,n,k)-min(n,2n)", 0),
        ] {
            let mut scanner = Scanner::new(text);
            assert_eq!(quantity(&mut scanner).unwrap().value(5, 3, "it", 1000), Ok(value), "{text}");
            assert!(scanner.is_done(), "{text}");
        }
    }

    #[test]
    fn ceil_and_floor_round_the_exact_value() {
        for (text, values) in [
            ("ceil(n/2)", [0, 1, 1, 2, 2, 3]),
            ("ceiling((n+1)/3)", [1, 1, 1, 2, 2, 2]),
            ("ceil(n/2+1/2)", [1, 1, 2, 2, 3, 3]),
            ("ceil(2n/3)", [0, 1, 2, 2, 3, 4]),
            ("floor(n/2+n/3)", [0, 0, 1, 2, 3, 4]),
            ("floor((1/2)n*2)", [0, 1, 2, 3, 4, 5]),
            ("ceil((n/2)^2)", [0, 1, 1, 3, 4, 7]),
            ("ceil(n/2/2)", [0, 1, 1, 1, 1, 2]),
            ("ceil(floor(n/2)*3/2)", [0, 0, 2, 2, 3, 3]),
            ("3+ceil(-n/2)", [3, 3, 2, 2, 1, 1]),
            ("3+floor(n/(0-2))", [3, 2, 2, 1, 1, 0]),
            ("ceil(6/(n+1)-1/2)", [6, 3, 2, 1, 1, 1]),
            ("ceil(n)", [0, 1, 2, 3, 4, 5]),
        ] {
            let quantity = quantity(&mut Scanner::new(text)).unwrap();
            assert_eq!([0, 1, 2, 3, 4, 5].map(|n| quantity.value(n, 0, "it", 9).unwrap()), values, "{text}");
        }
    }

    #[test]
    fn calls_that_have_no_exact_reading_are_refused() {
        let nested = (0..16).fold("n".to_owned(), |inner, _| format!("ceil(1/{inner}+1+1)"));
        for text in
            ["ceil(n^(1/2))", "ceil(min(n/2,3))", "ceil(n/(1/n))", "ceil(n,2)", "min(n)", "max(n,2", &nested]
        {
            assert!(quantity(&mut Scanner::new(text)).is_err(), "{text}");
        }
    }

    #[test]
    fn no_function_of_n_passes_for_linear() {
        for text in ["ceil(n/2)", "floor(n/2)", "min(n,3)", "max(n,2n-9)", "m", "mn"] {
            assert_eq!(quantity(&mut Scanner::new(text)).unwrap().expression.linear(), None, "{text}");
        }
    }
}
