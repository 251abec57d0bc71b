//! Reflection, and the layouts that are made from it.

use crate::tree::{Tree, tree};
use drift_types::reflect::{BufferKind, Resource, SampleType, SamplerKind, Scalar, Stage};
use drift_types::table::{Group, Table};

/// Each slot of the first shader's layouts for a key, as `group.binding name stages`.
fn slots(table: &Table, key: &str) -> Vec<String> {
    let shader = &table.shaders[0];
    let layouts =
        table.layouts(shader, shader.features.parse(key).unwrap(), &|_| u32::MAX, &|_| true);
    let entries = layouts.unwrap().into_iter().flat_map(|layout| layout.entries);
    let slot = |entry: drift_types::table::LayoutEntry| {
        let stages = String::from_iter(
            entry.visibility.iter().filter_map(|stage| stage.to_string().chars().next()),
        );
        format!("{}.{} {} {stages}", entry.binding.group, entry.binding.binding, entry.binding.name)
    };
    entries.map(slot).collect()
}

const DRAW: &str = "
    @group(0) @binding(0) var<uniform> view: mat4x4f;
    @group(0) @binding(7) var<uniform> never: vec4f;
    #if ARRAY
    @group(1) @binding(0) var image: texture_2d_array<f32>;
    #else
    @group(1) @binding(0) var image: texture_2d<f32>;
    #endif
    @group(1) @binding(1) var<storage> tints: array<vec4f>;
    struct Varyings { @builtin(position) at: vec4f, @location(2) @interpolate(flat) id: u32 }
    @vertex fn vs(@location(3) id: u32, @location(0) at: vec3f) -> Varyings { return Varyings(view * vec4(at, 1.0), id); }
    @fragment fn fs(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
        var color = vec4f(f32(textureDimensions(image).x));
    #if TINTED
        color *= view * tints[in.id];
    #endif
        return color;
    }
    -- features
    TINTED = {}
    ARRAY = {}";

#[test]
fn a_layout_is_the_union_until_a_type_changes() {
    let table = tree(DRAW).table();
    assert_eq!(slots(&table, ""), ["0.0 view vf", "1.0 image f", "1.1 tints f"]);
    assert_eq!(
        table.shaders[0].groups,
        [Group::Own { split: vec![] }, Group::Own { split: vec![1] }]
    );

    let tree = tree(DRAW);
    tree.edit("drift.toml", "[shaders.main.f", "split = { 1 = ['TINTED'] }\n[shaders.main.f");
    assert_eq!(slots(&tree.table(), "ARRAY"), ["0.0 view vf", "1.0 image f"]);
}

#[test]
fn stage_inputs_and_outputs_are_reflected() {
    let table = tree(DRAW).table();
    let [vs, fs] = &table.entry_points[..] else { panic!("{:?}", table.entry_points) };
    let inputs = vs
        .inputs
        .iter()
        .map(|input| (input.name.as_str(), input.location, input.scalar, input.components));
    assert_eq!(Vec::from_iter(inputs), [("at", 0, Scalar::F32, 3), ("id", 3, Scalar::U32, 1)]);
    assert_eq!((vs.stage, vs.outputs[0].interpolation.as_str()), (Stage::Vertex, "flat, first"));
    assert_eq!((&fs.inputs, fs.builtin_varyings, fs.outputs.len()), (&vs.outputs, 1, 1));
    let tints = table.bindings.iter().find(|binding| binding.name == "tints").unwrap();
    let expected =
        Resource::Buffer { kind: BufferKind::ReadOnlyStorage, dynamic_offset: false, min_size: 16 };
    assert_eq!((&tints.resource, tints.wgsl_type.as_str()), (&expected, "array<vec4<f32>>"));
}

#[test]
fn workgroups_and_overrides_are_reflected() {
    let table = tree("@id(4) override wide: u32 = 3u; override gain: f32;
        var<workgroup> cells: array<vec4f, wide>; var<workgroup> flag: u32; var<workgroup> idle: mat4x4f;
        @compute @workgroup_size(wide * 2, 5) fn main() { cells[0].x = f32(flag); }")
    .table();
    let main = &table.entry_points[0];
    let size = Vec::from_iter(main.workgroup_size.iter().map(|axis| axis.default_size()));
    assert_eq!((&size[..], main.workgroup_bytes), (&[Some(6), Some(5), Some(1)][..], 64));
    let overrides =
        table.overrides.iter().map(|o| (o.name.as_str(), o.id, o.scalar, o.has_default));
    assert_eq!(
        Vec::from_iter(overrides),
        [("wide", Some(4), Scalar::U32, true), ("gain", None, Scalar::F32, false)]
    );
}

#[test]
fn each_variant_requires_only_what_it_uses() {
    let table = tree(
        "#if HALF\nenable f16;\n#endif
        OUT; MAIN {
        #if WIDE
            out[0] = lib::wide();
        #endif
        #if CUBES
            out[1] = textureNumLevels(lib::cubes) + subgroupAdd(1u);
        #endif
        }
        -- lib.wgsl
        @group(0) @binding(1) var cubes: texture_cube_array<f32>;
        var<private> n: u32;
        fn wide() -> u32 { return u32(u64(n) << 33u >> 32u); }
        -- features
        HALF = {}
        WIDE = {}
        CUBES = {}",
    )
    .table();
    let shader = &table.shaders[0];
    for (key, program) in shader.variants.iter() {
        let all =
            [(4, "CUBE_ARRAY_TEXTURES"), (1, "SHADER_F16"), (2, "SHADER_INT64"), (4, "SUBGROUP")];
        let expected =
            Vec::from_iter(all.iter().filter(|(bit, _)| key & bit != 0).map(|(_, name)| *name));
        let entry = shader.entries_of(program.text).next().unwrap();
        assert_eq!(table.entry_point(entry).requires, expected);
    }
    for name in table.entry_points.iter().flat_map(|entry| &entry.requires) {
        assert!(
            wgpu::Features::from_name(name).is_some()
                || wgpu::DownlevelFlags::from_name(name).is_some()
        );
    }
}

#[test]
fn the_manifest_states_what_reflection_cannot_know() {
    let tree = tree("enable wgpu_binding_array;
        @group(0) @binding(0) var<uniform> view: vec4f;
        @group(0) @binding(1) var heights: texture_2d<f32>;
        @group(0) @binding(2) var nearest: sampler;
        @group(1) @binding(0) var many: binding_array<texture_2d<f32>>;
        @fragment fn fs() -> @location(0) vec4f {
            return view + textureSample(heights, nearest, vec2(0.0)) + textureLoad(many[0], vec2(0), 0);
        }");
    tree.refuses(&["the length of `many`", "count = "]);
    let facts = "[shaders.main.bindings]
        view = { dynamic_offset = true, visibility = ['vertex'] }
        heights.filterable = false
        nearest.filtering = false
        many.count = 8";
    tree.write("drift.toml", tree.read("drift.toml") + facts);
    let table = tree.table();
    assert_eq!(tree.compile().warnings(), []);
    tree.edit("drift.toml", "nearest.filtering = false", "");
    let output = tree.compile();
    assert_eq!(
        output.warnings()[0].message(),
        "wgpu will refuse to filter `heights` with `nearest`"
    );
    assert_eq!(slots(&table, ""), ["0.0 view vf", "0.1 heights f", "0.2 nearest f", "1.0 many f"]);
    let of = |name: &str| table.bindings.iter().find(|binding| binding.name == name).unwrap();
    assert!(matches!(of("view").resource, Resource::Buffer { dynamic_offset: true, .. }));
    assert!(matches!(
        of("heights").resource,
        Resource::Texture { sample: SampleType::UnfilterableFloat, .. }
    ));
    assert_eq!(
        (&of("nearest").resource, of("many").count),
        (&Resource::Sampler(SamplerKind::NonFiltering), Some(8))
    );
}

#[test]
fn entry_points_that_disagree_get_a_layout_each() {
    let table = tree(
        "@group(0) @binding(0) var<storage, read_write> sums: u32;
        @group(0) @binding(0) var<uniform> factor: u32;
        @compute @workgroup_size(1) fn add() { sums++; }
        @compute @workgroup_size(1) fn read() { _ = factor; }",
    )
    .table();
    let shader = &table.shaders[0];
    let layouts = table.layouts(shader, 0, &|_| 0, &|entry| entry.name == "read").unwrap();
    assert!(shader.layout_per_entry && layouts[0].entries[0].binding.name == "factor");
}

fn with_named_group(own: &str) -> Tree {
    tree(&format!("{own}
        -- pass.wgsl
        @group(0) @binding(0) var<uniform> view: vec4f;
        #if SHADOWS
        @group(0) @binding(1) var map: texture_depth_2d;
        #endif
        @group(0) @binding(2) var<storage, read_write> hits: u32;
        -- drift.toml
        features.SHADOWS = {{ optional = true }}
        groups.pass = {{ module = 'pass', visibility = ['vertex', 'fragment'], bindings.map.visibility = ['fragment'] }}
        shaders.main = {{ source = 'main.wgsl', groups = ['pass'] }}"))
}

#[test]
fn a_named_group_is_all_that_its_module_declares() {
    let table = with_named_group("@fragment fn fs() {}").table();
    assert_eq!(slots(&table, ""), ["0.0 view vf", "0.1 map f", "0.2 hits f"]);
    assert_eq!(table.named_layout(&table.groups[0], &|_| 0).unwrap().entries.len(), 2);

    with_named_group("MAIN { _ = pass::view; }")
        .refuses(&["the compute stage uses `view`", "visibility"]);
    with_named_group(
        "@group(0) @binding(9) var<uniform> own: u32;\n@fragment fn fs() { _ = own; }",
    )
    .refuses(&["named group `pass`", "`own`", "main.wgsl:1:"]);
    let tree = with_named_group("@fragment fn fs() {}");
    tree.edit("pass.wgsl", "@group(0) @binding(2)", "@group(1) @binding(2)");
    tree.refuses(&["must be in one @group", "pass.wgsl:5:"]);
}

#[test]
fn stages_from_two_files_are_checked_against_each_other() {
    let tree = tree(
        "@fragment fn main(@location(0) uv: vec2f,
        #if FOG
            @location(1) depth: f32,
        #endif
        ) -> @location(0) vec4f { return uv.xyxy; }
        -- fx/screen.wgsl
        struct Out { @builtin(position) at: vec4f, @location(0) uv: vec2f }
        @vertex fn main() -> Out { return Out(); }
        -- drift.toml
        shaders.main = { source = 'main.wgsl', vertex = 'fx::screen', features.FOG = {} }",
    );
    tree.refuses(&["`depth` at @location(1)", "gives nothing", "FOG is on", "screen.wgsl:2:"]);
    tree.edit("fx/screen.wgsl", " }", ", @location(1) @interpolate(flat) depth: f32 }");
    tree.refuses(&["(perspective, center)", "(flat, first)"]);
    tree.edit("fx/screen.wgsl", "@interpolate(flat)", "");
    let table = tree.table();
    let program = table.shaders[0].variant(1).unwrap();
    let texts = Vec::from_iter(program.texts().map(|text| table.wgsl(&table.shaders[0], text)));
    assert!(texts[0].contains("@vertex\nfn main") && texts[1].contains("@fragment\nfn main"));
}

#[test]
fn the_stand_in_takes_the_group_after_the_last() {
    let table = tree(
        "@group(2) @binding(0) var<storage, read_write> out: u32;
        MAIN { if #{A} { out = 1u; } }
        -- features
        A = { dynamic = true }",
    )
    .table();
    let shader = &table.shaders[0];
    assert_eq!(shader.stand_in_group, Some(3));
    assert!(
        table
            .wgsl(shader, shader.stand_in(1).unwrap().text)
            .contains("@group(3) @binding(0) var<uniform>")
    );
    assert_eq!(slots(&table, ""), ["2.0 out c"]);
}

#[test]
fn a_layouts_hash_follows_what_the_host_can_tell() {
    let hashes = |types: &str| {
        let uses =
            "@group(0) @binding(0) var<storage> s: T; var<immediate> i: T; MAIN { _ = s; _ = i; }";
        let table = tree(&format!("{types}\n{uses}")).table();
        assert_eq!(table.bindings[0].layout_hash, table.entry_points[0].immediate_hash);
        table.bindings[0].layout_hash
    };
    let first = hashes("struct T { a: f32, b: f32 }");
    assert_eq!(first, hashes("alias F = f32; struct Other { a: F, b: F } alias T = Other;"));
    for members in ["b: f32, a: f32", "a: u32, b: f32", "@size(8) a: f32, b: f32"] {
        assert_ne!(first, hashes(&format!("struct T {{ {members} }}")));
    }
}
