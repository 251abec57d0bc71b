//! The folder that `init` writes in, with an account of each change and a way to undo them all.

use crate::failure::Failure;
use drift_shaders::tool;
use std::path::{Path, PathBuf};

pub(super) struct Site<'a> {
    pub dir: &'a Path,
    /// A line for each file, in the order of writing.
    account: Vec<String>,
    to_do: Vec<String>,
    /// The files and folders that did not exist, each folder before what it holds.
    created: Vec<PathBuf>,
    /// The files that did, with what they held.
    replaced: Vec<(PathBuf, String)>,
}

impl<'a> Site<'a> {
    pub fn new(dir: &'a Path) -> Self {
        let (account, to_do, created, replaced) = Default::default();
        Self { dir, account, to_do, created, replaced }
    }

    /// Whether anything has this name, be it a link that leads nowhere.
    pub fn has(&self, path: &str) -> bool {
        self.dir.join(path).symlink_metadata().is_ok()
    }

    /// Writes a file, unless there is one.
    pub fn add(&mut self, path: &str, text: &str) -> Result<(), Failure> {
        if self.has(path) {
            self.account.push(format!("kept {path}"));
            return Ok(());
        }
        self.will_create(path);
        Ok(tool::write_file(&self.dir.join(path), text)?)
    }

    /// Notes a file that is about to be made, and the folders that will be made for it.
    pub fn will_create(&mut self, path: &str) {
        let file = self.dir.join(path);
        let missing = file.ancestors().take_while(|place| place.symlink_metadata().is_err());
        self.created.extend(Vec::from_iter(missing.map(Path::to_owned)).into_iter().rev());
        self.account.push(format!("created {path}"));
    }

    /// Replaces a file that holds `old`.
    pub fn update(&mut self, path: &str, old: &str, new: &str) -> Result<(), Failure> {
        let file = self.dir.join(path);
        if !self.created.contains(&file) {
            self.account.push(format!("updated {path}"));
            self.replaced.push((file.clone(), old.to_owned()));
        }
        rewrite(&file, new)
    }

    /// Notes what is left to the user.
    pub fn advise(&mut self, advice: impl Into<String>) {
        self.to_do.push(advice.into());
    }

    /// What was done, and what is left to do.
    pub fn report(&self) -> String {
        let to_do = self.to_do.iter().map(|advice| format!("to do: {advice}\n"));
        self.account.iter().map(|line| format!("{line}\n")).chain(to_do).collect()
    }

    /// Leaves the folder as it was found, as far as the file system allows.
    pub fn undo(self) {
        for (file, old) in &self.replaced {
            _ = rewrite(file, old);
        }
        for place in self.created.iter().rev() {
            _ = std::fs::remove_file(place).or_else(|_| std::fs::remove_dir(place));
        }
    }
}

fn rewrite(file: &Path, text: &str) -> Result<(), Failure> {
    // Replacing a file in one step would part it from its other names.
    #[cfg(unix)]
    if file.metadata().is_ok_and(|file| std::os::unix::fs::MetadataExt::nlink(&file) > 1) {
        return std::fs::write(file, text).map_err(|cause| {
            Failure::Other(format!("cannot write `{}`: {cause}", file.display()))
        });
    }
    Ok(tool::write_file(file, text)?)
}
