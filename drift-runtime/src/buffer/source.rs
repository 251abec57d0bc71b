//! What the constructors of generated groups take for a buffer.

use super::typed::TypedBuffer;
use crate::upload::UniformRing;
use drift_types::GpuType;
use drift_types::layout::Type;

/// A buffer for a binding: a reference to a typed buffer, to a [`UniformRing`] or to wgpu's buffer,
/// or wgpu's `BufferBinding`. The trait is sealed, so give a buffer of any other type as the last.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be bound as a buffer",
    note = "give a reference to a `StorageBuffer`, a `UniformBuffer` or a `wgpu::Buffer`"
)]
pub trait BufferSource<'a>: Sealed {
    /// What it holds, if that is known at compile time. Generated Rust reads it.
    #[doc(hidden)]
    const RECORD: Option<Type> = None;

    /// The part of the buffer to bind.
    fn into_binding(self) -> wgpu::BufferBinding<'a>;
}

/// No other crate can name this, so `BufferSource` can grow.
pub trait Sealed {}

impl<T: ?Sized, const IS_UNIFORM: bool> Sealed for &TypedBuffer<T, IS_UNIFORM> {}
impl<T: GpuType> Sealed for &UniformRing<T> {}
impl Sealed for &wgpu::Buffer {}
impl Sealed for wgpu::BufferBinding<'_> {}

impl<'a, T: GpuType + ?Sized, const IS_UNIFORM: bool> BufferSource<'a>
    for &'a TypedBuffer<T, IS_UNIFORM>
{
    const RECORD: Option<Type> = Some(T::TYPE);

    fn into_binding(self) -> wgpu::BufferBinding<'a> {
        self.binding()
    }
}

impl<'a, T: GpuType> BufferSource<'a> for &'a UniformRing<T> {
    const RECORD: Option<Type> = Some(T::TYPE);

    fn into_binding(self) -> wgpu::BufferBinding<'a> {
        self.binding()
    }
}

impl<'a> BufferSource<'a> for &'a wgpu::Buffer {
    fn into_binding(self) -> wgpu::BufferBinding<'a> {
        self.as_entire_buffer_binding()
    }
}

impl<'a> BufferSource<'a> for wgpu::BufferBinding<'a> {
    fn into_binding(self) -> Self {
        self
    }
}
