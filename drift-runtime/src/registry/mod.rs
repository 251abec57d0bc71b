//! What one compiler has made, kept so that nothing is made twice.

mod family;
mod once_map;
mod request;

pub(crate) use family::{Entry, Family, StandIn, Version};

use crate::device::Device;
use crate::device::fit::Fit;
use crate::device::layouts::{GroupLayouts, Layouts};
use crate::error::Error;
use crate::pick::Row;
use crate::recipe::{Module, Plan, Recipe, StagePlan};
use crate::schedule::Job;
use crate::sharing::Share;
use crate::state::State;
use crate::table::{Contents, ShaderRef, TableId};
use crate::vertex::VertexBuffer;
use drift_types::reflect::EntryPoint;
use drift_types::table::{GroupLayout, Key};
use request::{Chosen, Request, Stages};
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

pub(crate) struct Registry {
    pub device: Arc<Device>,
    pub fit: Fit,
    pub layouts: Layouts,
    pub families: HashMap<((TableId, usize), State), Arc<Family>>,
    /// The latest reload of each table that has had one.
    pub replacements: HashMap<TableId, Arc<Contents>>,
    pub modules: HashMap<u64, Arc<Module>>,
    jobs: HashMap<Arc<Plan>, Arc<Job<Recipe>>>,
    /// The shader, state and key of each draw whose family has been freed.
    freed_draws: BTreeSet<[String; 3]>,
}

/// What a request is checked for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// A variant whose error the program sees, and which is worth the search for a cure.
    Variant,
    /// A stand-in that has a group of its own.
    StandInWithRow,
    Other,
}

/// A request that has passed every check.
struct Checked<'a> {
    stages: Stages<'a>,
    groups: GroupLayouts,
    vertex_buffers: Vec<Option<VertexBuffer>>,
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
            freed_draws: BTreeSet::new(),
        }
    }

    pub fn family(&mut self, shader: Result<ShaderRef, Error>, state: State) -> Arc<Family> {
        let Ok(shader) = shader else { return Family::new(shader, state) };
        self.fit.add([&shader.contents]);
        let family = self.families.entry((shader.id(), state));
        family.or_insert_with_key(|(_, state)| Family::new(Ok(shader), state.clone())).clone()
    }

    /// Lets go of all that nothing else holds, and returns how many compiled pipelines that freed.
    pub fn trim(&mut self) -> usize {
        // Only this registry hands out what it alone holds, so no count can rise meanwhile.
        for (_, family) in self.families.extract_if(|_, family| Arc::strong_count(family) == 1) {
            self.freed_draws.extend(family.draws());
        }
        let jobs = self.jobs.extract_if(|_, job| Arc::strong_count(job) == 1);
        let freed = jobs.filter(|(_, job)| job.ready().is_some()).count();
        self.modules.retain(|_, module| Arc::strong_count(module) > 1);
        self.layouts.trim(self.jobs.keys().map(|plan| &plan.layout));
        freed
    }

    /// The shader, state and key of everything that a draw has asked for.
    pub fn draws(&self) -> impl Iterator<Item = [String; 3]> {
        let held = self.families.values().flat_map(|family| family.draws());
        held.chain(self.freed_draws.iter().cloned())
    }

    /// Finds or makes the jobs for `key`, without queueing them.
    pub fn version(&mut self, family: &Family, key: Key) -> Result<Version, Error> {
        let (original, shader) = self.shaders(family)?;
        let request = self.request(original, &shader, &family.state, key)?;
        let checked = self.check(original, &request, Purpose::Variant)?;
        let variant = self.job(&request, checked, false)?;

        // A reload that moves the stand-in's group would put it on top of one of the old layouts.
        let program = shader.stand_in(request.key);
        let program = program.filter(|_| shader.stand_in_group == original.stand_in_group);
        let stand_in = program.and_then(|program| {
            let stand_in = self.stand_in(original, &Request { program, ..request });
            stand_in.inspect_err(|error| log::warn!("there is no stand-in: {error}")).ok()
        });
        Ok(Version { variant, stand_in, is_outdated: false })
    }

    /// Whether [`Self::version`] would take `key` as it is.
    pub fn accepts(&mut self, family: &Family, key: Key) -> bool {
        self.shaders(family).is_ok_and(|(original, shader)| {
            self.request(original, &shader, &family.state, key).is_ok_and(|request| {
                request.key == key && self.check(original, &request, Purpose::Other).is_ok()
            })
        })
    }

    /// The layouts of `key`'s groups by index, and its pipeline's part in them.
    pub fn groups(&mut self, family: &Family, key: Key) -> Result<(GroupLayouts, Share), Error> {
        let (original, shader) = self.shaders(family)?;
        let request = self.request(original, &shader, &family.state, key)?;
        let entries = request.stages()?.entries();
        let groups = self.layouts.of_shader(&self.fit, original, request.key, &entries)?;
        Ok((groups, self.share(original, request.key, &entries)))
    }

    fn share(&self, shader: &ShaderRef, key: Key, entries: &[&EntryPoint]) -> Share {
        Share {
            shader: shader.clone(),
            key,
            entries: entries.iter().map(|entry| (entry.stage, entry.name.clone())).collect(),
            ceiling: Box::new(self.fit.ceilings_of(shader)),
        }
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
        purpose: Purpose,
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
            if purpose == Purpose::StandInWithRow && last as usize >= groups.len() {
                return Err(request.unsuited(format!("its layout for group {last} is in the way")));
            }
        }
        let of_stages = stages.needs(request.shader);
        let shortfall = |groups: &[GroupLayout]| {
            let made_here = (0..).zip(groups).map(|(index, group)| match own.get(&index) {
                Some(_) => GroupLayout::default(),
                None => group.clone(),
            });
            let mut needs = of_stages.clone();
            needs.cover_layouts(&Vec::from_iter(made_here), purpose == Purpose::StandInWithRow);
            self.device.capabilities.shortfall(&needs)
        };
        if let Some(mut cause) = shortfall(&groups) {
            cause += self.fit.advice(original.id());
            if purpose == Purpose::Variant {
                let share = self.share(original, request.key, &entries);
                cause += &share.cure(None, |groups| shortfall(groups).is_none());
            }
            return Err(Error::DoesNotFit { what: request.subject(), cause });
        }
        Ok(Checked { stages, groups, vertex_buffers })
    }

    fn stand_in(&mut self, original: &ShaderRef, request: &Request<'_>) -> Result<StandIn, Error> {
        let group = request.shader.stand_in_group;
        let purpose = if group.is_some() { Purpose::StandInWithRow } else { Purpose::Other };
        let checked = self.check(original, request, purpose)?;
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

    fn stage(
        &mut self,
        request: &Request<'_>,
        Chosen { text, entry, .. }: Chosen<'_>,
    ) -> StagePlan {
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
        shader
            .entry_points()
            .filter(|other| entries.iter().any(|entry| entry.name == other.name))
            .map(|other| other.immediate_bytes.next_multiple_of(wgpu::IMMEDIATE_DATA_ALIGNMENT))
            .filter(|&size| size <= limit)
            .max()
            .unwrap_or(0)
    }
}
