//! A second GL device, on a thread of its own, that fills the driver's cache ahead of the frame.

use super::scope;
use crate::lock::lock;
use crate::plan::{Blueprint, Plan};
use crate::schedule::Check;
use crate::thread;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, Once};
use std::task::{Poll, Waker};
use std::thread::JoinHandle;

const LABEL: &str = "a pipeline on the second device";

/// Opens the device.
pub(crate) struct Opener(pub Box<dyn FnOnce() -> Option<wgpu::Device> + Send + Sync>);

impl std::fmt::Debug for Opener {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Opener")
    }
}

/// A plan with no object of the first device in it, since those belong to that device's context.
type Sketch = Plan<Arc<Blueprint>, String>;

type Orders = Sender<(Sketch, Done)>;

/// Wakes a future by being dropped, which it is however the thread fares.
struct Done(Arc<Mutex<(bool, Waker)>>);

impl Drop for Done {
    fn drop(&mut self) {
        let (_, waker) = std::mem::replace(&mut *lock(&self.0), (true, Waker::noop().clone()));
        waker.wake();
    }
}

/// Dropping it waits for the compile that has started, as dropping workers does.
pub(crate) struct SecondDevice {
    thread: Option<(Orders, JoinHandle<()>)>,
    own_layout_warning: Once,
}

impl SecondDevice {
    /// `None` where no thread can be started, as on wasm.
    pub fn spawn(open: Opener) -> Option<Self> {
        let (sender, sketches) = channel::<(Sketch, Done)>();
        let work = move || {
            let Some(device) = open.0() else {
                return log::warn!(
                    "the second device did not open, so frames do each whole compile"
                );
            };
            let is_awaited = |(_, done): &(_, Done)| Arc::strong_count(&done.0) > 1;
            // The first device finds the same errors, and reports them.
            for (sketch, _done) in sketches.into_iter().filter(is_awaited) {
                _ = scope::catch_now(&device, wgpu::Backend::Gl, || compile(&device, &sketch));
            }
        };
        let thread = thread::spawn("drift-gl".into(), work)?;
        Some(Self { thread: Some((sender, thread)), own_layout_warning: Once::new() })
    }

    /// Resolves when the driver has seen the pipeline. `None` if this device cannot make it.
    pub fn compile(&self, plan: &Plan) -> Option<Check> {
        let Some(blueprint) = plan.layout.blueprint.clone() else {
            self.own_layout_warning.call_once(|| {
                log::warn!(
                    "a layout given to `with_layout` cannot be copied to the second device, so frames \
                     do the whole compile of its pipelines"
                );
            });
            return None;
        };
        let sketch = plan.with(blueprint, |m| m.shader.table().wgsl(&m.shader, m.text));
        let state = Arc::new(Mutex::new((false, Waker::noop().clone())));
        self.thread.as_ref()?.0.send((sketch, Done(state.clone()))).ok()?;
        Some(Box::pin(std::future::poll_fn(move |context| {
            let (is_done, waker) = &mut *lock(&state);
            waker.clone_from(context.waker());
            if *is_done { Poll::Ready(Ok(())) } else { Poll::Pending }
        })))
    }
}

impl Drop for SecondDevice {
    fn drop(&mut self) {
        let Some((sender, thread)) = self.thread.take() else { return };
        drop(sender);
        thread::join(thread);
    }
}

fn compile(device: &wgpu::Device, sketch: &Sketch) {
    let (label, Blueprint { groups, immediate_size }) = (Some(LABEL), &*sketch.layout);
    let groups = Vec::from_iter(groups.iter().map(|entries| {
        let entries = entries.as_ref()?;
        Some(device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries }))
    }));
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label,
        bind_group_layouts: &Vec::from_iter(groups.iter().map(Option::as_ref)),
        immediate_size: *immediate_size,
    });
    let parse = |wgsl: &String| {
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source })
    };
    sketch.with(layout, parse).create(device, LABEL, None, |_| ());
    // Polling frees what was just made.
    _ = device.poll(wgpu::PollType::Poll);
}
