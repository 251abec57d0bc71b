//! Lists of values, as the arguments and results of a shader function.

use super::value::{BytesError, GpuType};
use crate::layout::types::Type;

/// One [`GpuType`], or a tuple of up to 16 of them. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a value with a WGSL type nor a tuple of them",
    note = "use 32-bit scalars, `f16`, `bool`, glam's types, arrays, and types that derive `GpuStruct`"
)]
pub trait GpuValues: Sized + Sealed {
    /// The type of each value.
    #[doc(hidden)]
    const TYPES: &'static [Type];

    /// Writes each value at its offset in `out`.
    #[doc(hidden)]
    fn encode_at(&self, offsets: &[usize], out: &mut [u8]);

    /// Reads each value from its offset in `bytes`.
    #[doc(hidden)]
    fn decode_at(offsets: &[usize], bytes: &[u8]) -> Result<Self, BytesError>;
}

/// No other crate can name this, so `GpuValues` can change.
pub trait Sealed {}

impl<T: GpuType> Sealed for T {}
impl Sealed for () {}

impl<T: GpuType> GpuValues for T {
    const TYPES: &'static [Type] = &[T::TYPE];

    fn encode_at(&self, offsets: &[usize], out: &mut [u8]) {
        self.encode(&mut out[offsets[0]..][..T::SIZE]);
    }

    fn decode_at(offsets: &[usize], bytes: &[u8]) -> Result<Self, BytesError> {
        T::from_bytes(&bytes[offsets[0]..])
    }
}

impl GpuValues for () {
    const TYPES: &'static [Type] = &[];

    fn encode_at(&self, _: &[usize], _: &mut [u8]) {}

    fn decode_at(_: &[usize], _: &[u8]) -> Result<Self, BytesError> {
        Ok(())
    }
}

/// Implements the trait for each tuple from those in brackets up to the whole list.
macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($ty:ident $at:tt)*] $next:ident $next_at:tt $($rest:tt)*) => {
        impl<$($ty: GpuType,)* $next: GpuType> Sealed for ($($ty,)* $next,) {}

        impl<$($ty: GpuType,)* $next: GpuType> GpuValues for ($($ty,)* $next,) {
            const TYPES: &'static [Type] = &[$($ty::TYPE,)* $next::TYPE];

            fn encode_at(&self, offsets: &[usize], out: &mut [u8]) {
                $(self.$at.encode_at(&offsets[$at..], out);)*
                self.$next_at.encode_at(&offsets[$next_at..], out);
            }

            fn decode_at(offsets: &[usize], bytes: &[u8]) -> Result<Self, BytesError> {
                Ok((
                    $($ty::decode_at(&offsets[$at..], bytes)?,)*
                    $next::decode_at(&offsets[$next_at..], bytes)?,
                ))
            }
        }
        tuples!([$($ty $at)* $next $next_at] $($rest)*);
    };
}

tuples!([] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11 M 12 N 13 O 14 P 15);
