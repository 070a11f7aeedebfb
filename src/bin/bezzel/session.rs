//! How a question is run and answered, whatever the question.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::time::Duration;

use bezzel::{Budget, Engine, Options, Problem, Verification};
use serde::Serialize;

use crate::failure::{Failure, Outcome};
use crate::problem::Problems;
use crate::progress::Progress;
use crate::views::Views;
use crate::watchdog::Watchdog;
use crate::{host, terminal, values};

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub struct SessionArguments {
    /// Print the answer as JSON, one object a line
    #[arg(long)]
    json: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = values::threads)]
    threads: Option<NonZeroUsize>,
    /// How much memory the tables may take: 200M, 4G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    memory: Option<u64>,
    /// Give up after this long: seconds, or 5m, 2h
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    timeout: Option<Duration>,
    /// Force a method of counting
    #[arg(long, value_parser = values::one_of(Engine::ALL, Engine::name), ignore_case = true)]
    engine: Option<Engine>,
    /// Answer again by an independent method, and compare
    #[arg(long)]
    verify: bool,
    /// Say how the problem was read, which engine is chosen, and why
    #[arg(short, long)]
    verbose: bool,
}

/// A run under way.
pub struct Session {
    pub options: Options,
    pub json: bool,
    /// Whether shards of an optimum share its proof, since nothing is counted after it.
    pub shares_proofs: bool,
    verbose: bool,
}

impl SessionArguments {
    /// Starts the clock, so call it before reading any input.
    pub fn start(&self, watchdog: &Watchdog) -> Session {
        let mut budget = Budget::default();
        if let Some(threads) = self.threads {
            budget = budget.with_threads(threads);
        }
        if let Some(bytes) = self.memory {
            budget = budget.with_memory(bytes);
        }
        if let Some(timeout) = self.timeout {
            budget = budget.with_timeout(timeout);
        }
        if self.verbose {
            budget = budget.with_remarks(terminal::remarker());
        }
        watchdog.watch(budget.clone());
        let mut options = Options::default();
        (options.budget, options.engine, options.verify) = (budget, self.engine, self.verify);
        Session { options, json: self.json, shares_proofs: false, verbose: self.verbose }
    }
}

impl Session {
    /// Says something to a person who is watching, or who asked for more.
    pub fn describe(&self, remark: impl Display) {
        if self.verbose || terminal::is_watched() {
            terminal::remark(remark);
        }
    }

    /// Calls `answer` for each value of n, in order, under a progress bar.
    pub fn answer_each(
        &self,
        problems: &Problems,
        mut answer: impl FnMut(&Problem, &Reply) -> Outcome,
    ) -> Outcome {
        let progress = Progress::show(&self.options.budget);
        let mut is_first = true;
        for (n, problem) in problems.each() {
            let problem = problem?;
            self.options.budget.check()?;
            if std::mem::take(&mut is_first) {
                self.describe(&problems.family);
            }
            progress.turn_to(n);
            match answer(&problem, &Reply { n }) {
                // A shard or an estimate has no answer, and goes on to the next question.
                Err(Failure::Library(bezzel::Error::Partial)) => {}
                outcome => outcome?,
            }
        }
        Ok(())
    }
}

/// Writes the answer to one problem.
pub struct Reply {
    pub n: Option<u64>,
}

impl Reply {
    /// What stands under a board on a sheet of several n.
    pub fn caption(&self) -> Option<String> {
        self.n.map(|n| format!("n = {n}"))
    }

    /// Under `--n`, a line of an OEIS b-file.
    pub fn line(&self, value: impl Display) -> Outcome {
        match self.n {
            Some(n) => terminal::print(format_args!("{n} {value}")),
            None => terminal::print(value),
        }
    }

    /// An answer of several lines, which under `--n` gets a title; or its JSON.
    pub fn page(&self, session: &Session, answer: &(impl Display + Serialize)) -> Outcome {
        match self.n {
            _ if session.json => {
                host::attach(|| Views::text(answer.to_string()));
                self.json(answer)
            }
            Some(n) => terminal::print(format_args!("n = {n}\n{answer}\n")),
            None => terminal::print(answer),
        }
    }

    pub fn json(&self, answer: &impl Serialize) -> Outcome {
        terminal::print(self.json_line(answer)?)
    }

    pub fn json_line(&self, answer: &impl Serialize) -> Result<String, Failure> {
        #[derive(Serialize)]
        struct Numbered<T> {
            #[serde(skip_serializing_if = "Option::is_none")]
            n: Option<u64>,
            #[serde(flatten)]
            answer: T,
        }
        terminal::json(&Numbered { n: self.n, answer })
    }

    pub fn verification(&self, verification: &Verification) {
        let when = self.n.map(|n| format!(" at n = {n}")).unwrap_or_default();
        match verification {
            Verification::Agreed { first, second } => {
                terminal::remark(format_args!("verified{when}: {first} and {second} agree"));
            }
            Verification::Unavailable(reason) => terminal::warn(format_args!("not verified{when}: {reason}")),
            _ => {}
        }
    }
}
