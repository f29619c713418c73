//! Turns the values that a sink takes into bits, bytes or pairs of bytes.

use noiseloom_compiler::request::bricks::{BRICK_SIDE, Materials, choose_material};
use noiseloom_compiler::request::ids::{Palette, choose_id};
use noiseloom_kernels::lanes::Real;

use super::sink::{MOST_VALUES, corners};
use crate::forecast::Part;
use crate::lanes::{MAX_LANES, Simd, Supported, WithLanes, vectorize};

/// What a value becomes.
#[derive(Clone, Copy)]
pub enum Packing {
    /// A bit that is set above 0.
    Sign,
    /// A byte with its material, or 0 for air.
    Material(Materials),
    /// Its id, in the machine's order of bytes.
    Id(Palette),
}

/// Room for the most values at two bytes each.
pub type Packed = [u8; 2 * MOST_VALUES];

struct Pack<'a>(Packing, &'a [f32], &'a mut [u8]);

impl Packing {
    /// Writes the values to the start of `into`.
    pub fn pack(self, set: Supported, values: &[f32], into: &mut [u8]) {
        set.dispatch(Pack(self, values, into));
    }
}

#[inline(always)]
fn material<F: Real>(value: F, materials: Materials) -> F {
    let (zero, count) = (F::splat(0.0), F::splat(materials.count().into()));
    F::select(zero.less(value), choose_material(value, count), zero)
}

impl WithLanes for Pack<'_> {
    type Output = ();

    fn scalar(self) {
        let Self(packing, values, into) = self;
        for (index, &value) in values.iter().enumerate() {
            match packing {
                Packing::Sign => {
                    into[index / 8] = into[index / 8] >> 1 | u8::from(value > 0.0) << 7
                }
                Packing::Material(materials) => into[index] = material(value, materials) as u8,
                Packing::Id(Palette { last, width }) => {
                    match choose_id::<f32>(value, last.into()).0 {
                        id if width == 1 => into[index] = id as u8,
                        id => into.as_chunks_mut().0[index] = (id as u16).to_ne_bytes(),
                    }
                }
            }
        }
    }

    fn simd<L: Simd>(self) {
        let Self(packing, values, into) = self;
        let vectors = values.chunks_exact(L::LANES);
        vectorize!(L, move || match packing {
            Packing::Sign => {
                for (values, into) in values.chunks_exact(MAX_LANES).zip(into.as_chunks_mut().0) {
                    let mut bits = 0;
                    for first in (0..MAX_LANES).step_by(L::LANES) {
                        bits |= L::bitmask(L::splat(0.0).less(L::load(&values[first..]))) << first;
                    }
                    *into = (bits as u16).to_le_bytes();
                }
            }
            Packing::Material(materials) => {
                for (values, into) in vectors.zip(into.chunks_exact_mut(L::LANES)) {
                    L::store_bytes(material(L::load(values), materials).to_int(), into);
                }
            }
            Packing::Id(Palette { last, width: 1 }) => {
                for (values, into) in vectors.zip(into.chunks_exact_mut(L::LANES)) {
                    L::store_bytes(choose_id(L::load(values), L::splat(last.into())), into);
                }
            }
            Packing::Id(Palette { last, .. }) => {
                for (values, into) in vectors.zip(into.chunks_exact_mut(2 * L::LANES)) {
                    let ids = L::from_bits(choose_id(L::load(values), L::splat(last.into())));
                    for (into, id) in into.as_chunks_mut().0.iter_mut().zip(ids.lanes()) {
                        *into = (f32::to_bits(*id) as u16).to_ne_bytes();
                    }
                }
            }
        });
    }
}

/// Visits the first cell of each brick of the parts, with bit `x + 4z + 16y` set for each solid
/// cell. The bits of cells past a part's end mean nothing.
pub fn solid_bricks(
    set: Supported,
    parts: &[Part],
    values: &[f32],
    mut visit: impl FnMut([u32; 3], u64),
) {
    // A brick that is cut short reads up to three layers and a row past its part.
    let mut bytes = [0; (MOST_VALUES + 4 * 256) / 8];
    Packing::Sign.pack(set, values, &mut bytes);
    if parts[0].size == [BRICK_SIDE; 3] {
        let bricks = parts.iter().zip(bytes.as_chunks().0);
        return bricks.for_each(|(part, &bits)| visit(part.first, u64::from_le_bytes(bits)));
    }
    let (Part { first, size }, [width, _, depth]) = (parts[0], parts[0].size.map(|it| it as usize));
    for corner @ [x, y, z] in corners(size, BRICK_SIDE) {
        let layer = |above: usize| {
            let bit = x as usize + width * (z as usize + depth * (y as usize + above));
            let rows = bytes[bit / 8..].first_chunk().map_or(0, |&it| u64::from_le_bytes(it));
            (0..4).fold(0, |layer, row| layer | (rows >> (bit % 8 + row * width) & 15) << (4 * row))
        };
        let solid = (0..4).fold(0, |brick, above| brick | layer(above) << (16 * above));
        visit([0, 1, 2].map(|axis| first[axis] + corner[axis]), solid);
    }
}
