//! Adds nodes to a scene, moves them about its tree, and removes them.

use super::bounds::Bounds;
use super::content::{Content, Crowd, Drawable, Kind, Member, Role, Skin};
use super::lights::{Light, Projection};
use super::node::Node;
use super::options::MeshOptions;
use super::records::{RecordShader, Records};
use super::shape::Shape;
use super::store::Scene;
use crate::check;
use crate::clip::Clip;
use crate::error::Error;
use crate::material::{Material, MaterialDescriptor};
use crate::object::Object;
use crate::style::Style;
use drift_types::Vertex;
use drift_types::glam::Affine3A;
use std::collections::HashSet;

/// Each `add` takes a parent, or `None` for a root. The new node is visible, and at its parent's origin.
impl Scene {
    /// Adds a node that only holds others.
    pub fn add_group(&mut self, parent: impl Into<Option<Node>>) -> Result<Node, Error> {
        self.add(parent.into(), Role::Group)
    }

    /// Adds a mesh.
    pub fn add_mesh(
        &mut self,
        parent: impl Into<Option<Node>>,
        shape: &Shape,
        material: &Material,
    ) -> Result<Node, Error> {
        let object = Object::new(&self.context, shape.mesh(), material)?;
        let weights = vec![0.0; shape.mesh().morph_count];
        self.add_drawable(
            parent.into(),
            shape,
            object,
            Kind::Mesh { weights, skin: Skin::default() },
        )
    }

    /// Adds a mesh that is drawn once for each of its [instances](Self::add_instance). With a clip, each
    /// plays that at its style's phase and rate.
    pub fn add_crowd(
        &mut self,
        parent: impl Into<Option<Node>>,
        shape: &Shape,
        material: &Material,
        clip: Option<&Clip>,
    ) -> Result<Node, Error> {
        let object = Object::of_crowd(&self.context, shape.mesh(), material, clip)?;
        self.add_drawable(
            parent.into(),
            shape,
            object,
            Kind::Crowd(Crowd::new(shape, clip.cloned()).into()),
        )
    }

    /// Adds an instance of `crowd`, with the default style. `parent` is the crowd or any node below it.
    pub fn add_instance(&mut self, parent: Node, crowd: Node) -> Result<Node, Error> {
        let (above, index) = (self.graph.find("parent", parent)?, self.graph.find("crowd", crowd)?);
        let is_below = self.graph.lineage(Some(above)).any(|at| at == index);
        let drawable = self.drawable_at(index).map(|place| &mut self.drawables[place]);
        let Some(Drawable { kind: Kind::Crowd(crowd), object, .. }) = drawable else {
            return Err(check::invalid("crowd", "is not a crowd: make one with `add_crowd`"));
        };
        check::that(is_below, "parent", "is neither the crowd nor below it")?;
        let style = Style::default().record()?;
        let instance = object.add_instance(&style)?;
        let slot = instance.slot() as usize;
        crowd.members.resize(crowd.members.len().max(slot + 1), None);
        crowd.members[slot] =
            Some(Member { instance, pose: Affine3A::ZERO, style, bounds: Bounds::EMPTY });
        self.add(Some(parent), Role::Instance { crowd: index, instance })
    }

    /// Adds a square of 1 m that faces the camera. Its width and height follow its scale in the world,
    /// and its rotation is ignored.
    pub fn add_sprite(
        &mut self,
        parent: impl Into<Option<Node>>,
        material: &Material,
    ) -> Result<Node, Error> {
        let quad = self.quad.clone().map_or_else(|| Shape::quad(&self.context), Ok)?;
        let object =
            Object::instanced(&self.context, self.quad.insert(quad.clone()).mesh(), material)?;
        self.add_drawable(parent.into(), &quad, object, Kind::Sprite)
    }

    /// Adds a mesh that a shader of your own draws once for each of its [records](Self::records), which
    /// are of the type `V`. It has none, and room for `room`. Unless its options state bounds, it is never
    /// culled or picked.
    pub fn add_record_mesh<V: Vertex + 'static>(
        &mut self,
        parent: impl Into<Option<Node>>,
        shape: &Shape,
        shader: RecordShader,
        room: u32,
    ) -> Result<Node, Error> {
        let records = Records::new::<V>(&self.context, shader, room)?;
        // The object is there for its group, which has the transform and the style.
        let unused = Material::new(&self.context, &MaterialDescriptor::default())?;
        let object = Object::new(&self.context, shape.mesh(), &unused)?;
        self.add_drawable(parent.into(), shape, object, Kind::Records(records.into()))
    }

    /// Adds a light.
    pub fn add_light(
        &mut self,
        parent: impl Into<Option<Node>>,
        light: Light,
    ) -> Result<Node, Error> {
        light.check()?;
        self.add(parent.into(), Role::Light(light)).inspect(|&node| _ = self.lights.insert(node))
    }

    /// Adds a [camera](Self::camera).
    pub fn add_camera(
        &mut self,
        parent: impl Into<Option<Node>>,
        projection: Projection,
    ) -> Result<Node, Error> {
        projection.check()?;
        self.add(parent.into(), Role::Camera(projection))
    }

    /// Moves a node, with all below it, under another. It keeps its transform, and so may move in the
    /// world. A cycle is refused, and so is taking an instance from below its crowd.
    pub fn set_parent(&mut self, node: Node, parent: impl Into<Option<Node>>) -> Result<(), Error> {
        let (index, parent) = (self.index_of(node)?, self.graph.find_parent(parent.into())?);
        let mut lineage = HashSet::<_>::from_iter(self.graph.lineage(parent));
        let cause = "is the node or is below it, which would make a cycle";
        check::that(!lineage.contains(&index), "parent", cause)?;
        for below in self.graph.subtree(index) {
            match self.graph[below].value.role {
                Role::Drawable(_) => _ = lineage.insert(below),
                Role::Instance { crowd, .. } => {
                    let cause =
                        "is not below the crowd of an instance that would move with the node";
                    check::that(lineage.contains(&crowd), "parent", cause)?;
                }
                _ => {}
            }
        }
        self.graph.attach(index, parent);
        Ok(())
    }

    /// Removes a node and all below it. A skin that loses a joint keeps that joint's last pose.
    pub fn remove(&mut self, node: Node) -> Result<(), Error> {
        let index = self.index_of(node)?;
        for below in self.graph.subtree(index).into_iter().rev() {
            match self.graph[below].value.role {
                Role::Drawable(place) => self.remove_drawable(place),
                Role::Instance { crowd, instance } => {
                    self.set_member(crowd, instance, |member| *member = None);
                    if let Some(place) = self.drawable_at(crowd) {
                        self.drawables[place].object.remove_instance(instance)?;
                    }
                }
                Role::Light(_) => _ = self.lights.remove(&self.graph[below].node),
                Role::Group | Role::Camera(_) => {}
            }
            self.index.touch(below);
        }
        self.graph.remove(index);
        Ok(())
    }

    fn remove_drawable(&mut self, place: usize) {
        self.note_caster(place);
        let gone = self.drawables.swap_remove(place);
        if let Kind::Mesh { skin, .. } = &gone.kind {
            self.release_joints(gone.node, &skin.joints);
        }
        if let Some(moved) = self.drawables.get(place) {
            self.graph[moved.node.index].value.role = Role::Drawable(place);
        }
    }

    fn add(&mut self, parent: Option<Node>, role: Role) -> Result<Node, Error> {
        let content =
            Content { name: String::new(), role, bounds: Bounds::EMPTY, pulls: Vec::new() };
        Ok(self.graph.insert(self.graph.find_parent(parent)?, content))
    }

    pub(super) fn add_drawable(
        &mut self,
        parent: Option<Node>,
        shape: &Shape,
        object: Object,
        kind: Kind,
    ) -> Result<Node, Error> {
        let style = Style::default().record()?;
        let node = self.add(parent, Role::Drawable(self.drawables.len()))?;
        self.drawables.push(Drawable {
            node,
            object,
            shape: shape.clone(),
            kind,
            options: MeshOptions::default(),
            style,
            overlay: None,
            is_stale: false,
            is_shown: false,
            bounds: Some(Bounds::EMPTY),
        });
        Ok(node)
    }
}
