//! What the manifest's names mean in one variant or stand-in.

use super::{Choice, Composer, generated};
use crate::diagnostic::FileId;
use crate::manifest::Symbol;
use crate::syntax::condition::Value;
use crate::syntax::{Environment, Meaning};
use drift_types::table::{Key, Values};
use ustr::Ustr;

pub(super) struct Setting<'a> {
    pub composer: &'a Composer<'a>,
    pub choice: Choice,
    pub file: FileId,
}

impl Setting<'_> {
    fn root_defines(&self) -> &std::collections::BTreeMap<Ustr, usize> {
        &self.composer.workshop.project.modules.get(self.composer.root).document.defines
    }
}

impl Environment for Setting<'_> {
    fn meaning(&self, name: Ustr) -> Meaning {
        let switches = self.composer.switches;
        let (feature, values) = match switches.symbols.get(&name) {
            Some(Symbol::Constant(value)) => return Meaning::Value(value.clone()),
            Some(Symbol::Feature(index, values)) => (&switches.set.features[*index], values),
            None if self.root_defines().contains_key(&name) => return Meaning::Value(Value::Off),
            None => return Meaning::Undeclared,
        };
        let index = feature.get(self.choice.key);
        let value = &values[index as usize];
        let read = if feature.mask() & self.choice.live != 0 {
            generated::stand_in_read(feature)
        } else if feature.is_override {
            generated::override_read(feature)
        } else if feature.dynamic {
            // The literal has the type that the stand-in's value has.
            return Meaning::RunTime(match value {
                Value::Bool(flag) => flag.to_string(),
                _ => generated::literal(feature, index),
            });
        } else {
            return Meaning::Value(value.clone());
        };
        let flagged = values.iter().position(|value| *value == Value::Bool(true));
        Meaning::RunTime(match (&feature.values, flagged) {
            (Values::Named(_), Some(word)) => format!("({read} == {word}u)"),
            _ => read,
        })
    }

    fn undeclared_is_off(&self) -> bool {
        self.composer.workshop.project.modules.get(self.file).undeclared_is_off
    }

    fn names(&self) -> Vec<Ustr> {
        self.composer.switches.symbols.keys().chain(self.root_defines().keys()).copied().collect()
    }
}

impl Composer<'_> {
    /// The bits of the features that any form of `file` mentions.
    pub(super) fn mask_of(&self, file: FileId) -> Key {
        self.masks.get_or(file, || {
            let mentions = &self.workshop.project.modules.get(file).document.mentions;
            let masks = mentions.iter().map(|name| match self.switches.symbols.get(name) {
                Some(Symbol::Feature(index, _)) => self.switches.set.features[*index].mask(),
                _ => 0,
            });
            masks.fold(0, |all, mask| all | mask)
        })
    }
}
