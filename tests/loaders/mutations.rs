//! Valid inputs with a few seeded changes each.

use std::fmt::Debug;
use std::panic::{RefUnwindSafe, catch_unwind};

use noiseloom::prelude::*;
use noiseloom::verify::Random;

use crate::checks::{self, NO_SHADERS, stored_stack};

const FILES: [&str; 6] = [
    include_str!("../../stacks/climate.toml"),
    include_str!("../../stacks/cobbles.toml"),
    include_str!("../../stacks/fastnoise-lite.toml"),
    include_str!("../../stacks/marble.toml"),
    include_str!("../../stacks/olsen.toml"),
    include_str!("../../stacks/world.toml"),
];

const NUMBERS: &str = "0 1 -1 2 0,5 128 65536 2147483648 3e38 -3e38 1e39 1e-38 1e-45 5e-324 nan";

/// Checks `count` inputs that are each a seed with items replaced, added or removed.
fn check_mutants<T: Clone + Debug + RefUnwindSafe>(
    seeds: &[Vec<T>],
    spare: &[T],
    count: usize,
    check: fn(&[T]) -> bool,
) {
    assert!(seeds.iter().all(|seed| check(seed)));
    let (mut random, mut loaded) = (Random::new(1), 0);
    for _ in 0..count {
        let mut input = random.pick(seeds);
        for _ in 0..=random.below(2) {
            let at = random.below(input.len() as u32) as usize;
            match random.below(8) {
                0 => drop(input.remove(at)),
                1 => input.insert(at, random.pick(spare)),
                2 | 3 => input[at] = random.pick(&input),
                _ => input[at] = random.pick(spare),
            }
        }
        let result = catch_unwind(|| check(&input));
        loaded += usize::from(result.unwrap_or_else(|_| panic!("the input was {input:?}")));
    }
    assert!((count / 50..count - count / 50).contains(&loaded), "{loaded} of {count} loaded");
}

/// Each word or number, and each character between them.
fn pieces(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (at, mark) in text.match_indices(|c: char| !(c.is_alphanumeric() || "_.".contains(c))) {
        pieces.extend([&text[start..at], mark]);
        start = at + mark.len();
    }
    pieces.push(&text[start..]);
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

#[test]
fn a_changed_expression_is_refused_or_sound() {
    let seeds = [
        "clamp(a*2.5,-p,höhe)/(x-1)%3",
        "select(a<=0.5,pow(x,p),`sea-level`)--sqrt(exp(z*9))",
        "terrace(slope(a*y),0.1)+smooth_min(log(p),displace(a,z),4)",
    ];
    let words = "+ - * / % < == ( ) , ` \" \\ \n \u{a0} é x a p min sin remap soft_select";
    let spare = Vec::from_iter(words.split(' ').chain(NUMBERS.split(' ')));
    check_mutants(&seeds.map(pieces), &spare, 5000, |input| checks::expression(&input.concat()));
}

#[test]
fn a_changed_stack_file_is_refused_or_sound() {
    let words = "[ ] { } = , . ' \" # \n \r \0 é true x tile slope lookup fractal cellular hybrid";
    let spare = Vec::from_iter(words.split(' ').chain(NUMBERS.split(' ')));
    // Changes to comments would prove little.
    let bare = |file: &str| {
        String::from_iter(file.split_inclusive('\n').filter(|line| !line.starts_with('#')))
    };
    let files = FILES.map(bare);
    let seeds = files.each_ref().map(|file| pieces(file));
    check_mutants(&seeds, &spare, 5000, |input| checks::stack_file(&input.concat()));
}

#[test]
fn a_changed_function_or_import_is_refused_or_sound() {
    let words = "[ ] { } = , . ' ( ) \n é x a seed hills pair lib lib.hills biome biome.top ridged";
    let spare = Vec::from_iter(words.split(' ').chain(NUMBERS.split(' ')));
    let seeds = [pieces(checks::WITH_IMPORTS)];
    check_mutants(&seeds, &spare, 5000, |input| checks::stack_file(&input.concat()));
}

#[test]
fn a_changed_artifact_with_a_right_checksum_is_refused_or_sound() {
    let body = |file| [&stored_stack(&Graph::from_toml(file).unwrap()), NO_SHADERS].concat();
    let spare = [0, 1, 2, 3, 0x3f, 0x40, 0x47, 0x7f, 0x80, 0xff, b'n', b'N', b'L'];
    check_mutants(&FILES.map(body), &spare, 3000, checks::artifact_body);
}

#[test]
fn a_changed_payload_is_refused_or_can_be_walked() {
    let stack = Graph::builder().output("density", Noise::value().frequency(0.2) - y() * 0.4);
    let stack = stack.output("material", x() * 0.3).compile().unwrap();
    let terrain = Terrain::from_density().palette([[1; 3], [2; 3]]);
    let words = |y| {
        let chunk = stack.terrain(&terrain, Region3::new([0.0, y, 0.0], [8; 3], 1.0));
        chunk.unwrap().words().to_vec()
    };
    let spare =
        [0, 1, 11, 12, 13, 140, 1 << 31, 1 << 31 | 12, 0xff00_0003, u32::MAX >> 1, u32::MAX];
    check_mutants(&[-50.0, -7.0, -1.0, 50.0].map(words), &spare, 5000, |words| {
        checks::payload(&Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes())), 8, 2)
    });
}
