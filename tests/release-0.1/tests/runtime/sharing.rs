//! Nothing is made twice, and finding what was made is free.

use crate::canvas::*;
use crate::shaders::{PAINT, PaintKey, WASH, WashKey};
use crate::support::{Gpu, gpu};
use drift_runtime::{Compiler, Policy, UntypedKey};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::collections::HashSet;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[expect(unsafe_code, reason = "only an allocator can count allocations")]
// SAFETY: every call goes to `System` unchanged, and the counter does not allocate.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[test]
fn neither_a_hit_nor_a_repeated_substitute_allocates() {
    let compiler = stepping(gpu());
    let paint = compiler.render(&PAINT, paint_state());
    let keys = [PaintKey::new(), PaintKey::new().with_tinted(true)];
    paint.warm([keys[0]]).unwrap().wait();
    let allocations = [(); 2].map(|()| {
        let before = ALLOCATIONS.get();
        assert!(keys.iter().all(|&key| paint.get(key).unwrap().ready().is_some()));
        ALLOCATIONS.get() - before
    });
    assert!(allocations[0] > 0);
    assert_eq!(allocations[1], 0);
}

#[test]
#[allow(clippy::mutable_key_type, reason = "a pipeline hashes by its identity")]
fn eight_threads_of_mixed_requests_compile_each_pipeline_once() {
    let noop = Gpu::open(wgpu::Backends::NOOP, wgpu::Limits::default());
    let compiler = Compiler::builder(&noop.adapter, &noop.device).with_workers(3).build();
    let culled = wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() };
    let states =
        [paint_state(), paint_state().with_name("twin"), paint_state().with_primitive(culled)];
    let keys = PAINT.keys().unwrap();

    let play = |seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let all = states.clone().map(|state| compiler.render(&PAINT, state));
        let mut seen = HashSet::new();
        for _ in 0..12_500 {
            let (paint, key) = (rng.choice(&all).unwrap(), *rng.choice(&keys).unwrap());
            match rng
                .choice([Some(Policy::Wait), Some(Policy::Skip), Some(Policy::Substitute), None])
                .unwrap()
            {
                Some(policy) => {
                    let pick = paint.get_with(key, policy).unwrap().ready();
                    assert!(pick.is_some() || policy != Policy::Wait);
                    let own = pick.filter(|pick| pick.stand_in_group().is_none());
                    seen.extend(own.map(|pick| pick.pipeline().clone()));
                }
                None => _ = paint.warm([key]).unwrap(),
            }
        }
        seen
    };
    let seen: HashSet<_> = std::thread::scope(|scope| {
        let threads = Vec::from_iter((0..8).map(|seed| scope.spawn(move || play(seed))));
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    compiler.ready().wait();

    let (stats, stand_ins) = (compiler.stats(), 18);
    assert_eq!(seen.len(), 2 * keys.len());
    assert_eq!((stats.compiled, stats.failed), (2 * (keys.len() + stand_ins), 0));
    assert_eq!(stats.modules, keys.len() + stand_ins);
}

#[test]
fn tables_share_a_compiler_and_whatever_is_equal_in_them() {
    let compiler = waiting(gpu());
    let canvas = Canvas::new(gpu(), &compiler);
    let other = table_edited(&[("wash.wgsl", "* 0.5", "* 0.25")]).shader("wash").unwrap();
    let (ours, theirs) =
        (compiler.render(&WASH, wash_state()), compiler.render(&other, wash_state()));

    let plain = ours.get(WashKey::new()).unwrap().ready().unwrap();
    assert_eq!(
        theirs.get(UntypedKey::default()).unwrap().ready().unwrap().pipeline(),
        plain.pipeline()
    );
    let halved = ours.get(WashKey::new().with_halved(true)).unwrap().ready().unwrap();
    let quartered = theirs.get(other.parse_key("HALVED").unwrap()).unwrap().ready().unwrap();
    assert_color(canvas.draw(halved), (COLOR * 0.5).with_w(1.0));
    assert_color(canvas.draw(quartered), (COLOR * 0.25).with_w(1.0));
    assert_eq!(compiler.stats().compiled, 3);
}
