//! Calls of shader functions.

use super::batch::Compiled;
use super::gpu::{self, CallError};
use crate::buffer::bytes::Owner;
use crate::buffer::known::tag_of;
use crate::error::list;
use crate::lock::lock;
use crate::matching::misfit_in_text;
use crate::table::constant_name;
use drift_shaders::Build;
use drift_shaders::calls::{Catalogue, Harness, Request};
use drift_types::layout::{Definition, Type};
use drift_types::reflect::{Binding, BufferKind, Resource};
use drift_types::{GpuType, GpuValues, bytemuck};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use wgpu::{BindingResource, BufferUsages};

/// The functions of every module of a manifest and its libraries, and a device to call them on.
///
/// It reads the files once, so keep one in a `static LazyLock` for all of a crate's tests. Clones
/// are cheap.
#[derive(Clone)]
pub struct Functions {
    catalogue: Arc<Catalogue>,
    device: wgpu::Device,
    queue: wgpu::Queue,
}

impl Functions {
    /// The modules of `build`, on a device that the process shares. That has all that its adapter
    /// offers, and the variables `WGPU_BACKEND` and `WGPU_ADAPTER_NAME` choose the adapter.
    pub fn new(build: Build) -> Result<Self, CallError> {
        let (device, queue) = gpu::shared()?;
        Self::on_device(build, &device, &queue)
    }

    /// The modules of `build`, on a device of your own.
    pub fn on_device(
        build: Build,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
    ) -> Result<Self, CallError> {
        let catalogue = Arc::new(Catalogue::read(&build).map_err(CallError::of)?);
        Ok(Self { catalogue, device: device.clone(), queue: queue.clone() })
    }

    /// The function at `path`, such as `fx::noise::grain`. Whatever is wrong with that is reported
    /// when it is called.
    pub fn get<'a>(&self, path: &str) -> Function<'a> {
        Function {
            functions: self.clone(),
            request: Request { path: path.into(), ..Request::default() },
            overrides: BTreeMap::new(),
            given: BTreeMap::new(),
            compiled: Arc::default(),
        }
    }

    /// The device, to make resources on.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// Its queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }
}

impl std::fmt::Debug for Functions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Functions").finish_non_exhaustive()
    }
}

/// What a binding is given.
#[derive(Clone, Debug)]
enum Given<'a> {
    Value(Type, Vec<u8>),
    Resource(BindingResource<'a>),
}

/// The fingerprints of the types of a call's arguments and of its results.
type Shape = [Vec<u64>; 2];

/// One function under some features, from [`Functions::get`]. It is compiled by its first call.
#[derive(Clone, Debug)]
#[must_use]
pub struct Function<'a> {
    functions: Functions,
    request: Request,
    overrides: BTreeMap<String, f64>,
    given: BTreeMap<String, Given<'a>>,
    compiled: Arc<Mutex<BTreeMap<Shape, Arc<Compiled>>>>,
}

impl<'a> Function<'a> {
    /// Sets features, from a key or from text such as `INSTANCED,SHADOWS=MAP`. The others keep their
    /// defaults, and the manifest's rules do not apply.
    pub fn with_features(mut self, features: impl ToString) -> Self {
        self.request.features.push(features.to_string());
        self.changed()
    }

    /// Calls it as the shader `name` would: with that shader's features and defines, the `#define`s
    /// of its source, and the replacements of `virtual` functions that its imports bring.
    pub fn in_shader(mut self, name: impl Into<String>) -> Self {
        self.request.shader = Some(name.into());
        self.changed()
    }

    /// Imports `module` as well, so that its `override fn`s replace what they name.
    pub fn with_import(mut self, module: impl Into<String>) -> Self {
        self.request.imports.push(module.into());
        self.changed()
    }

    /// Sets a WGSL `override`.
    pub fn with_override(mut self, name: impl Into<String>, value: impl Into<f64>) -> Self {
        self.overrides.insert(name.into(), value.into());
        self.changed()
    }

    /// Gives the uniform, storage or immediate variable `name` a buffer that holds `value`. Each
    /// batch starts with a fresh copy.
    pub fn with_value<T: GpuType + ?Sized>(mut self, name: impl Into<String>, value: &T) -> Self {
        self.given.insert(name.into(), Given::Value(T::TYPE, value.to_bytes()));
        self
    }

    /// Gives a resource to the variable `name`, or to the texture or sampler parameter of that name.
    pub fn with_resource(mut self, name: impl Into<String>, resource: BindingResource<'a>) -> Self {
        self.given.insert(name.into(), Given::Resource(resource));
        self
    }

    /// The names of the bound variables that it reaches, each of which needs a value or a resource.
    pub fn bindings(&self) -> Result<Vec<String>, CallError> {
        self.functions.catalogue.bindings(&self.request).map_err(CallError::of)
    }

    fn changed(self) -> Self {
        Self { compiled: Arc::default(), ..self }
    }

    /// Calls it with a tuple of `arguments`, or with one that stands alone.
    ///
    /// For a pointer, give the value that it points to. `R` is the type of the result. To get those
    /// values back too, make it a tuple of the result, if there is one, and then all of them.
    pub fn call<R: GpuValues>(&self, arguments: impl GpuValues) -> Result<R, CallError> {
        Ok(self.call_each([arguments])?.remove(0))
    }

    /// As [`Self::call`] for each of `inputs`, in one dispatch.
    pub fn call_each<R: GpuValues, A: GpuValues>(
        &self,
        inputs: impl IntoIterator<Item = A>,
    ) -> Result<Vec<R>, CallError> {
        let compiled = self.compile(A::TYPES, R::TYPES)?;
        let Harness { input, output, .. } = &compiled.harness;
        let mut words = Vec::<u32>::new();
        for arguments in inputs {
            let start = words.len();
            words.resize(start + input.stride / 4, 0);
            arguments.encode_at(&input.offsets, bytemuck::cast_slice_mut(&mut words[start..]));
        }
        let bytes = self.run(&compiled, &words).map_err(|cause| self.refusal(cause))?;
        let rows = bytes.chunks_exact(output.stride).enumerate().map(|(index, row)| match row[0] {
            0 => {
                Err(format!("call {index} did not return: it was discarded, or the driver gave up"))
            }
            _ => {
                R::decode_at(&output.offsets, row).map_err(|cause| format!("call {index}: {cause}"))
            }
        });
        rows.collect::<Result<_, _>>().map_err(|cause| self.refusal(cause))
    }

    fn refusal(&self, cause: String) -> CallError {
        CallError(format!("cannot call `{}`: {cause}", self.request.path))
    }

    fn compile(
        &self,
        arguments: &'static [Type],
        results: &'static [Type],
    ) -> Result<Arc<Compiled>, CallError> {
        let fingerprint = |ty| Definition { buffer: Some(ty), vertex: None }.fingerprint();
        let shape = [arguments, results].map(|types| types.iter().map(fingerprint).collect());
        if let Some(compiled) = lock(&self.compiled).get(&shape) {
            return Ok(compiled.clone());
        }
        let Functions { catalogue, device, .. } = &self.functions;
        let harness =
            catalogue.harness(&self.request, arguments, results).map_err(CallError::of)?;
        let compiled = self.constants(&harness).and_then(|constants| {
            let constants = constants.iter().map(|(name, value)| (name.as_str(), *value));
            Compiled::new(device, harness, &Vec::from_iter(constants))
        });
        let compiled = Arc::new(compiled.map_err(|cause| self.refusal(cause))?);
        lock(&self.compiled).insert(shape, compiled.clone());
        Ok(compiled)
    }

    fn constants(&self, harness: &Harness) -> Result<Vec<(String, f64)>, String> {
        let plain = harness.overrides.iter().filter(|(_, of_feature)| of_feature.is_none());
        let plain = Vec::from_iter(plain.map(|(declared, _)| &declared.name));
        if let Some(stray) = self.overrides.keys().find(|name| !plain.contains(name)) {
            return Err(format!("it reads no override `{stray}`; it reads: {}", list(plain)));
        }
        let constants = harness.overrides.iter().filter_map(|(declared, of_feature)| {
            let name = &declared.name;
            match of_feature.or(self.overrides.get(name).copied()) {
                Some(value) => Some(Ok((constant_name(declared), value))),
                None if declared.has_default => None,
                None => Some(Err(format!(
                    "the override `{name}` has no default; set it with `with_override`"
                ))),
            }
        });
        constants.collect()
    }

    fn run(&self, compiled: &Compiled, input: &[u32]) -> Result<Vec<u8>, String> {
        let (Functions { device, queue, .. }, harness) = (&self.functions, &compiled.harness);
        let declarations = Vec::from_iter(harness.wgsl.split("\n\n"));
        let buffers = harness.bindings.iter().map(|binding| {
            let buffer = self.buffer_for(binding, &declarations);
            buffer.map_err(|cause| format!("`{}: {}` {cause}", binding.name, binding.wgsl_type))
        });
        let buffers = buffers.collect::<Result<Vec<_>, _>>()?;
        if input.is_empty() {
            return Ok(Vec::new());
        }
        let resources = harness.bindings.iter().zip(&buffers).filter_map(|(binding, buffer)| {
            match &self.given[&binding.name] {
                Given::Resource(resource) => Some(resource.clone()),
                Given::Value(..) => buffer.as_ref().map(wgpu::Buffer::as_entire_binding),
            }
        });
        compiled.run((device, queue), input, resources.collect())
    }

    /// Checks what `binding` is given, and makes the buffer for a value. The error ends a sentence.
    fn buffer_for(
        &self,
        binding: &Binding,
        declarations: &[&str],
    ) -> Result<Option<wgpu::Buffer>, String> {
        let check =
            |record: &Type| misfit_in_text(record, binding, declarations).map_or(Ok(()), Err);
        match (self.given.get(&binding.name), &binding.resource) {
            (Some(Given::Value(record, bytes)), &Resource::Buffer { kind, .. }) => {
                check(record)?;
                let (usage, step) = match kind {
                    BufferKind::Uniform => (BufferUsages::UNIFORM, 16),
                    _ => (BufferUsages::STORAGE, 4),
                };
                let owner = Owner::new(&self.functions.device, binding.name.clone());
                let size = bytes.len().next_multiple_of(step) as u128;
                let buffer = owner.create(usage, size, Some(&|write| write(0, bytes)));
                buffer.map(Some).map_err(|error| format!("has no buffer: {error}"))
            }
            (Some(Given::Resource(BindingResource::Buffer(buffer))), Resource::Buffer { .. }) => {
                tag_of(buffer).map_or(Ok(()), |tag| check(&tag.record)).map(|()| None)
            }
            (Some(Given::Resource(_)), _) => Ok(None),
            (None, Resource::Buffer { .. }) => {
                Err("has no value; give it one with `with_value`".into())
            }
            _ => Err("has no resource; give it one with `with_resource`".into()),
        }
    }
}
