//! Any board, army, given pieces, targets, condition, regions and rule, a line each, are read or refused.
#![no_main]

use bezzel::{Piece, Problem, Result, Rule, Setup};

fn read(text: &str) -> Result<Problem> {
    let mut lines = text.lines();
    let (mut setup, army) =
        (Setup::parse(lines.next().unwrap_or_default())?, lines.next().unwrap_or("rooks"));
    let mut rules = vec![Rule::Peace];
    for (place, line) in lines.enumerate().filter(|(_, line)| !line.is_empty()) {
        match place {
            0 => setup = setup.given(line),
            1 => setup = setup.targets(line),
            2 => setup = setup.close(line)?,
            3 => setup = setup.regions(line, 1)?,
            _ => rules.push(line.parse()?),
        }
    }
    setup.army(army)?.with_rules(&rules).at(3)
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(problem) = read(text) {
        assert!(!problem.to_string().is_empty());
        problem.pieces().for_each(|piece| assert_eq!(piece.name().parse::<Piece>().as_ref(), Ok(piece)));
    }
});
