//! The one variant that a user has chosen to look at.

use crate::input::Project;
use crate::input::manifest::PlacedSwitches;
use drift_types::table::Key;

/// A variant, by names, so that it outlasts a change to the manifest.
#[derive(Clone, Debug, PartialEq)]
pub struct Pick {
    /// The shader's name in its manifest.
    pub shader: String,
    /// The features that differ from their defaults, as in `INSTANCED,SHADOWS=MAP`, or `default`.
    pub key: String,
}

impl Pick {
    /// The index of the shader, its switches and the key, or why the project has no such variant.
    pub(super) fn find(&self, project: &Project) -> Result<(usize, PlacedSwitches, Key), String> {
        let shaders = &project.manifest.shaders;
        let index = shaders.iter().position(|shader| shader.name.value == self.shader);
        let index = index.ok_or_else(|| format!("there is no shader `{}`", self.shader))?;
        let switches = PlacedSwitches::of_shader(&project.manifest, &shaders[index]);
        let switches = switches.map_err(|faults| project.error(faults).to_string())?;
        let key = switches.set.parse(&self.key).map_err(|error| error.to_string())?;
        switches.set.check(key).map_err(|error| error.to_string())?;
        Ok((index, switches, key))
    }
}
