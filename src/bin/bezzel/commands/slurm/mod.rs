//! `bezzel slurm`: a job array for the shards that are unfinished, and a job that merges them.
//! What is finished is read from the checkpoints, so the cluster needs no accounting.

mod queue;
mod script;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use bezzel::{Checkpoint, Complaint, Result, Shard, Subject};

use super::{LONG, merge};
use crate::failure::{Failure, Outcome};
use crate::long::{ERRAND, Errand};
use crate::store::{self, Store};
use crate::watchdog::Watchdog;
use crate::{terminal, words};
use queue::Queue;

#[derive(clap::Args)]
pub struct Arguments {
    /// Into how many shards the work is split
    #[arg(long, value_name = "N")]
    shards: usize,
    /// The folder for checkpoints, scripts, logs and the answer [default: one named after the problem]
    #[arg(long, value_name = "FOLDER")]
    dir: Option<PathBuf>,
    /// An option for sbatch, as in --sbatch=--time=12:00:00. May be repeated
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    sbatch: Vec<OsString>,
    /// Run at most so many shards at a time
    #[arg(long, value_name = "N")]
    at_once: Option<std::num::NonZeroUsize>,
    /// Only say how far each shard has come
    #[arg(long)]
    status: bool,
    /// Write the scripts, and print the calls of sbatch without making them
    #[arg(long, conflicts_with = "status")]
    dry_run: bool,
    /// After --, the command: count 22x22 22 queens
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

/// FNV-1a, for a name that stays the same.
fn tag(bytes: &[u8]) -> String {
    let hash =
        bytes.iter().fold(0x811c_9dc5_u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("bezzel-{hash:08x}")
}

/// Reads the command as its first shard would, so that a slip shows before anything is queued.
fn subject(
    command: &[String],
    shards: usize,
    watchdog: &Watchdog,
) -> Result<(Subject, Vec<String>), Failure> {
    let refuse = |cause: &str, mend: &str| Failure::from(Complaint::new(cause).mend(mend));
    if !command.first().is_some_and(|name| LONG.contains(&name.as_str())) {
        return Err(refuse("this command has no shards", &format!("use one of {}", LONG.join(", "))));
    }
    if command.iter().any(|word| matches!(word.split('=').next(), Some("--shard" | "--checkpoint"))) {
        return Err(refuse("`slurm` names the shards and their checkpoints itself", "leave those flags out"));
    }
    if command.iter().any(|word| word == "-") {
        return Err(refuse("a job has no standard input", "put the board in a file"));
    }
    let own = [command[0].clone(), format!("--shard=1/{shards}"), "--checkpoint=none".into()];
    let question = words::parse(&own.iter().chain(&command[1..]).map(OsString::from).collect::<Vec<_>>())?;
    ERRAND.set(Some(Errand::Read(Subject::default(), Vec::new())));
    match (question.run(watchdog), ERRAND.take()) {
        (Ok(()), Some(Errand::Read(subject, presentation))) => Ok((subject, presentation)),
        (outcome, _) => outcome.map(|()| Default::default()),
    }
}

enum State {
    Finished,
    Queued,
    Running,
    Stopped,
    NotBegun,
}

/// A shard's state, and how many of its units are done.
fn inspect(file: &Path, fresh: &Checkpoint, queue: &Queue) -> Result<(State, (usize, usize))> {
    let old = file.exists().then(|| store::read(file)).transpose()?;
    if let Some(Err(error)) = old.as_ref().map(|old| store::suits(old, fresh)) {
        return Err(Complaint::new(format!("`{}`: {}", file.display(), error.cause))
            .mend("name another `--dir`")
            .into());
    }
    let units = old.as_ref().map_or((0, 0), Checkpoint::units);
    let state = match queue.shards.get(&fresh.shard().number()) {
        _ if old.is_some_and(|old| old.is_finished()) => State::Finished,
        Some(true) => State::Running,
        Some(false) => State::Queued,
        None if store::is_in_use(file) => State::Running,
        None if units.1 > 0 => State::Stopped,
        None => State::NotBegun,
    };
    Ok((state, units))
}

pub fn run(arguments: &Arguments, watchdog: &Watchdog) -> Outcome {
    let shards = Shard::new(1, arguments.shards)?.of();
    let is_array =
        |option: &OsString| ["-a", "--arr"].iter().any(|flag| option.to_string_lossy().starts_with(flag));
    if arguments.sbatch.iter().any(is_array) {
        return Err(Complaint::new("`slurm` makes the array itself")
            .mend("limit it with `--at-once N`")
            .into());
    }
    let command = arguments.command.strip_prefix(&["bezzel".to_owned()]).unwrap_or(&arguments.command);
    let (subject, presentation) = subject(command, shards, watchdog)?;
    let folder = arguments.dir.clone().unwrap_or(tag(terminal::json(&(&subject, shards))?.as_bytes()).into());
    let unwritable = |error| Complaint::new(format!("cannot use the folder `{}`: {error}", folder.display()));
    if !arguments.status {
        fs::create_dir_all(&folder).map_err(unwritable)?;
    }
    let folder = &fs::canonicalize(&folder).map_err(unwritable)?;
    // Before the files, so that a shard which ends meanwhile is not taken for stopped.
    let queue = Queue::of(tag(folder.as_os_str().as_encoded_bytes()), !arguments.dry_run);
    let files: Vec<_> =
        (1..=shards).map(|number| folder.join(format!("shard-{number}.checkpoint"))).collect();
    let (mut idle, mut finished) = (Vec::new(), 0);
    for (number, file) in (1..).zip(&files) {
        let fresh = Checkpoint::new(subject.clone(), Shard::new(number, shards)?);
        let (state, (done, all)) = inspect(file, &fresh, &queue)?;
        finished += usize::from(matches!(state, State::Finished));
        if arguments.status {
            let state = ["finished", "queued", "running", "stopped", "not begun"][state as usize];
            let units = if all > 0 { format!(", {done} of {all} units") } else { String::new() };
            terminal::print(format_args!("shard {number}/{shards}: {state}{units}"))?;
        } else if matches!(state, State::Stopped | State::NotBegun) {
            // With the problem in it, the file refuses a job that finds a board file changed.
            Store::open(file, fresh)?;
            idle.push(number);
        }
    }
    if arguments.status {
        return terminal::print(format_args!(
            "{finished} of {shards} shards are finished, in {}",
            folder.display()
        ));
    }
    if finished == shards {
        return merge::run(
            &merge::Arguments { files, presentation: Some(presentation), ..merge::Arguments::default() },
            watchdog,
        );
    }
    if idle.is_empty() && !queue.lacks_merge() {
        terminal::remark(format_args!(
            "{finished} of {shards} shards are finished, and the others are under way"
        ));
        return Ok(());
    }
    let scripts = script::write(folder, command, shards)?;
    queue.submit(&idle, folder, &scripts, arguments)
}
