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
use std::collections::HashMap;

/// No PNG or JPEG has more: a pixel takes a bit at least, and deflate shrinks those 1,032 times at most.
const PIXELS_PER_BYTE: u64 = 8 * 1032;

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
}

impl<'a> Pictures<'a> {
    pub fn new(context: &'a Context, file: &'a File<'a>) -> Self {
        Self { context, file, maps: HashMap::new() }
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
        let (size, slices) = (picture.dimensions().into(), &[picture.as_raw().as_chunks().0]);
        let map = within(what, self.context.create_map(&MapDescriptor { encoding, size, slices }))?;
        Ok(self.maps.entry(source).or_insert(map).clone())
    }

    fn pack(
        &self,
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

    fn decode(&self, index: Index<Image>) -> Result<RgbaImage, Error> {
        let what = &format!("images[{index}]");
        let bytes = match item(what, &self.file.root.images, index)? {
            Image { buffer_view: Some(view), .. } => {
                Cow::from(self.file.view(format_args!("{what}.bufferView"), *view)?.0)
            }
            Image { uri: Some(uri), .. } => self.file.fetch(what, uri)?.into(),
            _ => return Err(check::invalid(what, "has neither a `uri` nor a `bufferView`")),
        };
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
