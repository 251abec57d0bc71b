//! A mesh that a scene can cull and pick.

use super::bounds::Bounds;
use super::geometry::Geometry;
use crate::context::Context;
use crate::error::Error;
use crate::mesh::{Mesh, MeshDescriptor};
use crate::records::MeshVertex;
use crate::vertex_data::VertexData;
use drift_types::glam::{Vec2, Vec3};
use std::sync::Arc;

/// A [`Mesh`], with a copy of its triangles on the host for culling and picking. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Shape {
    mesh: Mesh,
    pub(super) geometry: Arc<Geometry>,
}

impl Shape {
    /// Checks and uploads a mesh, as [`Mesh::new`] does.
    pub fn new(context: &Context, mesh: &MeshDescriptor<'_>) -> Result<Self, Error> {
        Self::with_data(context, mesh, &VertexData::default())
    }

    /// The same, as [`Mesh::with_data`] does.
    pub fn with_data(
        context: &Context,
        mesh: &MeshDescriptor<'_>,
        data: &VertexData<'_>,
    ) -> Result<Self, Error> {
        let uploaded = Mesh::with_data(context, mesh, data)?;
        Ok(Self { mesh: uploaded, geometry: Geometry::new(mesh, data).into() })
    }

    /// For a mesh whose vertices only the device knows.
    pub(super) fn without_triangles(mesh: &Mesh) -> Self {
        let geometry = Geometry::new(&MeshDescriptor::default(), &VertexData::default());
        Self { mesh: mesh.clone(), geometry: geometry.into() }
    }

    /// A square of 1 m about the origin, which faces +z and shows a whole map upright.
    pub fn quad(context: &Context) -> Result<Self, Error> {
        Self::of_squares(context, &[(Vec3::X, Vec3::Y)], 0.0)
    }

    /// A cube of 1 m about the origin, with a whole map on each face.
    pub fn cube(context: &Context) -> Result<Self, Error> {
        let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
        Self::of_squares(context, &[(x, y), (-z, y), (-x, y), (z, y), (x, -z), (x, z)], 0.5)
    }

    /// Its mesh on the device.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// The box of its vertices at rest.
    pub fn bounds(&self) -> Bounds {
        self.geometry.bounds
    }

    /// Each square is given by its right and its up, and lies `out` metres from the origin.
    fn of_squares(context: &Context, squares: &[(Vec3, Vec3)], out: f32) -> Result<Self, Error> {
        let vertices = Vec::from_iter(squares.iter().flat_map(|&(right, up)| {
            [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO].map(|uv| MeshVertex {
                position: right * (uv.x - 0.5) + up * (0.5 - uv.y) + right.cross(up) * out,
                normal: right.cross(up),
                tangent: right.extend(1.0),
                uv,
            })
        }));
        let firsts = (0..vertices.len() as u32).step_by(4);
        let indices = Vec::from_iter(firsts.flat_map(|at| [0, 1, 2, 0, 2, 3].map(|to| at + to)));
        Self::new(
            context,
            &MeshDescriptor { vertices: &vertices, indices: &indices, ..Default::default() },
        )
    }
}
