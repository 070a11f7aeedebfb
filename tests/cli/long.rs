//! Checkpoints, shards and estimates.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::Duration;

use bezzel::Checkpoint;
use rand::{Rng, SeedableRng};
use tempfile::TempDir;

use crate::stored::Saved;
use crate::{Ending, bezzel, finish};

pub struct Folder(pub TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn run(&self, arguments: &str) -> Ending {
        finish(bezzel(arguments).current_dir(&self.0), b"")
    }

    fn start(&self, arguments: &str) -> Child {
        bezzel(arguments).current_dir(&self.0).spawn().unwrap()
    }

    /// The command is refused for this cause, and the file `c` is as it was.
    pub fn refuses(&self, arguments: &str, cause: &str) {
        let before = fs::read(self.path("c")).ok();
        let ending = self.run(arguments);
        assert!(
            ending.code == 2 && ending.stdout.is_empty() && ending.stderr.contains(cause),
            "{arguments}: {ending:?}"
        );
        assert_eq!(fs::read(self.path("c")).ok(), before);
    }

    fn shards(&self, question: &str, shards: usize) -> String {
        let names: Vec<String> = (1..=shards).map(|number| format!("s{number}")).collect();
        for (number, name) in (1..).zip(&names) {
            let ending = self
                .run(&format!("{question} --shard {number}/{shards} --checkpoint {name} --threads {number}"));
            assert_eq!((ending.code, &*ending.stdout), (0, ""), "{question}: {ending:?}");
        }
        names.join(" ")
    }
}

pub fn units(path: &Path) -> (usize, usize) {
    fs::File::open(path).map_or((0, 0), |file| Checkpoint::read(file).unwrap().units())
}

pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    assert!((0..12_000).any(|_| holds() || (sleep(Duration::from_millis(10)), false).1), "never: {what}");
}

/// Far from done when its first units are.
pub const ENDLESS: &str = "count 24x24 6 nightriders --engine search";

#[test]
fn runs_that_are_killed_at_random_end_with_the_right_answer() {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(0);
    for question in [
        "count nxn n queens --n 8..14",
        "poly 8x8 rooks bishops",
        "symmetry 10x10 knights",
        "types queen -q 6 --details",
        "min nxn queens --n 9..11",
        "formula nxn 5 queens",
    ] {
        let folder = Folder::new();
        for round in 1.. {
            let threads = random.random_range(1..=3);
            let mut child = folder
                .start(&format!("{question} --checkpoint c --checkpoint-every 0.005 --threads {threads}"));
            sleep(Duration::from_millis(random.random_range(0..25 * round)));
            child.kill().unwrap();
            let output = child.wait_with_output().unwrap();
            if let Some(code) = output.status.code() {
                assert_eq!(
                    (code, String::from_utf8(output.stdout).unwrap()),
                    (0, folder.run(question).stdout),
                    "{question}"
                );
                break;
            }
        }
    }
}

#[test]
fn a_file_that_is_foreign_or_damaged_is_refused_and_left() {
    let folder = Folder::new();
    fs::write(folder.path("board"), "...\n.#.\n").unwrap();
    assert_eq!(folder.run("count board 2 rooks --checkpoint c").stdout, "4\n");
    fs::rename(folder.path("board"), folder.path("moved")).unwrap();
    assert_eq!(folder.run("count --json moved '2 rooks' --checkpoint c").stdout, "{\"count\":\"4\"}\n");
    folder.refuses("count moved 2 kings --checkpoint c", "another problem");
    folder.refuses("count moved 2 rooks --distinct --checkpoint c", "another problem");
    folder.refuses("count moved 2 rooks --checkpoint c --shard 1/2", "shard 1/1");
    fs::write(folder.path("moved"), "...\n..#\n").unwrap();
    folder.refuses("count moved 2 rooks --checkpoint c", "another problem");

    let good = fs::read_to_string(folder.path("c")).unwrap();
    let spoilt = [
        (String::new(), "empty"),
        (good[..good.len() / 2].into(), "cut short"),
        (good.replace("\"4\"", "\"5\""), "checksum"),
        (good.replace("checkpoint 1", "checkpoint 2"), "format 2"),
        ("my notes\n".into(), "not a checkpoint"),
    ];
    for (text, cause) in spoilt {
        fs::write(folder.path("c"), text).unwrap();
        folder.refuses("count moved 2 rooks --checkpoint c", cause);
        folder.refuses("merge c", cause);
    }
    folder.refuses("count 2x2 rooks --checkpoint nowhere/c", "cannot write");
    folder.refuses("poly 2x2 rooks --checkpoint x.svg -o ./x.svg", "one file");
    folder.refuses("count 2x2 rooks --checkpoint .", "not a regular file");
}

#[test]
fn a_file_in_use_is_refused() {
    let folder = Folder::new();
    let mut child = folder.start(&format!("{ENDLESS} --checkpoint c --checkpoint-every 0.001"));
    wait_until("the file is made", || folder.path("c").exists());
    let endings: Vec<_> =
        (0..5).map(|_| folder.run(&format!("{ENDLESS} --checkpoint c --timeout 5"))).collect();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(endings.iter().all(|ending| ending.code == 2 && ending.stderr.contains("in use")), "{endings:?}");
}

#[test]
fn a_full_disk_loses_no_save() {
    let folder = Folder::new();
    let cramped = |blocks: usize, arguments: &str| {
        let script = format!("ulimit -f {blocks}; exec \"$0\" {arguments}");
        let output = Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_bezzel")])
            .current_dir(&folder.0)
            .output()
            .unwrap();
        assert!(
            String::from_utf8_lossy(&output.stderr).contains("cannot write the checkpoint"),
            "{output:?}"
        );
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    };
    let question = "poly 12x12 kings --checkpoint c";
    assert_eq!(cramped(0, question), (2, String::new()));
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 0);
    let expected = folder.run("poly 12x12 kings").stdout;
    assert_eq!(cramped(1, question), (0, expected.clone()));
    assert_eq!(folder.run(question).stdout, expected);
    assert_eq!(cramped(1, "poly 12x12 kings --shard 1/1 --checkpoint s").0, 2);
    folder.refuses("merge s", "unfinished");
}

#[test]
fn merged_shards_print_what_the_plain_command_does() {
    for question in [
        "count nxn n queens --n 0..12 --distinct",
        "count 9x9 9 queens --verify",
        "poly 7x7 rooks bishops --format latex",
        "count torus:8x8 knights --engine sweep",
        "symmetry 30x30 30 rooks --json",
        "count 5x5 6 queens 1 blocker",
        "count 6x6 max kings",
        "types generic:4 -q 1..5",
        "min nxn queens --n 10..11 --no-count",
        "max nxn kings --n 3..6",
    ] {
        let folder = Folder::new();
        let merged = folder.run(&format!("merge {}", folder.shards(question, 3)));
        assert_eq!(
            (merged.code, merged.stdout),
            (0, folder.run(question).stdout),
            "{question}: {}",
            merged.stderr
        );
    }
    let folder = Folder::new();
    let merged = folder.run(&format!("merge --json {}", folder.shards("min 8x8 queens", 2)));
    assert!(merged.stdout.contains("\"4860\""), "{merged:?}");
}

#[test]
fn the_formulas_of_a_few_riders_have_shards_and_others_are_refused() {
    for question in [
        "formula nxn 4 queens --coefficients",
        "formula nx(n+2) m amazons 1 nightrider --m 1..2",
        "formula staircase:n 3 queens --n 5..9",
    ] {
        let folder = Folder::new();
        let merged = folder.run(&format!("merge {}", folder.shards(question, 3)));
        assert_eq!(
            (merged.code, merged.stdout),
            (0, folder.run(question).stdout),
            "{question}: {}",
            merged.stderr
        );
    }
    let folder = Folder::new();
    for problem in ["4xn 3 queens", "nxn 3 kings", "torus:nxn 3 queens", "nxn n rooks"] {
        folder.refuses(&format!("formula {problem} --checkpoint c"), "no units");
        folder.refuses(&format!("formula {problem} --estimate"), "no units");
    }
}

#[test]
fn a_merge_names_what_is_missing_or_in_conflict() {
    let folder = Folder::new();
    folder.shards("count 9x9 9 queens", 4);
    folder.refuses("merge s1 s2 s4", "shard 3/4 is missing");
    folder.refuses("merge s4", "shards 1..3 of 4 are missing");
    folder.refuses("merge s1 s2 s3 s4 s2", "shard 2/4 is there twice");
    folder.refuses("merge s1 s2 s3 s5", "cannot read `s5`");
    folder.run("count 9x9 8 queens --shard 4/4 --checkpoint other");
    folder.refuses("merge s1 s2 s3 other", "different problems");
    folder.run("count 9x9 9 queens --shard 4/5 --checkpoint fifth");
    folder.refuses("merge s1 s2 s3 fifth", "1/4 and 4/5");
    folder.run(&format!("{ENDLESS} --shard 1/2 --checkpoint c --timeout 0.2"));
    folder.refuses("merge c", "shard 1/2 in `c` is unfinished; shard 2/2 is missing");
    for shard in ["0/4", "5/4", "1/0", "1", "1/10001"] {
        folder.refuses(&format!("count 2x2 rooks --checkpoint d --shard {shard}"), "shard");
    }
}

#[test]
fn a_resumed_range_takes_its_finished_values_as_they_are() {
    for question in [
        "count 2xn kings --n 1..6",
        "count 30xn 2 kings --n 40..42",
        "poly nxn rooks --n 1..5 --verify",
        "symmetry nxn n queens --n 4..6",
        "max 3xn kings --n 1..6 --json",
    ] {
        let folder = Folder::new();
        let (expected, resume) = (folder.run(question).stdout, format!("{question} --checkpoint c"));
        assert_eq!(folder.run(&resume).stdout, expected);
        // With no plan left to read, only a stored answer can serve.
        let mut saved = Saved::read(&folder.path("c"));
        saved.each("plans").for_each(|plan| *plan = 0.into());
        saved.write(&folder.path("c"));
        let ending = folder.run(&format!("{resume} --verbose"));
        assert_eq!(ending.stdout, expected, "{ending:?}");
        assert!(
            !["a formula:", "local search"].iter().any(|work| ending.stderr.contains(work)),
            "{ending:?}"
        );
    }
}

#[test]
fn a_range_goes_on_without_its_answers_and_in_another_form() {
    let (folder, question) = (Folder::new(), "min nxn queens --n 3..6");
    for form in ["", "--json", "", "--json"] {
        let expected = folder.run(&format!("{question} {form} --threads 1")).stdout;
        assert_eq!(folder.run(&format!("{question} {form} --threads 1 --checkpoint c")).stdout, expected);
        let mut saved = Saved::read(&folder.path("c"));
        assert!(saved.record.as_object_mut().unwrap().remove("answers").is_some());
        saved.write(&folder.path("c"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_system_without_locks_keeps_a_checkpoint() {
    for error in ["ENOLCK", "ENOSYS", "524"] {
        let folder = Folder::new();
        let source =
            format!("#include <errno.h>\nint flock(int file, int how) {{ errno = {error}; return -1; }}");
        fs::write(folder.path("lockless.c"), source).unwrap();
        let flags = ["-shared", "-fPIC", "-o", "lockless.so", "lockless.c"];
        assert!(Command::new("cc").args(flags).current_dir(&folder.0).status().unwrap().success());
        for _ in 0..2 {
            let mut command = bezzel("count 8x8 8 queens --checkpoint c");
            let ending =
                finish(command.current_dir(&folder.0).env("LD_PRELOAD", folder.path("lockless.so")), b"");
            assert_eq!((ending.code, &*ending.stdout, &*ending.stderr), (0, "92\n", ""), "{error}");
            assert!(units(&folder.path("c")).0 > 0);
        }
    }
}

#[test]
fn an_estimate_gives_no_answer() {
    let folder = Folder::new();
    let forecast: serde_json::Value =
        folder.run("count 12x12 12 queens --estimate --json").stdout.parse().unwrap();
    assert!(forecast["sampled"].as_u64() > Some(0) && forecast.get("count").is_none(), "{forecast}");
    folder.refuses("min 8x8 queens --estimate", "add `--no-count`");
    let forecast: serde_json::Value =
        folder.run("min 8x8 queens --no-count --estimate --json").stdout.parse().unwrap();
    assert!(forecast.get("seconds").is_some() && forecast.get("optimum").is_none(), "{forecast}");
    folder.refuses("min 18x18 knights --no-count --estimate", "no fixed units");
    // This proof would take hours.
    let armies = "max 21x21 k white queens k black queens --rule colour-peace --no-count --estimate --json";
    let forecast: serde_json::Value = folder.run(armies).stdout.parse().unwrap();
    assert!(forecast["units"].as_u64() > forecast["sampled"].as_u64(), "{forecast}");
}

#[test]
fn a_gpu_that_is_missing_is_named_and_auto_needs_none() {
    let ask = |device| {
        finish(bezzel(&format!("count 8x8 8 queens --device {device}")).env("CUDA_VISIBLE_DEVICES", ""), b"")
    };
    let ending = ask("gpu");
    assert!(ending.code == 2 && ending.stderr.contains("cannot use a GPU"), "{ending:?}");
    assert_eq!([ask("auto").stdout, ask("cpu").stdout], ["92\n"; 2]);
}
