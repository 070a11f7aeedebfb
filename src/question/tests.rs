//! Compares runs that use checkpoints and shards with plain runs, on random problems and with every engine.

use std::num::NonZeroUsize;
use std::time::Duration;

use proptest::prelude::*;

use super::{Goal, Options, optimum, polynomial, types};
use crate::engine::{Engine, Method};
use crate::error::{Error, Result};
use crate::model::{Counted, compile};
use crate::problem::{Problem, Rule, random};
use crate::run::{Budget, Checkpoint, Estimate, Shard, Split, Subject, Work};

fn copy(checkpoint: &Checkpoint) -> Checkpoint {
    let mut bytes = Vec::new();
    checkpoint.write(&mut bytes).unwrap();
    Checkpoint::read(&bytes[..]).unwrap()
}

type Question<'a, T> = &'a dyn Fn(&Checkpoint, Budget) -> Result<T>;

/// Asks repeatedly, each time with a little more time and another number of threads. Each attempt resumes
/// from only the bytes that the last one saved.
fn with_interruptions<T>(shard: Shard, ask: Question<T>) -> (Checkpoint, Result<T>) {
    let (mut checkpoint, mut time) = (Checkpoint::new(Subject::default(), shard), Duration::from_micros(100));
    for threads in [1, 2].into_iter().cycle().filter_map(NonZeroUsize::new) {
        match ask(&checkpoint, Budget::default().with_threads(threads).with_timeout(time)) {
            Err(Error::OutOfTime(_)) => (checkpoint, time) = (copy(&checkpoint), time.mul_f64(1.4)),
            answer => return (checkpoint, answer),
        }
    }
    unreachable!()
}

fn by_shards<T>(shards: usize, ask: Question<T>) -> Result<T> {
    let mut parts = Vec::new();
    for number in 1..=shards {
        let (checkpoint, answer) = with_interruptions(Shard::new(number, shards)?, ask);
        match answer {
            Err(error) if error != Error::Partial => return Err(error),
            _ => checkpoint.finish(),
        }
        parts.push((number.to_string(), copy(&checkpoint)));
    }
    ask(&Checkpoint::merge(&parts)?, Budget::default())
}

fn agrees(problem: &Problem, engine: Option<Engine>, shards: usize) -> bool {
    let options = |budget| Options { budget, engine, ..Options::default() };
    let Ok(expected) = polynomial(problem, &options(Budget::default())) else { return false };
    let ask = |checkpoint: &Checkpoint, budget: Budget| {
        polynomial(problem, &options(budget.with_checkpoint(checkpoint)))
    };
    assert_eq!(by_shards(shards, &ask), Ok(expected), "{problem} by {engine:?} in {shards}");
    true
}

proptest! {
    #![proptest_config(random::config(120))]

    #[test]
    fn shards_that_are_stopped_and_resumed_add_up(problem in random::ruled(random::problem(4, 2, random::piece())).prop_map(|problem| random::thinned(problem, 5)), shards in 1..5usize) {
        for engine in [None, Some(Engine::Sweep), Some(Engine::Ranked), Some(Engine::Frontier), Some(Engine::Rows), Some(Engine::Search), Some(Engine::Bound)] {
            agrees(&problem, engine, shards);
        }
    }
}

#[test]
fn a_tight_packing_resumes_and_is_shared() {
    for (board, army) in [("20x20", "100 kings"), ("torus:12x12", "36 kings"), ("15x15", "113 knights")] {
        let problem = Problem::parse(board, army).unwrap().distinct();
        assert!([1, 3].into_iter().all(|shards| agrees(&problem, None, shards)), "{problem}");
    }
}

#[test]
fn every_method_resumes_from_the_middle() {
    let irregular =
        "#.#..#.#.##..#./..##.#..#..#.##/##...#.##...#../.#.##...#.#.#.#/#..#.##..#...##/..#..#.###.#...";
    let irregular =
        [irregular, &irregular.chars().rev().collect::<String>(), &irregular.replace(".#", "#.")].join("/");
    let problem = |board: &str, army| Problem::parse(board, army).unwrap();
    let cases = [
        (problem("12x12", "12 queens"), Engine::Rows),
        (problem("9x9", "queens"), Engine::Rows),
        (problem("6x6", "rooks bishops"), Engine::Search),
        (problem("6x200", "kings"), Engine::Sweep),
        (problem("torus:7x7", "5 knights").distinct(), Engine::Sweep),
        (problem("6x6", "queens").with_rules(&[Rule::Cover]), Engine::Sweep),
        (problem("12x41", "kings"), Engine::Ranked),
        (problem("9x20", "kings").with_rules(&[Rule::Cover]).distinct(), Engine::Ranked),
        (problem("torus:9x9", "kings"), Engine::Ranked),
        (problem("7x7", "9 kings").with_rules(&[Rule::Cover]).distinct(), Engine::Ranked),
        (problem("5x60", "kings").with_rules(&[Rule::Attacks(2)]), Engine::Frontier),
        (problem("5x6", "wazirs").with_rules(&[Rule::Cover, Rule::Connected]).distinct(), Engine::Frontier),
        (problem("7x7", "4 queens").with_rules(&[Rule::Cover]), Engine::Bound),
        (problem(&irregular, "rooks"), Engine::Lines),
        (problem("5x5", "6 queens 1 blocker"), Engine::Search),
    ];
    for (problem, engine) in &cases {
        assert!([1, 3].into_iter().all(|shards| agrees(problem, Some(*engine), shards)), "{problem}");
    }
}

#[test]
fn shards_share_the_types_and_a_proof() {
    let options = |checkpoint: &Checkpoint, budget: Budget| Options {
        budget: budget.with_checkpoint(&checkpoint.clone().with_shared_proofs()),
        ..Options::default()
    };
    for rider in ["queen", "generic:4"].map(|rider| rider.parse().unwrap()) {
        let ask = |checkpoint: &Checkpoint, budget| types::count(&rider, 5, &options(checkpoint, budget));
        assert_eq!(by_shards(3, &ask), types::count(&rider, 5, &Options::default()));
    }
    let queens = Problem::parse("12x12", "queens").unwrap();
    let ask = |checkpoint: &Checkpoint, budget| {
        let found = optimum(&queens, Goal::Min, &options(checkpoint, budget))?;
        found.stopped.map_or(Ok(found.value), Err)
    };
    // OEIS A075458.
    assert_eq!(by_shards(3, &ask), Ok(Some(6)));
    // OEIS A075458, A250000 and A001366.
    let armies =
        Problem::parse("9x9", "k white queens k black queens").unwrap().with_rules(&[Rule::ColourPeace]);
    let optima = [
        (Problem::parse("14x14", "queens").unwrap(), Goal::Min, 8),
        (armies, Goal::Max, 12),
        (Problem::parse("9x9", "9 queens").unwrap(), Goal::Safe { least: false }, 18),
    ];
    for (problem, goal, value) in optima {
        let ask = |checkpoint: &Checkpoint, budget| {
            let found = optimum(&problem, goal, &options(checkpoint, budget))?;
            found.stopped.map_or(Ok(found.value), Err)
        };
        assert_eq!(by_shards(4, &ask), Ok(Some(value)), "{problem}");
    }
}

#[test]
fn a_pass_for_an_optimum_and_its_count_resume() {
    // OEIS A104519.
    let wazirs = Problem::parse("9x9", "wazirs").unwrap();
    let ask = |checkpoint: &Checkpoint, budget: Budget| {
        let options = Options {
            budget: budget.with_checkpoint(checkpoint),
            engine: Some(Engine::Frontier),
            ..Options::default()
        };
        let found = optimum(&wazirs, Goal::Min, &options)?;
        found.stopped.clone().map_or(Ok(()), Err)?;
        Ok((found.value, found.count(&options)?.count))
    };
    for shards in [1, 2] {
        assert_eq!(by_shards(shards, &ask), Ok((Some(20), 32u8.into())));
    }
}

#[test]
fn passes_by_residues_resume_and_are_shared() {
    let model = compile(&Problem::parse("5x80", "kings").unwrap(), Counted::WhereNeeded, &Budget::default())
        .unwrap()
        .model;
    let count = |method: &str, budget: &Budget| {
        let method: Method = serde_json::from_str(method).unwrap();
        let job = method.job(&model, budget)?;
        let identify = || ("0".repeat(32), Split::new(method.name(), job.units(), []));
        let sum = budget.sum(
            Work { units: job.units(), threads: 1, weight: 1.0 },
            identify,
            &|units, budget, share| job.sum(units, budget, share),
        )?;
        budget.check_whole().and_then(|()| method.finish(&model, sum, budget))
    };
    let ask = |checkpoint: &Checkpoint, budget: Budget| {
        count(
            r#"{"Frontier":{"order":"Layers","sum":{"Residues":{"bits":400}}}}"#,
            &budget.with_checkpoint(checkpoint),
        )
    };
    for shards in [1, 3] {
        assert_eq!(by_shards(shards, &ask), count(r#"{"Sweep":{"order":1}}"#, &Budget::default()));
    }
}

#[test]
fn equal_parts_share_their_searches() {
    let setup = crate::Setup::parse("12x25").unwrap().close("col = 13").unwrap().walls();
    let checkpoint = Checkpoint::new(Subject::default(), Shard::WHOLE);
    let options = Options { budget: Budget::default().with_checkpoint(&checkpoint), ..Options::default() };
    let found = optimum(&setup.army("queens").unwrap().problem().unwrap(), Goal::Min, &options).unwrap();
    assert_eq!((found.value, found.proved), (Some(12), true));
}

#[test]
fn a_table_with_no_room_for_its_copy_is_not_kept() {
    let checkpoint = Checkpoint::new(Subject::default(), Shard::WHOLE);
    let task = checkpoint.task("0".repeat(32), Split::new("sweep", 1, [])).unwrap();
    let budget = Budget::default().with_memory(20);
    [&[1, 2][..], &[3, 4, 5]].into_iter().for_each(|table| task.keep(&[table], "", &budget));
    assert!(checkpoint.has_skipped_layer() && task.layer("", &budget).unwrap().unwrap().tables == [[1, 2]]);
}

#[test]
fn no_cut_or_changed_byte_is_read() {
    let checkpoint = Checkpoint::new(Subject::default(), Shard::WHOLE);
    let task = checkpoint.task("0".repeat(32), Split::new("sweep", 1, [])).unwrap();
    task.keep(&[&[1, 2], &[3]], "", &Budget::default());
    let mut bytes = Vec::new();
    checkpoint.write(&mut bytes).unwrap();
    assert!(Checkpoint::read(&bytes[..]).is_ok());
    for at in 0..bytes.len() {
        assert!(Checkpoint::read(&bytes[..at]).is_err(), "cut at {at}");
        for bit in 0..8 {
            let mut changed = bytes.clone();
            changed[at] ^= 1 << bit;
            assert!(Checkpoint::read(&changed[..]).is_err(), "bit {bit} of {at}");
        }
    }
}

#[test]
fn an_estimate_of_a_small_count_samples_it_all() {
    let estimate = Estimate::start();
    let options = Options { budget: Budget::default().with_estimate(&estimate), ..Options::default() };
    assert_eq!(polynomial(&Problem::parse("7x7", "queens").unwrap(), &options), Err(Error::Partial));
    let forecast = estimate.forecast();
    assert!(forecast.sampled > 0 && forecast.units >= forecast.sampled && forecast.bytes > 0, "{forecast:?}");
}
