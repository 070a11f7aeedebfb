//! What a run may spend, how far it has come, and how it is stopped.

mod budget;
mod crew;
mod memory;
mod team;

pub use budget::Budget;
pub(crate) use budget::Pulse;
pub(crate) use memory::Lease;
pub(crate) use team::Share;
