//! Random small problems for the property tests. They shrink, and their seed is fixed.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

use super::{
    AXES, Board, Cell, Component, Geometry, Glue, Group, Kind, Man, Mark, Moves, Orthodox, Part, Piece,
    Problem, Quota, Regions, Rule, Rules, Side, Tiling, Vector,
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
    (geometry(side), vec(mark, 2 * side * side), 0..4u8, any::<u16>()).prop_map(
        |(geometry, mut marks, style, kept)| {
            marks.truncate(geometry.size());
            if style == 0 {
                return Board::open(geometry);
            }
            let cells = || geometry.cells().filter(|&cell| geometry.has(cell));
            let symmetries = geometry.symmetries(geometry.frame(cells()), AXES, usize::MAX).unwrap();
            let symmetries = symmetries
                .iter()
                .take(16)
                .enumerate()
                .filter(|(index, _)| style > 1 && kept >> index & 1 == 1);
            for (_, symmetry) in symmetries.cycle().take(16) {
                for cell in cells() {
                    let image = geometry.image(symmetry, cell).unwrap();
                    marks[cell.0.max(image.0)] = marks[cell.0.min(image.0)];
                }
            }
            geometry
                .cells()
                .filter(|&cell| !geometry.has(cell))
                .for_each(|cell| marks[cell.0] = Mark::Outside);
            Board::drawn(geometry, marks)
        },
    )
}

/// Geometries of at most about `side` squared cells. On a tiny torus, moves wrap onto themselves.
fn geometry(side: usize) -> impl Strategy<Value = Geometry> {
    let glue = prop_oneof![4 => Just(Glue::Flat), 1 => Just(Glue::Cylinder), 1 => Just(Glue::Torus)];
    let sides = prop_oneof![
        1 => vec(0..=side, 2),
        2 => vec(2..=side, 2),
        3 => (2..=side).prop_map(|side| vec![side; 2]),
        1 => (1..=side * side / 4).prop_map(|side| vec![2, side.min(3), 2]),
    ];
    prop_oneof![
        8 => (sides, glue).prop_map(|(sides, glue)| Geometry::boxed(sides).glued(glue)),
        1 => (0..=side + 1).prop_map(|side| Geometry::tiled(Tiling::Triangle, side)),
        1 => (0..=side.div_ceil(2)).prop_map(|side| Geometry::tiled(Tiling::Hexagon, side)),
    ]
}

/// Problems with from 1 to `kinds` kinds of these pieces, a few with given pieces.
pub(crate) fn problem(
    side: usize,
    kinds: usize,
    piece: impl Strategy<Value = Piece>,
) -> impl Strategy<Value = Problem> {
    let given = prop_oneof![3 => Just(vec![]), 1 => vec((0..side * side, 0..kinds), 1..=2)];
    (board(side), vec((piece, quota()), 1..=kinds), given).prop_map(|(board, kinds, given)| {
        let mut problem = Problem::plain(board, Vec::new());
        for (piece, quota) in kinds {
            if problem.army.iter().all(|kind| kind.piece.moves() != piece.moves()) {
                problem.army.push(Kind::new(piece, quota, &problem.board.geometry));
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

/// Gives the problems random rules. Some also get targets, regions, opposite bishops, two colours, or a
/// blocker or a hopper in place of their last kind.
pub(crate) fn ruled(problems: impl Strategy<Value = Problem>) -> impl Strategy<Value = Problem> {
    let rules = [Rule::ALL, &[Rule::Peace, Rule::Attacks(0), Rule::Attacks(1), Rule::Attacks(2)]].concat();
    let targets = prop_oneof![3 => Just(None), 1 => any::<u64>().prop_map(Some)];
    let regions =
        prop_oneof![5 => Just(None), 1 => (vec(0..4u32, 1..=7), select(vec![0, 1, 1, 1, 2])).prop_map(Some)];
    (problems, vec(select(rules), 1..=2), targets, regions, 0..3u8, 0..8u8, 0..4u8).prop_map(
        |(problem, rules, targets, regions, bishops, last, sides)| {
            let mut problem = problem.with_rules(&rules);
            vary_army(&mut problem, last, sides + 2 * u8::from(rules.contains(&Rule::ColourPeace)));
            let is_named = |bits: u64, cell: &Cell| bits >> (cell.0 % 64) & 1 == 1;
            problem.targets =
                targets.map(|bits| problem.targets().filter(|cell| is_named(bits, cell)).collect());
            problem.regions = regions.map(|(pattern, pieces): (Vec<u32>, _)| {
                let home = |cell: Cell| {
                    Some(pattern[cell.0 % pattern.len()])
                        .filter(|&home| home < 2 && !problem.board.mark(cell).is_closed())
                };
                Regions {
                    names: ["A", "B"].map(String::from).into(),
                    region_of: problem.board.geometry.cells().map(home).collect(),
                    pieces,
                }
            });
            for kind in Vec::from_iter(problem.bishops().filter(|_| bishops > 0)) {
                let quota = &mut problem.army[kind].quota;
                *quota = Quota { least: quota.least.min(2), most: quota.most.min(2) };
                problem.rules.opposite_bishops = true;
            }
            problem
        },
    )
}

/// Makes the last kind a blocker or a hopper if `last` is below 4. If `sides` is at least 2 the kinds get
/// colours, and if it is also odd the second kind is the first kind in black.
fn vary_army(problem: &mut Problem, last: u8, sides: u8) {
    let (straight, diagonal) = (Vector { x: 0, y: 1 }, Vector { x: 1, y: 1 });
    let odd: [&[Part]; 4] = [
        &[],
        &[],
        &[Part::Hopper(straight), Part::Hopper(diagonal)],
        &[Part::Hopper(straight), Part::Rider(diagonal)],
    ];
    let mut army = problem.army.clone();
    if let (Some(parts), Some(kind)) = (odd.get(usize::from(last)), army.last_mut()) {
        kind.piece = Piece::new("odd", parts);
    }
    for index in (0..army.len()).filter(|_| sides >= 2) {
        let (side, is_opponent) = ([Side::White, Side::Black][index % 2], index == 1 && sides % 2 == 1);
        let Kind { piece, quota, .. } = army[if is_opponent { 0 } else { index }].clone();
        let Moves { leaps, rides, hops } = piece.moves();
        let leaps = leaps.iter().map(|&leap| Part::Step(leap));
        let parts =
            leaps.chain(rides.iter().copied().map(Part::Line)).chain(hops.iter().copied().map(Part::Hopper));
        (army[index].piece, army[index].quota) = (
            Piece::compound(Some(side), vec![Component { name: "piece".into(), parts: parts.collect() }]),
            quota,
        );
    }
    problem.army =
        army.into_iter().map(|kind| Kind::new(kind.piece, kind.quota, &problem.board.geometry)).collect();
    problem.given = problem.given.iter().copied().filter(|&man| problem.admits(man)).collect();
}

/// Gives the problems a random group of symmetries that suits them.
pub(crate) fn grouped(problems: impl Strategy<Value = Problem>) -> impl Strategy<Value = Problem> {
    let groups =
        prop_oneof![Just(vec![Group::All]), Just(Group::ALL.to_vec()), subsequence(Group::ALL, 1..=3)];
    (problems, groups, any::<bool>()).prop_map(|(problem, groups, is_chequered)| {
        let mut problem = problem.with_group(&[]);
        problem.equivalence.chequered = is_chequered && problem.board.geometry.tiling == Tiling::Squares;
        for group in groups {
            problem.equivalence.groups.push(group);
            if !problem.group().is_ok_and(|group| group.table.order() <= 150) {
                problem.equivalence.groups.pop();
            }
        }
        problem
    })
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
