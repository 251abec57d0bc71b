//! Hover, signature help and completion.

use crate::session::{MAIN, Session, assert_has, manifest, session};
use serde_json::Value;

const MODULES: &str = "[defines]\nCOUNT = 3
    -- fx/noise.wesl
    /// Some grain.
    /// It is cheap.
    fn grain(at: vec2f,
    seed: u32,) -> f32 { return at.x; }
    struct Inner { tint: vec3f }
    // What a lamp is.
    struct Lamp {
    power: f32, // In watts.
    @if(A) inner: Inner,
    taps: array<f32, constants::COUNT>,
    }
    -- main.wesl
    import package::fx::noise::{grain, Lamp};
    var<private> lamp: Lamp;
    MAIN {
    let level = grain(vec2f(), 1u);
    @if(A && !B)
    let tint = lamp.inner.tint.zy * level;
    _ = lamp.taps[0] + lamp.power;
    }";

fn hover(s: &mut Session, file: &str, marked: &str) -> Value {
    s.at("hover", file, marked)["contents"]["value"].take()
}

#[test]
fn hover_has_signatures_comments_layouts_and_variants() {
    let mut s = session(&(manifest("main.wesl") + MODULES));
    let live = "Live when `A && !B`: 1 of 4 variants of `main`";
    assert_has(&hover(&mut s, "main.wesl", "let $tint"), &["let tint: vec2<f32>", live]);
    s.show("main.wesl");
    for (marked, parts) in [
        (
            "= $grain",
            &[
                "```wgsl\nfn grain(at: vec2f, seed: u32) -> f32\n```",
                "Some grain.\nIt is cheap.",
                "4 of 4",
            ][..],
        ),
        ("$let tint", &[live]),
        ("@if(A $&&", &[live]),
        ("@if($A", &["A = {}", "A feature of `main`"]),
        ("($vec2f()", &["vec2<f32>", "Part of WGSL."]),
        (".$zy", &["zy: vec2<f32>"]),
        ("lamp.$power", &["power: f32", "In watts.", "Offset 0 and size 4 in `Lamp`."]),
        (
            "lamp.$taps",
            &[
                "Offset 4 and size 12 in `Lamp`, when A is off",
                "Offset 32 and size 12 in `Lamp`, when A is on",
            ],
        ),
        (
            ": $Lamp",
            &[
                "inner: Inner, // offset 16, size 16",
                "Size 16 bytes, alignment 4, when A is off",
                "Size 48 bytes",
                "What a lamp is.",
            ],
        ),
    ] {
        assert_has(&hover(&mut s, "main.wesl", marked), parts);
    }
    assert_has(&hover(&mut s, "fx/noise.wesl", "struct $Inner"), &["Live when `A`: 2 of 4"]);
    assert_has(&hover(&mut s, "drift.toml", "sou$rce"), &["The file with the entry points."]);
    assert_eq!(s.at("hover", "fx/noise.wesl", "Some $grain"), Value::Null);
}

/// The `let`s of some texts of each of drift-lit's shaders, and some that it lacks.
#[test]
fn the_type_of_a_local_is_the_one_that_naga_gives() {
    let rare = "@group(0) @binding(0) var depth: texture_depth_2d;
        @group(0) @binding(1) var ids: texture_storage_3d<r32uint, read>;
        var<workgroup> count: atomic<i32>;
        alias Pair = array<vec2u, 2>;
        const HALF = 0.5;
        fn f(m: mat2x3f, p: ptr<function, Pair>, n: u32) {
            let a = m * vec2(1, 2); let b = vec3f() * m; let c = transpose(m); let d = (*p)[1].yx < vec2(n);
            let e = textureLoad(depth, vec2(0), 0); let g = textureLoad(ids, vec3(0)); let h = textureDimensions(ids);
            let i = atomicCompareExchangeWeak(&count, 1, 2).exchanged; let j = frexp(a).exp; let k = max(1, n) << 2u;
            let l = mix(a, a, HALF); let o = bitcast<vec3i>(a); let q = sqrt(4) + a.x; let r = select(1, 2, d.x);
            let s = array(a, a)[n]; let t = -m[0][1]; let u = p[0].x; let v = vec4(a, 1); let w = dot(h, h);
        }";
    let table = std::fs::read(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/drift-lit/src/generated/shaders.drift"
    ))
    .unwrap();
    let table = drift_types::table::Table::from_bytes(&table).unwrap();
    let texts = table.shaders.iter().flat_map(|shader| {
        let all = &shader.variants.texts;
        all.iter().rev().step_by(all.len().div_ceil(2)).map(|&text| table.wgsl(shader, text))
    });
    let (mut s, mut total) = (session(""), 0);
    for text in texts.chain([rare.to_owned()]) {
        let module = naga::front::wgsl::parse_str(&text).unwrap();
        let info =
            naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::all())
                .validate(&module)
                .unwrap();
        s.set("text.wgsl", &text);
        for (handle, function) in module.functions.iter() {
            let start = module.functions.get_span(handle).to_range().unwrap();
            for (&expression, name) in &function.named_expressions {
                use naga::common::wgsl::TypeContext;
                let mut places = text[start.clone()]
                    .match_indices(&format!("let {name} = "))
                    .map(|(at, _)| at)
                    .collect::<Vec<_>>();
                let (Some(at), None) = (places.pop(), places.pop()) else { continue };
                let expected =
                    module.to_ctx().type_resolution_to_string(&info[handle][expression].ty);
                let position = crate::editor::position(&text, start.start + at + "let ".len());
                let params = serde_json::json!({ "textDocument": { "uri": s.uri("text.wgsl") }, "position": position });
                let shown = s.ask("textDocument/hover", params)["contents"]["value"].take();
                // An access mode, and a length that is given by name, are not worth a difference.
                let expected = expected.split(", ").next().unwrap();
                assert_has(&shown, &[&format!("let {name}: {expected}")]);
                total += 1;
            }
        }
    }
    assert!(total > 200, "{total}");
}

/// The labels that complete `marked`, which is all the text of a file.
fn complete(s: &mut Session, file: &str, marked: &str) -> Vec<String> {
    s.set(file, &marked.replace('$', ""));
    let items = s.at("completion", file, marked);
    items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().into()).collect()
}

#[test]
fn completion_knows_its_place_in_text_that_does_not_parse() {
    let mut s = session(
        &(manifest("main.wesl").replace("B = {}", "MODE = { values = ['FLAT', 'TOON'] }")
            + MODULES),
    );
    let head = "import package::fx::{noise, noise::Lamp};\nfn own(lamp: Lamp) {\n{ let gone = 1; }\nlet v = vec3f();\n";
    for (file, marked, has, lacks) in [
        (
            "main.wesl",
            format!("{head}let late = max(($"),
            "v lamp own Lamp noise textureSample vec4f return",
            "gone late grain",
        ),
        ("main.wesl", format!("{head}if (lamp.$\nlet z = 1;\n}}"), "power inner taps", "v x"),
        ("main.wesl", format!("{head}foo(lamp.inner.ti$"), "tint", "power"),
        ("main.wesl", format!("{head}_ = normalize(v * 2.0).$"), "x z xy xyz rgb", "w"),
        ("main.wesl", format!("{head}_ = v.zy$"), "zy zyx", "zyw"),
        ("main.wesl", format!("{head}noise::$"), "grain Inner", "own"),
        ("main.wesl", format!("{head}_ = constants::$"), "A COUNT MODE_TOON", "v"),
        ("main.wesl", format!("{head}@if(A && $"), "A MODE_FLAT", "v"),
        ("main.wesl", format!("{head}// v.$"), "", "x v"),
        ("main.wesl", "import $".into(), "package super constants", "grain"),
        ("main.wesl", "import package::$\nfn f() {}".into(), "fx", "noise"),
        ("main.wesl", "import super::fx::{noise::{grain, $".into(), "Lamp", "fx"),
        ("main.wesl", "@$ fn f() {}".into(), "vertex if", "max"),
        ("main.wesl", "fn f(@builtin($".into(), "position", "max"),
        ("other.wgsl", "#import fx::$\nfn f() {}".into(), "noise", "f"),
        ("other.wgsl", "#import fx::noise::{\n  gr$".into(), "grain", "max"),
        ("other.wgsl", "#import fx::noise\n$".into(), "fn noise", "grain"),
        ("other.wgsl", "fn f() {\n#ifdef $\n}".into(), "A COUNT", "max"),
        ("other.wgsl", "#if MODE == $".into(), "FLAT TOON", "A"),
        ("other.wgsl", "fn f() { _ = #{CO$".into(), "COUNT", "max"),
        ("other.wgsl", "#if$".into(), "ifdef import", "max"),
        ("drift.toml", "[shaders.main]\nso$".into(), "source features", "include"),
        ("drift.toml", "[features]\nX = { mode = \"$".into(), "variant override", "values"),
        ("drift.toml", "[features]\nX = { values = [1, 2], $".into(), "dynamic", "source"),
        ("drift.toml", "[features]\nX = {}\n[[rules]]\nrequire = \"!$".into(), "X", "reason"),
    ] {
        let labels = complete(&mut s, file, &marked);
        let is_there = |word: &&str| labels.iter().any(|label| label == word);
        assert_eq!(
            has.split_whitespace().find(|word| !is_there(word)),
            None,
            "{marked}: {labels:?}"
        );
        assert_eq!(lacks.split_whitespace().find(is_there), None, "{marked}");
    }
}

#[test]
fn signature_help_follows_the_argument() {
    let mut s = session(&(manifest("main.wesl") + MODULES));
    for (call, label, parameter) in [
        ("grain($", "fn grain(at: vec2f, seed: u32) -> f32", "at: vec2f"),
        (
            "grain(array<vec2f, 2>()[max(0, 1)], (1 + $",
            "fn grain(at: vec2f, seed: u32) -> f32",
            "seed: u32",
        ),
        ("grain(clamp(1, 2, $), 1u);", "fn clamp(e: T, low: T, high: T) -> T", "high: T"),
        (
            "textureSampleLevel(t, s, uv, $",
            "fn textureSampleLevel(t: texture, s: sampler, coords: C, level: f32) -> vec4<S>",
            "level: f32",
        ),
        ("_ = package::fx::noise::Inner($", "Inner(tint: vec3f)", "tint: vec3f"),
    ] {
        s.set(
            "main.wesl",
            &format!("import package::fx::noise::grain;\n{MAIN} {{\n{}\n}}", call.replace('$', "")),
        );
        let help = s.at("signatureHelp", "main.wesl", &format!("\n{call}"));
        let signature = &help["signatures"][help["activeSignature"].as_u64().unwrap() as usize];
        assert_eq!(signature["label"], label);
        assert_eq!(
            signature["parameters"][help["activeParameter"].as_u64().unwrap() as usize]["label"],
            parameter
        );
    }
    assert_eq!(s.at("signatureHelp", "main.wesl", "main($)"), Value::Null);
}
