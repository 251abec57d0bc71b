//! Reflection, in wgpu's words.

use drift_types::reflect::{
    Access, BufferKind, Dimension, Resource, SampleType, SamplerKind, Stage,
};
use drift_types::table::LayoutEntry;
use std::num::NonZeroU32;
use wgpu::TextureFormat as Format;

pub(super) fn layout_entry(entry: &LayoutEntry) -> Result<wgpu::BindGroupLayoutEntry, String> {
    let binding = &entry.binding;
    let unknown = || format!("wgpu cannot bind `{}: {}`", binding.name, binding.wgsl_type);
    let stage = |stage| match stage {
        Stage::Vertex => wgpu::ShaderStages::VERTEX,
        Stage::Fragment => wgpu::ShaderStages::FRAGMENT,
        Stage::Compute => wgpu::ShaderStages::COMPUTE,
        _ => wgpu::ShaderStages::NONE,
    };
    Ok(wgpu::BindGroupLayoutEntry {
        binding: binding.binding,
        visibility: entry.visibility.iter().map(stage).fold(wgpu::ShaderStages::NONE, |a, b| a | b),
        ty: binding_type(entry).ok_or_else(unknown)?,
        count: binding.count.and_then(NonZeroU32::new),
    })
}

fn binding_type(entry: &LayoutEntry) -> Option<wgpu::BindingType> {
    use wgpu::{
        BindingType, BufferBindingType, SamplerBindingType, StorageTextureAccess, TextureSampleType,
    };

    Some(match entry.binding.resource {
        Resource::Buffer { kind, dynamic_offset, min_size } => BindingType::Buffer {
            ty: match kind {
                BufferKind::Uniform => BufferBindingType::Uniform,
                BufferKind::ReadOnlyStorage => BufferBindingType::Storage { read_only: true },
                BufferKind::Storage => BufferBindingType::Storage { read_only: false },
            },
            has_dynamic_offset: dynamic_offset,
            min_binding_size: wgpu::BufferSize::new(min_size).filter(|_| !entry.is_sized_late),
        },
        Resource::Texture { sample, dimension, multisampled } => BindingType::Texture {
            sample_type: match sample {
                // wgpu refuses a multisampled texture that claims to be filterable.
                SampleType::Float => {
                    TextureSampleType::Float { filterable: !multisampled && !entry.is_only_loaded }
                }
                SampleType::UnfilterableFloat => TextureSampleType::Float { filterable: false },
                SampleType::Depth => TextureSampleType::Depth,
                SampleType::Sint => TextureSampleType::Sint,
                SampleType::Uint => TextureSampleType::Uint,
            },
            view_dimension: view_dimension(dimension),
            multisampled,
        },
        Resource::StorageTexture { ref format, access, dimension } => BindingType::StorageTexture {
            access: match access {
                Access::Read => StorageTextureAccess::ReadOnly,
                Access::Write => StorageTextureAccess::WriteOnly,
                Access::ReadWrite => StorageTextureAccess::ReadWrite,
                Access::Atomic => StorageTextureAccess::Atomic,
            },
            format: texel_format(format)?,
            view_dimension: view_dimension(dimension),
        },
        Resource::Sampler(kind) => BindingType::Sampler(match kind {
            SamplerKind::Filtering => SamplerBindingType::Filtering,
            SamplerKind::NonFiltering => SamplerBindingType::NonFiltering,
            SamplerKind::Comparison => SamplerBindingType::Comparison,
        }),
        Resource::ExternalTexture => BindingType::ExternalTexture,
        Resource::AccelerationStructure { vertex_return } => {
            BindingType::AccelerationStructure { vertex_return }
        }
        _ => return None,
    })
}

fn view_dimension(dimension: Dimension) -> wgpu::TextureViewDimension {
    match dimension {
        Dimension::D1 => wgpu::TextureViewDimension::D1,
        Dimension::D2 => wgpu::TextureViewDimension::D2,
        Dimension::D2Array => wgpu::TextureViewDimension::D2Array,
        Dimension::Cube => wgpu::TextureViewDimension::Cube,
        Dimension::CubeArray => wgpu::TextureViewDimension::CubeArray,
        Dimension::D3 => wgpu::TextureViewDimension::D3,
    }
}

pub(super) fn texel_format(wgsl: &str) -> Option<Format> {
    Some(match wgsl {
        "r8unorm" => Format::R8Unorm,
        "r8snorm" => Format::R8Snorm,
        "r8uint" => Format::R8Uint,
        "r8sint" => Format::R8Sint,
        "r16uint" => Format::R16Uint,
        "r16sint" => Format::R16Sint,
        "r16float" => Format::R16Float,
        "rg8unorm" => Format::Rg8Unorm,
        "rg8snorm" => Format::Rg8Snorm,
        "rg8uint" => Format::Rg8Uint,
        "rg8sint" => Format::Rg8Sint,
        "r32uint" => Format::R32Uint,
        "r32sint" => Format::R32Sint,
        "r32float" => Format::R32Float,
        "rg16uint" => Format::Rg16Uint,
        "rg16sint" => Format::Rg16Sint,
        "rg16float" => Format::Rg16Float,
        "rgba8unorm" => Format::Rgba8Unorm,
        "rgba8snorm" => Format::Rgba8Snorm,
        "rgba8uint" => Format::Rgba8Uint,
        "rgba8sint" => Format::Rgba8Sint,
        "bgra8unorm" => Format::Bgra8Unorm,
        "rgb10a2uint" => Format::Rgb10a2Uint,
        "rgb10a2unorm" => Format::Rgb10a2Unorm,
        "rg11b10ufloat" => Format::Rg11b10Ufloat,
        "r64uint" => Format::R64Uint,
        "rg32uint" => Format::Rg32Uint,
        "rg32sint" => Format::Rg32Sint,
        "rg32float" => Format::Rg32Float,
        "rgba16uint" => Format::Rgba16Uint,
        "rgba16sint" => Format::Rgba16Sint,
        "rgba16float" => Format::Rgba16Float,
        "rgba32uint" => Format::Rgba32Uint,
        "rgba32sint" => Format::Rgba32Sint,
        "rgba32float" => Format::Rgba32Float,
        "r16unorm" => Format::R16Unorm,
        "r16snorm" => Format::R16Snorm,
        "rg16unorm" => Format::Rg16Unorm,
        "rg16snorm" => Format::Rg16Snorm,
        "rgba16unorm" => Format::Rgba16Unorm,
        "rgba16snorm" => Format::Rgba16Snorm,
        _ => return None,
    })
}
