//! Checks a key and a state against a variant's reflection, before anything is compiled.

use crate::error::{Error, list};
use crate::plan::{Layout, Module, Plan, StagePlan};
use crate::schedule::Label;
use crate::state::State;
use crate::table::{ShaderRef, constant_name};
use crate::vertex::{self, VertexBuffer};
use drift_types::order;
use drift_types::reflect::{EntryPoint, Stage};
use drift_types::table::{Entry, Key, Needs, Program};
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

/// A variant or a stand-in, in a state.
pub(crate) struct Request<'a> {
    pub shader: &'a ShaderRef,
    pub state: &'a State,
    /// The key after any step down.
    pub key: Key,
    pub program: Program,
}

/// An entry point, and the text that holds it.
#[derive(Clone, Copy)]
pub(crate) struct Chosen<'a> {
    pub text: u32,
    pub entry: &'a EntryPoint,
    /// The same, with the bindings that it uses.
    pub uses: &'a Entry,
}

/// The stages of a pipeline.
pub(crate) struct Stages<'a> {
    /// The vertex or compute stage.
    pub first: Chosen<'a>,
    pub fragment: Option<Chosen<'a>>,
}

impl<'a> Stages<'a> {
    pub fn entries(&self) -> Vec<&'a EntryPoint> {
        self.iter().map(|stage| stage.entry).collect()
    }

    /// What they ask of a device, besides their layout.
    pub fn needs(&self, shader: &ShaderRef) -> Needs {
        let mut needs = Needs::default();
        self.iter().for_each(|s| needs.cover_stage(shader.table(), shader, s.text, s.uses));
        needs
    }

    pub fn iter(&self) -> impl Iterator<Item = Chosen<'a>> {
        std::iter::once(self.first).chain(self.fragment)
    }
}

/// A key in a state, before anything is known of its text.
#[derive(Clone, Copy)]
pub(crate) struct Ask<'a> {
    pub shader: &'a ShaderRef,
    pub state: &'a State,
    /// The key after any step down.
    pub key: Key,
}

impl<'a> Ask<'a> {
    pub fn of(self, program: Program) -> Request<'a> {
        let Self { shader, state, key } = self;
        Request { shader, state, key, program }
    }

    /// The entry points that the state may pick, in any checked variant. An on-demand shader's
    /// layouts go by these, since they are wanted before its text is known.
    pub fn possible_entries(&self) -> Vec<&'a EntryPoint> {
        let state = self.state;
        let may_pick = |entry: &&EntryPoint| {
            let (is_wanted, name) = match entry.stage {
                Stage::Fragment => {
                    (!state.is_compute && !state.without_fragment, &state.fragment_entry)
                }
                stage => (state.is_compute == (stage == Stage::Compute), &state.entry),
            };
            is_wanted && name.as_ref().is_none_or(|name| *name == entry.name)
        };
        let uses = self.shader.on_demand.iter().flat_map(|demand| &demand.uses);
        uses.map(|entry| self.shader.table().entry_point(entry)).filter(may_pick).collect()
    }

    pub fn label(&self) -> Label {
        Label {
            shader: self.shader.name.clone(),
            key: self.shader.features.describe(self.key),
            state: self.state.name.clone(),
        }
    }

    /// Names the variant in a message.
    pub fn subject(&self) -> String {
        format!("shader `{}` ({})", self.shader.name, self.shader.features.describe(self.key))
    }

    pub fn unsuited(&self, cause: String) -> Error {
        let Label { shader, key, state } = self.label();
        Error::State { shader, key, state, cause }
    }

    /// Refuses an override that no variant could take, which is likely to be misspelt.
    pub fn check_overrides(&self) -> Result<(), Error> {
        if self.state.overrides.is_empty() {
            return Ok(());
        }
        let shader = self.shader;
        let is_feature = |name: &str| shader.features.feature(name).is_some_and(|f| f.is_override);
        let known = order::distinct(shader.plain_overrides().map(|o| o.name.as_str()));
        for (name, &bits) in &self.state.overrides {
            let cause = if is_feature(name) {
                format!("`{name}` is a feature: set it in the key")
            } else if !known.contains(&name.as_str()) {
                format!("there is no override `{name}`; the overrides are: {}", list(&known))
            } else if !f64::from_bits(bits).is_finite() {
                format!("the override `{name}` is {}", f64::from_bits(bits))
            } else {
                continue;
            };
            return Err(self.unsuited(cause));
        }
        Ok(())
    }
}

impl<'a> Request<'a> {
    pub fn ask(&self) -> Ask<'a> {
        Ask { shader: self.shader, state: self.state, key: self.key }
    }

    /// The plan of its pipeline. Texts that `modules` lacks are added to it.
    pub fn plan(
        &self,
        stages: &Stages<'_>,
        layout: Layout,
        vertex_buffers: Vec<Option<VertexBuffer>>,
        modules: &mut HashMap<u64, Arc<Module>>,
    ) -> Plan {
        let mut stage = |Chosen { text, entry, .. }: Chosen<'_>| {
            let hash = self.shader.text_hash(text);
            let module = modules.entry(hash).or_insert_with(|| {
                Arc::new(Module {
                    hash,
                    shader: self.shader.clone(),
                    text,
                    parsed: OnceLock::new(),
                })
            });
            StagePlan {
                module: module.clone(),
                entry: entry.name.clone(),
                constants: self.constants(text),
            }
        };
        Plan {
            layout,
            first: stage(stages.first),
            fragment: stages.fragment.map(stage),
            vertex_buffers,
            fixed: (!self.state.is_compute).then(|| self.state.fixed.clone()),
        }
    }

    pub fn stages(&self) -> Result<Stages<'a>, Error> {
        let (state, program) = (self.state, self.program);
        let (stage, text) = match state.is_compute {
            true => (Stage::Compute, program.text),
            false => (Stage::Vertex, program.vertex_text.unwrap_or(program.text)),
        };
        let first = self.choose(stage, text, state.entry.as_deref())?;
        let first =
            first.ok_or_else(|| self.ask().unsuited(format!("it has no {stage} entry point")))?;
        let fragment = match state.is_compute || state.without_fragment {
            true => None,
            false => self.choose(Stage::Fragment, program.text, state.fragment_entry.as_deref())?,
        };
        if fragment.is_none() && state.fixed.targets.iter().any(Option::is_some) {
            return Err(self
                .ask()
                .unsuited("there are colour targets but no fragment stage".into()));
        }
        Ok(Stages { first, fragment })
    }

    /// The state's vertex buffers, less what `stages` do not read.
    pub fn vertex_buffers(&self, stages: &Stages<'_>) -> Result<Vec<Option<VertexBuffer>>, Error> {
        vertex::select(&self.state.vertex_buffers, &stages.first.entry.inputs)
            .map_err(|cause| self.ask().unsuited(cause))
    }

    /// The pipeline constants of `text`: the key's, then the state's.
    fn constants(&self, text: u32) -> Vec<(String, u64)> {
        let features = self.shader.feature_constants(text, self.key).into_iter();
        let plain = self.shader.overrides_of(text).filter_map(|declared| {
            Some((constant_name(declared), *self.state.overrides.get(&declared.name)?))
        });
        features.map(|(name, value)| (name, value.to_bits())).chain(plain).collect()
    }

    /// The entry point called `name`, or else the stage's only one.
    fn choose(
        &self,
        stage: Stage,
        text: u32,
        name: Option<&str>,
    ) -> Result<Option<Chosen<'a>>, Error> {
        let chosen = |uses| Chosen { text, entry: self.shader.table().entry_point(uses), uses };
        let entries = self.shader.entries_of(text).map(chosen);
        let entries: Vec<_> = entries.filter(|chosen| chosen.entry.stage == stage).collect();
        let known = || list(entries.iter().map(|chosen| &chosen.entry.name));
        let entry = match (name, &entries[..]) {
            (None, []) => return Ok(None),
            (None, [only]) => Ok(only),
            (None, _) => Err(format!("choose one of its {stage} entry points: {}", known())),
            (Some(name), _) => {
                entries.iter().find(|chosen| chosen.entry.name == name).ok_or_else(|| {
                    format!("it has no {stage} entry point `{name}`; it has: {}", known())
                })
            }
        };
        entry.map(|&chosen| Some(chosen)).map_err(|cause| self.ask().unsuited(cause))
    }
}
