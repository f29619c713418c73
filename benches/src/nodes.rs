//! FastNoiseLite's values against that library, and gradients against the value alone.

use noiseloom::prelude::*;

use crate::fields::BASES;
use crate::peers::{self, Fbm, lite_as_in_godot};
use crate::{Contender, Row, example, on_one_thread, standard};

pub fn rows() -> Vec<Row> {
    let lite = [lite::<2>(), lite::<3>(), godot::<2>(), godot::<3>()];
    lite.into_iter().chain([gradients::<2>(), gradients::<3>()]).flatten().collect()
}

/// The settings of `stacks/fastnoise-lite.toml`, with each basis.
fn lite<const D: usize>() -> Vec<Row> {
    let region = standard::<D>(0.0);
    let bases = BASES.into_iter().zip([Basis::Perlin, Basis::Value, Basis::OpenSimplex2]);
    let row = |((name, peer), basis)| {
        let noise = FastNoiseLite::new(basis).frequency(0.003).fractal(Fractal::Fbm).octaves(6);
        let stack = on_one_thread(noise).with_seed(1337);
        let fbm = Fbm { basis: peer, dimensions: D, octaves: 6, frequency: 0.003 };
        // A sixteenth of the samples is enough to time the peer.
        let columns: [Vec<f32>; 3] = std::array::from_fn(|axis| {
            let positions = region.positions().unwrap().take(region.len() / 16);
            positions.map(|position| position.to_f64()[axis % D] as f32).collect()
        });
        Row {
            name: format!("fastnoise_lite {name} {D}D"),
            ours: Contender::region("noiseloom", &stack, region),
            against: Contender::filling("fastnoise-lite", region.len() / 16, move |out| {
                peers::lite_points(&fbm, columns.each_ref().map(Vec::as_slice), out)
            }),
        }
    };
    bases.map(row).collect()
}

/// Godot's default settings with each basis, and its default basis with each warp.
fn godot<const D: usize>() -> Vec<Row> {
    let region = standard::<D>(0.0);
    let plain = (0..6).map(|noise_type| (noise_type, None));
    let row = |(noise_type, warp_type): (usize, Option<usize>)| {
        let resource = format!(
            "[gd_resource type=\"FastNoiseLite\" format=3]\n[resource]\nseed = 1337\n\
             noise_type = {noise_type}\ndomain_warp_enabled = {}\ndomain_warp_type = {}",
            warp_type.is_some(),
            warp_type.unwrap_or(0),
        );
        let noise = FastNoiseLite::from_godot(resource).unwrap()[0].noise;
        // The peer is timed on a sixteenth of the samples.
        let columns: [Vec<f32>; D] = std::array::from_fn(|axis| {
            let positions = region.positions().unwrap().take(region.len() / 16);
            positions.map(|position| position.to_f64()[axis] as f32).collect()
        });
        Row {
            name: match warp_type {
                None => format!("fastnoise_lite godot {} {D}D", noise.basis),
                Some(_) => format!("fastnoise_lite godot warp {} {D}D", noise.warp_type),
            },
            ours: Contender::region("noiseloom", &on_one_thread(noise), region),
            against: Contender::filling("fastnoise-lite", region.len() / 16, move |out| {
                lite_as_in_godot(noise_type, warp_type, &columns.each_ref().map(Vec::as_slice), out)
            }),
        }
    };
    plain.chain((0..3).map(|warp_type| (1, Some(warp_type)))).map(row).collect()
}

fn gradients<const D: usize>() -> Vec<Row> {
    let region = standard::<D>(0.0);
    let stacks = BASES.map(|(name, _)| format!("fbm-{name}")).into_iter().chain(["warped".into()]);
    let row = |name: String| {
        let (stack, len) = (example(&name), region.len());
        let sloped = stack
            .value_and_gradient()
            .unwrap()
            .outputs(&["value", "dx", "dy", "dz"][..=D])
            .unwrap();
        let with_gradient = Contender::filling("noiseloom", len * (D + 1), move |out| {
            sloped.fill_outputs(&mut Vec::from_iter(out.chunks_mut(len)), region).unwrap()
        });
        Row {
            name: format!("gradient {name} {D}D"),
            ours: Contender { samples: len, ..with_gradient },
            against: Contender::region("the value alone", &stack, region),
        }
    };
    stacks.map(row).collect()
}
