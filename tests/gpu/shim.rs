//! A loader that forwards to the real one, but can fail calls, pose as other hardware, and tell
//! what was recorded. It serves the thread that made it.

#![expect(unsafe_code, reason = "it stands in for a driver")]

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{CStr, CString, c_char, c_void};
use std::mem::{transmute, transmute_copy};
use std::sync::Arc;

use ash::vk;
use noiseloom::vulkan::vulkano::VulkanLibrary;
use noiseloom::vulkan::vulkano::library::Loader;

/// How the driver behaves, and what it has seen.
#[derive(Default)]
pub struct Driver {
    /// The result for a call that can fail, given how many such calls came before it.
    pub fault: Option<Box<dyn Fn(usize) -> Option<vk::Result>>>,
    /// The calls that could have failed.
    pub calls: Vec<&'static str>,
    /// After this many submissions, the rest report success and do nothing.
    pub submissions_left: Option<usize>,
    /// Whether to report the least limits that Vulkan allows, but five storage buffers.
    pub has_least_limits: bool,
    /// Whether to tie the rounding of all widths, and then whether that of 64 bits can be chosen.
    pub tied_rounding: Option<bool>,
    /// Whether to give MoltenVK's name.
    pub is_moltenvk: bool,
    /// Every shader that was made.
    pub shaders: Vec<Vec<u32>>,
    /// Gives the device two types of memory: one that the host cannot see, and then this.
    pub host_memory: Option<vk::MemoryPropertyFlags>,
    /// The size and type of each allocation.
    pub allocations: Vec<(u64, u32)>,
    pub commands: Vec<Command>,
    real: HashMap<CString, unsafe extern "system" fn()>,
}

/// Stages and accesses.
pub type Scope = (vk::PipelineStageFlags, vk::AccessFlags);

/// What was recorded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Barrier(Scope, Scope),
    Update,
    Dispatch,
    DispatchIndirect,
    Copy,
    Fill,
}

thread_local! {
    static DRIVER: RefCell<Driver> = RefCell::default();
}

pub fn driver<T>(access: impl FnOnce(&mut Driver) -> T) -> T {
    DRIVER.with_borrow_mut(access)
}

/// Makes calls fail from now on, and counts them afresh.
pub fn inject(fault: impl Fn(usize) -> Option<vk::Result> + 'static) {
    driver(|driver| {
        driver.fault = Some(Box::new(fault));
        driver.calls.clear();
    });
}

struct Shim {
    /// Keeps the real loader open.
    _entry: ash::Entry,
}

// SAFETY: every function that it gives has the signature of the one that was asked for.
unsafe impl Loader for Shim {
    unsafe fn get_instance_proc_addr(
        &self,
        instance: vk::Instance,
        name: *const c_char,
    ) -> vk::PFN_vkVoidFunction {
        // SAFETY: the caller's promise.
        unsafe { get_instance_proc_addr(instance, name) }
    }
}

pub fn library() -> Arc<VulkanLibrary> {
    // SAFETY: this is the system's loader, and a function pointer stays one.
    let (entry, real) = unsafe {
        let entry = ash::Entry::load().expect("run scripts/install-test-deps");
        let real = transmute_copy(&entry.static_fn().get_instance_proc_addr);
        (entry, real)
    };
    driver(|driver| driver.real.insert(c"vkGetInstanceProcAddr".into(), real));
    VulkanLibrary::with_loader(Shim { _entry: entry }).unwrap()
}

/// # Safety
///
/// `F` must be the type of the function with this name.
unsafe fn real<F>(name: &str) -> F {
    let function = driver(|driver| driver.real[&CString::new(name).unwrap()]);
    // SAFETY: the caller's promise.
    unsafe { transmute_copy(&function) }
}

/// # Safety
///
/// As for `vkGetInstanceProcAddr`.
pub unsafe extern "system" fn get_instance_proc_addr(
    instance: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: the caller's promise.
    unsafe {
        let find: vk::PFN_vkGetInstanceProcAddr = real("vkGetInstanceProcAddr");
        Some(wrapped(CStr::from_ptr(name), find(instance, name)?))
    }
}

fn wrapped(name: &CStr, function: unsafe extern "system" fn()) -> unsafe extern "system" fn() {
    let Some(hook) = hook(name.to_str().unwrap()) else { return function };
    driver(|driver| driver.real.insert(name.into(), function));
    // SAFETY: it is a function.
    unsafe { transmute(hook) }
}

/// The result that a call is to fail with.
fn fault(name: &'static str) -> Option<vk::Result> {
    driver(|driver| {
        driver.calls.push(name);
        driver.fault.as_ref()?(driver.calls.len() - 1)
    })
}

/// A pointer, or a handle that is one.
type P = *const c_void;

/// Defines `hook`. Calls in the first two lists only fail or are only logged. In the last list, a
/// body has the real function under the name that follows `=>`.
macro_rules! hooks {
    (
        fallible { $($fallible:ident($($a:ident: $a_type:ty),*);)* }
        logged { $($logged:ident($($b:ident: $b_type:ty),*) = $command:expr;)* }
        $($name:ident($($c:ident: $c_type:ty),*) -> $result:ty => $real:ident $body:block)*
    ) => {
        hooks! {
            @all
            $($fallible($($a: $a_type),*) -> vk::Result => real {
                fault(stringify!($fallible)).unwrap_or_else(|| real($($a),*))
            })*
            $($logged($($b: $b_type),*) -> () => real {
                let command = $command;
                driver(|driver| driver.commands.push(command));
                real($($b),*)
            })*
            $($name($($c: $c_type),*) -> $result => $real $body)*
        }
    };
    (@all $($name:ident($($a:ident: $kind:ty),*) -> $result:ty => $real:ident $body:block)*) => {
        fn hook(name: &str) -> Option<*const ()> {
            $(if name == stringify!($name) {
                unsafe extern "system" fn hook($($a: $kind),*) -> $result {
                    // SAFETY: the arguments are valid for the real function, whose type this is.
                    unsafe {
                        let $real: unsafe extern "system" fn($($kind),*) -> $result =
                            real(stringify!($name));
                        $body
                    }
                }
                return Some(hook as *const ());
            })*
            None
        }
    };
}

hooks! {
    fallible {
        vkCreateBuffer(device: P, info: P, allocator: P, made: P);
        vkBindBufferMemory2(device: P, count: u32, infos: P);
        vkMapMemory(device: P, memory: u64, offset: u64, size: u64, flags: u32, made: P);
        vkInvalidateMappedMemoryRanges(device: P, count: u32, ranges: P);
        vkCreateDescriptorSetLayout(device: P, info: P, allocator: P, made: P);
        vkCreatePipelineLayout(device: P, info: P, allocator: P, made: P);
        vkCreateComputePipelines(device: P, cache: u64, count: u32, infos: P, allocator: P, made: P);
        vkCreateDescriptorPool(device: P, info: P, allocator: P, made: P);
        vkAllocateDescriptorSets(device: P, info: P, made: P);
        vkCreateQueryPool(device: P, info: P, allocator: P, made: P);
        vkGetQueryPoolResults(
            device: P, pool: u64, first: u32, count: u32, size: usize, data: P, stride: u64, flags: u32
        );
        vkCreateCommandPool(device: P, info: P, allocator: P, made: P);
        vkResetCommandPool(device: P, pool: u64, flags: u32);
        vkAllocateCommandBuffers(device: P, info: P, made: P);
        vkBeginCommandBuffer(commands: P, info: P);
        vkCreateFence(device: P, info: P, allocator: P, made: P);
    }
    logged {
        vkCmdUpdateBuffer(commands: P, buffer: u64, at: u64, size: u64, data: P) = Command::Update;
        vkCmdDispatch(commands: P, x: u32, y: u32, z: u32) = Command::Dispatch;
        vkCmdDispatchIndirect(commands: P, buffer: u64, at: u64) = Command::DispatchIndirect;
        vkCmdCopyBuffer2(commands: P, info: P) = Command::Copy;
        vkCmdFillBuffer(commands: P, buffer: u64, at: u64, size: u64, word: u32) = Command::Fill;
        vkCmdPipelineBarrier(
            commands: P, before: vk::PipelineStageFlags, after: vk::PipelineStageFlags, flags: u32,
            count: u32, global: *const vk::MemoryBarrier<'_>,
            buffer_count: u32, buffers: P, image_count: u32, images: P
        ) = {
            let global = if count == 0 { Default::default() } else { *global };
            Command::Barrier((before, global.src_access_mask), (after, global.dst_access_mask))
        };
    }

    vkGetDeviceProcAddr(device: P, name: *const c_char) -> vk::PFN_vkVoidFunction => real {
        Some(wrapped(CStr::from_ptr(name), real(device, name)?))
    }
    vkCreateShaderModule(
        device: P, info: *const vk::ShaderModuleCreateInfo<'_>, allocator: P, made: P
    ) -> vk::Result => real {
        let words = std::slice::from_raw_parts((*info).p_code, (*info).code_size / 4);
        driver(|driver| driver.shaders.push(words.into()));
        fault("vkCreateShaderModule").unwrap_or_else(|| real(device, info, allocator, made))
    }
    // A command buffer has ended even if that failed.
    vkEndCommandBuffer(commands: P) -> vk::Result => real {
        let result = real(commands);
        fault("vkEndCommandBuffer").unwrap_or(result)
    }
    vkQueueSubmit(queue: P, count: u32, infos: P, fence: u64) -> vk::Result => real {
        let is_dropped = driver(|driver| {
            let left = driver.submissions_left;
            driver.submissions_left = left.map(|left| left.saturating_sub(1));
            left == Some(0)
        });
        let count = if is_dropped { 0 } else { count };
        fault("vkQueueSubmit").unwrap_or_else(|| real(queue, count, infos, fence))
    }
    vkWaitForFences(device: P, count: u32, fences: P, all: u32, time: u64) -> vk::Result => real {
        wait("vkWaitForFences", || real(device, count, fences, all, time))
    }
    vkQueueWaitIdle(queue: P) -> vk::Result => real {
        wait("vkQueueWaitIdle", || real(queue))
    }
    vkAllocateMemory(
        device: P, info: *const vk::MemoryAllocateInfo<'_>, allocator: P, made: P
    ) -> vk::Result => real {
        let mut info = *info;
        driver(|driver| {
            driver.allocations.push((info.allocation_size, info.memory_type_index));
            info.memory_type_index *= u32::from(driver.host_memory.is_none());
        });
        fault("vkAllocateMemory").unwrap_or_else(|| real(device, &info, allocator, made))
    }
    vkGetBufferMemoryRequirements2(
        device: P, info: P, needs: *mut vk::MemoryRequirements2<'_>
    ) -> () => real {
        real(device, info, needs);
        if driver(|driver| driver.host_memory.is_some()) {
            (*needs).memory_requirements.memory_type_bits = 0b11;
        }
    }
    vkGetPhysicalDeviceMemoryProperties2(
        device: P, properties: *mut vk::PhysicalDeviceMemoryProperties2<'_>
    ) -> () => real {
        real(device, properties);
        if let Some(host) = driver(|driver| driver.host_memory) {
            let memory = &mut (*properties).memory_properties;
            memory.memory_type_count = 2;
            memory.memory_types[0].property_flags = vk::MemoryPropertyFlags::DEVICE_LOCAL;
            memory.memory_types[1] = vk::MemoryType { property_flags: host, heap_index: 0 };
        }
    }
    vkGetPhysicalDeviceProperties2(
        device: P, properties: *mut vk::PhysicalDeviceProperties2<'_>
    ) -> () => real {
        real(device, properties);
        driver(|driver| pose(driver, &mut *properties));
    }
}

/// The work of a lost device has stopped. After any other failure it goes on.
fn wait(name: &'static str, real: impl FnOnce() -> vk::Result) -> vk::Result {
    match fault(name) {
        None => real(),
        Some(vk::Result::ERROR_DEVICE_LOST) => {
            assert_eq!(real(), vk::Result::SUCCESS);
            vk::Result::ERROR_DEVICE_LOST
        }
        Some(error) => error,
    }
}

/// # Safety
///
/// The chain of `properties` must be valid.
unsafe fn pose(driver: &Driver, properties: &mut vk::PhysicalDeviceProperties2<'_>) {
    if driver.has_least_limits {
        let limits = &mut properties.properties.limits;
        limits.max_compute_shared_memory_size = 16_384;
        limits.max_compute_work_group_invocations = 128;
        limits.max_compute_work_group_size = [128, 128, 64];
        limits.max_compute_work_group_count = [65_535; 3];
        limits.max_push_constants_size = 128;
        limits.max_bound_descriptor_sets = 4;
        limits.max_per_stage_descriptor_storage_buffers = 5;
        limits.min_storage_buffer_offset_alignment = 256;
        limits.non_coherent_atom_size = 256;
    }
    macro_rules! change {
        ($next:ident as $($kind:ident)|*, $it:ident => $body:block) => {$(
            if (*$next).s_type == <vk::$kind as vk::TaggedStructure>::STRUCTURE_TYPE {
                let $it = &mut *$next.cast::<vk::$kind>();
                $body
            }
        )*};
    }
    let mut next = properties.p_next.cast::<vk::BaseOutStructure<'_>>();
    while !next.is_null() {
        // SAFETY: the caller's promise, and a structure's tag gives its type.
        unsafe {
            if let Some(has_wide) = driver.tied_rounding {
                change!(next as PhysicalDeviceVulkan12Properties | PhysicalDeviceFloatControlsProperties, it => {
                    it.rounding_mode_independence = vk::ShaderFloatControlsIndependence::NONE;
                    it.shader_rounding_mode_rte_float64 = has_wide.into();
                });
            }
            if driver.is_moltenvk {
                change!(next as PhysicalDeviceVulkan12Properties | PhysicalDeviceDriverProperties, it => {
                    it.driver_id = vk::DriverId::MOLTENVK;
                });
            }
            next = (*next).p_next;
        }
    }
}
