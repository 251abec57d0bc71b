//! Decodes a file's images, and makes maps of them.

use super::file::{File, item, within};
use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::map::{Encoding, MapDescriptor};
use drift_runtime::wgpu;
use gltf::json::{Image, Index};
use image::imageops::{FilterType, resize};
use image::{DynamicImage, ImageDecoder, ImageReader, Rgba, RgbaImage};
use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

/// No PNG or JPEG has more: a pixel takes a bit at least, and deflate shrinks those 1,032 times at most.
const PIXELS_PER_BYTE: u64 = 8 * 1032;

const JPEG_START: u8 = 0xd8;
const JPEG_SCAN: u8 = 0xda;
const JPEG_END: u8 = 0xd9;
/// Materials may pack one image in many ways. All the maps of a file get this many pixels for each byte of
/// its buffers and of its images, and this many more.
const MAP_PIXELS_PER_BYTE: u64 = 256;
const SPARE_PIXELS: u64 = 1 << 28;

/// What a map is made of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Source {
    Plain(Index<Image>, Encoding),
    /// Roughness and metalness, and an occlusion with the bits of its strength. It has one or both.
    Orm(Option<Index<Image>>, Option<(Index<Image>, u32)>),
}

pub(super) struct Pictures<'a> {
    context: &'a Context,
    file: &'a File<'a>,
    maps: HashMap<Source, wgpu::Texture>,
    /// How many more pixels its maps may have.
    allowance: u64,
    /// The URIs that have added to that.
    counted: HashSet<&'a str>,
}

impl<'a> Pictures<'a> {
    pub fn new(context: &'a Context, file: &'a File<'a>) -> Self {
        let held: u64 = file.root.buffers.iter().map(|buffer| buffer.byte_length.0).sum();
        let allowance = held * MAP_PIXELS_PER_BYTE + SPARE_PIXELS;
        Self { context, file, maps: HashMap::new(), allowance, counted: HashSet::new() }
    }

    /// `what` is the part of a material that wants it. Its images are in the file's list.
    pub fn map(&mut self, what: &str, source: Source) -> Result<wgpu::Texture, Error> {
        if let Some(map) = self.maps.get(&source) {
            return Ok(map.clone());
        }
        let (picture, encoding) = match source {
            Source::Plain(image, encoding) => (self.decode(image)?, encoding),
            Source::Orm(rough, occlusion) => (self.pack(rough, occlusion)?, Encoding::Linear),
        };
        let left = self.allowance.checked_sub(picture.len() as u64 / 4);
        let cause =
            "takes the file's maps past the pixels that a file of this size can account for";
        self.allowance = left.ok_or_else(|| check::invalid(what, cause))?;
        let (size, slices) = (picture.dimensions().into(), &[picture.as_raw().as_chunks().0]);
        let map = within(what, self.context.create_map(&MapDescriptor { encoding, size, slices }))?;
        Ok(self.maps.entry(source).or_insert(map).clone())
    }

    fn pack(
        &mut self,
        rough: Option<Index<Image>>,
        occlusion: Option<(Index<Image>, u32)>,
    ) -> Result<RgbaImage, Error> {
        let white = || Ok(RgbaImage::from_pixel(1, 1, Rgba([u8::MAX; 4])));
        let mut packed = rough.map_or_else(white, |image| self.decode(image))?;
        let (shade, strength) = match occlusion {
            Some((image, strength)) if Some(image) == rough => {
                (packed.clone(), f32::from_bits(strength))
            }
            Some((image, strength)) => (self.decode(image)?, f32::from_bits(strength)),
            None => (white()?, 0.0),
        };
        let (width, height) =
            (packed.width().max(shade.width()), packed.height().max(shade.height()));
        let fitted = |picture: RgbaImage| match picture.dimensions() {
            size if size == (width, height) => picture,
            (1, 1) => RgbaImage::from_pixel(width, height, picture[(0, 0)]),
            _ => resize(&picture, width, height, FilterType::Triangle),
        };
        packed = fitted(packed);
        for (pixel, shade) in packed.pixels_mut().zip(fitted(shade).pixels()) {
            pixel[0] = (255.0 + (f32::from(shade[0]) - 255.0) * strength).round() as u8;
        }
        Ok(packed)
    }

    fn decode(&mut self, index: Index<Image>) -> Result<RgbaImage, Error> {
        let what = &format!("images[{index}]");
        let bytes = match item(what, &self.file.root.images, index)? {
            Image { buffer_view: Some(view), .. } => {
                Cow::from(self.file.view(format_args!("{what}.bufferView"), *view)?.0)
            }
            Image { uri: Some(uri), .. } => {
                let bytes = self.file.fetch(what, uri)?;
                self.allowance +=
                    u64::from(self.counted.insert(uri)) * bytes.len() as u64 * MAP_PIXELS_PER_BYTE;
                bytes.into()
            }
            _ => return Err(check::invalid(what, "has neither a `uri` nor a `bufferView`")),
        };
        // The decoder fills the rest of a JPEG that is cut short with grey.
        let last = |marker: u8| bytes.windows(2).rposition(|pair| pair == [0xff, marker]);
        let is_cut = bytes.starts_with(&[0xff, JPEG_START]) && last(JPEG_END) <= last(JPEG_SCAN);
        check::that(!is_cut, what, "is a JPEG that is cut short")?;
        let unreadable = |error: image::ImageError| {
            check::invalid(what, format_args!("is not a whole PNG or JPEG: {error}"))
        };
        let reader = ImageReader::new(std::io::Cursor::new(&bytes)).with_guessed_format();
        let decoder =
            reader.map_err(Into::into).and_then(ImageReader::into_decoder).map_err(unreadable)?;
        let ((width, height), held) = (decoder.dimensions(), bytes.len() as u64);
        let most = self.context.gpu.device().limits().max_texture_dimension_2d;
        let cause = format_args!("is {width} by {height}, and the device allows {most} to a side");
        check::that(width.max(height) <= most, what, cause)?;
        let cause = format_args!("is said to be {width} by {height}, and has only {held} bytes");
        check::that(u64::from(width) * u64::from(height) <= held * PIXELS_PER_BYTE, what, cause)?;
        Ok(DynamicImage::from_decoder(decoder).map_err(unreadable)?.into_rgba8())
    }
}
