//! The most pieces, where a bipartite matching settles it (Kőnig's theorem): leapers that change
//! colour, and pieces that ride two lines.

use crate::algebra::{Matching, Neighbours, sides};
use crate::error::Result;
use crate::model::{Conflicts, Model, Slot};
use crate::run::Budget;

/// The slots, joined by their pairs.
struct Pairs<'a>(&'a Conflicts<'a>);

impl Neighbours for Pairs<'_> {
    fn vertices(&self) -> usize {
        self.0.model.len()
    }

    fn around(&self, slot: usize) -> impl Iterator<Item = usize> {
        self.0.partners(slot as Slot).iter().map(|&other| other as usize)
    }
}

/// The lines, joined by their slots. A slot on one line leads to a vertex of its own.
struct Crossings<'a>(&'a Conflicts<'a>);

impl Crossings<'_> {
    fn edges(&self, vertex: usize) -> impl Iterator<Item = (usize, Slot)> {
        let lines = &self.0.model.lines;
        let own = vertex
            .checked_sub(lines.len())
            .map(|slot| slot as Slot)
            .filter(|&slot| self.0.lines(slot).len() == 1);
        let slots = lines.get(vertex).into_iter().flat_map(|line| line.riders.iter().copied()).chain(own);
        slots.map(move |slot| {
            let mut ends = self.0.lines(slot).iter().map(|&line| line as usize);
            (ends.find(|&line| line != vertex).unwrap_or(lines.len() + slot as usize), slot)
        })
    }
}

impl Neighbours for Crossings<'_> {
    fn vertices(&self) -> usize {
        self.0.model.lines.len() + self.0.model.len()
    }

    fn around(&self, vertex: usize) -> impl Iterator<Item = usize> {
        self.edges(vertex).map(|(other, _)| other)
    }
}

fn largest(graph: &impl Neighbours, budget: &Budget) -> Result<Option<(Matching, Vec<bool>)>> {
    let Some(sides) = sides(graph) else { return Ok(None) };
    let mut matching = Matching::empty(graph.vertices());
    while matching.augment(graph, &sides) {
        budget.check()?;
    }
    Ok(Some((matching, sides)))
}

/// As many slots as can stand together, quotas aside, if the model has one of the two shapes.
pub(crate) fn most_by_matching(model: &Model, budget: &Budget) -> Result<Option<Vec<Slot>>> {
    let conflicts = Conflicts::of(model);
    if !model.has_only_conflicts() {
        Ok(None)
    } else if model.lines.is_empty() {
        // What a least vertex cover leaves.
        let stands = |(matching, sides): (Matching, Vec<bool>)| {
            model
                .slots()
                .filter(|&slot| matching.reached[slot as usize].is_some() != sides[slot as usize])
                .collect()
        };
        Ok(largest(&Pairs(&conflicts), budget)?.map(stands))
    } else if model.pairs.is_empty()
        && model.lines.iter().all(|line| line.bystanders.is_empty())
        && model.slots().all(|slot| (1..=2).contains(&conflicts.lines(slot).len()))
    {
        let graph = Crossings(&conflicts);
        let stands = |(matching, sides): (Matching, Vec<bool>)| {
            let slot = |vertex: usize| {
                graph.edges(vertex).find(|edge| Some(edge.0) == matching.mates[vertex]).map(|edge| edge.1)
            };
            (0..sides.len()).filter(|&vertex| sides[vertex]).filter_map(slot).collect()
        };
        Ok(largest(&graph, budget)?.map(stands))
    } else {
        Ok(None)
    }
}
