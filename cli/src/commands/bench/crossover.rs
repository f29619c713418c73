//! Finds the amount of work from which a Vulkan device beats the CPU.

use std::time::Duration;

use noiseloom::{Stack, Threads};
use serde::Serialize;

use super::workload::{Amount, Workload};
use crate::Result;
use crate::backend::Backend;

/// The time for each size on each side.
const BUDGET: Duration = Duration::from_millis(30);
/// Once a call on the device takes this long, its fixed costs no longer count.
const LONG_CALL: Duration = Duration::from_millis(100);

#[derive(Serialize)]
pub struct Crossover {
    /// The instruction set that the device was compared with.
    pub cpu: String,
    pub cpu_threads: usize,
    /// The smallest size from which every larger one was faster on the device.
    pub wins_from: Option<Amount>,
    /// The same by device time alone, as when the results stay on the device.
    pub wins_on_device_from: Option<Amount>,
    pub sizes: Vec<Race>,
}

#[derive(Serialize)]
pub struct Race {
    #[serde(flatten)]
    pub amount: Amount,
    cpu_seconds: f64,
    seconds: f64,
    pub device_seconds: Option<f64>,
}

pub fn find(stack: &Stack, workload: &Workload, device: &mut Backend) -> Result<Crossover> {
    let mut cpu = Backend::Cpu(stack.instruction_set(), Threads::Pool);
    let mut sizes = Vec::new();
    for workload in workload.sweep(stack) {
        let on_device = workload.measure(stack, device, BUDGET)?;
        let device_time = on_device.timings.and_then(|timings| timings.device);
        sizes.push(Race {
            amount: workload.amount(),
            cpu_seconds: workload.measure(stack, &mut cpu, BUDGET)?.elapsed.as_secs_f64(),
            seconds: on_device.elapsed.as_secs_f64(),
            device_seconds: device_time.map(|time| time.as_secs_f64()),
        });
        if on_device.elapsed > LONG_CALL {
            break;
        }
    }
    Ok(Crossover {
        cpu: cpu.name(),
        cpu_threads: rayon::current_num_threads(),
        wins_from: wins_from(&sizes, |race| Some(race.seconds)),
        wins_on_device_from: wins_from(&sizes, |race| race.device_seconds),
        sizes,
    })
}

fn wins_from(races: &[Race], seconds: impl Fn(&Race) -> Option<f64>) -> Option<Amount> {
    let won = |race: &&Race| seconds(race).is_some_and(|seconds| seconds < race.cpu_seconds);
    races.iter().rev().take_while(won).last().map(|race| race.amount)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::area::Size;

    fn crossover(times: &[f64]) -> Option<usize> {
        let race = |(index, &seconds): (usize, &f64)| Race {
            amount: Amount {
                size: Size::Volume([8; 3]),
                places: None,
                chunks: Some(index),
                samples: 512,
            },
            cpu_seconds: 1.0,
            seconds,
            device_seconds: None,
        };
        let races: Vec<Race> = times.iter().enumerate().map(race).collect();
        wins_from(&races, |race| Some(race.seconds))?.chunks
    }

    #[test]
    fn a_win_counts_only_if_every_larger_size_is_won_too() {
        assert_eq!(crossover(&[0.5, 2.0, 0.9, 0.1]), Some(2));
        assert_eq!(crossover(&[0.5, 0.5]), Some(0));
        assert_eq!(crossover(&[0.5, 2.0]), None);
    }
}
