//! Texture maps from formulas.

use super::noise::{Dice, clouds, paving, ramp};
use drift_lit::{Context, Encoding, Error, MapDescriptor};
use drift_runtime::wgpu::Texture;
use drift_types::glam::{Vec2, Vec3, Vec4, vec2, vec3};

const SIZE: u32 = 256;

/// A tiling pattern: its linear colour, and its height in units of its width.
pub type Pattern = fn(Vec2) -> (Vec3, f32);

pub fn grass(uv: Vec2) -> (Vec3, f32) {
    let (patch, blades) = (clouds(uv, 4, 3), clouds(uv, 48, 2));
    (
        vec3(0.045, 0.11, 0.02).lerp(vec3(0.17, 0.22, 0.03), patch) * (0.8 + 0.4 * blades),
        0.005 * blades,
    )
}

pub fn straw(uv: Vec2) -> (Vec3, f32) {
    let (color, height) = grass(uv);
    (vec3(0.36, 0.24, 0.07) * (0.5 + 2.6 * color.y), height)
}

pub fn stone(uv: Vec2) -> (Vec3, f32) {
    let (lumps, bend) = (clouds(uv, 4, 5), clouds(uv, 3, 3));
    let crack = ramp(0.0, 0.1, paving(uv + 0.25 * bend, 3).0);
    let color = vec3(0.07, 0.075, 0.085).lerp(vec3(0.33, 0.3, 0.26), lumps);
    (color * (0.65 + 0.35 * crack), 0.09 * lumps + 0.006 * crack)
}

pub fn snow(uv: Vec2) -> (Vec3, f32) {
    (vec3(0.8, 0.83, 0.88), 0.02 * clouds(uv, 4, 3))
}

pub fn flagstones(uv: Vec2) -> (Vec3, f32) {
    let ((joint, stone), wear) = (paving(uv, 6), clouds(uv, 12, 3));
    let face = vec3(0.26, 0.22, 0.17).lerp(vec3(0.42, 0.35, 0.26), stone) * (0.85 + 0.3 * wear);
    (
        vec3(0.14, 0.12, 0.07).lerp(face, ramp(0.02, 0.09, joint)),
        0.005 * ramp(0.0, 0.16, joint) + 0.006 * wear,
    )
}

/// An image of `size` by `size` pixels, from a function of their centres.
pub fn image<T>(size: u32, pixel: impl Fn(Vec2) -> T) -> Vec<T> {
    (0..size * size)
        .map(|at| pixel((vec2((at % size) as f32, (at / size) as f32) + 0.5) / size as f32))
        .collect()
}

/// A square map with a slice for each image of linear values.
pub fn map(context: &Context, encoding: Encoding, images: &[Vec<Vec4>]) -> Result<Texture, Error> {
    let power = if encoding == Encoding::Srgb { 1.0 / 2.2 } else { 1.0 };
    let bytes = |pixel: &Vec4| {
        (pixel.truncate().powf(power).extend(pixel.w) * 255.0).round().to_array().map(|c| c as u8)
    };
    let slices = Vec::from_iter(images.iter().map(|image| Vec::from_iter(image.iter().map(bytes))));
    let slices = Vec::from_iter(slices.iter().map(Vec::as_slice));
    context.create_map(&MapDescriptor {
        encoding,
        size: [images[0].len().isqrt() as u32; 2],
        slices: &slices,
    })
}

/// The albedo map and the normal map, with a slice for each pattern.
pub fn albedo_and_normals(context: &Context, patterns: &[Pattern]) -> Result<[Texture; 2], Error> {
    let (mut albedo, mut normals) = (Vec::new(), Vec::new());
    for pattern in patterns {
        let pixels = image(SIZE, pattern);
        let height = |x: u32, y: u32| pixels[(y % SIZE * SIZE + x % SIZE) as usize].1 * SIZE as f32;
        albedo.push(pixels.iter().map(|(color, _)| color.extend(1.0)).collect());
        normals.push(Vec::from_iter((0..SIZE * SIZE).map(|at| {
            let (x, y) = (at % SIZE, at / SIZE);
            let normal =
                vec3(height(x, y) - height(x + 1, y), height(x, y + 1) - height(x, y), 1.0);
            (0.5 + 0.5 * normal.normalize()).extend(1.0)
        })));
    }
    Ok([map(context, Encoding::Srgb, &albedo)?, map(context, Encoding::Linear, &normals)?])
}

/// A spray of pale leaves, to be tinted.
pub fn leaves(context: &Context) -> Result<Texture, Error> {
    let mut dice = Dice(300);
    let spray: [_; 26] = std::array::from_fn(|index| {
        let outward = Vec2::from_angle(index as f32 * 2.4);
        let center = 0.5 + outward * 0.38 * (index as f32 / 26.0).sqrt();
        (center, Vec2::from_angle(dice.between(-0.7, 0.7)).rotate(outward), dice.between(0.6, 1.0))
    });
    let pixel = |uv: Vec2| {
        let covers = |&&(center, axis, _): &&(Vec2, Vec2, f32)| {
            let along = (uv - center).dot(axis) / 0.105;
            (uv - center).perp_dot(axis).abs() < 0.05 * (1.0 - along * along)
        };
        spray
            .iter()
            .find(covers)
            .map_or(Vec3::splat(0.8).extend(0.0), |leaf| Vec3::splat(leaf.2).extend(1.0))
    };
    map(context, Encoding::Srgb, &[image(SIZE / 2, pixel)])
}

/// A tuft of pale blades, to be tinted.
pub fn blades(context: &Context) -> Result<Texture, Error> {
    let mut dice = Dice(400);
    let tuft: [_; 13] =
        std::array::from_fn(|index| (index as f32 / 6.0 - 1.0, dice.between(0.55, 1.0)));
    let pixel = |uv: Vec2| {
        let covers = |&(side, height): &(f32, f32)| {
            let up = (1.0 - uv.y) / height;
            (uv.x - 0.5 - side * (0.22 + 0.25 * up * up)).abs() < 0.026 * (1.0 - up * up)
        };
        Vec3::splat(1.0 - 0.55 * uv.y).extend(f32::from(tuft.iter().any(covers)))
    };
    map(context, Encoding::Srgb, &[image(SIZE / 2, pixel)])
}
