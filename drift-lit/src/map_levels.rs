//! Maps whose mip levels are given as they are stored, which is how compressed ones come.

use crate::check;
use crate::context::Context;
use crate::error::Error;
use drift_runtime::wgpu::{self, TextureFormat};

/// The blocks or texels of a map, for [`Context::create_map_from_levels`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MapLevels<'a> {
    /// Any colour format that the device can filter. BC, ETC2 and ASTC need their device features.
    pub format: TextureFormat,
    /// The width and the height of the first level, which are whole blocks.
    pub size: [u32; 2],
    /// One for each layer of the material. The default is 1.
    pub slices: u32,
    /// One or more mip levels, largest first. Each holds every slice in turn, row by row from the top.
    pub levels: &'a [&'a [u8]],
}

impl<'a> MapLevels<'a> {
    /// With one slice.
    pub const fn new(format: TextureFormat, size: [u32; 2], levels: &'a [&'a [u8]]) -> Self {
        Self { format, size, slices: 1, levels }
    }

    setters!(with_slices => slices: u32);

    /// The bytes that the level at `index` must have.
    pub fn level_len(&self, index: usize) -> u64 {
        let (across, down) = self.format.block_dimensions();
        let shift = u32::try_from(index).unwrap_or(u32::MAX);
        let [width, height] = self.size.map(|side| side.unbounded_shr(shift).max(1));
        let block = self.format.block_copy_size(None).unwrap_or(0);
        let factors = [width.div_ceil(across), height.div_ceil(down), self.slices, block];
        factors.into_iter().map(u64::from).fold(1, u64::saturating_mul)
    }

    /// Checks all but its levels' bytes, for a map with `level_count` levels.
    pub(crate) fn describe(
        &self,
        context: &Context,
        level_count: usize,
    ) -> Result<wgpu::TextureDescriptor<'static>, Error> {
        let (format, [width, height]) = (self.format, self.size);
        let features = context.gpu.device().features();
        let missing = format.required_features() - features;
        let cause = format_args!("is {format:?}, which needs the device feature {missing}");
        check::that(missing.is_empty(), "map.format", cause)?;
        let filterable = Some(wgpu::TextureSampleType::Float { filterable: true });
        let is_colour = format.sample_type(None, Some(features)) == filterable;
        let cause = format_args!("is {format:?}, which is no colour that can be filtered");
        check::that(is_colour, "map.format", cause)?;

        let extent = [width, height, self.slices].map(|side| side as usize);
        let mut descriptor = context.gpu.describe_map("map", format, extent)?;
        let (across, down) = format.block_dimensions();
        let is_whole = width.is_multiple_of(across) && height.is_multiple_of(down);
        let cause = format_args!("is {width} by {height}, and a block is {across} by {down}");
        check::that(is_whole, "map.size", cause)?;
        let most = descriptor.size.max_mips(descriptor.dimension) as usize;
        check::within("map.levels.len()", level_count, 1..=most)?;
        descriptor.mip_level_count = level_count as u32;
        Ok(descriptor)
    }

    fn check(&self, context: &Context) -> Result<wgpu::TextureDescriptor<'static>, Error> {
        let descriptor = self.describe(context, self.levels.len())?;
        let Self { format, size: [width, height], slices, .. } = self;
        for (at, level) in self.levels.iter().enumerate() {
            let expected = usize::try_from(self.level_len(at)).unwrap_or(usize::MAX);
            let reason = format_args!("the map is {width} by {height} by {slices}, in {format:?}");
            check::len(format_args!("map.levels[{at}]"), level.len(), expected, reason)?;
        }
        Ok(descriptor)
    }

    fn write(&self, context: &Context, texture: &wgpu::Texture) -> Result<(), Error> {
        let ([width, height], (across, down)) = (self.size, self.format.block_dimensions());
        let whole = wgpu::Extent3d { width, height, depth_or_array_layers: self.slices };
        context.gpu.guard("map", || {
            for (mip_level, bytes) in (0..).zip(self.levels) {
                let size = whole.mip_level_size(mip_level, texture.dimension());
                let size = size.physical_size(self.format);
                let block = self.format.block_copy_size(None);
                let layout = wgpu::TexelCopyBufferLayout {
                    offset: 0,
                    bytes_per_row: block.map(|block| size.width / across * block),
                    rows_per_image: Some(size.height / down),
                };
                let to = wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() };
                context.queue().write_texture(to, bytes, layout, size);
            }
        })
    }
}

impl Context {
    /// Makes a map from the mip levels that are given, and makes no more. All is checked first.
    pub fn create_map_from_levels(&self, map: &MapLevels<'_>) -> Result<wgpu::Texture, Error> {
        let texture = self.gpu.empty_texture(&map.check(self)?)?;
        map.write(self, &texture).map(|()| texture)
    }

    /// Replaces all that a map holds, for every material that has it. The format, the size and the
    /// numbers of slices and levels must be the map's own.
    pub fn replace_map_levels(
        &self,
        texture: &wgpu::Texture,
        map: &MapLevels<'_>,
    ) -> Result<(), Error> {
        let given = map.check(self)?;
        let shape = |format, size: wgpu::Extent3d, levels| {
            let wgpu::Extent3d { width, height, depth_or_array_layers: slices } = size;
            format!("{width} by {height} by {slices}, in {format:?}, with {levels} levels")
        };
        let given = shape(given.format, given.size, given.mip_level_count);
        let own = shape(texture.format(), texture.size(), texture.mip_level_count());
        check::that(given == own, "map", format_args!("is {given}, and the texture is {own}"))?;
        map.write(self, texture)
    }
}
