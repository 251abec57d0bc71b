//! The formats of vertex attributes.

use crate::reflect::Scalar;

macro_rules! formats {
    ($($name:ident: $size:literal as $components:literal $scalar:ident,)*) => {
        /// How an attribute is stored. The variants are those of `wgpu::VertexFormat`, less the
        /// 64-bit ones.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "the names are wgpu's")]
        pub enum VertexFormat {
            $($name,)*
        }

        impl VertexFormat {
            /// Every format.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// The size in bytes.
            pub const fn size(self) -> usize {
                match self {
                    $(Self::$name => $size,)*
                }
            }

            /// The type of each component in a shader. Normalised and half formats give `f32`.
            pub const fn scalar(self) -> Scalar {
                match self {
                    $(Self::$name => Scalar::$scalar,)*
                }
            }

            /// How many components a shader gets.
            pub const fn components(self) -> u8 {
                match self {
                    $(Self::$name => $components,)*
                }
            }

            pub(crate) const fn name(self) -> &'static str {
                match self {
                    $(Self::$name => stringify!($name),)*
                }
            }
        }
    };
}

formats! {
    Uint8: 1 as 1 U32,
    Uint8x2: 2 as 2 U32,
    Uint8x4: 4 as 4 U32,
    Sint8: 1 as 1 I32,
    Sint8x2: 2 as 2 I32,
    Sint8x4: 4 as 4 I32,
    Unorm8: 1 as 1 F32,
    Unorm8x2: 2 as 2 F32,
    Unorm8x4: 4 as 4 F32,
    Snorm8: 1 as 1 F32,
    Snorm8x2: 2 as 2 F32,
    Snorm8x4: 4 as 4 F32,
    Uint16: 2 as 1 U32,
    Uint16x2: 4 as 2 U32,
    Uint16x4: 8 as 4 U32,
    Sint16: 2 as 1 I32,
    Sint16x2: 4 as 2 I32,
    Sint16x4: 8 as 4 I32,
    Unorm16: 2 as 1 F32,
    Unorm16x2: 4 as 2 F32,
    Unorm16x4: 8 as 4 F32,
    Snorm16: 2 as 1 F32,
    Snorm16x2: 4 as 2 F32,
    Snorm16x4: 8 as 4 F32,
    Float16: 2 as 1 F32,
    Float16x2: 4 as 2 F32,
    Float16x4: 8 as 4 F32,
    Float32: 4 as 1 F32,
    Float32x2: 8 as 2 F32,
    Float32x3: 12 as 3 F32,
    Float32x4: 16 as 4 F32,
    Uint32: 4 as 1 U32,
    Uint32x2: 8 as 2 U32,
    Uint32x3: 12 as 3 U32,
    Uint32x4: 16 as 4 U32,
    Sint32: 4 as 1 I32,
    Sint32x2: 8 as 2 I32,
    Sint32x3: 12 as 3 I32,
    Sint32x4: 16 as 4 I32,
    Unorm10_10_10_2: 4 as 4 F32,
    Unorm8x4Bgra: 4 as 4 F32,
}

impl VertexFormat {
    /// What an attribute's offset must be a multiple of.
    pub(crate) const fn align(self) -> usize {
        if self.size() < 4 { self.size() } else { 4 }
    }

    /// The format that reads the same integers as fractions.
    pub(crate) const fn normalized(self) -> Option<Self> {
        Some(match self {
            Self::Uint8 => Self::Unorm8,
            Self::Uint8x2 => Self::Unorm8x2,
            Self::Uint8x4 => Self::Unorm8x4,
            Self::Sint8 => Self::Snorm8,
            Self::Sint8x2 => Self::Snorm8x2,
            Self::Sint8x4 => Self::Snorm8x4,
            Self::Uint16 => Self::Unorm16,
            Self::Uint16x2 => Self::Unorm16x2,
            Self::Uint16x4 => Self::Unorm16x4,
            Self::Sint16 => Self::Snorm16,
            Self::Sint16x2 => Self::Snorm16x2,
            Self::Sint16x4 => Self::Snorm16x4,
            _ => return None,
        })
    }
}
