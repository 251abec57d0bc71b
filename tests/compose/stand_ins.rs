//! A variant and its stand-in compute the same values, or the build is refused.

use crate::tree::{Tree, dispatch, tree};
use fastrand::Rng;

const VALUES: [u32; 3] = [0, 20, 31];

/// A shader that runs `code` under a dynamic `N` and `A`. Its stand-in reads them from an override.
fn with(code: &str) -> Tree {
    tree(&format!(
        "const ONE = 1; override BITS = 0u; fn bits() -> u32 {{ return BITS; }}
        OUT; MAIN {{\n{code}\n}}
        -- features
        N = {{ values = {VALUES:?}, dynamic = true }}
        A = {{ dynamic = true }}"
    ))
    .with_key("dynamic_bits = 'main::bits'")
}

#[test]
fn a_difference_is_refused_with_its_cure() {
    for code in [
        "out[0] = u32(f32(1 << #{N}) > 0.0);",
        "out[0] = u32(f32(ONE << #{N}) * 0.5 + 2e9);",
        "if (1 << #{N}) > 0 { out[0] = 1u; }",
        "if out[1] == 0u && (4096 << #{N}) != 0 { out[0] = 1u; }",
        "out[0] = u32(f32(select(1, 2147483647, #{A}) + 1) > 0.0);",
        "out[0] = u32(select(0.0, 16777217.0, #{A}) - 16777200.0 > 16.5);",
        "out[0] = u32(vec2f(vec2(1, 2) << vec2(#{N})).x > 0.0);",
    ] {
        with(code).refuses(&["main.wgsl:3:", "another value in the stand-in", "1u <<"]);
    }
    for code in [
        "out[0] = u32(f32(1u << #{N}) > 0.0);",
        "out[0] = u32(1 << #{N});",
        "out[0] = u32(select(0.1, 0.7, #{A}) * 30.0 + f32(1 << (#{N} / 2u)));",
        "let n = #{N}; out[0] = u32(f32(1 << n) > 0.0);",
    ] {
        with(code).compile();
    }
}

/// An expression that is an abstract integer in a variant, and an `i32` in the stand-in.
fn integer(rng: &mut Rng, depth: u32) -> String {
    let inner = |rng: &mut Rng| integer(rng, depth - 1);
    match rng.u32(0..if depth == 0 { 1 } else { 7 }) {
        0 => rng.choice(["1", "3", "ONE", "-2", "4096", "1000000"]).unwrap().into(),
        1 | 2 => format!("({} << #{{N}})", inner(rng)),
        3 => format!("({} >> #{{N}})", inner(rng)),
        4 => format!("select({}, {}, #{{A}})", inner(rng), inner(rng)),
        _ => {
            format!("({} {} {})", inner(rng), rng.choice(["+", "*", "-", "&"]).unwrap(), inner(rng))
        }
    }
}

#[test]
fn seeded_expressions_that_build_agree_on_the_adapter() {
    let (mut rng, mut agreed, mut refused) = (Rng::with_seed(5), 0, 0);
    for _ in 0..60 {
        let value = integer(&mut rng, 2);
        let code = match rng.u32(0..3) {
            0 => format!("out[0] = bitcast<u32>(f32({value}));"),
            1 => format!("if {value} > 0 {{ out[0] = 1u; }}"),
            _ => format!("out[0] = u32({value} % 1000 + 1000);"),
        };
        let code = format!("{code} out[1] = #{{N}} + u32(#{{A}});");
        let table = match with(&code).build().compile() {
            Ok(output) => drift_types::table::Table::from_bytes(output.table_bytes()).unwrap(),
            Err(error) => {
                refused += usize::from(error.to_string().contains("in the stand-in"));
                continue;
            }
        };
        let shader = &table.shaders[0];
        // The bits come from memory, so that no compiler on the way takes them for a constant.
        let stand_in = table
            .wgsl(shader, shader.stand_in(0).unwrap().text)
            .replace("return BITS;", "return BITS + out[9];");
        for (key, variant) in shader.variants.iter() {
            let bits = shader.features.dynamic_bits(key).into();
            let own = dispatch(&table.wgsl(shader, variant.text), "main", &[]);
            assert_eq!(
                dispatch(&stand_in, "main", &[("BITS", bits)])[..2],
                own[..2],
                "{code}, key {key}"
            );
        }
        agreed += 1;
    }
    assert!(agreed >= 15 && refused >= 15, "{agreed} agreed and {refused} were refused");
}
