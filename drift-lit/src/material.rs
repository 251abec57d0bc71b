//! What surfaces are made of.

use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::lights::lightmap::Lightmap;
use crate::material_options::{AlphaMode, MapOptions, MaterialOptions};
use crate::records::{self, Layer, MAX_LAYERS};
use crate::shaders::{LitKey, LitMaterialGroup, LitPbrMaterialGroup, Model};
use crate::substance::{Substance, SubstanceKind};
use crate::surface_shaders::SurfaceShaders;
use drift_runtime::NamedGroup;
use drift_runtime::wgpu;
use drift_types::glam::{Vec2, Vec3, Vec4};
use std::sync::Arc;

/// How a material's maps are placed. The layer mask is always at the mesh's UVs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Mapping {
    /// By the mesh's UVs.
    #[default]
    Mesh,
    /// By world x and z.
    Planar,
    /// By three world planes, blended by the normal.
    Triplanar {
        /// How narrow the blend is, from 1 to 64.
        sharpness: f32,
    },
}

impl Mapping {
    /// Triplanar, with a sharpness of 4.
    pub const TRIPLANAR: Self = Self::Triplanar { sharpness: 4.0 };
}

/// How a material takes light.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub enum Shading<'a> {
    /// Metallic-roughness GGX.
    #[default]
    Standard,
    /// Highlights are stretched, as on brushed metal.
    Anisotropic {
        /// From 0, which is [`Self::Standard`], to 1.
        strength: f32,
        /// The radians from the tangent towards the bitangent at which they are stretched.
        rotation: f32,
    },
    /// Baked light takes the place of the diffuse ambient light.
    Lightmap {
        /// The baked light.
        page: &'a Lightmap,
        /// The scale, in `xy`, and the bias, in `zw`, of the mesh's lightmap UVs.
        region: Vec4,
    },
}

/// Describes a [`Material`]. The default is white and has no maps.
///
/// A map is a filterable 2D texture, such as [`Context::create_map`] makes. On OpenGL one of your
/// own needs a `texture_binding_view_dimension` of `D2Array`, even with one slice.
#[derive(Clone, Copy, Debug)]
pub struct MaterialDescriptor<'a> {
    /// From one to five. Layer `i` reads slice `i` of the albedo, normal and ORM maps.
    pub layers: &'a [Layer],
    /// Colour, and in the base layer's slice the alpha.
    pub albedo_map: Option<&'a wgpu::Texture>,
    /// Tangent-space normals, with green up the image.
    pub normal_map: Option<&'a wgpu::Texture>,
    /// Occlusion, roughness and metalness, in red, green and blue.
    pub orm_map: Option<&'a wgpu::Texture>,
    /// The light of the emissive layer.
    pub emissive_map: Option<&'a wgpu::Texture>,
    /// Red lays layer 1 over the base, green lays layer 2 over those, and so on.
    pub layer_mask: Option<&'a wgpu::Texture>,
    /// Reads every map but the mask. The default repeats, and filters anisotropically.
    pub sampler: Option<&'a wgpu::Sampler>,
    /// How the maps are placed.
    pub mapping: Mapping,
    /// Multiplies the emissive map.
    pub emissive: Vec3,
    /// The layer that glows.
    pub emissive_layer: usize,
    /// Alpha below this is a hole in the picture and in the shadow.
    pub cutoff: Option<f32>,
    /// What a surface that is not a metal reflects head on. The default is 0.04.
    pub reflectance: f32,
    /// The share of light from behind that comes through, from 0 to 1.
    pub transmission: f32,
    /// How it takes light.
    pub shading: Shading<'a>,
}

impl Default for MaterialDescriptor<'_> {
    fn default() -> Self {
        Self {
            layers: &[Layer::DEFAULT],
            albedo_map: None,
            normal_map: None,
            orm_map: None,
            emissive_map: None,
            layer_mask: None,
            sampler: None,
            mapping: Mapping::Mesh,
            emissive: Vec3::ZERO,
            emissive_layer: 0,
            cutoff: None,
            reflectance: 0.04,
            transmission: 0.0,
            shading: Shading::Standard,
        }
    }
}

/// A material on the device. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Material {
    pub(crate) group: wgpu::BindGroup,
    /// That of `pbr`, or of its own surface.
    pub(crate) pbr_group: wgpu::BindGroup,
    /// That of `pbr`, whatever its surface.
    pub(crate) library_group: wgpu::BindGroup,
    pub(crate) substance: SubstanceKind,
    pub(crate) surface: Option<SurfaceShaders>,
    is_one_sided: bool,
    pub(crate) is_unlit: bool,
    pub(crate) places_a_map: bool,
    alpha_mode: AlphaMode,
    key: LitKey,
    resources: Arc<Resources>,
}

/// What a material's bind groups hold.
#[derive(Debug)]
struct Resources {
    uniform: wgpu::Buffer,
    pbr_uniform: wgpu::Buffer,
    albedo: Map,
    normal: Map,
    orm: Map,
    emissive: Map,
    layer_mask: wgpu::TextureView,
    lightmap: Lightmap,
    clamp_sampler: wgpu::Sampler,
}

#[derive(Debug)]
struct Map {
    view: wgpu::TextureView,
    sampler: wgpu::Sampler,
}

impl Material {
    /// Checks and uploads a material.
    pub fn new(context: &Context, material: &MaterialDescriptor<'_>) -> Result<Self, Error> {
        Self::with_options(context, material, &MaterialOptions::default())
    }

    /// As [`Self::new`], with what only the `pbr` shaders read.
    pub fn with_options(
        context: &Context,
        material: &MaterialDescriptor<'_>,
        options: &MaterialOptions<'_>,
    ) -> Result<Self, Error> {
        let has_edges = options.alpha_mode != AlphaMode::Coverage || material.cutoff.is_some();
        check::that(has_edges, "options.alpha_mode", "is `Coverage`, which needs a `cutoff`")?;
        material.check_substance(options)?;
        let resources = Resources::new(context, material, options)?;
        let model = match material.shading {
            Shading::Standard => Model::Standard,
            Shading::Anisotropic { .. } => Model::Anisotropic,
            Shading::Lightmap { .. } => Model::Lightmap,
        };
        let key = LitKey::new()
            .with_model(model)
            .with_layered(material.layers.len() > 1)
            .with_world_uvs(material.mapping != Mapping::Mesh)
            .with_cutout(material.cutoff.is_some())
            .with_transmission(material.transmission > 0.0);
        let map_sampler = material.sampler.unwrap_or(&context.neutral.repeat_sampler);
        let group = LitMaterialGroup { map_sampler, ..resources.group().base };
        let library_group = context.compiler().bind_group(&resources.group())?;
        Ok(Self {
            group: context.compiler().bind_group(&group)?,
            pbr_group: library_group.clone(),
            library_group,
            substance: options.substance.kind(),
            surface: None,
            is_one_sided: options.one_sided,
            is_unlit: options.unlit,
            places_a_map: options.places_a_map(),
            alpha_mode: options.alpha_mode,
            key,
            resources: resources.into(),
        })
    }

    /// Its resources: the `base` of a group of your own that extends `lit_pbr_material`.
    pub fn resources(&self) -> LitPbrMaterialGroup<'_> {
        self.resources.group()
    }

    /// The same material, which a [`Painter`](crate::Painter) draws with shaders of your own. `group`
    /// is the material group that they list, made from [`Self::resources`].
    pub fn with_surface<G: NamedGroup>(
        &self,
        context: &Context,
        shaders: SurfaceShaders,
        group: &G,
    ) -> Result<Self, Error> {
        check::that(!self.is_glass(), "material", "is glass, which has shaders of its own")?;
        let (compiler, name) = (context.compiler(), G::NAME);
        let listed = shaders.material_layouts(compiler)?;
        let layout = compiler.layout::<G>()?;
        let cause =
            format_args!("is `{name}`, which is not the material group of all the `shaders`");
        check::that(listed.iter().all(|listed| *listed == layout), "group", cause)?;
        let pbr_group = compiler.bind_group(group)?;
        Ok(Self { pbr_group, surface: Some(shaders), ..self.clone() })
    }

    /// What its alpha does.
    pub fn alpha_mode(&self) -> AlphaMode {
        self.alpha_mode
    }

    /// Whether only its front is drawn.
    pub fn is_one_sided(&self) -> bool {
        self.is_one_sided
    }

    /// Whether it is [glass](Substance::Glass), for [`Painter::draw_glass`](crate::Painter::draw_glass).
    pub fn is_glass(&self) -> bool {
        self.substance == SubstanceKind::Glass
    }

    /// Whether it is skin that [`Painter::draw_subsurface`](crate::Painter::draw_subsurface) takes:
    /// opaque, with distances, and with no surface of your own.
    pub fn has_subsurface(&self) -> bool {
        self.substance == SubstanceKind::Skin { is_blurred: true }
            && self.alpha_mode == AlphaMode::Opaque
            && self.surface.is_none()
    }

    /// Sets the features of `key` that belong to a material.
    pub(crate) fn key(&self, key: LitKey) -> LitKey {
        key.with_model(self.key.model())
            .with_layered(self.key.layered())
            .with_world_uvs(self.key.world_uvs())
            .with_cutout(self.key.cutout())
            .with_transmission(self.key.transmission())
    }
}

impl Resources {
    fn new(
        context: &Context,
        material: &MaterialDescriptor<'_>,
        options: &MaterialOptions<'_>,
    ) -> Result<Self, Error> {
        let (gpu, neutral, layers) = (&context.gpu, &context.neutral, material.layers.len());
        let (record, pbr_record) = (material.record()?, options.record(material.reflectance)?);
        let map = |field, (texture, options): (_, MapOptions<'_>), slices, fallback| {
            let sampler = options.sampler.or(material.sampler).unwrap_or(&neutral.repeat_sampler);
            let view = context.map_view(&format!("material.{field}"), texture, slices, fallback)?;
            Ok::<_, Error>(Map { view, sampler: sampler.clone() })
        };
        let (white, flat) = (&neutral.white_map, &neutral.flat_map);
        Ok(Self {
            uniform: gpu.uniform("material", &record)?,
            pbr_uniform: gpu.uniform("material", &pbr_record)?,
            albedo: map("albedo_map", (material.albedo_map, options.albedo), layers, white)?,
            normal: map("normal_map", (material.normal_map, options.normal), layers, flat)?,
            orm: map("orm_map", (material.orm_map, options.orm), layers, white)?,
            emissive: map("emissive_map", (material.emissive_map, options.emissive), 1, white)?,
            layer_mask: match options.substance.map() {
                Some((what, map)) => context.map_view(what, map, 1, white)?,
                None => {
                    let (mask, clear) = (material.layer_mask, &neutral.clear_map);
                    context.map_view("material.layer_mask", mask, 1, clear)?
                }
            },
            lightmap: match material.shading {
                Shading::Lightmap { page, .. } => page.clone(),
                _ => Lightmap {
                    irradiance: neutral.zeroes.clone(),
                    directions: neutral.zeroes.clone(),
                },
            },
            clamp_sampler: neutral.clamp_sampler.clone(),
        })
    }

    fn group(&self) -> LitPbrMaterialGroup<'_> {
        LitPbrMaterialGroup {
            base: LitMaterialGroup {
                material: self.uniform.as_entire_buffer_binding(),
                albedo_map: &self.albedo.view,
                normal_map: &self.normal.view,
                orm_map: &self.orm.view,
                emissive_map: &self.emissive.view,
                map_sampler: &self.albedo.sampler,
                layer_mask: &self.layer_mask,
                lightmap_irradiance: &self.lightmap.irradiance,
                lightmap_directions: &self.lightmap.directions,
                clamp_sampler: &self.clamp_sampler,
            },
            pbr_material: self.pbr_uniform.as_entire_buffer_binding(),
            normal_sampler: &self.normal.sampler,
            orm_sampler: &self.orm.sampler,
            emissive_sampler: &self.emissive.sampler,
        }
    }
}

impl MaterialDescriptor<'_> {
    fn check_substance(&self, options: &MaterialOptions<'_>) -> Result<(), Error> {
        let needs = |holds, need| check::that(holds, "options.substance", format!("needs {need}"));
        match options.substance {
            Substance::Plain => return Ok(()),
            Substance::Glass(_) => {
                needs(options.alpha_mode == AlphaMode::Opaque, "an `alpha_mode` of `Opaque`")?
            }
            Substance::Eye(_) => needs(self.mapping == Mapping::Mesh, "a `mapping` of `Mesh`")?,
            Substance::Hair(_) | Substance::Skin(_) => {}
        }
        needs(self.layers.len() <= 1, "a material with one layer")?;
        needs(matches!(self.shading, Shading::Standard), "a `shading` of `Standard`")?;
        needs(!options.unlit, "light, and the material is `unlit`")
    }

    fn record(&self) -> Result<records::Material, Error> {
        check::within("material.layers.len()", self.layers.len(), 1..=MAX_LAYERS)?;
        for (index, layer) in self.layers.iter().enumerate() {
            let what = |field| format!("material.layers[{index}].{field}");
            check::color(what("color"), layer.color)?;
            check::positive(what("repeat"), layer.repeat)?;
            check::fraction(what("roughness"), layer.roughness)?;
            check::fraction(what("metallic"), layer.metallic)?;
            check::finite(what("normal_scale"), [layer.normal_scale])?;
        }
        check::color("material.emissive", self.emissive)?;
        check::within("material.emissive_layer", self.emissive_layer, 0..=self.layers.len() - 1)?;
        check::fraction("material.cutoff", self.cutoff.unwrap_or(0.0))?;
        check::fraction("material.reflectance", self.reflectance)?;
        check::fraction("material.transmission", self.transmission)?;

        let mut record = records::Material {
            emissive: self.emissive,
            emissive_layer: self.emissive_layer as u32,
            grain: Vec2::X,
            layer_count: self.layers.len() as u32,
            cutoff: self.cutoff.unwrap_or(0.0),
            reflectance: self.reflectance,
            transmission: self.transmission,
            ..Default::default()
        };
        record.layers[..self.layers.len()].copy_from_slice(self.layers);
        if let Mapping::Triplanar { sharpness } = self.mapping {
            check::within("material.mapping.sharpness", sharpness, 1.0..=64.0)?;
            (record.triplanar, record.sharpness) = (true, sharpness);
        }
        match self.shading {
            Shading::Standard => {}
            Shading::Anisotropic { strength, rotation } => {
                check::fraction("material.shading.strength", strength)?;
                check::finite("material.shading.rotation", [rotation])?;
                (record.anisotropy, record.grain) = (strength, Vec2::from_angle(rotation));
            }
            Shading::Lightmap { region, .. } => {
                check::finite("material.shading.region", region.to_array())?;
                record.lightmap_region = region;
            }
        }
        Ok(record)
    }
}
