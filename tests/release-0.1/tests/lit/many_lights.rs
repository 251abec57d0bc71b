//! Clustered lights and the light volume.

use crate::lights::{falloff, from_point};
use crate::stage::*;
use drift_lit::records::{FROXELS, Froxel, LIGHTS_PER_FROXEL};
use drift_lit::*;
use drift_runtime::Policy;
use drift_types::GpuType;
use drift_types::glam::camera::rh::proj::directx::perspective_infinite_reverse;
use drift_types::glam::{Vec3, vec3};

fn scattered(seed: u64, count: usize, spread: Vec3, range: f32) -> Vec<PointLight> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut light = || PointLight {
        position: spread * vec3(2.0 * rng.f32() - 1.0, rng.f32() + 0.1, 2.0 * rng.f32() - 1.0),
        range: range * (0.5 + rng.f32()),
        color: vec3(rng.f32(), rng.f32(), rng.f32()),
        falloff: if rng.bool() { Falloff::Smooth } else { Falloff::InverseSquare },
    };
    (0..count).map(|_| light()).collect()
}

#[test]
fn clusters_draw_what_the_plain_loop_draws() {
    let floor = stage().object(&tile(Vec3::ZERO, 30.0), MaterialDescriptor::default());
    let lights = scattered(1, 250, vec3(12.0, 0.8, 12.0), 1.6);
    let perspective = Camera::look_at(vec3(1.0, 2.5, 9.0), vec3(0.0, 0.0, 3.0), 1.1, 1.5);
    for camera in [perspective, camera_from(vec3(0.3, 1.0, 0.5))] {
        let frame = Frame { camera, point_lights: &lights, ..dark() };
        let plain = stage().draw(&frame, &floor);
        assert!(plain.mean().x > 0.02);
        // The second leaves much of the floor before the first slice and beyond the last.
        for depths in [0.5..60.0, 6.0..10.0] {
            let clustered =
                stage().draw(&Frame { cluster_depths: Some(depths), ..frame.clone() }, &floor);
            assert_eq!(clustered.differences(&plain, 1e-5), 0);
        }
    }
}

#[test]
fn clusters_hold_more_lights_than_the_plain_loop_as_their_buffer_grows() {
    let (floor, mut view) = (stage().floor(matt()), stage().view());
    for count in [0, 3, 700] {
        let lights = scattered(2, count, vec3(2.0, 0.1, 2.0), 0.2);
        let frame = Frame { point_lights: &lights, cluster_depths: Some(5.0..15.0), ..dark() };
        let picture =
            stage().draw_with(&mut view, &frame, &[(&floor, None)], |key| key, Policy::Wait);
        picture
            .assert_floor(2e-3, |point| lights.iter().map(|light| from_point(light, point)).sum());
    }
}

#[test]
fn a_full_froxel_keeps_the_lights_nearest_its_centre_in_index_order() {
    let lights = scattered(3, 120, Vec3::splat(6.0), 1000.0);
    let view_from_world =
        Camera::look_at(vec3(0.0, 3.0, 8.0), Vec3::Y * 3.0, 1.0, 1.0).view_from_world;
    let camera =
        Camera { view_from_world, clip_from_view: perspective_infinite_reverse(1.0, 2.0, 0.1) };
    let mut view = stage().view();
    let frame = Frame { camera, point_lights: &lights, cluster_depths: Some(1.0..16.0), ..dark() };
    stage().draw_with(&mut view, &frame, &[], |key| key, Policy::Wait);

    let froxels =
        Vec::<Froxel>::from_bytes(&stage().gpu.read_buffer(view.froxels().unwrap())).unwrap();
    assert_eq!((FROXELS, LIGHTS_PER_FROXEL, froxels.len()), ([16, 9, 24], 76, 16 * 9 * 24));
    for (index, froxel) in (0u16..).zip(&froxels) {
        let share = (Vec3::from([index % 16, index / 16 % 9, index / 144].map(f32::from)) + 0.5)
            / vec3(16.0, 9.0, 24.0);
        let ray = vec3(
            (2.0 * share.x - 1.0) * 2.0 * 0.5f32.tan(),
            (2.0 * share.y - 1.0) * 0.5f32.tan(),
            -1.0,
        );
        let center = vec3(0.0, 3.0, 8.0) + ray * 16f32.powf(share.z);
        assert!(froxel.count == 76 && froxel.lights.is_sorted_by(|a, b| a < b));
        let (kept, dropped): (Vec<_>, Vec<_>) =
            (0..120).partition(|light| froxel.lights.contains(light));
        let metres = |light: u32| lights[light as usize].position.distance(center);
        let farthest_kept = kept.into_iter().map(metres).fold(0.0, f32::max);
        assert!(
            dropped.into_iter().all(|light| metres(light) > farthest_kept - 1e-3),
            "froxel {index}"
        );
    }
}

const LAMPS: [PointLight; 2] = [
    PointLight {
        position: vec3(-1.5, 2.0, 0.5),
        range: 6.0,
        color: vec3(1.0, 0.6, 0.2),
        falloff: Falloff::Smooth,
    },
    PointLight {
        position: vec3(2.0, 2.5, -1.0),
        range: 5.0,
        color: vec3(1.0, 2.0, 4.0),
        falloff: Falloff::InverseSquare,
    },
];

fn baked(point: Vec3) -> Vec3 {
    let arriving = LAMPS.map(|lamp| {
        (
            lamp.color * falloff(&lamp, lamp.position.distance(point)),
            (lamp.position - point).normalize(),
        )
    });
    let brightness = |color: Vec3| color.dot(vec3(0.2126, 0.7152, 0.0722));
    let light: Vec3 = arriving.iter().map(|(color, _)| color).sum();
    let direction = arriving.iter().map(|&(color, from)| brightness(color) * from).sum::<Vec3>()
        / brightness(light);
    light * (direction.y.max(0.0) + (1.0 - direction.length()) / 4.0)
}

fn bake(fade: std::ops::Range<f32>, is_solid: fn(Vec3) -> bool) -> LightVolume {
    LightVolume::bake(
        &stage().context,
        &LightVolumeDescriptor { lights: &LAMPS, spacing: 0.27, fade },
        is_solid,
    )
    .unwrap()
}

#[test]
fn the_volume_takes_over_from_its_lights_and_counts_none_twice() {
    let torch = [PointLight {
        position: Vec3::Y,
        range: 3.0,
        color: Vec3::X * 0.3,
        falloff: Falloff::Smooth,
    }];
    let (floor, mut view) = (stage().floor(matt()), stage().view());
    // The floor is from 10 to 10.4 m from the eye.
    for (fade, cluster_depths) in
        [(20.0..30.0, None), (1.0..2.0, None), (10.05..10.3, None), (10.05..10.3, Some(5.0..15.0))]
    {
        let volume = bake(fade.clone(), |_| false);
        let frame =
            Frame { point_lights: &torch, light_volume: Some(&volume), cluster_depths, ..dark() };
        stage()
            .draw_with(&mut view, &frame, &[(&floor, None)], |key| key, Policy::Wait)
            .assert_floor(8e-3, |point| {
                let t = ((point.distance(Vec3::Y * 10.0) - fade.start) / (fade.end - fade.start))
                    .clamp(0.0, 1.0);
                let exact: Vec3 = LAMPS.iter().map(|lamp| from_point(lamp, point)).sum();
                from_point(&torch[0], point) + exact.lerp(baked(point), t * t * (3.0 - 2.0 * t))
            });
    }
}

#[test]
fn samples_inside_solids_darken_nothing_and_a_solid_is_dark() {
    let volume = bake(1.0..2.0, |at| at.y < 0.0 || at.x > 1.0);
    let picture =
        stage().draw(&Frame { light_volume: Some(&volume), ..dark() }, &stage().floor(matt()));
    // The valid samples are those of the first level above the floor.
    let lift = (LAMPS[0].position.y - LAMPS[0].range).rem_euclid(0.27);
    picture.assert_on_plane(Vec3::Y, 8e-3, |point| match point.x {
        ..0.7 => Some(baked(point.with_y(lift))),
        1.3.. => Some(Vec3::ZERO),
        _ => None,
    });
}
