//! What a real GPU's compiler makes of the passes. Software drivers never fuse, so their bits say
//! nothing about that. Mesa's RADV can pose as a Radeon that compiles pipelines and runs nothing.

#![expect(unsafe_code, reason = "vulkano has no access to a pipeline's assembly")]

use std::collections::{BTreeMap, HashMap};
use std::ffi::CStr;
use std::process::Command;

use ash::khr::pipeline_executable_properties as executables;
use ash::vk;
use noiseloom::vulkan::internal::verified_sources;
use noiseloom::{Compile, ShaderLanguage};
use noiseloom_shader::passes::Work;
use noiseloom_shader::spirv::fenced;
use noiseloom_vk::{FloatControls, Rounding, compile};
use rayon::prelude::*;

use crate::compilers::spirv;
use crate::spirv::sources;
use crate::support::example;

const FAMILY: (&str, &str) = ("RADV_FORCE_FAMILY", "navi21");

/// Longer shaders take the compiler many seconds each, and are left to `scripts/test-slow`.
const MOST_LINES: usize = 3000;

struct Radeon {
    _loader: ash::Entry,
    device: ash::Device,
    executables: executables::Device,
    layout: vk::PipelineLayout,
}

impl Radeon {
    /// Runs `test` in a child process, since the driver reads the environment.
    fn run(name: &str, test: impl FnOnce(&Self)) {
        if std::env::var_os(FAMILY.0).is_some() {
            // SAFETY: the calls follow the specification, and their objects last as the process does.
            return test(&unsafe { Self::open() }.unwrap());
        }
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.args(["--exact", "--include-ignored", "--nocapture", &format!("radeon::{name}")]);
        let output = child.envs([FAMILY]).output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success() && text.contains("ok. 1 passed"), "{text}");
        println!("{text}");
    }

    unsafe fn open() -> Result<Self, vk::Result> {
        // SAFETY: as in `run`.
        unsafe {
            let loader = ash::Entry::load().expect("run scripts/install-test-deps");
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
            let info = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = loader.create_instance(&info, None)?;
            let is_radeon =
                |&it: &_| instance.get_physical_device_properties(it).vendor_id == 0x1002;
            let physical = instance.enumerate_physical_devices()?.into_iter().find(is_radeon);

            let mut features = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
                .pipeline_executable_info(true);
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let extensions = [executables::NAME.as_ptr()];
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&extensions)
                .push_next(&mut features);
            let device = instance.create_device(physical.expect("RADV is missing"), &info, None)?;

            // Three sets of three buffers serve every pass. RADV reads a uniform buffer as it does those.
            let bindings = [0, 1, 2].map(|binding| vk::DescriptorSetLayoutBinding {
                binding,
                descriptor_type: vk::DescriptorType::STORAGE_BUFFER,
                descriptor_count: 1,
                stage_flags: vk::ShaderStageFlags::COMPUTE,
                ..Default::default()
            });
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let sets = [device.create_descriptor_set_layout(&info, None)?; 3];
            let range = vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::COMPUTE);
            let ranges = [range.size(128)];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
            let layout =
                device.create_pipeline_layout(&info.push_constant_ranges(&ranges), None)?;
            let executables = executables::Device::new(&instance, &device);
            Ok(Self { _loader: loader, device, executables, layout })
        }
    }

    fn assembly(&self, module: &[u32]) -> Result<String, vk::Result> {
        Ok(self.compile(module)?.0)
    }

    /// The assembly, and the compiler's figures by their names.
    fn compile(&self, module: &[u32]) -> Result<(String, HashMap<String, u64>), vk::Result> {
        let controls = FloatControls { round_to_even: Rounding::Alone, preserve_specials: true };
        let (code, device) = (controls.declared_in(module), &self.device);
        // SAFETY: other tests validate such modules, and each text has a buffer of its size.
        unsafe {
            let info = vk::ShaderModuleCreateInfo::default().code(&code);
            let module = device.create_shader_module(&info, None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default().module(module).name(c"main");
            let info = vk::ComputePipelineCreateInfo::default()
                .flags(
                    vk::PipelineCreateFlags::CAPTURE_INTERNAL_REPRESENTATIONS_KHR
                        | vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR,
                )
                .stage(stage.stage(vk::ShaderStageFlags::COMPUTE))
                .layout(self.layout);
            let made = device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            let pipeline = made.map_err(|(_, error)| error)?[0];

            // The first call gives the sizes of the texts, of which the assembly is the last.
            let which = vk::PipelineExecutableInfoKHR::default().pipeline(pipeline);
            let mut texts =
                self.executables.get_pipeline_executable_internal_representations(&which)?;
            let (mut count, last) = (texts.len() as u32, texts.last_mut().unwrap());
            let mut bytes = vec![0u8; last.data_size];
            last.p_data = bytes.as_mut_ptr().cast();
            let fill = self.executables.fp().get_pipeline_executable_internal_representations_khr;
            fill(device.handle(), &which, &mut count, texts.as_mut_ptr()).result()?;
            let figures = self.executables.get_pipeline_executable_statistics(&which)?;
            let named = |it: &vk::PipelineExecutableStatisticKHR<'_>| {
                (it.name_as_c_str().unwrap().to_string_lossy().into_owned(), it.value.u64)
            };
            let figures = figures.iter().map(named).collect();
            device.destroy_pipeline(pipeline, None);
            device.destroy_shader_module(module, None);
            Ok((
                CStr::from_bytes_until_nul(&bytes).unwrap().to_string_lossy().into_owned(),
                figures,
            ))
        }
    }
}

/// The mnemonic and operands of each line.
fn instructions(assembly: &str) -> impl Iterator<Item = Vec<&str>> {
    // The disassembler cannot name a scalar load into registers that end with `vcc`, and then reads
    // the load's second word as an instruction.
    let is_half_a_load = |line: &str| line.starts_with("(invalid") && line.contains("; f4");
    let pairs = assembly.lines().zip([""].into_iter().chain(assembly.lines()));
    let lines = pairs.filter(move |(_, before)| !is_half_a_load(before));
    let code = lines.filter_map(|(line, _)| line.split(';').next());
    let words = code.map(|line| line.split([' ', '\t', ',']).filter(|word| !word.is_empty()));
    words.map(Vec::from_iter).filter(|words| !words.is_empty())
}

/// The fused operations of which no factor is a power of two, so that the product may need rounding.
fn inexact_fusions(assembly: &str) -> Vec<String> {
    let is_power_of_two = |operand: &str| {
        let bits = match operand.strip_prefix("0x") {
            Some(hex) => u32::from_str_radix(hex, 16).ok(),
            None => operand.parse().ok().map(f32::to_bits),
        };
        bits.is_some_and(|bits| bits << 9 == 0)
    };
    // A constant may come in a register. The first operand of an instruction is what it writes.
    let (mut constants, mut found) = (HashMap::<&str, &str>::new(), Vec::new());
    for words in instructions(assembly) {
        let value = |&operand: &&str| is_power_of_two(constants.get(operand).unwrap_or(&operand));
        // `v_mad` and `v_mac` round their products, and this family has neither.
        if words[0].starts_with("v_fma") && !words[2..4].iter().any(value) {
            found.push(words.join(" "));
        }
        match words[..] {
            ["s_mov_b32" | "v_mov_b32_e32", register, value] => constants.insert(register, value),
            [_, register, ..] => constants.remove(register),
            _ => None,
        };
    }
    found
}

fn assert_nothing_is_fused(radeon: &Radeon, are_long: bool) {
    let mut passes = Vec::from_iter(BTreeMap::from_iter(verified_sources().unwrap()));
    passes.retain(|(source, _)| (source.lines().count() > MOST_LINES) == are_long);
    assert!(passes.len() >= 5, "{}", passes.len());
    let faults = passes.par_iter().with_max_len(1).filter_map(|(source, case)| {
        let assembly = radeon.assembly(&compile(source).unwrap()).unwrap();
        assert!(assembly.contains("s_endpgm"), "{assembly}");
        inexact_fusions(&assembly).first().map(|fusion| format!("{case}: {fusion}"))
    });
    assert_eq!(faults.collect::<Vec<_>>(), [""; 0]);
    println!("{} passes", passes.len());
}

#[test]
fn no_short_pass_has_a_fused_product_that_rounds() {
    Radeon::run("no_short_pass_has_a_fused_product_that_rounds", |radeon| {
        assert_nothing_is_fused(radeon, false);
    });
}

#[test]
#[ignore = "it is slow, so scripts/test-slow runs it"]
fn no_long_pass_has_a_fused_product_that_rounds() {
    Radeon::run("no_long_pass_has_a_fused_product_that_rounds", |radeon| {
        assert_nothing_is_fused(radeon, true);
    });
}

fn terrain_field() -> Vec<u32> {
    compile(&sources(&example("terrain"), Work::Fields)[0]).unwrap().to_vec()
}

#[test]
fn without_the_decoration_products_are_fused() {
    const DECORATE: u32 = 3 << 16 | 71;
    const NO_CONTRACTION: u32 = 42;
    Radeon::run("without_the_decoration_products_are_fused", |radeon| {
        let module = terrain_field();
        let (mut bare, mut rest) = (module[..5].to_vec(), &module[5..]);
        while let Some(&first) = rest.first() {
            let instruction;
            (instruction, rest) = rest.split_at(first as usize >> 16);
            if !matches!(instruction, [DECORATE, _, NO_CONTRACTION]) {
                bare.extend(instruction);
            }
        }
        let count = |module| inexact_fusions(&radeon.assembly(module).unwrap()).len();
        let (with, without) = (count(&module), count(&bare));
        println!("{without} fused products that round");
        assert!(with == 0 && without > 10, "{with} and {without}");
    });
}

/// Run with `--nocapture` to see the figures.
#[test]
fn no_export_has_a_fused_product_or_scratch() {
    Radeon::run("no_export_has_a_fused_product_or_scratch", |radeon| {
        let cases = noiseloom::verify::cases().unwrap().into_iter();
        let chosen =
            cases.filter(|it| ["arithmetic", "patterns", "fastnoise_lite"].contains(&&*it.name));
        let stacks = chosen.map(|case| (case.name, case.stack));
        let stacks =
            Vec::from_iter(stacks.chain(["terrain", "islands"].map(|it| (it.into(), example(it)))));
        assert_eq!(stacks.len(), 5);
        stacks.par_iter().with_max_len(1).for_each(|(name, stack)| {
            for (language, start) in [
                (ShaderLanguage::Wgsl, ""),
                (ShaderLanguage::Hlsl, ""),
                (ShaderLanguage::Hlsl, "#define NOISELOOM_TRUST_PRECISE\n"),
            ] {
                let text = start.to_owned() + &stack.to_compute_shader::<3>(language, "a").unwrap();
                let (assembly, figures) = radeon.compile(&spirv(language, &text)).unwrap();
                let vectors = instructions(&assembly).filter(|it| it[0].starts_with("v_")).count();
                println!("{name} in {language} {start:?}: {vectors} vector instructions");
                assert_eq!(inexact_fusions(&assembly), [""; 0], "{name} in {language}");
                assert_eq!(figures["Scratch size"], 0, "{name} in {language}");
            }
        });
    });
}

#[test]
fn fences_alone_keep_products_from_being_fused() {
    Radeon::run("fences_alone_keep_products_from_being_fused", |radeon| {
        let count = |module: &[u32]| inexact_fusions(&radeon.assembly(module).unwrap()).len();
        let stack = example("terrain");
        let [wgsl, hlsl] = [ShaderLanguage::Wgsl, ShaderLanguage::Hlsl].map(|language| {
            stack.to_compute_shader::<3>(language, "a").unwrap().replace("precise ", "")
        });
        assert_eq!(count(&fenced(&terrain_field())), 0);
        assert_eq!(count(&spirv(ShaderLanguage::Hlsl, &hlsl)), 0);
        assert!(count(&spirv(ShaderLanguage::Wgsl, &wgsl.replace(" ^ a_nl_zero", ""))) > 10);
    });
}

/// Run with `--nocapture` to see the figure.
#[test]
fn an_octave_of_simplex_noise_stays_within_its_instructions() {
    Radeon::run("an_octave_of_simplex_noise_stays_within_its_instructions", |radeon| {
        let assembly = radeon.assembly(&terrain_field()).unwrap();
        // The kernel has no branch, and is the only block that takes floors.
        let mut blocks = assembly.split("\nBB").filter(|block| block.contains("v_floor_f32"));
        let vectors = |block| instructions(block).filter(|it| it[0].starts_with("v_")).count();
        let octave = vectors(blocks.next().unwrap());
        println!("{octave} vector instructions an octave");
        assert!(blocks.next().is_none() && (100..=135).contains(&octave), "{octave}");
    });
}

/// Run with `--nocapture` to see the figures.
#[test]
fn no_pass_of_a_whole_world_has_scratch_or_over_128_registers() {
    Radeon::run("no_pass_of_a_whole_world_has_scratch_or_over_128_registers", |radeon| {
        let (terrain, materials) =
            (Work::Terrain { culling: true }, Work::Materials { culling: true });
        let mut passes = Vec::new();
        for name in ["overworld", "overworld-40", "biomes"] {
            let stack = example(name);
            let alone =
                |output: &str| stack.output(output).unwrap().to_graph().unwrap().compile().unwrap();
            let works = match name {
                "biomes" => vec![(stack.clone(), Work::Fields)],
                _ => vec![
                    (stack.clone(), Work::Fields),
                    (alone("filled"), terrain),
                    (alone("block"), materials),
                ],
            };
            for (stack, work) in works {
                let numbered = sources(&stack, work).into_iter().enumerate();
                passes.extend(
                    numbered.map(|(index, source)| (format!("{name} {work:?} {index}"), source)),
                );
            }
        }
        let compactions = ["block ids", "a mesh", "scattered points"];
        let verified = verified_sources().unwrap().into_iter().enumerate();
        let own = verified.filter(|(_, (_, name))| compactions.contains(&&**name));
        passes.extend(own.map(|(index, (source, name))| (format!("{name} {index}"), source)));
        let faults = passes.par_iter().with_max_len(1).filter_map(|(name, source)| {
            let (_, figures) = radeon.compile(&compile(source).unwrap()).unwrap();
            let line = format!(
                "{name}: {} registers, {} bytes",
                figures["VGPRs"], figures["Scratch size"]
            );
            println!("{line}");
            (figures["VGPRs"] > 128 || figures["Scratch size"] > 0).then_some(line)
        });
        assert_eq!(faults.collect::<Vec<_>>(), [""; 0]);
    });
}

#[test]
fn no_table_of_fastnoise_lite_needs_scratch() {
    Radeon::run("no_table_of_fastnoise_lite_needs_scratch", |radeon| {
        let cases = noiseloom::verify::cases().unwrap();
        for case in cases.iter().filter(|it| it.name.starts_with("fastnoise_lite ")) {
            for source in sources(&case.stack, Work::Fields) {
                let (_, figures) = radeon.compile(&compile(&source).unwrap()).unwrap();
                let lines = source.lines().count();
                println!("{}: {lines} lines, {} registers", case.name, figures["VGPRs"]);
                assert_eq!(figures["Scratch size"], 0, "{}", case.name);
            }
        }
    });
}
