//! Nodes, instances and their boxes.

use super::set::*;
use crate::stage::*;
use drift_lit::scene::*;
use drift_lit::*;
use drift_types::glam::{Affine3A, Quat, Vec3, vec3};
use std::f32::consts::FRAC_PI_2;

#[track_caller]
fn assert_bounds(bounds: Result<Bounds, Error>, min: Vec3, max: Vec3) {
    let bounds = bounds.unwrap();
    assert!(bounds.min.abs_diff_eq(min, 1e-4) && bounds.max.abs_diff_eq(max, 1e-4), "{bounds:?}");
}

#[test]
fn only_changed_subtrees_are_worked_out() {
    let Set { mut scene, .. } = Set::new();
    let roots = [(); 3].map(|()| scene.add_group(None).unwrap());
    let leaves = roots.map(|root| [(); 4].map(|()| scene.add_group(root).unwrap()));
    assert_eq!([scene.update(), scene.update()], [Ok(15), Ok(0)]);

    scene.set_transform(leaves[0][0], Vec3::X).unwrap();
    scene
        .set_transform(
            roots[0],
            Transform::at(Vec3::Y).with_rotation(Quat::from_rotation_y(FRAC_PI_2)),
        )
        .unwrap();
    scene.set_visible(leaves[1][2], false).unwrap();
    scene.set_transform(roots[2], Transform::IDENTITY).unwrap();
    assert_near(
        scene.world_transform(leaves[0][0]).unwrap().translation.into(),
        vec3(0.0, 1.0, -1.0),
    );
    assert_eq!(scene.update(), Ok(6));
}

#[test]
fn a_cycle_and_a_node_that_is_gone_are_refused() {
    let (Set { mut scene, .. }, mut other) = (Set::new(), Set::new());
    let top = scene.add_group(None).unwrap();
    let bottom = (0..50_000).fold(top, |parent, _| scene.add_group(parent).unwrap());
    assert_refuses(scene.set_parent(top, bottom), &["`parent`", "cycle"]);
    assert_refuses(scene.set_parent(top, top), &["cycle"]);
    assert_eq!((scene.update(), scene.parent(top)), (Ok(50_001), Ok(None)));

    other.scene.add_group(None).unwrap();
    assert_refuses(other.scene.transform(top), &["not in this scene"]);
    scene.remove(top).unwrap();
    let reborn = scene.add_group(None).unwrap();
    assert_refuses(scene.add_group(bottom), &["`parent`", "removed"]);
    assert_eq!(Vec::from_iter(scene.nodes()), [reborn]);
    assert_refuses(scene.set_transform(reborn, Vec3::NAN), &["transform.translation"]);
    assert_refuses(scene.options(reborn), &["not a mesh"]);
}

#[test]
fn an_instance_is_a_node_anywhere_below_its_crowd() {
    let mut set = Set::new();
    let crowd = set.scene.add_crowd(None, &set.cube, &set.unlit(Vec3::ONE), None).unwrap();
    let (group, outside) =
        (set.scene.add_group(crowd).unwrap(), set.scene.add_group(None).unwrap());
    let first = set.scene.add_instance(group, crowd).unwrap();
    let (child, last) =
        (set.scene.add_instance(first, crowd).unwrap(), set.add_instance(crowd, Vec3::NEG_X * 2.5));
    for (node, by) in
        [(crowd, Vec3::X), (group, Vec3::Z), (first, Vec3::NEG_X), (child, Vec3::Z * -2.5)]
    {
        set.scene.set_transform(node, by).unwrap();
    }
    set.scene.set_style(first, &Style { tint: Vec3::X, ..Style::default() }).unwrap();
    let places = |set: &mut Set| {
        let picture = set.draw(dark()).0;
        [(0.0, 1.0), (0.0, -1.5), (-1.5, 0.0), (1.0, 0.0)].map(|(x, z)| picture.near(x, z))
    };
    assert_eq!(places(&mut set), [Vec3::X, Vec3::ONE, Vec3::ONE, Vec3::ZERO]);
    assert_refuses(set.scene.add_instance(outside, crowd), &["neither the crowd nor below it"]);
    assert_refuses(set.scene.set_parent(group, outside), &["not below the crowd"]);
    set.scene.set_parent(crowd, outside).unwrap();

    set.scene.set_visible(first, false).unwrap();
    assert_eq!(places(&mut set), [Vec3::ZERO, Vec3::ZERO, Vec3::ONE, Vec3::ZERO]);
    assert_eq!([first, child, last].map(|node| set.scene.slot(node).unwrap()), [0, 1, 2]);

    set.scene.remove(first).unwrap();
    let next = set.add_instance(crowd, Vec3::ZERO);
    assert_eq!(
        (set.scene.contains(child), set.scene.slot(next), set.scene.slot(last)),
        (false, Ok(0), Ok(2))
    );
    assert_eq!(places(&mut set), [Vec3::ZERO, Vec3::ZERO, Vec3::ONE, Vec3::ONE]);
}

#[test]
fn a_skinned_box_is_its_joints_and_ignores_its_node() {
    let mut set = Set::new();
    let (white, shape) = (set.unlit(Vec3::ONE), bendy(&stage().context));
    let mesh = set.scene.add_mesh(None, &shape, &white).unwrap();
    let joints = [(); 2].map(|()| (set.scene.add_group(None).unwrap(), Affine3A::IDENTITY));
    assert_refuses(set.scene.set_skin(mesh, &joints[..1]), &["joints.len()", "from 2"]);
    set.scene.set_skin(mesh, &joints).unwrap();
    set.scene.set_transform(mesh, Vec3::splat(50.0)).unwrap();
    set.scene.update().unwrap();
    set.scene.set_transform(joints[1].0, Vec3::X).unwrap();
    assert_bounds(set.scene.bounds(mesh), Vec3::splat(-0.5), vec3(1.5, 0.5, 0.5));

    set.scene.set_morph_weights(mesh, &[-1.0]).unwrap();
    assert_bounds(set.scene.bounds(None), vec3(-0.5, -0.5, -1.5), vec3(1.5, 0.5, -0.5));
    assert_eq!([set.seen(dark(), 1.2, -1.0), set.seen(dark(), 1.2, 0.0)], [Vec3::ONE, Vec3::ZERO]);
    set.scene.remove(joints[1].0).unwrap();
    set.scene.set_morph_weights(mesh, &[0.0]).unwrap();
    assert_bounds(set.scene.bounds(mesh), Vec3::splat(-0.5), vec3(1.5, 0.5, 0.5));
}

#[test]
fn an_animated_instances_box_holds_the_whole_clip() {
    let (mut set, context) = (Set::new(), &stage().context);
    let vertices = tile(Vec3::X * 3.0, 0.1);
    let shape =
        Shape::new(context, &MeshDescriptor { bones: &[0; 4], ..quads(&vertices) }).unwrap();
    let turn = |angle| BonePose { translation: Vec3::ZERO, rotation: Quat::from_rotation_y(angle) };
    let poses = &[turn(-1.0), turn(1.0)];
    let clip =
        Clip::new(context, &ClipDescriptor { bones: 1, frames: 2, frames_per_second: 1.0, poses });
    let crowd = set.scene.add_crowd(None, &shape, &set.white(), Some(&clip.unwrap())).unwrap();
    let instance = set.add_instance(crowd, Vec3::ZERO);
    let bounds = set.scene.bounds(instance).unwrap();
    // Halfway it is 3 m along x, and at neither key is it past 1.8.
    assert!(bounds.max.x >= 3.1 && bounds.min.z < -2.6 && bounds.max.z > 2.6, "{bounds:?}");

    let down = Query::new(Ray { origin: vec3(3.0, 5.0, 0.0), direction: Vec3::NEG_Y });
    let hits = [0.0, 0.5, -1.5].map(|time| set.scene.pick(down.with_time(time)).unwrap().len());
    assert_eq!(hits, [0, 1, 1]);
}

#[test]
fn a_camera_follows_its_node_and_ignores_its_scale() {
    let Set { mut scene, .. } = Set::new();
    let lens = Projection::Perspective { fov: FRAC_PI_2, near: 0.1, far: f32::INFINITY };
    let node = scene.add_camera(None, lens).unwrap();
    let place = Transform::at(Vec3::X * 5.0).with_rotation(Quat::from_rotation_y(FRAC_PI_2));
    scene.set_transform(node, place.with_scale(Vec3::splat(3.0))).unwrap();
    let (ours, theirs) = (
        scene.camera(node, 2.0).unwrap(),
        Camera::look_at(Vec3::X * 5.0, Vec3::ZERO, FRAC_PI_2, 2.0),
    );
    assert!(ours.view_from_world.abs_diff_eq(theirs.view_from_world, 1e-5));
    assert_eq!(ours.clip_from_view, theirs.clip_from_view);
    let flat = Projection::Orthographic { height: 1.0, near: 2.0, far: 2.0 };
    assert_refuses(scene.add_camera(None, flat), &["projection.far"]);
}
