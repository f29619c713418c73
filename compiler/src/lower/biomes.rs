//! The biomes node.
//!
//! A weighted mean is a tree of blends between halves of the space of climates. So its bounds are
//! those of the values, and a half whose weights are all 0 is skipped as a whole.

use noiseloom_graph::{NodeId, Unary};
use noiseloom_kernels::atlas::{Atlas, CLIMATE_LIMIT, Question};

use super::domain::{Domain, ZERO};
use super::emitter::Emitter;
use crate::program::{BiomeQuery, Few, Instruction, Value};

/// A biome's index, and its weight and value.
type Member = (usize, [Value; 2]);

impl Emitter {
    /// `inputs` has the width, the climate and any values.
    pub fn biomes(
        &mut self,
        node: NodeId,
        domain: &Domain,
        places: &[Vec<f64>],
        inputs: &[Value],
    ) -> Value {
        let atlases = &mut self.code.atlases;
        // The nodes for the id and for each value of the same biomes share their distances.
        let atlas = *self.atlases.entry(node).or_insert_with(|| {
            let own = Atlas::new(places);
            atlases.iter().position(|other| *other == own).unwrap_or_else(|| {
                atlases.push(own);
                atlases.len() - 1
            })
        });
        let (width, (climate, values)) = (inputs[0], inputs[1..].split_at(places[0].len()));
        let limit = f64::from(CLIMATE_LIMIT);
        let climate =
            Vec::from_iter(climate.iter().map(|&input| self.within(input, -limit, limit)));
        let ask = |this: &mut Self, question, more: &[Value]| {
            let operands = Few::new(&[&climate, more].concat());
            this.code.push(Instruction::Biome(BiomeQuery { atlas, question, operands }))
        };
        if values.is_empty() || width == ZERO {
            let id = ask(self, Question::Id, &[]);
            return if values.is_empty() { id } else { self.switch(id, values) };
        }
        let (nearest, one) = (ask(self, Question::Distance, &[]), self.constant(1.0));
        let width = self.within(width, 1.0 / limit, limit);
        let sharpness = self.divide(one, width);
        let weight = |biome| ask(self, Question::Weight(biome as u16), &[nearest, sharpness]);
        let mut weights = Vec::from_iter((0..places.len()).map(weight));
        if domain.differential.is_some() {
            let plain = self.plain_weights(atlas, &climate, width);
            for (weight, like) in weights.iter_mut().zip(plain) {
                *weight = self.moving_like(domain, *weight, like);
            }
        }
        let members = weights.into_iter().zip(values).map(|(weight, &value)| [weight, value]);
        self.weighted_mean(places, &mut Vec::from_iter(members.enumerate()))[1]
    }

    /// The weights in steps that the chain rule knows.
    fn plain_weights(&mut self, atlas: usize, climate: &[Value], width: Value) -> Vec<Value> {
        let atlas = self.code.atlases[atlas].clone();
        let distances = Vec::from_iter(atlas.biomes().map(|biome| {
            let squared =
                atlas.place(biome).iter().zip(climate).fold(ZERO, |sum, (&place, &input)| {
                    let gap = self.line(input, 1.0, (-place).into());
                    self.scale_and_offset(gap, gap, sum)
                });
            self.unary(Unary::Sqrt, squared)
        }));
        let nearest = distances[1..].iter().fold(distances[0], |least, &it| self.min(it, least));
        let weight = |distance| {
            let excess = self.subtract(distance, nearest);
            self.smoothstep(width, ZERO, excess)
        };
        distances.into_iter().map(weight).collect()
    }

    /// The sum of the members' weights, and the mean of their values.
    fn weighted_mean(&mut self, places: &[Vec<f64>], members: &mut [Member]) -> [Value; 2] {
        if let [(_, only)] = members {
            return *only;
        }
        let spread = |&axis: &usize| {
            let along = members.iter().map(|member| places[member.0][axis]);
            along.clone().fold(f64::MIN, f64::max) - along.fold(f64::MAX, f64::min)
        };
        let widest = (0..places[0].len()).max_by(|a, b| spread(a).total_cmp(&spread(b)));
        let along = |member: &Member| places[member.0][widest.unwrap_or(0)] + 0.0;
        members.sort_by(|a, b| along(a).total_cmp(&along(b)));
        let (lower, upper) = members.split_at_mut(members.len() / 2);
        let [lower, upper] = [lower, upper].map(|half| self.weighted_mean(places, half));
        let total = self.add(lower[0], upper[0]);
        let share = self.divide(upper[0], total);
        let (share, one) = (self.within(share, 0.0, 1.0), self.constant(1.0));
        // Where a whole block has none of the lower half, its share is then one number.
        let share = self.select(lower[0], share, one);
        [total, self.blend(share, lower[1], upper[1])]
    }
}
