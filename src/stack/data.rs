//! The user's own values: grids of data, and parameters that differ from point to point.

use std::sync::Arc;

use noiseloom_compiler::program::Program;
use noiseloom_compiler::program::field::LatticeOrigin;
use noiseloom_compiler::request::{Instance, Words};
use noiseloom_graph::{
    Arena, DataDeclaration, GraphError, Hasher, check_data, unbound_data, varying_params,
};

use super::fields::with_slices;
use crate::{Error, Point, Stack};

impl Stack {
    /// The stack with values for the [`Data`](crate::Data) with this name, without compiling. The
    /// first axis runs fastest. There must be one for each place of the grid, within its range.
    ///
    /// ```
    /// use noiseloom::prelude::*;
    ///
    /// let ramp = Data::new("ramp", [2, 2]).range(0.0..=30.0).spacing([10.0; 3]).compile()?;
    /// let ramp = ramp.with_data("ramp", &[0.0, 10.0, 20.0, 30.0])?;
    /// assert_eq!(ramp.sample([10.0, 0.0])?, 10.0);
    /// # Ok::<(), noiseloom::Error>(())
    /// ```
    pub fn with_data(&self, name: &str, values: &[f32]) -> Result<Self, Error> {
        let index = self.graph().data_index(name)?;
        let declaration @ DataDeclaration { size, .. } = &self.graph().data()[index];
        check_data(declaration, values)?;
        let mut stack = self.clone();
        let size = [0, 1, 2].map(|axis| size.get(axis).copied().unwrap_or(1));
        Arc::make_mut(&mut stack.data)[index] = Arc::new(Words::new(values, size));
        Ok(stack)
    }

    /// The values that are bound to the [`Data`](crate::Data) with this name, if any are.
    ///
    /// ```
    /// use noiseloom::prelude::*;
    ///
    /// let mask = Data::new("mask", [2, 1]).compile()?;
    /// assert_eq!(mask.data("mask")?, None);
    /// assert_eq!(mask.with_data("mask", &[0.5, 1.0])?.data("mask")?, Some(&[0.5, 1.0][..]));
    /// # Ok::<(), noiseloom::Error>(())
    /// ```
    pub fn data(&self, name: &str) -> Result<Option<&[f32]>, Error> {
        let index = self.graph().data_index(name)?;
        Ok(self.data[index].as_slice().get(..self.graph().data()[index].count()))
    }

    /// Like [`fill_points_outputs`](Self::fill_points_outputs), where each named parameter has a
    /// value of its own at each point. The first call with a set of names compiles a program for it.
    ///
    /// ```
    /// use noiseloom::prelude::*;
    ///
    /// let stack = (x() * Param::new("mass", 1.0, 0.0..=10.0)).compile()?;
    /// let mut values = [0.0; 2];
    /// stack.fill_points_with(&mut [&mut values], &[[1.0, 0.0], [2.0, 0.0]], &[("mass", &[3.0, 4.0])])?;
    /// assert_eq!(values, [3.0, 8.0]);
    /// # Ok::<(), noiseloom::Error>(())
    /// ```
    pub fn fill_points_with<P: Point>(
        &self,
        buffers: &mut [impl AsMut<[f32]>],
        points: &[P],
        params: &[(&str, &[f32])],
    ) -> Result<(), Error> {
        let (varying, lists) = varying_params(self.graph(), params, points.len())?;
        let variant = self.compiled.list((P::DIMENSIONS == 2).then(|| self.plane()), &varying)?;
        let origins = variant.program.lattice_origins(self.seed);
        let instance = self.instance(&variant.program, &origins);
        with_slices(buffers, |buffers| {
            self.fill_list_of(&instance, &variant, buffers, (points, &lists))
        })
    }

    /// A program with the stack's run-time values.
    #[inline]
    pub(crate) fn instance<'a>(
        &'a self,
        program: &'a Program,
        origins: &'a [LatticeOrigin],
    ) -> Instance<'a> {
        Instance {
            program,
            seed: self.seed,
            origins,
            params: &self.params,
            data: &self.data,
            datum: 0,
        }
    }

    /// Checks that all the data that a program reads has values.
    #[inline]
    pub(crate) fn check_data(&self, program: &Program) -> Result<(), GraphError> {
        let mut grids = program.code.sources.iter().filter_map(|source| Some(source.data()?.0));
        match grids.find(|&grid| self.data[grid].as_slice().is_empty()) {
            Some(grid) => Err(unbound_data(&self.graph().data()[grid])),
            None => Ok(()),
        }
    }

    /// Adds the values of all bound data that the stack's outputs read to a cache key.
    pub(super) fn hash_data(&self, hasher: &mut Hasher) {
        for grid in self.compiled.data_grids() {
            let fingerprint = self.data[grid].fingerprint(self.graph().data()[grid].count());
            hasher.write(&u128::from(fingerprint).to_le_bytes());
        }
    }

    /// The stack with the data that `other` has under the same names.
    pub(super) fn with_data_of(self, other: &Self) -> Self {
        let of_other = |own: &DataDeclaration| {
            other.graph().data_index(&own.name).map(|index| other.data[index].clone())
        };
        Self {
            data: self.graph().data().iter().map(|own| of_other(own).unwrap_or_default()).collect(),
            ..self
        }
    }
}
