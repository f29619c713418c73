//! Turns values into a PNG's pixels. A pixel depends only on its own sample and the four next to
//! it, so separately rendered tiles meet without seams.

use rayon::prelude::*;

use super::canvas::Canvas;
use super::colormap::{Color, Colormap};
use super::scale::{Scale, level};
use super::slope::Ground;
use crate::Result;
use crate::parse::finite;

/// Towards the light: from the top left of the image, 45° above it.
const LIGHT: [f64; 3] = [-0.5, -0.5, std::f64::consts::FRAC_1_SQRT_2];
/// The brightness of a slope that faces away from the light. Flat ground has 1.
const AMBIENT: f64 = 0.38;
/// The share of the relief that shows through water.
const UNDER_WATER: f64 = 0.15;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Bits {
    #[value(name = "8")]
    Eight,
    #[value(name = "16")]
    Sixteen,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Normals {
    /// Green points up the image, as Godot and Unity expect
    Opengl,
    /// Green points down the image, as Unreal expects
    Directx,
}

#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "PNG", group = clap::ArgGroup::new("slopes"))]
pub struct Style {
    /// Bits in each channel [default: 8]
    #[arg(long)]
    bits: Option<Bits>,
    /// The colours of the values [default: grey]
    #[arg(long, value_name = "MAP", ignore_case = true)]
    colormap: Option<Colormap>,
    /// Light the values as hills, from the top left
    #[arg(long, group = "slopes")]
    shade: bool,
    /// Draw the surface's normals in place of its height
    #[arg(long, value_name = "STYLE", ignore_case = true, group = "slopes")]
    #[arg(conflicts_with_all = ["colormap", "range"])]
    normal_map: Option<Normals>,
    /// The height of a value of 1 in world units, for --shade and --normal-map
    #[arg(long, value_name = "H", default_value = "1", requires = "slopes")]
    #[arg(value_parser = finite::<f32>, allow_hyphen_values = true)]
    height_scale: f32,
    /// Put the region's first row at the bottom, as textures on a Unity terrain need
    #[arg(long)]
    pub flip: bool,
}

impl Style {
    /// One of these flags, if any was given.
    pub fn first_flag(&self) -> Option<&'static str> {
        let flags = [
            ("--bits", self.bits.is_some()),
            ("--colormap", self.colormap.is_some()),
            ("--shade", self.shade),
            ("--normal-map", self.normal_map.is_some()),
            ("--flip", self.flip),
        ];
        flags.into_iter().find_map(|(flag, given)| given.then_some(flag))
    }

    /// Refuses what would change the colours of ids.
    pub fn check(&self, has_range: bool) -> Result {
        let flag = [("--range", has_range), ("--shade", self.shade)].into_iter().find(|it| it.1);
        match flag.filter(|_| self.draws_ids()) {
            Some((flag, _)) => {
                Err(format!("--colormap ids gives each id one colour, so it takes no {flag}")
                    .into())
            }
            None => Ok(()),
        }
    }

    fn draws_ids(&self) -> bool {
        self.colormap == Some(Colormap::Ids)
    }

    pub fn needs_apron(&self) -> bool {
        self.shade || self.normal_map.is_some()
    }

    pub fn uses_range(&self) -> bool {
        self.normal_map.is_none() && !self.draws_ids()
    }

    pub fn depth(&self) -> png::BitDepth {
        match self.bits {
            Some(Bits::Sixteen) => png::BitDepth::Sixteen,
            Some(Bits::Eight) | None => png::BitDepth::Eight,
        }
    }

    /// `step` is that of a grid. A map of a sphere has its own distances.
    pub fn painter(self, scale: Scale, step: f64) -> Painter {
        Painter { style: self, scale, step }
    }
}

pub struct Painter {
    style: Style,
    pub scale: Scale,
    step: f64,
}

impl Painter {
    pub fn color_type(&self) -> png::ColorType {
        match (self.style.colormap.unwrap_or_default(), self.style.normal_map) {
            (Colormap::Grey, None) => png::ColorType::Grayscale,
            _ => png::ColorType::Rgb,
        }
    }

    pub fn depth(&self) -> png::BitDepth {
        self.style.depth()
    }

    /// Replaces `pixels` with the rows of a band. `values` are those of `part`, which has an apron
    /// if the style needs one.
    pub fn paint(&self, part: Canvas, values: &[f32], width: usize, pixels: &mut Vec<u8>) {
        let ground = match part {
            Canvas::Grid(_) => Ground::Flat { step: self.step },
            Canvas::Sphere(region) => Ground::Sphere { region, is_flipped: self.style.flip },
        };
        let apron = usize::from(self.style.needs_apron());
        let (stride, channel_bytes) = (width + 2 * apron, self.depth() as usize / 8);
        let pixel_bytes = self.color_type().samples() * channel_bytes;
        pixels.resize((values.len() / stride - 2 * apron) * width * pixel_bytes, 0);
        pixels.par_chunks_mut(width * pixel_bytes).enumerate().for_each(|(y, row)| {
            for (x, pixel) in row.chunks_exact_mut(pixel_bytes).enumerate() {
                let index = (y + apron) * stride + x + apron;
                let color = self.color(values[index], || {
                    let falls = [1, stride].map(|apart| {
                        f64::from(values[index - apart]) - f64::from(values[index + apart])
                    });
                    ground.normal([x + apron, y + apron], falls, self.style.height_scale.into())
                });
                for (bytes, channel) in pixel.chunks_exact_mut(channel_bytes).zip(color) {
                    match bytes {
                        [byte] => *byte = level(channel, u8::MAX.into()) as u8,
                        _ => bytes.copy_from_slice(&level(channel, u16::MAX).to_be_bytes()),
                    }
                }
            }
        });
    }

    /// `normal` is called only if the style needs an apron.
    fn color(&self, value: f32, normal: impl FnOnce() -> [f64; 3]) -> Color {
        if let Some(normals) = self.style.normal_map {
            let [right, down, out] = normal();
            let green = if normals == Normals::Opengl { -down } else { down };
            return [right, green, out].map(|component| 0.5 + 0.5 * component);
        }
        let colormap = self.style.colormap.unwrap_or_default();
        let color = colormap.color(value, self.scale);
        if !self.style.shade {
            return color;
        }
        let facing: f64 = normal().iter().zip(LIGHT).map(|(normal, light)| normal * light).sum();
        let relief = (1.0 - AMBIENT) * (facing.max(0.0) / LIGHT[2] - 1.0);
        let shown = if colormap.is_water(value, self.scale) { UNDER_WATER } else { 1.0 };
        color.map(|channel| channel * (1.0 + relief * shown))
    }
}
