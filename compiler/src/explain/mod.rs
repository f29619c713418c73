//! A program and its schedule as text for people. The wording may change in any release.

mod skipping;

use std::fmt::{self, Display, Formatter};

use noiseloom_graph::{Axis, Keyword, from_fixed};

use noiseloom_kernels::atlas::Question;

use crate::program::field::{Octave, presence};
use crate::program::query::{Ask, Sample, Subject};
use crate::program::{Detail, Instruction, Program, Value};
use crate::schedule::culling::droppable;
use crate::schedule::{Coarse, Schedule, Stage};

/// Displays a program at one LOD spacing.
#[derive(Clone, Copy, Debug)]
pub struct Explanation<'a> {
    /// The program.
    pub program: &'a Program,
    /// Its schedule.
    pub schedule: &'a Schedule,
    /// Whether it is a density whose boxes are culled.
    pub culls: bool,
    /// The LOD spacing, where 0 is full detail.
    pub spacing: f64,
    /// One for each parameter.
    pub param_names: &'a [&'a str],
    /// One for each output.
    pub output_names: &'a [&'a str],
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(&format!("v{}", self.0))
    }
}

/// The items with commas between them.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// What a tile has made of each octave's frequency.
fn tiling(f: &mut Formatter<'_>, octaves: &[Octave]) -> fmt::Result {
    for (number, axes) in (1..).zip(octaves.iter().filter_map(|octave| octave.tile)) {
        let axes: Vec<_> = axes.into_iter().filter(|axis| axis.period.cells > 0).collect();
        let cells = list(axes.iter().map(|axis| axis.period.cells));
        let frequencies = list(axes.iter().map(|axis| axis.frequency as f32));
        writeln!(f, "    octave {number} repeats after {cells} cells, at frequency {frequencies}")?;
    }
    Ok(())
}

impl Display for Explanation<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "outputs")?;
        for (name, value) in self.output_names.iter().zip(&self.program.code.outputs) {
            let (bounds, axes) =
                (self.program.bounds[value.index()], self.program.axes[value.index()]);
            writeln!(
                f,
                "  {name:?} = {value}: bounds [{:?}, {:?}], varies along {axes}",
                bounds.low, bounds.high
            )?;
        }
        let detail = self.program.detail_at(self.spacing);
        self.detail(f, &detail)?;
        writeln!(f, "\nprogram")?;
        for (value, instruction) in self.program.code.values() {
            let (bounds, axes) =
                (self.program.bounds[value.index()], self.program.axes[value.index()]);
            writeln!(
                f,
                "  {value:>4} = {:<40} {axes:<3} [{:?}, {:?}]",
                self.instruction(instruction),
                bounds.low,
                bounds.high
            )?;
        }
        writeln!(f, "\nschedule")?;
        for Coarse { buffer, stage, .. } in &self.schedule.coarse {
            writeln!(f, "  coarse stage over the corners along {}", stage.axes)?;
            writeln!(f, "    computes {}", list(&stage.values))?;
            writeln!(f, "    blends buffer {buffer} ({})", self.schedule.buffers[*buffer])?;
        }
        self.schedule
            .stages
            .iter()
            .enumerate()
            .try_for_each(|(index, stage)| self.stage(f, &detail, index, stage))?;
        self.skipping(f)
    }
}

impl Explanation<'_> {
    fn detail(&self, f: &mut Formatter<'_>, detail: &Detail) -> fmt::Result {
        let code = &self.program.code;
        match self.spacing {
            0.0 => writeln!(f, "\noctaves and layers at full detail")?,
            spacing => writeln!(f, "\noctaves and layers at spacing {spacing}")?,
        }
        for (index, (field, name)) in code.fields.iter().zip(&code.field_names).enumerate() {
            let (kernel, active) = (field.kernel, detail.fields[index].active.clone());
            let counts = format!("{} of {} octaves active", active.len(), field.octaves.len());
            write!(
                f,
                "  field {index}, {name}: {} {}D, {counts}",
                kernel.basis, kernel.dimensions
            )?;
            for octave in active {
                let presence =
                    presence(field.octaves[octave].wavelength, self.program.nyquist * self.spacing);
                if presence < 1.0 {
                    write!(f, ", octave {} at {:.0}%", octave + 1, presence * 100.0)?;
                }
            }
            writeln!(f)?;
            tiling(f, &field.octaves)?;
        }
        for (index, (source, name)) in code.sources.iter().zip(&code.source_names).enumerate() {
            let own = detail.sources[index];
            write!(f, "  source {index}, {name}: {}D", source.dimensions)?;
            if source.levels() > 0 {
                write!(f, ", {} of {} levels active", own.active, source.levels())?;
                if own.active > 0 && own.presence < 1.0 {
                    write!(f, ", level {} at {:.0}%", own.active - 1, own.presence * 100.0)?;
                }
            }
            writeln!(f)?;
            tiling(f, std::slice::from_ref(&source.lattice))?;
        }
        for (layer, presence) in code.layers.iter().zip(&detail.layers) {
            writeln!(f, "  {}: {:.0}% present", layer.description, presence * 100.0)?;
        }
        Ok(())
    }

    fn skipping(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "\nskipping")?;
        let mut lines = Vec::new();
        if self.culls {
            lines.push("boxes that are all air or all solid".into());
            let dropped = droppable(self.program, self.schedule.last_stage());
            lines.extend(
                (!dropped.is_empty()).then(|| format!("{} in boxes where it loses", list(dropped))),
            );
        }
        for (index, stage) in self.schedule.stages.iter().enumerate() {
            lines.extend(
                skipping::lines(&stage.agenda)
                    .into_iter()
                    .map(|line| format!("stage {index}: {line}")),
            );
        }
        if lines.is_empty() {
            lines.push("nothing".into());
        }
        lines.iter().try_for_each(|line| writeln!(f, "  {line}"))
    }

    fn instruction(&self, instruction: &Instruction) -> String {
        let operands = list(instruction.operands());
        let displaced = match self.is_displaced(instruction) {
            true => format!(" displaced by ({operands})"),
            false => String::new(),
        };
        match *instruction {
            Instruction::Constant(bits) => format!("{:?}", f32::from_bits(bits)),
            Instruction::Param(index) => format!("parameter {:?}", self.param_names[index]),
            Instruction::Coordinate(axis, 0) => Axis::ALL[axis].to_string(),
            Instruction::Coordinate(axis, offset) => {
                format!("{} + {}", Axis::ALL[axis], from_fixed(offset))
            }
            Instruction::Altitude => "y, from the terrain's datum".into(),
            Instruction::Confine(..) => format!("{operands}, kept on the lattice"),
            Instruction::Unary(function, _) => format!("{function}({operands})"),
            Instruction::Binary(function, _) => format!("{function}({operands})"),
            Instruction::Select(_) => format!("select({operands})"),
            Instruction::Blend(_) => format!("blend({operands})"),
            Instruction::Biome(query) => match query.question {
                Question::Distance => format!("distance to the nearest biome at ({operands})"),
                Question::Id => format!("nearest biome at ({operands})"),
                Question::Weight(biome) => format!("weight of biome {biome} at ({operands})"),
            },
            Instruction::Fade(..) => format!("fade({operands})"),
            Instruction::Curve(curve, _) => {
                format!("curve({operands}) of {} points", self.program.code.curves[curve].points())
            }
            Instruction::Piece([_, place], _) => format!("number {place} of a curve at {operands}"),
            Instruction::Sample(Sample { query, part, .. }) => {
                let subject = match query.subject {
                    Subject::Field(index) => format!("field {index}"),
                    Subject::Source(index) => format!("source {index}"),
                };
                let place = match query.location.operands().len() {
                    3 => displaced,
                    _ => format!(" at the point ({operands})"),
                };
                match query.ask {
                    Ask::Value => format!("{subject}{place}"),
                    Ask::Slopes => format!("slope {part} of {subject}{place}"),
                    Ask::Nearest => {
                        format!("part {part} of the nearest point of {subject}{place}")
                    }
                }
            }
        }
    }

    fn is_displaced(&self, instruction: &Instruction) -> bool {
        let sampling = self.program.code.sampling(instruction);
        sampling.is_some_and(|sampling| sampling.map.is_displaced())
    }

    /// The level stages that come before a stage.
    fn pyramids(&self, f: &mut Formatter<'_>, detail: &Detail, stage: &Stage) -> fmt::Result {
        let code = &self.program.code;
        for value in &stage.values {
            let Some((Subject::Source(index), _)) = code.instructions[value.index()].plain_sample()
            else {
                continue;
            };
            let Some(ladder) = code.sources[index].pyramid() else { continue };
            writeln!(f, "  pyramid of source {index}, unless sampling each point costs less")?;
            let total = f64::from(ladder.reach(ladder.levels()));
            for level in 0..detail.sources[index].active {
                let work = if level == 0 { "random bits" } else { "double, blur, add bits" };
                let worth = 255.0 * f64::from(ladder.half_worths[level]) / total;
                let width = ladder.width(level);
                writeln!(
                    f,
                    "    level {level}, cell width {width}: {work} worth {worth:.3} of 255"
                )?;
            }
        }
        Ok(())
    }

    fn stage(
        &self,
        f: &mut Formatter<'_>,
        detail: &Detail,
        index: usize,
        stage: &Stage,
    ) -> fmt::Result {
        let buffers = |buffers: &[usize]| {
            list(
                buffers
                    .iter()
                    .map(|&buffer| format!("buffer {buffer} ({})", self.schedule.buffers[buffer])),
            )
        };
        let role = |value: &Value| match self.program.code.instructions[value.index()] {
            instruction if self.is_displaced(&instruction) => "warp",
            instruction => match instruction.subject() {
                Some(Subject::Source(_)) => "source",
                Some(Subject::Field(_)) => "fractal",
                None => "combine",
            },
        };
        let roles = ["fractal", "source", "warp", "combine"]
            .into_iter()
            .filter(|&name| stage.values.iter().any(|value| role(value) == name));
        self.pyramids(f, detail, stage)?;
        if !stage.loads.is_empty() {
            writeln!(f, "  barrier")?;
        }
        let roles = if stage.values.is_empty() { "copy".into() } else { list(roles) };
        writeln!(f, "  stage {index} over {}: {roles}", stage.axes)?;
        if !stage.loads.is_empty() {
            writeln!(f, "    reads {}", buffers(&stage.loads))?;
        }
        if !stage.values.is_empty() {
            writeln!(f, "    computes {}", list(&stage.values))?;
        }
        writeln!(
            f,
            "    writes {}",
            if stage.saves.is_empty() { "the outputs".into() } else { buffers(&stage.saves) }
        )
    }
}
