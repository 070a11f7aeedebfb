//! Holds each method against the reference engine on random problems. Where a method needs a board that is too large
//! for that engine, it is held against the others.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::rook_and_leap::{chains, used_columns};
use super::*;
use crate::algebra::Extreme;
use crate::engine::reference;
use crate::formula::{Arrangement, Clusters, Member};
use crate::model::compile;
use crate::plan::Planner;
use crate::problem::{
    Board, Cell, Geometry, Glue, Kind, Man, Mark, Orthodox, Part, Piece, Rule, Vector, random,
};

/// Does something with the task of a problem and some of its symmetries, unless no method here applies.
fn with_task<T>(
    problem: &Problem,
    picks: &[Index],
    counted: Counted,
    action: impl FnOnce(&Task) -> T,
) -> Option<T> {
    let symmetries = problem.group().ok()?.symmetries;
    let generators: Vec<Symmetry> = picks.iter().map(|pick| *pick.get(&symmetries)).collect();
    let (formulas, budget) = (&Formulas::default(), &Budget::default());
    let task = Task { problem, generators: &generators, counted, formulas, budget };
    (problem.check_rules().is_ok() && task.is_plain()).then(|| action(&task))
}

fn by_reference(task: &Task) -> Polynomial {
    reference::fixed(task.problem, &[task.generators.to_vec()], task.budget).unwrap().remove(0)
}

fn by_engines(task: &Task) -> Polynomial {
    let compiled = compile(task.problem, Counted::EveryKind, task.budget).unwrap();
    Planner::new(task.budget, None, false)
        .fixed(&compiled, task.generators)
        .unwrap()
        .execute(task.budget)
        .unwrap()
}

fn agrees(task: &Task, offer: Option<Offer>, expected: fn(&Task) -> Polynomial) {
    let Some(found) = offer.filter(|offer| offer.cost < 1e10).and_then(|offer| (offer.count)().unwrap())
    else {
        return;
    };
    match task.counted {
        Counted::EveryKind => assert_eq!(found, expected(task)),
        Counted::WhereNeeded => assert_eq!(found.total(), expected(task).total()),
    }
}

fn picks() -> impl Strategy<Value = Vec<Index>> {
    prop_oneof![2 => Just(Vec::new()), 2 => vec(any::<Index>(), 1), 1 => vec(any::<Index>(), 2)]
}

fn counted() -> impl Strategy<Value = Counted> {
    select(vec![Counted::EveryKind, Counted::WhereNeeded])
}

/// Riders of two lines, in one colour or two, and sometimes a piece or two of another kind.
fn two_line_problem() -> impl Strategy<Value = Problem> {
    use Rule::{Any, ColourPeace, Cover, Guard, Maximal, Peace};
    let step = select(vec![(0, 1), (1, 0), (1, 1), (-1, 1), (2, 0), (1, 2)])
        .prop_map(|(x, y)| Part::Line(Vector { x, y }));
    let rider = prop_oneof![3 => random::orthodox(&[Orthodox::Rook, Orthodox::Bishop]), 1 => vec(step, 2).prop_map(|parts| Piece::new("rider", &parts))];
    let other = prop_oneof![3 => Just(None), 1 => Just(Some(Piece::new("blocker", &[]))), 2 => random::piece().prop_map(Some)];
    let rules = select(vec![
        &[Peace][..],
        &[Cover],
        &[Guard],
        &[Maximal],
        &[Peace, Cover],
        &[Maximal, Cover],
        &[ColourPeace],
        &[ColourPeace, Cover],
        &[ColourPeace, Guard],
        &[Any],
    ]);
    (
        random::problem(4, 1, rider),
        rules,
        (other, 0..=2u64),
        any::<bool>(),
        prop::option::weighted(0.2, any::<u16>()),
    )
        .prop_map(|(problem, rules, (other, number), has_colours, targets)| {
            let mut problem = problem.with_rules(rules);
            if has_colours || rules.contains(&ColourPeace) {
                problem.army.push(problem.army[0].clone());
                random::vary_army(&mut problem, None, 3);
            }
            let quota = Quota { least: number.min(1), most: number };
            let other = other.filter(|other| problem.pieces().all(|own| own.moves() != other.moves()));
            problem.army.extend(other.map(|other| Kind::new(other, quota, &problem.board.geometry)));
            problem.given.iter_mut().skip(1).for_each(|man| man.kind = problem.army.len() - 1);
            problem.given = problem.given.iter().copied().filter(|&man| problem.admits(man)).collect();
            problem.targets =
                targets.map(|bits| problem.targets().filter(|cell| bits >> (cell.0 % 16) & 1 == 1).collect());
            let is_loose = !problem.rules.want_peace() || problem.has_blockers_or_hoppers();
            if is_loose && problem.army.len() * problem.board.geometry.size() > 12 {
                random::thinned(problem, 5)
            } else {
                problem
            }
        })
}

fn glue() -> impl Strategy<Value = Glue> {
    select(vec![Glue::Flat, Glue::Flat, Glue::Cylinder, Glue::Torus])
}

/// A rook with one leap, in some or all of its directions.
fn rook_and_leap(longest: usize) -> impl Strategy<Value = Problem> {
    let leap = (1..=3i64, 1..=3i64).prop_map(|(x, y)| Vector { x, y });
    let sides = prop_oneof![vec(1..=longest, 2), (1..=longest).prop_map(|side| vec![side; 2])];
    (sides, glue(), leap, vec(any::<[bool; 2]>(), 1..=3), 0..4u64, select(vec![3, 5, u64::MAX])).prop_map(
        |(sides, glue, Vector { x, y }, signs, least, most)| {
            let signed = |[left, down]: [bool; 2]| {
                Part::Step(Vector { x: if left { -x } else { x }, y: if down { -y } else { y } })
            };
            let parts: Vec<Part> =
                signs.into_iter().map(signed).chain(Orthodox::Rook.parts().iter().copied()).collect();
            let geometry = Geometry::boxed(sides).glued(glue);
            let kind = Kind::new(Piece::new("rook and leap", &parts), Quota { least, most }, &geometry);
            Problem::plain(Board::open(geometry), vec![kind])
        },
    )
}

fn rook_with_leaps() -> impl Strategy<Value = Piece> {
    let leap = (select(vec![Part::Step as fn(_) -> _, Part::Leaper]), -3..=3i64, 1..=3i64)
        .prop_map(|(part, x, y)| part(Vector { x, y }));
    vec(leap, 0..=2)
        .prop_map(|leaps| Piece::new("rook and leaps", &[&leaps[..], Orthodox::Rook.parts()].concat()))
}

/// Moves a problem to a larger box, with a few closed cells and its given pieces, and often with their images.
fn enlarged(
    problems: impl Strategy<Value = Problem>,
    sides: std::ops::Range<usize>,
) -> impl Strategy<Value = Problem> {
    let sides = prop_oneof![vec(sides.clone(), 2), sides.prop_map(|side| vec![side; 2])];
    let closed = prop_oneof![Just(Vec::new()), vec(any::<Index>(), 1..=2)];
    (problems, sides, glue(), closed, any::<Index>()).prop_map(|(problem, sides, glue, closed, mirror)| {
        let geometry = Geometry::boxed(sides).glued(glue);
        let mirror = *mirror.get(&geometry.symmetries(geometry.frame(geometry.cells()), 2, 8).unwrap());
        let mut marks = vec![Mark::Open; geometry.size()];
        for cell in closed.iter().map(|pick| Cell(pick.index(geometry.size()))) {
            (marks[cell.0], marks[geometry.image(&mirror, cell).unwrap().0]) = (Mark::Closed, Mark::Closed);
        }
        let army =
            problem.army.iter().map(|kind| Kind::new(kind.piece.clone(), kind.quota, &geometry)).collect();
        let board = if closed.is_empty() {
            Board::open(geometry.clone())
        } else {
            Board::drawn(geometry.clone(), marks)
        };
        let mut large = Problem::plain(board, army).with_rules(&problem.rules.list);
        for Man { cell, kind } in problem.given.into_iter().take(1) {
            let cell = Cell(cell.0 * 37 % geometry.size());
            large.given =
                [cell, geometry.image(&mirror, cell).unwrap()].map(|cell| Man { cell, kind }).into();
        }
        large.given = large.given.iter().copied().filter(|&man| large.admits(man)).collect();
        large.given.sort();
        large.given.dedup();
        large
    })
}

fn hopper() -> impl Strategy<Value = Piece> {
    let hop = |x, y| Part::Hopper(Vector { x, y });
    let parts = vec![vec![Part::Grasshopper], vec![hop(0, 1)], vec![hop(1, 2)], vec![hop(0, 2), Part::King]];
    select(parts).prop_map(|parts| Piece::new("hopper", &parts))
}

fn by_flats(task: &Task, expected: fn(&Task) -> Polynomial) {
    let offer = |flats: Arrangement<'_>| {
        let found = (flats.cost() < 3e9).then(|| flats.polynomial(task.budget).unwrap()).flatten();
        found.inspect(|found| assert_eq!(*found, expected(task)));
    };
    Arrangement::of(task.problem, task.generators).map(offer);
}

fn few(most: u64) -> impl Strategy<Value = Problem> {
    let piece = prop_oneof![3 => random::orthodox(&Orthodox::ALL), 2 => random::piece(), 1 => hopper()];
    (random::problem(5, 2, piece), 2..=most).prop_map(|(problem, pieces)| random::thinned(problem, pieces))
}

/// A few pieces with short moves, under rules that concern only their neighbours.
fn local() -> impl Strategy<Value = Problem> {
    let step = (-2..=2i64, 1..=2i64).prop_map(|(x, y)| Part::Step(Vector { x, y }));
    let piece = prop_oneof![
        2 => random::orthodox(&[Orthodox::King, Orthodox::Knight]),
        1 => vec(step, 0..=2).prop_map(|parts| Piece::new("stepper", &parts)),
        1 => random::path().prop_map(|path| Piece::new("path", &[path])),
    ];
    let rule = prop_oneof![3 => Just(Rule::Peace), 1 => select(vec![Rule::KindPeace, Rule::Attacks(1), Rule::AttacksBetween(0, 1)])];
    (random::problem(5, 2, piece), rule, 2..=4u64).prop_map(|(problem, rule, pieces)| {
        random::thinned(problem.with_rules(&[rule]), if rule == Rule::Peace { pieces } else { pieces.min(3) })
    })
}

proptest! {
    #![proptest_config(random::config(300))]

    #[test]
    fn twin_lines(problem in two_line_problem(), picks in picks(), counted in counted()) {
        with_task(&problem, &picks, counted, |task| agrees(task, twins::offer(task), by_reference));
    }

    #[test]
    fn optima_by_twin_lines(problem in two_line_problem(), picks in picks(), is_max: bool) {
        with_task(&problem, &picks, Counted::EveryKind, |task| {
            let Some(best) = best_numbers(task, if is_max { Extreme::Max } else { Extreme::Min }).unwrap() else { return };
            let totals = Vec::from_iter(by_reference(task).terms().map(|(powers, _)| powers.iter().sum::<u32>()));
            let expected = if is_max { totals.into_iter().max() } else { totals.into_iter().min() };
            assert_eq!(best.first().map(|numbers| numbers.iter().sum()), expected);
        });
    }

    #[test]
    fn chains_on_small_boards(problem in rook_and_leap(6), cell in any::<Index>(), change in 0..3u8) {
        let (mut problem, cell) = (problem.clone(), Cell(cell.index(problem.board.geometry.size())));
        let marks = problem.board.geometry.cells().map(|own| if own == cell { Mark::Closed } else { Mark::Open });
        match change {
            1 => problem.given.push(Man { cell, kind: 0 }),
            2 => problem.board = problem.board.with_marks(marks.collect()),
            _ => {}
        }
        with_task(&problem, &[], Counted::EveryKind, |task| agrees(task, chains::offer(task), by_reference));
    }

    #[test]
    fn used_columns_on_any_cells(problem in random::problem(6, 1, rook_with_leaps())) {
        let mut problem = problem;
        let geometry = &problem.board.geometry;
        problem.army[0].quota = Quota::exactly(geometry.rows().min(geometry.columns()) as u64);
        with_task(&problem, &[], Counted::EveryKind, |task| agrees(task, used_columns::offer(task), by_engines));
    }

    #[test]
    fn low_strips(problem in random::problem(3, 2, rook_with_leaps()), ride in (-2..=2i64, 1..=2i64), height in 1..=4usize, length in 10..50usize, is_upright: bool) {
        let geometry = if is_upright { Geometry::flat(length, height) } else { Geometry::flat(height, length) };
        let riding = |kind: &Kind| {
            let parts = [kind.piece.parts(), &[Part::Line(Vector { x: ride.0, y: ride.1 })]].concat();
            Kind::new(Piece::new("rider", &parts), kind.quota, &geometry)
        };
        let problem = Problem::plain(Board::open(geometry.clone()), problem.army.iter().map(riding).collect());
        let problem = if problem.army.len() > 1 { random::thinned(problem, 3) } else { problem };
        with_task(&problem, &[], Counted::EveryKind, |task| agrees(task, low_strip::offer(task), by_engines));
    }

    #[test]
    fn cases_under_any_rules(problem in random::ruled(random::problem(3, 2, random::piece())), number in 1..=2u64, counted in counted()) {
        let mut problem = problem;
        problem.army.iter_mut().for_each(|kind| kind.quota = Quota { least: 0, most: 3 });
        problem.army[0].quota = Quota::exactly(number);
        with_task(&problem, &[], counted, |task| agrees(task, cases::offer(task).unwrap(), by_reference));
    }

    #[test]
    fn connected_rooks(rows in 1..=3usize, columns in 1..=4usize, rule in select(vec![Rule::Any, Rule::Cover, Rule::Guard])) {
        let problem = Problem::parse(&format!("{rows}x{columns}"), "rooks").unwrap().with_rules(&[rule, Rule::Connected]);
        with_task(&problem, &[], Counted::WhereNeeded, |task| agrees(task, Some(full_board::offer(task).unwrap()), by_reference));
    }

    #[test]
    fn rooks_with_quotas(problem in random::problem(5, 1, random::orthodox(&[Orthodox::Rook])), sets in vec((any::<[u32; 2]>(), random::range()), 1..=2)) {
        let (mut problem, formulas, budget) = (problem, &Formulas::default(), &Budget::default());
        for ([a, b], range) in sets {
            problem.add_quota(problem.board.geometry.cells().filter(|cell| (a & b) >> (cell.0 % 32) & 1 == 1).collect(), range);
        }
        let task = Task { problem: &problem, generators: &[], counted: Counted::EveryKind, formulas, budget };
        agrees(&task, full_board::offer(&task), by_reference);
    }

    #[test]
    fn flats_on_small_boards(problem in random::grouped(few(4)), picks in picks()) {
        with_task(&problem, &picks, Counted::EveryKind, |task| by_flats(task, by_reference));
    }

    #[test]
    fn reductions_under_any_rules(problem in random::ruled(random::problem(3, 2, random::piece())), least in 0..3u64, counted in counted()) {
        let mut problem = random::thinned(problem, 5);
        if problem.army.len() == 1 && problem.board.geometry.size() <= 12 {
            problem.army[0].quota = Quota { least, ..Quota::ANY };
        }
        with_task(&problem, &[], counted, |task| agrees(task, reductions::offer(task).unwrap(), by_reference));
    }
}

proptest! {
    #![proptest_config(random::config(60))]

    #[test]
    fn chains_on_larger_boards(problem in rook_and_leap(9)) {
        with_task(&problem, &[], Counted::EveryKind, |task| agrees(task, chains::offer(task), by_engines));
    }

    #[test]
    fn flats_on_larger_boards(problem in enlarged(few(4), 3..12), picks in picks()) {
        with_task(&problem.with_rules(&[Rule::Peace]), &picks, Counted::EveryKind, |task| by_flats(task, by_engines));
    }

    #[test]
    fn flats_on_long_cylinders(piece in random::orthodox(&[Orthodox::Bishop, Orthodox::Queen]), rows in 1..60usize, columns in 26..45usize) {
        let geometry = Geometry::flat(rows, columns).glued(Glue::Cylinder);
        let problem = Problem::plain(Board::open(geometry.clone()), vec![Kind::new(piece, Quota::exactly(3), &geometry)]);
        with_task(&problem, &[], Counted::EveryKind, |task| by_flats(task, by_engines));
    }

    #[test]
    fn clusters(problem in enlarged(local(), 6..26), picks in picks()) {
        with_task(&problem, &picks, Counted::EveryKind, |task| {
            let clusters = Clusters::of(task.problem, task.generators).filter(|clusters| clusters.boards() > 1);
            let found = clusters.and_then(|clusters| clusters.polynomial(&mut task.formulas.small_boards(), task.budget).unwrap());
            found.inspect(|found| assert_eq!(*found, by_engines(task)));
        });
    }
}

#[test]
fn kings_that_fill_a_cylinder() {
    for (levels, columns) in (1..=4).flat_map(|levels| (2..=6).map(move |columns| (levels, columns))) {
        let problem = Problem::parse(
            &format!("cylinder:{}x{}", 2 * levels, 2 * columns),
            &format!("{} kings", levels * columns),
        )
        .unwrap();
        with_task(&problem, &[], Counted::EveryKind, |task| {
            agrees(task, Some(packed_cylinder::offer(task).unwrap()), by_engines)
        })
        .unwrap();
    }
}

#[test]
fn a_range_of_boards_comes_to_share_one_formula() {
    for (board, army, last, steps) in [("nxn", "4 queens", 30, 2e5), ("3xn", "kings", 22, 1e7)] {
        let (family, formulas, budget) =
            (crate::Family::parse(board, army).unwrap(), &Formulas::default(), &Budget::default());
        let prices = (5..last).map(|n| {
            let problem = &family.at(n).unwrap();
            let task = Task { problem, generators: &[], counted: Counted::WhereNeeded, formulas, budget };
            let member = Member::all_of(problem, false).pop().unwrap();
            formulas.charge(&member, steps);
            let is_free = formulas.price(&member) == Some(0.0);
            if is_free {
                assert_eq!(
                    formulas.count(&member, budget).unwrap().unwrap().total(),
                    by_engines(&task).total()
                );
            }
            is_free
        });
        let prices = Vec::from_iter(prices);
        assert!(prices.is_sorted() && !prices[0] && prices[prices.len() - 1], "{army}: {prices:?}");
    }
}
