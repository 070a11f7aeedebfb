//! Depth-first traversal of the search tree, and Knuth's estimate of its size ("Estimating the efficiency of
//! backtrack programs", 1975). The stack is explicit, so the search can pause at a placement or after some
//! steps.

use std::cmp::Ordering;
use std::sync::Arc;

use rand::Rng;

use super::branch::Brancher;
use super::node::Node;
use super::tables::Tables;
use crate::algebra::Random;
use crate::engine::enumerator::{Enumerator, Listed, compare_paths};
use crate::engine::orbits::Start;
use crate::engine::simd::{Isa, with_isa};
use crate::engine::survey::ASTRONOMICAL;
use crate::engine::vector::Vectors;
use crate::error::{Complaint, Error, Result};
use crate::model::{Bitset, Model, Slot, Sort};
use crate::run::{Budget, Lease, Poller};

// These limits are rough hand-set values.

/// A listing pauses after so many steps without a placement, so that its caller can try something else.
const LISTING_STEPS: u64 = 10_000_000;
/// An estimate makes from the fewest to the most probes, and stops between them once it has spent its steps.
const FEWEST_PROBES: usize = 3;
const MOST_PROBES: usize = 100;
const PROBING_STEPS: u64 = 3_000_000;
/// Where a slot is either placed or barred, a probe places it with a chance between these two.
const PLACING_CHANCE: (f64, f64) = (0.01, 0.5);

/// One thread's position in the search tree.
pub(in crate::engine) struct DepthFirst {
    tables: Arc<Tables>,
    /// The path from the root. Nodes past `depth` are kept only for their allocations.
    nodes: Vec<Node>,
    depth: usize,
    /// Whether the node at `depth` is yet to be examined.
    is_fresh: bool,
    /// The slots placed on the path, in order and as a set.
    placed: Vec<Slot>,
    is_placed: Bitset,
    /// The power of each kind's variable that the placed slots weigh.
    powers: Vec<u32>,
    brancher: Brancher,
    lease: Lease,
}

impl DepthFirst {
    /// A search through all the placements that contain the `given` slots.
    pub fn listing(model: Model, given: &[Slot], budget: &Budget) -> Result<Self> {
        let tables = Tables::of(model, budget).map_err(|error| match error {
            Error::Limit(complaint) => Complaint::new(format!(
                "the problem is too large to list under these rules: {}",
                complaint.cause
            ))
            .past_limit(),
            other => other,
        })?;
        Self::new(Arc::new(tables), given, budget)
    }

    pub(super) fn new(tables: Arc<Tables>, given: &[Slot], budget: &Budget) -> Result<Self> {
        let slots = 64 * tables.adjacency.words;
        let mut free = Bitset::of(slots, tables.model.slots());
        let mut search = Self {
            nodes: vec![Node::default()],
            depth: 0,
            is_fresh: true,
            placed: Vec::new(),
            is_placed: Bitset::of(slots, []),
            powers: Vec::new(),
            brancher: Brancher::default(),
            lease: budget.lease(0)?,
            tables,
        };
        let is_independent = given.iter().all(|&slot| {
            let is_free = free.contains(slot);
            free.subtract(search.tables.adjacency.barred_by(slot));
            is_free
        });
        search.begin(given, free);
        search.is_fresh = is_independent;
        Ok(search)
    }

    /// Allows the reductions that skip some placements, but leave at least one if there is any.
    pub(super) fn for_feasibility(mut self) -> Self {
        let Tables { model, checks_leaves, is_capped, .. } = &*self.tables;
        let is_covering = model.constraints().all(|(sort, _)| matches!(sort, Sort::Cover | Sort::Score));
        self.brancher.skips_dominated = is_covering && !checks_leaves && !is_capped;
        self.brancher.places_isolated =
            model.has_only_conflicts() && !self.tables.has_orbits && model.kinds().len() > 1;
        self
    }

    /// Moves to the root of one unit.
    pub(super) fn start(&mut self, start: &Start) {
        self.begin(&start.placed, start.free(&self.tables.model, &self.tables.adjacency));
    }

    fn begin(&mut self, placed: &[Slot], mut free: Bitset) {
        let tables = &*self.tables;
        free.0.resize(tables.adjacency.words, 0);
        let weights = std::mem::take(&mut self.nodes[0].weights);
        (self.nodes[0], self.depth, self.is_fresh) = (Node::root(tables, free, weights), 0, true);
        (self.placed, self.powers) = (Vec::new(), tables.model.powers(placed));
        self.is_placed.0.fill(0);
        for &slot in placed {
            self.nodes[0].place(tables, &self.placed, slot);
            self.placed.push(slot);
            self.is_placed.insert(slot);
            tables.quotas.place(slot, &self.is_placed, &mut self.nodes[0], &mut self.brancher.steps);
        }
    }

    /// The monomial of the placement that was found last.
    pub(super) fn powers(&self) -> &[u32] {
        &self.powers
    }

    /// Whether the placement that was found last has this slot.
    pub(super) fn has(&self, slot: Slot) -> bool {
        self.is_placed.contains(slot)
    }

    /// Searches on to the next placement, and pauses after about `step_limit` steps.
    pub(super) fn advance(&mut self, step_limit: u64, budget: &Budget) -> Result<Listed> {
        with_isa!(self.tables.simd, isa => isa.run(#[inline(always)] || self.search(isa, step_limit, budget)))
    }

    #[inline(always)]
    fn search(&mut self, isa: impl Vectors, step_limit: u64, budget: &Budget) -> Result<Listed> {
        let (mut poller, end) = (Poller::new(budget), self.steps().saturating_add(step_limit));
        loop {
            if std::mem::take(&mut self.is_fresh) {
                let before = self.steps();
                let is_leaf = self.brancher.examine(
                    isa,
                    &self.tables,
                    &mut self.nodes[self.depth],
                    &self.powers,
                    &self.is_placed,
                );
                if is_leaf
                    && (!self.tables.checks_leaves
                        || self.tables.model.others_hold(|slot| self.is_placed.contains(slot)))
                {
                    return budget.check().map(|()| Listed::Placement);
                }
                // A leaf that gets here has failed its check, which reads the whole model.
                self.brancher.steps += if is_leaf { self.tables.check_steps as u64 } else { 0 };
                poller.record((self.steps() - before) as usize)?;
                if self.steps() >= end {
                    return Ok(Listed::NotYet);
                }
            }
            if !self.descend()? && !self.ascend() {
                return Ok(Listed::NoMore);
            }
        }
    }

    /// Goes to the next child, if there is one. This needs no special instructions, so it is compiled once.
    #[inline(never)]
    fn descend(&mut self) -> Result<bool> {
        let Some(choice) = self.nodes[self.depth].next_choice() else { return Ok(false) };
        if self.nodes.len() == self.depth + 1 {
            self.lease.grow(2 * self.nodes[self.depth].bytes())?;
            self.nodes.push(Node::default());
        }
        let [parent, child, ..] = &mut self.nodes[self.depth..] else { unreachable!("the child has room") };
        child.inherit(parent);
        if let Some(slot) = choice {
            child.place(&self.tables, &self.placed, slot);
            self.placed.push(slot);
            self.is_placed.insert(slot);
            if !self.tables.quotas.is_empty() {
                self.tables.quotas.place(slot, &self.is_placed, child, &mut self.brancher.steps);
            }
            self.powers[self.tables.model.kind(slot)] += self.tables.model.power(slot);
        }
        (self.depth, self.is_fresh) = (self.depth + 1, true);
        Ok(true)
    }

    /// Goes back to the parent, if there is one.
    #[inline]
    fn ascend(&mut self) -> bool {
        let Some(parent) = self.depth.checked_sub(1) else { return false };
        if let Some(slot) = self.nodes[parent].chosen() {
            self.placed.pop();
            self.is_placed.remove(slot);
            self.powers[self.tables.model.kind(slot)] -= self.tables.model.power(slot);
        }
        self.depth = parent;
        true
    }

    /// A random child, and the reciprocal of its chance. Where a slot is either placed or barred, most of the
    /// tree lies under the child that bars it, so the chance of placing follows the density of the pieces to
    /// come.
    fn probe(&self, choices: usize, random: &mut Random) -> (u32, f64) {
        let node = &self.nodes[self.depth];
        if choices != 2 || !node.may_skip {
            return (random.random_range(0..choices as u32), choices as f64);
        }
        let rooms = self
            .tables
            .model
            .tallies
            .iter()
            .zip(&self.powers)
            .map(|(tally, power)| f64::from(tally.degrees.most - power));
        let taken = (rooms.sum::<f64>() / node.free.len() as f64).clamp(PLACING_CHANCE.0, PLACING_CHANCE.1);
        if random.random_bool(taken) { (0, 1.0 / taken) } else { (1, 1.0 / (1.0 - taken)) }
    }

    /// Knuth's estimate of the steps of the whole search, from random paths down its tree.
    pub(super) fn estimate(mut self, random: &mut Random, budget: &Budget) -> Result<f64> {
        self.advance(0, budget)?;
        let (root, mut sum, mut probes) = (self.nodes[0].clone(), 0.0, 0);
        let at_root = self.steps();
        while probes < MOST_PROBES && (probes < FEWEST_PROBES || self.steps() - at_root < PROBING_STEPS) {
            let mut nodes_at_depth = 1.0;
            self.nodes[0] = root.clone();
            while let choices @ 1.. = self.nodes[self.depth].choices() {
                let (choice, weight) = self.probe(choices, random);
                (0..choice).for_each(|_| _ = self.nodes[self.depth].next_choice());
                let before = self.steps();
                self.descend()?;
                self.advance(0, budget)?;
                nodes_at_depth = (nodes_at_depth * weight).min(ASTRONOMICAL);
                sum += nodes_at_depth * (self.steps() - before) as f64;
            }
            while self.ascend() {}
            probes += 1;
        }
        Ok(at_root as f64 + sum / probes as f64)
    }
}

impl Enumerator for DepthFirst {
    fn advance(&mut self, budget: &Budget) -> Result<Listed> {
        self.advance(LISTING_STEPS, budget)
    }

    fn steps(&self) -> u64 {
        self.brancher.steps
    }

    fn model(&self) -> &Model {
        &self.tables.model
    }

    fn placement(&self) -> &[Slot] {
        &self.placed
    }

    fn compare_image(&self, images: &[Slot]) -> Ordering {
        let decisions = self.nodes[..self.depth].iter().map(|node| (&node.candidates[..], node.tried - 1));
        compare_paths(decisions, |slot| self.is_placed.contains(images[slot as usize]))
    }
}
