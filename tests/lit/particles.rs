//! Particles from a pool and from the device.

use crate::formulas::function;
use crate::scene::set::{Set, assert_refuses};
use crate::stage::*;
use crate::support::{assert_snippets_are_in, gpu};
use drift_lit::scene::{Renderer, Shot, Transform};
use drift_lit::*;
use drift_runtime::{BufferOptions, Policy, StorageBuffer};
use drift_types::GpuType;
use drift_types::glam::camera::rh::proj::directx::{orthographic, perspective};
use drift_types::glam::{Mat4, UVec2, Vec2, Vec3, Vec4, vec2, vec3, vec4};
use wgpu::BufferUsages;

const RED: Vec4 = vec4(1.0, 0.0, 0.0, 0.5);

/// Unlit, with no fade.
fn plain(map: &wgpu::Texture) -> ParticleOptions<'_> {
    ParticleOptions::default().with_map(map).with_unlit(true).with_fade_out(0.0)
}

fn white(stage: &Stage) -> wgpu::Texture {
    stage.map(1, |_, _| Vec4::ONE)
}

/// It fills the picture from above.
fn sheet(height: f32, color: Vec4) -> Particle {
    Particle { position: Vec3::Y * height, color, size: 8.0, ..Particle::default() }
}

fn pool_of(stage: &Stage, options: &ParticleOptions<'_>, all: &[Particle]) -> Particles {
    let mut particles = Particles::new(&stage.context, all.len() as u32, options).unwrap();
    all.iter().for_each(|&particle| assert!(particles.pool().unwrap().emit(particle).unwrap()));
    particles
}

fn picture(set: &mut Set, frame: Frame<'_>, particles: &Particles) -> Picture {
    set.draw(Shot::from(frame).with_particles(&[particles])).0
}

/// The middle of the picture.
fn seen(set: &mut Set, frame: Frame<'_>, options: &ParticleOptions<'_>, all: &[Particle]) -> Vec3 {
    picture(set, frame, &pool_of(set.stage, options, all)).near(0.0, 0.0)
}

#[track_caller]
fn assert_close(seen: Vec3, expected: Vec3) {
    assert!(seen.abs_diff_eq(expected, 0.006), "{seen} is not {expected}");
}

#[test]
fn a_flipbook_of_4_by_4_shows_cell_8_at_half_life() {
    let ages = [0.0, 0.124, 0.125, 1.0, 1.999, 2.0].map(|age: f32| (16u32, age, 2f32));
    let cells: Vec<u32> = function("particles::flipbook_cell").call_each(ages).unwrap();
    assert_eq!(cells, [0, 0, 1, 8, 15, 15]);
    let uv = function("particles::flipbook_uv").call((UVec2::new(4, 2), 6u32, Vec2::splat(0.5)));
    assert_eq!(uv.ok(), Some(vec2(0.625, 0.75)));

    let numbered = stage().map(1, |_, uv| {
        let cell = (uv * 4.0).floor();
        (uv * 4.0).fract().extend((cell.y * 4.0 + cell.x) / 15.0).extend(1.0)
    });
    let halfway = Particle { age: 1.0, lifetime: 2.0, size: 2.0 * HALF, ..Particle::default() };
    let draw = |particle| {
        let particles = pool_of(stage(), &plain(&numbered).with_flipbook([4, 4]), &[particle]);
        picture(&mut Set::new(), dark(), &particles)
    };
    let upright = draw(halfway);
    assert_eq!(upright.count(|pixel| (pixel.z - 8.0 / 15.0).abs() > 0.004), 0, "no cell bleeds");
    upright.assert_floor(0.03, |point| floor_uv(point).extend(8.0 / 15.0));
    let turned = draw(Particle { rotation: std::f32::consts::FRAC_PI_2, ..halfway });
    turned.assert_floor(0.03, |at| floor_uv(vec3(-at.z, 0.0, at.x)).extend(8.0 / 15.0));
}

#[test]
fn a_full_pool_refuses_more_until_one_has_died() {
    let mut particles = Particles::new(&stage().context, 2, &Default::default()).unwrap();
    let pool = particles.pool().unwrap();
    let thrown = Particle { velocity: Vec3::X, growth: 2.0, spin: 3.0, ..Particle::default() };
    let emitted =
        [0.5, 4.0, 9.0].map(|lifetime| pool.emit(Particle { lifetime, ..thrown }).unwrap());
    assert_eq!(emitted, [true, true, false]);
    (0..2).for_each(|_| pool.advance(0.5, Vec3::NEG_Y * 10.0).unwrap());
    let (position, velocity) = (vec3(1.0, -5.0, 0.0), vec3(1.0, -10.0, 0.0));
    let fallen = Particle {
        position,
        velocity,
        age: 1.0,
        lifetime: 4.0,
        size: 3.0,
        rotation: 3.0,
        ..thrown
    };
    assert_eq!(pool.living(), [fallen]);
    assert!(pool.emit(thrown).unwrap());

    assert_refuses(pool.edit(|it| it.size -= 2.0), &["`particles[1].size`", "negative"]);
    assert_eq!(pool.living(), [fallen, thrown]);
    pool.edit(|particle| particle.age += 1.0).unwrap();
    assert_eq!(pool.living(), [Particle { age: 2.0, ..fallen }]);
}

#[test]
fn they_blend_from_far_to_near_or_add() {
    let (mut set, map) = (Set::new(), white(stage()));
    set.add_sheet(0.0, &set.unlit(Vec3::Z));
    let (near, far) = (sheet(2.0, RED), sheet(1.0, vec4(0.0, 1.0, 0.0, 0.5)));
    for all in [[near, far], [far, near]] {
        assert_close(seen(&mut set, dark(), &plain(&map), &all), vec3(0.5, 0.25, 0.25));
        let added = plain(&map).with_alpha_mode(AlphaMode::Add);
        assert_close(seen(&mut set, dark(), &added, &all), vec3(0.5, 0.5, 1.0));
    }
    let from_below = Frame { camera: camera_from(Vec3::NEG_Y), ..dark() };
    let sorted = seen(&mut Set::new(), from_below, &plain(&map), &[far, near]);
    assert_close(sorted, vec3(0.25, 0.5, 0.0));
}

#[test]
fn with_no_map_a_particle_is_a_soft_disc() {
    let disc = Particle { size: 2.0 * HALF, ..Particle::default() };
    let particles = pool_of(stage(), &ParticleOptions::default().with_unlit(true), &[disc]);
    let falloff = |at: Vec3| (1.0 - at.length_squared() / (HALF * HALF)).max(0.0).powi(2);
    picture(&mut Set::new(), dark(), &particles).assert_floor(0.003, |at| Vec3::splat(falloff(at)));
}

#[test]
fn they_fade_with_age_near_the_eye_and_in_haze() {
    let (mut set, map) = (Set::new(), white(stage()));
    let aging = plain(&map).with_fade_in(0.2).with_fade_out(0.4);
    for (age, share) in [(0.0, 0.0), (0.2, 0.5), (1.0, 1.0), (1.8, 0.25)] {
        let particle = Particle { age, lifetime: 2.0, ..sheet(0.0, Vec4::ONE) };
        assert_close(seen(&mut set, dark(), &aging, &[particle]), Vec3::splat(share));
    }
    for (depth, share) in [(0.5, 0.0), (1.5, 0.25), (4.0, 1.0)] {
        let (shy, particle) =
            (plain(&map).with_near_fade(1.0..3.0), sheet(10.0 - depth, Vec4::ONE));
        assert_close(seen(&mut set, dark(), &shy, &[particle]), Vec3::splat(share));
    }
    let hazy = || Frame { sky: Sky { haze: 0.1, ..Sky::flat(Vec3::Z) }, ..dark() };
    let (left, red) = ((-1f32).exp(), [sheet(0.0, RED.with_w(1.0))]);
    assert_close(seen(&mut set, hazy(), &plain(&map), &red), vec3(left, 0.0, 1.0 - left));
    assert_close(
        seen(&mut set, hazy(), &plain(&map).with_alpha_mode(AlphaMode::Add), &red),
        vec3(left, 0.0, 1.0),
    );
}

/// The gaps are whole quarters of the softness, which GL's four slices give exactly too.
fn assert_soft_in_every_target(stage: &'static Stage) {
    let (mut set, map) = (Set::on(stage), white(stage));
    set.add_sheet(0.0, &set.unlit(Vec3::Z));
    let post = Transform::at(vec3(1.0, 0.0, 0.0)).with_scale(vec3(0.6, 8.0, 0.6));
    set.add_cube(
        post.with_rotation(drift_types::glam::Quat::from_rotation_y(0.3)),
        &set.unlit(Vec3::Y),
    );
    let endless = Camera::look_at(Vec3::Y * 10.0, Vec3::ZERO, 0.4, 1.0).clip_from_view;
    let flip = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::NEG_Z, Vec4::Z + Vec4::W);
    let projections = [
        orthographic(-HALF, HALF, -HALF, HALF, 0.0, 20.0),
        perspective(0.4, 1.0, 1.0, 30.0),
        endless,
    ];
    let with_stencil = wgpu::TextureFormat::Depth24PlusStencil8;
    for (samples, is_reversed) in [(1, false), (1, true), (4, false), (4, true)] {
        let formats = TargetFormats::HDR.with_samples(samples).with_reversed_depth(is_reversed);
        let formats = if is_reversed { formats } else { formats.with_depth(with_stencil) };
        set.renderer =
            Renderer::with_formats(&stage.context, [SIZE; 2], stage.format, formats, 16).unwrap();
        for projection in projections {
            let clip_from_view = if is_reversed { flip * projection } else { projection };
            let frame = Frame { camera: Camera { clip_from_view, ..dark().camera }, ..dark() };
            let cases = [(-0.5, 2.0, 0.0), (0.5, 2.0, 0.25), (1.5, 2.0, 0.75), (3.0, 2.0, 1.0)];
            for (gap, softness, share) in
                cases.into_iter().chain([(-0.1, 0.0, 0.0), (0.1, 0.0, 1.0)])
            {
                let is_added = gap == 1.5;
                let mode = if is_added { AlphaMode::Add } else { AlphaMode::Blend };
                let options = plain(&map).with_softness(softness).with_alpha_mode(mode);
                let particles = pool_of(stage, &options, &[sheet(gap, RED)]);
                let (drawn, alpha) = (picture(&mut set, frame.clone(), &particles), 0.5 * share);
                let behind = if is_added { 1.0 } else { 1.0 - alpha };
                println!("{formats:?} {projection} {gap}");
                assert_close(drawn.near(-1.0, 0.5), vec3(alpha, 0.0, behind));
                // The post hides it, sample by sample along its edge.
                let is_wrong = |pixel: Vec4| (pixel.x - alpha * (1.0 - pixel.y)).abs() > 0.01;
                let is_top = |pixel: Vec4| pixel.y > 0.99;
                assert!(drawn.count(is_top) > 50);
                if projection == projections[0] {
                    assert_eq!(drawn.count(is_wrong), 0);
                }
            }
            let soft = pool_of(stage, &plain(&map).with_softness(2.0), &[sheet(0.0, RED)]);
            let only_sky = Shot::from(frame).with_layers(0);
            assert_close(set.seen(only_sky.with_particles(&[&soft]), 0.0, 0.0), Vec3::X * 0.5);
        }
    }
}

#[test]
fn they_fade_by_their_gap_to_the_scene_in_every_target_and_camera() {
    assert_soft_in_every_target(stage());
}

#[cfg(target_os = "linux")]
#[test]
fn on_webgl2_a_pool_does_the_same_and_device_particles_are_an_error() {
    let small = Stage::open(wgpu::Backends::GL, wgpu::Limits::downlevel_webgl2_defaults());
    assert_soft_in_every_target(small);
    assert_lit(small);
    let records = buffer(small, &[0; 64], BufferUsages::VERTEX);
    let made = Particles::on_device(&small.context, &records, &Default::default());
    assert_refuses(made, &["no compute shaders", "WebGL2"]);
}

fn assert_lit(stage: &'static Stage) {
    let (mut set, map) = (Set::on(stage), white(stage));
    let (lit, albedo) = (plain(&map).with_unlit(false), vec3(0.8, 0.4, 0.2));
    let smoke = pool_of(stage, &lit, &[sheet(0.0, albedo.extend(1.0))]);
    let middle = |set: &mut Set, frame, lighting| {
        let shot = Shot::from(frame).with_lighting(lighting);
        set.seen(shot.with_particles(&[&smoke]), 0.0, 0.0)
    };
    let none = Lighting::default();
    assert_close(middle(&mut set, dark(), none), Vec3::ZERO);
    assert_close(middle(&mut set, overcast(), none), albedo);
    assert_close(middle(&mut set, sunlit(Vec3::Y), none), albedo);
    assert_close(middle(&mut set, sunlit(Vec3::NEG_Y), none), albedo / 2.0);

    let bulb = [PointLight { position: Vec3::Y * 2.0, ..PointLight::default() }];
    let (lamps, expected) = ([LocalLight::point(bulb[0])], albedo * bulb[0].color_at(Vec3::ZERO));
    for cluster_depths in [None, Some(5.0..15.0)] {
        let frame = Frame { point_lights: &bulb, cluster_depths, ..dark() };
        assert_close(middle(&mut set, frame, none), expected);
    }
    assert_close(middle(&mut set, dark(), none.with_local_lights(&lamps)), expected);
    let even = Environment::from_radiance(&stage.context, 16, |_| Vec3::splat(0.5)).unwrap();
    assert_close(middle(&mut set, dark(), none.with_environment(&even)), albedo / 2.0);

    let roof = set.add_cube(vec3(3.0, 3.0, 0.0), &set.unlit(Vec3::ONE));
    set.change(roof, |options| options.with_shadow(ShadowLayer::Moving));
    let mut slanted = sunlit(vec3(1.0, 1.0, 0.0));
    assert!(middle(&mut set, slanted.clone(), none).x > 0.5);
    let still = Sphere { center: Vec3::ZERO, radius: 6.0 };
    slanted.sun.shadows = SunShadows::Map { still, moving: None };
    assert_close(middle(&mut set, slanted, none), Vec3::ZERO);
}

#[test]
fn lit_particles_take_the_views_lights_and_shadows_from_the_stand_in_too() {
    assert_lit(stage());
    let standing_in = Box::leak(Box::new(Stage::new(gpu())));
    standing_in.context.compiler().set_policy(Policy::AlwaysStandIn);
    assert_lit(standing_in);
}

fn buffer(stage: &Stage, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
    use wgpu::util::{BufferInitDescriptor, DeviceExt};
    stage.gpu.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
}

#[test]
fn equal_records_on_the_device_give_the_pools_pixels_at_any_count() {
    let (mut set, mut random) = (Set::new(), fastrand::Rng::with_seed(5));
    set.add_sheet(0.0, &set.unlit(Vec3::Z * 0.1));
    let all = Vec::from_iter((0..40).map(|_| {
        let [x, y, z, age, rotation] = [0; 5].map(|_| random.f32());
        let (position, color) = (vec3(x, y, z) * 3.0 - vec3(1.5, 0.5, 1.5), vec4(x, y, z, 0.8));
        Particle { position, age, rotation, color, ..Particle::default() }
    }));
    let options = ParticleOptions::default()
        .with_alpha_mode(AlphaMode::Add)
        .with_unlit(true)
        .with_softness(0.5);
    let mut draw = |particles: &Particles| picture(&mut set, dark(), particles);
    let [whole, few] = [40, 7].map(|count| draw(&pool_of(stage(), &options, &all[..count])));
    assert!(whole.differences(&few, 0.01) > 500);

    // The last record is zeroes, as one that was never written is.
    let bytes = [all.to_bytes(), vec![0; Particle::SIZE]].concat();
    let records = buffer(stage(), &bytes, BufferUsages::VERTEX);
    let mut device = Particles::on_device(&stage().context, &records, &options).unwrap();
    assert_eq!(draw(&device).differences(&whole, 0.0), 0);
    for (count, expected) in [(7, &few), (u32::MAX, &whole)] {
        device.set_count(count).unwrap();
        assert_eq!(draw(&device).differences(expected, 0.0), 0);
    }
    let counts = StorageBuffer::from_slice(&gpu().device, &[1u32, 0]).unwrap();
    device.set_indirect_count(counts.raw(), 4).unwrap();
    for (count, expected) in [(7, &few), (1000, &whole)] {
        counts.write(&gpu().queue, 1, &[count]).unwrap();
        assert_eq!(draw(&device).differences(expected, 0.0), 0);
    }
}

#[test]
fn a_compute_shader_imports_the_record() {
    let shader = "#import drift_lit::records::Particle
        @group(0) @binding(0) var<storage, read_write> all: array<Particle>;
        @compute @workgroup_size(1) fn main() { all[0].position += all[0].velocity; }";
    let files = [("fly.wgsl".into(), shader.into())];
    let output = crate::library::downstream("[shaders.fly]\nsource = 'fly.wgsl'", &files);
    assert!(output.rust().contains("`drift_lit::records::Particle` is not the record"));
}

#[test]
fn warmed_particles_are_never_skipped_and_cold_ones_are_counted() {
    let stage = Stage::open(wgpu::Backends::NOOP, wgpu::Limits::default());
    let (mut set, output) = (Set::on(stage), stage.target(stage.format));
    let smoke = pool_of(stage, &ParticleOptions::default(), &[Particle::default()]);
    stage.context.compiler().begin_frame();
    set.renderer.warm(&mut set.scene, &dark().into()).unwrap().wait();
    let all = [&smoke];
    let shot = Shot::from(dark()).with_particles(&all);
    assert_eq!(set.renderer.draw(&mut set.scene, &shot, &output).unwrap().skipped, 1);

    set.renderer = Renderer::new(&stage.context, [SIZE; 2], stage.format).unwrap();
    set.renderer.warm(&mut set.scene, &shot).unwrap().wait();
    assert_eq!(set.renderer.draw(&mut set.scene, &shot, &output).unwrap().skipped, 0);
}

#[test]
fn bad_data_is_named() {
    let (context, fine) = (&stage().context, ParticleOptions::default);
    assert_refuses(Particles::new(context, 0, &fine()), &["`room`", "is 0"]);
    assert_refuses(Particles::new(context, u32::MAX, &fine()), &["`room`", "the device allows"]);
    let destroyed = white(stage());
    destroyed.destroy();
    for (options, name) in [
        (fine().with_flipbook([4, 0]), "`options.flipbook[1]`"),
        (fine().with_flipbook([4, 4]), "needs an `options.map`"),
        (fine().with_alpha_mode(AlphaMode::Opaque), "`options.alpha_mode` is `Opaque`"),
        (fine().with_fade_in(2.0), "`options.fade_in`"),
        (fine().with_fade_out(f32::NAN), "`options.fade_out`"),
        (fine().with_near_fade(1.0..1.0), "`options.near_fade`"),
        (fine().with_softness(-1.0), "`options.softness`"),
        (fine().with_map(&destroyed), "`options.map`"),
    ] {
        assert_refuses(Particles::new(context, 1, &options), &[name]);
    }

    let (mut particles, good) = (Particles::new(context, 1, &fine()).unwrap(), Particle::default());
    assert_refuses(particles.set_count(1), &["are a pool"]);
    let pool = particles.pool().unwrap();
    for (particle, name) in [
        (Particle { position: Vec3::NAN, ..good }, "`particle.position`"),
        (Particle { lifetime: 0.0, ..good }, "`particle.lifetime`"),
        (Particle { color: Vec4::splat(2.0), ..good }, "`particle.color.w`"),
    ] {
        assert_refuses(pool.emit(particle), &[name]);
    }
    assert_refuses(pool.advance(-1.0, Vec3::ZERO), &["`seconds`"]);
    assert_refuses(pool.advance(1.0, Vec3::INFINITY), &["`acceleration`"]);

    let on_device = |bytes, usage| {
        Particles::on_device(context, &buffer(stage(), &vec![0; bytes], usage), &fine())
    };
    assert_refuses(on_device(64, BufferUsages::STORAGE), &["`records`", "`VERTEX`"]);
    assert_refuses(on_device(100, BufferUsages::VERTEX), &["`records`", "100 bytes"]);
    let mut device = on_device(64, BufferUsages::VERTEX).unwrap();
    assert_refuses(device.pool(), &["have no pool"]);
    let count = |usage| buffer(stage(), &[0; 8], usage);
    assert_refuses(device.set_indirect_count(&count(BufferUsages::STORAGE), 0), &["`COPY_SRC`"]);
    for offset in [2, 8, u64::MAX - 3] {
        let refused = device.set_indirect_count(&count(BufferUsages::COPY_SRC), offset);
        assert_refuses(refused, &["`offset`", "8 bytes"]);
    }
}

#[test]
fn the_pages_snippets_run() -> Result<(), Error> {
    let Set { mut scene, mut renderer, .. } = Set::new();
    let (context, device) = (stage().context.clone(), &gpu().device);
    let (camera, seconds, output) = (Camera::default(), 0.1, stage().target(stage().format));

    let options = ParticleOptions::default().with_softness(0.5);
    let mut smoke = Particles::new(&context, 1000, &options)?;

    // Each frame.
    let pool = smoke.pool()?;
    pool.emit(Particle { velocity: Vec3::Y, lifetime: 4.0, growth: 0.3, ..Particle::default() })?;
    pool.advance(seconds, Vec3::X * 0.2)?;
    renderer.draw(&mut scene, &Shot::new(camera).with_particles(&[&smoke]), &output)?;

    let drawable = BufferOptions::new(device).with_usage(wgpu::BufferUsages::VERTEX);
    let records = StorageBuffer::<[Particle]>::zeroed(drawable, 100_000)?;
    let count = StorageBuffer::new(device, &0u32)?;
    let glowing = options.with_alpha_mode(AlphaMode::Add);
    let mut sparks = Particles::on_device(&context, records.raw(), &glowing)?;
    sparks.set_indirect_count(count.raw(), 0)?;

    let (mut view, mut encoder) =
        (stage().view(), device.create_command_encoder(&Default::default()));
    view.update(&mut encoder, &Frame { camera, ..Frame::default() }.linear())?;
    assert!(sparks.draw(&mut encoder, renderer.target(), &view)?);
    context.queue().submit([encoder.finish()]);
    let page = include_str!("../../docs/lit/particles.md");
    assert_snippets_are_in(page, &[include_str!("particles.rs")]);
    Ok(())
}
