//! Which meshes cast shadows, and when those are drawn again.

use super::set::*;
use crate::stage::*;
use drift_lit::scene::*;
use drift_lit::*;
use drift_types::glam::{Vec3, vec3};
use std::f32::consts::FRAC_1_SQRT_2;

const STILL: Sphere = Sphere { center: Vec3::ZERO, radius: 4.0 };
const MAP: SunShadows = SunShadows::Map { still: STILL, moving: None };
const LIT: Vec3 = Vec3::splat(FRAC_1_SQRT_2);

/// What is 1 m above the origin shades the floor 1 m along -x.
fn evening(shadows: SunShadows) -> Frame<'static> {
    let frame = sunlit(vec3(1.0, 1.0, 0.0));
    Frame { sun: Sun { shadows, ..frame.sun }, ..frame }
}

fn floor_and_cube(layer: Option<ShadowLayer>) -> (Set, Node) {
    let mut set = Set::new();
    set.add_sheet(0.0, &set.white());
    let cube = set.add_cube(Transform::at(Vec3::Y).with_scale(Vec3::splat(0.5)), &set.white());
    set.change(cube, |options| options.with_shadow(layer));
    (set, cube)
}

#[test]
fn a_mesh_casts_if_it_is_set_to_and_is_under_the_scenes_mask() {
    let (mut set, cube) = floor_and_cube(None);
    let shade = |set: &mut Set| set.seen(Shot::from(evening(MAP)).with_layers(1), -1.0, 0.0);
    assert_near(shade(&mut set), LIT);
    set.change(cube, |options| options.with_shadow(ShadowLayer::Still).with_layers(2));
    assert_near(shade(&mut set), LIT);
    set.scene.set_layers(3);
    assert_near(shade(&mut set), Vec3::ZERO);
    set.change(cube, |options| options.with_shadow(None));
    assert_near(shade(&mut set), LIT);
}

#[test]
fn the_still_layer_is_drawn_only_when_a_still_caster_changes() {
    let (mut set, cube) = floor_and_cube(Some(ShadowLayer::Still));
    let [bird, out_of_sight] =
        [vec3(0.0, 1.0, 1.5), Vec3::Z * 50.0].map(|at| set.add_cube(at, &set.white()));
    [bird, out_of_sight]
        .into_iter()
        .for_each(|node| set.change(node, |o| o.with_shadow(ShadowLayer::Moving)));
    assert_eq!([(); 2].map(|()| set.draw(evening(MAP)).1.shadow_draws), [2, 1]);
    // More changes than the scene keeps.
    for step in 0..600 {
        set.scene.set_transform(bird, vec3(step as f32 / 1e4, 1.0, 1.5)).unwrap();
        set.scene.update().unwrap();
    }
    assert_eq!(set.draw(evening(MAP)).1.shadow_draws, 1);

    set.scene
        .set_transform(cube, Transform::at(vec3(0.0, 1.0, -1.0)).with_scale(Vec3::splat(0.5)))
        .unwrap();
    let (picture, drawn) = set.draw(evening(MAP));
    assert_eq!((drawn.shadow_draws, picture.near(-1.0, -1.0)), (2, Vec3::ZERO));
    assert_near(picture.near(-1.0, 0.0), LIT);
    set.scene.remove(cube).unwrap();
    assert_near(set.seen(evening(MAP), -1.0, -1.0), LIT);
}

#[test]
fn an_instance_that_the_camera_culls_still_casts() {
    let mut set = Set::new();
    set.add_sheet(0.0, &set.white());
    let crowd = set.scene.add_crowd(None, &set.cube, &set.white(), None).unwrap();
    set.change(crowd, |options| {
        options.with_shadow(ShadowLayer::Still).with_instance_culling(true)
    });
    let [_, beside] =
        [vec3(-1.0, 0.5, -1.5), vec3(2.6, 2.0, 1.0)].map(|at| set.add_instance(crowd, at));
    let (picture, drawn) = set.draw(evening(MAP));
    assert_eq!((drawn.instances, picture.near(0.6, 1.0)), (2, Vec3::ZERO));
    set.scene.set_visible(beside, false).unwrap();
    assert_near(set.seen(evening(MAP), 0.6, 1.0), LIT);
}

#[test]
fn a_tile_is_drawn_again_when_a_caster_that_it_sees_changes() {
    let (mut set, cube) = floor_and_cube(Some(ShadowLayer::Moving));
    let far = set.add_cube(Vec3::Z * 50.0, &set.white());
    set.change(far, |options| options.with_shadow(ShadowLayer::Moving));
    let lamp = PointLight {
        position: vec3(2.0, 3.0, 0.0),
        color: Vec3::splat(20.0),
        ..PointLight::default()
    };
    let spot = LocalLight::spot(lamp, vec3(-1.0, -1.0, 0.0), 0.5, 0.6).with_shadow(true);
    set.scene.add_light(None, Light::Local(spot)).unwrap();
    let (picture, drawn) = set.draw(dark());
    assert_eq!((drawn.shadow_draws, picture.near(-1.0, 0.0)), (1, Vec3::ZERO));

    set.scene.set_transform(far, Vec3::Z * 51.0).unwrap();
    assert_eq!(set.draw(dark()).1.shadow_draws, 0);
    set.scene.set_visible(cube, false).unwrap();
    assert!(set.seen(dark(), -1.0, 0.0).x > 0.5);
}

#[test]
fn virtual_pages_follow_a_still_caster() {
    let (mut set, cube) = floor_and_cube(Some(ShadowLayer::Still));
    let shadows = SunShadows::Virtual { settings: Default::default(), still: STILL, moving: None };
    let settled = |set: &mut Set| {
        (0..8).for_each(|_| drop(set.draw(evening(shadows))));
        set.draw(evening(shadows))
    };
    let (picture, drawn) = settled(&mut set);
    assert_eq!((drawn.shadow_draws, picture.near(-1.0, 0.0)), (0, Vec3::ZERO));
    set.scene
        .set_transform(cube, Transform::at(vec3(0.0, 1.0, 1.0)).with_scale(Vec3::splat(0.5)))
        .unwrap();
    let picture = settled(&mut set).0;
    assert_eq!(picture.near(-1.0, 1.0), Vec3::ZERO);
    assert_near(picture.near(-1.0, 0.0), LIT);
}

#[test]
fn what_is_seen_through_glass_has_the_virtual_pages_that_it_has_without() {
    let shadows = SunShadows::Virtual { settings: Default::default(), still: STILL, moving: None };
    let [bare, glazed] = [false, true].map(|has_pane| {
        let mut set = floor_and_cube(Some(ShadowLayer::Still)).0;
        let unseen = Substance::Glass(Glass::default().with_index(1.0));
        let pane = set.add_sheet(8.0, &set.made_of(unseen, matt()));
        set.scene.set_visible(pane, has_pane).unwrap();
        (0..8).for_each(|_| drop(set.draw(evening(shadows))));
        set.draw(evening(shadows)).0
    });
    assert_eq!((glazed.near(-1.0, 0.0), glazed.differences(&bare, 0.02)), (Vec3::ZERO, 0));
}

#[test]
fn an_object_outside_the_scene_casts_through_the_shot() {
    let (mut set, _) = floor_and_cube(None);
    let mut rock =
        Object::new(&stage().context, &stage().mesh(&tile(Vec3::Y, 0.3)), &set.white()).unwrap();
    let shade = |set: &mut Set, rock: &Object| {
        set.seen(Shot::from(evening(MAP)).with_casters(&[(rock, ShadowLayer::Still)]), -1.0, 0.0)
    };
    assert_near(shade(&mut set, &rock), Vec3::ZERO);
    rock.set_transform(drift_types::glam::Affine3A::from_translation(Vec3::Z)).unwrap();
    set.scene.mark_shadows_stale();
    assert_near(shade(&mut set, &rock), LIT);
}

#[cfg(target_os = "linux")]
#[test]
fn gl_draws_a_scene_under_msaa_with_the_ordinary_map() {
    let gl = crate::support::Gpu::open(wgpu::Backends::GL, wgpu::Limits::downlevel_defaults());
    let mut set = Set::on(Box::leak(Box::new(Stage::new(Box::leak(Box::new(gl))))));
    set.renderer = Renderer::new(&set.stage.context, [SIZE; 2], set.stage.format).unwrap();
    set.add_sheet(0.0, &set.white());
    let crowd = set.scene.add_crowd(None, &set.cube, &set.white(), None).unwrap();
    set.change(crowd, |options| {
        options.with_shadow(ShadowLayer::Still).with_instance_culling(true)
    });
    set.add_instance(crowd, Transform::at(Vec3::Y).with_scale(Vec3::splat(0.5)));
    let shadows = SunShadows::Virtual { settings: Default::default(), still: STILL, moving: None };
    let picture = set.draw(evening(shadows)).0;
    assert_eq!(picture.near(-1.0, 0.0), Vec3::ZERO);
    assert!(picture.near(-1.0, 1.5).abs_diff_eq(LIT, 0.01));
}
