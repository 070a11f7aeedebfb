//! Bezzel as WebAssembly. It takes the server's requests and sends the server's lines.
//!
//! A panic, a failed allocation and a stack overflow each end in a trap, after which the instance is unusable.
//! An export's name must stay as it is written, and `no_mangle` is sound because no other symbol has these names.

#![cfg(target_family = "wasm")]

mod host;

use std::panic::{self, PanicHookInfo};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use bezzel::backend::{self, LONGEST_REPLY, LONGEST_REQUEST};
use bezzel::{Complaint, Error, Request, Result};
use serde_json::json;

/// Reads a command and then a JSON object of its fields, and sends each line of the reply.
/// With infinite `seconds` there is no time limit.
#[unsafe(no_mangle)]
pub extern "C" fn answer(command_length: usize, body_length: usize, seconds: f64, memory: u32) {
    let mut limits = Request::default();
    limits.threads = Some(1);
    limits.memory = Some(memory.into());
    limits.timeout = Duration::try_from_secs_f64(seconds).ok();
    match read(command_length, body_length).and_then(|request| backend::under_limits(request, &limits)) {
        Ok(request) => reply(&request),
        Err(error) => send_error(&error),
    }
}

/// Comes before any answer. It sends the line for work that is out of time, and then the line for work that is out of
/// memory, which the host keeps for work that cannot send its own last line.
#[unsafe(no_mangle)]
pub extern "C" fn prepare(seconds: f64, memory: u32) {
    panic::set_hook(Box::new(report_panic));
    send_error(&Error::OutOfTime(Duration::from_secs_f64(seconds)));
    send_error(&Error::OutOfMemory(memory.into()));
}

/// Sends the file `figures.svg`.
#[unsafe(no_mangle)]
pub extern "C" fn figures() {
    host::send(&backend::figures().expect("the figures are a valid position"));
}

fn read(command_length: usize, body_length: usize) -> Result<Request> {
    if body_length > LONGEST_REQUEST {
        let cause = format!("the request is longer than {} KiB", LONGEST_REQUEST >> 10);
        return Err(Complaint::new(cause).past_limit());
    }
    let command = host::receive(command_length);
    backend::read(&String::from_utf8_lossy(&command), &host::receive(body_length))
}

fn reply(request: &Request) {
    let sent = AtomicU64::new(0);
    request.reply_in_json(&request.budget(), move |line| {
        let length = line.len() as u64 + 1;
        let before = sent.fetch_add(length, Relaxed);
        let fits = before + length <= LONGEST_REPLY;
        if fits {
            host::send(&line);
        } else if before <= LONGEST_REPLY {
            send_error(&Complaint::new(backend::long_reply()).past_limit());
        }
        fits
    });
}

fn send_error(error: &Error) {
    host::send(&json!({ "error": error }).to_string());
}

/// A table of more than 2 GiB makes the standard library panic, and is left to count as a failed allocation.
fn report_panic(panic: &PanicHookInfo) {
    if !panic.payload_as_str().is_some_and(|message| message.ends_with("capacity overflow")) {
        host::report_panic(&panic.to_string());
    }
}
