//! Compiles pipelines on a browser's own threads.
//!
//! wgpu has no call for `createRenderPipelineAsync`, and cannot wrap a pipeline that it did not make.
//! So it is asked for the pipeline twice, and for the length of each call drift answers in place of
//! the `GPUDevice`. The first call yields wgpu's own descriptor, which goes to the asynchronous method.
//! The second is answered with what that compiled. No descriptor, module or layout is copied, so none
//! can differ, and nothing depends on a browser's cache.

use js_sys::{Function, Object, Promise, Reflect};
use send_wrapper::SendWrapper;
use std::cell::{Cell, RefCell};
use std::num::NonZeroUsize;
use std::rc::Rc;
use wasm_bindgen::prelude::{Closure, JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, future_to_promise};

/// The `GPUDevice` behind a device of wgpu's.
///
/// It and its futures are wrapped, since a feature of wgpu's makes a compiler `Send` on wasm.
#[derive(Clone)]
pub(crate) struct Browser {
    device: SendWrapper<Object>,
    /// Resolves when the browser has parsed the latest module.
    parsing: SendWrapper<Rc<RefCell<Option<Promise>>>>,
}

/// wgpu's method of this name exists only under its feature `webgpu`, and then hides this one. To
/// turn that feature on from here would move a program that chose WebGL to another backend.
#[allow(dead_code, reason = "wgpu's own method is used where there is one")]
trait WithoutWebGpu {
    fn as_webgpu(&self) -> Option<&Object> {
        None
    }
}

impl WithoutWebGpu for wgpu::Device {}

impl Browser {
    /// `None` if the device is not WebGPU's, or does not let drift answer for it.
    pub fn of(device: &wgpu::Device) -> Option<Self> {
        let device: &Object = device.as_webgpu()?;
        if !Object::is_extensible(device) {
            log::warn!("the page has sealed its GPUDevice, so compiling a pipeline stalls a frame");
            return None;
        }
        Some(Self {
            device: SendWrapper::new(device.clone()),
            parsing: SendWrapper::new(Rc::default()),
        })
    }

    /// Calls `parse` once the browser has parsed the module before. Its future resolves when the
    /// browser has parsed this one.
    ///
    /// A browser parses on the thread that submits, so a frame waits for every module in front of it.
    /// An answer takes a trip through the page's event loop, which leaves a frame one module at most.
    pub fn parse_in_turn<F: Future + 'static>(
        &self,
        parse: impl FnOnce() -> F,
    ) -> impl Future<Output = ()> {
        SendWrapper::new(async move {
            let latest = || self.parsing.borrow().clone();
            while let Some(parsing) = latest() {
                _ = JsFuture::from(parsing.clone()).await;
                self.parsing.borrow_mut().take_if(|latest| Object::is(latest, &parsing));
            }
            let parsed = parse();
            self.parsing.replace(Some(future_to_promise(async {
                parsed.await;
                Ok(JsValue::NULL)
            })));
        })
    }

    /// The pipeline that `create` asks wgpu for, or the browser's reason to refuse it.
    pub fn compile<P>(
        &self,
        is_compute: bool,
        create: impl Fn() -> P,
    ) -> impl Future<Output = Result<P, String>> {
        let method = if is_compute { "createComputePipeline" } else { "createRenderPipeline" };
        SendWrapper::new(async move {
            let (made, descriptor) = self.answering(method, Object::new().into(), &create);
            let Some(descriptor) = descriptor else {
                static WARNED: std::sync::Once = std::sync::Once::new();
                WARNED
                    .call_once(|| log::warn!("`{method}` cannot be deferred, and stalls a frame"));
                return Ok(made);
            };
            let compiled = self.call(&format!("{method}Async"), &descriptor).await;
            let compiled = compiled.map_err(|error| {
                String::from(error.unchecked_into::<js_sys::Error>().message())
                    .trim_end()
                    .to_owned()
            })?;
            Ok(self.answering(method, compiled, &create).0)
        })
    }

    async fn call(&self, method: &str, argument: &JsValue) -> Result<JsValue, JsValue> {
        let method: Function = Reflect::get(&self.device, &method.into())?.unchecked_into();
        JsFuture::from(method.call1(&self.device, argument)?.unchecked_into::<Promise>()).await
    }

    /// Runs `create` while the device's `method` gives `answer`. Returns the argument of that method
    /// too, if it was called.
    fn answering<P>(
        &self,
        method: &str,
        answer: JsValue,
        create: impl FnOnce() -> P,
    ) -> (P, Option<JsValue>) {
        let (device, method, argument) = (&*self.device, method.into(), Rc::new(Cell::new(None)));
        let noted = argument.clone();
        let deputy = Closure::<dyn Fn(JsValue) -> JsValue>::new(move |descriptor| {
            noted.set(Some(descriptor));
            answer.clone()
        });
        // A debugger may have put a method of its own on the device, and gets it back.
        let own = Object::has_own(device, &method).then(|| Reflect::get(device, &method));
        _ = Reflect::set(device, &method, deputy.as_ref());
        let made = create();
        _ = match own {
            Some(own) => own.and_then(|own| Reflect::set(device, &method, &own)),
            None => Reflect::delete_property(device, &method),
        };
        (made, argument.take())
    }
}

/// How many cores the browser says that it has.
pub(crate) fn cores() -> Option<NonZeroUsize> {
    let navigator = Reflect::get(&js_sys::global(), &"navigator".into()).ok()?;
    let cores = Reflect::get(&navigator, &"hardwareConcurrency".into()).ok()?.as_f64()?;
    NonZeroUsize::new(cores as usize)
}
