//! Materials: the specular models, maps, layers, world UVs, transmission and dithering.

use crate::stage::*;
use drift_lit::*;
use drift_types::glam::{Affine3A, Vec2, Vec3, Vec4, vec2, vec3, vec4};
use std::f32::consts::{PI, TAU};

/// Textbook anisotropic GGX on a level floor: `π D V`, with `grain` the rougher axis.
pub fn ggx(alpha: Vec2, grain: Vec3, to_eye: Vec3, to_light: Vec3) -> f32 {
    let (half, across) = ((to_eye + to_light).normalize(), Vec3::Y.cross(grain));
    let tan_squared = |v: Vec3, scale: Vec2| {
        (vec2(v.dot(grain), v.dot(across)) * scale).length_squared() / (v.y * v.y)
    };
    let d = 1.0
        / (PI
            * alpha.x
            * alpha.y
            * half.y.powi(4)
            * (1.0 + tan_squared(half, alpha.recip())).powi(2));
    let lambda = |v: Vec3| ((1.0 + tan_squared(v, alpha)).sqrt() - 1.0) / 2.0;
    PI * d / (1.0 + lambda(to_eye) + lambda(to_light)) / (4.0 * to_eye.y * to_light.y)
}

#[test]
fn highlights_are_ggx_and_anisotropy_0_is_the_standard_model() {
    let (eye, sun) = (vec3(0.0, 1.6, 0.5), vec3(0.3, 0.8, -0.4).normalize());
    let frame = Frame { camera: Camera::look_at(eye, Vec3::ZERO, 1.0, 1.0), ..sunlit(sun) };
    let layers =
        [Layer { color: vec3(0.9, 0.5, 0.2), roughness: 0.45, metallic: 0.6, ..Layer::DEFAULT }];
    let draw = |shading| {
        stage().draw(
            &frame,
            &stage().floor(MaterialDescriptor { layers: &layers, shading, ..Default::default() }),
        )
    };
    let twin = |strength: f32, grain: Vec3| {
        move |point: Vec3| {
            let (to_eye, alpha) = ((eye - point).normalize(), 0.45f32.powi(2));
            let lobe =
                ggx(vec2(alpha + (1.0 - alpha) * strength * strength, alpha), grain, to_eye, sun);
            let head_on = Vec3::splat(0.04).lerp(layers[0].color, 0.6);
            let fresnel =
                head_on + (1.0 - head_on) * (1.0 - sun.dot((to_eye + sun).normalize())).powi(5);
            (layers[0].color * 0.4 + lobe * fresnel) * sun.y
        }
    };
    let standard = draw(Shading::Standard);
    standard.assert_floor(2e-3, twin(0.0, Vec3::X));
    assert_eq!(
        draw(Shading::Anisotropic { strength: 0.0, rotation: 0.5 }).differences(&standard, 1e-4),
        0
    );
    let grain = vec3(0.5f32.cos(), 0.0, -0.5f32.sin());
    draw(Shading::Anisotropic { strength: 0.7, rotation: 0.5 })
        .assert_floor(2e-3, twin(0.7, grain));
}

/// A normal map's texel, and the normal that its bytes stand for.
fn bump(tilt: Vec2) -> (Vec4, Vec3) {
    let steps = (tilt * 127.0).round();
    let tilt = steps / 127.0;
    (
        ((steps + 128.0) / 255.0).extend(1.0).extend(1.0),
        tilt.extend((1.0 - tilt.length_squared()).sqrt()),
    )
}

#[test]
fn each_map_is_read_at_the_mesh_uv() {
    let sun = vec3(0.5, 0.7, -0.5).normalize();
    let tilt = |uv: Vec2| bump(uv - 0.5);
    let floor = stage().floor(MaterialDescriptor {
        albedo_map: Some(&stage().map(1, |_, uv| vec4(uv.x, uv.y, 0.5, 1.0))),
        normal_map: Some(&stage().map(1, |_, uv| tilt(uv).0)),
        orm_map: Some(&stage().map(1, |_, uv| vec4(uv.y, 1.0, 0.0, 1.0))),
        emissive_map: Some(&stage().map(1, |_, uv| Vec4::splat(1.0 - uv.x))),
        emissive: vec3(0.0, 0.0, 0.5),
        ..matt()
    });
    stage().draw(&Frame { sky: Sky::flat(Vec3::splat(0.3)), ..sunlit(sun) }, &floor).assert_floor(
        6e-3,
        |point| {
            let uv = floor_uv(point);
            let normal = tilt(uv).1;
            let light = vec3(normal.x, normal.z, -normal.y).dot(sun) + 0.3 * uv.y;
            uv.extend(0.5) * light + Vec3::Z * 0.5 * (1.0 - uv.x)
        },
    );
}

fn mask(uv: Vec2) -> Vec4 {
    (vec4(uv.x, uv.y, (uv.x * 9.0).sin().max(0.0), (uv.x * uv.y * 1.4).min(1.0)) * 255.0).round()
        / 255.0
}

/// Lays each layer over those before it, as paint is.
fn painted(layers: [Vec3; 5], mask: Vec4) -> Vec3 {
    (0..4).fold(layers[0], |under, channel| under.lerp(layers[channel + 1], mask[channel]))
}

#[test]
fn layers_are_laid_over_each_other_and_their_weights_sum_to_1() {
    let layer_mask = stage().map(1, |_, uv| mask(uv));
    let layered = MaterialDescriptor {
        layers: &[Layer::DEFAULT; 5],
        layer_mask: Some(&layer_mask),
        ..matt()
    };
    for count in 2..=5 {
        let white =
            stage().floor(MaterialDescriptor { layers: &layered.layers[..count], ..layered });
        stage().draw(&overcast(), &white).assert_floor(1e-5, |_| Vec3::ONE);
    }

    let colors = [Vec3::X, Vec3::Y, Vec3::Z, vec3(1.0, 1.0, 0.0), Vec3::splat(0.2)];
    let albedo = stage().map(5, |slice, _| colors[slice].extend(1.0));
    let floor = stage().floor(MaterialDescriptor {
        albedo_map: Some(&albedo),
        emissive: Vec3::ONE,
        emissive_layer: 2,
        ..layered
    });
    let glowing = std::array::from_fn(|layer| colors[layer] + f32::from(layer == 2));
    stage()
        .draw(&overcast(), &floor)
        .assert_floor(2e-3, |point| painted(glowing, mask(floor_uv(point))));

    let bumps =
        [vec2(0.6, 0.0), vec2(-0.6, 0.2), vec2(0.0, 0.7), vec2(0.1, -0.5), Vec2::ZERO].map(bump);
    let floor = stage().floor(MaterialDescriptor {
        normal_map: Some(&stage().map(5, |slice, _| bumps[slice].0)),
        ..layered
    });
    let sun = vec3(0.4, 0.8, 0.3).normalize();
    stage().draw(&sunlit(sun), &floor).assert_floor(2e-3, |point| {
        let normal = painted(bumps.map(|bump| bump.1), mask(floor_uv(point))).normalize();
        Vec3::splat(vec3(normal.x, normal.z, -normal.y).dot(sun))
    });
}

/// A smooth pattern that repeats.
fn waves(uv: Vec2) -> Vec3 {
    0.5 + 0.4 * vec3((uv.x * TAU).sin(), (uv.y * TAU).sin(), ((uv.x + uv.y) * TAU).cos())
}

fn triplanar(point: Vec3, normal: Vec3, sharpness: f32, repeat: f32) -> Vec3 {
    let weights = normal.as_dvec3().abs().powf(sharpness.into());
    let weights = (weights / weights.element_sum()).as_vec3();
    let Vec3 { x, y, z } = point * repeat;
    weights.x * waves(vec2(z, y)) + weights.y * waves(vec2(x, z)) + weights.z * waves(vec2(x, y))
}

/// A quad that fills the view from `normal`.
fn wall(normal: Vec3) -> [MeshVertex; 4] {
    let axes = camera_from(normal).view_from_world.inverse();
    quad(Vec3::ZERO, axes.x_axis.truncate() * HALF, axes.y_axis.truncate() * HALF)
}

#[test]
fn world_uvs_project_by_position_at_any_sharpness() {
    let albedo = stage().map(1, |_, uv| waves(uv).extend(1.0));
    let layers = [Layer { repeat: 0.2, ..Layer::DEFAULT }];
    let draw = |normal, mapping| {
        let material =
            MaterialDescriptor { layers: &layers, albedo_map: Some(&albedo), mapping, ..matt() };
        stage().draw(
            &Frame { camera: camera_from(normal), ..overcast() },
            &stage().object(&wall(normal), material),
        )
    };
    let slanted = vec3(0.5, 0.7, -0.6).normalize();
    draw(slanted, Mapping::Planar)
        .assert_on_plane(slanted, 0.01, |point| Some(waves(vec2(point.x, point.z) * 0.2)));
    for (normal, sharpness) in
        [(slanted, 1.0), (slanted, 4.0), (slanted, 64.0), (Vec3::ONE.normalize(), 64.0)]
    {
        let picture = draw(normal, Mapping::Triplanar { sharpness });
        picture
            .assert_on_plane(normal, 0.01, |point| Some(triplanar(point, normal, sharpness, 0.2)));
    }
}

#[test]
fn under_world_uvs_each_layer_has_its_repeat_and_the_mask_stays_on_the_mesh() {
    let normal = vec3(-0.6, 0.5, 0.6).normalize();
    let corners = wall(normal);
    let material = MaterialDescriptor {
        layers: &[0.1, 0.22].map(|repeat| Layer { repeat, ..Layer::DEFAULT }),
        albedo_map: Some(&stage().map(2, |_, uv| waves(uv).extend(1.0))),
        layer_mask: Some(&stage().map(1, |_, uv| Vec4::splat(uv.x))),
        mapping: Mapping::TRIPLANAR,
        ..matt()
    };
    let picture = stage().draw(
        &Frame { camera: camera_from(normal), ..overcast() },
        &stage().object(&corners, material),
    );
    picture.assert_on_plane(normal, 0.012, |point| {
        let u = 0.5 + point.dot(corners[0].tangent.truncate()) / (2.0 * HALF);
        Some(triplanar(point, normal, 4.0, 0.1).lerp(triplanar(point, normal, 4.0, 0.22), u))
    });
}

#[test]
fn a_triplanar_bump_is_lit_from_the_same_side_on_all_six_faces() {
    // The slope of a height field, and its normal map, whose green is up the image.
    let slope = |uv: Vec2| 0.5 * vec2((uv.x * TAU).cos(), (uv.y * TAU).sin());
    let normals =
        stage().map(1, |_, uv| bump(vec3(-slope(uv).x, slope(uv).y, 1.0).normalize().truncate()).0);
    let layers = [Layer { repeat: 0.2, ..Layer::DEFAULT }];
    let material = MaterialDescriptor {
        layers: &layers,
        normal_map: Some(&normals),
        mapping: Mapping::TRIPLANAR,
        ..matt()
    };
    for (axis, u, v) in
        [(Vec3::X, Vec3::Z, Vec3::Y), (Vec3::Y, Vec3::X, Vec3::Z), (Vec3::Z, Vec3::X, Vec3::Y)]
    {
        for normal in [axis, -axis] {
            let sun = (normal + 0.7 * u - 0.4 * v).normalize();
            let picture = stage().draw(
                &Frame { camera: camera_from(normal), ..sunlit(sun) },
                &stage().object(&wall(normal), material),
            );
            picture.assert_on_plane(normal, 0.012, |point| {
                let slope = slope(vec2(point.dot(u), point.dot(v)) * 0.2);
                Some(Vec3::splat((normal - slope.x * u - slope.y * v).normalize().dot(sun)))
            });
        }
    }
}

#[test]
fn a_share_of_the_light_from_behind_comes_through() {
    let lamp =
        PointLight { position: Vec3::NEG_Y, range: 4.0, color: Vec3::Y, falloff: Falloff::Smooth };
    let frame = Frame { point_lights: &[lamp], ..sunlit(vec3(0.6, -0.8, 0.0)) };
    for transmission in [0.0, 0.3] {
        stage()
            .draw(&frame, &stage().floor(MaterialDescriptor { transmission, ..matt() }))
            .assert_floor(1e-4, |point| {
                let metres = point.distance(lamp.position);
                transmission * (0.8 + Vec3::Y * (1.0 - metres / 4.0).powi(2) / metres)
            });
    }
}

#[test]
fn the_back_of_a_surface_is_lit_and_so_is_the_front_of_a_mirrored_one() {
    let mut floor = stage().floor(matt());
    let from_below = Frame { camera: camera_from(Vec3::NEG_Y), ..sunlit(Vec3::NEG_Y) };
    stage().draw(&from_below, &floor).assert_floor(1e-5, |_| Vec3::ONE);
    floor.set_transform(Affine3A::from_scale(vec3(-1.0, 1.0, 1.0))).unwrap();
    stage().draw(&sunlit(Vec3::Y), &floor).assert_floor(1e-5, |_| Vec3::ONE);
}

#[test]
fn a_fade_and_its_complement_cover_each_pixel_once() {
    let mut floor = stage().floor(matt());
    let mut crowd = Object::instanced(
        &stage().context,
        &stage().mesh(&tile(Vec3::ZERO, HALF)),
        &stage().material(matt()),
    )
    .unwrap();
    let instance =
        crowd.instances().unwrap().insert(Affine3A::IDENTITY, &Style::default()).unwrap();
    // The fourth is exactly one of the pattern's thresholds.
    for opacity in [0.0, 0.1, 0.5, 40.5 / 64.0, 1.0] {
        crowd
            .instances()
            .unwrap()
            .set_style(instance, &Style { opacity, ..Style::default() })
            .unwrap();
        floor.set_style(&Style { opacity, complement: true, ..Style::default() }).unwrap();
        let (fade, rest) = (stage().draw(&overcast(), &crowd), stage().draw(&overcast(), &floor));
        assert!((fade.mean().w - opacity).abs() <= 0.5 / 64.0, "{} at {opacity}", fade.mean().w);
        assert!(
            fade.pixels.iter().zip(&rest.pixels).all(|(a, b)| a.w + b.w == 1.0),
            "at {opacity}"
        );
    }
}

#[test]
fn haze_exposure_and_the_filmic_curve_follow_in_that_order() {
    let floor = stage().floor(MaterialDescriptor {
        layers: &[Layer { color: Vec3::ZERO, ..Layer::DEFAULT }],
        emissive: Vec3::X,
        ..matt()
    });
    let sky = Sky { haze: 0.05, ..Sky::flat(Vec3::Y * 0.4) };
    stage()
        .draw(&Frame { sky, exposure: 2.0, tone_map: ToneMap::Filmic, ..dark() }, &floor)
        .assert_floor(1e-4, |point| {
            let light =
                2.0 * (Vec3::Y * 0.4).lerp(Vec3::X, (-0.05 * point.distance(Vec3::Y * 10.0)).exp());
            light.map(|x| (2.51 * x * x + 0.03 * x) / (2.43 * x * x + 0.59 * x + 0.14))
        });
}
