//! The one variant of a project that the user looks at.

use super::served::Served;
use super::state::Workspace;
use crate::analysis::index::Snapshot;
use crate::analysis::pick::Pick;
use crate::base::unwind;
use crate::check::StoredLedgers;
use crate::driver::tool::Expand;
use std::path::{Path, PathBuf};
use std::sync::Arc;

impl Workspace {
    /// The project of a file that has the shader of `pick`, or with no `pick` that knows it best.
    fn project_for(
        &self,
        path: &Path,
        pick: Option<&Pick>,
    ) -> Result<(PathBuf, Arc<Snapshot>), String> {
        let has_shader = |(_, served): &(&PathBuf, &Served)| {
            let mut shaders = served
                .having(path)
                .into_iter()
                .flat_map(|snapshot| &snapshot.project.manifest.shaders);
            shaders.any(|shader| pick.is_some_and(|pick| pick.shader == shader.name.value))
        };
        let best = self
            .best_for(path)
            .map(|(manifest, served, _)| (manifest, served))
            .filter(|(_, served)| served.has_manifest());
        let found = best.into_iter().chain(&self.projects).find(has_shader).or(best);
        let found =
            found.and_then(|(manifest, served)| Some((manifest.clone(), served.snapshot.clone()?)));
        found.ok_or_else(|| format!("no drift.toml has `{}`", path.display()))
    }

    /// Greys what one variant leaves out, in the project of the file at `path`. With `None`, goes
    /// back to greying what no variant uses.
    pub fn pick(&mut self, path: &Path, pick: Option<Pick>) -> Result<(), String> {
        let (manifest, snapshot) = self.project_for(path, pick.as_ref())?;
        pick.as_ref().map(|pick| pick.find(&snapshot.project)).transpose()?;
        self.projects.entry(manifest.clone()).and_modify(|served| served.pick = pick);
        self.invalidate(&manifest);
        Ok(())
    }

    /// Composes and checks a variant in the project of the file at `path`, as `drift expand` does.
    /// `done` gets its WGSL on another thread.
    pub fn compose(
        &self,
        path: &Path,
        pick: &Pick,
        done: impl FnOnce(Result<String, String>) + Send + 'static,
    ) {
        let found = self
            .project_for(path, Some(pick))
            .and_then(|(_, snapshot)| Ok((pick.find(&snapshot.project)?, snapshot)));
        let ((_, switches, key), snapshot) = match found {
            Ok(found) => found,
            Err(cause) => return done(Err(cause)),
        };
        let set = switches
            .set
            .features
            .iter()
            .map(|f| (f.name.clone(), f.values.label(f.get(key))))
            .collect();
        let expand = Expand { shader: pick.shader.clone(), set, ..Expand::default() };
        self.checkers.spawn(move || {
            let ledgers = StoredLedgers::default().into();
            let wgsl = unwind::guard(|| expand.wgsl_of(&snapshot.project, &ledgers));
            done(wgsl.and_then(|wgsl| wgsl.map_err(|error| error.to_string())));
        });
    }
}
