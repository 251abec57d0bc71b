//! Objects that are listed once, and replayed as render bundles.

use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::object::{Commands, Object};
use crate::painter::Painter;
use crate::shaders::PbrKey;
use crate::target::TargetFormats;
use crate::view::View;
use drift_runtime::{Policy, wgpu};
use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

/// An object in a list of [`StaticDraws`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StaticDraw(u64);

/// Rigid and instanced objects, in the order of their insertion, with a render bundle for each view
/// and target that they are drawn in.
///
/// A bundle is recorded again when a pipeline lands, or the view's key or group, a material or an
/// instance buffer changes. Moving an object records nothing. Nothing in a list is culled, so split a
/// large world into several.
#[derive(Debug)]
pub struct StaticDraws {
    context: Context,
    objects: BTreeMap<StaticDraw, Object>,
    /// Those that were lent out since the last draw, each with what a bundle holds of it.
    lent: HashMap<StaticDraw, Commands>,
    bundles: Vec<Bundle>,
    recordings: u64,
}

/// An object that [`StaticDraws::insert`] has refused. `?` makes an [`Error`] of it.
#[derive(Debug, thiserror::Error)]
#[error("`object` {}", self.cause())]
pub struct NotStatic(Box<Object>);

impl NotStatic {
    fn cause(&self) -> String {
        let fault = if self.0.is_cloth() { "is a cloth" } else { "has a skin" };
        format!("{fault}, and static draws are rigid or instanced")
    }

    /// The object, to draw on its own.
    pub fn into_object(self) -> Object {
        *self.0
    }
}

impl From<NotStatic> for Error {
    fn from(refusal: NotStatic) -> Self {
        check::invalid("object", refusal.cause())
    }
}

#[derive(Debug)]
struct Bundle {
    view: Weak<()>,
    formats: TargetFormats,
    is_blended: bool,
    conditions: Conditions,
    bundle: wgpu::RenderBundle,
}

/// What a bundle was recorded under.
#[derive(Debug, PartialEq)]
struct Conditions {
    generation: u64,
    policy: Policy,
    key: PbrKey,
    group: wgpu::BindGroup,
}

impl StaticDraws {
    /// An empty list.
    pub fn new(context: &Context) -> Self {
        let (objects, lent, bundles, recordings) = Default::default();
        Self { context: context.clone(), objects, lent, bundles, recordings }
    }

    /// Adds an object. One that has a skin or is a cloth is refused, and handed back.
    pub fn insert(&mut self, object: Object) -> Result<StaticDraw, NotStatic> {
        static SERIALS: AtomicU64 = AtomicU64::new(0);

        if object.pbr_key(PbrKey::new()).skinned() || object.is_cloth() {
            return Err(NotStatic(object.into()));
        }
        let draw = StaticDraw(SERIALS.fetch_add(1, Ordering::Relaxed));
        self.objects.insert(draw, object);
        self.bundles.clear();
        Ok(draw)
    }

    /// Takes an object out, if it is in this list.
    pub fn remove(&mut self, draw: StaticDraw) -> Option<Object> {
        let object = self.objects.remove(&draw)?;
        self.bundles.clear();
        Some(object)
    }

    /// An object to change, if it is in this list.
    pub fn get_mut(&mut self, draw: StaticDraw) -> Option<&mut Object> {
        let object = self.objects.get_mut(&draw)?;
        self.lent.entry(draw).or_insert_with(|| object.commands());
        Some(object)
    }

    /// Its objects: to warm, or to draw the shadows of.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.objects.values()
    }

    /// How many bundles it has recorded.
    pub fn recordings(&self) -> u64 {
        self.recordings
    }

    /// Draws those that are not blended. It leaves the view bound.
    pub fn draw_opaque(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        painter: &Painter,
        view: &View,
    ) -> Result<(), Error> {
        self.replay(pass, painter, view, false)
    }

    /// Draws those that are blended, unsorted. It leaves the view bound.
    pub fn draw_blended(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        painter: &Painter,
        view: &View,
    ) -> Result<(), Error> {
        self.replay(pass, painter, view, true)
    }

    fn replay(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        painter: &Painter,
        view: &View,
        is_blended: bool,
    ) -> Result<(), Error> {
        let has_changed = self.lent.drain().any(|(draw, before)| {
            self.objects.get(&draw).is_some_and(|object| object.commands() != before)
        });
        let compiler = self.context.compiler();
        let conditions = Conditions {
            generation: compiler.generation(),
            policy: compiler.policy(),
            key: view.pbr_key(),
            group: view.pbr_group().clone(),
        };
        let (identity, formats) = (Arc::downgrade(&view.identity), painter.formats());
        let is_wanted = |bundle: &Bundle| {
            bundle.view.ptr_eq(&identity)
                && (bundle.formats, bundle.is_blended) == (formats, is_blended)
        };
        self.bundles.retain(|bundle| {
            let is_outdated = is_wanted(bundle) && bundle.conditions != conditions;
            !has_changed && !is_outdated && bundle.view.strong_count() > 0
        });
        if !self.bundles.iter().any(is_wanted) {
            let (bundle, view) = (self.record(painter, view, is_blended)?, identity.clone());
            self.bundles.push(Bundle { view, formats, is_blended, conditions, bundle });
            self.recordings += 1;
        }
        pass.execute_bundles(self.bundles.iter().filter(|b| is_wanted(b)).map(|b| &b.bundle));
        // A bundle leaves the pass with nothing bound.
        view.bind_pbr(pass);
        Ok(())
    }

    fn record(
        &self,
        painter: &Painter,
        view: &View,
        is_blended: bool,
    ) -> Result<wgpu::RenderBundle, Error> {
        let (gpu, formats, label) = (&self.context.gpu, painter.formats(), Some("static draws"));
        gpu.guard("static draws", || {
            let mut encoder =
                gpu.device().create_render_bundle_encoder(&wgpu::RenderBundleEncoderDescriptor {
                    label,
                    color_formats: &[Some(formats.color)],
                    depth_stencil: Some(wgpu::RenderBundleDepthStencil {
                        format: formats.depth,
                        depth_read_only: is_blended,
                        stencil_read_only: true,
                    }),
                    sample_count: formats.samples,
                    ..Default::default()
                });
            view.bind_pbr(&mut encoder);
            for object in self.objects().filter(|object| object.is_blended() == is_blended) {
                painter.draw(&mut encoder, view, object)?;
            }
            Ok(encoder.finish(&wgpu::RenderBundleDescriptor { label }))
        })?
    }
}
