//! `bezzel merge`: the answer that shards add up to.

use std::path::PathBuf;

use bezzel::files::Merged;
use bezzel::{Budget, Request};
use clap::{Arg, ArgMatches, value_parser};

use super::arguments::{self, RUNNING, flag};
use super::failure::Outcome;
use super::printer::Printer;
use super::watchdog::Watchdog;

pub fn parser() -> clap::Command {
    clap::Command::new("merge").about("Print the answer that finished shards add up to").defer(|parser| {
        let files = Arg::new("files").value_name("FILE").required(true).num_args(1..);
        parser
            .arg(
                files.value_parser(value_parser!(PathBuf)).help("The checkpoint of each shard, in any order"),
            )
            .arg(flag("json").help("Print the answer as JSON [default: as the first shard's command would]"))
            .arg(flag("output").help("Also draw it, as the command's own -o does"))
            .arg(flag("against"))
            .args(RUNNING.map(flag))
    })
}

pub fn run(matches: &ArgMatches, watchdog: &Watchdog) -> Outcome {
    let mut running = Request::default();
    arguments::set(&mut running, &RUNNING, matches)?;
    let budget = running.budget();
    watchdog.watch(budget.clone());
    let files: Vec<PathBuf> = matches.get_many("files").into_iter().flatten().cloned().collect();
    let mut merged = Merged::read(&files, &budget)?;
    arguments::set(&mut merged.request, &["json", "output", "against", "verbose"], matches)?;
    if matches.get_flag("json") {
        (merged.request.format, merged.request.triangle) = (None, false);
    }
    print(merged, &budget)
}

pub fn print(mut merged: Merged, budget: &Budget) -> Outcome {
    merged.request.as_text = !merged.request.json;
    Printer::new(&merged.request, budget).print(|listener| merged.run(budget, listener))
}
