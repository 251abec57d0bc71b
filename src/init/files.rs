//! The files that `init` adds, from `template`.

use super::site::Site;
use super::wgpu::Wgpu;
use crate::failure::Failure;
use drift_shaders::Build;

macro_rules! template {
    ($path:literal) => {
        ($path, include_str!(concat!("template/", $path)))
    };
}

const MANIFEST: (&str, &str) = template!("drift.toml");
const SKY: (&str, &str) = template!("shaders/sky.wgsl");
const NOISE: (&str, &str) = template!("shaders/noise.wgsl");
const TEST: (&str, &str) = template!("tests/shaders.rs");
const BUILD: (&str, &str) = template!("build.rs");
const GPU: (&str, &str) = template!("src/gpu/mod.rs");
const MAIN: (&str, &str) = template!("src/main.rs");
const PICTURE: (&str, &str) = template!("src/picture.rs");
const MAIN_WITHOUT_WGPU: &str = include_str!("template/src/main_without_wgpu.rs");
const RECORDS: &str = "shaders/records.wgsl";

const NO_WGPU: &str = "wgpu = false";
/// The one line of the template that wgpu 30 lacks.
const NOT_IN_WGPU_30: &str = "        texture_binding_view_dimension: None,\n";
const PLAIN_BUILD: &str = "drift_shaders::Build::new().run()";

/// Whether the folder has one of the starter's shaders, or a manifest.
pub(super) fn has_shaders(site: &Site<'_>) -> bool {
    [MANIFEST, SKY, NOISE].iter().any(|(path, _)| site.has(path))
}

/// Whether the starter's program would meet none of the user's.
pub(super) fn has_room_for_starter(site: &Site<'_>) -> bool {
    let own = [BUILD, GPU, MAIN, PICTURE].map(|(path, _)| path);
    !has_shaders(site) && !own.iter().chain(&["src/lib.rs", RECORDS]).any(|path| site.has(path))
}

fn manifest(wgpu: &Wgpu) -> String {
    match wgpu.served() {
        Some(_) => MANIFEST.1.into(),
        None => format!("# The generated Rust names nothing of wgpu.\n{NO_WGPU}\n{}", MANIFEST.1),
    }
}

pub(super) fn add_starter(site: &mut Site<'_>, wgpu: &Wgpu) -> Result<(), Failure> {
    match wgpu.served() {
        Some(version) => {
            site.add(MAIN.0, MAIN.1)?;
            let lacking = if version == "30" { NOT_IN_WGPU_30 } else { "" };
            site.add(PICTURE.0, &PICTURE.1.replace(lacking, ""))?;
        }
        None => site.add(MAIN.0, MAIN_WITHOUT_WGPU)?,
    }
    for (path, text) in [GPU, BUILD, (MANIFEST.0, &manifest(wgpu)), SKY, NOISE] {
        site.add(path, text)?;
    }
    site.will_create(RECORDS);
    Build::new().manifest(site.dir).record::<crate::gpu::Sky>().write_records()?;
    site.add(".gitignore", "/target\n/sky.png\n*.snap.new\n")
}

/// The crate has no module for the starter's record, so its struct is written in WGSL.
pub(super) fn add_shaders(site: &mut Site<'_>, wgpu: &Wgpu) -> Result<(), Failure> {
    let with_starter = !has_shaders(site);
    if !site.has(MANIFEST.0) && drift_shaders::tool::has_modules(site.dir) {
        site.advise("to build the shaders that the crate has already, delete drift.toml and run `drift adopt`");
    }
    let is_kept = |section: &&str| {
        !section.contains("[records]") && (with_starter || !section.contains("[shaders."))
    };
    site.add(
        MANIFEST.0,
        &String::from_iter(manifest(wgpu).split_inclusive("\n\n").filter(is_kept)),
    )?;
    let kept = std::fs::read_to_string(site.dir.join(MANIFEST.0)).unwrap_or_default();
    let stated =
        kept.parse::<toml_edit::DocumentMut>().ok().and_then(|kept| kept.get("wgpu")?.as_bool());
    match (wgpu.served(), stated.unwrap_or(true)) {
        (None, true) => site.advise(format!("put `{NO_WGPU}` at the top of drift.toml")),
        (Some(_), false) => site.advise(format!("remove `{NO_WGPU}` from drift.toml")),
        _ => {}
    }
    if with_starter {
        let own_struct = "\nstruct Sky {\n    haze: f32,\n    color: vec3f,\n}";
        site.add(SKY.0, &SKY.1.replace("#import records::Sky", own_struct))?;
        site.add(NOISE.0, NOISE.1)?;
    }
    Ok(())
}

pub(super) fn add_build_script(site: &mut Site<'_>, path: Option<&str>) -> Result<(), Failure> {
    let Some(path) = path else {
        site.advise("remove `build = false`, or check in what `drift build` writes");
        return Ok(());
    };
    let about = BUILD.1.lines().next().unwrap_or_default();
    let main = format!("fn main() -> std::process::ExitCode {{\n    {PLAIN_BUILD}\n}}\n");
    site.add(path, &format!("{about}\n\n{main}"))?;
    let script = std::fs::read_to_string(site.dir.join(path));
    if !script.is_ok_and(|text| text.contains("drift_shaders")) {
        site.advise(format!(
            "end `main` in {path} with `{PLAIN_BUILD}`, which gives an `ExitCode`"
        ));
    }
    Ok(())
}

pub(super) fn add_snapshot_test(site: &mut Site<'_>) -> Result<(), Failure> {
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
