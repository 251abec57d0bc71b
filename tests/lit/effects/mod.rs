//! Glass, overlays, crossfades, hair, skin and eyes.

mod bad_data;
mod crossfade;
mod eye;
mod glass;
mod hair;
mod manual;
mod overlay;
mod skin;
mod variants;
