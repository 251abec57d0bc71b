//! From a key to a pipeline.

use crate::bind::Target;
use crate::error::Error;
use crate::group::Group;
use crate::lock::lock;
use crate::pick::{Pick, Policy, Source, Status};
use crate::registry::{Entry, Family, StandIn, Version};
use crate::schedule::Priority;
use crate::shader::Key;
use crate::shared::Shared;
use crate::warmup::Warmup;
use drift_types::table::Needs;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// The render pipelines of one shader in one state, from [`Compiler::render`](crate::Compiler::render).
pub type RenderPipelines<K> = Pipelines<K, wgpu::RenderPipeline>;

/// The compute pipelines of one shader in one state, from
/// [`Compiler::compute`](crate::Compiler::compute).
pub type ComputePipelines<K> = Pipelines<K, wgpu::ComputePipeline>;

/// The pipelines of one shader in one state, by key.
///
/// Keep it: finding a ready pipeline here takes no lock and allocates nothing. Clones are cheap,
/// and keep the compiler alive. Once all are dropped, [`Compiler::trim`](crate::Compiler::trim) frees
/// the pipelines.
pub struct Pipelines<K, P> {
    pub(crate) shared: Arc<Shared>,
    pub(crate) family: Arc<Family>,
    kind: PhantomData<fn(K) -> P>,
}

impl<K: Key, P> Pipelines<K, P> {
    pub(crate) fn new(shared: Arc<Shared>, family: Arc<Family>) -> Self {
        Self { shared, family, kind: PhantomData }
    }

    /// The pipeline for `key`, under the compiler's [`Policy`].
    ///
    /// An error means that the request is wrong: a rule forbids the key, the state does not suit
    /// the variant, or the device has no room for it. A pipeline that did not compile is
    /// [`Status::Failed`] instead, so that it does not stop the frame.
    #[inline]
    pub fn get(&self, key: K) -> Result<Status<'_, P>, Error> {
        self.answer(key, None, None)
    }

    /// The pipeline for `key`, under `policy`.
    #[inline]
    pub fn get_with(&self, key: K, policy: Policy) -> Result<Status<'_, P>, Error> {
        self.answer(key, Some(policy), None)
    }

    /// As [`Self::get`], but where [`Policy::Substitute`] has no stand-in to give, it gives
    /// `fallback`'s pipeline. That must work with the same bind groups and vertex buffers.
    #[inline]
    pub fn get_or(&self, key: K, fallback: K) -> Result<Status<'_, P>, Error> {
        self.answer(key, None, Some(fallback))
    }

    /// The variant's own pipeline, under [`Policy::Wait`], for work that cannot be left out. A
    /// compile that fails is an error here.
    pub fn wait(&self, key: K) -> Result<Pick<'_, P>, Error> {
        match self.get_with(key, Policy::Wait)? {
            Status::Ready(pick) => Ok(pick),
            Status::Failed(error) => Err(error.clone()),
            Status::Pending => unreachable!("waiting ends with a pipeline or an error"),
        }
    }

    /// Queues the stand-ins of `keys`, then their variants, behind whatever a frame needs. If any
    /// key is an error, nothing is queued.
    pub fn warm(&self, keys: impl IntoIterator<Item = K>) -> Result<Warmup, Error> {
        let entries = self.entries(keys)?;
        Ok(Warmup::queue(&self.shared, entries.into_iter().flat_map(Version::warm_jobs)))
    }

    /// Queues the least that lets [`Policy::Substitute`] draw each of `keys`: its stand-in, or its
    /// variant where it has none.
    pub fn warm_stand_ins(&self, keys: impl IntoIterator<Item = K>) -> Result<Warmup, Error> {
        let jobs = self.entries(keys)?.into_iter().map(|entry| match &entry.stand_in {
            Some(stand_in) => (&stand_in.job, Priority::WarmStandIn),
            None => (&entry.variant, Priority::WarmStandIn),
        });
        Ok(Warmup::queue(&self.shared, jobs))
    }

    /// Those of [`Shader::keys`](crate::Shader::keys) that suit this state, and fit the device
    /// without stepping down.
    pub fn keys(&self) -> Result<Vec<K>, Error> {
        let shader = self.family.shader.as_ref().map_err(Clone::clone)?;
        let accepted = |&key: &u128| lock(&self.shared.registry).accepts(&self.family, key);
        Ok(crate::shader::variant_keys(shader)?.filter(accepted).map(K::from_bits).collect())
    }

    /// Makes a bind group for `key`'s pipeline. It serves every key with the same layout, which is
    /// all of them unless a feature splits the group, and their stand-ins. It needs no
    /// text, so it works at once for a key of an on-demand shader too.
    pub fn bind_group(&self, key: K, group: &impl Group) -> Result<wgpu::BindGroup, Error> {
        self.target(key, group.index())?.create(&self.shared.device, group)
    }

    /// The layout of `@group(index)` in `key`'s pipeline.
    pub fn layout(&self, key: K, index: u32) -> Result<wgpu::BindGroupLayout, Error> {
        Ok(self.target(key, index)?.raw)
    }

    pub(crate) fn target(&self, key: K, index: u32) -> Result<Target, Error> {
        let mut registry = lock(&self.shared.registry);
        let (groups, share) = registry.groups(&self.family, key.to_bits())?;
        let subject = format!("group {index} of shader `{}`", share.shader.name);
        let Some(layout) = groups.get(index as usize) else {
            let cause = format!("the shader has {} groups", groups.len());
            return Err(Error::Bind { group: subject, cause });
        };
        let raw = match self.family.state.layouts.get(&index) {
            Some(own) => own.clone(),
            None => registry.layouts.group(&subject, layout).map_err(|mut error| {
                if let Error::DoesNotFit { cause, .. } = &mut error {
                    *cause += &share.cure(Some(index), |groups| {
                        let needs = Needs::of_layouts(&groups[index as usize..][..1], false);
                        self.shared.device.capabilities.shortfall(&needs).is_none()
                    });
                }
                error
            })?,
        };
        Ok(Target {
            subject,
            manifest_table: share.manifest_table(index),
            contents: share.shader.contents.clone(),
            layout: layout.clone(),
            raw,
            share: Some(share),
        })
    }

    #[inline]
    fn answer(
        &self,
        key: K,
        policy: Option<Policy>,
        fallback: Option<K>,
    ) -> Result<Status<'_, P>, Error> {
        let policy = policy.unwrap_or_else(|| self.shared.policy());
        if let Some(entry) = self.family.entries.get(key.to_bits())
            && entry.used.load(Relaxed)
            && policy != Policy::AlwaysStandIn
            && let version = self.family.newest(entry)
            && let Some(pipeline) = version.variant.ready()
        {
            return Ok(Status::Ready(Pick::new(pipeline, None, version.source(Source::Variant))));
        }
        self.miss(key, policy, fallback)
    }

    #[cold]
    fn miss(&self, key: K, policy: Policy, fallback: Option<K>) -> Result<Status<'_, P>, Error> {
        let (shared, scheduler, family) = (&*self.shared, &*self.shared.scheduler, &*self.family);
        let entry = shared.entry(family, key.to_bits())?;
        let fallback = fallback.map(|key| shared.entry(family, key.to_bits())).transpose()?;
        entry.used.store(true, Relaxed);
        let version = family.newest(entry);
        if let (Policy::AlwaysStandIn, Some(stand_in)) = (policy, &version.stand_in) {
            return Ok(self.wait_for_stand_in(entry, stand_in));
        }

        let mut pipeline = version.variant.ready();
        let waits = matches!(policy, Policy::Wait | Policy::AlwaysStandIn);
        if pipeline.is_none() && (waits || shared.nothing_else_compiles()) {
            shared.finish(family, &version.variant);
            pipeline = version.variant.unchecked();
        }
        if let Some(pipeline) = pipeline {
            return Ok(Status::Ready(Pick::new(pipeline, None, version.source(Source::Variant))));
        }

        let mut pick = family.last_good(entry).map(|old| Pick::new(old, None, Source::Outdated));
        if pick.is_none() && policy == Policy::Substitute {
            let stand_in = self.stand_in(entry, version.source(Source::StandIn));
            pick = stand_in.or_else(|| self.fall_back(fallback?));
        }
        scheduler.request(&version.variant, Priority::Frame);
        Ok(self.substitute(pick, version.variant.error()))
    }

    /// Counts a request that was not given its variant. `error` is that of the pipeline it wanted.
    fn substitute<'a>(&self, pick: Option<Pick<'a, P>>, error: Option<&'a Error>) -> Status<'a, P> {
        let counter = if pick.is_some() { &self.shared.substituted } else { &self.shared.skipped };
        counter.fetch_add(1, Relaxed);
        match (pick, error) {
            (Some(pick), _) => Status::Ready(pick),
            (None, Some(error)) => Status::Failed(error),
            (None, None) => Status::Pending,
        }
    }

    fn wait_for_stand_in<'a>(&'a self, entry: &'a Entry, newest: &'a StandIn) -> Status<'a, P> {
        if !newest.job.is_finished() {
            self.shared.finish(&self.family, &newest.job);
        }
        let source = self.family.newest(entry).source(Source::StandIn);
        let pick = newest.job.unchecked().map(|made| Pick::new(made, newest.row.as_ref(), source));
        self.substitute(pick.or_else(|| self.stand_in(entry, Source::Outdated)), newest.job.error())
    }

    /// After a reload, an earlier stand-in serves until the newest is ready.
    fn stand_in<'a>(&'a self, entry: &'a Entry, source: Source) -> Option<Pick<'a, P>> {
        let newest = self.family.newest(entry).stand_in.as_ref()?;
        self.shared.scheduler.request(&newest.job, Priority::FrameStandIn);
        let source = if newest.job.error().is_some() { source.outdated() } else { source };
        let mut stand_ins = self.family.versions(entry).filter_map(|v| v.stand_in.as_ref());
        stand_ins.find_map(|s| Some(Pick::new(s.job.ready()?, s.row.as_ref(), source)))
    }

    fn fall_back<'a>(&'a self, fallback: &'a Entry) -> Option<Pick<'a, P>> {
        fallback.used.store(true, Relaxed);
        let newest = self.family.newest(fallback);
        self.shared.scheduler.request(&newest.variant, Priority::FrameStandIn);
        match self.family.last_good(fallback) {
            Some(pipeline) => Some(Pick::new(pipeline, None, Source::Fallback)),
            None => self.stand_in(fallback, Source::Fallback),
        }
    }

    fn entries(&self, keys: impl IntoIterator<Item = K>) -> Result<Vec<&Version>, Error> {
        let entry = |key: K| self.shared.entry(&self.family, key.to_bits());
        keys.into_iter().map(|key| Ok(self.family.newest(entry(key)?))).collect()
    }
}

impl<K, P> Clone for Pipelines<K, P> {
    fn clone(&self) -> Self {
        Self { shared: self.shared.clone(), family: self.family.clone(), kind: PhantomData }
    }
}

impl<K, P> std::fmt::Debug for Pipelines<K, P> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Pipelines")
            .field("shader", &self.family.shader.as_ref().map(|shader| &shader.name))
            .field("state", &self.family.state.name)
            .finish_non_exhaustive()
    }
}
