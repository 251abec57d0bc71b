//! Meshes that are grids of quads.

use drift_lit::{Context, Error, Mesh, MeshDescriptor, MeshVertex};
use drift_types::glam::{Vec2, Vec3, Vec4, vec2, vec3};
use std::f32::consts::{PI, TAU};

const CELLS: u32 = 48;

fn grid(context: &Context, vertex: impl Fn(Vec2) -> MeshVertex) -> Result<Mesh, Error> {
    let side = CELLS + 1;
    let uv = |at| vec2((at % side) as f32, (at / side) as f32) / CELLS as f32;
    let vertices = &Vec::from_iter((0..side * side).map(uv).map(vertex));
    let corners = (0..CELLS * CELLS).map(|cell| cell + cell / CELLS);
    let quad = |at| [at, at + side, at + 1, at + 1, at + side, at + side + 1];
    let indices = &Vec::from_iter(corners.flat_map(quad));
    Mesh::new(context, &MeshDescriptor { vertices, indices, ..Default::default() })
}

/// A rectangle, from its top left corner and its sides.
pub fn sheet(context: &Context, corner: Vec3, right: Vec3, down: Vec3) -> Result<Mesh, Error> {
    grid(context, |uv| MeshVertex {
        position: corner + uv.x * right + uv.y * down,
        normal: down.cross(right).normalize(),
        tangent: right.normalize().extend(1.0),
        uv,
    })
}

pub fn sphere(context: &Context, radius: f32) -> Result<Mesh, Error> {
    grid(context, |uv| {
        let ((x, z), (ring, y)) = ((TAU * uv.x).sin_cos(), (PI * uv.y).sin_cos());
        let normal = vec3(ring * x, y, ring * z);
        MeshVertex { position: radius * normal, normal, tangent: Vec4::ZERO, uv }
    })
}
