//! Decides a program by depth-first branch and bound on its linear relaxation, on all threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::branching::{Brancher, Outcome};
use super::program::Program;
use super::residual::Node;
use crate::engine::Found;
use crate::engine::simd::Simd;
use crate::error::Result;
use crate::model::Slot;
use crate::run::{Budget, Lease};

/// The memory that a thread needs for each slot and each row, and that a node needs. Rough, hand-set values.
const THREAD_BYTES: usize = 300;
const NODE_BYTES: usize = 3;

pub(super) struct TreeSearch {
    shared: Mutex<Shared>,
    simd: Simd,
    /// By how many pieces the bound of the root falls short of the limit.
    pub slack: f64,
    /// The steps of the busiest thread.
    pub steps: u64,
}

struct Shared {
    /// The open nodes that no thread holds.
    stack: Vec<Node>,
    /// The number of nodes that threads hold. A node is always either here or on the stack, until it is refuted.
    held: usize,
    /// The part of the tree that is refuted, if each child is half of its parent.
    progress: f64,
    found: Option<Vec<Slot>>,
    idle: Vec<Brancher>,
    lease: Lease,
}

impl TreeSearch {
    pub fn new(program: &Program, simd: Simd, budget: &Budget) -> Result<Self> {
        let lease = budget.lease(THREAD_BYTES * (program.slots + program.rows.len()))?;
        let mut brancher = Brancher::new(program, simd);
        let (root, slack) = brancher.root(program);
        let (stack, steps) = (Vec::from_iter((slack >= 0.0).then_some(root)), brancher.steps);
        let shared = Shared { stack, held: 0, progress: 0.0, found: None, idle: vec![brancher], lease };
        Ok(Self { shared: Mutex::new(shared), simd, slack, steps })
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A rough estimate of the steps of the whole search.
    pub fn estimate(&self) -> f64 {
        self.steps as f64 / self.shared().progress
    }

    /// Searches on for about so many steps on each thread.
    pub fn run(&mut self, program: &Program, steps: u64, budget: &Budget) -> Result<Found> {
        let (size, threads) = (program.slots + program.rows.len(), budget.threads());
        let spent = budget.team(threads, threads, |budget, _| {
            let idle = self.shared().idle.pop();
            let mut brancher = idle.unwrap_or_else(|| Brancher::new(program, self.simd));
            brancher.steps = 0;
            while brancher.steps < steps && self.visit(program, &mut brancher) {
                let mut shared = self.shared();
                let bytes = threads * THREAD_BYTES + NODE_BYTES * shared.stack.len();
                shared.lease.cover(bytes.saturating_mul(size))?;
                drop(shared);
                budget.check()?;
            }
            let spent = brancher.steps;
            self.shared().idle.push(brancher);
            Ok(spent)
        })?;
        self.steps += spent.into_iter().max().unwrap_or(0);
        let shared = self.shared();
        let is_over = shared.stack.is_empty() && shared.held == 0;
        Ok(shared
            .found
            .clone()
            .map_or(if is_over { Found::Nothing } else { Found::Undecided }, Found::Placement))
    }

    /// Visits one node, if there is one to take. Returns false once the search is over.
    fn visit(&self, program: &Program, brancher: &mut Brancher) -> bool {
        let mut shared = self.shared();
        let Some(mut node) = shared.stack.pop() else {
            let may_go_on = shared.held > 0 && shared.found.is_none();
            drop(shared);
            std::thread::yield_now();
            return may_go_on;
        };
        shared.held += 1;
        drop(shared);
        let outcome = brancher.visit(program, &mut node);
        let mut shared = self.shared();
        shared.held -= 1;
        match outcome {
            Outcome::Refuted => shared.progress += 0.5f64.powi(node.depth),
            Outcome::Solved(slots) => shared.found = Some(slots),
            Outcome::Tightened => shared.stack.push(node),
            Outcome::Branched(other) => shared.stack.extend([other, node]),
        }
        shared.found.is_none()
    }
}
