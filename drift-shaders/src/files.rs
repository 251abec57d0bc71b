//! Writes files whole or not at all.

use std::io::{self, Write};
use std::path::Path;
use tempfile::NamedTempFile;

/// Writes the files, after every one of them has been staged beside its place. One that already
/// has its contents is left alone, so that nothing that depends on it is built again.
pub(crate) fn write_all(files: &[(&Path, &[u8])]) -> Result<(), crate::Error> {
    let fail = |path: &Path, cause: io::Error| crate::Error::io("write", path, cause);
    let mut staged = Vec::new();
    for &(path, contents) in files {
        if !std::fs::read(path).is_ok_and(|old| old == contents) {
            staged.push((path, stage(path, contents).map_err(|cause| fail(path, cause))?));
        }
    }
    for (path, file) in staged {
        file.persist(path).map_err(|error| fail(path, error.error))?;
    }
    Ok(())
}

fn stage(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let dir = path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(dir)?;
    let mut builder = tempfile::Builder::new();
    // A temporary file is private by default, and these become ordinary files.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.prefix(".drift-").tempfile_in(dir)?;
    file.write_all(contents)?;
    Ok(file)
}
