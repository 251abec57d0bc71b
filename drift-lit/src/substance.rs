//! Materials that take light in a way of their own: glass, hair, skin and eyes.

use crate::check;
use crate::error::Error;
use crate::records::PbrMaterial;
use drift_runtime::wgpu;
use drift_types::glam::{Vec2, Vec3};
use std::sync::atomic::{AtomicU32, Ordering};

/// A half float holds this many numbers exactly, at any share of a pixel.
const SERIALS: u32 = 255;

/// What a material is made of, for [`MaterialOptions`](crate::MaterialOptions). Each but the first
/// needs one layer and [`Shading::Standard`](crate::Shading::Standard), and has its own reflectance.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub enum Substance<'a> {
    /// Just what its descriptor says.
    #[default]
    Plain,
    /// It shows what is behind it.
    Glass(Glass),
    /// Turns `HAIR` on.
    Hair(Hair<'a>),
    /// Turns `SKIN` on.
    Skin(Subsurface<'a>),
    /// Turns `EYE` on.
    Eye(Eye),
}

/// Glass, whose tint is the material's albedo. What is behind it comes through by
/// `albedo * transmission * (1 - Fresnel)`, under the usual highlights.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Glass {
    /// The index of refraction, from 1 to 4. The default is 1.5.
    pub index: f32,
    /// The metres of the world that a ray travels in it. The default is 0, which bends nothing.
    pub thickness: f32,
    /// How blurred what is behind it is, from 0 to 1.
    pub frost: f32,
    /// The share of the albedo that lets light through, from 0 to 1. The rest is diffuse. The default is 1.
    /// The descriptor's `transmission` is another thing: light from behind that the diffuse rest passes on.
    pub transmission: f32,
}

impl Default for Glass {
    fn default() -> Self {
        Self { index: 1.5, thickness: 0.0, frost: 0.0, transmission: 1.0 }
    }
}

impl Glass {
    setters!(with_index => index: f32, with_thickness => thickness: f32);
    setters!(with_frost => frost: f32, with_transmission => transmission: f32);
}

/// Cards or strands of hair, with the material's albedo and roughness. The mesh needs tangents.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Hair<'a> {
    /// From root to tip, with x to the right and y up the maps. The default is down them.
    pub strand: Vec2,
    /// Takes the place of `strand`, with that direction in red and green as a normal map has its tilt.
    pub flow_map: Option<&'a wgpu::Texture>,
}

impl Default for Hair<'_> {
    fn default() -> Self {
        Self { strand: Vec2::NEG_Y, flow_map: None }
    }
}

impl<'a> Hair<'a> {
    setters!(with_strand => strand: Vec2);
    setters!(with_flow_map => flow_map: Option<&'a wgpu::Texture>);
}

/// How light travels under skin. Where it is [blurred](crate::HdrTarget::draw_subsurface) the
/// `distances` hold, and otherwise the `wrap`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Subsurface<'a> {
    /// How far light reaches past the terminator, from 0 to 1. The default is 0.5.
    pub wrap: f32,
    /// For each channel, the metres of the world within which 37% of the light stays, up to 1. The
    /// default is 3.7, 1.4 and 0.7 mm, and zero asks for no blur.
    pub distances: Vec3,
    /// Its red multiplies both.
    pub scattering_map: Option<&'a wgpu::Texture>,
}

impl Default for Subsurface<'_> {
    fn default() -> Self {
        Self { wrap: 0.5, distances: Vec3::new(0.0037, 0.0014, 0.0007), scattering_map: None }
    }
}

impl<'a> Subsurface<'a> {
    setters!(with_wrap => wrap: f32, with_distances => distances: Vec3);
    setters!(with_scattering_map => scattering_map: Option<&'a wgpu::Texture>);
}

/// An eyeball, whose mesh is the cornea's shape and whose maps show it from the front.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Eye {
    /// Where it looks, in the mesh's space. It turns with each vertex's joints. The default is +z.
    pub axis: Vec3,
    /// The UV of the pupil. The default is the middle.
    pub iris_center: Vec2,
    /// The iris's radius in UV. The default is 0.25.
    pub iris_radius: f32,
    /// How far the iris is below the top of the cornea, in the mesh's units. The default is 0.003.
    pub iris_depth: f32,
}

impl Default for Eye {
    fn default() -> Self {
        Self { axis: Vec3::Z, iris_center: Vec2::splat(0.5), iris_radius: 0.25, iris_depth: 0.003 }
    }
}

impl Eye {
    setters!(with_axis => axis: Vec3, with_iris_center => iris_center: Vec2);
    setters!(with_iris_radius => iris_radius: f32, with_iris_depth => iris_depth: f32);
}

/// A substance without its data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SubstanceKind {
    Plain,
    Glass,
    Hair,
    Skin { is_blurred: bool },
    Eye,
}

impl<'a> Substance<'a> {
    pub(crate) fn kind(&self) -> SubstanceKind {
        match self {
            Self::Plain => SubstanceKind::Plain,
            Self::Glass(_) => SubstanceKind::Glass,
            Self::Hair(_) => SubstanceKind::Hair,
            Self::Skin(skin) => SubstanceKind::Skin { is_blurred: skin.distances != Vec3::ZERO },
            Self::Eye(_) => SubstanceKind::Eye,
        }
    }

    /// The name of its map and the map, if it reads one.
    pub(crate) fn map(&self) -> Option<(&'static str, Option<&'a wgpu::Texture>)> {
        match *self {
            Self::Hair(hair) => Some(("options.substance.flow_map", hair.flow_map)),
            Self::Skin(skin) => Some(("options.substance.scattering_map", skin.scattering_map)),
            Self::Plain | Self::Glass(_) | Self::Eye(_) => None,
        }
    }

    /// Checks it, and sets its part of a record.
    pub(crate) fn fill(&self, record: &mut PbrMaterial) -> Result<(), Error> {
        static SKINS: AtomicU32 = AtomicU32::new(0);

        let what = |field| format!("options.substance.{field}");
        match *self {
            Self::Plain => {}
            Self::Glass(Glass { index, thickness, frost, transmission }) => {
                check::within(what("index"), index, 1.0..=4.0)?;
                check::not_negative(what("thickness"), [thickness])?;
                check::fraction(what("frost"), frost)?;
                check::fraction(what("transmission"), transmission)?;
                record.reflectance = ((index - 1.0) / (index + 1.0)).powi(2);
                (record.glass_index, record.glass_thickness) = (index, thickness);
                (record.glass_frost, record.glass_transmission) = (frost, transmission);
            }
            Self::Hair(Hair { strand, flow_map }) => {
                record.strand = check::direction(what("strand"), strand.extend(0.0))?.truncate();
                (record.reflectance, record.has_flow_map) = (0.0465, flow_map.is_some());
            }
            Self::Skin(Subsurface { wrap, distances, .. }) => {
                check::fraction(what("wrap"), wrap)?;
                for distance in distances.to_array() {
                    check::fraction(what("distances"), distance)?;
                }
                (record.reflectance, record.wrap, record.distances) = (0.028, wrap, distances);
                record.serial = (SKINS.fetch_add(1, Ordering::Relaxed) % SERIALS + 1) as f32;
            }
            Self::Eye(Eye { axis, iris_center, iris_radius, iris_depth }) => {
                record.eye_axis = check::direction(what("axis"), axis)?;
                check::finite(what("iris_center"), iris_center.to_array())?;
                check::positive(what("iris_radius"), iris_radius)?;
                check::positive(what("iris_depth"), iris_depth)?;
                (record.reflectance, record.iris_center) = (0.025, iris_center);
                (record.iris_radius, record.iris_depth) = (iris_radius, iris_depth);
            }
        }
        Ok(())
    }
}
