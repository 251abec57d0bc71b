//! Values on their way from the device to the host.

use super::bytes::Owner;
use crate::device::scope::{self, Caught};
use crate::error::Error;
use crate::lock::lock;
use drift_types::BytesError;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker, ready};
use wgpu::{BufferUsages, COPY_BUFFER_ALIGNMENT as WORD};

/// The contents of a buffer as they were when they were asked for, after all that had been
/// submitted. [`wait`](Self::wait) for them, or await them on any executor.
///
/// Nothing else needs to poll the device, except on WebGL2: there the contents arrive during a later
/// frame's `Queue::submit`.
#[must_use = "wait for the values, or await them"]
pub struct Readback<T> {
    transfer: Result<Transfer, Error>,
    decode: fn(&[u8]) -> Result<T, BytesError>,
}

struct Transfer {
    owner: Owner,
    staging: wgpu::Buffer,
    /// The bytes of `staging` that were asked for.
    wanted: Range<usize>,
    submission: Option<wgpu::SubmissionIndex>,
    /// What wgpu says of the copy, until it has said it.
    verdict: Option<Pin<Box<dyn Caught>>>,
    mapping: Arc<Mapping>,
    /// The thread that waits for the device, once the transfer is awaited.
    #[cfg(not(target_family = "wasm"))]
    watcher: Option<std::thread::JoinHandle<()>>,
}

/// Whether the staging buffer could be mapped, once that is known, and whom to tell.
#[derive(Default)]
struct Mapping(Mutex<(Option<bool>, Option<Waker>)>);

impl Mapping {
    fn finish(&self, is_mapped: bool) {
        let mut state = lock(&self.0);
        state.0.get_or_insert(is_mapped);
        let waker = state.1.take();
        drop(state);
        waker.into_iter().for_each(Waker::wake);
    }

    fn is_finished(&self) -> bool {
        lock(&self.0).0.is_some()
    }

    /// Blocks until it is finished.
    fn drive(&self, device: &wgpu::Device, submission: &Option<wgpu::SubmissionIndex>) {
        while !self.is_finished() {
            let submission_index = submission.clone();
            self.poll(device, wgpu::PollType::Wait { submission_index, timeout: None });
            // Another thread's poll may have taken the callback, and be about to run it.
            std::thread::yield_now();
        }
    }

    fn poll(&self, device: &wgpu::Device, how: wgpu::PollType) {
        // wgpu panics when it finds here that the device is lost.
        if !catch_unwind(AssertUnwindSafe(|| device.poll(how).is_ok())).unwrap_or(false) {
            self.finish(false);
        }
    }
}

impl<T> Readback<T> {
    /// Submits a copy of `range`, which must be inside `source`.
    pub(crate) fn start(
        owner: &Owner,
        queue: &wgpu::Queue,
        (source, range): (&wgpu::Buffer, Result<Range<u64>, Error>),
        decode: fn(&[u8]) -> Result<T, BytesError>,
    ) -> Self {
        Self { transfer: range.map(|range| Transfer::start(owner, queue, source, range)), decode }
    }

    /// Blocks until the values have arrived. A browser cannot block, so there it is an error.
    pub fn wait(mut self) -> Result<T, Error> {
        let transfer = self.transfer.as_ref().map_err(Clone::clone)?;
        let owner = transfer.owner.clone();
        if !cfg!(target_family = "wasm") {
            transfer.mapping.drive(&owner.device, &transfer.submission);
        }
        match Pin::new(&mut self).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(values) => values,
            Poll::Pending => Err(owner.refusal("a browser cannot wait for it; await it".into())),
        }
    }
}

impl Transfer {
    fn start(owner: &Owner, queue: &wgpu::Queue, source: &wgpu::Buffer, range: Range<u64>) -> Self {
        // A copy takes whole words, and a mapping at least one.
        let start = (range.start - range.start % WORD).min(source.size().saturating_sub(WORD));
        let size = (range.end - start).next_multiple_of(WORD).max(WORD);
        let mapping = Arc::new(Mapping::default());
        let ((staging, submission), verdict) = scope::catch(&owner.device, || {
            let staging =
                owner.allocate(BufferUsages::MAP_READ | BufferUsages::COPY_DST, size, false);
            let submission = owner.submit(queue, |encoder| {
                encoder.copy_buffer_to_buffer(source, start, &staging, 0, size);
            });
            let mapping = mapping.clone();
            staging.map_async(wgpu::MapMode::Read, .., move |done| mapping.finish(done.is_ok()));
            (staging, submission.and_then(|submitted| submitted.0))
        });
        Self {
            owner: owner.clone(),
            staging,
            wanted: (range.start - start) as usize..(range.end - start) as usize,
            submission,
            verdict: Some(verdict),
            mapping,
            #[cfg(not(target_family = "wasm"))]
            watcher: None,
        }
    }

    /// Whether the staging buffer is mapped, or why it never will be.
    fn poll(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Error>> {
        if let Some(verdict) = &mut self.verdict {
            let refusal = ready!(verdict.as_mut().poll(context));
            self.verdict = None;
            if let Some(cause) = refusal {
                return Poll::Ready(Err(self.owner.failure(cause)));
            }
        }
        if !self.mapping.is_finished() {
            self.mapping.poll(&self.owner.device, wgpu::PollType::Poll);
        }
        let mut state = lock(&self.mapping.0);
        if let Some(is_mapped) = state.0 {
            return Poll::Ready(if is_mapped { Ok(()) } else { Err(Error::DeviceLost) });
        }
        state.1 = Some(context.waker().clone());
        drop(state);
        #[cfg(not(target_family = "wasm"))]
        if !self.watch() {
            context.waker().wake_by_ref();
        }
        Poll::Pending
    }

    /// Has a thread wait for the device, unless that is GL's, whose context it would hold meanwhile.
    #[cfg(not(target_family = "wasm"))]
    fn watch(&mut self) -> bool {
        if self.watcher.is_none() && self.owner.backend != wgpu::Backend::Gl {
            let (mapping, device, submission) =
                (self.mapping.clone(), self.owner.device.clone(), self.submission.clone());
            let thread = std::thread::Builder::new().name("drift-readback".into());
            self.watcher = thread.spawn(move || mapping.drive(&device, &submission)).ok();
        }
        self.watcher.is_some()
    }
}

/// A process that exits while a thread is inside the driver can crash. One whose transfer is
/// finished is about to end.
#[cfg(not(target_family = "wasm"))]
impl Drop for Transfer {
    fn drop(&mut self) {
        let is_other = |thread: &std::thread::JoinHandle<()>| {
            thread.thread().id() != std::thread::current().id()
        };
        if let Some(watcher) =
            self.watcher.take().filter(is_other).filter(|_| self.mapping.is_finished())
        {
            _ = watcher.join();
        }
    }
}

impl<T> Future for Readback<T> {
    type Output = Result<T, Error>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let Self { transfer, decode } = self.get_mut();
        let transfer = transfer.as_mut().map_err(|error| error.clone())?;
        ready!(transfer.poll(context))?;
        let Transfer { owner, staging, wanted, .. } = transfer;
        let view =
            staging.get_mapped_range(..).map_err(|cause| owner.failure(cause.to_string()))?;
        Poll::Ready(decode(&view[wanted.clone()]).map_err(|cause| owner.refusal(cause.to_string())))
    }
}

impl<T> std::fmt::Debug for Readback<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let label = self.transfer.as_ref().map(|transfer| &transfer.owner.label);
        f.debug_tuple("Readback").field(&label).finish()
    }
}
