//! Holds the searches by lines against the reference engine, on boards with holes and walls, and with other riders.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::{Annealing, Armies};
use crate::engine::simd::Simd;
use crate::engine::{CaseSearch, Cases, Found, reference};
use crate::model::{Bitset, Counted, Slot, compile};
use crate::plan::RiderLines;
use crate::problem::{Cell, Man, Orthodox, Part, Piece, Problem, Quota, Rule, Score, Vector, random};
use crate::run::Budget;
use crate::structure::rider_lines;

/// Queens, and any other pieces that ride two to four families of lines.
fn rider() -> impl Strategy<Value = Piece> {
    let steps =
        [(0, 1), (1, 0), (1, 1), (-1, 1), (1, 2), (2, 1), (0, 2)].map(|(x, y)| Part::Line(Vector { x, y }));
    prop_oneof![
        3 => random::orthodox(&[Orthodox::Queen]),
        1 => Just(Piece::new("nightrider", &[Part::Rider(Vector { x: 1, y: 2 })])),
        3 => subsequence(steps.to_vec(), 2..=4).prop_map(|parts| Piece::new("fairy", &parts)),
    ]
}

/// One kind of rider in any number, with nothing given. The bits may choose targets, and the only cells for pieces.
pub(crate) fn riders(side: usize) -> impl Strategy<Value = Problem> {
    (random::problem(side, 1, rider()), 0..6u8, any::<u64>()).prop_map(|(mut problem, style, bits)| {
        (problem.army[0].quota, problem.given) = (Quota::ANY, Vec::new());
        let is_chosen = |cell: &Cell| (bits | bits.rotate_left(23)) >> (cell.0 % 64) & 1 == 1;
        let cells = Vec::from_iter(problem.targets().filter(is_chosen));
        match style {
            0 => problem.add_targets(cells),
            1 => problem.add_only(cells),
            _ => {}
        }
        problem
    })
}

fn decide(cases: Box<dyn Cases>) -> Found {
    let budget = Budget::default();
    CaseSearch::new(cases, String::new, &budget).unwrap().run(u64::MAX, &budget).unwrap()
}

fn with_pieces(problem: &Problem, pieces: usize) -> Problem {
    let mut problem = problem.clone();
    problem.army[0].quota = Quota::exactly(pieces as u64);
    problem
}

/// Every cover by so many pieces that the search meets, with its images. Returns `None` if the method declines.
fn covers(problem: &Problem, pieces: usize, simd: Simd) -> Option<BTreeSet<Vec<Man>>> {
    let budget = Budget::default();
    let compiled = compile(problem, Counted::EveryKind, &budget).ok()?;
    let RiderLines::Cover(cover, _) = rider_lines(problem, &compiled.slots.men)? else { return None };
    let (model, met) = (compiled.model.clone(), Arc::new(Mutex::new(Vec::new())));
    let list = Arc::clone(&met);
    let accepts = move |slots: &[Slot]| {
        let placed = Bitset::of(model.len(), slots.iter().copied());
        list.lock().unwrap().extend(model.others_hold(|slot| placed.contains(slot)).then(|| slots.to_vec()));
        false
    };
    assert_eq!(decide(cover.cases_for(pieces, Box::new(accepts), simd, &budget).unwrap()), Found::Nothing);
    let (met, symmetries) = (met.lock().unwrap(), problem.symmetries());
    let men =
        met.iter().map(|slots| Vec::from_iter(slots.iter().map(|&slot| compiled.slots.men[slot as usize])));
    Some(men.flat_map(|men| Vec::from_iter(symmetries.iter().map(|own| problem.image(own, &men)))).collect())
}

/// The problem of the squares that are safe from the pieces, if the method takes it.
fn safe_squares(problem: &Problem) -> Option<(Arc<Armies>, Vec<Man>)> {
    let mut problem = problem.clone().with_rules(&[Rule::Any]);
    problem.rules.score = Some(Score { occupied: true, squares: Quota::ANY });
    let men = compile(&problem, Counted::EveryKind, &Budget::default()).ok()?.slots.men;
    let RiderLines::Armies(armies) = rider_lines(&problem, &men)? else { return None };
    Some((armies, men))
}

fn safe(problem: &Problem, men: &[Man]) -> usize {
    problem.targets().count() - reference::covered(problem, men, true).count()
}

const COVER_RULES: &[&[Rule]] = &[
    &[Rule::Cover],
    &[Rule::Cover],
    &[Rule::Guard],
    &[Rule::Maximal],
    &[Rule::Cover, Rule::Peace],
    &[Rule::Cover, Rule::Connected],
    &[Rule::Guard, Rule::Connected],
];

proptest! {
    #![proptest_config(random::config(60))]

    #[test]
    fn the_search_by_boxes_meets_every_cover(problem in riders(6), rules in select(COVER_RULES), simd in select(Simd::available())) {
        let problem = problem.with_rules(rules);
        prop_assume!(covers(&problem, 0, simd).is_some());
        for pieces in 0..=4 {
            let mut expected = BTreeSet::new();
            let mut add = |men: &[Man]| _ = expected.insert(Vec::from_iter(BTreeSet::from_iter(men.iter().copied())));
            reference::visit(&with_pieces(&problem, pieces), &Budget::default(), &mut add).unwrap();
            prop_assert_eq!(covers(&problem, pieces, simd), Some(expected), "{} pieces", pieces);
        }
    }

    #[test]
    fn colourings_give_the_most_safe_squares(problem in riders(6), pieces in 0..=4usize, is_limited: bool) {
        let Some((armies, men)) = safe_squares(&problem) else { return Err(TestCaseError::reject("it declines")) };
        let (problem, mut most) = (with_pieces(&problem, pieces).with_rules(&[Rule::Any]), None);
        reference::visit(&problem, &Budget::default(), &mut |men| most = most.max(Some(safe(&problem, men)))).unwrap();
        for simd in Simd::available() {
            for wanted in [0, pieces, most.unwrap_or(0), most.unwrap_or(0) + 1] {
                let is_possible = most >= Some(wanted);
                match decide(armies.cases_for([pieces, wanted], pieces == wanted, is_limited.then_some(pieces), simd)) {
                    Found::Placement(slots) => {
                        let placed = Vec::from_iter(slots.iter().map(|&slot| men[slot as usize]));
                        prop_assert!(placed.len() == pieces && safe(&problem, &placed) >= wanted);
                    }
                    found => prop_assert_eq!((found, is_possible), (Found::Nothing, false), "{} safe", wanted),
                }
                prop_assert!(!is_possible || armies.may_fit(&[pieces, wanted]));
            }
        }
        if let Some(most) = most {
            let mut annealing = Annealing::new(&armies);
            prop_assert_eq!(annealing.search(&[pieces, most + 1], 100_000, &Budget::default()), Ok(None));
            if annealing.search(&[pieces, most], 1_000_000, &Budget::default()).unwrap().is_some() {
                let placed = Vec::from_iter(annealing.placement(&[pieces, most]).iter().map(|&slot| men[slot as usize]));
                prop_assert_eq!((placed.len(), safe(&problem, &placed)), (pieces, most));
            }
        }
    }
}

#[test]
fn the_search_by_boxes_meets_the_published_covers() {
    // OEIS A002564, A002566 and A002568.
    let terms = [
        (9, 5, &[Rule::Cover][..], 114),
        (11, 5, &[Rule::Cover], 2),
        (12, 6, &[Rule::Cover], 8),
        (18, 9, &[Rule::Cover], 16),
        (9, 5, &[Rule::Guard], 10),
        (8, 5, &[Rule::Cover, Rule::Peace], 728),
    ];
    for (side, pieces, rules, number) in terms {
        let problem = Problem::parse(&format!("{side}x{side}"), "queens").unwrap().with_rules(rules);
        assert_eq!(covers(&problem, pieces, Simd::chosen().unwrap()).unwrap().len(), number, "{problem}");
    }
}
