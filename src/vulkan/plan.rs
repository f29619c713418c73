//! Checks a producer's slots, and lays them out as a batch with its pipelines.

use noiseloom_vk::{Backend, Batch, Pipelines, Shape, Slot};

use super::request::Request;
use super::shaders::Shaders;
use super::{ChunkSlot, FieldSlot, MeshSlot, ScatterSlot, Support};
use crate::stack::variant::Outputs;
use crate::{BlockId, Error, Scatter, Stack, Terrain};

/// A batch that is ready to be recorded.
pub(super) struct Planned<B: Backend> {
    pub batch: Batch,
    pub pipelines: Pipelines<B>,
}

/// A producer's stack, and the shaders of its device.
pub(super) struct Planner<'a, B: Backend> {
    pub shaders: &'a Shaders<B>,
    pub stack: &'a Stack,
}

impl<B: Backend> Planner<'_, B> {
    pub fn fields<const D: usize>(&self, slots: &[FieldSlot<D>]) -> Result<Planned<B>, Error> {
        let prepared = self.stack.prepare(D, Outputs::All)?;
        let slot = |FieldSlot { region, offset }: &FieldSlot<D>| {
            Ok(Slot::of(self.stack.checked_grid(&prepared.instance, region)?, *offset))
        };
        let slots = slots.iter().map(slot).collect::<Result<_, Error>>()?;
        self.plan(Request::fields(prepared), slots)
    }

    pub fn terrain(&self, terrain: &Terrain, slots: &[ChunkSlot]) -> Result<Planned<B>, Error> {
        let density = self.stack.density(terrain)?;
        let slot = |&ChunkSlot { region, offset, capacity }| {
            let shape = Shape::Grid(self.stack.checked_chunk(&density, &region)?);
            Ok(Slot { shape, offset, capacity: Some(capacity) })
        };
        let slots = slots.iter().map(slot).collect::<Result<_, Error>>()?;
        self.plan(Request::terrain(&density, terrain), slots)
    }

    pub fn ids<T: BlockId>(
        &self,
        palette: u32,
        slots: &[FieldSlot<3>],
    ) -> Result<Planned<B>, Error> {
        let request = self.stack.id_request::<T>(palette, slots.iter().map(|slot| slot.region))?;
        let slots =
            request.grids.iter().zip(slots).map(|(&grid, slot)| Slot::of(grid, slot.offset));
        self.plan(Request::ids(&request), slots.collect())
    }

    pub fn meshes(&self, slots: &[MeshSlot]) -> Result<Planned<B>, Error> {
        let request = self.stack.mesh_request(&mut slots.iter().map(|slot| slot.region))?;
        let slots = request.chunks.iter().zip(slots).map(|(&chunk, slot)| Slot {
            shape: Shape::Chunk(chunk, slot.first_instance),
            offset: slot.offset,
            capacity: Some(slot.capacity),
        });
        self.plan(Request::mesh(&request.programs), slots.collect())
    }

    pub fn scatter<const D: usize>(
        &self,
        scatter: &Scatter,
        slots: &[ScatterSlot<D>],
    ) -> Result<Planned<B>, Error> {
        let request = self.stack.scatter_request(scatter, slots.iter().map(|slot| slot.region))?;
        let slots = request.plots.iter().zip(slots).map(|(&plot, slot)| Slot {
            shape: Shape::Plot(plot),
            offset: slot.offset,
            capacity: Some(slot.capacity),
        });
        self.plan(Request::scatter(self.stack, &request), slots.collect())
    }

    /// What the device needs for a batch.
    pub fn support(&self, planned: Planned<B>) -> Support {
        let missing_float_controls = self.shaders.missing_float_controls();
        Support { workspace: planned.batch.workspace, missing_float_controls }
    }

    fn plan(&self, request: Request<'_>, slots: Vec<Slot>) -> Result<Planned<B>, Error> {
        let batch = Batch::new(&request.job, &slots, self.shaders.context.limits().storage_range)?;
        Ok(Planned { batch, pipelines: self.shaders.get(self.stack, &request)? })
    }
}
