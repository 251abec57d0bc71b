//! `[packages]`, `wesl.toml` and `exclude`: which files are modules, and under which names.

use crate::tree::{tree, wesl};

#[test]
fn a_package_is_its_own_root() {
    let tree = wesl(
        "OUT; MAIN { out[0] = fx::noise::grain() + fx::version + package::util::k + inner::k; }
        -- util.wesl
        const k = 1000u;
        -- vendor/effects/package.wesl
        const version = 100u;
        -- vendor/effects/util.wesl
        const k = 1u;
        -- vendor/effects/noise.wesl
        fn grain() -> u32 { return package::util::k + super::old::ten(); }
        -- vendor/effects/old.wgsl
        #import fx::util::k
        fn ten() -> u32 { return k * 10u; }
        -- vendor/effects/nested/package.wesl
        const k = package::part::k;
        -- vendor/effects/nested/part.wesl
        const k = 10000u;",
    )
    .with_settings("packages = { fx = 'vendor/effects', inner = 'vendor\\effects\\nested' }");
    assert!(tree.computes("", &[11_111]).expand("").unwrap().contains("fn fx__noise__grain("));
    tree.edit("main.wesl", "package::util", "package::vendor::effects::util");
    tree.refuses(&["no module `package::vendor::effects::util`"]);
}

#[test]
fn a_wesl_toml_gives_the_root_the_files_and_the_dependencies() {
    let tree = wesl(
        "-- drift.toml
        include = []
        packages.sky = 'libs/sky'
        shaders.main.source = 'src/main.wesl'
        -- wesl.toml
        edition = '2026_pre'
        root = './src'
        -- src/main.wesl
        OUT; MAIN { out[0] = package::own::k + sky::sun::k; }
        -- src/own.wesl
        const k = 1u;
        -- libs/sky/wesl.toml
        edition = '2026_pre'
        exclude = ['**/test']
        include = ['shaders/**/*.wesl']
        [dependencies]
        my-noise = { path = '../noise' }
        -- libs/sky/shaders/sun.wesl
        const k = my_noise::k + 10u;
        -- libs/sky/shaders/test/probe.wesl
        const k = 0u;
        -- libs/sky/shaders/plain.wgsl
        const k = 0u;
        -- libs/noise/wesl.toml
        root = 'wesl'
        dependencies = 'auto'
        -- libs/noise/wesl/package.wesl
        const k = 100u;",
    );
    tree.computes("", &[111]);
    for left_out in ["test::probe", "plain"] {
        tree.edit("src/main.wesl", "sky::sun", &format!("sky::{left_out}"));
        tree.refuses(&[&format!("no module `sky::{left_out}`")]);
        tree.edit("src/main.wesl", &format!("sky::{left_out}"), "sky::sun");
    }
    tree.edit("libs/sky/wesl.toml", "../noise", "../nose");
    tree.refuses(&["wesl.toml:", "cannot find the package `my_noise`", "[packages]"]);
    tree.write("libs/sky/wesl.toml", "root = 'gone'");
    tree.refuses(&["wesl.toml:1:", "does not exist"]);
    tree.write("libs/sky/wesl.toml", "root = ");
    tree.refuses(&["wesl.toml:1:"]);
}

#[test]
fn a_library_is_a_package_under_its_name() {
    wesl(
        "import my_fx::noise::grain; OUT; MAIN { out[0] = grain() + package::util::k; }
        -- util.wesl
        const k = 100u;
        -- lib/drift.toml
        packages.extra = 'more'
        -- lib/noise.wesl
        fn grain() -> u32 { return package::util::k + extra::k; }
        -- lib/util.wesl
        const k = 1u;
        -- lib/more/package.wesl
        const k = 10u;",
    )
    .with_settings("libraries.my-fx = { path = 'lib' }")
    .computes("", &[111]);
}

#[test]
fn bad_packages_are_named() {
    let with = |settings: &str| wesl("MAIN {}\n-- fx/a.wesl").with_settings(settings);
    with("packages.fx = 'gone'").refuses(&["drift.toml:1:", "`gone` does not exist"]);
    with("packages.my-fx = 'fx'").refuses(&["`my-fx` cannot name a package"]);
    with("packages.super = 'fx'").refuses(&["`super` cannot name a package"]);
    with("exclude = ['[a']").refuses(&["drift.toml:1:", "not a pattern"]);
}

#[test]
fn excluded_files_are_no_modules() {
    let with = |patterns: &str| {
        let twin = "#define_import_path lib\nconst k = 2u;";
        tree(&format!("OUT; MAIN {{ out[0] = lib::k; }}\n-- lib.wgsl\nconst k = 1u;\n-- vendor/stub.wgsl\n{twin}\n-- old/a/b.wgsl\n{twin}"))
            .with_settings(&format!("exclude = {patterns}"))
    };
    for patterns in [
        "['vendor/stub.wgsl', 'old/**']",
        r"['./vendor/', 'old\a']",
        "['*/*.wgsl', '**/b.wgsl', 'main.wgsl']",
    ] {
        with(patterns).computes("", &[1]);
    }
    with("['*/*.wgsl']").refuses(&["more than one file", "b.wgsl"]);
}

#[test]
fn a_packages_name_never_leads_elsewhere_in_silence() {
    wesl("const k = lib::a::k; MAIN {}\n-- lib/a.wesl\nconst k = 1;\n-- vendor/b.wesl")
        .with_settings("packages.lib = 'vendor'")
        .refuses(&["no module `lib::a`"]);

    let user = |name: &str| {
        format!(
            "-- {name}/wesl.toml\nroot = '.'\ndependencies.util.path = '../for_{name}'
            -- {name}/package.wesl\nconst k = util::k;\n-- for_{name}/package.wesl\nconst k = {}u;\n",
            name.len()
        )
    };
    let with = |more: &str| {
        wesl(&format!("OUT; MAIN {{ out[0] = x::k + yy::k; }}\n{}{}", user("x"), user("yy")))
            .with_settings(&format!("packages = {{ x = 'x', yy = 'yy'{more} }}"))
    };
    with("").refuses(&["two packages are called `util`", "for_x", "for_yy", "[packages]"]);
    with(", util = 'for_yy'").computes("", &[4]);
}

#[test]
fn a_wesl_toml_matters_only_where_it_is_needed() {
    tree("MAIN {}\n-- wesl.toml\nedition = '2026_pre'").compile();
    let from_npm = "\n-- wesl.toml\nroot = '.'\npackage-manager = 'npm'\ndependencies.lygia = {}";
    wesl(&format!("MAIN {{}}{from_npm}")).compile();
    wesl(&format!("MAIN {{ _ = lygia::pi; }}{from_npm}")).refuses(&["`lygia`", "[packages]"]);
}
