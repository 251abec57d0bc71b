//! Telling a compiler that its device is lost.

use crate::deferred::Work;
use crate::schedule::Alarm;

/// Tells a [`Compiler`](crate::Compiler) that its device is lost, and does not keep it alive.
///
/// It is made for wgpu's device-lost callback, which the device owns. A clone of the compiler in
/// there would own the device in turn, so its workers would never end nor its cache be saved.
#[derive(Clone)]
pub struct LossReporter(pub(crate) Alarm<Work>);

impl LossReporter {
    /// As [`Compiler::device_lost`](crate::Compiler::device_lost). It does nothing once the
    /// compiler has ended.
    pub fn device_lost(&self) {
        self.0.raise();
    }
}

impl std::fmt::Debug for LossReporter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("LossReporter").finish_non_exhaustive()
    }
}

// wgpu asks this of its callback on every target.
const _: () = {
    const fn is_shareable<T: Send + Sync>() {}
    is_shareable::<LossReporter>();
};
