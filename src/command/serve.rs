//! `bezzel serve`: the page.

use std::io::{self, ErrorKind, IsTerminal};
use std::net::{Ipv4Addr, TcpListener};

use bezzel::{Budget, Complaint, Request};
use clap::{Arg, ArgAction, ArgMatches, value_parser};

use super::arguments::{self, RUNNING, flag};
use super::failure::Outcome;
use super::watchdog::Watchdog;
use super::{server, terminal};

/// The year of Bezzel's question.
const PORT: u16 = 1848;

pub fn parser() -> clap::Command {
    clap::Command::new("serve").about("Open a page on which to paint boards and see the answers").defer(
        |parser| {
            let switch = |name| Arg::new(name).long(name).action(ArgAction::SetTrue);
            let port = Arg::new("port").long("port").value_name("PORT").value_parser(value_parser!(u16));
            let jobs =
                Arg::new("jobs").long("jobs").value_name("N").value_parser(value_parser!(u8).range(1..));
            parser.args([
                port.help("The port, or 0 for any that is free [default: 1848 if it is free]"),
                switch("no-open").help("Do not open a browser"),
                jobs.default_value("8").help("How many answers are worked out at once"),
                switch("worker").hide(true).help("Answer the one request on standard input"),
                flag("threads").help("How many threads one answer may use [default: one for each core]"),
                flag("memory").help("How much memory the tables of one answer may take [default: 1G]"),
                flag("timeout").help("How long one answer may take: seconds, or 5m, 2h [default: 60]"),
                flag("verbose").help("Print each request as a command line"),
            ])
        },
    )
}

pub fn run(matches: &ArgMatches, watchdog: &Watchdog) -> Outcome {
    if matches.get_flag("worker") {
        return server::work();
    }
    let mut limits = Request::default();
    limits.set("timeout", "60").and_then(|()| limits.set("memory", "1G"))?;
    arguments::set(&mut limits, &RUNNING, matches)?;
    let port = matches.get_one::<u16>("port").copied();
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let bound = match (bind(port.unwrap_or(PORT)), port) {
        (Err(error), None) if error.kind() == ErrorKind::AddrInUse => bind(0),
        (bound, _) => bound,
    };
    let (address, listener) =
        bound.and_then(|listener| Ok((listener.local_addr()?, listener))).map_err(|error| {
            Complaint::new(format!("cannot listen on port {}: {error}", port.unwrap_or(PORT)))
                .mend("choose another with `--port`, or any with `--port 0`")
        })?;
    let address = format!("http://{address}");
    terminal::print(&address)?;
    if io::stdout().is_terminal() {
        terminal::remark("Ctrl-C stops the server");
        if !matches.get_flag("no-open") {
            // Where there is no browser, the address is enough.
            let _ = open::that_detached(&address);
        }
    }
    let budget = Budget::default();
    watchdog.watch(budget.clone());
    let jobs = matches.get_one::<u8>("jobs").copied().unwrap_or(1);
    server::serve(listener, limits, jobs.into(), &budget)
}
