//! `bezzel types`, where the command itself makes a choice.

use super::{bezzel, finish, run};

/// With the queen's slopes, which are as good as any for three riders, this type has 4.
#[test]
fn generic_slopes_are_generic_for_the_further_rider_too() {
    assert!(run("types generic:4 --realise 1,1,3 --problem-spaces").stdout.contains("problem spaces: 8"));
}

#[test]
fn an_army_may_be_one_word_or_several() {
    for army in ["'2 rooks 1 bishop'", "2 rooks 1 bishop", "2R 1B", "RRB", "2 rooks bishop"] {
        assert_eq!(run(&format!("types {army}")).stdout, "68\n", "{army}");
    }
    assert_eq!(run("types 3 queens --json").stdout, run("types queen --riders 3 --json").stdout);
    assert_eq!(run("types 2 queens --list").stdout, run("types queen --riders 2 --list").stdout);
}

#[test]
fn lines_riders_and_kinds_may_vary() {
    for (arguments, lines) in [
        ("generic:n --riders 3 --n 3..4", "3 17\n4 36\n"),
        ("generic:n --riders m --m 2..3 --n 3", "2 3 3\n3 3 17\n"),
        ("generic:m --riders 2..3 --m 4", "4 2 4\n4 3 36\n"),
        ("n rooks 1 bishop --n 0..2", "0 1\n1 8\n2 68\n"),
    ] {
        assert_eq!(run(&format!("types {arguments}")).stdout, lines, "{arguments}");
    }
}

#[test]
fn what_is_not_defined_is_refused_by_its_cause() {
    for (arguments, cause) in [
        ("2R 1B --riders 3", "its own numbers"),
        ("2R 1B --list", "only for riders of one kind"),
        ("2R 1B --problem-spaces", "only for riders of one kind"),
        ("2R 1B --n 1..3", "the army has no n"),
        ("2 queens --realise 1,2,3", "the army has 2"),
        ("generic:n --riders 4", "n has no value"),
        ("generic:n --n 1..3", "the number of riders is missing"),
        ("generic:n --riders 1..3 --n 1..3", "stands for n"),
        ("queen --riders 1..3 --n 2", "is not n"),
        ("queen --riders 3 --m 2", "is not m"),
        ("queen --riders 3 --format latex", "without `--table`"),
        ("--table --format sage", "text, latex"),
        ("queen --riders 12 --problem-spaces", "one more rider"),
    ] {
        let ending = run(&format!("types {arguments}"));
        assert!(ending.code > 1 && ending.stderr.contains(cause), "{arguments}: {ending:?}");
    }
}

#[test]
fn the_shards_of_an_army_add_up() {
    let folder = tempfile::tempdir().unwrap();
    let here = |arguments: &str| finish(bezzel(arguments).current_dir(&folder), b"");
    for shard in 1..=2 {
        assert_eq!(here(&format!("types 3R 2B --shard {shard}/2 --checkpoint part{shard}")).code, 0);
    }
    assert_eq!(here("merge part1 part2").stdout, run("types 3R 2B").stdout);
}

#[test]
fn a_picture_shades_every_space_and_marks_the_problem_spaces() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = "types semiqueen --realise 1,6,5 --spaces --problem-spaces -o spaces.svg";
    assert!(finish(bezzel(arguments).current_dir(&folder), b"").stdout.contains("spaces: 34, of at most 34"));
    let picture = std::fs::read_to_string(folder.path().join("spaces.svg")).unwrap();
    let [light, dark, problems] = ["#f3efe4", "#d5e3f0", "#f5a623"].map(|fill| picture.matches(fill).count());
    assert_eq!((light + dark + problems, problems), (34, 4));
}

/// Where pdflatex is not installed, only the rows are checked.
#[test]
fn the_tables_compile_as_latex() {
    let tables = ["--riders 4", "--riders 3 --problem-spaces"]
        .map(|arguments| run(&format!("types --table --format latex {arguments}")).stdout);
    assert!(tables[0].contains(r"4 & 4 & 522 & 576\rlap{$^*$} & 2088 & 574 \\"));
    assert!(tables[1].contains(r"3 & 3 & 17 & 34 & 52 & 8 & 26 & 4 & 6 \\"));
    let folder = tempfile::tempdir().unwrap();
    let document =
        format!(r"\documentclass{{article}}\begin{{document}}{}\end{{document}}", tables.join("\n"));
    std::fs::write(folder.path().join("tables.tex"), document).unwrap();
    let mut pdflatex = std::process::Command::new("pdflatex");
    if let Ok(output) =
        pdflatex.args(["-interaction=nonstopmode", "tables.tex"]).current_dir(&folder).output()
    {
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }
}
