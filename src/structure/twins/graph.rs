//! The graph of a board's lines. Its vertices are lines and its edges are cells. Under a symmetry they are the
//! orbits of both, and an orbit of cells whose two lines are images of each other is a loop.

use rustc_hash::FxHashMap;

use super::roles::{CellRole, Roles};
use crate::algebra::DisjointSets;

/// An index into [`Bundles`]. The empty bundle has label 0.
pub(super) type Label = u32;

/// All the orbits of cells that join the same two vertices, as far as the rules can tell them apart.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Bundle {
    /// The size of each orbit that may hold pieces whatever else its lines hold. There is none under peace.
    pub shared: Vec<u32>,
    /// The size of each orbit that is counted when it has its lines to itself: under peace as a placement, and
    /// under `guard` as a fault. Given pieces have the size 0.
    pub alone: Vec<u32>,
    /// Whether one of the two lines must be occupied.
    pub is_target: bool,
}

/// The distinct bundles of one or more graphs.
pub(super) struct Bundles {
    list: Vec<Bundle>,
    labels: FxHashMap<Bundle, Label>,
}

impl Bundles {
    pub fn new() -> Self {
        Self { list: vec![Bundle::default()], labels: FxHashMap::from_iter([(Bundle::default(), 0)]) }
    }

    pub fn get(&self, label: Label) -> &Bundle {
        &self.list[label as usize]
    }

    fn label(&mut self, bundle: &Bundle) -> Label {
        self.labels.get(bundle).copied().unwrap_or_else(|| {
            self.labels.insert(bundle.clone(), self.list.len() as Label);
            self.list.push(bundle.clone());
            self.list.len() as Label - 1
        })
    }
}

pub(super) struct Graph {
    /// For each vertex, its neighbours with the labels of their bundles.
    pub edges: Vec<Vec<(u32, Label)>>,
    pub loops: Vec<Label>,
    /// For each vertex, the colours of the given riders on it, as bits.
    pub given: Vec<u32>,
}

/// One orbit of cells.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    ends: [u32; 2],
    size: u32,
    is_open: bool,
    is_given: bool,
    is_target: bool,
    /// Whether no line has two of the cells.
    is_peaceful: bool,
}

impl Graph {
    /// `cells` says what the pieces that are already placed have left of each cell.
    pub fn of(roles: &Roles, cells: &[CellRole], bundles: &mut Bundles) -> Self {
        // The number 2·cell + direction stands for the line through a cell in one of the two directions.
        let mut lines = DisjointSets::new(2 * cells.len());
        for (from, next) in (0u32..).zip(&roles.next) {
            if let Some(to) = next.filter(|to| !cells[from as usize / 2].stops && !cells[to.0].stops) {
                lines.join(from, 2 * to.0 as u32 + from % 2);
            }
        }
        let line_of: Vec<u32> = (0..2 * cells.len() as u32).map(|line| lines.root(line)).collect();
        for (line, image) in roles.images.iter().flat_map(|images| (0..).zip(images)) {
            image.inspect(|&image| lines.join(line, image));
        }
        let (mut vertices, mut number) = (vec![u32::MAX; line_of.len()], 0);
        let (mut edges, mut given) = (Vec::new(), Vec::new());
        for (cell, orbit) in roles.orbits.iter().map(|orbit| (orbit[0], orbit)) {
            let CellRole { is_open, is_target, given: colour, .. } = cells[cell];
            if !is_open && !is_target && colour.is_none() {
                continue;
            }
            let mut ends = [0, 1].map(|direction| {
                let vertex = &mut vertices[lines.root(2 * cell as u32 + direction) as usize];
                if *vertex == u32::MAX {
                    (*vertex, number) = (number, number + 1);
                }
                *vertex
            });
            ends.sort_unstable();
            let is_apart =
                |other: &usize| (0..2).all(|way| line_of[2 * cell + way] != line_of[2 * other + way]);
            let is_peaceful = orbit[1..].iter().all(is_apart);
            given.extend(colour.map(|colour| (ends, colour)));
            edges.push(Edge {
                ends,
                size: orbit.len() as u32,
                is_open,
                is_given: colour.is_some(),
                is_target,
                is_peaceful,
            });
        }
        edges.sort_unstable();
        let mut graph = Self {
            edges: vec![Vec::new(); number as usize],
            loops: vec![0; number as usize],
            given: vec![0; number as usize],
        };
        for (ends, colour) in &given {
            ends.iter().for_each(|&end| graph.given[end as usize] |= 1 << colour);
        }
        let mut bundle = Bundle::default();
        for parallel in edges.chunk_by(|a, b| a.ends == b.ends) {
            bundle.shared.clear();
            bundle.alone.clear();
            let given_nearby = given
                .iter()
                .filter(|(ends, _)| ends.iter().any(|end| parallel[0].ends.contains(end)))
                .count();
            for edge in parallel.iter().filter(|edge| edge.is_open || edge.is_given) {
                let counts_alone = roles.is_peace || roles.is_guard && edge.is_target;
                let may_be_alone = edge.is_peaceful && given_nearby == usize::from(edge.is_given);
                bundle.shared.extend((!roles.is_peace && edge.is_open).then_some(edge.size));
                bundle.alone.extend((counts_alone && may_be_alone).then_some(if edge.is_given {
                    0
                } else {
                    edge.size
                }));
            }
            bundle.is_target = parallel.iter().any(|edge| edge.is_target);
            match (parallel[0].ends, bundles.label(&bundle)) {
                (_, 0) => {}
                ([u, v], label) if u == v => graph.loops[u as usize] = label,
                ([u, v], label) => {
                    graph.edges[u as usize].push((v, label));
                    graph.edges[v as usize].push((u, label));
                }
            }
        }
        graph
    }
}
