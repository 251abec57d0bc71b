//! Instance records that last for one view of one frame.

use crate::context::Context;
use crate::error::Error;
use crate::records::{self, Pose};
use drift_runtime::wgpu::{self, BufferUsages};
use drift_types::Vertex;
use drift_types::glam::Affine3A;

const FIRST_BYTES: u64 = 1 << 14;

/// All the writes of a submission land before its first pass, so each draw has a range of its own.
#[derive(Debug, Default)]
pub(super) struct Packer {
    buffer: Option<wgpu::Buffer>,
    /// How many of its bytes have been sent in this frame.
    sent: u64,
    /// The bytes that follow those.
    unsent: Vec<u8>,
}

impl Packer {
    /// Starts a frame. The last one has been submitted.
    pub fn restart(&mut self) {
        self.sent = 0;
        self.unsent.clear();
    }

    /// The poses and the styles of `rows`, of which there is at least one.
    pub fn pack(
        &mut self,
        context: &Context,
        rows: &[(Affine3A, records::Style)],
    ) -> Result<[wgpu::BufferSlice<'_>; 2], Error> {
        let [poses, styles] = [Pose::STRIDE, records::Style::STRIDE].map(|row| row * rows.len());
        let (needed, room) =
            ((poses + styles) as u64, self.buffer.as_ref().map_or(0, wgpu::Buffer::size));
        let buffer = match self.buffer.clone() {
            Some(buffer) if self.sent + self.unsent.len() as u64 + needed <= room => buffer,
            // The passes that use the old buffer keep it alive.
            _ => {
                let most = context.gpu.device().limits().max_buffer_size;
                let size = (room * 2).max(FIRST_BYTES).min(most).max(needed);
                let usage = BufferUsages::VERTEX | BufferUsages::COPY_DST;
                let buffer = context.gpu.zeroed_buffer("packed instances", usage, size)?;
                self.send(context);
                self.sent = 0;
                buffer
            }
        };
        let first = self.unsent.len();
        self.unsent.resize(first + poses + styles, 0);
        let (pose_bytes, style_bytes) = self.unsent[first..].split_at_mut(poses);
        let places =
            pose_bytes.chunks_mut(Pose::STRIDE).zip(style_bytes.chunks_mut(records::Style::STRIDE));
        for (&(matrix, style), (pose_row, style_row)) in rows.iter().zip(places) {
            Pose { matrix }.encode_vertex(pose_row);
            style.encode_vertex(style_row);
        }
        let (buffer, start) = (self.buffer.insert(buffer), self.sent + first as u64);
        let middle = start + poses as u64;
        Ok([buffer.slice(start..middle), buffer.slice(middle..start + needed)])
    }

    /// Sends what has been packed with the queue's next submission.
    pub fn send(&mut self, context: &Context) {
        if let Some(buffer) = self.buffer.as_ref().filter(|_| !self.unsent.is_empty()) {
            context.queue().write_buffer(buffer, self.sent, &self.unsent);
        }
        self.sent += self.unsent.drain(..).len() as u64;
    }
}
