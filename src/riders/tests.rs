//! Checks the sum over flats, the list of chambers and direct geometry in the plane against each other.

use std::collections::BTreeSet;

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use proptest::collection::vec;
use proptest::prelude::*;
use rand::{Rng, SeedableRng};

use super::*;
use crate::algebra::{Random, Residue};
use crate::problem::{Vector, random};
use crate::run::Budget;

fn some_lines(most: usize) -> impl Strategy<Value = Lines> {
    let step = (-3..=3i64, 1..=3i64, any::<bool>())
        .prop_map(|(x, y, turned)| if turned { Vector { x: y, y: x } } else { Vector { x, y } });
    vec(step, 1..=most).prop_map(Lines::of)
}

fn count(lines: &Lines, riders: usize) -> BigUint {
    regions(&characteristic(lines, riders, &Budget::default()).unwrap()) / factorial(riders)
}

fn listed(lines: &Lines, riders: usize) -> Vec<Configuration> {
    types(lines, riders, &Budget::default()).unwrap().map(Result::unwrap).collect()
}

proptest! {
    #![proptest_config(random::config(40))]

    #[test]
    fn a_linear_change_of_coordinates_keeps_the_polynomial(
        lines in some_lines(6),
        riders in 0..=4usize,
        matrix in prop::array::uniform4(prop_oneof![-5..=5i64, -100_000_000..=100_000_000i64]),
    ) {
        let [a, b, c, d] = matrix;
        prop_assume!(a * d != b * c);
        let changed = Lines::of(lines.0.iter().map(|step| Vector { x: a * step.x + b * step.y, y: c * step.x + d * step.y }));
        let budget = Budget::default();
        prop_assert_eq!(characteristic(&changed, riders, &budget), characteristic(&lines, riders, &budget));
    }

    #[test]
    fn the_count_lies_within_the_bounds(lines in some_lines(6), riders in 0..=5usize) {
        let ([lower, upper], types) = (bounds(riders, lines.len()), BigRational::from(BigInt::from(count(&lines, riders))));
        prop_assert!(lower <= types && types <= upper);
        prop_assert!(riders > 3 && lines.len() > 2 || lower == upper);
    }

    #[test]
    fn the_list_has_each_type_once_at_positions_that_record_it(lines in some_lines(5), riders in 0..=4usize) {
        let list = listed(&lines, riders);
        prop_assert_eq!(BigUint::from(list.len()), count(&lines, riders));
        prop_assert!(list.is_sorted_by(|a, b| a.recording() < b.recording()));
        for drawn in list {
            prop_assert_eq!(Configuration::new(lines.clone(), &drawn.positions()).unwrap().canonical(), drawn.recording());
            prop_assert!(drawn.is_in_general_position());
        }
    }

    #[test]
    fn an_army_has_as_many_types_as_its_list(kinds in vec((some_lines(3), 0..=2usize), 1..=3), stretch in prop_oneof![Just(1), Just(1 << 28)]) {
        let stretched = |lines: &Lines| Lines::of(lines.0.iter().map(|step| Vector { x: step.x * stretch + step.y, y: step.y }));
        let kinds: Vec<_> = kinds.iter().map(|(lines, number)| (Rider(Slopes::Exact(stretched(lines))), *number)).collect();
        let (army, budget) = (Army::new(&kinds).unwrap(), Budget::default());
        prop_assume!(army.riders() <= 4);
        let listed = number_of_army_types(&army, 1.0, &budget).unwrap();
        prop_assert_eq!(regions(&army_characteristic(&army, &budget).unwrap()), listed * army.relabellings());
    }

    #[test]
    fn recordings_are_realised_and_spaces_extend_them(lines in some_lines(5), points in vec([-9..=9i64, -9..=9i64], 1..=4)) {
        let (budget, riders) = (Budget::default(), points.len());
        let Ok(drawn) = Configuration::new(lines.clone(), &points) else { return Ok(()) };
        let relabellings = drawn.relabellings().unwrap();
        prop_assert_eq!(BigUint::from(relabellings.iter().map(|(_, recording)| recording).collect::<BTreeSet<_>>().len()), factorial(riders));
        for (_, recording) in relabellings.into_iter().take(3) {
            let again = realise(&lines, &recording, &budget).unwrap().unwrap();
            prop_assert_eq!((again.recording(), again.canonical()), (recording, drawn.canonical()));
        }
        let found: BTreeSet<_> = drawn.spaces(&budget).unwrap().into_iter().collect();
        prop_assert_eq!(BigUint::from(found.len()) == spaces(riders, lines.len()), drawn.is_in_general_position());
        prop_assert!(BigUint::from(found.len()) <= spaces(riders, lines.len()));
        prop_assert!(riders > 2 || BigUint::from(found.len()) == spaces(riders, lines.len()));
        let finer: Vec<_> = points.iter().map(|point| point.map(|at| 7 * at)).collect();
        for further in (0..3000).map(|index| [index % 55 * 3 - 80, index / 55 * 3 - 80]) {
            if let Ok(extended) = Configuration::new(lines.clone(), &[&finer[..], &[further]].concat()) {
                prop_assert!(found.contains(&extended.recording()));
            }
        }
        for space in found.iter().step_by(9) {
            prop_assert!(realise(&lines, space, &budget).unwrap().is_some());
        }
    }
}

fn queen() -> Lines {
    Lines::of([[0, 1], [1, 1], [1, 0], [1, -1]].map(|[x, y]| Vector { x, y }))
}

#[test]
fn residues_and_integers_agree_on_one_thread_and_on_two() {
    let steps = [[0, 1], [1, 0], [1, 1], [1, 3], [2, -1]];
    let on = |threads: usize| Budget::default().with_threads(threads.try_into().unwrap());
    assert_eq!(
        characteristic::characteristic_over::<Residue>(&steps, 5, &on(1)),
        characteristic::characteristic_over::<BigInt>(&steps, 5, &on(2))
    );
}

/// Modulo 2^61 − 1 these lines would be harmonic, like the queen's.
#[test]
fn a_minor_that_the_prime_divides_is_not_taken_for_zero() {
    let prime = Residue::PRIME as i64;
    let lines = Lines::of([[0, 1], [1, 0], [1 << 29, 1], [-1, 1 << 32]].map(|[x, y]| Vector { x, y }));
    let steps: Vec<_> = lines.0.iter().map(|step| [step.x, step.y]).collect();
    assert_eq!((1i64 << 29 << 32) % prime, 1);
    assert_eq!(
        regions(&characteristic::characteristic_over::<Residue>(&steps, 4, &Budget::default()).unwrap()),
        (574u32 * 24).into()
    );
    assert_eq!(count(&lines, 4), 576u32.into());
}

#[test]
fn exactly_the_regions_of_three_riders_are_realised() {
    let recordings =
        (0..8u16.pow(3)).map(|index| Recording(vec![index / 64 + 1, index / 8 % 8 + 1, index % 8 + 1]));
    assert_eq!(
        recordings
            .filter(|recording| realise(&queen(), recording, &Budget::default()).unwrap().is_some())
            .count(),
        6 * 36
    );
}

/// Among many random drawings of a type, the problem spaces are those that some have and others lack.
#[test]
fn problem_spaces_are_those_that_some_drawings_lack() {
    let (budget, mut random) = (Budget::default(), Random::seed_from_u64(3));
    let mut seen = std::collections::BTreeMap::<Recording, [BTreeSet<Recording>; 2]>::new();
    for _ in 0..4000 {
        let mut points: Vec<_> =
            (0..3).map(|_| [random.random_range(0..1000), random.random_range(0..1000)]).collect();
        points.sort_unstable();
        if let Ok(drawn) = Configuration::new(queen(), &points) {
            let spaces: BTreeSet<_> = drawn.spaces(&budget).unwrap().into_iter().collect();
            let [some, all] =
                seen.entry(drawn.recording()).or_insert_with(|| [spaces.clone(), spaces.clone()]);
            (*some, *all) = (&*some | &spaces, &*all & &spaces);
        }
    }
    assert_eq!(seen.len(), 36);
    let mut sampled = ProblemTally::default();
    for (recording, [some, all]) in seen {
        let [problems, extra] = [some.len() - all.len(), some.len() - 58].map(|number| number as u64);
        sampled.add(ProblemTally::of(recording.clone(), problems, extra));
        let found: BTreeSet<_> = problem_spaces(&queen(), &recording, &budget)
            .unwrap()
            .iter()
            .map(Configuration::recording)
            .collect();
        assert_eq!(found, &some - &all, "{recording:?}");
    }
    for threads in [1, 3] {
        let budget = Budget::default().with_threads(threads.try_into().unwrap());
        assert_eq!(tally(&queen(), 3, [36, 58], &budget).as_ref(), Ok(&sampled));
    }
}

/// A linear map of the plane keeps every type with its spaces, and this one makes the steps too long for words.
#[test]
fn big_integers_give_the_same_tally() {
    let long = Lines::of(queen().0.iter().map(|step| Vector { x: step.x * 1_000_003, y: step.y + step.x }));
    assert!(tally_fits_words(&queen(), 3) && !tally_fits_words(&long, 3));
    assert_eq!(
        tally(&long, 3, [36, 58], &Budget::default()),
        tally(&queen(), 3, [36, 58], &Budget::default())
    );
}

/// The definition: at random positions, each pair lies on some side of each line of its two riders.
#[test]
fn sampled_positions_give_the_regions_of_an_army() {
    let mut random = Random::seed_from_u64(5);
    for text in ["2 rooks 1 bishop", "queen rook line:1,2", "2 semiqueens 1 bishop", "3 line:0,1 1 rook"] {
        let army: Army = text.parse().unwrap();
        let members = army.members();
        let mut seen = BTreeSet::new();
        for _ in 0..20_000 {
            let points: Vec<_> = (members.iter())
                .map(|_| Vector { x: random.random_range(0..1000), y: random.random_range(0..1000) })
                .collect();
            let mut sides = Vec::new();
            for (a, b) in recording::pairs(points.len()) {
                let steps = [a, b].into_iter().flat_map(|rider| &army.kinds[members[rider]].0.0);
                sides.extend(
                    steps.map(|&step| lines::offset(step, points[a]).cmp(&lines::offset(step, points[b]))),
                );
            }
            seen.extend(sides.iter().all(|side| side.is_ne()).then_some(sides));
        }
        let counted = regions(&army_characteristic(&army, &Budget::default()).unwrap());
        assert_eq!(BigUint::from(seen.len()), counted, "{text}");
    }
}
