//! Scattered points as CSV.

use std::fmt::{self, Display, Write as _};
use std::io::{self, Write};

use noiseloom::{Plane, ScatteredPoints, Stack};

use crate::names;

/// Writes a header and a row for each point. `stack` is the one that they were scattered with.
pub fn write_csv<const D: usize>(
    points: &ScatteredPoints<D>,
    stack: &Stack,
    file: impl Write,
) -> io::Result<()> {
    let is_on_surface = D == 3;
    let own: &[&str] = match stack.plane() {
        _ if is_on_surface => &["x", "y", "z", "id", "nx", "ny", "nz"],
        Plane::Xy => &["x", "y", "id"],
        Plane::Xz => &["x", "z", "id"],
        Plane::Yz => &["y", "z", "id"],
    };
    let columns = own.iter().copied().chain(stack.output_names().skip(is_on_surface.into()));
    let mut table = csv::Writer::from_writer(file);
    table.write_record(names::distinct(columns.map(String::from)))?;

    let mut text = String::new();
    for point in points.iter() {
        let mut field = |value: &dyn Display| {
            text.clear();
            write!(text, "{value}").expect("a string takes any text");
            table.write_field(&text)
        };
        point.position.to_fixed().into_iter().try_for_each(|fixed| field(&Exact(fixed)))?;
        field(&point.id)?;
        let normal = point.normal.iter().filter(|_| is_on_surface);
        normal.chain(point.values).try_for_each(|value| field(value))?;
        table.write_record(None::<&[u8]>)?;
    }
    table.flush()
}

/// A 32.32 fixed-point number, shown with all of its digits. An `f64` would lose some.
struct Exact(i64);

impl Display for Exact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, size) = (if self.0 < 0 { "-" } else { "" }, self.0.unsigned_abs());
        write!(f, "{sign}{}", size >> 32)?;
        let fraction = size as u32;
        if fraction == 0 {
            return Ok(());
        }
        // An odd n / 2^k is n * 5^k / 10^k, which has k places and does not end in 0.
        let places = 32 - fraction.trailing_zeros();
        let digits = u128::from(fraction >> fraction.trailing_zeros()) * 5_u128.pow(places);
        write!(f, ".{digits:00$}", places as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_coordinate_has_every_digit_and_no_more() {
        for (fixed, text) in [
            (0, "0"),
            (10 << 32, "10"),
            (-1 << 31, "-0.5"),
            (17 << 28, "1.0625"),
            (1, "0.00000000023283064365386962890625"),
            (i64::MAX, "2147483647.99999999976716935634613037109375"),
            (i64::MIN, "-2147483648"),
        ] {
            assert_eq!(Exact(fixed).to_string(), text);
        }
    }
}
