//! The `bezzel` command. It builds a request from its arguments, and prints what it hears. It uses only
//! what the library offers to any program.

mod arguments;
mod failure;
mod merge;
mod printer;
mod program;
mod progress;
mod serve;
mod server;
mod signals;
mod slurm;
mod stream;
mod terminal;
mod terms;
mod text;
mod watchdog;

use std::ffi::OsString;

use bezzel::files::Opened;
use bezzel::{Command, NamedPiece, Request};
use clap::ArgMatches;

use failure::Outcome;
use printer::Printer;
pub use program::set_program;
pub use watchdog::STACK_BYTES;
use watchdog::Watchdog;

const EXAMPLES: &str = "\
Examples:
  bezzel count 8x8 8 queens
  bezzel count nxn n rooks --n 1..10
  bezzel poly ..#/... rooks bishops
  bezzel list 5x5 5 rooks --distinct -o satins.svg
  bezzel pieces amazon";

fn parser() -> clap::Command {
    clap::Command::new("bezzel")
        .bin_name("bezzel")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Exact counts of chess pieces on boards: any pieces, any mix, any board")
        .after_help(EXAMPLES)
        .max_term_width(100)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(Command::ALL.iter().copied().map(arguments::parser))
        .subcommands([merge::parser(), slurm::parser(), serve::parser()])
}

/// Runs a command line, whose first word is the program's name, and ends the process.
pub fn main(words: Vec<OsString>) -> ! {
    watchdog::supervise(move |watchdog| run(&parse(&words)?, watchdog))
}

/// Ends the process after printing the help, or the parser's own refusal.
fn parse(words: &[OsString]) -> bezzel::Result<ArgMatches> {
    parser().try_get_matches_from(words).or_else(|error| {
        if let Some(command) = words.get(1).and_then(|name| name.to_str()?.parse().ok()) {
            arguments::explain(&error, command)?;
        }
        error.exit()
    })
}

fn run(matches: &ArgMatches, watchdog: &Watchdog) -> Outcome {
    match matches.subcommand().expect("the parser requires a command") {
        ("merge", matches) => merge::run(matches, watchdog),
        ("slurm", matches) => slurm::run(matches, watchdog),
        ("serve", matches) => serve::run(matches, watchdog),
        (name, matches) => answer(arguments::request(name.parse()?, matches)?, watchdog),
    }
}

fn answer(request: Request, watchdog: &Watchdog) -> Outcome {
    // The time counts from here, so the timeout also bounds the reading of input.
    let budget = request.budget();
    watchdog.watch(budget.clone());
    let printer = Printer::new(&request, &budget);
    let opened = Opened::new(request, &*printer)?;
    if opened.request().checkpoint.is_some() {
        watchdog.wait_for_saves();
    }
    printer.print(|listener| opened.run(&budget, listener))?;
    match opened.request() {
        Request { command: Command::Pieces, pieces, as_text: true, .. } if pieces.is_empty() => {
            terminal::print(NamedPiece::table())
        }
        _ => Ok(()),
    }
}
