//! The three lobes of hair.

use crate::formulas::function;
use crate::pbr::studio::layer;
use crate::scene::set::*;
use crate::stage::*;
use drift_lit::*;
use drift_types::GpuStruct;
use drift_types::glam::{Quat, Vec2, Vec3, vec3, vec4};
use std::f32::consts::{PI, TAU};

#[derive(GpuStruct)]
struct HairLobes {
    reflected: Vec3,
    transmitted: Vec3,
    returned: Vec3,
}

/// The sum of the lobes, from the angles themselves.
fn twin(strand: Vec3, eye: Vec3, light: Vec3, color: f32, roughness: f32) -> f32 {
    let around = light.reject_from(strand).angle_between(eye.reject_from(strand));
    let c = ((strand.dot(eye).asin() - strand.dot(light).asin()) / 2.0).cos();
    let fresnel = |cosine: f32| 0.0465 + 0.9535 * (1.0 - cosine).powi(5);
    let lobe = |shift: f32, width: f32| {
        let offset = strand.dot(light + eye) - 0.035 * shift;
        let width = width * roughness * roughness;
        PI * (-0.5 * (offset / width).powi(2)).exp() / (width * TAU.sqrt())
    };
    let (outer, inner) = (fresnel(light.dot((light + eye).normalize())), fresnel(c / 2.0));
    let through = (-3.65 * around.cos() - 3.98).exp() * (1.0 - fresnel(c)).powi(2);
    let back = (17.0 * around.cos() - 16.78).exp() * (1.0 - inner).powi(2) * inner;
    lobe(-2.0, 1.0) * (around / 2.0).cos() * outer / 4.0
        + lobe(1.0, 0.5) * through * color.powf(0.5 / c)
        + lobe(4.0, 2.0) * back * color.powf(0.8 / c)
}

#[test]
fn across_the_strand_the_lobes_have_their_known_values() {
    let lobes =
        function("hair::hair_lobes").call((Vec3::X, Vec3::Y, Vec3::Y, Vec3::splat(0.5), 0.3));
    let HairLobes { reflected, transmitted, returned } = lobes.unwrap();
    let found = vec3(reflected.x, transmitted.y, returned.z);
    assert!(found.abs_diff_eq(vec3(0.1196, 0.0064, 0.2397), 1e-4), "{found}");
}

#[test]
fn they_follow_the_formula_in_every_direction_and_are_finite_along_the_strand() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut any = || (vec3(random.f32(), random.f32(), random.f32()) - 0.5).normalize();
    let cases = Vec::from_iter((0..2000).map(|_| (any(), any(), any(), Vec3::splat(0.4), 0.6)));
    let response = function("hair::hair_response");
    let found: Vec<Vec3> = response.call_each(cases.iter().copied()).unwrap();
    for (found, (strand, eye, light, color, roughness)) in found.into_iter().zip(cases) {
        let expected = twin(strand, eye, light, color.x, roughness);
        assert!((found.x - expected).abs() < 2e-3 * expected.max(1.0), "{found} is not {expected}");
    }
    let along = [Vec3::X, Vec3::NEG_X].map(|light| (Vec3::X, Vec3::X, light, Vec3::ZERO, 0.0));
    assert!(response.call_each(along).unwrap().into_iter().all(Vec3::is_finite));
}

#[test]
fn a_card_is_lit_along_its_strand_or_its_flow_map_and_from_behind_too() {
    let mut set = Set::new();
    let card = set.add_quads(&tile(Vec3::ZERO, HALF), &set.white());
    let leftwards = stage().map(1, |_, _| vec4(1.0, 128.0, 0.0, 0.0) / 255.0);
    let (hair, layers) = (Hair::default(), &layer(Vec3::splat(0.5), 0.3, 0.0));
    let flows = [hair, hair.with_strand(Vec2::X * 2.0), hair.with_flow_map(&leftwards)];
    for (hair, strand) in flows.into_iter().zip([Vec3::Z, Vec3::X, Vec3::NEG_X]) {
        let material = set.made_of(Substance::Hair(hair), MaterialDescriptor { layers, ..matt() });
        set.scene.set_material(card, &material).unwrap();
        for light in [Vec3::Y, vec3(0.15, 1.0, -0.1), vec3(0.05, -1.0, 0.4)].map(Vec3::normalize) {
            let expected = twin(strand, Vec3::Y, light, 0.5, 0.3);
            set.draw(sunlit(light)).0.assert_flat(Vec3::splat(expected));
        }
    }

    // A small panel far above is a light from there.
    let rotation = Quat::from_rotation_x(-PI / 2.0);
    let panels = &[AreaLight {
        position: Vec3::Y * 20.0,
        rotation,
        range: Some(99.0),
        ..AreaLight::default()
    }];
    let frame = || Frame { area_lights: panels, exposure: 300.0, ..dark() };
    let on_hair = set.seen(frame(), 0.0, 0.0).x;
    set.scene.set_material(card, &set.white()).unwrap();
    let share = on_hair / set.seen(frame(), 0.0, 0.0).x;
    assert!((share - 0.3657).abs() < 0.005, "{share}");
}
