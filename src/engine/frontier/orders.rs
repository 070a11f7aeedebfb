//! Orders of the slots that keep the frontier narrow. Beside the geometry's, two come from the graph of the
//! constraints itself, so that a corridor is followed however it winds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::algebra::CompactSort;
use crate::engine::transfer::repetition;
use crate::model::{Model, Slot};

/// The weights in Sloan's priority, of the distance from the end and of the growth of the frontier. Sloan
/// recommends these.
const DISTANCE_WEIGHT: i64 = 1;
const GROWTH_WEIGHT: i64 = 2;

/// Hand-set, so that a grid is swept by rows and not by diagonals.
const HANDICAP_WITHOUT_REPLAY: f64 = 1.25;

/// An order, by the name under which a checkpoint stores it. What each name stands for must never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Order {
    /// `model.orders[index]`.
    Geometry(usize),
    /// Breadth first from a far end. Where the rest falls apart, the smallest branch is finished first.
    Layers,
    /// Sloan's greedy order: "An algorithm for profile and wavefront reduction of sparse matrices" (1986).
    Greedy,
}

impl Order {
    pub(super) fn describe(self) -> &'static str {
        match self {
            Self::Geometry(_) => "along the board",
            Self::Layers => "in layers from a far end",
            Self::Greedy => "in a greedy order",
        }
    }

    pub(super) fn slots(self, model: &Model) -> Vec<Slot> {
        match self {
            Self::Geometry(index) => model.orders[index].clone(),
            _ => Hypergraph::of(model).order(self, model),
        }
    }
}

/// The factor on the width of an order whose steps are numbered so. Steps that repeat are replayed, which is worth
/// a somewhat wider frontier.
pub(super) fn handicap(steps: &[u32]) -> f64 {
    if repetition(steps).1.is_empty() { HANDICAP_WITHOUT_REPLAY } else { 1.0 }
}

/// The neighbourhoods of a model's constraints, as edges on its slots.
pub(super) struct Hypergraph {
    edges: Vec<Vec<Slot>>,
    /// For each slot, the numbers of its edges.
    incident: Vec<Vec<u32>>,
}

/// The result of a breadth-first search.
struct Levels {
    slots: Vec<Slot>,
    /// For each slot, its distance from the root. Each further component goes on from the last.
    depths: Vec<u32>,
}

impl Hypergraph {
    pub fn of(model: &Model) -> Self {
        let mut graph = Self { edges: Vec::new(), incident: vec![Vec::new(); model.len()] };
        let mut add = |slots: &[Slot]| {
            let (number, mut edge) = (graph.edges.len() as u32, Vec::with_capacity(slots.len()));
            for &slot in slots {
                if graph.incident[slot as usize].last() != Some(&number) {
                    graph.incident[slot as usize].push(number);
                    edge.push(slot);
                }
            }
            graph.edges.push(edge);
        };
        model.constraints().for_each(|(_, constraint)| constraint.neighbourhoods(&mut add));
        graph
    }

    pub fn order(&self, order: Order, model: &Model) -> Vec<Slot> {
        // Each search ends far from its root, so two of them find the ends of a long path.
        let far_from = |root: Slot| self.levels(root).slots[self.incident.len() - 1];
        match order {
            Order::Geometry(index) => model.orders[index].clone(),
            Order::Layers => self.layers(&self.levels(far_from(far_from(0)))),
            Order::Greedy => self.greedy(&self.levels(far_from(0))),
        }
    }

    /// A rough measure of an order's frontier: its greatest width plus its mean, times its [`handicap`].
    ///
    /// The width at a cut is the number of slots that are the latest of some open edge, or the number that are the
    /// next, whichever is less. So the many edges that run along one line count as one, as their automata share
    /// their bits. For the same reason, all the pairs of one slot are taken as one edge.
    pub fn width(&self, order: &[Slot]) -> f64 {
        let mut latest = vec![None; self.edges.len() + order.len()];
        // For each turn, the last turn that follows it on an edge, and the first that it follows.
        let mut spans: Vec<[usize; 2]> = (0..order.len()).map(|turn| [turn; 2]).collect();
        for (turn, &slot) in order.iter().enumerate() {
            let mut edges = Vec::new();
            for &edge in &self.incident[slot as usize] {
                match self.edges[edge as usize][..] {
                    [a, b] => edges.extend([a, b].map(|end| self.edges.len() + end as usize)),
                    _ => edges.push(edge as usize),
                }
            }
            for before in edges.into_iter().filter_map(|edge| latest[edge].replace(turn)) {
                (spans[before][0], spans[turn][1]) = (turn, before.min(spans[turn][1]));
            }
        }
        let gaps = spans
            .iter()
            .enumerate()
            .map(|(turn, [until, from])| ((until - turn) << 16 ^ (turn - from)) as u32);
        let handicap = handicap(&gaps.collect::<Vec<_>>());
        let mut changes = vec![[0i64; 2]; order.len()];
        for (turn, [until, from]) in spans.into_iter().enumerate() {
            for (side, [from, until]) in [[turn, until], [from, turn]].into_iter().enumerate() {
                changes[from][side] += 1;
                changes[until][side] -= 1;
            }
        }
        let (mut open, mut greatest, mut sum) = ([0; 2], 0, 0);
        for change in changes {
            open = [open[0] + change[0], open[1] + change[1]];
            let width = open[0].min(open[1]);
            (greatest, sum) = (greatest.max(width), sum + width);
        }
        handicap * (greatest as f64 + sum as f64 / order.len() as f64)
    }

    fn levels(&self, root: Slot) -> Levels {
        let (mut slots, mut depths) = (Vec::<Slot>::new(), vec![u32::MAX; self.incident.len()]);
        let (mut is_seen, mut roots) = (vec![false; self.edges.len()], [root].into_iter().chain(0..));
        for next in 0..self.incident.len() {
            if next == slots.len() {
                let root = roots.find(|&slot| depths[slot as usize] == u32::MAX).expect("a slot is left");
                depths[root as usize] = slots.last().map_or(0, |&last| depths[last as usize] + 1);
                slots.push(root);
            }
            let from = slots[next] as usize;
            for &edge in self.incident[from]
                .iter()
                .filter(|&&edge| !std::mem::replace(&mut is_seen[edge as usize], true))
            {
                for &slot in &self.edges[edge as usize] {
                    if depths[slot as usize] == u32::MAX {
                        depths[slot as usize] = depths[from] + 1;
                        slots.push(slot);
                    }
                }
            }
        }
        Levels { slots, depths }
    }

    /// The slots of a level fall into *clusters*, which are connected through that level and the deeper ones.
    /// The clusters form a tree, and a depth-first walk takes the smaller subtrees first. On a maze, this leaves
    /// only a logarithmic number of junctions open.
    fn layers(&self, Levels { slots, depths }: &Levels) -> Vec<Slot> {
        #[derive(Default)]
        struct Cluster {
            slots: Vec<Slot>,
            children: Vec<usize>,
            /// The number of slots in its subtree.
            size: usize,
        }
        let mut sets = crate::algebra::DisjointSets::new(slots.len());
        let (mut clusters, mut tops) = (Vec::<Cluster>::new(), Vec::<usize>::new());
        // For each edge, the last level at which it joined its slots. For each set, its latest cluster.
        let (mut joined_at, mut cluster_of) =
            (vec![u32::MAX; self.edges.len()], vec![usize::MAX; slots.len()]);
        for level in slots.chunk_by(|&a, &b| depths[a as usize] == depths[b as usize]).rev() {
            let (depth, first_new) = (depths[level[0] as usize], clusters.len());
            for (&slot, &edge) in level
                .iter()
                .flat_map(|slot| self.incident[*slot as usize].iter().map(move |edge| (slot, edge)))
            {
                if std::mem::replace(&mut joined_at[edge as usize], depth) != depth {
                    let deep =
                        self.edges[edge as usize].iter().filter(|&&other| depths[other as usize] >= depth);
                    deep.for_each(|&other| sets.join(slot, other));
                }
            }
            for &slot in level {
                let cluster = &mut cluster_of[sets.root(slot) as usize];
                if !(first_new..clusters.len()).contains(cluster) {
                    *cluster = clusters.len();
                    clusters.push(Cluster::default());
                }
                clusters[*cluster].slots.push(slot);
                clusters[*cluster].size += 1;
            }
            // Only the root of another component has no parent, and it goes under any cluster.
            for child in std::mem::replace(&mut tops, (first_new..clusters.len()).collect()) {
                let parent = cluster_of[sets.root(clusters[child].slots[0]) as usize].max(first_new);
                clusters[parent].size += clusters[child].size;
                clusters[parent].children.push(child);
            }
        }
        let mut order = Vec::new();
        while let Some(cluster) = tops.pop() {
            let mut children = std::mem::take(&mut clusters[cluster].children);
            children.compact_sort_by_key(|&child| Reverse(clusters[child].size));
            order.extend(&clusters[cluster].slots);
            tops.extend(children);
        }
        order
    }

    /// Among the slots on an open edge, takes the one that opens the fewest edges and closes the most, with a
    /// preference for those far from the root of the levels. The order thus ends at that root.
    fn greedy(&self, Levels { slots, depths }: &Levels) -> Vec<Slot> {
        let opens = |slot: usize| {
            self.incident[slot].iter().filter(|&&edge| self.edges[edge as usize].len() > 1).count()
        };
        let priority =
            |slot: usize| DISTANCE_WEIGHT * i64::from(depths[slot]) - GROWTH_WEIGHT * opens(slot) as i64;
        let mut priorities: Vec<i64> = (0..slots.len()).map(priority).collect();
        let mut undecided: Vec<usize> = self.edges.iter().map(Vec::len).collect();
        let (mut order, mut is_decided) = (Vec::new(), vec![false; slots.len()]);
        // Ties go to the slot that has waited longest. A slot's older entries are lower, and are skipped.
        let (mut queue, mut clock) = (BinaryHeap::new(), 0usize);
        let mut seeds = slots.iter().rev().copied();
        while let Some(slot) = queue.pop().map(|(_, _, slot)| slot).or_else(|| seeds.next()) {
            if std::mem::replace(&mut is_decided[slot as usize], true) {
                continue;
            }
            order.push(slot);
            for &number in &self.incident[slot as usize] {
                let (edge, left) = (&self.edges[number as usize], &mut undecided[number as usize]);
                *left -= 1;
                // The other slots no longer open this edge, and the last of them closes it.
                let gain = GROWTH_WEIGHT * (i64::from(*left + 1 == edge.len()) + i64::from(*left == 1));
                for &other in
                    edge.iter().take_while(|_| gain > 0).filter(|&&other| !is_decided[other as usize])
                {
                    priorities[other as usize] += gain;
                    clock += 1;
                    queue.push((priorities[other as usize], Reverse(clock), other));
                }
            }
        }
        order
    }
}
