//! Fixed and runtime-sized arrays.

use super::lanes;
use super::value::{BytesError, GpuType, PIECE};
use crate::layout::types::Type;

/// Fills `out` with `values`, and with zeroes after them.
#[inline(always)]
fn encode_elements<T: GpuType>(values: &[T], out: &mut [u8]) {
    let stride = const { T::TYPE.stride() };
    let (elements, rest) = out.split_at_mut(values.len() * stride);
    match T::__dense_bytes(values) {
        Some(bytes) => elements.copy_from_slice(bytes),
        // Arrays of no elements take no bytes, and a slice has no chunks of that size.
        None if stride == 0 => {}
        None if const { lanes::suits(&T::TYPE) } => {
            for (value, slot) in values.iter().zip(elements.chunks_exact_mut(stride)) {
                lanes::encode(value, slot);
            }
        }
        None => {
            for (value, slot) in values.iter().zip(elements.chunks_exact_mut(stride)) {
                let (bytes, padding) = slot.split_at_mut(T::SIZE);
                value.encode(bytes);
                padding.fill(0);
            }
        }
    }
    rest.fill(0);
}

impl<T: GpuType, const N: usize> GpuType for [T; N] {
    const TYPE: Type = Type::array(&T::TYPE, Some(N));
    const VERBATIM: bool = T::VERBATIM && size_of::<T>() == T::TYPE.stride();

    #[inline(always)]
    fn encode(&self, out: &mut [u8]) {
        const { assert!(!T::TYPE.is_runtime_sized(), "an array's elements must have a fixed size") }
        encode_elements(self, out);
    }

    fn decode(bytes: &[u8]) -> Result<Self, BytesError> {
        // `array::try_from_fn` is not stable.
        let mut values = [const { None }; N];
        for (index, value) in values.iter_mut().enumerate() {
            *value = Some(T::decode(&bytes[index * const { T::TYPE.stride() }..])?);
        }
        Ok(values.map(|value| value.expect("the loop filled every element")))
    }
}

/// A runtime-sized array. An empty one is written as one zeroed element, the least that can be
/// bound.
impl<T: GpuType> GpuType for [T] {
    const TYPE: Type = Type::array(&T::TYPE, None);

    #[inline]
    fn byte_len(&self) -> usize {
        const { assert!(!T::TYPE.is_runtime_sized(), "an array's elements must have a fixed size") }
        self.len().max(1) * Self::SIZE
    }

    #[inline(always)]
    fn encode(&self, out: &mut [u8]) {
        encode_elements(self, out);
    }

    #[inline]
    fn __tail_len(&self) -> usize {
        self.len()
    }

    fn write_with(&self, mut write: impl FnMut(usize, &[u8])) {
        let stride = Self::SIZE;
        if self.is_empty() || !(1..=PIECE).contains(&stride) {
            return write(0, &self.to_bytes());
        }
        if let Some(bytes) = T::__dense_bytes(self) {
            return write(0, bytes);
        }
        let mut buffer = [0; PIECE];
        let mut offset = 0;
        for values in self.chunks(PIECE / stride) {
            let piece = &mut buffer[..values.byte_len()];
            values.encode(piece);
            write(offset, piece);
            offset += piece.len();
        }
    }
}

macro_rules! owned_slices {
    ($($ty:ty),*) => {$(
        /// A runtime-sized array, written as its slice is.
        impl<T: GpuType> GpuType for $ty {
            const TYPE: Type = <[T]>::TYPE;

            #[inline]
            fn byte_len(&self) -> usize {
                self[..].byte_len()
            }

            #[inline(always)]
            fn encode(&self, out: &mut [u8]) {
                self[..].encode(out);
            }

            #[inline]
            fn __tail_len(&self) -> usize {
                self.len()
            }

            fn write_with(&self, write: impl FnMut(usize, &[u8])) {
                self[..].write_with(write);
            }

            fn decode(bytes: &[u8]) -> Result<Self, BytesError> {
                if Self::SIZE == 0 {
                    return Ok(Self::default());
                }
                bytes.chunks_exact(Self::SIZE).map(T::decode).collect()
            }
        }
    )*};
}

owned_slices!(Vec<T>, Box<[T]>);

impl<T: GpuType> GpuType for Box<T> {
    const TYPE: Type = T::TYPE;

    #[inline]
    fn byte_len(&self) -> usize {
        T::byte_len(self)
    }

    #[inline(always)]
    fn encode(&self, out: &mut [u8]) {
        T::encode(self, out);
    }

    #[inline]
    fn __tail_len(&self) -> usize {
        T::__tail_len(self)
    }

    fn decode(bytes: &[u8]) -> Result<Self, BytesError> {
        T::decode(bytes).map(Self::new)
    }
}
