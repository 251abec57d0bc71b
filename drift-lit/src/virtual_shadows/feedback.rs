//! What the GPU tells the host: the pages that it needs, and the slots that movers have crossed.

use super::clipmap::Clipmap;
use super::pages::Readback;
use crate::error::Error;
use crate::gpu::Gpu;
use drift_runtime::wgpu::{self, BufferUsages};
use std::sync::{Arc, Mutex, PoisonError};

/// With this many readbacks under way, a frame goes without one.
const MOST_IN_FLIGHT: usize = 4;

/// A copy of one frame's feedback.
#[derive(Debug)]
struct Parcel {
    buffer: wgpu::Buffer,
    frame: u64,
    /// The windows that the requests' rows belong to.
    clipmap: Clipmap,
}

#[derive(Debug)]
pub(super) struct Feedback {
    /// A bit for each page row.
    pub requests: wgpu::Buffer,
    /// For each slot, the low bits of the last frame in which a mover crossed it.
    pub marks: wgpu::Buffer,
    gpu: Gpu,
    /// Each readback under way holds a clone, which it lets go even if it is never submitted.
    arrived: Arc<Mutex<Vec<Parcel>>>,
    spare: Vec<wgpu::Buffer>,
}

impl Feedback {
    pub fn new(gpu: &Gpu, clipmap: &Clipmap) -> Result<Self, Error> {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let words = |label, count: u32| gpu.zeroed_buffer(label, usage, u64::from(count) * 4);
        Ok(Self {
            requests: words("page requests", clipmap.settings.page_count().div_ceil(u32::BITS))?,
            marks: words("slot marks", clipmap.settings.slot_count())?,
            gpu: gpu.clone(),
            arrived: Arc::default(),
            spare: Vec::new(),
        })
    }

    /// Has the feedback read back once `encoder` has run, and clears the requests.
    pub fn send(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: u64,
        clipmap: Clipmap,
    ) -> Result<(), Error> {
        let (requests, marks) = (self.requests.size(), self.marks.size());
        if Arc::strong_count(&self.arrived) <= MOST_IN_FLIGHT {
            let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
            let new = || self.gpu.zeroed_buffer("page feedback", usage, requests + marks);
            let buffer = self.spare.pop().map_or_else(new, Ok)?;
            encoder.copy_buffer_to_buffer(&self.requests, 0, &buffer, 0, requests);
            encoder.copy_buffer_to_buffer(&self.marks, 0, &buffer, requests, marks);
            let (arrived, parcel) =
                (self.arrived.clone(), Parcel { buffer: buffer.clone(), frame, clipmap });
            encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |mapped| {
                arrived
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .extend(mapped.ok().map(|()| parcel));
            });
        }
        encoder.clear_buffer(&self.requests, 0, None);
        Ok(())
    }

    /// The readbacks that have arrived, in any order. It never waits.
    pub fn receive(&mut self) -> Vec<Readback> {
        let arrived =
            std::mem::take(&mut *self.arrived.lock().unwrap_or_else(PoisonError::into_inner));
        let open = |parcel: Parcel| {
            let readback = parcel.read(self.requests.size() as usize)?;
            parcel.buffer.unmap();
            self.spare.push(parcel.buffer);
            Some(readback)
        };
        arrived.into_iter().filter_map(open).collect()
    }
}

impl Parcel {
    /// `None` if the device has been lost.
    fn read(&self, request_bytes: usize) -> Option<Readback> {
        let bytes = self.buffer.get_mapped_range(..).ok()?;
        let (requests, marks) = bytes.split_at(request_bytes);
        let is_requested = |&row: &u32| requests[row as usize / 8] & (1 << (row % 8)) != 0;
        let rows = (0..self.clipmap.settings.page_count()).filter(is_requested);
        let widen = |&mark: &[u8; 4]| {
            let age = (self.frame as u32).wrapping_sub(u32::from_le_bytes(mark));
            self.frame.saturating_sub(age.into())
        };
        Some(Readback {
            frame: self.frame,
            requests: rows.map(|row| self.clipmap.page_at(row)).collect(),
            marks: marks.as_chunks().0.iter().map(widen).collect(),
        })
    }
}
