//! A process's memory, where the system is Linux.

/// One figure of its status: `VmRSS` for what it holds now, or `VmHWM` for the most that it has held.
pub fn megabytes(process: u32, figure: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(figure)?.strip_prefix(':'))?;
    Some(line.trim().strip_suffix(" kB")?.parse::<f64>().ok()? * 1024.0 / 1e6)
}
