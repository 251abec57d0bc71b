//! The Rust types that have a vertex format.

use super::traits::VertexType;
use crate::layout::vertex_format::VertexFormat::{self, *};
use glam::{
    Affine2, Affine3, Affine3A, I8Vec2, I8Vec4, I16Vec2, I16Vec4, IVec2, IVec3, IVec4, Mat2, Mat3,
    Mat3A, Mat4, Quat, U8Vec2, U8Vec4, U16Vec2, U16Vec4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec3A,
    Vec4,
};
use half::f16;

/// Unsigned integers of 8 or 16 bits that a shader reads as 0 to 1, such as `Unorm<[u8; 4]>`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Unorm<T>(pub T);

/// Signed integers of 8 or 16 bits that a shader reads as -1 to 1, such as `Snorm<[i16; 2]>`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Snorm<T>(pub T);

/// Three components of 10 bits and one of 2, from the lowest bit, that a shader reads as 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Rgb10a2(pub u32);

/// A colour stored as blue, green, red and alpha, that a shader reads as RGBA from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Bgra8(pub [u8; 4]);

const LITTLE_ENDIAN: bool = cfg!(target_endian = "little");

/// Implements `VertexType` for types whose components `$components` gives as an array.
macro_rules! attributes {
    (|$value:ident| $components:expr; $($ty:ty => $format:ident $(* $columns:literal)?),* $(,)?) => {$(
        impl VertexType for $ty {
            const FORMAT: VertexFormat = $format;
            $(const COLUMNS: u32 = $columns;)?
            // Columns of three are spread out in the types that are aligned for SIMD.
            const VERBATIM_ATTRIBUTE: bool = LITTLE_ENDIAN
                && (Self::COLUMNS == 1 || size_of::<Self>() == $format.size() * Self::COLUMNS as usize);

            #[inline]
            fn encode_attribute(&self, out: &mut [u8]) {
                let $value = *self;
                out.copy_from_slice($components.map(|number| number.to_le_bytes()).as_flattened());
            }
        }
    )*};
}

attributes! { |value| [value];
    u8 => Uint8, i8 => Sint8, u16 => Uint16, i16 => Sint16, f16 => Float16,
    f32 => Float32, u32 => Uint32, i32 => Sint32,
}

attributes! { |value| value;
    [u8; 2] => Uint8x2, [u8; 4] => Uint8x4, [i8; 2] => Sint8x2, [i8; 4] => Sint8x4,
    [u16; 2] => Uint16x2, [u16; 4] => Uint16x4, [i16; 2] => Sint16x2, [i16; 4] => Sint16x4,
    [f16; 2] => Float16x2, [f16; 4] => Float16x4,
    [f32; 2] => Float32x2, [f32; 3] => Float32x3, [f32; 4] => Float32x4,
    [u32; 2] => Uint32x2, [u32; 3] => Uint32x3, [u32; 4] => Uint32x4,
    [i32; 2] => Sint32x2, [i32; 3] => Sint32x3, [i32; 4] => Sint32x4,
}

attributes! { |value| value.to_array();
    Vec2 => Float32x2, Vec3 => Float32x3, Vec3A => Float32x3, Vec4 => Float32x4, Quat => Float32x4,
    UVec2 => Uint32x2, UVec3 => Uint32x3, UVec4 => Uint32x4,
    IVec2 => Sint32x2, IVec3 => Sint32x3, IVec4 => Sint32x4,
    U8Vec2 => Uint8x2, U8Vec4 => Uint8x4, I8Vec2 => Sint8x2, I8Vec4 => Sint8x4,
    U16Vec2 => Uint16x2, U16Vec4 => Uint16x4, I16Vec2 => Sint16x2, I16Vec4 => Sint16x4,
}

attributes! { |value| value.to_cols_array();
    Mat2 => Float32x2 * 2, Mat3 => Float32x3 * 3, Mat3A => Float32x3 * 3, Mat4 => Float32x4 * 4,
    Affine2 => Float32x2 * 3, Affine3 => Float32x3 * 4, Affine3A => Float32x3 * 4,
}

attributes! { |value| [value.0];
    Unorm<u8> => Unorm8, Unorm<u16> => Unorm16, Snorm<i8> => Snorm8, Snorm<i16> => Snorm16,
    Rgb10a2 => Unorm10_10_10_2,
}

attributes! { |value| value.0;
    Unorm<[u8; 2]> => Unorm8x2, Unorm<[u8; 4]> => Unorm8x4,
    Snorm<[i8; 2]> => Snorm8x2, Snorm<[i8; 4]> => Snorm8x4,
    Unorm<[u16; 2]> => Unorm16x2, Unorm<[u16; 4]> => Unorm16x4,
    Snorm<[i16; 2]> => Snorm16x2, Snorm<[i16; 4]> => Snorm16x4,
    Bgra8 => Unorm8x4Bgra,
}

impl VertexType for bool {
    const FORMAT: VertexFormat = Uint32;

    #[inline]
    fn encode_attribute(&self, out: &mut [u8]) {
        u32::from(*self).encode_attribute(out);
    }
}

macro_rules! columns {
    ($($column:ty),*) => {$(
        /// A location for each element.
        impl<const N: usize> VertexType for [$column; N] {
            const FORMAT: VertexFormat = <$column>::FORMAT;
            const COLUMNS: u32 = N as u32;
            const VERBATIM_ATTRIBUTE: bool = LITTLE_ENDIAN;

            #[inline]
            fn encode_attribute(&self, out: &mut [u8]) {
                for (column, out) in self.iter().zip(out.chunks_exact_mut(Self::FORMAT.size())) {
                    column.encode_attribute(out);
                }
            }
        }
    )*};
}

columns!([f32; 2], [f32; 3], [f32; 4], Vec2, Vec3, Vec4, UVec4, IVec4);

macro_rules! fractions {
    ($($wrapper:ident $int:ident from $least:literal),*) => {$(
        impl<const N: usize> From<[f32; N]> for $wrapper<[$int; N]> {
            /// Clamps each component to the range, and rounds it to the nearest step.
            fn from(values: [f32; N]) -> Self {
                Self(values.map(|value| $wrapper::<$int>::from(value).0))
            }
        }

        impl From<f32> for $wrapper<$int> {
            /// Clamps the value to the range, and rounds it to the nearest step.
            fn from(value: f32) -> Self {
                Self((value.clamp($least, 1.0) * f32::from($int::MAX)).round() as $int)
            }
        }
    )*};
}

fractions!(Unorm u8 from 0.0, Unorm u16 from 0.0, Snorm i8 from -1.0, Snorm i16 from -1.0);
