//! Runs CaDiCaL within a budget of time and memory.

use std::cell::RefCell;
use std::io::Write;
use std::rc::Rc;
use std::sync::mpsc;
use std::thread;

use cadical_sys::{CaDiCal, Learner, Status, Terminator};

use super::lrat::Lrat;
use super::{Case, Found};
use crate::error::{Complaint, Error, Result};
use crate::model::{Cnf, variable};
use crate::run::{Budget, Lease};

/// Rough sizes of the solver's tables, with the copy that it makes to collect garbage. The solver does not
/// report its memory, so the lease rests on these.
const BYTES_A_VARIABLE: usize = 400;
const BYTES_A_CLAUSE: usize = 130;
const BYTES_A_LITERAL: usize = 12;
/// Of n learnt clauses, the solver keeps roughly this many times √n.
const KEPT_CLAUSES: usize = 60;
/// The budget is checked each time that the solver has read this many clauses.
const CLAUSES_A_POLL: usize = 4096;
/// The stack of the thread that writes a proof.
const STACK_BYTES: usize = 16 << 20;

/// This build has the solver.
pub(super) fn require() -> Result<()> {
    Ok(())
}

pub(super) fn solve(cnf: &Cnf, conflicts: Option<u64>, budget: &Budget) -> Result<Found> {
    run(CaDiCal::new(), &[cnf], conflicts, budget)
}

/// Decides the formula, and writes the solver's steps as LRAT. If no placement is found, they are a
/// refutation. With a case, the formula is the part that all cases share.
pub(crate) fn prove(
    cnf: &Cnf,
    case: Option<&mut Case>,
    proof: &mut dyn Write,
    budget: &Budget,
) -> Result<Found> {
    // A tracer must own what it writes to, so the solver gets a thread and a channel.
    let (sender, chunks) = mpsc::sync_channel::<Vec<u8>>(2);
    let budget = &budget.for_team();
    let parts = &Vec::from_iter([cnf].into_iter().chain(case.as_ref().map(|case| case.cnf)));
    let _ids = budget.lease(size_of::<i64>() * parts.iter().map(|part| part.length).sum::<usize>())?;
    let work = move || {
        let lrat = Rc::new(RefCell::new(Lrat::new(cnf.length, case.as_deref(), sender)));
        let mut solver = CaDiCal::new();
        solver.connect_proof_tracer1(Rc::clone(&lrat), true, false);
        let found = run(solver, parts, None, budget);
        case.into_iter().for_each(|case| case.latest = lrat.borrow().latest());
        found
    };
    let unwritable = |error| Error::from(Complaint::new(format!("cannot write the proof: {error}")));
    thread::scope(|scope| {
        let solver = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let solver = solver.map_err(unwritable)?;
        let written = chunks.into_iter().try_for_each(|chunk| proof.write_all(&chunk));
        if written.is_err() {
            budget.abandon();
        }
        let found = solver.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        written.and_then(|()| proof.flush()).map_err(unwritable).and(found)
    })
}

/// Decides the conjunction of some formulas. The first has the slots, and the last has all the variables.
fn run(mut solver: CaDiCal, parts: &[&Cnf], conflicts: Option<u64>, budget: &Budget) -> Result<Found> {
    budget.check()?;
    let (cnf, variables) = (parts[0], parts[parts.len() - 1].variables);
    let clauses =
        parts.iter().map(|part| BYTES_A_CLAUSE * part.length + BYTES_A_LITERAL * part.literals.len());
    let _tables = budget.lease(BYTES_A_VARIABLE * variables as usize + clauses.sum::<usize>())?;
    let monitor = BudgetMonitor {
        budget: budget.clone(),
        lease: budget.lease(0)?,
        clauses: 0,
        bytes: 0,
        failure: None,
    };
    let monitor = Rc::new(RefCell::new(monitor));
    // Most slots are empty, so the solver should try the value false first.
    solver.set("phase", 0);
    // Bounded variable addition is off, since new variables would need proof steps that are not resolutions.
    solver.set("factor", 0);
    solver.resize(variables);
    for (index, clause) in parts.iter().flat_map(|part| part.clauses()).enumerate() {
        if index % CLAUSES_A_POLL == 0 {
            budget.check()?;
        }
        solver.clause6(clause);
    }
    solver.connect_terminator(Rc::clone(&monitor));
    solver.connect_learner(Rc::clone(&monitor));
    if let Some(conflicts) = conflicts {
        solver.limit("conflicts", conflicts.try_into().unwrap_or(i32::MAX));
    }
    match solver.solve() {
        Status::SATISFIABLE => {
            Ok(Found::Placement((0..cnf.slots).filter(|&slot| solver.val(variable(slot)) > 0).collect()))
        }
        Status::UNSATISFIABLE => Ok(Found::Nothing),
        Status::UNKNOWN => monitor.borrow_mut().failure.take().map_or(Ok(Found::Undecided), Err),
    }
}

/// Stops the solver when the time or the memory is spent.
struct BudgetMonitor {
    budget: Budget,
    lease: Lease,
    /// How many clauses have been learnt, and their size together.
    clauses: u64,
    bytes: u64,
    failure: Option<Error>,
}

impl Learner for BudgetMonitor {
    fn learning(&mut self, size: i32) -> bool {
        self.clauses += 1;
        self.bytes += (BYTES_A_CLAUSE + BYTES_A_LITERAL * size as usize) as u64;
        false
    }

    fn learn(&mut self, _: i32) {}
}

impl Terminator for BudgetMonitor {
    fn terminated(&mut self) -> bool {
        if self.failure.is_none() {
            let kept = self.bytes.min(self.bytes / self.clauses.isqrt().max(1) * KEPT_CLAUSES as u64);
            let kept = kept.try_into().unwrap_or(usize::MAX);
            self.failure = self.budget.check().and_then(|()| self.lease.cover(kept)).err();
        }
        self.failure.is_some()
    }
}
