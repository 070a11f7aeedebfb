//! Arithmetic in n and k, as mathematicians write it: `2n-1`, `n(n+1)/2`, `n^2`. A condition on a
//! cell adds `row`, `col`, `mod`, `abs`, comparisons, `not`, `and` and `or`.

use super::limits::{EXPRESSION_BYTES, NESTING, exceeded};
use super::scanner::Scanner;
use crate::error::Result;
use crate::problem::{Expression, Operator, Quantity};

/// Reads the longest expression that comes next. Spaces may surround an operator.
pub(super) fn quantity(scanner: &mut Scanner) -> Result<Quantity> {
    let start = scanner.at();
    let mut parser = Parser { scanner, start, depth: 0, is_condition: false };
    let expression = parser.sum()?;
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

const CONDITIONS: &str = "compare arithmetic in `row`, `col` and `n`, as in `row + 1 = col`";

/// Whether an expression may begin here.
pub(super) fn comes_next(scanner: &Scanner) -> bool {
    variable(scanner).is_some() || scanner.peek().is_some_and(|c| c.is_ascii_digit() || "(-".contains(c))
}

/// The `n` or `k` that comes next, unless it begins a name such as `nightrider`.
fn variable(scanner: &Scanner) -> Option<char> {
    let mut chars = scanner.rest().chars();
    let letter = chars.next().filter(|c| matches!(c, 'n' | 'k'))?;
    chars.next().is_none_or(|c| !c.is_ascii_lowercase() || c == 'x').then_some(letter)
}

struct Parser<'s, 'a> {
    scanner: &'s mut Scanner<'a>,
    start: usize,
    depth: usize,
    is_condition: bool,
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
        Ok(match self.operator(signs) {
            Some(operator) => operator.of(left, self.sum()?),
            None => left,
        })
    }

    fn logical(&self, expression: Expression) -> Result<Expression> {
        let refuse = || {
            self.scanner
                .blame_since(self.start, "a number stands where a comparison is needed")
                .mend(CONDITIONS)
                .into()
        };
        Some(expression).filter(Expression::is_condition).ok_or_else(refuse)
    }

    /// Passes a whole word of a condition, and the spaces around it.
    fn word(&mut self, word: &str) -> bool {
        let is_next = |ahead: &mut Scanner| {
            ahead.skip_spaces();
            (ahead.take_while(|c| c.is_ascii_alphabetic()) == word).then(|| ahead.skip_spaces())
        };
        self.is_condition && self.scanner.attempt(is_next).is_some()
    }

    fn sum(&mut self) -> Result<Expression> {
        let mut sum = self.product()?;
        while let Some(operator) = self.operator([("+", Operator::Add), ("-", Operator::Subtract)]) {
            sum = operator.of(sum, self.product()?);
        }
        Ok(sum)
    }

    fn product(&mut self) -> Result<Expression> {
        let (mut product, mut last) = (self.factor()?, Operator::Multiply);
        loop {
            last = match self.operator([("*", Operator::Multiply), ("/", Operator::Divide)]) {
                Some(operator) => operator,
                None if self.word("mod") || self.is_condition && self.scanner.eat_spaced("%") => {
                    Operator::Remainder
                }
                None if variable(self.scanner).is_none() && self.scanner.peek() != Some('(') => break,
                None if last != Operator::Multiply => return Err(self.ambiguous("`n/(2n)` or `(n/2)*n`")),
                None => Operator::Multiply,
            };
            product = last.of(product, self.factor()?);
        }
        Ok(product)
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
        if variable(self.scanner).is_some() {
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
        if self.scanner.eat("(") {
            self.scanner.skip_spaces();
            let inner = if self.is_condition { self.either() } else { self.sum() }?;
            self.scanner.skip_spaces();
            if !self.scanner.eat(")") {
                let complaint = self.scanner.blame(start..start + 1, "this bracket is not closed");
                return Err(complaint.mend("add `)` after the expression").into());
            }
            return Ok(inner);
        }
        let Some(letter) = variable(self.scanner) else {
            let complaint = self.scanner.blame_next("a number is missing here");
            let mend = if self.is_condition {
                CONDITIONS
            } else {
                "write a whole number, `n`, or arithmetic such as `2n-1`"
            };
            return Err(complaint.mend(mend).into());
        };
        self.scanner.next_char();
        Ok(if letter == 'n' { Expression::N } else { Expression::K })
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
        ] {
            let mut scanner = Scanner::new(text);
            assert_eq!(quantity(&mut scanner).unwrap().value(5, 3, "it", 1000), Ok(value), "{text}");
            assert!(scanner.is_done(), "{text}");
        }
    }
}
