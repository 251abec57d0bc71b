//! The legend and the graph, drawn on the host.

use crate::canvas::{CHARACTER_WIDTH, Canvas, Rgb};
use crate::controls::Controls;
use std::collections::VecDeque;
use std::time::Duration;

const SIZE: [u32; 2] = [456, 272];
const MARGIN: u32 = 8;
const LINE: u32 = 18;
const LEGEND_ROWS: u32 = 7;
const GRAPH: [u32; 2] = [SIZE[0] - 2 * MARGIN, 64];
const BAR_WIDTH: u32 = 2;
/// The graph is at least this tall, so that a steady 60 Hz looks low.
const LEAST_SCALE: Duration = Duration::from_millis(50);

const PAPER: Rgb = [20, 22, 28];
const INK: Rgb = [235, 228, 214];
const FAINT: Rgb = [96, 102, 116];
const EXACT: Rgb = [90, 200, 120];
const SUBSTITUTED: Rgb = [90, 160, 255];
const SKIPPED: Rgb = [240, 90, 80];

/// One frame.
pub struct Sample {
    pub time: Duration,
    pub substituted: bool,
    pub skipped: bool,
}

#[derive(Default)]
pub struct Overlay(VecDeque<Sample>);

impl Overlay {
    pub fn record(&mut self, sample: Sample) {
        self.0.push_front(sample);
        self.0.truncate((GRAPH[0] / BAR_WIDTH) as usize);
    }

    pub fn draw(&self, controls: &Controls, status: &str) -> Canvas {
        let mut canvas = Canvas::new(SIZE, PAPER);
        let mut write = |column: u32, row: u32, text: &str, color| {
            let room = (GRAPH[0] / CHARACTER_WIDTH - column) as usize;
            let corner = [MARGIN + column * CHARACTER_WIDTH, MARGIN + row * LINE];
            canvas.write(corner, &format!("{text:.room$}").to_uppercase(), color);
        };
        for (index, (key, name, is_on)) in (0..).zip(controls.legend()) {
            let color = if is_on { INK } else { FAINT };
            write(index / LEGEND_ROWS * 19, index % LEGEND_ROWS, &format!("{key} {name}"), color);
        }
        let worst = self.0.iter().map(|sample| sample.time).max().unwrap_or_default();
        let last = self.0.front().map_or(0, |sample| sample.time.as_millis());
        write(0, LEGEND_ROWS, status, INK);
        write(0, LEGEND_ROWS + 1, &format!("FRAME {last} MS  WORST {} MS", worst.as_millis()), INK);
        for (column, text, color) in
            [(0, "VARIANT", EXACT), (9, "STAND IN", SUBSTITUTED), (19, "SKIPPED", SKIPPED)]
        {
            write(column, LEGEND_ROWS + 2, text, color);
        }

        for (age, sample) in (1..).zip(&self.0) {
            let height = (sample.time.div_duration_f32(worst.max(LEAST_SCALE)) * GRAPH[1] as f32)
                .ceil() as u32;
            let color = match sample {
                Sample { skipped: true, .. } => SKIPPED,
                Sample { substituted: true, .. } => SUBSTITUTED,
                _ => EXACT,
            };
            let corner = [MARGIN + GRAPH[0] - age * BAR_WIDTH, SIZE[1] - MARGIN - height];
            canvas.fill(corner, [BAR_WIDTH, height], |_, _| color);
        }
        canvas
    }
}
