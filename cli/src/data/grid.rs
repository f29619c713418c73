//! What a file must hold to be one grid's values.

use noiseloom::DataDeclaration;

use crate::area::Size;
use crate::render::Scale;
use crate::{Result, memory};

#[derive(Clone, Copy)]
pub struct Grid {
    pub size: Size,
    scale: Scale,
}

impl Grid {
    pub fn new(DataDeclaration { size, range, .. }: &DataDeclaration) -> Self {
        let size = match size.get(2) {
            Some(&depth) => Size::Volume([size[0], size[1], depth]),
            None => Size::Flat([size[0], size[1]]),
        };
        Self { size, scale: range.clone().into() }
    }

    /// The number of its values, which a valid graph keeps small enough for any `usize`.
    pub fn len(self) -> usize {
        self.size.samples() as usize
    }

    /// The value in the declared range that one of the levels 0 to `top` stands for.
    pub fn value(self, level: impl Into<u16>, top: u16) -> f32 {
        self.scale.value(level.into(), top)
    }

    /// Refuses an image of another size. One that fits may then be decoded.
    pub fn check_image(self, [width, height]: [u64; 2]) -> Result {
        let size = self.size;
        match size.image_size() {
            Some(declared) if declared.map(u64::from) == [width, height] => Ok(()),
            Some(_) => Err(format!("it is {width}x{height}, but the stack declares {size}").into()),
            None => Err(format!(
                "it is an image, but the stack declares {size}, which needs .npy, .f32 or .r16"
            )
            .into()),
        }
    }

    /// Refuses to decode this many bytes for each value, if those and the values would not fit.
    pub fn check_memory(self, decoded_bytes: usize) -> Result {
        memory::check(self.len().saturating_mul(decoded_bytes + size_of::<f32>()))
    }
}
