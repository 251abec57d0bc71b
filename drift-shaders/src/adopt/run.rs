//! The steps of an adoption, in order.

use super::draft::{Draft, DraftShader};
use super::learn::{Learner, Learnt};
use super::names::shader_names;
use super::sharing::share_defines;
use super::summary::Adopted;
use super::survey::{Survey, is_root};
use super::{folders, guesses, rules, switches};
use crate::base::{Error, Progress, files};
use crate::check::{Ledgers, Prober, StoredLedgers};
use crate::driver::{Build, Judge, check_one};
use crate::input::records::Records;
use crate::input::{Inputs, Project, Watched};
use crate::variants::Plan;
use drift_compose::base::{Fault, FaultKind, Span};
use std::path::Path;

/// Writes the manifest of `build`, which must not exist, for the shaders in its folder.
pub fn adopt(build: &Build) -> Result<Adopted, Error> {
    let path = build.manifest_path();
    let dir = path.with_file_name(".");
    if !dir.is_dir() {
        return Err(Error::io("read", path.with_file_name(""), "it is not a folder"));
    }
    if path.symlink_metadata().is_ok() {
        return Err(Error::plain(format!(
            "`{}` exists already, and `adopt` never overwrites a manifest",
            path.display()
        )));
    }
    let session = build.session()?;
    let adoption = Adoption {
        path: &path,
        progress: &session.progress,
        ledgers: StoredLedgers::default().into(),
    };
    let draft = session.run(|| adoption.run())?;
    files::write_new(&path, draft.text().as_bytes())?;
    Ok(Adopted { path, draft })
}

struct Adoption<'a> {
    path: &'a Path,
    progress: &'a Progress,
    ledgers: Ledgers,
}

/// A place as `file:line`, from the manifest's folder.
fn place(project: &Project, at: Span) -> String {
    let (source, dir) = (project.sources.get(at.file), &project.manifest.own().dir);
    let parts =
        source.path.strip_prefix(dir).unwrap_or(&source.path).iter().filter(|part| *part != ".");
    let path = Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/");
    format!("{path}:{}", source.line_of(at.start as usize))
}

/// A fault in one line. Lines of a draft are left out, since they move.
fn cause(project: &Project, fault: &Fault) -> String {
    match fault.span.filter(|&at| !project.manifest.owns(at)) {
        Some(at) => format!("{}: {}", place(project, at), fault.kind),
        None => fault.kind.to_string(),
    }
}

impl Adoption<'_> {
    fn run(&self) -> Result<Draft, Error> {
        let mut draft = self.lay_out()?;
        let project = self.load(&draft)?;
        let modules = folders::modules(&project);
        draft.has_conditions = modules.iter().any(|module| !module.document.mentions.is_empty());
        let is_unreadable = |file| project.sources.get(file).unreadable.is_some();
        let may_be_root = |text: &str| {
            ["@vertex", "@fragment", "@compute"].iter().any(|stage| text.contains(stage))
        };
        let roots = Vec::from_iter(modules.iter().filter(|module| {
            let file = module.place.file;
            is_root(module)
                || (is_unreadable(file) || !module.document.faults.is_empty())
                    && may_be_root(&project.sources.get(file).text)
        }));
        if roots.is_empty() {
            return Err(Error::plain(format!(
                "there is nothing to adopt: of the {} `.wgsl` and `.wesl` files under `{}`, none has an entry point",
                modules.len(),
                self.path.with_file_name("").display(),
            )));
        }
        let paths = Vec::from_iter(roots.iter().map(|module| module.place.manifest_path.as_str()));
        let choices = switches::choices(&modules);
        let mut shaders =
            Vec::from_iter(roots.iter().zip(shader_names(&paths)).map(|(module, name)| {
                let mut shader = DraftShader {
                    name,
                    source: module.place.manifest_path.to_string(),
                    ..DraftShader::default()
                };
                let survey = Survey::of(project.modules(), module.place.file);
                switches::fill(&mut shader, &survey, &choices, &|at| place(&project, at));
                shader
            }));
        drop(project);

        // The largest go first, so that no core is left with one at the end.
        shaders.sort_by_key(|shader| !shader.features.len());
        draft.shaders = self
            .progress
            .map_in_turn("learning rules", &shaders, |shader| self.settle(&draft, shader.clone()));
        draft.shaders.sort_by(|a, b| {
            (a.failure.is_some(), &a.source).cmp(&(b.failure.is_some(), &b.source))
        });
        share_defines(&mut draft);
        self.load(&draft)?;
        Ok(draft)
    }

    fn load(&self, draft: &Draft) -> Result<Project, Error> {
        let (text, records) = (draft.text(), Records::default());
        Ok(Inputs::read(
            self.path,
            Some(&text),
            Default::default(),
            &records,
            &mut Watched::default(),
        )?
        .parse())
    }

    /// A draft with no shaders, under which the imports lead to files.
    fn lay_out(&self) -> Result<Draft, Error> {
        let mut draft = Draft::default();
        folders::find_roots(&self.load(&draft)?, &mut draft);
        folders::settle_clashes(&self.load(&draft)?, &mut draft);
        draft.imports_include = folders::imports_include(&self.load(&draft)?);
        Ok(draft)
    }

    /// `shader` with its rules, or with why it cannot be built.
    fn settle(&self, draft: &Draft, shader: DraftShader) -> DraftShader {
        let (mut first_failure, prober) = (None, Prober::default());
        for attempt in guesses::attempts(&shader) {
            match self.learn(draft, attempt, &prober).and_then(|learnt| self.confirm(draft, learnt))
            {
                Ok(settled) => return settled,
                Err(cause) => {
                    _ = first_failure.get_or_insert(guesses::with_guesses(cause, &shader))
                }
            }
        }
        DraftShader { failure: first_failure, ..shader }
    }

    /// The project of a manifest that has only `shader`.
    fn load_one(&self, draft: &Draft, shader: &DraftShader) -> Result<Project, String> {
        let alone = Draft { shaders: vec![shader.clone()], ..draft.clone() };
        self.load(&alone).map_err(|error| error.diagnostics()[0].message().to_owned())
    }

    fn learn(
        &self,
        draft: &Draft,
        mut shader: DraftShader,
        prober: &Prober,
    ) -> Result<DraftShader, String> {
        shader.is_on_demand = true;
        let project = &self.load_one(draft, &shader)?;
        let plan = &Plan::empty(project, 0).map_err(|faults| cause(project, &faults[0]))?;
        let judge = Judge::new(project, plan, &self.ledgers, prober);
        let learner = Learner::new(project, (plan, &project.manifest.shaders[0]), &judge);
        let Learnt { clauses, is_on_demand } =
            learner.learn().map_err(|fault| cause(project, &fault))?;
        let rules = rules::rules(&plan.switches.set.features, &clauses, &|at| match project
            .manifest
            .owns(at)
        {
            true => shader.source.clone(),
            false => place(project, at),
        });
        Ok(DraftShader { rules, is_on_demand, ..shader })
    }

    /// Builds `shader` from the text of its manifest, and drops the features that change nothing.
    fn confirm(&self, draft: &Draft, shader: DraftShader) -> Result<DraftShader, String> {
        let project = self.load_one(draft, &shader)?;
        let warnings = check_one(&project, &self.ledgers)
            .map_err(|error| error.diagnostics()[0].message().to_owned())?;
        let is_idle = |name: &str| {
            let says_so = |warning: &Fault| matches!(&*warning.kind, FaultKind::IdleFeature { feature, .. } if feature == name);
            warnings.iter().any(says_so)
                && !shader.rules.iter().any(|rule| {
                    rule.require
                        .split(|c| !unicode_ident::is_xid_continue(c))
                        .any(|word| word == name)
                })
        };
        // Without them, another sample of an on-demand shader's keys would be checked.
        let idle = Vec::from_iter(
            shader.features.keys().filter(|name| !shader.is_on_demand && is_idle(name)).cloned(),
        );
        let mut tidied = shader.clone();
        tidied.features.retain(|name, _| !idle.contains(name));
        // Code that no text has may still need a feature's value.
        let is_as_good = || {
            let project = self.load_one(draft, &tidied).ok();
            let after = project.and_then(|project| check_one(&project, &self.ledgers).ok());
            after.is_some_and(|after| after.len() + idle.len() <= warnings.len())
        };
        Ok(if idle.is_empty() || is_as_good() { tidied } else { shader })
    }
}
