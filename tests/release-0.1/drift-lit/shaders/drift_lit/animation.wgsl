// Plays a clip in which each vertex follows one bone. A clip is two textures, of translations and
// of unit quaternions, with a column for each bone and a row for each frame.

#import drift_lit::transform::{Point, rotate}

struct BonePose {
    translation: vec3f,
    rotation: vec4f,
}

// Where an instance is in its clip, in frames. `phase` is in seconds.
fn clip_frame(time: f32, rate: f32, phase: f32, frames_per_second: f32) -> f32 {
    return (time * rate + phase) * frames_per_second;
}

// A bone's pose at any `frame`: the clip repeats both ways, and its last frame blends into its first.
fn sample_clip(
    translations: texture_2d<f32>,
    rotations: texture_2d<f32>,
    bone: u32,
    frame: f32,
) -> BonePose {
    let count = textureDimensions(translations).y;
    let whole = floor(frame);
    // The half keeps a division that is a little off from landing on the wrong side of a loop.
    let wrapped = whole - floor((whole + 0.5) / f32(count)) * f32(count);
    let before = vec2u(bone, min(u32(wrapped), count - 1u));
    let after = vec2u(bone, (before.y + 1u) % count);
    let blend = frame - whole;

    let start = textureLoad(rotations, before, 0);
    let end = textureLoad(rotations, after, 0);
    let nearer_end = select(end, -end, dot(start, end) < 0.0);
    return BonePose(
        mix(textureLoad(translations, before, 0).xyz, textureLoad(translations, after, 0).xyz, blend),
        normalize(mix(start, nearer_end, blend)),
    );
}

// Rotates, then translates.
fn follow_bone(pose: BonePose, point: Point) -> Point {
    return Point(
        rotate(pose.rotation, point.position) + pose.translation,
        rotate(pose.rotation, point.normal),
        vec4f(rotate(pose.rotation, point.tangent.xyz), point.tangent.w),
    );
}
