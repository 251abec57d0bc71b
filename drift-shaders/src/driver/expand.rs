//! Builds one text of one shader, for `drift expand`, `drift locate` and an editor.

use super::builder::Build;
use super::compile::run;
use crate::base::{Error, Progress};
use crate::check::Ledgers;
use crate::input::manifest::PlacedSwitches;
use crate::input::{Project, Watched};
use crate::variants::{Job, Scope};
use drift_compose::base::{Fault, Span};
use drift_compose::front::{Choice, DeclarationKind, Guarded, with_stand_in_group};
use drift_compose::link::{ComposedShader, LinkedDecl};
use drift_types::reflect::Stage;
use drift_types::table::{FeatureSet, Key, offset_at};
use std::sync::Arc;

/// One text of one shader.
#[derive(Clone, Debug, Default)]
pub struct Expand {
    /// The shader's name in the manifest.
    pub shader: String,
    /// Features and their values. The others have their defaults.
    pub set: Vec<(String, String)>,
    /// Leaves out the entry points that have another name.
    pub entry: Option<String>,
    /// Leaves out the entry points of other stages.
    pub stage: Option<Stage>,
    /// Gives the variant's stand-in.
    pub stand_in: bool,
}

/// The result of an [`Expand`].
#[derive(Debug)]
pub struct Expanded {
    /// The text.
    pub wgsl: String,
    /// What the text does not show.
    pub notes: Vec<String>,
}

/// The variant or the stand-in that an [`Expand`] names.
struct Found<'a> {
    project: &'a Project,
    jobs: &'a [Job<'a>],
    texts: &'a [Arc<ComposedShader>],
    stand_in_group: Option<u32>,
    set: &'a FeatureSet,
    key: Key,
}

impl Expand {
    /// Builds and checks only what the text needs.
    pub fn run(&self, build: &Build) -> Result<Expanded, Error> {
        self.with_texts(build, |Found { project, jobs, texts, stand_in_group, set, key }| {
            let mut expanded = self.text(texts).map_err(|fault| {
                project.error([Fault { labels: self.hidden(project, jobs), ..fault }])
            })?;
            expanded.wgsl = with_stand_in_group(&expanded.wgsl, stand_in_group).into();
            let constants = set.features.iter().filter(|f| f.is_override && !(f.dynamic && self.stand_in));
            expanded.notes.extend(constants.filter(|feature| feature.get(key) != 0).map(|feature| {
                let value = feature.values.shader_value(feature.get(key));
                format!("`{}` is an override: one text serves all its values, and the pipeline sets it to {value}", feature.name)
            }));
            Ok(expanded)
        })
    }

    /// Where a line and a column of the whole text, as a table holds it, were written: the file, the
    /// line and the column, and then that line. A `stage` picks only which text is meant.
    pub fn locate(&self, build: &Build, line: u32, column: u32) -> Result<String, Error> {
        self.with_texts(build, |Found { project, texts, stand_in_group, .. }| {
            let text = &texts[if self.stage == Some(Stage::Vertex) { texts.len() - 1 } else { 0 }];
            let wgsl = with_stand_in_group(&text.wgsl(|_| true), stand_in_group).into_owned();
            let places = text.places(stand_in_group);
            let found = offset_at(&wgsl, line, column)
                .and_then(|offset| places.iter().rfind(|(start, _)| *start as usize <= offset));
            let &(_, span) = found.ok_or_else(|| {
                let (shader, count) = (&self.shader, wgsl.lines().count());
                Error::plain(format!(
                    "this text of `{shader}` has {count} lines, and no code on line {line}"
                ))
            })?;
            let (source, at) = (project.sources.get(span.file), span.start as usize);
            let start = source.text[..at].rfind('\n').map_or(0, |end| end + 1);
            let column = source.text[start..at].chars().count() + 1;
            let written = source.text[start..].lines().next().unwrap_or_default();
            Ok(format!("{}:{}:{column}\n{written}\n", source.display_path(), source.line_of(at)))
        })
    }

    fn with_texts<T: Send>(
        &self,
        build: &Build,
        finish: impl FnOnce(Found<'_>) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let session = build.session()?;
        session.run(|| {
            let project = &build.read(&mut Watched::default())?.parse();
            self.with_texts_of(project, (&session.cache().ledgers(), &session.progress), finish)
        })
    }

    /// The text, from a project that has been read already.
    #[cfg(feature = "analysis")]
    pub(crate) fn wgsl_of(&self, project: &Project, ledgers: &Ledgers) -> Result<String, Error> {
        self.with_texts_of(project, (ledgers, &Progress::default()), |found| {
            Ok(self.text(found.texts).map_err(|fault| project.error([fault]))?.wgsl)
        })
    }

    fn with_texts_of<T>(
        &self,
        project: &Project,
        (ledgers, progress): (&Ledgers, &Progress),
        finish: impl FnOnce(Found<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (index, switches, key) =
            self.choose(project).map_err(|faults| project.error(faults))?;
        let set = &switches.set;
        let wanted = if self.stand_in { set.stand_in_key(key) } else { set.variant_key(key) };
        let is_wanted =
            |choice: Choice| (choice.key, choice.is_stand_in) == (wanted, self.stand_in);
        // The stand-in's group follows the last that any variant uses.
        let shaders = [(index, if self.stand_in { Scope::With(key) } else { Scope::Only(key) })];
        let found = run(project, &shaders, ledgers, progress, |jobs, packed| {
            let composed =
                jobs.last().and_then(|job| job.composed.iter().find(|c| is_wanted(c.choice)));
            let composed = composed.ok_or_else(|| {
                let shader = &self.shader;
                Error::plain(format!("`{shader}` has no dynamic feature, and so no stand-in"))
            })?;
            let stand_in_group = packed.table.shaders[0].stand_in_group;
            finish(Found { project, jobs, texts: &composed.texts, stand_in_group, set, key })
        });
        Ok(found?.0)
    }

    fn choose(&self, project: &Project) -> Result<(usize, PlacedSwitches, Key), Vec<Fault>> {
        let names = || project.manifest.shaders.iter().map(|shader| shader.name.value.as_str());
        let index = names().position(|name| name == self.shader).ok_or_else(|| {
            let fault = Fault::new(format!("there is no shader `{}`", self.shader));
            vec![
                fault
                    .note(format!("the shaders are: {}", Vec::from_iter(names()).join(", ")))
                    .suggest(&self.shader, names()),
            ]
        })?;
        let switches =
            PlacedSwitches::of_shader(&project.manifest, &project.manifest.shaders[index])?;
        let set = &switches.set;
        let mut key = 0;
        for (name, value) in &self.set {
            key = set.set(key, name, value).map_err(|error| {
                let features = set.features.iter().filter(|_| set.feature(name).is_none());
                vec![
                    Fault::new(error.to_string())
                        .suggest(name, features.map(|feature| &feature.name)),
                ]
            })?;
        }
        set.check(key).map_err(|error| vec![Fault::new(error.to_string())])?;
        Ok((index, switches, key))
    }

    /// The places where a condition can hide the entry point that was asked for.
    fn hidden(&self, project: &Project, jobs: &[Job<'_>]) -> Vec<(Span, String)> {
        let (name, sort) = match (&self.entry, self.stage) {
            (Some(entry), _) => (entry.clone(), Guarded::Item),
            (None, stage) => {
                (stage.map(|stage| stage.to_string()).unwrap_or_default(), Guarded::Stage)
            }
        };
        let roots = jobs
            .last()
            .into_iter()
            .flat_map(|job| &job.composers)
            .map(|composer| composer.root().file);
        roots.flat_map(|file| project.modules().get(file).guarded(&name, &[sort], None)).collect()
    }

    fn text(&self, texts: &[Arc<ComposedShader>]) -> Result<Expanded, Fault> {
        let is_wanted = |decl: &LinkedDecl| {
            self.entry.as_ref().is_none_or(|entry| decl.name == entry.as_str())
                && self.stage.is_none_or(|stage| decl.kind() == DeclarationKind::EntryPoint(stage))
        };
        let mut matching =
            texts.iter().filter(|text| text.entry_points().any(|decl| is_wanted(decl)));
        let Some(text) = matching.next() else {
            let names =
                || texts.iter().flat_map(|text| text.entry_points()).map(|decl| decl.name.as_str());
            let stage = self.stage.map(|stage| format!("{stage} ")).unwrap_or_default();
            let name = self.entry.as_ref().map(|entry| format!(" `{entry}`")).unwrap_or_default();
            return Err(Fault::new(format!(
                "this variant of `{}` has no {stage}entry point{name}",
                self.shader
            ))
            .note(format!("its entry points are: {}", Vec::from_iter(names()).join(", ")))
            .suggest(self.entry.as_deref().unwrap_or_default(), names()));
        };
        let note = matching
            .next()
            .map(|_| "the vertex stage is a text of its own: see `--stage vertex`".to_owned());
        Ok(Expanded { wgsl: text.wgsl(is_wanted), notes: note.into_iter().collect() })
    }
}
