//! The `bezzel` command: arguments, files and the terminal around the library.

mod board;
mod commands;
mod failure;
mod file;
mod output;
mod problem;
mod progress;
mod proof;
mod session;
mod stream;
mod terminal;
mod values;
mod watchdog;

use clap::Parser;

/// Exact counts of chess pieces on boards: any pieces, any mix, any board.
#[derive(Parser)]
#[command(name = "bezzel", bin_name = "bezzel", version, max_term_width = 100, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
}

const EXAMPLES: &str = "\
Examples:
  bezzel count 8x8 8 queens
  bezzel count nxn n rooks --n 1..10
  bezzel poly ..#/... rooks bishops
  bezzel list 5x5 5 rooks --distinct -o satins.svg
  bezzel pieces amazon";

fn main() {
    let Arguments { command } = Arguments::parse();
    watchdog::supervise(move |watchdog| command.run(watchdog))
}
