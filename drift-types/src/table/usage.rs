//! Reads the text of a usage file, which the runtime writes and both sides read.

/// The first word of a usage file.
pub const USAGE_HEADER: &str = "drift-usage";
/// The version of the usage files that this release writes.
pub const USAGE_VERSION: u32 = 1;

/// The number of a line, and the shader, state and key on it.
type Entry = (usize, [String; 3]);

/// The entries of a usage file, or the number of the first line that is wrong, and why.
pub fn read_usage(text: &str) -> Result<Vec<Entry>, (usize, String)> {
    let (mut entries, mut has_header) = (Vec::new(), false);
    for (number, line) in (1..).zip(text.lines()) {
        // Files that were joined may each bring a byte order mark.
        let line = line.trim_start_matches('\u{feff}');
        let word = |word| unescape(word).ok_or((number, format!("`{word}` is badly escaped")));
        let cause = match *line.split_whitespace().collect::<Vec<_>>() {
            [] => continue,
            [first, ..] if first.starts_with('#') => continue,
            [USAGE_HEADER, version] if version.parse() == Ok(USAGE_VERSION) => {
                has_header = true;
                continue;
            }
            [USAGE_HEADER, version] => {
                format!("its version is {version}; this release reads {USAGE_VERSION}")
            }
            _ if !has_header => format!("expected `{USAGE_HEADER} {USAGE_VERSION}`"),
            [shader, state, key] => {
                entries.push((number, [word(shader)?, word(state)?, word(key)?]));
                continue;
            }
            _ => "expected a shader, a state and a key".into(),
        };
        return Err((number, cause));
    }
    Ok(entries)
}

fn unescape(word: &str) -> Option<String> {
    if word == "%" {
        return Some(String::new());
    }
    let mut parts = word.split('%');
    let mut bytes = Vec::from(parts.next()?);
    for part in parts {
        let (hex, rest) = part.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(hex, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).ok()
}
