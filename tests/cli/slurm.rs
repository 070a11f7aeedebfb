//! The scripts for Slurm, and a run on a real cluster of one node.

use std::fs;
use std::process::Command;

use crate::long::Folder;

#[test]
fn the_scripts_keep_a_users_text_as_text() {
    let folder = Folder::new();
    let (board, dir) = ("it's $(touch taken) `touch taken`\r\n.txt", "a \"$b\" %j; touch taken");
    fs::write(folder.path(board), "....\n....\n....\n....\n").unwrap();
    let slurm = |flags: &[&str]| {
        let mut command = crate::bezzel("slurm --shards 2 --sbatch=--time=5 --dir");
        crate::finish(
            command.arg(dir).args(flags).args(["--", "count", board, "4 queens"]).current_dir(&folder.0),
            b"",
        )
    };
    let calls = slurm(&["--dry-run"]).stdout;
    assert!(calls.contains("--array=1-2") && calls.contains("--time=5") && calls.contains("%%j"), "{calls}");
    let job = |script: &str, task: &str| {
        Command::new("sh")
            .arg(folder.path(dir).join(script))
            .env("SLURM_ARRAY_TASK_ID", task)
            .output()
            .unwrap()
            .status
            .code()
    };
    assert_eq!([job("shard.sh", "1"), job("merge.sh", "")], [Some(0), Some(2)]);
    assert!(slurm(&["--dry-run"]).stdout.contains("--array=2 "));
    assert_eq!([job("shard.sh", "2"), job("merge.sh", "")], [Some(0); 2]);
    assert_eq!(fs::read_to_string(folder.path(dir).join("answer.txt")).unwrap(), "2\n");
    assert_eq!(slurm(&["--dry-run"]).stdout, "2\n");
    assert!(!folder.path("taken").exists());
}

#[test]
fn a_slip_is_refused_before_anything_is_made() {
    let folder = Folder::new();
    for command in [
        "count 8x8 8 quens",
        "count 5x5 k queens",
        "list 8x8 queens",
        "count - rooks",
        "count 2x2 rooks --engine reference",
        "count 2x2 rooks --shard 1/2",
        "max 2x2 rooks -o a.svg",
    ] {
        assert_eq!(folder.run(&format!("slurm --shards 2 -- {command}")).code, 2, "{command}");
    }
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 0);
}

#[test]
#[ignore = "needs root, and Slurm's daemons"]
fn a_cluster_counts_though_a_task_is_cancelled() {
    let folder = Folder::new();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/slurm.sh");
    // When the script ends, so does every process in its namespace.
    let mut command = Command::new("unshare");
    command.args([
        "--net",
        "--uts",
        "--pid",
        "--fork",
        "--kill-child",
        "--mount-proc",
        "bash",
        script,
        env!("CARGO_BIN_EXE_bezzel"),
    ]);
    let output = command.current_dir(&folder.0).output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{stdout}{stderr}");
    // OEIS A000170.
    assert_eq!(stdout, "14772512\n");
}
