//! A cache key differs from that of release 1.0 where values were corrected, and nowhere else.

use std::fs;

use noiseloom::prelude::*;

use crate::frozen::released;

/// For each correction, a request that it changes and the nearest ones that it leaves alone.
fn keys() -> Result<Vec<(&'static str, bool, String)>, noiseloom::Error> {
    let (noise, chunk) = (Noise::perlin(), Region3::chunk([1, 2, 3], 8, 1.0));
    let key = |node: Node, region| node.compile()?.cache_key(region);
    let of_file = |value: &str, plane: Option<Plane>| {
        let text = format!(
            "version = 1\noutput = 'o'\n[nodes]\no = {{ {value} }}\n\
             map = {{ type = 'noise', axes = 'xz' }}\nwet = {{ type = 'noise', seed = 1 }}"
        );
        let stack = Graph::from_toml(&text)?.compile()?;
        stack.with_plane(plane.unwrap_or(stack.plane())).cache_key(Region2::chunk([1, 2], 8, 1.0))
    };
    let tiled = |period| noise.warp(Warp::new(9.0, 0.01).basis(Basis::Perlin)).tile([period; 3]);
    let sum = |fractal| noise.fractal_sum(Octaves::new(fractal, 3));
    let [fine, coarse] = [1.0, 64.0].map(|spacing| chunk.with_lod(Lod::Spacing(spacing)));
    let lite = FastNoiseLite::new(Basis::Value);
    let far = Region3::new([1e8; 3], [8; 3], 8.0);
    let ground = |height| noise.compile()?.terrain_cache_key(&Terrain::new().height(height), chunk);
    let (turn, mask) =
        ("type = 'rotate', degrees = 9, source = 'wet'", "type = 'expr', value = 'map * wet'");
    let all = [
        ("warp in a tile of 4 cells", true, key(tiled(400.0), chunk)?),
        ("warp in a tile of 16 cells", false, key(tiled(1600.0), chunk)?),
        ("ridged fractal that fades", true, key(sum(Fractal::Ridged), coarse)?),
        ("ridged fractal in full", false, key(sum(Fractal::Ridged), fine)?),
        ("fbm fractal that fades", false, key(sum(Fractal::Fbm), coarse)?),
        ("rotation in xz", true, of_file(turn, Some(Plane::Xz))?),
        ("rotation in xy", false, of_file(turn, None)?),
        (
            "rotation about z",
            false,
            of_file(&format!("{turn}, axis = [0, 0, 1]"), Some(Plane::Xz))?,
        ),
        ("mask in its own plane", true, of_file(mask, None)?),
        ("mask in xy", false, of_file(mask, Some(Plane::Xy))?),
        ("remainder far out", true, key(x() % 3.0, far)?),
        ("remainder nearby", false, key(x() % 3.0, chunk)?),
        ("remainder by a power of two", false, key(x() % 16.0, far)?),
        ("displacement", false, key(noise.displace(y() * 100.0, 0.0, 0.0), chunk)?),
        ("fastnoise_lite in a lookup", false, key(lite.lookup(Noise::cellular()), chunk)?),
        ("high ground", true, ground(1e6)?),
        ("low ground", false, ground(9000.0)?),
    ];
    Ok(all.map(|(name, is_corrected, key)| (name, is_corrected, format!("{key} {name}"))).into())
}

#[test]
fn only_corrected_requests_have_new_cache_keys() {
    let released = fs::read_to_string(released::path("1.0/requests.keys")).unwrap();
    let keys = keys().unwrap();
    assert_eq!(keys.len(), released.lines().count());
    for ((name, is_corrected, line), old) in keys.into_iter().zip(released.lines()) {
        assert!(old.ends_with(name), "{old} is not of {name}");
        assert_eq!(line != old, is_corrected, "{name}");
    }
}
