//! The order in which a file holds a region's samples.

use noiseloom::Plane;

use crate::Result;
use crate::area::Size;

/// A part of a region: its first sample and its size, along the region's own axes.
pub type Band = ([u32; 3], [u32; 3]);

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    size: Size,
    /// The region's axes that run along the file's rows, from row to row and from slice to slice.
    axes: [usize; 3],
    /// Whether each slice's rows come last to first.
    is_flipped: bool,
}

impl Layout {
    /// Memory order, or that with each slice upside down.
    pub fn new(size: Size, is_flipped: bool) -> Self {
        Self { size, axes: size.image_axes().unwrap_or([0, 1, 2]), is_flipped }
    }

    /// Rows from the highest y to the lowest. `plane` is that of a 2D region.
    pub fn with_y_up(size: Size, plane: Plane) -> Result<Self> {
        let horizontal =
            |advice| format!("--y-up needs a vertical slice, and this one is {advice}");
        let axes = match size {
            Size::Flat(_) => match plane {
                Plane::Xy => [0, 1, 2],
                Plane::Yz => [1, 0, 2],
                Plane::Xz => return Err(horizontal("in the plane xz; use --plane xy or yz").into()),
            },
            Size::Volume([_, _, 1]) => [0, 1, 2],
            Size::Volume([_, 1, _]) => return Err(horizontal("one sample thick along y").into()),
            Size::Volume([1, _, _]) => [2, 1, 0],
            Size::Volume(_) => [0, 1, 2],
        };
        Ok(Self { size, axes, is_flipped: true })
    }

    /// The samples of a row, the rows of a slice, and the slices.
    pub fn extent(self) -> [u32; 3] {
        self.axes.map(|axis| self.size.extent()[axis])
    }

    /// The size of a region whose memory order is the file's.
    pub fn file_size(self) -> Size {
        let extent @ [width, height, _] = self.extent();
        match self.size {
            size if !self.is_transposed() => size,
            Size::Flat(_) => Size::Flat([width, height]),
            Size::Volume(_) => Size::Volume(extent),
        }
    }

    /// Parts of at most `limit` samples, in the file's order. They are whole rows if a row fits.
    pub fn bands(self, limit: u32) -> impl Iterator<Item = Band> {
        let extent = self.extent();
        let mut room = limit;
        let most = extent.map(|size| {
            let taken = size.min(room);
            room = if taken == size { room / size } else { 1 };
            taken
        });
        let starts = move |axis: usize| (0..extent[axis]).step_by(most[axis] as usize);
        starts(2)
            .flat_map(move |z| starts(1).flat_map(move |y| starts(0).map(move |x| [x, y, z])))
            .map(move |mut first| {
                let size = [0, 1, 2].map(|axis| most[axis].min(extent[axis] - first[axis]));
                if self.is_flipped {
                    first[1] = extent[1] - first[1] - size[1];
                }
                (self.along_region(first), self.along_region(size))
            })
    }

    /// Takes the values of a band of this size from memory order to the file's.
    pub fn arrange<T: Copy>(self, values: &mut Vec<T>, size: [u32; 3]) {
        let [width, height, _] = self.axes.map(|axis| size[axis] as usize);
        if self.is_transposed() {
            let rows = (0..height).flat_map(|row| values[row..].iter().step_by(height));
            *values = rows.copied().collect();
        }
        if self.is_flipped {
            for slice in values.chunks_mut(width * height) {
                slice.reverse();
                slice.chunks_mut(width).for_each(<[T]>::reverse);
            }
        }
    }

    /// Whether the file's columns run fastest in memory. Only an image is laid out so.
    fn is_transposed(self) -> bool {
        self.axes[0] > self.axes[1]
    }

    fn along_region(self, along_file: [u32; 3]) -> [u32; 3] {
        let mut numbers = [0; 3];
        for (axis, number) in self.axes.into_iter().zip(along_file) {
            numbers[axis] = number;
        }
        numbers
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each sample's indices as the digits of `zyx`, in memory order.
    fn labels(([x, y, z], [width, height, depth]): Band) -> Vec<f32> {
        let row = move |start: u32| (x..x + width).map(move |x| (start + x) as f32);
        let slice = move |z: u32| (y..y + height).flat_map(move |y| row(100 * z + 10 * y));
        (z..z + depth).flat_map(slice).collect()
    }

    /// Checks what the file holds, for bands of every size.
    fn assert_order(layout: Layout, expected: &[f32]) {
        for limit in 1..70 {
            let arranged = |band: Band| {
                let mut values = labels(band);
                assert!(values.len() <= limit as usize);
                layout.arrange(&mut values, band.1);
                values
            };
            let file = Vec::from_iter(layout.bands(limit).flat_map(arranged));
            assert_eq!(file, expected, "{layout:?} by {limit}");
        }
    }

    #[test]
    fn bands_cover_a_region_in_memory_order_within_any_limit() {
        for size in [[5, 4, 3], [1, 7, 4], [7, 1, 4], [9, 1, 1]] {
            assert_order(Layout::new(Size::Volume(size), false), &labels(([0; 3], size)));
        }
    }

    #[test]
    fn y_runs_up_in_every_vertical_slice() {
        for (size, plane, expected) in [
            (Size::Flat([3, 2]), Plane::Xy, &[10, 11, 12, 0, 1, 2][..]),
            (Size::Flat([3, 2]), Plane::Yz, &[2, 12, 1, 11, 0, 10]),
            (Size::Volume([3, 2, 1]), Plane::Xz, &[10, 11, 12, 0, 1, 2]),
            (Size::Volume([1, 3, 2]), Plane::Xz, &[20, 120, 10, 110, 0, 100]),
            (Size::Volume([2, 2, 2]), Plane::Xz, &[10, 11, 0, 1, 110, 111, 100, 101]),
        ] {
            let expected = Vec::from_iter(expected.iter().map(|&label: &u8| f32::from(label)));
            assert_order(Layout::with_y_up(size, plane).unwrap(), &expected);
        }
    }
}
