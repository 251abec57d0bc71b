//! Features whose values are WGSL types or functions.

use drift_compose::syntax::words::is_word;

/// `written` with one blank after each comma and no others, if it is a name or a path. A type may
/// have a template list too.
pub(super) fn normalized(written: &str, is_type: bool) -> Option<String> {
    let is_mark = |c: char| "<>,".contains(c);
    let (mut text, mut depth, mut wants_name) = (String::new(), 0usize, true);
    for piece in written.trim().split_inclusive(is_mark) {
        let name = piece.trim_end_matches(is_mark);
        let (name, mark) = (name.trim(), &piece[name.len()..]);
        let is_count = depth > 0 && name.trim_end_matches(['u', 'i']).parse::<u32>().is_ok();
        let is_name = name.split("::").all(is_word) || is_count && !name.starts_with('+');
        if if wants_name { !is_name } else { !name.is_empty() } {
            return None;
        }
        match mark {
            "<" if is_type && wants_name => depth += 1,
            ">" => depth = depth.checked_sub(1)?,
            "," if depth > 0 => {}
            "" => {}
            _ => return None,
        }
        wants_name = matches!(mark, "<" | ",");
        text.extend([name, if mark == "," { ", " } else { mark }]);
    }
    (depth == 0 && !wants_name).then_some(text)
}

/// The word by which keys and conditions know each of `meanings`: its names, joined by `_`. Modules
/// are left out, unless two values would then have one word.
pub(super) fn words(meanings: &[String]) -> Vec<String> {
    let word = |wgsl: &String, has_modules: bool| {
        let names = wgsl.split(['<', '>', ',', ' ']).filter(|name| !name.is_empty());
        let names = names.map(|path| match has_modules {
            true => path.replace("::", "_"),
            false => path.rsplit("::").next().unwrap_or(path).to_owned(),
        });
        Vec::from_iter(names).join("_")
    };
    let short = Vec::from_iter(meanings.iter().map(|wgsl| word(wgsl, false)));
    let is_shared = |own: &String| short.iter().filter(|other| *other == own).count() > 1;
    meanings.iter().zip(&short).map(|(wgsl, own)| word(wgsl, is_shared(own))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_path_with_a_template_list_is_a_type() {
        let spelt = |text| normalized(text, true);
        assert_eq!(spelt(" array< vec2<f32> ,4u >").as_deref(), Some("array<vec2<f32>, 4u>"));
        assert_eq!(spelt("records::Sky").as_deref(), Some("records::Sky"));
        for text in ["", "4", "a b", "a<", "a<>", "a>", "a,b", "a<b>c", "a<b><c>", "f32; x", "a::"]
        {
            assert_eq!(spelt(text), None, "{text}");
        }
        assert_eq!(normalized("add<f32>", false), None);
    }

    #[test]
    fn a_word_has_its_module_only_where_it_must() {
        let meanings = ["vec2<f32>", "ops::add", "a::f", "b::f"].map(String::from);
        assert_eq!(words(&meanings), ["vec2_f32", "add", "a_f", "b_f"]);
    }
}
