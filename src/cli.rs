//! The commands and flags.

use clap::{Args, Parser, Subcommand, ValueEnum};
use std::path::PathBuf;

/// Builds and checks every variant of a WGSL shader.
#[derive(Parser)]
#[command(name = "drift", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args, Clone)]
pub struct Options {
    /// Start cold, and keep nothing for the next run
    #[arg(long, global = true)]
    pub no_cache: bool,
    /// How errors and warnings are written to stderr
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human")]
    pub message_format: MessageFormat,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum MessageFormat {
    /// With the source lines
    Human,
    /// One JSON object a line
    Json,
}

#[derive(Subcommand)]
pub enum Command {
    /// Build and validate every variant
    Check {
        /// The folder that holds drift.toml
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// Keep running, and check again whenever a file is saved
        #[arg(long)]
        watch: bool,
    },
    /// Print one variant's WGSL
    Expand {
        /// The folder that holds drift.toml
        dir: PathBuf,
        /// The shader's name in the manifest
        shader: String,
        /// Give a feature a value; features that are not set take their default
        #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
        set: Vec<(String, String)>,
        /// Keep only this entry point, and what it reaches
        #[arg(long, value_name = "NAME")]
        entry: Option<String>,
        /// Keep only the entry points of this stage
        #[arg(long)]
        stage: Option<Stage>,
        /// Print the variant's stand-in, which reads its dynamic features at run time
        #[arg(long)]
        stand_in: bool,
    },
    /// Say where a place in one variant's WGSL was written
    Locate {
        /// The folder that holds drift.toml
        dir: PathBuf,
        /// The shader's name in the manifest
        shader: String,
        /// The place that wgpu or a browser gave
        #[arg(value_name = "LINE[:COLUMN]", value_parser = place)]
        place: (u32, u32),
        /// Give a feature a value; features that are not set take their default
        #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
        set: Vec<(String, String)>,
        /// The stage whose text is meant, for a shader that has a `vertex` file
        #[arg(long)]
        stage: Option<Stage>,
        /// The place is in the variant's stand-in
        #[arg(long)]
        stand_in: bool,
    },
    /// Write the table and its Rust, ready to embed with no build script
    Build {
        /// The folder that holds drift.toml
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// The folder for shaders.drift and shaders.rs
        #[arg(long)]
        out: PathBuf,
    },
    /// Show what each feature costs, and how near each limit the worst variant is
    Stats {
        /// The folder that holds drift.toml
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// Print the counts as one line of JSON
        #[arg(long)]
        json: bool,
    },
    /// Make a small crate that draws, or add what an existing crate lacks
    Init {
        /// The crate's folder
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// Depend on drift's crates in this repository
        #[arg(long, value_name = "URL", conflicts_with = "path")]
        git: Option<String>,
        /// Depend on drift's crates in this checkout
        #[arg(long, value_name = "DIR")]
        path: Option<PathBuf>,
        /// The version of wgpu, or `none`. By default, that of the crate's graph, or else 31
        #[arg(long, value_name = "VERSION")]
        wgpu: Option<crate::init::Wgpu>,
    },
    /// Write a drift.toml for a tree of shaders that has none
    Adopt {
        /// The folder that holds the shaders
        #[arg(default_value = ".")]
        dir: PathBuf,
    },
    /// Serve an editor, with the Language Server Protocol on stdin and stdout
    Lsp {
        /// Changes nothing. Some editors always pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Stage {
    Vertex,
    Fragment,
    Compute,
}

impl From<Stage> for drift_types::reflect::Stage {
    fn from(stage: Stage) -> Self {
        match stage {
            Stage::Vertex => Self::Vertex,
            Stage::Fragment => Self::Fragment,
            Stage::Compute => Self::Compute,
        }
    }
}

fn setting(text: &str) -> Result<(String, String), String> {
    match text.split_once('=') {
        Some((name, value)) if !name.is_empty() && !value.is_empty() => {
            Ok((name.into(), value.into()))
        }
        _ => Err("expected NAME=VALUE, such as SHADOWS=MAP or INSTANCED=true".into()),
    }
}

/// A browser writes a place as `:12:5`, and wgpu as `wgsl:12:5`.
fn place(text: &str) -> Result<(u32, u32), String> {
    let numbers = text.trim_start_matches("wgsl").trim_matches(':');
    let (line, column) = numbers.split_once(':').unwrap_or((numbers, "1"));
    let place = line.parse().ok().zip(column.parse().ok());
    place.ok_or_else(|| "expected LINE or LINE:COLUMN, such as 12:5".into())
}
