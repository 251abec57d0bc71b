//! The compiler: one for a device, shared by every table.

use crate::bind::Target;
use crate::device::fit::StepDown;
use crate::device::second::Opener;
use crate::device::{Device, threads};
use crate::error::Error;
use crate::group::NamedGroup;
use crate::lock::lock;
use crate::loss::LossReporter;
use crate::pick::Policy;
use crate::pipelines::{ComputePipelines, Pipelines, RenderPipelines};
use crate::registry::Registry;
use crate::schedule::{Scheduler, Workers};
use crate::shader::{Key, Shader};
use crate::shared::Shared;
use crate::state::{ComputeState, RenderState, State};
use crate::table::Table;
use crate::warmup::Warmup;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const DEFAULT_BUDGET: Duration = Duration::from_millis(4);

/// Compiles and keeps the pipelines of any number of tables, for one device.
///
/// Clones are cheap, and are the same compiler. It ends with the last clone, [`Pipelines`] or
/// [`Warmup`]: what is queued is abandoned, compiles that have started finish, and the disk cache
/// is saved.
#[derive(Clone)]
pub struct Compiler {
    pub(crate) shared: Arc<Shared>,
}

/// The settings of a [`Compiler`], from [`Compiler::builder`].
#[derive(Debug)]
#[must_use]
pub struct CompilerBuilder {
    device: wgpu::Device,
    adapter: wgpu::Adapter,
    workers: Option<usize>,
    budget: Duration,
    cache_dir: Option<PathBuf>,
    second: Option<Opener>,
    tables: Vec<Table>,
}

impl CompilerBuilder {
    /// How many threads compile. The default is one less than the cores, from 1 to 8. With 0,
    /// [`Compiler::begin_frame`] compiles instead. GL always has 0, and DX12 at most 1.
    ///
    /// On WebGPU the threads are the browser's, and this is how many pipelines it is given at once.
    pub fn with_workers(mut self, workers: usize) -> Self {
        self.workers = Some(workers);
        self
    }

    /// With no workers, how long [`Compiler::begin_frame`] goes on starting compiles. It
    /// starts one at least, if there is room for it, and cannot cut one short. The default is 4 ms.
    pub fn with_budget(mut self, budget: Duration) -> Self {
        self.budget = budget;
        self
    }

    /// Keeps wgpu's pipeline cache in this folder, if the device has `Features::PIPELINE_CACHE`.
    ///
    /// The driver trusts the cache, so use a folder that only this user can write to. A cache that
    /// is damaged or cannot be written costs time and nothing else.
    pub fn with_cache_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.cache_dir = Some(folder.into());
        self
    }

    /// On native GL, compiles each pipeline first on a second device, on another thread. The frame then
    /// finds it in the driver's disk cache, which shortens its stall. With that cache off it gains
    /// nothing. Other backends never call `open`.
    ///
    /// `open` runs on that thread. It must open the same GPU with the same features, from a
    /// `wgpu::Instance` of its own, since the devices of one instance share a context and its lock. If
    /// it gives `None`, or a state has a layout of your own, the frame does the whole compile.
    pub fn with_second_device(
        mut self,
        open: impl FnOnce() -> Option<wgpu::Device> + Send + Sync + 'static,
    ) -> Self {
        self.second = Some(Opener(Box::new(open)));
        self
    }

    /// Fits a table to the device when the compiler is built, rather than when it is first used.
    /// Tables named here step their shared features down together.
    pub fn with_table(mut self, table: &Table) -> Self {
        self.tables.push(table.clone());
        self
    }

    /// Starts the compiler.
    pub fn build(self) -> Compiler {
        let (scheduler, cache_dir) = (Scheduler::new(), self.cache_dir.as_deref());
        let device = Arc::new(Device::new(
            self.adapter,
            self.device,
            cache_dir,
            self.second,
            scheduler.loss_flag(),
        ));
        let workers = threads::worker_count(device.backend, self.workers);
        let lanes = if device.browser.is_some() { workers } else { device.second.iter().count() };
        let mut registry = Registry::new(device.clone());
        // A table that cannot be read says so when it is used.
        registry.fit.add(self.tables.iter().filter_map(|table| table.contents().ok()));
        Compiler {
            shared: Arc::new(Shared {
                workers: Workers::spawn(&scheduler, workers),
                scheduler,
                device,
                registry: Mutex::new(registry),
                budget: self.budget,
                lanes,
                substituted: AtomicU64::new(0),
                skipped: AtomicU64::new(0),
                policy: AtomicU8::new(Policy::default() as u8),
                has_begun_a_frame: AtomicBool::new(false),
            }),
        }
    }
}

/// Counts and times since the compiler was built, for an overlay.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// drift's threads that compile. With 0, compiles begin in [`Compiler::begin_frame`].
    pub workers: usize,
    /// Pipelines that are queued or being compiled.
    pub pending: usize,
    /// Pipelines that compiled.
    pub compiled: usize,
    /// Pipelines that did not.
    pub failed: usize,
    /// Shader modules that have been parsed.
    pub modules: usize,
    /// Requests that were given a substitute.
    pub substituted: u64,
    /// Requests that were given nothing.
    pub skipped: u64,
    /// The time of all compiles, summed over the threads. One in a browser or on a second device counts
    /// until a frame collects it.
    pub compile_time: Duration,
    /// The time of the slowest compile.
    pub longest_compile: Duration,
    /// How many bytes of the disk cache were loaded.
    pub cache_bytes_loaded: usize,
}

impl Compiler {
    /// A compiler with the default settings. `device` must come from `adapter`.
    pub fn new(adapter: &wgpu::Adapter, device: &wgpu::Device) -> Self {
        Self::builder(adapter, device).build()
    }

    /// Starts the settings of a compiler. `device` must come from `adapter`.
    pub fn builder(adapter: &wgpu::Adapter, device: &wgpu::Device) -> CompilerBuilder {
        CompilerBuilder {
            device: device.clone(),
            adapter: adapter.clone(),
            workers: None,
            budget: DEFAULT_BUDGET,
            cache_dir: None,
            second: None,
            tables: Vec::new(),
        }
    }

    /// The device that it compiles for.
    pub fn device(&self) -> &wgpu::Device {
        &self.shared.device.raw
    }

    /// The render pipelines of `shader` in `state`. Nothing is compiled yet, and whatever is wrong
    /// with either is reported when a key is asked for.
    pub fn render<K: Key>(&self, shader: &Shader<K>, state: RenderState) -> RenderPipelines<K> {
        self.pipelines(shader, state.0)
    }

    /// The compute pipelines of `shader` in `state`, as for [`Self::render`].
    pub fn compute<K: Key>(&self, shader: &Shader<K>, state: ComputeState) -> ComputePipelines<K> {
        self.pipelines(shader, state.0)
    }

    /// Call it once a frame. With no workers, as on GL, it compiles queued pipelines within the
    /// [budget](CompilerBuilder::with_budget). On WebGPU it hands them to the browser, and collects
    /// those that are done. Otherwise it costs nothing.
    ///
    /// Until the first call, a compiler with no workers treats every policy as [`Policy::Wait`], so
    /// that a program that never calls it still draws.
    pub fn begin_frame(&self) {
        self.shared.has_begun_a_frame.store(true, Relaxed);
        self.shared.scheduler.poll_checks();
        self.shared.spend_budget();
    }

    /// What [`Pipelines::get`] does when a pipeline is not ready.
    pub fn policy(&self) -> Policy {
        self.shared.policy()
    }

    /// Changes [`Self::policy`], which starts as [`Policy::Substitute`].
    pub fn set_policy(&self, policy: Policy) {
        self.shared.policy.store(policy as u8, Relaxed);
    }

    /// Changes whenever a pipeline lands. Read it before recording a render bundle, and record the
    /// bundle again when it differs.
    pub fn generation(&self) -> u64 {
        self.shared.scheduler.generation()
    }

    /// Everything that is queued or being compiled now, to wait for or to show the progress of.
    pub fn ready(&self) -> Warmup {
        Warmup::of(&self.shared, self.shared.scheduler.unfinished())
    }

    /// The key that is drawn on this device when `key` is asked for: its optional features stepped
    /// down to what there is room for.
    pub fn fit<K: Key>(&self, shader: &Shader<K>, key: K) -> Result<K, Error> {
        let shader = shader.open()?;
        let fit = &mut lock(&self.shared.registry).fit;
        fit.add([&shader.contents]);
        fit.step_down(shader.id(), &shader, key.to_bits()).map(K::from_bits)
    }

    /// The optional features that have stepped down, in the tables that have been fitted so far.
    pub fn step_downs(&self) -> Vec<StepDown> {
        lock(&self.shared.registry).fit.step_downs.clone()
    }

    /// Makes a bind group of a named group. It serves every shader that lists the group.
    pub fn bind_group<G: NamedGroup>(&self, group: &G) -> Result<wgpu::BindGroup, Error> {
        self.named_group::<G>()?.create(&self.shared.device, group)
    }

    /// The layout of a named group.
    pub fn layout<G: NamedGroup>(&self) -> Result<wgpu::BindGroupLayout, Error> {
        Ok(self.named_group::<G>()?.raw)
    }

    /// The compiles that have failed since the last call. Each is also logged, once.
    pub fn take_failures(&self) -> Vec<Error> {
        self.shared.scheduler.take_failures()
    }

    /// Counts and times.
    pub fn stats(&self) -> Stats {
        let shared = &*self.shared;
        let tally = shared.scheduler.tally();
        let registry = lock(&shared.registry);
        Stats {
            workers: shared.workers.count(),
            pending: tally.pending,
            compiled: tally.compiled,
            failed: tally.failed,
            modules: registry.module_count(),
            substituted: shared.substituted.load(Relaxed),
            skipped: shared.skipped.load(Relaxed),
            compile_time: tally.total_time,
            longest_compile: tally.longest_time,
            cache_bytes_loaded: shared.device.cache.as_ref().map_or(0, |cache| cache.loaded),
        }
    }

    /// Writes the [disk cache](CompilerBuilder::with_cache_dir) now, as after a warm-up. It does
    /// nothing if there is none.
    pub fn save_cache(&self) -> std::io::Result<()> {
        self.shared.device.cache.as_ref().map_or(Ok(()), |cache| cache.save())
    }

    /// Tells the compiler that its device is lost: every pipeline that is not ready fails with
    /// [`Error::DeviceLost`], and whoever waits for one returns.
    ///
    /// wgpu has one device-lost callback, which is the application's, so drift does not find out by
    /// itself: give that callback a [`Self::loss_reporter`]. To go on, build a compiler on a new
    /// device and [replay](Self::replay) this one's [usage](Self::usage).
    pub fn device_lost(&self) {
        self.shared.scheduler.lose_device();
    }

    /// A handle for wgpu's device-lost callback, which does not keep the compiler alive.
    pub fn loss_reporter(&self) -> LossReporter {
        LossReporter(self.shared.scheduler.alarm())
    }

    /// Frees the pipelines that no [`Pipelines`] or [`Warmup`] holds any more, with the shader
    /// modules that only they used, and returns how many pipelines that was. Call it after
    /// unloading a level, say.
    ///
    /// What is still queued is left for a later call. [`Self::usage`] forgets nothing.
    pub fn trim(&self) -> usize {
        self.shared.scheduler.forget_finished();
        lock(&self.shared.registry).trim()
    }

    fn pipelines<K: Key, P>(&self, shader: &Shader<K>, state: State) -> Pipelines<K, P> {
        let family = lock(&self.shared.registry).family(shader.open(), state);
        Pipelines::new(self.shared.clone(), family)
    }

    fn named_group<G: NamedGroup>(&self) -> Result<Target, Error> {
        let contents = G::table().contents()?;
        let subject = format!("the group `{}`", G::NAME);
        let unknown = |cause: String| Error::Bind { group: subject.clone(), cause };
        let group = contents.table.groups.iter().find(|group| group.name == G::NAME);
        let group = group.ok_or_else(|| unknown("the table has no such group".into()))?;

        let registry = &mut *lock(&self.shared.registry);
        registry.fit.add([contents]);
        let layout = contents.table.named_layout(group, &|f| registry.fit.ceiling(None, f));
        let layout = layout.map_err(|conflict| unknown(conflict.to_string()))?;
        let raw = registry.layouts.group(&subject, &layout)?;
        let manifest_table = format!("groups.{}", G::NAME);
        Ok(Target { subject, manifest_table, contents: contents.clone(), layout, raw, share: None })
    }
}

impl std::fmt::Debug for Compiler {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Compiler").field("stats", &self.stats()).finish_non_exhaustive()
    }
}
