//! Ambient light, point lights, area lights and lightmaps.

use crate::stage::*;
use drift_lit::*;
use drift_types::glam::{Affine3A, Quat, Vec2, Vec3, Vec4, vec2, vec3, vec4};
use std::f32::consts::{FRAC_PI_2, PI};

/// What a point light gives a matt floor.
pub fn from_point(light: &PointLight, point: Vec3) -> Vec3 {
    let offset = light.position - point;
    light.color * falloff(light, offset.length()) * offset.normalize().y.max(0.0)
}

pub fn falloff(light: &PointLight, metres: f32) -> f32 {
    match light.falloff {
        Falloff::Smooth => (1.0 - metres / light.range).max(0.0).powi(2),
        _ => (1.0 - (metres / light.range).powi(4)).max(0.0).powi(2) / metres.powi(2).max(0.01),
    }
}

#[test]
fn point_lights_fall_off_in_both_ways() {
    let lights = [
        PointLight {
            position: vec3(-0.5, 0.05, 0.3),
            range: 2.0,
            color: vec3(1.0, 0.5, 0.0),
            falloff: Falloff::InverseSquare,
        },
        PointLight {
            position: vec3(0.8, 0.7, -0.5),
            range: 1.8,
            color: vec3(0.0, 1.0, 3.0),
            falloff: Falloff::Smooth,
        },
    ];
    let picture = stage().draw(&Frame { point_lights: &lights, ..dark() }, &stage().floor(matt()));
    picture.assert_floor(1e-3, |point| lights.iter().map(|light| from_point(light, point)).sum());
}

/// A floor whose normals fan out, as on a dome, and the normal at a point of it.
fn dome() -> (Object, fn(Vec3) -> Vec3) {
    let corners = tile(Vec3::ZERO, HALF)
        .map(|corner| MeshVertex { normal: corner.position + Vec3::Y, ..corner });
    (stage().object(&corners, matt()), |point| (point + Vec3::Y).normalize())
}

#[test]
fn flat_harmonics_equal_a_flat_sky_and_replace_it() {
    let (mut dome, radiance) = (dome().0, vec3(0.2, 0.5, 0.9));
    let under_sky = stage().draw(&Frame { sky: Sky::flat(radiance), ..dark() }, &dome);
    under_sky.assert_floor(1e-5, |_| radiance);
    let mut harmonics = Harmonics::default();
    harmonics.coefficients[0] = radiance / 0.282095;
    assert_eq!(harmonics, Harmonics::flat(radiance));
    dome.set_ambient(Some(&harmonics)).unwrap();
    assert_eq!(stage().draw(&overcast(), &dome).differences(&under_sky, 1e-5), 0);
}

#[test]
fn harmonics_give_the_cosine_integral_of_their_radiance_clamped_at_0() {
    // Of degree two, so nine coefficients hold it exactly; each has a part in it.
    let radiance = |Vec3 { x, y, z }| {
        vec3(
            0.2 + 0.9 * x + 0.5 * x * y,
            0.4 + 0.3 * y - 0.6 * y * z + 0.5 * x * z,
            0.3 * z + x * x - 0.4 * z * z,
        )
    };
    let (mut dome, normal_at) = dome();
    dome.set_ambient(Some(&Harmonics::from_radiance(radiance))).unwrap();
    stage().draw(&dark(), &dome).assert_floor(3e-3, |point| {
        let normal = normal_at(point);
        let (u, v) = normal.any_orthonormal_pair();
        // Evenly over the disc below the hemisphere, which weights by the cosine.
        let sample = |at: u8| {
            let height = (f32::from(at / 6) + 0.5) / 20.0;
            let flat =
                Vec2::from_angle(f32::from(at % 6) * PI / 3.0) * (1.0 - height * height).sqrt();
            radiance(u * flat.x + v * flat.y + normal * height) * 2.0 * height / 120.0
        };
        (0..120).map(sample).sum::<Vec3>().max(Vec3::ZERO)
    });
}

#[test]
fn the_sky_lights_a_surface_by_how_far_it_faces_up() {
    let (dome, normal_at) = dome();
    let sky = Sky { zenith: Vec3::Z, horizon: Vec3::Y, ground: Vec3::X, haze: 0.0 };
    stage().draw(&Frame { sky, ..dark() }, &dome).assert_floor(1e-4, |point| {
        let up = normal_at(point).y;
        vec3(0.4 * (1.0 - up), 0.2, 0.4 * (1.0 + up))
    });
}

#[test]
fn the_sky_is_drawn_with_the_sun_where_its_light_comes_from() {
    let eye = Vec3::Z * 5.0;
    let to_sun = (vec3(1.0, 1.5, 0.0) - eye).normalize();
    let sky = Sky { zenith: Vec3::Z, horizon: Vec3::Y, ground: Vec3::ONE, haze: 0.0 };
    let sun = Sun { direction: to_sun, color: Vec3::X, ..Sun::default() };
    let frame = Frame { camera: Camera::look_at(eye, Vec3::ZERO, 0.8, 1.0), sun, sky, ..dark() };
    let picture = stage().draw_all(&frame, &[]);
    picture.assert_on_plane(Vec3::Z, 1e-3, |point| {
        let ray = (point - eye).normalize();
        let air = Vec3::Z.lerp(Vec3::Y, (1.0 - ray.y.max(0.0)).powi(4));
        (ray.distance(to_sun) > 0.02).then(|| air + Vec3::X * 0.12 * ray.dot(to_sun).powi(12))
    });
    assert!(picture.pixels.iter().any(|pixel| pixel.x > 8.0), "there is no disc");
}

fn ceiling_panel() -> AreaLight {
    AreaLight {
        position: Vec3::Y * 3.0,
        rotation: Quat::from_rotation_x(-FRAC_PI_2),
        size: vec2(3.2, 1.0),
        ..AreaLight::default()
    }
}

fn lit_by(light: AreaLight) -> Picture {
    stage().draw(&Frame { area_lights: &[light], ..dark() }, &stage().floor(matt()))
}

/// Sums the light of small patches of the panel, less those that a door hides from the point.
fn integrate(light: &AreaLight, point: Vec3) -> Vec3 {
    const STEPS: u16 = 48;
    let to_panel = light.rotation.inverse();
    let (here, up) = (to_panel * (point - light.position), to_panel * Vec3::Y);
    let patch = |at: u16| {
        let place = ((vec2(f32::from(at % STEPS), f32::from(at / STEPS)) + 0.5) / f32::from(STEPS)
            - 0.5)
            * light.size;
        let ray = here - place.extend(0.0);
        let out = if light.two_sided { ray.z.abs() } else { -ray.z };
        let is_hidden = light.barn_doors.is_some_and(|BarnDoors { angle, length }| {
            let at_tips = place + ray.truncate() * length * angle.cos() / out;
            at_tips.abs().cmpgt(light.size / 2.0 + length * angle.sin()).any()
        });
        if is_hidden {
            0.0
        } else {
            out.max(0.0) * (-ray.dot(up)).max(0.0) / (PI * ray.length().powi(4))
        }
    };
    let form_factor = (0..STEPS * STEPS).map(patch).sum::<f32>() * light.size.element_product()
        / f32::from(STEPS * STEPS);
    let window = (1.0 - (here.length() / light.range.unwrap_or(light.default_range())).powi(4))
        .max(0.0)
        .powi(2);
    light.radiance * form_factor * window
}

#[test]
fn a_panels_default_range_follows_its_power_and_its_size() {
    assert!((ceiling_panel().default_range() - 3200f32.sqrt()).abs() < 1e-3);
    let faint = AreaLight { radiance: Vec3::splat(1e-6), size: vec2(6.0, 8.0), ..ceiling_panel() };
    assert_eq!(faint.default_range(), 5.0);
}

#[test]
fn panels_agree_with_a_sum_over_their_patches() {
    // The floor cuts through this one.
    let upright = AreaLight {
        position: vec3(0.0, 0.3, 0.1),
        rotation: Quat::from_rotation_z(0.4),
        size: vec2(1.5, 1.2),
        ..AreaLight::default()
    };
    let doors = |angle, length| AreaLight {
        position: Vec3::Y * 1.5,
        size: vec2(1.4, 0.8),
        barn_doors: Some(BarnDoors { angle, length }),
        ..ceiling_panel()
    };
    for light in [
        upright,
        AreaLight { two_sided: true, range: Some(2.2), radiance: vec3(1.0, 0.5, 0.2), ..upright },
        doors(0.0, 0.7),
        doors(0.4, 0.9),
    ] {
        // Every third column, and not so near the upright panel that its patches show.
        let is_checked = |point: Vec3| {
            ((floor_uv(point).x * SIZE as f32) as u32).is_multiple_of(3)
                && (point.z - 0.1).abs() > 0.2
        };
        lit_by(light).assert_on_plane(Vec3::Y, 2.5e-3, |point| {
            is_checked(point).then(|| integrate(&light, point))
        });
    }
}

#[test]
fn a_mirror_shows_a_panel_where_it_is_and_no_brighter() {
    let mirror = [Layer { roughness: 0.05, metallic: 1.0, ..Layer::DEFAULT }];
    let floor = stage().floor(MaterialDescriptor { layers: &mirror, ..matt() });
    let panel = AreaLight { size: vec2(1.0, 1.0), position: Vec3::Y * 4.0, ..ceiling_panel() };
    stage().draw(&Frame { area_lights: &[panel], ..dark() }, &floor).assert_on_plane(
        Vec3::Y,
        0.1,
        |point| match point.abs().max_element() {
            ..0.5 => Some(Vec3::ONE),
            1.5.. => Some(Vec3::ZERO),
            _ => None,
        },
    );
}

#[test]
fn a_lightmap_is_read_through_the_region_of_the_material_or_of_the_instance() {
    let context = &stage().context;
    let baked = |uv: Vec2| vec3(3.0 * uv.x, uv.y, 0.5);
    let texel = |at: u16| LightmapTexel {
        irradiance: baked((vec2(f32::from(at % 32), f32::from(at / 32)) + 0.5) / 32.0),
        direction: vec3(0.6, 0.6, 0.0),
    };
    let page = Lightmap::new(context, [32, 32], &Vec::from_iter((0..1024).map(texel))).unwrap();
    let (shared, own) = (vec4(0.5, 0.25, 0.1, 0.2), vec4(0.3, 0.4, 0.6, 0.5));
    // Tilts the normal to (0.6, 0.8, 0).
    let normal_map = stage().map(1, |_, _| vec4(0.8, 128.0 / 255.0, 1.0, 1.0));
    let material =
        MaterialDescriptor { shading: Shading::Lightmap { page: &page, region: shared }, ..matt() };
    let corners = tile(Vec3::ZERO, HALF);
    let swapped = |uv: Vec2| vec2(uv.y, uv.x);
    let mesh = MeshDescriptor {
        lightmap_uvs: &corners.map(|corner| swapped(corner.uv)),
        ..quads(&corners)
    };
    let mesh = Mesh::new(context, &mesh).unwrap();

    for (style_region, region, normal_map, turn) in
        [(Vec4::ZERO, shared, None, 1.0), (own, own, Some(&normal_map), 1.84 / 1.6)]
    {
        let mut object = Object::instanced(
            context,
            &mesh,
            &stage().material(MaterialDescriptor { normal_map, ..material }),
        )
        .unwrap();
        let style = Style { lightmap_region: style_region, ..Style::default() };
        object.instances().unwrap().insert(Affine3A::IDENTITY, &style).unwrap();
        stage().draw(&overcast(), &object).assert_floor(8e-3, |point| {
            turn * baked(
                swapped(floor_uv(point)) * vec2(region.x, region.y) + vec2(region.z, region.w),
            )
        });
    }
}
