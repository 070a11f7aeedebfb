//! `bezzel serve`: the page.

use std::io::{self, ErrorKind, IsTerminal};
use std::net::{Ipv4Addr, TcpListener};
use std::num::NonZeroU8;
use std::time::Duration;

use bezzel::{Budget, Complaint};

use crate::failure::Outcome;
use crate::server::{self, Limits};
use crate::watchdog::Watchdog;
use crate::{terminal, values};

/// The year of Bezzel's question.
const PORT: u16 = 1848;

#[derive(clap::Args)]
pub struct Arguments {
    /// The port, or 0 for any that is free [default: 1848 if it is free]
    #[arg(long)]
    port: Option<u16>,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    /// How long one answer may take: seconds, or 5m, 2h
    #[arg(long, value_name = "TIME", default_value = "60", value_parser = values::duration)]
    timeout: Duration,
    /// How much memory the tables of one answer may take
    #[arg(long, value_name = "SIZE", default_value = "1G", value_parser = values::bytes)]
    memory: u64,
    /// How many answers are worked out at once
    #[arg(long, value_name = "N", default_value = "6")]
    jobs: NonZeroU8,
    /// Answer the one request on standard input
    #[arg(long, hide = true)]
    worker: bool,
}

pub fn run(arguments: &Arguments, watchdog: &Watchdog) -> Outcome {
    if arguments.worker {
        return server::work();
    }
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let bound = match (bind(arguments.port.unwrap_or(PORT)), arguments.port) {
        (Err(error), None) if error.kind() == ErrorKind::AddrInUse => bind(0),
        (bound, _) => bound,
    };
    let (address, listener) =
        bound.and_then(|listener| Ok((listener.local_addr()?, listener))).map_err(|error| {
            Complaint::new(format!("cannot listen on port {}: {error}", arguments.port.unwrap_or(PORT)))
                .mend("choose another with `--port`, or any with `--port 0`")
        })?;
    let address = format!("http://{address}");
    terminal::print(&address)?;
    if io::stdout().is_terminal() {
        terminal::remark("Ctrl-C stops the server");
        if !arguments.no_open {
            // Where there is no browser, the address is enough.
            let _ = open::that_detached(&address);
        }
    }
    let budget = Budget::default();
    watchdog.watch(budget.clone());
    let limits = Limits { time: arguments.timeout, memory: arguments.memory };
    server::serve(listener, limits, arguments.jobs.get().into(), &budget)
}
