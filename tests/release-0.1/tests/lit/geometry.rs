//! Each way of moving vertices, against the same mesh moved on the CPU. The pictures hold the
//! shadow too, so `depth` is checked with `lit`.

use crate::stage::*;
use drift_lit::*;
use drift_types::glam::{Affine3A, Mat3, Quat, Vec3, vec3, vec4};

/// Two slanted quads above the floor.
fn wings() -> Vec<MeshVertex> {
    [
        quad(vec3(-0.6, 0.9, 0.0), vec3(0.4, 0.15, 0.0), Vec3::NEG_Z * 0.4),
        quad(vec3(0.5, 1.1, 0.2), Vec3::X * 0.35, vec3(0.0, 0.2, -0.4)),
    ]
    .concat()
}

fn moved(vertex: MeshVertex, by: Affine3A) -> MeshVertex {
    let normal = Mat3::from(by.matrix3).inverse().transpose() * vertex.normal;
    MeshVertex {
        position: by.transform_point3(vertex.position),
        normal: normal.normalize(),
        ..vertex
    }
}

fn picture(object: &Object, time: f32) -> Picture {
    let mut frame = Frame { time, ..sunlit(vec3(0.5, 1.0, 0.6)) };
    frame.sun.shadows =
        SunShadows::Map { still: Sphere { center: Vec3::ZERO, radius: 4.0 }, moving: None };
    stage().draw_all(&frame, &[(&stage().floor(matt()), None), (object, Some(ShadowLayer::Moving))])
}

#[track_caller]
fn assert_looks_like(object: &Object, time: f32, vertices: &[MeshVertex]) {
    let seen = picture(object, time);
    // Rounding may move an edge across a pixel's centre, or a texel's.
    let wrong = seen.differences(&picture(&stage().object(vertices, matt()), 0.0), 2e-3);
    assert!(wrong <= 3, "{wrong} pixels differ at time {time}");
    assert!(seen.pixels.iter().filter(|pixel| pixel.x == 0.0).count() > 40, "there is no shadow");
}

fn uneven() -> Affine3A {
    Affine3A::from_scale_rotation_translation(
        vec3(1.5, 0.6, 1.1),
        Quat::from_rotation_y(0.4),
        vec3(0.2, 0.3, 0.1),
    )
}

#[test]
fn a_clip_wraps_at_its_end_and_at_negative_times_and_its_shadow_follows() {
    let pose = |x: f32, rotation| BonePose { translation: vec3(x, 0.1 * x, -0.3 * x), rotation };
    let frames = [
        [pose(0.0, Quat::IDENTITY), pose(0.3, Quat::from_rotation_x(0.3))],
        // The same rotations as their negations, which the longer arc would spin through.
        [pose(-0.4, -Quat::from_rotation_y(0.9)), pose(0.0, -Quat::from_rotation_z(-0.3))],
        [pose(0.3, Quat::from_rotation_y(-0.6)), pose(0.6, Quat::from_rotation_y(0.8))],
    ];
    let context = &stage().context;
    let clip = ClipDescriptor {
        bones: 2,
        frames: 3,
        frames_per_second: 4.0,
        poses: frames.as_flattened(),
    };
    let (vertices, bones) = (wings(), [0, 0, 0, 0, 1, 1, 1, 1]);
    let mesh = Mesh::new(context, &MeshDescriptor { bones: &bones, ..quads(&vertices) }).unwrap();
    let mut object = Object::animated(
        context,
        &mesh,
        &stage().material(matt()),
        &Clip::new(context, &clip).unwrap(),
    )
    .unwrap();
    let (phase, rate) = (0.125, 0.5);
    object
        .instances()
        .unwrap()
        .insert(uneven(), &Style { phase, rate, ..Style::default() })
        .unwrap();

    // Frames 0.5, 1.3, 2.6 (into the first), 3 exactly, 8.1, -0.3, -3 exactly and -7.7.
    for time in [0.0, 0.4, 1.05, 1.25, 3.8, -0.4, -1.75, -4.1] {
        let frame = ((time * rate + phase) * 4.0f32).rem_euclid(3.0);
        let (before, after) = (frames[frame as usize], frames[(frame as usize + 1) % 3]);
        let posed = vertices.iter().zip(bones).map(|(&vertex, bone)| {
            let (from, to) = (before[bone as usize], after[bone as usize]);
            let rotation = from.rotation.lerp(to.rotation, frame.fract());
            let translation = from.translation.lerp(to.translation, frame.fract());
            moved(vertex, uneven() * Affine3A::from_rotation_translation(rotation, translation))
        });
        assert_looks_like(&object, time, &Vec::from_iter(posed));
    }
}

#[test]
fn instances_have_their_own_pose_and_tint_and_a_removed_one_is_gone() {
    let mesh = stage().mesh(&tile(Vec3::ZERO, 0.5));
    let mut object = Object::instanced(&stage().context, &mesh, &stage().material(matt())).unwrap();
    object.set_transform(Affine3A::from_translation(Vec3::X * 0.5)).unwrap();
    assert_eq!(stage().draw(&overcast(), &object).mean().w, 0.0);

    let tint = |x: f32| vec3(x + 2.0, 1.0, 0.5) / 4.0;
    let mut instances = object.instances().unwrap();
    let [_, second, third] = [-2.0, -1.0, 0.0].map(|x| {
        instances
            .insert(
                Affine3A::from_translation(Vec3::X * x),
                &Style { tint: tint(x), ..Style::default() },
            )
            .unwrap()
    });
    instances.remove(second).unwrap();
    instances.set_pose(third, Affine3A::from_translation(Vec3::X)).unwrap();
    drop(instances);
    stage().draw(&overcast(), &object).assert_floor(1e-5, |point| {
        match (point.x.floor(), point.z.abs() < 0.5) {
            (-2.0, true) => tint(-2.0),
            (1.0, true) => tint(0.0),
            _ => Vec3::ZERO,
        }
    });
}

#[test]
fn a_vertex_is_morphed_and_then_follows_four_weighted_joints() {
    let vertices = wings();
    let target = |scale: f32| {
        Vec::from_iter((0..8u8).map(|index| MorphVertex {
            position: scale * vec3(0.3, 0.02 * f32::from(index), -0.2),
            normal: vec3(0.3, 0.0, scale * 0.2),
        }))
    };
    let targets = [1.0, 0.0, 0.0, 0.0, -0.7].map(target);
    let weights = [0.8, 0.0, 0.0, 0.0, -0.5];
    let turned = |index: u8| {
        Affine3A::from_rotation_translation(
            Quat::from_rotation_y(0.2 * f32::from(index)),
            Vec3::Z * 0.1 * f32::from(index),
        )
    };
    let joints = [turned(0), turned(1), uneven(), turned(3), turned(4)];
    let skin = Vec::from_iter((0..8u8).map(|index| SkinVertex {
        joints: [4, 2, 1, 0],
        weights: vec4(f32::from(index / 4), 2.0, 1.0, 0.5),
    }));

    let morphed = |index: usize| {
        targets.iter().zip(weights).fold(vertices[index], |vertex, (target, weight)| MeshVertex {
            position: vertex.position + weight * target[index].position,
            normal: vertex.normal + weight * target[index].normal,
            ..vertex
        })
    };
    let skinned = |index: usize, vertex| {
        let SkinVertex { joints: chosen, weights } = skin[index];
        let share = |at: usize| {
            drift_types::glam::Mat4::from(joints[usize::from(chosen[at])])
                * (weights[at] / weights.element_sum())
        };
        moved(vertex, Affine3A::from_mat4((0..4).map(share).sum()))
    };
    let morph_targets = targets.each_ref().map(Vec::as_slice);
    for (has_skin, has_targets) in [(true, false), (false, true), (true, true)] {
        let mesh = MeshDescriptor {
            skin: if has_skin { &skin } else { &[] },
            morph_targets: if has_targets { &morph_targets } else { &[] },
            ..quads(&vertices)
        };
        let context = &stage().context;
        let mut object =
            Object::new(context, &Mesh::new(context, &mesh).unwrap(), &stage().material(matt()))
                .unwrap();
        assert_looks_like(&object, 0.0, &vertices);
        assert_eq!(object.set_joints(&joints).is_ok(), has_skin);
        assert_eq!(object.set_morph_weights(&weights).is_ok(), has_targets);
        let posed = (0..8).map(|index| {
            let vertex = if has_targets { morphed(index) } else { vertices[index] };
            if has_skin { skinned(index, vertex) } else { vertex }
        });
        assert_looks_like(&object, 0.0, &Vec::from_iter(posed));
    }
}
