//! What a material has under the `pbr` shaders, besides its descriptor.

use crate::check;
use crate::error::Error;
use crate::records::{PbrMaterial, Placement};
use crate::substance::Substance;
use drift_runtime::wgpu;
use drift_types::glam::{Mat2, Vec2, Vec4};

/// What a material's alpha does, besides cutting the holes of its `cutoff`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AlphaMode {
    /// Nothing.
    #[default]
    Opaque,
    /// It hides that share of what is behind it. It tests depth, and writes none.
    Blend,
    /// As [`Self::Blend`], but that share of its light is added, and it hides nothing.
    Add,
    /// Under MSAA, the edges of its holes are smooth. It needs a `cutoff`.
    Coverage,
}

/// Scales the reflection of the sky or the environment. Direct light is untouched.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reflectivity {
    /// The share that is reflected, from 0 to 1. In an environment, the diffuse colour takes the rest.
    pub share: f32,
    /// Multiplies the radiance that is reflected. It is 0 or more.
    pub gain: f32,
}

impl Reflectivity {
    /// With this share and gain.
    pub const fn new(share: f32, gain: f32) -> Self {
        Self { share, gain }
    }

    pub(crate) fn record(self, what: &str) -> Result<Vec2, Error> {
        check::fraction(format_args!("{what}.share"), self.share)?;
        check::not_negative(format_args!("{what}.gain"), [self.gain])?;
        Ok(Vec2::new(self.share, self.gain))
    }
}

impl Default for Reflectivity {
    fn default() -> Self {
        Self::new(1.0, 1.0)
    }
}

/// Which of a mesh's UVs a map is read at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UvSet {
    /// That of its vertices.
    #[default]
    First,
    /// That of its [`VertexData`](crate::VertexData), or the first if it has none.
    Second,
}

/// Where a map is read. The UV is scaled, turned and offset, as in glTF's `KHR_texture_transform`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapPlacement {
    /// The UV that it starts from.
    pub uv_set: UvSet,
    /// Multiplies the UV first.
    pub scale: Vec2,
    /// The radians by which the UV then turns, from +u towards -v.
    pub rotation: f32,
    /// Added last.
    pub offset: Vec2,
}

impl Default for MapPlacement {
    fn default() -> Self {
        Self { uv_set: UvSet::First, scale: Vec2::ONE, rotation: 0.0, offset: Vec2::ZERO }
    }
}

impl MapPlacement {
    setters!(with_uv_set => uv_set: UvSet, with_scale => scale: Vec2);
    setters!(with_rotation => rotation: f32, with_offset => offset: Vec2);

    fn record(&self, what: &str) -> Result<Placement, Error> {
        check::finite(format_args!("options.{what}.scale"), self.scale.to_array())?;
        check::finite(format_args!("options.{what}.rotation"), [self.rotation])?;
        check::finite(format_args!("options.{what}.offset"), self.offset.to_array())?;
        Ok(Placement {
            axes: Vec4::from(Mat2::from_scale_angle(self.scale, -self.rotation).to_cols_array()),
            offset: self.offset,
            is_second_uv: self.uv_set == UvSet::Second,
        })
    }
}

/// How one of a material's maps is read.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct MapOptions<'a> {
    /// Where.
    pub placement: MapPlacement,
    /// With which wrap modes and filters. The default is the descriptor's `sampler`.
    pub sampler: Option<&'a wgpu::Sampler>,
}

impl<'a> MapOptions<'a> {
    setters!(with_placement => placement: MapPlacement);
    setters!(with_sampler => sampler: Option<&'a wgpu::Sampler>);
}

/// The rest of a material, for [`Material::with_options`](crate::Material::with_options). Only the
/// `pbr` shaders read it, and the default changes nothing.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MaterialOptions<'a> {
    /// Multiplies the albedo map's alpha. From 0 to 1.
    pub alpha: f32,
    /// What alpha does.
    pub alpha_mode: AlphaMode,
    /// Whether its albedo is written with no lighting.
    pub unlit: bool,
    /// Whether only the side from which a triangle is anticlockwise is drawn. Under a mirroring
    /// transform that is the other side. Both sides cast shadows, but only the front of glass tints one.
    pub one_sided: bool,
    /// Overrides the frame's.
    pub reflectivity: Option<Reflectivity>,
    /// Of the albedo map.
    pub albedo: MapOptions<'a>,
    /// Of the normal map.
    pub normal: MapOptions<'a>,
    /// Of the ORM map.
    pub orm: MapOptions<'a>,
    /// Of the emissive map.
    pub emissive: MapOptions<'a>,
    /// Where the ORM map's red is read, if not where its green and blue are.
    pub occlusion: Option<MapPlacement>,
    /// Glass, hair, skin or an eye.
    pub substance: Substance<'a>,
}

impl Default for MaterialOptions<'_> {
    fn default() -> Self {
        let map = MapOptions::default();
        Self {
            alpha: 1.0,
            alpha_mode: AlphaMode::Opaque,
            unlit: false,
            one_sided: false,
            reflectivity: None,
            albedo: map,
            normal: map,
            orm: map,
            emissive: map,
            occlusion: None,
            substance: Substance::Plain,
        }
    }
}

impl<'a> MaterialOptions<'a> {
    setters!(with_alpha => alpha: f32, with_alpha_mode => alpha_mode: AlphaMode);
    setters!(with_unlit => unlit: bool, with_one_sided => one_sided: bool);
    setters!(with_reflectivity => reflectivity: Option<Reflectivity>);
    setters!(with_albedo => albedo: MapOptions<'a>, with_normal => normal: MapOptions<'a>);
    setters!(with_orm => orm: MapOptions<'a>, with_emissive => emissive: MapOptions<'a>);
    setters!(with_occlusion => occlusion: Option<MapPlacement>);
    setters!(with_substance => substance: Substance<'a>);

    /// `reflectance` is the descriptor's.
    pub(crate) fn record(&self, reflectance: f32) -> Result<PbrMaterial, Error> {
        check::fraction("options.alpha", self.alpha)?;
        let mut record = PbrMaterial {
            albedo: self.albedo.placement.record("albedo.placement")?,
            normal: self.normal.placement.record("normal.placement")?,
            orm: self.orm.placement.record("orm.placement")?,
            emissive: self.emissive.placement.record("emissive.placement")?,
            occlusion: self.occlusion.unwrap_or_default().record("occlusion")?,
            has_own_occlusion: self.occlusion.is_some_and(|own| own != self.orm.placement),
            reflectivity: self.reflectivity.unwrap_or_default().record("options.reflectivity")?,
            has_reflectivity: self.reflectivity.is_some(),
            alpha: self.alpha,
            is_added: self.alpha_mode == AlphaMode::Add,
            is_covering: self.alpha_mode == AlphaMode::Coverage,
            is_one_sided: self.one_sided,
            reflectance,
            ..PbrMaterial::default()
        };
        self.substance.fill(&mut record).map(|()| record)
    }

    /// Whether a map needs `VERTEX_DATA` to be read in its place.
    pub(crate) fn places_a_map(&self) -> bool {
        let maps = [self.albedo, self.normal, self.orm, self.emissive];
        let mut placements = maps.iter().map(|map| map.placement).chain(self.occlusion);
        placements.any(|placement| placement != MapPlacement::default())
    }
}
