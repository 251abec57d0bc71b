//! Environments and reflectivity.

use super::studio::*;
use crate::stage::*;
use drift_lit::*;
use drift_types::glam::{Quat, Vec3, vec3};
use std::f32::consts::{FRAC_PI_2, PI};

fn around(radiance: impl Fn(Vec3) -> Vec3) -> Environment {
    Environment::from_radiance(&stage().context, 32, radiance).unwrap()
}

fn within(environment: &Environment) -> Lighting<'_> {
    Lighting::default().with_environment(environment)
}

fn floor(color: Vec3, roughness: f32, metallic: f32) -> Object {
    let layers = &layer(color, roughness, metallic);
    stage().floor(MaterialDescriptor { layers, ..Default::default() })
}

/// The middle of the sky, looking along `direction`.
fn sky_along(direction: Vec3, lighting: Lighting<'_>) -> Vec3 {
    let frame = Frame { camera: camera_from(-direction), ..dark() };
    shot(frame).lit_by(lighting).of(&[]).mean().truncate()
}

#[test]
fn white_metal_and_white_plastic_vanish_in_an_even_environment() {
    let even = around(|_| Vec3::ONE);
    for from in [Vec3::Y, vec3(0.0, 0.4, 1.0)] {
        let shot = shot(Frame { camera: camera_from(from), ..dark() }).lit_by(within(&even));
        for (roughness, metallic) in
            [0.0, 0.3, 0.5, 1.0].into_iter().flat_map(|r| [(r, 0.0), (r, 1.0)])
        {
            shot.of(&[&floor(Vec3::ONE, roughness, metallic)]).assert_floor(4e-3, |_| Vec3::ONE);
        }
    }
}

#[test]
fn the_fit_has_its_known_values() {
    let even = around(|_| Vec3::ONE);
    // With no ambient light only the first bounce is left: `f0 A + B`.
    let mut metal = floor(vec3(1.0, 0.0, 0.5), 0.5, 1.0);
    metal.set_ambient(Some(&Harmonics::default())).unwrap();
    let seen = shot(dark()).lit_by(within(&even)).of(&[&metal]).mean();
    assert!((seen.y - 0.0017).abs() < 1e-4 && (seen.x - seen.y - 0.7233).abs() < 1.5e-3, "{seen}");

    let (a, b, f0) = (0.7233, 0.0017, 0.04);
    let (single, missing, mean) = (f0 * a + b, 1.0 - a - b, f0 + (1.0 - f0) / 21.0);
    let more = missing * single * mean / (1.0 - missing * mean);
    let albedo = vec3(0.0, 0.5, 0.9);
    shot(dark())
        .lit_by(within(&even).with_environment_intensity(2.0))
        .of(&[&floor(albedo, 0.5, 0.0)])
        .assert_floor(3e-3, |_| 2.0 * (single + more + albedo * (1.0 - single - more)));
}

#[test]
fn the_sky_shows_a_panorama_the_right_way_round_and_turned() {
    let colored = around(|direction| 0.5 + 0.5 * direction);
    let faces = [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| [axis, -axis]);
    for direction in faces.map(|axis| (axis + vec3(0.3, 0.2, -0.4)).normalize()) {
        let seen = sky_along(direction, within(&colored));
        assert!(seen.abs_diff_eq(0.5 + 0.5 * direction, 0.01), "{direction}: {seen}");
        let turned = Quat::from_rotation_y(1.0) * direction;
        let brighter = sky_along(
            turned,
            within(&colored).with_environment_rotation(1.0).with_environment_intensity(2.0),
        );
        assert!(brighter.abs_diff_eq(2.0 * seen, 0.01), "{direction}: {brighter}");
    }
    assert_eq!(sky_along(Vec3::X, within(&colored).with_sky_blur(None)), Vec3::ZERO);

    let quarters = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE];
    let panorama = Environment::from_panorama(&stage().context, [4, 1], &quarters, 32).unwrap();
    let seen = sky_along(vec3(1.0, 0.0, -1.0), within(&panorama));
    assert!(seen.abs_diff_eq(Vec3::Z, 0.05), "right of the middle is {seen}");
}

#[test]
fn each_level_is_the_ggx_lobe_of_its_roughness() {
    let radiance = |direction: Vec3| 4.0 * direction.y.max(0.0).powi(4);
    let environment =
        Environment::from_radiance(&stage().context, 128, |d| Vec3::splat(radiance(d)));
    let environment = environment.unwrap();
    for roughness in [0.25f32, 0.5, 0.75, 1.0] {
        // Straight up, a light at θ has its half vector at θ / 2.
        let (mut sum, mut total, alpha_squared) = (0.0, 0.0, roughness.powi(4));
        for angle in (0..2000u16).map(|step| (f32::from(step) + 0.5) / 2000.0 * FRAC_PI_2) {
            let spread = (angle / 2.0).cos().powi(2) * (alpha_squared - 1.0) + 1.0;
            let weight = angle.cos() * angle.sin() / (PI * spread * spread);
            (sum, total) = (sum + weight * radiance(Vec3::Y * angle.cos()), total + weight);
        }
        let seen = sky_along(Vec3::Y, within(&environment).with_sky_blur(roughness)).x;
        assert!((seen * total / sum - 1.0).abs() < 0.05, "{roughness}: {seen}, {}", sum / total);
    }
}

#[test]
fn its_harmonics_give_the_diffuse_light_unless_a_draw_has_its_own() {
    let radiance =
        |d: Vec3| 1.0 + vec3(d.x * d.y + 0.5 * d.z, d.y * d.z, d.x * d.z - 0.4 * d.y * d.y);
    let environment = around(radiance);
    let lighting = within(&environment)
        .with_reflectivity(Reflectivity::new(0.0, 1.0))
        .with_environment_rotation(0.7);
    let turned = Harmonics::from_radiance(|d| radiance(Quat::from_rotation_y(-0.7) * d));
    for normal in [vec3(0.5, 0.7, 0.3), vec3(-0.6, 0.2, 0.8)].map(Vec3::normalize) {
        let bent = tile(Vec3::ZERO, HALF).map(|vertex| MeshVertex { normal, ..vertex });
        let mut object = stage().object(&bent, matt());
        let lit = shot(dark()).lit_by(lighting).of(&[&object]);
        object.set_ambient(Some(&turned)).unwrap();
        assert_eq!(lit.differences(&stage().draw(&dark(), &object), 0.01), 0, "{}", lit.mean());
        object.set_ambient(Some(&Harmonics::flat(Vec3::X))).unwrap();
        shot(dark()).lit_by(lighting).of(&[&object]).assert_flat(Vec3::X);
    }
}

#[test]
fn reflectivity_scales_the_sky_and_the_environment_and_no_direct_light() {
    let (even, strong) = (around(|_| Vec3::ONE), Reflectivity::new(0.5, 3.0));
    let mirror = |options| {
        let material = MaterialDescriptor { layers: &layer(Vec3::ONE, 0.0, 1.0), ..matt() };
        stage().pbr_object(&tile(Vec3::ZERO, HALF), material, options)
    };
    let plain = mirror(MaterialOptions::default());
    let own = mirror(MaterialOptions::default().with_reflectivity(Reflectivity::new(1.0, 0.25)));
    for lighting in [Lighting::default(), within(&even)] {
        let shot = shot(overcast()).lit_by(lighting.with_reflectivity(strong));
        shot.of(&[&plain]).assert_floor(3e-3, |_| Vec3::splat(1.5));
        shot.of(&[&own]).assert_flat(Vec3::splat(0.25));
    }
    let (sunlit, metal) = (shot(sunlit(vec3(0.2, 1.0, 0.0))), floor(Vec3::ONE, 0.6, 1.0));
    let scaled = sunlit.clone().lit_by(Lighting::default().with_reflectivity(strong)).of(&[&metal]);
    assert!(scaled.mean().x > 0.5 && scaled.differences(&sunlit.of(&[&metal]), 0.0) == 0);
}

#[test]
fn six_captures_make_the_environment_that_they_saw() {
    let (context, colored) = (&stage().context, around(|direction| 0.5 + 0.5 * direction));
    let mut encoder = stage().gpu.device.create_command_encoder(&Default::default());
    let captures = Environment::cameras(Vec3::ONE).map(|camera| {
        let mut capture = Capture::new(context, [32; 2], 16).unwrap();
        capture.update(&mut encoder, &Frame { camera, ..dark() }, &within(&colored)).unwrap();
        capture.draw(&mut encoder, |pass, painter, _| painter.draw_sky(pass).map(drop)).unwrap();
        capture
    });
    let captured = Environment::from_captures(context, &mut encoder, captures.each_ref()).unwrap();
    context.queue().submit([encoder.finish()]);
    let faces = [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| [axis, -axis]);
    for direction in faces.map(|axis| (axis + vec3(0.3, 0.2, -0.4)).normalize()) {
        let seen = sky_along(direction, within(&captured));
        assert!(seen.abs_diff_eq(0.5 + 0.5 * direction, 0.01), "{direction}: {seen}");
    }
}
