//! The records of a pass.

use super::lights::{Clusters, Volume};
use drift_types::glam::{Mat3, Mat4, Vec3, Vec4};
use drift_types::layout::{Definition, Type};
use drift_types::{BytesError, GpuStruct, GpuType, Record, VertexFormat, VertexType};

/// The curve that takes light to the display's range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ToneMap {
    /// Narkowicz's fit to the ACES curve.
    #[default]
    Filmic,
    /// No curve, for a floating-point target that is tone mapped later.
    Linear,
    /// Khronos's PBR Neutral curve, which keeps the hue of an albedo. Only `pbr`, `pbr_sky` and
    /// the resolve have it, and `drift_lit::records` has no constant for it.
    Neutral,
}

// Users' tables hold the fingerprint of `ToneMap` and of each record that has one, and a fingerprint
// covers every constant. So WGSL is shown this enum, which has the same name and cannot grow.
const _: () = {
    /// The curve that takes light to the display's range.
    #[derive(GpuStruct)]
    enum ToneMap {
        /// Narkowicz's fit to the ACES curve.
        Filmic,
        /// No curve, for a floating-point target that is tone mapped later.
        Linear,
    }

    impl GpuType for self::ToneMap {
        const TYPE: Type = ToneMap::TYPE;

        fn encode(&self, out: &mut [u8]) {
            (*self as u32).encode(out);
        }

        fn decode(bytes: &[u8]) -> Result<Self, BytesError> {
            if u32::decode(bytes)? == Self::Neutral as u32 {
                return Ok(Self::Neutral);
            }
            Ok(match ToneMap::decode(bytes)? {
                ToneMap::Filmic => Self::Filmic,
                ToneMap::Linear => Self::Linear,
            })
        }
    }

    impl VertexType for self::ToneMap {
        const FORMAT: VertexFormat = ToneMap::FORMAT;
        const __CONSTANTS: Option<&'static Type> = ToneMap::__CONSTANTS;

        fn encode_attribute(&self, out: &mut [u8]) {
            self.encode(out);
        }
    }

    impl Record for self::ToneMap {
        const DEFINITION: Definition = ToneMap::DEFINITION;
    }
};

/// The light from all around. Colours are linear.
#[derive(Clone, Copy, Debug, PartialEq, GpuStruct)]
pub struct Sky {
    /// Straight up.
    pub zenith: Vec3,
    /// At eye level.
    pub horizon: Vec3,
    /// Straight down.
    pub ground: Vec3,
    /// How thick the air is: it lets `exp(-haze * metres)` of a surface's light through.
    pub haze: f32,
}

impl Sky {
    /// The same light from every side, and clear air.
    pub const fn flat(color: Vec3) -> Self {
        Self { zenith: color, horizon: color, ground: color, haze: 0.0 }
    }
}

impl Default for Sky {
    /// A clear day.
    fn default() -> Self {
        Self {
            zenith: Vec3::new(0.12, 0.24, 0.5),
            horizon: Vec3::new(0.5, 0.58, 0.66),
            ground: Vec3::new(0.1, 0.09, 0.07),
            haze: 0.0,
        }
    }
}

/// A layer of the sun's shadow map. Their visibilities multiply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, GpuStruct)]
pub enum ShadowLayer {
    /// Casters that stay put. It need be drawn again only when they or its matrix change.
    Still,
    /// Casters that move.
    Moving,
}

/// The orthographic view through which a layer of a shadow map is drawn and read.
#[derive(Clone, Copy, Debug, Default, PartialEq, GpuStruct)]
#[non_exhaustive]
pub struct ShadowView {
    /// The light matrix.
    pub clip_from_world: Mat4,
    /// The metres across the map.
    pub width: f32,
    /// The metres across a texel.
    pub texel_size: f32,
    /// The metres from depth 0 to depth 1.
    pub depth_span: f32,
}

/// The uniform of a lit pass.
#[derive(Clone, Copy, Debug, Default, GpuStruct)]
#[gpu(uniform)]
#[non_exhaustive]
pub struct View {
    /// The camera's projection times its view matrix.
    pub clip_from_world: Mat4,
    /// From `(x, y, 1)` in clip space to the direction that is seen there.
    pub ray_from_clip: Mat3,
    /// The eye is in the direction `xyz - position * w`, with any projection.
    pub toward_eye: Vec4,
    /// Where the camera is.
    pub eye: Vec3,
    /// The seconds that clips play by.
    pub time: f32,
    /// The unit vector towards the sun.
    pub to_sun: Vec3,
    /// Multiplies the light before tone mapping.
    pub exposure: f32,
    /// What a white, matt surface that faces the sun reflects.
    pub sun_color: Vec3,
    /// The curve of the tone mapping.
    pub tone_map: ToneMap,
    /// The ambient light and the haze.
    pub sky: Sky,
    /// The view of the still layer, and of both without `MOVING_SUN`.
    pub still_shadow: ShadowView,
    /// The view of the moving layer under `MOVING_SUN`.
    pub moving_shadow: ShadowView,
    /// The froxels.
    pub clusters: Clusters,
    /// The light volume.
    pub volume: Volume,
    /// The metres by which a caster must be nearer the sun than what it shadows.
    pub shadow_bias: f32,
}

/// The uniform of a shadow pass.
#[derive(Clone, Copy, Debug, Default, GpuStruct)]
#[gpu(uniform)]
pub struct Caster {
    /// The light matrix.
    pub clip_from_world: Mat4,
    /// The seconds that clips play by.
    pub time: f32,
}
