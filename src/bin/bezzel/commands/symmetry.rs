//! `bezzel symmetry`: Burnside's table.

use crate::failure::Outcome;
use crate::long::LongArguments;
use crate::problem::ProblemArguments;
use crate::session::SessionArguments;
use crate::watchdog::Watchdog;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    problem: ProblemArguments,
    #[command(flatten)]
    session: SessionArguments,
    #[command(flatten)]
    long: LongArguments,
}

pub fn run(arguments: &Arguments, watchdog: &Watchdog) -> Outcome {
    let session = arguments.session.start(watchdog);
    let problems = arguments.problem.read_with_classes()?;
    arguments.long.run(session, watchdog, |session| {
        session.answer_each(&problems, |problem, reply| {
            let answer = bezzel::symmetry(problem, &session.options)?;
            reply.page(session, &answer)?;
            reply.verification(&answer.verification);
            Ok(())
        })
    })
}
