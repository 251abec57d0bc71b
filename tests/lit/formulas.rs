//! Single functions of the library, called with no scene around them.

use crate::support::gpu;
use crate::{lights, surfaces};
use drift_lit::{Falloff, PointLight};
use drift_runtime::testing::{Build, Function, Functions};
use drift_types::GpuStruct;
use drift_types::glam::{Vec2, Vec3, Vec4, vec2, vec3};
use std::sync::LazyLock;

/// The function at `path` under `drift_lit`.
pub fn function(path: &str) -> Function<'static> {
    static LIBRARY: LazyLock<Functions> = LazyLock::new(|| {
        let build = Build::new().manifest(concat!(env!("CARGO_MANIFEST_DIR"), "/drift-lit"));
        Functions::on_device(build, &gpu().device, &gpu().queue).unwrap()
    });
    LIBRARY.get(&format!("drift_lit::{path}"))
}

#[track_caller]
fn assert_near(found: &[f32], expected: impl IntoIterator<Item = f32>, share: f32) {
    let expected = Vec::from_iter(expected);
    assert_eq!(found.len(), expected.len());
    for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(
            (found - expected).abs() <= share * expected.abs().max(1.0),
            "{at}: {found} is not {expected}"
        );
    }
}

#[test]
fn the_lobes_are_ggx_in_every_direction() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut above =
        || vec3(random.f32() - 0.5, random.f32() + 0.05, random.f32() - 0.5).normalize();
    let cases =
        Vec::from_iter((0..2000).map(|at| (above(), above(), 0.2 + (at % 9) as f32 / 10.0)));
    let twin = |strength: f32| {
        cases.iter().map(move |&(eye, light, roughness)| {
            let alpha = roughness * roughness;
            surfaces::ggx(
                vec2(alpha + (1.0 - alpha) * strength * strength, alpha),
                Vec3::X,
                eye,
                light,
            )
        })
    };
    let round = cases.iter().map(|&(eye, light, roughness)| (Vec3::Y, eye, light, roughness));
    assert_near(&function("brdf::ggx").call_each(round).unwrap(), twin(0.0), 1e-3);
    let brushed =
        cases.iter().map(|&(eye, light, rough)| (Vec3::Y, Vec3::X, eye, light, rough, 0.7));
    assert_near(&function("brdf::ggx_anisotropic").call_each(brushed).unwrap(), twin(0.7), 1e-3);
}

#[test]
fn a_point_light_falls_off_from_its_centre_to_past_its_range() {
    for falloff in [Falloff::InverseSquare, Falloff::Smooth] {
        let light = PointLight { position: Vec3::ZERO, range: 2.0, color: Vec3::ONE, falloff };
        let metres = || (0..300).map(|at| at as f32 / 100.0);
        let found =
            function("point_lights::point_falloff").call_each(metres().map(|at| (light, at)));
        assert_near(&found.unwrap(), metres().map(|at| lights::falloff(&light, at)), 1e-4);
    }
}

#[test]
fn the_form_factor_under_a_panel_has_its_known_value() {
    #[derive(GpuStruct)]
    struct Rectangle {
        corner: Vec3,
        side: Vec3,
        other_side: Vec3,
    }
    let panel =
        Rectangle { corner: vec3(-1.6, 3.0, -0.5), side: Vec3::X * 3.2, other_side: Vec3::Z };
    let share = function("area_lights::form_factor").call((panel, Vec3::Y)).unwrap();
    assert_near(&[share], [0.09443], 2e-5);
}

#[test]
fn the_dither_has_each_threshold_once() {
    let pixels = (0..64u8).map(|at| Vec2::new((at % 8).into(), (at / 8).into()) + 0.5);
    let mut found: Vec<f32> = function("dither::dither_threshold").call_each(pixels).unwrap();
    found.sort_by(f32::total_cmp);
    assert_near(&found, (0..64u8).map(|rank| (f32::from(rank) + 0.5) / 64.0), 0.0);
}

#[test]
fn the_weights_of_any_number_of_layers_sum_to_1() {
    let (weight, mask) = (function("layers::layer_weight"), Vec4::new(0.3, 0.9, 0.1, 0.5));
    for count in 1..=5u32 {
        let weights: Vec<f32> =
            weight.call_each((0..count).map(|layer| (mask, count, layer))).unwrap();
        assert_near(&[weights.iter().sum()], [1.0], 1e-6);
    }
}
