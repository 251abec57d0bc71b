//! Turns wgpu's errors, which would otherwise panic, into values.

use std::task::{Context, Poll, Waker};
use wgpu::ErrorFilter;

/// Runs `create`, and returns its value with the first error that it raised.
pub(crate) fn catch<T, F: FnOnce() -> T>(
    device: &wgpu::Device,
    create: F,
) -> (T, std::pin::Pin<Box<dyn Caught>>) {
    // Translating a shader can fail as an internal error. Scopes must end in reverse order, which
    // is also how these are dropped if `create` panics.
    let memory = device.push_error_scope(ErrorFilter::OutOfMemory);
    let internal = device.push_error_scope(ErrorFilter::Internal);
    let validation = device.push_error_scope(ErrorFilter::Validation);
    let value = create();
    let errors = [validation.pop(), internal.pop(), memory.pop()];
    let first = async move {
        for error in errors {
            if let Some(error) = error.await {
                return Some(error.to_string().trim_end().to_owned());
            }
        }
        None
    };
    (value, Box::pin(first))
}

/// The error of a scope, if it had one.
pub(crate) trait Caught: Future<Output = Option<String>> + wgpu::WasmNotSend {}

impl<F: Future<Output = Option<String>> + wgpu::WasmNotSend> Caught for F {}

/// As [`catch`], for a caller that cannot wait. A browser answers too late for that, so there the
/// error is left to reach the console.
pub(crate) fn catch_now<T>(
    device: &wgpu::Device,
    backend: wgpu::Backend,
    create: impl FnOnce() -> T,
) -> Result<T, String> {
    if backend == wgpu::Backend::BrowserWebGpu {
        return Ok(create());
    }
    let (value, mut error) = catch(device, create);
    match error.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(Some(error)) => Err(error),
        Poll::Ready(None) | Poll::Pending => Ok(value),
    }
}
