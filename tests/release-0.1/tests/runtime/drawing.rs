//! Keys in, pixels and numbers out.

use crate::canvas::*;
use crate::shaders::{self, COUNT, CountGroup0, CountKey, PAINT, PaintKey, Shade, WASH, WashKey};
use crate::support::gpu;
use drift_runtime::{ComputeState, Policy, RenderState, Source};
use drift_types::GpuType;
use drift_types::glam::Vec4;
use wgpu::BufferUsages;

#[test]
fn each_variant_and_its_stand_in_draw_its_colour_with_the_same_groups() {
    let compiler = stepping(gpu());
    let canvas = Canvas::new(gpu(), &compiler);
    let keys = PAINT.keys().unwrap();
    assert_eq!(canvas.paint.warm_stand_ins(keys.clone()).unwrap().wait().compiled, 18);
    for (index, key) in keys.into_iter().enumerate() {
        let key = key.with_inverted(index % 5 < 2);
        let pixels = [(Policy::Substitute, Source::StandIn), (Policy::Wait, Source::Variant)];
        let [stand_in, variant] = pixels.map(|(policy, source)| {
            let pick = canvas.paint.get_with(key, policy).unwrap().ready().unwrap();
            assert_eq!(pick.source(), source, "{key}");
            canvas.draw(pick)
        });
        assert_color(variant, expected(key));
        assert!(stand_in.iter().zip(variant).all(|(a, b)| a.abs_diff(b) <= 1), "{key}");
    }
}

#[test]
fn stages_from_two_files_share_the_named_group() {
    let compiler = waiting(gpu());
    let canvas = Canvas::new(gpu(), &compiler);
    let wash = compiler.render(&WASH, wash_state());
    let pick = wash.get(WashKey::new().with_shade(Shade::Table).with_halved(true)).unwrap();
    assert_color(canvas.draw(pick.ready().unwrap()), (COLOR * 0.375).with_w(1.0));
}

#[test]
fn one_shader_serves_many_states() {
    let compiler = waiting(gpu());
    let canvas = Canvas::new(gpu(), &compiler);
    let red = wgpu::ColorTargetState { write_mask: wgpu::ColorWrites::RED, ..FORMAT.into() };
    let red = compiler.render(&PAINT, paint_state().with_name("red").with_targets(&[Some(red)]));
    for (pipelines, color) in [(&canvas.paint, COLOR), (&red, COLOR * Vec4::X)] {
        let pixel = canvas.draw(pipelines.get(PaintKey::new()).unwrap().ready().unwrap());
        assert_color(pixel, color);
    }

    let depth = RenderState::new("depth")
        .with_vertex_buffer::<Corner>()
        .with_depth(wgpu::TextureFormat::Depth32Float, wgpu::CompareFunction::Less)
        .without_fragment();
    assert!(compiler.render(&PAINT, depth).get(PaintKey::new()).unwrap().ready().is_some());
    assert_eq!((compiler.stats().compiled, compiler.stats().modules), (3, 1));
}

#[test]
fn compute_takes_entry_points_overrides_and_stand_ins() {
    let compiler = stepping(gpu());
    let fill = ComputeState::new("fill").with_entry(shaders::count::FILL);
    let from_ten = fill.clone().with_override(shaders::count::overrides::START, 10);
    let zero = ComputeState::new("zero").with_entry(shaders::count::ZERO);
    for (state, doubled, policy, source, numbers) in [
        (&fill, false, Policy::Wait, Source::Variant, [0, 1, 2, 3]),
        (&from_ten, true, Policy::Substitute, Source::StandIn, [20, 22, 24, 26]),
        (&from_ten, false, Policy::Substitute, Source::StandIn, [10, 11, 12, 13]),
        (&from_ten, true, Policy::Wait, Source::Variant, [20, 22, 24, 26]),
        (&zero, false, Policy::Wait, Source::Variant, [0; 4]),
    ] {
        let (count, key) =
            (compiler.compute(&COUNT, state.clone()), CountKey::new().with_doubled(doubled));
        count.warm_stand_ins([key]).unwrap().wait();
        let pick = count.get_with(key, policy).unwrap().ready().unwrap();
        assert_eq!(pick.source(), source);

        let out = buffer(gpu(), BufferUsages::STORAGE | BufferUsages::COPY_SRC, &[9; 16]);
        let group = count.bind_group(key, &CountGroup0 { numbers: out.as_entire_buffer_binding() });
        let mut encoder = gpu().device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pick.bind(&mut pass);
        pass.set_bind_group(CountGroup0::INDEX, &group.unwrap(), &[]);
        pass.dispatch_workgroups(1, 1, 1);
        drop(pass);
        gpu().queue.submit([encoder.finish()]);
        assert_eq!(<[u32; 4]>::from_bytes(&gpu().read_buffer(&out)), Ok(numbers));
    }
}

#[test]
fn a_state_that_does_not_suit_is_refused_before_any_compile() {
    let compiler = waiting(gpu());
    let refusal = |state, key| compiler.render(&PAINT, state).get(key).unwrap_err();
    let (plain, instanced) = (PaintKey::new(), PaintKey::new().with_instanced(true));
    let corners = wash_state().with_vertex_buffer::<Corner>();
    assert_says(
        refusal(corners.clone(), instanced),
        &["INSTANCED", "`offset_and_scale`", "@location(1)"],
    );
    assert_says(
        refusal(corners.with_vertex_buffer::<Corner>(), plain),
        &["both supply", "`position`"],
    );
    let integers = wash_state().with_vertex_layout(wgpu::VertexBufferLayout {
        array_stride: 8,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Uint32x2],
    });
    assert_says(refusal(integers, plain), &["`position`", "Uint32x2"]);
    assert_says(
        refusal(paint_state().with_fragment_entry("main"), plain),
        &["`main`", "`fragment`"],
    );
    assert_says(refusal(paint_state().with_override("INVERTED", 1), plain), &["set it in the key"]);
    assert_says(refusal(paint_state().without_fragment(), plain), &["no fragment stage"]);

    let refusal = |state| compiler.compute(&COUNT, state).get(CountKey::new()).unwrap_err();
    let fill = ComputeState::default().with_entry("fill");
    assert_says(refusal(ComputeState::default()), &["`fill`, `zero`"]);
    assert_says(refusal(fill.clone().with_override("stat", 1)), &["`stat`", "`start`"]);
    assert_says(refusal(fill.with_override("start", f64::NAN)), &["`start` is NaN"]);
    assert_eq!(compiler.stats().compiled + compiler.stats().failed, 0);
}

#[test]
fn a_shader_that_supplies_the_bits_has_a_stand_in_with_no_group() {
    let table = table_edited(&[
        (
            "drift.toml",
            "features.HALVED = {}",
            "features.HALVED = { dynamic = true }\ndynamic_bits = 'frame::bits'",
        ),
        ("frame.wgsl", "fn shaded", "fn bits() -> u32 { return u32(view.color.a); }\nfn shaded"),
        ("wash.wgsl", "#ifdef HALVED", "if #{HALVED} {"),
        ("wash.wgsl", "#else", "}"),
        ("wash.wgsl", "#endif", ""),
    ]);
    let (compiler, shader) = (stepping(gpu()), table.shader("wash").unwrap());
    let (wash, halved) =
        (compiler.render(&shader, wash_state()), shader.parse_key("HALVED").unwrap());
    assert_eq!(shader.variant(halved).unwrap().dynamic_bits(), COLOR.w as u32);
    wash.warm_stand_ins([halved]).unwrap().wait();
    let pick = wash.get(halved).unwrap().ready().unwrap();
    assert_eq!((pick.source(), pick.stand_in_group()), (Source::StandIn, None));
    assert_color(Canvas::new(gpu(), &compiler).draw(pick), (COLOR * 0.5).with_w(1.0));
}
