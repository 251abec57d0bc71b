//! Whether the record of a typed buffer has the layout of its binding.

mod forms;
mod text;

pub(crate) use forms::Expected;
#[cfg(feature = "testing")]
pub(crate) use text::misfit as misfit_in_text;
