//! Runs each job at most once, most urgent first, on workers or on whoever asks. It knows nothing
//! of devices.

mod job;
mod queues;
mod scheduler;
#[cfg(test)]
mod tests;
mod workers;

pub(crate) use job::{Check, Job, Label, Priority, Task};
pub(crate) use scheduler::{Alarm, Scheduler};
pub(crate) use workers::Workers;
