//! Replacing a table while it draws.

use crate::canvas::*;
use crate::shaders::{PaintKey, TABLE};
use crate::support::gpu;
use drift_runtime::{Error, Policy, Source};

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
        assert_color(
            canvas.draw(canvas.paint.get(TINTED).unwrap().ready().unwrap()),
            expected(TINTED),
        );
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
