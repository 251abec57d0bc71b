//! The WESL dialect. These are the neighbours of its cases.

use crate::tree::{assert_says, dispatch, drift, tree, wesl};
use drift_shaders::tool::Expand;

const FLAGS: &str = "\n-- features\nA = {}\nB = {}";

#[test]
fn a_condition_may_mark_every_kind_of_sibling() {
    let tree = wesl(&format!(
        "@if(A) import package::one::pick; @else import package::two::pick;
        @if(A) diagnostic(off, derivative_uniformity);
        OUT;
        @if(A) alias Word = u32; @else alias Word = i32;
        @if(!A) const_assert true; @elif(false) const_assert false;
        struct S {{ @if(A) @size(8) extra: u32, base: u32, @align(8) @if(B) last: u32 }}
        @if(A) override gain = 2u; @else const gain = 3u;
        fn sum(@if(A) a: u32, @else a: i32, b: u32, @if(B) c: u32) -> u32 {{ return u32(a) + b; }}
        @compute @if(A) @workgroup_size(1) fn main() {{ body(); }}
        @else @compute @workgroup_size(1) fn main() {{ body(); out[5] = 9u; }}
        fn body() {{
            var n = 0u; let p = &n;
            @if(A) (*p) = 1u; @else (*p) = 2u;
            out[0] = n * pick() * gain;
            switch n {{ @if(A) case 1u: {{ out[1] = 10u; }} @if(B,) case 2u {{ out[1] = 20u; }} default {{}} }}
            loop {{ n++; @if(!B) break; @if(B) continuing {{ @if(A) break if n > 3u; @else break if true; }} }}
            out[2] = n;
            @if(A) if n > 0u {{ out[3] = 1u; }} else {{ out[3] = 2u; }}
            @else for (var i = 0u; i < 3u; i++) {{ @if(B) continue; out[3]++; }}
            @if((A && !B) || (B && !A)) {{ @if(A) out[4] = sum(Word(1), 1u); @else out[4] = sum(1, 2u, 3u); }}
        }}
        -- one.wesl
        fn pick() -> u32 {{ return 100u; }}
        -- two.wesl
        fn pick() -> u32 {{ return 1000u; }}{FLAGS}"
    ));
    tree.computes("", &[6000, 0, 3, 3, 0, 9]).computes("A", &[200, 10, 2, 1, 2, 0]);
    tree.computes("B", &[6000, 20, 3, 0, 3, 9]).computes("A,B", &[200, 10, 4, 1, 0, 0]);
}

#[test]
fn only_a_conditional_block_loses_its_braces() {
    wesl(&format!(
        "OUT; {{ const k = 9u; }} @if(true) {{ const k = 1u; @if(A) {{ @if(B) const j = 5u; @else {{ const j = 6u; }} }} @else const j = 7u; }}
        MAIN {{
            let x = k; {{ let x = 2u; }} @if(true) {{ {{ let x = 3u; }} let y = x + j; }}
            out[0] = y;
        }}{FLAGS}"
    ))
    .computes("", &[8])
    .computes("A", &[7])
    .computes("A,B", &[6]);
}

#[test]
fn every_form_of_path_finds_its_item() {
    wesl(
        "import package::{top, fx::{self_made as made, deep::{well,}}};
        import {super::fx::common::shared_name, package::fx as effects};
        import package::nowhere::unused; import no_package::at_all; import package::fx::step;
        OUT;
        MAIN {
            let effects = 1u;
            out[0] = top + made + shared_name + effects::deep::well::level + step::size + u32(step(0.0, 1.0));
            out[1] = effects::self_made + effects + super::top + package::twin::which;
        }
        -- package.wesl
        const top = 1u;
        -- fx.wesl
        const self_made = 10u;
        -- fx/common.wgsl
        const shared_name = 100u;
        -- fx/deep/well.wesl
        const level = super::super::self_made * 100u;
        -- fx/step.wesl
        const size = 10000u;
        -- twin.wesl
        const which = 100u;
        -- twin.wgsl
        const which = 200u;",
    )
    .computes("", &[11_112, 112]);
}

#[test]
fn a_module_passes_on_its_imports_and_visibility_refuses_nothing() {
    let tree = wesl(&format!(
        "import package::prelude::{{loud, quiet, hidden}};
        OUT; MAIN {{ out[0] = loud() + quiet + hidden; }}
        -- prelude.wesl
        @if(A) public import package::middle::first as loud;
        @else public import super::inner::second as loud;
        import package::inner::quiet;
        private const hidden = 100u;
        -- middle.wesl
        public import package::inner::first;
        -- inner.wesl
        @must_use public fn first() -> u32 {{ return 1u; }}
        private fn second() -> u32 {{ return 2u; }}
        public const quiet = 10u;{FLAGS}"
    ));
    tree.computes("", &[112]).computes("A", &[111]);
    tree.write("middle.wesl", "public import package::prelude::loud as first;");
    tree.refuses(&["has no item", "A is on"]);
    tree.write("middle.wesl", "public import package::iner::first;");
    tree.refuses(&["middle.wesl:1:", "did you mean `package::inner::first`"]);
}

#[test]
fn the_extension_or_the_syntax_makes_a_file_wesl() {
    let lib = "\n-- lib.wgsl\nconst k = 1u;\n-- package/lib.wgsl\nconst k = 2u;";
    let main = "OUT; MAIN { out[0] = package::lib::k; }";
    wesl(&format!("{main}{lib}")).computes("", &[1]);
    tree(&format!("import package::lib;\n{main}{lib}")).computes("", &[1]);
    tree(&format!("@if(true) {main}{lib}")).computes("", &[1]);
    tree(&format!("// import x; @if(A)\n{main}{lib}")).computes("", &[2]);
    tree(main).refuses(&["no module `package::lib`", "`.wesl`"]);
    // A tree of directives keeps its meaning when a WESL twin appears beside a module.
    tree("OUT; MAIN { out[0] = lib::k; }\n-- lib.wgsl\nconst k = 1u;\n-- lib.wesl\nconst k = 2u;")
        .computes("", &[1]);
}

#[test]
fn a_file_as_an_editor_saves_it_gives_the_same_table() {
    let tree = wesl(&format!(
        "import package::lib::k;\nOUT; MAIN {{\n@if(A) out[0] = k;\n}}\n-- lib.wesl\nconst k = 1u;{FLAGS}"
    ));
    let clean = tree.compile();
    tree.write("main.wesl", format!("\u{feff}{}", tree.read("main.wesl").replace('\n', " \r\n")));
    assert_eq!(tree.compile().table_bytes(), clean.table_bytes());
}

#[test]
fn flags_and_constants_are_the_manifests() {
    let tree = wesl(
        "import constants::{TAPS, ZERO as NOUGHT}; import constants as c;
        OUT; @group(1) @binding(c::ZERO) var image: texture_storage_2d<constants::FORMAT, write>;
        fn unreached_elsewhere() -> u32 { return package::lib::used(); }
        MAIN {
            out[0] = TAPS * 2 - c::OFFSET + NOUGHT;
            { let TAPS = 1u; out[1] = TAPS; }
            @if(ZERO && FORMAT_r32uint) out[2] = 1u;
            var cells: array<u32, TAPS>; out[3] = u32(constants::SCALE * 2.0) + package::lib::used();
        }
        -- lib.wesl
        import package::constants;
        fn used() -> u32 { return constants::TAPS; }
        fn unused() -> u32 { return constants::NEVER_DECLARED; }
        -- constants.wesl
        const TAPS = 100u;
        -- features
        TAPS = { values = [4, 8] }
        FORMAT = { values = ['rgba8unorm', 'r32uint'] }",
    )
    .with_settings("defines = { ZERO = 0, OFFSET = -2, SCALE = 1.5 }");
    tree.computes("", &[10, 1, 0, 103]).computes("TAPS=8,FORMAT=r32uint", &[18, 1, 1, 103]);
    tree.edit("main.wesl", "constants::SCALE", "constants::SCAEL");
    tree.refuses(&["`SCAEL` is not a feature or a define", "did you mean `SCALE`"]);
}

#[test]
fn run_time_features_give_the_texts_that_directives_do() {
    let code = "OUT; MAIN {
            if #{WET} { out[0] = 1u; } else if #{MODE_TOON} { out[0] = 2u; }
            out[1] = #{MODE} + select(0u, 10u, #{GLOW});
        }
        -- features
        WET = { dynamic = true }
        MODE = { values = ['FLAT', 'TOON'], dynamic = true }
        GLOW = { mode = 'override' }";
    let names = ["WET", "MODE_TOON", "MODE", "GLOW"];
    let in_wesl = names.iter().fold(code.to_owned(), |code, name| {
        code.replace(&format!("#{{{name}}}"), &format!("constants::{name}"))
    });
    let tree_in_wesl = wesl(&in_wesl);
    for set in ["", "WET", "MODE=TOON"] {
        assert_eq!(tree_in_wesl.expand(set).unwrap(), tree(code).expand(set).unwrap());
    }
    assert_eq!(
        dispatch(&tree_in_wesl.expand("MODE=TOON").unwrap(), "main", &[("GLOW", 1.0)])[..2],
        [2, 11]
    );
    let stand_in = Expand { shader: "main".into(), stand_in: true, ..Expand::default() };
    assert!(stand_in.run(&tree_in_wesl.build()).unwrap().wgsl.contains("read_WET"));
    tree_in_wesl.edit("main.wesl", "out[1] =", "@if(WET) out[1] =");
    tree_in_wesl.refuses(&["only as a value", "if constants::WET"]);
}

#[test]
fn records_named_groups_and_replacements_serve_wesl() {
    let tree = wesl(
        "import records::Sky; import package::pass;
        override fn package::pass::tint() -> u32 { return package::pass::tint() + Sky(4u).sun; }
        MAIN { pass::out[0] = pass::tint(); }
        -- pass.wesl
        OUT; @if(A) @group(0) @binding(2) var<uniform> sky: records::Sky;
        virtual fn tint() -> u32 { return 1u; }
        -- made/records.wgsl
        struct Sky { sun: u32 }
        -- drift.toml
        records = { file = 'made/records.wgsl' }
        features = { A = {} }
        groups.pass = { module = 'pass' }
        shaders.main = { source = 'main.wesl', groups = ['pass'], shared = ['A'] }",
    );
    let forms = tree.computes("", &[5]).table().groups.remove(0).forms;
    assert_eq!(Vec::from_iter(forms.iter().map(|(_, bindings)| bindings.len())), [1, 2]);
}

#[test]
fn a_wesl_shader_can_use_drift_lit() {
    let library =
        format!("libraries.drift-lit = {{ path = '{}/drift-lit' }}", env!("CARGO_MANIFEST_DIR"));
    let code = "OUT; MAIN { out[0] = u32(100.0 * tone_map::filmic(vec3f(0.5)).x); }";
    let ours = wesl(&format!("import drift_lit::tone_map;\n{code}")).with_settings(&library);
    let theirs = tree(&format!("#import drift_lit::tone_map\n{code}")).with_settings(&library);
    let expected = dispatch(&theirs.expand("").unwrap(), "main", &[])[0];
    assert!((30..80).contains(&expected));
    ours.computes("", &[expected]);
}

#[test]
fn broken_wesl_is_refused_where_it_breaks() {
    for (code, words) in [
        ("@else const a = 1;", ["main.wesl:1:1", "follows no `@if`"]),
        (
            "@if(A) const a = 1; const b = 1; @elif(B) const c = 1;",
            ["main.wesl:1:34", "follows no `@if`"],
        ),
        (
            "@if(A) const a = 1; @else const a = 2; @else const a = 3;",
            ["main.wesl:1:40", "follows no `@if`"],
        ),
        ("fn f() { @if(A) { @else return; } }", ["main.wesl:1:19", "follows no `@if`"]),
        ("@if(A) @if(B) const a = 1;", ["main.wesl:1:8", "only one"]),
        ("const a = max(1, @if(A) 2);", ["main.wesl:1:18", "cannot stand here"]),
        ("fn f() { let a = @if(A) 1; }", ["main.wesl:1:18", "cannot stand here"]),
        ("fn f() -> @if(A) u32 { return 1u; }", ["main.wesl:1:11", "cannot stand here"]),
        ("fn f() { if true @if(A) {} }", ["main.wesl:1:18", "cannot stand here"]),
        ("fn f() { @if(A) }", ["main.wesl:1:10", "cannot stand here"]),
        ("@if(A && B || A) const a = 1;", ["main.wesl:1:12", "need parentheses"]),
        ("@if(A == 1) const a = 1;", ["main.wesl:1:7", "constants::"]),
        ("@if() const a = 1;", ["main.wesl:1:1", "the condition ends"]),
        ("@if const a = 1;", ["main.wesl:1:1", "in parentheses"]),
        ("@if(C) const a = 1;", ["main.wesl:1:5", "not a feature or a define"]),
        ("@if(false) fn f( {}", ["main.wesl:1:16", "never closed"]),
        ("import a::x; import b::x;", ["main.wesl:1:21", "two imports"]),
        ("import a::x; const x = 1;", ["main.wesl:1:20", "both imported and declared"]),
        ("import a::*;", ["main.wesl:1:11", "no wildcards"]),
        ("import a::{};", ["main.wesl:1:12", "expected a name"]),
        ("import {a, {b}};", ["main.wesl:1:12", "expected a name"]),
        ("import a::super::b;", ["main.wesl:1:11", "expected a name"]),
        ("import super;", ["main.wesl:1:13", "expected `::`"]),
        ("import a::b\nconst c = 1;", ["main.wesl:1:8", "expected `;`"]),
        ("const a = super::super::b::c;", ["main.wesl:1:11", "out of its package"]),
        ("const a = lygia::noise::c;", ["main.wesl:1:11", "`[packages]`"]),
        ("const a = A;", ["main.wesl:1:11", "`constants::A`"]),
        ("const a = #{A};", ["main.wesl:1:11", "this file is WESL"]),
        ("#ifdef A\n#endif", ["main.wesl:1:1", "this file is WESL"]),
        ("fn f() { f(); }", ["main.wesl:1:10", "no recursion"]),
        (
            "const a = grain;\n-- fx/noise.wesl\nconst grain = 1;",
            ["main.wesl:2:11", "`import package::fx::noise::grain;`"],
        ),
    ] {
        let (main, rest) = if code.contains("\n-- ") {
            (format!("MAIN {{}}\n{code}"), "")
        } else {
            (code.into(), "\nMAIN {}")
        };
        wesl(&format!("{main}{rest}{FLAGS}")).refuses(&words);
    }
    wesl("MAIN { package::a::f(); }\n-- a.wesl\nfn f() { super::b::g(); }\n-- b.wesl\nfn g() { super::a::f(); }")
        .refuses(&["cycle: `f` -> `g` -> `f`"]);
}

#[test]
fn the_command_and_the_cache_follow_wesl_files() {
    let tree = wesl(&format!(
        "OUT; MAIN {{ @if(A) out[0] = package::lib::k; @if(B) out[1] = 1u; }}\n-- lib.wesl\nconst k = 41u;{FLAGS}"
    ));
    assert_says(&drift(tree.dir(), &["stats", ".", "--json"]).stdout, &["\"texts\":4"]);
    let expand = || drift(tree.dir(), &["expand", ".", "main", "--set", "A=true"]).stdout;
    assert_says(&expand(), &["const lib__k = 41u;"]);
    tree.edit("lib.wesl", "41u", "42u");
    assert_says(&expand(), &["const lib__k = 42u;"]);
    let pages = drift_shaders::snapshot::render(&tree.compile(), &[]).unwrap();
    assert_says(&pages["module-lib"], &["main: A", "42u"]);
}

#[test]
fn an_item_that_is_passed_on_hides_a_builtin_of_its_name() {
    wesl(
        "import package::saturate; OUT; MAIN { out[0] = u32(saturate(1.0)); }
        -- package.wesl
        public import package::saturate::saturate;
        -- saturate.wesl
        fn saturate(x: f32) -> f32 { return 7.0; }",
    )
    .computes("", &[7]);
    wesl("const k = package::lib::N; MAIN {}\n-- lib.wesl\nimport constants::N;")
        .with_settings("defines.N = 3")
        .refuses(&["lib.wesl:1:", "through another module"]);
    for code in ["const k = constants::N;", "public const k = 1;"] {
        tree(&format!("{code} MAIN {{}}")).refuses(&["`.wesl`"]);
    }
}
