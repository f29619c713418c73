//! What hardware may do and software drivers do not, with lavapipe posing as such devices.

#![expect(unsafe_code, reason = "raw handles cannot be checked")]

use ash::vk::{AccessFlags as Access, MemoryPropertyFlags as Memory, PipelineStageFlags as Stage};
use noiseloom::prelude::*;
use noiseloom::vulkan::{ChunkSlot, FieldSlot, raw};

use crate::lab::Lab;
use crate::shim::{Command, Scope, driver};
use crate::spirv::disassembly;
use crate::support::*;

#[test]
fn the_least_limits_that_vulkan_allows_are_enough() {
    driver(|driver| driver.has_least_limits = true);
    let lab = Lab::shimmed();
    assert_eq!(lab.queue.device().physical_device().properties().max_push_constants_size, 128);
    // More octaves than are hoisted fill the shared memory, and materials take the most besides.
    let noise = |basis| Noise::new(basis).fbm(128).lacunarity(1.0);
    let sum = noise(Basis::Perlin) + noise(Basis::OpenSimplex2) + noise(Basis::Value);
    let stack = Graph::builder().output("density", -y()).output("material", sum).compile().unwrap();
    let chunk = Region3::new([0.0, -4.0, 0.0], [8; 3], 1.0);
    // vulkano checks each shader and dispatch against the limits.
    let slots = [ChunkSlot::new(chunk, 0, 1 << 16)];
    lab.producer(&stack).supports_terrain(&painted(2), &slots).unwrap();
    assert_same_fields(&mut lab.gpu(), &small_stack(), &[chunk]);
}

#[test]
fn results_are_read_back_through_uncached_or_incoherent_memory() {
    for (flags, is_coherent) in [(Memory::HOST_COHERENT, true), (Memory::HOST_CACHED, false)] {
        driver(|driver| {
            (driver.host_memory, driver.has_least_limits) =
                (Some(Memory::HOST_VISIBLE | flags), true);
            (driver.calls, driver.allocations) = (Vec::new(), Vec::new());
        });
        let (lab, stack) = (Lab::shimmed(), (x() + y()).compile().unwrap());
        assert_same_fields(&mut lab.gpu(), &stack, &[Region3::chunk([0; 3], 3, 1.0)]);
        let (calls, allocations) = driver(|it| (it.calls.clone(), it.allocations.clone()));
        assert_eq!(calls.contains(&"vkInvalidateMappedMemoryRanges"), !is_coherent);
        // Only the results and their status are in the host's memory, and a small request takes little of either.
        assert_eq!(Vec::from_iter(allocations.iter().map(|it| it.1)), [0, 1, 1, 0]);
        assert!(allocations.iter().all(|it| it.0 < 1 << 16), "{allocations:?}");
    }
}

#[test]
fn a_device_that_rounds_all_widths_alike_gets_the_mode_for_all_or_for_none() {
    let stack = (x() * 0.1).compile().unwrap();
    for (has_wide, missing) in [(true, &[][..]), (false, &["RoundingModeRTE"])] {
        driver(|driver| driver.tied_rounding = Some(has_wide));
        let lab = Lab::shimmed();
        // SAFETY: it is dropped before the lab.
        let raw = unsafe { raw::Producer::new(&lab.raw_device(), &stack) }.unwrap();
        for support in
            [lab.producer(&stack).supports_fields::<3>(&[]), raw.supports_fields::<3>(&[])]
        {
            assert_eq!(support.unwrap().missing_float_controls, missing);
        }
        assert_same_fields(&mut lab.gpu(), &stack, &[Region3::chunk([0; 3], 5, 1.0)]);
    }
}

#[test]
fn moltenvk_gets_fences_in_place_of_decorations_and_gives_the_same_bits() {
    driver(|driver| driver.is_moltenvk = true);
    let (lab, stack) = (Lab::shimmed(), small_stack());
    let (mut gpu, region) = (lab.gpu(), Region3::chunk([0, -1, 7], 8, 1.3));
    assert_same_fields(&mut gpu, &stack, &[region]);
    assert_same_terrain(&mut gpu, &stack, &Terrain::new(), &[region]);
    let own = driver(|driver| driver.shaders.len());
    // SAFETY: it is dropped before the lab.
    let raw = unsafe { raw::Producer::new(&lab.raw_device(), &stack) }.unwrap();
    raw.supports_fields(&[FieldSlot::new(region, 0)]).unwrap();

    let shaders = driver(|driver| std::mem::take(&mut driver.shaders));
    let texts = Vec::from_iter(shaders.iter().map(|words| disassembly(words)));
    assert!(texts[own..].iter().any(|text| text.contains("OpFMul")));
    assert!(texts.iter().all(|text| !text.contains("NoContraction")));
}

fn covers((stages, access): Scope, part: Scope) -> bool {
    // Neither catch-all includes the host.
    let is_on_device = part.0 != Stage::HOST;
    let is_read = !part.1.intersects(Access::SHADER_WRITE | Access::TRANSFER_WRITE);
    (stages.contains(part.0) || is_on_device && stages.contains(Stage::ALL_COMMANDS))
        && (access.contains(part.1) || is_read && access.contains(Access::MEMORY_READ))
}

/// Software drivers run commands one after another, and the validation layer neither looks across
/// submissions nor follows atomic writes. So this reads what was recorded.
#[test]
fn each_step_of_two_calls_waits_for_the_one_before_it() {
    let lab = Lab::shimmed();
    let graph = Graph::builder().output("density", Noise::value().on_xz() - y());
    let stack = graph.output("material", y()).compile().unwrap();
    let (mut gpu, chunk) = (lab.gpu(), Region3::new([-4.0; 3], [8; 3], 1.0));
    assert_same_terrain(&mut gpu, &stack, &painted(2), &[chunk]);
    assert_same_fields(&mut gpu, &stack, &[chunk]);

    let shader = (Stage::COMPUTE_SHADER, Access::SHADER_READ | Access::SHADER_WRITE);
    let launch = (Stage::DRAW_INDIRECT, Access::INDIRECT_COMMAND_READ);
    let [read, write] =
        [Access::TRANSFER_READ, Access::TRANSFER_WRITE].map(|it| (Stage::TRANSFER, it));
    let host = (Stage::HOST, Access::HOST_READ);
    let commands = driver(|driver| driver.commands.clone());
    let is_step = |&at: &usize| !matches!(commands[at], Command::Barrier(..));
    let steps = Vec::from_iter((0..commands.len()).filter(is_step).chain([commands.len()]));
    for pair in steps.windows(2) {
        let (step, next) = (commands[pair[0]], commands.get(pair[1]).copied());
        let before = match step {
            Command::Dispatch | Command::DispatchIndirect => (shader.0, Access::SHADER_WRITE),
            _ => write,
        };
        let after: &[Scope] = match (step, next) {
            // Uploads do not overlap.
            (Command::Update, Some(Command::Update)) => &[],
            (Command::Fill, _) => &[host],
            (Command::Update, _) => &[shader, launch],
            (_, Some(Command::DispatchIndirect)) => &[shader, launch],
            (_, Some(Command::Dispatch)) => &[shader],
            (_, Some(Command::Copy)) => &[read],
            // Terrain is already in the host's memory, and no pass writes the word that is filled.
            (Command::Dispatch, Some(Command::Fill)) => &[host],
            _ => &[write],
        };
        for &after in after {
            let orders = |command: &Command| matches!(*command, Command::Barrier(from, to) if covers(from, before) && covers(to, after));
            assert!(commands[pair[0]..pair[1]].iter().any(orders), "{step:?} to {after:?}");
        }
    }
    assert_eq!(commands.iter().filter(|&&it| it == Command::DispatchIndirect).count(), 4);
}
