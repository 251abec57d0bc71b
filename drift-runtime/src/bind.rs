//! Makes a bind group, or says which resource is wrong and what would cure it.

use crate::buffer::known::tag_of;
use crate::device::Device;
use crate::error::{Error, list};
use crate::group::{Group, Resources, Supplied};
use crate::matching::Expected;
use crate::sharing::Share;
use crate::table::Contents;
use drift_types::reflect::{Binding, BufferKind, Resource, SampleType, SamplerKind};
use drift_types::table::{GroupLayout, LayoutEntry};
use std::sync::Arc;
use wgpu::BindingResource;

/// The layout that a bind group is made for.
pub(crate) struct Target {
    /// Names the group in a message.
    pub subject: String,
    /// The table of the manifest that states the facts of its bindings, such as `shaders.lit`.
    pub manifest_table: String,
    pub contents: Arc<Contents>,
    pub layout: GroupLayout,
    pub raw: wgpu::BindGroupLayout,
    /// `None` for a named group that is made for no pipeline in particular.
    pub share: Option<Share>,
}

impl Target {
    pub fn create(
        &self,
        device: &Device,
        group: &(impl Group + ?Sized),
    ) -> Result<wgpu::BindGroup, Error> {
        let wrong = |cause| Error::Bind { group: self.subject.clone(), cause };
        let mut resources = Resources::default();
        group.resources(&mut resources);
        let bindings = || self.layout.entries.iter().map(|slot| &slot.binding);

        // Variants may call one slot by several names, and the layout keeps only one of them.
        let declares = |name: &str, slot: Option<u32>| {
            let mut declared =
                self.contents.table.bindings.iter().filter(|b| b.group == group.index());
            declared.any(|b| b.name == name && slot.is_none_or(|slot| slot == b.binding))
        };
        if let Some(stray) =
            resources.0.iter().find(|r| r.slot.is_none() && !declares(r.name, None))
        {
            let known = list(bindings().map(|binding| &binding.name));
            return Err(wrong(format!("there is no binding `{}`; there are: {known}", stray.name)));
        }

        let entry = |slot: &LayoutEntry| {
            let binding = &slot.binding;
            let candidates = resources.0.iter().filter(|supplied| match supplied.slot {
                Some(slot) => slot == binding.binding,
                None => declares(supplied.name, Some(binding.binding)),
            });
            let supplied = candidates.max_by_key(|supplied| supplied.name == binding.name);
            if let Some((form, cause)) =
                supplied.and_then(|given| self.misfit(binding, &given.resource))
            {
                return Err(wrong(format!("`{}: {}` {cause}", form.name, form.wgsl_type)));
            }
            let resource = self.fill(slot, supplied).map_err(|cause| {
                wrong(format!("`{}: {}` {cause}", binding.name, binding.wgsl_type))
            })?;
            Ok(wgpu::BindGroupEntry { binding: binding.binding, resource })
        };
        let entries = self.layout.entries.iter().map(entry).collect::<Result<Vec<_>, Error>>()?;
        let descriptor = wgpu::BindGroupDescriptor {
            label: Some(&self.subject),
            layout: &self.raw,
            entries: &entries,
        };
        device.catch_now(|| device.raw.create_bind_group(&descriptor)).map_err(|cause| {
            // wgpu knows the bindings only by number.
            let names =
                Vec::from_iter(bindings().map(|b| format!("{} is `{}`", b.binding, b.name)));
            let slots = self.layout.entries.iter().zip(&entries);
            let cures =
                slots.filter_map(|(slot, given)| self.format_cure(device, slot, &given.resource));
            wrong(format!(
                "{cause}\nwhere binding {}{}",
                names.join(", "),
                String::from_iter(cures)
            ))
        })
    }

    /// The binding that refuses the record of a typed buffer, and the end of a sentence about why.
    fn misfit<'a>(
        &'a self,
        slot: &'a Binding,
        given: &BindingResource<'_>,
    ) -> Option<(&'a Binding, String)> {
        let buffers = match (&slot.resource, given) {
            (Resource::Buffer { .. }, BindingResource::Buffer(buffer)) => {
                std::slice::from_ref(buffer)
            }
            (Resource::Buffer { .. }, BindingResource::BufferArray(buffers)) => buffers,
            _ => return None,
        };
        buffers.iter().filter_map(tag_of).find_map(|tag| self.expected(slot).misfit(&tag.record))
    }

    fn expected<'a>(&'a self, slot: &'a Binding) -> Expected<'a> {
        Expected { contents: &self.contents, share: self.share.as_ref(), slot }
    }

    /// The resource for a slot, or the end of a sentence about what is wrong with it.
    fn fill<'a>(
        &self,
        slot: &LayoutEntry,
        supplied: Option<&Supplied<'a>>,
    ) -> Result<BindingResource<'a>, String> {
        let (binding, share) = (&slot.binding, self.share.as_ref());
        let size_in = |layouts: &[GroupLayout]| {
            let slots =
                layouts.get(binding.group as usize).into_iter().flat_map(|group| &group.entries);
            slots
                .map(|slot| &slot.binding)
                .find(|b| b.binding == binding.binding)
                .map(Binding::min_size)
        };
        let cure = |suits: &dyn Fn(Option<u64>) -> bool| {
            let cure =
                |share: &Share| share.cure(Some(binding.group), |layouts| suits(size_in(layouts)));
            share.map(cure).unwrap_or_default()
        };
        let Some(Supplied { resource, .. }) = supplied else {
            return Err(format!("is missing{}", cure(&|size| size.is_none())));
        };
        let least_size = || match share.filter(|_| slot.is_sized_late).and_then(Share::alone) {
            Some(layouts) => self.expected(binding).least_size().or(size_in(&layouts)).unwrap_or(0),
            None => binding.min_size(),
        };
        prepare(binding, least_size, resource.clone()).map_err(|cause| match resource {
            BindingResource::Buffer(given) if bound_size(given) < binding.min_size() => {
                cause + &cure(&|size| size.is_none_or(|size| size <= bound_size(given)))
            }
            _ => cause,
        })
    }

    /// What lets a slot that is laid out to be filtered take a texture which cannot be.
    fn format_cure(
        &self,
        device: &Device,
        slot: &LayoutEntry,
        given: &BindingResource<'_>,
    ) -> Option<String> {
        let views = match given {
            BindingResource::TextureView(view) => std::slice::from_ref(view),
            BindingResource::TextureViewArray(views) => views,
            _ => return None,
        };
        let is_unfilterable = |format: &wgpu::TextureFormat| {
            let sample_type = format.sample_type(None, Some(device.raw.features()));
            format.has_depth_aspect()
                || sample_type == Some(wgpu::TextureSampleType::Float { filterable: false })
        };
        let format = views.iter().map(|view| view.texture().format()).find(is_unfilterable)?;
        let Binding { name, resource, .. } = &slot.binding;
        if slot.is_only_loaded
            || !matches!(resource, Resource::Texture { sample: SampleType::Float, .. })
        {
            return None;
        }
        let mut cure = format!(
            "\n`{name}` is laid out to be filtered, and {format:?} cannot be. Add \
             `bindings.{name} = {{ filterable = false }}` under `[{}]` in drift.toml",
            self.manifest_table
        );
        let is_filtering = |b: &Binding| b.resource == Resource::Sampler(SamplerKind::Filtering);
        if self.contents.table.bindings.iter().any(is_filtering) {
            cure += ", and `filtering = false` for any sampler that reads it";
        }
        Some(cure)
    }
}

fn bound_size(given: &wgpu::BufferBinding<'_>) -> u64 {
    let left = given.buffer.size().saturating_sub(given.offset);
    given.size.map_or(left, |size| size.get().min(left))
}

/// Checks what can be checked without wgpu, which in a browser reports errors too late to return.
/// `least_size` is asked for only when a buffer is smaller than the largest that the slot may need.
fn prepare<'a>(
    binding: &Binding,
    least_size: impl FnOnce() -> u64,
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
            let size = bound_size(given);
            let min_size = if size < min_size { least_size() } else { min_size };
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
