//! The pictures in the docs are what the commands beside them draw.

use std::fs;
use std::path::Path;

use super::{bezzel, finish};

/// `BEZZEL_REDRAW=1` writes them anew.
#[test]
fn the_pictures_in_the_docs_are_current() {
    let (scratch, docs) = (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("docs"));
    let images = docs.join("images");
    let folder = if std::env::var_os("BEZZEL_REDRAW").is_some() { &images } else { scratch.path() };
    let pages: String = fs::read_dir(&docs)
        .unwrap()
        .filter_map(|page| fs::read_to_string(page.unwrap().path()).ok())
        .collect();
    let commands = pages.lines().filter_map(|line| line.strip_prefix("bezzel "));
    for (command, name) in commands.filter_map(|command| Some((command, command.split_once(" -o ")?.1))) {
        let ending = finish(bezzel(command).current_dir(folder), b"");
        assert!(ending.code <= 1, "{command}: {ending:?}");
        let [now, kept] = [folder, &images].map(|folder| fs::read_to_string(folder.join(name)).unwrap());
        assert!(now == kept, "docs/images/{name} is out of date");
    }
    let is_drawn = |file: &fs::DirEntry| file.path().extension().is_some_and(|extension| extension == "svg");
    let drawn = |folder| fs::read_dir(folder).unwrap().map(Result::unwrap).filter(is_drawn).count();
    assert_eq!(drawn(folder), drawn(&images));
    let [satins, queens] =
        ["satins.svg", "queens.svg"].map(|name| fs::read_to_string(folder.join(name)).unwrap());
    assert_eq!(satins.matches("\"#R\"").count(), 23 * 5);
    assert_eq!((queens.matches("\"#Q\"").count(), queens.matches(" · ").count()), (12 * 8, 1));
}
