//! The product of all the automata that are diagrams, as one linear step for each turn.
//!
//! A state of the product is the set of nodes that the automata have reached. It stands for their conjunction,
//! which the remaining slots must satisfy. Reading a slot replaces each node by a cofactor. So if each node has
//! a bit, every new bit is the OR of some old bits, and a step is a Boolean matrix.
//!
//! Four things normalise a state, so that more of those with the same future are equal:
//!
//! - Automata that reach the same function share its node. All the pairs that bar one slot share one bit.
//! - Nodes that are always reached together share a bit, such as the covers of the squares on one open line.
//! - A node that bars or demands its first slot is split into that literal and the rest.
//! - A node's bit is set whenever that of a stronger node is.
//!
//! The last two take time quadratic in the number of nodes, and are left out where those are many.

use rustc_hash::FxHashMap;

use crate::algebra::{CompactSort, Diagram, Diagrams};
use crate::error::Result;
use crate::model::Automata;
use crate::run::{Budget, Lease};

/// Steps are remembered by their nodes, if they have at most so many, so that a row which repeats is free.
const MOST_REMEMBERED_NODES: usize = 512;
/// The remembered steps are forgotten when they have this many nodes in all.
const MOST_NODES_IN_MEMORY: usize = 1 << 18;
/// A node or a source takes about this much memory in the lists that hold it.
const BYTES_PER_ENTRY: usize = 40;
/// Moving a node through a step costs about as much as this many operations on diagrams.
const WORK_PER_NODE: usize = 6;

/// So many pairs of nodes are compared in the time of one operation, since most are told apart at a glance.
const PAIRS_PER_OPERATION: usize = 8;

/// A Boolean matrix. Bit 0 is special: before the step it is always set, and after the step it rejects.
///
/// Entry i has the *sources* of the new bit i. The source 2b + v sets it if the old bit b is set and the slot
/// has the value v.
pub(super) type Matrix = Vec<Vec<u32>>;

/// For each bit, the nodes that it stands for. Their variables are counted from the present turn.
type Nodes = Vec<Vec<Diagram>>;

/// How far a conjunction may grow.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub bits: usize,
    /// States are fully normalised, unless some turn has more nodes than this.
    pub nodes_to_normalise: usize,
    /// The same, for the operations on diagrams.
    pub work_to_normalise: usize,
}

/// Which of the [`Limits`] is passed.
enum Excess {
    Bits,
    Nodes,
}

pub(super) struct Conjunction {
    pub matrices: Vec<Matrix>,
    /// For each turn, the number of its matrix.
    pub sequence: Vec<u32>,
    _lease: Lease,
}

impl Conjunction {
    /// Returns `None` if a state would have too many bits.
    pub fn of(automata: &mut Automata, limits: Limits, budget: &Budget) -> Result<Option<Self>> {
        match Self::build(automata, limits, true, budget)? {
            Err(Excess::Nodes) => Self::build(automata, limits, false, budget).map(Result::ok),
            built => Ok(built.ok()),
        }
    }

    fn build(
        automata: &mut Automata,
        limits: Limits,
        normalises: bool,
        budget: &Budget,
    ) -> Result<Result<Self, Excess>> {
        let mut lease = budget.lease(BYTES_PER_ENTRY * automata.len())?;
        let mut starts = vec![Vec::new(); automata.len()];
        for &start in automata.starts.iter().filter(|&&start| start != Diagram::TRUE) {
            let turn = if start.is_constant() { 0 } else { start.first };
            starts[turn as usize].push(start.lowered(turn));
        }
        let (mut matrices, mut sequence) = (Vec::<Matrix>::new(), Vec::new());
        let (mut numbers, mut known) = (FxHashMap::default(), FxHashMap::<Nodes, (u32, Nodes)>::default());
        let (mut nodes, mut nodes_in_memory): (Nodes, _) = (vec![Vec::new()], 0);
        for starts in starts {
            nodes[0].extend(starts);
            if let Some((number, next)) = known.get(&nodes) {
                sequence.push(*number);
                nodes = next.clone();
                continue;
            }
            let size: usize = nodes.iter().map(Vec::len).sum();
            automata.diagrams.work += WORK_PER_NODE * size;
            let most_nodes = normalises.then_some(limits.nodes_to_normalise);
            let is_affordable = !normalises || automata.diagrams.work <= limits.work_to_normalise;
            let Some((matrix, next)) = step(automata, &nodes, most_nodes)?.filter(|_| is_affordable) else {
                return Ok(Err(Excess::Nodes));
            };
            if matrix.len() > limits.bits {
                return Ok(Err(Excess::Bits));
            }
            let number = *numbers.entry(matrix.clone()).or_insert(matrices.len() as u32);
            if number as usize == matrices.len() {
                lease.grow(
                    BYTES_PER_ENTRY * matrix.iter().map(|sources| 2 + sources.len() / 4).sum::<usize>(),
                )?;
                matrices.push(matrix);
            }
            sequence.push(number);
            if nodes_in_memory > MOST_NODES_IN_MEMORY {
                (known, nodes_in_memory) = (FxHashMap::default(), 0);
            }
            if size <= MOST_REMEMBERED_NODES {
                nodes_in_memory += size;
                known.insert(nodes, (number, next.clone()));
            }
            nodes = next;
        }
        Ok(Ok(Self { matrices, sequence, _lease: lease }))
    }
}

/// Reads the variable 0. Returns the matrix, and the nodes of the new bits. If `most_nodes` is set, it normalises
/// them, or returns `None` if they are more than that.
fn step(
    automata: &mut Automata,
    nodes: &Nodes,
    most_nodes: Option<usize>,
) -> Result<Option<(Matrix, Nodes)>> {
    let normalises = most_nodes.is_some();
    // Each node that can be reached, with its sources. Rejection comes first.
    let mut reached: Vec<(Diagram, Vec<u32>)> = vec![(Diagram::FALSE, Vec::new())];
    let mut indices = FxHashMap::from_iter([(Diagram::FALSE, 0)]);
    // The cofactors that were split, each with its source. As a whole, one may imply what none of its parts does.
    let mut wholes = Vec::new();
    for (bit, &node) in (0..).zip(nodes).flat_map(|(bit, nodes)| nodes.iter().map(move |node| (bit, node))) {
        for (value, cofactor) in (0..).zip(automata.diagrams.cofactors(node, 0)) {
            let mut reach = |node: Diagram| {
                let index = *indices.entry(node).or_insert(reached.len());
                reached.extend((index == reached.len()).then(|| (node, Vec::new())));
                reached[index].1.push(2 * bit + value);
            };
            let rest = if normalises {
                split_literals(&mut automata.diagrams, cofactor, &mut reach)
            } else {
                cofactor
            };
            if rest != Diagram::TRUE {
                reach(rest);
            }
            wholes.extend((rest != cofactor).then(|| (cofactor, vec![2 * bit + value])));
        }
    }
    if let Some(most_nodes) = most_nodes {
        if reached.len() > most_nodes {
            return Ok(None);
        }
        let is_weak = |&index: &usize| !automata.diagrams.is_literal(reached[index].0);
        let weak_ones: Vec<usize> = (1..reached.len()).filter(is_weak).collect();
        wholes.extend_from_slice(&reached[1..]);
        automata.diagrams.work += wholes.len() * weak_ones.len() / PAIRS_PER_OPERATION;
        for (strong, sources) in wholes {
            for &weak in &weak_ones {
                if automata.diagrams.implies(strong, reached[weak].0) {
                    reached[weak].1.extend(&sources);
                }
            }
            automata.check()?;
        }
    }
    automata.check()?;
    Ok(Some(share_bits(reached)))
}

/// Takes the leading literals off a conjunction, and returns the rest.
fn split_literals(diagrams: &mut Diagrams, mut function: Diagram, visit: &mut dyn FnMut(Diagram)) -> Diagram {
    while !function.is_constant() {
        let (literal, rest) = match diagrams.cofactors(function, function.first) {
            [rest, Diagram::FALSE] => ([Diagram::TRUE, Diagram::FALSE], rest),
            [Diagram::FALSE, rest] => ([Diagram::FALSE, Diagram::TRUE], rest),
            _ => break,
        };
        visit(diagrams.node(function.first, literal));
        function = rest;
    }
    function
}

/// Gives one bit to all the nodes that have the same sources. The first of `reached` is rejection.
fn share_bits(mut reached: Vec<(Diagram, Vec<u32>)>) -> (Matrix, Nodes) {
    // A source is needless if the constant bit is a source for the same value, or if it rejects anyway.
    let simplify = |sources: &mut Vec<u32>, rejecting: &[u32]| {
        sources.sort_unstable();
        sources.dedup();
        let is_constant = [0, 1].map(|value| sources.contains(&value));
        let rejects = |source: u32| rejecting.binary_search(&source).is_ok();
        sources.retain(|&source| {
            (source < 2 || !is_constant[source as usize % 2]) && !rejects(source) && !rejects(source % 2)
        });
    };
    let mut rejecting = reached.swap_remove(0).1;
    simplify(&mut rejecting, &[]);
    let mut bits = FxHashMap::<Vec<u32>, Vec<Diagram>>::default();
    let mut constant = Vec::new();
    for (node, mut sources) in reached {
        simplify(&mut sources, &rejecting);
        if [0, 1].iter().all(|value| sources.contains(value) || rejecting.contains(value)) {
            constant.push(node.lowered(1));
        } else if !sources.is_empty() {
            bits.entry(sources).or_default().push(node.lowered(1));
        }
    }
    let mut bits: Vec<_> = bits.into_iter().collect();
    bits.iter_mut()
        .map(|(_, nodes)| nodes)
        .chain([&mut constant])
        .for_each(|nodes| nodes.compact_sort_by(Ord::cmp));
    // This order does not depend on how far the board goes on, so the steps of one row equal those of the next.
    bits.compact_sort_by(|(a, a_nodes), (b, b_nodes)| (a_nodes[0].first, a).cmp(&(b_nodes[0].first, b)));
    [(rejecting, constant)].into_iter().chain(bits).unzip()
}
