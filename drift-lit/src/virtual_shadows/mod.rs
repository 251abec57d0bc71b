//! `SHADOWS = VIRTUAL`: a clipmap of pages around the camera, drawn into the slots of a pool.

mod clipmap;
mod feedback;
mod pages;

pub use pages::VirtualShadowStats;

use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::frame::Frame;
use crate::records::{
    self, Caster, ShadowDirectional, ShadowLayer, ShadowVirtualPage, ShadowVirtualSlot, VirtualRows,
};
use crate::shaders::{
    self, ClearSlotKey, LitCasterGroup, MarkSlotsGroup0, MarkSlotsKey, RequestPagesGroup0,
    RequestPagesKey,
};
use crate::shadow::begin_slot;
use crate::shadow_settings::VirtualShadowSettings;
use crate::target::SHADOW_FORMAT;
use clipmap::Clipmap;
use drift_runtime::wgpu::{self, BufferUsages};
use drift_runtime::{
    ComputePipelines, ComputeState, Key, RenderPipelines, RenderState, UniformRing,
};
use drift_types::GpuType;
use drift_types::glam::{Mat4, Vec2};
use feedback::Feedback;
use pages::PageManager;

/// The height of the view until a depth buffer has shown it.
const ASSUMED_HEIGHT: u32 = 1080;

/// The sun's virtual shadow map, from [`View::virtual_shadows`](crate::View::virtual_shadows).
///
/// After each [update](crate::View::update), [draw its pages](Self::draw_pages), draw the lit pass,
/// and have it [request](Self::request_pages) the pages that the pass needed. None of that waits
/// for the GPU. `docs/virtual-shadows.md` in drift's repository is the manual.
#[derive(Debug)]
pub struct VirtualShadows {
    context: Context,
    pub(crate) rows: wgpu::Buffer,
    pub(crate) table: wgpu::Buffer,
    pub(crate) pool: wgpu::TextureView,
    slots: wgpu::Buffer,
    manager: PageManager,
    feedback: Feedback,
    record: VirtualRows,
    uploaded_table: Vec<ShadowVirtualPage>,
    /// `2 tan(fov / 2)`, or 0 with no field of view.
    view_angle: f32,
    view_height: u32,
    /// The pages of this frame, until they have been drawn.
    undrawn: Vec<ShadowPage>,
    casters: UniformRing<Caster>,
    caster_group: wgpu::BindGroup,
    clear: RenderPipelines<ClearSlotKey>,
    request: ComputePipelines<RequestPagesKey>,
    mark: ComputePipelines<MarkSlotsKey>,
}

/// A page that is being drawn.
#[derive(Clone, Copy, Debug)]
pub struct ShadowPage {
    /// Its light matrix. Draw the casters that this can see.
    pub clip_from_world: Mat4,
    /// Its level. 0 is the finest, and each has twice the texel of the last.
    pub level: u32,
    slot: u32,
    caster: wgpu::DynamicOffset,
}

impl VirtualShadows {
    pub(crate) fn new(
        context: &Context,
        settings: VirtualShadowSettings,
        view: &records::View,
    ) -> Result<Self, Error> {
        let (gpu, compiler) = (&context.gpu, context.compiler());
        let side = (settings.slots_per_axis * settings.slot_size()) as usize;
        let what = "frame.sun.shadows.settings.slots_per_axis";
        let mut pool =
            gpu.describe(what, SHADOW_FORMAT, wgpu::TextureViewDimension::D2, [side, side, 1])?;
        pool.label = Some("virtual shadow pool");
        pool.usage |= wgpu::TextureUsages::RENDER_ATTACHMENT;
        let rows_of = |label, count: u32, size: usize| {
            let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST;
            gpu.zeroed_buffer(label, usage, u64::from(count) * size as u64)
        };

        let overwrite =
            RenderState::new("clear").with_depth(SHADOW_FORMAT, wgpu::CompareFunction::Always);
        let clear = compiler.render(&shaders::CLEAR_SLOT, overwrite);
        let request = compiler.compute(&shaders::REQUEST_PAGES, ComputeState::default());
        clear.warm(clear.keys()?)?;
        request.warm(request.keys()?)?;
        let clipmap = Clipmap::new(settings, view.eye, view.to_sun, None);
        let casters = UniformRing::new(gpu.device());
        Ok(Self {
            context: context.clone(),
            rows: rows_of("virtual shadow rows", 1, VirtualRows::SIZE)?,
            table: rows_of("page table", settings.page_count(), ShadowVirtualPage::SIZE)?,
            pool: gpu.guard(what, || {
                gpu.device().create_texture(&pool).create_view(&Default::default())
            })?,
            slots: rows_of("slots", settings.slot_count(), ShadowVirtualSlot::SIZE)?,
            manager: PageManager::new(clipmap),
            feedback: Feedback::new(gpu, &clipmap)?,
            record: VirtualRows::default(),
            uploaded_table: Vec::new(),
            view_angle: 0.0,
            view_height: ASSUMED_HEIGHT,
            undrawn: Vec::new(),
            caster_group: compiler.bind_group(&LitCasterGroup { caster: casters.binding() })?,
            casters,
            clear,
            request,
            mark: compiler.compute(&shaders::MARK_SLOTS, ComputeState::default()),
        })
    }

    /// Whether it can go on under `settings`.
    pub(crate) fn suits(&self, settings: &VirtualShadowSettings) -> bool {
        self.manager.clipmap.settings.has_pages_of(settings)
    }

    /// Takes in what has been read back, chooses this frame's pages, and uploads the tables.
    pub(crate) fn update(
        &mut self,
        settings: VirtualShadowSettings,
        frame: &Frame<'_>,
        view: &records::View,
    ) -> Result<(), Error> {
        if !self.undrawn.is_empty() {
            self.manager.forget_undrawn();
        }
        self.feedback.receive().into_iter().for_each(|readback| self.manager.apply(readback));
        self.manager.mark(frame.movers);
        let clipmap = Clipmap::new(settings, view.eye, view.to_sun, Some(&self.manager.clipmap));

        self.undrawn.clear();
        self.casters.clear();
        for (page, slot) in self.manager.advance(clipmap) {
            let clip_from_world = clipmap.view_projection(page);
            let caster = self.casters.push(&Caster { clip_from_world, time: view.time })?;
            self.undrawn.push(ShadowPage {
                clip_from_world,
                level: page.level,
                slot: slot as u32,
                caster,
            });
        }
        if self.casters.upload(self.context.queue()).grew {
            let group = LitCasterGroup { caster: self.casters.binding() };
            self.caster_group = self.context.compiler().bind_group(&group)?;
        }
        let table = self.manager.table();
        if table != self.uploaded_table {
            self.context.gpu.write(&self.table, &table[..]);
            self.uploaded_table = table;
        }

        let projection = frame.camera.clip_from_view;
        let is_perspective = projection.z_axis.w != 0.0;
        self.view_angle = if is_perspective { 2.0 / projection.y_axis.y.abs() } else { 0.0 };
        self.record.maps[0] = clipmap.record(view.eye, 0.0);
        for (level, row) in (0..settings.level_count).zip(&mut self.record.levels) {
            *row = clipmap.level_record(level);
        }
        let first_cascade = ShadowLayer::Moving as u32;
        self.record.sun = ShadowDirectional { first_cascade, cascade_count: 1, virtual_map: 0 };
        self.record.world_from_clip = view.clip_from_world.as_dmat4().inverse().as_mat4();
        self.record.frame = self.manager.frame as u32;
        self.upload_rows();
        Ok(())
    }

    /// Draws this frame's pages, in one pass, or in none if there are none. For each page,
    /// `draw_casters` draws objects as it would in a [shadow pass](crate::View::shadow_pass).
    ///
    /// A page is kept, so skip no caster for want of a pipeline. If this fails or is not called,
    /// the pages are wrong in this frame, and are drawn in the next.
    pub fn draw_pages(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        mut draw_casters: impl FnMut(&mut wgpu::RenderPass<'_>, &ShadowPage) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if self.undrawn.is_empty() {
            return Ok(());
        }
        let clear = self.clear.wait(ClearSlotKey::new())?;
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("virtual shadow pages"),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.pool,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Load,
                    store: wgpu::StoreOp::Store,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        let settings = self.manager.clipmap.settings;
        let (size, across) = (settings.slot_size(), settings.slots_per_axis);
        for page in &self.undrawn {
            begin_slot(&mut pass, clear, [page.slot % across, page.slot / across].into(), size);
            pass.set_bind_group(LitCasterGroup::INDEX, &self.caster_group, &[page.caster]);
            draw_casters(&mut pass, page)?;
        }
        self.undrawn.clear();
        Ok(())
    }

    /// As [`Frame::movers`], for movers that only the GPU knows of: `movers` is a storage buffer of
    /// [`Mover`](records::Mover)s, in which one with a radius of 0 is passed over. Call it before
    /// [`Self::request_pages`]. Their shadows lag by as many frames as a readback takes.
    pub fn mark_movers(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        movers: wgpu::BufferBinding<'_>,
    ) -> Result<(), Error> {
        let empty = ShadowVirtualSlot { min: Vec2::MAX, max: Vec2::MIN };
        let slots = self
            .manager
            .rects()
            .map(|rect| rect.map_or(empty, |r| ShadowVirtualSlot { min: r.min, max: r.max }));
        let slots = Vec::from_iter(slots);
        self.context.gpu.write(&self.slots, &slots[..]);
        let group = MarkSlotsGroup0 {
            rows: self.rows.as_entire_buffer_binding(),
            slots: self.slots.as_entire_buffer_binding(),
            movers,
            marks: self.feedback.marks.as_entire_buffer_binding(),
        };
        let groups = (slots.len() as u32).div_ceil(shaders::mark_slots::MAIN_WORKGROUP_SIZE[0]);
        dispatch(encoder, &self.mark, MarkSlotsKey::new(), &group, [groups, 1])
    }

    /// Finds the pages that the lit pass needed, and starts reading them back. `depth` is that
    /// pass's depth buffer, stored, with `TextureUsages::TEXTURE_BINDING`. It may be multisampled,
    /// and the camera must fill it.
    pub fn request_pages(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        depth: &wgpu::Texture,
    ) -> Result<(), Error> {
        self.find_pages(encoder, depth)?;
        self.feedback.send(encoder, self.manager.frame, self.manager.clipmap)?;
        if std::mem::replace(&mut self.view_height, depth.height()) != depth.height() {
            self.upload_rows();
        }
        Ok(())
    }

    /// Adds the pages that a depth buffer sees to those that the next request reads back.
    pub(crate) fn find_pages(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        depth: &wgpu::Texture,
    ) -> Result<(), Error> {
        let format = depth.format();
        check::that(
            format.has_depth_aspect(),
            "depth",
            format_args!("is of {format:?}, which holds no depth"),
        )?;
        let descriptor = wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            aspect: wgpu::TextureAspect::DepthOnly,
            array_layer_count: Some(1),
            ..Default::default()
        };
        let view = self.context.gpu.guard("depth", || depth.create_view(&descriptor))?;
        let is_multisampled = depth.sample_count() > 1;
        let group = RequestPagesGroup0 {
            rows: self.rows.as_entire_buffer_binding(),
            requests: self.feedback.requests.as_entire_buffer_binding(),
            depth: (!is_multisampled).then_some(&view),
            samples: is_multisampled.then_some(&view),
        };
        let [width, height, _] = shaders::request_pages::MAIN_WORKGROUP_SIZE;
        let groups = [depth.width().div_ceil(width), depth.height().div_ceil(height)];
        dispatch(
            encoder,
            &self.request,
            RequestPagesKey::new().with_multisampled(is_multisampled),
            &group,
            groups,
        )
    }

    /// Forgets every page, as when a new level has loaded. They are drawn again from the next
    /// update on, coarsest first.
    pub fn clear(&mut self) {
        self.manager.clear();
    }

    /// Counts of pages.
    pub fn stats(&self) -> VirtualShadowStats {
        self.manager.stats
    }

    fn upload_rows(&mut self) {
        self.record.maps[0].pixel_angle = self.view_angle / self.view_height as f32;
        self.context.gpu.write(&self.rows, &self.record);
    }
}

fn dispatch<K: Key>(
    encoder: &mut wgpu::CommandEncoder,
    pipelines: &ComputePipelines<K>,
    key: K,
    group: &impl drift_runtime::Group,
    [x, y]: [u32; 2],
) -> Result<(), Error> {
    let (pick, bind_group) = (pipelines.wait(key)?, pipelines.bind_group(key, group)?);
    let descriptor = wgpu::ComputePassDescriptor {
        label: Some("virtual shadow feedback"),
        timestamp_writes: None,
    };
    let mut pass = encoder.begin_compute_pass(&descriptor);
    pick.bind(&mut pass);
    pass.set_bind_group(group.index(), &bind_group, &[]);
    pass.dispatch_workgroups(x, y, 1);
    Ok(())
}
