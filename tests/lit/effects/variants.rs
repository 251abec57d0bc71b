//! All of them in one scene: by stand-ins, on WebGL2, and after a warm-up.

use super::{eye, glass, overlay, skin};
use crate::pbr::variants::open;
use crate::scene::set::*;
use crate::stage::*;
use crate::support::gpu;
use drift_lit::scene::{Renderer, Shot};
use drift_lit::*;
use drift_runtime::Policy;
use drift_types::glam::{Vec3, vec3, vec4};

fn furnished(stage: Stage, samples: u32) -> Set {
    let stage = &*Box::leak(Box::new(stage));
    let (mut set, formats) = (Set::on(stage), TargetFormats::HDR.with_samples(samples));
    set.renderer =
        Renderer::with_formats(&stage.context, [SIZE; 2], stage.format, formats, 256).unwrap();
    let map = stage.map(1, |_, uv| vec4(uv.x, uv.y, 0.4, 1.0));
    let mapped = MaterialDescriptor { albedo_map: Some(&map), ..matt() };
    let skin = set.made_of(Substance::Skin(skin::blurred()), mapped);
    set.add_quads(&tile(Vec3::ZERO, HALF), &skin);
    let frosted = Glass::default().with_frost(0.4).with_thickness(0.5);
    let materials = [
        glass::glass_of(&set, vec3(1.0, 0.6, 0.3), frosted),
        set.made_of(Substance::Hair(Hair::default().with_flow_map(&map)), mapped),
        set.made_of(Substance::Eye(eye::level_eye()), mapped),
        set.white(),
    ];
    let nodes = Vec::from_iter(materials.iter().enumerate().map(|(at, material)| {
        let center = vec3((at % 2) as f32 * 1.75 - 0.75, 0.5, (at / 2) as f32 * 1.75 - 1.0);
        let node = set.add_quads(&tile(center, 0.5), material);
        set.change(node, |options| options.with_shadow(ShadowLayer::Moving));
        node
    }));
    let overlay = overlay::flash(&stage.context, vec3(0.1, 0.2, 0.9));
    set.scene.set_overlay(nodes[3], Some(&overlay)).unwrap();
    set
}

fn frame() -> Frame<'static> {
    let still = Sphere { center: Vec3::ZERO, radius: 3.0 };
    let shadows = SunShadows::Map { still, moving: None };
    let sun = Sun { shadows, color: Vec3::splat(0.6), ..Sun::default() };
    Frame { sun, sky: Sky::default(), ..dark() }
}

#[test]
fn the_stand_ins_draw_the_picture_of_the_variants() {
    let mut set = furnished(Stage::new(gpu()), 4);
    let by_variants = set.draw(frame()).0;
    set.stage.context.compiler().set_policy(Policy::AlwaysStandIn);
    assert_eq!(set.draw(frame()).0.differences(&by_variants, 1.0 / 255.0), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn under_the_limits_of_webgl2_the_picture_is_the_same() {
    for samples in [1, 4] {
        let small = open(wgpu::Backends::GL, wgpu::Limits::downlevel_webgl2_defaults());
        let [small, large] =
            [small, Stage::new(gpu())].map(|stage| furnished(stage, samples).draw(frame()).0);
        let wrong = small.differences(&large, 0.02);
        assert!(wrong < 20, "{wrong} pixels differ with {samples} samples");
    }
}

#[test]
fn after_a_warm_up_no_draw_is_skipped_and_before_it_skin_is_drawn_whole_or_not_at_all() {
    let mut set = furnished(Stage::new(gpu()), 1);
    set.stage.context.compiler().begin_frame();
    let output = set.stage.target(set.stage.format);
    let cold = set.renderer.draw(&mut set.scene, &frame().into(), &output).unwrap();
    assert_eq!((cold.draws, cold.skipped > 5), (0, true));

    let mut set = furnished(open(wgpu::Backends::NOOP, wgpu::Limits::default()), 1);
    set.stage.context.compiler().begin_frame();
    set.renderer.warm(&mut set.scene, &frame().into()).unwrap().wait();
    assert_eq!(set.draw(frame()).1.draws, 6);
}

#[test]
fn a_new_renderer_has_every_state_that_its_usage_file_names() {
    let stage = || open(wgpu::Backends::NOOP, wgpu::Limits::default());
    let mut set = furnished(stage(), 4);
    let mut smoke = Particles::new(&set.stage.context, 1, &ParticleOptions::default()).unwrap();
    smoke.pool().unwrap().emit(Particle::default()).unwrap();
    let (particles, output) = ([&smoke], set.stage.target(set.stage.format));
    let shot = Shot::from(frame()).with_particles(&particles).with_bloom(Bloom::default());
    set.renderer.draw(&mut set.scene, &shot, &output).unwrap();
    let usage = set.stage.context.compiler().usage();
    for shader in ["glass", "glass_shadow", "overlay", "particles", "subsurface_blur"] {
        assert!(usage.to_string().contains(&format!("\n{shader} ")), "no {shader} in {usage}");
    }

    let next_run = furnished(stage(), 4);
    assert_eq!(next_run.stage.context.compiler().replay(&usage).skipped, []);
}

#[test]
fn under_every_kind_of_light_they_fit_the_default_limits() {
    let mut set = furnished(open(wgpu::Backends::NOOP, wgpu::Limits::default()), 4);
    let context = &set.stage.context;
    let lights = &[PointLight::default()];
    let volume = LightVolumeDescriptor { lights, spacing: 1.0, fade: 1.0..2.0 };
    let volume = LightVolume::bake(context, &volume, |_| false).unwrap();
    let mut frame =
        Frame { light_volume: Some(&volume), cluster_depths: Some(1.0..9.0), ..frame() };
    let still = Sphere { center: Vec3::ZERO, radius: 3.0 };
    frame.sun.shadows = SunShadows::Virtual { settings: Default::default(), still, moving: None };
    let mut smoke = Particles::new(context, 1, &ParticleOptions::default()).unwrap();
    smoke.pool().unwrap().emit(Particle::default()).unwrap();

    // A stand-in has all that its variants have, and one more uniform.
    context.compiler().set_policy(Policy::AlwaysStandIn);
    let all = [&smoke];
    let shot = Shot::from(frame).with_particles(&all);
    assert_eq!(set.draw(shot.clone()).1.draws, 6);
    let mut encoder = set.stage.gpu.device.create_command_encoder(&Default::default());
    let key = set.renderer.begin(&mut encoder, &mut set.scene, &shot).unwrap().view().pbr_key();
    assert_eq!(key.shadows(), shaders::Shadows::Virtual);
    assert!(key.clustered() && key.light_volume() && key.glass_shadows());
    assert_eq!(context.compiler().step_downs(), []);
}
