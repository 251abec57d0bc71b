//! What `browser.rs` offers, for the targets that have no browser.

use std::num::NonZeroUsize;

#[derive(Clone)]
pub(crate) enum Browser {}

impl Browser {
    pub fn of(_: &wgpu::Device) -> Option<Self> {
        None
    }

    pub async fn parse_in_turn<F>(&self, _: impl FnOnce() -> F) {}

    pub async fn compile<P>(&self, _: bool, _: impl Fn() -> P) -> Result<P, String> {
        match *self {}
    }
}

pub(crate) fn cores() -> Option<NonZeroUsize> {
    None
}
