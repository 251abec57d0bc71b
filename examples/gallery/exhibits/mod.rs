//! A small scene for each of drift-lit's effects and characters. They use no file and no thread, so the
//! gallery, the window, the web page and a benchmark all show them.

#![allow(dead_code, reason = "each program that includes this module uses a part of it")]

mod characters;
mod cloth;
mod coats;
mod device_particles;
mod glass;
mod occlusion;
mod pair;
mod particles;
mod room;

use drift_lit::scene::{Drawn, Renderer, Scene, Shot};
use drift_lit::{Context, Error};
use drift_runtime::{Warmup, wgpu};

/// Each exhibit's title, and how to make it.
pub const EXHIBITS: &[(&str, Make)] = &[
    ("PARTICLES", particles::make),
    ("DEVICE PARTICLES", device_particles::make),
    ("GLASS", glass::balls),
    ("GLASS_SHADOWS", glass::window),
    ("OVERLAY", coats::overlay),
    ("CROSSFADE", coats::crossfade),
    ("VOLUME OCCLUSION", occlusion::make),
    ("HAIR", characters::hair),
    ("SKIN", characters::wrapped_skin),
    ("SKIN BLUR", characters::blurred_skin),
    ("EYE", characters::eye),
    ("CLOTH", cloth::make),
];

/// The time at which each looks its best.
pub const POSED: f32 = 2.0;

pub type Make = fn(&Context) -> Result<Box<dyn Exhibit>, Error>;

/// The exhibit that has this title, in any case.
pub fn find(title: &str) -> Result<(&'static str, Make), String> {
    EXHIBITS.iter().copied().find(|(known, _)| known.eq_ignore_ascii_case(title)).ok_or_else(|| {
        let titles = Vec::from_iter(EXHIBITS.iter().map(|&(title, _)| title)).join(", ");
        format!("`{title}` is none of the exhibits: {titles}")
    })
}

/// What is asked of an exhibit in one frame.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    /// In seconds.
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

/// An exhibit, with a renderer of its own.
pub struct Booth {
    pub title: &'static str,
    context: Context,
    exhibit: Box<dyn Exhibit>,
    renderer: Renderer,
}

impl Booth {
    /// For one of [`EXHIBITS`], to be drawn to textures of `format`.
    pub fn new(
        context: &Context,
        (title, make): (&'static str, Make),
        format: wgpu::TextureFormat,
    ) -> Result<Self, Error> {
        let (exhibit, renderer) = (make(context)?, Renderer::new(context, [1, 1], format)?);
        Ok(Self { title, context: context.clone(), exhibit, renderer })
    }

    /// Queues the stand-ins that it needs, both off and on.
    pub fn warm(&mut self) -> Result<Warmup, Error> {
        for is_on in [false, true] {
            let moment = Moment { time: 0.0, is_on, aspect: 1.0 };
            self.exhibit
                .show(moment, &mut |scene, shot| self.renderer.warm(scene, shot).map(drop))?;
        }
        Ok(self.context.compiler().ready())
    }

    /// Plays the seconds before [`POSED`], and draws nothing.
    pub fn pose(&mut self, is_on: bool) -> Result<(), Error> {
        let times = (0..).map(|tenths| tenths as f32 / 10.0).take_while(|&time| time < POSED);
        let mut moments = times.map(|time| Moment { time, is_on, aspect: 1.0 });
        moments.try_for_each(|moment| self.exhibit.show(moment, &mut |_, _| Ok(())))
    }

    /// Draws and submits a frame.
    pub fn draw(
        &mut self,
        time: f32,
        is_on: bool,
        output: &wgpu::TextureView,
    ) -> Result<Drawn, Error> {
        let size = [output.texture().width(), output.texture().height()];
        self.renderer.resize(size)?;
        let (aspect, mut drawn) = (size[0] as f32 / size[1] as f32, Drawn::default());
        self.exhibit.show(Moment { time, is_on, aspect }, &mut |scene, shot| {
            self.renderer.draw(scene, shot, output).map(|counts| drawn = counts)
        })?;
        Ok(drawn)
    }
}
