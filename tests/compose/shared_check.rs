//! Checking all variants together accepts and refuses what checking each text alone does.

use crate::programs::{FLAGS, Program};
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
        let program = Program::new(seed, 0.02);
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
