//! How many threads may compile at once on each backend.

use super::browser;
use crate::lock::lock;
use std::sync::Mutex;
use wgpu::Backend;

const MOST_DEFAULT_WORKERS: usize = 8;

/// How many workers to start, given the number that the program asked for.
pub(crate) fn worker_count(backend: Backend, wanted: Option<usize>) -> usize {
    let cores = || std::thread::available_parallelism().ok().or_else(browser::cores);
    let spare_cores = || cores().map_or(1, |n| n.get() - 1);
    let wanted = wanted.unwrap_or_else(|| spare_cores().clamp(1, MOST_DEFAULT_WORKERS));
    match backend {
        // GL compiles under the lock that submitting needs, and panics a thread that waits long.
        Backend::Gl => 0,
        // More would only wait their turn, each holding a job that a frame may want to take over.
        Backend::Dx12 => wanted.min(1),
        _ => wanted,
    }
}

/// Runs `compile`, on DX12 while no other thread of any compiler does.
///
/// wgpu gives a device one DXC compiler and calls it under no lock, and DXC is not thread-safe:
/// <https://github.com/microsoft/DirectXShaderCompiler/issues/2418>. wgpu does not say whether a
/// device uses DXC or FXC.
pub(crate) fn in_turn<T>(backend: Backend, compile: impl FnOnce() -> T) -> T {
    static DXC: Mutex<()> = Mutex::new(());

    let _turn = (backend == Backend::Dx12).then(|| lock(&DXC));
    compile()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Barrier;
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    #[test]
    fn each_backend_gets_no_more_workers_than_it_can_use() {
        let counts = |wanted| {
            [Backend::Vulkan, Backend::Dx12, Backend::Gl].map(|b| worker_count(b, Some(wanted)))
        };
        assert_eq!([counts(0), counts(6)], [[0, 0, 0], [6, 1, 0]]);
    }

    #[test]
    fn only_dx12_compiles_one_at_a_time() {
        let (inside, all_four) = (AtomicUsize::new(0), Barrier::new(4));
        let alone = || {
            assert_eq!(inside.fetch_add(1, SeqCst), 0, "two threads are in DXC");
            std::thread::yield_now();
            inside.fetch_sub(1, SeqCst);
        };
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    in_turn(Backend::Vulkan, || all_four.wait());
                    (0..200).for_each(|_| in_turn(Backend::Dx12, alone));
                });
            }
        });
    }
}
