//! The file that `-o` names. It is checked before the work, and then written whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bezzel::{Budget, Complaint, Error, Picture, Result};
use tempfile::{Builder, TempPath};

type Encoder = fn(&Picture) -> Result<Vec<u8>>;

const FORMATS: &[(&str, Encoder)] = &[
    ("svg", |picture| Ok(picture.svg().into_bytes())),
    #[cfg(feature = "png")]
    ("png", Picture::png),
    ("tex", |picture| picture.latex().map(String::into_bytes)),
];

/// The temporary file, while there is one. Dropping it removes the file.
static DRAFT: Mutex<Option<TempPath>> = Mutex::new(None);

fn draft() -> MutexGuard<'static, Option<TempPath>> {
    DRAFT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes any half-written file, and lets no other begin. For the moment before the process exits.
pub fn abandon() {
    let mut draft = draft();
    *draft = None;
    std::mem::forget(draft);
}

/// A place where a picture can be written.
pub struct Output {
    /// As the user wrote it.
    name: PathBuf,
    /// With any link followed.
    target: PathBuf,
    encode: Encoder,
}

impl Output {
    /// Checks that the extension names a format and that the file can be made.
    pub fn prepare(name: &Path) -> Result<Self> {
        let extension = name.extension().unwrap_or_default();
        let Some(&(_, encode)) = FORMATS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known))
        else {
            let known: Vec<_> = FORMATS.iter().map(|(known, _)| format!(".{known}")).collect();
            let cause = format!("the name `{}` does not end in a known format", name.display());
            return Err(Complaint::new(cause).mend(format!("end it in one of {}", known.join(", "))).into());
        };
        let target = fs::canonicalize(name).unwrap_or_else(|_| name.to_owned());
        let output = Self { name: name.to_owned(), target, encode };
        let probe = output.check_target().and_then(|()| output.begin().map(drop));
        *draft() = None;
        probe.map_err(|error| output.unwritable(&error))?;
        Ok(output)
    }

    /// Writes the picture, unless the run is stopped first.
    pub fn write(&self, picture: &Picture, budget: &Budget) -> Result<()> {
        let bytes = (self.encode)(picture)?;
        budget.check()?;
        let written = self.replace(&bytes);
        *draft() = None;
        written.map_err(|error| self.unwritable(&error))
    }

    /// Renaming would replace a pipe or a read-only file without a word.
    fn check_target(&self) -> io::Result<()> {
        let names_folder = self.name.to_string_lossy().ends_with(std::path::is_separator);
        match fs::metadata(&self.target) {
            Ok(old) if old.is_file() => File::options().write(true).open(&self.target).map(drop),
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            Err(_) if !names_folder => Ok(()),
            _ => Err(io::Error::other("it is not a regular file")),
        }
    }

    /// Makes the draft beside the target, so that renaming it stays on one file system.
    fn begin(&self) -> io::Result<File> {
        let folder = self.target.parent().unwrap_or(Path::new(""));
        let mut draft = draft();
        let made = Builder::new().prefix(".bezzel-").make_in(folder, |path| File::create_new(path))?;
        let (file, path) = made.into_parts();
        *draft = Some(path);
        Ok(file)
    }

    fn replace(&self, bytes: &[u8]) -> io::Result<()> {
        let mut file = self.begin()?;
        if let Ok(old) = fs::metadata(&self.target) {
            file.set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.sync_all()?;
        drop(file);
        let mut draft = draft();
        Ok(draft.take().ok_or(ErrorKind::Interrupted)?.persist(&self.target)?)
    }

    fn unwritable(&self, error: &io::Error) -> Error {
        let complaint = Complaint::new(format!("cannot write `{}`: {error}", self.name.display()));
        match error.kind() {
            ErrorKind::NotFound => complaint.mend("make the folder first"),
            _ => complaint.mend("name another file"),
        }
        .into()
    }
}
