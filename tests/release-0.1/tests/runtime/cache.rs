//! wgpu's pipeline cache on disk.

use crate::canvas::*;
use crate::shaders::PaintKey;
use crate::support::gpu;
use drift_runtime::Compiler;
use std::path::Path;

/// Draws with a cache in `folder`, and returns how many bytes were loaded from it.
fn run(folder: &Path) -> usize {
    let compiler = Compiler::builder(&gpu().adapter, &gpu().device).with_cache_dir(folder).build();
    let canvas = Canvas::new(gpu(), &compiler);
    let pick = canvas.paint.wait(PaintKey::new()).unwrap();
    assert_color(canvas.draw(pick), COLOR);
    compiler.stats().cache_bytes_loaded
}

fn files(folder: &Path) -> Vec<std::path::PathBuf> {
    std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect()
}

// Only Vulkan has a pipeline cache.
#[cfg(target_os = "linux")]
#[test]
fn a_cache_is_loaded_unless_it_is_damaged() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run(folder.path()), 0);
    let [path] = &files(folder.path())[..] else { panic!("there must be one file") };
    let good = std::fs::read(path).unwrap();

    let mut flipped = good.clone();
    *flipped.last_mut().unwrap() ^= 1;
    for damaged in [&flipped[..], &good[..good.len() - 1], &[], b"something else"] {
        std::fs::write(path, damaged).unwrap();
        assert_eq!(run(folder.path()), 0);
        assert!(run(folder.path()) > 0, "the damaged file is replaced");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn racing_writers_leave_one_whole_file() {
    let folder = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(|| run(folder.path()))));
    assert_eq!(files(folder.path()).len(), 1);
    assert!(run(folder.path()) > 0);
}

#[test]
fn a_folder_that_cannot_be_made_costs_nothing_else() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert_eq!(run(&file.path().join("cache")), 0);
}
