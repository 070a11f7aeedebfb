//! A sum over the whole board that must lie in a range: of the attacking pairs, or of the weights under the pieces.
//!
//! One decision diagram of it would have a node for every state of the frontier. So its automaton is packed: it
//! keeps the sum so far, and for each term that is partly read, the node of that term's own diagram.

use std::sync::Arc;

use super::{Constraint, Further, Partial, Sort, Substitution};
use crate::algebra::{CompactSort, Degrees, Diagram};
use crate::error::Result;
use crate::model::{
    Automata, BitCursor, Clauses, Condition, FALSE, Literal, Model, Slot, Terms, Transition, bits_for,
};
use crate::run::checkpoint::{Encode, Encoder};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sum {
    terms: Terms,
    range: Degrees,
}

impl Sum {
    fn new(terms: Vec<(Condition, u32)>, range: Degrees) -> Self {
        Self { terms: Terms::new(terms), range }
    }

    pub(super) fn steps_to_ask(&self) -> usize {
        2 * self.terms.steps()
    }

    /// The weight of each slot and the range, if each term is one slot.
    pub(super) fn weights(&self, slots: usize) -> Option<(Vec<u32>, Degrees)> {
        let mut weights = vec![0; slots];
        for (term, weight) in &self.terms.list {
            let Condition::Occupied(slot) = term else { return None };
            weights[*slot as usize] += weight;
        }
        Some((weights, self.range))
    }

    fn has_unit_weights(&self) -> bool {
        self.terms.list.iter().all(|&(_, weight)| weight == 1)
    }

    /// The binary digits of the sum, the lowest first, by Dadda's column compression with full adders.
    fn digits(&self, clauses: &mut Clauses) -> Result<Vec<Literal>> {
        let mut columns = vec![Vec::new(); 2 * u32::BITS as usize];
        for (term, weight) in &self.terms.list {
            let literal = term.literal(clauses)?;
            (0..u32::BITS)
                .filter(|bit| weight >> bit & 1 == 1)
                .for_each(|bit| columns[bit as usize].push(literal));
        }
        let mut digits = Vec::new();
        for bit in 0..u32::BITS as usize {
            let mut column = std::collections::VecDeque::from(std::mem::take(&mut columns[bit]));
            while column.len() > 1 {
                let [a, b, c] = [(); 3].map(|()| column.pop_front().unwrap_or(FALSE));
                let (partial, first_carry) = half_adder(clauses, a, b)?;
                let (sum, second_carry) = half_adder(clauses, partial, c)?;
                column.push_back(sum);
                columns[bit + 1].push(clauses.either([first_carry, second_carry])?);
            }
            digits.push(column.pop_front().unwrap_or(FALSE));
        }
        Ok(digits)
    }
}

/// The sum of two bits, and their carry.
fn half_adder(clauses: &mut Clauses, a: Literal, b: Literal) -> Result<(Literal, Literal)> {
    let (either, both) = (clauses.either([a, b])?, -clauses.either([-a, -b])?);
    Ok((-clauses.either([-either, both])?, both))
}

/// A literal that holds when the number with these binary digits is greater than the bound.
fn exceeds(clauses: &mut Clauses, digits: &[Literal], bound: u32) -> Result<Literal> {
    (0..).zip(digits).try_fold(FALSE, |lower_digits_exceed, (bit, &digit)| {
        let sign = if bound >> bit & 1 == 1 { -1 } else { 1 };
        Ok(sign * clauses.either([sign * digit, sign * lower_digits_exceed])?)
    })
}

impl Encode for Sum {
    fn encode(&self, encoder: &mut Encoder) {
        encoder.object(&[("sum", &self.terms.list), ("range", &self.range)]);
    }
}

impl Constraint for Sum {
    fn sort(&self) -> Sort {
        Sort::Further("attacking pairs or weights are added up")
    }

    fn scope(&self, visit: &mut dyn FnMut(Slot)) {
        self.terms.list.iter().for_each(|(term, _)| term.scope(visit));
    }

    fn neighbourhoods(&self, visit: &mut dyn FnMut(&[Slot])) {
        for (term, _) in &self.terms.list {
            let mut slots = Vec::new();
            term.scope(&mut |slot| slots.push(slot));
            visit(&slots);
        }
    }

    fn holds(&self, is_occupied: &dyn Fn(Slot) -> bool) -> bool {
        self.range.contains(self.terms.sum(is_occupied))
    }

    fn shortfall(&self, is_occupied: &dyn Fn(Slot) -> bool) -> u32 {
        let sum = self.terms.sum(is_occupied);
        self.range.least.saturating_sub(sum).max(sum.saturating_sub(self.range.most))
    }

    fn may_hold(&self, partial: Partial) -> bool {
        let is_placed = |slot| partial.placed.contains(slot);
        let is_sure = |least| self.terms.reach(least, is_placed, |term| !term.may_be(false, partial));
        let may_stand = |slot| is_placed(slot) || partial.free.contains(slot);
        !self.range.most.checked_add(1).is_some_and(is_sure)
            && self.terms.reach(self.range.least, may_stand, |term| term.may_be(true, partial))
    }

    /// Each term comes as often as its weight says, so this suits only small weights.
    fn condition(&self) -> Condition {
        let repeated =
            |(term, weight): &(Condition, u32)| std::iter::repeat_n(term.clone(), *weight as usize);
        Condition::count(self.terms.list.iter().flat_map(repeated).collect(), self.range)
    }

    fn restrict(&self, substitution: &dyn Fn(Slot) -> Substitution, into: &mut Model) {
        let terms = self.terms.list.iter().map(|(term, weight)| (term.substituted(substitution), *weight));
        into.add_sum(terms.collect(), self.range);
    }

    fn clauses(&self, clauses: &mut Clauses) -> Result<()> {
        if self.has_unit_weights() {
            let literal = self.condition().literal(clauses)?;
            return clauses.clause(&[literal]);
        }
        let digits = self.digits(clauses)?;
        let is_too_large = exceeds(clauses, &digits, self.range.most)?;
        clauses.clause(&[-is_too_large])?;
        let Some(too_small) = self.range.least.checked_sub(1) else { return Ok(()) };
        let is_enough = exceeds(clauses, &digits, too_small)?;
        clauses.clause(&[is_enough])
    }

    fn automaton(&self, automata: &mut Automata) -> Result<()> {
        let (mut terms, mut sure) = (Vec::new(), 0);
        for (term, weight) in &self.terms.list {
            match term.diagram(automata)? {
                Diagram::TRUE => sure += weight,
                Diagram::FALSE => {}
                diagram => terms.push((diagram, *weight)),
            }
            automata.check()?;
        }
        let total: u32 = terms.iter().map(|(_, weight)| weight).sum();
        match self.range.after(sure).filter(|range| range.least <= range.most.min(total)) {
            None => automata.require(Diagram::FALSE),
            Some(range) => {
                let steps = steps(terms, range, total, automata)?;
                automata.packed.push(steps);
                Ok(())
            }
        }
    }
}

impl Model {
    /// Adds a sum in normal form, unless it always lies in its range.
    pub(crate) fn add_sum(&mut self, mut terms: Vec<(Condition, u32)>, range: Degrees) {
        let sure = terms
            .iter()
            .filter(|(term, _)| *term == Condition::Constant(true))
            .map(|(_, weight)| weight)
            .sum();
        terms.retain(|(term, weight)| !matches!(term, Condition::Constant(_)) && *weight > 0);
        let range = range.after(sure).unwrap_or(Degrees { least: 1, most: 0 });
        let total: u32 = terms.iter().map(|(_, weight)| weight).sum();
        if range.least > range.most.min(total) {
            self.further.push(Further::Sum(Sum::new(Vec::new(), Degrees::exactly(1))));
        } else if range.least > 0 || range.most < total {
            self.further.push(Further::Sum(Sum::new(terms, range)));
        }
    }
}

/// A term that is partly read. Its state is 0 once it is decided, and otherwise one more than the index of its node.
struct OpenTerm {
    nodes: Vec<Diagram>,
    weight: u32,
    is_new: bool,
}

/// The transition of each turn, for terms that are not constant and weigh `total` together.
fn steps(
    mut terms: Vec<(Diagram, u32)>,
    range: Degrees,
    total: u32,
    automata: &mut Automata,
) -> Result<Vec<Arc<dyn Transition>>> {
    terms.compact_sort_by(Ord::cmp);
    let is_capped = range.most < total;
    let greatest = if is_capped { range.most } else { range.least };
    let (mut waiting, mut open, mut undecided) = (terms.into_iter().peekable(), Vec::new(), total);
    let (mut steps, mut sum_bits) = (Vec::<Arc<dyn Transition>>::new(), 0);
    for turn in 0..automata.len() as u32 {
        let beginning = std::iter::from_fn(|| waiting.next_if(|(diagram, _)| diagram.first == turn));
        open.extend(beginning.map(|(diagram, weight)| OpenTerm {
            nodes: vec![diagram],
            weight,
            is_new: true,
        }));
        let terms: Vec<TermStep> = open.iter_mut().map(|term| term.advance(turn, automata)).collect();
        undecided -= open.extract_if(.., |term| term.nodes.is_empty()).map(|term| term.weight).sum::<u32>();
        automata.diagrams.work += terms.iter().map(|term| term.next.len()).sum::<usize>();
        automata.check()?;
        let bits = [sum_bits, if undecided == 0 { 0 } else { bits_for(greatest as usize + 1) }];
        // Once every term is decided and the sum has been judged, nothing is left to do.
        let least = if terms.is_empty() { 0 } else { range.least.saturating_sub(undecided) };
        steps.push(Arc::new(Step { terms, bits, least, greatest, is_capped }));
        sum_bits = bits[1];
    }
    Ok(steps)
}

impl OpenTerm {
    fn advance(&mut self, turn: u32, automata: &Automata) -> TermStep {
        let cofactors: Vec<_> =
            self.nodes.iter().map(|&node| automata.diagrams.cofactors(node, turn)).collect();
        let old_bits = if self.is_new { 0 } else { bits_for(self.nodes.len() + 1) };
        self.nodes = cofactors.iter().flatten().copied().filter(|node| !node.is_constant()).collect();
        self.nodes.compact_sort_by(Ord::cmp);
        self.nodes.dedup();
        let outcome = |node: Diagram| match self.nodes.binary_search(&node) {
            Ok(index) => [index as u32 + 1, 0],
            Err(_) => [0, if node == Diagram::TRUE { self.weight } else { 0 }],
        };
        let decided = (!std::mem::take(&mut self.is_new)).then_some([[0; 2]; 2]);
        let next = decided.into_iter().chain(cofactors.into_iter().map(|nodes| nodes.map(outcome))).collect();
        TermStep { bits: [old_bits, bits_for(self.nodes.len() + 1)], next }
    }
}

/// What one term does in one turn.
struct TermStep {
    /// The bits of its state before and after.
    bits: [usize; 2],
    /// For each state, if the slot is empty and if it is occupied: the next state, and what the sum gains.
    next: Vec<[[u32; 2]; 2]>,
}

struct Step {
    terms: Vec<TermStep>,
    /// The bits of the sum before and after.
    bits: [usize; 2],
    /// A smaller sum can no longer reach the range.
    least: u32,
    /// A larger sum is rejected if the range is capped, and is otherwise as good as this.
    greatest: u32,
    is_capped: bool,
}

impl Transition for Step {
    fn bits(&self) -> usize {
        self.bits[1] + self.terms.iter().map(|term| term.bits[1]).sum::<usize>()
    }

    fn marks(&self) -> Vec<u64> {
        let mut marks = vec![self.least.into(), self.greatest.into(), self.is_capped.into()];
        marks.extend(self.bits.map(|bits| bits as u64));
        for TermStep { bits, next } in &self.terms {
            marks.extend([bits[0], bits[1], next.len()].map(|number| number as u64));
            marks.extend(next.iter().flatten().flatten().map(|&number| u64::from(number)));
        }
        marks
    }

    fn step(&self, mut old: BitCursor<&[u64]>, is_occupied: bool, mut new: BitCursor<&mut [u64]>) -> bool {
        let mut sum = 0;
        for TermStep { bits, next } in &self.terms {
            let [state, gain] = next[old.read(bits[0]) as usize][usize::from(is_occupied)];
            new.write(bits[1], state);
            sum += gain;
        }
        sum += old.read(self.bits[0]);
        new.write(self.bits[1], sum.min(self.greatest));
        sum >= self.least && (sum <= self.greatest || !self.is_capped)
    }
}
