//! The trait of values that can be the bytes of a uniform or storage buffer.

use crate::layout::types::Type;

/// A Rust type that stands for a WGSL type in a uniform or storage buffer.
///
/// Derive it with [`GpuStruct`](macro@crate::GpuStruct), or implement it in terms of a type that
/// has it:
///
/// ```
/// use drift_types::{BytesError, GpuType, layout::Type};
///
/// struct Degrees(f32);
///
/// impl GpuType for Degrees {
///     const TYPE: Type = f32::TYPE;
///
///     fn encode(&self, out: &mut [u8]) {
///         self.0.to_radians().encode(out);
///     }
///
///     fn decode(bytes: &[u8]) -> Result<Self, BytesError> {
///         f32::decode(bytes).map(|radians| Self(radians.to_degrees()))
///     }
/// }
///
/// assert_eq!(Degrees(180.0).to_bytes(), std::f32::consts::PI.to_le_bytes());
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no WGSL type",
    label = "this cannot be stored in a GPU buffer",
    note = "use a 32-bit scalar, `f16`, `bool`, a glam type or an array; derive `GpuStruct` for \
            your own type; or keep a field on the host with `#[gpu(skip)]`"
)]
pub trait GpuType {
    /// The WGSL type, with its layout.
    const TYPE: Type;

    /// The size on the GPU in bytes. A runtime-sized array counts as one element, which makes
    /// this the fewest bytes that may be bound.
    const SIZE: usize = Self::TYPE.size();

    /// The alignment on the GPU in bytes.
    const ALIGN: usize = Self::TYPE.align();

    /// Whether a value starts, in memory, with what [`encode`](Self::encode) writes, padding
    /// aside. Only such types can be fields of a record that is `Pod`.
    const VERBATIM: bool = false;

    /// Fills `out`, padding included. This is for implementers: callers want
    /// [`write_to`](Self::write_to).
    ///
    /// # Panics
    /// It may, unless `out` is exactly [`byte_len`](Self::byte_len) long.
    fn encode(&self, out: &mut [u8]);

    /// Reads what [`encode`](Self::encode) wrote. This is for implementers: callers want
    /// [`from_bytes`](Self::from_bytes).
    ///
    /// # Panics
    /// It may, if `bytes` is shorter than [`SIZE`](Self::SIZE).
    fn decode(bytes: &[u8]) -> Result<Self, BytesError>
    where
        Self: Sized;

    /// How many bytes this value takes: [`SIZE`](Self::SIZE), or more if it ends in a
    /// runtime-sized array.
    #[inline]
    fn byte_len(&self) -> usize {
        Self::SIZE
    }

    /// The bytes for the GPU, with padding zeroed.
    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.byte_len()];
        self.encode(&mut bytes);
        bytes
    }

    /// Writes the value at the start of `out`, and returns how many bytes that took.
    #[inline]
    fn write_to(&self, out: &mut [u8]) -> Result<usize, BytesError> {
        let (needed, len) = (self.byte_len(), out.len());
        self.encode(out.get_mut(..needed).ok_or(BytesError::TooShort { needed, len })?);
        Ok(needed)
    }

    /// Pads `out` to a multiple of [`ALIGN`](Self::ALIGN), appends the value, and returns its
    /// offset.
    fn append_to(&self, out: &mut Vec<u8>) -> usize {
        let offset = out.len().next_multiple_of(Self::ALIGN);
        out.resize(offset + self.byte_len(), 0);
        self.encode(&mut out[offset..]);
        offset
    }

    /// Hands the bytes to `write` in order, each piece with its offset. This suits a mapped wgpu
    /// buffer, which can be copied into but not borrowed as a slice.
    fn write_with(&self, mut write: impl FnMut(usize, &[u8])) {
        match [0; PIECE].get_mut(..self.byte_len()) {
            Some(piece) => {
                self.encode(piece);
                write(0, piece);
            }
            None => write(0, &self.to_bytes()),
        }
    }

    /// Reads a value from the start of `bytes`. A runtime-sized array takes every whole element
    /// that is there, as `arrayLength` does.
    fn from_bytes(bytes: &[u8]) -> Result<Self, BytesError>
    where
        Self: Sized,
    {
        if bytes.len() < Self::SIZE {
            return Err(BytesError::TooShort { needed: Self::SIZE, len: bytes.len() });
        }
        Self::decode(bytes)
    }

    /// How many elements its runtime-sized array has, or 0 if it has none. `byte_len` cannot say,
    /// since it counts padding, and one element where there is none.
    #[doc(hidden)]
    #[inline]
    fn __tail_len(&self) -> usize {
        let tail = Self::TYPE.tail();
        tail.and_then(|(offset, stride)| (self.byte_len() - offset).checked_div(stride))
            .unwrap_or(0)
    }

    /// The memory of `values`, if it is exactly their encoding as an array.
    #[doc(hidden)]
    #[inline]
    fn __dense_bytes(_values: &[Self]) -> Option<&[u8]>
    where
        Self: Sized,
    {
        None
    }
}

/// The most bytes that `write_with` encodes on the stack at a time.
pub(super) const PIECE: usize = 2048;

/// Why bytes could not be written or read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BytesError {
    /// The value does not fit.
    #[error("the value takes {needed} bytes, but there are only {len}")]
    TooShort {
        /// The size of the value.
        needed: usize,
        /// The size of the slice.
        len: usize,
    },
    /// The bytes hold a number that the type has no value for.
    #[error("{value} is not a value of `{ty}`")]
    InvalidValue {
        /// The name of the Rust type.
        ty: &'static str,
        /// The number that was read.
        value: i64,
    },
    /// A field that stays on the host has no value to take.
    #[error("cannot read `{field}`: it stays on the host, and its type is not `Default`")]
    HostField {
        /// The field, as `Record::field`.
        field: &'static str,
    },
}

/// Views `values` as the bytes of a WGSL array, with no copy.
///
/// It does not compile unless the layouts in Rust and in WGSL are equal. Padding is passed on as
/// it is in memory, not zeroed.
pub fn as_bytes<T: GpuType + bytemuck::Pod>(values: &[T]) -> &[u8] {
    const {
        assert!(
            <[T; 1]>::VERBATIM,
            "an array of this type is laid out differently in WGSL: use `to_bytes` or `write_to`"
        );
    }
    bytemuck::cast_slice(values)
}
