//! NVIDIA's driver and compiler, which are loaded only when a GPU is asked for.

use std::ops::Range;
use std::sync::Arc;

use cudarc::driver::sys::{CUdevice_attribute, CUresult};
use cudarc::driver::{
    CudaContext, CudaFunction, CudaSlice, CudaStream, DeviceRepr, DriverError, LaunchConfig, PushKernelArg,
};
use cudarc::nvrtc::{CompileError, CompileOptions, Ptx, compile_ptx_with_opts};

use super::feeder::{Batch, Level, Task};
use super::{BLOCK, Chart, Processor};
use crate::error::{Complaint, Error, Result};

// SAFETY: whole numbers in the layout of C, with no padding.
unsafe impl DeviceRepr for Task {}
// SAFETY: the same.
unsafe impl DeviceRepr for Level {}

fn failed(error: DriverError) -> Error {
    Complaint::new(format!("the GPU has failed: {error}")).mend("go on with `--device cpu`").into()
}

/// How many GPUs there are, if any can be used. cudarc panics on a library that is missing.
pub(super) fn number() -> Result<usize> {
    // SAFETY: these load NVIDIA's libraries by name, which is all that their start-up asks.
    let (has_driver, has_nvrtc) =
        unsafe { (cudarc::driver::sys::is_culib_present(), cudarc::nvrtc::sys::is_culib_present()) };
    let missing = match (has_driver, has_nvrtc) {
        (false, false) => "NVIDIA's driver (libcuda) and NVRTC (libnvrtc) are missing",
        (false, true) => "NVIDIA's driver (libcuda) is missing",
        (true, false) => "NVRTC (libnvrtc) is missing",
        (true, true) => match CudaContext::device_count() {
            Ok(..=0) | Err(DriverError(CUresult::CUDA_ERROR_NO_DEVICE)) => "the driver finds none",
            number => return number.map(|number| number as usize).map_err(failed),
        },
    };
    Err(Complaint::new(format!("cannot use a GPU: {missing}")).mend("leave `--device gpu` out").into())
}

pub(super) fn compile(source: &str, architecture: &str) -> Result<Ptx> {
    let options = vec![format!("--gpu-architecture={architecture}"), "--std=c++17".into()];
    compile_ptx_with_opts(source, CompileOptions { options, ..CompileOptions::default() }).map_err(|error| {
        let cause = match error {
            CompileError::CompileError { log, .. } => log.to_string_lossy().into_owned(),
            other => other.to_string(),
        };
        Complaint::new(format!("NVRTC cannot compile the kernel for {architecture}: {cause}")).into()
    })
}

pub(super) fn processors(chart: &Chart) -> Result<Vec<Box<dyn Processor>>> {
    let start = |ordinal| {
        let context = CudaContext::new(ordinal).map_err(failed)?;
        let (major, minor) = context.compute_capability().map_err(failed)?;
        let code = compile(&chart.source(), &format!("compute_{major}{minor}"))?;
        Ok(Box::new(Gpu::new(&context, code, chart).map_err(failed)?) as Box<dyn Processor>)
    };
    (0..number()?).map(start).collect()
}

struct Gpu {
    stream: Arc<CudaStream>,
    kernel: CudaFunction,
    spared: CudaSlice<u64>,
    /// As many as are resident at once.
    blocks: u32,
}

impl Gpu {
    fn new(context: &Arc<CudaContext>, code: Ptx, chart: &Chart) -> Result<Self, DriverError> {
        let (stream, kernel) = (context.default_stream(), context.load_module(code)?.load_function("fill")?);
        let processors =
            context.attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)? as u32;
        let blocks =
            processors * kernel.occupancy_max_active_blocks_per_multiprocessor(BLOCK, 0, None)?.max(1);
        Ok(Self { spared: stream.clone_htod(&chart.spared)?, stream, kernel, blocks })
    }

    fn launch(&self, batch: &Batch, seeds: Range<u64>) -> Result<Vec<u64>, DriverError> {
        let (stream, number) = (&self.stream, batch.tasks.len() as u64);
        let (tasks, levels) = (stream.clone_htod(&batch.tasks)?, stream.clone_htod(&batch.levels)?);
        let (mut next, mut counts) =
            (stream.clone_htod(&[seeds.start])?, stream.alloc_zeros::<u64>(batch.tasks.len())?);
        let mut launch = stream.launch_builder(&self.kernel);
        launch
            .arg(&tasks)
            .arg(&number)
            .arg(&levels)
            .arg(&self.spared)
            .arg(&mut next)
            .arg(&seeds.end)
            .arg(&mut counts);
        let shape =
            LaunchConfig { grid_dim: (self.blocks, 1, 1), block_dim: (BLOCK, 1, 1), shared_mem_bytes: 0 };
        // SAFETY: these are the kernel's parameters in order, and a batch keeps within the chart that it was compiled for.
        unsafe { launch.launch(shape) }?;
        let counts = stream.clone_dtoh(&counts)?;
        stream.synchronize().map(|()| counts)
    }
}

impl Processor for Gpu {
    fn fill(&mut self, batch: &Batch, seeds: Range<u64>) -> Result<Vec<u64>> {
        self.launch(batch, seeds).map_err(failed)
    }
}
