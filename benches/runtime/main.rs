//! The runtime's figures: `cargo bench --bench runtime`. `docs/performance.md` has the method.
//!
//! Drivers cache what they compile, on disk and in memory. So each trial is a process of its own,
//! with the disk caches turned off, which prints its figures as JSON.

mod effects;
#[path = "../../examples/gallery/exhibits/mod.rs"]
mod exhibits;
mod native_gl;
mod scale;
#[path = "../../examples/gallery/scene/mod.rs"]
mod scene;
mod stage;
#[path = "../../tests/support/mod.rs"]
mod support;
mod trials;

use drift_runtime::Policy;
use serde_json::{Value, json};
use std::path::Path;
use std::process::{Command, Stdio};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const COLD: [(&str, &str); 2] =
    [("MESA_SHADER_CACHE_DISABLE", "true"), ("__GL_SHADER_DISK_CACHE", "0")];

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let figures = match *Vec::from_iter(arguments.iter().map(String::as_str)) {
        ["play", policy, frames, folder] => {
            let policies = [Policy::Substitute, Policy::Skip, Policy::Wait];
            let policy = policies.into_iter().find(|known| format!("{known:?}") == policy);
            trials::play(policy.ok_or("unknown policy")?, frames.parse()?, Path::new(folder))?
        }
        ["warm", workers] => trials::warm(workers.parse()?)?,
        ["draw"] => trials::draw()?,
        ["scale"] => scale::measure()?,
        ["play-gl", devices] => native_gl::play(devices == "2")?,
        ["gl"] | ["gl", "--bench"] => compare_on_gl()?,
        ["effects"] | ["effects", "--bench"] => effects::measure()?,
        _ => compare()?,
    };
    println!("{figures}");
    Ok(())
}

fn trial(arguments: &[&str]) -> Result<Value> {
    trial_under(&COLD, arguments)
}

fn trial_under(environment: &[(&str, &str)], arguments: &[&str]) -> Result<Value> {
    let mut command = Command::new(std::env::current_exe()?);
    let output = command
        .args(arguments)
        .envs(environment.iter().copied())
        .stderr(Stdio::inherit())
        .output()?;
    if !output.status.success() {
        return Err(format!("the trial {arguments:?} failed: {}", output.status).into());
    }
    let figures = serde_json::from_slice(&output.stdout)?;
    eprintln!("{}: {figures}", arguments[..arguments.len().min(2)].join(" "));
    Ok(figures)
}

/// A second device works through the driver's disk cache, so here that is on, and starts empty.
fn compare_on_gl() -> Result<Value> {
    let play = |devices| {
        let folder = tempfile::tempdir()?;
        let path = &*folder.path().to_string_lossy();
        let cache = [
            ("MESA_SHADER_CACHE_DISABLE", "false"),
            ("MESA_SHADER_CACHE_DIR", path),
            ("__GL_SHADER_DISK_CACHE", "1"),
            ("__GL_SHADER_DISK_CACHE_PATH", path),
        ];
        trial_under(&cache, &["play-gl", devices])
    };
    let (alone, helped) = (play("1")?, play("2")?);
    let worst = [&helped, &alone].map(|trial| trial["worst_frame_ms"].as_f64());
    Ok(json!({
        "adapter": alone["adapter"],
        "worst_frame_vs_one_device": worst[0].zip(worst[1]).map(|(a, b)| round(a / b)),
        "worst_frame_ms": {"two_devices": worst[0], "one_device": worst[1]},
    }))
}

fn compare() -> Result<Value> {
    let play = |policy, frames: &str| -> Result<_> {
        let folder = tempfile::tempdir()?;
        Ok((trial(&["play", policy, frames, &folder.path().to_string_lossy()])?, folder))
    };
    let (substitute, substituted_frames) = play("Substitute", "0")?;
    let (wait, waited_frames) = play("Wait", &substitute["frames"].to_string())?;
    let (skip, _) = play("Skip", "0")?;
    let mut max_pixel_error = 0;
    for file in std::fs::read_dir(&substituted_frames)? {
        let file = file?;
        let (ours, theirs) = (
            std::fs::read(file.path())?,
            std::fs::read(waited_frames.path().join(file.file_name()))?,
        );
        max_pixel_error =
            ours.iter().zip(theirs).map(|(a, b)| a.abs_diff(b)).fold(max_pixel_error, u8::max);
    }

    let (alone, together, draw) =
        (trial(&["warm", "1"])?, trial(&["warm", "8"])?, trial(&["draw"])?);
    let (pick_ns, hashmap_ns) = trials::pick()?;
    let scale = trial(&["scale"])?;
    let ratio = |a: &Value, b: &Value| Some(round(a.as_f64()? / b.as_f64()?));
    Ok(json!({
        "adapter": wait["adapter"],
        "pick_vs_hashmap": round(pick_ns / hashmap_ns),
        "hit_after_reloads_vs_before": scale["hit_after_reloads_vs_before"],
        "replay_8000_vs_800": scale["replay_8000_vs_800"],
        "skipped_draws": substitute["skipped_draws"],
        "max_pixel_error": max_pixel_error,
        "worst_frame_vs_wait": ratio(&substitute["worst_frame_ms"], &wait["worst_frame_ms"]),
        "worst_frame_vs_compiled":
            ratio(&substitute["worst_frame_ms"], &substitute["compiled_frame_ms"]),
        "warmup_speedup": ratio(&alone["ms"], &together["ms"]),
        "stand_in_warmup_ms": substitute["stand_in_warmup_ms"],
        "stand_in_draw_vs_variant": ratio(&draw["stand_in_ms"], &draw["variant_ms"]),
        "pick_ns": round(pick_ns),
        "worst_frame_ms": {
            "substitute": substitute["worst_frame_ms"],
            "skip": skip["worst_frame_ms"],
            "wait": wait["worst_frame_ms"],
        },
        "median_frame_ms": substitute["median_frame_ms"],
        "compiled_frame_ms": substitute["compiled_frame_ms"],
        "skipped_draws_under_skip": skip["skipped_draws"],
    }))
}

fn round(figure: f64) -> f64 {
    (figure * 1e4).round() / 1e4
}
