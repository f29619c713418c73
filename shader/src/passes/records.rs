//! What passes read about a batch. Each record is declared once, for Rust and for GLSL.
//!
//! Offsets count 32-bit words, from the start of the table, the scratch memory or the output.

use noiseloom_compiler::request::bricks::{BRICK_SIDE, MIXED_BRICK_WORDS};

/// The invocations of a workgroup that runs a stage, and the items in a run of a compaction.
/// Every device allows this many.
pub const WIDE_GROUP: u32 = 128;
/// The invocations of a workgroup that bounds or evaluates: one for each cell of a brick.
pub const BRICK_GROUP: u32 = BRICK_SIDE.pow(3);
/// The samples of one invocation, over which its workgroup's set-up is spread.
pub const SAMPLES_PER_INVOCATION: u32 = 8;
/// The bricks of a block, which is a cube of two along each side.
pub const BLOCK_BRICKS: u32 = 8;
/// A brick's cells, as one bit each.
pub const CELL_BIT_WORDS: u32 = BRICK_GROUP / u32::BITS;
/// An entry of the work list: the region, then the block with a bit for each undecided brick.
pub const WORK_ITEM_WORDS: u32 = 2;
/// A brick's materials: that of all its solid cells, or else 0 and then a byte for each cell.
pub const MATERIAL_WORDS: u32 = 1 + BRICK_GROUP / 4;
/// A brick's ids: 1 more than that of all its cells, or else 0 and then two bytes for each cell.
pub const ID_WORDS: u32 = 1 + BRICK_GROUP / 2;
/// A meshed brick: a mask of edges along each axis, and the vertices and triangles before it.
pub const MESH_BRICK_WORDS: u32 = 3 * CELL_BIT_WORDS + 2;
/// Where a vertex lies on its edge.
pub const SITE_WORDS: u32 = 4;
/// A scatter's cell: its candidate, and the points before it.
pub const PLOT_CELL_WORDS: u32 = 4;
/// The counts of a run, of up to three kinds of things.
pub const COUNT_WORDS: u32 = 3;
/// The size of an indirect dispatch.
pub const LAUNCH_WORDS: u32 = 3;
/// A chunk's status: the bytes that it needs, then its state.
pub const STATUS_WORDS: u32 = 2;
/// A mesh's status: its draw command, its state, its vertices and its triangles.
pub const MESH_STATUS_WORDS: u32 = 8;
/// The status of a box of points: those written, its state, those found and the bytes of each.
pub const POINT_STATUS_WORDS: u32 = 4;
/// The workgroups in a row of the indirect dispatch.
pub const LAUNCH_WIDTH: u32 = 1024;

const _: () = assert!(WIDE_GROUP == MIXED_BRICK_WORDS, "a workgroup writes a brick in one go");

trait Member {
    const GLSL: &str;
    fn words(&self) -> &[u32];
}

impl Member for u32 {
    const GLSL: &str = "uint";

    fn words(&self) -> &[u32] {
        std::slice::from_ref(self)
    }
}

impl Member for [u32; 3] {
    const GLSL: &str = "uvec3";

    fn words(&self) -> &[u32] {
        self
    }
}

macro_rules! record {
    ($(#[$doc:meta])* $name:ident { $($(#[$member_doc:meta])* $member:ident: $kind:ty,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct $name {
            $($(#[$member_doc])* pub $member: $kind,)+
        }

        impl $name {
            /// Appends the record.
            pub fn write(&self, words: &mut Vec<u32>) {
                $(words.extend(self.$member.words());)+
            }

            /// The GLSL struct, and a function that reads one from an array of them in the table.
            pub(crate) fn glsl() -> String {
                let members =
                    [$((<$kind>::GLSL, stringify!($member), size_of::<$kind>() / size_of::<u32>())),+];
                declare(stringify!($name), &members)
            }
        }
    };
}

fn declare(name: &str, members: &[(&str, &str, usize)]) -> String {
    let (mut declarations, mut reads, mut words) = (String::new(), Vec::new(), 0);
    for &(kind, member, length) in members {
        declarations += &format!("    {kind} {member};\n");
        let parts = (words..words + length).map(|word| format!("table_word(at + {word})"));
        reads.push(format!("{kind}({})", noiseloom_compiler::explain::list(parts)));
        words += length;
    }
    format!(
        "struct {name} {{\n{declarations}}};
{name} read_{name}(uint first, uint index) {{
    uint at = first + index * {words};
    return {name}({});
}}
",
        reads.join(", ")
    )
}

record! {
    /// One region of the batch.
    Region {
        /// The whole part of the first sample's position.
        origin_whole: [u32; 3],
        /// Its fraction.
        origin_fraction: [u32; 3],
        /// The whole part of the step.
        step_whole: [u32; 3],
        /// Its fraction.
        step_fraction: [u32; 3],
        /// The samples along each axis.
        size: [u32; 3],
        /// In the table: its detail words.
        detail: u32,
        /// In the table: the scratch offset of each of the schedule's buffers.
        buffers: u32,
        /// In the output: its first word.
        destination: u32,
        /// The words that it may take there.
        capacity: u32,
        /// In scratch: each brick's cell bits, in directory order.
        cells: u32,
        /// In scratch: each brick's substitutes.
        substitutes: u32,
        /// In scratch: each brick's ids, or its materials if there are several.
        paint: u32,
        /// In scratch: the counts of each run, and then those of the whole chunk.
        counts: u32,
    }
}

record! {
    /// What a region has besides if it is meshed.
    MeshPlace {
        /// A bit for each neighbour that is coarser.
        coarser: u32,
        /// In the table: the detail words of those.
        coarse_detail: u32,
        /// In scratch: their densities on the chunk's faces.
        border: u32,
        /// In scratch: each brick's edges and counts.
        records: u32,
        /// In scratch: each vertex's site.
        sites: u32,
        /// That of its draw command.
        first_instance: u32,
    }
}

record! {
    /// What a region has besides if points are scattered over it.
    PlotPlace {
        /// Its cells along each axis.
        cells: [u32; 3],
        /// The units from which on the box's first cell is inside the box.
        first: [u32; 3],
        /// The index of its last cell.
        last_cell: [u32; 3],
        /// The units up to which that is inside.
        last: [u32; 3],
        /// In scratch: each cell's candidate and count.
        records: u32,
    }
}

record! {
    /// What is the same for all boxes of scattered points.
    Sowing {
        /// The low half of the seed.
        seed_low: u32,
        /// Its high half.
        seed_high: u32,
        /// The side of a cell in units.
        side: u32,
        /// The side along each axis, or 0 across a plane.
        sides: [u32; 3],
        /// The whole part of a unit.
        unit_whole: u32,
        /// Its fraction.
        unit_fraction: u32,
        /// Which result gives the share that is kept.
        density: u32,
    }
}

record! {
    /// The cells that one region keeps of one level of Olsen noise, x fastest.
    LevelBox {
        /// The wrapped index of the first cell.
        first: [u32; 3],
        /// The cells along each axis.
        size: [u32; 3],
        /// The index after which each axis starts again.
        last: [u32; 3],
        /// The level's cells are 2 to this power of the finest wide.
        shift: u32,
        /// The level, among its source's.
        level: u32,
        /// How many levels of the source the region keeps.
        depth: u32,
        /// In scratch: the cells.
        cells: u32,
    }
}

record! {
    /// One region's share of a pass's workgroups.
    Share {
        /// The first of them. It ends where the next region's starts.
        first_group: u32,
        /// In a stage, a workgroup's tile has 2 to these powers samples along the axes.
        tile_bits: [u32; 3],
    }
}

record! {
    /// The push constants of a dispatch.
    Constants {
        /// In the table: the stack words.
        stack: u32,
        /// In the table: the regions.
        regions: u32,
        /// How many there are.
        region_count: u32,
        /// In the table: the pass's share for each region.
        shares: u32,
        /// The workgroups of all shares. A dispatch may have a few more.
        groups: u32,
        /// In the output: the start of the storage range that is bound.
        window_start: u32,
        /// The length of that range.
        window_words: u32,
        /// In the table: a solid cell without its material, and then the palette.
        palette: u32,
        /// How many materials that has, or else the highest block id.
        material_count: u32,
        /// The bytes of a block id.
        id_width: u32,
        /// The results of the program that a vertex or a point holds.
        floats: u32,
        /// In the table: each region's [`MeshPlace`] or [`PlotPlace`].
        places: u32,
        /// In the table: the triangles of each case of a cell.
        cases: u32,
        /// In the table: the [`Sowing`].
        sowing: u32,
        /// In scratch: the length of the work list, and then its items.
        work_list: u32,
        /// In the launch area: the size of the dispatch that takes the work list.
        launch: u32,
        /// In the table: each region's boxes of Olsen cells.
        level_boxes: u32,
        /// How many a region has.
        level_box_count: u32,
        /// Which of them a level pass computes.
        level: u32,
        /// A terrain's datum, as a signed number.
        datum: u32,
    }
}
