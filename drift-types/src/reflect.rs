//! What a shader asks of a pipeline, learnt at build time so that nothing parses WGSL later.
//!
//! These types are stored in tables. A change to a field, or to the order of variants, is a
//! change of the table's format: see `docs/formats.md`.

use serde::{Deserialize, Serialize};

/// A programmable stage of a pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stage {
    /// `@vertex`
    Vertex,
    /// `@fragment`
    Fragment,
    /// `@compute`
    Compute,
}

impl Stage {
    /// Every stage, in pipeline order.
    pub const ALL: &[Self] = &[Self::Vertex, Self::Fragment, Self::Compute];
}

impl std::fmt::Display for Stage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Vertex => "vertex",
            Self::Fragment => "fragment",
            Self::Compute => "compute",
        })
    }
}

/// A set of stages.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Stages(u8);

impl Stages {
    /// Whether `stage` is in the set.
    pub const fn contains(self, stage: Stage) -> bool {
        self.0 & (1 << stage as u8) != 0
    }

    /// The set with `stage` added.
    #[must_use]
    pub const fn with(self, stage: Stage) -> Self {
        Self(self.0 | (1 << stage as u8))
    }

    /// The stages in either set.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The stages in the set, in pipeline order.
    pub fn iter(self) -> impl Iterator<Item = Stage> {
        Stage::ALL.iter().copied().filter(move |&stage| self.contains(stage))
    }
}

impl FromIterator<Stage> for Stages {
    fn from_iter<I: IntoIterator<Item = Stage>>(stages: I) -> Self {
        stages.into_iter().fold(Self::default(), Self::with)
    }
}

/// One entry point of one variant.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The function's name, as the author wrote it.
    pub name: String,
    /// The stage that it runs in.
    pub stage: Stage,
    /// The workgroup size of a compute entry point. Empty for the other stages.
    pub workgroup_size: Vec<WorkgroupAxis>,
    /// The `@location` inputs, by location: a vertex stage's attributes, or a fragment stage's
    /// varyings.
    pub inputs: Vec<Location>,
    /// The `@location` outputs, by location: varyings, or colour targets.
    pub outputs: Vec<Location>,
    /// How many inter-stage variables its built-in inputs or outputs take up, beyond its
    /// locations.
    pub builtin_varyings: u32,
    /// Bytes of `var<workgroup>` that it uses.
    pub workgroup_bytes: u32,
    /// Bytes of `var<immediate>` that it uses.
    pub immediate_bytes: u32,
    /// As [`Binding::layout_hash`], for that variable.
    pub immediate_hash: u32,
    /// What the device must support, sorted, as the names of flags in `wgpu::Features` or in
    /// `wgpu::DownlevelFlags`.
    pub requires: Vec<String>,
}

/// One axis of a workgroup's size.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum WorkgroupAxis {
    /// A size that is known at build time.
    Fixed(u32),
    /// A size that depends on overrides.
    Overridable {
        /// The size when no override is given a value, if all of them have defaults.
        default: Option<u32>,
    },
}

impl WorkgroupAxis {
    /// The size when no override is given a value.
    pub fn default_size(&self) -> Option<u32> {
        match *self {
            Self::Fixed(size) => Some(size),
            Self::Overridable { default } => default,
        }
    }
}

/// An input or output of a stage.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// The name of the parameter or member. Empty for a bare return value.
    pub name: String,
    /// The number in `@location`.
    pub location: u32,
    /// The type of each component.
    pub scalar: Scalar,
    /// 1 for a scalar, else the vector's length.
    pub components: u8,
    /// The interpolation of a varying in full, such as `perspective, center`. Otherwise empty.
    pub interpolation: String,
}

/// A WGSL scalar type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant is the WGSL type of that name")]
pub enum Scalar {
    Bool,
    F32,
    I32,
    U32,
    F16,
    F64,
    I64,
    U64,
    I16,
    U16,
}

impl std::fmt::Display for Scalar {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// A pipeline-overridable constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Override {
    /// Its name, as the author wrote it.
    pub name: String,
    /// The number in `@id`. wgpu knows an override that has one by that number alone.
    pub id: Option<u16>,
    /// Its type.
    pub scalar: Scalar,
    /// Whether a pipeline may leave it unset.
    pub has_default: bool,
}

/// A resource that is bound to a shader, with what the manifest states about it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Binding {
    /// The number in `@group`.
    pub group: u32,
    /// The number in `@binding`.
    pub binding: u32,
    /// The variable's name, as the author wrote it.
    pub name: String,
    /// The variable's type, such as `array<Light>`, for messages and documentation.
    pub wgsl_type: String,
    /// What kind of resource it is.
    pub resource: Resource,
    /// The length of a `binding_array`.
    pub count: Option<u32>,
    /// Stages that the manifest makes it visible to, whether they use it or not.
    pub stated_visibility: Stages,
    /// For a buffer, a hash of the name, type and offset of all that it holds. Otherwise 0.
    pub layout_hash: u32,
}

/// The kind of a bound resource.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Resource {
    /// A uniform or storage buffer.
    Buffer {
        /// The address space and access.
        kind: BufferKind,
        /// Whether `set_bind_group` takes an offset for it.
        dynamic_offset: bool,
        /// The fewest bytes that may be bound. A runtime-sized array counts as one element.
        min_size: u64,
    },
    /// A sampled or depth texture.
    Texture {
        /// What sampling it gives.
        sample: SampleType,
        /// The dimension of the view.
        dimension: Dimension,
        /// Whether it has several samples a texel.
        multisampled: bool,
    },
    /// A storage texture.
    StorageTexture {
        /// The texel format as WGSL spells it, such as `rgba8unorm`.
        format: String,
        /// What the shader may do with it.
        access: Access,
        /// The dimension of the view.
        dimension: Dimension,
    },
    /// A sampler.
    Sampler(SamplerKind),
    /// `texture_external`
    ExternalTexture,
    /// `acceleration_structure`
    AccelerationStructure {
        /// Whether hits give their triangle's vertices.
        vertex_return: bool,
    },
}

/// The address space and access of a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum BufferKind {
    /// `var<uniform>`
    Uniform,
    /// `var<storage, read>`
    ReadOnlyStorage,
    /// `var<storage, read_write>`
    Storage,
}

/// What sampling a texture gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum SampleType {
    /// Floats, from a format that can be filtered.
    Float,
    /// Floats, from any float format.
    UnfilterableFloat,
    /// Depth.
    Depth,
    /// Signed integers.
    Sint,
    /// Unsigned integers.
    Uint,
}

/// The dimension of a texture view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names are wgpu's")]
pub enum Dimension {
    D1,
    D2,
    D2Array,
    Cube,
    CubeArray,
    D3,
}

/// What a shader may do with a storage texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each variant is the WGSL access mode of that name")]
pub enum Access {
    Read,
    Write,
    ReadWrite,
    Atomic,
}

/// The kind of a sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum SamplerKind {
    /// It may filter.
    Filtering,
    /// It takes the nearest texel, so it can read unfilterable textures.
    NonFiltering,
    /// `sampler_comparison`
    Comparison,
}

/// Constructors for the compiler. They are no part of the stable interface.
#[doc(hidden)]
pub mod new {
    use super::*;

    pub fn entry_point(name: String, stage: Stage) -> EntryPoint {
        EntryPoint {
            name,
            stage,
            workgroup_size: Vec::new(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            builtin_varyings: 0,
            workgroup_bytes: 0,
            immediate_bytes: 0,
            immediate_hash: 0,
            requires: Vec::new(),
        }
    }

    pub fn location(name: String, location: u32, scalar: Scalar, components: u8) -> Location {
        Location { name, location, scalar, components, interpolation: String::new() }
    }

    pub fn pipeline_override(name: String, scalar: Scalar) -> Override {
        Override { name, id: None, scalar, has_default: false }
    }

    pub fn binding(group: u32, binding: u32, name: String, resource: Resource) -> Binding {
        Binding {
            group,
            binding,
            name,
            wgsl_type: String::new(),
            resource,
            count: None,
            stated_visibility: Stages::default(),
            layout_hash: 0,
        }
    }
}
