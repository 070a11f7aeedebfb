//! `bezzel check`: whether a position obeys the rules.

use std::path::PathBuf;

use bezzel::Picture;

use crate::failure::{Failure, Outcome};
use crate::host;
use crate::output::Output;
use crate::problem::ProblemArguments;
use crate::session::SessionArguments;
use crate::terminal;
use crate::views::Views;
use crate::watchdog::Watchdog;

#[derive(clap::Args)]
#[command(mut_arg("army", |army| army.required(false).help(ARMY)))]
#[command(mut_args(|flag| {
    let is_idle = ["engine", "distinct", "group", "chequered"].contains(&flag.get_id().as_str());
    if is_idle { flag.hide(true) } else { flag }
}))]
pub struct Arguments {
    /// Draw the position with its attacks, in a file that ends in .svg, .png or .tex
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemArguments,
    #[command(flatten)]
    session: SessionArguments,
}

const ARMY: &str = "The pieces that must stand: 8 queens [default: any number of those that do]";

pub fn run(arguments: &Arguments, watchdog: &Watchdog) -> Outcome {
    let session = arguments.session.start(watchdog);
    let output = arguments.output.as_deref().map(Output::prepare).transpose()?;
    let problems = arguments.problem.read_position()?;
    let (mut sheet, mut all_hold) = (Vec::new(), true);
    session.answer_each(&problems, |problem, reply| {
        if output.is_some() {
            Picture::admits(problem, sheet.len() + 1)?;
        }
        let verdict = bezzel::check(problem, &session.options)?;
        host::attach(|| Views::verdict(verdict.clone()));
        let diagram = if session.json || output.is_some() {
            None
        } else if terminal::takes_colour() {
            verdict.coloured_diagram()
        } else {
            verdict.diagram()
        };
        match (diagram, reply.n) {
            (None, _) => reply.page(&session, &verdict),
            (Some(diagram), None) => terminal::print(format_args!("{verdict}\n\n{diagram}")),
            (Some(diagram), Some(n)) => terminal::print(format_args!("n = {n}\n{verdict}\n\n{diagram}\n")),
        }?;
        reply.verification(&verdict.verification);
        all_hold &= verdict.holds;
        sheet.extend(output.is_some().then_some(verdict));
        Ok(())
    })?;
    if let Some(output) = output {
        output.write(&Picture::verdicts(&sheet, true)?, &session.options.budget)?;
    }
    if all_hold { Ok(()) } else { Err(Failure::Breach) }
}
