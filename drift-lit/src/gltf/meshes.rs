//! Makes shapes from a file's meshes.

use super::accessors::Wanted;
use super::file::{File, item, known, within};
use super::materials::Finish;
use super::shading::Triangles;
use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::material::Material;
use crate::mesh::{MeshDescriptor, MorphVertex};
use crate::records::{MAX_JOINTS, MAX_MORPH_TARGETS, MeshVertex, SkinVertex};
use crate::scene::Shape;
use crate::vertex_data::VertexData;
use drift_types::glam::{Vec2, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index};
use std::collections::HashMap;

/// One primitive of a mesh.
#[derive(Clone, Debug)]
pub(super) struct Part {
    pub shape: Shape,
    pub material: Material,
    /// For each joint of the shape, its place in a skin's list. A skin may have more than a shape can.
    pub joints: Vec<usize>,
}

/// Reads the primitive that `what` names. `None` if it has no triangles.
pub(super) fn read_part(
    (context, file): (&Context, &File<'_>),
    what: &str,
    primitive: &Primitive,
    finish: Finish,
) -> Result<Option<Part>, Error> {
    let Some(&positions) = primitive.attributes.get(&Checked::Valid(Semantic::Positions)) else {
        return Ok(None);
    };
    let count =
        item(format_args!("{what}.attributes.POSITION"), &file.root.accessors, positions)?.count.0;
    let mut indices = corners(file, what, primitive, count)?;
    // Primitives often share one list of vertices, of which each uses a little.
    let mut used = indices.clone();
    used.sort_unstable();
    used.dedup();
    indices
        .iter_mut()
        .for_each(|index| *index = used.partition_point(|other| other < index) as u32);
    let reader = PartReader { file, what, primitive, wanted: Wanted::Vertices(&used, count) };
    (!used.is_empty()).then(|| reader.read(context, finish, indices)).transpose()
}

/// Three for each triangle. Points and lines have none.
fn corners(
    file: &File<'_>,
    part: &str,
    primitive: &Primitive,
    count: u64,
) -> Result<Vec<u32>, Error> {
    let what = format!("{part}.indices");
    let all = match primitive.indices {
        Some(index) => file.integers::<1>(&what, index, Wanted::All)?.into_flattened(),
        None => file.allow(part, count).map(|()| (0..count as u32).collect())?,
    };
    if let Some(index) = all.iter().find(|&&index| u64::from(index) >= count) {
        return Err(check::invalid(
            what,
            format_args!("holds {index}, and there are {count} vertices"),
        ));
    }
    let threes = all.windows(3);
    Ok(match known(format_args!("{part}.mode"), &primitive.mode)? {
        Mode::Triangles => {
            let cause = format_args!("has {} corners, which make no whole triangles", all.len());
            check::that(all.len().is_multiple_of(3), part, cause).map(|()| all)?
        }
        Mode::TriangleStrip => threes
            .enumerate()
            .flat_map(|(at, to)| [to[0], to[1 + at % 2], to[2 - at % 2]])
            .collect(),
        Mode::TriangleFan => threes.flat_map(|to| [to[1], to[2], all[0]]).collect(),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
    })
}

struct PartReader<'a> {
    file: &'a File<'a>,
    what: &'a str,
    primitive: &'a Primitive,
    wanted: Wanted<'a>,
}

impl PartReader<'_> {
    fn read(&self, context: &Context, finish: Finish, indices: Vec<u32>) -> Result<Part, Error> {
        let positions = self.floats::<3>(Semantic::Positions)?.unwrap_or_default();
        let count = positions.len();
        let (skin, joints) = self.skin(count)?;
        let normals = self.floats::<3>(Semantic::Normals)?;
        // glTF has tangents that come without normals ignored.
        let tangents = self.floats::<4>(Semantic::Tangents)?.filter(|_| normals.is_some());
        let uvs =
            |set| {
                let uvs = self.floats::<2>(Semantic::TexCoords(set))?;
                Ok::<_, Error>(Vec::from_iter((0..count).map(|at| {
                    uvs.as_ref().map_or(Vec2::ZERO, |uvs| finite_or_zero(uvs[at].into()))
                })))
            };
        let vertices = positions.iter().zip(uvs(finish.uv_sets.0)?).enumerate().map(
            |(at, (&position, uv))| {
                let normal = normals
                    .as_ref()
                    .map_or(Vec3::Y, |all| Vec3::from(all[at]).normalize_or(Vec3::Y));
                let tangent = tangents.as_ref().map_or(Vec4::ZERO, |all| all[at].into());
                MeshVertex { position: position.into(), normal, tangent, uv }
            },
        );
        let mut triangles = Triangles {
            indices,
            vertices: vertices.collect(),
            second_uvs: finish.uv_sets.1.map(uvs).transpose()?.unwrap_or_default(),
            // Writers round a little below 0.
            colors: self.colors()?.into_iter().map(|color| color.max(Vec4::ZERO)).collect(),
            skin,
            targets: self.targets(count)?,
        };
        let needs_tangents = finish.normal_uv_set.filter(|_| tangents.is_none());
        if normals.is_none() || needs_tangents.is_some() {
            let per_corner = 12 + 6 * triangles.targets.len();
            self.file.allow(self.what, (triangles.indices.len() * per_corner) as u64)?;
        }
        if normals.is_none() {
            triangles.flatten();
        }
        if let Some(set) = needs_tangents {
            triangles.make_tangents(set != finish.uv_sets.0);
        }

        let Triangles { indices, vertices, second_uvs, colors, skin: [skin, more_skin], targets } =
            &triangles;
        let morph_targets = &Vec::from_iter(targets.iter().map(Vec::as_slice));
        let mesh = MeshDescriptor { vertices, indices, skin, morph_targets, ..Default::default() };
        let shape = Shape::with_data(context, &mesh, &VertexData { colors, second_uvs, more_skin });
        Ok(Part { shape: within(self.what, shape)?, material: finish.material, joints })
    }

    fn find(&self, semantic: Semantic) -> Option<Index<Accessor>> {
        self.primitive.attributes.get(&Checked::Valid(semantic)).copied()
    }

    fn name(&self, semantic: Semantic) -> String {
        format!("{}.attributes.{}", self.what, semantic.to_string())
    }

    fn floats<const N: usize>(&self, semantic: Semantic) -> Result<Option<Vec<[f32; N]>>, Error> {
        let (index, what) = (self.find(semantic.clone()), self.name(semantic));
        index.map(|index| self.file.floats(&what, index, self.wanted)).transpose()
    }

    fn colors(&self) -> Result<Vec<Vec4>, Error> {
        let semantic = || Semantic::Colors(0);
        let Some(index) = self.find(semantic()) else { return Ok(Vec::new()) };
        Ok(if self.file.width(self.name(semantic()), index)? == 3 {
            self.floats(semantic())?
                .into_iter()
                .flatten()
                .map(|rgb| Vec3::from(rgb).extend(1.0))
                .collect()
        } else {
            self.floats::<4>(semantic())?.into_iter().flatten().map(Vec4::from).collect()
        })
    }

    /// The first four joints of each vertex and the next four, and [`Part::joints`].
    fn skin(&self, count: usize) -> Result<([Vec<SkinVertex>; 2], Vec<usize>), Error> {
        let mut sets = Vec::new();
        while let Some(index) = self.find(Semantic::Joints(sets.len() as u32)) {
            let (set, what) = (sets.len() as u32, self.name(Semantic::Joints(sets.len() as u32)));
            let joints = self.file.integers::<4>(&what, index, self.wanted)?;
            let weights = self.floats::<4>(Semantic::Weights(set))?;
            sets.push((
                joints,
                weights.ok_or_else(|| check::invalid(what, "has no weights beside it"))?,
            ));
        }
        let (mut skin, mut used, mut places) =
            ([Vec::new(), Vec::new()], Vec::new(), HashMap::new());
        for vertex in (0..count).filter(|_| !sets.is_empty()) {
            let pulls = sets
                .iter()
                .flat_map(|(joints, weights)| joints[vertex].into_iter().zip(weights[vertex]));
            let mut pulls = Vec::from_iter(pulls.filter(|&(_, weight)| weight > 0.0));
            pulls.sort_by(|a, b| b.1.total_cmp(&a.1));
            // Writers leave a vertex that they gave no weight to the first joint that it lists.
            pulls.extend(pulls.is_empty().then(|| (sets[0].0[vertex][0], 1.0)));
            let mut fours = [SkinVertex::default(); 2];
            for (at, (joint, weight)) in pulls.into_iter().take(8).enumerate() {
                let place = *places.entry(joint).or_insert_with(|| {
                    used.push(joint as usize);
                    used.len() - 1
                });
                let cause = format_args!(
                    "follows more than the {MAX_JOINTS} joints that one primitive can"
                );
                fours[at / 4].joints[at % 4] =
                    u8::try_from(place).map_err(|_| check::invalid(self.what, cause))?;
                fours[at / 4].weights[at % 4] = weight;
            }
            skin.iter_mut().zip(fours).take(sets.len()).for_each(|(list, four)| list.push(four));
        }
        Ok((skin, used))
    }

    fn targets(&self, count: usize) -> Result<Vec<Vec<MorphVertex>>, Error> {
        let targets = self.primitive.targets.as_deref().unwrap_or_default();
        check::within(
            format_args!("{}.targets.len()", self.what),
            targets.len(),
            0..=MAX_MORPH_TARGETS,
        )?;
        let read = targets.iter().enumerate().map(|(at, target)| {
            let offsets = |name, index: Option<_>| {
                let what = format!("{}.targets[{at}].{name}", self.what);
                match index {
                    Some(index) => self.file.floats(&what, index, self.wanted),
                    None => {
                        self.file.allow(&what, 3 * count as u64).map(|()| vec![[0.0; 3]; count])
                    }
                }
            };
            let pairs = offsets("POSITION", target.positions)?
                .into_iter()
                .zip(offsets("NORMAL", target.normals)?);
            Ok(pairs
                .map(|(to, turn)| MorphVertex { position: to.into(), normal: turn.into() })
                .collect())
        });
        read.collect()
    }
}

/// Writers leave what they like in the UVs that no map reads.
fn finite_or_zero(uv: Vec2) -> Vec2 {
    if uv.is_finite() { uv } else { Vec2::ZERO }
}
