//! `bezzel types`: the combinatorial types of non-attacking riders.

mod drawings;

use std::path::PathBuf;

use bezzel::types::{self, Rider};
use bezzel::{Complaint, Error, Result};

use crate::failure::Outcome;
use crate::long::LongArguments;
use crate::progress::Progress;
use crate::session::{Reply, Session, SessionArguments};
use crate::values::Numbers;
use crate::watchdog::Watchdog;
use crate::{terminal, values};

/// The size of the published table.
const TABLE: usize = 6;

#[derive(clap::Args)]
#[command(mut_arg("engine", |flag| flag.hide(true)))]
#[command(group = clap::ArgGroup::new("question").args(["details", "table", "angles", "record", "realise", "list"]))]
#[command(group = clap::ArgGroup::new("drawings").args(["record", "realise", "list"]))]
pub struct Arguments {
    /// A piece that only rides (queen, rook+line:1,2), or generic:5 for five lines in general position
    #[arg(required_unless_present_any = ["table", "angles"], conflicts_with_all = ["table", "angles"])]
    piece: Option<String>,
    /// How many riders: 5, a range such as 1..6, or n with --n
    #[arg(long, short = 'q', value_name = "Q")]
    riders: Option<String>,
    /// The values of n, the number of riders: 1..6
    #[arg(long, value_name = "RANGE", value_parser = values::numbers)]
    n: Option<Numbers>,
    /// Also print the two bounds, the regions and the characteristic polynomial
    #[arg(long)]
    details: bool,
    /// Print the table for up to 6 riders and 6 lines, with the bounds
    #[arg(long)]
    table: bool,
    /// Group all sets of R lines with small steps by their number of types
    #[arg(long, value_name = "R")]
    angles: Option<usize>,
    /// The largest coordinate of a step, for --angles [default: 3]
    #[arg(long, value_name = "S", requires = "angles", conflicts_with_all = ["piece", "table"])]
    steps: Option<u32>,
    /// Print the recording of riders at these positions, with its relabellings: '0,0 1,2 -1,1'
    #[arg(long, value_name = "POINTS", allow_hyphen_values = true, conflicts_with = "n")]
    record: Option<String>,
    /// Find positions with this recording, or prove that there are none: 1,6,5
    #[arg(long, alias = "realize", value_name = "RECORDING", conflicts_with = "n")]
    realise: Option<String>,
    /// Print every type once, with positions
    #[arg(long)]
    list: bool,
    /// Stop the list after this many types
    #[arg(long, value_name = "N", requires = "list")]
    limit: Option<usize>,
    /// Count the spaces between the riders' lines; with --record or --realise, list them
    #[arg(long, conflicts_with_all = ["details", "table", "angles", "list"])]
    spaces: bool,
    /// For each type, the ways to add a rider that only some of its drawings allow
    #[arg(long, requires = "drawings")]
    problem_spaces: bool,
    /// Draw the riders, or their problem spaces, in a file that ends in .svg, .png or .tex
    #[arg(short, long, value_name = "FILE", requires = "drawings")]
    output: Option<PathBuf>,
    #[command(flatten)]
    session: SessionArguments,
    #[command(flatten)]
    long: LongArguments,
}

pub fn run(arguments: &Arguments, watchdog: &Watchdog) -> Outcome {
    let session = arguments.session.start(watchdog);
    let options = &session.options;
    let only_counts = !(arguments.list || arguments.spaces)
        && arguments.record.is_none()
        && arguments.realise.is_none()
        && arguments.angles.is_none();
    if options.engine.is_some() {
        return Err(Complaint::new("`types` has one engine").mend("leave `--engine` out").into());
    }
    if options.verify && !only_counts {
        return Err(Complaint::new("`--verify` checks a number of types, or the table")
            .mend("leave it out")
            .into());
    }
    if arguments.long.is_partial() && (!only_counts || arguments.table)
        || arguments.long.is_kept() && !only_counts
    {
        let complaint = Complaint::new("only a number of types is kept, shared or sampled");
        return Err(complaint.mend("leave out `--checkpoint`, `--shard` and `--estimate`").into());
    }
    let rider = arguments.piece.as_deref().map(str::parse::<Rider>).transpose()?;
    arguments.long.run(session, watchdog, |session| answer(arguments, rider, session))
}

fn answer(arguments: &Arguments, rider: Option<Rider>, session: &Session) -> Outcome {
    let Session { options, json, .. } = session;
    let progress = Progress::show(&options.budget);
    if let Some(rider) = &rider
        && (arguments.record.is_some() || arguments.realise.is_some() || arguments.list)
    {
        return arguments.draw(rider, session);
    }
    let default = (arguments.table.then_some(TABLE)).or(arguments.angles.map(|_| 4));
    for (n, riders) in arguments.numbers(default)? {
        let reply = Reply { n };
        progress.turn_to(n);
        options.budget.check()?;
        match (&rider, arguments.angles) {
            (Some(rider), _) if arguments.spaces => {
                let spaces = types::spaces(rider, riders).to_string();
                if *json {
                    reply.json(&serde_json::json!({ "spaces": spaces }))
                } else {
                    reply.line(spaces)
                }?;
            }
            (Some(rider), _) => {
                let answer = match types::count(rider, riders, options) {
                    Err(Error::Partial) => continue,
                    answer => answer?,
                };
                if *json || arguments.details {
                    reply.page(session, &answer)
                } else {
                    reply.line(&answer.types)
                }?;
                if !answer.proved {
                    session.describe("by two draws of random slopes, which agree");
                }
                reply.verification(&answer.verification);
            }
            (None, Some(lines)) => {
                reply.page(session, &types::angles(lines, riders, arguments.steps.unwrap_or(3), options)?)?
            }
            (None, None) => {
                let table = types::table(riders, TABLE, options)?;
                reply.page(session, &table)?;
                let entries = table.rows.iter().flat_map(|row| row.queen.iter().chain([&row.generic]));
                let verified = entries
                    .clone()
                    .filter(|entry| matches!(entry.verification, bezzel::Verification::Agreed { .. }))
                    .count();
                if options.verify {
                    terminal::remark(format_args!(
                        "verified by listing: {verified} of {} entries; any others have too many types",
                        entries.count()
                    ));
                }
            }
        }
    }
    Ok(())
}

impl Arguments {
    /// Each number of riders that is asked for; as n too, if they are a range.
    fn numbers(&self, default: Option<usize>) -> Result<impl Iterator<Item = (Option<u64>, usize)> + use<>> {
        let refuse = |cause: &str, mend: &str| Complaint::new(cause).mend(mend);
        let (numbers, is_range) = match (self.riders.as_deref(), &self.n) {
            (None | Some("n"), Some(numbers)) => (numbers.clone(), true),
            (Some(_), Some(_)) => {
                Err(refuse("`--n` is given, but the number of riders is not n", "write `--riders n`"))?
            }
            (Some("n"), None) => Err(refuse("n has no value", "give it values, as in `--n 1..6`"))?,
            (Some(text), None) => {
                let numbers = values::numbers(text).map_err(|mend| {
                    refuse("this is not a number of riders", &mend).at(text, 0..text.len())
                })?;
                (numbers, text.contains(['.', ',']))
            }
            (None, None) => {
                let riders = default
                    .ok_or_else(|| refuse("the number of riders is missing", "add it, as in `--riders 4`"))?
                    as u64;
                (Numbers(vec![riders..=riders]), false)
            }
        };
        Ok(numbers.each().map(move |n| (is_range.then_some(n), n.try_into().unwrap_or(usize::MAX))))
    }
}
