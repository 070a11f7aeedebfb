//! The automaton of the rule `connected`.
//!
//! It keeps a partition of the pieces on the frontier into components, as in Knuth's SIMPATH ("The Art of Computer
//! Programming", section 7.1.4). When a component leaves the frontier, it must be the only one.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Connectivity, Edge};
use crate::algebra::{CompactSort, Diagram};
use crate::error::{Complaint, Result};
use crate::model::{Automata, BitCursor, Transition, bits_for};

/// The most vertices and lines that one turn may handle.
const MOST_PLACES: usize = 255;
/// The most edges whose conditions may be partly decided at once.
const MOST_OPEN_EDGES: usize = 1024;

/// The transition of each turn.
pub(super) fn transitions(graph: &Connectivity, automata: &mut Automata) -> Result<Vec<Arc<dyn Transition>>> {
    Timetable::of(graph, automata).steps(automata)
}

/// When each vertex and each line is on the frontier, and what happens in each turn. The lines are numbered after
/// the vertices, and together they are the *nodes*.
struct Timetable<'a> {
    graph: &'a Connectivity,
    /// For each node, the last turn in which it is joined to another without a condition.
    exits: Vec<u32>,
    turns: Vec<Events>,
}

#[derive(Clone, Default)]
struct Events {
    entering: Vec<u32>,
    /// A vertex, and the vertex or the line that it is joined to.
    joins: Vec<[u32; 2]>,
    opening: Vec<OpenEdge>,
}

/// An edge with a condition, some of whose slots are decided.
#[derive(Clone)]
struct OpenEdge {
    ends: [u32; 2],
    last_turn: u32,
    /// What may be left of "both ends are present, and the condition is met". Each is a state of the edge.
    /// Before its first turn there is only the whole function, and after that the state 0 is the constant false.
    states: Vec<Diagram>,
}

impl<'a> Timetable<'a> {
    fn of(graph: &'a Connectivity, automata: &mut Automata) -> Self {
        // A vertex that is always present enters with its first neighbour.
        let own = |vertex: u32| graph.vertices[vertex as usize].map(|slot| automata.turn(slot));
        let mut entries: Vec<Option<u32>> = (0..graph.vertices.len() as u32).map(own).collect();
        for set in graph.edges.iter().map(|edge| &edge.ends[..]).chain(graph.lines.iter().map(Vec::as_slice))
        {
            let first = set.iter().filter_map(|&vertex| own(vertex)).min();
            for entry in set.iter().filter(|&&vertex| own(vertex).is_none()).map(|&vertex| vertex as usize) {
                entries[entry] = entries[entry].into_iter().chain(first).min();
            }
        }
        let mut entries: Vec<u32> = entries.into_iter().map(Option::unwrap_or_default).collect();
        let (mut exits, mut turns) = (entries.clone(), vec![Events::default(); automata.len()]);
        for (node, line) in (entries.len() as u32..).zip(&graph.lines) {
            line.iter()
                .for_each(|&vertex| turns[entries[vertex as usize] as usize].joins.push([vertex, node]));
            let own = || line.iter().map(|&vertex| entries[vertex as usize]);
            let (first, last) = (own().min(), own().max());
            entries.extend(first);
            exits.extend(last);
        }
        for &Edge { ends, ref condition } in &graph.edges {
            let both_in = entries[ends[0] as usize].max(entries[ends[1] as usize]);
            let Some(cover) = condition else {
                ends.iter().for_each(|&end| exits[end as usize] = both_in.max(exits[end as usize]));
                turns[both_in as usize].joins.push(ends);
                continue;
            };
            let mut exists = cover.diagram(automata);
            for slot in graph.slots_of(&ends) {
                let is_present = automata.diagrams.any(vec![automata.turn(slot)]);
                exists = automata.diagrams.choice(is_present, exists, Diagram::FALSE);
            }
            let first_turn = exists.first.min(entries[ends[0] as usize]).min(entries[ends[1] as usize]);
            let last_turn = cover.slots().map(|slot| automata.turn(slot)).fold(both_in, u32::max);
            turns[first_turn as usize].opening.push(OpenEdge { ends, last_turn, states: vec![exists] });
        }
        (0..).zip(&entries).for_each(|(node, &turn)| turns[turn as usize].entering.push(node));
        Self { graph, exits, turns }
    }

    fn steps(self, automata: &mut Automata) -> Result<Vec<Arc<dyn Transition>>> {
        let Self { graph, exits, turns } = self;
        let (mut frontier, mut open) = (Vec::<u32>::new(), Vec::<OpenEdge>::new());
        let (mut distinct, mut steps, last) = (FxHashSet::<Arc<Step>>::default(), Vec::new(), turns.len());
        for (turn, Events { entering, joins, opening }) in (0..).zip(turns) {
            automata.check()?;
            let mut step =
                Step { old_places: frontier.len(), is_last: turn as usize + 1 == last, ..Step::default() };
            frontier.extend(&entering);
            open.extend(opening);
            if frontier.len() > MOST_PLACES || open.len() > MOST_OPEN_EDGES {
                return Err(Complaint::new(format!(
                    "its frontier would hold over {MOST_PLACES} pieces, or over {MOST_OPEN_EDGES} attacks that may be blocked"
                ))
                .past_limit());
            }
            let presence = |&node: &u32| {
                graph.vertices.get(node as usize).map_or([false; 2], |slot| [slot.is_none(), true])
            };
            step.entering = entering.iter().map(presence).collect();
            let place = |node: u32| frontier.iter().position(|&own| own == node).map(|place| place as u8);
            for [a, b] in joins {
                let is_line = b as usize >= graph.vertices.len();
                step.joins.extend(place(a).zip(place(b)).map(|(a, b)| Join { places: [a, b], is_line }));
            }
            step.joins.compact_sort_by(Ord::cmp);
            let mut awaited = Vec::new();
            for OpenEdge { ends, last_turn, states } in &mut open {
                let cofactors: Vec<_> =
                    states.iter().map(|&state| automata.diagrams.cofactors(state, turn)).collect();
                *states = if *last_turn == turn {
                    vec![Diagram::FALSE, Diagram::TRUE]
                } else {
                    vec![Diagram::FALSE]
                };
                let mut number = |state: Diagram| {
                    states.extend((!states.contains(&state)).then_some(state));
                    states.iter().position(|&own| own == state).unwrap_or(0) as u8
                };
                let next = cofactors.into_iter().map(|pair| pair.map(&mut number)).collect();
                let places = ends.map(place);
                step.edges.push(EdgeStep {
                    ends: places,
                    next,
                    states: states.len(),
                    closes: *last_turn == turn,
                });
                awaited.extend(ends.iter().copied().filter(|_| *last_turn > turn));
            }
            open.retain(|edge| edge.last_turn > turn);
            let stays = |node: &u32| exits[*node as usize] > turn || awaited.contains(node);
            let kept = (0..=u8::MAX).zip(&frontier).filter(|(_, node)| stays(node));
            step.kept =
                kept.map(|(place, &node)| Kept { place, must_stay: exits[node as usize] > turn }).collect();
            frontier.retain(stays);
            let step = distinct.get(&step).cloned().unwrap_or_else(|| Arc::new(step));
            distinct.insert(Arc::clone(&step));
            steps.push(step as Arc<dyn Transition>);
        }
        Ok(steps)
    }
}

/// One turn of the automaton. The nodes of the old frontier and then those that enter have numbered *places*.
///
/// A state has a bit that says whether a component has been closed, a label for each node of the frontier, and a
/// state for each open edge. The label 0 means absent, and components are labelled in the order of their first nodes.
#[derive(Default, PartialEq, Eq, Hash, serde::Serialize)]
struct Step {
    old_places: usize,
    /// For each node that enters, whether it is present if the slot is empty, and if it is occupied.
    entering: Vec<[bool; 2]>,
    joins: Vec<Join>,
    edges: Vec<EdgeStep>,
    /// The nodes of the new frontier.
    kept: Vec<Kept>,
    is_last: bool,
}

/// Two places that are joined if both are present.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
struct Join {
    places: [u8; 2],
    /// Whether the second is a line, which the first makes present.
    is_line: bool,
}

#[derive(PartialEq, Eq, Hash, serde::Serialize)]
struct Kept {
    place: u8,
    /// If this is not set, the node stays only while one of its open edges may yet exist.
    must_stay: bool,
}

#[derive(PartialEq, Eq, Hash, serde::Serialize)]
struct EdgeStep {
    /// The places of the ends that have entered.
    ends: [Option<u8>; 2],
    /// For each old state, the new one if the slot is empty, and if it is occupied. In the state 0 there is no edge.
    next: Vec<[u8; 2]>,
    states: usize,
    closes: bool,
}

impl Transition for Step {
    fn bits(&self) -> usize {
        let edges = self.edges.iter().filter(|edge| !edge.closes).map(|edge| bits_for(edge.states));
        1 + self.kept.len() * bits_for(self.kept.len() + 1) + edges.sum::<usize>()
    }

    fn marks(&self) -> Vec<u64> {
        serde_json::to_vec(self).expect("a step is plain data").into_iter().map(u64::from).collect()
    }

    fn step(&self, mut old: BitCursor<&[u64]>, is_occupied: bool, mut new: BitCursor<&mut [u64]>) -> bool {
        let (places, value) = (self.old_places + self.entering.len(), usize::from(is_occupied));
        let mut labels = [0u8; MOST_PLACES + 1];
        let (mut is_closed, label_bits) = (old.read(1) == 1, bits_for(self.old_places + 1));
        labels[..self.old_places].iter_mut().for_each(|label| *label = old.read(label_bits) as u8);
        // No old label is greater than the number of old places, so these are new.
        for (place, _) in (self.old_places..).zip(&self.entering).filter(|(_, presence)| presence[value]) {
            if is_closed {
                return false;
            }
            labels[place] = place as u8 + 1;
        }
        let mut join = |a: u8, b: u8, is_line: bool| match [a, b].map(|place| labels[usize::from(place)]) {
            [own, 0] if is_line => labels[usize::from(b)] = own,
            [own, other] if own == 0 || other == 0 || own == other => {}
            [own, other] => {
                labels[..places].iter_mut().filter(|label| **label == other).for_each(|label| *label = own)
            }
        };
        self.joins.iter().for_each(|&Join { places: [a, b], is_line }| join(a, b, is_line));

        let new_label_bits = bits_for(self.kept.len() + 1);
        let mut edge_states = BitCursor {
            words: &mut *new.words,
            position: new.position + 1 + self.kept.len() * new_label_bits,
        };
        let mut is_awaited = Places::default();
        for edge in &self.edges {
            let state = edge.next[old.read(bits_for(edge.next.len())) as usize][value];
            match edge.ends {
                _ if state == 0 && edge.closes => {}
                [Some(a), Some(b)] if edge.closes => join(a, b, false),
                ends => {
                    edge_states.write(bits_for(edge.states), state.into());
                    ends.into_iter()
                        .flatten()
                        .filter(|_| state > 0)
                        .for_each(|place| is_awaited.insert(place));
                }
            }
        }

        let (mut renamed, mut components) = ([0u8; MOST_PLACES + 1], 0);
        let mut new_labels = BitCursor { words: &mut *new.words, position: new.position + 1 };
        for &Kept { place, must_stay } in &self.kept {
            let label = if must_stay || is_awaited.contains(place) {
                usize::from(labels[usize::from(place)])
            } else {
                0
            };
            if label != 0 && renamed[label] == 0 {
                components += 1;
                renamed[label] = components;
            }
            new_labels.write(new_label_bits, renamed[label].into());
        }
        let mut leaving =
            labels[..places].iter().filter(|&&label| label != 0 && renamed[usize::from(label)] == 0);
        if let Some(first) = leaving.next() {
            if components > 0 || leaving.any(|label| label != first) {
                return false;
            }
            is_closed = true;
        }
        new.write(1, is_closed.into());
        is_closed || !self.is_last
    }
}

/// A set of places.
#[derive(Default)]
struct Places([u64; 4]);

impl Places {
    fn insert(&mut self, place: u8) {
        self.0[usize::from(place) / 64] |= 1 << (place % 64);
    }

    fn contains(&self, place: u8) -> bool {
        self.0[usize::from(place) / 64] >> (place % 64) & 1 == 1
    }
}
