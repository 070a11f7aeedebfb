//! The values of `formula`: proved, counted, refused, or asked for as conjectures.

use super::{bezzel, finish, run};

#[test]
fn a_value_without_a_proof_is_counted() {
    let riders = run("formula cylinder:8xn 2 nightriders --n 36 --verify");
    assert_eq!((riders.code, &*riders.stdout), (0, "36 38448\n"));
    assert!(riders.stderr.starts_with("verified at n = 36: "), "{riders:?}");
    assert_eq!(
        run("formula 2x(n/10) kings --n 100 --json").stdout,
        "{\"n\":100,\"count\":\"1365\",\"status\":\"counted\",\"conjectured\":false}\n"
    );
}

#[test]
fn a_value_that_cannot_be_counted_is_refused_before_any_output() {
    let folder = tempfile::tempdir().unwrap();
    for flags in ["", "--json", "-o plot.svg"] {
        let mut command =
            bezzel(&format!("formula cylinder:nxn 2 rooks --rule attacks=1 --n 3,1000000 {flags}"));
        let ending = finish(command.current_dir(&folder), b"");
        assert_eq!((ending.code, &*ending.stdout), (2, ""));
        assert!(ending.stderr.contains("--extrapolate"), "{ending:?}");
    }
    assert!(!folder.path().join("plot.svg").exists());
}

#[test]
fn an_extrapolated_value_is_labelled_in_lines_json_and_plots() {
    let (folder, question) =
        (tempfile::tempdir().unwrap(), "formula cylinder:nxn 2 rooks --n 3,1000 --extrapolate");
    let lines = finish(bezzel(&format!("{question} -o plot.svg")).current_dir(&folder), b"").stdout;
    let (comment, values) = lines.split_once('\n').unwrap();
    assert!(comment.starts_with("# ") && comment.contains("conjectured"), "{lines}");
    assert_eq!(values, "3 18\n1000 499000500000\n");
    assert!(std::fs::read_to_string(folder.path().join("plot.svg")).unwrap().contains("conjectured"));
    assert_eq!(
        run(&format!("{question} --json")).stdout,
        "{\"n\":3,\"count\":\"18\",\"status\":\"counted\",\"conjectured\":false}\n\
         {\"n\":1000,\"count\":\"499000500000\",\"status\":\"fitted\",\"conjectured\":true}\n"
    );
}

#[test]
fn an_extrapolated_value_needs_a_problem_but_no_board() {
    let far = run("formula nxn 1 king --close 'row = col' --n 2000000000 --extrapolate");
    assert!(far.stdout.ends_with("\n2000000000 3999999998000000000\n"), "{far:?}");
    let early = run("formula cylinder:(n-3)xn 1 rook --n 2 --extrapolate");
    assert_eq!((early.code, &*early.stdout), (2, ""));
}

#[test]
fn a_huge_value_stays_within_the_memory() {
    for question in
        ["2xn kings --n 400000000", "1x(n+60000) kings --poly", "2x(n/2) kings --n 200000000 --extrapolate"]
    {
        let ending = run(&format!("formula {question} --memory 1M"));
        assert_eq!((ending.code, &*ending.stdout), (3, ""), "{question}");
        assert!(ending.stderr.contains("out of memory"), "{ending:?}");
    }
}
