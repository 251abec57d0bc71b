//! Reads bindings, overrides and entry points from a valid module of naga's.

use super::needs::wgpu_names;
use super::reflection::{MemberLayout, Reflection, StructLayout, TypeLayout};
use crate::base::limits;
use drift_types::order;
use drift_types::reflect::{
    Access, BufferKind, Dimension, EntryPoint, Location, Resource, SampleType, SamplerKind, Scalar,
    Stage, WorkgroupAxis, new,
};
use naga::common::wgsl::{ToWgsl, TypeContext};
use naga::valid::{Capabilities, FunctionInfo, ModuleInfo};
use naga::{
    AddressSpace, ArraySize, Handle, ImageClass, ScalarKind, StorageAccess, Type, TypeInner,
};
use rustc_hash::FxHashMap;

fn scalar(scalar: naga::Scalar) -> Scalar {
    match (scalar.kind, scalar.width) {
        (ScalarKind::Bool, _) => Scalar::Bool,
        (ScalarKind::Sint, 2) => Scalar::I16,
        (ScalarKind::Sint, 8) => Scalar::I64,
        (ScalarKind::Sint | ScalarKind::AbstractInt, _) => Scalar::I32,
        (ScalarKind::Uint, 2) => Scalar::U16,
        (ScalarKind::Uint, 8) => Scalar::U64,
        (ScalarKind::Uint, _) => Scalar::U32,
        (ScalarKind::Float, 2) => Scalar::F16,
        (ScalarKind::Float, 8) => Scalar::F64,
        (ScalarKind::Float | ScalarKind::AbstractFloat, _) => Scalar::F32,
    }
}

fn texture(dimension: naga::ImageDimension, arrayed: bool, class: ImageClass) -> Resource {
    let dimension = match (dimension, arrayed) {
        (naga::ImageDimension::D1, _) => Dimension::D1,
        (naga::ImageDimension::D2, false) => Dimension::D2,
        (naga::ImageDimension::D2, true) => Dimension::D2Array,
        (naga::ImageDimension::Cube, false) => Dimension::Cube,
        (naga::ImageDimension::Cube, true) => Dimension::CubeArray,
        (naga::ImageDimension::D3, _) => Dimension::D3,
    };
    let (sample, multisampled) = match class {
        ImageClass::Sampled { kind: ScalarKind::Sint, multi } => (SampleType::Sint, multi),
        ImageClass::Sampled { kind: ScalarKind::Uint, multi } => (SampleType::Uint, multi),
        ImageClass::Sampled { multi: true, .. } => (SampleType::UnfilterableFloat, true),
        ImageClass::Sampled { multi: false, .. } => (SampleType::Float, false),
        ImageClass::Depth { multi } => (SampleType::Depth, multi),
        ImageClass::External => return Resource::ExternalTexture,
        ImageClass::Storage { format, access } => {
            let access = match access {
                _ if access.contains(StorageAccess::ATOMIC) => Access::Atomic,
                StorageAccess::LOAD => Access::Read,
                StorageAccess::STORE => Access::Write,
                _ => Access::ReadWrite,
            };
            return Resource::StorageTexture { format: format.to_wgsl().into(), access, dimension };
        }
    };
    Resource::Texture { sample, dimension, multisampled }
}

/// Bytes of the variables in one address space that a function uses, each rounded up to `step`.
fn bytes_in(module: &naga::Module, info: &FunctionInfo, space: AddressSpace, step: u32) -> u32 {
    let used =
        module.global_variables.iter().filter(|(h, v)| v.space == space && !info[*h].is_empty());
    let sizes = used.filter_map(|(_, v)| module.types[v.ty].inner.try_size(module.to_ctx()));
    sizes.fold(0, |sum, size| sum.saturating_add(size.div_ceil(step).saturating_mul(step)))
}

/// Reflects the declarations of one module.
pub struct Reflector<'a> {
    /// The module, which must be valid.
    pub module: &'a naga::Module,
    /// What validating it gave.
    pub info: &'a ModuleInfo,
    /// For each global variable, its group and binding in the text.
    pub bindings: &'a [Option<naga::ResourceBinding>],
    /// Puts the names in a piece of WGSL as the author wrote them.
    pub as_written: &'a dyn Fn(&str) -> String,
    /// The name of the module that declares the struct which has this name in `module`.
    pub module_of: &'a dyn Fn(&str) -> String,
}

impl Reflector<'_> {
    /// An override. `id` is its `@id`.
    pub fn pipeline_override(&self, constant: &naga::Override, id: Option<u16>) -> Reflection {
        let ty = self.module.types[constant.ty].inner.scalar().map_or(Scalar::Bool, scalar);
        let mut found = new::pipeline_override(self.written(constant.name.as_deref()), ty);
        (found.id, found.has_default) = (id, constant.init.is_some());
        Reflection::Override(found)
    }

    /// The entry point at `index` of the module, which is for `stage` and `requires` these
    /// capabilities. It panics where naga does on setting overrides.
    pub fn entry_point(&self, index: usize, stage: Stage, requires: Capabilities) -> Reflection {
        let entry_point = &self.module.entry_points[index];
        let mut found = new::entry_point(self.written(Some(&entry_point.name)), stage);
        found.requires = wgpu_names(requires);
        self.stage_io(&entry_point.function, &mut found);
        self.sizes(index, self.info, &mut found);
        let slot =
            |variable: Handle<_>| self.bindings[variable.index()].map(|at| (at.group, at.binding));
        let pairs = self.info.get_entry_point(index).sampling_set.iter();
        let samplings = pairs.filter_map(|pair| Some([slot(pair.image)?, slot(pair.sampler)?]));
        Reflection::EntryPoint { entry_point: found, samplings: samplings.collect() }
    }

    fn written(&self, name: Option<&str>) -> String {
        (self.as_written)(name.unwrap_or_default())
    }

    fn type_name(&self, ty: Handle<Type>) -> String {
        (self.as_written)(&self.module.to_ctx().type_to_string(ty))
    }

    fn size_of(&self, ty: Handle<Type>) -> u32 {
        self.module.types[ty].inner.try_size(self.module.to_ctx()).unwrap_or(u32::MAX)
    }

    /// A variable that is bound at `place`, unless it is no kind of resource that wgpu has.
    pub fn binding(
        &self,
        variable: &naga::GlobalVariable,
        place: &naga::ResourceBinding,
    ) -> Option<Reflection> {
        let (ty, count) = match self.module.types[variable.ty].inner {
            TypeInner::BindingArray { base, size: ArraySize::Constant(len) } => {
                (base, Some(len.get()))
            }
            TypeInner::BindingArray { base, .. } => (base, Some(0)),
            _ => (variable.ty, None),
        };
        let (mut structs, mut layout) = (Vec::new(), None);
        let mut buffer = |kind| {
            layout = self.layout(ty, &mut structs, &mut { limits::REFLECTED_MEMBERS });
            Resource::Buffer { kind, dynamic_offset: false, min_size: self.size_of(ty).into() }
        };
        let resource = match (variable.space, &self.module.types[ty].inner) {
            (AddressSpace::Uniform, _) => buffer(BufferKind::Uniform),
            (AddressSpace::Storage { access: StorageAccess::LOAD }, _) => {
                buffer(BufferKind::ReadOnlyStorage)
            }
            (AddressSpace::Storage { .. }, _) => buffer(BufferKind::Storage),
            (_, &TypeInner::Image { dim, arrayed, class }) => texture(dim, arrayed, class),
            (_, TypeInner::Sampler { comparison: true }) => {
                Resource::Sampler(SamplerKind::Comparison)
            }
            (_, TypeInner::Sampler { comparison: false }) => {
                Resource::Sampler(SamplerKind::Filtering)
            }
            (_, &TypeInner::AccelerationStructure { vertex_return }) => {
                Resource::AccelerationStructure { vertex_return }
            }
            _ => return None,
        };
        let mut binding = new::binding(
            place.group,
            place.binding,
            self.written(variable.name.as_deref()),
            resource,
        );
        (binding.wgsl_type, binding.count) = (self.type_name(variable.ty), count);
        if let Resource::Buffer { .. } = binding.resource {
            binding.layout_hash = self.layout_hash(ty, &mut FxHashMap::default());
        }
        Some(Reflection::Binding { binding, structs, layout })
    }

    /// The names of types play no part, since the host cannot tell them.
    fn layout_hash(&self, ty: Handle<Type>, known: &mut FxHashMap<Handle<Type>, u32>) -> u32 {
        if let Some(&hash) = known.get(&ty) {
            return hash;
        }
        let mut text = String::new();
        match self.module.types[ty].inner {
            TypeInner::Array { base, size, stride } => {
                let len = if let ArraySize::Constant(len) = size { len.get() } else { 0 };
                text = format!("[{} {len} {stride}]", self.layout_hash(base, known));
            }
            TypeInner::Struct { ref members, span } => {
                for naga::StructMember { name, ty, offset, .. } in members {
                    let name = name.as_deref().unwrap_or_default();
                    text += &format!("{name} {offset} {},", self.layout_hash(*ty, known));
                }
                text += &span.to_string();
            }
            ref plain => _ = self.module.to_ctx().write_type_inner(plain, &mut text),
        }
        *known.entry(ty).or_insert(xxhash_rust::xxh3::xxh3_64(text.as_bytes()) as u32)
    }

    /// The layout of a type, if it is written out in no more than `budget` members. Each struct in
    /// it is also added to `structs`.
    fn layout(
        &self,
        ty: Handle<Type>,
        structs: &mut Vec<StructLayout>,
        budget: &mut usize,
    ) -> Option<TypeLayout> {
        let Type { name, inner } = &self.module.types[ty];
        Some(match *inner {
            TypeInner::Array { base, size, stride } => {
                let len = if let ArraySize::Constant(len) = size { Some(len.get()) } else { None };
                let element = Box::new(self.layout(base, structs, budget)?);
                TypeLayout::Array { element, stride, len }
            }
            TypeInner::Struct { ref members, span } => {
                *budget = budget.checked_sub(members.len())?;
                let members = members.iter().map(|member| {
                    let ty = self.layout(member.ty, structs, budget)?;
                    let name = member.name.clone().unwrap_or_default();
                    Some(MemberLayout { name, offset: member.offset, ty })
                });
                let layout = StructLayout {
                    members: members.collect::<Option<_>>()?,
                    module: (self.module_of)(name.as_deref().unwrap_or_default()),
                    name: self.type_name(ty),
                    size: span,
                };
                structs.extend((!structs.contains(&layout)).then(|| layout.clone()));
                TypeLayout::Struct(layout)
            }
            _ => {
                let mut wgsl = String::new();
                _ = self.module.to_ctx().write_type_inner(inner, &mut wgsl);
                TypeLayout::Plain { wgsl, size: self.size_of(ty) }
            }
        })
    }

    fn stage_io(&self, function: &naga::Function, found: &mut EntryPoint) {
        let arguments =
            function.arguments.iter().map(|a| (true, a.name.as_deref(), a.ty, &a.binding));
        let result = function.result.iter().map(|result| (false, None, result.ty, &result.binding));
        for (is_input, name, ty, binding) in arguments.chain(result) {
            match (binding, &self.module.types[ty].inner) {
                (Some(binding), _) => self.add_io(is_input, name, ty, binding, found),
                (None, TypeInner::Struct { members, .. }) => members.iter().for_each(|member| {
                    if let Some(binding) = &member.binding {
                        self.add_io(is_input, member.name.as_deref(), member.ty, binding, found);
                    }
                }),
                (None, _) => {}
            }
        }
        for locations in [&mut found.inputs, &mut found.outputs] {
            order::sort_by_key(locations, |location| location.location);
            // The two sources of dual-source blending are one colour target.
            locations.dedup_by_key(|location| location.location);
        }
    }

    fn add_io(
        &self,
        is_input: bool,
        name: Option<&str>,
        ty: Handle<Type>,
        binding: &naga::Binding,
        found: &mut EntryPoint,
    ) {
        use naga::{BuiltIn, Interpolation, Sampling};

        let is_varying = found.stage == if is_input { Stage::Fragment } else { Stage::Vertex };
        let (location, interpolation, sampling) = match *binding {
            naga::Binding::Location { location, interpolation, sampling, .. } => {
                (location, interpolation.unwrap_or(Interpolation::Flat), sampling)
            }
            naga::Binding::BuiltIn(builtin) => {
                found.builtin_varyings += match builtin {
                    _ if !is_varying => 0,
                    BuiltIn::Position { .. } | BuiltIn::PointSize => 0,
                    BuiltIn::ClipDistances => self.size_of(ty).div_ceil(16),
                    BuiltIn::Barycentric { .. } => 3,
                    _ => 1,
                };
                return;
            }
        };
        let inner = match self.module.types[ty].inner {
            // A per-vertex input is an array of what the vertex stage gives.
            TypeInner::Array { base, .. } => &self.module.types[base].inner,
            ref inner => inner,
        };
        let components = if let TypeInner::Vector { size, .. } = *inner { size as u8 } else { 1 };
        let ty = inner.scalar().map_or(Scalar::F32, scalar);
        let mut location: Location =
            new::location(name.unwrap_or("").into(), location, ty, components);
        if is_varying {
            let is_flat = interpolation == Interpolation::Flat;
            let sampling =
                sampling.unwrap_or(if is_flat { Sampling::First } else { Sampling::Center });
            location.interpolation = format!("{}, {}", interpolation.to_wgsl(), sampling.to_wgsl());
        }
        if is_input { &mut found.inputs } else { &mut found.outputs }.push(location);
    }

    fn sizes(&self, index: usize, info: &ModuleInfo, found: &mut EntryPoint) {
        let (module, entry_point) = (self.module, &self.module.entry_points[index]);
        let uses = info.get_entry_point(index);
        found.immediate_bytes = bytes_in(module, uses, AddressSpace::Immediate, 4);
        for (handle, variable) in module.global_variables.iter() {
            if variable.space == AddressSpace::Immediate && !uses[handle].is_empty() {
                found.immediate_hash = self.layout_hash(variable.ty, &mut FxHashMap::default());
            }
        }
        if found.stage != Stage::Compute {
            return;
        }
        let is_pending = |(handle, variable): (_, &naga::GlobalVariable)| {
            let inner = &module.types[variable.ty].inner;
            let handle: Handle<naga::GlobalVariable> = handle;
            matches!(inner, TypeInner::Array { size: ArraySize::Pending(_), .. })
                && !uses[handle].is_empty()
        };
        let overridable = entry_point.workgroup_size_overrides.unwrap_or_default();
        let with_defaults = overridable.iter().any(Option::is_some)
            || module.global_variables.iter().any(is_pending);
        let with_defaults = with_defaults.then(|| {
            let only = Some((entry_point.stage, entry_point.name.as_str()));
            naga::back::pipeline_constants::process_overrides(
                module,
                info,
                only,
                &Default::default(),
            )
        });
        let with_defaults = with_defaults.and_then(Result::ok);
        found.workgroup_bytes = match &with_defaults {
            Some((module, info)) => {
                bytes_in(module, info.get_entry_point(0), AddressSpace::WorkGroup, 16)
            }
            None => bytes_in(module, uses, AddressSpace::WorkGroup, 16),
        };
        let axis = |axis: usize| match overridable[axis] {
            None => WorkgroupAxis::Fixed(entry_point.workgroup_size[axis]),
            Some(_) => WorkgroupAxis::Overridable {
                default: with_defaults
                    .as_ref()
                    .map(|(module, _)| module.entry_points[0].workgroup_size[axis]),
            },
        };
        found.workgroup_size = (0..3).map(axis).collect();
    }
}
