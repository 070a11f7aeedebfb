//! Tests of proofs, and of whether an outside checker accepts them.

use std::fs;
use std::process::Command;

use super::*;
use crate::problem::{Rule, Score};

fn problem(board: &str, army: &str, rule: Rule) -> Problem {
    Problem::parse(board, army).unwrap().with_rules(&[rule])
}

fn attacking(least: u64) -> Problem {
    let mut problem = problem("4x4", "1R 1B 1N", Rule::Any);
    problem.rules.score = Some(Score { occupied: false, squares: Quota { least, most: u64::MAX } });
    problem
}

/// The text of the formula and of its proof.
fn refutation(shape: &Problem, better: &[Problem]) -> Result<[String; 2]> {
    let (mut formula, mut proof) = (Vec::new(), Vec::new());
    refute(shape, better, &mut formula, &mut proof, &Budget::default())?;
    Ok([formula, proof].map(|bytes| String::from_utf8(bytes).unwrap()))
}

#[test]
fn one_better_problem_with_a_placement_is_a_disagreement() {
    let armies = ["1Q 0R", "0Q 3R", "2Q 0R"].map(|army| problem("4x4", army, Rule::Cover));
    let [formula, proof] = refutation(&armies[2], &armies[..2]).unwrap();
    assert!(formula.contains("\nc 1 queen on a4\n") && formula.contains("\nc 34 4×4; 0 queens, 3 rooks; "));
    assert_eq!(proof.lines().last().unwrap().split(' ').nth(1), Some("0"));
    assert!(matches!(refutation(&armies[0], &armies), Err(Error::Disagreement(_))));
    assert!(matches!(refutation(&attacking(16), &[attacking(9)]), Err(Error::Disagreement(_))));
}

#[test]
fn the_cases_of_a_cover_by_riders_leave_out_no_placement() {
    // OEIS A075458: five queens cover these boards, and 11×11 in only one way up to symmetry.
    for board in ["9x9", "10x10", "11x11", "5x14"] {
        let five = [problem(board, "0..5 queens", Rule::Cover)];
        assert!(matches!(refutation(&five[0], &five), Err(Error::Disagreement(_))), "{board}");
    }
    let five = [problem("12x12", "0..5 queens", Rule::Cover)];
    assert!(refutation(&five[0], &five).unwrap()[0].contains("c It is split into cases"));
}

#[test]
fn a_writer_that_fails_stops_the_solver() {
    let hard = problem("14x14", "7 queens", Rule::Cover);
    let mut full: &mut [u8] = &mut [0; 100];
    let error = refute(&hard, std::slice::from_ref(&hard), &mut Vec::new(), &mut full, &Budget::default());
    assert!(error.unwrap_err().to_string().starts_with("cannot write the proof"));
}

/// lrat-trim exits with 20 on a whole proof, with 0 on one that stops short, and with 1 on a wrong one.
fn verdict(formula: &str, proof: &str) -> i32 {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["formula.cnf", "proof.lrat"].map(|name| folder.path().join(name));
    paths.iter().zip([formula, proof]).for_each(|(path, text)| fs::write(path, text).unwrap());
    let checker = std::env::var_os("LRAT_TRIM").unwrap_or("lrat-trim".into());
    Command::new(checker).arg("--no-trim").args(paths).output().unwrap().status.code().unwrap()
}

#[test]
#[ignore = "needs lrat-trim, on the path or named by LRAT_TRIM; .ci/run builds it"]
fn an_outside_checker_accepts_proofs_and_rejects_damaged_ones() {
    let given = crate::Setup::parse("6x6").unwrap().given("Qa1").army("6 queens").unwrap().problem().unwrap();
    let cases = [
        vec![],
        vec![given],
        vec![attacking(16)],
        vec![problem("8x8", "9 queens", Rule::Peace)],
        vec![problem("5x5", "14 knights", Rule::Peace)],
        vec![problem("9x13", "0..5 queens", Rule::Cover)],
        vec![problem("10x10", "0..5 queens", Rule::Guard)],
        ["1Q 1N", "0Q 4N", "2Q 0N"].map(|army| problem("5x5", army, Rule::Cover)).into(),
    ];
    for better in cases {
        let [formula, proof] = refutation(better.first().unwrap_or(&attacking(0)), &better).unwrap();
        assert_eq!(verdict(&formula, &proof), 20, "{formula}");
    }

    let four = [problem("8x8", "0..4 queens", Rule::Cover)];
    let [formula, proof] = refutation(&four[0], &four).unwrap();
    assert_eq!(verdict(&formula, &proof), 20);
    let mut lines: Vec<String> = proof.lines().map(|line| format!("{line}\n")).collect();
    let half = lines.len() / 2;
    assert_eq!(verdict(&formula, &lines[..half].concat()), 0);
    let step =
        lines[half..].iter_mut().find(|line| line.split(' ').nth(1).unwrap().starts_with('-')).unwrap();
    *step = step.replacen('-', "", 1);
    assert_eq!(verdict(&formula, &lines.concat()), 1);
}
