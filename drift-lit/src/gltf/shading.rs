//! Makes the normals and the tangents that a mesh lacks.

use crate::mesh::MorphVertex;
use crate::records::{MeshVertex, SkinVertex};
use drift_types::glam::{Vec2, Vec3, Vec4};
use std::collections::HashMap;

/// Triangles, and the lists that have an entry for each vertex or are empty.
#[derive(Default)]
pub(super) struct Triangles {
    pub indices: Vec<u32>,
    pub vertices: Vec<MeshVertex>,
    pub second_uvs: Vec<Vec2>,
    pub colors: Vec<Vec4>,
    pub skin: [Vec<SkinVertex>; 2],
    pub targets: Vec<Vec<MorphVertex>>,
}

impl Triangles {
    /// Gives each triangle vertices of its own, with its normal, under each morph target too.
    pub fn flatten(&mut self) {
        let corners = std::mem::take(&mut self.indices);
        self.keep(&corners);
        self.indices = (0..corners.len() as u32).collect();
        let normal = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).normalize_or(Vec3::Y);
        for (at, triangle) in self.vertices.as_chunks_mut::<3>().0.iter_mut().enumerate() {
            let flat = normal(triangle.map(|vertex| vertex.position));
            triangle.iter_mut().for_each(|vertex| vertex.normal = flat);
            for offsets in self.targets.iter_mut().map(|target| &mut target[3 * at..][..3]) {
                let moved =
                    normal([0, 1, 2].map(|at| triangle[at].position + offsets[at].position));
                offsets.iter_mut().for_each(|offset| offset.normal = moved - flat);
            }
        }
    }

    /// Gives each corner MikkTSpace's tangent. A vertex is split where its corners differ.
    pub fn make_tangents(&mut self, at_second_uvs: bool) {
        let mut corners =
            Corners { tangents: vec![Vec4::ZERO; self.indices.len()], of: self, at_second_uvs };
        // It fails for no mesh of triangles, and would leave tangents that turn the map off.
        _ = bevy_mikktspace::generate_tangents(&mut corners);
        let tangents = corners.tangents;
        let (mut known, mut kept) = (HashMap::new(), Vec::new());
        for (index, tangent) in self.indices.iter_mut().zip(tangents) {
            *index =
                *known.entry((*index, tangent.to_array().map(f32::to_bits))).or_insert_with(|| {
                    kept.push((*index, tangent));
                    kept.len() as u32 - 1
                });
        }
        self.keep(&Vec::from_iter(kept.iter().map(|&(index, _)| index)));
        self.vertices
            .iter_mut()
            .zip(kept)
            .for_each(|(vertex, (_, tangent))| vertex.tangent = tangent);
    }

    /// Replaces the vertices with copies of those at `chosen`.
    fn keep(&mut self, chosen: &[u32]) {
        fn keep<T: Copy>(list: &mut Vec<T>, chosen: &[u32]) {
            *list = chosen.iter().filter_map(|&at| list.get(at as usize)).copied().collect();
        }
        keep(&mut self.vertices, chosen);
        keep(&mut self.second_uvs, chosen);
        keep(&mut self.colors, chosen);
        self.skin.iter_mut().for_each(|list| keep(list, chosen));
        self.targets.iter_mut().for_each(|list| keep(list, chosen));
    }
}

struct Corners<'a> {
    of: &'a Triangles,
    at_second_uvs: bool,
    tangents: Vec<Vec4>,
}

impl Corners<'_> {
    fn index(&self, face: usize, corner: usize) -> usize {
        self.of.indices[3 * face + corner] as usize
    }
}

impl bevy_mikktspace::Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.of.indices.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.of.vertices[self.index(face, corner)].position.into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.of.vertices[self.index(face, corner)].normal.into()
    }

    /// MikkTSpace has v go up the picture, and glTF down.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let at = self.index(face, corner);
        let uv = if self.at_second_uvs { self.of.second_uvs[at] } else { self.of.vertices[at].uv };
        [uv.x, 1.0 - uv.y]
    }

    fn set_tangent(
        &mut self,
        space: Option<bevy_mikktspace::TangentSpace>,
        face: usize,
        corner: usize,
    ) {
        let tangent = space.map(|space| Vec4::from(space.tangent_encoded()));
        self.tangents[3 * face + corner] = tangent.filter(|t| t.is_finite()).unwrap_or_default();
    }
}
