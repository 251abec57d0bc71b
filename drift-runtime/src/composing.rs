//! Composes the keys of on-demand shaders, where the cargo feature allows it.

use crate::error::Error;
use drift_types::table::{Key, Shader, Table};

/// The composer of one table, which reads its modules when the first key is asked for.
#[derive(Default)]
pub(crate) struct Composing {
    #[cfg(feature = "on-demand")]
    composer: std::sync::OnceLock<drift_compose::demand::TableComposer>,
}

/// Refuses a key that is not prebuilt, in a program that cannot compose it.
pub(crate) fn require_composer(shader: &Shader, key: Key) -> Result<(), Error> {
    match cfg!(feature = "on-demand") {
        true => Ok(()),
        false => Err(Error::NotPrebuilt {
            shader: shader.name.clone(),
            key: shader.features.describe(key),
        }),
    }
}

impl Composing {
    /// A table with only `key`'s variant or stand-in, or why that does not compile.
    #[cfg(feature = "on-demand")]
    pub fn compose(
        &self,
        (table, shader): (&Table, &Shader),
        key: Key,
        is_stand_in: bool,
    ) -> Result<Table, String> {
        let composer =
            self.composer.get_or_init(|| drift_compose::demand::TableComposer::new(&table.sources));
        composer.program((table, shader), key, is_stand_in)
    }

    #[cfg(not(feature = "on-demand"))]
    pub fn compose(
        &self,
        (_, shader): (&Table, &Shader),
        key: Key,
        _: bool,
    ) -> Result<Table, String> {
        require_composer(shader, key).map(|()| Table::default()).map_err(|error| error.to_string())
    }
}
