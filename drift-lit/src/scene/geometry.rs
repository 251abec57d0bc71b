//! A mesh's triangles on the host, and where the vertex stage puts them.

use super::bounds::Bounds;
use super::bvh::Bvh;
use super::ray::Ray;
use crate::clip::{BonePose, Clip};
use crate::mesh::MeshDescriptor;
use crate::records::SkinVertex;
use crate::vertex_data::VertexData;
use drift_types::glam::{Affine3A, Vec2, Vec3};
use std::sync::OnceLock;

/// What moves the vertices from where the mesh has them.
#[derive(Clone, Copy, Default)]
pub(super) struct Deformation<'a> {
    pub weights: &'a [f32],
    pub joints: &'a [Affine3A],
    /// A clip, and a place in it in frames.
    pub clip: Option<(&'a Clip, f32)>,
}

/// Where a ray meets a mesh.
pub(super) struct Meeting {
    pub distance: f32,
    /// Of the triangle's front, in the world.
    pub normal: Vec3,
    pub triangle: u32,
    pub uv: Vec2,
}

#[derive(Debug)]
pub(super) struct Geometry {
    positions: Vec<Vec3>,
    uvs: Vec<Vec2>,
    triangles: Vec<[u32; 3]>,
    bones: Vec<u32>,
    /// The first four joints of each vertex, and any further four.
    skin: [Vec<SkinVertex>; 2],
    /// The offsets of each morph target, and the box that holds those.
    targets: Vec<(Vec<Vec3>, Bounds)>,
    pub bounds: Bounds,
    /// Of the vertices that each joint pulls.
    joint_bounds: Vec<Bounds>,
    /// Of the triangles at rest. The first ray builds it.
    tree: OnceLock<Bvh>,
}

impl Geometry {
    /// The mesh has been checked.
    pub fn new(mesh: &MeshDescriptor<'_>, data: &VertexData<'_>) -> Self {
        let positions = Vec::from_iter(mesh.vertices.iter().map(|vertex| vertex.position));
        let targets = mesh.morph_targets.iter().map(|target| {
            let offsets = target.iter().map(|vertex| vertex.position);
            (offsets.clone().collect(), offsets.collect())
        });
        let mut geometry = Self {
            bounds: positions.iter().copied().collect(),
            positions,
            uvs: mesh.vertices.iter().map(|vertex| vertex.uv).collect(),
            triangles: mesh.indices.as_chunks().0.to_vec(),
            bones: mesh.bones.to_vec(),
            skin: [mesh.skin.to_vec(), data.more_skin.to_vec()],
            targets: targets.collect(),
            joint_bounds: Vec::new(),
            tree: OnceLock::new(),
        };
        let pulls = (0..mesh.skin.len()).flat_map(|at| geometry.pulls(at).map(move |p| (p.0, at)));
        geometry.joint_bounds = geometry.bounds_of_groups(pulls);
        geometry
    }

    /// The box of the mesh, once morphed and skinned.
    pub fn bounds_under(&self, weights: &[f32], joints: &[Affine3A]) -> Bounds {
        let reaches = self.targets.iter().zip(weights).map(|((_, reach), &weight)| {
            Bounds::from_iter([reach.min * weight, reach.max * weight])
        });
        let reach = reaches.fold(Bounds::around(Vec3::ZERO, Vec3::ZERO), Bounds::plus);
        if joints.is_empty() {
            return self.bounds.plus(reach);
        }
        let pulled = self.joint_bounds.iter().zip(joints);
        pulled.map(|(bounds, &joint)| bounds.plus(reach).transformed(joint)).collect()
    }

    /// A box that holds the mesh at every moment of a clip.
    pub fn bounds_through(&self, clip: &Clip) -> Bounds {
        let groups = self.bounds_of_groups(self.bones.iter().map(|&bone| bone as usize).zip(0..));
        let groups = groups.into_iter().enumerate().filter(|(_, bounds)| !bounds.is_empty());
        let steps = groups.flat_map(|(bone, bounds)| {
            let farthest = bounds.min.abs().max(bounds.max.abs()).length();
            (0..clip.frames()).map(move |frame| {
                let ends = [frame, frame + 1].map(|frame| clip.pose(bone, frame));
                let turned = ends.map(|end| bounds.transformed(Affine3A::from_quat(end.rotation)));
                // A point swings on an arc, which leaves its chord by this much at most.
                let bulge =
                    farthest * (1.0 - ends[0].rotation.dot(ends[1].rotation).abs()).max(0.0);
                let moved = Bounds::from_iter(ends.map(|end| end.translation));
                Bounds::from_iter(turned).grown(bulge).plus(moved)
            })
        });
        steps.collect()
    }

    /// The nearest triangle along `ray`, once the mesh is deformed and then moved into the world. With
    /// `only_fronts`, the ray passes through their backs.
    pub fn cast(
        &self,
        ray: &Ray,
        world: Affine3A,
        by: Deformation<'_>,
        only_fronts: bool,
    ) -> Option<Meeting> {
        let determinant = world.matrix3.determinant();
        // A scale of zero has no inverse, and may still leave a flat mesh to hit.
        let can_use_tree = determinant.is_normal()
            && by.joints.is_empty()
            && by.clip.is_none()
            && by.weights.iter().all(|&weight| weight == 0.0);
        let moved = (!can_use_tree)
            .then(|| Vec::from_iter((0..self.positions.len()).map(|at| self.position(at, by))));
        let positions = moved.as_ref().unwrap_or(&self.positions);
        let mut nearest = None::<Meeting>;
        let test = |triangle: u32| {
            let corners = self.triangles[triangle as usize].map(|at| at as usize);
            let [a, b, c] = corners.map(|at| world.transform_point3(positions[at]));
            let Some((distance, weights)) = ray.meets([a, b, c]) else { return };
            let normal = (b - a).cross(c - a) * if determinant < 0.0 { -1.0 } else { 1.0 };
            if !(only_fronts && normal.dot(ray.direction) > 0.0)
                && nearest.as_ref().is_none_or(|nearest| distance < nearest.distance)
            {
                let uv = (0..3).map(|at| self.uvs[corners[at]] * weights[at]).sum();
                nearest =
                    Some(Meeting { distance, normal: normal.normalize_or_zero(), triangle, uv });
            }
        };
        if can_use_tree {
            let boxes = self
                .triangles
                .iter()
                .map(|corners| Bounds::from_iter(corners.map(|at| self.positions[at as usize])));
            let tree = self.tree.get_or_init(|| Bvh::new((0..).zip(boxes)));
            let enters = ray.transformed(world.inverse()).box_test();
            tree.search(|bounds| enters(bounds).is_some(), test);
        } else {
            (0..self.triangles.len() as u32).for_each(test);
        }
        nearest
    }

    fn position(&self, vertex: usize, by: Deformation<'_>) -> Vec3 {
        let offsets = self.targets.iter().zip(by.weights).map(|((to, _), &w)| to[vertex] * w);
        let position = self.positions[vertex] + offsets.sum::<Vec3>();
        if let Some((clip, frame)) = by.clip {
            let BonePose { translation, rotation } =
                clip.sample(self.bones[vertex] as usize, frame);
            return rotation * position + translation;
        }
        if by.joints.is_empty() {
            return position;
        }
        let pulled = self.pulls(vertex).map(|(at, w)| by.joints[at].transform_point3(position) * w);
        pulled.sum::<Vec3>() / self.pulls(vertex).map(|(_, weight)| weight).sum::<f32>()
    }

    /// The joints that a vertex follows, each with its weight.
    fn pulls(&self, vertex: usize) -> impl Iterator<Item = (usize, f32)> {
        let fours = self.skin.iter().filter_map(move |skin| skin.get(vertex));
        let pulls = fours
            .flat_map(|four| four.joints.map(usize::from).into_iter().zip(four.weights.to_array()));
        pulls.filter(|&(_, weight)| weight > 0.0)
    }

    /// The box of each group, from pairs of a group and a vertex in it.
    fn bounds_of_groups(&self, members: impl Iterator<Item = (usize, usize)>) -> Vec<Bounds> {
        let mut groups = Vec::new();
        for (group, vertex) in members {
            groups.resize(groups.len().max(group + 1), Bounds::EMPTY);
            groups[group] = groups[group].with(self.positions[vertex]);
        }
        groups
    }
}
