//! Compares the polynomial of every board in a tree with the reference engine's.

use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;
use crate::engine::reference;
use crate::problem::{Board, Geometry, Orthodox, Quota, random};
use crate::run::Budget;

/// The reference engine's count of the placements that keep to a node's slots and numbers.
fn by_reference(problem: &Problem, node: &Node) -> Polynomial {
    let mut open = Problem { given: Vec::new(), ..problem.clone() };
    if node.is_forbidden {
        open.board =
            Board::open(Geometry::flat(problem.board.geometry.rows(), problem.board.geometry.columns()));
    }
    for (kind, wanted) in open.army.iter_mut().zip(&node.wanted) {
        kind.quota = Quota { least: wanted.least.into(), most: wanted.most.into() };
    }
    let mut sum = Polynomial::ZERO;
    reference::visit(&open, &Budget::default(), &mut |men| {
        if men.iter().all(|man| node.free.contains(man)) {
            let mut powers = vec![0; open.army.len()];
            men.iter().for_each(|man| powers[man.kind] += 1);
            sum.add_term(powers, 1u8.into());
        }
    })
    .unwrap();
    sum
}

fn height(nodes: &[Node], index: usize) -> u32 {
    let firsts = nodes[index].branches.iter().filter(|branch| branch.occurrence == Occurrence::First);
    let step = u32::from(nodes[index].step != Step::Given);
    firsts.map(|branch| step + height(nodes, branch.node)).max().unwrap_or(0)
}

fn holds(problem: &Problem, depth: Option<u32>) -> Result<(), TestCaseError> {
    let answer = match explain(problem, &Outline { depth, ..Outline::default() }, &Options::default()) {
        Err(Error::Limit(_)) if depth > Some(3) => return Err(TestCaseError::reject("too many boards")),
        answer => answer.unwrap(),
    };
    prop_assert_eq!(&answer.polynomial, &reference::polynomial(problem, &Budget::default()).unwrap());
    for node in &answer.nodes[usize::from(!problem.given.is_empty())..] {
        prop_assert_eq!(&node.polynomial, &by_reference(problem, node), "{:?}", node);
    }
    prop_assert_eq!(answer.cut.is_some(), answer.nodes.iter().any(|node| node.step == Step::Computed));
    prop_assert!(height(&answer.nodes, 0) <= depth.unwrap_or(u32::MAX));
    Ok(())
}

fn depth() -> impl Strategy<Value = Option<u32>> {
    select(vec![None, Some(0), Some(1), Some(2), Some(3), Some(u32::MAX)])
}

fn rooks(side: usize) -> impl Strategy<Value = Problem> {
    random::problem(side, 1, random::orthodox(&[Orthodox::Rook]))
}

proptest! {
    #![proptest_config(random::config(200))]

    #[test]
    fn every_board_of_rooks_has_the_reference_polynomial(problem in rooks(4), depth in depth()) {
        holds(&problem, depth)?;
    }

    #[test]
    fn rooks_have_the_reference_polynomial_under_any_rules(problem in random::ruled(rooks(3))) {
        let answer = explain(&problem, &Outline::default(), &Options::default()).unwrap();
        prop_assert_eq!(answer.polynomial, reference::polynomial(&problem, &Budget::default()).unwrap());
    }

    #[test]
    fn inclusion_and_exclusion_agrees_with_the_planner(
        rows in (3..=7usize).prop_flat_map(|columns| vec(vec(weighted(0.75), columns), 3..=7)),
        number in select(vec!["", "2", "3", "4", "5", "2..4"]),
        depth in select(vec![None, Some(1)]),
    ) {
        let row = |row: &Vec<bool>| row.iter().map(|&is_open| if is_open { '.' } else { '#' }).collect::<String>();
        let board = rows.iter().map(row).collect::<Vec<_>>().join("/");
        let problem = Problem::parse(&board, &format!("{number} rooks")).unwrap();
        let answer = explain(&problem, &Outline { depth, ..Outline::default() }, &Options::default()).unwrap();
        prop_assert_eq!(answer.polynomial, polynomial(&problem, &Options::default()).unwrap().polynomial);
    }

    #[test]
    fn any_cell_of_any_board_can_be_chosen(
        problem in prop_oneof![random::problem(3, 2, random::piece()), rooks(4)],
        picks in vec(any::<(Index, Index, bool)>(), 1..=4),
        depth in select(vec![None, Some(1)]),
    ) {
        let outline = Outline { depth, ..Outline::default() };
        let mut answer = explain(&problem, &outline, &Options::default()).unwrap();
        let (expected, mut choices) = (answer.polynomial.clone(), Vec::<(choices::Route, String)>::new());
        for (board, man, is_by_number) in picks {
            let number = board.index(answer.nodes.len());
            let Node { free, route, .. } = answer.nodes[number].clone();
            // A choice on a board undoes those below it.
            if free.is_empty()
                || number == 0 && !problem.given.is_empty()
                || choices.iter().any(|(chosen, _)| chosen.starts_with(&route))
            {
                continue;
            }
            let cell = man.get(&free).cell;
            let name: String = match number {
                1.. if is_by_number => number.to_string(),
                _ => route.iter().map(|branch| format!(".{branch}")).collect(),
            };
            choices.push((route.clone(), format!("B{name}:{}", problem.board.geometry.square(cell))));
            let text = choices.iter().map(|(_, text)| &**text).collect::<Vec<_>>().join(",");
            answer = explain(&problem, &outline.clone().with_cell(&text).unwrap(), &Options::default()).unwrap();
            let chosen = answer.nodes.iter().find(|node| node.route == route).unwrap();
            prop_assert_eq!((chosen.step, &chosen.free), (Step::Split(cell), &free), "{}", text);
            prop_assert_eq!(&answer.polynomial, &expected);
        }
    }

    #[test]
    fn every_board_has_the_reference_polynomial(problem in random::problem(3, 3, random::piece()), depth in depth()) {
        holds(&problem, depth)?;
    }

    #[test]
    fn the_sums_hold_under_any_rules(problem in random::ruled(random::problem(3, 2, random::piece())), depth in 0..=3u32) {
        let answer = explain(&problem, &Outline::default().with_depth(depth), &Options::default()).unwrap();
        prop_assert_eq!(answer.polynomial, reference::polynomial(&problem, &Budget::default()).unwrap());
    }

    #[test]
    fn every_board_has_the_reference_polynomial_for_riders_among_walls(
        problem in random::problem(4, 2, random::orthodox(&[Orthodox::Rook, Orthodox::Bishop, Orthodox::Queen])),
        depth in depth(),
    ) {
        holds(&problem, depth)?;
    }
}

fn explained(board: &str, army: &str) -> Explanation {
    explain(&Problem::parse(board, army).unwrap(), &Outline::default(), &Options::default()).unwrap()
}

#[test]
fn shifted_blocks_are_one_board_unless_a_wall_tells_them_apart() {
    let copies = |board| -> Vec<u32> {
        explained(board, "rooks").nodes[0].branches.iter().map(|branch| branch.copies).collect()
    };
    assert_eq!(copies(".#.###/...###/###.#./###..."), [2]);
    assert_eq!(copies(".#.###/...###/###.@./###..."), [1, 1]);
}

#[test]
fn a_wall_or_a_twist_that_changes_the_lines_rules_out_the_forbidden_board() {
    let rectangle = |board, army| match explained(board, army).nodes[0].step {
        Step::Forbidden(Rectangle { rows, columns, .. }) => Some([rows, columns]),
        _ => None,
    };
    assert_eq!(rectangle("#.../.#../..#.", "rooks"), Some([3, 4]));
    assert_eq!(rectangle("#.../####/..#./...#", "3 rooks"), Some([3, 4]));
    assert_eq!(rectangle("@.../..../..#.", "rooks"), Some([3, 4]));
    assert_eq!(rectangle("torus:#.../.@../..#.", "rooks"), Some([3, 4]));
    assert_eq!(rectangle("#.../.@../..#.", "rooks"), None);
    assert_eq!(rectangle("mobius:#.../.#../..#.", "rooks"), None);
    assert_eq!(rectangle("#.../.#../..#.", "rooks kings"), None);
    assert_eq!(rectangle("..##/#..#/##../###.", "rooks"), None);
    assert_eq!(rectangle("4x4", "rooks"), None);
}

#[test]
fn the_default_depth_keeps_the_tree_small() {
    assert_eq!(explained("3x3", "rooks bishops").cut, None);
    let queens = explained("8x8", "8 queens");
    assert_eq!(queens.polynomial.total(), 92u8.into());
    assert!(queens.cut.is_some() && queens.nodes.len() <= 12);
}
