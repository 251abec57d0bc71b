//! Writes `corpus.rs` from a seed. It is checked in so that rustc runs the real derive on it.

use fastrand::Rng;
use std::fmt::Write;

const SEED: u64 = 0x00d2_1f70;
const STRUCTS: usize = 240;
/// The largest type that is put in an array or nested, which keeps the round trip quick.
const MOST_NESTED_BYTES: usize = 256;

const HEADER: &str = "\
//! Written by `generate.rs`. Do not edit.

use crate::sample::{Season, Sides, records};
use drift_types::glam::*;
use drift_types::{Atomic, f16};

const THREE: usize = 3;

records! {
";

/// A type that a field may have. The size and the alignment are upper bounds.
#[derive(Clone)]
struct Choice {
    rust: String,
    size: usize,
    align: usize,
    has_encase: bool,
}

fn leaves() -> Vec<Choice> {
    let families = [
        ("f32 i32 u32 f32 u32", 4, 4, true),
        ("Vec2 IVec2 UVec2", 8, 8, true),
        ("Vec3 IVec3 UVec3", 12, 16, true),
        ("Vec4 IVec4 UVec4", 16, 16, true),
        ("Mat2", 16, 8, true),
        ("Mat3", 48, 16, true),
        ("Mat4", 64, 16, true),
        ("f16 f16", 2, 2, false),
        ("bool Season Sides Atomic<u32> Atomic<i32>", 4, 4, false),
        ("Vec3A Quat", 16, 16, false),
        ("Affine2", 24, 8, false),
        ("Mat3A Affine3A", 64, 16, false),
    ];
    let choices = families.into_iter().flat_map(|(names, size, align, has_encase)| {
        names.split(' ').map(move |name| Choice { rust: name.into(), size, align, has_encase })
    });
    choices.collect()
}

fn field_type(rng: &mut Rng, nested: &[Choice], for_encase: bool) -> Choice {
    let pool = if rng.u8(..4) == 0 { nested.to_vec() } else { leaves() };
    let usable = Vec::from_iter(pool.into_iter().filter(|ty| ty.has_encase || !for_encase));
    let mut ty = rng.choice(usable).unwrap_or_else(|| leaves().remove(0));
    while rng.u8(..5) == 0 && ty.size * 3 <= MOST_NESTED_BYTES {
        let (spelling, len) = rng.choice([("1", 1), ("2", 2), ("THREE", 3), ("5", 5)]).unwrap();
        let size = ty.size.next_multiple_of(ty.align) * len;
        ty = Choice { rust: format!("[{}; {spelling}]", ty.rust), size, ..ty };
    }
    ty
}

/// One struct's line, and the struct as a type if it can be nested.
fn structure(rng: &mut Rng, name: String, nested: &[Choice]) -> (String, Option<Choice>) {
    let for_encase = rng.bool();
    let count = rng.usize(1..=6);
    let has_tail = rng.u8(..8) == 0;
    let (mut fields, mut size, mut align) = (Vec::new(), 0usize, 1);
    for (index, field) in ('a'..).take(count).enumerate() {
        let mut ty = field_type(rng, nested, for_encase);
        let mut options = Vec::new();
        if has_tail && index + 1 == count {
            ty.rust = format!("Vec<{}>", ty.rust);
            options.push((None, "size(runtime)".to_owned()));
        } else if rng.u8(..8) == 0 {
            ty.size += 4 * rng.usize(1..8);
            options.push((Some(format!("size = {}", ty.size)), format!("size({})", ty.size)));
        }
        if rng.u8(..8) == 0 {
            ty.align <<= rng.u8(1..3);
            options.push((Some(format!("align = {}", ty.align)), format!("align({})", ty.align)));
        }
        let mut text = String::new();
        for (ours, theirs) in options {
            text.extend(ours.map(|ours| format!("#[gpu({ours})] ")));
            text.extend(for_encase.then(|| format!("#[shader({theirs})] ")));
        }
        fields.push(format!("{text}{field}: {}", ty.rust));
        size = size.next_multiple_of(ty.align) + ty.size;
        align = align.max(ty.align);
    }
    let mut prefix = String::new();
    if !for_encase && rng.u8(..8) == 0 {
        align *= 2;
        prefix = format!("#[gpu(align = {align})] ");
    }
    let suffix = if for_encase { ": ShaderType" } else { "" };
    let line = format!("{prefix}{name}{suffix} {{ {} }}", fields.join(", "));
    let ty =
        Choice { rust: name, size: size.next_multiple_of(align), align, has_encase: for_encase };
    (line, (!has_tail && ty.size <= MOST_NESTED_BYTES).then_some(ty))
}

#[test]
fn the_corpus_is_what_the_seed_gives() {
    let (mut rng, mut nested, mut text) = (Rng::with_seed(SEED), Vec::new(), HEADER.to_owned());
    for index in 0..STRUCTS {
        let (line, ty) = structure(&mut rng, format!("S{index}"), &nested);
        writeln!(text, "    {line}").unwrap();
        nested.extend(ty);
    }
    text.push_str("}\n");
    if text != include_str!("corpus.rs") {
        let fresh = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("corpus.rs");
        std::fs::write(&fresh, text).unwrap();
        panic!("tests/records/corpus.rs is stale; replace it with {}", fresh.display());
    }
}
