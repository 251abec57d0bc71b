//! Shaders whose variants are not listed: what the build checks, and what their tables hold.

use crate::tree::{Tree, assert_says, drift, tree};
use drift_compose::demand::TableComposer;
use drift_shaders::tool::Expand;
use drift_types::table::Table;

const ON_DEMAND: &str = "variants = 'on-demand'";

/// A tree that has the flags `F0` to `F39`, of which the last line of `main` reads each.
fn forty_flags(files: &str) -> Tree {
    let reads =
        String::from_iter((0..40).map(|n| format!("#ifdef F{n}\nout[1] += {n}u;\n#endif\n")));
    let flags = String::from_iter((0..40).map(|n| format!("F{n} = {{}}\n")));
    tree(&format!("fn rest() {{\n{reads}}}\nOUT;\n{files}\n-- features\n{flags}"))
        .with_key(ON_DEMAND)
}

fn with_rule(tree: Tree, require: &str) -> Tree {
    let rule = format!("[[shaders.main.rules]]\nrequire = '{require}'\nreason = 'no'\n");
    tree.write("drift.toml", tree.read("drift.toml") + &rule);
    tree
}

/// Modules in both dialects that import, replace and fold under random conditions.
fn seeded_tree(seed: u64) -> Tree {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut flag = || ["A", "B", "C", "MODE_SOFT", "!A", "!C", "B && !C"][random.usize(..7)];
    let [a, b, c, d, e, f] = std::array::from_fn(|_| flag());
    tree(&format!(
        "#import lib::{{shade, Light}} // The light.
        #if {a}
        #import toon
        #endif
        OUT; MAIN {{ /* one */ out[0] = shade(Light()) + #{{TAPS}}u * #{{SCALE}}u;
        #if {b}
        out[1] = fx::fog::amount();
        #endif
        if #{{LIVE}} {{ out[2] = #{{STEPS}} + u32(#{{PINNED}}); }} }}
        -- lib.wgsl
        struct Light {{ power: u32,
        #if {c}
        range: f32,
        #endif
        }}
        virtual fn shade(light: Light) -> u32 {{ return light.power; }}
        -- toon.wgsl
        #import lib
        override fn lib::shade(light: lib::Light) -> u32 {{ return lib::shade(light) + 1u; }}
        -- fx/fog.wesl
        @if({d}) import package::fx::noise::grain;
        @if({d}) fn amount() -> u32 {{ return grain() + constants::SCALE; }}
        @else fn amount() -> u32 {{ @if({e}) {{ return 2u; }} @else {{ return 3u; }} }}
        -- fx/noise.wesl
        override density = 2u;
        fn grain() -> u32 {{ @if({f}) return density; @else return 5u; }}
        -- unused.wgsl
        fn nobody() {{}}
        -- drift.toml
        defines.SCALE = 3
        [shaders.main]
        source = 'main.wgsl'
        rules = [{{ require = '!B || STEPS == 2', reason = 'no' }}]
        [shaders.main.features]
        A = {{}}
        B = {{}}
        C = {{}}
        MODE.values = ['HARD', 'SOFT']
        TAPS.values = [4, 8]
        LIVE.dynamic = true
        STEPS = {{ values = [1, 2], dynamic = true }}
        PINNED.mode = 'override'"
    ))
}

#[test]
fn a_shader_has_the_same_texts_and_reflection_both_ways() {
    for seed in 0..6 {
        let listed = seeded_tree(seed).table();
        let demanded = seeded_tree(seed).with_key(ON_DEMAND);
        let (table, all) = (demanded.table(), &listed.shaders[0]);
        let composer = TableComposer::new(&table.sources);
        assert!(table.sources.modules.iter().all(|module| module.shown_path != "unused.wgsl"));
        for (at, (key, variant)) in all.variants.iter().enumerate() {
            for (is_stand_in, program) in [(false, variant), (true, all.stand_in(key).unwrap())] {
                let made = composer.program((&table, &table.shaders[0]), key, is_stand_in).unwrap();
                let (only, wgsl) = (&made.shaders[0], listed.wgsl(all, program.text));
                assert_eq!(made.wgsl(only, 0), wgsl, "seed {seed}, key {key}");
                let entry = all.entries_of(program.text).next().unwrap();
                assert_eq!(made.entry_points, [listed.entry_point(entry).clone()]);
                assert_eq!(made.bindings, [listed.bindings[entry.bindings[0] as usize].clone()]);
                if at % 40 == 7 {
                    let features = all.features.features.iter();
                    let set =
                        features.map(|f| (f.name.clone(), f.values.label(f.get(key)))).collect();
                    let expand = Expand {
                        shader: "main".into(),
                        set,
                        stand_in: is_stand_in,
                        ..Expand::default()
                    };
                    assert_eq!(expand.run(&demanded.build()).unwrap().wgsl, wgsl);
                }
            }
        }
    }
}

#[test]
fn a_fault_at_the_end_of_a_long_chain_of_callers_is_found() {
    let link = |n| format!("fn f{n}() {{\n#ifdef F{n}\nf{}();\n#endif\n}}\n", n + 1);
    let chain = String::from_iter(
        (0..8).map(|n| link(2 * n) + &link(2 * n + 1).replace("ifdef", "ifndef")),
    );
    let tree = forty_flags(&format!(
        "#import chain\nMAIN {{ rest(); chain::f0(); }}\n-- chain.wgsl\n{chain}fn f16() {{ let x: u32 = 1.5; }}"
    ));
    tree.refuses(&[
        "F0 is on",
        "F14 is on",
        "F15 is off",
        "checked variants of `main`",
        "add a rule",
    ]);
    assert!(!tree.errors()[0].contains("F16"));
}

#[test]
fn the_check_says_what_it_covered_and_is_the_same_each_time() {
    let tree = forty_flags("MAIN { rest(); }").with_key("strength = 3");
    let said = drift(tree.dir(), &["check", ".", "--no-cache"]).stdout;
    assert_says(&said, &["40 of 40 branches", "79040 of 79040 3-way", "other keys may fail"]);
    assert_says(&drift(tree.dir(), &["stats", "."]).stdout, &["sampled", "worst checked variant"]);
    let moved = forty_flags("MAIN { rest(); }").with_key("strength = 3");
    let one_thread = drift_shaders::tool::with_threads(moved.build(), 1).compile().unwrap();
    assert_eq!(tree.compile().table_bytes(), one_thread.table_bytes());
    assert_eq!(one_thread.table_bytes()[8], 2);
    assert_eq!(crate::tree::tree("MAIN { }").compile().table_bytes()[8], 1);
}

#[test]
fn code_that_no_key_reaches_is_a_warning() {
    let files = "MAIN { rest();\n#ifdef F1\nlib::inner();\n#endif\n}\n-- lib.wgsl\nfn inner() {\n#ifdef F2\nlet never = 1;\n#endif\n}";
    assert_eq!(forty_flags(files).warnings(), [""; 0]);
    with_rule(forty_flags(files), "!F1 || !F2")
        .warns(&["no key can reach this code", "lib.wgsl:3"]);
}

#[test]
fn prebuilt_keys_are_whole_in_the_table() {
    let tree = forty_flags("MAIN { rest(); }").with_key("prebuilt = ['shipped.usage']");
    tree.refuses(&["cannot read", "shipped.usage"]);
    tree.write(
        "shipped.usage",
        "\u{feff}drift-usage 1\r\nmain a F3,F9\r\nother a X\r\nmain a GONE\r\n",
    );
    tree.warns(&["shipped.usage:4", "there is no feature `GONE`"]);
    tree.computes("F3,F9", &[0, 12]);
    assert_eq!(tree.table().shaders[0].variants.keys.len(), 1);
    tree.write("shipped.usage", "\u{feff}drift-usage 1\nold a F3\n\u{feff}drift-usage 1\n");
    tree.warns(&["no usage file has a key of `main`"]);
    tree.write("shipped.usage", "main a F3");
    tree.refuses(&["shipped.usage:1", "drift-usage 1"]);
}

#[test]
fn mistakes_in_the_manifest_are_named() {
    let listed = forty_flags("MAIN { rest(); }");
    listed.edit("drift.toml", ON_DEMAND, "");
    listed.refuses(&["max_variants", "variants = \"on-demand\""]);
    listed.with_key("strength = 3").refuses(&["`strength` is for a shader with"]);
    forty_flags("MAIN { }").with_key("strength = 0").refuses(&["from 1 up to"]);
    forty_flags("MAIN { }").with_key("strength = 6").refuses(&["too many combinations"]);
    forty_flags("MAIN { }").with_key("composer = 'naga_oil'").refuses(&["naga_oil cannot compose"]);
    with_rule(forty_flags("MAIN { }"), "F1 && !F1").refuses(&["allow no variant"]);
}

#[test]
fn an_edit_is_a_small_diff_of_the_snapshots() {
    let tree = forty_flags("MAIN { rest(); }");
    let lines = || {
        let pages = drift_shaders::snapshot::render(&tree.compile(), &[("main", "F2")]).unwrap();
        assert!(pages["pinned-main-f2"].contains("out[1] += 2u;"));
        Vec::from_iter(pages.values().flat_map(|page| page.lines().map(str::to_owned)))
    };
    let before = lines();
    tree.edit("main.wgsl", "out[1] += 7u;", "out[1] += 70u; // More.");
    let after = lines();
    let changed =
        Vec::from_iter(before.iter().zip(&after).filter(|(a, b)| a != b).map(|(_, b)| b.trim()));
    assert_eq!((changed, before.len()), (vec!["out[1] += 70u;"], after.len()));
}

#[test]
fn a_table_with_a_module_out_of_range_is_refused() {
    let mut table = forty_flags("MAIN { rest(); }").table();
    table.sources.modules.pop();
    assert_says(&Table::from_bytes(&table.to_bytes()).unwrap_err().to_string(), &["damaged"]);
}
