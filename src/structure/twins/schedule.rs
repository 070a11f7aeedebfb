//! Orders the vertices of a graph so that those already added fall into few classes of twins.
//!
//! Two added vertices are *twins* if each vertex that is still to come is joined to both alike. On a Ferrers board,
//! and on the quotients of the full and the bishop's boards, there is an order with one class throughout.

use rustc_hash::FxHashMap;

use super::graph::{Bundles, Graph, Label};
use crate::algebra::CompactSort;

/// A state keeps numbers for each class, so with more classes than this the sum is out of reach.
const MOST_CLASSES: usize = 12;

/// One class of twins, as a step sees it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Class {
    pub size: u32,
    /// The bundle between each member and the new vertex.
    pub label: Label,
    /// The class of the members after the step, or `None` if they then have no neighbour to come.
    pub next: Option<usize>,
}

/// The addition of one vertex.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Step {
    pub classes: Vec<Class>,
    pub loops: Label,
    /// The colours of the given riders on the line, as bits.
    pub given: u32,
    /// The class that the vertex joins.
    pub own: Option<usize>,
    /// For each class after the step, the number of vertices to come with which a member could be alone.
    pub partners: Vec<u32>,
}

/// Some orders of the vertices, each as its steps. Graphs with equal steps have equal sums.
pub(super) fn schedules(graph: &Graph, bundles: &Bundles) -> Vec<Vec<Step>> {
    let degree = |&vertex: &u32| graph.edges[vertex as usize].len();
    let mut by_degree: Vec<u32> = (0..graph.edges.len() as u32).collect();
    by_degree.compact_sort_by_key(degree);
    // Each vertex comes after its neighbours, which suits nested lines if the shortest comes first. In a
    // bipartite graph it is better that the vertices of one side lead.
    let (component, is_odd) = components(graph);
    by_degree.compact_sort_by_key(|&vertex| component[vertex as usize]);
    let order = |leads: &dyn Fn(u32) -> bool| {
        let (mut order, mut is_added) = (Vec::new(), vec![false; by_degree.len()]);
        for vertices in by_degree.chunk_by(|&a, &b| component[a as usize] == component[b as usize]) {
            for &vertex in vertices.iter().filter(|&&vertex| leads(vertex)).chain(vertices) {
                let mut fresh: Vec<u32> = graph.edges[vertex as usize].iter().map(|edge| edge.0).collect();
                fresh.retain(|&other| !is_added[other as usize]);
                fresh.compact_sort_by_key(|other| std::cmp::Reverse(degree(other)));
                fresh.push(vertex);
                order.extend(
                    fresh.into_iter().filter(|&new| !std::mem::replace(&mut is_added[new as usize], true)),
                );
            }
        }
        order
    };
    let orders = [
        order(&|vertex| is_odd[vertex as usize]),
        order(&|vertex| !is_odd[vertex as usize]),
        order(&|_| true),
    ];
    orders.iter().filter_map(|order| steps(graph, bundles, order)).collect()
}

/// For each vertex, the least vertex of its component, and whether its distance from that one is odd.
fn components(graph: &Graph) -> (Vec<usize>, Vec<bool>) {
    let (mut component, mut is_odd) = (vec![usize::MAX; graph.edges.len()], vec![false; graph.edges.len()]);
    for first in 0..graph.edges.len() {
        let mut queue = std::collections::VecDeque::from([(first, false)]);
        while let Some((vertex, parity)) = queue.pop_front() {
            if component[vertex] == usize::MAX {
                (component[vertex], is_odd[vertex]) = (first, parity);
                let fresh =
                    graph.edges[vertex].iter().filter(|edge| component[edge.0 as usize] == usize::MAX);
                queue.extend(fresh.map(|edge| (edge.0 as usize, !parity)));
            }
        }
    }
    (component, is_odd)
}

/// Finds the classes by partition refinement, from the last vertex back to the first.
fn steps(graph: &Graph, bundles: &Bundles, order: &[u32]) -> Option<Vec<Step>> {
    let (mut class_of, mut labels) = (vec![None; order.len()], vec![0; order.len()]);
    let (mut steps, mut partners) = (Vec::new(), Vec::new());
    let mut numbers = FxHashMap::<(Option<usize>, Label), usize>::default();
    for (turn, &vertex) in order.iter().enumerate().rev() {
        let edges = &graph.edges[vertex as usize];
        edges.iter().for_each(|&(other, label)| labels[other as usize] = label);
        let mut classes = Vec::<Class>::new();
        numbers.clear();
        for earlier in order[..turn].iter().map(|&earlier| earlier as usize) {
            let (next, label) = (class_of[earlier], labels[earlier]);
            if (next, label) != (None, 0) {
                let number = *numbers.entry((next, label)).or_insert(classes.len());
                classes.extend((number == classes.len()).then_some(Class { size: 0, label, next }));
                classes[number].size += 1;
                class_of[earlier] = Some(number);
            }
        }
        (classes.len() <= MOST_CLASSES).then_some(())?;
        edges.iter().for_each(|&(other, _)| labels[other as usize] = 0);
        let before = |class: &Class| {
            class.next.map_or(0, |next| partners[next])
                + u32::from(!bundles.get(class.label).alone.is_empty())
        };
        let before = classes.iter().map(before).collect();
        let (loops, own) = (graph.loops[vertex as usize], class_of[vertex as usize]);
        steps.push(Step {
            classes,
            loops,
            given: graph.given[vertex as usize],
            own,
            partners: std::mem::replace(&mut partners, before),
        });
    }
    steps.reverse();
    Some(steps)
}
