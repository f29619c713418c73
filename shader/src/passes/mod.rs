//! The dispatches of a batch, however many regions it has, with what each reads and writes.
//!
//! [`barriers`] orders them, [`records`] is what they read about the batch, and [`text`] gives
//! their GLSL.

pub mod barriers;
mod compaction;
mod formulas;
pub(crate) mod hosting;
mod pointwise;
pub mod pyramids;
pub mod records;
pub mod text;

use std::fmt::{self, Display, Formatter};

use noiseloom_compiler::explain::list;
use noiseloom_compiler::schedule::Schedule;

use barriers::{Barrier, Hazards};

/// What a batch computes, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Work {
    /// Float fields.
    Fields,
    /// Terrain payloads.
    Terrain {
        /// Whether to skip what bounds decide.
        culling: bool,
    },
    /// The solid cells of a density, for the work that follows.
    Signs {
        /// Whether to skip what bounds decide.
        culling: bool,
    },
    /// After [`Signs`](Self::Signs): the materials of a terrain, and then its payloads.
    Materials {
        /// Whether to skip what bounds decide.
        culling: bool,
    },
    /// Block ids, and their sections.
    Ids {
        /// Whether to skip what bounds decide.
        culling: bool,
    },
    /// After [`Signs`](Self::Signs): a mesh's triangles and the places of its vertices, from the
    /// density.
    Triangles,
    /// After [`Triangles`](Self::Triangles): the vertices, from the normal and the other outputs.
    Vertices,
    /// After [`Signs`](Self::Signs): the candidates on a surface, from the density.
    Candidates,
    /// Scattered points, from the outputs that they hold.
    Points {
        /// Whether they follow [`Candidates`](Self::Candidates), and hold a normal.
        on_surface: bool,
        /// Whether one of the outputs gives the share that is kept.
        is_thinned: bool,
    },
}

impl Work {
    /// Whether it has a pass that bounds boxes.
    pub fn culls(self) -> bool {
        match self {
            Self::Terrain { culling }
            | Self::Signs { culling }
            | Self::Materials { culling }
            | Self::Ids { culling } => culling,
            Self::Fields
            | Self::Triangles
            | Self::Vertices
            | Self::Candidates
            | Self::Points { .. } => false,
        }
    }

    /// Whether it finds the solid cells of a density.
    pub fn finds_signs(self) -> bool {
        matches!(self, Self::Terrain { .. } | Self::Signs { .. })
    }
}

/// One shader's job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassKind {
    /// Computes the cells of the schedule's pyramid with this index, on its level with that one.
    Level(usize, usize),
    /// Runs the schedule's coarse stage with this index over tiles of corners.
    Corners(usize),
    /// Runs the schedule's stage with this index over tiles of samples.
    Stage(usize),
    /// Bounds blocks of 8³ cells and then the bricks of undecided blocks, and lists what is left.
    Bound,
    /// Finds the solid cells of the listed bricks, or without culling of all.
    Evaluate,
    /// Chooses the materials or the ids in the listed bricks, or without culling in all.
    Paint,
    /// Computes the coarser neighbours' densities on a mesh's faces.
    Border,
    /// Gives the samples that touch those their signs.
    Conform,
    /// Finds each cell's candidate for a scattered point.
    Sow,
    /// Counts what each run of bricks or of a scatter's cells will write.
    Count,
    /// Sums the counts before each run, and decides whether the result fits.
    Scan,
    /// Finds where each vertex lies on its edge.
    Place,
    /// Writes the work's part of the output.
    Write,
}

/// Memory that passes share. All but the last two are in the workspace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    /// The schedule's buffer with this index.
    Buffer(usize),
    /// The cells of the pyramid with this index.
    Pyramid(usize),
    /// A bit for each cell.
    Cells,
    /// The material or id of each brick that has one, and that of each cell of the others.
    Materials,
    /// The coarser neighbours' densities.
    Border,
    /// Each brick's edges, or each cell's candidate.
    Items,
    /// Where each vertex lies.
    Sites,
    /// The undecided bricks, and the size of the dispatch that evaluates them.
    WorkList,
    /// For each undecided brick, what stands in for the noise that it does not need.
    Substitutes,
    /// The counts of each run.
    Counts,
    /// The caller's status buffer.
    Status,
    /// The caller's output buffer.
    Output,
}

/// A dispatch. One that writes the output is repeated for each storage range of it.
#[derive(Clone, Debug)]
pub struct Pass {
    /// What it does.
    pub kind: PassKind,
    /// What it reads, besides the table.
    pub reads: Vec<Resource>,
    /// What it writes.
    pub writes: Vec<Resource>,
}

impl Pass {
    /// Whether an earlier pass decides how many workgroups it has.
    pub fn is_indirect(&self) -> bool {
        self.reads.contains(&Resource::WorkList)
    }
}

/// The passes that do `work`, in order.
pub fn passes(schedule: &Schedule, work: Work) -> Vec<Pass> {
    use Resource::*;

    let pass = |kind, reads: &[Resource], writes: &[Resource]| Pass {
        kind,
        reads: reads.into(),
        writes: writes.into(),
    };
    let buffers = |indices: &[usize]| indices.iter().copied().map(Buffer).collect::<Vec<_>>();
    let (pyramids, mut passes) = (&schedule.pyramids, Vec::new());
    for (index, pyramid) in pyramids.iter().enumerate() {
        for level in 0..pyramid.levels.len() {
            let reads = if level == 0 { &[][..] } else { &[Pyramid(index)] };
            passes.push(pass(PassKind::Level(index, level), reads, &[Pyramid(index)]));
        }
    }
    for (index, coarse) in schedule.coarse.iter().enumerate() {
        passes.push(pass(PassKind::Corners(index), &[], &[Buffer(coarse.buffer)]));
    }
    for (index, stage) in schedule.stages.iter().enumerate() {
        let mut reads = buffers(&stage.loads);
        let own = (0..pyramids.len()).filter(|&at| pyramids[at].is_read_by(stage));
        reads.extend(own.map(Pyramid));
        passes.push(pass(PassKind::Stage(index), &reads, &buffers(&stage.saves)));
    }
    let last = passes.pop().expect("a schedule has a stage");
    let loads = buffers(&schedule.last_stage().loads);
    let compaction = |cells: &[Resource]| {
        [
            pass(PassKind::Count, cells, &[Counts]),
            pass(PassKind::Scan, &[Counts], &[Counts, Status]),
            pass(PassKind::Write, &[cells, &[Counts]].concat(), &[Output]),
        ]
    };
    match work {
        Work::Fields => passes.push(Pass { writes: vec![Output], ..last }),
        Work::Terrain { culling } | Work::Signs { culling } => {
            let mut reads = last.reads;
            if culling {
                passes.push(pass(PassKind::Bound, &loads, &[Cells, WorkList, Substitutes]));
                reads.extend([WorkList, Substitutes]);
            }
            passes.push(pass(PassKind::Evaluate, &reads, &[Cells]));
            if let Work::Terrain { .. } = work {
                passes.extend(compaction(&[Cells]));
            }
        }
        Work::Materials { culling } => {
            let mut reads = [last.reads, vec![Cells]].concat();
            if culling {
                passes.push(pass(
                    PassKind::Bound,
                    &[loads, vec![Cells]].concat(),
                    &[Materials, WorkList],
                ));
                reads.push(WorkList);
            }
            passes.push(pass(PassKind::Paint, &reads, &[Materials]));
            passes.extend(compaction(&[Cells, Materials]));
        }
        Work::Ids { culling } => {
            let mut reads = last.reads;
            if culling {
                passes.push(pass(PassKind::Bound, &loads, &[Materials, WorkList]));
                reads.push(WorkList);
            }
            passes.push(pass(PassKind::Paint, &reads, &[Materials]));
            passes.push(pass(PassKind::Write, &[Materials], &[Output]));
        }
        Work::Triangles => passes.extend([
            pass(PassKind::Border, &[], &[Border]),
            pass(PassKind::Conform, &[Border, Cells], &[Cells]),
            pass(PassKind::Count, &[Cells], &[Items, Counts]),
            pass(PassKind::Scan, &[Cells, Counts], &[Counts, Status]),
            pass(PassKind::Place, &[Border, Items, Counts], &[Sites]),
            pass(PassKind::Write, &[Cells, Items, Counts], &[Output]),
        ]),
        Work::Vertices => passes.push(pass(PassKind::Write, &[Sites, Counts], &[Output])),
        Work::Candidates => passes.push(pass(PassKind::Sow, &[Cells], &[Items])),
        Work::Points { on_surface, .. } => {
            passes.extend((!on_surface).then(|| pass(PassKind::Sow, &[], &[Items])));
            let [count, scan, write] = compaction(&[Items]);
            passes.extend([Pass { writes: vec![Items, Counts], ..count }, scan, write]);
        }
    }
    passes
}

/// The passes and barriers that do `work`, as text for people.
pub fn explain(schedule: &Schedule, work: Work) -> String {
    let mut text = String::from("\npasses on a GPU, for any number of regions\n");
    text += &format!("  {}\n  upload the table\n", Barrier::Reuse);
    let mut hazards = Hazards::default();
    for pass in passes(schedule, work) {
        text.extend(hazards.barrier_before(&pass).map(|barrier| format!("  {barrier}\n")));
        text += &format!("  {pass}\n");
    }
    text + &format!("  {}\n", Barrier::Publish)
}

impl Display for Resource {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Buffer(index) => return write!(f, "buffer {index}"),
            Self::Pyramid(index) => return write!(f, "pyramid {index}"),
            Self::Cells => "cell bits",
            Self::Materials => "materials",
            Self::Border => "coarser densities",
            Self::Items => "items",
            Self::Sites => "sites",
            Self::WorkList => "work list",
            Self::Substitutes => "substitutes",
            Self::Counts => "brick counts",
            Self::Status => "status",
            Self::Output => "output",
        })
    }
}

impl Display for Pass {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.kind {
            PassKind::Level(_, level) => write!(f, "level {level}"),
            PassKind::Corners(index) => write!(f, "coarse stage {index}"),
            PassKind::Stage(index) => write!(f, "stage {index}"),
            PassKind::Bound => write!(f, "bound blocks, then bricks"),
            PassKind::Evaluate => write!(f, "evaluate and classify cells"),
            PassKind::Paint => write!(f, "paint solid cells with their materials"),
            PassKind::Border => write!(f, "sample the coarser neighbours"),
            PassKind::Conform => write!(f, "conform to them"),
            PassKind::Sow => write!(f, "find candidates"),
            PassKind::Place => write!(f, "place vertices"),
            PassKind::Count => write!(f, "count bricks"),
            PassKind::Scan => write!(f, "scan the counts"),
            PassKind::Write => write!(f, "write directory, cells and palette"),
        }?;
        if !self.reads.is_empty() {
            write!(f, "; reads {}", list(&self.reads))?;
        }
        write!(f, "; writes {}", list(&self.writes))
    }
}
