//! One result, as JSON and as a row of the table.

use std::fmt;

use serde::Serialize;

use super::crossover::Crossover;
use super::workload::{Amount, Measurement, Product};
use crate::backend::{Backend, Kind};

#[derive(Serialize)]
pub struct Row {
    backend: Kind,
    /// The instruction set, or the Vulkan device.
    device: String,
    /// For Vulkan, the one thread that submits.
    threads: usize,
    #[serde(flatten)]
    amount: Amount,
    /// Of one whole call, readback included.
    seconds: f64,
    samples_per_second: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    chunks_per_second: Option<f64>,
    #[serde(flatten)]
    made: Option<Made>,
    #[serde(flatten)]
    vulkan: Option<OnDevice>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
enum Made {
    Triangles { triangles: usize, triangles_per_second: f64 },
    Points { points: usize, points_per_second: f64 },
}

#[derive(Serialize)]
struct OnDevice {
    software: bool,
    compile_seconds: f64,
    device_seconds: Option<f64>,
    readback_seconds: f64,
    device_samples_per_second: Option<f64>,
    crossover: Option<Crossover>,
}

impl Row {
    pub fn new(
        backend: &Backend,
        amount: Amount,
        Measurement { elapsed, timings, made }: Measurement,
        crossover: Option<Crossover>,
    ) -> Self {
        let (kind, threads, software) = match backend {
            Backend::Cpu(set, noiseloom::Threads::One) => (Kind::of(*set), 1, false),
            Backend::Cpu(set, _) => (Kind::of(*set), rayon::current_num_threads(), false),
            Backend::Vulkan(device) => (Kind::Vulkan, 1, device.description().software),
        };
        let (seconds, samples) = (elapsed.as_secs_f64(), amount.samples as f64);
        let vulkan = timings.map(|timings| {
            let device_seconds = timings.device.map(|time| time.as_secs_f64());
            OnDevice {
                software,
                compile_seconds: timings.compile.as_secs_f64(),
                device_seconds,
                readback_seconds: timings.readback.as_secs_f64(),
                device_samples_per_second: device_seconds.map(|seconds| samples / seconds),
                crossover,
            }
        });
        let made = made.map(|(product, count)| {
            let rate = count as f64 / seconds;
            match product {
                Product::Triangles => {
                    Made::Triangles { triangles: count, triangles_per_second: rate }
                }
                Product::Points => Made::Points { points: count, points_per_second: rate },
            }
        });
        Self {
            backend: kind,
            device: backend.name(),
            threads,
            amount,
            seconds,
            samples_per_second: samples / seconds,
            chunks_per_second: amount.chunks.map(|chunks| chunks as f64 / seconds),
            made,
            vulkan,
        }
    }

    pub fn header(amount: Amount, product: Option<Product>) -> String {
        let chunks = if amount.chunks.is_some() { "    chunks/s" } else { "" };
        let made = match product {
            Some(Product::Triangles) => "  M triangles/s",
            Some(Product::Points) => "     M points/s",
            None => "",
        };
        format!("backend  threads     ms/call  M samples/s{chunks}{made}  device")
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let backend = format!("{:?}", self.backend).to_lowercase();
        let (milliseconds, millions) = (self.seconds * 1e3, self.samples_per_second / 1e6);
        write!(f, "{backend:<7}{:>9}{milliseconds:>12.3}{millions:>13.1}", self.threads)?;
        if let Some(chunks) = self.chunks_per_second {
            write!(f, "{chunks:>12.0}")?;
        }
        if let Some(
            Made::Triangles { triangles_per_second: rate, .. }
            | Made::Points { points_per_second: rate, .. },
        ) = self.made
        {
            write!(f, "{:>15.3}", rate / 1e6)?;
        }
        write!(f, "  {}", self.device)?;

        let Some(vulkan) = &self.vulkan else { return Ok(()) };
        write!(f, "\n    shader compilation  {:.1} ms, once", vulkan.compile_seconds * 1e3)?;
        write!(f, "\n    device time         ")?;
        match vulkan.device_seconds.zip(vulkan.device_samples_per_second) {
            Some((seconds, rate)) => {
                write!(f, "{:.3} ms, {:.1} M samples/s", seconds * 1e3, rate / 1e6)?;
                if let Some(chunks) = self.chunks_per_second {
                    write!(f, ", {:.0} chunks/s", chunks * self.seconds / seconds)?;
                }
            }
            None => write!(f, "unknown: the device has no timestamps")?,
        }
        write!(f, "\n    readback            {:.3} ms", vulkan.readback_seconds * 1e3)?;

        let Some(crossover) = &vulkan.crossover else { return Ok(()) };
        let Some(largest) = crossover.sizes.last() else { return Ok(()) };
        let mut verdict = |how: &str, from: Option<Amount>| {
            let rival = format!("{} (threads: {})", crossover.cpu, crossover.cpu_threads);
            match from {
                Some(size) => write!(f, "\n    {how:<20}beats {rival} from {size}"),
                None => write!(f, "\n    {how:<20}never beat {rival}, up to {}", largest.amount),
            }
        };
        verdict("with readback", crossover.wins_from)?;
        if largest.device_seconds.is_some() {
            verdict("by device time", crossover.wins_on_device_from)?;
        }
        Ok(())
    }
}
