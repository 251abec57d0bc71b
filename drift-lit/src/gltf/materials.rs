//! Makes the library's materials from a file's.

use super::file::{File, item, known, within};
use super::pictures::{Pictures, Source};
use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::map::Encoding;
use crate::material::{Material, MaterialDescriptor};
use crate::material_options::{AlphaMode, MapOptions, MapPlacement, MaterialOptions, UvSet};
use crate::records::Layer;
use drift_runtime::wgpu;
use drift_types::glam::{Vec3, Vec4};
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::texture::{Info, MagFilter, MinFilter, Sampler, WrappingMode};
use gltf::json::{self, Image, Index, Texture, Value};
use std::collections::HashMap;

/// A material, with what it asks of a mesh.
#[derive(Clone)]
pub(super) struct Finish {
    pub material: Material,
    /// The file's sets of UVs that are its first, and its second if it reads one.
    pub uv_sets: (u32, Option<u32>),
    /// The set that its normal map is read at.
    pub normal_uv_set: Option<u32>,
}

/// One texture of a material.
struct Slot {
    image: Index<Image>,
    sampler: Option<wgpu::Sampler>,
    uv_set: u32,
    placement: MapPlacement,
}

pub(super) struct Materials<'a> {
    context: &'a Context,
    file: &'a File<'a>,
    pictures: Pictures<'a>,
    samplers: HashMap<Index<Sampler>, wgpu::Sampler>,
    made: HashMap<Option<Index<json::Material>>, Finish>,
}

impl<'a> Materials<'a> {
    pub fn new(context: &'a Context, file: &'a File<'a>) -> Self {
        let (pictures, (samplers, made)) = (Pictures::new(context, file), Default::default());
        Self { context, file, pictures, samplers, made }
    }

    /// The material that `user` names, or with `None` glTF's default.
    pub fn get(
        &mut self,
        user: &str,
        index: Option<Index<json::Material>>,
    ) -> Result<Finish, Error> {
        if let Some(made) = self.made.get(&index) {
            return Ok(made.clone());
        }
        let made = match index {
            Some(index) => self.make(
                &format!("materials[{index}]"),
                item(user, &self.file.root.materials, index)?,
            )?,
            None => self.make(user, &json::Material::default())?,
        };
        Ok(self.made.entry(index).or_insert(made).clone())
    }

    fn make(&mut self, what: &str, material: &json::Material) -> Result<Finish, Error> {
        let mut slots = self.slots(what, material)?;
        let uv_sets = share_uv_sets(what, &mut slots)?;
        let [albedo, rough, emissive, normal, occlusion] = &slots;
        let strength =
            material.occlusion_texture.as_ref().map_or(0.0, |map| map.strength.0.clamp(0.0, 1.0));
        let shade = occlusion.as_ref().map(|slot| (slot.image, strength.to_bits()));
        let orm = rough.as_ref().or(occlusion.as_ref());
        let plain =
            |slot: &Option<Slot>, encoding| Some(Source::Plain(slot.as_ref()?.image, encoding));
        let [albedo_map, emissive_map, normal_map, orm_map] = [
            plain(albedo, Encoding::Srgb),
            plain(emissive, Encoding::Srgb),
            plain(normal, Encoding::Linear),
            orm.map(|_| Source::Orm(rough.as_ref().map(|slot| slot.image), shade)),
        ]
        .map(|source| source.map(|source| self.pictures.map(what, source)).transpose());
        let (albedo_map, emissive_map, normal_map, orm_map) =
            (albedo_map?, emissive_map?, normal_map?, orm_map?);

        let (pbr, more) =
            (&material.pbr_metallic_roughness, material.extensions.clone().unwrap_or_default());
        let (color, mode) = (Vec4::from(pbr.base_color_factor.0), &material.alpha_mode);
        let mode = known(format_args!("{what}.alphaMode"), mode)?;
        // An alpha that equals the cutoff is opaque, and interpolation can leave it a little lower.
        let cutoff = (mode == json::material::AlphaMode::Mask)
            .then(|| material.alpha_cutoff.unwrap_or_default().0 - 1e-5);
        let index = more.ior.map_or(1.5, |ior| ior.ior.0);
        let glow = more.emissive_strength.map_or(1.0, |glow| glow.emissive_strength.0);
        let descriptor = MaterialDescriptor {
            // Writers round, and so go a little past these limits.
            layers: &[Layer {
                color: color.truncate(),
                roughness: pbr.roughness_factor.0.clamp(0.0, 1.0),
                metallic: pbr.metallic_factor.0.clamp(0.0, 1.0),
                normal_scale: material.normal_texture.as_ref().map_or(1.0, |map| map.scale),
                ..Layer::DEFAULT
            }],
            albedo_map: albedo_map.as_ref(),
            normal_map: normal_map.as_ref(),
            orm_map: orm_map.as_ref(),
            emissive_map: emissive_map.as_ref(),
            emissive: Vec3::from(material.emissive_factor.0) * glow,
            cutoff: cutoff.map(|cutoff| cutoff.clamp(0.0, 1.0)),
            reflectance: ((index - 1.0) / (index + 1.0)).powi(2),
            ..MaterialDescriptor::default()
        };
        let options = MaterialOptions {
            alpha: if cutoff > Some(1.0) { 0.0 } else { color.w.clamp(0.0, 1.0) },
            alpha_mode: if mode == json::material::AlphaMode::Blend {
                AlphaMode::Blend
            } else {
                AlphaMode::Opaque
            },
            unlit: more.unlit.is_some(),
            one_sided: !material.double_sided,
            albedo: map_options(albedo.as_ref()),
            normal: map_options(normal.as_ref()),
            orm: map_options(orm),
            emissive: map_options(emissive.as_ref()),
            occlusion: occlusion.as_ref().map(|slot| slot.placement),
            ..MaterialOptions::default()
        };
        let material = within(what, Material::with_options(self.context, &descriptor, &options))?;
        Ok(Finish { material, uv_sets, normal_uv_set: normal.as_ref().map(|slot| slot.uv_set) })
    }

    /// Albedo, roughness and metalness, emission, normals and occlusion.
    fn slots(&mut self, what: &str, material: &json::Material) -> Result<[Option<Slot>; 5], Error> {
        let info = |info: &Option<Info>| {
            let Info { index, tex_coord, extensions, .. } = info.clone()?;
            Some((index, tex_coord, Ok(extensions.and_then(|all| all.texture_transform))))
        };
        // The crate's types have this extension only for the other three.
        let transform =
            |all: Option<&Value>| all.cloned().map(json::deserialize::from_value).transpose();
        let (pbr, name) = (&material.pbr_metallic_roughness, "KHR_texture_transform");
        let normal = material.normal_texture.as_ref().map(|map| {
            (
                map.index,
                map.tex_coord,
                transform(map.extensions.as_ref().and_then(|all| all.others.get(name))),
            )
        });
        let occlusion = material.occlusion_texture.as_ref().map(|map| {
            (
                map.index,
                map.tex_coord,
                transform(map.extensions.as_ref().and_then(|all| all.others.get(name))),
            )
        });
        let uses = [
            ("baseColorTexture", info(&pbr.base_color_texture)),
            ("metallicRoughnessTexture", info(&pbr.metallic_roughness_texture)),
            ("emissiveTexture", info(&material.emissive_texture)),
            ("normalTexture", normal),
            ("occlusionTexture", occlusion),
        ];
        let mut slots = [const { None }; 5];
        for (slot, (field, used)) in slots.iter_mut().zip(uses) {
            let Some((texture, uv_set, transform)) = used else { continue };
            let what = format!("{what}.{field}");
            let wrong =
                |error| check::invalid(&what, format_args!("has a wrong `{name}`: {error}"));
            *slot = self.slot(&what, texture, uv_set, transform.map_err(wrong)?)?;
        }
        Ok(slots)
    }

    /// `None` for a texture that has an image only through an extension that is not read.
    fn slot(
        &mut self,
        what: &str,
        index: Index<Texture>,
        uv_set: u32,
        transform: Option<TextureTransform>,
    ) -> Result<Option<Slot>, Error> {
        let root = &self.file.root;
        let texture = item(format_args!("{what}.index"), &root.textures, index)?;
        if texture.source.value() == u32::MAX as usize {
            return Ok(None);
        }
        item(format_args!("textures[{index}].source"), &root.images, texture.source)?;
        let sampler =
            texture.sampler.map(|at| self.sampler(&format!("textures[{index}].sampler"), at));
        let TextureTransform { offset, rotation, scale, tex_coord, .. } =
            transform.unwrap_or_default();
        let placement =
            MapPlacement::default().with_offset(offset.0.into()).with_rotation(rotation.0);
        Ok(Some(Slot {
            image: texture.source,
            sampler: sampler.transpose()?,
            uv_set: tex_coord.unwrap_or(uv_set),
            placement: placement.with_scale(scale.0.into()),
        }))
    }

    fn sampler(&mut self, user: &str, index: Index<Sampler>) -> Result<wgpu::Sampler, Error> {
        use MinFilter::{
            Linear, LinearMipmapLinear, Nearest, NearestMipmapLinear, NearestMipmapNearest,
        };

        if let Some(sampler) = self.samplers.get(&index) {
            return Ok(sampler.clone());
        }
        let (sampler, what) =
            (item(user, &self.file.root.samplers, index)?, format!("samplers[{index}]"));
        let wrap = |field, mode| {
            Ok::<_, Error>(match known(format_args!("{what}.{field}"), mode)? {
                WrappingMode::ClampToEdge => wgpu::AddressMode::ClampToEdge,
                WrappingMode::MirroredRepeat => wgpu::AddressMode::MirrorRepeat,
                WrappingMode::Repeat => wgpu::AddressMode::Repeat,
            })
        };
        let wraps = [wrap("wrapS", &sampler.wrap_s)?, wrap("wrapT", &sampler.wrap_t)?];
        let near = sampler
            .mag_filter
            .map_or(Ok(MagFilter::Linear), |f| known(format_args!("{what}.magFilter"), &f))?;
        let far = sampler
            .min_filter
            .map_or(Ok(LinearMipmapLinear), |f| known(format_args!("{what}.minFilter"), &f))?;
        let filter =
            |is_sharp| if is_sharp { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear };
        let made = match (near, far) {
            (MagFilter::Linear, LinearMipmapLinear) => self.context.create_sampler(wraps)?,
            _ => self.context.gpu.device().create_sampler(&wgpu::SamplerDescriptor {
                label: Some(&what),
                address_mode_u: wraps[0],
                address_mode_v: wraps[1],
                mag_filter: filter(near == MagFilter::Nearest),
                min_filter: filter(matches!(
                    far,
                    Nearest | NearestMipmapNearest | NearestMipmapLinear
                )),
                mipmap_filter: match far {
                    LinearMipmapLinear | NearestMipmapLinear => wgpu::MipmapFilterMode::Linear,
                    _ => wgpu::MipmapFilterMode::Nearest,
                },
                // A little above 0, so that the first level is still shrunk by its own filter.
                lod_max_clamp: if matches!(far, Nearest | Linear) { 0.25 } else { 32.0 },
                ..Default::default()
            }),
        };
        Ok(self.samplers.entry(index).or_insert(made).clone())
    }
}

/// Gives the sets of UVs that the slots read the library's two.
fn share_uv_sets(what: &str, slots: &mut [Option<Slot>]) -> Result<(u32, Option<u32>), Error> {
    let sets =
        std::collections::BTreeSet::from_iter(slots.iter().flatten().map(|slot| slot.uv_set));
    let cause = format_args!("reads the sets of UVs {sets:?}, and a material can read two");
    check::that(sets.len() <= 2, what, cause)?;
    let second = sets.iter().nth(1).copied();
    for slot in slots.iter_mut().flatten().filter(|slot| Some(slot.uv_set) == second) {
        slot.placement.uv_set = UvSet::Second;
    }
    Ok((sets.first().copied().unwrap_or(0), second))
}

fn map_options(slot: Option<&Slot>) -> MapOptions<'_> {
    let of = |slot: &'_ Slot| MapOptions::default().with_placement(slot.placement);
    slot.map(of).unwrap_or_default().with_sampler(slot.and_then(|slot| slot.sampler.as_ref()))
}
