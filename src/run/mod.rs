//! What a run may spend, how far it has come, how it is stopped, and what it keeps.

mod budget;
pub(crate) mod checkpoint;
pub(crate) mod clock;
mod device;
mod estimate;
mod memory;
mod pool;
mod reporter;
mod sum;
mod team;
mod trend;

pub use budget::Budget;
pub(crate) use budget::Poller;
pub(crate) use checkpoint::Split;
pub use checkpoint::{Checkpoint, Shard, Subject};
pub use device::Device;
pub use estimate::{Estimate, Forecast, NextTerm};
pub(crate) use memory::Lease;
pub(crate) use sum::{Share, Work};
pub(crate) use trend::Trend;
