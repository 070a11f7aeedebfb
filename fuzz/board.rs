//! Any file is read or refused, as a board, as regions, as pairs and as a permutation. A board without
//! names is written so that it reads back the same.
#![no_main]

use bezzel::{Picture, Placement, Result, Setup};

fn read(text: &str) -> Result<Placement> {
    Ok(Setup::from_drawing(text)?.own_army()?.problem()?.start())
}

fn written(start: &Placement) -> String {
    format!("{}\n{}", start.diagram(), start.legend().unwrap_or_default())
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = Setup::parse("2x2").and_then(|setup| setup.regions(text, 1)?.own_army()?.problem());
    let _ = Setup::from_cells(text, "x,y", None);
    let _ = Setup::parse("2x2").and_then(|setup| setup.permutation(text)?.position(Some("rooks")));
    if let Ok(start) = read(text)
        && start.names().is_none()
        && Picture::admits(start.problem(), 100).is_ok()
        && !start.diagram().is_empty()
    {
        let again = read(&written(&start)).expect("a diagram reads back");
        assert_eq!(again.squares(), start.squares());
        assert_eq!(again.diagram().len(), start.diagram().len());
    }
});
