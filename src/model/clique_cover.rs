//! Fractional clique covers of the graph of a model's pairs.
//!
//! Each clique has a *price*, and the prices of a slot's cliques add up to at least its size. A placement has at
//! most one slot in each clique, so the sum of all prices, the *capacity*, bounds its pieces. A placement reaches
//! the capacity exactly if it has a slot in every clique, and no slot whose cliques cost more than its size. This
//! is complementary slackness for the linear program of cliques. Prices are whole numbers of halves.

use std::collections::{BTreeMap, VecDeque};

use super::conflicts::PairGraph;
use super::{Model, Slot, turns_of};
use crate::algebra::{CompactSort, Matching, Neighbours};
use crate::error::Result;
use crate::run::{Budget, Poller};

/// A fractional clique cover.
#[derive(Clone, Debug)]
pub(crate) struct CliqueCover {
    /// The slots of each clique, with its price in halves, which is not 0.
    cliques: Vec<(Vec<Slot>, u64)>,
}

impl CliqueCover {
    /// A cover that leaves no room for more than `pieces`, if one is found. The kinds of the slots are ignored.
    pub fn within(model: &Model, pieces: u64, budget: &Budget) -> Result<Option<Self>> {
        let graph = PairGraph::of(model);
        if greedy_pieces(model, &graph) > pieces {
            return Ok(None);
        }
        Ok(Some(Self::search(model, &graph, 2 * pieces, budget)?)
            .filter(|cover| cover.halves() <= 2 * pieces))
    }

    /// An upper bound on the pieces of a model. The search for a lower one ends at `enough`.
    pub fn bound(model: &Model, enough: u64, budget: &Budget) -> Result<u64> {
        Ok(Self::search(model, &PairGraph::of(model), 2 * enough + 1, budget)?.halves() / 2)
    }

    /// The cover of the least capacity that is found. The search ends at one of `enough` halves.
    fn search(model: &Model, graph: &PairGraph, enough: u64, budget: &Budget) -> Result<Self> {
        let all = Kernel { model, graph, is_kept: vec![true; model.len()], dominated: Vec::new() };
        let mut best = all.partitioned(&Vec::from_iter(model.slots()));
        if best.halves() > enough {
            let kernel = all.without_dominated(budget)?;
            let orders =
                model.orders.iter().flat_map(|order| [order.clone(), order.iter().rev().copied().collect()]);
            let greedy = orders.flat_map(|order| [kernel.partitioned(&order), all.partitioned(&order)]);
            for cover in std::iter::once(kernel.matched(budget)?).chain(greedy) {
                budget.check()?;
                if cover.halves() < best.halves() {
                    best = cover;
                }
                if best.halves() <= enough {
                    break;
                }
            }
        }
        // Every count rests on this check, and none on how the cover was found.
        assert!(
            best.cliques.iter().all(|(clique, price)| *price > 0 && graph.is_clique(clique)),
            "cliques with prices"
        );
        assert!(
            model.slots().zip(best.prices(model)).all(|(slot, price)| price >= halves(model, slot)),
            "a cover"
        );
        Ok(best)
    }

    /// Twice the capacity.
    pub fn halves(&self) -> u64 {
        self.cliques.iter().map(|(_, price)| price).sum()
    }

    pub fn cliques(&self) -> impl ExactSizeIterator<Item = &[Slot]> {
        self.cliques.iter().map(|(clique, _)| &clique[..])
    }

    /// The slots whose cliques cost more than their size. They are empty in a placement that reaches the capacity.
    pub(super) fn overpriced(&self, model: &Model) -> impl Iterator<Item = Slot> {
        let priced = model.slots().zip(self.prices(model));
        priced.filter(|&(slot, price)| price > halves(model, slot)).map(|(slot, _)| slot)
    }

    /// For each slot, the price of all its cliques.
    fn prices(&self, model: &Model) -> Vec<u64> {
        let mut prices = vec![0; model.len()];
        for (clique, price) in &self.cliques {
            clique.iter().for_each(|&slot| prices[slot as usize] += price);
        }
        prices
    }
}

/// Twice the size of a slot.
fn halves(model: &Model, slot: Slot) -> u64 {
    2 * u64::from(model.weights[slot as usize].size)
}

/// The pieces in the first maximal independent set. No cover has a smaller capacity.
fn greedy_pieces(model: &Model, graph: &PairGraph) -> u64 {
    let (mut is_barred, mut pieces) = (vec![false; model.len()], 0);
    for slot in model.slots() {
        if !is_barred[slot as usize] {
            pieces += u64::from(model.weights[slot as usize].size);
            graph.around(slot).iter().for_each(|&other| is_barred[other as usize] = true);
        }
    }
    pieces
}

/// Some of the slots, any cover of which extends to all the slots at no further price.
#[derive(Clone)]
struct Kernel<'a> {
    model: &'a Model,
    graph: &'a PairGraph,
    is_kept: Vec<bool>,
    /// The slots that were left out, in that order, each with the neighbour whose cliques it joins.
    dominated: Vec<[Slot; 2]>,
}

impl Kernel<'_> {
    fn around(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        self.graph.around(slot).iter().copied().filter(|&other| self.is_kept[other as usize])
    }

    /// Leaves out *dominated* slots until there is none. Such a slot conflicts with a neighbour that is no smaller
    /// and with all the other neighbours of that, so it can join each of that neighbour's cliques.
    fn without_dominated(&self, budget: &Budget) -> Result<Self> {
        let (mut kernel, mut poller, Self { model, graph, .. }) = (self.clone(), Poller::new(budget), self);
        let (mut queue, mut is_queued) = (VecDeque::from_iter(model.slots()), vec![true; model.len()]);
        while let Some(slot) = queue.pop_front() {
            is_queued[slot as usize] = false;
            for &other in graph.around(slot) {
                poller.record(graph.around(slot).len())?;
                if kernel.is_kept[slot as usize]
                    && kernel.is_kept[other as usize]
                    && halves(model, other) <= halves(model, slot)
                    && kernel.around(slot).all(|third| third == other || graph.joins(other, third))
                {
                    kernel.is_kept[other as usize] = false;
                    kernel.dominated.push([other, slot]);
                    let is_new = |&near: &Slot| !std::mem::replace(&mut is_queued[near as usize], true);
                    queue.extend(kernel.around(other).filter(is_new));
                }
            }
        }
        Ok(kernel)
    }

    /// The cover by a greedy partition, in which each clique takes the earliest slots that fit.
    fn partitioned(&self, order: &[Slot]) -> CliqueCover {
        let (turns, mut is_free, mut cliques) = (turns_of(order), self.is_kept.clone(), Vec::new());
        for &slot in order {
            if is_free[slot as usize] {
                let mut candidates =
                    Vec::from_iter(self.around(slot).filter(|&other| is_free[other as usize]));
                candidates.compact_sort_by_key(|&other| turns[other as usize]);
                let mut clique = vec![slot];
                for other in candidates {
                    if clique.iter().all(|&member| self.graph.joins(member, other)) {
                        clique.push(other);
                    }
                }
                clique.iter().for_each(|&member| is_free[member as usize] = false);
                let price = clique.iter().map(|&member| halves(self.model, member)).fold(0, u64::max);
                cliques.push((clique, price));
            }
        }
        self.extended(cliques)
    }

    /// The best cover by cliques of one or two slots. Each edge of a maximum matching of the [`DoubleCover`] pays
    /// one half for both of its slots.
    fn matched(&self, budget: &Budget) -> Result<CliqueCover> {
        let (mut owners, mut firsts) = (Vec::new(), vec![0]);
        for slot in self.model.slots() {
            let copies = if self.is_kept[slot as usize] { halves(self.model, slot) } else { 0 };
            owners.extend((0..copies).map(|_| slot));
            firsts.push(owners.len());
        }
        let double = DoubleCover { kernel: self, owners, firsts };
        let sides = Vec::from_iter((0..double.vertices()).map(|vertex| vertex % 2 == 1));
        let mut matching = Matching::empty(double.vertices());
        while matching.augment(&double, &sides) {
            budget.check()?;
        }
        let mut prices = BTreeMap::<Vec<Slot>, u64>::new();
        for (vertex, &mate) in matching.mates.iter().enumerate() {
            if mate.is_none_or(|mate| vertex < mate) {
                let ends = std::iter::once(vertex).chain(mate).map(|end| double.owners[end]);
                *prices.entry(ends.collect()).or_default() += 1;
            }
        }
        Ok(self.extended(prices.into_iter().collect()))
    }

    /// Adds the dominated slots to a cover of the kernel.
    fn extended(&self, mut cliques: Vec<(Vec<Slot>, u64)>) -> CliqueCover {
        let mut cliques_of = vec![Vec::new(); self.model.len()];
        for (index, (clique, _)) in cliques.iter().enumerate() {
            clique.iter().for_each(|&slot| cliques_of[slot as usize].push(index));
        }
        for &[slot, neighbour] in self.dominated.iter().rev() {
            cliques_of[slot as usize] = cliques_of[neighbour as usize].clone();
            cliques_of[slot as usize].iter().for_each(|&index| cliques[index].0.push(slot));
        }
        cliques.iter_mut().for_each(|(clique, _)| clique.sort_unstable());
        CliqueCover { cliques }
    }
}

/// The bipartite double cover of a kernel. A slot has one even and one odd vertex for each of its pieces, and each
/// vertex is joined to those of the other parity at the neighbouring slots.
struct DoubleCover<'a> {
    kernel: &'a Kernel<'a>,
    /// The slot of each vertex.
    owners: Vec<Slot>,
    /// The first vertex of each slot, followed by the number of vertices.
    firsts: Vec<usize>,
}

impl Neighbours for DoubleCover<'_> {
    fn vertices(&self) -> usize {
        self.owners.len()
    }

    fn around(&self, vertex: usize) -> impl Iterator<Item = usize> {
        self.kernel.around(self.owners[vertex]).flat_map(move |slot| {
            (self.firsts[slot as usize] + 1 - vertex % 2..self.firsts[slot as usize + 1]).step_by(2)
        })
    }
}
