//! Point lights baked into bricks, for shading far from the eye.

use super::occlusion::Occluder;
use super::point;
use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::records::{PointLight, Volume};
use drift_runtime::wgpu::{self, TextureFormat, TextureViewDimension};
use drift_types::f16;
use drift_types::glam::{UVec3, Vec3};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// The samples along a brick's side. The first and the last lie on its cell's faces.
const BRICK_SIDE: u32 = 4;
/// These keep a volume within 64 MiB of cells and 192 MiB of bricks.
const MOST_CELLS: f32 = 16_777_216.0;
const MOST_BRICKS: usize = 1 << 18;
/// What a light that is hidden still counts for in a sample's direction.
const FAINTEST_SHARE: f32 = 1e-4;
const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);

/// Describes a [`LightVolume`].
#[derive(Clone, Debug)]
pub struct LightVolumeDescriptor<'a> {
    /// The lights. The volume keeps them and lights with them: do not put them in the frame too.
    pub lights: &'a [PointLight],
    /// The metres between samples.
    pub spacing: f32,
    /// The metres from the eye over which the baked light takes over from the exact lights.
    pub fade: Range<f32>,
}

/// Point lights that stay put: exact near the eye, and baked beyond that, where any number of them
/// cost three texture reads. Clones are cheap.
#[derive(Clone, Debug)]
pub struct LightVolume {
    pub(crate) record: Volume,
    pub(crate) lights: Arc<[PointLight]>,
    pub(crate) cells: wgpu::TextureView,
    pub(crate) colors: wgpu::TextureView,
    pub(crate) directions: wgpu::TextureView,
}

impl LightVolume {
    /// Bakes a brick wherever a light reaches. Samples for which `is_solid` is true are left out of
    /// the filtering. It bakes no shadows.
    pub fn bake(
        context: &Context,
        volume: &LightVolumeDescriptor<'_>,
        mut is_solid: impl FnMut(Vec3) -> bool,
    ) -> Result<Self, Error> {
        Self::bake_with(context, volume, |lights, position| {
            (!is_solid(position)).then(|| gather(lights, position, |_| Ok(1.0))).transpose()
        })
    }

    /// As [`Self::bake`], with soft shadows. `distance` gives the metres from a point to the nearest
    /// solid, and is negative inside one, where samples are left out. NaN is an error.
    ///
    /// A light D metres away is scaled by the least `saturate(distance * D / (source_radius * t))` on
    /// the way to it, t metres out, so keep lights `source_radius` clear of the solids. A march takes
    /// 1,024 steps at most. The exact lights near the eye stay unshadowed.
    pub fn bake_occluded(
        context: &Context,
        volume: &LightVolumeDescriptor<'_>,
        source_radius: f32,
        distance: impl FnMut(Vec3) -> f32,
    ) -> Result<Self, Error> {
        check::not_negative("source_radius", [source_radius])?;
        // The sign of -0 would turn every quotient negative.
        let mut occluder = Occluder { distance, source_radius: source_radius.abs() };
        Self::bake_with(context, volume, |lights, position| {
            let is_valid = occluder.distance_at(position)? >= 0.0;
            let visibility = |light| occluder.visibility(position, light);
            is_valid.then(|| gather(lights, position, visibility)).transpose()
        })
    }

    /// `texels_at` gives a sample from the lights that reach its cell, or `None` if it is invalid.
    fn bake_with(
        context: &Context,
        volume: &LightVolumeDescriptor<'_>,
        mut texels_at: impl FnMut(&[&PointLight], Vec3) -> Result<Option<Texels>, Error>,
    ) -> Result<Self, Error> {
        check::that(!volume.lights.is_empty(), "volume.lights", "is empty")?;
        point::check_all("volume.lights", volume.lights)?;
        check::positive("volume.spacing", volume.spacing)?;
        check::distances("volume.fade", &volume.fade)?;
        let grid = Grid::around(volume, context.gpu.device().limits().max_texture_dimension_3d)?;
        let bricks = grid.lights_by_cell(volume.lights)?;

        let side = (1..).find(|side: &u32| side.pow(3) as usize >= bricks.len()).unwrap_or(1);
        let atlas = UVec3::new(side, side, (bricks.len() as u32).div_ceil(side * side));
        let mut cells = Image::<4>::new(grid.cells);
        let (mut colors, mut directions) =
            (Image::<8>::new(atlas * BRICK_SIDE), Image::<4>::new(atlas * BRICK_SIDE));
        for ((&cell, lights), brick) in bricks.iter().zip(points(UVec3::ZERO, atlas)) {
            let cell = UVec3::from_array(cell);
            cells.set(cell, brick.extend(1).to_array().map(|part| part as u8));
            for sample in points(UVec3::ZERO, UVec3::splat(BRICK_SIDE)) {
                let position =
                    grid.origin + (cell * (BRICK_SIDE - 1) + sample).as_vec3() * volume.spacing;
                if let Some((color, direction)) = texels_at(lights, position)? {
                    colors.set(brick * BRICK_SIDE + sample, color);
                    directions.set(brick * BRICK_SIDE + sample, direction);
                }
            }
        }
        let Range { start: fade_start, end: fade_end } = volume.fade;
        Ok(Self {
            record: Volume { origin: grid.origin, cell_size: grid.cell_size, fade_start, fade_end },
            lights: volume.lights.into(),
            cells: cells.upload(context, TextureFormat::Rgba8Uint)?,
            colors: colors.upload(context, TextureFormat::Rgba16Float)?,
            directions: directions.upload(context, TextureFormat::Rgba8Snorm)?,
        })
    }

    /// Its place and its fade, for `drift_lit::light_volume` in a shader of your own.
    pub fn record(&self) -> Volume {
        self.record
    }

    /// Each cell's brick, likewise.
    pub fn cells(&self) -> &wgpu::TextureView {
        &self.cells
    }

    /// The bricks' colours, likewise.
    pub fn colors(&self) -> &wgpu::TextureView {
        &self.colors
    }

    /// The bricks' directions, likewise.
    pub fn directions(&self) -> &wgpu::TextureView {
        &self.directions
    }
}

/// Those of one valid sample: the summed colour, and the direction weighted by brightness.
type Texels = ([u8; 8], [u8; 4]);

/// `visibility` gives the share that arrives of a light, from its position.
fn gather(
    lights: &[&PointLight],
    position: Vec3,
    mut visibility: impl FnMut(Vec3) -> Result<f32, Error>,
) -> Result<Texels, Error> {
    let [mut color, mut aimed, mut direction] = [Vec3::ZERO; 3];
    for light in lights {
        let open = light.color_at(position);
        let share = if open == Vec3::ZERO { 1.0 } else { visibility(light.position)? };
        color += open * share;
        // Filtering towards no direction would read as light from all sides, so a shadow keeps one.
        let arriving = open * share.max(FAINTEST_SHARE);
        aimed += arriving;
        direction += arriving.dot(LUMINANCE) * (light.position - position).normalize_or_zero();
    }
    let direction = (direction / aimed.dot(LUMINANCE).max(f32::MIN_POSITIVE)).extend(0.0);
    let halves = color.extend(1.0).to_array().map(|channel| f16::from_f32(channel).min(f16::MAX));
    let direction = drift_types::Snorm::<[i8; 4]>::from(direction.to_array());
    Ok((drift_types::bytemuck::cast(halves), direction.0.map(i8::cast_unsigned)))
}

/// The cells that hold all that the lights reach.
struct Grid {
    origin: Vec3,
    cell_size: f32,
    cells: UVec3,
}

impl Grid {
    fn around(volume: &LightVolumeDescriptor<'_>, longest_side: u32) -> Result<Self, Error> {
        let lights = volume.lights.iter();
        let origin =
            lights.clone().map(|light| light.position - light.range).fold(Vec3::MAX, Vec3::min);
        let end = lights.map(|light| light.position + light.range).fold(Vec3::MIN, Vec3::max);
        let cell_size = volume.spacing * (BRICK_SIDE - 1) as f32;
        let cells = ((end - origin) / cell_size).ceil().max(Vec3::ONE);
        let fits =
            cells.max_element() <= longest_side as f32 && cells.element_product() <= MOST_CELLS;
        let cause = format_args!(
            "is too fine: the lights span {cells} cells, and there may be {longest_side} to a side and {MOST_CELLS} in all"
        );
        check::that(fits, "volume.spacing", cause)?;
        Ok(Self { origin, cell_size, cells: cells.as_uvec3() })
    }

    fn lights_by_cell<'a>(
        &self,
        lights: &'a [PointLight],
    ) -> Result<BTreeMap<[u32; 3], Vec<&'a PointLight>>, Error> {
        let cell_at = |position: Vec3| {
            ((position - self.origin) / self.cell_size).as_uvec3().min(self.cells - 1)
        };
        let mut cells = BTreeMap::<_, Vec<_>>::new();
        for light in lights {
            for cell in points(
                cell_at(light.position - light.range),
                cell_at(light.position + light.range) + 1,
            ) {
                let low = self.origin + cell.as_vec3() * self.cell_size;
                if light.gap_to(light.position.clamp(low, low + self.cell_size)) <= 0.0 {
                    cells.entry(cell.to_array()).or_default().push(light);
                    let cause =
                        format_args!("is too fine: the lights need more than {MOST_BRICKS} bricks");
                    check::that(cells.len() <= MOST_BRICKS, "volume.spacing", cause)?;
                }
            }
        }
        Ok(cells)
    }
}

/// The points from `start` up to `end`, with x changing fastest.
fn points(start: UVec3, end: UVec3) -> impl Iterator<Item = UVec3> {
    let row = move |y, z| (start.x..end.x).map(move |x| UVec3::new(x, y, z));
    (start.z..end.z).flat_map(move |z| (start.y..end.y).flat_map(move |y| row(y, z)))
}

/// A 3D texture on the host, with texels of `N` bytes that start as zeroes.
struct Image<const N: usize> {
    size: UVec3,
    texels: Vec<[u8; N]>,
}

impl<const N: usize> Image<N> {
    fn new(size: UVec3) -> Self {
        Self { size, texels: vec![[0; N]; size.element_product() as usize] }
    }

    fn set(&mut self, at: UVec3, texel: [u8; N]) {
        self.texels[((at.z * self.size.y + at.y) * self.size.x + at.x) as usize] = texel;
    }

    fn upload(&self, context: &Context, format: TextureFormat) -> Result<wgpu::TextureView, Error> {
        let size = self.size.to_array().map(|side| side as usize);
        context.gpu.texture_view(
            "volume",
            format,
            TextureViewDimension::D3,
            size,
            self.texels.as_flattened(),
        )
    }
}
