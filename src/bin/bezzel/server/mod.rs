//! The HTTP server behind the page. Each question is answered by a process of its own, which runs
//! the command's code. To end the work, or to hold it to its limits, is then to end that process.

mod guard;
mod job;
mod page;
mod request;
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
use bezzel::{Budget, Complaint};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use crate::failure::{Failure, Outcome};
use crate::program;
use request::Request;
pub use worker::work;

const LONGEST_REQUEST: usize = 256 << 10;
/// A cancelled question frees its place within this time.
const QUEUEING: Duration = Duration::from_secs(2);
const LINES: [(header::HeaderName, &str); 1] = [(header::CONTENT_TYPE, "application/x-ndjson")];

/// What one answer may take.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Limits {
    pub time: Duration,
    pub memory: u64,
}

struct Server {
    program: Vec<std::ffi::OsString>,
    limits: Limits,
    places: Arc<Semaphore>,
}

/// Until the budget is cancelled.
pub fn serve(listener: TcpListener, limits: Limits, jobs: usize, budget: &Budget) -> Outcome {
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
    let request = match Request::read(command, &body, server.limits) {
        Ok(request) => request,
        Err(cause) => return refuse(StatusCode::BAD_REQUEST, "input", &cause),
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
