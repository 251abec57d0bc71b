//! mint's types, through which most maths libraries convert.

use super::value::{BytesError, GpuType};
use crate::layout::types::Type;
use crate::vertex::{VertexFormat, VertexType};
use half::f16;
use mint::{
    ColumnMatrix2, ColumnMatrix2x3, ColumnMatrix2x4, ColumnMatrix3, ColumnMatrix3x2,
    ColumnMatrix3x4, ColumnMatrix4, ColumnMatrix4x2, ColumnMatrix4x3, Point2, Point3, Quaternion,
    Vector2, Vector3, Vector4,
};

/// Implements `GpuType` for a type that converts to and from `$parts`.
macro_rules! by_parts {
    ($ty:ty, $parts:ty, $layout:expr) => {
        impl GpuType for $ty {
            const TYPE: Type = $layout;

            #[inline]
            fn encode(&self, out: &mut [u8]) {
                Into::<$parts>::into(*self).encode(out);
            }

            #[inline]
            fn decode(bytes: &[u8]) -> Result<Self, BytesError> {
                <$parts>::decode(bytes).map(Self::from)
            }
        }
    };
}

macro_rules! vectors {
    ($($ty:ident $len:literal),*) => {$(
        vectors!(@buffer $ty $len: f32, i32, u32, f16);
        vectors!(@vertex $ty $len: f32, i32, u32);
    )*};
    (@buffer $ty:ident $len:literal: $($scalar:ident),*) => {$(
        by_parts!(
            $ty<$scalar>,
            [$scalar; $len],
            Type::vector(concat!("vec", $len, "<", stringify!($scalar), ">"), $scalar::SIZE, $len)
        );
    )*};
    (@vertex $ty:ident $len:literal: $($scalar:ident),*) => {$(
        impl VertexType for $ty<$scalar> {
            const FORMAT: VertexFormat = <[$scalar; $len]>::FORMAT;

            #[inline]
            fn encode_attribute(&self, out: &mut [u8]) {
                self.encode(out);
            }
        }
    )*};
}

vectors!(Vector2 2, Vector3 3, Vector4 4, Point2 2, Point3 3, Quaternion 4);

macro_rules! matrices {
    ($($ty:ident = [$column:ident; $columns:literal] ($($field:ident)*) as $wgsl:literal,)*) => {$(
        impl GpuType for $ty<f32> {
            const TYPE: Type =
                Type::plain($wgsl, <[$column<f32>; $columns]>::SIZE, $column::<f32>::ALIGN);

            #[inline]
            fn encode(&self, out: &mut [u8]) {
                [$(self.$field),*].encode(out);
            }

            #[inline]
            fn decode(bytes: &[u8]) -> Result<Self, BytesError> {
                <[$column<f32>; $columns]>::decode(bytes).map(|[$($field),*]| Self { $($field),* })
            }
        }

        impl VertexType for $ty<f32> {
            const FORMAT: VertexFormat = $column::<f32>::FORMAT;
            const COLUMNS: u32 = $columns;

            #[inline]
            fn encode_attribute(&self, out: &mut [u8]) {
                let columns = out.chunks_exact_mut(Self::FORMAT.size());
                for (column, out) in [$(self.$field),*].iter().zip(columns) {
                    column.encode(out);
                }
            }
        }
    )*};
}

// mint names a matrix by rows and then columns, and WGSL the other way round.
matrices! {
    ColumnMatrix2 = [Vector2; 2] (x y) as "mat2x2<f32>",
    ColumnMatrix2x3 = [Vector2; 3] (x y z) as "mat3x2<f32>",
    ColumnMatrix2x4 = [Vector2; 4] (x y z w) as "mat4x2<f32>",
    ColumnMatrix3x2 = [Vector3; 2] (x y) as "mat2x3<f32>",
    ColumnMatrix3 = [Vector3; 3] (x y z) as "mat3x3<f32>",
    ColumnMatrix3x4 = [Vector3; 4] (x y z w) as "mat4x3<f32>",
    ColumnMatrix4x2 = [Vector4; 2] (x y) as "mat2x4<f32>",
    ColumnMatrix4x3 = [Vector4; 3] (x y z) as "mat3x4<f32>",
    ColumnMatrix4 = [Vector4; 4] (x y z w) as "mat4x4<f32>",
}
