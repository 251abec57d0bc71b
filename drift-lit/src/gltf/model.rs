//! A file on the device, and its nodes in a scene.

use super::animations::Track;
use super::file::{File, item, within};
use super::materials::Materials;
use super::meshes::{Part, read_part};
use super::nodes::{Branch, transform};
use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::scene::{Animation, Light, Node, Projection, Scene, Transform};
use drift_types::glam::Affine3A;
use gltf::json::{self, Index};
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

/// Reads a `.glb` or a `.gltf`, and adds its nodes to a scene under `parent`, or with `None` as a root.
pub fn load(
    scene: &mut Scene,
    parent: impl Into<Option<Node>>,
    path: impl AsRef<Path>,
) -> Result<Placed, Error> {
    let path = path.as_ref();
    let model = Model::open(scene.context(), path)?;
    within(path.display(), model.add_to(scene, parent))
}

/// The default scene of a file, with its meshes and maps on the device.
#[derive(Clone, Debug)]
pub struct Model {
    /// Each after its parent.
    nodes: Vec<Blueprint>,
    node_count: usize,
    animations: Vec<(String, Vec<Track>)>,
    warnings: Vec<String>,
}

/// What one [`Model`] has become in a scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Placed {
    /// A group that holds all the rest.
    pub root: Node,
    /// For each node of the file a group of the same name, unless it is outside the default scene.
    pub nodes: Vec<Option<Node>>,
    /// A mesh for each primitive, under its node's group. None casts a shadow until it is set to.
    pub meshes: Vec<Node>,
    /// The cameras, each under its node's group.
    pub cameras: Vec<Node>,
    /// The lights, likewise.
    pub lights: Vec<Node>,
    /// The animations, in the file's order.
    pub animations: Vec<Animation>,
    /// What the file has that was left out: points, lines, unusable cameras, and extensions that it does not require.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug)]
struct Blueprint {
    branch: Branch,
    name: String,
    transform: Transform,
    parts: Arc<[Part]>,
    weights: Vec<f32>,
    skin: Option<Arc<[(usize, Affine3A)]>>,
    camera: Option<Projection>,
    light: Option<Light>,
}

impl Model {
    /// Reads a file, and what it names beside it.
    pub fn open(context: &Context, path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let unreadable =
            |error| check::invalid(path.display(), format_args!("cannot be read: {error}"));
        let bytes = read_file(path).map_err(unreadable)?;
        let beside = |name: &str| read_file(&path.with_file_name("").join(name));
        within(path.display(), Self::from_bytes(context, &bytes, beside))
    }

    /// From the bytes of a file. `read` is given each relative path that the file names, with its percent
    /// escapes undone. Nothing else is ever fetched.
    pub fn from_bytes(
        context: &Context,
        bytes: &[u8],
        read: impl Fn(&str) -> std::io::Result<Vec<u8>>,
    ) -> Result<Self, Error> {
        let file = &File::parse(bytes, &read)?;
        let (meshes, skins) = Default::default();
        let materials = Materials::new(context, file);
        let mut reader =
            Reader { context, file, materials, meshes, skins, warnings: file.warnings() };
        let nodes =
            file.tree()?.into_iter().map(|branch| reader.node(branch)).collect::<Result<_, _>>()?;
        let animations = file.root.animations.iter().enumerate().map(|(at, animation)| {
            Ok((animation.name.clone().unwrap_or_default(), file.tracks(at)?))
        });
        let animations = animations.collect::<Result<_, Error>>()?;
        Ok(Self { nodes, node_count: file.root.nodes.len(), animations, warnings: reader.warnings })
    }

    /// Adds its nodes to a scene under `parent`, or with `None` as a root. An error leaves none there.
    pub fn add_to(
        &self,
        scene: &mut Scene,
        parent: impl Into<Option<Node>>,
    ) -> Result<Placed, Error> {
        let root = scene.add_group(parent)?;
        self.add_under(scene, root).or_else(|error| scene.remove(root).and(Err(error)))
    }

    fn add_under(&self, scene: &mut Scene, root: Node) -> Result<Placed, Error> {
        let (meshes, cameras, lights, animations) = Default::default();
        let (nodes, warnings) = (vec![None; self.node_count], self.warnings.clone());
        let mut placed = Placed { root, nodes, meshes, cameras, lights, animations, warnings };
        for Blueprint { branch, name, transform, .. } in &self.nodes {
            let group =
                scene.add_group(branch.parent.and_then(|at| placed.nodes[at]).unwrap_or(root))?;
            scene.set_name(group, name)?;
            within(
                format_args!("nodes[{}]", branch.index),
                scene.set_transform(group, *transform),
            )?;
            placed.nodes[branch.index] = Some(group);
        }
        // For each node, its meshes that have morph targets, and how many each has.
        let mut morphed = vec![Vec::new(); self.node_count];
        for node in &self.nodes {
            let (at, first) = (node.branch.index, placed.meshes.len());
            within(format_args!("nodes[{at}]"), node.fill(scene, &mut placed))?;
            let counts = node.parts.iter().map(|part| part.shape.mesh().morph_count);
            morphed[at]
                .extend(placed.meshes[first..].iter().copied().zip(counts).filter(|(_, n)| *n > 0));
        }
        for (at, (name, tracks)) in self.animations.iter().enumerate() {
            let mut animation = Animation::new(name);
            for Track { node, channel, targets } in tracks {
                let Some(targets) = *targets else {
                    placed.nodes[*node]
                        .into_iter()
                        .for_each(|group| animation.push(group, channel.clone()));
                    continue;
                };
                for &(mesh, count) in &morphed[*node] {
                    let cause = format_args!(
                        "has weights for {targets} targets, and `nodes[{node}]` has {count}"
                    );
                    check::that(targets == count, format_args!("animations[{at}]"), cause)?;
                    animation.push(mesh, channel.clone());
                }
            }
            placed.animations.push(animation);
        }
        Ok(placed)
    }
}

impl Blueprint {
    /// Adds what the node holds under its group.
    fn fill(&self, scene: &mut Scene, placed: &mut Placed) -> Result<(), Error> {
        let group = placed.nodes[self.branch.index];
        for Part { shape, material, joints } in self.parts.iter() {
            let mesh = scene.add_mesh(group, shape, material)?;
            scene.set_name(mesh, &self.name)?;
            if shape.mesh().morph_count > 0 && !self.weights.is_empty() {
                scene.set_morph_weights(mesh, &self.weights)?;
            }
            if let Some(skin) = self.skin.as_ref().filter(|_| !joints.is_empty()) {
                let joints = joints.iter().map(|&at| {
                    let joint =
                        skin.get(at).and_then(|&(node, bind)| Some((placed.nodes[node]?, bind)));
                    let cause =
                        format_args!("has {} joints, and the mesh follows joint {at}", skin.len());
                    joint.ok_or_else(|| check::invalid("skin", cause))
                });
                scene.set_skin(mesh, &joints.collect::<Result<Vec<_>, _>>()?)?;
            }
            placed.meshes.push(mesh);
        }
        placed
            .cameras
            .extend(self.camera.map(|camera| scene.add_camera(group, camera)).transpose()?);
        placed.lights.extend(self.light.map(|light| scene.add_light(group, light)).transpose()?);
        Ok(())
    }
}

/// Reads each mesh and skin once, however many nodes have it.
struct Reader<'a> {
    context: &'a Context,
    file: &'a File<'a>,
    materials: Materials<'a>,
    meshes: HashMap<Index<json::Mesh>, Arc<[Part]>>,
    skins: HashMap<Index<json::Skin>, Arc<[(usize, Affine3A)]>>,
    warnings: Vec<String>,
}

impl Reader<'_> {
    fn node(&mut self, branch: Branch) -> Result<Blueprint, Error> {
        let (file, field) = (self.file, |name| format!("nodes[{}].{name}", branch.index));
        let node = &file.root.nodes[branch.index];
        let (parts, weights, skin, camera, light) = Default::default();
        let (name, transform) = (node.name.clone().unwrap_or_default(), transform(node));
        let mut made = Blueprint { branch, name, transform, parts, weights, skin, camera, light };
        if !branch.is_in_scene {
            return Ok(made);
        }
        if let Some(index) = node.mesh {
            let mesh = item(field("mesh"), &file.root.meshes, index)?;
            made.weights =
                node.weights.clone().or_else(|| mesh.weights.clone()).unwrap_or_default();
            made.parts =
                self.meshes.get(&index).cloned().map_or_else(|| self.parts(index, mesh), Ok)?;
            self.meshes.insert(index, made.parts.clone());
            // Each becomes a uniform buffer and a bind group.
            file.allow(field("mesh"), 64 * made.parts.len() as u64)?;
        }
        if let Some(index) = node.skin {
            let read = || file.skin(&field("skin"), index).map(Arc::from);
            let skin = self.skins.get(&index).cloned().map_or_else(read, Ok)?;
            made.skin = Some(self.skins.entry(index).or_insert(skin).clone());
        }
        made.camera = node.camera.map(|index| file.camera(&field("camera"), index)).transpose()?;
        if let Some(Err(error)) = made.camera.map(|camera| camera.check()) {
            self.warnings.push(format!("`{}` is left out: {error}", field("camera")));
            made.camera = None;
        }
        made.light = file.light(&field("light"), node)?;
        Ok(made)
    }

    fn parts(&mut self, index: Index<json::Mesh>, mesh: &json::Mesh) -> Result<Arc<[Part]>, Error> {
        let mut parts = Vec::new();
        for (at, primitive) in mesh.primitives.iter().enumerate() {
            let what = &format!("meshes[{index}].primitives[{at}]");
            let finish = self.materials.get(&format!("{what}.material"), primitive.material)?;
            match read_part((self.context, self.file), what, primitive, finish)? {
                Some(part) => parts.push(part),
                None => self.warnings.push(format!("`{what}` has no triangles, and is left out")),
            }
        }
        Ok(parts.into())
    }
}

/// A device or a pipe may never end, so only a plain file is read.
fn read_file(path: &Path) -> std::io::Result<Vec<u8>> {
    match path.metadata()?.is_file() {
        true => std::fs::read(path),
        false => Err(std::io::Error::other("it is not a file")),
    }
}
