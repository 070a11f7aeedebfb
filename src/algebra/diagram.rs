//! Reduced ordered binary decision diagrams (Bryant, "Graph-based algorithms for Boolean function
//! manipulation", 1986). A diagram is the minimal automaton of a Boolean function that reads the variables in
//! order, so two diagrams are equal exactly when their functions are.
//!
//! A node stores its variables relative to its first. Functions that differ only by a shift therefore share all
//! their nodes, and a long strip needs no more of them than a short one.

use rustc_hash::FxHashMap;

use super::{CompactSort, Degrees};

/// The operations recurse once for each variable, and give up at this depth to spare the stack.
const DEEPEST: usize = 4000;
/// The memory of a node or a remembered result, with its share of a hash table. A rough value.
const BYTES_PER_ENTRY: usize = 112;

/// Assignments that repeat with the period 64, from dense to sparse. Any would do.
const SAMPLES: [u64; 4] = [0x6a09_e667_f3bc_c908, 0x0812_4021_8804_1140, 0x0000_2000_0400_0021, 1];

/// A Boolean function of numbered variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Diagram {
    /// The first variable that the function depends on. It is `u32::MAX` for a constant.
    pub first: u32,
    shape: u32,
}

impl Diagram {
    pub const FALSE: Self = Self { first: u32::MAX, shape: 0 };
    pub const TRUE: Self = Self { first: u32::MAX, shape: 1 };

    pub fn constant(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }

    pub fn is_constant(self) -> bool {
        self.first == u32::MAX
    }

    /// The same function of variables whose numbers are lower by `shift`.
    pub fn lowered(self, shift: u32) -> Self {
        if self.is_constant() { self } else { Self { first: self.first - shift, ..self } }
    }

    fn raised(self, shift: u32) -> Self {
        if self.is_constant() { self } else { Self { first: self.first + shift, ..self } }
    }
}

/// The nodes of some diagrams, with the results of the operations on them.
pub(crate) struct Diagrams {
    /// For each shape, its two cofactors when its first variable has the number 0.
    shapes: Vec<[Diagram; 2]>,
    /// For each shape, its values under every shift of each of the [`SAMPLES`], one in each bit.
    signatures: Vec<[u64; 4]>,
    /// For each shape, the share of all assignments that make it false, and that make it true. Each is precise
    /// where it is small.
    shares: Vec<[f64; 2]>,
    numbers: FxHashMap<[Diagram; 2], u32>,
    choices: FxHashMap<[Diagram; 3], Diagram>,
    implications: FxHashMap<[Diagram; 2], bool>,
    depth: usize,
    /// The number of operations so far.
    pub work: usize,
    /// Once [`Self::work`] passes this, all results are meaningless.
    pub most_work: usize,
}

impl Diagrams {
    pub fn new(most_work: usize) -> Self {
        Self {
            shapes: vec![[Diagram::FALSE; 2], [Diagram::TRUE; 2]],
            signatures: vec![[0; 4], [u64::MAX; 4]],
            shares: vec![[1.0, 0.0], [0.0, 1.0]],
            numbers: FxHashMap::default(),
            choices: FxHashMap::default(),
            implications: FxHashMap::default(),
            depth: 0,
            work: 0,
            most_work,
        }
    }

    /// Whether an operation has given up. The caller must ask before it uses any result.
    pub fn has_given_up(&self) -> bool {
        self.work > self.most_work
    }

    pub fn bytes(&self) -> usize {
        BYTES_PER_ENTRY * (self.shapes.len() + self.choices.len() + self.implications.len())
    }

    /// What is left of a function when a variable is false, and when it is true. The variable must not come
    /// after the function's first.
    pub fn cofactors(&self, function: Diagram, variable: u32) -> [Diagram; 2] {
        if function.first != variable {
            return [function; 2];
        }
        self.shapes[function.shape as usize].map(|cofactor| cofactor.raised(variable))
    }

    /// Whether a function depends on at most one variable.
    pub fn is_literal(&self, function: Diagram) -> bool {
        self.shapes[function.shape as usize].iter().all(|cofactor| cofactor.is_constant())
    }

    /// The function with these cofactors, which must depend only on later variables.
    pub fn node(&mut self, variable: u32, cofactors: [Diagram; 2]) -> Diagram {
        self.work += 1;
        if cofactors[0] == cofactors[1] {
            return cofactors[0];
        }
        let shape = cofactors.map(|cofactor| cofactor.lowered(variable));
        let number = *self.numbers.entry(shape).or_insert(self.shapes.len() as u32);
        if number as usize == self.shapes.len() {
            let [if_false, if_true] = shape.map(|cofactor| self.signature(cofactor));
            self.signatures
                .push(std::array::from_fn(|at| if_true[at] & SAMPLES[at] | if_false[at] & !SAMPLES[at]));
            let [if_false, if_true] = shape.map(|cofactor| self.shares[cofactor.shape as usize]);
            self.shares.push([0, 1].map(|value| (if_false[value] + if_true[value]) / 2.0));
            self.shapes.push(shape);
        }
        Diagram { first: variable, shape: number }
    }

    fn signature(&self, function: Diagram) -> [u64; 4] {
        self.signatures[function.shape as usize].map(|values| values.rotate_right(function.first))
    }

    /// The function that holds when any of these variables does.
    pub fn any(&mut self, mut variables: Vec<u32>) -> Diagram {
        variables.sort_unstable();
        variables.dedup();
        variables.iter().rfold(Diagram::FALSE, |rest, &variable| self.node(variable, [rest, Diagram::TRUE]))
    }

    /// The function that is `then` where `condition` holds, and `otherwise` elsewhere.
    pub fn choice(&mut self, condition: Diagram, then: Diagram, otherwise: Diagram) -> Diagram {
        match [condition, then, otherwise] {
            [Diagram::TRUE, ..] => return then,
            [Diagram::FALSE, ..] => return otherwise,
            [_, Diagram::TRUE, Diagram::FALSE] => return condition,
            _ if then == otherwise || !self.may_recurse() => return then,
            _ => {}
        }
        let first = condition.first.min(then.first).min(otherwise.first);
        let operands = [condition, then, otherwise].map(|function| function.lowered(first));
        if let Some(known) = self.choices.get(&operands) {
            return known.raised(first);
        }
        let [condition, then, otherwise] = operands.map(|function| self.cofactors(function, 0));
        self.depth += 1;
        let if_false = self.choice(condition[0], then[0], otherwise[0]);
        let if_true = self.choice(condition[1], then[1], otherwise[1]);
        self.depth -= 1;
        let result = self.node(0, [if_false, if_true]);
        self.choices.insert(operands, result);
        result.raised(first)
    }

    /// The function that holds when the number of true `terms` lies in a range.
    pub fn count_within(&mut self, mut terms: Vec<Diagram>, range: Degrees) -> Diagram {
        terms.compact_sort_by_key(|term| term.first);
        // All counts from the last one on have the same outcome.
        let last = if (range.most as usize) < terms.len() { range.most + 1 } else { range.least };
        let last = last.min(terms.len() as u32);
        // Entry i is the condition on the terms so far, given that i of the others are true.
        let mut rest: Vec<_> = (0..=last).map(|count| Diagram::constant(range.contains(count))).collect();
        for &term in terms.iter().rev() {
            if self.has_given_up() {
                break;
            }
            for count in 0..last as usize {
                rest[count] = self.choice(term, rest[count + 1], rest[count]);
            }
            self.work += last as usize;
        }
        rest[0]
    }

    /// Whether the conclusion is shown to hold wherever the premise does. An implication is missed if its proof
    /// would recurse too deeply, or if the two functions differ on too few assignments for a float to tell.
    pub fn implies(&mut self, premise: Diagram, conclusion: Diagram) -> bool {
        if premise == conclusion || premise == Diagram::FALSE || conclusion == Diagram::TRUE {
            return true;
        }
        // Most pairs fail at a glance: the premise is true no less often, or a sample is a counterexample.
        let [own, other] = [premise, conclusion].map(|function| self.shares[function.shape as usize]);
        if own[1] >= other[1] && own[0] <= other[0] {
            return false;
        }
        let is_refuted = self
            .signature(premise)
            .iter()
            .zip(self.signature(conclusion))
            .any(|(own, other)| own & !other != 0);
        if is_refuted
            || premise.is_constant()
            || conclusion.is_constant()
            || self.depth >= DEEPEST
            || !self.may_recurse()
        {
            return false;
        }
        let first = premise.first.min(conclusion.first);
        let operands = [premise, conclusion].map(|function| function.lowered(first));
        if let Some(&known) = self.implications.get(&operands) {
            return known;
        }
        let [premise, conclusion] = operands.map(|function| self.cofactors(function, 0));
        self.depth += 1;
        let result = self.implies(premise[0], conclusion[0]) && self.implies(premise[1], conclusion[1]);
        self.depth -= 1;
        self.implications.insert(operands, result);
        result
    }

    fn may_recurse(&mut self) -> bool {
        self.work += 1;
        if self.depth >= DEEPEST {
            self.most_work = 0;
        }
        !self.has_given_up()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(diagrams: &Diagrams, function: Diagram, bits: u32) -> bool {
        let read =
            |function, variable| diagrams.cofactors(function, variable)[(bits >> variable & 1) as usize];
        (0..8).fold(function, read) == Diagram::TRUE
    }

    #[test]
    fn a_count_of_overlapping_terms_has_its_truth_table() {
        let mut diagrams = Diagrams::new(usize::MAX);
        let sets = [vec![5, 0], vec![1, 2, 5], vec![3], vec![3], vec![7, 4], vec![]];
        let terms: Vec<_> = sets.iter().map(|set| diagrams.any(set.clone())).collect();
        for (least, most) in (0..8).flat_map(|least| (0..8).map(move |most| (least, most))) {
            let function = diagrams.count_within(terms.clone(), Degrees { least, most });
            for bits in 0..256 {
                let count = sets.iter().filter(|set| set.iter().any(|bit| bits >> bit & 1 == 1)).count();
                assert_eq!(value(&diagrams, function, bits), (least..=most).contains(&(count as u32)));
            }
            let wider = diagrams.count_within(terms.clone(), Degrees { least: 1, most: 3 });
            let implies =
                (0..256).all(|bits| value(&diagrams, function, bits) <= value(&diagrams, wider, bits));
            assert_eq!(diagrams.implies(function, wider), implies);
        }
    }

    #[test]
    fn a_shifted_function_takes_no_more_memory() {
        let mut diagrams = Diagrams::new(usize::MAX);
        let near = diagrams.any(vec![0, 3, 4]);
        let bytes = diagrams.bytes();
        assert_eq!(diagrams.any(vec![100, 103, 104]).lowered(100), near);
        assert_eq!(diagrams.bytes(), bytes);
    }
}
