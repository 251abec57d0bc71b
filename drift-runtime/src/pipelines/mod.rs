//! From a key to a pipeline.

mod once_map;
pub(crate) mod pick;
pub(crate) mod recipe;
pub(crate) mod registry;
mod request;
pub(crate) mod vertex;

use crate::compiler::Shared;
use crate::schedule::{Job, Priority};
use crate::{Error, Group, Key, Warmup, lock};
use pick::{Pick, Policy, Source, Status};
use recipe::Recipe;
use registry::{Entry, Family};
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
/// and keep the compiler alive.
pub struct Pipelines<K, P> {
    shared: Arc<Shared>,
    family: Arc<Family>,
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
        Ok(Warmup::queue(&self.shared, entries.into_iter().flat_map(Entry::warm_jobs)))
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
        Ok(crate::shader::variant_keys(shader).filter(accepted).map(K::from_bits).collect())
    }

    /// Makes a bind group for `key`'s pipeline. It serves every key with the same layout, which is
    /// all of them unless a feature splits the group, and their stand-ins.
    pub fn bind_group(&self, key: K, group: &impl Group) -> Result<wgpu::BindGroup, Error> {
        let index = group.index();
        let (subject, layout, raw) = self.group(key, index)?;
        let shader = self.family.shader.as_ref().map_err(Clone::clone)?;
        crate::group::create(&self.shared.device, &subject, shader.table(), &layout, &raw, group)
    }

    /// The layout of `@group(index)` in `key`'s pipeline.
    pub fn layout(&self, key: K, index: u32) -> Result<wgpu::BindGroupLayout, Error> {
        Ok(self.group(key, index)?.2)
    }

    fn group(
        &self,
        key: K,
        index: u32,
    ) -> Result<(String, drift_types::table::GroupLayout, wgpu::BindGroupLayout), Error> {
        let mut registry = lock(&self.shared.registry);
        let groups = registry.groups(&self.family, key.to_bits())?;
        let shader = self.family.shader.as_ref().map_err(Clone::clone)?;
        let subject = format!("group {index} of shader `{}`", shader.name);
        let Some(layout) = groups.get(index as usize) else {
            let cause = format!("the shader has {} groups", groups.len());
            return Err(Error::Bind { group: subject, cause });
        };
        let raw = match self.family.state.layouts.get(&index) {
            Some(own) => own.clone(),
            None => registry.layouts.group(&subject, layout)?,
        };
        Ok((subject, layout.clone(), raw))
    }

    #[inline]
    fn answer(
        &self,
        key: K,
        policy: Option<Policy>,
        fallback: Option<K>,
    ) -> Result<Status<'_, P>, Error> {
        if let Some(entry) = self.family.entries.get(key.to_bits())
            && entry.used.load(Relaxed)
            && let Some(pipeline) = entry.newest().variant.ready()
        {
            return Ok(Status::Ready(Pick::new(pipeline, None, Source::Variant)));
        }
        self.miss(key, policy, fallback)
    }

    #[cold]
    fn miss(
        &self,
        key: K,
        policy: Option<Policy>,
        fallback: Option<K>,
    ) -> Result<Status<'_, P>, Error> {
        let (shared, scheduler) = (&*self.shared, &*self.shared.scheduler);
        let first = shared.entry(&self.family, key.to_bits())?;
        let fallback = fallback.map(|key| shared.entry(&self.family, key.to_bits())).transpose()?;
        first.used.store(true, Relaxed);
        let entry = first.newest();
        let policy = policy.unwrap_or_else(|| shared.policy());

        let mut pipeline = entry.variant.ready();
        if pipeline.is_none() && (policy == Policy::Wait || shared.nothing_else_compiles()) {
            scheduler.take_over(&entry.variant);
            pipeline = entry.variant.unchecked();
        }
        if let Some(pipeline) = pipeline {
            return Ok(Status::Ready(Pick::new(pipeline, None, Source::Variant)));
        }

        let mut pick = first.last_good().map(|old| Pick::new(old, None, Source::Outdated));
        if pick.is_none() && policy == Policy::Substitute {
            pick = self.stand_in(first, Source::StandIn).or_else(|| self.fall_back(fallback?));
        }
        scheduler.request(&entry.variant, Priority::Frame);
        let counter = if pick.is_some() { &shared.substituted } else { &shared.skipped };
        counter.fetch_add(1, Relaxed);
        Ok(match (pick, entry.variant.error()) {
            (Some(pick), _) => Status::Ready(pick),
            (None, Some(error)) => Status::Failed(error),
            (None, None) => Status::Pending,
        })
    }

    /// After a reload, an earlier stand-in serves until the newest is ready.
    fn stand_in<'a>(&self, first: &'a Entry, source: Source) -> Option<Pick<'a, P>> {
        let newest = first.newest().stand_in.as_ref()?;
        self.shared.scheduler.request(&newest.job, Priority::FrameStandIn);
        let stand_ins = first.versions().filter_map(|entry| entry.stand_in.as_ref());
        let (pipeline, last) = stand_ins.filter_map(|s| Some((s.job.ready()?, s))).last()?;
        Some(Pick::new(pipeline, last.row.as_ref(), source))
    }

    fn fall_back<'a>(&self, fallback: &'a Entry) -> Option<Pick<'a, P>> {
        fallback.used.store(true, Relaxed);
        let newest = fallback.newest();
        self.shared.scheduler.request(&newest.variant, Priority::FrameStandIn);
        match fallback.last_good() {
            Some(pipeline) => Some(Pick::new(pipeline, None, Source::Fallback)),
            None => self.stand_in(fallback, Source::Fallback),
        }
    }

    fn entries(&self, keys: impl IntoIterator<Item = K>) -> Result<Vec<&Entry>, Error> {
        let entry = |key: K| Ok(self.shared.entry(&self.family, key.to_bits())?.newest());
        keys.into_iter().map(entry).collect()
    }
}

impl Entry {
    /// This entry, then what each reload replaced it with.
    #[inline]
    fn versions(&self) -> impl Iterator<Item = &Self> {
        #[cfg(feature = "hot-reload")]
        return std::iter::successors(Some(self), |entry| entry.newer.get().map(|newer| &**newer));
        #[cfg(not(feature = "hot-reload"))]
        std::iter::once(self)
    }

    #[inline]
    pub(crate) fn newest(&self) -> &Self {
        self.versions().last().unwrap_or(self)
    }

    fn last_good(&self) -> Option<&recipe::Pipeline> {
        self.versions().filter_map(|entry| entry.variant.ready()).last()
    }

    pub(crate) fn warm_jobs(&self) -> impl Iterator<Item = (&Arc<Job<Recipe>>, Priority)> {
        let stand_in = self.stand_in.iter().map(|stand_in| (&stand_in.job, Priority::WarmStandIn));
        stand_in.chain([(&self.variant, Priority::Warm)])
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
