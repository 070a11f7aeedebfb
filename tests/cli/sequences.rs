//! Two sizes, arrays and triangles as one b-file, endless ranges, and comparisons with published terms.

use std::io::{BufRead, BufReader};

use super::{Ending, bezzel, finish, run};

/// OEIS A000170.
const QUEENS: &str = "# A000170\n0 1\n1 1\n2 0\n3 0\n4 2\n5 10\n6 4\n7 40\n8 92\n";

fn printed(arguments: &str) -> String {
    let ending = run(arguments);
    assert_eq!(ending.code, 0, "{arguments}: {ending:?}");
    ending.stdout
}

fn against(arguments: &str, terms: &str) -> Ending {
    finish(&mut bezzel(&format!("{arguments} --against -")), terms.as_bytes())
}

#[test]
fn arrays_and_triangles_of_the_oeis_are_one_command() {
    for (entry, arguments, offset, terms) in [
        (
            "A218663",
            "count mxn kings --rule cover --m 1..4 --n 1..9 --read antidiagonals",
            1,
            "1,3,3,5,15,5,9,57,57,9",
        ),
        ("A350815", "count mxn min kings --m 1.. --n 1..4 --read antidiagonals", 1, "1,2,2,1,4,1,4,2,2,4"),
        (
            "A350815",
            "min mxn kings --m 1..4 --n 1..4 --read antidiagonals --print count",
            1,
            "1,2,2,1,4,1,4,2,2,4",
        ),
        (
            "A059963",
            "count mxm m queens --close 'row = 1 and col != n' --m 1..5 --n 1.. --read rows",
            1,
            "1,0,0,0,0,0,0,1,1,0,2,2,2,2,2",
        ),
        (
            "A153125",
            "coverage mxn 1 queen --occupied --m 1..4 --n 1..4 --read rows",
            1,
            "1,2,4,3,6,9,4,7,10,12",
        ),
        ("A244081", "poly nxn knights --n 0..2 --read rows --offset 0", 0, "1,1,1,1,4,6,4,1"),
        (
            "A243716",
            "poly nxn knights --distinct --n 1..3 --read rows --powers 1..",
            1,
            "1,1,2,1,1,3,7,9,6,2",
        ),
        (
            "A348129",
            "poly nxn queens --n 0..3 --read rows --powers 0..n --offset 0",
            0,
            "1,1,1,1,4,0,1,9,8,0",
        ),
        ("A368831", "poly nxn rooks --rule cover --n 0..2 --read rows --offset 0", 0, "1,0,1,0,0,6,4,1"),
        (
            "A260680",
            "max nxn k white queens k black queens --rule colour-peace --group all,colours --print distinct --n 1..4",
            1,
            "1,1,1,10",
        ),
    ] {
        let b_file: String =
            (offset..).zip(terms.split(',')).map(|(index, term)| format!("{index} {term}\n")).collect();
        assert_eq!(printed(arguments), b_file, "{entry}");
        let compared = against(arguments, &b_file);
        let agreement = format!("{} terms agree", b_file.lines().count());
        assert!(compared.code == 0 && compared.stderr.contains(&agreement), "{entry}: {compared:?}");
    }
}

#[test]
fn an_antidiagonal_runs_by_rising_m_from_the_first_values() {
    let arguments = "count 1x(10m+n) 1 king --m 2..9 --n 0..2 --read antidiagonals --format oeis";
    assert_eq!(printed(arguments), "20, 21, 30, 22, 31, 40\n");
    assert_eq!(
        printed("count 1x(10m+n) 1 king --m 0..3 --n 1..2 --read rows --format oeis"),
        "11, 21, 22, 31, 32\n"
    );
}

#[test]
fn an_index_with_no_value_is_a_comment_and_keeps_its_place() {
    let arguments = "coverage mxm n queens --rule peace --occupied --m 1..3 --n 1..2 --read rows";
    assert_eq!(
        printed(arguments),
        "1 1\n2 4\n# index 3, m = 2, n = 2: no placement obeys these rules\n4 9\n5 9\n"
    );
    assert_eq!(against(arguments, "1, 4, 0, 9, 9").code, 0);
    assert!(against(arguments, "1, 4, 4, 9, 9").stderr.contains("found no optimum"));
}

#[test]
fn a_table_has_a_row_for_each_m_and_a_column_for_each_n() {
    let table = printed("coverage mxm n queens --rule peace --occupied --m 2..4 --n 1..2 --format table");
    assert_eq!(table, "m\\n   1   2\n  2   4   -\n  3   9   9\n  4  12  15\n");
}

#[test]
fn m_stands_for_its_value_on_every_command() {
    for (command, fixed) in [
        ("count mxm ceil(m/2) queens --close 'row+col=m'", "count 3x3 2 queens --close 'row+col=3'"),
        ("poly ferrers:1,m,2m rooks", "poly ferrers:1,3,6 rooks"),
        ("symmetry torus:mxm m rooks", "symmetry torus:3x3 3 rooks"),
        ("list staircase:m m rooks", "list staircase:3 3 rooks"),
        ("max mx4 k queens k+m-3 knights", "max 3x4 k queens k knights"),
        ("min triangle:m wazirs", "min triangle:3 wazirs"),
        ("coverage mxm min(m,2) kings", "coverage 3x3 2 kings"),
        ("check mxm --given Qa1", "check 3x3 --given Qa1"),
        ("explain 2xm rooks", "explain 2x3 rooks"),
        ("formula mxn kings", "formula 3xn kings"),
        ("show mx(m+1)", "show 3x4"),
    ] {
        let expected = printed(&format!("{fixed} --json")).replacen('{', "{\"m\":3,", 1);
        assert_eq!(printed(&format!("{command} --m 3 --json")), expected, "{command}");
    }
    assert_eq!(printed("export mxm rooks --m 2"), printed("export 2x2 rooks"));
    assert_eq!(printed("count 4x4 m bishops --opposite-bishops --m 1..2"), "1 16\n2 64\n");
    assert_eq!(printed("count mxn mn-1 rooks --rule any --m 2 --n 3"), "2 3 6\n");
}

#[test]
fn no_formula_is_proved_for_a_side_that_is_not_linear() {
    for (side, last) in [("ceil(n/2)", 20), ("floor(n/2)", 20), ("min(n,9)", 9), ("max(9,n-20)", 20)] {
        assert!(
            printed(&format!("formula 1x{side} 1 king --json")).contains(r#""status":"fitted""#),
            "{side}"
        );
        assert_eq!(
            printed(&format!("formula 1x{side} 1 king --n 40 --extrapolate")).lines().last(),
            Some(&*format!("40 {last}"))
        );
    }
}

#[test]
fn an_endless_range_prints_each_line_at_once_and_stops_with_its_reader() {
    for command in ["count 1xn kings", "formula 1xn kings", "formula 1x(2n/2) kings"] {
        let mut child = bezzel(&format!("{command} --n 1..")).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().take(3);
        assert_eq!(lines.map(Result::unwrap).collect::<Vec<_>>(), ["1 2", "2 3", "3 5"]);
        assert_eq!(child.wait().unwrap().code(), Some(0));
    }
    let data = printed("count 1xn 1 king --n 1.. --format oeis");
    assert!(data.starts_with("1, 2, 3") && (255..265).contains(&data.len()), "{data}");
}

#[test]
fn a_comparison_says_what_agreed_and_what_differed() {
    let queens = |n: &str, terms: &str| against(&format!("count nxn n queens --n {n}"), terms);
    let says = |ending: Ending, code: i32, words: &str| {
        assert!(ending.code == code && ending.stderr.contains(words), "{words}: {ending:?}");
        ending.stderr
    };
    says(queens("2..", QUEENS), 0, "7 terms agree with standard input, at n = 2 to 8; it has 2 more");
    says(queens("7..9", QUEENS), 0, "2 terms agree");
    let wrong = says(
        queens("1..8", &QUEENS.replace("7 40", "7 41")),
        1,
        "at n = 7: found 40, but standard input has 41",
    );
    assert!(!wrong.contains("offset") && wrong.contains("6 terms agree"));
    assert!(!says(queens("9..10", QUEENS), 2, "no term was compared").contains("agree"));
    says(queens("1..", "1, 1, 0, 0, 2, 10, 4"), 1, "agree if standard input begins at n = 0");
    says(queens("0..8", "0 1\n1 0\n2 0\n3 2\n4 10\n"), 1, "the indices of standard input are raised by 1");
    says(queens("4..6", "104 2\n105 10\n106 4\n"), 1, "only the offset differs");
    assert!(!says(queens("1..8", "1, 1, 0, 0, 2, 11, 4"), 1, "at n = 2").contains("offset"));
    // A constant run matches under every shift, which explains nothing.
    assert!(
        !says(against("count 1xn n kings --rule any --n 1..5", "1,1,1,1,2"), 1, "at n = 5")
            .contains("offset")
    );
    says(
        against("poly nxn rooks --n 1..2 --read rows", "0 1\n1 1\n2 1\n3 4\n4 2\n"),
        1,
        "write `--offset 0`",
    );
    says(against("formula 1xn kings --n 1..", "2, 3, 5, 8"), 0, "4 terms agree");
    says(against("count mxm m rooks --m 2..3", "2 2\n3 6"), 0, "at m = 2 to 3");
}

#[cfg(unix)]
#[test]
fn shards_of_an_array_merge_to_its_b_file() {
    let (folder, array) =
        (tempfile::tempdir().unwrap(), "count mxn kings --m 1..5 --n 1..5 --read rows --offset 0");
    let within = |arguments: &str| finish(bezzel(arguments).current_dir(folder.path()), b"");
    for shard in [1, 2] {
        assert_eq!(within(&format!("{array} --shard {shard}/2 --checkpoint {shard}")).code, 0);
    }
    assert_eq!(within("merge 1 2").stdout, printed(array));
    assert_eq!(within("merge 1 2 --against 2,3,6").code, 1);
    assert_eq!(within(&format!("{} --shard 1/2 --checkpoint 1", array.replace("--m 1", "--m 2"))).code, 2);
}

#[test]
fn options_that_cannot_give_a_sequence_are_refused() {
    for (arguments, words) in [
        ("count mxn kings --n 1..3", "m has no value"),
        ("count nxn kings --n 1 --m 1", "uses m"),
        ("count mxm kings --m 3..1", "the range is empty"),
        ("count (m-2)xn kings --m 1 --n 1", "negative at m = 1"),
        ("count nxn kings --n 1..,5", "endless range last"),
        ("count mxn kings --m 1..2 --n 1..", "would never come"),
        ("count nxn kings --n 1.. --estimate", "needs an end"),
        ("count nxn kings --n 1.. --format table", "needs an end"),
        ("types queen -q 1.. --estimate", "needs an end"),
        ("export mxm kings --m 1..", "one problem"),
        ("count nxn kings --n 1..3 --read rows", "needs both"),
        ("count mxn kings --m 1,3 --n 1..3 --read antidiagonals", "has a gap"),
        ("count mxn kings --m 1..2 --n 3..4 --read rows", "every row is empty"),
        ("count mxn kings --m 1..2 --n 1..2 --read rows --format table", "a grid"),
        ("count mxn kings --m 1..2 --n 1..2 --format oeis", "both m and n vary"),
        ("count mxn kings --m 1..2 --n 1..2 --against 1,2", "both m and n vary"),
        ("count nxn kings --n 1,3 --against 1,2", "has a gap"),
        ("count nxn kings --n 1..3 --offset 0", "without `--read`"),
        ("count nxn kings --n 1..3 --format latex", "text, table, oeis"),
        ("count nxn kings --n 1..3 --format oeis --json", "cannot be used"),
        ("count nxn kings --n 1..3 --against Cargo.toml", "`Cargo.toml`: "),
        ("count nxn kings --n 1..3 --against 1,2 --estimate", "cannot be used"),
        ("count 3x3 kings --against 1,2", "without `--n`"),
        ("poly nxn kings --n 1..3 --read antidiagonals", "only as a row"),
        ("poly nxn kings --n 1..3 --read rows --powers 2..1", "is empty"),
        ("poly nxn kings --n 1..3 --read rows --powers 0..m", "m has no value"),
        ("poly nxn kings --n 1..3 --against 1,2", "without `--read`"),
        ("max nxn kings --n 1..3 --print count --no-count", "cannot be used"),
        ("min nxn kings --rule guard --n 1..3 --format oeis", "cannot skip a term"),
    ] {
        let ending = run(arguments);
        assert!(
            ending.code == 2 && ending.stdout.is_empty() && ending.stderr.contains(words),
            "{arguments}: {ending:?}"
        );
    }
}
