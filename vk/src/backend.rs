//! What the two ways of calling Vulkan have in common.

use std::fmt::Debug;
use std::ops::Range;
use std::sync::Arc;

use noiseloom_shader::spirv;

use crate::batch::{AREA_ALIGNMENT, MAX_OUTPUT_BYTES};
use crate::{FloatControls, GpuError, WorkspaceSize};

/// Our layouts on a device, reached through vulkano or through raw handles.
pub trait Backend: Debug {
    /// A compute pipeline.
    type Pipeline: Debug;

    /// What the device allows.
    fn limits(&self) -> Limits;

    /// The pipeline of one pass. `module` must be one of ours, for the device's float controls.
    fn pipeline(&self, module: &[u32]) -> Result<Arc<Self::Pipeline>, GpuError>;
}

/// A pipeline for each pass of one job.
pub type Pipelines<B = crate::Context> = Arc<[Arc<<B as Backend>::Pipeline>]>;

/// What a device allows.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most bytes that a shader sees of one buffer at a time. Ranges of this size can be bound
    /// end to end.
    pub storage_range: u64,
    offset_alignment: u64,
    /// What shaders can declare.
    pub float_controls: FloatControls,
    /// Whether the driver translates shaders to Metal.
    is_on_metal: bool,
}

impl Limits {
    pub(crate) fn new(
        max_range: u32,
        min_alignment: u64,
        float_controls: FloatControls,
        is_moltenvk: bool,
    ) -> Self {
        // Some drivers hold byte offsets in signed integers.
        let storage_range = u64::from(max_range).min(1 << 31) / AREA_ALIGNMENT * AREA_ALIGNMENT;
        // Before Vulkan 1.2 a driver need not give its name.
        let is_on_metal = is_moltenvk || cfg!(target_vendor = "apple");
        Self { storage_range, offset_alignment: min_alignment.max(4), float_controls, is_on_metal }
    }

    /// A compiled shader as this device must be given it.
    pub fn adapted(self, module: &[u32]) -> Vec<u32> {
        match self.is_on_metal {
            true => self.float_controls.declared_in(&spirv::fenced(module)),
            false => self.float_controls.declared_in(module),
        }
    }

    pub(crate) fn check_workspace(self, size: WorkspaceSize) -> Result<(), GpuError> {
        let largest = size.table.max(size.scratch);
        GpuError::check_limit("a part of the workspace in bytes", largest, self.storage_range)
    }

    /// Checks the place of a part of a buffer, and cuts it into storage ranges from its start.
    pub(crate) fn windows(self, offset: u64, size: u64) -> Result<Vec<Range<u64>>, GpuError> {
        GpuError::check_aligned("a bound buffer's offset", offset, self.offset_alignment)?;
        GpuError::check_limit("a bound buffer's size", size, MAX_OUTPUT_BYTES)?;
        GpuError::check_limit("a bound buffer's offset", offset, u64::MAX - size)?;
        let range = self.storage_range;
        let window = |window: u64| window * range..size.min((window + 1) * range);
        Ok((0..size.div_ceil(range)).map(window).collect())
    }
}
