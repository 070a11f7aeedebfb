//! NVIDIA's driver and compiler, which are loaded only when a GPU is asked for.

use std::ffi::CString;
use std::ops::Range;
use std::sync::Arc;

use cudarc::driver::sys::{CUdevice_attribute, CUresult};
use cudarc::driver::{
    CudaContext, CudaFunction, CudaSlice, CudaStream, DeviceRepr, DriverError, LaunchConfig, PushKernelArg,
};
use cudarc::nvrtc::sys::{nvrtcGetCUBIN, nvrtcGetCUBINSize};
use cudarc::nvrtc::{Ptx, result as nvrtc};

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

/// Machine code, since a driver refuses the PTX of an NVRTC that is newer than itself.
pub(super) fn compile(source: &str, architecture: &str) -> Result<Vec<u8>> {
    let refusal = |cause: String| {
        Complaint::new(format!("NVRTC cannot compile the kernel for {architecture}: {cause}"))
    };
    let source = CString::new(source).map_err(|error| refusal(error.to_string()))?;
    let program = nvrtc::create_program(&source, None).map_err(|error| refusal(error.to_string()))?;
    let options = [format!("--gpu-architecture={architecture}"), "--std=c++17".into()];
    // SAFETY: the program lives until it is destroyed here, and the buffer has the size that NVRTC names.
    unsafe {
        let code = nvrtc::compile_program(program, &options).and_then(|()| {
            let mut size = 0;
            nvrtcGetCUBINSize(program, &mut size).result()?;
            let mut code = vec![0u8; size];
            nvrtcGetCUBIN(program, code.as_mut_ptr().cast()).result().map(|()| code)
        });
        let log = nvrtc::get_program_log(program).unwrap_or_default();
        let log: String =
            log.into_iter().map(|byte| char::from(byte as u8)).take_while(|&c| c != '\0').collect();
        let _ = nvrtc::destroy_program(program);
        Ok(code.map_err(|error| refusal(format!("{error} {log}")))?)
    }
}

pub(super) fn processors(chart: &Chart) -> Result<Vec<Box<dyn Processor>>> {
    let start = |ordinal| {
        let context = CudaContext::new(ordinal).map_err(failed)?;
        let (major, minor) = context.compute_capability().map_err(failed)?;
        let code = Ptx::from_binary(compile(&chart.source(), &format!("sm_{major}{minor}"))?);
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
