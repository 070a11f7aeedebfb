//! `bezzel poly`: the chess polynomial.

use std::path::PathBuf;

use bezzel::{Format, Picture, Variables};

use crate::failure::Outcome;
use crate::host;
use crate::long::LongArguments;
use crate::output::Output;
use crate::problem::ProblemArguments;
use crate::session::SessionArguments;
use crate::views::{self, Views};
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
    /// Print the coefficients by the number of pieces, which under --n are the rows of a triangle
    #[arg(long, conflicts_with_all = ["format", "json"])]
    triangle: bool,
    /// Also plot the coefficients by the number of pieces, in a file that ends in .svg, .png or .tex
    #[arg(short, long, value_name = "FILE")]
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
    let (problems, mut curves) = (arguments.problem.read()?, Vec::new());
    let (format, is_single) =
        if arguments.triangle { (Format::Oeis, true) } else { (arguments.format, arguments.single) };
    let mut variables = if is_single || arguments.hits {
        Variables::single()
    } else {
        Variables::of(problems.family.pieces())
    };
    if let Some(names) = &arguments.variables {
        variables = variables.renamed(names)?;
    }
    variables.suit(format)?;
    let mut legend = variables.legend();
    arguments.long.run(session, watchdog, |session| {
        session.answer_each(&problems, |problem, reply| {
            let question = if arguments.hits { bezzel::hits } else { bezzel::polynomial };
            let answer = question(problem, &session.options)?;
            let polynomial = if is_single { answer.polynomial.single() } else { answer.polynomial };
            if let Some(legend) = legend.take() {
                terminal::remark(legend);
            }
            if session.json {
                host::attach(|| Views::polynomial(polynomial.clone(), variables.clone()));
                reply.json(&polynomial.record(&variables)?)?;
            } else {
                terminal::print(label(polynomial.write(&variables, format)?, format, reply.n))?;
            }
            reply.verification(&answer.verification);
            if output.is_some() {
                curves.push((reply.caption().unwrap_or_default(), views::points(&polynomial)));
            }
            Ok(())
        })?;
        if let Some(output) = output {
            let axis = if arguments.hits { "hits" } else { "pieces" };
            output.write(
                &Picture::plot(&problems.family.to_string(), axis, &curves)?,
                &session.options.budget,
            )?;
        }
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
        Format::Oeis => text,
        _ => format!("{n} {text}"),
    }
}
