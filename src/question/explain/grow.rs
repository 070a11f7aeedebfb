//! Builds the tree of boards, without their polynomials. The search is breadth-first, so a board that occurs
//! twice is explained where it is least deep.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::board::{Board, have_same_constraints};
use super::{Branch, Node, Occurrence, Outline, Step};
use crate::algebra::{CompactSort, Polynomial};
use crate::error::{Complaint, Error, Result, field, leave_out, phrase};
use crate::model::{Compiled, Model, Slot};
use crate::problem::{Cell, Man, Mark, Offset, Problem, Square};
use crate::run::Budget;

const MOST_BOARDS: usize = 500;

/// If no depth is asked for, the whole tree is shown when it has at most this many boards. A larger tree is
/// cut at a depth where it has at most half as many. Hand-set, for a tree that can be read.
const READABLE_BOARDS: usize = 32;
/// A tree that is cut also keeps its boards within this many cells in all. Hand-set.
const READABLE_CELLS: usize = 800;

#[derive(Default)]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    /// The slots of each node, in the problem's model.
    pub slots: Vec<Vec<Slot>>,
    /// What is left of the problem at each node.
    pub models: Vec<Model>,
    /// The inner nodes, in an order in which each comes after the nodes that it depends on.
    pub sums: Vec<usize>,
    pub cut: Option<u32>,
}

/// Builds the tree to the depth that is asked for, or else to the greatest depth at which it stays readable.
pub(super) fn tree(
    problem: &Problem,
    compiled: &Compiled,
    outline: &Outline,
    budget: &Budget,
) -> Result<Tree> {
    let Compiled { model, slots, given, .. } = compiled;
    let whole = Board {
        model: model.clone(),
        origins: model.slots().collect(),
        men: slots.men.clone(),
        cover_squares: compiled.covered_squares(),
    };
    let rest = whole.placing(given);
    let first = outline.cell.as_ref().map(|cell| first_cell(problem, rest.as_ref(), cell)).transpose()?;
    if first.is_some() && outline.depth == Some(0) {
        let complaint = Complaint::new("a first cell is named, but at depth 0 no board is split");
        return Err(complaint.about("depth").mend("allow a depth of 1 or more").into());
    }
    let grow = |most_depth, most_boards| {
        let (tree, seen, waiting) = Default::default();
        TreeBuilder { problem, whole: &whole, budget, most_depth, most_boards, tree, seen, waiting }
            .grow(rest.clone(), first)
    };
    if let Some(depth) = outline.depth {
        return grow(depth, MOST_BOARDS);
    }
    let within = |most_depth, most_boards| match grow(most_depth, most_boards) {
        Err(Error::Limit(_)) => Ok(None),
        tree => tree.map(Some),
    };
    if let Some(tree) = within(u32::MAX, READABLE_BOARDS)? {
        return Ok(tree);
    }
    let most_boards = (READABLE_BOARDS / 2).min(READABLE_CELLS / problem.board.geometry.size().max(1));
    let mut tree = grow(1, MOST_BOARDS)?;
    while let Some(depth) = tree.cut
        && let Some(deeper) = within(depth + 1, most_boards)?
    {
        tree = deeper;
    }
    Ok(tree)
}

/// The cell that the user has named for the first split, or the reason why no piece can stand there.
fn first_cell(problem: &Problem, rest: Option<&Board>, (square, name): &(Square, String)) -> Result<Cell> {
    let fault = match (problem.board.geometry.locate(*square), rest) {
        (None, _) => "is off the board",
        (Some(cell), Some(rest)) if rest.men.iter().any(|man| man.cell == cell) => return Ok(cell),
        (Some(cell), _) if problem.board.mark(cell) == Mark::Wall => "is a wall",
        (Some(cell), _) if problem.board.mark(cell) == Mark::Closed => "is closed",
        (Some(cell), _) if problem.given.iter().any(|man| man.cell == cell) => "holds a given piece",
        (_, None) => "is barred: the given pieces conflict, or are too many",
        (Some(cell), Some(rest)) => {
            let is_wanted = |kind: usize| rest.model.tallies[kind].degrees.most > 0;
            if (0..problem.army.len()).any(|kind| is_wanted(kind) && problem.admits(Man { cell, kind })) {
                "is barred: a piece there would attack a given piece, or be attacked"
            } else {
                "is barred: the army has no piece left for it"
            }
        }
    };
    let complaint = Complaint::new(format!("the cell {name} {fault}")).at(name, 0..name.len());
    Err(complaint
        .about("cell")
        .mend(phrase!["name a cell where a piece may stand, or ", leave_out(field("cell"))])
        .into())
}

/// A board up to translation: each slot's offset from the first slot and its kind, and then the quotas.
type Shape = (Vec<(Offset, usize)>, Vec<[u32; 2]>);

struct TreeBuilder<'a> {
    problem: &'a Problem,
    whole: &'a Board,
    budget: &'a Budget,
    most_depth: u32,
    most_boards: usize,
    tree: Tree,
    /// The nodes of each shape. There may be several, since walls can give boards of one shape different
    /// conflicts.
    seen: FxHashMap<Shape, Vec<usize>>,
    /// The nodes that have no step yet, with their boards and depths.
    waiting: VecDeque<(usize, Board, u32)>,
}

impl TreeBuilder<'_> {
    fn grow(mut self, rest: Option<Board>, mut first: Option<Cell>) -> Result<Tree> {
        let given = &self.problem.given;
        match rest {
            None => drop(self.add(self.whole, given)?),
            Some(rest) if given.is_empty() => drop(self.branch(rest, given, 0)?),
            Some(rest) => {
                let root = self.add(self.whole, given)?;
                self.tree.nodes[root].branches = vec![self.branch(rest, given, 0)?];
                self.tree.nodes[root].step = Step::Given;
            }
        }
        while let Some((node, board, depth)) = self.waiting.pop_front() {
            let (step, blocks) = self.decide(&board, depth, first.take());
            let mut branches = Vec::<Branch>::new();
            if let Step::Split(cell) = step {
                for (man, case) in board.cases(cell) {
                    branches.push(self.branch(case, man.as_slice(), depth + 1)?);
                }
            }
            for block in blocks {
                let branch = self.branch(block, &[], depth + 1)?;
                match branches.iter_mut().find(|other| other.node == branch.node) {
                    Some(other) => other.copies += 1,
                    None => branches.push(branch),
                }
            }
            if step == Step::Computed {
                self.tree.cut = Some(self.most_depth);
            }
            (self.tree.nodes[node].step, self.tree.nodes[node].branches) = (step, branches);
        }
        self.order_sums(0);
        Ok(self.tree)
    }

    /// Lists the inner nodes from `node` down in post-order.
    fn order_sums(&mut self, node: usize) {
        let needed: Vec<_> = self.tree.nodes[node].branches.iter().map(|branch| branch.node).collect();
        if !needed.is_empty() && !self.tree.sums.contains(&node) {
            needed.into_iter().for_each(|other| self.order_sums(other));
            self.tree.sums.push(node);
        }
    }

    /// The branch to a board. The board gets a new node, unless an equal one has appeared before.
    fn branch(&mut self, board: Board, placed: &[Man], depth: u32) -> Result<Branch> {
        self.budget.check()?;
        let branch = |node, occurrence| Branch { node, placed: placed.to_vec(), copies: 1, occurrence };
        let shape = self.shape(&board);
        let is_alike = |&&node: &&usize| have_same_constraints(&self.tree.models[node], &board.model);
        if let Some(&node) = self.seen.get(&shape).and_then(|nodes| nodes.iter().find(is_alike)) {
            let is_in_place = self.tree.slots[node] == board.origins;
            return Ok(branch(node, if is_in_place { Occurrence::Again } else { Occurrence::Shifted }));
        }
        let node = self.add(&board, placed)?;
        self.seen.entry(shape).or_default().push(node);
        self.waiting.push_back((node, board, depth));
        Ok(branch(node, Occurrence::First))
    }

    /// Chooses the step that a student would take on a board. It also returns the blocks, if the step is a
    /// product.
    fn decide(&self, board: &Board, depth: u32, cell: Option<Cell>) -> (Step, Vec<Board>) {
        let step = match cell {
            Some(cell) => Step::Split(cell),
            None if board.is_too_small() => Step::Impossible,
            None if board.is_simple() => Step::ReadOff,
            None if depth >= self.most_depth => Step::Computed,
            None => match board.blocks() {
                Some(blocks) => return (Step::Blocks, blocks),
                None => board.best_cell().map_or(Step::ReadOff, Step::Split),
            },
        };
        (step, Vec::new())
    }

    /// A new node, whose polynomial is 0 until it is given a step.
    fn add(&mut self, board: &Board, placed: &[Man]) -> Result<usize> {
        if self.tree.nodes.len() >= self.most_boards {
            let cause = format!("the tree is too large: the limit is {} boards", self.most_boards);
            return Err(Complaint::new(cause)
                .about("depth")
                .mend(phrase!["ask for a smaller ", field("depth"), ", or leave it out"])
                .past_limit());
        }
        self.tree.slots.push(board.origins.clone());
        self.tree.models.push(board.model.clone());
        let mut uncovered: Vec<Cell> = board.cover_squares.iter().flatten().copied().collect();
        let binding = board.model.cardinalities.iter().filter(|cardinality| cardinality.when.is_none());
        let conditions =
            board.cover_squares.len() - uncovered.len() + binding.count() + board.model.further.len();
        uncovered.compact_sort_by_key(|&cell| self.problem.board.geometry.position(cell));
        uncovered.dedup();
        self.tree.nodes.push(Node {
            uncovered,
            conditions,
            free: board.men.clone(),
            placed: placed.to_vec(),
            wanted: board.model.window(),
            step: Step::Impossible,
            branches: Vec::new(),
            polynomial: Polynomial::ZERO,
        });
        Ok(self.tree.nodes.len() - 1)
    }

    fn shape(&self, board: &Board) -> Shape {
        let position = |man: &Man| self.problem.board.geometry.position(man.cell);
        let seen_from_first = |man: &Man| {
            let (at, first) = (position(man), position(&board.men[0]));
            (at - first, man.kind)
        };
        (board.men.iter().map(seen_from_first).collect(), board.reachable_window())
    }
}
