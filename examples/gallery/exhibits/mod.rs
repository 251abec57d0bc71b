//! A small scene for each of drift-lit's effects and characters. They use no file and no thread, so the
//! gallery, the window, the web page and a benchmark all show them.

#![allow(dead_code, reason = "each program that includes this module uses a part of it")]

mod cloth;
mod device_particles;
mod occlusion;
mod particles;
mod room;

use drift_lit::scene::{Drawn, Renderer, Scene, Shot};
use drift_lit::{Context, Error};
use drift_runtime::{Warmup, wgpu};

/// Each exhibit's title, and how to make it.
pub const EXHIBITS: &[(&str, Make)] = &[
    ("PARTICLES", particles::make),
    ("DEVICE PARTICLES", device_particles::make),
    ("VOLUME OCCLUSION", occlusion::make),
    ("CLOTH", cloth::make),
];

pub type Make = fn(&Context) -> Result<Box<dyn Exhibit>, Error>;

/// What is asked of an exhibit in one frame.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    /// In seconds. The gallery's pictures are of 2, after steps of a tenth from 0.
    pub time: f32,
    /// Whether the system that it shows is on.
    pub is_on: bool,
    /// The picture's width over its height.
    pub aspect: f32,
}

/// Takes what an exhibit shows.
pub type Viewer<'a> = &'a mut dyn FnMut(&mut Scene, &Shot<'_>) -> Result<(), Error>;

pub trait Exhibit {
    /// Brings itself to `moment`, submits any work of its own, and calls `viewer` once.
    fn show(&mut self, moment: Moment, viewer: Viewer<'_>) -> Result<(), Error>;
}

impl dyn Exhibit {
    /// Queues the stand-ins that it needs, both off and on.
    pub fn warm(&mut self, renderer: &mut Renderer, context: &Context) -> Result<Warmup, Error> {
        for is_on in [false, true] {
            let moment = Moment { time: 0.0, is_on, aspect: 1.0 };
            self.show(moment, &mut |scene, shot| renderer.warm(scene, shot).map(drop))?;
        }
        Ok(context.compiler().ready())
    }

    /// Draws and submits a frame.
    pub fn draw(
        &mut self,
        renderer: &mut Renderer,
        (time, is_on): (f32, bool),
        output: &wgpu::TextureView,
    ) -> Result<Drawn, Error> {
        let size = [output.texture().width(), output.texture().height()];
        renderer.resize(size)?;
        let (aspect, mut drawn) = (size[0] as f32 / size[1] as f32, Drawn::default());
        self.show(Moment { time, is_on, aspect }, &mut |scene, shot| {
            renderer.draw(scene, shot, output).map(|counts| drawn = counts)
        })?;
        Ok(drawn)
    }
}
