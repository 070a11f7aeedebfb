//! `bezzel export`.

use super::run;

#[test]
fn the_header_of_a_formula_is_true() {
    let text = run("export nxn 2 rooks 1 leaper:1,3 --n 7 --rule cover --given Rb1").stdout;
    let clauses = text.lines().filter(|line| !line.starts_with(['c', 'p']));
    let literals = clauses.clone().flat_map(|line| line.split(' ').map(|word| word.parse::<i32>().unwrap()));
    let shown: String = (1..=98).map(|variable| format!("{variable} ")).collect();
    let header = format!("p cnf {} {}\nc p show {shown}0\n", literals.max().unwrap(), clauses.count());
    assert!(text.contains(&header));
    assert!(text.contains("\nc 87 rook on b1, given\nc 88 leaper:1,3 on b1\n") && text.contains("\n87 0\n"));
}

#[test]
fn the_queens_graph_has_its_published_size() {
    let [dimacs, dot] =
        ["graph", "dot"].map(|format| run(&format!("export 8x8 queens --format {format}")).stdout);
    assert!(dimacs.contains("\np edge 64 728\n"));
    assert_eq!((dimacs.matches("\ne ").count(), dot.matches(" -- ").count()), (728, 728));
}

#[test]
fn what_a_file_cannot_hold_is_refused() {
    for (arguments, cause) in [
        ("8x8 queens --format graph --rule cover", "only conflicts"),
        ("8x8 queens --format dot --rule maximal", "only conflicts"),
        ("8x8 k queens", "k has no value"),
        ("8x8 queens --distinct", "classes"),
        ("8x8 queens --chequered", "classes"),
        ("8x8 queens --json", "`--json`"),
        ("8x8 queens --verify", "`--verify`"),
        ("8x8 queens --engine sweep", "`--engine`"),
        ("nxn queens --n 1..2", "several"),
    ] {
        let ending = run(&format!("export {arguments}"));
        assert!(ending.code == 2 && ending.stdout.is_empty() && ending.stderr.contains(cause), "{ending:?}");
    }
}
