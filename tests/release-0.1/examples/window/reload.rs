//! Hot reload of drift-lit's shaders, from this checkout.

use crate::Result;
use drift_runtime::{Compiler, Table};
use drift_shaders::{Build, Error, Output, Watcher};
use std::sync::mpsc::{Receiver, channel};

pub struct Reload {
    _watcher: Watcher,
    outcomes: Receiver<&'static str>,
    status: &'static str,
}

impl Reload {
    pub fn start(compiler: &Compiler) -> Result<Self> {
        let (compiler, (sender, outcomes)) = (compiler.clone(), channel());
        let build = Build::new().manifest(concat!(env!("CARGO_MANIFEST_DIR"), "/drift-lit"));
        let watcher = build.watch(move |built| {
            let outcome = apply(&compiler, built).inspect_err(|error| eprintln!("{error}"));
            _ = sender.send(if outcome.is_ok() { "WGSL OK" } else { "WGSL ERROR" });
        })?;
        Ok(Self { _watcher: watcher, outcomes, status: "" })
    }

    /// How the last build went.
    pub fn status(&mut self) -> &'static str {
        self.status = self.outcomes.try_iter().last().unwrap_or(self.status);
        self.status
    }
}

fn apply(compiler: &Compiler, built: std::result::Result<Output, Error>) -> Result<()> {
    compiler.reload(&drift_lit::shaders::TABLE, &Table::from_bytes(built?.table_bytes())?)?;
    Ok(())
}
