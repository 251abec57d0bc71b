//! Squares that face the camera, from a pool on the host or from a buffer on the device.

mod indirect;
mod options;
mod pool;

pub use options::ParticleOptions;
pub use pool::ParticlePool;

use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::hdr::HdrTarget;
use crate::particle_pass::SOFT_SLICES;
use crate::records::Particle;
use crate::shaders::LitParticlesGroup;
use crate::view::View;
use drift_runtime::Warmup;
use drift_runtime::wgpu::{self, BufferUsages};
use drift_types::GpuType;
use indirect::{IndirectCount, VERTICES};
use options::Look;

const STRIDE: u64 = Particle::SIZE as u64;

/// One draw of [`Particle`]s, which all have the same options.
#[derive(Debug)]
pub struct Particles {
    context: Context,
    look: Look,
    records: wgpu::Buffer,
    source: Source,
}

/// What says how many of the records are drawn.
#[derive(Debug)]
enum Source {
    Pool(ParticlePool),
    Count(u32),
    Indirect(IndirectCount),
}

impl Particles {
    /// An empty [pool](Self::pool), with room for `room` particles.
    pub fn new(context: &Context, room: u32, options: &ParticleOptions<'_>) -> Result<Self, Error> {
        check::within("room", room, 1..=u32::MAX)?;
        let look = Look::new(context, options)?;
        let usage = BufferUsages::VERTEX | BufferUsages::COPY_DST;
        let records = context.gpu.zeroed_buffer("room", usage, u64::from(room) * STRIDE)?;
        let source = Source::Pool(ParticlePool::new(room));
        Ok(Self { context: context.clone(), look, records, source })
    }

    /// Draws the [`Particle`]s that your compute pass writes to `records`, in their order there. All
    /// of them are drawn until you set a count. It is an error on a device with no compute shaders.
    pub fn on_device(
        context: &Context,
        records: &wgpu::Buffer,
        options: &ParticleOptions<'_>,
    ) -> Result<Self, Error> {
        let cause = "has no compute shaders, as on WebGL2: use a pool, from `Particles::new`";
        check::that(context.gpu.has_compute(), "context", cause)?;
        let is_drawable = records.usage().contains(BufferUsages::VERTEX);
        check::that(is_drawable, "records", "needs the usage `VERTEX`")?;
        let size = records.size();
        let cause = format_args!("has {size} bytes, and needs {STRIDE} for each of its particles");
        check::that(size > 0 && size.is_multiple_of(STRIDE), "records", cause)?;
        Ok(Self {
            context: context.clone(),
            look: Look::new(context, options)?,
            records: records.clone(),
            source: Source::Count(room_of(records)),
        })
    }

    /// Changes how they look.
    pub fn set_options(&mut self, options: &ParticleOptions<'_>) -> Result<(), Error> {
        Look::new(&self.context, options).map(|look| self.look = look)
    }

    /// Their pool, to emit into and to advance. It is an error if [`Self::on_device`] made them.
    pub fn pool(&mut self) -> Result<&mut ParticlePool, Error> {
        match &mut self.source {
            Source::Pool(pool) => Ok(pool),
            _ => Err(check::invalid("particles", "are on the device, so they have no pool")),
        }
    }

    /// Has the first `count` records on the device drawn, or as many as there are.
    pub fn set_count(&mut self, count: u32) -> Result<(), Error> {
        self.check_on_device()?;
        self.source = Source::Count(count.min(room_of(&self.records)));
        Ok(())
    }

    /// The same, for the `u32` that `buffer` holds at the byte `offset` when each draw runs.
    pub fn set_indirect_count(&mut self, buffer: &wgpu::Buffer, offset: u64) -> Result<(), Error> {
        self.check_on_device()?;
        let count = IndirectCount::new(&self.context, buffer, offset, room_of(&self.records))?;
        self.source = Source::Indirect(count);
        Ok(())
    }

    /// Queues the stand-in that [`Self::draw`] needs under the view's last frame. Returns all that
    /// the compiler has queued.
    pub fn warm(&self, target: &HdrTarget, view: &View) -> Result<Warmup, Error> {
        let pass = target.particle_pass();
        pass.pipelines.warm_stand_ins([pass.key(view.pbr_key(), self.look.is_unlit)])?;
        Ok(self.context.compiler().ready())
    }

    /// Records a pass that draws them over what `target` holds. It follows the compiler's policy, and
    /// returns false if it had no pipeline for them.
    ///
    /// A blended pool is sorted for the view's camera. A pool is sent with the queue's next
    /// submission, so all of its draws in one submission show the last one's particles.
    pub fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        target: &HdrTarget,
        view: &View,
    ) -> Result<bool, Error> {
        Ok(Self::draw_all(&[self], encoder, target, view)? == 0)
    }

    /// Draws each in turn, in one pass. Returns how many had no pipeline.
    pub(crate) fn draw_all(
        all: &[&Self],
        encoder: &mut wgpu::CommandEncoder,
        target: &HdrTarget,
        view: &View,
    ) -> Result<usize, Error> {
        let shown = Vec::from_iter(all.iter().filter(|particles| particles.count() != Some(0)));
        let Some(first) = shown.first() else { return Ok(0) };
        shown.iter().try_for_each(|particles| particles.send(encoder, view))?;
        let setup = target.particle_pass();
        let mut pass = setup.begin(&first.context, encoder, target.attachments())?;
        view.bind_pbr(&mut pass);
        let mut skipped = 0;
        for particles in shown {
            let key = setup.key(view.pbr_key(), particles.look.is_unlit);
            match setup.pipelines.get(key)?.ready() {
                Some(pick) => {
                    pick.bind(&mut pass);
                    particles.record(&mut pass, setup.reads_depth);
                }
                None => skipped += 1,
            }
        }
        Ok(skipped)
    }

    /// `None` if only the device knows.
    fn count(&self) -> Option<u32> {
        match &self.source {
            Source::Pool(pool) => Some(pool.living().len() as u32),
            Source::Count(count) => Some(*count),
            Source::Indirect(_) => None,
        }
    }

    fn send(&self, encoder: &mut wgpu::CommandEncoder, view: &View) -> Result<(), Error> {
        let gpu = &self.context.gpu;
        match &self.source {
            Source::Pool(pool) if self.look.record.is_added => {
                gpu.write(&self.records, pool.living());
            }
            Source::Pool(pool) => {
                gpu.write(&self.records, &pool.far_to_near(view.view_from_world())[..])
            }
            Source::Count(_) => {}
            Source::Indirect(count) => count.fetch(encoder)?,
        }
        Ok(())
    }

    fn record(&self, pass: &mut wgpu::RenderPass<'_>, reads_depth: bool) {
        pass.set_bind_group(LitParticlesGroup::INDEX, &self.look.group, &[]);
        pass.set_vertex_buffer(0, self.records.slice(..));
        let is_sliced = !reads_depth && self.look.record.softness > 0.0;
        let slices = if is_sliced { SOFT_SLICES } else { 1 };
        match &self.source {
            Source::Indirect(count) => count.draw(pass, is_sliced),
            _ => pass.draw(0..VERTICES * slices, 0..self.count().unwrap_or(0)),
        }
    }

    fn check_on_device(&self) -> Result<(), Error> {
        let is_pool = matches!(self.source, Source::Pool(_));
        check::that(!is_pool, "particles", "are a pool, which keeps its own count")
    }
}

fn room_of(records: &wgpu::Buffer) -> u32 {
    u32::try_from(records.size() / STRIDE).unwrap_or(u32::MAX)
}
