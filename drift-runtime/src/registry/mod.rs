//! What one compiler has made, kept so that nothing is made twice.

mod demanded;
mod family;
mod once_map;

pub(crate) use family::{Entry, Family, StandIn, Version};

use crate::composing::require_composer;
use crate::deferred::{Deferred, Work};
use crate::device::Device;
use crate::device::fit::Fit;
use crate::device::layouts::{GroupLayouts, Layouts};
use crate::error::Error;
use crate::pick::Row;
use crate::plan::{Layout, Module, Plan};
use crate::recipe::Recipe;
use crate::request::{Ask, Request, Stages};
use crate::schedule::{Job, Label};
use crate::sharing::Share;
use crate::state::State;
use crate::table::{Contents, ShaderRef, TableId};
use crate::vertex::VertexBuffer;
use demanded::Demanded;
use drift_types::reflect::EntryPoint;
use drift_types::table::{GroupLayout, Key, Needs};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub(crate) struct Registry {
    pub device: Arc<Device>,
    pub fit: Fit,
    pub layouts: Layouts,
    pub families: HashMap<((TableId, usize), State), Arc<Family>>,
    /// The latest reload of each table that has had one.
    pub replacements: HashMap<TableId, Arc<Contents>>,
    modules: HashMap<u64, Arc<Module>>,
    demanded: Demanded,
    jobs: HashMap<Arc<Plan>, Arc<Job<Work>>>,
    /// The shader, state and key of each draw whose family has been freed.
    freed_draws: HashSet<[String; 3]>,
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

impl Purpose {
    /// The label of a job, which is a stand-in's unless it is a variant's.
    fn label(self, ask: Ask<'_>) -> Label {
        let mut label = ask.label();
        if self != Self::Variant {
            label.key.insert_str(0, "stand-in for ");
        }
        label
    }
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
            demanded: Demanded::default(),
            freed_draws: HashSet::new(),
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
        let freed = jobs.filter(|(_, job)| job.ready().is_some()).count() + self.demanded.trim();
        self.modules.retain(|_, module| Arc::strong_count(module) > 1);
        self.layouts.trim(self.jobs.keys().map(|plan| &plan.layout.raw));
        freed
    }

    /// The shader, state and key of everything that a draw has asked for.
    pub fn draws(&self) -> impl Iterator<Item = [String; 3]> {
        let held = self.families.values().flat_map(|family| family.draws());
        held.chain(self.freed_draws.iter().cloned())
    }

    /// How many shader modules have been parsed.
    pub fn module_count(&self) -> usize {
        let listed = self.modules.values().filter(|module| module.parsed.get().is_some());
        listed.count() + self.demanded.module_count()
    }

    /// Finds or makes the jobs for `key`, without queueing them.
    pub fn version(&mut self, family: &Family, key: Key) -> Result<Version, Error> {
        let (original, shader) = self.shaders(family)?;
        let ask = self.ask(original, &shader, &family.state, key)?;
        let variant = match shader.must_compose(ask.key) {
            true => self.deferred(original, ask, Purpose::Variant)?,
            false => self.planned(original, &variant_of(ask)?, Purpose::Variant)?,
        };
        // A reload that moves the stand-in's group would put it on top of one of the old layouts.
        let has_one = shader.has_stand_ins() && shader.stand_in_group == original.stand_in_group;
        let stand_in = has_one.then(|| self.stand_in(original, ask)).and_then(|stand_in| {
            stand_in.inspect_err(|error| log::warn!("there is no stand-in: {error}")).ok()
        });
        Ok(Version { variant, stand_in, is_outdated: false })
    }

    /// Whether [`Self::version`] would take `key` of a listed shader as it is.
    pub fn accepts(&mut self, family: &Family, key: Key) -> bool {
        self.shaders(family).is_ok_and(|(original, shader)| {
            self.ask(original, &shader, &family.state, key).and_then(variant_of).is_ok_and(
                |request| {
                    request.key == key && self.check(original, &request, Purpose::Other).is_ok()
                },
            )
        })
    }

    /// The layouts of `key`'s groups by index, and its pipeline's part in them.
    pub fn groups(&mut self, family: &Family, key: Key) -> Result<(GroupLayouts, Share), Error> {
        let (original, shader) = self.shaders(family)?;
        let ask = self.ask(original, &shader, &family.state, key)?;
        let entries = match original.on_demand {
            Some(_) => Ask { shader: original, ..ask }.possible_entries(),
            None => variant_of(ask)?.stages()?.entries(),
        };
        let groups = self.layouts.of_shader(&self.fit, original, ask.key, &entries)?;
        Ok((groups, self.share(original, ask.key, &entries)))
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

    fn ask<'a>(
        &self,
        original: &ShaderRef,
        shader: &'a ShaderRef,
        state: &'a State,
        key: Key,
    ) -> Result<Ask<'a>, Error> {
        Ok(Ask { shader, state, key: self.fit.step_down(original.id(), shader, key)? })
    }

    fn check<'a>(
        &mut self,
        original: &ShaderRef,
        request: &Request<'a>,
        purpose: Purpose,
    ) -> Result<Checked<'a>, Error> {
        // Against the original, so that an edit which stops reading an override can be reloaded.
        let ask = Ask { shader: original, ..request.ask() };
        ask.check_overrides()?;
        let stages = request.stages()?;
        let vertex_buffers = request.vertex_buffers(&stages)?;
        let entries =
            if original.on_demand.is_some() { ask.possible_entries() } else { stages.entries() };
        let groups = self.fitting_groups(ask, &entries, stages.needs(request.shader), purpose)?;
        Ok(Checked { stages, groups, vertex_buffers })
    }

    /// The layouts of a pipeline with `entries`, if the device has room for them and `of_stages`.
    fn fitting_groups(
        &mut self,
        ask: Ask<'_>,
        entries: &[&EntryPoint],
        of_stages: Needs,
        purpose: Purpose,
    ) -> Result<GroupLayouts, Error> {
        let groups = self.layouts.of_shader(&self.fit, ask.shader, ask.key, entries)?;
        let own = &ask.state.layouts;
        if let Some((&last, _)) = own.last_key_value() {
            let limit = self.device.capabilities.limits.max_bind_groups;
            if last >= limit {
                let cause = format!("it has a layout for group {last}; the device has {limit}");
                return Err(ask.unsuited(cause));
            }
            if purpose == Purpose::StandInWithRow && last as usize >= groups.len() {
                return Err(ask.unsuited(format!("its layout for group {last} is in the way")));
            }
        }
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
            cause += self.fit.advice(ask.shader.id());
            if purpose == Purpose::Variant {
                let share = self.share(ask.shader, ask.key, entries);
                cause += &share.cure(None, |groups| shortfall(groups).is_none());
            }
            return Err(Error::DoesNotFit { what: ask.subject(), cause });
        }
        Ok(groups)
    }

    fn stand_in(&mut self, original: &ShaderRef, ask: Ask<'_>) -> Result<StandIn, Error> {
        let group = ask.shader.stand_in_group;
        let purpose = if group.is_some() { Purpose::StandInWithRow } else { Purpose::Other };
        let job = match ask.shader.stand_in(ask.key) {
            Some(program) => self.planned(original, &ask.of(program), purpose)?,
            None => self.deferred(original, ask, purpose)?,
        };
        let bits = ask.shader.features.dynamic_bits(ask.key);
        let row = match group {
            Some(group) => Some(Row { group, bind_group: self.layouts.row(bits)? }),
            None => None,
        };
        Ok(StandIn { job, row })
    }

    /// The job for a text that the table holds.
    fn planned(
        &mut self,
        original: &ShaderRef,
        request: &Request<'_>,
        purpose: Purpose,
    ) -> Result<Arc<Job<Work>>, Error> {
        let Checked { stages, groups, vertex_buffers } = self.check(original, request, purpose)?;
        let layout = self.pipeline_layout(request.ask(), &groups, &stages.entries(), purpose)?;
        let plan = request.plan(&stages, layout, vertex_buffers, &mut self.modules);
        let job = self.jobs.entry(Arc::new(plan)).or_insert_with_key(|plan| {
            let label = purpose.label(request.ask());
            let recipe = Recipe::new(self.device.clone(), label.to_string(), plan.clone());
            Job::new(label, Work::Planned(recipe))
        });
        Ok(job.clone())
    }

    /// The job for a text that it must compose itself.
    fn deferred(
        &mut self,
        original: &ShaderRef,
        ask @ Ask { shader, state, key }: Ask<'_>,
        purpose: Purpose,
    ) -> Result<Arc<Job<Work>>, Error> {
        require_composer(shader, key)?;
        let is_stand_in = purpose != Purpose::Variant;
        let served = key & !shader.features.mask(|feature| is_stand_in && feature.dynamic);
        let demand = (original.id(), shader.contents.id, state.clone(), served, is_stand_in);
        if let Some(job) = self.demanded.jobs.get(&demand) {
            return Ok(job.clone());
        }
        let as_built = Ask { shader: original, ..ask };
        as_built.check_overrides()?;
        let entries = as_built.possible_entries();
        let groups = self.fitting_groups(as_built, &entries, Needs::default(), purpose)?;
        let (layout, label) =
            (self.pipeline_layout(ask, &groups, &entries, purpose)?, purpose.label(ask));
        let deferred = Deferred {
            device: self.device.clone(),
            made: self.demanded.made.clone(),
            label: label.to_string(),
            shader: shader.clone(),
            state: state.clone(),
            key,
            is_stand_in,
            groups,
            layout,
            recipe: None,
        };
        let job = Job::new(label, Work::Deferred(Box::new(deferred)));
        Ok(self.demanded.jobs.entry(demand).or_insert(job).clone())
    }

    fn pipeline_layout(
        &mut self,
        ask: Ask<'_>,
        groups: &[GroupLayout],
        entries: &[&EntryPoint],
        purpose: Purpose,
    ) -> Result<Layout, Error> {
        let (with_row, immediates) =
            (purpose == Purpose::StandInWithRow, self.immediate_size(ask.shader, entries));
        self.layouts.pipeline(&ask.subject(), groups, &ask.state.layouts, with_row, immediates)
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

/// The request for a variant whose text the table holds.
fn variant_of(ask: Ask<'_>) -> Result<Request<'_>, Error> {
    Ok(ask.of(ask.shader.variant(ask.key).map_err(|cause| ask.shader.key_error(cause))?))
}
