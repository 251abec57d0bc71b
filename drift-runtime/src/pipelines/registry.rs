//! What one compiler has made, kept so that nothing is made twice.

use super::once_map::OnceMap;
use super::pick::Row;
use super::recipe::{Module, Plan, Recipe, StagePlan};
use super::request::{Chosen, Request, Stages};
use crate::Error;
use crate::device::Device;
use crate::device::fit::Fit;
use crate::device::layouts::{GroupLayouts, Layouts};
use crate::schedule::Job;
use crate::state::State;
use crate::table::{Contents, ShaderRef, TableId};
use drift_types::reflect::EntryPoint;
use drift_types::table::{GroupLayout, Key, Needs};
use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

/// One shader in one state.
pub(crate) struct Family {
    /// The shader as the program was compiled against it, whatever has been reloaded since.
    pub shader: Result<ShaderRef, Error>,
    pub state: State,
    pub entries: OnceMap<Entry>,
}

/// The pipelines that can serve one key.
pub(crate) struct Entry {
    pub variant: Arc<Job<Recipe>>,
    pub stand_in: Option<StandIn>,
    /// Whether a draw has asked for the key, as opposed to a warm-up.
    pub used: AtomicBool,
    /// What a reload replaced this with.
    #[cfg(feature = "hot-reload")]
    pub newer: OnceLock<Box<Entry>>,
}

pub(crate) struct StandIn {
    pub job: Arc<Job<Recipe>>,
    /// `None` when the shader supplies the bits.
    pub row: Option<Row>,
}

pub(crate) struct Registry {
    pub device: Arc<Device>,
    pub fit: Fit,
    pub layouts: Layouts,
    pub families: HashMap<((TableId, usize), State), Arc<Family>>,
    /// The latest reload of each table that has had one.
    pub replacements: HashMap<TableId, Arc<Contents>>,
    pub modules: HashMap<u64, Arc<Module>>,
    jobs: HashMap<Arc<Plan>, Arc<Job<Recipe>>>,
}

/// A request that has passed every check.
struct Checked<'a> {
    stages: Stages<'a>,
    groups: GroupLayouts,
    vertex_buffers: Vec<Option<super::vertex::VertexBuffer>>,
}

impl Registry {
    pub fn new(device: Arc<Device>) -> Self {
        Self {
            fit: Fit::new(device.capabilities.clone()),
            layouts: Layouts::new(device.clone()),
            device,
            families: HashMap::new(),
            replacements: HashMap::new(),
            modules: HashMap::new(),
            jobs: HashMap::new(),
        }
    }

    pub fn family(&mut self, shader: Result<ShaderRef, Error>, state: State) -> Arc<Family> {
        let new = |shader, state| Arc::new(Family { shader, state, entries: OnceMap::new() });
        let Ok(shader) = shader else { return new(shader, state) };
        self.fit.add([&shader.contents]);
        let family = self.families.entry((shader.id(), state));
        family.or_insert_with_key(|(_, state)| new(Ok(shader), state.clone())).clone()
    }

    /// Finds or makes the jobs for `key`, without queueing them.
    pub fn entry(&mut self, family: &Family, key: Key) -> Result<Entry, Error> {
        let (original, shader) = self.shaders(family)?;
        let request = self.request(original, &shader, &family.state, key)?;
        let checked = self.check(original, &request, false)?;
        let variant = self.job(&request, checked, false)?;

        // A reload that moves the stand-in's group would put it on top of one of the old layouts.
        let program = shader.stand_in(request.key);
        let program = program.filter(|_| shader.stand_in_group == original.stand_in_group);
        let stand_in = program.and_then(|program| {
            let stand_in = self.stand_in(original, &Request { program, ..request });
            stand_in.inspect_err(|error| log::warn!("there is no stand-in: {error}")).ok()
        });
        Ok(Entry {
            variant,
            stand_in,
            used: AtomicBool::new(false),
            #[cfg(feature = "hot-reload")]
            newer: OnceLock::new(),
        })
    }

    /// Whether [`Self::entry`] would take `key` as it is.
    pub fn accepts(&mut self, family: &Family, key: Key) -> bool {
        self.shaders(family).is_ok_and(|(original, shader)| {
            self.request(original, &shader, &family.state, key).is_ok_and(|request| {
                request.key == key && self.check(original, &request, false).is_ok()
            })
        })
    }

    /// The layouts of `key`'s groups, by index.
    pub fn groups(&mut self, family: &Family, key: Key) -> Result<GroupLayouts, Error> {
        let (original, shader) = self.shaders(family)?;
        let request = self.request(original, &shader, &family.state, key)?;
        self.layouts.of_shader(&self.fit, original, request.key, &request.stages()?.entries())
    }

    /// The shader that decides a family's layouts, and the one that holds its texts. They differ
    /// after a reload, which must leave the application's bind groups valid.
    fn shaders<'a>(&self, family: &'a Family) -> Result<(&'a ShaderRef, ShaderRef), Error> {
        let original = family.shader.as_ref().map_err(Clone::clone)?;
        let latest = self.replacements.get(&original.contents.id).unwrap_or(&original.contents);
        Ok((original, latest.find(&original.name)?))
    }

    fn request<'a>(
        &self,
        original: &ShaderRef,
        shader: &'a ShaderRef,
        state: &'a State,
        key: Key,
    ) -> Result<Request<'a>, Error> {
        let key = self.fit.step_down(original.id(), shader, key)?;
        let program = shader.variant(key).map_err(|cause| shader.key_error(cause))?;
        Ok(Request { shader, state, key, program })
    }

    fn check<'a>(
        &mut self,
        original: &ShaderRef,
        request: &Request<'a>,
        with_row: bool,
    ) -> Result<Checked<'a>, Error> {
        // Against the original, so that an edit which stops reading an override can be reloaded.
        Request { shader: original, ..*request }.check_overrides()?;
        let stages = request.stages()?;
        let vertex_buffers = request.vertex_buffers(&stages)?;
        let entries = stages.entries();
        let groups = self.layouts.of_shader(&self.fit, original, request.key, &entries)?;

        let own = &request.state.layouts;
        if let Some((&last, _)) = own.last_key_value() {
            let limit = self.device.capabilities.limits.max_bind_groups;
            if last >= limit {
                let cause = format!("it has a layout for group {last}; the device has {limit}");
                return Err(request.unsuited(cause));
            }
            if with_row && last as usize >= groups.len() {
                return Err(request.unsuited(format!("its layout for group {last} is in the way")));
            }
        }
        let made_here = (0..).zip(groups.iter()).map(|(index, group)| match own.get(&index) {
            Some(_) => GroupLayout::default(),
            None => group.clone(),
        });
        let mut needs = Needs::of_layouts(&Vec::from_iter(made_here), with_row);
        entries.iter().for_each(|entry| needs.cover_entry_point(entry));
        if let Some(cause) = self.device.capabilities.shortfall(&needs) {
            let cause = cause + self.fit.advice(original.id());
            return Err(Error::DoesNotFit { what: request.subject(), cause });
        }
        Ok(Checked { stages, groups, vertex_buffers })
    }

    fn stand_in(&mut self, original: &ShaderRef, request: &Request<'_>) -> Result<StandIn, Error> {
        let group = request.shader.stand_in_group;
        let checked = self.check(original, request, group.is_some())?;
        let bits = request.shader.features.dynamic_bits(request.key);
        let row = match group {
            Some(group) => Some(Row { group, bind_group: self.layouts.row(bits)? }),
            None => None,
        };
        Ok(StandIn { job: self.job(request, checked, true)?, row })
    }

    fn job(
        &mut self,
        request: &Request<'_>,
        Checked { stages, groups, vertex_buffers }: Checked<'_>,
        is_stand_in: bool,
    ) -> Result<Arc<Job<Recipe>>, Error> {
        let state = request.state;
        let layout = self.layouts.pipeline(
            &request.subject(),
            &groups,
            &state.layouts,
            is_stand_in && request.shader.stand_in_group.is_some(),
            self.immediate_size(request.shader, &stages.entries()),
        )?;
        let plan = Plan {
            layout,
            first: self.stage(request, stages.first),
            fragment: stages.fragment.map(|stage| self.stage(request, stage)),
            vertex_buffers,
            fixed: (!state.is_compute).then(|| state.fixed.clone()),
        };
        let job = self.jobs.entry(Arc::new(plan)).or_insert_with_key(|plan| {
            let mut label = request.label();
            if is_stand_in {
                label.key.insert_str(0, "stand-in for ");
            }
            let (device, plan) = (self.device.clone(), plan.clone());
            Job::new(label.clone(), Recipe { device, label: label.to_string(), plan })
        });
        Ok(job.clone())
    }

    fn stage(&mut self, request: &Request<'_>, Chosen { text, entry }: Chosen<'_>) -> StagePlan {
        let hash = request.shader.text_hash(text);
        let module = self.modules.entry(hash).or_insert_with(|| {
            Arc::new(Module { hash, shader: request.shader.clone(), text, parsed: OnceLock::new() })
        });
        let constants = request.constants(text);
        StagePlan { module: module.clone(), entry: entry.name.clone(), constants }
    }

    /// The most that these entry points take in any variant that the device has room for, so that
    /// one `set_immediates` serves whichever pipeline is picked.
    fn immediate_size(&self, shader: &ShaderRef, entries: &[&EntryPoint]) -> u32 {
        let limit = self.device.capabilities.limits.max_immediate_size;
        let all = shader.entries.iter().map(|entry| shader.table().entry_point(entry));
        all.filter(|other| entries.iter().any(|entry| entry.name == other.name))
            .map(|other| other.immediate_bytes.next_multiple_of(wgpu::IMMEDIATE_DATA_ALIGNMENT))
            .filter(|&size| size <= limit)
            .max()
            .unwrap_or(0)
    }
}
