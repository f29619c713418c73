//! The programs behind a stack. Each kind of request has its own, compiled on first use.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use noiseloom_compiler::program::Program;
use noiseloom_compiler::program::field::LatticeOrigin;
use noiseloom_compiler::request::Instance;
use noiseloom_compiler::schedule::Schedule;
use noiseloom_compiler::{CompileError, Passes, Slopes, Target, default_plane};
use noiseloom_graph::{Fingerprint, Graph, GraphError, Param, Plane, fingerprint_of_outputs};
use noiseloom_kernels::arithmetic::flush;
use noiseloom_simd::{CellPlan, Plan, Planned};

use crate::Error;
use crate::artifact::StoredShaders;

/// Which outputs a request fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Outputs {
    First,
    All,
}

/// A kind of request for float fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Kind {
    /// `None` for 3D.
    pub plane: Option<Plane>,
    pub outputs: Outputs,
}

impl Kind {
    pub const COUNT: usize = 8;

    #[inline]
    pub fn index(self) -> usize {
        self.plane.map_or(0, |plane| 1 + plane as usize) * 2 + self.outputs as usize
    }
}

/// A kind of terrain, as far as its program depends on that.
#[derive(Clone, Copy)]
pub(crate) struct CellKind {
    pub is_raw: bool,
    pub has_materials: bool,
}

impl CellKind {
    pub const COUNT: usize = 4;

    pub fn index(self) -> usize {
        usize::from(self.is_raw) * 2 + usize::from(self.has_materials)
    }
}

/// What a compaction computes at single positions. Each is one stage.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pointwise {
    /// The first output.
    Density,
    /// Its gradient.
    Gradient,
    /// Its gradient, and the other outputs.
    Shading,
    /// All outputs in a plane.
    Plane(Plane),
}

impl Pointwise {
    pub const COUNT: usize = 6;

    pub fn index(self) -> usize {
        match self {
            Self::Density => 0,
            Self::Gradient => 1,
            Self::Shading => 2,
            Self::Plane(plane) => 3 + plane as usize,
        }
    }
}

/// A program, its schedule, and the CPU's plan `P` for it.
#[derive(Debug)]
pub(crate) struct Variant<P = Plan> {
    pub program: Program,
    pub schedule: Schedule,
    pub plan: P,
    #[cfg(feature = "vulkan")]
    pub costs: noiseloom_shader::cost::StageCosts,
}

/// A variant with a stack's run-time values.
pub(crate) struct Running<'a, P = Plan> {
    pub variant: &'a Variant<P>,
    pub instance: Instance<'a>,
}

impl<'a, P> Running<'a, P> {
    pub fn on_cpu(&self) -> Planned<'a, P> {
        Planned { instance: self.instance, plan: &self.variant.plan }
    }
}

type Lazy<T> = OnceLock<Result<T, CompileError>>;

/// What all stacks share that differ only in run-time settings.
#[derive(Debug)]
pub(crate) struct Compiled {
    pub graph: Arc<Graph>,
    /// Indices into the graph's outputs. There is at least one.
    pub outputs: Vec<usize>,
    pub passes: Passes,
    /// Those of the artifact that the stack came from.
    pub stored_shaders: OnceLock<StoredShaders>,
    /// The 3D variant with all outputs, which is compiled at once so that faults show early.
    whole: Arc<Variant>,
    fields: [Lazy<Arc<Variant>>; Kind::COUNT],
    density: Lazy<Arc<Variant<()>>>,
    cells: [Lazy<Arc<Variant<CellPlan>>>; CellKind::COUNT],
    material: Lazy<Arc<Variant<()>>>,
    ids: Lazy<Arc<Variant<CellPlan>>>,
    pointwise: [Lazy<Arc<Variant>>; Pointwise::COUNT],
    /// The last few for lists, each with its plane. Their programs say which parameters vary.
    lists: Mutex<Vec<(Option<Plane>, Arc<Variant>)>>,
    default_plane: Lazy<Plane>,
    fingerprint: OnceLock<Fingerprint>,
}

impl Compiled {
    pub fn new(
        graph: Arc<Graph>,
        outputs: Vec<usize>,
        passes: Passes,
    ) -> Result<Self, CompileError> {
        let whole = compile(&graph, Target::Volume(&outputs), passes, Plan::new)?;
        Ok(Self {
            graph,
            outputs,
            passes,
            stored_shaders: OnceLock::new(),
            whole,
            fields: Default::default(),
            density: OnceLock::new(),
            cells: Default::default(),
            material: OnceLock::new(),
            ids: OnceLock::new(),
            pointwise: Default::default(),
            lists: Mutex::default(),
            default_plane: OnceLock::new(),
            fingerprint: OnceLock::new(),
        })
    }

    /// The kind of a request, the same for `First` and `All` where they are the same.
    #[inline]
    pub fn kind(&self, plane: Option<Plane>, outputs: Outputs) -> Kind {
        Kind { plane, outputs: if self.outputs.len() == 1 { Outputs::All } else { outputs } }
    }

    pub fn field(&self, kind: Kind) -> Result<&Arc<Variant>, CompileError> {
        let outputs = match (kind.plane, kind.outputs) {
            (None, Outputs::All) => return Ok(&self.whole),
            (_, Outputs::All) => &self.outputs[..],
            (_, Outputs::First) => &self.outputs[..1],
        };
        let target =
            kind.plane.map_or(Target::Volume(outputs), |plane| Target::Plane(plane, outputs));
        get(&self.fields[kind.index()], || compile(&self.graph, target, self.passes, Plan::new))
    }

    /// All outputs at points that have their own values of the parameters with these indices.
    pub fn list(
        &self,
        plane: Option<Plane>,
        varying: &[usize],
    ) -> Result<Arc<Variant>, CompileError> {
        const KEPT: usize = 8;
        let mut lists = self.lists.lock().unwrap_or_else(PoisonError::into_inner);
        let known =
            lists.iter().find(|it| it.0 == plane && it.1.program.code.varying_params == varying);
        if let Some((_, variant)) = known {
            return Ok(variant.clone());
        }
        let target = Target::List { plane, outputs: &self.outputs, varying };
        let variant =
            compile(&self.graph, target, Passes { hoist: false, ..self.passes }, Plan::new)?;
        lists.insert(0, (plane, variant.clone()));
        lists.truncate(KEPT);
        Ok(variant)
    }

    /// The length of the program of all outputs in 3D.
    pub fn instruction_count(&self) -> usize {
        self.whole.program.code.instructions.len()
    }

    /// The indices of the grids of data that the outputs read.
    pub fn data_grids(&self) -> impl Iterator<Item = usize> + use<> {
        self.whole.program.code.data_grids().into_keys()
    }

    pub fn density(&self) -> Result<&Arc<Variant<()>>, CompileError> {
        get(&self.density, || {
            compile(&self.graph, Target::Density(self.outputs[0]), self.passes, |_, _| ())
        })
    }

    /// What the CPU computes a terrain from. A GPU runs the density and the material in turn.
    pub fn cells(&self, kind: CellKind) -> Result<&Arc<Variant<CellPlan>>, CompileError> {
        let target = Target::Cells {
            density: self.outputs[0],
            is_raw: kind.is_raw,
            material: self.outputs.get(1).copied().filter(|_| kind.has_materials),
        };
        get(&self.cells[kind.index()], || compile(&self.graph, target, self.passes, CellPlan::new))
    }

    /// The first output, for block ids.
    pub fn ids(&self) -> Result<&Arc<Variant<CellPlan>>, CompileError> {
        let target = Target::Volume(&self.outputs[..1]);
        get(&self.ids, || compile(&self.graph, target, self.passes, CellPlan::new))
    }

    pub fn pointwise(&self, kind: Pointwise) -> Result<&Arc<Variant>, CompileError> {
        let passes = Passes { hoist: false, ..self.passes };
        let make = |target| compile(&self.graph, target, passes, Plan::new);
        let surface = |outputs| match make(Target::Surface(outputs, Slopes::Exact)) {
            Err(CompileError::Unsupported { .. }) => {
                make(Target::Surface(outputs, Slopes::Differences))
            }
            exact => exact,
        };
        get(&self.pointwise[kind.index()], || match kind {
            Pointwise::Density => make(Target::Volume(&self.outputs[..1])),
            Pointwise::Gradient => surface(&self.outputs[..1]),
            Pointwise::Shading => surface(&self.outputs),
            Pointwise::Plane(plane) => make(Target::Plane(plane, &self.outputs)),
        })
    }

    /// The second output alone, if there is one.
    pub fn material(&self) -> Result<Option<&Arc<Variant<()>>>, CompileError> {
        let Some(output) = self.outputs.get(1..2) else { return Ok(None) };
        let make = || compile(&self.graph, Target::Volume(output), self.passes, |_, _| ());
        get(&self.material, make).map(Some)
    }

    /// Other outputs do not count, so that a stack has the keys of its `to_graph`.
    pub fn fingerprint(&self) -> Fingerprint {
        *self.fingerprint.get_or_init(|| fingerprint_of_outputs(&self.graph, &self.outputs))
    }

    /// Replaces the default plane, before its first use. Other choices of outputs have their own.
    pub fn set_default_plane(&self, plane: Plane) {
        self.default_plane.get_or_init(|| Ok(plane));
    }

    pub fn default_plane(&self) -> Plane {
        // It lowers what `new` has already lowered, so it cannot fail.
        get(&self.default_plane, || default_plane(&self.graph, self.outputs[0]))
            .map_or(Plane::Xy, |plane| *plane)
    }
}

fn get<T>(
    lazy: &Lazy<T>,
    make: impl FnOnce() -> Result<T, CompileError>,
) -> Result<&T, CompileError> {
    lazy.get_or_init(make).as_ref().map_err(Clone::clone)
}

fn compile<P>(
    graph: &Graph,
    target: Target<'_>,
    passes: Passes,
    plan: fn(&Program, &Schedule) -> P,
) -> Result<Arc<Variant<P>>, CompileError> {
    let program = noiseloom_compiler::compile(graph, target, passes)?;
    let schedule = Schedule::new(&program, passes.hoist);
    Ok(Arc::new(Variant {
        plan: plan(&program, &schedule),
        program,
        schedule,
        #[cfg(feature = "vulkan")]
        costs: Default::default(),
    }))
}

/// Each variant's lattice origins for one seed.
#[derive(Debug, Default)]
pub(crate) struct Origins {
    pub fields: [OnceLock<Vec<LatticeOrigin>>; Kind::COUNT],
    pub density: OnceLock<Vec<LatticeOrigin>>,
    pub material: OnceLock<Vec<LatticeOrigin>>,
    pub cells: [OnceLock<Vec<LatticeOrigin>>; CellKind::COUNT],
    pub ids: OnceLock<Vec<LatticeOrigin>>,
    pub pointwise: [OnceLock<Vec<LatticeOrigin>>; Pointwise::COUNT],
}

impl crate::Stack {
    /// A variant with the stack's run-time values, whose lattice origins are kept in `origins`.
    pub(super) fn running<'a, P>(
        &'a self,
        variant: &'a Variant<P>,
        origins: &'a OnceLock<Vec<LatticeOrigin>>,
    ) -> Result<Running<'a, P>, Error> {
        self.check_data(&variant.program)?;
        let origins = origins.get_or_init(|| variant.program.lattice_origins(self.seed));
        Ok(Running { variant, instance: self.instance(&variant.program, origins) })
    }

    pub(crate) fn pointwise(&self, kind: Pointwise) -> Result<Running<'_>, Error> {
        self.running(self.compiled.pointwise(kind)?, &self.origins.pointwise[kind.index()])
    }

    /// The stack with a value for each parameter of its graph, in order.
    pub(crate) fn with_params(self, values: &[f32]) -> Result<Self, GraphError> {
        let checked = |(param, &value): (&Param, &f32)| param.check(value).map(|()| flush(value));
        let params = self.graph().params().iter().zip(values).map(checked);
        Ok(Self { params: params.collect::<Result<_, _>>()?, ..self })
    }
}
