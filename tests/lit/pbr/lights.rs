//! Local lights, their shadows, and many area lights.

use super::studio::*;
use crate::stage::*;
use drift_lit::*;
use drift_types::glam::{Quat, Vec3, vec2, vec3};
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

fn bulb(position: Vec3) -> PointLight {
    PointLight { position, range: 30.0, color: Vec3::splat(4.0), ..PointLight::default() }
}

fn under(lights: &[LocalLight]) -> Shot<'_> {
    shot(dark()).lit_by(Lighting::default().with_local_lights(lights))
}

fn clustered(mut shot: Shot<'_>) -> Shot<'_> {
    shot.frame.cluster_depths = Some(5.0..15.0);
    shot
}

fn panel(position: Vec3) -> AreaLight {
    let rotation = Quat::from_rotation_x(-FRAC_PI_2);
    AreaLight {
        position,
        rotation,
        radiance: Vec3::splat(8.0),
        range: Some(6.0),
        ..Default::default()
    }
}

#[test]
fn a_cone_scales_a_point_light() {
    // Over the middle of a pixel, at a height that puts another pixel at 30°.
    let below = vec3(HALF, 0.0, HALF) / SIZE as f32;
    let (light, floor) = (bulb(below + Vec3::Y * 3f32.sqrt()), stage().floor(matt()));
    let spot = under(&[LocalLight::spot(light, Vec3::NEG_Y, 0.0, FRAC_PI_4)]).of(&[&floor]);
    let point = under(&[LocalLight::point(light)]).of(&[&floor]);
    let share = |x: f32| spot.near(below.x + x, below.z).x / point.near(below.x + x, below.z).x;
    assert!((share(1.0) - 0.2944).abs() < 5e-4, "{}", share(1.0));
    assert!((share(0.0) - 1.0).abs() < CLOSE && share(1.8) == 0.0);
    let plain = stage().draw(&Frame { point_lights: &[light], ..dark() }, &floor);
    assert_eq!(point.differences(&plain, CLOSE), 0);
}

#[test]
fn sixty_four_lights_shine_the_same_with_clusters() {
    let lights = Vec::from_iter((0..64u8).map(|at| {
        let position = vec3(f32::from(at % 8) / 2.0 - 1.75, 0.3, f32::from(at / 8) / 2.0 - 1.75);
        let light = PointLight {
            range: 0.8,
            color: vec3(0.05, f32::from(at) / 640.0, 0.0),
            ..bulb(position)
        };
        LocalLight::spot(light, vec3(0.3, -1.0, 0.0), 0.5, 1.2)
    }));
    let floor = stage().floor(matt());
    let plain = under(&lights).of(&[&floor]);
    assert!(plain.near(1.75, 1.75).y > 0.5, "the last light shines");
    assert_eq!(clustered(under(&lights)).of(&[&floor]).differences(&plain, CLOSE), 0);
}

/// Asserts that a square at `center`, half a metre to each side, shadows the floor from `light` and
/// that nothing else does.
#[track_caller]
fn assert_shadow(unshadowed: &Shot<'_>, shadowed: &Shot<'_>, light: Vec3, center: Vec3) {
    let (floor, square) = (stage().floor(matt()), stage().object(&tile(center, 0.5), matt()));
    let lit = unshadowed.of(&[&floor]);
    let mut view = View::new(&stage().context, 2048).unwrap();
    let seen = shadowed.with(stage(), &mut view, &[&floor, &square], |pass, painter, view| {
        assert!(painter.draw(pass, view, &floor).unwrap());
    });
    let (mut dark, mut bright) = (0, 0);
    for ((point, seen), lit) in seen.on_plane(Vec3::Y).zip(&lit.pixels) {
        let crossing = point.lerp(light, center.y / light.y);
        let (count, expected) = match (crossing - center).abs().max_element() {
            ..0.42 => (&mut dark, 0.0),
            0.58.. => (&mut bright, lit.x),
            _ => continue,
        };
        assert!((seen.x - expected).abs() < CLOSE, "at {point}: {seen}, expected {expected}");
        *count += u32::from(lit.x > 0.01);
    }
    assert!(dark > 100 && bright > 100, "{dark} dark and {bright} bright pixels");
}

#[test]
fn spots_points_and_area_lights_cast_shadows_and_no_acne() {
    let (high, center) = (vec3(0.4, 2.5, -0.2), vec3(0.2, 1.0, 0.1));
    let spot = LocalLight::spot(bulb(high), vec3(-0.1, -1.0, 0.1), 0.6, 0.9);
    assert_shadow(&under(&[spot]), &under(&[spot.with_shadow(true)]), high, center);

    // So low that the floor is in five of its faces, and the shadow in several.
    let low = vec3(0.0, 0.9, 0.0);
    let point = LocalLight::point(bulb(low));
    for center in [vec3(0.5, 0.4, 0.5), vec3(-0.5, 0.4, -0.5)] {
        assert_shadow(&under(&[point]), &under(&[point.with_shadow(true)]), low, center);
    }

    let panels = [panel(Vec3::Y * 50.0), panel(high)];
    let lit = shot(Frame { area_lights: &panels, ..dark() });
    let shadowed = lit.clone().lit_by(Lighting::default().with_shadowed_area_lights(&[1]));
    assert_shadow(&lit, &shadowed, high, center);
}

/// How many tiles a frame draws, where `is_whole` is what each draw answers.
fn drawn_tiles(view: &mut View, lights: &[LocalLight], movers: &[Mover], is_whole: bool) -> usize {
    let mut encoder = stage().gpu.device.create_command_encoder(&Default::default());
    let lighting = Lighting::default().with_local_lights(lights);
    view.update_with(&mut encoder, &Frame { movers, ..dark() }, &lighting).unwrap();
    let mut count = 0;
    let draw = |_: &mut wgpu::RenderPass<'_>, _: &ShadowTile| {
        count += 1;
        Ok(is_whole)
    };
    view.draw_shadow_tiles(&mut encoder, draw).unwrap();
    stage().gpu.queue.submit([encoder.finish()]);
    count
}

#[test]
fn a_tile_is_kept_until_it_is_stale() {
    let spot =
        |x| LocalLight::spot(bulb(vec3(x, 3.0, 0.0)), Vec3::NEG_Y, 0.2, 0.4).with_shadow(true);
    let (point, view) =
        (LocalLight::point(bulb(Vec3::Z * 100.0)).with_shadow(true), &mut stage().view());
    assert_eq!(drawn_tiles(view, &[spot(0.0), point], &[], false), 7);
    assert_eq!(drawn_tiles(view, &[spot(0.0), point], &[], true), 7);
    assert_eq!(drawn_tiles(view, &[point, spot(0.0)], &[], true), 0);
    assert_eq!(drawn_tiles(view, &[spot(9.0), point, spot(0.0)], &[], true), 1);
    assert_eq!(drawn_tiles(view, &[spot(9.5), point, spot(0.0)], &[], true), 1);
    assert_eq!(drawn_tiles(view, &[point, spot(0.0)], &[Mover::at(Vec3::X * 5.0, 1.0)], true), 0);
    assert_eq!(drawn_tiles(view, &[point, spot(0.0)], &[Mover::at(Vec3::ZERO, 1.0)], true), 1);
    view.mark_shadow_tiles_stale();
    assert_eq!(drawn_tiles(view, &[point, spot(0.0)], &[], true), 7);
    let many = [[point; 6].as_slice(), &[spot(0.0), spot(1.0), spot(2.0)]].concat();
    assert_eq!(drawn_tiles(&mut stage().view(), &many, &[], true), 3 + 4 * 6);
}

#[test]
fn a_kept_tile_and_the_last_tile_hold_their_shadows() {
    let spot = |position| LocalLight::spot(bulb(position), Vec3::NEG_Y, 0.5, 0.6).with_shadow(true);
    let (floor, square) = (stage().floor(matt()), stage().object(&tile(Vec3::Y, 0.3), matt()));
    let alone = [spot(vec3(0.8, 2.5, 0.0))];
    let expected = under(&alone).of(&[&floor, &square]);
    assert!(expected.near(-0.6, 0.0).x == 0.0 && expected.near(0.8, 0.0).x > 0.3);
    // These shine away from the floor, and are nearer to the eye.
    let others = (0..31u8)
        .map(|at| LocalLight::spot(bulb(vec3(f32::from(at) / 31.0, 9.0, 0.0)), Vec3::Y, 0.1, 0.2));
    let all = Vec::from_iter(others.map(|light| light.with_shadow(true)).chain(alone));
    let view = &mut stage().view();
    under(&alone).on(stage(), view, &[&floor, &square]);
    assert_eq!(under(&all).on(stage(), view, &[&floor, &square]).differences(&expected, CLOSE), 0);
    assert_eq!(under(&all).of(&[&floor, &square]).differences(&expected, 0.02), 0);
    assert_eq!(under(&alone).on(stage(), view, &[&floor]).near(-0.6, 0.0).x, 0.0);
}

#[test]
fn the_two_hundredth_area_light_gives_the_pixels_that_it_gives_as_the_first() {
    let wanted = AreaLight {
        rotation: Quat::from_rotation_y(0.4) * Quat::from_rotation_x(-1.2),
        size: vec2(1.2, 0.6),
        radiance: vec3(8.0, 4.0, 2.0),
        two_sided: true,
        range: Some(3.0),
        barn_doors: Some(BarnDoors { angle: 0.5, length: 0.3 }),
        ..panel(vec3(0.2, 0.8, 0.3))
    };
    let floor = stage().floor(MaterialDescriptor::default());
    let first = stage().draw(&Frame { area_lights: &[wanted], ..dark() }, &floor);
    assert!(first.mean().x > 0.1);
    let lamps = [LocalLight::point(PointLight { color: Vec3::ZERO, ..bulb(Vec3::Y) })];
    let points = [bulb(Vec3::Y * 99.0)];
    let draw = |height: f32, has_clusters| {
        let other =
            |at| AreaLight { range: Some(1.0), ..panel(vec3(f32::from(at) / 100.0, height, 0.0)) };
        let all = Vec::from_iter((0..199u8).map(other).chain([wanted]));
        let mut shot = under(&lamps);
        shot.frame = Frame { area_lights: &all, point_lights: &points, ..dark() };
        if has_clusters { clustered(shot) } else { shot }.of(&[&floor])
    };
    // At 9 m the others are nearer to the eye, and at 90 m they are farther.
    assert_eq!(draw(9.0, true).differences(&first, 2.0 * CLOSE), 0);
    assert_eq!(draw(90.0, false).differences(&first, 2.0 * CLOSE), 0);
    assert_eq!(draw(9.0, false).mean().x, 0.0);
}

#[test]
fn doors_do_not_clip_the_back_of_a_two_sided_light() {
    let upwards =
        AreaLight { rotation: Quat::from_rotation_x(FRAC_PI_2), two_sided: true, ..panel(Vec3::Y) };
    let draw =
        |light| stage().draw(&Frame { area_lights: &[light], ..dark() }, &stage().floor(matt()));
    let barn_doors = Some(BarnDoors { angle: 0.0, length: 0.7 });
    let open = draw(upwards);
    assert_eq!(draw(AreaLight { barn_doors, ..upwards }).differences(&open, 0.0), 0);
    let front = AreaLight { barn_doors, two_sided: true, ..panel(Vec3::Y) };
    assert!(draw(front).differences(&open, 0.01) > 1000);
}
