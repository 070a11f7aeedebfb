//! Builds the tree of boards, without their polynomials. The search is breadth-first, so a board that occurs
//! twice is explained where it is least deep.

use std::collections::{BTreeMap, VecDeque};

use super::board::{Board, have_same_constraints};
use super::choices::{Address, Choice, Route};
use super::{Branch, Node, Occurrence, Outline, Step, forbidden};
use crate::algebra::{CompactSort, Polynomial};
use crate::error::{Complaint, Error, Result, field, phrase};
use crate::model::Compiled;
use crate::problem::{Cell, Man, Offset, Problem};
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
    /// What is left of the problem at each node.
    pub boards: Vec<Board>,
    /// The inner nodes, in an order in which each comes after the nodes that it depends on.
    pub sums: Vec<usize>,
    pub cut: Option<u32>,
}

/// The user's choice for each board that has one.
type Splits<'a> = BTreeMap<Route, &'a Choice>;

/// Builds the tree to the depth that is asked for, or else to the greatest depth at which it stays readable. Only
/// the first cell bears on that depth, so that a choice further down leaves the rest of the tree as it was.
pub(super) fn tree(
    problem: &Problem,
    compiled: &Compiled,
    outline: &Outline,
    budget: &Budget,
) -> Result<Tree> {
    let Compiled { model, slots, given, .. } = compiled;
    let (men, cover_squares) = (slots.men.clone(), compiled.covered_squares());
    let whole = Board { model: model.clone(), men, cover_squares, is_forbidden: false };
    let rest = whole.placing(given);
    // Given pieces are placed in a step of their own, so the first board to be split is then B1.
    let start: Route = if given.is_empty() { vec![] } else { vec![1] };
    let is_first = |choice: &&Choice| match &choice.board {
        Address::Number(number) => *number <= start.len(),
        Address::Route(route) => start.starts_with(route),
    };
    let mut splits = Splits::new();
    for choice in outline.choices.iter().filter(is_first) {
        choice.first_cell(problem, rest.as_ref())?;
        splits.insert(start.clone(), choice);
    }
    if !splits.is_empty() && outline.depth == Some(0) {
        let complaint = Complaint::new("a first cell is named, but at depth 0 no board is split");
        return Err(complaint.about("depth").mend("allow a depth of 1 or more").into());
    }
    let grow = |splits: &Splits, most_depth, most_boards| {
        let (tree, shapes, waiting) = Default::default();
        TreeBuilder { problem, budget, splits, most_depth, most_boards, tree, shapes, waiting }.grow(
            &whole,
            rest.clone(),
            outline.is_direct,
        )
    };
    let mut tree = match outline.depth {
        Some(depth) => grow(&splits, depth, MOST_BOARDS)?,
        None => readable(problem, &|most_depth, most_boards| grow(&splits, most_depth, most_boards))?,
    };
    let depth = outline.depth.or(tree.cut).unwrap_or(u32::MAX);
    // A number names a board of the tree that the choices before it give, so that tree is grown first.
    let mut is_current = true;
    for choice in outline.choices.iter().filter(|choice| !is_first(choice)) {
        let route = match &choice.board {
            Address::Route(route) => route.clone(),
            Address::Number(number) => {
                if !is_current {
                    tree = grow(&splits, depth, MOST_BOARDS)?;
                }
                tree.nodes.get(*number).ok_or_else(|| choice.missing_board())?.route.clone()
            }
        };
        splits.insert(route, choice);
        is_current = false;
    }
    if is_current { Ok(tree) } else { grow(&splits, depth, MOST_BOARDS) }
}

/// The deepest tree that stays readable. `grow` takes the greatest depth and the most boards.
fn readable(problem: &Problem, grow: &dyn Fn(u32, usize) -> Result<Tree>) -> Result<Tree> {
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

/// A board up to translation: each slot's offset from the first slot and its kind, the quotas, and whether it is
/// part of a forbidden board.
type Shape = (Vec<(Offset, usize)>, Vec<[u32; 2]>, bool);

/// Where a board lies in the tree.
#[derive(Clone)]
struct Position {
    route: Route,
    depth: u32,
    /// Whether the board must not go through its forbidden board. That holds below any split, since a textbook
    /// keeps to one method.
    is_direct: bool,
}

struct TreeBuilder<'a> {
    problem: &'a Problem,
    budget: &'a Budget,
    splits: &'a Splits<'a>,
    most_depth: u32,
    most_boards: usize,
    tree: Tree,
    /// The shape of each node that a later board may repeat.
    shapes: Vec<(usize, Shape)>,
    /// The nodes that have no step yet.
    waiting: VecDeque<(usize, Position)>,
}

impl TreeBuilder<'_> {
    fn grow(mut self, whole: &Board, rest: Option<Board>, is_direct: bool) -> Result<Tree> {
        let given = &self.problem.given;
        let start = |route| Position { route, depth: 0, is_direct };
        match rest {
            None => drop(self.add(whole.clone(), given, Route::new())?),
            Some(rest) if given.is_empty() => drop(self.branch(rest, given, Vec::new(), start(vec![]))?),
            Some(rest) => {
                let root = self.add(whole.clone(), given, Route::new())?;
                let cells = given.iter().map(|man| man.cell).collect();
                self.tree.nodes[root].branches = vec![self.branch(rest, given, cells, start(vec![1]))?];
                self.tree.nodes[root].step = Step::Given;
            }
        }
        while let Some((node, position)) = self.waiting.pop_front() {
            self.expand(node, &position)?;
        }
        let is_missing = |route: &Route| self.tree.nodes.iter().all(|node| node.route != *route);
        if let Some((_, choice)) = self.splits.iter().find(|(route, _)| is_missing(route)) {
            return Err(choice.missing_board());
        }
        self.order_sums(0);
        Ok(self.tree)
    }

    /// Gives a node its step and its branches.
    fn expand(&mut self, node: usize, position: &Position) -> Result<()> {
        let board = self.tree.boards[node].clone();
        let (step, parts) = self.decide(&board, position)?;
        let below = |earlier: &[Branch]| Position {
            route: [&position.route[..], &[earlier.len() + 1]].concat(),
            depth: position.depth + 1,
            is_direct: position.is_direct || step != Step::Blocks,
        };
        let mut branches = Vec::<Branch>::new();
        if let Step::Split(cell) = step {
            for (man, case) in board.cases(cell) {
                branches.push(self.branch(case, man.as_slice(), vec![cell], below(&branches))?);
            }
        }
        for part in parts {
            let cells: Vec<Cell> = (step == Step::Blocks).then(|| part.men[0].cell).into_iter().collect();
            let like: Vec<usize> = self.like(&part).collect();
            match branches.iter_mut().find(|other| like.contains(&other.node)) {
                Some(other) => {
                    other.copies += 1;
                    other.cells.extend(cells);
                }
                None => branches.push(self.branch(part, &[], cells, below(&branches))?),
            }
        }
        if step == Step::Computed {
            self.tree.cut = Some(self.most_depth);
        }
        (self.tree.nodes[node].step, self.tree.nodes[node].branches) = (step, branches);
        Ok(())
    }

    /// Lists the inner nodes from `node` down in post-order.
    fn order_sums(&mut self, node: usize) {
        let needed: Vec<_> = self.tree.nodes[node].branches.iter().map(|branch| branch.node).collect();
        if !needed.is_empty() && !self.tree.sums.contains(&node) {
            needed.into_iter().for_each(|other| self.order_sums(other));
            self.tree.sums.push(node);
        }
    }

    /// Whether the user has named a cell on this board or on one below it. Such a board is always shown.
    fn leads_to_choice(&self, route: &Route) -> bool {
        self.splits.keys().any(|chosen| chosen.starts_with(route))
    }

    /// The nodes whose boards equal this one, up to translation. Walls can give boards of one shape different
    /// conflicts.
    fn like(&self, board: &Board) -> impl Iterator<Item = usize> {
        let shape = self.shape(board);
        let nodes = self.shapes.iter().filter(move |(_, other)| *other == shape).map(|&(node, _)| node);
        nodes.filter(|&node| have_same_constraints(&self.tree.boards[node].model, &board.model))
    }

    /// The branch to a board. The board gets a new node, unless an equal one has appeared before.
    fn branch(&mut self, board: Board, placed: &[Man], cells: Vec<Cell>, at: Position) -> Result<Branch> {
        self.budget.check()?;
        let earlier = self.like(&board).next().filter(|_| !self.leads_to_choice(&at.route));
        let (node, occurrence) = match earlier {
            Some(node) if self.tree.boards[node].men == board.men => (node, Occurrence::Again),
            Some(node) => (node, Occurrence::Shifted),
            None => {
                let shape = self.shape(&board);
                let node = self.add(board, placed, at.route.clone())?;
                self.shapes.push((node, shape));
                self.waiting.push_back((node, at));
                (node, Occurrence::First)
            }
        };
        Ok(Branch { node, placed: placed.to_vec(), cells, copies: 1, occurrence })
    }

    /// Chooses the step that a student would take on a board. It also returns the blocks or the forbidden board,
    /// if the step has those.
    fn decide(&self, board: &Board, position: &Position) -> Result<(Step, Vec<Board>)> {
        let is_at_end = position.depth >= self.most_depth && !self.leads_to_choice(&position.route);
        let step = match self.splits.get(&position.route) {
            Some(choice) => Step::Split(choice.cell(self.problem, board)?),
            None if board.is_too_small() => Step::Impossible,
            None if board.is_simple() => Step::ReadOff,
            // Only a choice leads past the greatest depth, and the blocks that it makes are shown.
            None if is_at_end && position.depth == self.most_depth => Step::Computed,
            None => match board.blocks() {
                Some(blocks) => return Ok((Step::Blocks, blocks)),
                None if is_at_end => Step::Computed,
                None => match (!position.is_direct).then(|| forbidden::of(self.problem, board)).flatten() {
                    Some((rectangle, forbidden)) => return Ok((Step::Forbidden(rectangle), vec![forbidden])),
                    None => board.best_cell().map_or(Step::ReadOff, Step::Split),
                },
            },
        };
        Ok((step, Vec::new()))
    }

    /// A new node, whose polynomial is 0 until it is given a step.
    fn add(&mut self, board: Board, placed: &[Man], route: Route) -> Result<usize> {
        if self.tree.nodes.len() >= self.most_boards {
            let cause = format!("the tree is too large: the limit is {} boards", self.most_boards);
            return Err(Complaint::new(cause)
                .about("depth")
                .mend(phrase!["ask for a smaller ", field("depth"), ", or leave it out"])
                .past_limit());
        }
        let mut uncovered: Vec<Cell> = board.cover_squares.iter().flatten().copied().collect();
        let binding = board.model.cardinalities.iter().filter(|cardinality| cardinality.when.is_none());
        let conditions =
            board.cover_squares.len() - uncovered.len() + binding.count() + board.model.further.len();
        uncovered.compact_sort_by_key(|&cell| self.problem.board.geometry.position(cell));
        uncovered.dedup();
        self.tree.nodes.push(Node {
            route,
            uncovered,
            conditions,
            free: board.men.clone(),
            placed: placed.to_vec(),
            wanted: board.model.window(),
            is_forbidden: board.is_forbidden,
            step: Step::Impossible,
            branches: Vec::new(),
            polynomial: Polynomial::ZERO,
            factors: Vec::new(),
        });
        self.tree.boards.push(board);
        Ok(self.tree.nodes.len() - 1)
    }

    fn shape(&self, board: &Board) -> Shape {
        let position = |man: &Man| self.problem.board.geometry.position(man.cell);
        let seen_from_first = |man: &Man| {
            let (at, first) = (position(man), position(&board.men[0]));
            (at - first, man.kind)
        };
        (board.men.iter().map(seen_from_first).collect(), board.reachable_window(), board.is_forbidden)
    }
}
