//! The GLSL that all compactions share.

use super::Work;

pub const RUNS: &str = include_str!("../glsl/runs.glsl");
pub const SCAN: &str = include_str!("../glsl/scan.glsl");

/// Where the bricks of some work are, and what they hold.
pub fn bricks_of(work: Work) -> String {
    let materials = u8::from(matches!(work, Work::Materials { .. }));
    let ids = u8::from(matches!(work, Work::Ids { .. }));
    format!(
        "#define MATERIALS {materials}\n#define IDS {ids}\n{}",
        include_str!("../glsl/bricks.glsl")
    )
}

/// Declares each of these as a constant.
pub fn constants(all: &[(&str, u32)]) -> String {
    all.iter().map(|(name, value)| format!("const uint {name} = {value}u;\n")).collect()
}
