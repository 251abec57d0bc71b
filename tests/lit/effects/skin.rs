//! Skin that wraps its light, and skin that blurs it.

use crate::formulas::function;
use crate::pbr::studio::{layer, shot};
use crate::scene::set::*;
use crate::stage::*;
use drift_lit::scene::{Renderer, Transform};
use drift_lit::*;
use drift_types::glam::{Quat, Vec2, Vec3, Vec4, vec3, vec4};

/// Three pixels.
const DISTANCE: f32 = 0.1875;

pub fn blurred() -> Subsurface<'static> {
    Subsurface::default().with_distances(vec3(DISTANCE, DISTANCE / 2.0, 0.0))
}

/// White skin whose ambient light is a function of the UV.
fn shaded(set: &Set, skin: Subsurface<'_>, light: impl Fn(Vec2) -> bool) -> Material {
    let map = stage().map(1, |_, uv| Vec4::ONE.with_x(f32::from(light(uv))));
    set.made_of(Substance::Skin(skin), MaterialDescriptor { orm_map: Some(&map), ..matt() })
}

#[test]
fn alone_its_light_wraps_past_the_terminator() {
    let none = stage().map(1, |_, _| Vec4::ZERO);
    let skin = Subsurface::default();
    let skins = [skin, skin.with_wrap(1.0), skin.with_scattering_map(&none)];
    for (skin, expected) in skins.into_iter().zip([0.2222, 0.25, 0.0]) {
        let options = MaterialOptions::default().with_substance(Substance::Skin(skin));
        let floor = stage().pbr_object(&tile(Vec3::ZERO, HALF), matt(), options);
        shot(sunlit(Vec3::X)).of(&[&floor]).assert_flat(Vec3::splat(expected));
    }
}

#[test]
fn the_profile_keeps_its_known_share_within_its_distance_and_has_an_inverse() {
    let within = function("subsurface::scattered_within");
    let found: Vec3 = within.call((0.002, vec3(0.002, 0.001, 0.0))).unwrap();
    assert!(found.abs_diff_eq(vec3(0.3706, 0.5811, 1.0), 1e-4), "{found}");
    let shares = (1..100).map(|at| at as f32 / 100.0);
    let radii: Vec<f32> =
        function("subsurface::scattering_radius").call_each(shares.clone()).unwrap();
    let found: Vec<Vec3> = within.call_each(radii.into_iter().map(|at| (at, Vec3::ONE))).unwrap();
    assert!(found.into_iter().zip(shares).all(|(found, share)| (found.x - share).abs() < 1e-4));
}

#[test]
fn the_middle_of_a_lit_disc_keeps_that_share_in_either_projection() {
    let mut set = Set::new();
    let middle = Vec2::splat(32.5 / SIZE as f32);
    let disc = shaded(&set, blurred(), |uv| uv.distance(middle) * 2.0 * HALF < 1.01 * DISTANCE);
    set.add_quads(&tile(Vec3::ZERO, HALF), &disc);
    let perspective = Camera::look_at(Vec3::Y * 4.0, Vec3::ZERO, 2.0 * 0.5f32.atan(), 1.0);
    for camera in [camera_from(Vec3::Y), perspective] {
        let found = set.draw(Frame { camera, ..overcast() }).0.near(0.03, 0.03);
        assert!(found.abs_diff_eq(vec3(0.3706, 0.5811, 1.0), 0.03), "{found}");
    }
}

#[test]
fn even_light_is_unchanged_and_albedo_and_highlights_stay_sharp_with_msaa_too() {
    let mut set = Set::new();
    let checks = stage().map(1, |_, uv| vec4((uv.x * 8.0).floor() % 2.0, uv.y, 0.5, 1.0));
    let (layers, emissive) = (&layer(Vec3::ONE, 0.25, 0.0), Vec3::splat(0.1));
    let material = MaterialDescriptor {
        layers,
        emissive,
        albedo_map: Some(&checks),
        reflectance: 0.028,
        ..matt()
    };
    let node = set.add_quads(&tile(Vec3::ZERO, 1.3), &set.white());
    let turned = Transform::default().with_rotation(Quat::from_rotation_y(0.4));
    set.scene.set_transform(node, turned).unwrap();
    let camera = Camera::look_at(Vec3::Y * 4.0, Vec3::ZERO, 1.0, 1.0);
    let sky = Sky { haze: 0.05, ..Sky::flat(Vec3::Z * 0.5) };
    for samples in [1, 4] {
        let (context, formats) = (&stage().context, TargetFormats::HDR.with_samples(samples));
        set.renderer =
            Renderer::with_formats(context, [SIZE; 2], stage().format, formats, 16).unwrap();
        let [plain, skin] = [Substance::Plain, Substance::Skin(blurred())].map(|substance| {
            set.scene.set_material(node, &set.made_of(substance, material)).unwrap();
            set.draw(Frame { camera, sky, ..sunlit(Vec3::Y) }).0
        });
        assert!(plain.count(|pixel| pixel.y > 1.2) > 10, "it has a highlight");
        assert_eq!(skin.differences(&plain, 0.006), 0, "{samples}");
    }
}

#[test]
fn light_crosses_neither_to_another_material_nor_over_a_gap() {
    let mut set = Set::new();
    let none = stage().map(1, |_, _| Vec4::ZERO);
    let skins = [blurred(), blurred(), blurred().with_scattering_map(&none)];
    let [skin, other, masked] = skins.map(|skin| shaded(&set, skin, |uv| uv.x < 0.5));
    let [left, right] = [(-1.0, 0.25), (1.0, 0.75)].map(|(x, u)| {
        let half = quad(Vec3::X * x, Vec3::X, Vec3::NEG_Z * HALF);
        set.add_quads(&half.map(|vertex| MeshVertex { uv: Vec2::splat(u), ..vertex }), &skin)
    });
    let spill = |set: &mut Set| set.seen(overcast(), 0.1, 0.0);
    let within_one = spill(&mut set);
    assert!(
        within_one.x > 0.2 && within_one.y < within_one.x && within_one.z == 0.0,
        "{within_one}"
    );

    set.scene.set_transform(right, Vec3::Y * -9.0).unwrap();
    assert!(spill(&mut set).x < 0.01);
    set.scene.set_transform(right, Vec3::ZERO).unwrap();
    set.scene.set_material(right, &other).unwrap();
    assert_eq!(spill(&mut set), Vec3::ZERO);
    assert_near(set.seen(overcast(), -0.1, 0.0), Vec3::ONE);
    [left, right].into_iter().for_each(|node| set.scene.set_material(node, &masked).unwrap());
    assert_eq!(spill(&mut set), Vec3::ZERO);
}
