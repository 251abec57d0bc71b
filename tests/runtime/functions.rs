//! Calls of shader functions from Rust.

use crate::canvas::*;
use crate::project::{Clock, Particle, Project, moving};
use crate::support::{Gpu, gpu};
use drift_runtime::StorageBuffer;
use drift_runtime::testing::Functions;
use drift_types::glam::{BVec2, Mat3, Vec2, Vec3, Vec4};
use drift_types::{GpuStruct, f16};
use std::sync::LazyLock;
use wgpu::BindingResource;

static SHADERS: LazyLock<Functions> = LazyLock::new(|| {
    let project = Project::new(
        "defines.BASE = 100
        features.SHARED = {}
        [shaders.main]
        source = 'main.wgsl'
        defines.OWN = 7
        features = { TAPS.values = [1, 4], MODE = { values = ['A', 'B'], mode = 'override' }, FAST.dynamic = true }
        [shaders.other]
        source = 'other.wesl'
        variants = 'on-demand'
        features.WIDE = {}
        -- main.wgsl
        #define ROOTED 3
        #import toon
        #import switched
        fn helper() -> u32 { return #{ROOTED}u; }
        @vertex fn corner(@builtin(vertex_index) at: u32) -> @builtin(position) vec4f { return vec4f(f32(at)); }
        -- other.wesl
        private fn width(x: u32, @if(WIDE) y: u32) -> u32 { @if(WIDE) return x + y; @else return x; }
        @if(WIDE) fn only_wide() {}
        @compute @workgroup_size(1) fn main() {}
        -- switched.wgsl
        fn total() -> u32 { return #{BASE} + #{OWN} + #{TAPS} + #{MODE} * 10 + u32(#{FAST}) * 20 + u32(#{SHARED}) * 40; }
        fn rooted() -> u32 { return #{ROOTED}; }
        -- base.wgsl
        virtual fn shade(x: f32) -> f32 { return x; }
        fn shaded(x: f32) -> f32 { return shade(x) + 0.5; }
        -- toon.wgsl
        override fn base::shade(x: f32) -> f32 { return floor(base::shade(x)); }
        -- values.wgsl
        struct Particle { position: vec3f, mass: f32, velocity: vec3f }
        struct Hit { is_hit: bool, sides: vec2<bool>, _pad: u32, @align(32) path: array<Particle, 2> }
        const LIMIT = 3;
        var<private> calls: u32;
        fn mixed(a: f32, b: i32, c: bool, m: mat3x3f) -> vec3f { return m[1] * a + f32(b) + f32(c); }
        fn flipped(hit: Hit) -> Hit { return Hit(!hit.is_hit, hit.sides.yx, 0, array(hit.path[1], hit.path[0])); }
        fn corner(grid: array<array<i32, 3>, 2>) -> array<i32, 3> { return grid[1]; }
        fn next(seed: ptr<function, u32>, by: u32, sum: ptr<private, vec2f>) -> bool { *seed += by; (*sum).y += 1.0; return *seed > 5; }
        fn clear(particle: ptr<function, Particle>) { (*particle).mass = 0.0; }
        fn counted(x: u32) -> u32 { calls += 1; return x * 2 + calls; }
        fn broken() -> f32 { return missing; }
        fn mistyped() -> f32 { return 1u; }
        -- halves.wgsl
        enable f16;
        fn turned(v: vec3h, by: f16) -> vec3h { return v.zyx * by; }
        -- bound.wgsl
        struct Clock { seconds: f32 }
        @group(0) @binding(0) var<uniform> clock: Clock;
        @group(2) @binding(1) var<storage, read_write> log: array<f32>;
        override GAIN: f32;
        var<workgroup> tile: array<u32, 4>;
        fn note(at: u32) { log[at] = clock.seconds * GAIN; }
        fn alone(x: u32) -> u32 { tile[0] += x; workgroupBarrier(); return tile[0]; }
        fn sampled(map: texture_2d<f32>, uv: vec2f, how: sampler) -> vec4f { return textureSample(map, how, uv) + dpdx(uv.x); }
        fn cut(alpha: f32) -> f32 { if alpha < 0.5 { discard; } return alpha; }
        fn slope(x: f32) -> vec2f { return vec2f(x, fwidth(x)); }
        var<immediate> now: Clock;
        fn since() -> f32 { return now.seconds - clock.seconds; }",
    );
    Functions::on_device(project.build(), &gpu().device, &gpu().queue).unwrap()
});

#[derive(Clone, Copy, Debug, PartialEq, GpuStruct)]
struct Hit {
    path: [Particle; 2],
    is_hit: bool,
    sides: BVec2,
}

#[test]
fn scalars_matrices_structs_arrays_and_bools_go_both_ways() {
    let matrix = Mat3::from_cols(Vec3::X, Vec3::new(1.0, 2.0, 3.0), Vec3::Z);
    assert_eq!(
        SHADERS.get("values::mixed").call((2.0, -3, true, matrix)),
        Ok(Vec3::new(0.0, 2.0, 4.0))
    );
    let hit =
        Hit { path: [moving(1.0), moving(2.0)], is_hit: false, sides: BVec2::new(true, false) };
    let flipped =
        Hit { path: [moving(2.0), moving(1.0)], is_hit: true, sides: BVec2::new(false, true) };
    assert_eq!(SHADERS.get("values::flipped").call(hit), Ok(flipped));
    assert_eq!(SHADERS.get("values::corner").call([[1, 2, 3], [4, 5, -6]]), Ok([4, 5, -6]));
    let halves = SHADERS.get("halves::turned").call(([1u8, 2, 3].map(f16::from), f16::from(2u8)));
    match gpu().device.features().contains(wgpu::Features::SHADER_F16) {
        true => assert_eq!(halves, Ok([6u8, 4, 2].map(f16::from))),
        false => assert_says(halves.unwrap_err(), &["f16"]),
    }
}

#[test]
fn pointers_take_values_and_give_them_back() {
    let next = SHADERS.get("values::next");
    assert_eq!(next.call((2u32, 4u32, Vec2::X)), Ok((true, 6u32, Vec2::ONE)));
    assert_eq!(next.call((2u32, 1u32, Vec2::X)), Ok(false));
    assert_eq!(
        SHADERS.get("values::clear").call(moving(1.0)),
        Ok(Particle { mass: 0.0, ..moving(1.0) })
    );
}

#[test]
fn the_calls_of_a_batch_share_nothing() {
    let counted = SHADERS.get("values::counted");
    for count in [0, 1, 1025, 70_000u32] {
        assert_eq!(counted.call_each(0..count), Ok(Vec::from_iter((0..count).map(|x| x * 2 + 1))));
    }
    assert_eq!(SHADERS.get("bound::alone").call_each([5u32, 6]), Ok(vec![5u32, 6]));
}

#[test]
fn features_of_every_mode_and_defines_apply() {
    let total = |features| SHADERS.get("switched::total").with_features(features).call::<u32>(());
    assert_eq!(["default", "TAPS=4", "MODE=B,FAST,SHARED"].map(total), [Ok(108), Ok(111), Ok(178)]);
    assert_says(total("TAPS=2").unwrap_err(), &["`2` is not a value of `TAPS`"]);
    assert_says(total("SLOW").unwrap_err(), &["no feature `SLOW`", "FAST"]);
    assert_eq!(SHADERS.get("other::width").call(1u32), Ok(1u32));
    assert_eq!(
        SHADERS.get("package::other::width").with_features("WIDE").call((1u32, 2u32)),
        Ok(3u32)
    );
    assert_says(SHADERS.get("other::only_wide").call::<()>(()).unwrap_err(), &["only when `WIDE`"]);
}

#[test]
fn a_virtual_function_is_replaced_only_where_it_is_asked_to_be() {
    for (path, plain, replaced) in [("base::shade", 1.25, 1.0), ("base::shaded", 1.75, 1.5)] {
        assert_eq!(SHADERS.get(path).call(1.25), Ok(plain));
        assert_eq!(SHADERS.get(path).with_import("toon").call(1.25), Ok(replaced));
        assert_eq!(SHADERS.get(path).in_shader("main").call(1.25), Ok(replaced));
    }
}

#[test]
fn a_shaders_own_functions_and_entry_points_can_be_called() {
    assert_says(
        SHADERS.get("switched::rooted").call::<u32>(()).unwrap_err(),
        &["`ROOTED`", "`in_shader`"],
    );
    assert_eq!(SHADERS.get("main::helper").call(()), Ok(3u32));
    assert_eq!(SHADERS.get("switched::rooted").in_shader("main").call(()), Ok(3u32));
    assert_eq!(SHADERS.get("main::corner").call(2u32), Ok(Vec4::splat(2.0)));
}

#[test]
fn bindings_and_overrides_are_given_by_name() {
    let Gpu { device, queue, .. } = gpu();
    let log = StorageBuffer::<[f32]>::zeroed(device, 3).unwrap();
    let note = SHADERS.get("bound::note");
    assert_eq!(note.bindings().unwrap(), ["clock", "log"]);
    assert_says(note.call::<()>(0u32).unwrap_err(), &["`GAIN` has no default"]);
    assert_says(
        note.clone().with_override("GAINS", 1).call::<()>(0u32).unwrap_err(),
        &["`GAINS`", "`GAIN`"],
    );
    let note =
        note.with_override("GAIN", 3).with_resource("log", BindingResource::Buffer(log.binding()));
    assert_says(note.call::<()>(0u32).unwrap_err(), &["`clock: Clock`", "`with_value`"]);
    assert_says(
        note.clone().with_value("clock", &moving(1.0)).call::<()>(0u32).unwrap_err(),
        &["field `seconds`"],
    );
    assert_eq!(
        note.with_value("clock", &Clock { seconds: 2.0 }).call_each([0u32, 2]),
        Ok(vec![(), ()])
    );
    assert_eq!(log.read(queue, ..).wait().unwrap(), [6.0, 0.0, 6.0]);
}

#[test]
fn a_function_that_needs_a_fragment_stage_gets_one() {
    let map = texture(
        gpu(),
        FORMAT,
        wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
    );
    gpu().queue.write_texture(
        map.as_image_copy(),
        &[255; 4],
        Default::default(),
        Default::default(),
    );
    let (map, how) =
        (map.create_view(&Default::default()), gpu().device.create_sampler(&Default::default()));
    let sampled =
        SHADERS.get("bound::sampled").with_resource("map", BindingResource::TextureView(&map));
    assert_says(
        sampled.call::<Vec4>(Vec2::ZERO).unwrap_err(),
        &["`how: sampler`", "`with_resource`"],
    );
    let sampled = sampled.with_resource("how", BindingResource::Sampler(&how));
    let uvs = (0..1500).map(|at| Vec2::splat((at % 2) as f32));
    assert_eq!(sampled.call_each(uvs), Ok([Vec4::ONE, Vec4::ZERO].repeat(750)));
    assert_says(
        SHADERS.get("bound::cut").call_each::<f32, _>([1.0, 0.0]).unwrap_err(),
        &["call 1", "discarded"],
    );
}

#[test]
fn derivatives_are_zero_in_a_batch_of_any_size() {
    for count in [1, 3, 512, 1500u16] {
        let inputs = (1..=count).map(f32::from);
        let expected = Vec::from_iter(inputs.clone().map(|x| Vec2::new(x, 0.0)));
        assert_eq!(SHADERS.get("bound::slope").call_each(inputs), Ok(expected));
    }
}

#[test]
fn immediate_data_is_given_as_a_value() {
    let since = SHADERS.get("bound::since").with_value("clock", &Clock { seconds: 2.0 });
    assert_eq!(since.bindings().unwrap(), ["clock", "now"]);
    assert_says(since.call::<f32>(()).unwrap_err(), &["`now: Clock`", "`with_value`"]);
    assert_eq!(since.with_value("now", &Clock { seconds: 5.0 }).call(()), Ok(3.0));
}

#[test]
fn wrong_arguments_show_the_signature() {
    let signature = "fn mixed(a: f32, b: i32, c: bool, m: mat3x3f) -> vec3f";
    let (mixed, m) = (SHADERS.get("values::mixed"), Mat3::IDENTITY);
    assert_says(
        mixed.call::<Vec3>((1.0, 2)).unwrap_err(),
        &[signature, "takes 4 arguments", "`(f32, i32)`", "values.wgsl:5"],
    );
    assert_says(
        mixed.call::<Vec3>((1.0, 2u32, true, m)).unwrap_err(),
        &[signature, "`b`: it is `u32` in Rust and `i32` in WGSL"],
    );
    assert_says(
        mixed.call::<Vec4>((1.0, 2, true, m)).unwrap_err(),
        &[signature, "the result: it is `vec4<f32>`"],
    );
    assert_says(
        mixed.call::<()>((1.0, 2, true, m)).unwrap_err(),
        &[signature, "it gives `vec3<f32>`"],
    );
    assert_says(
        SHADERS.get("values::flipped").call::<Hit>(moving(1.0)).unwrap_err(),
        &["field `is_hit`"],
    );
    assert_says(
        SHADERS.get("values::corner").call::<[i32; 3]>(vec![[0; 3]; 2]).unwrap_err(),
        &["`array<array<i32, 3>>` in Rust"],
    );
}

#[test]
fn a_function_that_is_missing_or_broken_says_so() {
    for (path, cause) in [
        ("mixed", "has no module"),
        ("value::mixed", "values::mixed"),
        ("values::mixd", "`mixed`"),
        ("values::LIMIT", "is not a function"),
        ("values::broken", "values.wgsl:11"),
        ("values::mistyped", "values.wgsl:12"),
    ] {
        assert_says(SHADERS.get(path).call::<f32>(()).unwrap_err(), &[cause]);
    }
    assert_says(
        SHADERS.get("base::shade").in_shader("mian").call::<f32>(1.0).unwrap_err(),
        &["no shader `mian`"],
    );
}
