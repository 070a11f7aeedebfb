//! Random small problems for the property tests. They shrink, and their seed is fixed.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{
    Board, Cell, Geometry, Glue, Kind, Man, Mark, Orthodox, Part, Piece, Problem, Quota, Rule, Rules, Vector,
};

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` ask for a longer or another run.
pub(crate) fn config(cases: u32) -> ProptestConfig {
    let default = ProptestConfig::default();
    let is_set = |name| std::env::var_os(name).is_some();
    ProptestConfig {
        cases: if is_set("PROPTEST_CASES") { default.cases } else { cases },
        rng_seed: if is_set("PROPTEST_RNG_SEED") { default.rng_seed } else { RngSeed::Fixed(1848) },
        failure_persistence: None,
        ..default
    }
}

pub(crate) fn orthodox(pieces: &[Orthodox]) -> impl Strategy<Value = Piece> + use<> {
    select(pieces.to_vec()).prop_map(|piece| Piece::new(piece.letter(), piece.parts()))
}

/// Orthodox pieces, and compounds of any parts, lopsided ones among them.
pub(crate) fn piece() -> impl Strategy<Value = Piece> {
    let step = (-3..=3i64, 0..=2i64).prop_map(|(x, y)| Vector { x: if (x, y) == (0, 0) { 1 } else { x }, y });
    let part = (select(vec![Part::Leaper as fn(_) -> _, Part::Rider, Part::Line, Part::Step]), step)
        .prop_map(|(part, step)| part(step));
    prop_oneof![orthodox(&Orthodox::ALL), vec(part, 1..=3).prop_map(|parts| Piece::new("fairy", &parts))]
}

fn quota() -> impl Strategy<Value = Quota> {
    prop_oneof![
        2 => Just(Quota::ANY),
        2 => (0..=5u64).prop_map(|number| Quota { least: number, most: number }),
        1 => (0..=3u64, 1..=4u64).prop_map(|(least, more)| Quota { least, most: least + more }),
    ]
}

/// Boards of at most `side` a side: open, or marked at random, or marked with some symmetry.
fn board(side: usize) -> impl Strategy<Value = Board> {
    let mark = prop_oneof![
        14 => Just(Mark::Open),
        4 => Just(Mark::Closed),
        1 => Just(Mark::Wall),
        1 => select(vec![Orthodox::Rook, Orthodox::Bishop]).prop_map(Mark::Only),
    ];
    let glue = prop_oneof![4 => Just(Glue::Flat), 1 => Just(Glue::Cylinder), 1 => Just(Glue::Torus)];
    let sides = prop_oneof![1 => (0..=side, 0..=side), 2 => (2..=side, 2..=side), 3 => (2..=side).prop_map(|side| (side, side))];
    (sides, vec(mark, side * side), 0..4u8, any::<u8>(), glue).prop_map(
        |((rows, columns), mut marks, style, kept, glue)| {
            let geometry = Geometry::Rectangle { rows, columns, glue };
            marks.truncate(geometry.size());
            if style == 0 {
                return Board::open(geometry);
            }
            let symmetries = geometry.symmetries(geometry.cells());
            let symmetries =
                symmetries.iter().enumerate().filter(|(index, _)| style > 1 && kept >> index & 1 == 1);
            for (_, symmetry) in symmetries.cycle().take(16) {
                for cell in geometry.cells() {
                    let image = geometry.image(symmetry, cell).unwrap();
                    marks[cell.0.max(image.0)] = marks[cell.0.min(image.0)];
                }
            }
            Board::drawn(geometry, marks)
        },
    )
}

/// Problems with from 1 to `kinds` kinds of these pieces, a few with given pieces.
pub(crate) fn problem(
    side: usize,
    kinds: usize,
    piece: impl Strategy<Value = Piece>,
) -> impl Strategy<Value = Problem> {
    let given = prop_oneof![3 => Just(vec![]), 1 => vec((0..side * side, 0..kinds), 1..=2)];
    (board(side), vec((piece, quota()), 1..=kinds), given).prop_map(|(board, kinds, given)| {
        let mut problem = Problem {
            board,
            army: Vec::new(),
            given: Vec::new(),
            rules: Rules::by_default(Rule::Peace),
            targets: None,
            unknown: None,
            sameness: Default::default(),
        };
        for (piece, quota) in kinds {
            if problem.army.iter().all(|kind| kind.piece.moves() != piece.moves()) {
                problem.army.push(Kind { piece, quota });
            }
        }
        for (cell, kind) in given {
            let man = Man { cell: Cell(cell), kind: kind % problem.army.len() };
            if cell < problem.board.geometry.size()
                && problem.admits(man)
                && problem.given.iter().all(|other| other.cell != man.cell)
            {
                problem.given.push(man);
            }
        }
        problem.given.sort();
        problem
    })
}

/// The same problems under any rules, some with targets and some with opposite bishops.
pub(crate) fn ruled(problems: impl Strategy<Value = Problem>) -> impl Strategy<Value = Problem> {
    let targets = prop_oneof![3 => Just(None), 1 => any::<u64>().prop_map(Some)];
    (problems, vec(select(Rule::ALL), 1..=2), targets, 0..3u8).prop_map(
        |(problem, rules, targets, bishops)| {
            let mut problem = problem.with_rules(&rules);
            let is_named = |bits: u64, cell: &Cell| bits >> (cell.0 % 64) & 1 == 1;
            problem.targets =
                targets.map(|bits| problem.targets().filter(|cell| is_named(bits, cell)).collect());
            let is_bishop = |kind: &&mut Kind| kind.piece.orthodox() == Some(Orthodox::Bishop);
            if let Some(kind) = problem.army.iter_mut().find(is_bishop).filter(|_| bishops > 0) {
                kind.quota = Quota { least: kind.quota.least.min(2), most: kind.quota.most.min(2) };
                problem.rules.opposite_bishops = true;
            }
            problem
        },
    )
}

/// The problem with at most so many pieces in all, so that loose rules leave few placements.
pub(crate) fn thinned(mut problem: Problem, pieces: u64) -> Problem {
    let kinds = problem.army.len() as u64;
    for (kind, index) in problem.army.iter_mut().zip(0..) {
        let most = kind.quota.most.min((pieces + kinds - 1 - index) / kinds);
        kind.quota = Quota { least: kind.quota.least.min(most), most };
    }
    problem
}
