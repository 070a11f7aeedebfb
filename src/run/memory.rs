//! Memory is leased before it is allocated, so that a run stops itself before the system does.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use sysinfo::{CGroupLimits, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::error::{Error, Result};

/// Any machine has this much, so small questions never ask the system.
const ALWAYS_FREE: u64 = 8 << 20;
/// What is taken to be free where the system cannot be asked, as in a browser: half of what 32 bits address.
const ASSUMED_FREE: u64 = 2 << 30;

/// The bytes allowed and the bytes on lease.
#[derive(Debug, Default)]
pub(super) struct MemoryAccount {
    asked: Option<u64>,
    free: OnceLock<u64>,
    leased: AtomicU64,
    pub peak: AtomicU64,
}

impl MemoryAccount {
    pub fn new(bytes: u64) -> Self {
        Self { asked: Some(bytes), ..Self::default() }
    }

    /// Unless a limit is asked for, a fifth of the free memory is left for all that is not leased.
    pub fn limit(&self) -> u64 {
        self.asked.unwrap_or_else(|| *self.free.get_or_init(|| (free_memory() / 5 * 4).max(ALWAYS_FREE)))
    }

    fn allows(&self, total: u64) -> bool {
        (self.asked.is_none() && total <= ALWAYS_FREE) || total <= self.limit()
    }

    pub fn restart_peak(&self) {
        self.peak.store(self.leased.load(Relaxed), Relaxed);
    }

    pub fn has_room(&self, bytes: u64) -> bool {
        self.allows(self.leased.load(Relaxed).saturating_add(bytes))
    }
}

/// What the system has to spare, and what the control groups round this process still allow.
fn free_memory() -> u64 {
    if !sysinfo::IS_SUPPORTED_SYSTEM {
        return ASSUMED_FREE;
    }
    let mut system = System::new();
    system.refresh_memory();
    let own = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    // A container may see only the root of the groups, and a Slurm job's limit is on one far inside.
    least_spare(system.available_memory(), own.into_iter().chain(system.cgroup_limits()))
}

/// A group's page cache can be reclaimed, so only its resident memory counts as taken.
fn least_spare(available: u64, groups: impl IntoIterator<Item = CGroupLimits>) -> u64 {
    groups.into_iter().map(|group| group.total_memory.saturating_sub(group.rss)).fold(available, u64::min)
}

/// A large table in huge pages takes fewer page faults, and fewer translations of addresses.
#[cfg(target_os = "linux")]
fn prefer_huge_pages(table: &mut [u64]) {
    let bytes = 2 << 20;
    let skipped = table.as_ptr().addr().wrapping_neg() % bytes / size_of::<u64>();
    if let Some(pages) = table.get_mut(skipped..).filter(|pages| size_of_val(*pages) >= bytes) {
        // SAFETY: the range lies in the table, and the advice changes none of its contents. A refusal does no harm.
        unsafe {
            libc::madvise(pages.as_mut_ptr().cast(), size_of_val(pages) / bytes * bytes, libc::MADV_HUGEPAGE)
        };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages(_: &mut [u64]) {}

/// Memory set aside until this is dropped.
#[derive(Debug)]
pub(crate) struct Lease {
    account: Arc<MemoryAccount>,
    bytes: u64,
}

impl Lease {
    pub(super) fn new(account: Arc<MemoryAccount>, bytes: usize) -> Result<Self> {
        let mut lease = Self { account, bytes: 0 };
        lease.grow(bytes)?;
        Ok(lease)
    }

    pub fn grow(&mut self, bytes: usize) -> Result<()> {
        let add = |leased: u64| leased.checked_add(bytes as u64).filter(|&total| self.account.allows(total));
        let before = self.account.leased.fetch_update(Relaxed, Relaxed, add).map_err(|_| self.exhausted())?;
        if bytes > 0 {
            self.account.peak.fetch_max(before + bytes as u64, Relaxed);
        }
        self.bytes += bytes as u64;
        Ok(())
    }

    /// Grows the lease to at least this size.
    pub fn cover(&mut self, bytes: usize) -> Result<()> {
        self.grow((bytes as u64).saturating_sub(self.bytes) as usize)
    }

    /// Empties a table and gives it room for `length` items. The lease must already cover the
    /// table's present capacity.
    pub fn refit<T>(&mut self, table: &mut Vec<T>, length: usize) -> Result<()> {
        table.clear();
        if length > table.capacity() {
            let length = length.saturating_add(length / 8);
            self.grow((length - table.capacity()).saturating_mul(size_of::<T>()))?;
            *table = Vec::new();
            table
                .try_reserve_exact(length)
                .map_err(|_| Error::OutOfMemory(self.account.leased.load(Relaxed)))?;
        }
        Ok(())
    }

    /// A table of `length` copies of `value`.
    pub fn table<T: Clone>(&mut self, length: usize, value: T) -> Result<Vec<T>> {
        self.grow(length.saturating_mul(size_of::<T>()))?;
        let mut table = Vec::new();
        table.try_reserve_exact(length).map_err(|_| Error::OutOfMemory(self.account.leased.load(Relaxed)))?;
        table.resize(length, value);
        Ok(table)
    }

    /// A table of `length` zeros, whose pages the system supplies only when some thread first writes them.
    pub fn zeros(&mut self, length: usize) -> Result<Vec<u64>> {
        self.grow(length.saturating_mul(size_of::<u64>()))?;
        let mut table = bytemuck::allocation::try_zeroed_vec(length)
            .map_err(|()| Error::OutOfMemory(self.account.leased.load(Relaxed)))?;
        prefer_huge_pages(&mut table);
        Ok(table)
    }

    fn exhausted(&self) -> Error {
        Error::OutOfMemory(self.account.limit())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.account.leased.fetch_sub(self.bytes, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_limit_holds_and_nothing_free_is_not_endless() {
        let group = |total_memory, rss| CGroupLimits { total_memory, rss, ..CGroupLimits::default() };
        assert_eq!(least_spare(900, [group(500, 100), group(800, 100)]), 400);
        assert_eq!(least_spare(300, [group(500, 100)]), 300);
        assert_eq!([least_spare(0, []), least_spare(900, [group(500, 600)])], [0, 0]);
    }
}
