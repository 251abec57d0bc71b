//! What an editor asks about a place in a file.

mod complete;
mod complete_manifest;
mod cursor;
mod fixes;
mod hover;
mod layout;
mod navigate;
mod outline;
mod rename;
mod signature;
mod suggestion;
mod variants;

pub use cursor::Cursor;
pub use fixes::Fix;
pub use hover::{Hover, Paragraph};
pub use outline::Heading;
pub use signature::{Call, Signature};
pub use suggestion::{Kind, Suggestion};
pub use variants::ShaderChoices;
