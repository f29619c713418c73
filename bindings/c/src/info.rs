//! What a stack can tell without sampling.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::ops::RangeInclusive;

use noiseloom::{DataDeclaration, Param, Plane, Stack};

use crate::argument::{c_string, given, giving, in_dimensions};
use crate::region::{NoiseloomLod, NoiseloomRegion};
use crate::stack::{
    NOISELOOM_PLANE_XY, NOISELOOM_PLANE_XZ, NOISELOOM_PLANE_YZ, NoiseloomPlane, NoiseloomStack,
};
use crate::status::{NoiseloomStatus, Result};

/// The values from one to another, both included.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NoiseloomBounds {
    /// The least.
    pub low: f32,
    /// The greatest.
    pub high: f32,
}

impl From<RangeInclusive<f32>> for NoiseloomBounds {
    fn from(range: RangeInclusive<f32>) -> Self {
        Self { low: *range.start(), high: *range.end() }
    }
}

/// A parameter of a stack.
#[repr(C)]
pub struct NoiseloomParamInfo {
    /// The name that sets it.
    pub name: *const c_char,
    /// What it is in this stack.
    pub value: f32,
    /// The values that it may take.
    pub range: NoiseloomBounds,
}

/// A grid of data that a stack reads.
#[repr(C)]
pub struct NoiseloomDataInfo {
    /// The name that binds its values.
    pub name: *const c_char,
    /// The number of values along each axis. The third is 1 for a 2D grid.
    pub size: [u32; 3],
    /// Where they must lie.
    pub range: NoiseloomBounds,
}

/// A stack's settings and names. The pointers live as long as its handle.
#[repr(C)]
pub struct NoiseloomStackInfo {
    /// The seed.
    pub seed: u64,
    /// The level of detail.
    pub lod: NoiseloomLod,
    /// The plane of 2D requests.
    pub plane: NoiseloomPlane,
    /// The names of the outputs, in order.
    pub outputs: *const *const c_char,
    /// At least 1.
    pub output_count: usize,
    /// Sorted by name.
    pub parameters: *const NoiseloomParamInfo,
    /// The length of `parameters`.
    pub parameter_count: usize,
    /// Sorted by name.
    pub data: *const NoiseloomDataInfo,
    /// The length of `data`.
    pub data_count: usize,
}

/// Text that is lent to C. It stays in place when this moves.
#[derive(Default)]
pub(crate) struct Texts(Vec<CString>);

impl Texts {
    pub fn keep(&mut self, text: &str) -> *const c_char {
        self.0.push(c_string(text));
        self.0[self.0.len() - 1].as_ptr()
    }
}

/// What a [`NoiseloomStackInfo`] points to.
pub(crate) struct Lists {
    outputs: Vec<*const c_char>,
    params: Vec<NoiseloomParamInfo>,
    data: Vec<NoiseloomDataInfo>,
    _names: Texts,
}

// SAFETY: its pointers lead only into its own text, which never changes.
unsafe impl Send for Lists {}
// SAFETY: its pointers lead only into its own text, which never changes.
unsafe impl Sync for Lists {}

impl Lists {
    fn of(stack: &Stack) -> Self {
        let mut names = Texts::default();
        let outputs = stack.output_names().map(|name| names.keep(name)).collect();
        let param = |param: &Param| NoiseloomParamInfo {
            name: names.keep(param.name()),
            value: stack.param(param.name()).expect("the stack has its graph's parameters"),
            range: param.range().into(),
        };
        let params = stack.graph().params().iter().map(param).collect();
        let grid = |grid: &DataDeclaration| NoiseloomDataInfo {
            name: names.keep(&grid.name),
            size: [0, 1, 2].map(|axis| grid.size.get(axis).copied().unwrap_or(1)),
            range: grid.range.clone().into(),
        };
        Self {
            outputs,
            params,
            data: stack.graph().data().iter().map(grid).collect(),
            _names: names,
        }
    }
}

/// Describes a stack.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_stack_info(
    stack: Option<&NoiseloomStack>,
    out: Option<&mut MaybeUninit<NoiseloomStackInfo>>,
) -> NoiseloomStatus {
    giving(out, || {
        let NoiseloomStack { stack, lists } = given(stack, "stack")?;
        let Lists { outputs, params, data, .. } = &**lists.get_or_init(|| Lists::of(stack).into());
        Ok(NoiseloomStackInfo {
            seed: stack.seed(),
            lod: NoiseloomLod::of(stack.lod()),
            plane: match stack.plane() {
                Plane::Xy => NOISELOOM_PLANE_XY,
                Plane::Xz => NOISELOOM_PLANE_XZ,
                Plane::Yz => NOISELOOM_PLANE_YZ,
            },
            outputs: outputs.as_ptr(),
            output_count: outputs.len(),
            parameters: params.as_ptr(),
            parameter_count: params.len(),
            data: data.as_ptr(),
            data_count: data.len(),
        })
    })
}

/// Bounds on the values in a region, at the cost of a few samples. With a `region` of NULL they
/// hold for every position, seed and value of the parameters.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_bounds(
    stack: Option<&NoiseloomStack>,
    region: Option<&NoiseloomRegion>,
    out: Option<&mut MaybeUninit<NoiseloomBounds>>,
) -> NoiseloomStatus {
    giving(out, || -> Result<_> {
        let stack = NoiseloomStack::given(stack)?;
        let Some(region) = region else { return Ok(stack.bounds().into()) };
        in_dimensions!(region.dimensions, |D| Ok(stack.bounds_in::<D>(region.read()?)?.into()))
    })
}
