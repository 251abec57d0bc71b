//! `drift init`: makes a small crate that draws, or adds drift to an existing one.

mod cargo_toml;
mod dependencies;
mod origin;
mod package;
mod site;
mod workspace;

pub use origin::Origin;

use crate::terminal::Failure;
use cargo_toml::CargoToml;
use dependencies::refusal;
use drift_shaders::Build;
use site::Site;
use std::path::Path;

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

const RECORDS: &str = "shaders/records.wgsl";

const PLAIN_BUILD: &str = "drift_shaders::Build::new().run()";
const INCLUDE: &str = "mod shaders { drift_runtime::include_shaders!(); }";

/// Sets `dir` up, and returns an account of what was done and what is left to do. After an error,
/// the folder is as it was.
pub fn init(dir: &Path, origin: &Origin) -> Result<String, Failure> {
    let mut site = Site::new(dir);
    match set_up(&mut site, origin) {
        Ok(next_step) => Ok(format!("{}\n{next_step}\n", site.report())),
        Err(failure) => {
            site.undo();
            Err(failure)
        }
    }
}

/// Returns what the user does next.
fn set_up(site: &mut Site<'_>, origin: &Origin) -> Result<String, Failure> {
    let is_taken = |files: &[(&str, &str)]| files.iter().any(|(path, _)| site.has(path));
    let (has_shaders, is_crate) = (is_taken(&[MANIFEST, SKY, NOISE]), site.has("Cargo.toml"));
    let is_new = !(has_shaders
        || is_crate
        || is_taken(PROGRAM)
        || site.has("src/lib.rs")
        || site.has(RECORDS));

    let dir = workspace::real_place(site.dir);
    let (own_manifest, roots) = (dir.join("Cargo.toml"), workspace::roots_above(&dir));
    let mut accepted = Vec::from_iter(roots.iter().map(|root| &root.manifest));
    accepted.extend(is_crate.then_some(&own_manifest));
    accepted.retain(|manifest| workspace::members(manifest).is_ok());

    let text = match is_crate {
        true => std::fs::read_to_string(&own_manifest).map_err(|cause| refusal(site, &cause))?,
        false => package::new_manifest(&dir),
    };
    // A new crate may not become a member, so it inherits nothing.
    let root = roots.first().filter(|_| is_crate).map(|root| &root.document);
    let mut manifest = CargoToml::parse(text, root).map_err(|why| refusal(site, &why))?;
    dependencies::add_drift(site, &mut manifest, origin)?;
    if is_new {
        dependencies::add_starters(site, &mut manifest)?;
    }
    match manifest.changed_text() {
        Some(text) if is_crate => site.update("Cargo.toml", &manifest.original, &text)?,
        Some(text) => site.add("Cargo.toml", &text)?,
        None => {}
    }

    if is_new {
        add_starter(site)?;
    } else {
        add_shaders(site, !has_shaders)?;
        add_build_script(site, manifest.build_script())?;
    }
    add_snapshot_test(site)?;
    if !is_crate {
        package::settle(site, &dir, &manifest.document, &roots)?;
    }
    for manifest in accepted {
        workspace::members(manifest).map_err(|cause| {
            let manifest = manifest.display();
            Failure::Other(format!(
                "nothing was changed, since cargo would refuse `{manifest}`: {cause}"
            ))
        })?;
    }
    Ok(match is_new {
        true => format!(
            "In {}, `cargo run` draws sky.png, and `cargo test` checks the snapshots.",
            site.dir.display()
        ),
        false => format!("To use the shaders, add this to your crate: {INCLUDE}"),
    })
}

fn add_starter(site: &mut Site<'_>) -> Result<(), Failure> {
    for (path, text) in PROGRAM.iter().chain(&[MANIFEST, SKY, NOISE]) {
        site.add(path, text)?;
    }
    site.will_create(RECORDS);
    Build::new().manifest(site.dir).record::<crate::gpu::Sky>().write_records()?;
    site.add(".gitignore", "/target\n/sky.png\n*.snap.new\n")
}

/// The crate has no module for the starter's record, so its struct is written in WGSL.
fn add_shaders(site: &mut Site<'_>, with_starter: bool) -> Result<(), Failure> {
    let is_kept = |section: &&str| {
        !section.contains("[records]") && (with_starter || !section.contains("[shaders."))
    };
    site.add(MANIFEST.0, &String::from_iter(MANIFEST.1.split_inclusive("\n\n").filter(is_kept)))?;
    if with_starter {
        let own_struct = "\nstruct Sky {\n    haze: f32,\n    color: vec3f,\n}";
        site.add(SKY.0, &SKY.1.replace("#import records::Sky", own_struct))?;
        site.add(NOISE.0, NOISE.1)?;
    }
    Ok(())
}

fn add_build_script(site: &mut Site<'_>, path: Option<&str>) -> Result<(), Failure> {
    let Some(path) = path else {
        site.to_do("remove `build = false`, or check in what `drift build` writes");
        return Ok(());
    };
    let about = PROGRAM[0].1.lines().next().unwrap_or_default();
    let main = format!("fn main() -> std::process::ExitCode {{\n    {PLAIN_BUILD}\n}}\n");
    site.add(path, &format!("{about}\n\n{main}"))?;
    let script = std::fs::read_to_string(site.dir.join(path));
    if !script.is_ok_and(|text| text.contains("drift_shaders")) {
        site.to_do(format!("end `main` in {path} with `{PLAIN_BUILD}`, which gives an `ExitCode`"));
    }
    Ok(())
}

fn add_snapshot_test(site: &mut Site<'_>) -> Result<(), Failure> {
    site.add(TEST.0, TEST.1)?;
    // Shaders of the user's own may not build yet. Their first test run then writes the snapshots.
    if !site.has("snapshots/shaders")
        && let Ok(output) = Build::new().manifest(site.dir).compile()
    {
        for (name, text) in drift_shaders::snapshot::render(&output, &[])? {
            let header = format!("---\nsource: {}\n---\n", TEST.0);
            site.add(&format!("snapshots/shaders/{name}.snap"), &(header + &text))?;
        }
    }
    Ok(())
}
