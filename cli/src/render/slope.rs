//! The normal of a surface, from the heights around a sample and the true distances to them.

use noiseloom::SphereRegion;

/// Where the samples of a band lie.
#[derive(Clone, Copy)]
pub enum Ground {
    Flat { step: f64 },
    Sphere { region: SphereRegion, is_flipped: bool },
}

impl Ground {
    /// The unit normal at a column and row of the band: to the right, down and out of the image.
    ///
    /// `falls` are the differences in value from the sample's left neighbour to its right one, and
    /// from its upper one to its lower one.
    pub fn normal(&self, sample: [usize; 2], falls: [f64; 2], height_scale: f64) -> [f64; 3] {
        let [x, y] = match *self {
            Self::Flat { step } => falls.map(|fall| fall * (height_scale / (2.0 * step))),
            Self::Sphere { region, is_flipped } => {
                let spans = spans(region, is_flipped, sample.map(|index| index as u32));
                slopes(spans, falls).map(|slope| slope * height_scale)
            }
        };
        let length = (x * x + y * y + 1.0).sqrt();
        [x / length, y / length, 1.0 / length]
    }
}

/// The vectors from a sample's left neighbour to its right one, and from its upper to its lower.
fn spans(region: SphereRegion, is_flipped: bool, [x, y]: [u32; 2]) -> [[f64; 3]; 2] {
    let position = |[column, row]: [u32; 2]| {
        let row = if is_flipped { region.size()[1] - 1 - row } else { row };
        region.position([column, row]).expect("the band has an apron").to_f64()
    };
    [[[x - 1, y], [x + 1, y]], [[x, y - 1], [x, y + 1]]].map(|ends| {
        let [from, to] = ends.map(position);
        [0, 1, 2].map(|axis| to[axis] - from[axis])
    })
}

/// The slopes along a row and at a right angle to it. Towards the corners of a cube's face, columns
/// lean by up to 30°, and so take in some of the slope along the row.
fn slopes([across, down]: [[f64; 3]; 2], [across_fall, down_fall]: [f64; 2]) -> [f64; 2] {
    let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    // On a map of one or two columns, both neighbours are the same place.
    let per = |amount: f64, length: f64| if length > 0.0 { amount / length } else { 0.0 };
    let width = dot(across, across).sqrt();
    let (along_row, lean) = (per(across_fall, width), per(dot(across, down), width));
    let height = (dot(down, down) - lean * lean).max(0.0).sqrt();
    [along_row, per(down_fall - lean * along_row, height)]
}
