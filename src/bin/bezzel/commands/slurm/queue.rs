//! What is said to Slurm, and heard from it.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use bezzel::{Complaint, Result};

use super::{Arguments, script};
use crate::failure::Outcome;
use crate::terminal;

fn call(program: &str, words: &[OsString]) -> Result<String> {
    let output = Command::new(program).args(words).stdin(Stdio::null()).output().map_err(|error| {
        Complaint::new(format!("cannot run `{program}`: {error}"))
            .mend("run this on a node that has Slurm's commands")
    })?;
    let [answer, cause] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).trim().to_owned());
    if output.status.success() {
        Ok(answer)
    } else {
        Err(Complaint::new(format!("`{program}` failed: {cause}")).into())
    }
}

/// The tasks of one folder that Slurm still has.
pub struct Queue {
    name: String,
    /// By number, whether it runs.
    pub shards: BTreeMap<usize, bool>,
    arrays: BTreeSet<String>,
}

impl Queue {
    /// If the queue cannot be read, a shard may be submitted twice. Its lock then ends the second.
    pub fn of(name: String, asks: bool) -> Self {
        let words =
            ["--noheader", "--array", "--format=%F %K %T", &format!("--name={name}")].map(OsString::from);
        let listed =
            asks.then(|| call("squeue", &words).inspect_err(|error| terminal::warn(error)).ok()).flatten();
        let mut queue = Self { name, shards: BTreeMap::new(), arrays: BTreeSet::new() };
        for line in listed.unwrap_or_default().lines() {
            if let [array, task, state] = line.split_whitespace().collect::<Vec<_>>()[..]
                && let Ok(task) = task.parse()
            {
                queue.shards.insert(task, state != "PENDING");
                queue.arrays.insert(array.into());
            }
        }
        queue
    }

    pub fn submit(
        mut self,
        idle: &[usize],
        folder: &Path,
        [shard, merge]: &[PathBuf; 2],
        arguments: &Arguments,
    ) -> Outcome {
        let logs = folder.to_string_lossy().replace('%', "%%");
        let sbatch = |log: &str, name: &str, own: String, script: &Path| {
            let loose = [format!("--output={logs}/{log}"), "--open-mode=append".into()].map(OsString::from);
            let firm = ["--parsable".into(), format!("--job-name={name}").into(), own.into(), script.into()];
            let words = [&loose[..], &arguments.sbatch, &firm].concat();
            if arguments.dry_run {
                terminal::print(format_args!("sbatch {}", script::line(&words)?))?;
                return Ok("ARRAY".to_owned());
            }
            // With several clusters, the cluster's name follows the job's number.
            Ok::<_, crate::failure::Failure>(
                call("sbatch", &words)?.split(';').next().unwrap_or_default().to_owned(),
            )
        };
        let runs = idle.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        });
        let tasks = runs.collect::<Vec<_>>().join(",");
        let say = |line: String| if arguments.dry_run { Ok(()) } else { terminal::print(line) };
        if !idle.is_empty() {
            let throttle = arguments.at_once.map(|most| format!("%{most}")).unwrap_or_default();
            let array = sbatch("shard-%a.log", &self.name, format!("--array={tasks}{throttle}"), shard)?;
            say(format!("job {array} runs shards {tasks}"))?;
            self.arrays.insert(array);
        }
        // After any ending, so that the merge does not wait for ever, and names what is missing.
        let after = format!("--dependency=afterany:{}", Vec::from_iter(self.arrays).join(":"));
        let job = sbatch("merge.log", &format!("{}-merge", self.name), after, merge)?;
        say(format!("job {job} then writes {}", folder.join("answer.txt").display()))
    }

    /// Whether shards are in the queue, and no merge waits for them.
    pub fn lacks_merge(&self) -> bool {
        let words = ["--noheader".into(), format!("--name={}-merge", self.name).into()];
        !self.arrays.is_empty() && call("squeue", &words).is_ok_and(|jobs| jobs.is_empty())
    }
}
