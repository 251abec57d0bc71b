//! What browsers refuse for want of uniformity. `scripts/tint` compares many more with Tint.

use crate::tree::{Tree, tree};

const LANE: &str =
    "@compute @workgroup_size(8) fn main(@builtin(local_invocation_index) lane: u32)";
const PIXEL: &str = "@fragment fn main(@location(0) x: f32)";

fn for_browsers(files: &str) -> Tree {
    tree(files).with_settings("targets = ['webgpu']")
}

#[test]
fn an_error_shows_the_call_the_branch_the_source_the_features_and_a_cure() {
    let files = format!(
        "#import sync::wait\n{LANE} {{\nlet is_late = lane > 3u;\n#if EARLY\nif is_late {{ return; }}\n#endif\nwait();\n}}
        -- sync.wgsl\nfn wait() {{\nworkgroupBarrier();\n}}\n-- features\nEARLY = {{}}\nOTHER = {{}}"
    );
    let files = files.replace("wait();", "wait(); _ = #{OTHER};");
    for_browsers(&files).refuses(&[
        "browsers refuse this `workgroupBarrier`: its control flow is not uniform",
        "sync.wgsl:2",
        "it is reached through this call",
        "invocations can part ways here",
        "the input `lane` can differ between invocations",
        "fails when EARLY is on (2 of 4",
        "with no early `return`",
    ]);
    tree(&files).with_settings("targets = ['native']").compile();
}

#[test]
fn values_are_followed_through_variables_loops_pointers_and_calls() {
    let helpers = "var<workgroup> flag: u32;\nvar<private> own: u32;
        fn set_to(p: ptr<function, u32>, value: u32) { *p = value; }
        fn second(a: u32, b: u32) -> u32 { return b; }";
    for (is_uniform, body) in [
        (false, "x = lane;"),
        (true, "x = lane; x = 1u;"),
        (false, "if lane > 1u { x = 1u; }"),
        (true, "loop { if lane > 1u { break; } }"),
        (false, "loop { if lane > 1u { return; } break; }"),
        (false, "var y = 0u; for (var i = 0; i < 4; i++) { x = y; y = lane; }"),
        (false, "var y = 0u; loop { x = y; if x == 1u { continue; } y = lane; break; }"),
        (false, "set_to(&x, lane);"),
        (true, "x = lane; set_to(&x, 2u);"),
        (false, "var pair = vec2(lane); pair.x = 0u; x = pair.x;"),
        (false, "let p = &x; *p = lane;"),
        (true, "x = second(lane, 1u);"),
        (false, "x = second(1u, lane);"),
        (false, "x = own;"),
        (false, "x = flag;"),
        (true, "x = workgroupUniformLoad(&flag);"),
        (true, "{ let lane = 1u; x = lane; }"),
    ] {
        let end = "if x > 0u { workgroupBarrier(); }";
        let tree = for_browsers(&format!("{helpers}\n{LANE} {{ var x = 0u; {body} {end} }}"));
        match is_uniform {
            true => drop(tree.compile()),
            false => tree.refuses(&["not uniform"]),
        }
    }
}

#[test]
fn the_nearest_filter_decides_for_derivatives_and_none_for_barriers() {
    let body = "{ if x > 0.5 { _ = dpdx(x); } }";
    let filter = |severity: &str| format!("diagnostic({severity}, derivative_uniformity)");
    let (off, warning, error) = (filter("off"), filter("warning"), filter("error"));
    for_browsers(&format!("{PIXEL} {body}")).refuses(&["`dpdx`", "derivative_uniformity"]);
    assert!(for_browsers(&format!("{off};\n{PIXEL} {body}")).warnings().is_empty());
    for_browsers(&format!("{off};\n@{warning} {PIXEL} {body}")).warns(&["browsers warn of"]);
    for_browsers(&format!("{off};\n@{error} {PIXEL} {body}")).refuses(&["not uniform"]);
    for_browsers(&format!("{off};\n{LANE} {{ if lane > 1u {{ storageBarrier(); }} }}"))
        .refuses(&["`storageBarrier`"]);
}

#[test]
fn a_stand_in_is_held_to_it_too() {
    // Each variant overwrites `cut`. The analysis cannot see that the stand-in does too.
    let files = format!(
        "{PIXEL} {{\nvar cut = x;\nif #{{A}} {{ cut = 1.0; }}\nif !#{{A}} {{ cut = 2.0; }}
        if cut > 1.5 {{ _ = dpdx(x); }}\n}}\n-- features\nA = {{ dynamic = true }}"
    );
    for_browsers(&files).refuses(&["not uniform", "stand-in"]);
    for_browsers(&files.replace("dynamic = true", "")).compile();
}

#[test]
fn a_struct_of_inputs_differs_as_a_whole() {
    for_browsers(
        "struct Ids { @builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) lane: vec3u }
        @compute @workgroup_size(8) fn main(ids: Ids) { if ids.group.x > 0u { workgroupBarrier(); } }",
    )
    .refuses(&["a member of `ids` can differ", "a parameter of its own"]);
}
