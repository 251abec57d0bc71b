//! Changes the nodes of a scene.

use super::content::{Crowd, Kind, Role, Skin};
use super::lights::Light;
use super::node::{Node, Transform};
use super::options::MeshOptions;
use super::records::Records;
use super::shape::Shape;
use super::store::Scene;
use crate::check;
use crate::crossfade::Crossfade;
use crate::error::Error;
use crate::material::Material;
use crate::object::Object;
use crate::overlay::Overlay;
use crate::records::{Harmonics, MAX_JOINTS};
use crate::style::Style;
use drift_types::glam::Affine3A;

impl Scene {
    /// Sets the scene's [mask](Self::layers), which starts as 1.
    pub fn set_layers(&mut self, layers: u32) {
        if std::mem::replace(&mut self.layers, layers) != layers {
            self.mark_shadows_stale();
        }
    }

    /// Has every view draw all of its shadows again, for a change that the scene cannot see: a shader that
    /// was reloaded, a map that was replaced, or a shot's [casters](super::Shot::casters).
    pub fn mark_shadows_stale(&mut self) {
        self.changes.iter_mut().for_each(|changes| changes.note(None));
    }

    /// Names a node.
    pub fn set_name(&mut self, node: Node, name: impl Into<String>) -> Result<(), Error> {
        let index = self.index_of(node)?;
        self.graph[index].value.name = name.into();
        Ok(())
    }

    /// Places a node under its parent. A `Vec3` is a translation alone.
    pub fn set_transform(
        &mut self,
        node: Node,
        transform: impl Into<Transform>,
    ) -> Result<(), Error> {
        let (index, transform) = (self.index_of(node)?, transform.into().checked()?);
        if std::mem::replace(&mut self.graph[index].transform, transform) != transform {
            self.graph.touch(index);
        }
        Ok(())
    }

    /// Shows or hides a node, with all below it. A hidden instance keeps its slot, at a scale of zero.
    pub fn set_visible(&mut self, node: Node, is_visible: bool) -> Result<(), Error> {
        let index = self.index_of(node)?;
        if std::mem::replace(&mut self.graph[index].is_visible, is_visible) != is_visible {
            self.graph.touch(index);
        }
        Ok(())
    }

    /// Sets the options of a mesh, a crowd, a cloth, a sprite or a record mesh. The last two cast no shadow.
    pub fn set_options(&mut self, node: Node, options: MeshOptions) -> Result<(), Error> {
        let place = self.drawable_of(node)?;
        options.check()?;
        let can_cast = !matches!(self.drawables[place].kind, Kind::Sprite | Kind::Records(_));
        let cause = "is set, and sprites and record meshes cast no shadow";
        check::that(can_cast || options.shadow.is_none(), "options.shadow", cause)?;
        if self.drawables[place].options != options {
            self.note_caster(place);
            let drawable = self.change(place);
            drawable.options = options;
            if let Kind::Crowd(crowd) = &mut drawable.kind {
                crowd.needs_union = true;
            }
            self.note_caster(place);
        }
        Ok(())
    }

    /// Sets the style of a mesh, an instance, a sprite or a record mesh.
    pub fn set_style(&mut self, node: Node, style: &Style) -> Result<(), Error> {
        let style = style.record()?;
        if let Role::Instance { crowd, instance } = self.graph[self.index_of(node)?].value.role {
            self.set_member(crowd, instance, |member| {
                member.iter_mut().for_each(|m| m.style = style)
            });
            return Ok(());
        }
        let place = self.drawable_of(node)?;
        let is_crowd = matches!(self.drawables[place].kind, Kind::Crowd(_));
        check::that(!is_crowd, "node", "is a crowd, so each of its instances has its own style")?;
        self.change(place).style = style;
        Ok(())
    }

    /// Changes the material of a mesh, a crowd or a sprite. It keeps its place in the order of drawing.
    pub fn set_material(&mut self, node: Node, material: &Material) -> Result<(), Error> {
        let place = self.painted(node)?;
        self.drawables[place].object.set_material(material)?;
        self.note_caster(place);
        Ok(())
    }

    /// Changes the shape of a mesh, a crowd or a record mesh. It keeps its place in the order of drawing,
    /// its instances and its joints, and the morph weights that the new shape has targets for.
    pub fn set_shape(&mut self, node: Node, shape: &Shape) -> Result<(), Error> {
        let place = self.drawable_of(node)?;
        let (context, mesh, drawable) = (&self.context, shape.mesh(), &mut self.drawables[place]);
        let material = drawable.object.material();
        let object = match &drawable.kind {
            Kind::Sprite => {
                return Err(check::invalid("node", "is a sprite, which is always a square"));
            }
            Kind::Cloth(_) => {
                return Err(check::invalid("node", "is a cloth, which shapes itself"));
            }
            Kind::Crowd(crowd) => Object::of_crowd(context, mesh, material, crowd.clip.as_ref())?,
            Kind::Mesh { skin, .. } if !skin.joints.is_empty() => {
                check_joints(shape, skin.joints.len())?;
                Object::new(context, mesh, material)?
            }
            Kind::Mesh { .. } | Kind::Records(_) => Object::new(context, mesh, material)?,
        };
        drawable.object.take_mesh_of(object);
        drawable.shape = shape.clone();
        match &mut drawable.kind {
            Kind::Mesh { weights, .. } => weights.resize(mesh.morph_count, 0.0),
            Kind::Crowd(crowd) => crowd.reach = Crowd::reach_of(shape, crowd.clip.as_ref()),
            Kind::Sprite | Kind::Records(_) | Kind::Cloth(_) => {}
        }
        self.note_caster(place);
        self.graph.touch(node.index);
        Ok(())
    }

    /// Gives a mesh, a crowd or a sprite a diffuse ambient light of its own, or with `None` the view's.
    pub fn set_ambient(&mut self, node: Node, ambient: Option<&Harmonics>) -> Result<(), Error> {
        let place = self.drawable_of(node)?;
        self.change(place).object.stage_ambient(ambient)
    }

    /// Gives a mesh, a crowd or a sprite an overlay, or with `None` takes it away.
    pub fn set_overlay(&mut self, node: Node, overlay: Option<&Overlay>) -> Result<(), Error> {
        let place = self.painted(node)?;
        self.drawables[place].overlay = overlay.cloned();
        Ok(())
    }

    /// Gives a mesh, a crowd or a sprite a part of its pixels, or with `None` all of them.
    pub fn set_crossfade(
        &mut self,
        node: Node,
        crossfade: impl Into<Option<Crossfade>>,
    ) -> Result<(), Error> {
        let place = self.painted(node)?;
        self.change(place).object.stage_crossfade(crossfade.into())?;
        self.note_caster(place);
        Ok(())
    }

    /// Sets the weight of each of a mesh's morph targets.
    pub fn set_morph_weights(&mut self, node: Node, weights: &[f32]) -> Result<(), Error> {
        let place = self.drawable_of(node)?;
        let Kind::Mesh { weights: held, .. } = &mut self.drawables[place].kind else {
            return Err(check::invalid("node", "is not a mesh, so it has no morph targets"));
        };
        check::len("weights", weights.len(), held.len(), "one for each morph target")?;
        check::finite("weights", weights)?;
        if held != weights {
            held.copy_from_slice(weights);
            self.change(place);
        }
        Ok(())
    }

    /// Has a mesh's skin follow nodes, each with its inverse bind matrix. From then on the joints alone
    /// place the mesh, and the transform of its own node is ignored.
    pub fn set_skin(&mut self, node: Node, joints: &[(Node, Affine3A)]) -> Result<(), Error> {
        let place = self.drawable_of(node)?;
        for (at, &(joint, inverse_bind)) in joints.iter().enumerate() {
            self.graph.find(format_args!("joints[{at}]"), joint)?;
            check::finite(format_args!("joints[{at}]"), inverse_bind.to_cols_array())?;
        }
        let drawable = &mut self.drawables[place];
        let Kind::Mesh { skin, .. } = &mut drawable.kind else {
            return Err(check::invalid("node", "is not a mesh, so it has no skin"));
        };
        check_joints(&drawable.shape, joints.len())?;
        let matrices = vec![Affine3A::IDENTITY; joints.len()];
        let old = std::mem::replace(skin, Skin { joints: joints.to_vec(), matrices });
        self.release_joints(node, &old.joints);
        joints.iter().for_each(|(joint, _)| self.graph[joint.index].value.pulls.push(node));
        self.change(place);
        Ok(())
    }

    /// Changes a light.
    pub fn set_light(&mut self, node: Node, light: Light) -> Result<(), Error> {
        let index = self.index_of(node)?;
        let Role::Light(held) = &mut self.graph[index].value.role else {
            return Err(check::invalid("node", "is not a light"));
        };
        light.check().map(|()| *held = light)
    }

    /// The records of a record mesh, to write.
    pub fn records(&mut self, node: Node) -> Result<&mut Records, Error> {
        let place = self.drawable_of(node)?;
        match &mut self.drawables[place].kind {
            Kind::Records(records) => Ok(records),
            _ => Err(check::invalid("node", "is not a record mesh")),
        }
    }

    /// The place of a drawable that has a material.
    fn painted(&self, node: Node) -> Result<usize, Error> {
        let place = self.drawable_of(node)?;
        let has_one = !matches!(self.drawables[place].kind, Kind::Records(_));
        let cause = "is a record mesh, which has a shader and no material";
        check::that(has_one, "node", cause).map(|()| place)
    }

    /// Has the joints that are still there forget a mesh.
    pub(super) fn release_joints(&mut self, mesh: Node, joints: &[(Node, Affine3A)]) {
        for &(joint, _) in joints {
            if self.graph.contains(joint) {
                self.graph[joint.index].value.pulls.retain(|&pulled| pulled != mesh);
            }
        }
    }
}

fn check_joints(shape: &Shape, count: usize) -> Result<(), Error> {
    let needed = shape.mesh().joint_count;
    check::that(needed > 0, "mesh.skin", "is empty, so the mesh cannot follow joints")?;
    check::within("joints.len()", count, needed..=MAX_JOINTS)
}
