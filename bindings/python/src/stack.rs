//! The class `Stack`. The requests that give arrays are written in the files beside this one.

use std::collections::HashMap;
use std::io;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use noiseloom::{Compile, Error, Graph, Loader, ShaderLanguage, Threads};
use numpy::{PyArray1, PyArrayDyn};
use pyo3::prelude::*;

use crate::arrays::borrow_input;
use crate::catalogue::Node;
use crate::error::{OrRaise, RequestError};
use crate::region::{Area, Grid, LodValue, Region, either};
use crate::{fields, surface, voxels};

static IS_FORKED: AtomicBool = AtomicBool::new(false);

/// Keeps all later work on the thread that asks for it. A forked process inherits the thread pool
/// without its threads, and would wait for them for ever.
#[pyfunction]
pub fn leave_thread_pool() {
    IS_FORKED.store(true, Ordering::Relaxed);
}

#[pyclass(frozen, module = "noiseloom._native")]
pub struct Stack(noiseloom::Stack);

impl Stack {
    /// Does work with the GIL released.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&noiseloom::Stack) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let single = IS_FORKED.load(Ordering::Relaxed).then(|| self.0.with_threads(Threads::One));
        py.detach(|| work(single.as_ref().unwrap_or(&self.0))).or_raise()
    }
}

fn ends(range: RangeInclusive<f32>) -> (f32, f32) {
    range.into_inner()
}

/// An output's name, node and declared range.
type Output<'py> = (String, PyRef<'py, Node>, Option<[f32; 2]>);

#[pymethods]
impl Stack {
    #[staticmethod]
    fn compile(py: Python<'_>, outputs: Vec<Output<'_>>, nyquist: Option<f64>) -> PyResult<Self> {
        let mut builder = nyquist.into_iter().fold(Graph::builder(), |it, own| it.nyquist(own));
        for (name, node, range) in outputs {
            builder = match range {
                Some([low, high]) => builder.output_with_range(&name, &node.0, low..=high),
                None => builder.output(&name, &node.0),
            };
        }
        py.detach(|| builder.compile()).map(Self).or_raise()
    }

    #[staticmethod]
    fn compile_node(py: Python<'_>, node: &Node) -> PyResult<Self> {
        py.detach(|| (&node.0).compile()).map(Self).or_raise()
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf, outputs: Vec<String>) -> PyResult<Self> {
        let loader = || outputs.iter().fold(Loader::new(), |it, name| it.output(name));
        py.detach(|| loader().load(path)?.compile()).map(Self).or_raise()
    }

    #[staticmethod]
    fn from_toml(py: Python<'_>, text: &str, imports: HashMap<PathBuf, String>) -> PyResult<Self> {
        let missing = || io::Error::other("it is not among the `imports`");
        let graph =
            || Graph::from_toml_with(text, |path| imports.get(path).cloned().ok_or_else(missing));
        py.detach(|| graph()?.compile()).map(Self).or_raise()
    }

    #[staticmethod]
    fn from_artifact(py: Python<'_>, artifact: &[u8]) -> PyResult<Self> {
        py.detach(|| noiseloom::Stack::from_artifact(artifact)).map(Self).or_raise()
    }

    fn to_artifact(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.run(py, noiseloom::Stack::to_artifact_without_shaders)
    }

    fn to_toml(&self, py: Python<'_>) -> PyResult<String> {
        self.run(py, |stack| Ok(stack.to_graph()?.to_toml()?))
    }

    fn to_shader(
        &self,
        py: Python<'_>,
        language: &str,
        prefix: &str,
        is_3d: bool,
        is_compute: bool,
    ) -> PyResult<String> {
        let language = match language {
            "glsl" => ShaderLanguage::Glsl,
            "wgsl" => ShaderLanguage::Wgsl,
            "hlsl" => ShaderLanguage::Hlsl,
            _ => {
                let message = format!("the language must be glsl, wgsl or hlsl, not {language:?}");
                return Err(RequestError::new_err(message));
            }
        };
        let export = match (is_3d, is_compute) {
            (false, false) => noiseloom::Stack::to_shader::<2>,
            (true, false) => noiseloom::Stack::to_shader::<3>,
            (false, true) => noiseloom::Stack::to_compute_shader::<2>,
            (true, true) => noiseloom::Stack::to_compute_shader::<3>,
        };
        self.run(py, |stack| export(stack, language, prefix))
    }

    fn shader_constants(&self, py: Python<'_>, region: Region) -> PyResult<[u32; 16]> {
        self.run(py, |stack| either!(region.0, it => stack.shader_constants(it)))
    }

    fn node(&self, py: Python<'_>, output: &str) -> PyResult<Node> {
        self.run(py, |stack| Ok(stack.to_graph()?.node(output)?)).map(Node)
    }

    fn with_seed(&self, seed: u64) -> Self {
        Self(self.0.with_seed(seed))
    }

    fn with_param(&self, name: &str, value: f32) -> PyResult<Self> {
        self.0.with_param(name, value).map(Self).or_raise()
    }

    fn with_data(&self, name: &str, values: &Bound<'_, PyArrayDyn<f32>>) -> PyResult<Self> {
        let borrowed = borrow_input(values)?;
        let slice = borrowed.as_slice()?;
        values.py().detach(|| self.0.with_data(name, slice)).map(Self).or_raise()
    }

    fn with_lod(&self, lod: LodValue) -> PyResult<Self> {
        Ok(Self(self.0.with_lod(lod.parse()?)))
    }

    fn with_plane(&self, plane: &str) -> PyResult<Self> {
        Ok(Self(self.0.with_plane(plane.parse().or_raise()?)))
    }

    fn with_threads(&self, uses_pool: bool) -> Self {
        Self(self.0.with_threads(if uses_pool { Threads::Pool } else { Threads::One }))
    }

    fn outputs(&self, py: Python<'_>, names: Vec<String>) -> PyResult<Self> {
        let names = Vec::from_iter(names.iter().map(String::as_str));
        py.detach(|| self.0.outputs(&names)).map(Self).or_raise()
    }

    fn value_and_gradient(&self, py: Python<'_>) -> PyResult<Self> {
        py.detach(|| self.0.value_and_gradient()).map(Self).or_raise()
    }

    fn output_names(&self) -> Vec<&str> {
        self.0.output_names().collect()
    }

    fn seed(&self) -> u64 {
        self.0.seed()
    }

    /// Each parameter's name, value and range.
    fn params(&self) -> PyResult<Vec<(&str, f32, [f32; 2])>> {
        let params = self.0.graph().params().iter().map(|param| {
            Ok((param.name(), self.0.param(param.name()).or_raise()?, ends(param.range()).into()))
        });
        params.collect()
    }

    fn data_sizes(&self) -> Vec<(&str, &[u32])> {
        self.0.graph().data().iter().map(|grid| (grid.name.as_str(), &grid.size[..])).collect()
    }

    fn data<'py>(
        &self,
        py: Python<'py>,
        name: &str,
    ) -> PyResult<Option<Bound<'py, PyArray1<f32>>>> {
        Ok(self.0.data(name).or_raise()?.map(|values| PyArray1::from_slice(py, values)))
    }

    fn lod(&self) -> LodValue {
        LodValue::of(self.0.lod())
    }

    fn plane(&self) -> String {
        self.0.plane().to_string()
    }

    fn uses_pool(&self) -> bool {
        self.0.threads() == Threads::Pool
    }

    fn fingerprint(&self) -> String {
        self.0.fingerprint().to_string()
    }

    /// The radius of each `sphere` node.
    fn radii(&self) -> Vec<f64> {
        use noiseloom::catalogue::{Value, walk};
        let nodes = walk(self.0.graph()).nodes.into_iter();
        let settings =
            nodes.filter(|node| node.node_type.name == "sphere").flat_map(|it| it.values);
        let radius = |setting| match setting {
            ("radius", Value::Number(radius)) => Some(radius),
            _ => None,
        };
        settings.filter_map(radius).collect()
    }

    fn cache_key(&self, py: Python<'_>, region: Region) -> PyResult<String> {
        self.run(py, |stack| Ok(either!(region.0, it => stack.cache_key(it))?.to_string()))
    }

    fn bounds(&self, py: Python<'_>, region: Option<Region>) -> PyResult<(f32, f32)> {
        self.run(py, |stack| match region {
            Some(Region(grid)) => either!(grid, it => stack.bounds_in(it)).map(ends),
            None => Ok(ends(stack.bounds())),
        })
    }

    fn image_range(&self) -> PyResult<(f32, f32)> {
        self.0.try_image_range().map(ends).or_raise()
    }

    fn explain(&self, py: Python<'_>, region: Region) -> PyResult<String> {
        self.run(py, |stack| either!(region.0, it => stack.explain(it)))
    }

    /// It keeps the GIL, as releasing that takes longer than a point.
    #[pyo3(signature = (x, y, z = None))]
    fn sample(&self, x: f64, y: f64, z: Option<f64>) -> PyResult<f32> {
        z.map_or_else(|| self.0.sample([x, y]), |z| self.0.sample([x, y, z])).or_raise()
    }

    fn fill(&self, region: &Bound<'_, PyAny>, out: &Bound<'_, PyAny>) -> PyResult<()> {
        fields::fill(self, Area::of(region)?, out)
    }

    fn fill_outputs(&self, region: &Bound<'_, PyAny>, outs: Vec<Bound<'_, PyAny>>) -> PyResult<()> {
        fields::fill_outputs(self, region.py(), Area::of(region)?, &outs)
    }

    fn fill_batch(&self, regions: Vec<Region>, out: &Bound<'_, PyAny>) -> PyResult<()> {
        fields::fill_batch(self, &regions, out)
    }

    fn fill_points(
        &self,
        points: &Bound<'_, PyAny>,
        outs: Vec<Bound<'_, PyAny>>,
        params: Option<fields::PointParams<'_>>,
    ) -> PyResult<()> {
        match points.cast::<PyArrayDyn<f32>>() {
            Ok(points) => fields::fill_points(self, points, &outs, params),
            Err(_) => fields::fill_points(self, points.cast::<PyArrayDyn<f64>>()?, &outs, params),
        }
    }

    fn fill_ids(&self, region: Region, palette: u32, out: &Bound<'_, PyAny>) -> PyResult<()> {
        match out.is_instance_of::<PyArrayDyn<u16>>() {
            true => voxels::fill_ids::<u16>(self, region, palette, out),
            false => voxels::fill_ids::<u8>(self, region, palette, out),
        }
    }

    fn terrain<'py>(
        &self,
        py: Python<'py>,
        region: Region,
        settings: voxels::TerrainSettings,
    ) -> PyResult<voxels::Payload<'py>> {
        let region = region.volume()?;
        Ok(voxels::payload(py, &self.run(py, |stack| stack.terrain(&settings.into(), region))?))
    }

    fn meshes<'py>(
        &self,
        py: Python<'py>,
        chunks: Vec<surface::Cells>,
    ) -> PyResult<Vec<surface::MeshArrays<'py>>> {
        surface::meshes(self, py, chunks)
    }

    fn raycast<'py>(
        &self,
        rays: &Bound<'py, PyArrayDyn<f64>>,
        tolerance: f64,
    ) -> PyResult<surface::HitArrays<'py>> {
        surface::raycast(self, rays, tolerance)
    }

    fn ground<'py>(
        &self,
        points: &Bound<'py, PyArrayDyn<f64>>,
        range: [f64; 2],
        centre: Option<[f64; 3]>,
        tolerance: f64,
    ) -> PyResult<surface::HitArrays<'py>> {
        surface::ground(self, points, range, centre, tolerance)
    }

    fn scatter<'py>(
        &self,
        py: Python<'py>,
        region: Region,
        spacing: f64,
        density: Option<String>,
        seed: u64,
    ) -> PyResult<surface::PointArrays<'py>> {
        let mut scatter = noiseloom::Scatter::new(spacing).seed(seed);
        scatter.density = density;
        match region.0 {
            Grid::Flat(region) => surface::scatter(self, py, &scatter, region),
            Grid::Volume(region) => surface::scatter(self, py, &scatter, region),
        }
    }
}
