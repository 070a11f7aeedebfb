//! A colour and a mark for each set of kinds that some cell allows.

use crate::algebra::CompactSort;
use crate::problem::{Mark, Orthodox, Problem};
use crate::question::{Explanation, Node};

/// The letters that have no default meaning in a drawn board, and so are free to use as marks.
const LETTERS: &[u8] = b"stuvwyzacdefghijlmo";

const WHITE: [u8; 3] = [255, 255, 255];
const BLACK: [u8; 3] = [48, 48, 52];
const GREY: [u8; 3] = [150, 150, 150];
const RED: [u8; 3] = [238, 118, 108];
const BLUE: [u8; 3] = [112, 164, 232];
/// Further colours. They repeat when they run out, and then only the marks tell the cells apart.
const OTHERS: [[u8; 3]; 8] = [
    [244, 208, 90],
    [128, 200, 140],
    [190, 150, 220],
    [245, 165, 90],
    [120, 210, 210],
    [240, 170, 205],
    [190, 160, 120],
    [200, 220, 120],
];

/// The mark and the colour of the cells that allow one set of kinds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Shade {
    pub mark: String,
    pub colour: [u8; 3],
    pub meaning: String,
    /// The kinds that such a cell allows.
    pub kinds: Vec<usize>,
}

/// A cell of one board.
pub(crate) struct Spot<'a> {
    pub shade: &'a Shade,
    /// The kind that has just been placed here.
    pub piece: Option<usize>,
}

pub(crate) struct Legend<'a> {
    problem: &'a Problem,
    /// The shades that occur, sorted by their sets of kinds. A wall has `None`.
    shades: Vec<(Option<Vec<usize>>, Shade)>,
}

fn allowed(problem: &Problem, node: &Node) -> Vec<Option<Vec<usize>>> {
    let board = &problem.board;
    // No wall stops the rooks of a forbidden board.
    let is_wall = |cell| board.mark(cell) == Mark::Wall && !node.is_forbidden;
    let mut cells: Vec<_> = board.geometry.cells().map(|cell| (!is_wall(cell)).then(Vec::new)).collect();
    node.free.iter().for_each(|man| cells[man.cell.0].get_or_insert_default().push(man.kind));
    cells
}

impl<'a> Legend<'a> {
    pub fn of(Explanation { problem, nodes, .. }: &'a Explanation) -> Self {
        let (mut shades, mut colours, mut letters) =
            (Vec::<(Option<Vec<usize>>, Shade)>::new(), OTHERS.into_iter().cycle(), 0);
        let mut shade = |kinds: &Option<Vec<usize>>| {
            let (mark, colour, meaning) = match kinds.as_deref() {
                None => ("@".into(), GREY, "a wall".into()),
                Some([]) => ("#".into(), BLACK, "no piece".into()),
                Some(all) if all.len() == problem.army.len() => (".".into(), WHITE, "any piece".into()),
                Some(some) => {
                    let pieces: Vec<_> = some.iter().map(|&kind| &problem.army[kind].piece).collect();
                    let alone =
                        pieces[0].orthodox().filter(|_| pieces.len() == 1 && pieces[0].side().is_none());
                    let mark = alone.map(|piece| piece.letter().to_ascii_lowercase().to_string());
                    let mark = mark.unwrap_or_else(|| {
                        let (round, letter) =
                            (letters / LETTERS.len(), LETTERS[letters % LETTERS.len()] as char);
                        letters += 1;
                        if round == 0 { letter.to_string() } else { format!("{letter}{round}") }
                    });
                    let colour = match alone {
                        Some(Orthodox::Bishop) => RED,
                        Some(Orthodox::Rook) => BLUE,
                        _ => colours.next().unwrap_or(GREY),
                    };
                    let names: Vec<_> = pieces.iter().map(|piece| piece.plural()).collect();
                    (mark, colour, format!("{} only", names.join(" or ")))
                }
            };
            Shade { mark, colour, meaning, kinds: kinds.clone().unwrap_or_default() }
        };
        for kinds in nodes.iter().flat_map(|node| allowed(problem, node)) {
            if let Err(place) = shades.binary_search_by(|(own, _)| own.cmp(&kinds)) {
                let shade = shade(&kinds);
                shades.insert(place, (kinds, shade));
            }
        }
        Self { problem, shades }
    }

    /// The shades in the order of the legend: white and black first, and walls last.
    pub fn shades(&self) -> Vec<&Shade> {
        let mut shades: Vec<_> = self.shades.iter().map(|(_, shade)| shade).collect();
        shades.compact_sort_by_key(|shade| (shade.mark != ".", shade.mark == "@", shade.kinds.len()));
        shades
    }

    /// The cells of a board, in their order.
    pub fn spots(&self, node: &Node) -> Vec<Spot<'_>> {
        let spot = |kinds| {
            let place = self.shades.partition_point(|(own, _)| own < kinds);
            Spot { shade: &self.shades[place].1, piece: None }
        };
        let mut spots: Vec<_> = allowed(self.problem, node).iter().map(spot).collect();
        node.placed.iter().for_each(|man| spots[man.cell.0].piece = Some(man.kind));
        spots
    }
}
