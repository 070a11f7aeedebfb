//! The cost of one more term, and the remark on terms that are too long for a b-file.

use serde_json::Value;

use super::run;

fn forecast(arguments: &str) -> Value {
    let ending = run(&format!("{arguments} --estimate --json"));
    assert_eq!(ending.code, 0, "{arguments}: {ending:?}");
    ending.stdout.parse().unwrap()
}

#[test]
fn a_range_of_one_size_gives_the_next_term() {
    for (arguments, size, value) in [
        ("count nxn n queens --n 4,8..9", "n", 10),
        ("poly mxn kings --m 2..4 --n 3", "m", 5),
        ("types queen --riders 2..3", "n", 4),
        ("formula nxn m queens --m 2..3", "m", 4),
        // These have no units to sample, and so are run.
        ("min nxn knights --n 3..5", "n", 6),
        ("max nxn kings --n 2..3 --print distinct", "n", 4),
    ] {
        let next = &forecast(arguments)["next"];
        assert_eq!((&next[size], &next["at_least"]), (&value.into(), &false.into()), "{arguments}");
        assert!(next["seconds"].is_f64() && next["bytes"].is_u64(), "{arguments}");
    }
    for arguments in
        ["count nxn kings --n 5", "count mxn kings --m 2..3 --n 2..3", "formula nxn 3 queens --n 1..9"]
    {
        assert_eq!(forecast(arguments).get("next"), None, "{arguments}");
    }
    assert!(run("count nxn kings --n 3..4 --estimate").stdout.contains("\n\nthe next term at n = 5:\ntime "));
}

#[test]
fn the_total_leaves_the_next_term_out_and_each_has_its_own_memory() {
    let units =
        |n| forecast(&format!("count nxn n queens --engine search --n {n}"))["units"].as_u64().unwrap();
    assert_eq!(units("8..9"), units("8") + units("9"));
    let shrinking = forecast("count (20-6n)x(20-6n) kings --engine sweep --n 1..2");
    assert!(shrinking["next"]["bytes"].as_u64() < shrinking["bytes"].as_u64(), "{shrinking}");
}

#[test]
fn a_next_term_that_does_not_exist_is_only_a_remark() {
    let ending = run("count (3-n)x3 kings --n 2..3 --estimate");
    assert!(
        ending.code == 0 && ending.stderr.contains("no estimate for the next term at n = 4"),
        "{ending:?}"
    );
}

#[test]
fn the_first_term_that_is_too_long_for_a_b_file_gets_a_remark() {
    // 2^3322 is the first power of 2 with 1001 digits.
    for command in ["count", "formula"] {
        let ending = run(&format!("{command} 1xn points --n 3320..3324"));
        assert_eq!(
            (ending.code, ending.stdout.lines().count(), ending.stderr.lines().count()),
            (0, 5, 1),
            "{ending:?}"
        );
        assert!(ending.stderr.contains("at n = 3322 is the first with more than 1000 digits"), "{ending:?}");
    }
    for flags in ["--n 3320..3321", "--n 3322", "--n 3321..3322 --json"] {
        assert_eq!(run(&format!("count 1xn points {flags}")).stderr, "", "{flags}");
    }
}
