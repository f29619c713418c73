//! How a kernel's values are distributed, which tells what an absent octave is worth.

/// The distribution of a kernel's values at scale 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Distribution {
    /// Either sign is as likely. This is how often, in 10,000 samples, the magnitude falls into
    /// each sixteenth of [0, 1].
    Symmetric([u16; 16]),
    /// It lies between measured ones.
    Quantiles {
        /// At evenly spaced jitters from 0 to 1, the mean of each sixteenth of the sorted values.
        /// Each is a byte, from the top one down, that numbers a 256th of [-1, 1].
        by_jitter: &'static [u128; 5],
        /// From 0 to 1.
        jitter: f64,
    },
}

impl Distribution {
    /// The mean of a function of the noise, given its mean between any two values of one sign.
    pub fn mean_of(self, mean_between: impl Fn(f64, f64) -> f64) -> f64 {
        match self {
            Self::Symmetric(histogram) => {
                let (mut sum, mut total) = (0.0, 0.0);
                for (bin, count) in (0..).zip(histogram.map(f64::from)) {
                    let (low, high) = (f64::from(bin) / 16.0, f64::from(bin + 1) / 16.0);
                    sum += count * (mean_between(low, high) + mean_between(-high, -low));
                    total += 2.0 * count;
                }
                sum / total
            }
            Self::Quantiles { by_jitter, jitter } => {
                let centres = interpolate(by_jitter, jitter);
                let mean_of_part = |index: usize| {
                    // Each part is spread evenly, about half way to its neighbours.
                    let (centre, below) = (centres[index], centres[index.saturating_sub(1)]);
                    let reach = (centres[(index + 1).min(15)] - below) / 4.0;
                    let reach = reach.min(1.0 - centre.abs()).max(1.0 / 256.0);
                    let (low, high) = (centre - reach, centre + reach);
                    match low < -1e-9 && high > 1e-9 {
                        true => {
                            (high * mean_between(0.0, high) - low * mean_between(low, 0.0))
                                / (high - low)
                        }
                        false => mean_between(low, high),
                    }
                };
                (0..16).map(mean_of_part).sum::<f64>() / 16.0
            }
        }
    }
}

fn interpolate(by_jitter: &[u128; 5], jitter: f64) -> [f64; 16] {
    let index = ((jitter * 4.0) as usize).min(3);
    let share = jitter * 4.0 - index as f64;
    let [low, high] = [index, index + 1].map(|index| by_jitter[index].to_be_bytes().map(f64::from));
    std::array::from_fn(|part| (low[part] + (high[part] - low[part]) * share + 0.5) / 128.0 - 1.0)
}
