//! Checkpoints that release 0.1 wrote. Every later version must take up their work.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::long::Folder;

/// Each file in tests/checkpoints, with the end of what release 0.1 prints for its question.
const COUNTS: &[(&str, &str)] = &[
    // Stopped part way.
    ("blockers", "13113956"),
    ("bound", "5272"),
    ("generic", "515592"),
    ("halves", "14772512"),
    ("parts", "672475"),
    ("rows", "66807234"),
    ("search", "186506000"),
    ("sieve", "33487853"),
    ("subsets", "32366761104979565484923662"),
    ("sweep", "287460393892"),
    ("types", "501552"),
    // One shard of several.
    ("halves-shard", "365596"),
    ("rows-shard", "14200"),
    ("seam-shard", "2674030233698391466"),
    ("search-shard", "137184032"),
    ("types-shard", "501552"),
    // Finished.
    ("attacks", "620"),
    ("classes", "total                           3375       26133"),
    ("complement", "35877924299793988306767481236224"),
    ("couples", "1960"),
    ("coverage", "4 ways, 1 up to symmetry"),
    ("file", "6rb^7 + r^4b^5 + r^3b^6 + 2r^2b^7"),
    ("hoppers", "36052"),
    ("max", "18 ways, 6 up to symmetry"),
    ("range", "8 92"),
    ("regions", "331776"),
    ("twins", "2319730026"),
    ("verify", "724"),
];

/// A checkpoint taken apart, so that a test can change it.
#[derive(Clone)]
pub struct Saved {
    pub record: Value,
    tables: Vec<u8>,
}

impl Saved {
    pub fn read(path: &Path) -> Self {
        let bytes = fs::read(path).unwrap();
        let mut parts = bytes[..bytes.len() - "\nsha256 \n".len() - 64].splitn(3, |&byte| byte == b'\n');
        let record = serde_json::from_slice(parts.nth(1).unwrap()).unwrap();
        Self { record, tables: parts.next().unwrap().to_vec() }
    }

    fn released(name: &str) -> Self {
        Self::read(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/checkpoints/1-{name}.checkpoint")),
        )
    }

    pub fn write(&self, path: &Path) {
        let body = [format!("bezzel checkpoint 1\n{}\n", self.record).as_bytes(), &self.tables].concat();
        fs::write(path, [&body, format!("\nsha256 {:x}\n", Sha256::digest(&body)).as_bytes()].concat())
            .unwrap();
    }

    pub fn each(&mut self, sort: &str) -> impl Iterator<Item = &mut Value> {
        self.record[sort].as_object_mut().unwrap().values_mut()
    }

    fn keys(&self, sort: &str) -> Vec<&String> {
        self.record[sort].as_object().unwrap().keys().collect()
    }

    /// As if a change of the model had given other keys to these sorts of work.
    fn rekeyed(mut self, sorts: &[&str]) -> Self {
        for sort in sorts {
            let old = self.record[sort].as_object().unwrap().clone().into_iter();
            self.record[sort] = old.map(|(key, work)| (format!("{}0000", &key[..28]), work)).collect();
        }
        self
    }

    /// Every sum is doubled, and every table of sums is emptied.
    fn falsified(mut self) -> Self {
        let mut last = 0;
        for task in self.each("tasks") {
            for term in task["sum"].as_array_mut().unwrap() {
                term[1] = (2 * term[1].as_str().unwrap().parse::<u128>().unwrap()).to_string().into();
            }
            last += task["tables"].get(2).map_or(0, |words| 8 * words.as_u64().unwrap() as usize);
        }
        self.tables.iter_mut().rev().take(last).for_each(|byte| *byte = 0);
        self
    }

    /// Puts it in the folder as `c`, and gives the command that goes on from it, without `--checkpoint`.
    fn lay_out(&self, folder: &Folder) -> String {
        self.write(&folder.path("c"));
        let subject = &self.record["subject"];
        fs::write(folder.path("board"), subject["texts"]["board"].as_str().unwrap_or_default()).unwrap();
        let words = subject["words"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
        let words = words.filter(|&word| word != "--").map(|word| if word == "-" { "board" } else { word });
        words.map(|word| format!("'{word}' ")).collect()
    }

    fn shard(&self) -> [u64; 2] {
        [0, 1].map(|part| self.record["shard"][part].as_u64().unwrap())
    }

    /// The answer that it leads to, with any other shards made anew; and the file afterwards.
    fn resume(&self) -> (String, Self) {
        let (folder, [own, shards]) = (Folder::new(), self.shard());
        let question = self.lay_out(&folder);
        let answer = if shards == 1 {
            folder.run(&format!("{question} --checkpoint c"))
        } else {
            let name = |number| if number == own { "c".to_owned() } else { format!("s{number}") };
            for number in 1..=shards {
                let ending = folder
                    .run(&format!("{question} --shard {number}/{shards} --checkpoint {}", name(number)));
                assert_eq!(ending.code, 0, "{question}: {ending:?}");
            }
            folder.run(&format!("merge {}", Vec::from_iter((1..=shards).map(name)).join(" ")))
        };
        // With 1, two methods disagree, as they may on falsified sums.
        assert!(answer.code <= 1, "{question}: {answer:?}");
        (answer.stdout, Self::read(&folder.path("c")))
    }

    fn is_refused(&self, cause: &str) {
        let (folder, [own, shards]) = (Folder::new(), self.shard());
        let shard = if shards > 1 { format!("--shard {own}/{shards}") } else { String::new() };
        folder.refuses(
            &format!("{} --checkpoint c --checkpoint-every 0.001 {shard}", self.lay_out(&folder)),
            cause,
        );
    }
}

#[test]
fn every_stored_file_is_tried() {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/checkpoints")).unwrap();
    assert_eq!(files.count(), COUNTS.len() + ["min", "hunt-shard", "ehrhart-shard"].len());
}

#[test]
fn stored_sums_and_tables_go_into_the_answer() {
    for (name, expected) in COUNTS {
        let saved = Saved::released(name);
        let answer = saved.resume().0;
        assert!(answer.trim_end().ends_with(expected), "{name}: {answer}");
        assert_ne!(saved.falsified().resume().0, answer, "{name} was begun again");
    }
}

/// This file is later than release 0.1, whose formulas had no checkpoints.
#[test]
fn a_stored_shard_of_a_formula_goes_into_the_answer() {
    let saved = Saved::released("ehrhart-shard");
    let (answer, after) = saved.resume();
    assert_eq!(answer, Folder::new().run("formula nxn 4 amazons").stdout);
    assert_eq!(after.record["tasks"], saved.record["tasks"], "it was begun again");
}

#[test]
fn a_stored_search_for_an_optimum_goes_on() {
    // OEIS A075458.
    let proved = |saved: &Saved| saved.resume().0.lines().next().unwrap().to_owned();
    let mut saved = Saved::released("min");
    assert_eq!(proved(&saved), "6 pieces, proved");
    // The search by lines is done before branch and bound has gone on, unless that is forced.
    let mut forced = saved.clone();
    forced.record["subject"]["words"].as_array_mut().unwrap().insert(1, "--engine=bound".into());
    let after = forced.resume().1;
    let hunt = saved.keys("tasks")[0];
    assert_eq!(after.record["tasks"][hunt]["done"], json!([[0, 332]]), "the stored hunt was left");
    // Told that 7 queens are too few, it must be content with the 8 that it has.
    saved.each("climbs").for_each(|climb| climb["refuted"] = 4.into());
    assert_eq!(proved(&saved), "8 pieces, proved");

    let shard = Saved::released("hunt-shard");
    assert_eq!(proved(&shard), "6 pieces, proved");
    // The units of the other shard must be those of the same hunt.
    let folder = Folder::new();
    folder.run(&format!("{} --engine bound --shard 2/2 --checkpoint other", shard.lay_out(&folder)));
    let (hunt, other) = (shard.keys("tasks")[0], Saved::read(&folder.path("other")));
    assert_eq!(other.record["tasks"][hunt]["fingerprint"], shard.record["tasks"][hunt]["fingerprint"]);
}

#[test]
fn saved_work_that_matches_nothing_is_refused_and_left() {
    for name in COUNTS.iter().map(|(name, _)| *name).chain(["min", "hunt-shard"]) {
        let saved = Saved::released(name);
        if !["max", "coverage"].contains(&name) {
            saved.clone().rekeyed(&["plans", "tasks", "climbs"]).is_refused("matches no part");
        }
    }
    for sort in ["plans", "tasks"] {
        Saved::released("halves").rekeyed(&[sort]).is_refused("matches no part");
    }
    Saved::released("max").rekeyed(&["climbs"]).is_refused("matches no part");
    let mut moved = Saved::released("rows");
    moved.each("tasks").for_each(|task| task["fingerprint"] = "0".into());
    moved.is_refused("another split");
}

#[test]
fn work_whose_words_are_refused_goes_on_under_others() {
    // Release 0.1 let `--group` pass without `--distinct`.
    let (folder, mut saved) = (Folder::new(), Saved::released("halves").falsified());
    let answer = saved.resume().0;
    saved.record["subject"]["words"].as_array_mut().unwrap().insert(1, "--group=rotations".into());
    folder.refuses(&format!("{} --checkpoint c", saved.lay_out(&folder)), "--distinct");
    folder.refuses("count 8x8 8 queens --checkpoint c", "matches no part");
    folder.refuses("symmetry 16x16 16 queens --checkpoint c", "another problem");
    assert_eq!(folder.run("count 16x16 16 queens --checkpoint c").stdout, answer);
    assert_eq!(folder.run("merge c").stdout, answer);
}

#[test]
fn a_part_of_a_range_does_not_take_over_its_file() {
    let (folder, mut saved) = (Folder::new(), Saved::released("range"));
    saved.record["subject"]["words"].as_array_mut().unwrap().insert(1, "--walls".into());
    saved.lay_out(&folder);
    let before = fs::read(folder.path("c")).unwrap();
    for part in ["count nxn n queens --n 4..6", "count 4x4 4 queens", "count 8x8 8 queens"] {
        assert_eq!(folder.run(&format!("{part} --checkpoint c")).code, 2, "{part}");
    }
    assert!(fs::read(folder.path("c")).unwrap() == before);
    assert_eq!(folder.run("count nxn n queens --n 4..9 --checkpoint c").code, 0);
}

#[test]
fn a_table_whose_meaning_has_moved_is_refused_and_left() {
    for name in ["sweep", "sieve", "subsets", "seam-shard"] {
        let mut saved = Saved::released(name);
        saved.each("tasks").for_each(|task| task["table_fingerprint"] = "0".into());
        saved.is_refused("lays out in another way");
    }
    let mut saved = Saved::released("sieve");
    for task in saved.each("tasks") {
        let words = task["tables"][1].as_u64().unwrap();
        task["tables"] = json!([1, words - 1, words + 1]);
    }
    saved.is_refused("lays out in another way");
}
