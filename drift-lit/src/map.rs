//! Texture arrays for materials, from pixels.

use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::map_levels::MapLevels;
use drift_runtime::wgpu::{self, TextureFormat};
use drift_types::glam::Vec4;

/// What the bytes of a map stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// Colours, as in albedo and emissive maps. Alpha is linear.
    Srgb,
    /// Numbers, as in normal maps, ORM maps and masks.
    Linear,
}

/// The pixels of a map, for [`Context::create_map`].
#[derive(Clone, Copy, Debug)]
pub struct MapDescriptor<'a> {
    /// What the bytes stand for.
    pub encoding: Encoding,
    /// The width and the height of each slice.
    pub size: [u32; 2],
    /// RGBA pixels, row by row from the top, for each layer of the material.
    pub slices: &'a [&'a [[u8; 4]]],
}

impl Context {
    /// Makes a texture array with all of its mip levels, for a [`Material`](crate::Material).
    pub fn create_map(&self, map: &MapDescriptor<'_>) -> Result<wgpu::Texture, Error> {
        map.with_levels(self, u32::MAX, |levels| self.create_map_from_levels(levels))
    }

    /// Replaces the pixels of a map, for every material that has it, and makes its mip levels again.
    /// The encoding, the size and the number of slices must be the map's own.
    pub fn replace_map(
        &self,
        texture: &wgpu::Texture,
        map: &MapDescriptor<'_>,
    ) -> Result<(), Error> {
        let count = texture.mip_level_count();
        map.with_levels(self, count, |levels| self.replace_map_levels(texture, levels))
    }

    /// A view of a user's map, which has at least `slices`, or else `neutral`.
    pub(crate) fn map_view(
        &self,
        what: &str,
        map: Option<&wgpu::Texture>,
        slices: usize,
        neutral: &wgpu::TextureView,
    ) -> Result<wgpu::TextureView, Error> {
        let Some(map) = map else { return Ok(neutral.clone()) };
        let is_flat = map.dimension() == wgpu::TextureDimension::D2 && map.sample_count() == 1;
        check::that(is_flat, what, "must be a 2D texture with one sample")?;
        let fault = drift_runtime::version::array_fault(self.gpu.device(), map);
        check::that(fault.is_none(), what, fault.unwrap_or_default())?;
        let given = map.depth_or_array_layers() as usize;
        let cause = format_args!("has {given} of the {slices} slices that the layers need");
        check::that(given >= slices, what, cause)?;
        self.gpu.view_as(what, map, wgpu::TextureViewDimension::D2Array)
    }
}

impl MapDescriptor<'_> {
    /// Makes up to `most` mip levels, and hands them to `upload`.
    fn with_levels<T>(
        &self,
        context: &Context,
        most: u32,
        upload: impl FnOnce(&MapLevels<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let [width, height] = self.size.map(|side| side as usize);
        let format = match self.encoding {
            Encoding::Srgb => TextureFormat::Rgba8UnormSrgb,
            Encoding::Linear => TextureFormat::Rgba8Unorm,
        };
        let map = context.gpu.describe_map("map", format, [width, height, self.slices.len()])?;
        let mut levels = vec![Vec::new(); map.size.max_mips(map.dimension).min(most) as usize];
        for (index, slice) in self.slices.iter().enumerate() {
            let reason = format_args!("the map is {width} by {height}");
            check::len(format_args!("map.slices[{index}]"), slice.len(), width * height, reason)?;
            levels[0].extend(slice.as_flattened());
            let pixels = slice.iter().map(|&pixel| self.encoding.decode(pixel)).collect();
            let mut level = Level { width, height, pixels };
            for bytes in &mut levels[1..] {
                level = level.halved();
                bytes.extend(level.pixels.iter().flat_map(|&pixel| self.encoding.encode(pixel)));
            }
        }
        let levels = Vec::from_iter(levels.iter().map(Vec::as_slice));
        upload(&MapLevels::new(format, self.size, &levels).with_slices(self.slices.len() as u32))
    }
}

/// A mip level, in linear values.
struct Level {
    width: usize,
    height: usize,
    pixels: Vec<Vec4>,
}

impl Level {
    /// Each pixel is the mean of those that it covers, three to a side at the end of an odd one.
    fn halved(&self) -> Self {
        let (width, height) = ((self.width / 2).max(1), (self.height / 2).max(1));
        let covered = |at: usize, to: usize, from: usize| at * from / to..(at + 1) * from / to;
        let mean = |index: usize| {
            let columns = covered(index % width, width, self.width);
            let rows = covered(index / width, height, self.height);
            let count = (columns.len() * rows.len()) as f32;
            rows.flat_map(|row| &self.pixels[row * self.width..][columns.clone()]).sum::<Vec4>()
                / count
        };
        Self { width, height, pixels: (0..width * height).map(mean).collect() }
    }
}

impl Encoding {
    fn decode(self, pixel: [u8; 4]) -> Vec4 {
        let to_linear =
            |c: f32| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
        self.convert(Vec4::from_array(pixel.map(f32::from)) / 255.0, to_linear)
    }

    fn encode(self, pixel: Vec4) -> [u8; 4] {
        let to_srgb =
            |c: f32| if c <= 0.003_130_8 { c * 12.92 } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 };
        (self.convert(pixel, to_srgb) * 255.0).round().to_array().map(|channel| channel as u8)
    }

    fn convert(self, pixel: Vec4, curve: impl Fn(f32) -> f32) -> Vec4 {
        match self {
            Self::Srgb => pixel.truncate().map(curve).extend(pixel.w),
            Self::Linear => pixel,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mip_levels_average_light_and_lose_no_pixel_of_an_odd_side() {
        let mean = |encoding: Encoding, row: &[[u8; 4]]| {
            let pixels = row.iter().map(|&pixel| encoding.decode(pixel)).collect();
            encoding.encode(Level { width: row.len(), height: 1, pixels }.halved().pixels[0])
        };
        assert_eq!(mean(Encoding::Srgb, &[[0; 4], [255; 4]]), [188, 188, 188, 128]);
        assert_eq!(mean(Encoding::Linear, &[[0; 4], [0; 4], [255; 4]]), [85; 4]);
    }
}
