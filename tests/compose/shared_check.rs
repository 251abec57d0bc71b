//! Checking all variants together accepts and refuses what checking each text alone does.

use crate::programs::{FLAGS, Program, Rules};
use crate::tree::tree;
use fastrand::Rng;
use naga::valid::{Capabilities, ValidationFlags, Validator};

fn naga_accepts(wgsl: &str) -> bool {
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    naga::front::wgsl::parse_str(wgsl).is_ok_and(|module| validator.validate(&module).is_ok())
}

/// The generator's faults include some that show only with the stage, or with the directives.
#[test]
fn the_variants_that_fail_together_are_those_that_fail_alone() {
    let (mut accepted, mut refused) = (0, 0);
    for seed in 0..60 {
        let program = Program::new(seed, Rules { fault_rate: 0.02, is_plain: false });
        let tree = program.in_modules();
        // `if #{A}` hides a fault from the variants that do not take it, and naga sees both arms.
        for path in
            ["base", "fx/one", "fx/one/two", "x__y", "main"].map(|name| format!("{name}.wgsl"))
        {
            tree.write(&path, tree.read(&path).replace("if #{", "if (acc == acc) == #{"));
        }
        if seed % 2 == 0 {
            tree.write(
                "main.wgsl",
                format!("#if B\nenable f16;\n#endif\n{}", tree.read("main.wgsl")),
            );
        }
        let is_valid = |flags: u32| {
            let enable = if seed % 2 == 0 && flags & 2 != 0 { "enable f16;\n" } else { "" };
            naga_accepts(&format!("{enable}{}", program.flat(flags)))
        };
        let (valid, invalid): (Vec<_>, Vec<_>) =
            (0..1 << FLAGS.len()).partition(|&flags| is_valid(flags));
        (accepted, refused) = (accepted + valid.len(), refused + invalid.len());

        // A rule keeps some variants, so that those are checked together and no others.
        let manifest = tree.read("drift.toml");
        let builds = |kept: &[u32]| {
            let is = |flags: u32| {
                Vec::from_iter(
                    (0..)
                        .zip(FLAGS)
                        .map(|(bit, flag)| format!("{flag} == {}", flags >> bit & 1 == 1)),
                )
            };
            let any =
                Vec::from_iter(kept.iter().map(|&flags| format!("({})", is(flags).join(" && "))));
            tree.write(
                "drift.toml",
                format!(
                    "{manifest}[[shaders.main.rules]]\nrequire = '{}'\nreason = 'r'",
                    any.join(" || ")
                ),
            );
            tree.build().compile()
        };
        if !valid.is_empty() {
            let table =
                drift_types::table::Table::from_bytes(builds(&valid).unwrap().table_bytes())
                    .unwrap();
            let shader = &table.shaders[0];
            assert!(
                shader
                    .variants
                    .iter()
                    .all(|(_, variant)| naga_accepts(&table.wgsl(shader, variant.text)))
            );
        }
        for &flags in &invalid {
            let error = builds(&[&valid[..], &[flags]].concat()).err();
            let error = error
                .unwrap_or_else(|| panic!("seed {seed}: variant {flags} should fail"))
                .to_string();
            assert!(
                valid.is_empty() || error.contains(&format!("(1 of {} variants", valid.len() + 1)),
                "seed {seed}:\n{error}"
            );
        }
    }
    assert!(accepted > 100 && refused > 100, "{accepted} accepted and {refused} refused");
}

/// Each kind of declaration, under each word that the file uses in any sense.
#[test]
fn a_name_that_hides_one_of_wgsls_words_fails_just_when_naga_says_so() {
    const FILE: &str = "
        @group(0) @binding(0) var<storage, read_write> out: array<u32>;
        @group(0) @binding(1) var<storage, read> cells: array<vec2<f32>, 2>;
        @group(0) @binding(2) var<uniform> view: mat4x4f;
        @group(0) @binding(3) var image: texture_storage_2d<rgba8unorm, write>;
        var<workgroup> count: atomic<i32>;
        var<private> total: bool;
        struct Pair { @size(8) first: u32, second: u32 }
        fn bump(p: ptr<function, u32>) { *p += 1u; }
        @compute @workgroup_size(1) fn main(@builtin(local_invocation_index) index: u32) {
            var n = bitcast<u32>(min(cells[0].x, view[0].y)); bump(&n);
            textureStore(image, vec2i(), vec4(1.0)); total = atomicLoad(&count) > 0;
            out[index] = array(n, Pair(1u, 2u).second)[1]; USE
        }
        DECLARATION";
    const KINDS: [(&str, &str); 6] = [
        ("const NAME = 1u;", "_ = NAME;"),
        ("var<private> NAME: u32;", "_ = NAME;"),
        ("override NAME = 1u;", ""),
        ("fn NAME() {}", "NAME();"),
        ("struct NAME { v: u32 }", "_ = NAME();"),
        ("alias NAME = u32;", "_ = NAME();"),
    ];
    let words = FILE.split(|c: char| !c.is_alphanumeric() && c != '_');
    let words =
        std::collections::BTreeSet::from_iter(words.filter(|w| w.starts_with(char::is_lowercase)));
    let (mut rng, mut counts) = (Rng::with_seed(3), [0, 0]);
    for word in words {
        for (declaration, usage) in rng.choose_multiple(KINDS, 3) {
            let text = FILE
                .replace("USE", usage)
                .replace("DECLARATION", declaration)
                .replace("NAME", word);
            let built = tree(&text).build().compile();
            assert_eq!(
                built.is_ok(),
                naga_accepts(&text),
                "`{word}` as `{declaration}`: {built:?}"
            );
            counts[usize::from(built.is_ok())] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 30), "{counts:?}");
}
