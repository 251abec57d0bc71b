//! The error of every command.

/// Why a command failed.
pub enum Failure {
    Build(drift_shaders::Error),
    Other(String),
}

impl From<drift_shaders::Error> for Failure {
    fn from(error: drift_shaders::Error) -> Self {
        Self::Build(error)
    }
}

impl From<drift_types::table::TableError> for Failure {
    fn from(error: drift_types::table::TableError) -> Self {
        Self::Other(error.to_string())
    }
}
