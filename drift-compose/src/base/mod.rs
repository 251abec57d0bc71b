//! What every stage shares: places in files, names, ids, faults and limits.

mod fault;
mod fault_kind;
mod ids;
pub mod limits;
mod memo;
mod name;
mod span;

pub use fault::{Fault, Offer};
pub use fault_kind::{FaultKind, Irreplaceable};
pub(crate) use ids::Ids;
pub use ids::{ComposedId, DeclarationId, LinkedId, SelectionId};
pub use memo::{Digest, Memo, digest, lock};
pub use name::{Name, NameMap, NameSet};
pub(crate) use name::{NameIndex, closest};
pub use span::{FileId, Span};
