//! Instance records that keep their slots.

use super::mirror::{Mirror, Upload};
use crate::error::Error;
use drift_types::Vertex;
use std::collections::BTreeSet;
use std::marker::PhantomData;
use std::num::NonZeroU64;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

/// Instances, each with a pose `P` and a style `S`. The two sit in separate vertex buffers, so that
/// moving an instance does not send its style, and a shadow pass can bind the poses alone.
///
/// An instance keeps its slot until it is removed. The lowest free slot is used next.
#[derive(Debug)]
pub struct InstanceBuffer<P, S> {
    poses: Mirror,
    styles: Mirror,
    /// The serial of the instance in each slot, up to the last one in use.
    slots: Vec<Option<NonZeroU64>>,
    free: BTreeSet<u32>,
    records: PhantomData<fn(&P, &S)>,
}

/// An instance in an [`InstanceBuffer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    slot: u32,
    /// No two instances have the same, so a stale or foreign one is never taken for another.
    serial: NonZeroU64,
}

impl Instance {
    /// Its place in the buffers, which a shader sees as `instance_index`.
    pub fn slot(self) -> u32 {
        self.slot
    }
}

impl<P: Vertex, S: Vertex> InstanceBuffer<P, S> {
    /// An empty buffer.
    pub fn new(device: &wgpu::Device) -> Self {
        let mirror = |label, stride| Mirror::new(device, label, wgpu::BufferUsages::VERTEX, stride);
        Self {
            poses: mirror("instance poses", P::STRIDE),
            styles: mirror("instance styles", S::STRIDE),
            slots: Vec::new(),
            free: BTreeSet::new(),
            records: PhantomData,
        }
    }

    /// Adds an instance. It fails when the device allows no larger buffer.
    pub fn insert(&mut self, pose: &P, style: &S) -> Result<Instance, Error> {
        static SERIALS: AtomicU64 = AtomicU64::new(0);

        let slot = self.free.pop_first().map_or(self.slots.len(), |slot| slot as usize);
        if slot == self.slots.len() {
            self.poses.check_room(slot)?;
            self.styles.check_room(slot)?;
            self.slots.push(None);
        }
        let serial = NonZeroU64::MIN.saturating_add(SERIALS.fetch_add(1, Ordering::Relaxed));
        self.slots[slot] = Some(serial);
        self.poses.write(slot, |row| pose.encode_vertex(row));
        self.styles.write(slot, |row| style.encode_vertex(row));
        Ok(Instance { slot: slot as u32, serial })
    }

    /// Changes an instance's pose.
    pub fn set_pose(&mut self, instance: Instance, pose: &P) -> Result<(), Error> {
        self.poses.write(self.find(instance)?, |row| pose.encode_vertex(row));
        Ok(())
    }

    /// Changes an instance's style.
    pub fn set_style(&mut self, instance: Instance, style: &S) -> Result<(), Error> {
        self.styles.write(self.find(instance)?, |row| style.encode_vertex(row));
        Ok(())
    }

    /// Frees an instance's slot, and zeroes its pose.
    pub fn remove(&mut self, instance: Instance) -> Result<(), Error> {
        let slot = self.find(instance)?;
        self.poses.write(slot, |_| ());
        self.slots[slot] = None;
        self.free.insert(instance.slot);
        while self.slots.pop_if(|slot| slot.is_none()).is_some() {
            self.free.pop_last();
        }
        Ok(())
    }

    /// Sends the records that changed. Call it before recording the draws.
    pub fn upload(&mut self, queue: &wgpu::Queue) -> Upload {
        let (poses, styles) = (self.poses.upload(queue), self.styles.upload(queue));
        Upload {
            bytes: poses.bytes + styles.bytes,
            writes: poses.writes + styles.writes,
            grew: poses.grew || styles.grew,
        }
    }

    /// The vertex buffer of the poses, as of the last upload.
    pub fn poses(&self) -> &wgpu::Buffer {
        &self.poses.buffer
    }

    /// The vertex buffer of the styles, as of the last upload.
    pub fn styles(&self) -> &wgpu::Buffer {
        &self.styles.buffer
    }

    /// Every slot up to the last in use, for one draw. A free slot in it has a pose of zeroes, which
    /// draws nothing if the pose is a matrix or has a scale.
    pub fn range(&self) -> Range<u32> {
        0..self.slots.len() as u32
    }

    /// The runs of slots that are in use, for a draw each.
    pub fn runs(&self) -> impl Iterator<Item = Range<u32>> {
        let starts = std::iter::once(0).chain(self.free.iter().map(|slot| slot + 1));
        let ends = self.free.iter().copied().chain([self.range().end]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|run| !run.is_empty())
    }

    /// How many instances there are.
    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// Whether there are no instances.
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    fn find(&self, instance: Instance) -> Result<usize, Error> {
        let slot = instance.slot as usize;
        let is_here = self.slots.get(slot) == Some(&Some(instance.serial));
        is_here.then_some(slot).ok_or(Error::UnknownInstance)
    }
}
