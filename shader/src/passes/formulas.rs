//! Traces the formulas of compactions, as entries for the GLSL that drives them.

use noiseloom_compiler::request::bricks::choose_material;
use noiseloom_compiler::request::ids::choose_id;
use noiseloom_kernels::lanes::{Int, Real};
use noiseloom_kernels::position::{Fixed, coordinate_value};
use noiseloom_kernels::scatter::{Candidate, Draw, between, steepness};
use noiseloom_kernels::seed::Seed;
use noiseloom_kernels::surface::seam::{self, Edge, Seams};
use noiseloom_kernels::surface::{
    Passage, coordinate, crossing, half_drop, normal, offset, tick_length,
};

use crate::ir::{Bundle, Flag, Float, Host, Integer, trace};
use crate::values::position;

fn variable<T: Bundle>(name: &'static str) -> T {
    Host::Variable(name).read(&[])
}

fn number(flag: Flag) -> Integer {
    Integer::select(flag, Integer::splat(1), Integer::splat(0))
}

/// Defines `nl_paint`, which gives the material that a value chooses, or 1 more than its id.
pub fn define_paint(is_id: bool) {
    trace::entry("nl_paint", "float value", || {
        let [value, last]: [Float; 2] = ["value", "constants.material_count"].map(variable);
        vec![match is_id {
            true => choose_id(value, last) + Integer::splat(1),
            false => choose_material(value, last).to_int(),
        }]
    });
}

/// Defines `nl_normal`. The surface was found along `way`, in steps of `pitch` along each axis.
pub fn define_normal() {
    let parameters = "vec3 gradient, ivec3 way, nl_Position pitch, float half_drop";
    trace::entry("nl_normal", parameters, || {
        let (way, one) = (Host::elements("way").map(Float::from_int), Float::splat(1.0));
        let along =
            |axis: usize| coordinate_value::<Float>(position!("pitch")[axis]) * way[axis].abs();
        let passage = Passage {
            outwards: way.map(|part| part.min(one).max(-one)),
            length: along(0).max(along(1)).max(along(2)),
            half_drop: variable("half_drop"),
        };
        normal(Host::elements("gradient"), passage).into()
    });
}

/// Defines the functions that need only a mesh's signs and its border.
pub fn define_seams() {
    const EDGE: &str = "ivec3 start, ivec3 unit";
    let edge =
        |start, unit| Edge::<Integer> { start: Host::elements(start), unit: Host::elements(unit) };
    let seams = || Seams { size: Host::elements("mesh_size"), coarser: variable("mesh.coarser") };
    trace::entry("nl_on_seam", "ivec3 at", || {
        vec![number(seams().holds_sample(Host::elements("at")))]
    });
    trace::entry("nl_is_outer", EDGE, || vec![number(seams().is_outer(edge("start", "unit")))]);
    trace::entry("nl_leaves_gap", "ivec3 start, ivec3 unit, ivec3 next, ivec3 next_unit", || {
        vec![number(seams().leaves_gap(edge("start", "unit"), edge("next", "next_unit")))]
    });
    trace::entry("nl_outer", EDGE, || {
        let Edge { start, unit } =
            edge("start", "unit").outer(|at| Host::Function("nl_is_solid").read(&at));
        [start, unit].concat()
    });
    trace::entry("nl_seam_density", "ivec3 at", || {
        vec![seam::density::<Float>(Host::elements("at"), |at| {
            Host::Function("nl_coarse").read(&at)
        })]
    });
}

/// Defines the functions that place a vertex.
pub fn define_vertices() {
    // Its ticks, and the bits of the half drop.
    trace::entry("nl_crossing", "float from, float to", || {
        let [from, to]: [Float; 2] = ["from", "to"].map(variable);
        vec![crossing(from, to), half_drop(from, to).to_bits()]
    });
    // The whole parts and the fractions of its position, and then the bits of its offsets.
    trace::entry("nl_vertex", "nl_Position origin, nl_Position pitch, ivec3 ticks", || {
        let (origin, step) = (position!("origin"), position!("pitch"));
        let ticks: [Integer; 3] = Host::elements("ticks");
        let world = [0, 1, 2].map(|axis| coordinate(origin[axis], step[axis], ticks[axis]));
        let offsets = [0, 1, 2].map(|axis| offset(ticks[axis], tick_length::<Float>(step[axis])));
        [world.map(|it| it.whole), world.map(|it| it.fraction), offsets.map(Float::to_bits)]
            .concat()
    });
}

/// Defines the functions of scattered points.
pub fn define_scatter() {
    const CELL: &str = "nl_Position corner";
    let draw = || {
        let seed = Seed { low: variable("sowing.seed_low"), high: variable("sowing.seed_high") };
        let corner: [Fixed<Integer>; 3] = position!("corner");
        Draw::new(seed, corner)
    };
    trace::entry("nl_candidate", CELL, || {
        let Candidate { place: [x, y, z], rank } = draw().candidate(Host::elements("cell_sides"));
        vec![x, y, z, rank]
    });
    trace::entry("nl_id", CELL, || vec![draw().id().low, draw().id().high]);
    trace::entry("nl_is_kept", "nl_Position corner, float density", || {
        vec![number(draw().is_kept::<Float>(variable("density")))]
    });
    trace::entry("nl_yields", "ivec4 own, ivec4 other, ivec3 cells", || {
        let [own, other] = ["own", "other"].map(|name| {
            let [x, y, z, rank]: [Integer; 4] = Host::elements(name);
            Candidate { place: [x, y, z], rank }
        });
        vec![number(own.yields_to(&other, Host::elements("cells"), variable("sowing.side")))]
    });
    trace::entry("nl_steepness", "float from, float to", || {
        vec![steepness::<Float>(variable("from"), variable("to"))]
    });
    trace::entry("nl_between", "int low, int high, float from, float to", || {
        vec![between::<Float>(["low", "high"].map(variable), ["from", "to"].map(variable))]
    });
}
