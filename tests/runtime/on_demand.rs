//! Shaders that are composed while the program runs.

use crate::canvas::*;
use crate::shaders::{PaintKey, Shade};
use crate::support::gpu;
use drift_runtime::{Compiler, ComputeState, Error, Policy, Source, Status, Table, UntypedGroup};

const ON_DEMAND: (&str, &str, &str) =
    ("drift.toml", "source = \"paint.wgsl\"", "source = \"paint.wgsl\"\nvariants = \"on-demand\"");

#[test]
fn a_key_draws_the_same_by_stand_in_and_then_by_variant() {
    let compiler = stepping(gpu());
    let canvas = Canvas::new(gpu(), &compiler);
    let shader = table_edited(&[ON_DEMAND]).shader("paint").unwrap();
    let paint = compiler.render(&shader, paint_state());
    let tinted = PaintKey::new().with_tinted(true);
    for typed in [
        tinted,
        tinted.with_textured(true).with_inverted(true),
        PaintKey::new().with_shade(Shade::Table),
    ] {
        let key = shader.parse_key(&typed.to_string()).unwrap();
        assert_eq!(shader.variant(key).unwrap().wgsl(), typed.variant().unwrap().wgsl());
        assert!(matches!(paint.get(key).unwrap(), Status::Pending));
        let [stand_in, variant] = [Source::StandIn, Source::Variant].map(|source| {
            compiler.begin_frame();
            let pick = paint.get(key).unwrap().ready().expect("one frame compiles one pipeline");
            assert_eq!(pick.source(), source);
            canvas.draw(pick)
        });
        assert_eq!(stand_in, variant);
        assert_color(variant, expected(typed));
    }
    let sibling = shader.parse_key("default").unwrap();
    assert_eq!(paint.get(sibling).unwrap().ready().unwrap().source(), Source::StandIn);
    assert!(compiler.usage().to_string().contains("paint opaque TINTED\n"));
    assert!(matches!(shader.keys(), Err(Error::Unlisted { .. })));
    assert_says(paint.keys().unwrap_err(), &["`paint` is on demand"]);
    assert_says(paint.get(shader.parse_key("FADED").unwrap()).unwrap_err(), &["forbidden"]);
}

#[test]
fn a_reload_compiles_what_changed() {
    let compiler = Compiler::builder(&gpu().adapter, &gpu().device).with_workers(1).build();
    let (canvas, table) = (Canvas::new(gpu(), &compiler), table_edited(&[ON_DEMAND]));
    let shader = table.shader("paint").unwrap();
    let (paint, key) =
        (compiler.render(&shader, paint_state()), shader.parse_key("TINTED").unwrap());
    let plain = paint.wait(Default::default()).unwrap().pipeline().clone();
    assert_ne!(canvas.draw(paint.wait(key).unwrap())[1], 255);
    let edited =
        table_edited(&[ON_DEMAND, ("paint.wgsl", "color *= tint.rgb", "color = tint.rgb")]);
    assert_eq!(compiler.reload(&table, &edited).unwrap().wait().failed, 0);
    assert_eq!(canvas.draw(paint.wait(key).unwrap())[1], 255);
    assert_eq!(*paint.wait(Default::default()).unwrap().pipeline(), plain);
    assert_says(compiler.reload(&table, &table_edited(&[])).unwrap_err(), &["`variants`"]);
}

#[test]
fn a_key_that_does_not_compile_fails_with_its_line_and_condition() {
    let wgsl = "// A comment.\n@compute @workgroup_size(1) fn main() {\n#if A && !B\n    let x: u32 = 1.5;\n#endif\n}";
    let own = "variants = 'on-demand'\nfeatures = { A = {}, B = {}, C = {} }\nrules = [{ require = '!A || B', reason = '' }]";
    // With the rule taken out of the table, the fault is one that the build did not meet.
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("drift.toml"),
        format!("[shaders.main]\nsource = 'main.wgsl'\n{own}"),
    )
    .unwrap();
    std::fs::write(folder.path().join("main.wgsl"), wgsl).unwrap();
    let output = drift_shaders::Build::new().manifest(folder.path()).compile().unwrap();
    let mut stored = drift_types::table::Table::from_bytes(output.table_bytes()).unwrap();
    stored.shaders[0].features.rules.clear();
    let shader = Table::from_bytes(&stored.to_bytes()).unwrap().shader("main").unwrap();

    let (compiler, key) = (waiting(gpu()), shader.parse_key("A,C").unwrap());
    let pipelines = compiler.compute(&shader, ComputeState::default());
    let Status::Failed(error) = pipelines.get(key).unwrap() else { panic!("it compiled") };
    let words = ["main.wgsl:4: ", "fails when A is on and B is off"];
    assert_says(error, &words);
    assert_says(shader.variant(key).unwrap_err(), &words);
    assert!(
        pipelines
            .get_with(shader.parse_key("A,B").unwrap(), Policy::Wait)
            .unwrap()
            .ready()
            .is_some()
    );
}

#[test]
fn a_layout_is_shared_unless_a_slot_changes_type_or_there_is_no_room() {
    let compiler = waiting(gpu());
    let pipelines_of = |textures: u32| {
        let each = |line: &dyn Fn(u32) -> String| {
            String::from_iter((1..=textures).map(|n| format!("#ifdef T{n}\n{}\n#endif\n", line(n))))
        };
        let wgsl = format!(
            "#ifdef SMALL\n@group(0) @binding(0) var<uniform> data: vec4u;\n#else\n@group(0) @binding(0) var<storage> data: vec4u;\n#endif\n\
             {}@compute @workgroup_size(1) fn main() {{\nlet x = data.x;\n#ifdef OTHER\nlet y = x;\n#endif\n{}}}",
            each(&|n| format!("@group(1) @binding({n}) var t{n}: texture_2d<f32>;")),
            each(&|n| format!("_ = textureDimensions(t{n});")),
        );
        let flags = String::from_iter((1..=textures).map(|n| format!("T{n} = {{}}\n")));
        let shader = shader_of(
            &wgsl,
            &format!(
                "variants = 'on-demand'\n[shaders.main.features]\nSMALL = {{}}\nOTHER = {{}}\n{flags}"
            ),
        );
        (compiler.compute(&shader, ComputeState::default()), shader)
    };
    for (textures, is_shared) in [(3, true), (20, false)] {
        let (pipelines, shader) = pipelines_of(textures);
        let key = |text| shader.parse_key(text).unwrap();
        let layout = |text, group| pipelines.layout(key(text), group).unwrap();
        assert_eq!(layout("T1", 0), layout("OTHER,T2", 0));
        assert_ne!(layout("T1", 0), layout("SMALL,T1", 0));
        assert_eq!(layout("T1", 1), layout("SMALL,OTHER,T1", 1));
        assert_eq!(layout("T1", 1) == layout("T2", 1), is_shared);
        pipelines.wait(key("SMALL,T1,T3")).unwrap();

        let storage = buffer(gpu(), wgpu::BufferUsages::STORAGE, &[0; 16]);
        let group = UntypedGroup::new(0).with("data", storage.as_entire_binding());
        pipelines.bind_group(key("T2"), &group).unwrap();
        assert_says(
            pipelines.bind_group(key("SMALL"), &group).unwrap_err(),
            &["`data: vec4<u32>`", "UNIFORM"],
        );
    }
}
