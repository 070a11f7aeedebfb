//! `bezzel poly`: the chess polynomial.

use bezzel::{Format, Variables};

use crate::failure::Outcome;
use crate::problem::ProblemArguments;
use crate::session::SessionArguments;
use crate::watchdog::Watchdog;
use crate::{terminal, values};

#[derive(clap::Args)]
pub struct Arguments {
    /// How to write the polynomial
    #[arg(long, default_value = "text", conflicts_with = "json", ignore_case = true)]
    #[arg(value_parser = values::one_of(Format::ALL, Format::name))]
    format: Format,
    /// Names for the variables, in the army's order: x,y
    #[arg(long, value_name = "NAMES")]
    variables: Option<String>,
    /// Merge the variables into one, which counts all pieces
    #[arg(long)]
    single: bool,
    /// Count full rook placements on the whole rectangle, by how many rooks stand on closed cells
    #[arg(long)]
    hits: bool,
    #[command(flatten)]
    problem: ProblemArguments,
    #[command(flatten)]
    session: SessionArguments,
}

pub fn run(arguments: &Arguments, watchdog: &Watchdog) -> Outcome {
    let session = arguments.session.start(watchdog);
    let problems = arguments.problem.read()?;
    let mut variables = if arguments.single || arguments.hits {
        Variables::single()
    } else {
        Variables::of(problems.family.pieces())
    };
    if let Some(names) = &arguments.variables {
        variables = variables.renamed(names)?;
    }
    variables.suit(arguments.format)?;
    let mut legend = variables.legend();
    session.answer_each(&problems, |problem, reply| {
        let question = if arguments.hits { bezzel::hits } else { bezzel::polynomial };
        let answer = question(problem, &session.options)?;
        let polynomial = if arguments.single { answer.polynomial.single() } else { answer.polynomial };
        if let Some(legend) = legend.take() {
            terminal::remark(legend);
        }
        if session.json {
            reply.json(&polynomial.record(&variables)?)?;
        } else {
            terminal::print(label(
                polynomial.write(&variables, arguments.format)?,
                arguments.format,
                reply.n,
            ))?;
        }
        reply.verification(&answer.verification);
        Ok(())
    })
}

/// Says which n a polynomial is for, in a way that leaves it fit to paste.
fn label(text: String, format: Format, n: Option<u64>) -> String {
    let Some(n) = n else { return text };
    match format {
        Format::Table => format!("n = {n}\n{text}"),
        Format::Latex => format!("{text} % n = {n}"),
        Format::Sage => format!("{text}  # n = {n}"),
        Format::Mathematica => format!("{text} (* n = {n} *)"),
        Format::Pari => format!("{text} \\\\ n = {n}"),
        _ => format!("{n} {text}"),
    }
}
