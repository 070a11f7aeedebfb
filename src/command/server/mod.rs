//! The HTTP server behind the page. Each question is answered by a process of its own, and
//! the JSON passes through. To end the work, or to hold it to its limits, is then to end that process.

mod guard;
mod job;
mod page;
mod worker;

use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Router, middleware};
use bezzel::backend::{self, LONGEST_REQUEST};
use bezzel::{Budget, Complaint, Request};
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::failure::{Failure, Outcome};
use super::{program, terminal};
pub use worker::work;

/// A cancelled question frees its place within this time.
const QUEUEING: Duration = Duration::from_secs(2);
const LINES: [(header::HeaderName, &str); 1] = [(header::CONTENT_TYPE, "application/x-ndjson")];

struct Server {
    program: Vec<std::ffi::OsString>,
    /// Its fields for running say what one answer may take.
    limits: Request,
    places: Arc<Semaphore>,
}

/// Until the budget is cancelled.
pub fn serve(listener: TcpListener, limits: Request, jobs: usize, budget: &Budget) -> Outcome {
    let server = Server { program: program::words()?, limits, places: Semaphore::new(jobs).into() };
    let routes = Router::new()
        .route("/api/{command}", post(ask))
        .fallback(get(page::file))
        .layer(DefaultBodyLimit::max(LONGEST_REQUEST))
        .layer(middleware::from_fn(guard::guard))
        .with_state(Arc::new(server));
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Failure::Start)?;
    let serving = async {
        listener.set_nonblocking(true)?;
        tokio::spawn(axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).into_future());
        while budget.check().is_ok() {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        std::io::Result::Ok(())
    };
    Ok(runtime.block_on(serving).map_err(|error| Complaint::new(format!("cannot serve: {error}")))?)
}

impl Server {
    /// The request, under the server's limits.
    fn read(&self, command: &str, body: &[u8]) -> bezzel::Result<Request> {
        let request = backend::read(command, body)?;
        if self.limits.verbose {
            let words = request.command_line();
            terminal::remark(words.iter().map(|word| format!("{word:?}")).collect::<Vec<_>>().join(" "));
        }
        backend::under_limits(request, &self.limits)
    }
}

async fn ask(
    State(server): State<Arc<Server>>,
    Path(command): Path<String>,
    headers: HeaderMap,
    body: Result<Bytes, BytesRejection>,
) -> Response {
    // Another site cannot send this type without leave, which it does not get.
    if !headers.get(header::CONTENT_TYPE).is_some_and(|sort| sort.as_bytes().starts_with(b"application/json"))
    {
        return refuse(StatusCode::UNSUPPORTED_MEDIA_TYPE, "input", "the request is not `application/json`");
    }
    let Ok(body) = body else {
        let cause = format!("the request is broken, or longer than {} KiB", LONGEST_REQUEST >> 10);
        return refuse(StatusCode::PAYLOAD_TOO_LARGE, "limit", &cause);
    };
    let request = match server.read(&command, &body) {
        Ok(request) => request,
        Err(error) => {
            return (StatusCode::BAD_REQUEST, LINES, format!("{}\n", json!({ "error": error })))
                .into_response();
        }
    };
    match tokio::time::timeout(QUEUEING, Arc::clone(&server.places).acquire_owned()).await {
        Ok(Ok(place)) => (LINES, job::start(&server.program, request, place)).into_response(),
        _ => refuse(
            StatusCode::SERVICE_UNAVAILABLE,
            "busy",
            "the server is busy: cancel other work, or allow more with `bezzel serve --jobs`",
        ),
    }
}

/// The last line of a reply that fails.
fn error(sort: &str, cause: &str) -> Value {
    json!({ "error": { "sort": sort, "cause": cause } })
}

fn refuse(status: StatusCode, sort: &str, cause: &str) -> Response {
    (status, LINES, format!("{}\n", error(sort, cause))).into_response()
}
