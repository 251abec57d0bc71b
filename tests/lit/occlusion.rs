//! Shadows in the light volume's bake.

use crate::scene::set::assert_refuses;
use crate::stage::*;
use drift_lit::*;
use drift_types::glam::{Vec3, vec3};

/// Straight above a sample of the grid, which the middle of `CENTER_PIXEL` sees.
const LIGHT: PointLight = PointLight {
    position: vec3(HALF / SIZE as f32, 2.0, HALF / SIZE as f32),
    range: 3.0,
    color: Vec3::splat(9.0),
    falloff: Falloff::Smooth,
};
const CENTER_PIXEL: usize = (SIZE / 2 * SIZE + SIZE / 2) as usize;
/// The eye is beyond the fade, so only baked light is seen.
const FAR: LightVolumeDescriptor<'_> =
    LightVolumeDescriptor { lights: &[LIGHT], spacing: 0.5, fade: 1.0..2.0 };

fn floor_under(volume: Result<LightVolume, Error>) -> Picture {
    stage().draw(&Frame { light_volume: Some(&volume.unwrap()), ..dark() }, &stage().floor(matt()))
}

fn occluded(radius: f32, distance: impl FnMut(Vec3) -> f32) -> Picture {
    floor_under(LightVolume::bake_occluded(&stage().context, &FAR, radius, distance))
}

/// The distance to a level slab at a height of 1 m, which ends where x is `edge`.
fn ledge(edge: f32, thickness: f32) -> impl Fn(Vec3) -> f32 {
    move |at| vec3((edge - at.x).max(0.0), at.y - 1.0, 0.0).length() - thickness / 2.0
}

#[test]
fn a_wall_gives_0_and_passing_5_cm_from_a_solid_halfway_gives_half() {
    let open = floor_under(LightVolume::bake(&stage().context, &FAR, |_| false));
    assert!((open.pixels[CENTER_PIXEL].x - 1.0).abs() < 0.01);
    assert_eq!(occluded(0.2, |_| f32::INFINITY).differences(&open, 0.0), 0);
    for radius in [0.0, 0.2] {
        occluded(radius, ledge(-100.0, 0.01)).assert_flat(Vec3::ZERO);
    }
    for (gap, radius, share) in
        [(0.05, 0.2, 0.5), (0.025, 0.2, 0.25), (0.2, 0.2, 1.0), (0.05, 0.0, 1.0)]
    {
        let picture = occluded(radius, ledge(LIGHT.position.x + gap + 0.005, 0.01));
        let seen = picture.pixels[CENTER_PIXEL].x / open.pixels[CENTER_PIXEL].x;
        assert!((seen - share).abs() < 0.01, "{seen} at {gap} m, with a radius of {radius}");
    }
}

#[test]
fn the_edge_of_a_shadow_sheds_no_light_on_what_faces_away() {
    // The light is below the floor, with the ledge between them.
    let lights = &[PointLight { position: Vec3::NEG_Y * 2.0, ..LIGHT }];
    let (below, ledge) = (LightVolumeDescriptor { lights, ..FAR }, ledge(0.0, 0.1));
    let volume = LightVolume::bake_occluded(&stage().context, &below, 0.2, |at| ledge(-at));
    floor_under(volume).assert_floor(0.01, |_| Vec3::ZERO);
}

#[test]
fn a_sample_at_a_negative_distance_darkens_nothing() {
    // The floor is between a valid sample and one in the ground.
    let lights = &[PointLight { position: LIGHT.position + Vec3::Y * 0.25, ..LIGHT }];
    let (context, raised) = (&stage().context, LightVolumeDescriptor { lights, ..FAR });
    let open = floor_under(LightVolume::bake(context, &raised, |at| at.y < 0.0));
    let shadowed = floor_under(LightVolume::bake_occluded(context, &raised, 0.2, |at| at.y));
    assert!(open.mean().x > 0.2);
    assert_eq!(shadowed.differences(&open, 0.0), 0);
}

#[test]
fn the_exact_lights_near_the_eye_stay_unshadowed() {
    let near = LightVolumeDescriptor { fade: 20.0..30.0, ..FAR };
    let walled =
        floor_under(LightVolume::bake_occluded(&stage().context, &near, 0.2, ledge(-100.0, 0.1)));
    let exact = stage().draw(&Frame { point_lights: &[LIGHT], ..dark() }, &stage().floor(matt()));
    assert!(exact.mean().x > 0.1);
    assert_eq!(walled.differences(&exact, 1e-5), 0);
}

#[test]
fn a_march_is_bounded_and_nan_is_an_error() {
    let (context, coarse) = (&stage().context, LightVolumeDescriptor { spacing: 2.0, ..FAR });
    let (mut samples, mut calls) = (0, 0);
    let count_sample = |_| {
        samples += 1;
        false
    };
    LightVolume::bake(context, &coarse, count_sample).unwrap();
    let creeping = |_| {
        calls += 1;
        f32::MIN_POSITIVE
    };
    LightVolume::bake_occluded(context, &coarse, 0.2, creeping).unwrap();
    assert!(calls > 1024 && calls <= samples * 1024, "{calls} calls for {samples} samples");

    // No sample is at this height, so a march finds it.
    let hole = |at: Vec3| if (at.y - 1.5).abs() < 0.1 { f32::NAN } else { 0.01 };
    assert_refuses(
        LightVolume::bake_occluded(context, &coarse, 0.2, hole),
        &["`distance` gives NaN at ["],
    );
    for radius in [-1.0, f32::NAN] {
        assert_refuses(
            LightVolume::bake_occluded(context, &coarse, radius, |_| 1.0),
            &["`source_radius`"],
        );
    }
}
