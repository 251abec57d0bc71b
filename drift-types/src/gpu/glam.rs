//! glam's types. They are written by component, never by their memory, whose size and alignment
//! change with glam's `scalar-math` feature and whose spare lanes hold anything.

use super::lanes;
use super::value::{BytesError, GpuType};
use crate::layout::types::Type;
use glam::{
    Affine2, Affine3, Affine3A, BVec2, BVec3, BVec4, BVec4A, IVec2, IVec3, IVec4, Mat2, Mat3,
    Mat3A, Mat4, Quat, UVec2, UVec3, UVec4, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles,
};

macro_rules! vectors {
    ($($ty:ident = [$scalar:ty; $len:literal] as $wgsl:literal,)*) => {$(
        impl GpuType for $ty {
            const TYPE: Type = Type::vector(concat!("vec", $len, "<", $wgsl, ">"), 4, $len);
            const VERBATIM: bool = <$scalar>::VERBATIM;

            #[inline(always)]
            fn encode(&self, out: &mut [u8]) {
                <[$scalar; $len]>::from(*self).encode(out);
            }

            #[inline]
            fn decode(bytes: &[u8]) -> Result<Self, BytesError> {
                <[$scalar; $len]>::decode(bytes).map(Self::from_array)
            }
        }
    )*};
}

vectors! {
    Vec2 = [f32; 2] as "f32",
    Vec3 = [f32; 3] as "f32",
    Vec3A = [f32; 3] as "f32",
    Vec4 = [f32; 4] as "f32",
    Quat = [f32; 4] as "f32",
    IVec2 = [i32; 2] as "i32",
    IVec3 = [i32; 3] as "i32",
    IVec4 = [i32; 4] as "i32",
    UVec2 = [u32; 2] as "u32",
    UVec3 = [u32; 3] as "u32",
    UVec4 = [u32; 4] as "u32",
    BVec2 = [bool; 2] as "u32",
    BVec3 = [bool; 3] as "u32",
    BVec4 = [bool; 4] as "u32",
}

/// The columns with their padding. Each takes one load of four floats, where three floats would take
/// two loads and two shuffles.
#[inline(always)]
fn padded_columns(matrix: &Mat3) -> [Vec4; 3] {
    let floats: &[f32; 9] = matrix.as_ref();
    let four =
        |at: usize| bytemuck::pod_read_unaligned::<Vec4>(bytemuck::cast_slice(&floats[at..at + 4]));
    let three = |four| Vec4::select(BVec4A::new(true, true, true, false), four, Vec4::ZERO);
    [three(four(0)), three(four(3)), three(four(5).yzww())]
}

macro_rules! matrices {
    ($($ty:ident = [$column:ident; $columns:literal] as $wgsl:literal $(by $padded:ident)?,)*) => {$(
        impl GpuType for $ty {
            const TYPE: Type = Type::plain($wgsl, <[$column; $columns]>::SIZE, $column::ALIGN);
            // Columns that are packed more tightly than in WGSL make the type smaller.
            const VERBATIM: bool = f32::VERBATIM && size_of::<Self>() >= Self::SIZE;

            #[inline(always)]
            fn encode(&self, out: &mut [u8]) {
                $(if lanes::ARE_REGISTERS {
                    return $padded(self).encode(out);
                })?
                self.to_cols_array_2d().map($column::from_array).encode(out);
            }

            #[inline]
            fn decode(bytes: &[u8]) -> Result<Self, BytesError> {
                let columns = <[$column; $columns]>::decode(bytes)?;
                Ok(Self::from_cols_array_2d(&columns.map(|column| column.to_array())))
            }
        }
    )*};
}

matrices! {
    Mat2 = [Vec2; 2] as "mat2x2<f32>",
    Mat3 = [Vec3; 3] as "mat3x3<f32>" by padded_columns,
    Mat3A = [Vec3; 3] as "mat3x3<f32>",
    Mat4 = [Vec4; 4] as "mat4x4<f32>",
    Affine2 = [Vec2; 3] as "mat3x2<f32>",
    Affine3 = [Vec3; 4] as "mat4x3<f32>",
    Affine3A = [Vec3; 4] as "mat4x3<f32>",
}
