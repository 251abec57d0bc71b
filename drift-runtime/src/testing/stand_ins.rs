//! Runs each key by its variant and by its stand-in, and compares what they write.

use super::outputs::Reading;
use super::report::{Difference, StandInReport};
use super::targets::Targets;
use crate::buffer::BufferSource;
use crate::buffer::bytes::Owner;
use crate::buffer::known::tag_of;
use crate::error::Error;
use crate::kernel::impose;
use crate::pick::{Pick, Policy, Status};
use crate::pipelines::Pipelines;
use crate::shader::Key;
use drift_types::layout::Type;
use wgpu::{BufferUsages, TextureAspect, TextureUsages};

/// A check that stand-ins draw or compute what their variants do, on this driver. It comes from
/// [`Pipelines::check_stand_ins`], and `draw` or `dispatch` runs it.
#[derive(Debug)]
#[must_use = "`draw` or `dispatch` runs the check"]
pub struct StandInCheck<'a, K, P> {
    pipelines: &'a Pipelines<K, P>,
    queue: &'a wgpu::Queue,
    owner: Owner,
    keys: Option<Vec<K>>,
    tolerance: Option<f64>,
    size: [u32; 2],
    buffers: Vec<(wgpu::BufferBinding<'a>, Option<Type>)>,
    textures: Vec<&'a wgpu::Texture>,
}

impl<K: Key, P> Pipelines<K, P> {
    /// Starts a check that each key's stand-in gives what its variant does. It needs the cargo
    /// feature `testing`.
    pub fn check_stand_ins<'a>(&'a self, queue: &'a wgpu::Queue) -> StandInCheck<'a, K, P> {
        StandInCheck {
            pipelines: self,
            queue,
            owner: Owner::new(&self.shared.device.raw, "check of stand-ins".into()),
            keys: None,
            tolerance: None,
            size: [64; 2],
            buffers: Vec::new(),
            textures: Vec::new(),
        }
    }
}

impl<'a, K: Key, P> StandInCheck<'a, K, P> {
    /// Checks only `keys`, as it must for an on-demand shader. The default is each of
    /// [`Pipelines::keys`], with every value of the features that are overrides.
    pub fn with_keys(mut self, keys: impl IntoIterator<Item = K>) -> Self {
        self.keys = Some(keys.into_iter().collect());
        self
    }

    /// How far two floats may be apart, or for those above 1, by what share. The default is 0.01 for
    /// channels of 8 bits, 0.002 for 16 bits, and otherwise 0.0001. Integers must be equal.
    pub fn with_tolerance(mut self, tolerance: f64) -> Self {
        self.tolerance = Some(tolerance);
        self
    }

    /// Compares a buffer that the shader writes. It is put back as it was after each run, and so
    /// needs `COPY_SRC` and `COPY_DST`. One that is not typed is compared as `u32`s.
    pub fn with_output<B: BufferSource<'a>>(mut self, buffer: B) -> Self {
        let binding = buffer.into_binding();
        let record = B::RECORD.or_else(|| Some(tag_of(&binding)?.record));
        self.buffers.push((binding, record));
        self
    }

    /// The same for the first level of a 2D texture, which needs `TEXTURE_BINDING` too.
    pub fn with_output_texture(mut self, texture: &'a wgpu::Texture) -> Self {
        self.textures.push(texture);
        self
    }

    fn keys(&self) -> Result<Vec<K>, Error> {
        if let Some(keys) = &self.keys {
            return Ok(keys.clone());
        }
        let features = &self.pipelines.family.shader.as_ref().map_err(Clone::clone)?.features;
        let mut keys = Vec::from_iter(self.pipelines.keys()?.into_iter().map(K::to_bits));
        for feature in features.features.iter().filter(|feature| feature.is_override) {
            let values =
                |&key| (0..feature.values.count()).map(move |value| feature.set(key, value));
            keys = keys.iter().flat_map(values).collect();
        }
        Ok(keys.into_iter().filter(|&key| features.check(key).is_ok()).map(K::from_bits).collect())
    }

    /// `run` submits one key's work, or with `None` none, and reads the targets that it drew on.
    fn compare(
        &self,
        mut run: impl FnMut(Option<(K, Pick<'_, P>)>) -> Result<Vec<Reading>, Error>,
    ) -> Result<StandInReport<K>, Error> {
        let (shader, keys) =
            (self.pipelines.family.shader.as_ref().map_err(Clone::clone)?, self.keys()?);
        let restore = self.save_outputs()?;
        let mut run = |work| {
            let readings = run(work).and_then(|targets| self.read_outputs(targets));
            restore().and(readings)
        };
        let (untouched, info) = (run(None)?, self.owner.device.adapter_info());
        let adapter =
            format!("{} ({}, {} {})", info.name, info.backend, info.driver, info.driver_info);
        let (differences, blank, without_stand_in) = Default::default();
        let mut report =
            StandInReport { adapter, compared: 0, differences, blank, without_stand_in };
        let difference = |ours: &[Reading], theirs: &[Reading], tolerance| {
            ours.iter().zip(theirs).find_map(|(ours, theirs)| ours.difference(theirs, tolerance))
        };
        // The workers compile the later keys while the earlier ones run.
        let _warmup = self.pipelines.warm(keys.iter().copied())?;
        for key in keys {
            let entry = self.pipelines.shared.entry(&self.pipelines.family, key.to_bits())?;
            if self.pipelines.family.newest(entry).stand_in.is_none() {
                report.without_stand_in.push(key);
                continue;
            }
            report.compared += 1;
            let variant = self.pipelines.wait(key)?;
            let expected = impose(Policy::Wait, || run(Some((key, variant))))?;
            let found = match self.pipelines.get_with(key, Policy::AlwaysStandIn)? {
                Status::Ready(pick) => {
                    let found = impose(Policy::AlwaysStandIn, || run(Some((key, pick))))?;
                    difference(&expected, &found, self.tolerance)
                }
                Status::Failed(error) => Some(error.to_string()),
                Status::Pending => Some("its stand-in is not ready".into()),
            };
            if let Some(found) = found {
                let description = format!("{}: {found}", shader.features.describe(key.to_bits()));
                report.differences.push(Difference { key, description });
            } else if difference(&expected, &untouched, Some(0.0)).is_none() {
                report.blank.push(key);
            }
        }
        Ok(report)
    }

    /// Copies the outputs, and returns what puts them back.
    fn save_outputs(&self) -> Result<impl Fn() -> Result<(), Error>, Error> {
        let (owner, copies) = (&self.owner, TextureUsages::COPY_SRC | TextureUsages::COPY_DST);
        let (buffers, textures) = owner.attempt(|| {
            let buffers = self.buffers.iter().map(|(wgpu::BufferBinding { buffer, .. }, _)| {
                let usage = BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
                [(*buffer).clone(), owner.allocate(usage, buffer.size(), false)]
            });
            let textures = self.textures.iter().map(|&texture| {
                [texture.clone(), self.texture(texture.format(), texture.size(), 1, copies)]
            });
            Some((Vec::from_iter(buffers), Vec::from_iter(textures)))
        })?;
        let copy = move |from: usize, to: usize| {
            self.submit(|encoder| {
                for pair in &buffers {
                    encoder.copy_buffer_to_buffer(&pair[from], 0, &pair[to], 0, None);
                }
                for pair in &textures {
                    encoder.copy_texture_to_texture(
                        pair[from].as_image_copy(),
                        pair[to].as_image_copy(),
                        pair[to].size(),
                    );
                }
                Ok(())
            })
        };
        copy(0, 1)?;
        Ok(move || copy(1, 0))
    }

    fn read_outputs(&self, mut readings: Vec<Reading>) -> Result<Vec<Reading>, Error> {
        for (index, (wgpu::BufferBinding { buffer, offset, size }, record)) in
            self.buffers.iter().enumerate()
        {
            let end = size
                .map_or(buffer.size(), |size| offset.saturating_add(size.get()).min(buffer.size()));
            let (name, range) = (format!("output {index}"), end.min(*offset)..end);
            readings.push(Reading::of_buffer(
                &self.owner,
                self.queue,
                name,
                (buffer, range),
                record.as_ref(),
            )?);
        }
        for (index, texture) in self.textures.iter().enumerate() {
            let name = format!("output texture {index}");
            readings.push(Reading::of_texture(
                &self.owner,
                self.queue,
                name,
                (texture, TextureAspect::All),
            )?);
        }
        Ok(readings)
    }

    /// Submits what `record` encodes. What wgpu refuses in that is an error.
    fn submit(
        &self,
        record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut recorded = Ok(());
        let submitted = self
            .owner
            .attempt(|| self.owner.submit(self.queue, |encoder| recorded = record(encoder)));
        recorded.and(submitted.map(drop).map_err(|error| match error {
            Error::Buffer { cause, .. } => Error::StandInCheck { cause },
            other => other,
        }))
    }

    fn texture(
        &self,
        format: wgpu::TextureFormat,
        size: wgpu::Extent3d,
        sample_count: u32,
        usage: TextureUsages,
    ) -> wgpu::Texture {
        let plain = crate::version::plain_texture(wgpu::TextureViewDimension::D2);
        self.owner.device.create_texture(&wgpu::TextureDescriptor {
            size,
            sample_count,
            format,
            usage,
            ..plain
        })
    }
}

impl<K: Key> StandInCheck<'_, K, wgpu::ComputePipeline> {
    /// Runs the check. `record` is called twice for each key, with its pipeline bound: it sets the
    /// groups and dispatches, as with [`Pick::dispatch`]. A [`Kernel`](crate::Kernel) that it
    /// dispatches runs by its variant the first time and by its stand-in the second.
    pub fn dispatch(
        self,
        mut record: impl FnMut(
            K,
            Pick<'_, wgpu::ComputePipeline>,
            &mut wgpu::ComputePass<'_>,
        ) -> Result<(), Error>,
    ) -> Result<StandInReport<K>, Error> {
        if self.buffers.is_empty() && self.textures.is_empty() {
            return Err(Error::StandInCheck {
                cause: "name what the shader writes with `with_output`".into(),
            });
        }
        self.compare(|work| {
            let Some((key, pick)) = work else { return Ok(Vec::new()) };
            self.submit(|encoder| {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                pick.bind(&mut pass);
                record(key, pick, &mut pass)
            })
            .map(|()| Vec::new())
        })
    }
}

impl<K: Key> StandInCheck<'_, K, wgpu::RenderPipeline> {
    /// The size of the targets. The default is 64 by 64.
    pub fn with_size(mut self, width: u32, height: u32) -> Self {
        self.size = [width, height];
        self
    }

    /// Runs the check, on targets that it makes from the state. It compares each colour target,
    /// the depth and the stencil. `record` is called twice for each key, with its pipeline bound: it
    /// sets the groups and the vertex buffers, and draws.
    pub fn draw(
        self,
        mut record: impl FnMut(K, &mut wgpu::RenderPass<'_>) -> Result<(), Error>,
    ) -> Result<StandInReport<K>, Error> {
        let (fixed, [width, height]) = (&self.pipelines.family.state.fixed, self.size);
        let target = |format| {
            let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
            self.texture(format, size, fixed.multisample.count, usage)
        };
        let (mut colors, mut depth) = (Vec::new(), None);
        self.submit(|_| {
            colors.extend(
                fixed.targets.iter().map(|state| state.as_ref().map(|state| target(state.format))),
            );
            depth = fixed.depth_stencil.as_ref().map(|state| target(state.format));
            Ok(())
        })?;
        let compare = fixed.depth_stencil.as_ref().and_then(|state| state.depth_compare);
        let is_reversed = matches!(
            compare,
            Some(wgpu::CompareFunction::Greater | wgpu::CompareFunction::GreaterEqual)
        );
        let targets = Targets { colors, depth, far: if is_reversed { 0.0 } else { 1.0 } };
        self.compare(|work| {
            self.submit(|encoder| {
                let mut pass = targets.begin(encoder);
                let Some((key, pick)) = work else { return Ok(()) };
                pick.bind(&mut pass);
                record(key, &mut pass)
            })?;
            let read = |(name, aspect)| Reading::of_texture(&self.owner, self.queue, name, aspect);
            targets.aspects().map(read).collect()
        })
    }
}
