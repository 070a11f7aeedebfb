//! Words to a command, for callers that must not have the process end on a bad one.

use std::cell::RefCell;
use std::ffi::OsString;

use bezzel::{Complaint, Result};
use clap::{CommandFactory, FromArgMatches};

use super::Arguments;

/// Without the program's name.
pub fn parse(words: &[OsString]) -> Result<Arguments> {
    thread_local!(static PARSER: RefCell<clap::Command> = RefCell::new(Arguments::command().no_binary_name(true)));
    let matches = PARSER.with_borrow_mut(|parser| parser.try_get_matches_from_mut(words));
    matches.and_then(|mut matches| Arguments::from_arg_matches_mut(&mut matches)).map_err(|error| {
        let text = error.to_string();
        let advice =
            text.split("\n\n").take_while(|part| !part.starts_with("Usage") && !part.starts_with("For more"));
        let lines =
            advice.flat_map(str::lines).map(str::trim).filter(|line| !line.starts_with("tip: to pass"));
        Complaint::new(lines.collect::<Vec<_>>().join(" ").trim_start_matches("error: ")).into()
    })
}
