//! Pictures of terrain chunks and of meshes, in one light.

mod depth;
mod light;
pub mod mesh;
pub mod terrain;
mod voxels;

use rayon::prelude::*;

/// Faces are drawn on a canvas twice as fine as the picture, which smooths their edges.
const FINENESS: usize = 2;
const MARGIN: usize = 48;
const BACKGROUND: [u8; 3] = [0x1b, 0x22, 0x2e];

/// The PNG of a canvas of this size, given the colour of each of its points by index.
fn encode(
    canvas: [usize; 2],
    color_at: impl Fn(usize) -> [u8; 3] + Sync,
) -> Result<Vec<u8>, png::EncodingError> {
    let [width, height] = canvas.map(|side| side / FINENESS);
    let pixel = |index: usize| {
        let corner = (index / width * canvas[0] + index % width) * FINENESS;
        let colors: [_; FINENESS * FINENESS] = std::array::from_fn(|part| {
            color_at(corner + part / FINENESS * canvas[0] + part % FINENESS)
        });
        [0, 1, 2].map(|channel| {
            (colors.iter().map(|color| usize::from(color[channel])).sum::<usize>() / colors.len())
                as u8
        })
    };
    let pixels: Vec<[u8; 3]> = (0..width * height).into_par_iter().map(pixel).collect();

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut image = encoder.write_header()?;
    image.write_image_data(pixels.as_flattened())?;
    image.finish()?;
    Ok(file)
}
