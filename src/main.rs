//! The `drift` command.

mod cli;
mod failure;
// The starter crate's record, under the path that it has there, so that `init` can write its WGSL.
#[path = "init/template/src/gpu/mod.rs"]
mod gpu;
mod init;
mod lsp;
mod stats;
mod terminal;

use clap::{CommandFactory, Parser};
use cli::{Cli, Command};
use drift_shaders::tool::Expand;
use failure::Failure;
use init::Origin;
use std::path::Path;
use std::process::ExitCode;
use terminal::Terminal;

fn main() -> ExitCode {
    let Cli { command, options } = Cli::parse();
    drift_shaders::tool::silence_guarded_panics();
    let terminal = Terminal::new(&options);
    match run(command, &terminal) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            terminal.fail(&failure);
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command, terminal: &Terminal) -> Result<(), Failure> {
    match command {
        Command::Check { dir, watch: true } => watch(&dir, terminal),
        Command::Check { dir, watch: false } => {
            let output = terminal.compile(&dir)?;
            terminal.result(&format!("{}\n", stats::summary(&output)?))
        }
        Command::Expand { dir, shader, set, entry, stage, stand_in } => {
            let request = Expand { shader, set, entry, stage: stage.map(Into::into), stand_in };
            let expanded = request.run(&terminal.build(&dir))?;
            expanded.notes.iter().for_each(|note| terminal.note(note));
            terminal.result(&expanded.wgsl)
        }
        Command::Locate { dir, shader, place: (line, column), set, stage, stand_in } => {
            let text = Expand { shader, set, entry: None, stage: stage.map(Into::into), stand_in };
            terminal.result(&text.locate(&terminal.build(&dir), line, column)?)
        }
        Command::Build { dir, out } => {
            let output = terminal.compile(&dir)?;
            output.write(&out)?;
            let (summary, bytes) = (stats::summary(&output)?, output.table_bytes().len());
            terminal.result(&format!(
                "{summary}; wrote {bytes} bytes and their Rust to {}\n",
                out.display()
            ))
        }
        Command::Stats { dir, json } => {
            let output = terminal.compile(&dir)?;
            terminal.result(&if json { stats::json(&output) } else { stats::for_people(&output) }?)
        }
        Command::Init { dir, git, path, wgpu } => {
            let origin = git.map(Origin::Git).or(path.map(Origin::Path));
            terminal.result(&init::init(&dir, &origin.unwrap_or(Origin::Registry), wgpu)?)
        }
        Command::Adopt { dir } => {
            let adopted = drift_shaders::adopt::adopt(&terminal.build_with_log(&dir))?;
            terminal.result(&adopted.to_string())?;
            adopted.failure().map_or(Ok(()), |cause| Err(Failure::Other(cause)))
        }
        Command::Lsp { .. } => lsp::serve(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "drift", &mut script);
            terminal.result(&String::from_utf8_lossy(&script))
        }
    }
}

/// Reports each build until the process is interrupted.
fn watch(dir: &Path, terminal: &Terminal) -> Result<(), Failure> {
    let (sender, builds) = std::sync::mpsc::channel();
    let _watcher = terminal.build(dir).watch(move |built| _ = sender.send(built))?;
    for built in builds {
        match built {
            Ok(output) => {
                terminal.diagnostics(output.warnings());
                terminal.result(&format!("{}\n", stats::summary(&output)?))?;
            }
            Err(error) => terminal.fail(&error.into()),
        }
        terminal.note("watching for changes");
    }
    Err(Failure::Other("the watcher has stopped".into()))
}
