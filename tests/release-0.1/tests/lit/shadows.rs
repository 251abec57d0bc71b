//! The sun's shadow map, against rays cast on the CPU.

use crate::stage::*;
use drift_lit::ShadowLayer::{Moving, Still};
use drift_lit::*;
use drift_runtime::Policy;
use drift_types::glam::{Vec2, Vec3, Vec3Swizzles, Vec4, vec2, vec3};

/// Low enough that casters at `HEIGHT` are out of the picture.
const SUN: Vec3 = vec3(0.8, 0.6, 0.0);
const HEIGHT: f32 = 3.3;
const WHOLE: Sphere = Sphere { center: vec3(2.0, 1.5, 0.0), radius: 6.0 };

fn frame(still: Sphere, moving: Option<Sphere>) -> Frame<'static> {
    let mut frame = sunlit(SUN);
    frame.sun.shadows = SunShadows::Map { still, moving };
    frame
}

/// Where the ray from a point of the floor to the sun reaches the casters.
fn overhead(point: Vec3) -> Vec3 {
    point + SUN * HEIGHT / SUN.y
}

/// A square whose shadow is centred on `shadow`.
fn caster(shadow: Vec2, half: f32, material: MaterialDescriptor<'_>) -> Object {
    stage().object(&tile(overhead(vec3(shadow.x, 0.0, shadow.y)), half), material)
}

/// The floor's colour, unless the point is within `blur` of a shadow's edge.
fn ray_cast(point: Vec3, blur: f32, is_shadowed: impl Fn(Vec2) -> bool) -> Option<Vec3> {
    let around =
        (0..25).map(|at| point.xz() + blur / 2.0 * vec2((at % 5 - 2) as f32, (at / 5 - 2) as f32));
    let shadowed = around.filter(|&near| is_shadowed(near)).count();
    (shadowed % 25 == 0).then(|| Vec3::splat(if shadowed == 0 { SUN.y } else { 0.0 }))
}

fn in_square(point: Vec2, center: Vec2, half: f32) -> bool {
    (point - center).abs().max_element() < half
}

#[test]
fn both_layers_cast_and_a_slope_does_not_shadow_itself() {
    let (left, right) = (vec2(-0.7, -0.5), vec2(0.5, 0.6));
    let actors = [&stage().floor(matt()), &caster(left, 0.8, matt()), &caster(right, 0.8, matt())];
    let mut frame = frame(WHOLE, None);
    frame.sun.shadow_bias = 0.001;
    let picture = stage().draw_all(
        &frame,
        &[(actors[0], Some(Still)), (actors[1], Some(Still)), (actors[2], Some(Moving))],
    );
    picture.assert_on_plane(Vec3::Y, 1e-4, |point| {
        ray_cast(point, 0.22, |at| in_square(at, left, 0.8) || in_square(at, right, 0.8))
    });
}

#[test]
fn the_visibilities_of_the_layers_multiply() {
    let (floor, square) = (stage().floor(matt()), caster(Vec2::ZERO, 1.0, matt()));
    let draw = |layers: &[ShadowLayer]| {
        let casters = layers.iter().map(|&layer| (&square, Some(layer)));
        stage().draw_all(&frame(WHOLE, None), &Vec::from_iter(casters.chain([(&floor, None)])))
    };
    let (once, twice) = (draw(&[Still]), draw(&[Still, Moving]));
    assert!(
        once.pixels.iter().filter(|pixel| (0.1..0.5).contains(&pixel.x)).count() > 30,
        "edges are soft"
    );
    for (once, twice) in once.pixels.iter().zip(&twice.pixels) {
        assert!(((once.x / SUN.y).powi(2) - twice.x / SUN.y).abs() < 1e-4);
    }
}

#[test]
fn the_moving_layer_is_read_through_its_own_matrix() {
    let (mover, rock) = (vec2(0.4, -0.6), vec2(-0.9, 1.1));
    let actors = [&stage().floor(matt()), &caster(mover, 0.5, matt()), &caster(rock, 0.7, matt())];
    let actors = [(actors[0], None), (actors[1], Some(Moving)), (actors[2], Some(Still))];
    // It holds the mover, but not the floor, which is beyond its far plane.
    let tight = Sphere { center: overhead(vec3(0.3, 0.0, -0.5)), radius: 1.0 };
    let sharp = stage().draw_all(&frame(WHOLE, Some(tight)), &actors);
    let twin = |point: Vec3| {
        let blur = if in_square(point.xz(), mover, 0.7) { 0.035 } else { 0.22 };
        ray_cast(point, blur, |at| in_square(at, mover, 0.5) || in_square(at, rock, 0.7))
    };
    sharp.assert_on_plane(Vec3::Y, 1e-4, twin);

    let soft = stage().draw_all(&frame(WHOLE, None), &actors);
    let is_wrong =
        |&(point, seen): &(Vec3, Vec3)| twin(point).is_some_and(|ray| !seen.abs_diff_eq(ray, 0.02));
    assert!(soft.on_plane(Vec3::Y).filter(is_wrong).count() > 20, "one matrix would do");
}

#[test]
fn the_moving_layer_fades_to_lit_at_its_border() {
    let (floor, roof) = (stage().floor(matt()), caster(Vec2::ZERO, 2.2, matt()));
    let tight = Sphere { center: overhead(Vec3::ZERO), radius: 1.6 };
    let picture =
        stage().draw_all(&frame(WHOLE, Some(tight)), &[(&floor, None), (&roof, Some(Moving))]);
    // Along z, which is across the light. Snapping moves the border by up to half a texel.
    picture.assert_on_plane(Vec3::Y, 0.03, |point| {
        let reach = point.z.abs() / (1.6 * 256.0 / 250.0);
        (point.x.abs() < 1.2).then(|| Vec3::splat(SUN.y * ((reach - 0.9) / 0.1).clamp(0.0, 1.0)))
    });
}

#[test]
fn a_cut_out_has_the_same_holes_in_the_picture_and_in_its_shadow() {
    let is_solid = |uv: Vec2| (uv.x.rem_euclid(1.0) < 0.5) == (uv.y.rem_euclid(1.0) < 0.25);
    let albedo = stage()
        .map(2, |slice, uv| Vec4::ONE.with_w(if is_solid(uv) == (slice == 0) { 0.6 } else { 0.4 }));
    let layer_mask = stage().map(1, |_, _| Vec4::ONE);
    let layers = [Layer::DEFAULT, Layer { repeat: 3.0, ..Layer::DEFAULT }];
    let on_mesh = MaterialDescriptor {
        layers: &layers,
        albedo_map: Some(&albedo),
        layer_mask: Some(&layer_mask),
        cutoff: Some(0.5),
        ..matt()
    };
    let in_world = MaterialDescriptor {
        layers: &[Layer { repeat: 0.3, ..Layer::DEFAULT }],
        mapping: Mapping::TRIPLANAR,
        ..on_mesh
    };

    for material in [on_mesh, in_world] {
        let is_solid_at = |on_floor: Vec2, lift: fn(Vec3) -> Vec3| {
            let point = vec3(on_floor.x, 0.0, on_floor.y);
            let uv = if material.mapping == Mapping::Mesh {
                floor_uv(point)
            } else {
                lift(point).xz() * 0.3
            };
            in_square(on_floor, Vec2::ZERO, HALF) && is_solid(uv)
        };
        let picture = stage().draw(&sunlit(SUN), &stage().floor(material));
        picture.assert_on_plane(Vec3::Y, 1e-4, |point| {
            ray_cast(point, 0.08, |at| !is_solid_at(at, |point| point))
        });

        let (floor, roof) = (stage().floor(matt()), caster(Vec2::ZERO, HALF, material));
        let picture =
            stage().draw_all(&frame(WHOLE, None), &[(&floor, None), (&roof, Some(Still))]);
        picture.assert_on_plane(Vec3::Y, 1e-4, |point| {
            ray_cast(point, 0.25, |at| is_solid_at(at, overhead))
        });
    }
}

#[test]
fn the_still_layer_is_stale_only_when_its_matrix_has_changed() {
    let mut view = stage().view();
    stage().draw_with(&mut view, &frame(WHOLE, None), &[], |key| key, Policy::Wait);
    let mut is_stale_after = |shift: f32| {
        let mut encoder = stage().gpu.device.create_command_encoder(&Default::default());
        view.update(
            &mut encoder,
            &frame(Sphere { center: WHOLE.center + Vec3::Z * shift, ..WHOLE }, None),
        )
        .unwrap();
        view.is_still_layer_stale()
    };
    assert_eq!([0.0, 0.001, 1.0, 1.0].map(&mut is_stale_after), [false, false, true, true]);
}
