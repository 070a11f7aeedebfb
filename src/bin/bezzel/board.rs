//! Finds the board that an argument means: the text itself, a file or standard input.

use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Read};
use std::path::Path;

use bezzel::{Complaint, Error, Result, Setup};

use crate::terminal;

pub fn read(argument: &Path) -> Result<Setup> {
    let Some(text) = argument.to_str() else { return from_file(argument) };
    if text == "-" {
        if io::stdin().is_terminal() {
            terminal::remark("reading the board from standard input; end it with Ctrl-D");
        }
        return from_reader(io::stdin(), "standard input");
    }
    if let Some(path) = text.strip_prefix("file:") {
        return from_file(Path::new(path));
    }
    let parsed = Setup::parse(text);
    if text.starts_with("rows:") || text.starts_with("fen:") {
        return parsed;
    }
    match parsed {
        Ok(_) if argument.is_file() => Err(Complaint::new(format!("`{text}` is both a board and a file"))
            .at(text, 0..text.len())
            .mend(format!("write `file:{text}` for the file; `rows:` or `fen:` forces a drawing"))
            .into()),
        Ok(setup) => Ok(setup),
        // Pipes and devices count as files here, so that `<(command)` works.
        Err(_) if argument.exists() && !argument.is_dir() => from_file(argument),
        Err(error) if Setup::resembles(text) => Err(error),
        Err(_) if argument.try_exists().is_ok_and(|exists| !exists) => {
            let name = text.escape_debug().to_string();
            Err(Complaint::new(format!("`{name}` is neither a board nor a file"))
                .at(&name, 0..name.len())
                .mend("write a size such as 8x8, rows joined by `/`, `rows:` and one row, or the path of a file")
                .into())
        }
        Err(_) => from_file(argument),
    }
}

fn from_file(path: &Path) -> Result<Setup> {
    let name = format!("`{}`", path.display());
    from_reader(File::open(path).map_err(|error| unreadable(&name, &error))?, &name)
}

fn from_reader(reader: impl Read, name: &str) -> Result<Setup> {
    let mut bytes = Vec::new();
    let limit = Setup::LONGEST_TEXT;
    reader.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(|error| unreadable(name, &error))?;
    if bytes.len() > limit {
        let complaint = Complaint::new(format!("{name} is too large"));
        return Err(complaint.mend(format!("the limit is {} MiB", limit >> 20)).past_limit());
    }
    let text = str::from_utf8(&bytes).map_err(|error| {
        let line = 1 + bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
        Complaint::new(format!("line {line} of {name} is not UTF-8 text")).mend("save the board as UTF-8")
    })?;
    Setup::from_drawing(text).map_err(|mut error| {
        if let Error::Input(complaint) | Error::Limit(complaint) = &mut error {
            complaint.cause = format!("{name}: {}", complaint.cause);
        }
        error
    })
}

fn unreadable(name: &str, error: &io::Error) -> Complaint {
    let complaint = Complaint::new(format!("cannot read {name}: {error}"));
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::IsADirectory => {
            complaint.mend("give the path of a file with a drawn board")
        }
        _ => complaint,
    }
}
