//! A compute variant together with its resources.

use crate::buffer::BufferSource;
use crate::buffer::bytes::Owner;
use crate::buffer::known::{Tag, tag_of};
use crate::error::{Error, list};
use crate::group::{Group, Resources};
use crate::lock::lock;
use crate::pick::{Pick, Policy};
use crate::pipelines::ComputePipelines;
use crate::shader::Key;
use crate::workgroup::Items;
use drift_types::layout::Kind;
use drift_types::reflect::Resource;
use drift_types::{DispatchIndirectArgs, GpuType};
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

thread_local! {
    /// What kernels follow in place of their compiler's policy, while a check of stand-ins records.
    static IMPOSED: Cell<Option<Policy>> = const { Cell::new(None) };
}

/// Has the kernels that `record` dispatches follow `policy`. A kernel binds its own pipeline, so a
/// check of stand-ins would otherwise compare the variant with itself.
#[cfg(feature = "testing")]
pub(crate) fn impose<T>(policy: Policy, record: impl FnOnce() -> T) -> T {
    struct Restore(Option<Policy>);
    impl Drop for Restore {
        fn drop(&mut self) {
            IMPOSED.set(self.0);
        }
    }
    let _restore = Restore(IMPOSED.replace(Some(policy)));
    record()
}

/// One key of a compute shader with its bind groups, from [`ComputePipelines::kernel`].
///
/// The two cannot be parted, so the buffers of one element type never meet the variant of another.
/// Its work is never left out: with neither the variant nor a stand-in ready, it waits for the
/// variant. It follows a hot reload. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Kernel<K> {
    pipelines: ComputePipelines<K>,
    key: K,
    /// Each with its index, and a zero for each of its dynamic offsets.
    groups: Arc<[(u32, wgpu::BindGroup, Vec<u32>)]>,
    /// The typed buffers in those, by the names of their bindings.
    buffers: Arc<[(String, Arc<Tag>)]>,
}

impl<K: Key> ComputePipelines<K> {
    /// Binds `groups` to `key`'s variant. They must be all the groups that its layout has, in any
    /// order. A binding with a dynamic offset is bound at 0.
    pub fn kernel(&self, key: K, groups: &[&dyn Group]) -> Result<Kernel<K>, Error> {
        let (layouts, share) = lock(&self.shared.registry).groups(&self.family, key.to_bits())?;
        for (index, layout) in (0..).zip(layouts.iter()) {
            let names = || list(layout.entries.iter().map(|slot| &slot.binding.name));
            let cause = match groups.iter().filter(|group| group.index() == index).count() {
                0 if !layout.entries.is_empty() => format!("it is missing; it has {}", names()),
                2.. => "it is given twice".into(),
                _ => continue,
            };
            let group = format!("group {index} of shader `{}`", share.shader.name);
            return Err(Error::Bind { group, cause });
        }
        let (mut bound, mut buffers) = (Vec::new(), Vec::new());
        for &group in groups {
            let target = self.target(key, group.index())?;
            let slots = target.layout.entries.iter().map(|slot| &slot.binding);
            let dynamic = slots
                .filter(|b| matches!(b.resource, Resource::Buffer { dynamic_offset: true, .. }));
            let offsets = vec![0; dynamic.count()];
            bound.push((group.index(), target.create(&self.shared.device, group)?, offsets));
            let mut resources = Resources::default();
            group.resources(&mut resources);
            buffers.extend(resources.0.iter().filter_map(|given| match &given.resource {
                wgpu::BindingResource::Buffer(buffer) => Some((given.name.into(), tag_of(buffer)?)),
                _ => None,
            }));
        }
        Ok(Kernel { pipelines: self.clone(), key, groups: bound.into(), buffers: buffers.into() })
    }
}

impl<K: Key> Kernel<K> {
    /// Submits one dispatch for `items`, in a pass of its own. It does not wait for the result.
    pub fn run(&self, queue: &wgpu::Queue, items: impl Into<Items>) -> Result<(), Error> {
        let (pick, items) = (self.pick()?, items.into());
        pick.workgroups(items)?;
        let device = &self.pipelines.shared.device;
        let owner =
            Owner { device: device.raw.clone(), backend: device.backend, label: "kernel".into() };
        let mut recorded = Ok(());
        let submitted = owner.attempt(|| {
            owner.submit(queue, |encoder| {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                self.set_groups(&mut pass);
                recorded = pick.dispatch(&mut pass, items);
            })
        });
        match submitted {
            Err(Error::Buffer { cause, .. }) => Err(pick.parts().1.refusal(cause)),
            other => other.and(recorded),
        }
    }

    /// Sets the pipeline and the groups on `pass`, and dispatches the workgroups for `items`, as
    /// [`Pick::dispatch`] does.
    pub fn dispatch(
        &self,
        pass: &mut wgpu::ComputePass<'_>,
        items: impl Into<Items>,
    ) -> Result<(), Error> {
        let pick = self.pick()?;
        self.set_groups(pass);
        pick.dispatch(pass, items)
    }

    /// As [`Self::dispatch`], for the workgroups that the first [`DispatchIndirectArgs`] of
    /// `arguments` counts. A `BufferBinding` says by its offset where that is.
    pub fn dispatch_indirect<'a, B: BufferSource<'a>>(
        &self,
        pass: &mut wgpu::ComputePass<'_>,
        arguments: B,
    ) -> Result<(), Error> {
        const {
            if let Some(record) = B::RECORD {
                let first = match record.kind() {
                    Kind::Array { element, .. } => *element,
                    _ => record,
                };
                let misfit = drift_types::__private::misfit(&first, &[DispatchIndirectArgs::TYPE]);
                assert!(misfit.is_none(), "the buffer must hold `DispatchIndirectArgs`");
            }
        }
        let (pick, wgpu::BufferBinding { buffer, offset, .. }) =
            (self.pick()?, arguments.into_binding());
        let cause = if !buffer.usage().contains(wgpu::BufferUsages::INDIRECT) {
            "its arguments need a buffer with `BufferUsages::INDIRECT`".into()
        } else if !offset.is_multiple_of(4)
            || buffer.size().saturating_sub(offset) < DispatchIndirectArgs::SIZE as u64
        {
            format!("a buffer of {} bytes has no arguments at byte {offset}", buffer.size())
        } else {
            self.set_groups(pass);
            pick.bind(pass);
            pass.dispatch_workgroups_indirect(buffer, offset);
            return Ok(());
        };
        Err(pick.parts().1.refusal(cause))
    }

    /// The size of its workgroups, under its key and its state's overrides.
    pub fn workgroup_size(&self) -> Result<[u32; 3], Error> {
        self.pick()?.workgroup_size()
    }

    /// The workgroups that [`Self::dispatch`] would dispatch for `items`.
    pub fn workgroups(&self, items: impl Into<Items>) -> Result<DispatchIndirectArgs, Error> {
        self.pick()?.workgroups(items)
    }

    /// Sets its groups on `pass`, for a pipeline that you pick yourself.
    pub fn set_groups(&self, pass: &mut wgpu::ComputePass<'_>) {
        for (index, group, offsets) in &*self.groups {
            pass.set_bind_group(*index, group, offsets);
        }
    }

    fn pick(&self) -> Result<Pick<'_, wgpu::ComputePipeline>, Error> {
        let status = match IMPOSED.get() {
            Some(policy) => self.pipelines.get_with(self.key, policy)?,
            None => self.pipelines.get(self.key)?,
        };
        let pick = status.ready().map_or_else(|| self.pipelines.wait(self.key), Ok)?;
        match self.buffers.iter().find(|(_, tag)| tag.is_replaced.load(Relaxed)) {
            Some((name, _)) => Err(pick.parts().1.refusal(format!(
                "the buffer for `{name}` has been resized, so make the kernel again"
            ))),
            None => Ok(pick),
        }
    }
}
