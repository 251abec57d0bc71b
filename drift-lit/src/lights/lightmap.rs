//! Pages of baked light.

use crate::check;
use crate::context::Context;
use crate::error::Error;
use drift_runtime::wgpu::{self, TextureFormat, TextureViewDimension};
use drift_types::Snorm;
use drift_types::glam::Vec3;

/// The light that was baked at one place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LightmapTexel {
    /// What a white, matt surface with the mesh's normal reflects. It is kept up to 65,408.
    pub irradiance: Vec3,
    /// Towards the light, in the world: of unit length if it all comes from there, and zero if it
    /// comes from all around.
    pub direction: Vec3,
}

/// A page of baked light on the device, which any number of materials may share. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Lightmap {
    pub(crate) irradiance: wgpu::TextureView,
    pub(crate) directions: wgpu::TextureView,
}

impl Lightmap {
    /// Checks and uploads a page of `size[0]` by `size[1]` texels, row by row from the top.
    pub fn new(context: &Context, size: [u32; 2], texels: &[LightmapTexel]) -> Result<Self, Error> {
        let [width, height] = size.map(|side| side as usize);
        let reason = format_args!("the page is {width} by {height}");
        check::len("texels", texels.len(), width.saturating_mul(height), reason)?;
        let (mut irradiance, mut directions) = (Vec::new(), Vec::new());
        for (at, texel) in texels.iter().enumerate() {
            check::color(format_args!("texels[{at}].irradiance"), texel.irradiance)?;
            check::finite(format_args!("texels[{at}].direction"), texel.direction.to_array())?;
            irradiance.extend(rgb9e5(texel.irradiance).to_le_bytes());
            let direction = texel.direction.clamp_length_max(1.0).extend(0.0).to_array();
            directions.extend(Snorm::<[i8; 4]>::from(direction).0.map(i8::cast_unsigned));
        }
        let texture = |format, bytes: &[u8]| {
            context.gpu.texture_view(
                "lightmap",
                format,
                TextureViewDimension::D2,
                [width, height, 1],
                bytes,
            )
        };
        Ok(Self {
            irradiance: texture(TextureFormat::Rgb9e5Ufloat, &irradiance)?,
            directions: texture(TextureFormat::Rgba8Snorm, &directions)?,
        })
    }

    /// The irradiance, for `drift_lit::lightmap` in a shader of your own.
    pub fn irradiance(&self) -> &wgpu::TextureView {
        &self.irradiance
    }

    /// The directions, likewise.
    pub fn directions(&self) -> &wgpu::TextureView {
        &self.directions
    }
}

/// Three mantissas of 9 bits, and the least exponent under which they all fit.
fn rgb9e5(color: Vec3) -> u32 {
    const LARGEST_MANTISSA: f32 = 511.0;
    let mantissas = |exponent: u32| (color * 2f32.powi(24 - exponent as i32)).round();
    let exponent = (0..31)
        .find(|&exponent| mantissas(exponent).max_element() <= LARGEST_MANTISSA)
        .unwrap_or(31);
    let bits = mantissas(exponent).min(Vec3::splat(LARGEST_MANTISSA)).as_uvec3();
    bits.x | bits.y << 9 | bits.z << 18 | exponent << 27
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_exponents_round_and_saturate() {
        assert_eq!(rgb9e5(Vec3::ZERO), 0);
        assert_eq!(rgb9e5(Vec3::new(1.0, 0.5, 0.0)), 16 << 27 | 128 << 9 | 256);
        assert_eq!(rgb9e5(Vec3::new(0.9999, 0.0, 0.0)), 16 << 27 | 256);
        assert_eq!(rgb9e5(Vec3::splat(1e30)), u32::MAX);
    }
}
