//! Backtracking over the rows on NVIDIA GPUs, with a CUDA kernel that is compiled at run time for each
//! problem.
//!
//! The units are the same as on the CPU, so the two can share a checkpoint. One host thread feeds each GPU.
//! As a guard against faulty hardware, the first unit and some later ones are also counted on the CPU.

#[cfg_attr(not(feature = "gpu"), allow(dead_code))]
mod batch;
#[cfg(feature = "gpu")]
mod choice;
#[cfg_attr(not(feature = "gpu"), path = "absent.rs")]
mod cuda;
#[cfg_attr(not(feature = "gpu"), allow(dead_code))]
mod embedding;
#[cfg(feature = "gpu")]
mod installed;
#[cfg(feature = "gpu")]
mod nvrtc;
#[cfg(all(test, unix))]
mod tests;

use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use batch::{Batcher, Processor};
use embedding::Embedding;

use super::Rows;
use crate::algebra::Polynomial;
use crate::engine::Job;
use crate::error::{Error, Result};
use crate::run::clock::Instant;
use crate::run::{Budget, Device, Share};

/// The most levels of a task, where a level is a row that is to be filled. A block's stacks then fit 32 KiB
/// of shared memory.
const LEVELS: usize = 32;
/// A *seed* is one way to fill the first levels of a task, and is the work that a GPU thread takes at a time.
/// It fills at most so many levels, and leaves at least two.
const FIXED: usize = 3;
/// The number of threads in a block.
const BLOCK: u32 = 128;
/// Checking on the CPU takes about one part in so many of the time.
const CHECKING: u32 = 30;

static PYTHON_PATH: OnceLock<Vec<PathBuf>> = OnceLock::new();

impl Device {
    /// Gives the `sys.path` of the Python that this program runs in, where pip may have put NVRTC.
    /// Without this,
    /// the `python3` on the `PATH` is asked. Only the first call counts.
    pub fn set_python_path(folders: Vec<PathBuf>) {
        PYTHON_PATH.get_or_init(|| folders);
    }

    /// Checks that this machine has the device.
    ///
    /// # Errors
    /// A GPU is asked for, and there is none, or no driver, or no NVRTC that suits them.
    pub fn check(self) -> Result<()> {
        if self == Self::Gpu { cuda::require() } else { Ok(()) }
    }
}

pub(in crate::engine) struct OnGpus<'a> {
    rows: Rows<'a>,
    embedding: Embedding,
    threads: usize,
    idle: Mutex<Vec<Box<dyn Processor>>>,
}

impl<'a> OnGpus<'a> {
    pub fn new(rows: Rows<'a>, budget: &Budget) -> Result<Self> {
        let embedding = Embedding::of(&rows, budget)?;
        let processors = cuda::processors(&embedding)?;
        budget.remark(|| {
            let (gpus, slopes, reach) = (processors.len(), embedding.slopes.len(), embedding.reach);
            format!("GPUs: {gpus}; a kernel with {slopes} slopes in registers, and a table that reaches {reach} rows")
        });
        Ok(Self::on(rows, embedding, processors))
    }

    fn on(rows: Rows<'a>, embedding: Embedding, processors: Vec<Box<dyn Processor>>) -> Self {
        Self { rows, embedding, threads: processors.len(), idle: Mutex::new(processors) }
    }

    /// One unit's sum from the GPU, or an error if the CPU disagrees.
    fn checked(&self, unit: usize, batcher: &mut Batcher, budget: &Budget) -> Result<Polynomial> {
        batcher.add(unit)?;
        let sum = batcher.take()?;
        let expected = self.rows.sum(&mut std::iter::once(unit), budget, &mut Share::new(budget, 0.0))?;
        if sum == expected {
            return Ok(sum);
        }
        Err(Error::Disagreement(format!(
            "in unit {unit} the GPU counts {} placements and the CPU {}",
            sum.total(),
            expected.total()
        )))
    }
}

impl Job for OnGpus<'_> {
    fn units(&self) -> usize {
        self.rows.units()
    }

    fn threads(&self) -> Option<usize> {
        Some(self.threads)
    }

    fn marks(&self) -> Vec<u64> {
        self.rows.marks()
    }

    fn sum(
        &self,
        units: &mut dyn Iterator<Item = usize>,
        budget: &Budget,
        share: &mut Share,
    ) -> Result<Polynomial> {
        let processor = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut processor = processor.expect("each thread has a processor");
        let mut batcher = Batcher::new(&self.rows, &self.embedding, &mut *processor, budget);
        let (start, mut checking, mut sum) = (Instant::now(), Duration::ZERO, Polynomial::ZERO);
        while let Some(unit) = units.next() {
            if CHECKING * checking <= start.elapsed() {
                let begun = Instant::now();
                let checked = self.checked(unit, &mut batcher, budget);
                if matches!(checked, Err(Error::Disagreement(_))) {
                    share.record_device_check(true);
                }
                sum.add(checked?);
                checking += begun.elapsed();
            } else {
                batcher.add(unit)?;
                while !batcher.is_full()
                    && let Some(unit) = units.next()
                {
                    batcher.add(unit)?;
                }
                sum.add(batcher.take()?);
                share.record_device_check(false);
            }
            share.add_finished(|| Ok(std::mem::take(&mut sum)))?;
        }
        Ok(sum)
    }
}
