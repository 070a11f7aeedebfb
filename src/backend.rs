//! What the page's two back ends share: the server of `bezzel serve`, and the WebAssembly of the static site.

use crate::draw::Picture;
use crate::error::{Complaint, Result};
use crate::read::Setup;
use crate::request::{Field, Request, Role};

/// The most bytes in the body of a request.
pub const LONGEST_REQUEST: usize = 256 << 10;
/// The most bytes in all the lines of a reply.
pub const LONGEST_REPLY: u64 = 32 << 20;

/// Why a reply stops at [`LONGEST_REPLY`].
pub fn long_reply() -> String {
    format!("the answer is longer than the page's {} MiB", LONGEST_REPLY >> 20)
}

/// A client's request, from its command and a JSON object of its fields.
///
/// # Errors
/// The request cannot be read, or one of its fields would name a file or lift a limit.
pub fn read(command: &str, body: &[u8]) -> Result<Request> {
    let fields = serde_json::from_slice(body)
        .map_err(|error| Complaint::new(format!("the request is not a JSON object: {error}")))?;
    let request = Request::from_fields(command.parse()?, fields)?;
    if let Some(running) = request.given_fields().find(|given| given.role == Role::Running) {
        let complaint = Complaint::new(format!("the server does not take the field `{}`", running.name));
        return Err(complaint.about(running.name).into());
    }
    Ok(request)
}

/// A client's request as it is run: with the threads, memory and timeout of `limits`, for a reply in JSON.
pub fn under_limits(mut request: Request, limits: &Request) -> Result<Request> {
    (request.threads, request.memory, request.timeout) = (limits.threads, limits.memory, limits.timeout);
    (request.as_text, request.draws_squares) = (false, true);
    // The reply is JSON, so a field that asks for another format is refused.
    request.json = Field::named("json")?.check(request.command).is_ok();
    Ok(request)
}

/// The file `figures.svg`: a diagram with every piece, from which the page takes their outlines.
pub fn figures() -> Result<String> {
    let position = Setup::parse("kqrbnp/6/KQRBNP")?.coloured().position(None)?.problem()?;
    Ok(Picture::sheet([position.start()])?.svg())
}
