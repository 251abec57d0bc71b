//! What a pipeline asks of a device, and whether the device has it.

use drift_types::reflect::{Access, BufferKind, Dimension, EntryPoint, Resource, Stage};
use drift_types::table::{GroupLayout, LayoutEntry, Needs};
use std::collections::BTreeSet;

/// What a device has.
#[derive(Clone)]
pub(crate) struct Capabilities {
    pub limits: wgpu::Limits,
    pub features: wgpu::Features,
    pub downlevel: wgpu::DownlevelFlags,
}

/// What a pipeline needs.
#[derive(Clone, Default)]
pub(crate) struct Demand<'a> {
    limits: Needs,
    /// Names from `wgpu::Features` and `wgpu::DownlevelFlags`.
    flags: BTreeSet<&'a str>,
}

impl<'a> Demand<'a> {
    /// `with_row` adds the stand-in's group.
    pub fn of_layouts(groups: &[GroupLayout], with_row: bool) -> Self {
        let mut demand = Self::default();
        demand.limits.cover_layouts(groups, with_row);
        for flag in groups.iter().flat_map(|group| &group.entries).flat_map(slot_flags) {
            demand.flags.insert(flag);
        }
        demand
    }

    pub fn cover_entry_point(&mut self, entry: &'a EntryPoint) {
        self.limits.cover_entry_point(entry);
        self.flags.extend(entry.requires.iter().map(String::as_str));
        self.flags.extend((entry.stage == Stage::Compute).then_some("COMPUTE_SHADERS"));
    }
}

/// What a slot of a layout needs, whether or not any entry point uses it.
fn slot_flags(LayoutEntry { binding, visibility }: &LayoutEntry) -> Vec<&'static str> {
    let resource = &binding.resource;
    let (is_storage, writes) = match *resource {
        Resource::Buffer { kind, .. } => (kind != BufferKind::Uniform, kind == BufferKind::Storage),
        Resource::StorageTexture { access, .. } => (true, access != Access::Read),
        _ => (false, false),
    };
    let is_buffer = matches!(resource, Resource::Buffer { .. });
    let is_tlas = matches!(resource, Resource::AccelerationStructure { .. });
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
        (is_tlas, "EXPERIMENTAL_RAY_QUERY"),
        (matches!(resource, Resource::ExternalTexture), "EXTERNAL_TEXTURE"),
    ];
    flags.into_iter().filter_map(|(needed, flag)| needed.then_some(flag)).collect()
}

impl Capabilities {
    /// All that the device lacks, with the numbers. `None` if it has room.
    pub fn shortfall(&self, demand: &Demand<'_>) -> Option<String> {
        let flags = demand.flags.iter().filter_map(|&name| {
            let lacks_feature = wgpu::Features::from_name(name).map(|f| !self.features.contains(f));
            let lacks_flag =
                wgpu::DownlevelFlags::from_name(name).map(|f| !self.downlevel.contains(f));
            // A name that this wgpu does not know is left for it to judge when it compiles.
            match (lacks_feature, lacks_flag) {
                (Some(true), _) => Some(format!("it needs `Features::{name}`")),
                (_, Some(true)) => Some(format!("it needs `DownlevelFlags::{name}`")),
                _ => None,
            }
        });
        let limits = demand.limits.iter().filter_map(|(limit, need)| {
            let has = drift_types::read_limit!(self.limits, limit);
            (need > has).then(|| format!("`{}` is {has} and it needs {need}", limit.name()))
        });
        let short: Vec<_> = flags.chain(limits).collect();
        (!short.is_empty()).then(|| short.join("; "))
    }
}
