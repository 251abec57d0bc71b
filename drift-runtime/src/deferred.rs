//! The pipeline of a key whose text is still to be composed.
//!
//! Its layouts need no text, so they are made when the key is asked for. All else waits for a worker.

use crate::device::Device;
use crate::device::layouts::GroupLayouts;
use crate::error::Error;
use crate::lock::lock;
use crate::plan::{Layout, Module, Pipeline, Plan};
use crate::recipe::Recipe;
use crate::request::{Request, Stages};
use crate::schedule::{Check, Task};
use crate::state::State;
use crate::table::ShaderRef;
use drift_types::table::{GroupLayout, Key, LayoutEntry};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// What makes a pipeline.
pub(crate) enum Work {
    Planned(Recipe),
    Deferred(Box<Deferred>),
}

impl Task for Work {
    type Output = Pipeline;

    fn start(&mut self) -> Option<Check> {
        match self {
            Self::Planned(recipe) => recipe.start(),
            Self::Deferred(deferred) => deferred.start(),
        }
    }

    fn run(self) -> Result<(Pipeline, Check), String> {
        match self {
            Self::Planned(recipe) => Ok(recipe.compile()),
            Self::Deferred(deferred) => deferred.run(),
        }
    }
}

/// What composed texts have been made into, so that keys with the same text share it.
#[derive(Default)]
pub(crate) struct Made {
    pub modules: HashMap<u64, Arc<Module>>,
    pipelines: HashMap<Arc<Plan>, Pipeline>,
}

pub(crate) struct Deferred {
    pub device: Arc<Device>,
    pub made: Arc<Mutex<Made>>,
    pub label: String,
    pub shader: ShaderRef,
    pub state: State,
    /// The key after any step down.
    pub key: Key,
    pub is_stand_in: bool,
    pub groups: GroupLayouts,
    pub layout: Layout,
    /// What composing gave, if the job was started.
    pub recipe: Option<Result<Recipe, String>>,
}

impl Deferred {
    fn start(&mut self) -> Option<Check> {
        let recipe = self.recipe.insert(self.compose()).as_ref().ok()?;
        let is_made = lock(&self.made).pipelines.contains_key(&recipe.plan);
        if is_made { None } else { recipe.start() }
    }

    fn run(mut self) -> Result<(Pipeline, Check), String> {
        let recipe = self.recipe.take().unwrap_or_else(|| self.compose())?;
        let (made, plan) = (self.made, recipe.plan.clone());
        if let Some(pipeline) = lock(&made).pipelines.get(&plan) {
            return Ok((pipeline.clone(), Box::pin(std::future::ready(Ok(())))));
        }
        let (pipeline, check) = recipe.compile();
        let good = pipeline.clone();
        let check =
            async move { check.await.map(|()| _ = lock(&made).pipelines.insert(plan, good)) };
        Ok((pipeline, Box::pin(check)))
    }

    fn compose(&self) -> Result<Recipe, String> {
        let (shader, program) = self.shader.compose(self.key, self.is_stand_in)?;
        let request = Request { shader: &shader, state: &self.state, key: self.key, program };
        let cause = |error| match error {
            Error::State { cause, .. } => cause,
            other => other.to_string(),
        };
        let stages = request.stages().map_err(cause)?;
        let vertex_buffers = request.vertex_buffers(&stages).map_err(cause)?;
        self.check_layouts(&shader, &stages)?;
        if let Some(cause) = self.device.capabilities.shortfall(&stages.needs(&shader)) {
            return Err(format!("it does not fit this device: {cause}"));
        }

        let modules = &mut lock(&self.made).modules;
        let plan = request.plan(&stages, self.layout.clone(), vertex_buffers, modules);
        Ok(Recipe::new(self.device.clone(), self.label.clone(), Arc::new(plan)))
    }

    /// The layouts come from the keys that the build checked, and this one may use more than they did.
    fn check_layouts(&self, shader: &ShaderRef, stages: &Stages<'_>) -> Result<(), String> {
        for stage in stages.iter() {
            for binding in
                stage.uses.bindings.iter().map(|&at| &shader.table().bindings[at as usize])
            {
                let serves = |slot: &LayoutEntry| {
                    slot.binding.binding == binding.binding
                        && slot.binding.can_share_slot(binding)
                        && slot.visibility.contains(stage.entry.stage)
                        && (slot.is_sized_late || slot.binding.min_size() >= binding.min_size())
                };
                let has_it = |group: &GroupLayout| group.entries.iter().any(serves);
                if !self.state.layouts.contains_key(&binding.group)
                    && !self.groups.get(binding.group as usize).is_some_and(has_it)
                {
                    return Err(format!(
                        "its {} stage uses `{}: {}` at @group({}) @binding({}), and its layout has no \
                         such binding, since no key that the build checked showed the need. List this \
                         key in a usage file under `prebuilt`",
                        stage.entry.stage,
                        binding.name,
                        binding.wgsl_type,
                        binding.group,
                        binding.binding
                    ));
                }
            }
        }
        Ok(())
    }
}
