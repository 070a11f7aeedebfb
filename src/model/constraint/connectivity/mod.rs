//! The rule `connected`: there is a piece, and attacks, taken both ways, join all the pieces.

mod automaton;

use std::sync::Arc;

use super::{Constraint, Cover, Further, Ray, Sort, Substitution};
use crate::algebra::{CompactSort, DisjointSets};
use crate::error::Result;
use crate::model::slots::Slots;
use crate::model::{Automata, Clauses, Condition, FALSE, Literal, Model, Slot, TRUE, Transition, variable};
use crate::problem::{Cell, Manner, Offset, Path, Reach};
use crate::run::checkpoint::{Encode, Encoder};

/// The vertices that are present must form one connected graph.
///
/// Vertices are not slots. In a quotient model the graph stays whole, and all the vertices of an orbit share a slot.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Connectivity {
    /// For each vertex, the slot that makes it present, or `None` if it always is.
    vertices: Vec<Option<Slot>>,
    edges: Vec<Edge>,
    /// Sets of vertices that are all joined. On a line that every kind rides, each piece attacks the next.
    lines: Vec<Vec<u32>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Edge {
    ends: [u32; 2],
    /// For a ride that can be blocked, or a hop: the edge exists only while this is met.
    condition: Option<Box<Cover>>,
}

impl Connectivity {
    /// The graph of attacks, without the blockers. `reserve` is given each condition as it is made.
    pub(in crate::model) fn of(
        slots: &Slots,
        moves: &Reach,
        reserve: &mut dyn FnMut(&[Cover]) -> Result<()>,
    ) -> Result<Self> {
        let army = &slots.problem.army;
        let is_piece = |slot: &Slot| !army[slots.men[*slot as usize].kind].piece.is_blocker();
        let pieces: Vec<Slot> = (0..slots.men.len() as Slot).filter(is_piece).collect();
        let on =
            |cell: Cell| slots.on(cell).filter_map(|slot| Some(pieces.binary_search(&slot).ok()? as u32));
        let is_common = |step: &_| army.iter().all(|kind| kind.reach.rides.contains(step));
        let mut graph = Self { vertices: pieces.iter().copied().map(Some).collect(), ..Self::default() };
        for stretch in moves.lines().filter(is_common).flat_map(|step| slots.stretches(step)) {
            let line: Vec<u32> = stretch.into_iter().flat_map(|cell| on(Cell(cell))).collect();
            graph.lines.extend((line.len() > 1).then_some(line));
        }
        for (vertex, man) in (0..).zip(pieces.iter().map(|&slot| slots.men[slot as usize])) {
            let reach = &army[man.kind].reach;
            let is_along_line = |path: &Path| {
                *path == Path::straight(Manner::Ride, path.step, Path::<Offset>::ENDLESS)
                    && is_common(&path.step)
            };
            for path in reach.as_paths().filter(|path| !is_along_line(path)) {
                slots.for_each_attack(pieces[vertex as usize], &path, &|_| true, &mut |attack| {
                    let condition =
                        Cover::new(Vec::new(), vec![Ray { has_fixed_attacker: true, ..attack.ray([]) }]);
                    for other in on(attack.target) {
                        reserve(condition.as_slice())?;
                        let ends = [vertex.min(other), vertex.max(other)];
                        graph.edges.push(Edge { ends, condition: condition.clone().map(Box::new) });
                    }
                    Ok(())
                })?;
            }
        }
        // Two riders that attack each other pass the same slots, in opposite orders.
        let rays =
            graph.edges.iter_mut().flat_map(|edge| &mut edge.condition).flat_map(|cover| &mut cover.rays);
        rays.for_each(|ray| ray.slots.compact_sort_by(Ord::cmp));
        graph.edges.compact_sort_by(Ord::cmp);
        graph.edges.dedup();
        Ok(graph)
    }

    pub(in crate::model) fn substituted(&self, substitution: &dyn Fn(Slot) -> Substitution) -> Self {
        let (mut rest, mut numbers) = (Self::default(), Vec::new());
        for replaced in self.vertices.iter().map(|slot| slot.map_or(Substitution::Occupied, substitution)) {
            let stays = replaced != Substitution::Empty;
            numbers.push(stays.then_some(rest.vertices.len() as u32));
            rest.vertices.extend(stays.then(|| replaced.renamed()));
        }
        for Edge { ends, condition } in &self.edges {
            let [Some(a), Some(b)] = ends.map(|end| numbers[end as usize]) else { continue };
            let condition =
                condition.as_ref().and_then(|cover| cover.substituted(substitution)).map(Box::new);
            if condition.as_ref().is_none_or(|cover| cover.slots().next().is_some()) {
                rest.edges.push(Edge { ends: [a, b], condition });
            }
        }
        let renumbered =
            |line: &Vec<u32>| Vec::from_iter(line.iter().filter_map(|&vertex| numbers[vertex as usize]));
        rest.lines = self.lines.iter().map(renumbered).filter(|line| line.len() > 1).collect();
        rest
    }

    /// Whether the graph depends on no slot.
    fn is_settled(&self) -> bool {
        self.vertices.iter().all(Option::is_none) && self.edges.iter().all(|edge| edge.condition.is_none())
    }

    /// Clauses that all hold exactly when the graph is connected.
    ///
    /// They are about a breadth-first search from the first vertex that is present, unrolled for as many rounds as there are
    /// vertices. It must reach them all.
    pub(in crate::model) fn demands(&self, clauses: &mut Clauses) -> Result<Vec<Vec<Literal>>> {
        let both =
            |clauses: &mut Clauses, a: Literal, b: Literal| clauses.either([-a, -b]).map(|either| -either);
        let present: Vec<Literal> = self.vertices.iter().map(|slot| slot.map_or(TRUE, variable)).collect();
        let (mut reached, mut has_earlier, mut conditions) = (Vec::new(), FALSE, Vec::new());
        for &vertex in &present {
            reached.push(both(clauses, vertex, -has_earlier)?);
            has_earlier = clauses.either([has_earlier, vertex])?;
        }
        for edge in &self.edges {
            let literals = edge.condition.as_ref().map_or(Ok(vec![TRUE]), |cover| cover.literals(clauses))?;
            conditions.push(clauses.any(literals)?);
        }
        for _ in 1..present.len() {
            let mut ways: Vec<Vec<Literal>> = reached.iter().map(|&own| vec![own]).collect();
            for (edge, &condition) in self.edges.iter().zip(&conditions) {
                let [a, b] = edge.ends.map(|end| end as usize);
                ways[a].push(both(clauses, reached[b], condition)?);
                ways[b].push(both(clauses, reached[a], condition)?);
            }
            for line in &self.lines {
                let any = clauses.any(line.iter().map(|&vertex| reached[vertex as usize]).collect())?;
                line.iter().for_each(|&vertex| ways[vertex as usize].push(any));
            }
            for ((own, ways), &present) in reached.iter_mut().zip(ways).zip(&present) {
                let any = clauses.any(ways)?;
                *own = both(clauses, any, present)?;
            }
        }
        let is_reached = present.iter().zip(reached).map(|(&present, reached)| vec![-present, reached]);
        Ok(is_reached.chain([vec![has_earlier]]).collect())
    }

    pub(in crate::model) fn transitions(&self, automata: &mut Automata) -> Result<Vec<Arc<dyn Transition>>> {
        automaton::transitions(self, automata)
    }

    fn slots_of<'a>(&'a self, vertices: &'a [u32]) -> impl Iterator<Item = Slot> {
        vertices.iter().filter_map(|&vertex| self.vertices[vertex as usize])
    }
}

impl Encode for Connectivity {
    fn encode(&self, encoder: &mut Encoder) {
        let edges: Vec<_> = self.edges.iter().map(|edge| (edge.ends, edge.condition.as_deref())).collect();
        encoder.object(&[("connected", &self.vertices), ("edges", &edges), ("lines", &self.lines)]);
    }
}

impl Constraint for Connectivity {
    fn sort(&self) -> Sort {
        Sort::Further("the pieces must be connected")
    }

    fn scope(&self, visit: &mut dyn FnMut(Slot)) {
        self.vertices.iter().flatten().for_each(|&slot| visit(slot));
        self.neighbourhoods(&mut |slots| slots.iter().for_each(|&slot| visit(slot)));
    }

    fn neighbourhoods(&self, visit: &mut dyn FnMut(&[Slot])) {
        for Edge { ends, condition } in &self.edges {
            visit(&Vec::from_iter(
                self.slots_of(ends).chain(condition.iter().flat_map(|cover| cover.slots())),
            ));
        }
        self.lines.iter().for_each(|line| visit(&Vec::from_iter(self.slots_of(line))));
    }

    fn holds(&self, is_occupied: &dyn Fn(Slot) -> bool) -> bool {
        self.shortfall(is_occupied) == 0
    }

    /// How far the number of components is from 1.
    fn shortfall(&self, is_occupied: &dyn Fn(Slot) -> bool) -> u32 {
        let present: Vec<bool> = self.vertices.iter().map(|slot| slot.is_none_or(is_occupied)).collect();
        let (is_present, mut sets) =
            (|vertex: &u32| present[*vertex as usize], DisjointSets::new(present.len()));
        for Edge { ends, condition } in &self.edges {
            if ends.iter().all(is_present) && condition.as_ref().is_none_or(|cover| cover.is_met(is_occupied))
            {
                sets.join(ends[0], ends[1]);
            }
        }
        for line in &self.lines {
            let mut first = None;
            line.iter()
                .copied()
                .filter(is_present)
                .for_each(|vertex| sets.join(*first.get_or_insert(vertex), vertex));
        }
        let roots =
            (0..present.len() as u32).filter(is_present).filter(|&vertex| sets.root(vertex) == vertex);
        (roots.count() as u32).abs_diff(1)
    }

    fn condition(&self) -> Condition {
        if self.is_settled() {
            Condition::Constant(self.holds(&|_| false))
        } else {
            Condition::Connected(self.clone().into())
        }
    }

    fn restrict(&self, substitution: &dyn Fn(Slot) -> Substitution, into: &mut Model) {
        let rest = self.substituted(substitution);
        if !(rest.is_settled() && rest.holds(&|_| false)) {
            into.further.push(Further::Connectivity(rest));
        }
    }

    fn clauses(&self, clauses: &mut Clauses) -> Result<()> {
        self.demands(clauses)?.iter().try_for_each(|clause| clauses.clause(clause))
    }

    fn automaton(&self, automata: &mut Automata) -> Result<()> {
        let transitions = self.transitions(automata)?;
        automata.packed.push(transitions);
        Ok(())
    }
}
