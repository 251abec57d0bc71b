//! Things to draw.

#[cfg(feature = "scene")]
mod in_scene;

use crate::check;
use crate::clip::Clip;
use crate::context::Context;
use crate::crossfade::Crossfade;
use crate::error::Error;
use crate::instances::{Crowd, Instances, mirrors};
use crate::material::Material;
use crate::material_options::AlphaMode;
use crate::mesh::Mesh;
use crate::records::{Draw, Harmonics, Joints, MAX_JOINTS};
use crate::shaders::{LitDrawGroup, LitKey, LitMaterialGroup, Model, PbrKey};
use crate::state::Slot;
use crate::style::Style;
use crate::substance::SubstanceKind;
use drift_runtime::{InstanceBuffer, RenderEncoder, wgpu};
use drift_types::glam::Affine3A;
use std::ops::Range;

/// A mesh with a material, at one place or at many.
///
/// A change is sent with the queue's next submission, so all the draws of one submission see the
/// last value that was set.
#[derive(Debug)]
pub struct Object {
    context: Context,
    mesh: Mesh,
    material: Material,
    draw: Draw,
    uniform: wgpu::Buffer,
    joints: Option<wgpu::Buffer>,
    group: wgpu::BindGroup,
    crowd: Option<Crowd>,
    is_animated: bool,
    has_ambient: bool,
    crossfade: Option<Crossfade>,
}

impl Object {
    /// One object at the origin. If its mesh has a skin or morph targets, it starts at rest.
    pub fn new(context: &Context, mesh: &Mesh, material: &Material) -> Result<Self, Error> {
        Self::build(context, mesh, material, None)
    }

    /// An object that is drawn once for each of its [instances](Self::instances). It starts with
    /// none.
    pub fn instanced(context: &Context, mesh: &Mesh, material: &Material) -> Result<Self, Error> {
        Self::build(context, mesh, material, None)?.into_crowd()
    }

    /// As [`Self::instanced`], and each instance plays `clip` at its style's phase and rate.
    pub fn animated(
        context: &Context,
        mesh: &Mesh,
        material: &Material,
        clip: &Clip,
    ) -> Result<Self, Error> {
        let no_bones =
            || check::invalid("mesh.bones", "is empty, and a clip needs a bone for each vertex");
        let ((bone, vertex), bones) = (mesh.last_bone.ok_or_else(no_bones)?, clip.bones);
        let cause = format_args!("is {bone}, and the clip has {bones} bones");
        check::that((bone as usize) < bones, format_args!("mesh.bones[{vertex}]"), cause)?;
        Self::build(context, mesh, material, Some(clip))?.into_crowd()
    }

    fn build(
        context: &Context,
        mesh: &Mesh,
        material: &Material,
        clip: Option<&Clip>,
    ) -> Result<Self, Error> {
        check_pair(mesh, material)?;
        let (gpu, neutral) = (&context.gpu, &context.neutral);
        let draw = Draw {
            style: Style::default().record()?,
            morph_count: mesh.morph_count as u32,
            vertex_count: mesh.vertex_count as u32,
            frames_per_second: clip.map_or(0.0, |clip| clip.frames_per_second),
            ..Draw::default()
        };
        let uniform = gpu.uniform("object", &draw)?;
        let joints =
            (mesh.joint_count > 0).then(|| gpu.uniform("joints", &Joints::REST)).transpose()?;
        let group = context.compiler().bind_group(&LitDrawGroup {
            draw: uniform.as_entire_buffer_binding(),
            joints: joints.as_ref().unwrap_or(&neutral.rest_joints).as_entire_buffer_binding(),
            clip_translations: clip.map_or(&neutral.zeroes, |clip| &clip.translations),
            clip_rotations: clip.map_or(&neutral.no_rotation, |clip| &clip.rotations),
            morph_targets: mesh.morph_targets.as_ref().unwrap_or(&neutral.zeroes),
        })?;
        Ok(Self {
            context: context.clone(),
            mesh: mesh.clone(),
            material: material.clone(),
            draw,
            uniform,
            joints,
            group,
            crowd: None,
            is_animated: clip.is_some(),
            has_ambient: false,
            crossfade: None,
        })
    }

    fn into_crowd(mut self) -> Result<Self, Error> {
        let cause = "must be empty in a mesh that is instanced";
        check::that(self.mesh.joint_count == 0, "mesh.skin", cause)?;
        check::that(self.mesh.morph_count == 0, "mesh.morph_targets", cause)?;
        self.crowd = Some(Crowd::new(self.context.gpu.device()));
        Ok(self)
    }

    /// Changes its material.
    pub fn set_material(&mut self, material: &Material) -> Result<(), Error> {
        check_pair(&self.mesh, material)?;
        self.material = material.clone();
        Ok(())
    }

    /// Places it in the world, with all of its instances.
    pub fn set_transform(&mut self, transform: Affine3A) -> Result<(), Error> {
        check::finite("transform", transform.to_cols_array())?;
        self.change(|draw| draw.transform = transform);
        Ok(())
    }

    /// Changes the style of an object that has no instances.
    pub fn set_style(&mut self, style: &Style) -> Result<(), Error> {
        check::that(
            self.crowd.is_none(),
            "object",
            "is instanced, so each instance has its own style",
        )?;
        let style = style.record()?;
        self.change(|draw| draw.style = style);
        Ok(())
    }

    /// Gives it a diffuse ambient light of its own, or with `None` the sky's.
    pub fn set_ambient(&mut self, ambient: Option<&Harmonics>) -> Result<(), Error> {
        self.stage_ambient(ambient).map(|()| self.change(|_| ()))
    }

    /// The same, which the next write sends.
    pub(crate) fn stage_ambient(&mut self, ambient: Option<&Harmonics>) -> Result<(), Error> {
        let harmonics = ambient.copied().unwrap_or_default();
        for (at, coefficient) in harmonics.coefficients.iter().enumerate() {
            check::finite(format_args!("ambient.coefficients[{at}]"), coefficient.to_array())?;
        }
        self.has_ambient = ambient.is_some();
        self.draw.ambient = harmonics;
        Ok(())
    }

    /// Splits the pixels that it keeps with another object, in its picture and its shadow. Only the `pbr`
    /// shaders do so.
    pub fn set_crossfade(&mut self, crossfade: impl Into<Option<Crossfade>>) -> Result<(), Error> {
        self.stage_crossfade(crossfade.into()).map(|()| self.change(|_| ()))
    }

    /// The same, which the next write sends.
    pub(crate) fn stage_crossfade(&mut self, crossfade: Option<Crossfade>) -> Result<(), Error> {
        self.crossfade = crossfade.map(Crossfade::check).transpose()?;
        self.draw.set_crossfade(crossfade, self.crowd.is_some());
        Ok(())
    }

    /// Poses its skin. Each matrix goes from the mesh's space to the object's: it is the joint's
    /// transform times its inverse bind matrix.
    pub fn set_joints(&mut self, joints: &[Affine3A]) -> Result<(), Error> {
        let buffer = self.joints.as_ref().ok_or_else(|| {
            check::invalid("mesh.skin", "is empty, so there are no joints to set")
        })?;
        check::within("joints.len()", joints.len(), self.mesh.joint_count..=MAX_JOINTS)?;
        for (at, joint) in joints.iter().enumerate() {
            check::finite(format_args!("joints[{at}]"), joint.to_cols_array())?;
        }
        self.context.gpu.write(buffer, joints);
        Ok(())
    }

    /// Sets the weight of each of its mesh's morph targets.
    pub fn set_morph_weights(&mut self, weights: &[f32]) -> Result<(), Error> {
        check::len("weights", weights.len(), self.mesh.morph_count, "one for each morph target")?;
        check::finite("weights", weights)?;
        self.change(|draw| set_weights(draw, weights));
        Ok(())
    }

    /// Its instances, to change. It is an error if [`Self::new`] made it.
    pub fn instances(&mut self) -> Result<Instances<'_>, Error> {
        let queue = self.context.queue();
        Ok(Instances { crowd: self.crowd.as_mut().ok_or_else(single)?, queue })
    }

    /// The key that draws it: `view`'s features, from [`View::key`](crate::View::key), and its own.
    /// `.into()` gives the key of its shadow. You may turn any feature of the result off.
    pub fn key(&self, view: LitKey) -> LitKey {
        // Only a scene's sprite has both instances and a style of its own.
        let fades = self.draw.style.fades()
            || self.crowd.as_ref().is_some_and(|crowd| !crowd.fading.is_empty());
        self.material
            .key(view)
            .with_instanced(self.crowd.is_some())
            .with_animated(self.is_animated)
            .with_skinned(self.joints.is_some())
            .with_morphed(self.mesh.morph_count > 0)
            .with_ambient_sh(self.has_ambient)
            .with_dither_opacity(fades)
    }

    /// Sets its groups and buffers, and draws it with the pipeline that is bound: `lit` in a lit
    /// pass, or `depth` in a shadow pass. A render bundle that holds the draw must be recorded again
    /// when the material or the number of instances changes.
    pub fn draw<'e>(&self, encoder: &mut impl RenderEncoder<'e>) {
        self.draw_with(encoder, &self.material.group);
    }

    /// As [`Self::key`], for the `pbr` shaders, from [`View::pbr_key`](crate::View::pbr_key).
    pub fn pbr_key(&self, view: PbrKey) -> PbrKey {
        let (own, substance) = (self.key(LitKey::new()), self.material.substance);
        view.with_instanced(own.instanced())
            .with_animated(own.animated())
            .with_skinned(own.skinned())
            .with_morphed(own.morphed())
            .with_cutout(own.cutout())
            .with_model(own.model())
            .with_layered(own.layered())
            .with_world_uvs(own.world_uvs())
            .with_ambient_sh(own.ambient_sh())
            .with_dither_opacity(own.dither_opacity() || self.crossfade.is_some())
            .with_transmission(own.transmission())
            .with_alpha(self.is_blended())
            .with_hair(substance == SubstanceKind::Hair)
            .with_skin(matches!(substance, SubstanceKind::Skin { .. }))
            .with_eye(substance == SubstanceKind::Eye)
            .with_unlit(self.material.is_unlit)
            .with_vertex_data(self.mesh.has_vertex_data || self.material.places_a_map)
    }

    /// As [`Self::draw`], where `pbr` or `pbr_depth` is bound. A [`Painter`](crate::Painter) calls it.
    pub fn draw_pbr<'e>(&self, encoder: &mut impl RenderEncoder<'e>) {
        self.draw_with(encoder, &self.material.pbr_group);
    }

    /// Its material.
    pub fn material(&self) -> &Material {
        &self.material
    }

    /// Whether it writes no depth, and so is to be drawn after the sky, from far to near. Glass
    /// is, unless [`Painter::draw_glass`](crate::Painter::draw_glass) draws it.
    pub fn is_blended(&self) -> bool {
        matches!(self.material.alpha_mode(), AlphaMode::Blend | AlphaMode::Add)
            || self.material.is_glass()
    }

    /// The face that its pipeline culls. Where only some instances are mirrored, that is neither.
    pub fn culled_face(&self) -> Option<wgpu::Face> {
        let crowd = self.crowd.as_ref().filter(|crowd| !crowd.mirrored.is_empty());
        let is_mixed = crowd.is_some_and(|crowd| crowd.mirrored.len() < crowd.buffer.len());
        (self.material.is_one_sided() && !is_mixed).then(|| {
            let is_mirrored =
                mirrors(self.draw.transform) ^ crowd.is_some() ^ self.mesh.is_mirrored();
            if is_mirrored { wgpu::Face::Front } else { wgpu::Face::Back }
        })
    }

    pub(crate) fn is_cloth(&self) -> bool {
        self.mesh.is_cloth()
    }

    /// All that a recording of its draw depends on.
    pub(crate) fn commands(&self) -> Commands {
        let instances = self.crowd.as_ref().map(|crowd| &crowd.buffer);
        Commands {
            key: self.pbr_key(PbrKey::new()),
            culled_face: self.culled_face(),
            groups: [self.material.pbr_group.clone(), self.group.clone()],
            instances: instances
                .map(|all| ([all.poses().clone(), all.styles().clone()], all.range())),
        }
    }

    pub(crate) fn draw_with<'e>(
        &self,
        encoder: &mut impl RenderEncoder<'e>,
        material: &wgpu::BindGroup,
    ) {
        encoder.set_bind_group(LitMaterialGroup::INDEX, Some(material), &[]);
        encoder.set_bind_group(LitDrawGroup::INDEX, Some(&self.group), &[]);
        let instances = self.crowd.as_ref().map(|crowd| &crowd.buffer);
        Slot::Pose.set(encoder, instances.map(InstanceBuffer::poses));
        Slot::Style.set(encoder, instances.map(InstanceBuffer::styles));
        self.mesh.draw(encoder, instances.map_or(0..1, InstanceBuffer::range));
    }

    fn change(&mut self, change: impl FnOnce(&mut Draw)) {
        change(&mut self.draw);
        self.context.gpu.write(&self.uniform, &self.draw);
    }
}

/// What a render bundle holds of an object. Its own group stands for its mesh.
#[derive(Debug, PartialEq)]
pub(crate) struct Commands {
    key: PbrKey,
    culled_face: Option<wgpu::Face>,
    groups: [wgpu::BindGroup; 2],
    instances: Option<([wgpu::Buffer; 2], Range<u32>)>,
}

fn set_weights(draw: &mut Draw, weights: &[f32]) {
    for (at, &weight) in weights.iter().enumerate() {
        draw.morph_weights[at / 4][at % 4] = weight;
    }
}

fn single() -> Error {
    check::invalid("object", "has no instances: make it with `Object::instanced`")
}

fn check_pair(mesh: &Mesh, material: &Material) -> Result<(), Error> {
    let suits =
        mesh.lightmap_uvs.is_some() || material.key(LitKey::new()).model() != Model::Lightmap;
    check::that(suits, "mesh.lightmap_uvs", "is empty, and the material has a lightmap")
}
