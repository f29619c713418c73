//! The flags that make a render a map of a sphere.

use noiseloom::catalogue::{Value, walk};
use noiseloom::{CubeFace, Graph, ProjectionError, SphereRegion};

use crate::area::Size;
use crate::{Result, parse};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Projection {
    /// The whole sphere by longitude and latitude, north up [default size: 1024x512]
    Equirectangular,
    /// A square tile of one --face of a cube, with samples on its edges [default size: 513x513]
    Cube,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Planets")]
pub struct ProjectionFlags {
    /// Draw a map of a sphere around the origin, whose north pole is on +y
    #[arg(long, ignore_case = true, conflicts_with_all = ["origin", "step", "plane"])]
    projection: Option<Projection>,
    /// The sphere's radius [default: that of the stack's `sphere` nodes]
    #[arg(long, value_name = "R", requires = "projection")]
    #[arg(value_parser = parse::finite::<f64>, allow_hyphen_values = true)]
    radius: Option<f64>,
    /// The cube's face: px, nx, py, ny, pz or nz, for +x, -x and so on
    #[arg(long, requires = "projection", allow_hyphen_values = true)]
    face: Option<CubeFace>,
    /// Cut the face into 2^N by 2^N tiles [default: 0]
    #[arg(long, value_name = "N", requires = "face", allow_negative_numbers = true)]
    level: Option<u32>,
    /// The tile's column and row on its face, from the top left [default: 0,0]
    #[arg(long, value_name = "X,Y", requires = "face")]
    #[arg(value_parser = parse::indices::<2>, allow_hyphen_values = true)]
    tile: Option<[u32; 2]>,
    /// Write only W by H samples of the map or tile, from column X and row Y
    #[arg(long, value_name = "X,Y,W,H", requires = "projection")]
    #[arg(value_parser = parse::indices::<4>, allow_hyphen_values = true)]
    window: Option<[u32; 4]>,
}

/// A whole map or tile, on a sphere of any radius.
#[derive(Clone, Copy)]
enum Whole {
    Equirectangular([u32; 2]),
    Tile { face: CubeFace, level: u32, index: [u32; 2], side: u32 },
}

/// A window on a map or tile, whose radius may still depend on the stack.
#[derive(Clone, Copy)]
pub struct Projected {
    whole: Whole,
    first: [u32; 2],
    size: [u32; 2],
    radius: Option<f64>,
}

impl ProjectionFlags {
    /// The valid map that the flags and `--size` describe, if they describe one.
    pub fn projected(&self, size: Option<Size>) -> Result<Option<Projected>> {
        let Some(projection) = self.projection else { return Ok(None) };
        let whole_size @ [width, height] = match (size, projection) {
            (Some(Size::Flat(size)), _) => size,
            (Some(size @ Size::Volume(_)), _) => {
                return Err(format!("--projection needs a --size of WxH, not {size}").into());
            }
            (None, Projection::Equirectangular) => [1024, 512],
            (None, Projection::Cube) => [513; 2],
        };
        let whole = self.whole(projection, whole_size)?;
        let [x, y, columns, rows] = self.window.unwrap_or([0, 0, width, height]);
        let fits = |first, size, whole: u32| (1..=whole.saturating_sub(first)).contains(&size);
        if !fits(x, columns, width) || !fits(y, rows, height) {
            return Err(format!(
                "--window {x},{y},{columns},{rows} must hold at least one sample, and lie within \
                 the --size of {width}x{height}"
            )
            .into());
        }
        let map = Projected { whole, first: [x, y], size: [columns, rows], radius: self.radius };
        // No fault but its own depends on the radius.
        map.with_radius(self.radius.unwrap_or(1.0)).map(|_| Some(map))
    }

    fn whole(&self, projection: Projection, size @ [width, height]: [u32; 2]) -> Result<Whole> {
        match (projection, self.face) {
            (Projection::Equirectangular, None) => Ok(Whole::Equirectangular(size)),
            (Projection::Equirectangular, Some(_)) => Err("--face is for --projection cube".into()),
            (Projection::Cube, None) => {
                Err("--projection cube needs a --face: px, nx, py, ny, pz or nz".into())
            }
            (Projection::Cube, Some(_)) if width != height => {
                Err(format!("--size: a cube's tile is square, not {width}x{height}").into())
            }
            (Projection::Cube, Some(face)) => {
                let (level, index) = (self.level.unwrap_or(0), self.tile.unwrap_or([0; 2]));
                Ok(Whole::Tile { face, level, index, side: width })
            }
        }
    }
}

impl Projected {
    /// That of the window.
    pub fn size(self) -> Size {
        Size::Flat(self.size)
    }

    /// The region on the sphere of `--radius`, or else on that of the graph.
    pub fn region(self, graph: &Graph) -> Result<SphereRegion> {
        self.with_radius(self.radius.map_or_else(|| radius_of(graph), Ok)?)
    }

    fn with_radius(self, radius: f64) -> Result<SphereRegion> {
        let whole = match self.whole {
            Whole::Equirectangular(size) => SphereRegion::equirectangular(radius, size),
            Whole::Tile { face, level, index, side } => {
                SphereRegion::cube_tile(radius, face, level, index, side)
            }
        };
        let region = whole.subregion(self.first, self.size);
        let flag = |error| match error {
            ProjectionError::Radius(_) => "--radius",
            ProjectionError::Level(_) => "--level",
            ProjectionError::Tile { .. } => "--tile",
            _ => "--size",
        };
        region.check().map_err(|error| format!("{}: {error}", flag(error)))?;
        Ok(region)
    }
}

/// The one radius of all the graph's `sphere` nodes, whichever output reads them.
fn radius_of(graph: &Graph) -> Result<f64> {
    let spheres = walk(graph).nodes.into_iter().filter(|node| node.node_type.name == "sphere");
    let radius = |setting| match setting {
        ("radius", Value::Number(radius)) => Some(radius),
        _ => None,
    };
    let mut radii = Vec::from_iter(spheres.flat_map(|node| node.values).filter_map(radius));
    radii.sort_by(f64::total_cmp);
    radii.dedup();
    let cause = match radii[..] {
        [radius] => return Ok(radius),
        [] => "has no `sphere` node".into(),
        _ => format!("has `sphere` nodes of the radii {radii:?}"),
    };
    Err(format!("--projection needs a --radius, as the stack {cause}").into())
}
