//! What browsers refuse and naga does not.

use crate::browser_cases::cases;
use crate::tree::{Tree, tree};

fn on(targets: &str, code: &str) -> Tree {
    tree(&format!(
        "{code}\n-- drift.toml\ntargets = [{targets}]\n[shaders.main]\nsource = 'main.wgsl'"
    ))
}

#[test]
fn each_rule_refuses_only_what_breaks_it() {
    for (code, refusal) in cases() {
        println!("{code}");
        match refusal {
            Some(words) => on("'webgpu'", &code).refuses(&[words, "main.wgsl:1:"]),
            None => _ = on("'webgpu'", &code).compile(),
        }
        if refusal.is_some_and(|words| words.starts_with("browsers")) {
            on("", &code).compile();
        }
    }
}

#[test]
fn a_fault_has_its_line_and_its_condition() {
    let tree = tree(
        "#import lib::limit\nOUT; MAIN { out[0] = limit(out[1]); }
-- lib.wgsl
fn limit(x: u32) -> u32 {
    return clamp(x, 2u, #{MOST});
}
-- drift.toml
targets = ['webgpu']
[shaders.main]
source = 'main.wgsl'
features.MOST.values = [1, 2, 4]",
    );
    tree.refuses(&["`low` is above", "lib.wgsl:2:", "MOST is 1"]);
}

#[test]
fn a_text_leaves_out_the_directive_that_naga_refuses() {
    let code = "OUT; MAIN { out[0] = subgroupAdd(out[1]); }";
    let bytes = |first: &str| {
        on("'native', 'webgpu'", &format!("{first}\n{code}")).compile().table_bytes().to_vec()
    };
    for alone in ["enable subgroups;", "enable subgroups,;", "enable subgroups, subgroups;"] {
        assert_eq!(bytes(alone), bytes(""), "{alone}");
    }
    for listed in ["enable subgroups, f16;", "enable f16, subgroups;"] {
        assert_eq!(bytes(listed), bytes("enable f16;"), "{listed}");
    }
}

#[test]
fn an_override_feature_is_tried_at_each_value() {
    let tree = tree(
        "OUT; MAIN { out[0] = clamp(out[1], 1u, #{MOST}); }
-- drift.toml
targets = ['webgpu']
[shaders.main]
source = 'main.wgsl'
features.MOST = { values = [0, 1, 2], mode = 'override' }",
    );
    tree.refuses(&["`low` is above", "`MOST` is 0"]);
    tree.edit("drift.toml", "'webgpu'", "'native'");
    tree.compile();
}
