//! The answer to a request.

use crate::error::Error;
use crate::plan::Pipeline;
use crate::workgroup::{Items, Workgroup};
use drift_types::DispatchIndirectArgs;
use std::marker::PhantomData;

/// What to do when a variant's pipeline is not ready.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Policy {
    /// Queue it, and give the stand-in if that is ready.
    #[default]
    Substitute,
    /// Queue it, and answer [`Status::Pending`].
    Skip,
    /// Compile it now, or wait for the worker that has started on it.
    Wait,
    /// Give the stand-in even when the variant is ready, and wait for it if need be. A key that has
    /// none is treated as under [`Self::Wait`].
    ///
    /// It is for tests: what goes wrong only while a stand-in draws then goes wrong in every frame.
    AlwaysStandIn,
}

/// Whether there is a pipeline to use. `P` is wgpu's `RenderPipeline` or `ComputePipeline`.
#[derive(Debug)]
#[must_use]
pub enum Status<'a, P> {
    /// There is one: the variant's own, or a substitute.
    Ready(Pick<'a, P>),
    /// It is being compiled, and nothing can take its place.
    Pending,
    /// It did not compile, and nothing can take its place. It will not be tried again.
    Failed(&'a Error),
}

impl<'a, P> Status<'a, P> {
    /// The pipeline, if there is one.
    #[inline]
    pub fn ready(self) -> Option<Pick<'a, P>> {
        match self {
            Self::Ready(pick) => Some(pick),
            Self::Pending | Self::Failed(_) => None,
        }
    }
}

/// The pipelines of draws that belong together, such as an object and its shadow, if each has one.
pub fn all_or_none<P, const N: usize>(statuses: [Status<'_, P>; N]) -> Option<[Pick<'_, P>; N]> {
    let picks = statuses.map(Status::ready);
    picks.iter().all(Option::is_some).then(|| picks.map(|pick| pick.expect("all are ready")))
}

/// Which pipeline a [`Pick`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Source {
    /// The variant that was asked for, after any step down.
    Variant,
    /// Its stand-in, which draws the same picture.
    StandIn,
    /// The variant of the fallback key, or that one's stand-in.
    Fallback,
    /// The key's pipeline as it was before a reload.
    Outdated,
}

impl Source {
    /// What to call the pipeline once no newer one is coming. A fallback remains one.
    pub(crate) fn outdated(self) -> Self {
        if self == Self::Fallback { self } else { Self::Outdated }
    }
}

/// A pipeline that can be used now.
#[derive(Debug)]
pub struct Pick<'a, P> {
    pipeline: &'a Pipeline,
    row: Option<&'a Row>,
    source: Source,
    kind: PhantomData<&'a P>,
}

/// The bind group from which a stand-in reads one key's dynamic features.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub group: u32,
    pub bind_group: wgpu::BindGroup,
}

impl<'a, P> Pick<'a, P> {
    #[inline]
    pub(crate) fn new(pipeline: &'a Pipeline, row: Option<&'a Row>, source: Source) -> Self {
        Self { pipeline, row, source, kind: PhantomData }
    }

    /// Which pipeline this is.
    pub fn source(&self) -> Source {
        self.source
    }

    /// The group that `bind` sets for a stand-in, and its index.
    pub fn stand_in_group(&self) -> Option<(u32, &'a wgpu::BindGroup)> {
        self.row.map(|row| (row.group, &row.bind_group))
    }
}

impl<'a> Pick<'a, wgpu::RenderPipeline> {
    /// Sets the pipeline on a render pass or a bundle encoder, and a stand-in's group with it.
    ///
    /// That group follows the shader's last, and replaces whatever was set there. Set it again
    /// before a draw whose shader has more groups.
    #[inline]
    pub fn bind<'e>(&self, encoder: &mut impl crate::version::RenderEncoder<'e>) {
        encoder.set_pipeline(self.pipeline());
        if let Some(row) = self.row {
            encoder.set_bind_group(row.group, Some(&row.bind_group), &[]);
        }
    }

    /// wgpu's pipeline. A stand-in needs [`Self::stand_in_group`] as well.
    #[inline]
    pub fn pipeline(&self) -> &'a wgpu::RenderPipeline {
        match self.pipeline {
            Pipeline::Render(pipeline) => pipeline,
            Pipeline::Compute(..) => unreachable!("a render state makes render pipelines"),
        }
    }
}

impl<'a> Pick<'a, wgpu::ComputePipeline> {
    /// Sets the pipeline on a compute pass, and a stand-in's group with it, which replaces whatever
    /// was set after the shader's last group.
    #[inline]
    pub fn bind(&self, pass: &mut wgpu::ComputePass<'_>) {
        pass.set_pipeline(self.pipeline());
        if let Some(row) = self.row {
            pass.set_bind_group(row.group, &row.bind_group, &[]);
        }
    }

    /// wgpu's pipeline. A stand-in needs [`Self::stand_in_group`] as well.
    #[inline]
    pub fn pipeline(&self) -> &'a wgpu::ComputePipeline {
        self.parts().0
    }

    /// The size of its workgroups, under its key and its state's overrides.
    pub fn workgroup_size(&self) -> Result<[u32; 3], Error> {
        self.parts().1.size()
    }

    /// The fewest workgroups that have an invocation for each of `items`. More than the device
    /// allows along an axis are an [`Error::DoesNotFit`] that gives both numbers.
    pub fn workgroups(&self, items: impl Into<Items>) -> Result<DispatchIndirectArgs, Error> {
        self.parts().1.count(items.into())
    }

    /// [Binds](Self::bind) the pipeline, and dispatches the [workgroups](Self::workgroups) for
    /// `items`. The last may have more invocations than there are items. With no items, nothing is
    /// dispatched.
    pub fn dispatch(
        &self,
        pass: &mut wgpu::ComputePass<'_>,
        items: impl Into<Items>,
    ) -> Result<(), Error> {
        let DispatchIndirectArgs { x, y, z } = self.workgroups(items)?;
        self.bind(pass);
        if x > 0 {
            pass.dispatch_workgroups(x, y, z);
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn parts(&self) -> (&'a wgpu::ComputePipeline, &'a Workgroup) {
        match self.pipeline {
            Pipeline::Compute(pipeline, workgroup) => (pipeline, workgroup),
            Pipeline::Render(_) => unreachable!("a compute state makes compute pipelines"),
        }
    }
}

impl<P> Clone for Pick<'_, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for Pick<'_, P> {}
