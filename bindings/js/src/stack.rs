//! A compiled stack and its requests.

use noiseloom::{Lod, Ray, Region, Scatter, ShaderLanguage, Stack};
use serde_json::{Value as Json, json};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::catalogue::walked;
use crate::region::{RawRegion, check_count, read_lod, vector, with_region, zeros};
use crate::{Problem, Result, graph, keyword, rust_code};

/// A [`Stack`].
#[wasm_bindgen]
pub struct RawStack(pub(crate) Stack);

/// The arrays of a mesh or of scattered points.
#[wasm_bindgen(getter_with_clone)]
#[derive(Default)]
pub struct RawArrays {
    /// A mesh's origin, or the position of each point.
    pub places: Vec<f64>,
    /// The position of each vertex, from the origin.
    pub offsets: Vec<f32>,
    /// Three numbers for each vertex or point.
    pub normals: Vec<f32>,
    /// The other outputs, side by side for each vertex or point.
    pub values: Vec<f32>,
    /// Three vertices for each triangle.
    pub indices: Vec<u32>,
    /// The id of each point.
    pub ids: Vec<u64>,
}

#[wasm_bindgen]
impl RawStack {
    /// See [`Stack::from_artifact`].
    pub fn from_artifact(bytes: &[u8]) -> Result<Self> {
        Ok(Self(Stack::from_artifact(bytes)?))
    }

    /// Another handle, whose settings the `set_` methods can change.
    pub fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    /// See [`Stack::with_seed`].
    pub fn set_seed(&mut self, seed: u64) {
        self.0 = self.0.with_seed(seed);
    }

    /// See [`Stack::with_param`].
    pub fn set_param(&mut self, name: &str, value: f32) -> Result<()> {
        self.0 = self.0.with_param(name, value)?;
        Ok(())
    }

    /// See [`Stack::with_lod`].
    pub fn set_lod(&mut self, lod: &str) -> Result<()> {
        self.0 = self.0.with_lod(read_lod(lod)?);
        Ok(())
    }

    /// See [`Stack::with_plane`].
    pub fn set_plane(&mut self, plane: &str) -> Result<()> {
        self.0 = self.0.with_plane(keyword(plane)?);
        Ok(())
    }

    /// See [`Stack::with_data`].
    pub fn set_data(&mut self, name: &str, values: &[f32]) -> Result<()> {
        self.0 = self.0.with_data(name, values)?;
        Ok(())
    }

    /// Its outputs, data and run-time settings.
    pub fn describe(&self) -> Result<String> {
        let stack = &self.0;
        let mut about = graph::describe(stack.graph());
        for (index, param) in stack.graph().params().iter().enumerate() {
            about["params"][index]["value"] = stack.param(param.name())?.into();
        }
        about["outputs"] = Json::from_iter(stack.output_names());
        about["seed"] = stack.seed().to_string().into();
        about["plane"] = stack.plane().to_string().into();
        about["fingerprint"] = stack.fingerprint().to_string().into();
        about["lod"] = match stack.lod() {
            Lod::Auto => "auto".into(),
            Lod::Spacing(spacing) => spacing.into(),
            _ => "off".into(),
        };
        Ok(about.to_string())
    }

    /// See [`Stack::declared_range`].
    pub fn declared_range(&self) -> Option<Vec<f32>> {
        self.0.declared_range().map(|it| vec![*it.start(), *it.end()])
    }

    /// See [`Stack::try_image_range`].
    pub fn image_range(&self) -> Option<Vec<f32>> {
        self.0.try_image_range().ok().map(|it| vec![*it.start(), *it.end()])
    }

    /// See [`Stack::bounds`] and [`Stack::bounds_in`].
    pub fn bounds(&self, region: Option<RawRegion>) -> Result<Vec<f32>> {
        let bounds = match region {
            Some(region) => with_region!(region, |region| self.0.bounds_in(region))?,
            None => self.0.bounds(),
        };
        Ok(vec![*bounds.start(), *bounds.end()])
    }

    /// The values of the first output.
    pub fn fill(&self, region: RawRegion) -> Result<Vec<f32>> {
        let mut values = zeros(region.samples())?;
        with_region!(region, |region| self.0.fill(&mut values, region))?;
        Ok(values)
    }

    /// The values of one output after another.
    pub fn fill_outputs(&self, region: RawRegion) -> Result<Vec<f32>> {
        let (samples, outputs) = (region.samples(), self.0.output_names().len());
        let mut values = zeros(samples.saturating_mul(outputs as u64))?;
        let mut rest = &mut values[..];
        let parts = (0..outputs).filter_map(|_| rest.split_off_mut(..samples as usize));
        let mut parts = Vec::from_iter(parts);
        with_region!(region, |region| self.0.fill_outputs(&mut parts, region))?;
        Ok(values)
    }

    /// See [`Stack::fill_points`].
    pub fn fill_points(&self, coordinates: &[f64], dimensions: f64) -> Result<Vec<f32>> {
        match dimensions {
            2.0 => self.at_points::<2>(coordinates, Stack::fill_points),
            3.0 => self.at_points::<3>(coordinates, Stack::fill_points),
            _ => Err(Problem::new(format!("a point needs 2 or 3 coordinates, not {dimensions}"))),
        }
    }

    /// See [`Stack::fill_ids`].
    pub fn fill_ids(&self, region: RawRegion, palette: u32) -> Result<Vec<u16>> {
        let mut ids = zeros(region.samples())?;
        self.0.fill_ids(&mut ids, palette, region.solid()?)?;
        Ok(ids)
    }

    /// See [`Stack::mesh`].
    pub fn mesh(&self, region: RawRegion) -> Result<RawArrays> {
        let mesh = self.0.mesh(region.solid()?)?;
        check_count((mesh.vertices().len() + mesh.indices().len()) as u64)?;
        Ok(RawArrays {
            places: mesh.origin().into(),
            offsets: mesh.positions().flatten().collect(),
            normals: mesh.normals().flatten().collect(),
            values: mesh.attributes().flatten().copied().collect(),
            indices: mesh.indices().into(),
            ids: Vec::new(),
        })
    }

    /// See [`Stack::raycast`].
    pub fn raycast(
        &self,
        origin: &[f64],
        direction: &[f64],
        length: f64,
    ) -> Result<Option<String>> {
        let ray = Ray::new(vector("origin", origin)?, vector("direction", direction)?, length);
        Ok(self.0.raycast(ray)?.map(|hit| {
            let position = hit.position.to_f64();
            json!({ "position": position, "distance": hit.distance, "normal": hit.normal, "enters": hit.enters })
                .to_string()
        }))
    }

    /// See [`Stack::scatter`].
    pub fn scatter(
        &self,
        region: RawRegion,
        spacing: f64,
        density: Option<String>,
        seed: u64,
    ) -> Result<RawArrays> {
        let mut scatter = Scatter::new(spacing).seed(seed);
        scatter.density = density;
        with_region!(region, |region| self.scattered(&scatter, region))
    }

    /// See [`Stack::explain`].
    pub fn explain(&self, region: RawRegion) -> Result<String> {
        Ok(with_region!(region, |region| self.0.explain(region))?)
    }

    /// The nodes and outputs of the stack's graph.
    pub fn walk(&self) -> Result<String> {
        Ok(walked(&self.0.to_graph()?).to_string())
    }

    /// See [`Stack::to_shader`].
    pub fn to_shader(&self, language: &str, prefix: &str, is_flat: bool) -> Result<String> {
        let language = match language {
            "glsl" => ShaderLanguage::Glsl,
            "wgsl" => ShaderLanguage::Wgsl,
            "hlsl" => ShaderLanguage::Hlsl,
            _ => {
                let message = format!("unknown language {language:?}; expected glsl, wgsl or hlsl");
                return Err(Problem::new(message));
            }
        };
        let export = if is_flat { Stack::to_shader::<2> } else { Stack::to_shader::<3> };
        Ok(export(&self.0, language, prefix)?)
    }

    /// A Rust function that builds the stack.
    pub fn to_rust(&self) -> Result<String> {
        Ok(rust_code::function(&self.0.to_graph()?, self.0.plane()))
    }
}

type FillPoints<const D: usize> =
    fn(&Stack, &mut [f32], &[[f64; D]]) -> std::result::Result<(), noiseloom::Error>;

impl RawStack {
    fn at_points<const D: usize>(
        &self,
        coordinates: &[f64],
        fill: FillPoints<D>,
    ) -> Result<Vec<f32>> {
        let (points, []) = coordinates.as_chunks::<D>() else {
            let count = coordinates.len();
            return Err(Problem::new(format!(
                "{count} coordinates are not a whole number of points of {D}"
            )));
        };
        let mut values = zeros(points.len() as u64)?;
        fill(&self.0, &mut values, points)?;
        Ok(values)
    }

    fn scattered<const D: usize>(&self, scatter: &Scatter, region: Region<D>) -> Result<RawArrays> {
        let (points, mut arrays) = (self.0.scatter(scatter, region)?, RawArrays::default());
        check_count(points.words().len() as u64)?;
        for point in points.iter() {
            arrays.places.extend(point.position.to_f64());
            arrays.normals.extend(point.normal);
            arrays.values.extend(point.values);
            arrays.ids.push(point.id);
        }
        Ok(arrays)
    }
}
