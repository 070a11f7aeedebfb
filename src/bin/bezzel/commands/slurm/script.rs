//! The two shell scripts. Every word of the user's is quoted.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{env, fs};

use bezzel::{Complaint, Result};

use crate::program;

pub fn quoted(word: impl AsRef<OsStr>) -> Result<String> {
    let word = word.as_ref();
    let text =
        word.to_str().ok_or_else(|| Complaint::new(format!("`{}` is not UTF-8 text", word.display())))?;
    if !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:,=+".contains(c)) {
        return Ok(text.into());
    }
    // sbatch refuses a script with a carriage return in it.
    Ok(format!("'{}'", text.replace('\'', r"'\''").replace('\r', r#"'"$(printf '\r')"'"#)))
}

pub fn line(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<String> {
    Ok(words.into_iter().map(quoted).collect::<Result<Vec<_>>>()?.join(" "))
}

/// The script of a shard, and that of the merge.
pub fn write(folder: &Path, command: &[String], shards: usize) -> Result<[PathBuf; 2]> {
    let here =
        env::current_dir().map_err(|error| Complaint::new(format!("cannot find this folder: {error}")))?;
    let (program, here, there) = (line(program::words()?)?, quoted(here)?, quoted(folder)?);
    let has_threads = command.iter().any(|word| word.split('=').next() == Some("--threads"));
    let threads =
        if has_threads { "" } else { r#" ${SLURM_CPUS_PER_TASK:+"--threads=$SLURM_CPUS_PER_TASK"}"# };
    let (name, rest) = (&command[0], line(&command[1..])?);
    let shard = format!(
        r#"#!/bin/sh
cd {here} || exit
exec {program} {name} --shard "$SLURM_ARRAY_TASK_ID/{shards}" \
  --checkpoint {there}/"shard-$SLURM_ARRAY_TASK_ID.checkpoint"{threads} \
  {rest}
"#
    );
    let merge = format!(
        r#"#!/bin/sh
cd {there} || exit
{program} merge shard-*.checkpoint >"answer.$$" && exec mv "answer.$$" answer.txt
rm -f "answer.$$"
exit 2
"#
    );
    let write = |name: &str, text: String| {
        let path = folder.join(name);
        let written = fs::write(&path, text);
        written
            .map_err(|error| Complaint::new(format!("cannot write `{}`: {error}", path.display())))
            .map(|()| path)
    };
    Ok([write("shard.sh", shard)?, write("merge.sh", merge)?])
}
