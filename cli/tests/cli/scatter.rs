//! `scatter`.

use noiseloom::{Plane, Region2, Region3, Scatter, ScatteredPoints};

use crate::support::Folder;

/// The fixed-point number that a decimal is exactly.
fn fixed(text: &str) -> i64 {
    let (whole, places) = text.split_once('.').unwrap_or((text, ""));
    assert!(!places.ends_with('0'), "{text}");
    let (digits, unit) = (format!("{places:0<32}").parse::<u128>().unwrap(), 5_u128.pow(32));
    assert_eq!(digits % unit, 0, "{text}");
    let size = whole.parse::<i64>().unwrap().abs() << 32 | (digits / unit) as i64;
    if text.starts_with('-') { -size } else { size }
}

fn assert_holds<const D: usize>(file: &[u8], header: &[&str], points: &ScatteredPoints<D>) {
    let mut table = csv::Reader::from_reader(file);
    assert_eq!(table.headers().unwrap(), header);
    let rows: Vec<_> = table.records().map(Result::unwrap).collect();
    assert!(rows.len() == points.len() && rows.len() > 10, "{} rows", rows.len());
    for (row, point) in rows.iter().zip(points.iter()) {
        assert!(row.iter().take(D).map(fixed).eq(point.position.to_fixed()), "{row:?}");
        assert_eq!(row[D].parse(), Ok(point.id));
        let floats = point.normal.iter().filter(|_| D == 3).chain(point.values).copied();
        assert!(row.iter().skip(D + 1).map(|it| it.parse::<f32>().unwrap()).eq(floats), "{row:?}");
    }
}

#[test]
fn rows_in_a_plane_are_the_exact_points_of_the_library() {
    let folder = Folder::new();
    let stack = folder.stack("climate.toml");
    let file =
        folder.make("scatter climate.toml --spacing 0.7 --size 9x8 --origin -2e9,2e9 -o a.csv");
    let points = stack.scatter(&Scatter::new(0.7), Region2::new([-2e9, 2e9], [9, 8], 1.0)).unwrap();
    assert_holds(&file, &["x", "y", "id", "height", "moisture"], &points);

    let file = folder.make(
        "scatter climate.toml --spacing 9 --size 30x20 --step 7 --origin -99,-50 --plane xz \
         --output moisture --density moisture --scatter-seed 3 --seed 4 -o a.csv",
    );
    let stack = stack.outputs(&["moisture", "height"]).unwrap().with_plane(Plane::Xz).with_seed(4);
    let scatter = Scatter::new(9.0).density("moisture").seed(3);
    let points = stack.scatter(&scatter, Region2::new([-99.0, -50.0], [30, 20], 7.0)).unwrap();
    assert_holds(&file, &["x", "z", "id", "moisture", "height"], &points);
}

#[test]
fn rows_on_a_surface_have_its_normal_and_the_other_outputs() {
    let folder = Folder::new();
    let file = folder
        .make("scatter strata.toml --spacing 3 --size 30x120x30 --origin -15,-60,-15 -o a.csv");
    let region = Region3::new([-15.0, -60.0, -15.0], [30, 120, 30], 1.0);
    let points = folder.stack("strata.toml").scatter(&Scatter::new(3.0), region).unwrap();
    assert_holds(&file, &["x", "y", "z", "id", "nx", "ny", "nz", "material"], &points);
}

#[test]
fn any_name_makes_one_column_of_its_own_even_with_no_point() {
    let folder = Folder::new();
    let nodes =
        ["id", "a,b", "bare"].map(|name| format!("'{name}' = {{ type = 'expr', value = '0' }}"));
    let text = format!("version = 1\noutput = ['id', 'a,b']\n[nodes]\n{}", nodes.join("\n"));
    std::fs::write(folder.path("a.toml"), text).unwrap();
    let file = folder.make("scatter a.toml --spacing 8 --density bare -o a.csv");
    assert_eq!(String::from_utf8(file).unwrap(), "x,y,id,id_,\"a,b\",bare\n");
}
