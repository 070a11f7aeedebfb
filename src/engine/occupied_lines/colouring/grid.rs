//! Colours the columns and then the rows, depth first, until a flow can take over.
//!
//! A branch ends when a side has too few squares left, or when a symmetry maps its colouring to a smaller one.

use super::batches::Batches;
use super::{Armies, BLACK, Colouring, Place, WHITE};
use crate::engine::cases::Halt;

/// A case fixes so many columns, or all if there are fewer. Saved searches depend on it.
const COLUMNS_OF_A_CASE: usize = 14;

/// The steps of a node, and for each symmetry that it compares. Rough, hand-set values.
const STEPS_PER_NODE: usize = 15;
const STEPS_PER_SYMMETRY: usize = 4;

pub(super) struct Grid {
    columns: usize,
    /// The number of columns and rows.
    turns: usize,
    /// For each side and each row's turn less `columns`, the columns' turns on which it has a place, with repeats.
    places: [Vec<Vec<usize>>; 2],
    /// For each symmetry but the identity, the turn of each turn's image, and whether it exchanges the colours.
    symmetries: Vec<(Vec<u16>, bool)>,
    most_white_lines: usize,
}

/// A symmetry under which the colouring and its image agree before some turn.
#[derive(Clone, Copy)]
struct Tie {
    symmetry: u32,
    turn: u32,
}

/// A node of the search.
#[derive(Clone, Copy)]
struct Node {
    colouring: Colouring,
    turn: usize,
    /// The white lines so far in the current family.
    white_lines: usize,
    /// Where the node's ties begin in the stack of ties. They run to its end.
    ties: usize,
}

impl Grid {
    pub fn new(problem: &Armies, order: &[usize], exchanges_colours: bool, most_white_lines: usize) -> Self {
        let incidence = &problem.incidence;
        let (columns, turns) = (incidence.families[0].len(), incidence.families[1].end);
        let mut turn_of = vec![0; order.len()];
        order.iter().enumerate().for_each(|(turn, &line)| turn_of[line] = turn);
        let places = [WHITE, BLACK].map(|side| {
            let mut places = vec![Vec::new(); turns - columns];
            for (lines, _) in incidence
                .lines_through
                .iter()
                .zip(&problem.places[side])
                .filter(|(_, place)| **place != Place::Closed)
            {
                places[turn_of[usize::from(lines[1])] - columns].push(turn_of[usize::from(lines[0])]);
            }
            places
        });
        let mut symmetries = Vec::new();
        for images in incidence.symmetries_of_grid() {
            let images: Vec<u16> =
                order[..turns].iter().map(|&line| turn_of[usize::from(images[line])] as u16).collect();
            symmetries.extend(exchanges_colours.then(|| (images.clone(), true)));
            symmetries.extend((!images.is_sorted()).then_some((images, false)));
        }
        Self { columns, turns, places, symmetries, most_white_lines }
    }

    fn case_turns(&self) -> usize {
        self.columns.min(COLUMNS_OF_A_CASE)
    }

    fn root(&self) -> (Node, Vec<Tie>) {
        let ties = (0..self.symmetries.len() as u32).map(|symmetry| Tie { symmetry, turn: 0 });
        (Node { colouring: Colouring::default(), turn: 0, white_lines: 0, ties: 0 }, ties.collect())
    }

    /// Colours the next line, unless symmetry or the limit on white lines forbids it. The node's ties must end at `end`.
    #[inline]
    fn child(&self, node: &Node, colour: usize, ties: &mut Vec<Tie>, end: usize) -> Option<Node> {
        let white_lines =
            usize::from(colour == WHITE) + if node.turn == self.columns { 0 } else { node.white_lines };
        (white_lines <= self.most_white_lines).then_some(())?;
        let child = Node {
            colouring: node.colouring.with(node.turn, colour),
            turn: node.turn + 1,
            white_lines,
            ties: end,
        };
        ties.truncate(end);
        'ties: for index in node.ties..end {
            let Tie { symmetry, turn } = ties[index];
            let ((images, exchanges), mut turn) = (&self.symmetries[symmetry as usize], turn as usize);
            while turn < child.turn && usize::from(images[turn]) < child.turn {
                match (
                    child.colouring.is_white(images[turn].into()) != *exchanges,
                    child.colouring.is_white(turn),
                ) {
                    (false, true) => return None,
                    (true, false) => continue 'ties,
                    _ => turn += 1,
                }
            }
            ties.push(Tie { symmetry, turn: turn as u32 });
        }
        Some(child)
    }

    /// The colourings of the first columns that no symmetry is known to make smaller.
    pub fn starts(&self) -> Vec<Colouring> {
        let ((root, mut ties), mut starts) = (self.root(), Vec::new());
        self.list_starts(&root, &mut ties, &mut starts);
        starts
    }

    fn list_starts(&self, node: &Node, ties: &mut Vec<Tie>, starts: &mut Vec<Colouring>) {
        if node.turn == self.case_turns() {
            return starts.push(node.colouring);
        }
        let end = ties.len();
        for colour in [BLACK, WHITE] {
            self.child(node, colour, ties, end).inspect(|child| self.list_starts(child, ties, starts));
        }
    }

    /// Hands the batches every colouring that begins with `start` and may give armies of their sizes.
    pub fn search(&self, start: Colouring, batches: &mut Batches) -> Result<(), Halt> {
        let (mut node, mut ties) = self.root();
        while node.turn < self.case_turns() {
            let (colour, end) = (if start.is_white(node.turn) { WHITE } else { BLACK }, ties.len());
            node = self.child(&node, colour, &mut ties, end).expect("a start has passed the same tests");
        }
        self.colour_columns(&node, &mut ties, batches)
    }

    fn colour_columns(&self, node: &Node, ties: &mut Vec<Tie>, batches: &mut Batches) -> Result<(), Halt> {
        // For each side, its squares on each row while the other columns are not against it.
        let squares = [WHITE, BLACK].map(|side| {
            let is_left =
                |turn: &&usize| **turn >= node.turn || node.colouring.is_white(**turn) == (side == WHITE);
            Vec::from_iter(self.places[side].iter().map(|columns| columns.iter().filter(is_left).count()))
        });
        let (totals, end) = (squares.each_ref().map(|rows| rows.iter().sum::<usize>()), ties.len());
        batches.spend(2 * self.columns * squares[0].len() + STEPS_PER_SYMMETRY * (end - node.ties))?;
        if totals[WHITE] < batches.sizes()[WHITE] || totals[BLACK] < batches.sizes()[BLACK] {
            return Ok(());
        } else if node.turn == self.columns {
            return self.colour_rows(node, &squares, totals, ties, batches);
        }
        for colour in [BLACK, WHITE] {
            self.child(node, colour, ties, end)
                .map_or(Ok(()), |child| self.colour_columns(&child, ties, batches))?;
        }
        Ok(())
    }

    /// `totals` has the squares that each side has left.
    fn colour_rows(
        &self,
        node: &Node,
        squares: &[Vec<usize>; 2],
        totals: [usize; 2],
        ties: &mut Vec<Tie>,
        batches: &mut Batches,
    ) -> Result<(), Halt> {
        let ([white, black], end) = (batches.sizes(), ties.len());
        batches.spend(STEPS_PER_NODE + STEPS_PER_SYMMETRY * (end - node.ties))?;
        // The bound is never below a weighted mean of two completions: all the other lines white, or all black. So a flow
        // can prune only if white / totals[WHITE] + black / totals[BLACK] > 1.
        let is_mixture_short = white * totals[BLACK] + black * totals[WHITE] > totals[WHITE] * totals[BLACK];
        if node.turn == self.turns || is_mixture_short {
            return batches.add(node.turn, node.colouring);
        }
        for (colour, other) in [(BLACK, WHITE), (WHITE, BLACK)] {
            let mut totals = totals;
            totals[other] -= squares[other][node.turn - self.columns];
            if totals[other] >= batches.sizes()[other]
                && let Some(child) = self.child(node, colour, ties, end)
            {
                self.colour_rows(&child, squares, totals, ties, batches)?;
            }
        }
        Ok(())
    }
}
