//! Writes a tile as a server would compute it: `native SEED X Y`.

use std::io::Write;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [seed, x, y] = &arguments[..] else { return Err("usage: native SEED X Y".into()) };
    let heights = noiseloom_browser::heights(seed.parse()?, [x.parse()?, y.parse()?])?;
    let bytes: Vec<u8> = heights.iter().flat_map(|height| height.to_le_bytes()).collect();
    Ok(std::io::stdout().write_all(&bytes)?)
}
