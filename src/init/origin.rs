//! Where a crate gets drift's crates.

use crate::failure::Failure;
use std::path::PathBuf;
use toml_edit::InlineTable;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Where drift's crates come from.
pub enum Origin {
    Git(String),
    /// A checkout of drift, or a folder of its unpacked packages.
    Path(PathBuf),
    Registry,
}

impl Origin {
    /// The keys that tell cargo where `package` is.
    pub(super) fn dependency(&self, package: &str) -> Result<InlineTable, Failure> {
        let (key, place) = match self {
            Self::Git(url) => ("git", url.clone()),
            Self::Registry => ("version", VERSION.into()),
            Self::Path(dir) => {
                let folders = [package.to_owned(), format!("{package}-{VERSION}")];
                let mut folders = folders.iter().map(|folder| dir.join(folder));
                let found = folders.find(|folder| folder.join("Cargo.toml").is_file());
                // Cargo takes `..` out of a path without following links, so none may be left.
                let found = found.and_then(|folder| drift_shaders::tool::real_path(&folder).ok());
                let found = found.ok_or_else(|| {
                    Failure::Other(format!(
                        "`{}` is not a checkout of drift: it has no `{package}`",
                        dir.display()
                    ))
                })?;
                ("path", found.display().to_string())
            }
        };
        Ok(InlineTable::from_iter([(key, place)]))
    }
}
