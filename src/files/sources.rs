//! Finds what the text of a board, of its regions or of published terms means: that text itself, a file, or standard input.

use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Read};
use std::path::{Path, PathBuf};

use crate::error::{Complaint, Error, Result};
use crate::read::Setup;
use crate::request::{Event, Listener, Request, Source};

/// What the board, the regions and the published terms would name if they were files.
pub(super) fn paths(request: &Request) -> Vec<PathBuf> {
    let path = |source: &Source| match source {
        Source::Typed(text) => Some(text.strip_prefix("file:").unwrap_or(text).into()),
        Source::File(path) => Some(path.clone()),
        Source::Contents { .. } => None,
    };
    request
        .board
        .iter()
        .chain(&request.regions)
        .chain(&request.weights)
        .chain(&request.against)
        .filter_map(path)
        .collect()
}

fn is_absent(name: &str) -> bool {
    fs::metadata(name).is_err_and(|error| error.kind() == ErrorKind::NotFound)
}

/// Whether [`load`] might read anything, or refuse the request.
pub(super) fn may_name_files(request: &Request) -> bool {
    let may_name_file = |source: &Option<Source>, is_file: fn(&str) -> bool| match source {
        Some(Source::Typed(text)) => text == "-" || text.starts_with("file:") || is_file(text),
        Some(Source::File(_)) => true,
        Some(Source::Contents { .. }) | None => false,
    };
    may_name_file(&request.board, |text| !is_absent(text))
        || may_name_file(&request.regions, names_regions_file)
        || may_name_file(&request.weights, names_weights_file)
        || may_name_file(&request.against, names_terms_file)
}

/// Puts the contents of each file in the place of its name.
pub(super) fn load(request: &mut Request, listener: &dyn Listener) -> Result<()> {
    let legend = request.legend.join(",");
    // A mistyped name is left to `explain_refusal`, so that a board in text is parsed only once.
    let board_is_file =
        |text: &str| if is_absent(text) { Ok(false) } else { names_board_file(text, &legend) };
    load_one("board", &mut request.board, listener, &board_is_file)?;
    load_one("regions", &mut request.regions, listener, &|text| Ok(names_regions_file(text)))?;
    load_one("weights", &mut request.weights, listener, &|text| Ok(names_weights_file(text)))?;
    load_terms(request, listener)
}

/// Reads the file that `against` names.
pub(super) fn load_terms(request: &mut Request, listener: &dyn Listener) -> Result<()> {
    load_one("against", &mut request.against, listener, &|text| Ok(names_terms_file(text)))
}

/// What a message calls the contents of this field's file.
fn contents_of(field: &'static str) -> &'static str {
    if field == "against" { "terms" } else { field }
}

fn load_one(
    field: &'static str,
    source: &mut Option<Source>,
    listener: &dyn Listener,
    is_file: &dyn Fn(&str) -> Result<bool>,
) -> Result<()> {
    let contents = match source {
        Some(Source::File(path)) => read_file(path, field),
        Some(Source::Typed(text)) if text == "-" => {
            if io::stdin().is_terminal() {
                let remark =
                    format!("reading the {} from standard input; end with Ctrl-D", contents_of(field));
                let _ = listener.hear(Event::Remark(remark.into()));
            }
            decode(&mut io::stdin(), "standard input".into(), field)
        }
        Some(Source::Typed(text)) => match text.strip_prefix("file:") {
            Some(path) => read_file(path.as_ref(), field),
            None if is_file(text).map_err(|error| error.about(field))? => read_file(text.as_ref(), field),
            None => return Ok(()),
        },
        Some(Source::Contents { .. }) | None => return Ok(()),
    };
    *source = Some(contents.map_err(|error| error.about(field))?);
    Ok(())
}

/// Whether the text is the name of a file, and not a board, well formed or not.
fn names_board_file(text: &str, legend: &str) -> Result<bool> {
    let path = Path::new(text);
    if text.starts_with("rows:") || text.starts_with("fen:") {
        return Ok(false);
    }
    match Setup::parse_with_legend(text, legend) {
        Ok(_) if path.is_file() => Err(Complaint::new(format!("`{text}` is both a board and a file"))
            .at(text, 0..text.len())
            .mend(format!("write `file:{text}` for the file; `rows:` or `fen:` forces a drawing"))
            .into()),
        Ok(_) => Ok(false),
        // Pipes and devices count as files here, so that `<(command)` works.
        Err(_) if path.exists() && !path.is_dir() => Ok(true),
        Err(_) => Ok(!(Setup::resembles(text) || !legend.is_empty() && text.contains('/'))),
    }
}

/// A name with an extension is a file, whether or not it is there.
fn names_regions_file(text: &str) -> bool {
    let path = Path::new(text);
    path.exists() && !path.is_dir()
        || [".txt", ".csv", ".tsv", ".tex"].iter().any(|extension| text.ends_with(extension))
}

/// A matrix that is typed has a line end, a bracket, or no letter. Anything else is the name of a file.
fn names_weights_file(text: &str) -> bool {
    let is_typed = text.contains(['\n', '[', '{', '(', ',']) || !text.contains(char::is_alphabetic);
    !is_typed || Path::new(text).is_file()
}

/// Terms that are typed have a line end, or commas and no letter. Anything else is the name of a file.
fn names_terms_file(text: &str) -> bool {
    let is_typed = text.contains('\n') || text.contains(',') && !text.contains(char::is_alphabetic);
    !is_typed || Path::new(text).is_file()
}

/// A board that is refused may have been meant as the name of a file, which is not there.
pub(super) fn explain_refusal(request: &Request, error: Error) -> Error {
    match &request.board {
        Some(Source::Typed(text))
            if matches!(error.complaint().field, Some("board" | "legend"))
                && names_board_file(text, &request.legend.join(",")) == Ok(true) =>
        {
            let name = text.escape_debug().to_string();
            Complaint::new(format!("`{name}` is neither a board nor a file"))
                .about("board")
                .at(&name, 0..name.len())
                .mend("write a size such as 8x8, rows joined by `/`, `rows:` and one row, or the path of a file")
                .into()
        }
        _ => error,
    }
}

fn read_file(path: &Path, field: &'static str) -> Result<Source> {
    let name = format!("`{}`", path.display());
    decode(&mut File::open(path).map_err(|error| unreadable(&name, &error, field))?, name, field)
}

fn decode(reader: &mut dyn Read, name: String, field: &'static str) -> Result<Source> {
    let save = || format!("save the {} as UTF-8", contents_of(field));
    let mut bytes = Vec::new();
    let limit = Setup::LONGEST_TEXT;
    reader
        .take(limit as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| unreadable(&name, &error, field))?;
    if bytes.len() > limit {
        let complaint = Complaint::new(format!("{name} is too large"));
        return Err(complaint.mend(format!("the limit is {} MiB", limit >> 20)).past_limit());
    }
    // A byte-order mark overrides the encoding.
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        let complaint =
            Complaint::new(format!("{name} has a NUL byte, as UTF-16 without a byte-order mark has"));
        return Err(complaint.mend(save()).into());
    }
    if is_malformed {
        let line =
            1 + text.chars().take_while(|&c| c != char::REPLACEMENT_CHARACTER).filter(|&c| c == '\n').count();
        let complaint = Complaint::new(format!("line {line} of {name} is not {} text", encoding.name()));
        return Err(complaint.mend(save()).into());
    }
    Ok(Source::Contents { text: text.into_owned(), name: Some(name) })
}

fn unreadable(name: &str, error: &io::Error, field: &'static str) -> Complaint {
    let complaint = Complaint::new(format!("cannot read {name}: {error}"));
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::IsADirectory => {
            let wanted = match field {
                "against" => "terms, or type them with commas between them",
                "weights" => "weights",
                _ => "a drawing",
            };
            complaint.mend(format!("give the path of a file with {wanted}"))
        }
        _ => complaint,
    }
}
