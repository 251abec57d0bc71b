//! A uniform or storage buffer of a record, or of a slice of them.

use super::bytes::{Owner, Pieces};
use super::known::Known;
use super::options::BufferOptions;
use super::readback::Readback;
use crate::error::Error;
use drift_types::layout::{Kind, Type};
use drift_types::{DispatchIndirectArgs, DrawIndexedIndirectArgs, DrawIndirectArgs, GpuType};
use std::marker::PhantomData;
use std::ops::{Bound, RangeBounds};
use std::sync::atomic::Ordering::Relaxed;
use wgpu::{BufferUsages, COPY_BUFFER_ALIGNMENT as WORD};

/// A storage buffer of one `T`, or as `StorageBuffer<[T]>` of any number of them.
///
/// ```
/// use drift_runtime::{Error, StorageBuffer, wgpu};
///
/// fn grow(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<(), Error> {
///     let mut values = StorageBuffer::from_slice(device, &[1.0, 2.0])?;
///     values.resize(queue, 4)?;
///     values.write(queue, 3, &[9.0])?;
///     assert_eq!(values.read(queue, ..).wait()?, [1.0, 2.0, 0.0, 9.0]);
///     Ok(())
/// }
/// ```
pub type StorageBuffer<T> = TypedBuffer<T, false>;

/// A uniform buffer of one `T`, or as `UniformBuffer<[T]>` of an array of them.
pub type UniformBuffer<T> = TypedBuffer<T, true>;

/// A buffer that knows what it holds: a [`StorageBuffer`] or a [`UniformBuffer`].
///
/// A bind group refuses it for a binding that has another layout. It can always be copied from and
/// to, and a storage buffer that holds indirect arguments has `BufferUsages::INDIRECT`.
pub struct TypedBuffer<T: ?Sized, const IS_UNIFORM: bool> {
    owner: Owner,
    raw: wgpu::Buffer,
    known: Known,
    /// The elements of its runtime-sized array.
    len: usize,
    record: PhantomData<fn(&T)>,
}

impl<T: GpuType + ?Sized, const IS_UNIFORM: bool> TypedBuffer<T, IS_UNIFORM> {
    /// Where its runtime-sized array starts, and that array's stride.
    const TAIL: (usize, usize) = match T::TYPE.tail() {
        _ if T::SIZE == 0 => panic!("WGSL has no empty arrays"),
        Some(tail) => tail,
        None => (T::SIZE, 0),
    };

    /// WebGL2 binds uniform buffers in multiples of 16 bytes.
    const BINDING_STEP: u128 = if IS_UNIFORM { 16 } else { WORD as u128 };

    /// Where the element at `index` starts.
    fn offset(index: usize) -> u128 {
        Self::TAIL.0 as u128 + index as u128 * Self::TAIL.1 as u128
    }

    fn bound_size(len: usize) -> u128 {
        Self::offset(len).max(T::SIZE as u128).next_multiple_of(Self::BINDING_STEP)
    }

    fn create(
        options: BufferOptions<'_>,
        len: usize,
        contents: Option<Pieces<'_>>,
    ) -> Result<Self, Error> {
        let label = options.label.map_or_else(|| T::TYPE.to_string(), str::to_owned);
        let own = match IS_UNIFORM {
            true => BufferUsages::UNIFORM,
            false if holds_arguments(&T::TYPE) => BufferUsages::STORAGE | BufferUsages::INDIRECT,
            false => BufferUsages::STORAGE,
        };
        let usage = own | options.usage | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        Self::allocate(Owner::new(options.device, label), usage, len, contents)
    }

    fn allocate(
        owner: Owner,
        usage: BufferUsages,
        len: usize,
        contents: Option<Pieces<'_>>,
    ) -> Result<Self, Error> {
        let raw = owner.create(
            usage,
            Self::bound_size(len).next_multiple_of(T::ALIGN as u128),
            contents,
        )?;
        Ok(Self { owner, known: Known::new(raw.clone(), T::TYPE), raw, len, record: PhantomData })
    }

    /// The buffer, for a field of a generated group or for an [`UntypedGroup`](crate::UntypedGroup).
    /// The bind group checks its record against the binding.
    pub fn binding(&self) -> wgpu::BufferBinding<'_> {
        let size = wgpu::BufferSize::new(Self::bound_size(self.len) as u64);
        wgpu::BufferBinding { buffer: &self.known.handle, offset: 0, size }
    }

    /// wgpu's buffer. A binding that is made from this is not checked against the record.
    pub fn raw(&self) -> &wgpu::Buffer {
        &self.raw
    }

    /// How many elements the slice has, or the runtime-sized array that the record ends in. It does
    /// not compile for any other record.
    pub fn len(&self) -> usize {
        const { assert!(T::TYPE.is_runtime_sized(), "this record has a fixed size") };
        self.len
    }

    /// Whether [`Self::len`] is 0. WGSL has no empty arrays, so a shader then sees one element.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Changes [`Self::len`]. What remains keeps its contents, and new elements are zeroes.
    ///
    /// Another length takes another buffer, so submit the work that uses this one first, and make
    /// its bind groups again afterwards. Each call copies the contents on the device. After an
    /// error the buffer is as it was.
    pub fn resize(&mut self, queue: &wgpu::Queue, len: usize) -> Result<(), Error> {
        if len != self.len() {
            self.replace(self.resized(queue, len)?);
        }
        Ok(())
    }

    fn resized(&self, queue: &wgpu::Queue, len: usize) -> Result<Self, Error> {
        let new = Self::allocate(self.owner.clone(), self.raw.usage(), len, None)?;
        let kept = Self::offset(len.min(self.len)) as u64;
        let copied = kept.next_multiple_of(WORD);
        self.owner.attempt(|| {
            self.owner.submit(queue, |encoder| {
                encoder.copy_buffer_to_buffer(&self.raw, 0, &new.raw, 0, copied);
            })
        })?;
        // A copy takes whole words, and so may bring one `f16` too many.
        self.owner.write(queue, &new.raw, (kept, copied - kept), &|write| write(0, &[0; 2]))?;
        Ok(new)
    }

    fn replace(&mut self, new: Self) {
        std::mem::replace(self, new).known.tag.is_replaced.store(true, Relaxed);
    }
}

impl<T: GpuType, const IS_UNIFORM: bool> TypedBuffer<T, IS_UNIFORM> {
    /// A buffer that holds `value`.
    pub fn new<'a>(device: impl Into<BufferOptions<'a>>, value: &T) -> Result<Self, Error> {
        Self::create(device.into(), value.__tail_len(), Some(&|write| value.write_with(write)))
    }

    /// Replaces the value before the next submitted work. One that ends in a runtime-sized array
    /// must have [`Self::len`] elements.
    pub fn write(&self, queue: &wgpu::Queue, value: &T) -> Result<(), Error> {
        let (given, len) = (value.__tail_len(), self.len);
        if given != len {
            let cause = format!("it has {len} elements and the value has {given}; resize it first");
            return Err(self.owner.refusal(cause));
        }
        let range = (0, value.byte_len() as u64);
        self.owner.write(queue, &self.raw, range, &|write| value.write_with(write))
    }

    /// Starts to read the value, as it is after all that has been submitted.
    pub fn read(&self, queue: &wgpu::Queue) -> Readback<T> {
        let range = Ok(0..Self::offset(self.len) as u64);
        Readback::start(&self.owner, queue, (&self.raw, range), T::decode)
    }
}

impl<T: GpuType, const IS_UNIFORM: bool> TypedBuffer<[T], IS_UNIFORM> {
    /// A buffer that holds `values`.
    pub fn from_slice<'a>(
        device: impl Into<BufferOptions<'a>>,
        values: &[T],
    ) -> Result<Self, Error> {
        Self::create(device.into(), values.len(), Some(&|write| values.write_with(write)))
    }

    /// A buffer of `len` elements whose bytes are all zero.
    pub fn zeroed<'a>(device: impl Into<BufferOptions<'a>>, len: usize) -> Result<Self, Error> {
        Self::create(device.into(), len, None)
    }

    /// Replaces the elements from `start` on, before the next submitted work. It is an error if
    /// they would pass the end.
    pub fn write(&self, queue: &wgpu::Queue, start: usize, values: &[T]) -> Result<(), Error> {
        let range = self.bytes_of(start as u128, start as u128 + values.len() as u128)?;
        let range = (range.start, range.end - range.start);
        self.owner.write(queue, &self.raw, range, &|write| values.write_with(write))
    }

    /// Adds `values` at the end. As after [`Self::resize`], bind groups must be made again.
    pub fn extend(&mut self, queue: &wgpu::Queue, values: &[T]) -> Result<(), Error> {
        if !values.is_empty() {
            let longer = self.resized(queue, self.len.saturating_add(values.len()))?;
            longer.write(queue, self.len, values)?;
            self.replace(longer);
        }
        Ok(())
    }

    /// Starts to read some elements, or with `..` all, as they are after all that has been
    /// submitted.
    pub fn read(&self, queue: &wgpu::Queue, range: impl RangeBounds<usize>) -> Readback<Vec<T>> {
        let start = match range.start_bound() {
            Bound::Included(&start) => start as u128,
            Bound::Excluded(&start) => start as u128 + 1,
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&end) => end as u128 + 1,
            Bound::Excluded(&end) => end as u128,
            Bound::Unbounded => self.len as u128,
        };
        Readback::start(&self.owner, queue, (&self.raw, self.bytes_of(start, end)), Vec::decode)
    }

    fn bytes_of(&self, start: u128, end: u128) -> Result<std::ops::Range<u64>, Error> {
        if start > end || end > self.len as u128 {
            let cause = format!("{start}..{end} is no range of its {} elements", self.len);
            return Err(self.owner.refusal(cause));
        }
        Ok(Self::offset(start as usize) as u64..Self::offset(end as usize) as u64)
    }
}

impl<T: ?Sized, const IS_UNIFORM: bool> std::fmt::Debug for TypedBuffer<T, IS_UNIFORM> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut buffer = f.debug_struct(if IS_UNIFORM { "UniformBuffer" } else { "StorageBuffer" });
        buffer.field("label", &self.owner.label).field("bytes", &self.raw.size());
        buffer.finish_non_exhaustive()
    }
}

/// Whether the arguments of an indirect draw or dispatch are anywhere in `ty`.
fn holds_arguments(ty: &Type) -> bool {
    let path = |ty: &Type| match ty.kind() {
        Kind::Struct(definition) => Some(definition.item.rust_path),
        _ => None,
    };
    let arguments =
        [DispatchIndirectArgs::TYPE, DrawIndirectArgs::TYPE, DrawIndexedIndirectArgs::TYPE];
    match ty.kind() {
        Kind::Array { element, .. } => holds_arguments(element),
        _ => {
            arguments.iter().any(|known| path(known) == path(ty))
                || ty.fields().iter().any(|field| holds_arguments(field.ty))
        }
    }
}
