//! Meshes on the CPU.

use noiseloom_compiler::request::mesh::Chunk;
use noiseloom_simd::MeshData;

use super::surface::SurfacePrograms;
use super::terrain::check_whole;
use crate::{Error, Mesh, MeshRegion, Stack};

/// A checked request for meshes.
pub(crate) struct MeshRequest<'a> {
    pub programs: SurfacePrograms<'a>,
    pub chunks: Vec<Chunk>,
}

impl MeshRequest<'_> {
    /// Makes a mesh that of the chunk with this index, and lends its data out to be overwritten.
    pub fn start<'m>(&self, index: usize, mesh: &'m mut Mesh) -> &'m mut MeshData {
        let attributes = self.programs.shading.instance.program.code.outputs.len() - 3;
        mesh.start(&self.chunks[index].grid, attributes)
    }
}

impl Stack {
    /// The mesh of the surface where the first output, a density, passes 0. Above 0 is solid. The
    /// other outputs become the vertices' attributes.
    ///
    /// ```
    /// use noiseloom::prelude::*;
    ///
    /// let rock = (Noise::perlin().frequency(0.1) * 3.0 - distance([0.0; 3], 12.0)).compile()?;
    /// let mesh = rock.mesh(Region3::new([-16.0; 3], [32; 3], 1.0))?;
    /// assert_eq!(mesh.indices().len() / 3, 2 * mesh.vertex_count() - 4);
    /// # Ok::<(), noiseloom::Error>(())
    /// ```
    pub fn mesh(&self, region: impl Into<MeshRegion>) -> Result<Mesh, Error> {
        let mut mesh = Mesh::default();
        self.fill_meshes(std::slice::from_mut(&mut mesh), &[region.into()])?;
        Ok(mesh)
    }

    /// Overwrites one mesh for each region, reusing its memory, and spreads the regions over the
    /// threads. They are [`Region3`](crate::Region3), [`MeshRegion`] or
    /// [`RingChunk`](crate::RingChunk).
    pub fn fill_meshes(
        &self,
        meshes: &mut [Mesh],
        regions: &[impl Into<MeshRegion> + Copy],
    ) -> Result<(), Error> {
        self.run_meshes(&self.mesh_request(&mut regions.iter().map(|&it| it.into()))?, meshes)
    }

    fn run_meshes(&self, request: &MeshRequest<'_>, meshes: &mut [Mesh]) -> Result<(), Error> {
        Error::check_count(request.chunks.len(), meshes.len())?;
        let data = meshes.iter_mut().enumerate().map(|(index, mesh)| request.start(index, mesh));
        self.cpu.fill_meshes(&request.programs.on_cpu(), &request.chunks, data);
        check_whole(meshes.iter().map(Mesh::state))
    }

    pub(crate) fn mesh_request(
        &self,
        regions: &mut dyn Iterator<Item = MeshRegion>,
    ) -> Result<MeshRequest<'_>, Error> {
        let chunks: Vec<Chunk> = regions.map(|it| it.chunk(self.lod)).collect::<Result<_, _>>()?;
        let programs = self.surface()?;
        chunks.iter().try_for_each(|chunk| programs.check(&chunk.grid))?;
        Ok(MeshRequest { programs, chunks })
    }
}
