//! What a scene needs of an object. It checks values when it is given them, and writes each buffer
//! once a frame.

use super::{Object, set_weights, single};
use crate::clip::Clip;
use crate::context::Context;
use crate::error::Error;
use crate::material::Material;
use crate::mesh::Mesh;
use crate::records::{self, Pose};
use crate::shaders::{LitDrawGroup, LitMaterialGroup};
use crate::state::Slot;
use drift_runtime::{Instance, wgpu};
use drift_types::glam::Affine3A;

impl Object {
    pub(crate) fn of_crowd(
        context: &Context,
        mesh: &Mesh,
        material: &Material,
        clip: Option<&Clip>,
    ) -> Result<Self, Error> {
        match clip {
            Some(clip) => Self::animated(context, mesh, material, clip),
            None => Self::instanced(context, mesh, material),
        }
    }

    /// Becomes `other`, and keeps its own instances, ambient light and crossfade.
    pub(crate) fn take_mesh_of(&mut self, mut other: Self) {
        (other.draw.ambient, other.has_ambient) = (self.draw.ambient, self.has_ambient);
        other.draw.set_crossfade(self.crossfade, self.crowd.is_some());
        *self = Self { crowd: self.crowd.take(), crossfade: self.crossfade, ..other };
    }

    /// Writes its uniform.
    pub(crate) fn send(&mut self, transform: Affine3A, style: &records::Style, weights: &[f32]) {
        self.change(|draw| {
            (draw.transform, draw.style) = (transform, *style);
            set_weights(draw, weights);
        });
    }

    /// Takes a slot, which draws nothing until it is sent.
    pub(crate) fn add_instance(&mut self, style: &records::Style) -> Result<Instance, Error> {
        Ok(self
            .crowd
            .as_mut()
            .ok_or_else(single)?
            .buffer
            .insert(&Pose { matrix: Affine3A::ZERO }, style)?)
    }

    pub(crate) fn remove_instance(&mut self, instance: Instance) -> Result<(), Error> {
        self.crowd.as_mut().ok_or_else(single)?.remove(instance)
    }

    /// Uploads these, with the slots that have been taken or freed.
    pub(crate) fn send_instances(
        &mut self,
        changed: impl Iterator<Item = (Instance, Affine3A, records::Style)>,
    ) -> Result<(), Error> {
        let mut instances = self.instances()?;
        for (instance, pose, style) in changed {
            instances.set_pose(instance, pose)?;
            instances.set_record(instance, &style)?;
        }
        Ok(())
    }

    pub(crate) fn instance_count(&self) -> usize {
        self.crowd.as_ref().map_or(0, |crowd| crowd.buffer.len())
    }

    pub(crate) fn bind_draw_group(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_bind_group(LitDrawGroup::INDEX, &self.group, &[]);
    }

    /// As [`Self::draw_with`], with these instances in place of its own.
    pub(crate) fn draw_packed(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        material: &wgpu::BindGroup,
        [poses, styles]: [wgpu::BufferSlice<'_>; 2],
        count: u32,
    ) {
        pass.set_bind_group(LitMaterialGroup::INDEX, material, &[]);
        self.bind_draw_group(pass);
        pass.set_vertex_buffer(Slot::Pose as u32, poses);
        pass.set_vertex_buffer(Slot::Style as u32, styles);
        self.mesh.draw(pass, 0..count);
    }
}
