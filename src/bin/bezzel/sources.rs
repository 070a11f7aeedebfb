//! The texts that a command reads from files and from standard input. A command that is sealed reads
//! neither: it has only the texts that it was handed.

use std::cell::RefCell;
use std::collections::BTreeMap;

/// Each text under the flag or operand that named it.
pub type Texts = BTreeMap<String, String>;

thread_local! {
    static SOURCES: RefCell<(Texts, bool)> = RefCell::default();
}

/// Forgets what the last command on this thread read.
#[allow(dead_code, reason = "only a host runs several commands")]
pub fn open() {
    SOURCES.take();
}

pub fn seal(texts: Texts) {
    SOURCES.set((texts, true));
}

pub fn are_sealed() -> bool {
    SOURCES.with_borrow(|&(_, is_sealed)| is_sealed)
}

pub fn keep(name: &str, text: &str) {
    SOURCES.with_borrow_mut(|(texts, _)| texts.insert(name.to_owned(), text.to_owned()));
}

pub fn kept(name: &str) -> Option<String> {
    SOURCES.with_borrow(|(texts, _)| texts.get(name).cloned())
}

pub fn texts() -> Texts {
    SOURCES.with_borrow(|(texts, _)| texts.clone())
}
