//! The file of a checkpoint. A lock on it keeps other runs out. A save writes a draft beside it, which
//! is locked in turn and then takes its place, so the file is always some save, whole.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Complaint, Error, Result};
use crate::request::Request;
use crate::run::{Checkpoint, Subject};

pub(super) struct Store {
    /// As the user wrote it, in backticks.
    pub name: String,
    target: PathBuf,
    draft: PathBuf,
    lock: Option<File>,
}

/// What the file held at its last save. A run may be using it.
///
/// # Errors
/// The file cannot be read, or is not a whole checkpoint.
pub fn read_checkpoint(path: &Path) -> Result<Checkpoint> {
    let name = format!("`{}`", path.display());
    let file = File::open(path).map_err(|error| Complaint::new(format!("cannot read {name}: {error}")))?;
    Checkpoint::read(file).map_err(|error| error.in_file(&name))
}

/// Whether the name still leads to the open file.
#[cfg_attr(not(unix), expect(unused_variables))]
fn leads_to(path: &Path, file: &File) -> io::Result<bool> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let own = file.metadata()?;
        Ok(fs::metadata(path).is_ok_and(|named| (named.dev(), named.ino()) == (own.dev(), own.ino())))
    }
    #[cfg(not(unix))]
    Ok(true)
}

/// Opens and locks whatever file has the name at that moment.
fn lock(path: &Path, creates: bool) -> io::Result<File> {
    loop {
        if fs::symlink_metadata(path).is_ok_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        let file = File::options().read(true).write(true).create(creates).truncate(false).open(path)?;
        // Any other error means a file system with no locks; clusters give ENOLCK, ENOSYS or 524 for that.
        if let Err(in_use @ TryLockError::WouldBlock) = file.try_lock() {
            return Err(in_use.into());
        }
        if leads_to(path, &file)? {
            return Ok(file);
        }
    }
}

/// Makes the file from `fresh`, unless it is there already for the same work.
///
/// # Errors
/// The file cannot be written, is in use, or is for other work.
pub fn reserve_checkpoint(path: &Path, fresh: Checkpoint) -> Result<()> {
    Store::open(path, fresh).map(drop)
}

/// Whether a run holds the lock on this checkpoint.
pub fn is_in_use(path: &Path) -> bool {
    lock(path, false).is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
}

impl Store {
    /// Takes the file for this run, and gives what it holds. If there is none, it is made from `fresh`.
    pub fn open(path: &Path, fresh: Checkpoint) -> Result<(Self, Checkpoint)> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let draft = [".".as_ref(), target.file_name().unwrap_or_default(), ".bezzel-draft".as_ref()];
        let draft = target.with_file_name(OsString::from_iter(draft));
        let mut store = Self { name: format!("`{}`", path.display()), target, draft, lock: None };
        loop {
            match lock(&store.target, false) {
                Ok(file) => {
                    let old = Checkpoint::read(&file).and_then(|old| Ok(adopt(old, &fresh)?));
                    let old = old.map_err(|error| error.in_file(&store.name))?;
                    store.lock = Some(file);
                    return Ok((store, old));
                }
                Err(error) if error.kind() == ErrorKind::NotFound => match store.write(&fresh) {
                    Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                    Err(error) => return Err(store.refusal(&error)),
                    Ok(()) => return Ok((store, fresh)),
                },
                Err(error) => return Err(store.refusal(&error)),
            }
        }
    }

    pub fn save(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        self.write(checkpoint).map_err(|error| self.refusal(&error))
    }

    fn write(&mut self, checkpoint: &Checkpoint) -> io::Result<()> {
        let draft = lock(&self.draft, true)?;
        let fill = || {
            match (&self.lock, fs::metadata(&self.target)) {
                // Another run has made the file meanwhile.
                (None, Ok(_)) => return Err(ErrorKind::AlreadyExists.into()),
                (Some(own), Ok(_)) if !leads_to(&self.target, own)? => {
                    return Err(io::Error::other("another file has taken its name"));
                }
                (_, Ok(old)) => draft.set_permissions(old.permissions())?,
                (_, Err(_)) => {}
            }
            draft.set_len(0)?;
            checkpoint.write(BufWriter::new(&draft))?;
            draft.sync_all()?;
            fs::rename(&self.draft, &self.target)
        };
        fill().inspect_err(|_| _ = fs::remove_file(&self.draft))?;
        self.lock = Some(draft);
        // If the new name is lost in a crash, the save before is still whole.
        let _ = File::open(self.target.with_file_name(".")).and_then(|folder| folder.sync_all());
        Ok(())
    }

    fn refusal(&self, error: &io::Error) -> Error {
        let name = &self.name;
        match error.kind() {
            ErrorKind::WouldBlock => Complaint::new(format!("{name} is in use by another run"))
                .mend("wait for it, or name another file"),
            _ => Complaint::new(format!("cannot write the checkpoint {name}: {error}")),
        }
        .into()
    }
}

/// Returns the old checkpoint, if it is for the work of `fresh`.
///
/// An earlier release may have saved work under a command that this version refuses, so that the user must
/// reword it. Such a checkpoint is accepted too, and takes the new words once all its saved work has matched.
fn adopt(old: Checkpoint, fresh: &Checkpoint) -> Result<Checkpoint, Complaint> {
    let is_alike =
        old.shard() == fresh.shard() && old.subject().words.first() == fresh.subject().words.first();
    match suits(&old, fresh) {
        Err(_) if is_alike && is_bad_input(&old.subject()) => Ok(old.restated(fresh.subject())),
        verdict => verdict.map(|()| old),
    }
}

/// Whether this version refuses the input, so that the request which made the checkpoint cannot go on with it.
fn is_bad_input(subject: &Subject) -> bool {
    let Ok(mut request) = Request::from_subject(subject, &[]) else { return false };
    (request.as_text, request.draws_squares) = (true, true);
    matches!(super::check(&request, true, Arc::new(|_| Ok(()))), Err(Error::Input(_)))
}

/// Checks that a checkpoint is for the same work as `fresh`.
///
/// # Errors
/// Its subject or its shard differs.
pub fn suits(old: &Checkpoint, fresh: &Checkpoint) -> Result<(), Complaint> {
    let (subject, own) = (old.subject(), fresh.subject());
    let cause = if subject.words != own.words {
        let words =
            subject.words.iter().filter(|word| *word != "--").map(|word| word.escape_debug().to_string());
        format!("the checkpoint is for another problem: {}", words.collect::<Vec<_>>().join(" "))
    } else if subject != own {
        "the checkpoint is for another problem: the board, the regions or the weights that were read differ"
            .into()
    } else if old.shard() != fresh.shard() {
        format!("the checkpoint is for shard {}, not {}", old.shard(), fresh.shard())
    } else {
        return Ok(());
    };
    Err(Complaint::new(cause).mend("name another file"))
}
