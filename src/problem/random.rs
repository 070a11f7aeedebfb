//! Random small problems for the property tests. They shrink, and their seed is fixed.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

use super::{
    AXES, Board, Cell, Component, Geometry, Glue, Group, Kind, Lines, Man, Manner, Mark, Moves, Orthodox,
    Part, Path, Piece, Problem, Quota, Regions, Rule, Side, Spread, Tiling, Vector, Weights,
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

/// A move that is followed square by square.
pub(crate) fn path() -> impl Strategy<Value = Part> {
    let step = select(vec![(0, 1), (1, 0), (1, 1), (-1, 1), (1, 2)]).prop_map(|(x, y)| Vector { x, y });
    let manner = select(vec![Manner::Ride, Manner::Hop, Manner::Cannon]);
    let straight = (manner, step, select(vec![2, 3, Path::<Vector>::ENDLESS]))
        .prop_map(|(manner, step, range)| Path::straight(manner, step, range));
    let lame = select(vec![(1, 2), (0, 2)]).prop_map(|(x, y)| Path {
        manner: Manner::Lame,
        step: Vector { x, y },
        leg: Vector { x: 0, y: 1 },
        range: 1,
    });
    prop_oneof![
        3 => (straight, select(vec![Spread::One, Spread::Leaper, Spread::King])).prop_map(|(path, spread)| Part::Path(path, spread)),
        1 => (lame, select(vec![Spread::One, Spread::Leaper])).prop_map(|(path, spread)| Part::Path(path, spread)),
    ]
}

/// A small range, which is often open at one end.
pub(crate) fn range() -> impl Strategy<Value = Quota> {
    let ranges = [
        (0, 0),
        (1, 1),
        (2, 2),
        (0, 1),
        (0, 1),
        (0, 2),
        (0, 2),
        (0, 3),
        (1, 2),
        (1, 3),
        (1, u64::MAX),
        (2, u64::MAX),
    ];
    select(ranges.map(|(least, most)| Quota { least, most }).to_vec())
}

fn rule() -> impl Strategy<Value = Rule> {
    prop_oneof![
        7 => select([Rule::ALL, &[Rule::Peace, Rule::Attacks(0), Rule::Attacks(1), Rule::Attacks(2)]].concat()),
        3 => (select(Rule::RANGED), range()).prop_map(|(rule, range)| rule.with_range(range)),
    ]
}

/// Gives a problem a quota, a clue, or the only cells that pieces may use. `bits` chooses the cells.
fn restrict(problem: &mut Problem, sort: usize, bits: u64, range: Quota) {
    let geometry = problem.board.geometry.clone();
    let cells = |bits: u64| {
        Vec::from_iter(geometry.cells().filter(|&cell| geometry.has(cell) && bits >> (cell.0 % 64) & 1 == 1))
    };
    match [Lines::Rows, Lines::Columns, Lines::Diagonals, Lines::All].get(sort) {
        Some(&lines) => problem.add_line_quota(lines, range).unwrap(),
        None if sort == 4 => problem.add_quota(cells(bits), range),
        None if sort == 5 => problem.add_clues(cells(bits & bits >> 16), range),
        None => problem.add_only(
            cells(bits | bits >> 16).into_iter().chain(problem.given.iter().map(|man| man.cell)).collect(),
        ),
    }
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
    let glue = prop_oneof![6 => Just(Glue::Flat), 3 => select(&Glue::ALL[1..])];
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

/// Gives the problems random rules. Some also get targets, regions, quotas, clues, opposite bishops, colours, no
/// blocking, or a blocker, a hopper or some paths in place of their last kind.
pub(crate) fn ruled(problems: impl Strategy<Value = Problem>) -> impl Strategy<Value = Problem> {
    let restrictions =
        prop_oneof![2 => Just(Vec::new()), 1 => vec((0..7usize, any::<u64>(), range()), 1..=2)];
    let straight = |x| Part::Hopper(Vector { x, y: 1 });
    let odd = vec![
        vec![],
        vec![],
        vec![straight(0), straight(1)],
        vec![straight(0), Part::Rider(Vector { x: 1, y: 1 })],
    ];
    let last =
        prop_oneof![4 => Just(None), 3 => select(odd).prop_map(Some), 2 => vec(path(), 1..=2).prop_map(Some)];
    let targets = prop_oneof![3 => Just(None), 1 => any::<u64>().prop_map(Some)];
    let regions =
        prop::option::weighted(0.15, (vec(0..4u32, 1..=7), prop_oneof![Just(Quota::exactly(1)), range()]));
    let army = (last, 0..4u8, 0..3u8);
    (problems, vec(rule(), 1..=3), targets, regions, restrictions, army, prop::bool::weighted(0.15)).prop_map(
        |(problem, rules, targets, regions, restrictions, (last, sides, bishops), ignores_blocking)| {
            let mut problem = problem.with_rules(&rules);
            problem.rules.ignores_blocking = ignores_blocking;
            vary_army(&mut problem, last, sides + 2 * u8::from(rules.contains(&Rule::ColourPeace)));
            restrictions
                .into_iter()
                .for_each(|(sort, bits, range)| restrict(&mut problem, sort, bits, range));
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

/// Gives the last kind these moves, if there are any. If `sides` is at least 2 the kinds get colours, and if it is
/// also odd they are all the first kind in different colours.
pub(crate) fn vary_army(problem: &mut Problem, last: Option<Vec<Part>>, sides: u8) {
    let mut army = problem.army.clone();
    if let (Some(parts), Some(kind)) = (last, army.last_mut()) {
        kind.piece = Piece::new("odd", &parts);
    }
    for index in (0..army.len()).filter(|_| sides >= 2) {
        let (side, is_opponent) = (Side::ALL[index % (2 + usize::from(sides % 2))], sides % 2 == 1);
        let Kind { piece, quota, .. } = army[if is_opponent { 0 } else { index }].clone();
        let Moves { leaps, rides, hops, paths } = piece.moves();
        let leaps = leaps.iter().map(|&leap| Part::Step(leap));
        let parts =
            leaps.chain(rides.iter().copied().map(Part::Line)).chain(hops.iter().copied().map(Part::Hopper));
        let parts = parts.chain(paths.iter().map(|&path| Part::Path(path, Spread::One)));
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

/// Asks of the problems that some symmetry keeps each placement, where they have one that may.
pub(crate) fn fixed(problems: impl Strategy<Value = Problem>) -> impl Strategy<Value = Problem> {
    (problems, vec(any::<prop::sample::Index>(), 1..=2)).prop_map(|(mut problem, picks)| {
        let geometry = problem.board.geometry.clone();
        let mut symmetries = geometry.symmetries(problem.frame(), AXES, usize::MAX).unwrap();
        symmetries.extend(problem.group().unwrap().symmetries);
        for pick in picks {
            problem.equivalence.fixed.push(geometry.name(pick.get(&symmetries)));
            if problem.fixing().is_err() {
                problem.equivalence.fixed.pop();
            }
        }
        problem
    })
}

/// Gives the problems weights: small ones that leave some symmetry, or ones of up to so many bits.
pub(crate) fn weighted(
    problems: impl Strategy<Value = Problem>,
    bits: u32,
) -> impl Strategy<Value = Problem> {
    let pattern = prop_oneof![vec(0..4u64, 1..=2), vec(0..9u64, 16), vec(0..1u64 << bits, 16)];
    (problems, pattern).prop_map(|(problem, pattern)| {
        let weight =
            |cell: Cell| pattern[cell.0 % pattern.len()] * u64::from(!problem.board.mark(cell).is_closed());
        let weights = Weights { of_cell: problem.board.geometry.cells().map(weight).collect(), total: None };
        Problem { weights: Some(weights), ..problem }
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
