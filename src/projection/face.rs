//! The faces of a cube map.

use noiseloom_graph::keywords;

keywords! {
    /// A face of a cube around the origin, turned as in the cube maps of Vulkan, OpenGL and
    /// Direct3D. Its name as text is `px`, `nx`, `py`, `ny`, `pz` or `nz`.
    pub enum CubeFace {
        /// Around +x. Its rows run along -z, and its columns along -y.
        PositiveX = "px" | "posx",
        /// Around -x. Its rows run along +z, and its columns along -y.
        NegativeX = "nx" | "negx",
        /// Around the north pole. Its rows run along +x, and its columns along +z.
        PositiveY = "py" | "posy",
        /// Around the south pole. Its rows run along +x, and its columns along -z.
        NegativeY = "ny" | "negy",
        /// Around +z. Its rows run along +x, and its columns along -y.
        PositiveZ = "pz" | "posz",
        /// Around -z. Its rows run along -x, and its columns along -y.
        NegativeZ = "nz" | "negz",
    }
}

impl CubeFace {
    /// The faces, in the order of a cube map's layers.
    pub const ALL: [Self; 6] = [
        Self::PositiveX,
        Self::NegativeX,
        Self::PositiveY,
        Self::NegativeY,
        Self::PositiveZ,
        Self::NegativeZ,
    ];

    /// A vector along the world's axes, from its parts along those of the face's image.
    #[inline]
    pub(super) fn in_world(self, right: f64, down: f64, out: f64) -> [f64; 3] {
        match self {
            Self::PositiveX => [out, -down, -right],
            Self::NegativeX => [-out, -down, right],
            Self::PositiveY => [right, out, down],
            Self::NegativeY => [right, -out, -down],
            Self::PositiveZ => [right, -down, out],
            Self::NegativeZ => [-right, -down, -out],
        }
    }
}
