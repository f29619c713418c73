//! Which settings of FastNoiseLite's noise do nothing.

use super::Judge;
use crate::{Basis, FastNoiseLite, LiteWarp, LiteWarpFractal, Octaves};

const DEFAULT: FastNoiseLite = FastNoiseLite::new(Basis::OpenSimplex2);

impl Judge<'_> {
    pub(super) fn lite(&mut self, noise: &FastNoiseLite) {
        self.rotation(noise.rotation);
        let octaves = Octaves::new(noise.fractal, noise.octaves).lacunarity(noise.lacunarity);
        let octaves = octaves.gain(noise.gain).weighted_strength(noise.weighted_strength);
        self.octaves(&octaves.ping_pong_strength(noise.ping_pong_strength));
        self.third(noise.offset[2] != 0.0 && !self.uses.in_3d, "offset");
        if noise.basis != Basis::Cellular {
            // A file refuses these keys, and code can set them.
            let reason = "the basis is not cellular";
            self.idle(noise.metric != DEFAULT.metric, "metric", reason);
            self.idle(noise.returns != DEFAULT.returns, "returns", reason);
            self.idle(noise.jitter != DEFAULT.jitter, "jitter", reason);
        }
        self.lite_warp(noise);
    }

    fn lite_warp(&mut self, noise: &FastNoiseLite) {
        let is_fractal = noise.warp_fractal != LiteWarpFractal::None;
        let octaves = ("warp_octaves", noise.warp_octaves == DEFAULT.warp_octaves);
        let lacunarity = ("warp_lacunarity", noise.warp_lacunarity == DEFAULT.warp_lacunarity);
        let gain = ("warp_gain", noise.warp_gain == DEFAULT.warp_gain);
        let (reason, unread) = if noise.warp_type == LiteWarp::None {
            let amplitude = ("warp_amplitude", noise.warp_amplitude == DEFAULT.warp_amplitude);
            let frequency = ("warp_frequency", noise.warp_frequency == DEFAULT.warp_frequency);
            ("`warp_type` is \"none\"", vec![amplitude, frequency, octaves, lacunarity, gain])
        } else if noise.warp_amplitude == 0.0 {
            return self.idle(true, "warp_type", "a `warp_amplitude` of 0 moves nothing");
        } else if noise.warp_octaves == 1 {
            ("the warp has only one octave", vec![lacunarity, gain])
        } else if noise.warp_gain == 0.0 {
            ("a `warp_gain` of 0 leaves only the first octave", vec![octaves, lacunarity])
        } else if !is_fractal {
            // The count and the gain still set the first octave's share of the amplitude.
            ("`warp_fractal` is \"none\", which has one octave", vec![lacunarity])
        } else {
            return;
        };
        self.idle(is_fractal, "warp_fractal", reason);
        unread.into_iter().for_each(|(key, is_default)| self.unread(key, is_default, reason));
    }
}
