//! Scalars and atomics.

use super::value::{BytesError, GpuType};
use crate::layout::types::Type;
use half::f16;
use std::sync::atomic::{AtomicI32, AtomicU32, Ordering};

macro_rules! numbers {
    ($($ty:ident),*) => {$(
        impl GpuType for $ty {
            const TYPE: Type = Type::plain(stringify!($ty), size_of::<Self>(), size_of::<Self>());
            const VERBATIM: bool = cfg!(target_endian = "little");

            #[inline]
            fn encode(&self, out: &mut [u8]) {
                out.copy_from_slice(&self.to_le_bytes());
            }

            #[inline]
            fn decode(bytes: &[u8]) -> Result<Self, BytesError> {
                let short = BytesError::TooShort { needed: Self::SIZE, len: bytes.len() };
                bytes.first_chunk().copied().map(Self::from_le_bytes).ok_or(short)
            }

            #[inline]
            fn __dense_bytes(values: &[Self]) -> Option<&[u8]> {
                Self::VERBATIM.then(|| bytemuck::cast_slice(values))
            }
        }
    )*};
}

numbers!(f32, i32, u32, f16);

/// A `u32` on the GPU, since WGSL's `bool` cannot be in a buffer. Any number but 0 reads as true.
impl GpuType for bool {
    const TYPE: Type = u32::TYPE;

    #[inline]
    fn encode(&self, out: &mut [u8]) {
        u32::from(*self).encode(out);
    }

    #[inline]
    fn decode(bytes: &[u8]) -> Result<Self, BytesError> {
        u32::decode(bytes).map(|number| number != 0)
    }
}

/// A `u32` or `i32` that is an `atomic` in WGSL and a plain, copyable number in Rust.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Atomic<T>(pub T);

macro_rules! atomics {
    ($($number:ident $shared:ident),*) => {$(
        impl GpuType for Atomic<$number> {
            const TYPE: Type = Type::plain(concat!("atomic<", stringify!($number), ">"), 4, 4);
            const VERBATIM: bool = $number::VERBATIM;

            #[inline]
            fn encode(&self, out: &mut [u8]) {
                self.0.encode(out);
            }

            #[inline]
            fn decode(bytes: &[u8]) -> Result<Self, BytesError> {
                $number::decode(bytes).map(Self)
            }
        }

        impl GpuType for $shared {
            const TYPE: Type = Atomic::<$number>::TYPE;

            #[inline]
            fn encode(&self, out: &mut [u8]) {
                self.load(Ordering::Relaxed).encode(out);
            }

            #[inline]
            fn decode(bytes: &[u8]) -> Result<Self, BytesError> {
                $number::decode(bytes).map(Self::new)
            }
        }
    )*};
}

atomics!(u32 AtomicU32, i32 AtomicI32);
