// Takes a vertex into the world. `lit` and `depth` both use it, so a shadow follows its caster.

#import drift_lit::animation::{clip_frame, follow_bone, sample_clip}
#import drift_lit::groups::draw::{clip_rotations, clip_translations, draw, joints, morph_targets}
#import drift_lit::morph::morph_point
#import drift_lit::records::{BoneVertex, MeshVertex, Pose, SkinVertex, Style, StyleInput, pose_matrix}
#import drift_lit::skinning::skin_point
#import drift_lit::transform::{Point, transform_point}

// All that the vertex buffers supply.
struct Attributes {
    mesh: MeshVertex,
#ifdef MORPHED
    index: u32,
#endif
#ifdef SKINNED
    skin: SkinVertex,
#endif
#ifdef ANIMATED
    bone: BoneVertex,
#endif
#ifdef INSTANCED
    pose: Pose,
    style: StyleInput,
#endif
}

// The instance's style, or else the object's.
fn style_of(input: Attributes) -> Style {
#ifdef INSTANCED
    let own = input.style;
    return Style(own.color, own.lightmap_region, own.clock, own.complement);
#else
    return draw.style;
#endif
}

fn place(input: Attributes, time: f32) -> Point {
    var point = Point(input.mesh.position, input.mesh.normal, input.mesh.tangent);
#ifdef MORPHED
    for (var morph = 0u; morph < draw.morph_count; morph++) {
        let weight = draw.morph_weights[morph / 4u][morph % 4u];
        if weight != 0.0 {
            point = morph_point(morph_targets, morph * draw.vertex_count + input.index, weight, point);
        }
    }
#endif
#ifdef SKINNED
    let chosen = input.skin.joints;
    let matrices = array(
        joints.matrices[chosen.x],
        joints.matrices[chosen.y],
        joints.matrices[chosen.z],
        joints.matrices[chosen.w],
    );
    point = skin_point(matrices, input.skin.weights, point);
#endif
#ifdef ANIMATED
    let frame = clip_frame(time, input.style.clock.y, input.style.clock.x, draw.frames_per_second);
    point = follow_bone(sample_clip(clip_translations, clip_rotations, input.bone.bone, frame), point);
#endif
#ifdef INSTANCED
    point = transform_point(pose_matrix(input.pose), point);
#endif
    return transform_point(draw.transform, point);
}
