//! Binding resources by name.

use crate::device::{Device, scope};
use crate::error::list;
use crate::{Error, Table};
use drift_types::reflect::{Binding, BufferKind, Resource};
use drift_types::table::{self as stored, GroupLayout};
use wgpu::BindingResource;

/// The resources of one bind group. Generated Rust has a struct that implements it for each group,
/// and [`UntypedGroup`] serves shaders that were found by name.
///
/// A resource that the layout has no slot for, as after a step down, is passed over.
pub trait Group {
    /// The number in `@group`.
    fn index(&self) -> u32;

    #[doc(hidden)]
    fn resources<'a>(&'a self, resources: &mut Resources<'a>);
}

/// A [`Group`] that the manifest names, whose layout is the same in every shader that lists it.
pub trait NamedGroup: Group {
    /// Its name in the manifest.
    const NAME: &'static str;

    #[doc(hidden)]
    fn table() -> &'static Table;
}

/// The resources that a group supplies.
#[derive(Clone, Debug, Default)]
pub struct Resources<'a>(Vec<Supplied<'a>>);

#[derive(Clone, Debug)]
struct Supplied<'a> {
    /// `None` when it is known only by name.
    slot: Option<u32>,
    name: &'a str,
    resource: BindingResource<'a>,
}

impl<'a> Resources<'a> {
    /// Supplies the variable `name`, which is at `@binding(slot)`.
    pub fn add(&mut self, slot: u32, name: &'a str, resource: Option<BindingResource<'a>>) {
        self.0.extend(resource.map(|resource| Supplied { slot: Some(slot), name, resource }));
    }
}

/// The resources of a bind group, by the names of their WGSL variables.
#[derive(Clone, Debug)]
#[must_use]
pub struct UntypedGroup<'a> {
    index: u32,
    resources: Resources<'a>,
}

impl<'a> UntypedGroup<'a> {
    /// Starts `@group(index)`, with no resources.
    pub fn new(index: u32) -> Self {
        Self { index, resources: Resources::default() }
    }

    /// Supplies the variable `name`.
    pub fn with(mut self, name: &'a str, resource: BindingResource<'a>) -> Self {
        self.resources.0.retain(|supplied| supplied.name != name);
        self.resources.0.push(Supplied { slot: None, name, resource });
        self
    }
}

impl Group for UntypedGroup<'_> {
    fn index(&self) -> u32 {
        self.index
    }

    fn resources<'a>(&'a self, resources: &mut Resources<'a>) {
        resources.0.extend(self.resources.0.iter().cloned());
    }
}

/// Makes a bind group with `layout`, which `table` describes and wgpu knows as `raw`.
pub(crate) fn create(
    device: &Device,
    subject: &str,
    table: &stored::Table,
    layout: &GroupLayout,
    raw: &wgpu::BindGroupLayout,
    group: &impl Group,
) -> Result<wgpu::BindGroup, Error> {
    let wrong = |cause| Error::Bind { group: subject.into(), cause };
    let mut resources = Resources::default();
    group.resources(&mut resources);
    let bindings = || layout.entries.iter().map(|entry| &entry.binding);

    // Variants may call one slot by several names, and the layout keeps only one of them.
    let declares = |name: &str, slot: Option<u32>| {
        let mut declared = table.bindings.iter().filter(|b| b.group == group.index());
        declared.any(|b| b.name == name && slot.is_none_or(|slot| slot == b.binding))
    };
    if let Some(stray) = resources.0.iter().find(|r| r.slot.is_none() && !declares(r.name, None)) {
        let known = list(bindings().map(|binding| &binding.name));
        return Err(wrong(format!("there is no binding `{}`; there are: {known}", stray.name)));
    }

    let entry = |binding: &Binding| {
        let candidates = resources.0.iter().filter(|supplied| match supplied.slot {
            Some(slot) => slot == binding.binding,
            None => declares(supplied.name, Some(binding.binding)),
        });
        let supplied = candidates.max_by_key(|supplied| supplied.name == binding.name);
        let name = format!("`{}: {}`", binding.name, binding.wgsl_type);
        let supplied = supplied.ok_or_else(|| wrong(format!("{name} is missing")))?;
        let resource = prepare(binding, supplied.resource.clone());
        let resource = resource.map_err(|cause| wrong(format!("{name} {cause}")))?;
        Ok(wgpu::BindGroupEntry { binding: binding.binding, resource })
    };
    let entries = bindings().map(entry).collect::<Result<Vec<_>, Error>>()?;
    let descriptor =
        wgpu::BindGroupDescriptor { label: Some(subject), layout: raw, entries: &entries };
    scope::catch_now(device, || device.raw.create_bind_group(&descriptor)).map_err(|cause| {
        // wgpu knows the bindings only by number.
        let names = Vec::from_iter(bindings().map(|b| format!("{} is `{}`", b.binding, b.name)));
        wrong(format!("{cause}\nwhere binding {}", names.join(", ")))
    })
}

/// Checks what can be checked without wgpu, which in a browser reports errors too late to return.
fn prepare<'a>(
    binding: &Binding,
    mut resource: BindingResource<'a>,
) -> Result<BindingResource<'a>, String> {
    use wgpu::{BufferUsages, TextureUsages};

    match (&binding.resource, &mut resource) {
        (&Resource::Buffer { kind, dynamic_offset, min_size }, BindingResource::Buffer(given)) => {
            let is_uniform = kind == BufferKind::Uniform;
            let (usage, name) = match is_uniform {
                true => (BufferUsages::UNIFORM, "UNIFORM"),
                false => (BufferUsages::STORAGE, "STORAGE"),
            };
            if !given.buffer.usage().contains(usage) {
                return Err(format!("needs a buffer with `BufferUsages::{name}`"));
            }
            let left = given.buffer.size().saturating_sub(given.offset);
            let size = given.size.map_or(left, |size| size.get().min(left));
            if size < min_size {
                return Err(format!("needs {min_size} bytes, and is given {size}"));
            }
            // A binding of the whole buffer would leave no room for any offset but 0.
            if is_uniform && dynamic_offset && given.size.is_none() {
                given.size = wgpu::BufferSize::new(min_size);
            }
        }
        (&Resource::Texture { multisampled, .. }, BindingResource::TextureView(view)) => {
            if !view.texture().usage().contains(TextureUsages::TEXTURE_BINDING) {
                return Err("needs a texture with `TextureUsages::TEXTURE_BINDING`".into());
            }
            let samples = view.texture().sample_count();
            if multisampled != (samples > 1) {
                return Err(format!("is given a texture with a sample count of {samples}"));
            }
        }
        (Resource::StorageTexture { .. }, BindingResource::TextureView(view)) => {
            let is_storage = view.texture().usage().contains(TextureUsages::STORAGE_BINDING);
            if !is_storage {
                return Err("needs a texture with `TextureUsages::STORAGE_BINDING`".into());
            }
        }
        (Resource::Sampler(_), BindingResource::Sampler(_)) => {}
        (Resource::Buffer { .. }, _) if binding.count.is_none() => Err("needs a buffer")?,
        (Resource::Sampler(_), _) if binding.count.is_none() => Err("needs a sampler")?,
        (Resource::Texture { .. } | Resource::StorageTexture { .. }, _)
            if binding.count.is_none() =>
        {
            Err("needs a texture view")?
        }
        _ => {}
    }
    Ok(resource)
}
