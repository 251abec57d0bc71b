//! The instances of an object.

use crate::check;
use crate::error::Error;
use crate::records::{self, Pose};
use crate::style::Style;
use drift_runtime::{Instance, InstanceBuffer, wgpu};
use drift_types::glam::Affine3A;
use std::collections::HashSet;

#[derive(Debug)]
pub(crate) struct Crowd {
    pub buffer: InstanceBuffer<Pose, records::Style>,
    pub fading: HashSet<Instance>,
    pub mirrored: HashSet<Instance>,
}

/// The instances of an [`Object`](crate::Object). What changed is uploaded when this is dropped.
#[derive(Debug)]
pub struct Instances<'a> {
    pub(crate) crowd: &'a mut Crowd,
    pub(crate) queue: &'a wgpu::Queue,
}

impl Instances<'_> {
    /// Adds an instance. `pose` goes from the mesh's space to the object's.
    pub fn insert(&mut self, pose: Affine3A, style: &Style) -> Result<Instance, Error> {
        let style = style.record()?;
        let instance = self.crowd.buffer.insert(&checked_pose(pose)?, &style)?;
        note(&mut self.crowd.fading, instance, style.fades());
        note(&mut self.crowd.mirrored, instance, mirrors(pose));
        Ok(instance)
    }

    /// Moves an instance.
    pub fn set_pose(&mut self, instance: Instance, pose: Affine3A) -> Result<(), Error> {
        self.crowd.buffer.set_pose(instance, &checked_pose(pose)?)?;
        // One that is hidden stays as it was, so that hiding it asks for no other pipeline.
        if pose != Affine3A::ZERO {
            note(&mut self.crowd.mirrored, instance, mirrors(pose));
        }
        Ok(())
    }

    /// Changes an instance's style.
    pub fn set_style(&mut self, instance: Instance, style: &Style) -> Result<(), Error> {
        self.set_record(instance, &style.record()?)
    }

    pub(crate) fn set_record(
        &mut self,
        instance: Instance,
        style: &records::Style,
    ) -> Result<(), Error> {
        self.crowd.buffer.set_style(instance, style)?;
        note(&mut self.crowd.fading, instance, style.fades());
        Ok(())
    }

    /// Removes an instance.
    pub fn remove(&mut self, instance: Instance) -> Result<(), Error> {
        self.crowd.remove(instance)
    }
}

impl Crowd {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            buffer: InstanceBuffer::new(device),
            fading: HashSet::new(),
            mirrored: HashSet::new(),
        }
    }

    pub fn remove(&mut self, instance: Instance) -> Result<(), Error> {
        self.buffer.remove(instance)?;
        note(&mut self.fading, instance, false);
        note(&mut self.mirrored, instance, false);
        Ok(())
    }
}

fn note(set: &mut HashSet<Instance>, instance: Instance, belongs: bool) {
    // Most crowds have an empty set, and moving an instance should not cost them a hash.
    if belongs {
        set.insert(instance);
    } else if !set.is_empty() {
        set.remove(&instance);
    }
}

impl Drop for Instances<'_> {
    fn drop(&mut self) {
        self.crowd.buffer.upload(self.queue);
    }
}

fn checked_pose(matrix: Affine3A) -> Result<Pose, Error> {
    check::finite("pose", matrix.to_cols_array()).map(|()| Pose { matrix })
}

pub(crate) fn mirrors(transform: Affine3A) -> bool {
    transform.matrix3.determinant() < 0.0
}

/// Whether a mesh that follows these joints is to be taken as mirrored.
pub(crate) fn mostly_mirror(joints: &[Affine3A]) -> bool {
    joints.iter().filter(|&&joint| mirrors(joint)).count() * 2 > joints.len()
}
