//! Maps from KTX2 files.

use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::map_levels::MapLevels;
use drift_runtime::wgpu::{self, AstcBlock, AstcChannel, TextureFormat};
use ktx2::{Format, SupercompressionScheme};
use std::borrow::Cow;
use std::io::Read;

impl Context {
    /// Makes a map from the bytes of a KTX2 file, with the slices and mip levels that it has.
    ///
    /// It may hold BC, ETC2, ASTC or plain RGBA, as it is or packed with Zstandard. Basis Universal
    /// is refused, since it has to be transcoded first.
    pub fn create_ktx2_map(&self, file: &[u8]) -> Result<wgpu::Texture, Error> {
        let refuse = |cause: std::fmt::Arguments<'_>| check::invalid("file", cause);
        let reader = ktx2::Reader::new(file)
            .map_err(|error| refuse(format_args!("is no whole KTX2 file: {error}")))?;
        let header = reader.header();
        let is_flat = header.face_count == 1 && header.pixel_depth <= 1;
        check::that(is_flat, "file", "holds a cube or a volume, and a map is flat")?;
        let stored = header.format.ok_or_else(|| {
            refuse(format_args!("holds Basis Universal: transcode it to BC, ETC2 or ASTC first"))
        })?;
        let format = format_of(stored)
            .ok_or_else(|| refuse(format_args!("holds {stored:?}, which no map can")))?;
        let size = [header.pixel_width, header.pixel_height.max(1)];
        let map = MapLevels::new(format, size, &[]).with_slices(header.layer_count.max(1));
        map.describe(self, reader.levels().len())?;

        let unpack = |(at, level): (usize, ktx2::Level<'_>)| -> Result<Vec<u8>, Error> {
            let damaged = |error: &dyn std::fmt::Display| {
                refuse(format_args!("has a level {at} that cannot be unpacked: {error}"))
            };
            let decoder = ruzstd::decoding::StreamingDecoder::new(level.data);
            // The bytes grow as they are unpacked, and one too many is enough to refuse them.
            let mut decoder = decoder.map_err(|error| damaged(&error))?.take(map.level_len(at) + 1);
            let mut bytes = Vec::new();
            decoder.read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
            Ok(bytes)
        };
        let levels =
            reader.levels().enumerate().map(|level| match header.supercompression_scheme {
                None => Ok(Cow::from(level.1.data)),
                Some(SupercompressionScheme::Zstandard) => unpack(level).map(Cow::from),
                Some(other) => Err(refuse(format_args!("is packed with {other:?}, not Zstandard"))),
            });
        let levels = levels.collect::<Result<Vec<_>, Error>>()?;
        let levels = Vec::from_iter(levels.iter().map(AsRef::as_ref));
        self.create_map_from_levels(&MapLevels { levels: &levels, ..map })
    }
}

fn format_of(stored: Format) -> Option<TextureFormat> {
    use TextureFormat::*;

    Some(match stored {
        Format::R8_UNORM => R8Unorm,
        Format::R8G8_UNORM => Rg8Unorm,
        Format::R8G8B8A8_UNORM => Rgba8Unorm,
        Format::R8G8B8A8_SRGB => Rgba8UnormSrgb,
        Format::B8G8R8A8_UNORM => Bgra8Unorm,
        Format::B8G8R8A8_SRGB => Bgra8UnormSrgb,
        Format::R16G16B16A16_SFLOAT => Rgba16Float,
        Format::B10G11R11_UFLOAT_PACK32 => Rg11b10Ufloat,
        Format::E5B9G9R9_UFLOAT_PACK32 => Rgb9e5Ufloat,
        Format::BC1_RGB_UNORM_BLOCK | Format::BC1_RGBA_UNORM_BLOCK => Bc1RgbaUnorm,
        Format::BC1_RGB_SRGB_BLOCK | Format::BC1_RGBA_SRGB_BLOCK => Bc1RgbaUnormSrgb,
        Format::BC2_UNORM_BLOCK => Bc2RgbaUnorm,
        Format::BC2_SRGB_BLOCK => Bc2RgbaUnormSrgb,
        Format::BC3_UNORM_BLOCK => Bc3RgbaUnorm,
        Format::BC3_SRGB_BLOCK => Bc3RgbaUnormSrgb,
        Format::BC4_UNORM_BLOCK => Bc4RUnorm,
        Format::BC5_UNORM_BLOCK => Bc5RgUnorm,
        Format::BC6H_UFLOAT_BLOCK => Bc6hRgbUfloat,
        Format::BC6H_SFLOAT_BLOCK => Bc6hRgbFloat,
        Format::BC7_UNORM_BLOCK => Bc7RgbaUnorm,
        Format::BC7_SRGB_BLOCK => Bc7RgbaUnormSrgb,
        Format::ETC2_R8G8B8_UNORM_BLOCK => Etc2Rgb8Unorm,
        Format::ETC2_R8G8B8_SRGB_BLOCK => Etc2Rgb8UnormSrgb,
        Format::ETC2_R8G8B8A1_UNORM_BLOCK => Etc2Rgb8A1Unorm,
        Format::ETC2_R8G8B8A1_SRGB_BLOCK => Etc2Rgb8A1UnormSrgb,
        Format::ETC2_R8G8B8A8_UNORM_BLOCK => Etc2Rgba8Unorm,
        Format::ETC2_R8G8B8A8_SRGB_BLOCK => Etc2Rgba8UnormSrgb,
        Format::EAC_R11_UNORM_BLOCK => EacR11Unorm,
        Format::EAC_R11G11_UNORM_BLOCK => EacRg11Unorm,
        _ => return astc_of(stored),
    })
}

/// Vulkan numbers the ASTC formats by block size, each as linear and then as sRGB.
fn astc_of(stored: Format) -> Option<TextureFormat> {
    use AstcBlock::*;

    let blocks = [
        B4x4, B5x4, B5x5, B6x5, B6x6, B8x5, B8x6, B8x8, B10x5, B10x6, B10x8, B10x10, B12x10, B12x12,
    ];
    let index = stored.value().checked_sub(Format::ASTC_4x4_UNORM_BLOCK.value())? as usize;
    let channel = [AstcChannel::Unorm, AstcChannel::UnormSrgb][index % 2];
    Some(TextureFormat::Astc { block: *blocks.get(index / 2)?, channel })
}
