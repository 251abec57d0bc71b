//! Colours, the second UV, eight joints, and where each map is read.

use super::studio::*;
use crate::stage::*;
use drift_lit::*;
use drift_types::glam::{Affine3A, Vec2, Vec3, Vec4, vec2, vec3, vec4};

fn with_data(mesh: MeshDescriptor<'_>, data: VertexData<'_>, material: &Material) -> Object {
    let mesh = Mesh::with_data(&stage().context, &mesh, &data).unwrap();
    Object::new(&stage().context, &mesh, material).unwrap()
}

fn material(descriptor: MaterialDescriptor<'_>, options: MaterialOptions<'_>) -> Material {
    Material::with_options(&stage().context, &descriptor, &options).unwrap()
}

/// A slanting sun that casts shadows.
fn shadowing() -> Shot<'static> {
    let still = Sphere { center: Vec3::ZERO, radius: 4.0 };
    let mut frame = sunlit(vec3(1.0, 1.0, 0.0));
    frame.sun.shadows = SunShadows::Map { still, moving: None };
    shot(frame)
}

#[test]
fn colours_multiply_the_albedo_of_single_objects_and_instances() {
    let corners = tile(Vec3::ZERO, HALF);
    let colors = corners.map(|corner| vec4(corner.uv.x, corner.uv.y, 0.5, 1.0));
    let data = VertexData::default().with_colors(&colors);
    let mesh = Mesh::with_data(&stage().context, &quads(&corners), &data).unwrap();
    let white = stage().material(matt());
    let mut crowd = Object::instanced(&stage().context, &mesh, &white).unwrap();
    crowd.instances().unwrap().insert(Affine3A::IDENTITY, &Style::default()).unwrap();
    for object in [Object::new(&stage().context, &mesh, &white).unwrap(), crowd] {
        shot(overcast()).of(&[&object]).assert_floor(CLOSE, |point| floor_uv(point).extend(0.5));
    }
}

#[test]
fn eight_joints_at_an_eighth_move_a_vertex_and_its_shadow_an_eighth_as_far() {
    let corners = tile(vec3(0.6, 1.0, 0.0), 0.45);
    let skin = |joints| [SkinVertex { joints, weights: Vec4::splat(0.125) }; 4];
    let (first, more) = (skin([0, 1, 2, 3]), skin([4, 5, 6, 7]));
    // With a morph target and the other data too, which all share one texture.
    let target = [MorphVertex { position: Vec3::Z * 0.5, normal: Vec3::ZERO }; 4];
    let mesh = MeshDescriptor { skin: &first, morph_targets: &[&target], ..quads(&corners) };
    let colors = [vec4(0.5, 0.5, 0.5, 1.0); 4];
    let data = VertexData::default().with_colors(&colors);
    let data = data.with_second_uvs(&[Vec2::ONE; 4]).with_more_skin(&more);
    let mut skinned = with_data(mesh, data, &stage().material(matt()));
    let mut joints = [Affine3A::IDENTITY; 8];
    joints[6] = Affine3A::from_translation(Vec3::X * 0.8);
    assert!(skinned.set_joints(&joints[..7]).is_err(), "the eighth joint is needed too");
    skinned.set_joints(&joints).unwrap();
    skinned.set_morph_weights(&[1.0]).unwrap();

    let (floor, grey) = (stage().floor(matt()), layer(Vec3::splat(0.5), 0.8, 0.0));
    let seen = shadowing().of(&[&floor, &skinned]);
    let placed = |x| {
        stage()
            .object(&tile(vec3(x, 1.0, 0.5), 0.45), MaterialDescriptor { layers: &grey, ..matt() })
    };
    assert_eq!(seen.differences(&shadowing().of(&[&floor, &placed(0.7)]), CLOSE), 0);
    assert!(seen.differences(&shadowing().of(&[&floor, &placed(0.6)]), 0.1) > 40);
    assert_eq!(seen.near(-0.3, 0.5), Vec3::ZERO);
}

#[test]
fn each_map_has_its_own_uv_set_and_transform() {
    let ramp = stage().map(1, |_, uv| uv.extend(0.0).extend(1.0));
    let corners = tile(Vec3::ZERO, HALF);
    let second = |uv: Vec2| vec2(uv.y, 1.0 - uv.x);
    let second_uvs = corners.map(|corner| second(corner.uv));
    let (scale, rotation, offset) = (vec2(0.4, 0.3), 0.5f32, vec2(0.1, 0.4));
    let moved = |uv: Vec2| {
        let ((sin, cos), Vec2 { x, y }) = (rotation.sin_cos(), uv * scale);
        offset + vec2(cos * x + sin * y, cos * y - sin * x)
    };
    let first =
        MapPlacement::default().with_scale(scale).with_rotation(rotation).with_offset(offset);
    let both = first.with_uv_set(UvSet::Second);
    let at = |placement| MapOptions::default().with_placement(placement);
    let draw = |frame, descriptor, options| {
        let data = VertexData::default().with_second_uvs(&second_uvs);
        shot(frame).of(&[&with_data(quads(&corners), data, &material(descriptor, options))])
    };
    let plain = MaterialOptions::default();
    let albedo = MaterialDescriptor { albedo_map: Some(&ramp), ..matt() };
    draw(overcast(), albedo, plain.with_albedo(at(first)).with_emissive(at(both)))
        .assert_floor(5e-3, |point| moved(floor_uv(point)).extend(0.0));
    let emissive = MaterialDescriptor { emissive_map: Some(&ramp), emissive: Vec3::ONE, ..matt() };
    draw(dark(), emissive, plain.with_albedo(at(first)).with_emissive(at(both)))
        .assert_floor(5e-3, |point| moved(second(floor_uv(point))).extend(0.0));
    let orm = MaterialDescriptor { orm_map: Some(&ramp), ..matt() };
    draw(overcast(), orm, plain.with_orm(at(first)))
        .assert_floor(5e-3, |point| Vec3::splat(moved(floor_uv(point)).x));
    draw(overcast(), orm, plain.with_orm(at(first)).with_occlusion(both))
        .assert_floor(5e-3, |point| Vec3::splat(moved(second(floor_uv(point))).x));
    let normal = MaterialDescriptor { normal_map: Some(&ramp), ..matt() };
    draw(sunlit(Vec3::NEG_X), normal, plain.with_normal(at(both))).assert_floor(0.01, |point| {
        Vec3::splat((128.0 - 255.0 * moved(second(floor_uv(point))).x).max(0.0) / 127.0)
    });
}

#[test]
fn each_map_has_its_own_wrap_modes() {
    use wgpu::AddressMode::{ClampToEdge, MirrorRepeat};

    let ramp = stage().map(1, |_, uv| uv.extend(0.0).extend(1.0));
    let sampler = stage().context.create_sampler([ClampToEdge, MirrorRepeat]).unwrap();
    let beyond =
        MapOptions::default().with_placement(MapPlacement::default().with_offset(Vec2::ONE));
    let options =
        MaterialOptions::default().with_albedo(beyond).with_emissive(beyond.with_sampler(&sampler));
    let maps = MaterialDescriptor {
        albedo_map: Some(&ramp),
        emissive_map: Some(&ramp),
        emissive: Vec3::ONE,
        ..matt()
    };
    let floor = stage().pbr_object(&tile(Vec3::ZERO, HALF), maps, options);
    let glow = |uv: Vec2| vec3(0.992, 1.0 - uv.y, 0.0);
    shot(dark()).of(&[&floor]).assert_floor(5e-3, |point| glow(floor_uv(point)));
    shot(overcast())
        .of(&[&floor])
        .assert_floor(8e-3, |p| glow(floor_uv(p)) + floor_uv(p).extend(0.0));
}

#[test]
fn a_vertexs_alpha_cuts_holes_in_the_shadow_too() {
    let corners = tile(vec3(1.0, 1.0, 0.0), 0.5);
    let colors = corners.map(|corner| Vec3::splat(0.5).extend(corner.uv.y));
    let leaf =
        material(MaterialDescriptor { cutoff: Some(0.25), ..matt() }, unlit().with_alpha(0.5));
    let leaf = with_data(quads(&corners), VertexData::default().with_colors(&colors), &leaf);
    let seen = shadowing().of(&[&stage().floor(matt()), &leaf]);
    let seen =
        [(1.0, 0.25), (1.0, -0.25), (0.0, 0.25), (0.0, -0.25)].map(|(x, z)| seen.near(x, z).x);
    let lit = std::f32::consts::FRAC_1_SQRT_2;
    assert!(Vec4::from(seen).abs_diff_eq(vec4(0.5, lit, 0.0, lit), CLOSE), "{seen:?}");
}
