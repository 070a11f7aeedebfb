//! Holds each number against its definition by brute force, and against the theorems about it.

use std::collections::BTreeMap;

use num_traits::Pow;
use proptest::prelude::*;

use super::*;
use crate::problem::{Board, Geometry, random};

/// Whether each cell is open, by row from the top.
type Cells = Vec<Vec<bool>>;

fn problem(cells: &Cells) -> Problem {
    let marks = cells.iter().flatten().map(|&is_open| if is_open { Mark::Open } else { Mark::Closed });
    let board = Board::drawn(Geometry::flat(cells.len(), cells[0].len()), marks.collect());
    let rooks = Problem::parse(&format!("{}x{}", cells.len(), cells[0].len()), "rooks").unwrap();
    Problem { board, ..rooks }
}

fn columns_of(heights: &[usize]) -> Cells {
    let rows = heights.iter().copied().max().unwrap_or(0).max(1);
    (0..rows).rev().map(|rank| heights.iter().map(|&height| rank < height).collect()).collect()
}

/// Each placement of peaceful rooks, as their rows and columns.
fn placements(cells: &Cells) -> Vec<Vec<[usize; 2]>> {
    let mut all = vec![Vec::<[usize; 2]>::new()];
    for (row, line) in cells.iter().enumerate() {
        for rooks in all.clone() {
            let free =
                (0..line.len()).filter(|&column| line[column] && rooks.iter().all(|rook| rook[1] != column));
            all.extend(free.map(|column| [&rooks[..], &[[row, column]]].concat()));
        }
    }
    all
}

/// How often each number occurs, from 0 to the greatest, and for at least so many numbers.
fn histogram(numbers: impl Iterator<Item = usize>, length: usize) -> Vec<BigUint> {
    let mut counts = vec![BigUint::ZERO; length];
    for number in numbers {
        counts.resize(counts.len().max(number + 1), BigUint::ZERO);
        counts[number] += 1u8;
    }
    counts
}

fn rook_numbers(cells: &Cells) -> Vec<BigUint> {
    histogram(placements(cells).iter().map(Vec::len), 0)
}

/// The partitions of a number, as rising heights that are at least `least`.
fn partitions(cells: usize, least: usize) -> Vec<Vec<usize>> {
    let with_first =
        |first| partitions(cells - first, first).into_iter().map(move |rest| [vec![first], rest].concat());
    if cells == 0 { vec![Vec::new()] } else { (least..=cells).flat_map(with_first).collect() }
}

fn value(coefficients: &[impl Clone + Into<BigInt>], x: i64) -> BigInt {
    coefficients.iter().rev().fold(BigInt::ZERO, |sum, coefficient| sum * x + coefficient.clone().into())
}

/// [m] at q = 3.
fn bracket(m: usize) -> BigInt {
    (Pow::pow(BigInt::from(3), m) - 1) / 2
}

proptest! {
    #![proptest_config(random::config(80))]

    #[test]
    fn any_board(
        cells in (1..=5usize, 1..=4usize, 0.2..0.9).prop_flat_map(|(rows, columns, share)| {
            prop::collection::vec(prop::collection::vec(prop::bool::weighted(share), columns), rows)
        }),
    ) {
        let theory = rooks(&problem(&cells), &Options { verify: true, ..Options::default() }).unwrap();
        let (side, numbers) = (cells.len().max(cells[0].len()), rook_numbers(&cells));
        prop_assert_eq!((theory.side, &theory.rook_numbers), (side, &numbers));

        let is_open = |&&[row, column]: &&[usize; 2]| cells.get(row).and_then(|row| row.get(column)) == Some(&true);
        let permutations = placements(&vec![vec![true; side]; side]).into_iter().filter(|rooks| rooks.len() == side);
        let hits = permutations.map(|rooks| rooks.iter().filter(is_open).count());
        prop_assert_eq!(&theory.hit_numbers, &histogram(hits, side + 1));

        for x in -3..=side as i64 {
            let falling = |length: usize| (0..length as i64).map(|step| BigInt::from(x - step)).product::<BigInt>();
            let sum: BigInt = numbers.iter().enumerate().map(|(k, r)| falling(side - k) * BigInt::from(r.clone())).sum();
            let factors = theory.factorial_polynomial.iter().map(|(factor, power)| Pow::pow(value(factor, x), *power));
            prop_assert_eq!(factors.product::<BigInt>(), sum);
        }

        let mut equivalent = partitions(cells.iter().flatten().filter(|&&is_open| is_open).count(), 1);
        equivalent.retain(|heights| rook_numbers(&columns_of(heights)) == numbers);
        prop_assert_eq!(&theory.equivalent_boards, &equivalent.len().into());
        let increasing = equivalent.iter().find(|heights| heights.is_sorted_by(|a, b| a < b));
        prop_assert_eq!(theory.increasing_board, increasing.map(|own| own.iter().map(|&h| h as u64).collect()));
    }

    #[test]
    fn q_analogues(mut heights in prop::collection::vec(0..=5usize, 1..=5), turns in 0..8u8) {
        heights.sort_unstable();
        let cells = columns_of(&heights);
        let mut turned = cells.clone();
        if turns & 1 != 0 {
            turned.reverse();
        }
        if turns & 2 != 0 {
            turned.iter_mut().for_each(|row| row.reverse());
        }
        if turns & 4 != 0 {
            turned = (0..heights.len()).map(|column| turned.iter().map(|row| row[column]).collect()).collect();
        }
        let RookTheory { side, rook_numbers, hit_numbers, q, .. } = q_rooks(&problem(&turned), &Options::default()).unwrap();
        let q = q.unwrap();

        let left = |rooks: &Vec<[usize; 2]>| {
            let all = (0..cells.len()).flat_map(|row| (0..heights.len()).map(move |column| [row, column]));
            let cancels = |[r, c]: [usize; 2], [row, column]: [usize; 2]| r == row && c <= column || c == column && r <= row;
            all.filter(|&cell| cells[cell[0]][cell[1]] && !rooks.iter().any(|&rook| cancels(rook, cell))).count()
        };
        let all = placements(&cells);
        let with = |k: usize| histogram(all.iter().filter(|rooks| rooks.len() == k).map(left), 0);
        prop_assert_eq!(&q.rook_numbers, &Vec::from_iter((0..rook_numbers.len()).map(with)));
        let at_one = |all: &[Vec<BigUint>]| Vec::from_iter(all.iter().map(|own| own.iter().sum::<BigUint>()));
        prop_assert_eq!((at_one(&q.rook_numbers), at_one(&q.hit_numbers)), (rook_numbers, hit_numbers));

        // Garsia and Remmel's product formula at q = 3, and the same product from the q-hit numbers.
        let padded = [vec![0; side - heights.len()], heights].concat();
        let factorial: BigInt = (1..=side).map(bracket).product();
        for x in side..=2 * side {
            let product: BigInt = padded.iter().enumerate().map(|(index, height)| bracket(x + height - index)).product();
            let falling = |from: usize, length: usize| (0..length).map(|step| bracket(from - step)).product::<BigInt>();
            let by_rooks = q.rook_numbers.iter().enumerate().map(|(k, own)| value(own, 3) * falling(x, side - k));
            prop_assert_eq!(&by_rooks.sum::<BigInt>(), &product);
            let by_hits = q.hit_numbers.iter().enumerate().map(|(k, own)| value(own, 3) * falling(x + k, side));
            prop_assert_eq!(by_hits.sum::<BigInt>(), product * &factorial);
        }
        prop_assert_eq!(q.hit_numbers.iter().map(|own| value(own, 3)).sum::<BigInt>(), factorial);
    }
}

#[test]
fn the_roots_and_the_heights_give_the_same_class_of_every_small_ferrers_board() {
    let budget = &Default::default();
    let mut classes = BTreeMap::<Vec<BigUint>, Vec<Vec<usize>>>::new();
    for heights in partitions(14, 1) {
        classes
            .entry(Ferrers { heights: heights.clone() }.rook_numbers(budget).unwrap())
            .or_default()
            .push(heights);
    }
    for (numbers, boards) in classes {
        let by_roots = FactorialPolynomial::of(&numbers, 14, budget).unwrap();
        assert_eq!(by_roots.equivalent_boards(), boards.len().into());
        for heights in boards {
            let by_heights =
                FactorialPolynomial::of_ferrers_board(&Ferrers { heights }, numbers.len() - 1, 14);
            assert_eq!(by_heights.increasing_board(), by_roots.increasing_board());
        }
    }
}

#[test]
fn a_board_that_is_no_ferrers_board_may_be_equivalent_to_one() {
    let theory = rooks(&Problem::parse(".####/#..../.....", "rooks").unwrap(), &Options::default()).unwrap();
    assert_eq!(theory.rook_numbers, rook_numbers(&columns_of(&[2, 3, 5])));
    assert_eq!(theory.increasing_board, Some(vec![2, 3, 5]));
}

#[test]
fn what_has_no_meaning_is_refused_with_its_cause() {
    let refusal =
        |board, army| q_rooks(&Problem::parse(board, army).unwrap(), &Options::default()).unwrap_err();
    for (board, army, cause) in [
        (".#/#.", "rooks", "the other lacks"),
        (".#./...", "rooks", "out of order"),
        (".@./...", "rooks", "walls"),
        ("R./..", "rooks", "no piece on it"),
        ("3x3x3", "rooks", "cross once"),
        ("mobius:3x3", "rooks", "cross once"),
        ("triangle:3", "rooks", "cross once"),
        ("3x3", "2 rooks", "any number"),
        ("2x65", "rooks", "too large"),
        ("1000000x1000", "rooks", "too large"),
    ] {
        assert!(refusal(board, army).to_string().contains(cause), "{board}");
    }
}
