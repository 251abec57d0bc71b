//! The pipelines of one shader in one state, by key.

use super::once_map::OnceMap;
use crate::deferred::Work;
use crate::error::Error;
use crate::pick::{Row, Source};
use crate::plan::Pipeline;
use crate::schedule::{Job, Priority};
use crate::state::State;
use crate::table::ShaderRef;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// One shader in one state.
pub(crate) struct Family {
    /// The shader as the program was compiled against it, whatever has been reloaded since.
    pub shader: Result<ShaderRef, Error>,
    pub state: State,
    pub entries: OnceMap<Entry>,
    /// The versions that reloads have made, numbered from 1. They stay, since a pick may borrow one.
    reloaded: OnceMap<(Version, usize)>,
}

/// All that is known of one key.
pub(crate) struct Entry {
    first: Version,
    /// The number of the newest version, where 0 is `first`.
    newest: AtomicUsize,
    /// Whether a draw has asked for the key, as opposed to a warm-up.
    pub used: AtomicBool,
}

/// The pipelines that serve one key, from one table.
#[derive(Clone)]
pub(crate) struct Version {
    pub variant: Arc<Job<Work>>,
    pub stand_in: Option<StandIn>,
    /// Whether these are an earlier table's, because the latest cannot serve the key.
    pub is_outdated: bool,
}

#[derive(Clone)]
pub(crate) struct StandIn {
    pub job: Arc<Job<Work>>,
    /// `None` when the shader supplies the bits.
    pub row: Option<Row>,
}

impl Family {
    pub fn new(shader: Result<ShaderRef, Error>, state: State) -> Arc<Self> {
        Arc::new(Self { shader, state, entries: OnceMap::new(), reloaded: OnceMap::new() })
    }

    /// The shader, state and key of each entry that a draw has asked for.
    pub fn draws(&self) -> impl Iterator<Item = [String; 3]> {
        let used = self.entries.iter().filter(|(_, entry)| entry.used.load(Ordering::Relaxed));
        used.filter_map(|(key, _)| {
            let shader = self.shader.as_ref().ok()?;
            Some([shader.name.clone(), self.state.name.clone(), shader.features.describe(key)])
        })
    }

    /// The version to draw with. Finding it takes no longer after any number of reloads.
    #[inline]
    pub fn newest<'a>(&'a self, entry: &'a Entry) -> &'a Version {
        self.version(entry, entry.newest.load(Ordering::Acquire)).0
    }

    /// Every version of `entry`, the newest first.
    pub fn versions<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = &'a Version> {
        let newest = self.version(entry, entry.newest.load(Ordering::Acquire));
        let earlier =
            move |&(_, previous): &(_, Option<usize>)| Some(self.version(entry, previous?));
        std::iter::successors(Some(newest), earlier).map(|(version, _)| version)
    }

    /// The pipeline of the newest version whose variant has compiled.
    pub fn last_good<'a>(&'a self, entry: &'a Entry) -> Option<&'a Pipeline> {
        self.versions(entry).find_map(|version| version.variant.ready())
    }

    /// Makes `version` the newest of `entry`, unless it changes nothing. The caller holds the
    /// registry's lock, so no two calls overlap.
    #[cfg(feature = "hot-reload")]
    pub fn renew<'a>(&'a self, entry: &'a Entry, version: Version) -> &'a Version {
        let identity = |version: &Version| {
            let stand_in = version.stand_in.as_ref().map(|stand_in| Arc::as_ptr(&stand_in.job));
            (Arc::as_ptr(&version.variant), stand_in, version.is_outdated)
        };
        if identity(&version) != identity(self.newest(entry)) {
            let number = self.reloaded.len() + 1;
            self.reloaded.insert(number as u128, (version, entry.newest.load(Ordering::Acquire)));
            entry.newest.store(number, Ordering::Release);
        }
        self.newest(entry)
    }

    /// The version of that number, and the number of the one that it replaced.
    #[inline]
    fn version<'a>(&'a self, entry: &'a Entry, number: usize) -> (&'a Version, Option<usize>) {
        let reloaded = if number == 0 { None } else { self.reloaded.get(number as u128) };
        reloaded.map_or((&entry.first, None), |(version, previous)| (version, Some(*previous)))
    }
}

impl Entry {
    pub fn new(first: Version) -> Self {
        Self { first, newest: AtomicUsize::new(0), used: AtomicBool::new(false) }
    }
}

impl Version {
    /// What to call one of its pipelines, which is `fresh` if the latest table made it.
    #[inline]
    pub fn source(&self, fresh: Source) -> Source {
        if self.is_outdated { Source::Outdated } else { fresh }
    }

    pub fn warm_jobs(&self) -> impl Iterator<Item = (&Arc<Job<Work>>, Priority)> {
        let stand_in = self.stand_in.iter().map(|stand_in| (&stand_in.job, Priority::WarmStandIn));
        stand_in.chain([(&self.variant, Priority::Warm)])
    }
}
