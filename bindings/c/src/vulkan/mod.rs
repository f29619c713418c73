//! Recording into an engine's own Vulkan command buffers.

pub mod batch;

use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::sync::{Mutex, PoisonError};

use noiseloom::vulkan::{WorkspaceSize, raw};

use crate::argument::{array, given, giving};
use crate::stack::NoiseloomStack;
use crate::status::{NoiseloomStatus, Result, free, guard};
use batch::{NoiseloomVkBatch, Target};

/// An engine's Vulkan device. It needs Vulkan 1.1, five storage buffers in a shader stage, and no
/// feature or extension.
#[repr(C)]
pub struct NoiseloomVkDevice {
    /// The loader's vkGetInstanceProcAddr, cast to PFN_vkVoidFunction.
    pub get_instance_proc_addr: Option<unsafe extern "C" fn()>,
    /// The VkInstance.
    pub instance: *mut c_void,
    /// The VkPhysicalDevice.
    pub physical_device: *mut c_void,
    /// The VkDevice.
    pub device: *mut c_void,
    /// The apiVersion that the instance was made with.
    pub api_version: u32,
    /// The names of the extensions that the device was made with.
    pub extensions: *const *const c_char,
    /// The length of `extensions`.
    pub extension_count: usize,
}

/// A part of an engine's buffer, which is bound to memory.
#[repr(C)]
pub struct NoiseloomVkBuffer {
    /// The VkBuffer.
    pub handle: u64,
    /// In bytes, and a multiple of 4 and of minStorageBufferOffsetAlignment.
    pub offset: u64,
    /// In bytes, and never VK_WHOLE_SIZE.
    pub size: u64,
}

impl NoiseloomVkBuffer {
    fn read(buffer: Option<&Self>) -> Result<raw::Buffer> {
        let &Self { handle, offset, size } = given(buffer, "buffer")?;
        Ok(raw::Buffer { handle, offset, size })
    }
}

/// What a device needs to run some batches.
#[repr(C)]
pub struct NoiseloomVkSupport {
    /// Enough for each of them, and for any batch of no more and no larger regions.
    pub workspace_bytes: u64,
    /// How many of the float controls that exactness relies on the device does not offer. Its bits
    /// may still be right, which `noiseloom verify` finds out.
    pub missing_float_controls: u32,
}

/// Records a stack's work on one device. It makes only pipelines, layouts and descriptor pools.
/// Free producers, workspaces and bindings after their command buffers have finished, and before
/// destroying the device.
pub struct NoiseloomVkProducer(raw::Producer);

/// The table and the scratch of a batch. Each frame in flight needs its own.
pub struct NoiseloomVkWorkspace(Mutex<raw::Workspace>);

/// A buffer that is bound as an output or as a status buffer.
pub struct NoiseloomVkBinding(raw::Binding);

/// The header lets any thread use any handle.
const _: fn(&NoiseloomStack, &NoiseloomVkProducer, &NoiseloomVkWorkspace, &NoiseloomVkBinding) =
    |stack, producer, workspace, binding| {
        let _: [&(dyn Send + Sync); 4] = [stack, producer, workspace, binding];
    };

fn number(handle: *mut c_void, name: &str) -> Result<u64> {
    Ok(given(NonNull::new(handle), name)?.as_ptr().expose_provenance() as u64)
}

/// A producer of a stack, whose own handle may then be freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_vk_producer_new(
    device: Option<&NoiseloomVkDevice>,
    stack: Option<&NoiseloomStack>,
    out: Option<&mut MaybeUninit<Box<NoiseloomVkProducer>>>,
) -> NoiseloomStatus {
    // SAFETY: the caller's promise.
    giving(out, || unsafe {
        let (device, stack) = (given(device, "device")?, NoiseloomStack::given(stack)?);
        let name = |&name: &*const c_char| {
            let name = given(NonNull::new(name.cast_mut()), "device.extensions[i]")?;
            Ok(CStr::from_ptr(name.as_ptr()))
        };
        let extensions = array(device.extensions, device.extension_count, "device.extensions")?;
        let extensions = extensions.iter().map(name).collect::<Result<Vec<_>>>()?;
        let device = raw::Device::new(
            given(device.get_instance_proc_addr, "device.get_instance_proc_addr")? as *const _,
            number(device.instance, "device.instance")?,
            number(device.physical_device, "device.physical_device")?,
            number(device.device, "device.device")?,
            device.api_version,
        );
        let producer = raw::Producer::new(&device.with_extensions(&extensions), stack)?;
        Ok(NoiseloomVkProducer(producer).into())
    })
}

/// A producer of another stack, which takes the same workspaces and bindings. A stack that differs
/// only in its seed, parameters or level of detail shares the shaders. Such a producer may be freed
/// once it has recorded, as long as the first one lives.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_vk_producer_with_stack(
    producer: Option<&NoiseloomVkProducer>,
    stack: Option<&NoiseloomStack>,
    out: Option<&mut MaybeUninit<Box<NoiseloomVkProducer>>>,
) -> NoiseloomStatus {
    giving(out, || {
        let NoiseloomVkProducer(producer) = given(producer, "producer")?;
        Ok(NoiseloomVkProducer(producer.with_stack(NoiseloomStack::given(stack)?)).into())
    })
}

/// Frees a producer.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_vk_producer_free(producer: Option<Box<NoiseloomVkProducer>>) {
    free(producer);
}

/// The size of a workspace that serves every batch, and the number of missing float controls.
///
/// # Safety
///
/// `batches` must be null or lead to `count` valid batches.
unsafe fn support(
    producer: &raw::Producer,
    batches: *const NoiseloomVkBatch,
    count: usize,
) -> Result<(WorkspaceSize, usize)> {
    // SAFETY: the caller's promise.
    unsafe {
        array(batches, count, "batches")?.iter().try_fold(Default::default(), |(size, _), batch| {
            let support = batch.support(producer)?;
            Ok((support.workspace.max(size), support.missing_float_controls.len()))
        })
    }
}

/// Checks the largest batches that you will record, and makes their pipelines.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_vk_support(
    producer: Option<&NoiseloomVkProducer>,
    batches: *const NoiseloomVkBatch,
    count: usize,
    out: Option<&mut MaybeUninit<NoiseloomVkSupport>>,
) -> NoiseloomStatus {
    giving(out, || {
        // SAFETY: the caller's promise.
        let (size, missing) = unsafe { support(&given(producer, "producer")?.0, batches, count) }?;
        Ok(NoiseloomVkSupport {
            workspace_bytes: size.bytes(),
            missing_float_controls: missing as u32,
        })
    })
}

/// A workspace for these batches, in a buffer of the bytes that noiseloom_vk_support gave for them.
/// It needs the usages STORAGE_BUFFER, TRANSFER_DST and INDIRECT_BUFFER.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_vk_workspace_new(
    producer: Option<&NoiseloomVkProducer>,
    buffer: Option<&NoiseloomVkBuffer>,
    batches: *const NoiseloomVkBatch,
    count: usize,
    out: Option<&mut MaybeUninit<Box<NoiseloomVkWorkspace>>>,
) -> NoiseloomStatus {
    // SAFETY: the caller's promise.
    giving(out, || unsafe {
        let (producer, buffer) =
            (&given(producer, "producer")?.0, NoiseloomVkBuffer::read(buffer)?);
        let workspace = producer.workspace(buffer, support(producer, batches, count)?.0)?;
        Ok(NoiseloomVkWorkspace(workspace.into()).into())
    })
}

/// Frees a workspace, but not its buffer.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_vk_workspace_free(workspace: Option<Box<NoiseloomVkWorkspace>>) {
    free(workspace);
}

/// Binds a buffer that has the usage STORAGE_BUFFER.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_vk_binding_new(
    producer: Option<&NoiseloomVkProducer>,
    buffer: Option<&NoiseloomVkBuffer>,
    out: Option<&mut MaybeUninit<Box<NoiseloomVkBinding>>>,
) -> NoiseloomStatus {
    giving(out, || {
        let (producer, buffer) =
            (&given(producer, "producer")?.0, NoiseloomVkBuffer::read(buffer)?);
        // SAFETY: the caller's promise.
        Ok(NoiseloomVkBinding(unsafe { producer.bind(buffer) }?).into())
    })
}

/// Frees a binding, but not its buffer.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_vk_binding_free(binding: Option<Box<NoiseloomVkBinding>>) {
    free(binding);
}

/// Records a batch into a VkCommandBuffer, outside a render pass, for a queue that can compute.
/// `status` may be NULL for fields and block ids.
///
/// It changes the bound compute pipeline, descriptor sets and push constants. The batch ends with a
/// barrier to every later read, on the queue and by the host. You order earlier use and later
/// writes of the bound buffers, and use of the workspace by another command buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_vk_record(
    producer: Option<&NoiseloomVkProducer>,
    commands: *mut c_void,
    workspace: Option<&NoiseloomVkWorkspace>,
    output: Option<&NoiseloomVkBinding>,
    status: Option<&NoiseloomVkBinding>,
    batch: Option<&NoiseloomVkBatch>,
) -> NoiseloomStatus {
    guard(|| {
        let (producer, batch) = (&given(producer, "producer")?.0, given(batch, "batch")?);
        let workspace = given(workspace, "workspace")?.0.lock();
        let target = Target {
            commands: number(commands, "commands")?,
            workspace: &mut workspace.unwrap_or_else(PoisonError::into_inner),
            output: &given(output, "output")?.0,
            status: status.map(|status| &status.0),
        };
        // SAFETY: the caller's promise.
        unsafe { batch.record(producer, target) }
    })
}
