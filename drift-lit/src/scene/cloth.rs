//! Cloth in a scene.

use super::content::Kind;
use super::node::Node;
use super::shape::Shape;
use super::store::Scene;
use crate::check;
use crate::cloth::Cloth;
use crate::error::Error;
use crate::material::Material;
use crate::object::Object;

impl Scene {
    /// Adds a cloth, which is solved in its node's space. It is culled by a box that holds all that it
    /// can reach. The host does not know its triangles, so it is picked only if its options state
    /// bounds, and then by that box. It has a mesh's options, style, material, overlay and crossfade.
    pub fn add_cloth(
        &mut self,
        parent: impl Into<Option<Node>>,
        cloth: Cloth,
        material: &Material,
    ) -> Result<Node, Error> {
        let object = Object::new(&self.context, cloth.mesh(), material)?;
        let shape = Shape::without_triangles(cloth.mesh());
        self.add_drawable(parent.into(), &shape, object, Kind::Cloth(cloth.into()))
    }

    /// The cloth of a node, to step. The next update takes it to have moved, and its shadows with it.
    pub fn cloth(&mut self, node: Node) -> Result<&mut Cloth, Error> {
        let place = self.drawable_of(node)?;
        match &mut self.change(place).kind {
            Kind::Cloth(cloth) => Ok(cloth),
            _ => Err(check::invalid("node", "is not a cloth")),
        }
    }
}
