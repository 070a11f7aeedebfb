//! Clauses, and the gates that they are built from, by Tseitin's transformation. A gate's variable is equivalent
//! to its definition, so the slots determine its value and solutions can be counted.

use rustc_hash::FxHashMap;

use super::Slot;
use crate::error::{Complaint, Error, Result};
use crate::run::{Budget, Lease};

/// A variable, from 1, or its negative.
pub(crate) type Literal = i32;

/// The constants. They are simplified away, so no stored clause holds one.
pub(crate) const TRUE: Literal = Literal::MAX;
pub(crate) const FALSE: Literal = -TRUE;

/// The longest formula, counting its literals and the end of each clause.
const MOST_LITERALS: usize = 1 << 24;
/// The bytes of a literal in a growing list, with its share of the table of gates.
const BYTES_A_LITERAL: usize = 12;
/// How many literals are added between two looks at the budget.
const STRIDE: usize = 1 << 12;
/// Up to this many literals exclude each other pair by pair.
const GROUP: usize = 6;

/// The variable that is true when the slot is occupied.
pub(crate) fn variable(slot: Slot) -> Literal {
    slot as Literal + 1
}

/// A formula in conjunctive normal form, whose first variables are the slots. No clause is empty.
pub(crate) struct Cnf {
    pub slots: Slot,
    pub variables: Literal,
    /// The number of clauses.
    pub length: usize,
    /// Each clause ends in 0.
    pub literals: Vec<Literal>,
    lease: Lease,
}

impl Cnf {
    pub fn clauses(&self) -> impl Iterator<Item = &[Literal]> {
        self.literals.split(|&literal| literal == 0).take(self.length)
    }
}

/// A formula that is being built.
pub(crate) struct Clauses<'a> {
    cnf: Cnf,
    /// The gates with two inputs, which rays along one line share.
    gates: FxHashMap<[Literal; 2], Literal>,
    checked: usize,
    budget: &'a Budget,
}

fn too_large() -> Error {
    let cause = format!("the problem is too large for a formula: the limit is {MOST_LITERALS} literals");
    Complaint::new(cause).past_limit()
}

impl<'a> Clauses<'a> {
    /// `constraint_size`, which is at least the number of slots, is how much will be read to build the formula.
    pub fn new(slots: usize, constraint_size: usize, budget: &'a Budget) -> Result<Self> {
        if constraint_size > MOST_LITERALS {
            return Err(too_large());
        }
        let (slots, lease) = (slots as Slot, budget.lease(0)?);
        let cnf = Cnf { slots, variables: slots as Literal, length: 0, literals: Vec::new(), lease };
        Ok(Self { cnf, gates: FxHashMap::default(), checked: 0, budget })
    }

    pub fn finish(self) -> Cnf {
        self.cnf
    }

    pub fn fresh(&mut self) -> Literal {
        self.cnf.variables += 1;
        self.cnf.variables
    }

    pub fn clause(&mut self, literals: &[Literal]) -> Result<()> {
        if literals.contains(&TRUE) {
            return Ok(());
        }
        if literals.iter().all(|&literal| literal == FALSE) {
            // Not every reader of DIMACS takes an empty clause.
            let absurd = self.fresh();
            return self.clause(&[absurd]).and_then(|()| self.clause(&[-absurd]));
        }
        self.cnf.literals.extend(literals.iter().filter(|&&literal| literal != FALSE).chain(&[0]));
        self.cnf.length += 1;
        let size = self.cnf.literals.len();
        if size > MOST_LITERALS {
            return Err(too_large());
        }
        if size >= self.checked {
            self.checked = size + STRIDE;
            self.cnf.lease.cover(BYTES_A_LITERAL * self.checked)?;
            self.budget.check()?;
        }
        Ok(())
    }

    /// A literal that holds when any of these does.
    pub fn any(&mut self, mut inputs: Vec<Literal>) -> Result<Literal> {
        inputs.retain(|&input| input != FALSE);
        match inputs[..] {
            _ if inputs.contains(&TRUE) => Ok(TRUE),
            [] => Ok(FALSE),
            [only] => Ok(only),
            _ => {
                let output = self.fresh();
                inputs.iter().try_for_each(|&input| self.clause(&[-input, output]))?;
                inputs.push(-output);
                self.clause(&inputs).map(|()| output)
            }
        }
    }

    /// As [`Self::any`] for two inputs, but the same inputs always get the same gate.
    pub fn either(&mut self, inputs: [Literal; 2]) -> Result<Literal> {
        if let Some(&output) = self.gates.get(&inputs) {
            return Ok(output);
        }
        let output = self.any(inputs.into())?;
        self.gates.insert(inputs, output);
        Ok(output)
    }

    /// Allows at most one of the inputs, by the commander encoding of Klieber and Kwon (2007). Inputs exclude
    /// each other in pairs within small groups, and the groups' disjunctions, or commanders, do so
    /// recursively. Returns the top commanders, one of which holds exactly when some input does.
    pub fn at_most_one(&mut self, inputs: Vec<Literal>) -> Result<Vec<Literal>> {
        for group in inputs.chunks(GROUP) {
            for (index, &a) in group.iter().enumerate() {
                group[..index].iter().try_for_each(|&b| self.clause(&[-b, -a]))?;
            }
        }
        if inputs.len() <= GROUP {
            return Ok(inputs);
        }
        let commanders = inputs.chunks(GROUP).map(|group| self.any(group.into())).collect::<Result<_>>()?;
        self.at_most_one(commanders)
    }
}
