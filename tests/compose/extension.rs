//! Groups that extend others, and shaders that replace a library's functions.

use crate::tree::{Tree, tree};
use drift_types::reflect::{Resource, Stage};
use drift_types::table::Table;

/// A project whose group `more` has these `keys`, and whose shader reads `reads`.
fn extending(keys: &str, reads: &str) -> Tree {
    tree(&format!(
        "@fragment fn fs() {{ {reads} }}
        -- pass.wgsl
        @group(0) @binding(0) var<uniform> view: vec4f;
        #if SHADOWS
        @group(0) @binding(1) var map: texture_depth_2d;
        #endif
        @group(0) @binding(2) var noise: texture_2d<f32>;
        -- more.wgsl
        @group(0) @binding(3) var<uniform> fog: vec4f;
        -- drift.toml
        features.SHADOWS = {{ optional = true }}
        shaders.main = {{ source = 'main.wgsl', groups = ['more'] }}
        [groups.pass]
        module = 'pass'
        visibility = ['fragment']
        bindings.view = {{ dynamic_offset = true }}
        [groups.more]
        module = 'more'
        {keys}"
    ))
}

/// Each binding of a group, with `v` if the vertex stage sees it and `+` for a dynamic offset.
fn slots(table: &Table, group: &str, ceiling: u32) -> Vec<String> {
    let group = table.groups.iter().find(|other| other.name == group).unwrap();
    let entries = table.named_layout(group, &|_| ceiling).unwrap().entries;
    Vec::from_iter(entries.iter().map(|slot| {
        let is_dynamic =
            matches!(slot.binding.resource, Resource::Buffer { dynamic_offset: true, .. });
        let marks = [(slot.visibility.contains(Stage::Vertex), " v"), (is_dynamic, " +")];
        let marks = String::from_iter(marks.iter().filter(|(is, _)| *is).map(|(_, mark)| *mark));
        format!("{}{marks}", slot.binding.name)
    }))
}

#[test]
fn an_extension_has_its_bases_bindings_with_their_facts_and_its_own() {
    let tree = extending("extends = 'pass'", "_ = pass::view + more::fog;");
    let table = tree.table();
    assert_eq!(slots(&table, "pass", 1), ["view +", "map", "noise"]);
    assert_eq!(slots(&table, "more", 1), ["view +", "map", "noise", "fog v"]);
    assert_eq!(slots(&table, "more", 0), ["view +", "noise", "fog v"]);

    let output = tree.compile();
    let (_, rust) = output.rust().split_once("pub struct MoreGroup<'a> {").unwrap();
    let fields = rust.lines().take_while(|line| *line != "}").filter(|line| line.contains("pub "));
    let fields = Vec::from_iter(fields.map(|line| line.trim().split_once(':').unwrap().0));
    assert_eq!(fields, ["pub base", "pub fog"]);
}

#[test]
fn a_restated_fact_changes_only_that_fact_and_only_the_extension() {
    let keys = "extends = 'pass'\nbindings.view.visibility = ['vertex', 'fragment']";
    let table = extending(keys, "_ = pass::view;").table();
    assert_eq!(slots(&table, "more", 0), ["view v +", "noise", "fog v"]);
    assert_eq!(slots(&table, "pass", 0), ["view +", "noise"]);
}

#[test]
fn a_binding_that_is_left_out_frees_its_slot_and_cannot_be_used() {
    let keys = "extends = 'pass'\nwithout = ['noise', 'map']";
    let tree = extending(keys, "_ = more::fog;");
    tree.edit("more.wgsl", "@binding(3)", "@binding(2)");
    assert_eq!(slots(&tree.table(), "more", 1), ["view +", "fog v"]);
    extending(keys, "_ = textureDimensions(pass::noise);")
        .refuses(&["uses `noise`, which the group `more` leaves out", "left out here"]);
}

#[test]
fn an_extension_can_be_extended() {
    let keys = "extends = 'pass'\nwithout = ['noise']
        [groups.most]\nmodule = 'most'\nextends = 'more'\nwithout = ['map']";
    let tree = extending(keys, "");
    tree.write("most.wgsl", "@group(0) @binding(4) var rain: sampler;");
    assert_eq!(slots(&tree.table(), "most", 1), ["view +", "fog v", "rain v"]);
}

#[test]
fn a_wrong_extension_is_refused() {
    extending("extends = 'pas'", "").refuses(&["there is no group `pas`", "`pass`"]);
    extending("extends = 'more'", "").refuses(&["extends itself: more -> more"]);
    extending("without = ['view']", "").refuses(&["`without` is for a group that `extends`"]);
    extending("extends = 'pass'\nwithout = ['nois']", "")
        .refuses(&["`pass` has no binding `nois`", "`noise`"]);
    for (from, to, words) in [
        ("@binding(3)", "@binding(2)", "`noise` and `fog` are both at @group(0) @binding(2)"),
        ("@group(0)", "@group(1)", "must be in one @group"),
    ] {
        let tree = extending("extends = 'pass'", "");
        tree.edit("more.wgsl", from, to);
        assert!(tree.errors().concat().contains(words), "{:?}", tree.errors());
    }
    let tree = extending("extends = 'pass'", "");
    tree.edit("drift.toml", "[groups.pass]", "[groups.pass]\nextends = 'more'");
    assert!(tree.errors().concat().contains("pass -> more -> pass"));
}

/// A shader that extends a library's, with these `keys`.
fn replacing(keys: &str) -> Tree {
    tree(&format!(
        "
        -- fx/entry.wgsl
        MAIN {{ io::out[0] = hooks::value() + u32(#{{ODD}}); }}
        -- fx/io.wgsl
        OUT;
        -- fx/hooks.wgsl
        virtual fn value() -> u32 {{ return 2u; }}
        -- fx/drift.toml
        groups.io.module = 'io'
        shaders.fx = {{ source = 'entry.wgsl', groups = ['io'], features.ODD.dynamic = true }}
        -- own/scale.wgsl
        @group(0) @binding(1) var<storage> steps: array<u32>;
        override fn hooks::value() -> u32 {{ return hooks::value() * steps[5] + 100u * u32(#{{ODD}}); }}
        -- own/add.wgsl
        override fn hooks::value() -> u32 {{ return hooks::value() + 1u; }}
        -- drift.toml
        include = ['own']
        libraries.fx.path = 'fx'
        groups.scaled = {{ extends = 'io', module = 'scale' }}
        [shaders.main]
        extends = 'fx::fx'
        groups = ['scaled']
        {keys}"
    ))
}

#[test]
fn a_shader_replaces_a_librarys_functions_and_copies_no_entry_point() {
    replacing("").computes("", &[2]);
    replacing("replacements = ['scale']").computes("", &[10]).computes("ODD", &[111]);
    replacing("replacements = ['scale', 'add']").computes("", &[11]);
    replacing("replacements = ['add', 'scale']").computes("", &[15]);
    replacing("replacements = ['scal']").refuses(&["`scal`", "drift.toml"]);

    let table = replacing("replacements = ['scale']").table();
    let shader = table.shader("main").unwrap();
    assert!(table.wgsl(shader, shader.stand_ins.texts[0]).contains("steps[5]"));
}

#[test]
fn an_on_demand_shader_keeps_its_replacements() {
    let table = replacing("replacements = ['scale']\nvariants = 'on-demand'").table();
    let composer = drift_compose::demand::TableComposer::new(&table.sources);
    let texts =
        composer.texts(table.shader("main").unwrap(), drift_compose::front::Choice::variant(0));
    assert!(texts[0].decls.iter().any(|decl| decl.written_name() == "steps"));
}
