//! Exported compute shaders have the bits of the CPU, through wgpu and in Chromium.

mod chromium;
mod native;

use std::sync::LazyLock;

use noiseloom::Region;
use noiseloom::prelude::*;
use noiseloom::verify::{Case, cases};

static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| cases().unwrap());

fn case(name: &str) -> &'static Case {
    CASES.iter().find(|case| case.name == name).unwrap()
}

/// A compute shader, and what it must give.
struct Job {
    name: String,
    wgsl: String,
    /// The constants of each region, and the bits of its values.
    dispatches: Vec<([u32; 16], Vec<u32>)>,
}

impl Job {
    fn new<const D: usize>(case: &Case, lod: Lod, regions: &[Region<D>]) -> Self {
        let stack = case.stack.with_lod(lod);
        let dispatch = |region: &Region<D>| {
            let mut values = vec![vec![0.0; region.len()]; stack.output_names().len()];
            stack.fill_outputs(&mut values, region.with_lod(lod)).unwrap();
            let bits = values.into_iter().flatten().map(f32::to_bits).collect();
            (stack.shader_constants(*region).unwrap(), bits)
        };
        Self {
            name: format!("{} in {D}D", case.name),
            wgsl: stack.to_compute_shader::<D>(ShaderLanguage::Wgsl, "stack").unwrap(),
            dispatches: regions.iter().map(dispatch).collect(),
        }
    }

    /// An export has one level of detail, so the two spaces share those of the case's regions.
    fn both(case: &Case) -> [Self; 2] {
        [Self::new(case, Lod::Off, &case.volumes), Self::new(case, Lod::Spacing(9.0), &case.planes)]
    }

    /// How the values of its dispatches differ from the CPU's, if they do.
    fn fault(&self, found: &[Vec<u32>]) -> Option<String> {
        let lengths = self.dispatches.iter().map(|(_, expected)| expected.len());
        assert!(lengths.eq(found.iter().map(Vec::len)), "{}", self.name);
        let expected = self.dispatches.iter().flat_map(|(_, expected)| expected);
        let mut differing =
            found.iter().flatten().zip(expected).enumerate().filter(|(_, (a, b))| a != b);
        let (index, (found, expected)) = differing.next()?;
        let count = 1 + differing.count();
        Some(format!(
            "{}: {count} words differ, and word {index} is {found:#x}, not {expected:#x}",
            self.name
        ))
    }
}
