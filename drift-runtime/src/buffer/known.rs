//! Finds the record of a typed buffer from its binding.
//!
//! The fields of generated groups are wgpu's `BufferBinding`, which has no room for a type. It does
//! borrow a handle, though, and a typed buffer lends one whose address no other handle has.

use crate::lock::lock;
use drift_types::layout::Type;
use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

/// By the address of each [`Known`] handle.
static TAGS: Mutex<BTreeMap<usize, Arc<Tag>>> = Mutex::new(BTreeMap::new());

/// What is known of a typed buffer.
#[derive(Debug)]
pub(crate) struct Tag {
    pub record: Type,
    /// Whether a resize has put another buffer in its place.
    pub is_replaced: AtomicBool,
}

/// A handle that [`tag_of`] recognises.
#[derive(Debug)]
pub(super) struct Known {
    pub handle: Box<wgpu::Buffer>,
    pub tag: Arc<Tag>,
}

impl Known {
    pub fn new(buffer: wgpu::Buffer, record: Type) -> Self {
        let tag = Arc::new(Tag { record, is_replaced: AtomicBool::new(false) });
        let handle = Box::new(buffer);
        lock(&TAGS).insert(address(&handle), tag.clone());
        Self { handle, tag }
    }
}

impl Drop for Known {
    fn drop(&mut self) {
        lock(&TAGS).remove(&address(&self.handle));
    }
}

fn address(handle: &wgpu::Buffer) -> usize {
    std::ptr::from_ref(handle).addr()
}

/// The tag of a binding that came from a typed buffer.
pub(crate) fn tag_of(binding: &wgpu::BufferBinding<'_>) -> Option<Arc<Tag>> {
    lock(&TAGS).get(&address(binding.buffer)).cloned()
}
