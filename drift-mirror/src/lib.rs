//! Lets several packages compile one source. It serves drift's own build scripts, and is no promise.
//!
//! Each such package has a symbolic link `src` to the source. Cargo follows it when it makes a
//! package, which a `path` that leaves the package's folder would not survive. Git on Windows checks
//! a link out as a file that holds its target, so the compiler cannot be pointed at the link itself.

use std::io;
use std::path::{Path, PathBuf};

/// Copies the source behind the link `src` to `$OUT_DIR/src`, where the package's `lib.rs` then
/// includes the file `root`.
pub fn copy_source(root: &str) -> io::Result<()> {
    let source = follow(Path::new("src"))?;
    println!("cargo::rerun-if-changed={}", source.display());
    let out_dir = std::env::var_os("OUT_DIR").ok_or(io::Error::other("`OUT_DIR` is not set"))?;
    let copy = Path::new(&out_dir).join("src");
    copy_folder(&source, &copy)?;
    let text = std::fs::read_to_string(copy.join(root))?;
    std::fs::write(copy.join(root), without_header(&text))
}

fn follow(link: &Path) -> io::Result<PathBuf> {
    if link.is_dir() {
        return Ok(link.to_owned());
    }
    Ok(link.with_file_name(std::fs::read_to_string(link)?.trim_end()))
}

/// Replaces `to`. The copies are new files, since those of a package may be read-only.
fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    if to.exists() {
        std::fs::remove_dir_all(to)?;
    }
    std::fs::create_dir(to)?;
    for entry in from.read_dir()? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy_folder(&from, &to)?;
        } else {
            std::fs::write(to, std::fs::read(from)?)?;
        }
    }
    Ok(())
}

/// Blanks the crate's documentation and attributes, which `include!` cannot take. rustfmt has
/// indented all but the first and last line of an attribute.
fn without_header(root: &str) -> String {
    let is_header = |line: &&str| {
        line.is_empty() || ["//!", "#![", " ", ")]"].iter().any(|start| line.starts_with(start))
    };
    let header = root.lines().take_while(is_header).count();
    "\n".repeat(header) + &String::from_iter(root.split_inclusive('\n').skip(header))
}

#[cfg(test)]
mod tests {
    #[test]
    fn items_keep_their_lines_and_lose_the_header() {
        let root = "//! Docs.\r\n\r\n#![allow(\r\n    unused\r\n)]\r\n\r\n/// A.\r\nmod a;\r\n";
        assert_eq!(super::without_header(root), "\n\n\n\n\n\n/// A.\r\nmod a;\r\n");
    }
}
