//! What the command shows: results on stdout; errors, warnings and progress on stderr.

use crate::cli::{MessageFormat, Options};
use crate::failure::Failure;
use drift_shaders::{Build, Diagnostic, Output};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Terminal {
    options: Options,
    /// It draws nothing unless stderr is a terminal.
    bar: ProgressBar,
}

fn cache_dir() -> Option<PathBuf> {
    let chosen = std::env::var_os("DRIFT_CACHE_DIR").filter(|dir| !dir.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("drift")))
}

impl Terminal {
    pub fn new(options: &Options) -> Self {
        let bar = match options.message_format {
            MessageFormat::Human => ProgressBar::no_length(),
            MessageFormat::Json => ProgressBar::hidden(),
        };
        let style = ProgressStyle::with_template("{msg:>24.cyan.bold} [{bar:30}] {pos}/{len}");
        bar.set_style(style.expect("the template is valid").progress_chars("=> "));
        Self { options: options.clone(), bar }
    }

    pub fn build(&self, dir: &Path) -> Build {
        let mut build = Build::new().manifest(dir);
        if let Some(cache) = cache_dir().filter(|_| !self.options.no_cache) {
            build = build.cache_dir(cache);
        }
        if self.bar.is_hidden() {
            return build;
        }
        let bar = self.bar.clone();
        drift_shaders::tool::with_progress(build, move |step, done, total| {
            if done == 1 {
                bar.reset();
                bar.set_length(total as u64);
                bar.set_message(step.to_owned());
            }
            bar.set_position(done as u64);
        })
    }

    /// A build that takes minutes. Where there is no bar, it notes each tenth of a step.
    pub fn build_with_log(&self, dir: &Path) -> Build {
        let (build, terminal) = (self.build(dir), self.clone());
        if !self.bar.is_hidden() {
            return build;
        }
        drift_shaders::tool::with_progress(build, move |step, done, total| {
            if done * 10 / total > (done - 1) * 10 / total {
                terminal.note(&format!("{step}: {done} of {total}"));
            }
        })
    }

    /// Builds everything, and shows the warnings.
    pub fn compile(&self, dir: &Path) -> Result<Output, Failure> {
        let output = self.build(dir).compile()?;
        self.diagnostics(output.warnings());
        Ok(output)
    }

    pub fn diagnostics(&self, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics {
            self.say(&match self.options.message_format {
                MessageFormat::Human => diagnostic.to_ansi() + "\n",
                MessageFormat::Json => diagnostic.to_json(),
            });
        }
    }

    pub fn note(&self, message: &str) {
        self.message("note", message);
    }

    pub fn fail(&self, failure: &Failure) {
        match failure {
            Failure::Other(message) => self.message("error", message),
            Failure::Build(error) => {
                self.diagnostics(error.diagnostics());
                let count = error.diagnostics().len();
                if count > 1 && self.options.message_format == MessageFormat::Human {
                    self.say(&format!("{count} errors"));
                }
            }
        }
    }

    /// A reader that has stopped reading, as `head` does, is no failure.
    pub fn result(&self, text: &str) -> Result<(), Failure> {
        self.bar.finish_and_clear();
        let mut stdout = std::io::stdout().lock();
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                Err(Failure::Other(format!("cannot write to stdout: {cause}")))
            }
            _ => Ok(()),
        }
    }

    fn message(&self, level: &str, message: &str) {
        let rendered = format!("{level}: {message}");
        self.say(&match self.options.message_format {
            MessageFormat::Human => rendered,
            MessageFormat::Json => {
                serde_json::json!({ "level": level, "message": message, "rendered": rendered })
                    .to_string()
            }
        });
    }

    /// With stderr closed there is nowhere left to complain.
    fn say(&self, line: &str) {
        self.bar.finish_and_clear();
        _ = writeln!(anstream::stderr().lock(), "{line}");
    }
}
