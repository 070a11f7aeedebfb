//! `bezzel count`: how many placements there are.

use crate::failure::Outcome;
use crate::problem::ProblemArguments;
use crate::session::SessionArguments;
use crate::watchdog::Watchdog;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    problem: ProblemArguments,
    #[command(flatten)]
    session: SessionArguments,
}

pub fn run(arguments: &Arguments, watchdog: &Watchdog) -> Outcome {
    let session = arguments.session.start(watchdog);
    let problems = arguments.problem.read()?;
    session.answer_each(&problems, |problem, reply| {
        let answer = bezzel::count(problem, &session.options)?;
        if session.json { reply.json(&answer) } else { reply.line(&answer.count) }?;
        reply.verification(&answer.verification);
        Ok(())
    })
}
