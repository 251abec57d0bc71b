//! Meshes from formulas.

use drift_lit::{Context, Error, Mesh, MeshDescriptor, MeshVertex};
use drift_types::glam::{Vec2, Vec3};
use std::f32::consts::{PI, TAU};

/// A mesh in the making.
#[derive(Default)]
pub struct Shape {
    pub vertices: Vec<MeshVertex>,
    pub indices: Vec<u32>,
}

impl Shape {
    /// Adds the surface that `at` traces over the unit square. Seen from its front, u runs to the
    /// right and v runs down.
    pub fn surface(mut self, [columns, rows]: [u32; 2], at: impl Fn(Vec2) -> Vec3) -> Self {
        let first = self.vertices.len() as u32;
        let cell = Vec2::new(columns as f32, rows as f32).recip();
        for (row, column) in
            (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column)))
        {
            let uv = Vec2::new(column as f32, row as f32) * cell;
            // Just short of a pole, where u has no direction.
            let near = uv.with_y(uv.y.clamp(0.002, 0.998));
            let slope = |step: Vec2| at(near + step) - at(near - step);
            let (along_u, along_v) =
                (slope(Vec2::X * cell / 2.0), slope(Vec2::Y * cell.y.min(0.004) / 2.0));
            self.vertices.push(MeshVertex {
                position: at(uv),
                normal: along_v.cross(along_u).normalize_or(Vec3::Y),
                tangent: along_u.normalize_or_zero().extend(1.0),
                uv,
            });
            if row < rows && column < columns {
                let (top, bottom) = (
                    first + row * (columns + 1) + column,
                    first + (row + 1) * (columns + 1) + column,
                );
                self.indices.extend([top, bottom, top + 1, top + 1, bottom, bottom + 1]);
            }
        }
        self
    }

    pub fn ball(self, detail: u32, center: Vec3, radii: Vec3) -> Self {
        self.surface([2 * detail, detail], |uv| center + radii * globe(uv))
    }

    /// A round limb from `top` to `bottom`, whose radius is a function of the way along it.
    pub fn limb(
        self,
        detail: [u32; 2],
        top: Vec3,
        bottom: Vec3,
        radius: impl Fn(f32) -> f32,
    ) -> Self {
        let axis = (top - bottom).normalize();
        let side = axis.any_orthonormal_vector();
        self.surface(detail, |uv| {
            let (sin, cos) = (uv.x * TAU).sin_cos();
            top.lerp(bottom, uv.y) + radius(uv.y) * (side * cos + axis.cross(side) * sin)
        })
    }

    /// A rectangle, from its centre and the vectors to the middles of its right and top edges.
    pub fn card(self, center: Vec3, right: Vec3, up: Vec3) -> Self {
        self.surface([1, 1], |uv| center + right * (2.0 * uv.x - 1.0) + up * (1.0 - 2.0 * uv.y))
    }

    pub fn descriptor(&self) -> MeshDescriptor<'_> {
        MeshDescriptor { vertices: &self.vertices, indices: &self.indices, ..Default::default() }
    }

    pub fn upload(&self, context: &Context) -> Result<Mesh, Error> {
        Mesh::new(context, &self.descriptor())
    }
}

/// The unit sphere, from its north pole at v = 0.
pub fn globe(uv: Vec2) -> Vec3 {
    let ((sin, cos), (radius, y)) = ((uv.x * TAU).sin_cos(), (uv.y * PI).sin_cos());
    Vec3::new(radius * sin, y, radius * cos)
}
