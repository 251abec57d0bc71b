//! Values in which every scalar can be told from its neighbours, and records as test cases.

use drift_shaders::Build;
use drift_types::glam::*;
use drift_types::layout::Type;
use drift_types::{Atomic, GpuStruct, Record, bitflags, f16};

/// The length of every runtime-sized array.
pub const TAIL_LEN: usize = 3;

/// The scalars of a value, in the order of their declaration.
#[derive(Default)]
pub struct Scalars(pub Vec<f32>);

impl Scalars {
    /// Records the next scalar, which `choose` makes of a number that `f16` holds exactly.
    fn next(&mut self, choose: impl FnOnce(u32) -> u32) -> u32 {
        let number = choose(self.0.len() as u32 % 2000 + 1);
        self.0.push(number as f32);
        number
    }
}

/// Builds a value with no help from `GpuType`.
pub trait Sample {
    fn sample(scalars: &mut Scalars) -> Self;
}

#[derive(Clone, Copy, GpuStruct)]
pub enum Season {
    Spring,
    Summer = 5,
    Winter = 9,
}

bitflags::bitflags! {
    #[derive(GpuStruct)]
    #[gpu(flags)]
    pub struct Sides: u8 {
        const LEFT = 1;
        const RIGHT = 4;
    }
}

macro_rules! samples {
    ($scalars:ident; $($($ty:ty),+ => $value:expr;)*) => {$($(
        impl Sample for $ty {
            fn sample($scalars: &mut Scalars) -> Self {
                $value
            }
        }
    )+)*};
}

samples! { scalars;
    u32 => scalars.next(|n| n);
    i32 => u32::sample(scalars) as i32;
    f32 => u32::sample(scalars) as f32;
    f16 => f16::from_f32(f32::sample(scalars));
    bool => scalars.next(|n| n % 2) == 1;
    Season => match scalars.next(|n| [0, 5, 9][n as usize % 3]) {
        0 => Self::Spring,
        5 => Self::Summer,
        _ => Self::Winter,
    };
    Sides => Self::from_bits_retain(scalars.next(|n| n & 5) as u8);
    Atomic<u32>, Atomic<i32> => Self(Sample::sample(scalars));
    Vec2, Vec3, Vec3A, Vec4, Quat, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4 =>
        Self::from_array(Sample::sample(scalars));
    Mat2, Mat3, Mat3A, Mat4, Affine2, Affine3A => Self::from_cols_array(&Sample::sample(scalars));
}

impl<T: Sample, const N: usize> Sample for [T; N] {
    fn sample(scalars: &mut Scalars) -> Self {
        std::array::from_fn(|_| T::sample(scalars))
    }
}

impl<T: Sample> Sample for Vec<T> {
    fn sample(scalars: &mut Scalars) -> Self {
        <[T; TAIL_LEN]>::sample(scalars).into()
    }
}

/// A record and a value of it, with the type erased.
pub struct Case {
    pub name: &'static str,
    pub ty: Type,
    pub scalars: Vec<f32>,
    pub bytes: Vec<u8>,
    /// What encase writes, if it supports every field.
    pub encase_bytes: Option<Vec<u8>>,
    /// Reads a value, and writes it over bytes that are not zero.
    pub rewrite: fn(&[u8]) -> Vec<u8>,
    pub add_to: fn(Build) -> Build,
}

impl Case {
    pub fn of<T: Sample + GpuStruct + Record>(name: &'static str) -> Self {
        let mut scalars = Scalars::default();
        Self {
            name,
            ty: T::TYPE,
            bytes: T::sample(&mut scalars).to_bytes(),
            scalars: scalars.0,
            encase_bytes: None,
            rewrite: |bytes| {
                let mut out = vec![0xAA; bytes.len()];
                assert_eq!(T::from_bytes(bytes).unwrap().write_to(&mut out), Ok(bytes.len()));
                out
            },
            add_to: |build| build.record::<T>(),
        }
    }

    pub fn with_encase<T>(self) -> Self
    where
        T: Sample + encase::ShaderType + encase::internal::WriteInto,
    {
        // Left to grow a `Vec`, encase forgets a `size` on the last field.
        let mut buffer = encase::StorageBuffer::new(vec![0; T::min_size().get() as usize]);
        buffer.write(&T::sample(&mut Scalars::default())).unwrap();
        Self { encase_bytes: Some(buffer.into_inner()), ..self }
    }
}

/// Declares records through the real derives, and `cases()`, which lists them.
macro_rules! records {
    ($(
        $(#[$outer:meta])* $name:ident $(: $encase:ident)?
        { $($(#[$inner:meta])* $field:ident: $ty:ty),* $(,)? }
    )*) => {
        $(
            #[derive(drift_types::GpuStruct $(, encase::$encase)?)]
            $(#[$outer])*
            pub struct $name { $($(#[$inner])* $field: $ty),* }

            impl $crate::sample::Sample for $name {
                fn sample(scalars: &mut $crate::sample::Scalars) -> Self {
                    Self { $($field: $crate::sample::Sample::sample(scalars)),* }
                }
            }
        )*

        pub fn cases() -> Vec<$crate::sample::Case> {
            vec![$({
                let case = $crate::sample::Case::of::<$name>(stringify!($name));
                $crate::sample::records!(@encase case $name $($encase)?)
            }),*]
        }
    };
    (@encase $case:ident $name:ident) => { $case };
    (@encase $case:ident $name:ident ShaderType) => { $case.with_encase::<$name>() };
}
pub(crate) use records;
