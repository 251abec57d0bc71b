//! What a frame is given while its pipeline is not ready.

use crate::canvas::*;
use crate::shaders::{PaintKey, WASH, WashKey};
use crate::support::{Gpu, gpu};
use drift_runtime::{Compiler, Policy, Source, Status, UntypedGroup, all_or_none};
use std::time::Duration;

const TINTED: PaintKey = PaintKey::new().with_tinted(true);

fn source<P>(status: Status<'_, P>) -> Option<Source> {
    status.ready().map(|pick| pick.source())
}

#[test]
fn skip_is_pending_until_the_variant_lands() {
    let compiler = stepping(gpu());
    compiler.set_policy(Policy::Skip);
    let paint = Canvas::new(gpu(), &compiler).paint;
    paint.warm_stand_ins([TINTED]).unwrap().wait();
    assert!(matches!(paint.get(TINTED), Ok(Status::Pending)));
    compiler.begin_frame();
    assert_eq!(source(paint.get(TINTED).unwrap()), Some(Source::Variant));
    assert_eq!((compiler.stats().skipped, compiler.stats().substituted), (1, 0));
}

#[test]
fn substitute_gives_the_fallback_then_the_stand_in_then_the_variant() {
    let compiler = stepping(gpu());
    let canvas = Canvas::new(gpu(), &compiler);
    let (key, fallback) = (TINTED.with_textured(true), PaintKey::new());
    assert!(canvas.paint.get_with(fallback, Policy::Wait).unwrap().ready().is_some());

    let mut generations = Vec::new();
    for (source, drawn) in
        [(Source::Fallback, fallback), (Source::StandIn, key), (Source::Variant, key)]
    {
        generations.push(compiler.generation());
        let pick = canvas.paint.get_or(key, fallback).unwrap().ready().unwrap();
        assert_eq!(pick.source(), source);
        assert_color(canvas.draw(pick), expected(drawn));
        compiler.begin_frame();
    }
    assert!(generations.is_sorted_by(|a, b| a < b));
    assert_eq!(compiler.generation(), generations[2]);
}

#[test]
fn draws_that_belong_together_come_together() {
    let compiler = stepping(gpu());
    compiler.set_policy(Policy::Skip);
    let (paint, wash) = (Canvas::new(gpu(), &compiler).paint, compiler.render(&WASH, wash_state()));
    let frames = [(); 3].map(|()| {
        compiler.begin_frame();
        all_or_none([paint.get(TINTED).unwrap(), wash.get(WashKey::new()).unwrap()]).is_some()
    });
    assert_eq!(frames, [false, false, true]);
}

#[test]
fn a_bundle_records_a_stand_in_with_its_group() {
    let compiler = stepping(gpu());
    let canvas = Canvas::new(gpu(), &compiler);
    canvas.paint.warm_stand_ins([TINTED]).unwrap().wait();
    let pick = canvas.paint.get(TINTED).unwrap().ready().unwrap();
    assert_eq!(pick.stand_in_group().map(|(index, _)| index), Some(2));

    let mut bundle =
        gpu().device.create_render_bundle_encoder(&wgpu::RenderBundleEncoderDescriptor {
            color_formats: &[Some(FORMAT)],
            sample_count: 1,
            ..Default::default()
        });
    pick.bind(&mut bundle);
    bundle.set_bind_group(0, &canvas.groups[0], &[0]);
    bundle.set_bind_group(1, &canvas.groups[1], &[]);
    bundle.set_vertex_buffer(0, canvas.vertex_buffers[0].slice(..));
    bundle.draw(0..3, 0..1);
    let bundle = bundle.finish(&Default::default());
    assert_color(canvas.render(|pass| pass.execute_bundles([&bundle]))[0], expected(TINTED));
}

#[test]
fn with_no_workers_and_no_frames_a_request_waits() {
    let compiler = Compiler::builder(&gpu().adapter, &gpu().device).with_workers(0).build();
    let paint = Canvas::new(gpu(), &compiler).paint;
    assert_eq!(source(paint.get(TINTED).unwrap()), Some(Source::Variant));
}

#[cfg(target_os = "linux")]
#[test]
fn gl_compiles_within_the_budget_of_each_frame() {
    let gl = Gpu::open(wgpu::Backends::GL, wgpu::Limits::downlevel_defaults());
    let builder = Compiler::builder(&gl.adapter, &gl.device);
    let compiler = builder.with_workers(4).with_budget(Duration::ZERO).build();
    assert_eq!(compiler.stats().workers, 0);
    let canvas = Canvas::new(&gl, &compiler);
    let keys = [TINTED, TINTED.with_inverted(true)];

    let (stand_in, variant) = (Some(Source::StandIn), Some(Source::Variant));
    for sources in [[None; 2], [stand_in; 2], [variant, stand_in], [variant; 2]] {
        compiler.begin_frame();
        for (key, source) in keys.into_iter().zip(sources) {
            let pick = canvas.paint.get(key).unwrap().ready();
            assert_eq!(pick.map(|pick| pick.source()), source);
            pick.into_iter().for_each(|pick| assert_color(canvas.draw(pick), expected(key)));
        }
    }
}

#[test]
fn one_policy_always_gives_the_stand_in() {
    let compiler = stepping(gpu());
    let canvas = Canvas::new(gpu(), &compiler);
    compiler.set_policy(Policy::AlwaysStandIn);
    for _ in 0..2 {
        let pick = canvas.paint.get(TINTED).unwrap().ready().unwrap();
        assert_eq!(pick.source(), Source::StandIn);
        assert_color(canvas.draw(pick), expected(TINTED));
        assert_eq!(canvas.paint.wait(TINTED).unwrap().source(), Source::Variant);
    }
    let has_none = compiler.render(&WASH, wash_state());
    assert_eq!(source(has_none.get(WashKey::new()).unwrap()), Some(Source::Variant));
}

#[test]
fn a_later_draw_never_reads_the_stand_ins_group_as_its_own() {
    let later = shader_of(
        "@group(2) @binding(0) var<uniform> own: vec4f;
        @vertex fn vs() -> @builtin(position) vec4f { return vec4f(); }
        @fragment fn fs() -> @location(0) vec4f { return own; }",
        "bindings.own.visibility = ['vertex', 'fragment', 'compute']",
    );
    let compiler = waiting(gpu());
    let (canvas, later) = (Canvas::new(gpu(), &compiler), compiler.render(&later, wash_state()));
    let own = UntypedGroup::new(2).with("own", canvas.tint.as_entire_binding());
    let own = later.bind_group(Default::default(), &own).unwrap();
    let frame = |policy| {
        let draw = |pass: &mut wgpu::RenderPass<'_>| {
            pass.set_bind_group(2, &own, &[]);
            canvas.paint.get_with(TINTED, policy).unwrap().ready().unwrap().bind(pass);
            later.wait(Default::default()).unwrap().bind(pass);
            pass.draw(0..3, 0..1);
        };
        refusal(gpu(), || canvas.render(draw))
    };
    assert_eq!(frame(Policy::Wait), None);
    assert_says(frame(Policy::AlwaysStandIn).unwrap(), &["the stand-in's group", "index 2"]);
}
