//! `bezzel count`: how many placements there are.

use std::path::PathBuf;

use bezzel::Picture;

use crate::failure::Outcome;
use crate::long::LongArguments;
use crate::output::Output;
use crate::problem::ProblemArguments;
use crate::session::SessionArguments;
use crate::watchdog::Watchdog;

#[derive(clap::Args)]
pub struct Arguments {
    /// Also plot the counts against n, in a file that ends in .svg, .png or .tex
    #[arg(short, long, value_name = "FILE", requires = "n")]
    output: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemArguments,
    #[command(flatten)]
    session: SessionArguments,
    #[command(flatten)]
    long: LongArguments,
}

pub fn run(arguments: &Arguments, watchdog: &Watchdog) -> Outcome {
    let session = arguments.session.start(watchdog);
    let output = arguments.output.as_deref().map(Output::prepare).transpose()?;
    let (problems, mut points) = (arguments.problem.read()?, Vec::new());
    arguments.long.run(session, watchdog, |session| {
        session.answer_each(&problems, |problem, reply| {
            let answer = bezzel::count(problem, &session.options)?;
            if session.json { reply.json(&answer) } else { reply.line(&answer.count) }?;
            reply.verification(&answer.verification);
            points.extend(reply.n.filter(|_| output.is_some()).map(|n| (n, answer.count)));
            Ok(())
        })?;
        if let Some(output) = output {
            let plot = Picture::plot(&problems.family.to_string(), "n", &[(String::new(), points)])?;
            output.write(&plot, &session.options.budget)?;
        }
        Ok(())
    })
}
