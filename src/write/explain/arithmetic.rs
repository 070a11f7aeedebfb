//! The polynomials and equations of a decomposition. Every answer that is shown passes through here, so this is
//! where a worksheet gets its blanks.

use num_bigint::BigUint;
use serde::Serialize;

use super::notation::{Notation, abridged};
use crate::algebra::{Polynomial, Powers};
use crate::error::Result;
use crate::question::{Branch, Explanation, Node, Rectangle, Step};
use crate::read::Variables;

/// A polynomial with more characters than this loses its middle terms.
pub(crate) const LONGEST_POLYNOMIAL: usize = 200;

/// A chain of equal expressions.
#[derive(Serialize)]
pub(crate) struct Equation {
    pub left: String,
    pub sides: Vec<String>,
}

pub(crate) struct Arithmetic<'a> {
    explanation: &'a Explanation,
    notation: Notation,
    /// The variable of each kind.
    variables: Vec<String>,
    /// The full text of each node's polynomial.
    expansions: Vec<String>,
    /// The same as a product, for each node that has factors.
    products: Vec<Option<String>>,
}

impl Explanation {
    /// The line that ends the text: the polynomial as `poly` writes it, or on a worksheet a blank for it.
    ///
    /// # Errors
    /// The variables are not one for each kind.
    pub fn last_line(&self, variables: &Variables) -> Result<String> {
        let answer = self.polynomial.write(variables, Notation::Plain.format())?;
        Ok(if self.is_worksheet { format!("C(B) = {}", Notation::Plain.blank()) } else { answer })
    }
}

impl<'a> Arithmetic<'a> {
    pub fn new(explanation: &'a Explanation, variables: &Variables, notation: Notation) -> Result<Self> {
        let write = |polynomial: &Polynomial| polynomial.write(variables, notation.format());
        let kinds = explanation.problem.army.len();
        // The zero polynomial has no terms to check the variables against, so a constant is checked too.
        write(&Polynomial::monomial(vec![0; kinds], 1u8))?;
        let variable = |kind| {
            let powers: Powers = (0..kinds).map(|other| u32::from(other == kind)).collect();
            write(&Polynomial::monomial(powers, 1u8))
        };
        let factor = |(factor, power): &(Polynomial, u32)| -> Result<String> {
            Ok(notation.power(&format!("({})", write(factor)?), *power))
        };
        let product = |node: &Node| {
            (!node.factors.is_empty()).then(|| node.factors.iter().map(factor).collect()).transpose()
        };
        Ok(Self {
            explanation,
            notation,
            variables: (0..kinds).map(variable).collect::<Result<_>>()?,
            expansions: explanation
                .nodes
                .iter()
                .map(|node| write(&node.polynomial))
                .collect::<Result<_>>()?,
            products: explanation.nodes.iter().map(product).collect::<Result<_>>()?,
        })
    }

    pub fn variables(&self) -> &[String] {
        &self.variables
    }

    /// The name of a board's polynomial.
    pub fn symbol(&self, node: usize) -> String {
        format!("C({})", self.notation.board(node))
    }

    /// A board's polynomial in about `room` characters, left in factors if it has them.
    pub fn polynomial(&self, node: usize, room: usize) -> String {
        match self.product(node, room) {
            _ if self.explanation.is_worksheet => self.notation.blank().to_owned(),
            Some(product) => product,
            None => abridged(&self.expansions[node], room, self.notation),
        }
    }

    fn product(&self, node: usize, room: usize) -> Option<String> {
        self.products[node].clone().filter(|product| product.len() <= room)
    }

    fn expansion(&self, node: usize) -> String {
        abridged(&self.expansions[node], LONGEST_POLYNOMIAL, self.notation)
    }

    /// Whether some polynomial is shown without its middle terms.
    pub(super) fn abridges(&self) -> bool {
        !self.explanation.is_worksheet
            && (0..self.expansions.len()).any(|node| self.expansion(node).contains(self.notation.ellipsis()))
    }

    /// The equations of the inner boards, from the leaves up.
    pub fn sums(&self) -> Vec<Equation> {
        let nodes = &self.explanation.nodes;
        let mut equations = Vec::new();
        for &index in &self.explanation.sums {
            let Step::Forbidden(rectangle) = nodes[index].step else {
                equations.push(self.sum(index));
                continue;
            };
            // The rook numbers are the coefficients, so factors that were read off are multiplied out here.
            let forbidden = nodes[index].branches[0].node;
            if nodes[forbidden].branches.is_empty() {
                equations.push(self.leaf(forbidden));
            }
            equations.extend(self.inclusion_exclusion(index, rectangle));
        }
        equations
    }

    /// The equations of the leaves that [`Self::sums`] leaves out, for a page that has none under its boards.
    pub fn leaves(&self) -> Vec<Equation> {
        let nodes = &self.explanation.nodes;
        let is_in_sums = |leaf: usize| {
            nodes.iter().any(|node| matches!(node.step, Step::Forbidden(_)) && node.branches[0].node == leaf)
        };
        let leaves = (1..nodes.len()).filter(|&index| nodes[index].branches.is_empty() && !is_in_sums(index));
        leaves.map(|index| self.leaf(index)).collect()
    }

    /// As [`Self::sums`], but the last equation is always that of the first board, and ends in the whole answer.
    pub fn sums_to_answer(&self) -> Vec<Equation> {
        let mut equations = self.sums();
        if equations.is_empty() {
            equations.push(self.leaf(0));
        }
        let last = equations.last_mut().and_then(|equation| equation.sides.last_mut());
        if let Some(last) = last.filter(|_| !self.explanation.is_worksheet) {
            last.clone_from(&self.expansions[0]);
        }
        equations
    }

    /// An equation whose right side is first a formula, if it has one, and then the working or a blank.
    fn equation(&self, left: String, formula: Option<String>, working: Vec<String>) -> Equation {
        let working =
            if self.explanation.is_worksheet { vec![self.notation.blank().into()] } else { working };
        let mut sides: Vec<String> = formula.into_iter().chain(working).collect();
        sides.dedup();
        Equation { left, sides }
    }

    fn leaf(&self, index: usize) -> Equation {
        let working = vec![self.polynomial(index, LONGEST_POLYNOMIAL), self.expansion(index)];
        self.equation(self.symbol(index), None, working)
    }

    /// A board's equation: with the boards named, with their polynomials written in, and multiplied out.
    fn sum(&self, index: usize) -> Equation {
        let (node, notation) = (&self.explanation.nodes[index], self.notation);
        let side = |board: &dyn Fn(&Branch) -> String| {
            let term = |branch| self.pieces(branch) + &notation.power(&board(branch), branch.copies);
            let terms: Vec<_> = node.branches.iter().map(term).collect();
            let side = terms.join(if node.step == Step::Blocks { notation.times() } else { " + " });
            if node.drops_terms() { format!("[{side}]") } else { side }
        };
        let expanded = |branch: &Branch| match self.expansion(branch.node) {
            term if branch.copies == 1 && !term.contains('+') => term,
            sum => format!("({sum})"),
        };
        let factored =
            |branch: &Branch| self.product(branch.node, LONGEST_POLYNOMIAL).unwrap_or(expanded(branch));
        let mut working = match self.product(index, LONGEST_POLYNOMIAL) {
            Some(product) => vec![product],
            None if node.step == Step::Blocks => vec![side(&expanded)],
            None => vec![side(&factored), side(&expanded)],
        };
        working.push(self.expansion(index));
        self.equation(self.symbol(index), Some(side(&|branch| self.symbol(branch.node))), working)
    }

    /// The product of the variables of the pieces that a branch places, with a dot after each factor.
    fn pieces(&self, branch: &Branch) -> String {
        let power = |(kind, name): (usize, &String)| {
            let pieces = branch.placed.iter().filter(|man| man.kind == kind).count() as u32;
            (pieces > 0).then(|| self.notation.power(name, pieces) + self.notation.times())
        };
        self.variables.iter().enumerate().filter_map(power).collect()
    }

    /// An equation for each wanted number of rooks, and then the board's own.
    fn inclusion_exclusion(&self, index: usize, rectangle: Rectangle) -> Vec<Equation> {
        let (node, notation) = (&self.explanation.nodes[index], self.notation);
        let numbers = rectangle.numbers(&node.wanted);
        let is_single = numbers.start() == numbers.end();
        let name = |rooks| if is_single { "N".to_owned() } else { notation.indexed('N', rooks) };
        let term = |rooks| match rooks {
            0 => name(0),
            _ => name(rooks) + notation.times() + &notation.power(&self.variables[rectangle.kind], rooks),
        };
        let formula = numbers.clone().map(term).collect::<Vec<_>>().join(" + ");
        let own = self.equation(self.symbol(index), Some(formula), vec![self.expansion(index)]);
        numbers.map(|rooks| self.avoiding(node, rectangle, rooks, name(rooks))).chain([own]).collect()
    }

    /// The alternating sum for so many rooks: in symbols, with the rook numbers written in, and term by term.
    fn avoiding(&self, node: &Node, rectangle: Rectangle, rooks: u32, name: String) -> Equation {
        let (forbidden, times) = (&self.explanation.nodes[node.branches[0].node], self.notation.times());
        let coefficient =
            |node: &Node, rooks| node.polynomial.coefficient(&rectangle.powers(rooks, node.wanted.len()));
        // A worksheet keeps the terms that vanish, or it would tell how many rooks the forbidden board holds.
        let is_shown =
            |&hits: &u32| self.explanation.is_worksheet || coefficient(forbidden, hits) != BigUint::ZERO;
        let alternating = |term: &dyn Fn(u32) -> String| {
            let sign = |hits| ["", " - ", " + "][if hits == 0 { 0 } else { 2 - hits as usize % 2 }];
            (0..=rooks).take_while(is_shown).map(|hits| format!("{}{}", sign(hits), term(hits))).collect()
        };
        let [short, long] = rectangle.sides();
        let completions = |hits: u32| {
            let [short, long, rooks] = [short, long, rooks].map(|number| number - hits);
            match (rooks == short, short == long) {
                (true, true) => format!("{rooks}!"),
                (true, false) => format!("P({long},{rooks})"),
                (false, _) => format!("C({short},{rooks}){times}P({long},{rooks})"),
            }
        };
        let with = |rook_number: &dyn Fn(u32) -> String| -> String {
            alternating(&|hits| match hits {
                0 => completions(0),
                _ => format!("{}{times}{}", rook_number(hits), completions(hits)),
            })
        };
        let working = vec![
            with(&|hits| coefficient(forbidden, hits).to_string()),
            alternating(&|hits| {
                (coefficient(forbidden, hits) * rectangle.completions(hits, rooks)).to_string()
            }),
            coefficient(node, rooks).to_string(),
        ];
        self.equation(name, Some(with(&|hits| self.notation.indexed('r', hits))), working)
    }
}
