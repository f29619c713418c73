//! GLSL that loops over the octaves of a [`Field`].

use std::array;

use crate::library::{Library, components, position};
use crate::trace::{Flag, Float, Integer};
use noiseloom_compiler::explain::list;
use noiseloom_compiler::program::field::{Field, Placed};
use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::fractal::{Coefficients, Sum};
use noiseloom_kernels::lanes::{Int, Mask, Real};
use noiseloom_kernels::lattice::LatticeCoordinate;
use noiseloom_kernels::position::anchor_of;
use noiseloom_kernels::{Kernel, WithKernel};

/// An `nl_Site`.
pub fn site(
    field: usize,
    anchors: [Integer; 3],
    local: [Float; 3],
    radius: Float,
    at_home: Flag,
) -> String {
    let (anchors, local) = (list(anchors), list(local));
    format!("nl_Site({field}, ivec3({anchors}), vec3({local}), {radius}, {at_home})")
}

/// Part of an identifier, from the name of one of our own enum values.
fn identifier(value: impl std::fmt::Debug) -> String {
    format!("{value:?}").chars().filter(char::is_ascii_alphanumeric).collect()
}

fn kernel_name(field: &Field) -> String {
    format!("{}{}", field.kernel.identifier(), if field.is_tiled() { "_tiled" } else { "" })
}

/// Fields with the same formula share their functions.
pub fn formula_name(field: &Field) -> String {
    format!("{}_{}", kernel_name(field), identifier(field.shape))
}

/// The parameter `vec2 sum`.
pub fn sum_so_far() -> Sum<Float> {
    Sum { total: Float::of("sum.x"), weight: Float::of("sum.y") }
}

impl Library<'_> {
    /// Defines `nl_base_at`, which gives an entry of `nl_home_bases`.
    pub fn define_base_at(&mut self) {
        self.traced("nl_Base nl_base_at(int octave, nl_Position at)", |library| {
            let (at, offset) = (position("at"), library.table.octave("octave").offset);
            let anchors = [0, 1, 2].map(|axis| anchor_of(at[axis].plus(offset[axis])));
            format!("{}(octave, ivec3({}))", library.map_anchors(), list(anchors))
        });
    }

    fn map_anchors(&mut self) -> String {
        self.traced("nl_Base nl_map_anchors(int octave, ivec3 anchors)", |library| {
            let (record, anchors) =
                (library.table.octave("octave"), components("anchors", Integer::of));
            let base: [LatticeCoordinate<Float>; 3] = array::from_fn(|axis| {
                let steps = anchors.into_iter().zip(record.strides[axis]);
                steps.fold(record.origin[axis], |at, (anchor, by)| at.advanced(anchor, by)).base()
            });
            let (cells, offsets) = (base.map(|at| at.cell), base.map(|at| at.offset));
            format!("nl_Base(ivec3({}), vec3({}))", list(cells), list(offsets))
        })
    }

    /// What the body of [`over_octaves`](Self::over_octaves) knows of its octave, and the site's
    /// local coordinates.
    pub fn octave_in_loop(&self, field: &Field) -> (Placed<Float>, [Float; 3]) {
        let (cell, offset) =
            (components("base.cell", Integer::of), components("base.offset", Float::of));
        let bases =
            array::from_fn(|axis| LatticeCoordinate { cell: cell[axis], offset: offset[axis] });
        (
            (self.table.octave("octave").cell_finder(field.is_tiled()), bases),
            components("site.local", Float::of),
        )
    }

    /// Traces the kernel in the body of [`over_octaves`](Self::over_octaves). It gives the
    /// kernel's result, the octave's ratio and its coefficients.
    pub fn octave_noise(&mut self, field: &Field) -> (Float, Float, Coefficients<Float>) {
        struct Sample<'a, 'b>(&'a Library<'b>, &'a Field);
        impl WithKernel for Sample<'_, '_> {
            type Output = Float;

            fn with<K: Kernel>(self, kernel: K) -> Float {
                let ((finder, bases), local) = self.0.octave_in_loop(self.1);
                kernel.sample_cell(&finder.cell::<K>(bases, &local), Float::of("scale"))
            }
        }
        let signature = format!(
            "float nl_{}(int octave, nl_Base base, nl_Site site, float scale)",
            kernel_name(field)
        );
        let kernel = self.traced(&signature, |library| {
            field.kernel.dispatch(Sample(library, field)).to_string()
        });
        let coefficients = self.table.coefficients("octave");
        let noise = Float::of(format!("{kernel}(octave, base, site, {})", coefficients.scale));
        (noise, Float::from_bits(self.table.octave("octave").ratio), coefficients)
    }

    /// The statements of a function of `nl_Site site` that folds the active
    /// octaves. `step` can read `octaves`, `octave` and `base`.
    pub fn over_octaves(&mut self, start: &str, step: &str, result: &str) -> String {
        let active = self.traced("nl_Octaves nl_active_octaves(int field)", |library| {
            let (first, end, start) = library.table.field("field");
            format!("nl_Octaves({first}, {end}, {start})")
        });
        let hoisted =
            if self.hoisted_octaves > 0 { "site.at_home ? nl_home_bases[octave] : " } else { "" };
        let map_anchors = self.map_anchors();
        format!(
            "    nl_Octaves octaves = {active}(site.field);
    {start};
    for (int octave = octaves.first; octave < octaves.end; ++octave) {{
        nl_Base base = {hoisted}{map_anchors}(octave, site.anchors);
        {step}
    }}
    return {result};
"
        )
    }

    /// [`over_octaves`](Self::over_octaves) for a field's value. `exit` runs after each octave
    /// and can also read `sum`, a [`Sum`] as a `vec2`.
    pub fn sum_octaves(&mut self, field: &Field, exit: &str) -> String {
        let pack = |sum: Sum<Float>| format!("vec2({}, {})", sum.total, sum.weight);
        let start =
            self.traced("vec2 nl_sum_start(float start)", |_| pack(Sum::new(Float::of("start"))));
        let name = formula_name(field);
        let add = format!("vec2 nl_add_{name}(vec2 sum, int octave, nl_Base base, nl_Site site)");
        let add = self.traced(&add, |library| {
            let (noise, _, coefficients) = library.octave_noise(field);
            pack(sum_so_far().add(field.shape, noise, &coefficients))
        });
        let result =
            self.traced("float nl_sum_result(vec2 sum)", |_| flush(sum_so_far().total).to_string());
        self.over_octaves(
            &format!("vec2 sum = {start}(octaves.start)"),
            &format!("sum = {add}(sum, octave, base, site);{exit}"),
            &format!("{result}(sum)"),
        )
    }

    /// Traces where a field is sampled for the position `at`.
    pub fn site_of(&self, index: usize, displacement: [Float; 3]) -> String {
        let field = &self.program.code.fields[index];
        let (map, home) = (&field.map, position("nl_home"));
        let (anchors, local) = map.locate(position("at"), displacement);
        // The hoisted anchors are those of a position that is not wrapped.
        let is_hoisted = field.octave_range().end <= self.hoisted_octaves && !field.is_tiled();
        let mut at_home = Flag::splat(is_hoisted);
        for axis in (0..3).filter(|&axis| is_hoisted && map.reads(axis)) {
            at_home =
                at_home & anchors[axis].equal(anchor_of(home[axis].shifted(map.offset[axis])));
        }
        site(index, anchors, local, Float::splat(0.0), at_home)
    }

    /// The function that gives a field's value at a site.
    pub fn sum_function(&mut self, index: usize) -> String {
        let field = &self.program.code.fields[index];
        let signature = format!("float nl_sum_{}(nl_Site site)", formula_name(field));
        self.written(&signature, |library| library.sum_octaves(field, ""))
    }

    /// The call that gives a field at the position `at`.
    pub fn call_field(&mut self, index: usize, displacement: [Float; 3]) -> String {
        format!("{}({})", self.sum_function(index), self.site_of(index, displacement))
    }
}
