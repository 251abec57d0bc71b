//! `drift init`: makes a small crate that draws, or adds drift to an existing one.

mod cargo_toml;

pub use cargo_toml::Origin;

use crate::terminal::Failure;
use drift_shaders::{Build, tool};
use std::path::{Path, PathBuf};

macro_rules! template {
    ($path:literal) => {
        ($path, include_str!(concat!("template/", $path)))
    };
}

const MANIFEST: (&str, &str) = template!("drift.toml");
const SKY: (&str, &str) = template!("shaders/sky.wgsl");
const NOISE: (&str, &str) = template!("shaders/noise.wgsl");
const TEST: (&str, &str) = template!("tests/shaders.rs");
const PROGRAM: &[(&str, &str)] = &[
    template!("build.rs"),
    template!("src/main.rs"),
    template!("src/picture.rs"),
    template!("src/gpu/mod.rs"),
];

const PLAIN_BUILD: &str = "drift_shaders::Build::new().run()";
const INCLUDE: &str = "mod shaders { drift_runtime::include_shaders!(); }";

/// Sets `dir` up, and returns an account of what was done and what is left to do.
pub fn init(dir: &Path, origin: &Origin) -> Result<String, Failure> {
    let mut site = Site { dir, account: String::new() };
    let has = |path: &str| dir.join(path).symlink_metadata().is_ok();
    let is_taken = |files: &[(&str, &str)]| files.iter().any(|(path, _)| has(path));
    let has_shaders = is_taken(&[MANIFEST, SKY, NOISE]);
    let is_new = !(has_shaders
        || is_taken(PROGRAM)
        || has("src/lib.rs")
        || has("shaders/records.wgsl")
        || has("Cargo.toml"));

    // This is the step that can refuse, so nothing is written before it.
    let cargo_toml = cargo_toml::update(dir, origin, is_new)?;
    if let Some(text) = &cargo_toml.text {
        site.account +=
            if has("Cargo.toml") { "updated Cargo.toml\n" } else { "created Cargo.toml\n" };
        tool::write_file(&dir.join("Cargo.toml"), text)?;
    }
    let build = Build::new().manifest(dir);
    if is_new {
        PROGRAM
            .iter()
            .chain(&[MANIFEST, SKY, NOISE])
            .try_for_each(|&(path, text)| site.add(path, text))?;
        build.clone().record::<crate::gpu::Sky>().write_records()?;
        site.account += "created shaders/records.wgsl\n";
        site.add(".gitignore", "/target\n/sky.png\n*.snap.new\n")?;
    } else {
        site.add_shaders(!has_shaders)?;
        site.add_build_script(cargo_toml.build_script.as_deref())?;
    }

    site.add(TEST.0, TEST.1)?;
    // Shaders of the user's own may not build yet. Their first test run then writes the snapshots.
    if !has("snapshots/shaders")
        && let Ok(output) = build.compile()
    {
        for (name, text) in drift_shaders::snapshot::render(&output, &[])? {
            let header = format!("---\nsource: {}\n---\n", TEST.0);
            site.add(&format!("snapshots/shaders/{name}.snap"), &(header + &text))?;
        }
    }
    site.account.extend(cargo_toml.advice);
    site.account += &match is_new {
        true => format!(
            "\nIn {}, `cargo run` draws sky.png, and `cargo test` checks the snapshots.\n",
            dir.display()
        ),
        false => format!("\nTo use the shaders, add this to your crate: {INCLUDE}\n"),
    };
    Ok(site.account)
}

struct Site<'a> {
    dir: &'a Path,
    account: String,
}

impl Site<'_> {
    fn path(&self, path: &str) -> PathBuf {
        self.dir.join(path)
    }

    /// Writes a file, unless there is one.
    fn add(&mut self, path: &str, text: &str) -> Result<(), Failure> {
        let is_missing = self.path(path).symlink_metadata().is_err();
        if is_missing {
            tool::write_file(&self.path(path), text)?;
        }
        self.account += &format!("{} {path}\n", if is_missing { "created" } else { "kept" });
        Ok(())
    }

    /// The crate has no module for the starter's record, so its struct is written in WGSL.
    fn add_shaders(&mut self, with_starter: bool) -> Result<(), Failure> {
        let is_kept = |section: &&str| {
            !section.contains("[records]") && (with_starter || !section.contains("[shaders."))
        };
        self.add(
            MANIFEST.0,
            &String::from_iter(MANIFEST.1.split_inclusive("\n\n").filter(is_kept)),
        )?;
        if with_starter {
            let own_struct = "\nstruct Sky {\n    haze: f32,\n    color: vec3f,\n}";
            self.add(SKY.0, &SKY.1.replace("#import records::Sky", own_struct))?;
            self.add(NOISE.0, NOISE.1)?;
        }
        Ok(())
    }

    fn add_build_script(&mut self, path: Option<&str>) -> Result<(), Failure> {
        let Some(path) = path else {
            self.account +=
                "to do: remove `build = false`, or check in what `drift build` writes\n";
            return Ok(());
        };
        let about = PROGRAM[0].1.lines().next().unwrap_or_default();
        self.add(
            path,
            &format!("{about}\n\nfn main() -> std::process::ExitCode {{\n    {PLAIN_BUILD}\n}}\n"),
        )?;
        if !std::fs::read_to_string(self.path(path))
            .is_ok_and(|text| text.contains("drift_shaders"))
        {
            self.account += &format!(
                "to do: end `main` in {path} with `{PLAIN_BUILD}`, which gives an `ExitCode`\n"
            );
        }
        Ok(())
    }
}
