//! Limits on what a graph may ask for. Each is far above real use.

/// The most octaves of one fractal.
pub const MAX_OCTAVES: u32 = 128;

/// The most iterations of Olsen noise. Its last level is then worth 64 units of a cell's fixed point.
pub const MAX_OLSEN_ITERATIONS: u32 = 16;

/// The longest period of Olsen noise.
pub const MAX_OLSEN_PERIOD: u32 = 1 << 30;

/// The most nodes of one graph, after equal ones have merged.
pub const MAX_NODES: usize = 1 << 18;

/// The most samples of one region.
pub const MAX_REGION_SAMPLES: u64 = 1 << 40;

/// The most bytes of a stack file with all that it imports. The TOML parser makes a table of over a
/// kilobyte for every two bytes of `a.a.a.a`, so twice this would not be sure to load in 1 GiB.
pub const MAX_FILE_BYTES: usize = 1 << 20;

/// The most imports of a stack file and of all that it imports.
pub const MAX_IMPORTS: usize = 256;

/// The most imports on the shortest way from a stack file to another.
pub const MAX_IMPORT_DEPTH: usize = 16;

/// The most bytes of the name of an import, which starts the name of each of its parameters.
pub const MAX_IMPORT_NAME_BYTES: usize = 64;

/// The most arguments of one function.
pub const MAX_ARGUMENTS: usize = 64;

/// The most functions that may be calling each other at one time.
pub const MAX_CALL_DEPTH: usize = 64;

/// The most bytes that calls may expand to: a function at each call, and an argument at each use.
pub const MAX_EXPANDED_BYTES: usize = 4 << 20;

/// The most lists and inline tables around one value of a stack file, and the most parts of a
/// dotted key. The TOML parser sets it.
pub const MAX_TOML_NESTING: usize = 80;

/// The most bytes of one artifact.
pub const MAX_ARTIFACT_BYTES: usize = 64 << 20;

/// The most bytes of an artifact's graph and settings, which take far more memory than its shaders.
pub const MAX_STORED_STACK_BYTES: usize = 8 << 20;

/// The most parentheses, calls and minus signs that may enclose one place in an expression.
pub const MAX_EXPRESSION_NESTING: usize = 256;

/// The most control points of a curve.
pub const MAX_CURVE_POINTS: usize = 256;

/// The shortest and the longest period of a tile.
pub const TILE_PERIODS: [f64; 2] = [1.0 / 1024.0, (1 << 29) as f64];

/// The most biomes of one node.
pub const MAX_BIOMES: usize = 256;

/// The most inputs of a space of climates.
pub const MAX_CLIMATE_INPUTS: usize = 6;

/// The most cases of a switch.
pub const MAX_CASES: usize = 4096;

/// The most values of one grid of data.
pub const MAX_DATA_VALUES: usize = 1 << 26;

/// The most values along one axis of a grid of data.
pub const MAX_DATA_SIDE: u32 = 1 << 20;

/// The largest magnitude of a value in a grid of data. Filtering such values cannot overflow.
pub const MAX_DATA_MAGNITUDE: f64 = 1e30;

/// The most grids of data of one graph.
pub const MAX_DATA_GRIDS: usize = 64;

/// The smallest and the largest cell of an interpolation.
pub const INTERPOLATION_CELLS: [f64; 2] = [1.0 / 1024.0, 65536.0];

/// The most cells that a surface depth counts. Each is a copy of its source.
pub const MAX_SURFACE_DEPTH: u32 = 64;

/// The smallest and the largest cell of a surface depth.
pub const DEPTH_CELLS: [f64; 2] = [1.0 / 1024.0, 65536.0];
