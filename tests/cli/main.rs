//! The command as a user meets it.

mod check;
mod errors;
mod estimates;
mod explain;
mod export;
#[cfg(unix)]
mod files;
mod formula;
mod input;
mod list;
#[cfg(unix)]
mod long;
mod manners;
#[cfg(unix)]
mod memory;
mod pictures;
mod puzzles;
mod quotas;
mod sequences;
mod serve;
#[cfg(unix)]
mod signals;
#[cfg(target_os = "linux")]
mod slurm;
#[cfg(unix)]
mod stored;
mod types;

use std::io::Write;
use std::process::{Command, Stdio};

/// The command with these arguments, which are separated by spaces outside single quotes, and all three streams piped.
fn bezzel(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bezzel"));
    for (index, part) in arguments.split('\'').enumerate() {
        if index % 2 == 1 {
            command.arg(part)
        } else {
            command.args(part.split(' ').filter(|word| !word.is_empty()))
        };
    }
    command.env("NO_COLOR", "1");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

#[derive(Debug)]
struct Ending {
    code: i32,
    stdout: String,
    stderr: String,
}

fn finish(command: &mut Command, stdin: &[u8]) -> Ending {
    let mut child = command.spawn().unwrap();
    // A refusal may come before all the input is read.
    let _ = child.stdin.take().unwrap().write_all(stdin);
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ending { code: output.status.code().unwrap(), stdout, stderr }
}

fn run(arguments: &str) -> Ending {
    finish(&mut bezzel(arguments), b"")
}

#[test]
fn the_examples_in_the_docs_are_true() {
    trycmd::TestCases::new().case("README.md").case("docs/*.md");
}
