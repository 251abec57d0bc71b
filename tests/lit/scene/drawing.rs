//! Layers, order, culling, sprites, lights and the stages of a frame.

use super::set::*;
use crate::stage::*;
use crate::support::gpu;
use drift_lit::scene::*;
use drift_lit::*;
use drift_types::glam::{Quat, Vec3, vec3};
use std::f32::consts::FRAC_PI_2;

#[test]
fn a_view_draws_the_meshes_whose_mask_meets_its_own() {
    let mut set = Set::new();
    let parent = set.add_cube(Vec3::X * 100.0, &set.unlit(Vec3::X));
    let child = set.add_sheet(0.0, &set.unlit(Vec3::Y));
    set.scene
        .set_parent(child, parent)
        .and(set.scene.set_transform(parent, Vec3::Y * -5.0))
        .unwrap();
    set.change(parent, |options| options.with_layers(2));
    let seen = |set: &mut Set, layers| set.seen(Shot::from(dark()).with_layers(layers), 0.0, 0.0);
    assert_eq!(
        [Some(3), Some(1), None].map(|mask| seen(&mut set, mask)),
        [Vec3::X, Vec3::Y, Vec3::Y]
    );
    set.scene.set_layers(2);
    assert_eq!(seen(&mut set, None), Vec3::X);
}

#[test]
fn the_blended_follow_the_opaque_by_order_and_then_from_far_to_near() {
    let mut set = Set::new();
    let near = set.add_sheet(2.0, &set.tinted_glass(Vec3::X));
    let far = set.add_sheet(1.0, &set.tinted_glass(Vec3::Y));
    let ground = set.add_sheet(0.0, &set.unlit(Vec3::Z));
    set.change(ground, |options| options.with_order(9));
    [near, far].into_iter().for_each(|node| set.change(node, |options| options.with_order(-5)));
    assert_near(set.seen(dark(), 0.0, 0.0), vec3(0.5, 0.25, 0.25));
    set.change(far, |options| options.with_order(-4));
    assert_near(set.seen(dark(), 0.0, 0.0), vec3(0.25, 0.5, 0.25));
}

#[test]
fn swapping_a_shape_or_a_material_keeps_the_place() {
    let mut set = Set::new();
    // At one depth, the first that is drawn stays.
    let [gone, first, second] =
        [Vec3::ONE, Vec3::X, Vec3::Y].map(|color| set.add_sheet(0.0, &set.unlit(color)));
    set.scene.remove(gone).unwrap();
    assert_eq!(set.seen(dark(), 0.0, 0.0), Vec3::X);
    set.scene.set_material(first, &set.unlit(Vec3::Z)).unwrap();
    set.scene.set_shape(first, &Shape::quad(&stage().context).unwrap()).unwrap();
    assert_eq!(set.seen(dark(), 0.0, 0.0), Vec3::Z);
    set.change(second, |options| options.with_order(-1));
    assert_eq!(set.seen(dark(), 0.0, 0.0), Vec3::Y);
}

#[test]
fn a_view_culls_by_the_box_and_its_margin() {
    let mut set = Set::new();
    let frame =
        Frame { camera: Camera::look_at(Vec3::ZERO, Vec3::NEG_Z, FRAC_PI_2, 1.0), ..dark() };
    let cube = set.add_cube(vec3(11.5, 0.0, -10.0), &set.unlit(Vec3::ONE));
    let crowd = set.scene.add_crowd(None, &set.cube, &set.unlit(Vec3::ONE), None).unwrap();
    let instance = set.add_instance(crowd, Vec3::Z * 10.0);
    let counts = |set: &mut Set| {
        let drawn = set.draw(frame.clone()).1;
        (drawn.draws, drawn.culled)
    };
    assert_eq!(counts(&mut set), (0, 2));
    set.change(cube, |options| options.with_margin(0.5));
    assert_eq!(counts(&mut set), (1, 1));
    set.change(cube, |options| options.with_margin(0.0).with_culling(false));
    set.scene.set_transform(instance, Vec3::Z * -10.0).unwrap();
    assert_eq!(counts(&mut set), (2, 0));
    set.change(crowd, |options| options.with_bounds(Bounds::around(Vec3::Z * 10.0, Vec3::ONE)));
    assert_eq!(counts(&mut set), (1, 1));
    set.change(crowd, |options| options.with_bounds(None));
    assert_eq!(counts(&mut set), (2, 0));
    assert_refuses(
        set.scene.set_options(cube, MeshOptions::default().with_margin(-1.0)),
        &["options.margin"],
    );
}

#[test]
fn instance_culling_draws_only_the_survivors_to_the_same_pixels() {
    let mut set = Set::new();
    let crowd = set.scene.add_crowd(None, &set.cube, &set.unlit(Vec3::ONE), None).unwrap();
    for at in 0..10_000 {
        let place = vec3((at % 100) as f32 - 49.5, 0.0, (at / 100) as f32 - 49.5) * 0.4;
        let instance = set.add_instance(crowd, Transform::at(place).with_scale(Vec3::splat(0.3)));
        let tint = vec3((at % 7) as f32, (at % 11) as f32, 1.0) / 10.0;
        set.scene.set_style(instance, &Style { tint, ..Style::default() }).unwrap();
    }
    let (all, drawn) = set.draw(dark());
    assert_eq!(drawn.instances, 10_000);
    set.change(crowd, |options| options.with_instance_culling(true));
    let (few, drawn) = set.draw(dark());
    assert_eq!((drawn.instances, few.differences(&all, 0.0)), (100, 0));
    assert!(few.count(|pixel| pixel.z > 0.0) > 1000);

    set.scene.set_material(crowd, &set.tinted_glass(Vec3::ONE)).unwrap();
    assert_eq!(set.draw(dark()).1.instances, 10_000);
}

#[test]
fn a_sprite_faces_each_camera_and_ignores_its_rotation() {
    let mut set = Set::new();
    let sprite = set.scene.add_sprite(None, &set.unlit(Vec3::ONE)).unwrap();
    assert_near(
        set.scene.bounds(sprite).unwrap().max,
        Vec3::splat(std::f32::consts::FRAC_1_SQRT_2),
    );
    let turned = Transform::IDENTITY
        .with_rotation(Quat::from_rotation_z(0.7))
        .with_scale(vec3(2.0, 1.0, 9.0));
    set.scene.set_transform(sprite, turned).unwrap();
    set.scene.set_style(sprite, &Style { tint: Vec3::X, ..Style::default() }).unwrap();
    for from in [Vec3::Y, Vec3::X, vec3(-1.0, -2.0, 0.5)] {
        let picture = set.draw(Frame { camera: camera_from(from), ..dark() }).0;
        for (at, pixel) in picture.pixels.iter().enumerate() {
            let is_inside = (16..48).contains(&(at % 64)) && (24..40).contains(&(at / 64));
            assert_eq!(
                pixel.truncate(),
                if is_inside { Vec3::X } else { Vec3::ZERO },
                "from {from}, at {at}"
            );
        }
    }
    let casting = MeshOptions::default().with_shadow(ShadowLayer::Moving);
    assert_refuses(
        set.scene.set_options(sprite, casting),
        &["sprites and record meshes cast no shadow"],
    );
}

#[test]
fn many_sprites_outgrow_the_buffer_that_they_are_packed_in() {
    let mut set = Set::new();
    let white = set.unlit(Vec3::ONE);
    for at in 0..256 {
        let sprite = set.scene.add_sprite(None, &white).unwrap();
        let place = vec3((at % 16) as f32 - 7.5, 0.0, (at / 16) as f32 - 7.5) / 4.0;
        set.scene
            .set_transform(sprite, Transform::at(place).with_scale(Vec3::splat(0.25)))
            .unwrap();
    }
    (0..2).for_each(|_| set.draw(dark()).0.assert_flat(Vec3::ONE));
}

#[test]
fn lights_follow_their_nodes() {
    let mut set = Set::new();
    set.add_sheet(0.0, &set.white());
    let lamp = PointLight { range: 100.0, color: Vec3::X * 2.0, ..PointLight::default() };
    let down = Transform::at(Vec3::Y * 2.0).with_rotation(Quat::from_rotation_x(-FRAC_PI_2));
    let rig = set.scene.add_group(None).unwrap();
    set.scene.set_transform(rig, down).unwrap();
    for light in [
        Light::Sun(Vec3::Y * 0.25),
        Light::Sun(Vec3::Z * 0.5),
        Light::Local(LocalLight::point(lamp)),
    ] {
        set.scene.add_light(rig, light).unwrap();
    }
    assert_near(set.seen(dark(), 0.0, 0.0), vec3(0.5, 0.25, 0.5));
    set.scene.set_visible(rig, false).unwrap();
    assert_near(set.seen(dark(), 0.0, 0.0), Vec3::ZERO);

    // The far ones are older, and there is room for 64.
    let spot = Light::Local(LocalLight::spot(lamp, Vec3::NEG_Z, 0.2, 0.3));
    for at in (0..70).rev() {
        let node = set.scene.add_light(None, spot).unwrap();
        set.scene
            .set_transform(node, down.with_translation(vec3(at as f32 * 9.0, 2.0, 0.0)))
            .unwrap();
    }
    assert_near(set.seen(dark(), 0.0, 0.0), Vec3::X * 0.5);
    assert_near(set.seen(dark(), 1.5, 0.0), Vec3::ZERO);
}

#[test]
fn a_pass_of_the_users_own_goes_between_the_stages() {
    let (mut set, stage) = (Set::new(), stage());
    set.add_sheet(0.0, &set.unlit(Vec3::Z));
    set.add_sheet(2.0, &set.tinted_glass(Vec3::X));
    let own =
        Object::new(&stage.context, &stage.mesh(&tile(Vec3::Y, HALF)), &set.tinted_glass(Vec3::Y))
            .unwrap();

    let mut encoder = stage.gpu.device.create_command_encoder(&Default::default());
    let mut stages = set.renderer.begin(&mut encoder, &mut set.scene, &dark().into()).unwrap();
    let mut pass = stages.target().clear_pass(&mut encoder, wgpu::Color::BLACK);
    stages.draw_opaque(&mut pass).unwrap();
    assert!(stages.painter().draw(&mut pass, stages.view(), &own).unwrap());
    drop(pass);
    let mut pass = stages.target().pass(&mut encoder);
    stages.draw_blended(&mut pass).unwrap();
    drop(pass);
    let output = stage.target(stage.format);
    assert_eq!(stages.resolve(&mut encoder, &output).unwrap().draws, 2);
    assert_near(stage.read(encoder, output.texture())[0].truncate(), vec3(0.5, 0.25, 0.25));
}

#[test]
fn a_capture_of_a_scene_shows_on_a_screen_in_it() {
    let (mut set, stage) = (Set::new(), stage());
    let mut monitor = CaptureRenderer::new(Capture::new(&stage.context, [8, 4], 16).unwrap());
    let subject = set.add_sheet(0.0, &set.unlit(Vec3::splat(2.0)));
    set.change(subject, |options| options.with_layers(2));
    let layers = &[Layer { color: Vec3::ZERO, ..Layer::DEFAULT }];
    let glowing = MaterialDescriptor {
        layers,
        emissive: Vec3::ONE,
        emissive_map: Some(monitor.capture().map()),
        ..matt()
    };
    set.add_sheet(1.0, &stage.material(glowing));

    let mut encoder = stage.gpu.device.create_command_encoder(&Default::default());
    let drawn = monitor.draw(&mut encoder, &mut set.scene, &Shot::from(dark()).with_layers(2));
    stage.gpu.queue.submit([encoder.finish()]);
    assert_eq!(drawn.unwrap().draws, 1);
    assert_near(
        set.seen(Frame { tone_map: ToneMap::Filmic, ..dark() }, 0.0, 0.0),
        Vec3::splat(0.9149),
    );
}

#[test]
fn once_warmed_a_first_frame_skips_nothing_and_is_the_variants_picture() {
    let mut set = Set::on(Box::leak(Box::new(Stage::new(gpu()))));
    let compiler = set.stage.context.compiler();
    compiler.begin_frame();
    set.add_sheet(0.0, &set.white());
    let cube = set.add_cube(Vec3::Y, &set.tinted_glass(Vec3::X));
    set.change(cube, |options| options.with_shadow(ShadowLayer::Still));
    set.scene.set_visible(cube, false).unwrap();
    let mut frame = sunlit(vec3(1.0, 1.0, 0.0));
    frame.sun.shadows =
        SunShadows::Map { still: Sphere { center: Vec3::ZERO, radius: 4.0 }, moving: None };

    assert_eq!(set.renderer.warm(&mut set.scene, &frame.clone().into()).unwrap().wait().failed, 0);
    set.scene.set_visible(cube, true).unwrap();
    let (first, drawn) = set.draw(frame.clone());
    assert!(compiler.stats().substituted > 0 && drawn.shadow_draws == 1);
    compiler.ready().wait();
    assert_eq!(set.draw(frame).0.differences(&first, CLOSE), 0);
    assert_near(first.near(-1.0, 0.0), Vec3::ZERO);
}
