//! `bezzel formula`: the count as a function of n.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use bezzel::{BigInt, Complaint, Format, Formula, Picture, Sequence, Status, Terms};

use crate::failure::{Failure, Outcome};
use crate::host;
use crate::output::Output;
use crate::problem::{ProblemArguments, Problems};
use crate::progress::Progress;
use crate::session::{Reply, Session, SessionArguments};
use crate::values::Numbers;
use crate::views::Views;
use crate::watchdog::Watchdog;
use crate::{terminal, values};

const PLOTTED: RangeInclusive<u64> = 1..=20;
/// Up to this n, the recurrence reaches a term sooner than a formula for one term does.
const NEAR: u64 = 10_000;

#[derive(clap::Args)]
#[command(mut_arg("n", |flag| flag.help("Print the formula's values for these n instead, as a b-file: 1..100")))]
pub struct Arguments {
    /// How to write the formula
    #[arg(long, default_value = "text", conflicts_with_all = ["json", "n"], ignore_case = true)]
    #[arg(value_parser = values::one_of(Format::ALL, Format::name))]
    format: Format,
    /// For a strip: the generating function with a second variable, for the number of pieces
    #[arg(long, conflicts_with_all = ["n", "output", "verify"])]
    poly: bool,
    /// Also plot the values, in a file that ends in .svg, .png or .tex
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemArguments,
    #[command(flatten)]
    session: SessionArguments,
}

pub fn run(arguments: &Arguments, watchdog: &Watchdog) -> Outcome {
    let session = arguments.session.start(watchdog);
    let output = arguments.output.as_deref().map(Output::prepare).transpose()?;
    let Problems { family, values } = arguments.problem.read()?;
    let (options, _progress) = (&session.options, Progress::show(&session.options.budget));
    session.describe(&family);
    if arguments.poly {
        let formula = bezzel::polynomial_formula(&family, options)?;
        host::attach(|| Views::formats(formula.clone(), |formula, format| Ok(formula.write(format))));
        return if session.json {
            terminal::print_json(&formula)
        } else {
            terminal::print(formula.write(arguments.format))
        };
    }
    let formula = match bezzel::formula(&family, options)? {
        Sequence::Formula(formula) => formula,
        Sequence::Terms(terms) => return unfitted(&terms, &session),
    };
    host::attach(|| Views::formats(formula.clone(), |formula, format| Ok(formula.write(format))));
    let (reply, mut points) = (Reply { n: None }, Vec::new());
    match &values {
        None if session.json => terminal::print_json(&formula)?,
        None => terminal::print(formula.write(arguments.format))?,
        Some(Numbers(ranges)) => {
            family.at(*ranges[0].start())?;
            if !session.json && !matches!(formula.status, Status::Proved(_)) {
                terminal::print(format_args!("# {}", formula.status))?;
            }
        }
    }
    reply.verification(&formula.verification);
    if values.is_some() || output.is_some() {
        let ranges = values.as_ref().map_or(&[PLOTTED][..], |values| &values.0);
        each_value(&formula, ranges, &session, |n, value| {
            let reply = Reply { n: Some(n) };
            match values {
                None => {}
                Some(_) if session.json => reply.json(
                    &serde_json::json!({ "count": value.to_string(), "status": formula.status.name() }),
                )?,
                Some(_) => reply.line(&value)?,
            }
            if output.is_some() {
                let negative = || {
                    Complaint::new(format!("the fitted formula is negative at n = {n}, so it is wrong there"))
                };
                points.push((n, value.try_into().map_err(|_| negative())?));
            }
            Ok(())
        })?;
    }
    if let Some(output) = output {
        let title = format!("{family} ({})", formula.status.name());
        output.write(&Picture::plot(&title, "n", &[(String::new(), points)])?, &options.budget)?;
    }
    Ok(())
}

fn each_value(
    formula: &Formula,
    ranges: &[RangeInclusive<u64>],
    session: &Session,
    mut visit: impl FnMut(u64, BigInt) -> Outcome,
) -> Outcome {
    let budget = &session.options.budget;
    let mut terms = (0..).zip(formula.terms());
    for range in ranges {
        for n in range.clone() {
            if *range.start() > NEAR {
                visit(n, formula.at(n, budget)?)?;
            } else if let Some((_, value)) = terms.find(|&(index, _)| index == n || budget.check().is_err()) {
                budget.check()?;
                visit(n, value)?;
            }
        }
    }
    Ok(())
}

fn unfitted(terms: &Terms, session: &Session) -> Outcome {
    if session.json { terminal::print_json(terms) } else { terminal::print(terms) }?;
    Err(Failure::unfitted(terms.stopped.clone()))
}
