//! Cellular noise by a search of 7 cells along each axis, in `f64`.

use std::array;

use noiseloom::prelude::*;

use crate::oracle::{hash, mix};

type Vector = [f64; 3];

/// Distances closer than this are equal, but for rounding.
const TIE: f64 = 1e-12;

#[derive(Clone, Copy)]
pub struct Point {
    hash: u32,
    /// From the sample's cell to the point's.
    pub steps: [i64; 3],
    /// From the low corner of its cell.
    pub offset: Vector,
    /// From the sample.
    vector: Vector,
}

impl Point {
    /// The random value of its cell.
    pub fn value(&self) -> f64 {
        f64::from(mix(self.hash ^ self.hash >> 16) as i32 >> 8) / f64::from(1 << 23)
    }
}

pub struct Points {
    dimensions: usize,
    all: Vec<Point>,
}

/// From a cell's centre to its point, in a ball of radius 1.
fn place(hash: u32, dimensions: usize) -> Vector {
    let (direction, circle) = ((hash >> 28) as usize, (hash >> 24 & 15) as usize);
    let first = [[63.0, 6.0], [56.0, 30.0], [40.0, 49.0], [18.0, 61.0]][direction % 4];
    let [x, y] = (0..direction / 4).fold(first, |[x, y], _| [-y, x]).map(|it| it / 64.0);
    if dimensions == 2 {
        return [x, y, 0.0].map(|it| it * (49 + circle) as f64 / 64.0);
    }
    let width = [32.0, 31.0, 30.0, 28.0, 26.0, 23.0, 18.0, 11.0][circle % 8] / 32.0;
    let height = (circle % 8 * 2 + 1) as f64 / 16.0;
    [x * width, y * width, height].map(|it| if circle < 8 { it } else { -it })
}

/// The points around a sample that is `inside` a `cell`.
pub fn points(cell: &[i64], inside: &[f64], jitter: f64) -> Points {
    let dimensions = cell.len();
    let radius = (jitter * [223.0, 202.0][dimensions - 2]).round() / 512.0;
    let point = |index: i64| {
        let (mut steps, mut offset, mut vector, mut own) = ([0; 3], [0.0; 3], [0.0; 3], [0; 3]);
        for axis in 0..dimensions {
            steps[axis] = index / [1, 7, 49][axis] % 7 - 3;
            own[axis] = cell[axis] + steps[axis];
        }
        let hash = hash(&own[..dimensions]);
        let place = place(hash, dimensions);
        for axis in 0..dimensions {
            offset[axis] = 0.5 + radius * place[axis];
            vector[axis] = steps[axis] as f64 + offset[axis] - inside[axis];
        }
        Point { hash, steps, offset, vector }
    };
    Points { dimensions, all: (0..7i64.pow(dimensions as u32)).map(point).collect() }
}

/// The distance between two places, never squared.
fn distance(metric: Metric, from: Vector, to: Vector) -> f64 {
    let (x, y, z) = ((to[0] - from[0]).abs(), (to[1] - from[1]).abs(), (to[2] - from[2]).abs());
    match metric {
        Metric::Manhattan => x + y + z,
        Metric::Chebyshev => x.max(y).max(z),
        _ => (x * x + y * y + z * z).sqrt(),
    }
}

/// The points in one metric.
pub struct View {
    metric: Metric,
    dimensions: usize,
    /// With their distances, nearest first.
    sorted: Vec<(f64, Point)>,
}

impl View {
    pub fn new(points: &Points, metric: Metric) -> Self {
        let measured = |&point: &Point| (distance(metric, [0.0; 3], point.vector), point);
        let mut sorted: Vec<_> = points.all.iter().map(measured).collect();
        sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        Self { metric, dimensions: points.dimensions, sorted }
    }

    /// The points whose cell the sample may be in. The lower hash wins a tie, but squares are
    /// rounded, so a sample right on a Euclidean edge may go to either side.
    pub fn owners(&self) -> Vec<Point> {
        let is_exact = matches!(self.metric, Metric::Manhattan | Metric::Chebyshev);
        let limit = self.sorted[0].0 + if is_exact { TIE } else { 1e-7 };
        let mut tied: Vec<_> =
            self.sorted.iter().take_while(|it| it.0 < limit).map(|it| it.1).collect();
        tied.sort_by_key(|point| point.hash as i32);
        tied.truncate(if is_exact { 1 } else { tied.len() });
        tied
    }

    /// The value that the manual gives.
    pub fn noise(&self, returns: Returns) -> f64 {
        let limits: [f64; 2] = match self.metric {
            Metric::Manhattan => [[1.62, 1.62], [2.19, 2.19]],
            Metric::Chebyshev => [[0.94, 1.44], [0.9, 1.4]],
            _ => [[1.15, 1.44], [1.27, 1.4]],
        }[self.dimensions - 2];
        let power = if self.metric == Metric::Squared { 2 } else { 1 };
        let [f1, f2, most_f1, most_f2] =
            [self.sorted[0].0, self.sorted[1].0, limits[0], limits[1]].map(|it| it.powi(power));
        let share = match returns {
            Returns::F1 => f1 / most_f1,
            Returns::F2 => f2 / most_f2,
            Returns::Sum => (f1 + f2) / (2.0 * most_f1),
            Returns::Difference => (f2 - f1) / most_f2,
            Returns::Product => f1 * f2 / (most_f1 * most_f1),
            Returns::Ratio => f1 / f2,
            Returns::Edge => {
                let limit = if self.metric == Metric::Manhattan { 0.8 } else { 0.7 };
                (self.edge() / limit).min(1.0).powi(power)
            }
            Returns::CellValue => return self.owners()[0].value(),
            other => panic!("{other} needs an oracle"),
        };
        2.0 * share - 1.0
    }

    /// The radius of the least ball that holds a place where another point is as near.
    fn edge(&self) -> f64 {
        let (first, own) = self.sorted[0];
        self.sorted[1..].iter().fold(f64::MAX, |least, (distance, rival)| {
            // No step gains more than twice its length.
            if distance - first > 2.0 * least {
                return least;
            }
            let (mut low, mut high) = (0.0, least.min(4.0));
            for _ in 0..26 {
                let radius = (low + high) / 2.0;
                let level = self.draws_level(own.vector, rival.vector, radius);
                (low, high) = if level { (low, radius) } else { (radius, high) };
            }
            high
        })
    }

    /// Tries the places within `radius` where the rival could do best.
    fn draws_level(&self, own: Vector, rival: Vector, radius: f64) -> bool {
        let metric = self.metric;
        let level = |at| distance(metric, at, rival) <= distance(metric, at, own) + TIE;
        let mut choices = (0..27).map(|index| [index % 3, index / 3 % 3, index / 9]);
        match metric {
            Metric::Chebyshev => choices.any(|choice| {
                let at: Vector = array::from_fn(|axis| match axis < self.dimensions {
                    true => [-radius, radius, rival[axis].clamp(-radius, radius)][choice[axis]],
                    false => 0.0,
                });
                level(at)
            }),
            // Along all axes but one it stops where a distance bends, and spends the rest there.
            Metric::Manhattan => choices.filter(|it| it[2] < self.dimensions).any(|choice| {
                let (free, mut at) = (choice[2], [0.0; 3]);
                for (axis, choice) in [(free + 1) % 3, (free + 2) % 3].into_iter().zip(choice) {
                    at[axis] = [0.0, own[axis], rival[axis]][choice];
                }
                let rest = radius - distance(metric, [0.0; 3], at);
                at[free] = rest.copysign(rival[free] - own[free]);
                rest >= 0.0 && level(at)
            }),
            _ => {
                let scale = radius / distance(metric, own, rival);
                level(array::from_fn(|axis| (rival[axis] - own[axis]) * scale))
            }
        }
    }
}
