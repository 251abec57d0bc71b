//! Compiling one pipeline: the only slow work in the crate.

use crate::device::{Device, scope, threads};
use crate::plan::{Module, Pipeline, Plan, StagePlan};
use crate::schedule::Check;
use crate::source_map::SourceMap;
use crate::workgroup::Workgroup;
use std::sync::{Arc, OnceLock};

/// A plan, and the device to carry it out on. Clones share what a browser has compiled.
#[derive(Clone)]
pub(crate) struct Recipe {
    device: Arc<Device>,
    label: String,
    pub plan: Arc<Plan>,
    compiled: Arc<OnceLock<Pipeline>>,
}

impl Recipe {
    pub fn new(device: Arc<Device>, label: String, plan: Arc<Plan>) -> Self {
        Self { device, label, plan, compiled: Arc::default() }
    }

    /// Has a browser or a second device compile it in the background, if there is one.
    pub fn start(&self) -> Option<Check> {
        if let Some(second) = &self.device.second {
            return second.compile(&self.plan);
        }
        let (browser, recipe) = (self.device.browser.clone()?, self.clone());
        Some(Box::pin(async move {
            for stage in recipe.plan.stages().filter(|stage| stage.module.parsed.get().is_none()) {
                // The scope keeps a bad module off the console. Its pipeline reports it.
                let parse =
                    || scope::catch(&recipe.device.raw, || _ = recipe.module(&stage.module)).1;
                browser.parse_in_turn(parse).await;
            }
            let is_compute = recipe.plan.fixed.is_none();
            match browser.compile(is_compute, || recipe.create()).await {
                Ok(pipeline) => _ = recipe.compiled.set(pipeline),
                Err(cause) => return Err(recipe.explain(cause).await),
            }
            Ok(())
        }))
    }

    /// The pipeline, and the check that says whether it is good.
    pub fn compile(self) -> (Pipeline, Check) {
        if let Some(pipeline) = self.compiled.get() {
            return (pipeline.clone(), Box::pin(std::future::ready(Ok(()))));
        }
        let (pipeline, error) = scope::catch(&self.device.raw, || {
            // Parsing needs no turn.
            self.plan.stages().for_each(|stage| _ = self.module(&stage.module));
            threads::in_turn(self.device.backend, || self.create())
        });
        let check = async move {
            let Some(cause) = error.await else { return Ok(()) };
            Err(self.explain(cause).await)
        };
        (pipeline, Box::pin(check))
    }

    /// A pipeline's error says only that a module is invalid. The module knows why.
    async fn explain(&self, mut cause: String) -> String {
        let mut modules = Vec::from_iter(self.plan.stages().map(|stage| &stage.module));
        modules.dedup();
        for module in modules {
            let info = self.module(module).get_compilation_info();
            // Chromium answers for a module a second time only along with some other answer.
            scope::catch(&self.device.raw, || ()).1.await;
            for message in info.await.messages {
                if message.message_type == wgpu::CompilationMessageType::Error {
                    let why = message.message.trim_end();
                    let place = message.location.map(|at| (at.line_number, at.line_position));
                    let map = SourceMap::of(&module.shader, module.text);
                    let source = map.map(|map| map.note(place)).unwrap_or_default();
                    cause = format!("{cause}\n{why}{source}{}", crate::version::REFUSED_WGSL);
                }
            }
        }
        cause
    }

    fn create(&self) -> Pipeline {
        let plan =
            self.plan.with(self.plan.layout.raw.clone(), |module| self.module(module).clone());
        let cache = self.device.cache.as_ref().map(|cache| &cache.raw);
        let (device, StagePlan { module, entry, .. }) = (&self.device.raw, &self.plan.first);
        plan.create(device, &self.label, cache, |constants| {
            Arc::new(Workgroup::new(device, (&module.shader, module.text, entry), constants))
        })
    }

    fn module<'a>(&self, module: &'a Module) -> &'a wgpu::ShaderModule {
        let Module { shader, text, parsed, .. } = module;
        parsed.get_or_init(|| {
            let mut wgsl = shader.table().wgsl(shader, *text);
            // Browsers demand the directive that naga refuses. It adds no line, so errors keep theirs.
            let mut entries = shader.entries_of(*text).map(|e| shader.table().entry_point(e));
            if self.device.backend == wgpu::Backend::BrowserWebGpu
                && entries.any(|entry| entry.requires.iter().any(|flag| flag == "SUBGROUP"))
            {
                wgsl.insert_str(0, "enable subgroups; ");
            }
            self.device.raw.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some(&shader.name),
                source: wgpu::ShaderSource::Wgsl(wgsl.into()),
            })
        })
    }
}
