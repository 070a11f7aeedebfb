//! Computes the polynomial of each board of the tree: first the leaves, and then the sums and products above
//! them.

use super::board::holds_one_piece;
use super::grow::Tree;
use super::{Branch, Node, Step};
use crate::algebra::{Degrees, Polynomial};
use crate::error::Result;
use crate::model::{Conflicts, Model, Slot};
use crate::plan::{Plan, Planner};
use crate::run::Budget;

pub(super) fn evaluate(tree: Tree, budget: &Budget) -> Result<Vec<Node>> {
    let mut nodes = tree.nodes;
    let planner = Planner::new(budget, None, false);
    for (node, board) in nodes.iter_mut().zip(tree.boards) {
        if matches!(node.step, Step::ReadOff | Step::Computed) {
            budget.check()?;
            node.polynomial = match node.step {
                Step::ReadOff => read_off(&board.model),
                _ => planner.plan(&board.model, &[])?.execute(budget)?,
            };
        }
        if node.step == Step::ReadOff && node.wants_any_number() {
            node.factors = gathered(board.blocks().iter().flatten().map(|block| (read_off(&block.model), 1)));
        }
    }
    for index in tree.sums {
        let Node { step, branches, wanted, .. } = &nodes[index];
        if let Step::Forbidden(rectangle) = step {
            nodes[index].polynomial = rectangle.avoiding(&nodes[branches[0].node].polynomial, wanted);
            continue;
        }
        let factors = |branch: &Branch| {
            let mut powers = vec![0; wanted.len()];
            branch.placed.iter().for_each(|man| powers[man.kind] += 1);
            let board = nodes[branch.node].polynomial.clone();
            [(Plan::Constant(Polynomial::monomial(powers, 1u8)), 1), (Plan::Constant(board), branch.copies)]
        };
        // A sum has a product for each branch; blocks make one product together.
        let mut sum = Polynomial::ZERO;
        for term in branches.chunks(if *step == Step::Blocks { branches.len() } else { 1 }) {
            let factors = term.iter().flat_map(factors).collect();
            sum.add(Plan::Product { factors, window: wanted.clone() }.execute(budget)?);
        }
        if *step == Step::Blocks && nodes[index].wants_any_number() {
            let block = |branch: &Branch| (nodes[branch.node].polynomial.clone(), branch.copies);
            nodes[index].factors = gathered(branches.iter().map(block));
        }
        nodes[index].polynomial = sum;
    }
    Ok(nodes)
}

/// Gathers equal factors into powers. A product with 0 or with a single term in it is not worth showing, and
/// gives no factors.
fn gathered(factors: impl Iterator<Item = (Polynomial, u32)>) -> Vec<(Polynomial, u32)> {
    let mut powers = Vec::<(Polynomial, u32)>::new();
    for (factor, copies) in factors {
        match powers.iter_mut().find(|(other, _)| *other == factor) {
            _ if factor.terms().len() < 2 => return Vec::new(),
            Some((_, power)) => *power += copies,
            None => powers.push((factor, copies)),
        }
    }
    powers
}

/// The polynomial of a simple board, by enumerating its placements.
fn read_off(model: &Model) -> Polynomial {
    let (conflicts, window) = (Conflicts::of(model), model.window());
    let most_pieces = if holds_one_piece(model) { 1 } else { usize::MAX };
    let mut sum = Polynomial::ZERO;
    let mut open: Vec<(Vec<Slot>, Vec<Slot>)> = vec![(Vec::new(), model.slots().collect())];
    while let Some((placed, free)) = open.pop() {
        let powers = model.powers(&placed);
        if Degrees::admit(&window, &powers) && model.others_hold(|slot| placed.contains(&slot)) {
            sum.add_term(powers, 1u8.into());
        }
        for (index, &slot) in free.iter().enumerate() {
            let mut later = Vec::new();
            if placed.len() + 1 < most_pieces {
                later.extend(&free[index + 1..]);
                conflicts.neighbours(slot).for_each(|barred| later.retain(|&other| other != barred));
            }
            open.push(([&placed[..], &[slot]].concat(), later));
        }
    }
    sum
}
