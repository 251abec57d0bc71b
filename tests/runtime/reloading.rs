//! Replacing a table while it draws.

use crate::canvas::*;
use crate::shaders::{PaintKey, TABLE};
use crate::support::gpu;
use drift_runtime::{ComputeState, Error, Policy, RenderState, Source, Table};

const TINTED: PaintKey = PaintKey::new().with_tinted(true);

#[test]
fn the_old_pipeline_draws_until_the_edited_one_lands() {
    let compiler = stepping(gpu());
    let canvas = Canvas::new(gpu(), &compiler);
    let frame = |key, policy| {
        let pick = canvas.paint.get_with(key, policy).unwrap().ready().unwrap();
        (pick.source(), canvas.draw(pick))
    };
    let [plain, tinted] = [PaintKey::new(), TINTED].map(|key| frame(key, Policy::Wait));

    let edited = table_edited(&[("paint.wgsl", "color *= tint.rgb", "color = tint.rgb")]);
    let warmup = compiler.reload(&TABLE, &edited).unwrap();
    assert_eq!(compiler.stats().pending, 1, "only the variant that changed is compiled");
    assert_eq!(frame(PaintKey::new(), Policy::Skip), plain);
    assert_eq!(frame(TINTED, Policy::Skip), (Source::Outdated, tinted.1));
    warmup.wait();
    let (source, pixel) = frame(TINTED, Policy::Skip);
    assert_eq!((source, pixel[1]), (Source::Variant, 255));
    assert_eq!(frame(TINTED.with_textured(true), Policy::Wait).1, pixel, "a new key is edited too");

    let generation = compiler.generation();
    compiler.reload(&TABLE, &table_edited(&[])).unwrap();
    assert_eq!(frame(TINTED, Policy::Skip), tinted);
    assert_ne!(compiler.generation(), generation);
}

#[test]
fn an_edit_that_the_state_cannot_take_leaves_the_last_good_pipeline() {
    let no_vertex_data = [("paint.wgsl", "@location(0) position", "@location(5) position")];
    let integers = [
        ("paint.wgsl", "@location(0) vec4f", "@location(0) vec4u"),
        ("paint.wgsl", "vec4(color, 1.0)", "vec4u(vec4(color, 1.0))"),
    ];
    for (edits, cause) in [(&no_vertex_data[..], "@location(5)"), (&integers, "failed to compile")]
    {
        let compiler = waiting(gpu());
        let canvas = Canvas::new(gpu(), &compiler);
        assert!(canvas.paint.get(TINTED).unwrap().ready().is_some());
        compiler.reload(&TABLE, &table_edited(edits)).unwrap().wait();
        let [failure] = &compiler.take_failures()[..] else { panic!("there must be one failure") };
        assert_says(failure, &[cause]);
        for policy in [Policy::Wait, Policy::Skip, Policy::Substitute] {
            let pick = canvas.paint.get_with(TINTED, policy).unwrap().ready().unwrap();
            assert_eq!(pick.source(), Source::Outdated);
            assert_color(canvas.draw(pick), expected(TINTED));
        }
        compiler.reload(&TABLE, &table_edited(&[])).unwrap();
        assert_eq!(canvas.paint.wait(TINTED).unwrap().source(), Source::Variant);
    }
}

#[test]
fn an_edit_that_needs_new_rust_says_so() {
    let compiler = waiting(gpu());
    for (edit, cause) in [
        (("drift.toml", "[1, 2, 4]", "[1, 2, 8]"), "the features of shader `paint` changed"),
        (("paint.wgsl", "@binding(1) var picture", "@binding(2) var picture"), "`picture` is new"),
        (
            ("paint.wgsl", "var<uniform> tint", "var<storage> tint"),
            "the type of the binding `tint`",
        ),
        (("frame.wgsl", "color: vec4f", "color: vec4<f32>, gain: f32"), "`view` changed"),
        (("count.wgsl", "fn zero", "fn wipe"), "the entry point `zero` is gone"),
        (("count.wgsl", "workgroup_size(4)", "workgroup_size(8)"), "workgroup size of `fill`"),
    ] {
        let error = compiler.reload(&TABLE, &table_edited(&[edit])).unwrap_err();
        assert!(matches!(error, Error::NeedsRebuild { .. }));
        assert_says(error, &["rebuild", cause]);
    }
}

#[test]
fn members_that_change_places_need_new_rust_too() {
    let view = |members| table_edited(&[("frame.wgsl", "color: vec4f", members)]);
    let (before, after) = (view("color: vec4f, fog: vec4f"), view("fog: vec4f, color: vec4f"));
    assert_says(waiting(gpu()).reload(&before, &after).unwrap_err(), &["View", "changed"]);
}

#[test]
fn so_does_any_change_to_what_a_buffer_or_the_immediates_hold() {
    let view = |len| {
        let members = format!(
            "before: array<vec4f, LEN>, color: vec4f }}\nconst LEN = {len};\nstruct Spare {{ a: f32"
        );
        table_edited(&[("frame.wgsl", "color: vec4f", &members)])
    };
    let immediates = |members| {
        let declared = format!("struct Now {{ {members} }}\nvar<immediate> now: Now;\n@fragment");
        table_edited(&[
            ("paint.wgsl", "@fragment", &declared),
            ("paint.wgsl", "* in.fade", "* in.fade * now.gain"),
        ])
    };
    let integers = [
        ("paint.wgsl", "tint: vec4f", "tint: vec4u"),
        ("paint.wgsl", "tint.rgb", "vec3f(tint.rgb)"),
    ];
    for (before, after, cause) in [
        (view(4), view(2), "the buffer `view`"),
        (table_edited(&[]), table_edited(&integers), "the buffer `tint`"),
        (
            immediates("gain: f32, lift: f32"),
            immediates("lift: f32, gain: f32"),
            "the immediates of `fragment`",
        ),
    ] {
        assert_says(waiting(gpu()).reload(&before, &after).unwrap_err(), &[cause]);
    }
}

#[test]
fn a_stand_in_goes_on_drawing_through_a_reload() {
    let compiler = stepping(gpu());
    let canvas = Canvas::new(gpu(), &compiler);
    let warmup = canvas.paint.warm_stand_ins([TINTED]).unwrap();
    assert!(
        warmup.wait_timeout(std::time::Duration::ZERO).is_finished(),
        "one compile always starts"
    );
    let edited = table_edited(&[("paint.wgsl", "color *= tint.rgb", "color = tint.rgb")]);
    compiler.reload(&TABLE, &edited).unwrap();
    let pick = canvas.paint.get_with(TINTED, Policy::Substitute).unwrap().ready().unwrap();
    assert_eq!(pick.source(), Source::StandIn);
    assert_color(canvas.draw(pick), expected(TINTED));
}

#[test]
fn a_key_that_a_new_rule_forbids_is_outdated() {
    let compiler = waiting(gpu());
    let canvas = Canvas::new(gpu(), &compiler);
    canvas.paint.wait(TINTED).unwrap();
    let edited = table_edited(&[("drift.toml", "!FADED || INSTANCED", "!TINTED")]);
    compiler.reload(&TABLE, &edited).unwrap().wait();
    assert_eq!(canvas.paint.wait(TINTED).unwrap().source(), Source::Outdated);
}

const RESOURCES: &str = "
    @group(0) @binding(0) var albedo: texture_2d<f32>;
    @group(0) @binding(1) var normals: texture_2d<f32>;
    @group(0) @binding(2) var<uniform> near: vec4f;
    @group(1) @binding(2) var<uniform> far: vec4f;
#if A
    @group(0) @binding(3) var<uniform> first: vec4f;
    @group(0) @binding(4) var<uniform> second: vec4f;
#else
    @group(0) @binding(4) var<uniform> first: vec4f; // swapped
    @group(0) @binding(3) var<uniform> second: vec4f; // swapped
#endif
    override gain = 1.0;
    struct Between { @builtin(position) at: vec4f, @location(0) u: f32, @location(1) v: f32 }
    struct Out { @location(0) color: vec4f, @location(1) glow: vec4f }
    @vertex fn vs(@location(0) at: vec4f, @location(1) shift: vec4f) -> Between {
        return Between(at + shift, 0.0, 1.0);
    }
    @fragment fn fs(in: Between) -> Out {
        let size = f32(textureDimensions(albedo).x + textureDimensions(normals).y);
        return Out(near * size * gain + first * in.u, far + second * in.v);
    }
#if A
    @compute @workgroup_size(8) fn run() {}
#else
    @compute @workgroup_size(16) fn run() {}
#endif";

/// Reloads `RESOURCES` with each pair of texts swapped, or the first replaced where the second is new.
fn reload_with(swaps: &[[&str; 2]]) -> Result<(), Error> {
    let edited = swaps.iter().fold(RESOURCES.to_owned(), |text, [a, b]| {
        assert!(text.contains(a), "{a}");
        text.replace(a, "\0").replace(b, a).replace('\0', b)
    });
    let [before, after] = [RESOURCES, &edited].map(|text| shader_of(text, "features.A = {}"));
    let compiler = waiting(gpu());
    let layout = wgpu::VertexBufferLayout {
        array_stride: 48,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4],
    };
    let state = RenderState::new("dim").with_vertex_layout(layout).with_override("gain", 0.5);
    let _draw = compiler.render(&before, state);
    let _run = compiler.compute(&before, ComputeState::default());
    compiler.reload(before.table(), after.table()).map(drop)
}

#[test]
fn an_edit_that_the_running_program_would_misread_needs_a_rebuild() {
    let cases: &[(&[[&str; 2]], &str)] = &[
        (
            &[["var albedo", "var normals"]],
            "`normals` is now at @group(0) @binding(0), where `albedo` was",
        ),
        (&[["> near", "> far"]], "`far` is now at @group(0) @binding(2)"),
        (&[["albedo", "rough"]], "`rough` is now at"),
        (&[["first: vec4f; //", "second: vec4f; //"]], "`first` is now at @group(0) @binding(3)"),
        (&[["(0) at:", "(1) at:"], ["(1) shift", "(0) shift"]], "the input `shift` of `vs`"),
        (&[["(1) shift", "(2) shift"]], "the input `shift` of `vs` is now at @location(2)"),
        (&[["(0) color", "(1) color"], ["(1) glow", "(0) glow"]], "the output `glow` of `fs`"),
        (&[["gain", "boost"]], "the override `gain` is gone, and `boost` is new"),
        (&[["override gain", "const gain"]], "the state `dim` sets it"),
        (&[["gain = 1.0", "gain = 1u"], ["* gain", "* f32(gain)"]], "`gain` has another type"),
        (&[["size(8)", "size(16)"]], "the workgroup size of `run` changed"),
        (&[["size(16) fn run", "size(16) fn walk"]], "the entry point `run` is gone"),
    ];
    for (swaps, cause) in cases {
        let error = reload_with(swaps).expect_err(cause);
        assert!(matches!(error, Error::NeedsRebuild { .. }));
        assert_says(error, &[cause]);
    }
}

#[test]
fn an_edit_that_the_running_program_cannot_tell_is_reloaded() {
    let cases: &[&[[&str; 2]]] = &[
        &[["shift", "offset"], ["glow", "bloom"]],
        &[["(0) u:", "(1) u:"], ["(1) v:", "(0) v:"]],
        &[["gain = 1.0", "gain = 2.0"]],
        &[["override gain", "@id(9) override gain"]],
        &[["size * gain + ", "size * 3.0 + "]],
        &[["far + second", "near + second"]],
    ];
    cases.iter().for_each(|swaps| assert_eq!(reload_with(swaps), Ok(()), "{swaps:?}"));
}

#[test]
fn a_records_constants_must_stay_and_other_constants_may_change() {
    mod before {
        #[derive(drift_types::GpuStruct)]
        pub enum Weather {
            Clear,
            Storm,
        }
    }
    mod after {
        #[derive(drift_types::GpuStruct)]
        pub enum Weather {
            Storm,
            Clear,
        }
    }
    fn table<Weather: drift_types::Record>(composer: &str, steps: u32) -> Table {
        let folder = tempfile::tempdir().unwrap();
        let kernel = "#import records::WEATHER_STORM\n#import tuning::MOST_STEPS\n\
            @group(0) @binding(0) var<storage, read_write> result: u32;\n\
            @compute @workgroup_size(1) fn main() { result = (result + WEATHER_STORM) * MOST_STEPS; }";
        let manifest = format!("[shaders.main]\nsource = 'main.wgsl'\ncomposer = '{composer}'");
        let tuning = format!("#define_import_path tuning\nconst MOST_STEPS: u32 = {steps};");
        for (name, text) in
            [("main.wgsl", kernel), ("drift.toml", &manifest), ("tuning.wgsl", &tuning)]
        {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        let build = drift_shaders::Build::new().manifest(folder.path()).record::<Weather>();
        Table::from_bytes(build.compile().unwrap().table_bytes()).unwrap()
    }
    // The tests for wgpu 30 are built without naga_oil.
    let composers = if cfg!(wgpu_30) { &["drift"][..] } else { &["drift", "naga_oil"] };
    for composer in composers {
        let (compiler, first) = (waiting(gpu()), table::<before::Weather>(composer, 4));
        compiler.reload(&first, &table::<before::Weather>(composer, 8)).unwrap();
        let error = compiler.reload(&first, &table::<after::Weather>(composer, 4)).unwrap_err();
        assert_says(error, &["rebuild", "`WEATHER_STORM` was 1, and is now 0"]);
    }
}

#[test]
fn two_modules_variables_of_one_name_cannot_swap_either() {
    let table = |slots: [u32; 2]| {
        let folder = copy_edited(&[("count.wgsl", "= 0u", "= near::limit - far::limit")]);
        for (module, slot) in ["near.wgsl", "far.wgsl"].into_iter().zip(slots) {
            let text = format!("@group(0) @binding({slot}) var<uniform> limit: u32;");
            std::fs::write(folder.path().join(module), text).unwrap();
        }
        let built = drift_shaders::Build::new().manifest(folder.path()).compile().unwrap();
        Table::from_bytes(built.table_bytes()).unwrap()
    };
    let error = waiting(gpu()).reload(&table([1, 2]), &table([2, 1])).unwrap_err();
    assert_says(error, &["far__limit", "is now at @group(0) @binding(1)"]);
}

#[test]
fn a_group_that_extends_reloads_its_replacements_and_holds_its_bases_bindings() {
    const FILES: [(&str, &str); 4] = [
        (
            "base.wgsl",
            "@group(0) @binding(0) var<storage, read_write> sum: u32;\nvirtual fn step() -> u32 { return 1u; }",
        ),
        (
            "more.wgsl",
            "@group(0) @binding(1) var<storage> gain: u32;\noverride fn base::step() -> u32 { return gain + 2u; }",
        ),
        ("main.wgsl", "@compute @workgroup_size(1) fn main() { base::sum += base::step(); }"),
        (
            "drift.toml",
            "groups.base.module = 'base'
            groups.more = { extends = 'base', module = 'more' }
            shaders.main = { source = 'main.wgsl', groups = ['more'], replacements = ['more'] }",
        ),
    ];
    let table = |from: &str, to: &str| {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in FILES {
            std::fs::write(folder.path().join(name), text.replace(from, to)).unwrap();
        }
        let output = drift_shaders::Build::new().manifest(folder.path()).compile().unwrap();
        Table::from_bytes(output.table_bytes()).unwrap()
    };
    let (compiler, first) = (waiting(gpu()), table("2u", "2u"));
    let pipelines = compiler.compute(&first.shader("main").unwrap(), ComputeState::default());
    let pipeline = || pipelines.wait(Default::default()).unwrap().pipeline().clone();
    let before = pipeline();
    compiler.reload(&first, &table("2u", "3u")).unwrap().wait();
    assert_ne!(pipeline(), before);
    let error = compiler.reload(&first, &table("@binding(0)", "@binding(5)")).unwrap_err();
    assert!(matches!(error, Error::NeedsRebuild { .. }), "{error}");
}
