//! A payload's cells, unpacked for quick look-up.

use noiseloom::Bricks;

/// The side of a cell that looks along `axis`, towards the viewer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Face {
    pub cell: [u8; 3],
    pub axis: u8,
}

pub struct Voxels {
    side: usize,
    /// Each cell's, or 0 for air.
    materials: Vec<u8>,
    /// The colour of each material, if they are to be shown.
    palette: Vec<[u8; 4]>,
    /// The y of each column's highest solid cell, z fastest.
    tops: Vec<i32>,
    /// The lowest and the highest of those.
    pub surface: [i32; 2],
}

impl Voxels {
    pub fn decode(bricks: &Bricks, use_palette: bool) -> Self {
        let side = bricks.side() as usize;
        let mut materials = vec![0; side.pow(3)];
        for brick in bricks.bricks() {
            for (position, cell) in brick.cells() {
                materials[index(side, position.map(|coordinate| coordinate as usize))] =
                    cell.material() as u8;
            }
        }
        let top = |column: usize| {
            (0..side).rfind(|&y| materials[index(side, [column / side, y, column % side])] != 0)
        };
        let tops: Vec<i32> =
            (0..side * side).map(|column| top(column).unwrap_or(0) as i32).collect();
        let surface = [tops.iter().min(), tops.iter().max()].map(|y| y.copied().unwrap_or(0));
        let palette =
            (0..).map_while(|entry| bricks.color(entry).filter(|_| use_palette)).collect();
        Self { side, materials, palette, tops, surface }
    }

    /// A cell's own red, green and blue, if the palette is shown.
    pub fn color(&self, cell: [i32; 3]) -> Option<[f32; 3]> {
        let material = self.materials[index(self.side, cell.map(|coordinate| coordinate as usize))];
        let [color @ .., _] = *self.palette.get(usize::from(material))?;
        Some(color.map(f32::from))
    }

    /// How far a solid cell is below the highest one of its column.
    pub fn depth(&self, [x, y, z]: [i32; 3]) -> i32 {
        self.tops[x as usize * self.side + z as usize] - y
    }

    pub fn side(&self) -> usize {
        self.side
    }

    /// Whether the cell is solid, or `None` outside the chunk.
    pub fn get(&self, cell: [i32; 3]) -> Option<bool> {
        let cell = cell.map(|coordinate| coordinate as usize);
        cell.iter().all(|&at| at < self.side).then(|| self.materials[index(self.side, cell)] != 0)
    }

    /// Whether the nearest cell of the chunk is solid: the ground goes on past its sides.
    pub fn nearest(&self, cell: [i32; 3]) -> bool {
        self.get(cell.map(|coordinate| coordinate.clamp(0, self.side as i32 - 1))) == Some(true)
    }

    /// Whether the cell is solid, and one of its faces towards the viewer is open.
    pub fn shows(&self, cell: [u8; 3]) -> bool {
        let [x, y, z] = cell.map(i32::from);
        let is_solid = |cell| self.get(cell) == Some(true);
        is_solid([x, y, z])
            && ![[x + 1, y, z], [x, y + 1, z], [x, y, z + 1]].into_iter().all(is_solid)
    }
}

fn index(side: usize, [x, y, z]: [usize; 3]) -> usize {
    (x * side + y) * side + z
}
