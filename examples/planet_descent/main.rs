//! Streams the meshes of an Earth-sized planet from orbit to the ground, and saves pictures on the
//! way. A crack between chunks would be magenta in them.
//!
//! `cargo run --release --example planet_descent -- [FOLDER]`

mod flight;
mod picture;
mod raster;
mod vector;
mod world;

use std::error::Error;
use std::path::PathBuf;
use std::time::Instant;

use noiseloom::prelude::*;

use flight::Flight;
use picture::{Picture, cracks};
use raster::Frame;
use world::World;

/// Of the sea, in metres, as in the stack file.
const RADIUS: f64 = 6_371_000.0;
/// No ground is further above or below the sea.
const RELIEF: f64 = 7000.0;

/// After the first. The altitude falls by about a quarter in each.
const FRAMES: u32 = 48;
const FRAMES_PER_PICTURE: u32 = 4;
const PICTURE_SIZE: [usize; 2] = [960, 540];

/// Its outputs are the density and the height, which so becomes an attribute of the vertices.
fn planet() -> Result<Stack, Box<dyn Error>> {
    Ok(Graph::from_toml(include_str!("../../stacks/planet.toml"))?.compile()?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder =
        PathBuf::from(std::env::args_os().nth(1).unwrap_or("target/planet-descent".into()));
    std::fs::create_dir_all(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let stack = planet()?;
    let (flight, mut world) = (Flight::plan(&stack, 2000)?, World::new(stack.clone(), 32, 2));

    let mut saved = Vec::new();
    println!("frame  altitude/m  chunks  new chunks  new triangles  meshing/ms  popped  cracks");
    for index in 0..=FRAMES {
        let (altitude, camera) = flight.at(&stack, f64::from(index) / f64::from(FRAMES))?;
        // Seen from one place, the old and the new meshes differ only by what pops.
        let before = Frame::draw(camera, PICTURE_SIZE, world.surface());
        let start = Instant::now();
        let work = world.move_to(camera.position)?;
        let milliseconds = start.elapsed().as_millis();

        let frame = Frame::draw(camera, PICTURE_SIZE, world.surface());
        let picture = Picture::paint(&frame, flight.sun);
        let popped = 100.0 * picture.change(&Picture::paint(&before, flight.sun));
        println!(
            "{index:5}{altitude:12.1}{:8}{:12}{:15}{milliseconds:12}{popped:7.1}%{:8}",
            world.surface().count(),
            work.chunks,
            work.triangles,
            cracks(&frame),
        );
        if index % FRAMES_PER_PICTURE == 0 {
            picture.save(&folder.join(format!("{index:02}.png")))?;
            saved.push(picture);
        }
    }
    Picture::overview([0, 3, 6, 10].map(|index| &saved[index]))
        .save(&folder.join("overview.png"))?;
    println!("The pictures are in {}", folder.display());
    Ok(())
}

#[cfg(test)]
mod tests {
    use noiseloom::Mesh;

    use super::*;

    const SIZE: [usize; 2] = [240, 135];

    fn start() -> (Stack, Flight, World) {
        let stack = planet().unwrap();
        (stack.clone(), Flight::plan(&stack, 100).unwrap(), World::new(stack, 8, 1))
    }

    #[test]
    fn the_ground_has_no_cracks_and_no_chunk_is_meshed_twice() {
        let (stack, flight, mut world) = start();
        for index in 0..=8 {
            let (_, camera) = flight.at(&stack, f64::from(index) / 8.0).unwrap();
            assert!(world.move_to(camera.position).unwrap().triangles > 0);
            assert_eq!(world.move_to(camera.position).unwrap().chunks, 0);
            let frame = Frame::draw(camera, SIZE, world.surface());
            assert_eq!(cracks(&frame), 0, "frame {index}");
            assert!(frame.fragments.iter().flatten().count() > frame.fragments.len() / 5);
        }
    }

    #[test]
    fn chunks_that_ignore_their_coarser_neighbours_show_cracks() {
        let (stack, flight, mut world) = start();
        let (_, camera) = flight.at(&stack, 0.6).unwrap();
        world.move_to(camera.position).unwrap();
        let plain: Vec<(_, Mesh)> = world
            .surface()
            .map(|(chunk, _)| (chunk, stack.mesh(chunk.region()).unwrap()))
            .collect();
        let frame = Frame::draw(camera, SIZE, plain.iter().map(|(chunk, mesh)| (*chunk, mesh)));
        assert!(cracks(&frame) > 0);
    }
}
