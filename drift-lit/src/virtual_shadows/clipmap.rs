//! Where the pages lie. Each is anchored to the world; each level shows a window of them around
//! the camera.

use crate::records::{Mover, ShadowVirtual, ShadowVirtualLevel};
use crate::shadow_settings::VirtualShadowSettings;
use drift_types::glam::{IVec2, Mat3, Mat4, UVec2, Vec2, Vec3, Vec3Swizzles};

/// A square of light space. Level 0 is the finest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Page {
    pub level: u32,
    pub at: IVec2,
}

/// A rectangle across the light's direction, in metres.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}

/// The map's place in one frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clipmap {
    pub settings: VirtualShadowSettings,
    /// From the world to light space, where light travels down -z.
    pub rotation: Mat3,
    /// The middle of the depth range, in metres along the light.
    pub depth_center: f32,
    /// The camera in light space.
    camera: Vec2,
}

impl Clipmap {
    /// `to_light` is a unit vector. The depth range stays as it was `before` if it can.
    pub fn new(
        settings: VirtualShadowSettings,
        camera: Vec3,
        to_light: Vec3,
        before: Option<&Self>,
    ) -> Self {
        let (x, y) = to_light.any_orthonormal_pair();
        let rotation = Mat3::from_cols(x, y, to_light).transpose();
        let camera = rotation * camera;
        let (depth, quarter) = (-camera.z, settings.depth_extent / 4.0);
        let kept = before.map(|before| before.depth_center);
        let kept = kept.filter(|center| (depth - center).abs() <= quarter);
        let depth_center = kept.unwrap_or((depth / quarter).round() * quarter);
        Self { settings, rotation, depth_center, camera: camera.xy() }
    }

    pub fn near(&self) -> f32 {
        self.depth_center - self.settings.depth_extent
    }

    fn texel_size(&self, level: u32) -> f32 {
        self.settings.first_texel_size * (1u32 << level) as f32
    }

    fn page_span(&self, level: u32) -> f32 {
        self.texel_size(level) * self.settings.page_size as f32
    }

    /// The corner between pages that is nearest the camera.
    fn middle(&self, level: u32) -> IVec2 {
        // An `f32` cannot tell one page from the next long before this.
        const FARTHEST: Vec2 = Vec2::splat((1 << 30) as f32);
        (self.camera / self.page_span(level)).round().clamp(-FARTHEST, FARTHEST).as_ivec2()
    }

    /// The first page of a level's window.
    fn origin(&self, level: u32) -> IVec2 {
        self.middle(level) - (self.settings.pages_per_level / 2) as i32
    }

    /// The page's row in the page table, if its level's window shows it.
    pub fn row_of(&self, page: Page) -> Option<usize> {
        let side = self.settings.pages_per_level;
        let cell = page.at.wrapping_sub(self.origin(page.level)).as_uvec2();
        let row = || ((page.level * side + cell.y) * side + cell.x) as usize;
        (cell.max_element() < side).then(row)
    }

    /// The inverse of [`Self::row_of`].
    pub fn page_at(&self, row: u32) -> Page {
        let side = self.settings.pages_per_level;
        let level = row / (side * side);
        let cell = IVec2::new((row % side) as i32, (row / side % side) as i32);
        Page { level, at: self.origin(level) + cell }
    }

    /// The coarser pages that cover `page`, finest first.
    pub fn ancestors(&self, page: Page) -> impl Iterator<Item = Page> + use<> {
        let levels = page.level + 1..self.settings.level_count;
        levels.map(move |level| Page { level, at: page.at >> (level - page.level) })
    }

    /// The four coarsest pages around the camera.
    pub fn roots(&self) -> [Page; 4] {
        let level = self.settings.level_count - 1;
        let steps = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];
        steps.map(|step| Page { level, at: self.middle(level) - step })
    }

    /// The square of the distance from the camera to the page's middle, in pages.
    pub fn remoteness(&self, page: Page) -> f32 {
        (page.at.as_vec2() + 0.5).distance_squared(self.camera / self.page_span(page.level))
    }

    /// What the page's slot shows: the page and its border.
    pub fn rect(&self, page: Page) -> Rect {
        let span = self.page_span(page.level);
        let border = self.settings.border as f32 * self.texel_size(page.level);
        let corner = page.at.as_vec2() * span;
        Rect { min: corner - border, max: corner + span + border }
    }

    /// Where a mover's shadow has been since the last frame.
    pub fn sweep(&self, mover: &Mover) -> Rect {
        let (from, to) = ((self.rotation * mover.before).xy(), (self.rotation * mover.after).xy());
        Rect { min: from.min(to) - mover.radius, max: from.max(to) + mover.radius }
    }

    pub fn record(&self, camera_position: Vec3, pixel_angle: f32) -> ShadowVirtual {
        let settings = &self.settings;
        ShadowVirtual {
            view: Mat4::from_mat3(self.rotation),
            camera_position,
            pixel_angle,
            near: self.near(),
            far: self.depth_center + settings.depth_extent,
            first_texel_size: settings.first_texel_size,
            lod_bias: settings.lod_bias,
            first_level: 0,
            level_count: settings.level_count,
            pages_per_level: settings.pages_per_level,
            page_size: settings.page_size,
            border: settings.border,
            pool_origin: UVec2::ZERO,
            slots_per_axis: settings.slots_per_axis,
            first_page: 0,
            page_count: settings.page_count(),
            first_slot: 0,
            slot_count: settings.slot_count(),
        }
    }

    pub fn level_record(&self, level: u32) -> ShadowVirtualLevel {
        ShadowVirtualLevel {
            origin: self.origin(level),
            texel_size: self.texel_size(level),
            first_page: level * self.settings.pages_per_level.pow(2),
        }
    }

    /// From the world to the clip space of the page's slot.
    pub fn view_projection(&self, page: Page) -> Mat4 {
        let span = self.page_span(page.level);
        let middle = (page.at.as_vec2() + 0.5) * span;
        let half = self.settings.slot_size() as f32 * self.texel_size(page.level) / 2.0;
        let scale = Vec3::new(1.0 / half, 1.0 / half, -0.5 / self.settings.depth_extent);
        Mat4::from_scale(scale)
            * Mat4::from_translation((-middle).extend(self.near()))
            * Mat4::from_mat3(self.rotation)
    }
}
