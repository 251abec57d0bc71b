//! The scene, and what can be read from it.

use super::changes::Changes;
use super::content::{Content, Drawable, Role};
use super::graph::Graph;
use super::index::Index;
use super::node::{Node, Transform};
use super::options::MeshOptions;
use super::shape::Shape;
use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::frame::Camera;
use crate::material::Material;
use drift_types::glam::Affine3A;
use std::collections::BTreeSet;
use std::sync::Arc;

/// A tree of nodes, with any number of roots.
///
/// A change costs little when it is made. The next [update](Self::update), which drawing and picking
/// start with, works out the subtrees that have changed and sends each buffer's changes together.
#[derive(Debug)]
pub struct Scene {
    pub(super) context: Context,
    pub(super) graph: Graph<Content>,
    /// In no order.
    pub(super) drawables: Vec<Drawable>,
    /// The nodes of the drawables that are stale.
    pub(super) stale: Vec<Node>,
    pub(super) lights: BTreeSet<Node>,
    pub(super) index: Index,
    /// By shadow layer.
    pub(super) changes: [Changes; 2],
    pub(super) layers: u32,
    /// The shape of sprites, made for the first.
    pub(super) quad: Option<Shape>,
    /// Lets a view tell one scene from another.
    pub(super) identity: Arc<()>,
}

impl Scene {
    /// An empty scene.
    pub fn new(context: &Context) -> Self {
        Self {
            context: context.clone(),
            graph: Graph::new(),
            drawables: Vec::new(),
            stale: Vec::new(),
            lights: BTreeSet::new(),
            index: Index::default(),
            changes: Default::default(),
            layers: 1,
            quad: None,
            identity: Arc::default(),
        }
    }

    /// The context that it was made with.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// How many nodes it has.
    pub fn len(&self) -> usize {
        self.graph.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether a node is in it.
    pub fn contains(&self, node: Node) -> bool {
        self.graph.contains(node)
    }

    /// Every node, in no order.
    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.graph.entries().map(|entry| entry.node)
    }

    /// The oldest node of that name.
    pub fn find(&self, name: &str) -> Option<Node> {
        self.graph.entries().filter(|entry| entry.value.name == name).map(|entry| entry.node).min()
    }

    /// Its mask. It decides which meshes cast shadows, and is that of a view or a query with none.
    pub fn layers(&self) -> u32 {
        self.layers
    }

    /// A node's name, which starts empty.
    pub fn name(&self, node: Node) -> Result<&str, Error> {
        Ok(&self.graph[self.index_of(node)?].value.name)
    }

    /// A node's parent.
    pub fn parent(&self, node: Node) -> Result<Option<Node>, Error> {
        Ok(self.graph[self.index_of(node)?].parent.map(|parent| self.graph[parent].node))
    }

    /// A node's children, in no order.
    pub fn children(&self, node: Node) -> Result<impl Iterator<Item = Node>, Error> {
        Ok(self.graph[self.index_of(node)?].children.iter().map(|&child| self.graph[child].node))
    }

    /// A node's place under its parent.
    pub fn transform(&self, node: Node) -> Result<Transform, Error> {
        Ok(self.graph[self.index_of(node)?].transform)
    }

    /// From a node's space to the world's. It needs no update first.
    pub fn world_transform(&self, node: Node) -> Result<Affine3A, Error> {
        Ok(self.graph.transform_below(None, self.index_of(node)?))
    }

    /// Whether a node itself is visible. It is drawn only if all above it are too.
    pub fn is_visible(&self, node: Node) -> Result<bool, Error> {
        Ok(self.graph[self.index_of(node)?].is_visible)
    }

    /// The options of a mesh, a crowd, a sprite or a record mesh.
    pub fn options(&self, node: Node) -> Result<MeshOptions, Error> {
        Ok(self.drawables[self.drawable_of(node)?].options)
    }

    /// The material of a mesh, a crowd or a sprite.
    pub fn material(&self, node: Node) -> Result<&Material, Error> {
        Ok(self.drawables[self.drawable_of(node)?].object.material())
    }

    /// The slot of an instance, which a shader sees as `instance_index` unless instances are culled.
    pub fn slot(&self, node: Node) -> Result<u32, Error> {
        match self.graph[self.index_of(node)?].value.role {
            Role::Instance { instance, .. } => Ok(instance.slot()),
            _ => Err(check::invalid("node", "is not an instance")),
        }
    }

    /// What a camera's node sees, in a picture whose width is `aspect` times its height.
    pub fn camera(&self, node: Node, aspect: f32) -> Result<Camera, Error> {
        match self.graph[self.index_of(node)?].value.role {
            Role::Camera(projection) => projection.camera(self.world_transform(node)?, aspect),
            _ => Err(check::invalid("node", "is not a camera")),
        }
    }

    pub(super) fn index_of(&self, node: Node) -> Result<u32, Error> {
        self.graph.find("node", node)
    }

    /// Its place in `drawables`.
    pub(super) fn drawable_of(&self, node: Node) -> Result<usize, Error> {
        let cause = "is not a mesh, a crowd, a sprite or a record mesh";
        self.drawable_at(self.index_of(node)?).ok_or_else(|| check::invalid("node", cause))
    }

    pub(super) fn drawable_at(&self, index: u32) -> Option<usize> {
        match self.graph.get(index)?.value.role {
            Role::Drawable(place) => Some(place),
            _ => None,
        }
    }

    /// A drawable that is about to change. The next update sends it again.
    pub(super) fn change(&mut self, place: usize) -> &mut Drawable {
        let drawable = &mut self.drawables[place];
        if !std::mem::replace(&mut drawable.is_stale, true) {
            self.stale.push(drawable.node);
        }
        drawable
    }

    /// Has views draw again the shadows that a drawable has a part in, as of the last update.
    pub(super) fn note_caster(&mut self, place: usize) {
        let drawable = &mut self.drawables[place];
        if let Some(layer) = drawable.options.shadow {
            drawable.unite();
            self.changes[layer as usize].note(drawable.place());
        }
    }
}
