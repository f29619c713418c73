//! Why work cannot be recorded or run on a device.

use std::error::Error;

use vulkano::VulkanError;

/// A fault on the Vulkan side. Sizes and offsets are in bytes, and regions count from 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message shows what its fields mean")]
pub enum GpuError {
    /// The machine has no loader, no driver, or no device that can be used.
    #[error("Vulkan is not available: {cause}; install a Vulkan driver, or use the CPU")]
    #[non_exhaustive]
    Unavailable { cause: String },
    /// No device has this index.
    #[error("there is no Vulkan device {index}: the last one is {last}")]
    #[non_exhaustive]
    NoSuchDevice { index: usize, last: usize },
    /// The device was reset or removed. Nothing made on it can be used again.
    #[error("the Vulkan device was lost")]
    DeviceLost,
    /// A call failed, for example for lack of memory.
    #[error("Vulkan could not {action}: {cause}")]
    #[non_exhaustive]
    Failed { action: &'static str, cause: String },
    /// A batch or a buffer is past a limit of ours or of the device.
    #[error("{what} is {size}, past the limit of {limit}")]
    #[non_exhaustive]
    Limit { what: &'static str, size: u64, limit: u64 },
    /// A batch would keep the device busy for so long that its driver might reset it.
    #[error(
        "the batch could take {octaves} octaves of work, past the limit of {limit}; use fewer or \
         smaller regions"
    )]
    #[non_exhaustive]
    TooMuchWork { octaves: u64, limit: u64 },
    /// An object was made on another device than the producer.
    #[error("the {what} belongs to another device")]
    #[non_exhaustive]
    OtherDevice { what: &'static str },
    /// A buffer cannot be written by a shader.
    #[error("a buffer needs the usage STORAGE_BUFFER to be bound")]
    Usage,
    /// An offset or size is not aligned.
    #[error("{what} must be a multiple of {alignment} bytes, not {bytes}")]
    #[non_exhaustive]
    Alignment { what: &'static str, bytes: u64, alignment: u64 },
    /// A buffer, a chunk's capacity or the workspace has too little room.
    #[error("{what} has {bytes} bytes, but needs {needed}")]
    #[non_exhaustive]
    TooSmall { what: &'static str, bytes: u64, needed: u64 },
    /// Two regions of a batch would write the same bytes.
    #[error("regions {first} and {second} overlap in the output")]
    #[non_exhaustive]
    Overlap { first: usize, second: usize },
    /// The two bindings of a batch share bytes.
    #[error("the status buffer overlaps the output")]
    StatusOverlap,
    /// A raw workspace shares bytes with a binding of its batch.
    #[error("the workspace overlaps the output or the status buffer")]
    WorkspaceOverlap,
    /// A shader is not in the stack's artifact, and the shader compiler refuses its text.
    #[error("a shader cannot be compiled: {what}")]
    #[non_exhaustive]
    MissingShader { what: String },
    /// No barrier can follow the batch in this command buffer.
    #[error("the batch cannot be ordered before its readers: {cause}")]
    #[non_exhaustive]
    Unordered { cause: &'static str },
    /// The limit on live bindings is reached.
    #[error("all {limit} bindings are in use; drop one, or raise the limit")]
    #[non_exhaustive]
    TooManyBindings { limit: usize },
}

impl GpuError {
    pub(crate) fn check_limit(what: &'static str, size: u64, limit: u64) -> Result<(), Self> {
        if size <= limit { Ok(()) } else { Err(Self::Limit { what, size, limit }) }
    }

    pub(crate) fn check_room(what: &'static str, bytes: u64, needed: u64) -> Result<(), Self> {
        if bytes >= needed { Ok(()) } else { Err(Self::TooSmall { what, bytes, needed }) }
    }

    pub(crate) fn check_aligned(
        what: &'static str,
        bytes: u64,
        alignment: u64,
    ) -> Result<(), Self> {
        let error = Self::Alignment { what, bytes, alignment };
        if bytes.is_multiple_of(alignment) { Ok(()) } else { Err(error) }
    }
}

/// vulkano's outer errors say only that there is an inner one.
pub(crate) fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    error.source().map_or(error, root_cause)
}

/// Turns the error of a library call into ours.
pub(crate) trait During<T> {
    /// `action` completes "Vulkan could not".
    fn during(self, action: &'static str) -> Result<T, GpuError>;
}

impl<T, E: Error + 'static> During<T> for Result<T, E> {
    fn during(self, action: &'static str) -> Result<T, GpuError> {
        self.map_err(|error| match root_cause(&error) {
            cause if cause.downcast_ref() == Some(&VulkanError::DeviceLost) => GpuError::DeviceLost,
            cause => GpuError::Failed { action, cause: cause.to_string() },
        })
    }
}

#[cfg(test)]
mod tests {
    use vulkano::Validated;

    use super::*;

    #[test]
    fn a_lost_device_is_told_from_other_failures() {
        let fail = |error: VulkanError| Err::<(), _>(Validated::Error(error)).during("wait");
        assert_eq!(fail(VulkanError::DeviceLost), Err(GpuError::DeviceLost));
        let message = fail(VulkanError::OutOfDeviceMemory).unwrap_err().to_string();
        assert!(message.starts_with("Vulkan could not wait: ") && message.contains("memory"));
    }
}
