//! Timing.

use std::hint::black_box;
use std::time::Instant;

/// Each of drift's times is the median of this many. The peer's is long enough to take once.
const RUNS: usize = 7;

pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_secs_f64()
}

pub fn median(measure: impl FnMut(usize) -> f64) -> f64 {
    let mut figures = Vec::from_iter((0..RUNS).map(measure));
    figures.sort_by(f64::total_cmp);
    figures[RUNS / 2]
}
