//! What the slots of a layout ask of a device, by the rules of wgpu's `create_bind_group_layout`.

use super::layout::{GroupLayout, LayoutEntry};
use crate::reflect::{Access, BufferKind, Dimension, Resource, Stage};

/// The feature with which wgpu asks the adapter what a format can do, rather than WebGPU's table.
/// It is needed for the storage textures that the table lacks, and may not be enough.
pub const ADAPTER_FORMATS: &str = "TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES";

impl Resource {
    /// Whether a shader can write to it.
    #[doc(hidden)]
    pub fn is_writable(&self) -> bool {
        match *self {
            Self::Buffer { kind, .. } => kind == BufferKind::Storage,
            Self::StorageTexture { access, .. } => access != Access::Read,
            _ => false,
        }
    }
}

/// What a slot of a layout needs, whether or not any entry point uses it.
pub(super) fn slot_flags(
    LayoutEntry { binding, visibility, .. }: &LayoutEntry,
) -> Vec<&'static str> {
    let resource = &binding.resource;
    let writes = resource.is_writable();
    let is_storage = match *resource {
        Resource::Buffer { kind, .. } => kind != BufferKind::Uniform,
        _ => matches!(resource, Resource::StorageTexture { .. }),
    };
    let is_buffer = matches!(resource, Resource::Buffer { .. });
    let is_tlas = matches!(resource, Resource::AccelerationStructure { .. });
    let gives_vertices = *resource == Resource::AccelerationStructure { vertex_return: true };
    let is_cubes = matches!(resource, Resource::Texture { dimension: Dimension::CubeArray, .. });
    let is_array = binding.count.is_some();
    let (vertex, fragment) =
        (visibility.contains(Stage::Vertex), visibility.contains(Stage::Fragment));
    let flags = [
        (vertex && is_storage && is_buffer, "VERTEX_STORAGE"),
        (vertex && writes, "VERTEX_WRITABLE_STORAGE"),
        (fragment && writes, "FRAGMENT_WRITABLE_STORAGE"),
        (is_cubes, "CUBE_ARRAY_TEXTURES"),
        (is_array && is_buffer, "BUFFER_BINDING_ARRAY"),
        (is_array && !is_buffer && !is_tlas, "TEXTURE_BINDING_ARRAY"),
        (is_array && is_storage, "STORAGE_RESOURCE_BINDING_ARRAY"),
        (is_array && is_tlas, "ACCELERATION_STRUCTURE_BINDING_ARRAY"),
        (gives_vertices, "EXPERIMENTAL_RAY_HIT_VERTEX_RETURN"),
        (is_tlas, "EXPERIMENTAL_RAY_QUERY"),
        (matches!(resource, Resource::ExternalTexture), "EXTERNAL_TEXTURE"),
    ];
    let flags = flags.into_iter().filter_map(|(needed, flag)| needed.then_some(flag));
    flags.chain(storage_flags(resource)).collect()
}

/// What a storage texture's format and access need.
fn storage_flags(resource: &Resource) -> Vec<&'static str> {
    let Resource::StorageTexture { format, access, .. } = resource else { return Vec::new() };
    let reads_or_writes = matches!(access, Access::Read | Access::Write);
    let (feature, is_in_table) = match format.as_str() {
        "r32uint" | "r32sint" => (None, true),
        "r32float" => (None, *access != Access::Atomic),
        "rgba8unorm" | "rgba8snorm" | "rgba8uint" | "rgba8sint" | "rg32uint" | "rg32sint"
        | "rg32float" | "rgba16uint" | "rgba16sint" | "rgba16float" | "rgba32uint"
        | "rgba32sint" | "rgba32float" => (None, reads_or_writes),
        "r16unorm" | "r16snorm" | "rg16unorm" | "rg16snorm" | "rgba16unorm" | "rgba16snorm" => {
            (Some("TEXTURE_FORMAT_16BIT_NORM"), reads_or_writes)
        }
        "r64uint" => (Some("TEXTURE_INT64_ATOMIC"), *access != Access::ReadWrite),
        "bgra8unorm" if *access == Access::Write => (Some("BGRA8UNORM_STORAGE"), true),
        _ => (None, false),
    };
    let atomic = (*access == Access::Atomic).then_some("TEXTURE_ATOMIC");
    [feature, atomic, (!is_in_table).then_some(ADAPTER_FORMATS)].into_iter().flatten().collect()
}

/// Why no device takes this group, if it has a binding array beside what may not be there.
pub(super) fn array_conflict(group: &GroupLayout) -> Option<String> {
    let bindings = || group.entries.iter().map(|entry| &entry.binding);
    let array = bindings().find(|binding| binding.count.is_some())?;
    bindings().filter(|binding| binding.count.is_none()).find_map(|other| {
        let what = match other.resource {
            Resource::Buffer { kind: BufferKind::Uniform, .. } => "the uniform",
            Resource::Buffer { dynamic_offset: true, .. } => "the dynamic offset of",
            Resource::ExternalTexture => "the external texture",
            _ => return None,
        };
        Some(format!(
            "wgpu refuses {what} `{}` in the group of the binding array `{}`, so move one out of \
             @group({})",
            other.name, array.name, array.group
        ))
    })
}
