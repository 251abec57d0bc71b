//! A picture on the host, with captions.

use std::path::Path;

pub type Rgb = [u8; 3];

/// Each character, and its seven rows of five pixels.
const FONT: [(char, [u8; 7]); 38] = [
    ('A', [14, 17, 17, 31, 17, 17, 17]),
    ('B', [30, 17, 17, 30, 17, 17, 30]),
    ('C', [14, 17, 16, 16, 16, 17, 14]),
    ('D', [30, 17, 17, 17, 17, 17, 30]),
    ('E', [31, 16, 16, 30, 16, 16, 31]),
    ('F', [31, 16, 16, 30, 16, 16, 16]),
    ('G', [14, 17, 16, 19, 17, 17, 14]),
    ('H', [17, 17, 17, 31, 17, 17, 17]),
    ('I', [14, 4, 4, 4, 4, 4, 14]),
    ('J', [1, 1, 1, 1, 1, 17, 14]),
    ('K', [17, 18, 20, 24, 20, 18, 17]),
    ('L', [16, 16, 16, 16, 16, 16, 31]),
    ('M', [17, 27, 21, 21, 17, 17, 17]),
    ('N', [17, 25, 25, 21, 19, 19, 17]),
    ('O', [14, 17, 17, 17, 17, 17, 14]),
    ('P', [30, 17, 17, 30, 16, 16, 16]),
    ('Q', [14, 17, 17, 17, 21, 18, 13]),
    ('R', [30, 17, 17, 30, 20, 18, 17]),
    ('S', [15, 16, 16, 14, 1, 1, 30]),
    ('T', [31, 4, 4, 4, 4, 4, 4]),
    ('U', [17, 17, 17, 17, 17, 17, 14]),
    ('V', [17, 17, 17, 17, 10, 10, 4]),
    ('W', [17, 17, 17, 21, 21, 27, 17]),
    ('X', [17, 17, 10, 4, 10, 17, 17]),
    ('Y', [17, 17, 10, 4, 4, 4, 4]),
    ('Z', [31, 1, 2, 4, 8, 16, 31]),
    ('0', [14, 17, 19, 21, 25, 17, 14]),
    ('1', [4, 12, 4, 4, 4, 4, 14]),
    ('2', [14, 17, 1, 2, 4, 8, 31]),
    ('3', [30, 1, 1, 14, 1, 1, 30]),
    ('4', [2, 6, 10, 18, 31, 2, 2]),
    ('5', [31, 16, 30, 1, 1, 17, 14]),
    ('6', [6, 8, 16, 30, 17, 17, 14]),
    ('7', [31, 1, 2, 4, 8, 8, 8]),
    ('8', [14, 17, 17, 14, 17, 17, 14]),
    ('9', [14, 17, 17, 15, 1, 2, 12]),
    ('_', [0, 0, 0, 0, 0, 0, 31]),
    ('=', [0, 0, 31, 0, 31, 0, 0]),
];
const FONT_SCALE: u32 = 2;
/// The pixels from one character to the next.
pub const CHARACTER_WIDTH: u32 = 6 * FONT_SCALE;

pub struct Canvas {
    pub size: [u32; 2],
    pub pixels: Vec<Rgb>,
}

impl Canvas {
    pub fn new(size: [u32; 2], color: Rgb) -> Self {
        Self { size, pixels: vec![color; (size[0] * size[1]) as usize] }
    }

    pub fn pixel(&self, x: u32, y: u32) -> Rgb {
        self.pixels[(y * self.size[0] + x) as usize]
    }

    pub fn fill(
        &mut self,
        [left, top]: [u32; 2],
        [width, height]: [u32; 2],
        color: impl Fn(u32, u32) -> Rgb,
    ) {
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            self.pixels[((top + y) * self.size[0] + left + x) as usize] = color(x, y);
        }
    }

    pub fn write(&mut self, [left, top]: [u32; 2], text: &str, color: Rgb) {
        for (index, character) in (0..).zip(text.chars()) {
            let Some((_, rows)) = FONT.iter().find(|(known, _)| *known == character) else {
                continue;
            };
            for (x, y) in (0..7).flat_map(|y| (0..5).map(move |x| (x, y))) {
                if rows[y as usize] & 16 >> x != 0 {
                    let corner =
                        [left + index * CHARACTER_WIDTH + x * FONT_SCALE, top + y * FONT_SCALE];
                    self.fill(corner, [FONT_SCALE; 2], |_, _| color);
                }
            }
        }
    }

    pub fn save(&self, path: &Path) -> Result<(), png::EncodingError> {
        let file = std::io::BufWriter::new(std::fs::File::create(path)?);
        let mut encoder = png::Encoder::new(file, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::High);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()
    }
}
