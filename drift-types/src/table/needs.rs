//! What a pipeline asks of a device: capabilities, and limits counted as wgpu counts them.

use super::contents::{Entry, Program, Shader, Table};
use super::layout::{GroupLayout, LayoutEntry};
use super::limits::Limit;
use super::slot_needs::{array_conflict, slot_flags};
use crate::reflect::{Binding, BufferKind, EntryPoint, Resource, Stage, Stages};
use std::collections::{BTreeMap, BTreeSet};

/// wgpu's GL backend has this many units for the textures of a whole pipeline layout, and as many
/// for its samplers. It checks neither, and panics.
const GL_UNITS: usize = 16;

/// The least that each limit must be, and the capabilities that a device must have.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    limits: BTreeMap<Limit, u64>,
    /// Each with what asks for it. That is empty where the flag says enough.
    flags: BTreeMap<String, String>,
    storage_textures: BTreeSet<Binding>,
    /// The textures and the samplers of the largest layout, whichever stages see them.
    units: [usize; 2],
    conflicts: BTreeSet<String>,
}

impl Needs {
    /// The needs of a pipeline layout, and of the stand-in's group after it if asked.
    pub fn of_layouts(groups: &[GroupLayout], stand_in_group: bool) -> Self {
        let mut needs = Self::default();
        needs.cover_layouts(groups, stand_in_group);
        needs
    }

    /// The capabilities, as names from `wgpu::Features` and `wgpu::DownlevelFlags`.
    pub fn flags(&self) -> impl Iterator<Item = &str> {
        self.flags.keys().map(String::as_str)
    }

    /// What asks for one of [`Self::flags`], as the subject of a sentence.
    pub fn who_needs(&self, flag: &str) -> &str {
        self.flags.get(flag).filter(|who| !who.is_empty()).map_or("it", String::as_str)
    }

    /// The storage textures. What they can do depends on the adapter as well as on the flags.
    pub fn storage_textures(&self) -> impl Iterator<Item = &Binding> {
        self.storage_textures.iter()
    }

    /// Why no device can meet these needs.
    pub fn conflicts(&self) -> impl Iterator<Item = &str> {
        self.conflicts.iter().map(String::as_str)
    }

    /// Why OpenGL cannot meet them, whatever its limits say.
    pub fn conflicts_on_gl(&self) -> impl Iterator<Item = String> {
        let short =
            ["textures", "samplers"].into_iter().zip(self.units).filter(|(_, n)| *n > GL_UNITS);
        short.map(|(what, count)| {
            format!("GL has {GL_UNITS} {what} for all stages of a pipeline, and it needs {count}")
        })
    }

    /// What is needed of `limit`.
    pub fn get(&self, limit: Limit) -> u64 {
        self.limits.get(&limit).copied().unwrap_or(0)
    }

    /// Each limit of which something is needed, and how much.
    pub fn iter(&self) -> impl Iterator<Item = (Limit, u64)> {
        self.limits.iter().map(|(&limit, &need)| (limit, need))
    }

    /// Raises the need of `limit` to at least `need`.
    pub fn raise(&mut self, limit: Limit, need: u64) {
        if need > self.get(limit) {
            self.limits.insert(limit, need);
        }
    }

    /// Raises the needs to cover a pipeline layout, and the stand-in's group after it if asked.
    pub fn cover_layouts(&mut self, groups: &[GroupLayout], stand_in_group: bool) {
        self.raise(Limit::BindGroups, groups.len() as u64 + u64::from(stand_in_group));
        let entries = || groups.iter().flat_map(|group| &group.entries);
        for entry in entries() {
            slot_flags(entry)
                .into_iter()
                .for_each(|flag| self.ask(flag, || describe(&entry.binding)));
        }
        self.conflicts.extend(groups.iter().filter_map(array_conflict));

        let mut units = [0; 2];
        for LayoutEntry { binding, .. } in entries() {
            match binding.resource {
                Resource::Texture { .. } => units[0] += 1,
                Resource::Sampler(_) => units[1] += 1,
                Resource::StorageTexture { .. } => {
                    _ = self.storage_textures.insert(binding.clone())
                }
                _ => {}
            }
        }
        self.cover(&Self { units, ..Self::default() });

        let mut dynamic = Self::default();
        for LayoutEntry { binding, .. } in entries() {
            self.raise(Limit::BindingsPerGroup, u64::from(binding.binding) + 1);
            if let Resource::Buffer { kind, dynamic_offset, min_size } = binding.resource {
                let (size, offsets) = match kind {
                    BufferKind::Uniform => (Limit::UniformBufferSize, Limit::DynamicUniformBuffers),
                    _ => (Limit::StorageBufferSize, Limit::DynamicStorageBuffers),
                };
                self.raise(size, min_size);
                dynamic.add(offsets, dynamic_offset.into());
            }
        }
        self.cover(&dynamic);

        for &stage in Stage::ALL {
            let mut counts = Self::default();
            counts.add(Limit::UniformBuffers, stand_in_group.into());
            for entry in entries().filter(|entry| entry.visibility.contains(stage)) {
                counts.count_binding(entry);
            }
            let (buffers, textures) =
                (counts.get(Limit::StorageBuffers), counts.get(Limit::StorageTextures));
            let others =
                counts.get(Limit::UniformBuffers) + counts.get(Limit::AccelerationStructures);
            counts.add(Limit::BuffersAndAccelerationStructures, buffers + others);
            if stage == Stage::Vertex {
                counts.add(Limit::VertexStorageBuffers, buffers);
                counts.add(Limit::VertexStorageTextures, textures);
            } else if stage == Stage::Fragment {
                counts.add(Limit::FragmentStorageBuffers, buffers);
                counts.add(Limit::FragmentStorageTextures, textures);
            }
            self.cover(&counts);
        }
    }

    /// Raises the needs to cover one stage of a pipeline, less its layout. `text` holds `entry`.
    pub fn cover_stage(&mut self, table: &Table, shader: &Shader, text: u32, entry: &Entry) {
        self.cover_entry(table, entry);
        // wgpu validates a whole text before it looks at the entry point.
        for sibling in shader.entries_of(text).map(|other| table.entry_point(other)) {
            let who = || format!("the entry point `{}`, in the same text,", sibling.name);
            sibling.requires.iter().for_each(|flag| self.ask(flag, who));
        }
    }

    /// Raises the needs to cover an entry point, and the sizes of the buffers that it uses.
    fn cover_entry(&mut self, table: &Table, entry: &Entry) {
        let entry_point = table.entry_point(entry);
        self.cover_entry_point(entry_point);
        // wgpu checks this of render pipelines only.
        let drawn_with = entry.bindings.iter().filter(|_| entry_point.stage != Stage::Compute);
        for binding in drawn_with.map(|&at| &table.bindings[at as usize]) {
            if let Resource::Buffer { min_size, .. } = binding.resource
                && !min_size.is_multiple_of(16)
            {
                self.ask("BUFFER_BINDINGS_NOT_16_BYTE_ALIGNED", || {
                    format!(
                        "{}, whose {min_size} bytes are not a multiple of 16,",
                        describe(binding)
                    )
                });
            }
        }
    }

    /// Raises the needs to cover an entry point's inputs, outputs and workgroup.
    fn cover_entry_point(&mut self, entry: &EntryPoint) {
        let end = |locations: &[crate::reflect::Location]| {
            locations.iter().map(|l| u64::from(l.location) + 1).max().unwrap_or(0)
        };
        let builtins = u64::from(entry.builtin_varyings);
        entry.requires.iter().for_each(|flag| self.ask(flag, String::new));
        self.raise(Limit::ImmediateSize, entry.immediate_bytes.into());
        match entry.stage {
            Stage::Vertex => {
                self.raise(Limit::VertexAttributes, end(&entry.inputs));
                // Clip distances take the last locations, where other built-ins take any.
                self.raise(Limit::InterStageVariables, end(&entry.outputs) + builtins);
            }
            Stage::Fragment => {
                self.raise(
                    Limit::InterStageVariables,
                    end(&entry.inputs).max(entry.inputs.len() as u64 + builtins),
                );
                self.raise(Limit::ColorAttachments, end(&entry.outputs));
            }
            Stage::Compute => {
                self.ask("COMPUTE_SHADERS", String::new);
                let limits = [Limit::WorkgroupSizeX, Limit::WorkgroupSizeY, Limit::WorkgroupSizeZ];
                let mut invocations = 1u64;
                for (limit, axis) in limits.into_iter().zip(&entry.workgroup_size) {
                    let size = axis.default_size().unwrap_or(1).into();
                    self.raise(limit, size);
                    invocations = invocations.saturating_mul(size);
                }
                self.raise(Limit::WorkgroupInvocations, invocations);
                self.raise(Limit::WorkgroupStorage, entry.workgroup_bytes.into());
            }
        }
    }

    /// Raises every need to at least `other`'s.
    pub fn cover(&mut self, other: &Self) {
        for (limit, need) in other.iter() {
            self.raise(limit, need);
        }
        other.flags.iter().for_each(|(flag, who)| self.ask(flag, || who.clone()));
        self.storage_textures.extend(other.storage_textures.iter().cloned());
        self.units = [0, 1].map(|kind| self.units[kind].max(other.units[kind]));
        self.conflicts.extend(other.conflicts.iter().cloned());
    }

    /// The first to ask for a flag is the one that a message names.
    fn ask(&mut self, flag: &str, who: impl FnOnce() -> String) {
        if !self.flags.contains_key(flag) {
            self.flags.insert(flag.into(), who());
        }
    }

    fn add(&mut self, limit: Limit, more: u64) {
        self.raise(limit, self.get(limit) + more);
    }

    fn count_binding(&mut self, entry: &LayoutEntry) {
        if let Some(count) = entry.binding.count {
            match entry.binding.resource {
                Resource::Sampler(_) => self.add(Limit::BindingArraySamplers, count.into()),
                Resource::AccelerationStructure { .. } => {
                    self.add(Limit::BindingArrayAccelerationStructures, count.into());
                }
                _ => {}
            }
            return self.add(Limit::BindingArrayElements, count.into());
        }
        match entry.binding.resource {
            Resource::Buffer { kind: BufferKind::Uniform, .. } => {
                self.add(Limit::UniformBuffers, 1);
            }
            Resource::Buffer { .. } => self.add(Limit::StorageBuffers, 1),
            Resource::Texture { .. } => self.add(Limit::SampledTextures, 1),
            Resource::StorageTexture { .. } => self.add(Limit::StorageTextures, 1),
            Resource::Sampler(_) => self.add(Limit::Samplers, 1),
            Resource::AccelerationStructure { .. } => self.add(Limit::AccelerationStructures, 1),
            // The WebGPU specification counts an external texture as all of these.
            Resource::ExternalTexture => {
                self.add(Limit::SampledTextures, 4);
                self.add(Limit::Samplers, 1);
                self.add(Limit::UniformBuffers, 1);
            }
        }
    }
}

fn describe(binding: &Binding) -> String {
    format!("`{}: {}`", binding.name, binding.wgsl_type)
}

impl Table {
    /// What one program needs with a layout of only its own bindings.
    pub fn needs_of(&self, shader: &Shader, program: Program, stand_in_group: bool) -> Needs {
        let entries: Vec<_> = program.texts().flat_map(|text| shader.entries_of(text)).collect();
        let mut needs = Needs::default();
        for pipeline in entries.chunks(if shader.layout_per_entry { 1 } else { usize::MAX }) {
            let uses = |entry: &Entry| {
                let stages = Stages::default().with(self.entry_point(entry).stage);
                Vec::from_iter(entry.bindings.iter().map(|&b| (&self.bindings[b as usize], stages)))
            };
            let uses: Vec<_> = pipeline.iter().flat_map(|entry| uses(entry)).collect();
            let last = uses.iter().map(|(binding, _)| binding.group + 1).max().unwrap_or(0);
            let count = if stand_in_group { shader.groups.len() as u32 } else { last };
            let layout = |index| {
                let slots = uses.iter().copied().filter(|(binding, _)| binding.group == index);
                GroupLayout::union(slots).unwrap_or_default()
            };
            needs.cover_layouts(&Vec::from_iter((0..count).map(layout)), stand_in_group);
        }
        for text in program.texts() {
            shader.entries_of(text).for_each(|entry| needs.cover_entry(self, entry));
        }
        needs
    }
}
