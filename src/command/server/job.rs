//! Starts a worker, and passes its lines on. The worker ends when its reader goes.

use std::convert::Infallible;
use std::ffi::OsString;
use std::io;
use std::process::Stdio;
use std::time::Duration;

use axum::body::Body;
use bezzel::Request;
use bezzel::backend::{LONGEST_REPLY, long_reply};
use futures_util::{future, stream};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};
use tokio::sync::OwnedSemaphorePermit;
use tokio::sync::mpsc::{self, Sender};

use super::error;

/// A worker keeps its own time. This much later it is ended.
const OVERTIME: Duration = Duration::from_secs(3);

pub fn start(program: &[OsString], request: Request, place: OwnedSemaphorePermit) -> Body {
    let mut command = Command::new(&program[0]);
    command.args(&program[1..]).args(["serve", "--worker"]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
    let (reader, mut lines) = mpsc::channel(1);
    tokio::spawn(async move {
        let failure = match command.spawn() {
            Ok(worker) => attend(worker, &request, &reader).await,
            Err(cause) => Some(error("fault", &format!("cannot start the work: {cause}"))),
        };
        drop(place);
        if let Some(failure) = failure {
            let _ = reader.send(format!("{failure}\n")).await;
        }
    });
    Body::from_stream(stream::poll_fn(move |context| {
        lines.poll_recv(context).map(|line| line.map(Ok::<_, Infallible>))
    }))
}

/// Gives the last line, if the worker does not. Afterwards the worker is gone.
async fn attend(mut worker: Child, request: &Request, reader: &Sender<String>) -> Option<Value> {
    let time = request.timeout.unwrap_or(Duration::MAX).saturating_add(OVERTIME);
    let relayed = Box::pin(tokio::time::timeout(time, relay(&mut worker, request, reader)));
    let failure = match future::select(relayed, Box::pin(reader.closed())).await {
        future::Either::Left((Ok(Ok(failure)), _)) => failure,
        future::Either::Left((Ok(Err(cause)), _)) => {
            Some(error("fault", &format!("the work was lost: {cause}")))
        }
        future::Either::Left((Err(_), _)) => Some(error("budget", "out of time")),
        future::Either::Right(_) => None,
    };
    let _ = worker.kill().await;
    failure
}

async fn relay(worker: &mut Child, request: &Request, reader: &Sender<String>) -> io::Result<Option<Value>> {
    let (Some(input), Some(output)) = (&mut worker.stdin, &mut worker.stdout) else {
        return Err(io::ErrorKind::BrokenPipe.into());
    };
    input.write_all((serde_json::to_string(request)? + "\n").as_bytes()).await?;
    let mut output = BufReader::new(output.take(LONGEST_REPLY));
    loop {
        let mut line = Vec::new();
        output.read_until(b'\n', &mut line).await?;
        if !line.ends_with(b"\n") {
            let is_full = output.get_ref().limit() == 0;
            return if is_full {
                Ok(Some(error("limit", &long_reply())))
            } else {
                Err(io::ErrorKind::UnexpectedEof.into())
            };
        }
        let is_last = line.starts_with(b"{\"done\"") || line.starts_with(b"{\"error\"");
        if reader.send(String::from_utf8_lossy(&line).into_owned()).await.is_err() || is_last {
            return Ok(None);
        }
    }
}
