//! `render --ids`.

use noiseloom::block_id;

use crate::support::{Folder, refusal};

fn array<T: npyz::Deserialize>(file: &[u8]) -> (Vec<u64>, Vec<T>) {
    let file = npyz::NpyFile::new(file).unwrap();
    (file.shape().to_vec(), file.into_vec().unwrap())
}

#[test]
fn ids_are_the_rounded_floats_in_the_same_shape_and_order() {
    let folder = Folder::new();
    for region in [
        "--size 90x70 --plane xy --origin 780,-30",
        "--size 70x90 --plane yz --origin -30,5 --y-up",
        "--size 1x70x33 --origin 780,-30,0 --y-up",
        "--size 70x65x67 --origin -2e9,-30,2e9",
        "--size 32x16 --projection equirectangular --radius 40",
    ] {
        let make = |flags: &str| folder.make(&format!("render blocks.toml {flags} -o a.npy"));
        let (shape, values) = array::<f32>(&make(region));
        let expected = Vec::from_iter(values.iter().map(|&value| block_id(value, 256) as u8));
        assert!(expected.iter().any(|&id| id != expected[0]), "{region}");
        let wide = Vec::from_iter(expected.iter().map(|&id| u16::from(id)));
        assert!(array(&make(&format!("{region} --ids u16"))) == (shape.clone(), wide), "{region}");
        assert!(array(&make(&format!("{region} --ids u8"))) == (shape, expected), "{region}");
    }
}

#[test]
fn only_a_palette_lets_a_value_be_clamped() {
    let folder = Folder::new();
    folder.expression("x.toml", "x");
    for size in ["3x1", "3x1x1"] {
        let command = |flags| format!("render x.toml --size {size} --step 0.25 {flags} -o a.npy");
        let message = refusal(&mut folder.command(&command("--origin 255,0 --ids u8")));
        assert!(message.contains("\"v\" has the value 255.5") && message.contains("--ids u16"));
        let message = refusal(&mut folder.command(&command("--origin -0.75,0 --ids u16")));
        assert!(message.contains("-0.75") && message.contains("--palette"), "{message}");
        assert!(!folder.path("a.npy").exists());

        let ids = |flags| array::<u8>(&folder.make(&command(flags))).1;
        assert_eq!(ids("--origin -0.5,0 --ids u8"), [0; 3]);
        assert_eq!(ids("--origin 254.25,0 --ids u8"), [254, 255, 255]);
        assert_eq!(ids("--origin 300,0 --ids u8 --palette 7"), [6; 3]);
        assert_eq!(ids("--origin -9,0 --ids u8 --palette 7"), [0; 3]);
        assert_eq!(
            array::<u16>(&folder.make(&command("--origin 255,0 --ids u16"))).1,
            [255, 255, 256]
        );
        std::fs::remove_file(folder.path("a.npy")).unwrap();
    }
}
