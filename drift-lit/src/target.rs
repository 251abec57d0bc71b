//! The formats of a pass that objects are drawn in.

use drift_runtime::wgpu::TextureFormat;

/// The format of light that has not been tone mapped.
pub const HDR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// The format of shadow maps.
pub const SHADOW_FORMAT: TextureFormat = TextureFormat::Depth32Float;

/// The attachments of a pass: one colour target and a depth buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TargetFormats {
    /// Of the colour target.
    pub color: TextureFormat,
    /// Of the depth buffer. The default is `Depth32Float`.
    pub depth: TextureFormat,
    /// The samples in a pixel: 1, or 4 for MSAA.
    pub samples: u32,
    /// Whether the camera's depth is 0 at the far plane rather than 1.
    pub reversed_depth: bool,
}

impl TargetFormats {
    /// Half floats, with no MSAA.
    pub const HDR: Self = Self::new(HDR_FORMAT);

    /// This colour format, with no MSAA.
    pub const fn new(color: TextureFormat) -> Self {
        Self { color, depth: TextureFormat::Depth32Float, samples: 1, reversed_depth: false }
    }

    setters!(with_depth => depth: TextureFormat, with_samples => samples: u32);
    setters!(with_reversed_depth => reversed_depth: bool);

    /// What to clear the depth buffer to.
    pub const fn far_depth(&self) -> f32 {
        if self.reversed_depth { 0.0 } else { 1.0 }
    }

    /// Whether skin can be blurred in such a target, and glass be given a backdrop.
    pub(crate) fn has_half_floats(&self) -> bool {
        self.color == HDR_FORMAT
    }
}
