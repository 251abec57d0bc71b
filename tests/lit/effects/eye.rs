//! An iris under a cornea.

use crate::formulas::function;
use crate::pbr::studio::layer;
use crate::scene::set::*;
use crate::stage::*;
use drift_lit::scene::{Shape, Transform};
use drift_lit::*;
use drift_types::glam::{Affine3A, Mat4, Quat, Vec2, Vec3, Vec4, vec3};

/// Its cornea is the floor, and its iris is 1.6 m in radius.
pub fn level_eye() -> Eye {
    Eye::default().with_axis(Vec3::Y).with_iris_radius(0.4).with_iris_depth(0.5)
}

#[test]
fn an_iris_3_mm_deep_shifts_by_its_known_length_at_45_degrees() {
    let to_eye = vec3(1.0, 0.0, 1.0).normalize();
    let shift: Vec3 = function("eye::iris_shift").call((Vec3::Z, Vec3::Z, to_eye, 3.0)).unwrap();
    assert!(shift.abs_diff_eq(Vec3::NEG_X * 1.797, 5e-4), "{shift}");
}

#[test]
fn the_maps_are_read_where_the_ray_meets_the_iris_however_a_joint_turns_and_scales_it() {
    let mut set = Set::new();
    let uvs = stage().map(1, |_, uv| uv.extend(0.0).extend(1.0));
    let material = MaterialDescriptor { albedo_map: Some(&uvs), ..matt() };
    let material = set.made_of(Substance::Eye(level_eye().with_iris_depth(0.25)), material);
    let (corners, skin) =
        (tile(Vec3::ZERO, HALF / 2.0), SkinVertex { joints: [0; 4], weights: Vec4::X });
    let shape =
        Shape::new(&stage().context, &MeshDescriptor { skin: &[skin; 4], ..quads(&corners) });
    let eye = set.scene.add_mesh(None, &shape.unwrap(), &material).unwrap();
    let joint = set.scene.add_group(None).unwrap();
    set.scene.set_skin(eye, &[(joint, Affine3A::IDENTITY)]).unwrap();

    let aslant = camera_from(vec3(1.0, 1.0, 0.0));
    for turn in [Quat::IDENTITY, Quat::from_rotation_x(1.0) * Quat::from_rotation_z(0.7)] {
        let posed = Transform::default().with_rotation(turn).with_scale(Vec3::splat(2.0));
        set.scene.set_transform(joint, posed).unwrap();
        let view_from_world = aslant.view_from_world * Mat4::from_quat(turn.inverse());
        let frame = Frame { camera: Camera { view_from_world, ..aslant }, ..overcast() };
        Picture { camera: aslant, ..set.draw(frame).0 }.assert_on_plane(Vec3::Y, 0.004, |point| {
            let height = 0.5 * (1.0 - (point.length() / 1.6).powi(2)).max(0.0);
            let seen = floor_uv(point - Vec3::X * height * 0.599);
            (point.abs().max_element() < 1.9).then(|| seen.extend(0.0))
        });
    }
}

#[test]
fn the_iris_takes_diffuse_light_by_its_axis_under_the_highlight_of_the_cornea() {
    let mut set = Set::new();
    let (axis, light) = (vec3(0.6, 0.8, 0.0), vec3(-0.28, 0.96, 0.0));
    let node = set.add_quads(&tile(Vec3::ZERO, HALF), &set.white());
    let mut picture = |substance, color| {
        let layers = &layer(Vec3::splat(color), 0.4, 0.0);
        let material = MaterialDescriptor { layers, reflectance: 0.025, ..matt() };
        set.scene.set_material(node, &set.made_of(substance, material)).unwrap();
        set.draw(sunlit(light)).0
    };
    let highlight = picture(Substance::Plain, 0.0).near(0.0, 0.0);
    assert!(highlight.x > 0.05);
    let eye = level_eye().with_axis(axis).with_iris_center(Vec2::splat(0.5));
    let eye = picture(Substance::Eye(eye), 1.0);
    assert_near(eye.near(0.0, 0.0), highlight + axis.dot(light));
    assert_near(eye.near(1.8, 1.8), highlight + light.y);
}
