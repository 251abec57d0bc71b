//! Starts and ends the threads that compile.

use std::thread::JoinHandle;

/// Parsing a large shader can overflow the default stack.
const STACK_BYTES: usize = 16 << 20;

/// `None`, with a warning, if the system refuses.
pub(crate) fn spawn(name: String, work: impl FnOnce() + Send + 'static) -> Option<JoinHandle<()>> {
    let spawned = std::thread::Builder::new().name(name).stack_size(STACK_BYTES).spawn(work);
    spawned.inspect_err(|error| log::warn!("cannot start a thread that compiles: {error}")).ok()
}

/// Waits for `thread`, unless it is this one: a future that it wakes can drop the compiler on it.
pub(crate) fn join(thread: JoinHandle<()>) {
    if thread.thread().id() != std::thread::current().id() {
        _ = thread.join();
    }
}
