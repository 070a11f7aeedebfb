//! `bezzel show`: how a problem was read.

use std::path::PathBuf;

use bezzel::{Budget, Picture, Placement};

use crate::failure::Outcome;
use crate::host;
use crate::output::Output;
use crate::problem::ProblemArguments;
use crate::session::Reply;
use crate::terminal;
use crate::views::Views;
use crate::watchdog::Watchdog;

#[derive(clap::Args)]
#[command(mut_arg("army", |army| army.required(false).help(ARMY)))]
pub struct Arguments {
    /// Draw the board in a file that ends in .svg, .png or .tex
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the description and the pieces as JSON, one object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    problem: ProblemArguments,
}

#[derive(serde::Serialize)]
struct Record<'a> {
    description: String,
    #[serde(flatten)]
    start: &'a Placement,
}

const ARMY: &str = "Pieces, as for count [default: any number of those that the board shows]";

pub fn run(arguments: &Arguments, watchdog: &Watchdog) -> Outcome {
    let budget = Budget::default();
    watchdog.watch(budget.clone());
    let output = arguments.output.as_deref().map(Output::prepare).transpose()?;
    let mut sheet = Vec::new();
    for (n, problem) in arguments.problem.read_with_any_army()?.each() {
        let problem = problem?;
        budget.check()?;
        let room = Picture::admits(&problem, sheet.len() + 1);
        if output.is_some() {
            room.clone()?;
        }
        let start = problem.start();
        if arguments.json {
            host::attach(|| Views::placement(start.clone(), false));
            Reply { n }.json(&Record { description: problem.to_string(), start: &start })?;
        } else {
            terminal::print(format_args!(
                "{}{problem}",
                n.map(|n| format!("n = {n}: ")).unwrap_or_default()
            ))?;
        }
        if output.is_some() {
            sheet.push(n.into_iter().fold(start, |start, n| start.with_caption(format!("n = {n}"))));
        } else if arguments.json {
            continue;
        } else if room.is_err() {
            terminal::remark("the board is too large to draw");
        } else {
            let diagram = if terminal::takes_colour() { start.coloured_diagram() } else { start.diagram() };
            terminal::print(diagram)?;
            start.legend().map(terminal::print).transpose()?;
        }
    }
    if let Some(output) = output {
        output.write(&Picture::sheet(sheet)?, &budget)?;
    }
    Ok(())
}
