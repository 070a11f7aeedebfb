//! The files of the page, which are part of the program.

use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use bezzel::backend::figures;
use include_dir::{Dir, include_dir};

use super::refuse;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/page");

pub async fn file(uri: Uri) -> Response {
    let name =
        Some(uri.path().trim_start_matches('/')).filter(|name| !name.is_empty()).unwrap_or("index.html");
    let text = match name {
        "figures.svg" => figures().ok(),
        _ => FILES.get_file(name).and_then(|file| file.contents_utf8()).map(String::from),
    };
    let sort = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        _ => "image/svg+xml",
    };
    match text {
        Some(text) => ([(header::CONTENT_TYPE, sort)], text).into_response(),
        None => refuse(StatusCode::NOT_FOUND, "input", "there is no such page"),
    }
}
