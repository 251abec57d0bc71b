//! Recording which pipelines a run used, and warming them in the next.

use crate::compiler::Compiler;
use crate::error::Error;
use crate::lock::lock;
use crate::warmup::Warmup;
use drift_types::table::{USAGE_HEADER, USAGE_VERSION, read_usage};
use std::collections::{BTreeSet, HashMap};
use std::fmt::{self, Write};
use std::path::Path;

/// The shaders, states and keys that draws have asked for, by name.
///
/// `Display` and `FromStr` write and read the text of a usage file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Usage(BTreeSet<Line>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Line {
    shader: String,
    state: String,
    key: String,
}

impl Usage {
    /// Reads a usage file. One that does not exist is empty, as on a first run.
    pub fn load(path: impl AsRef<Path>) -> std::io::Result<Self> {
        use std::io::{Error, ErrorKind};
        match std::fs::read_to_string(path) {
            Ok(text) => text.parse().map_err(|error| Error::new(ErrorKind::InvalidData, error)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(error),
        }
    }

    /// Replaces the file at `path` in one step.
    pub fn save(&self, path: impl AsRef<Path>) -> std::io::Result<()> {
        crate::file::replace(path.as_ref(), self.to_string().as_bytes())
    }

    /// Adds the entries of `other`.
    pub fn merge(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    /// How many entries there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{USAGE_HEADER} {USAGE_VERSION}")?;
        self.0.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", Escaped(&self.shader), Escaped(&self.state), Escaped(&self.key))
    }
}

impl std::str::FromStr for Usage {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let entries = read_usage(text).map_err(|(line, cause)| Error::Usage { line, cause })?;
        Ok(Self(
            entries
                .into_iter()
                .map(|(_, [shader, state, key])| Line { shader, state, key })
                .collect(),
        ))
    }
}

/// A name as one word.
struct Escaped<'a>(&'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return f.write_char('%');
        }
        self.0.chars().try_for_each(|c| {
            if c.is_whitespace() || c.is_control() || c == '%' || c == '#' {
                c.encode_utf8(&mut [0; 4]).bytes().try_for_each(|byte| write!(f, "%{byte:02X}"))
            } else {
                f.write_char(c)
            }
        })
    }
}

/// What [`Compiler::replay`] made of a usage file.
#[derive(Debug)]
#[non_exhaustive]
pub struct Replay {
    /// The pipelines that were queued.
    pub warmup: Warmup,
    /// The entries that no longer exist.
    pub skipped: Vec<Skipped>,
}

/// An entry of a usage file that could not be replayed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// Its line in the file.
    pub entry: String,
    /// Why it was skipped.
    pub cause: String,
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "skipped `{}`: {}", self.entry, self.cause)
    }
}

impl Compiler {
    /// Every key that a draw has asked for so far. Keys that were only warmed are not in it.
    pub fn usage(&self) -> Usage {
        let registry = lock(&self.shared.registry);
        Usage(registry.draws().map(|[shader, state, key]| Line { shader, state, key }).collect())
    }

    /// Warms what `usage` lists, stand-ins first. Call [`Self::render`] and [`Self::compute`]
    /// before it: an entry is matched to them by the names of its shader and state.
    pub fn replay(&self, usage: &Usage) -> Replay {
        let families = Vec::from_iter(lock(&self.shared.registry).families.values().cloned());
        let mut by_names = HashMap::<_, Vec<_>>::new();
        for family in &families {
            if let Ok(shader) = &family.shader {
                by_names
                    .entry((&shader.name, &family.state.name))
                    .or_default()
                    .push((shader, family));
            }
        }
        let (mut jobs, mut skipped) = (Vec::new(), Vec::new());
        for line in &usage.0 {
            let mut cause = format!("no shader `{}` has a state `{}`", line.shader, line.state);
            let queued_before = jobs.len();
            for &(shader, family) in
                by_names.get(&(&line.shader, &line.state)).into_iter().flatten()
            {
                let key = shader.features.parse(&line.key).map_err(|cause| shader.key_error(cause));
                match key.and_then(|key| self.shared.entry(family, key)) {
                    Ok(entry) => jobs.extend(family.newest(entry).warm_jobs()),
                    Err(error) => cause = error.to_string(),
                }
            }
            if jobs.len() == queued_before {
                skipped.push(Skipped { entry: line.to_string(), cause });
            }
        }
        skipped.iter().for_each(|skipped| log::warn!("usage file: {skipped}"));
        Replay { warmup: Warmup::queue(&self.shared, jobs), skipped }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_survives_the_file() {
        let names = ["", "%", "two words", "#1", "tab\tline\n", "ombre\u{a0}portée", USAGE_HEADER];
        let line =
            |name: &str| Line { shader: name.into(), state: name.into(), key: "A,B=2".into() };
        let usage = Usage(names.into_iter().map(line).collect());
        assert_eq!(usage.to_string().parse(), Ok(usage));
    }

    #[test]
    fn joined_files_read_as_their_merge() {
        let (a, b) =
            ("drift-usage 1\nlit a X\nlit a Y\n", "drift-usage 1\r\n# b\r\nlit a X\r\nsky b Z");
        let mut merged: Usage = a.parse().unwrap();
        merged.merge(&b.parse().unwrap());
        assert_eq!(merged.to_string(), "drift-usage 1\nlit a X\nlit a Y\nsky b Z\n");
        assert_eq!(format!("{a}{b}").parse(), Ok(merged));
    }

    #[test]
    fn a_bad_file_names_its_line() {
        for (text, message) in [
            ("lit a X", "line 1 of the usage file: expected `drift-usage 1`"),
            ("drift-usage 2", "line 1 of the usage file: its version is 2; this release reads 1"),
            (
                "drift-usage 1\nlit a",
                "line 2 of the usage file: expected a shader, a state and a key",
            ),
            ("drift-usage 1\nlit %f X", "line 2 of the usage file: `%f` is badly escaped"),
        ] {
            assert_eq!(text.parse::<Usage>().unwrap_err().to_string(), message);
        }
    }
}
