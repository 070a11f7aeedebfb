//! A program that runs commands within itself, as Python does. On its thread, what would be printed
//! goes to it instead.

use std::cell::RefCell;
use std::sync::Arc;

use bezzel::Budget;

use crate::views::Views;

#[allow(dead_code, reason = "only a host reads these")]
pub enum Message {
    /// A line of standard output, and the other forms of the answers in it.
    Answer(String, Vec<Views>),
    Remark(String),
    Warning(String),
}

pub trait Host: Send + Sync {
    /// The command runs under this budget.
    fn watch(&self, budget: Budget);
    /// Says whether more is wanted.
    fn hear(&self, message: Message) -> bool;
}

thread_local! {
    pub static HOST: RefCell<Option<Arc<dyn Host>>> = const { RefCell::new(None) };
    pub static ATTACHED: RefCell<Vec<Views>> = const { RefCell::new(Vec::new()) };
}

pub fn current() -> Option<Arc<dyn Host>> {
    HOST.with_borrow(Clone::clone)
}

/// Sends these along with the next line, if there is a host.
pub fn attach(views: impl FnOnce() -> Views) {
    if current().is_some() {
        let views = views();
        ATTACHED.with_borrow_mut(|attached| attached.push(views));
    }
}
