//! Which words WGSL keeps for itself.

use super::lex::is_word_start;
use naga::keywords::wgsl::{BUILTIN_IDENTIFIER_SET, RESERVED_SET};

/// Whether `word` is a keyword of today's grammar, rather than a name.
pub(crate) fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "_" | "alias"
            | "break"
            | "case"
            | "const"
            | "const_assert"
            | "continue"
            | "continuing"
            | "default"
            | "diagnostic"
            | "discard"
            | "else"
            | "enable"
            | "false"
            | "fn"
            | "for"
            | "if"
            | "let"
            | "loop"
            | "override"
            | "requires"
            | "return"
            | "struct"
            | "switch"
            | "true"
            | "var"
            | "while"
    )
}

/// Whether no declaration may take this name.
pub(crate) fn is_reserved(word: &str) -> bool {
    word == "_" || word.starts_with("__") || RESERVED_SET.contains(word)
}

/// Whether `text` is one word.
pub(crate) fn is_word(text: &str) -> bool {
    text.starts_with(is_word_start) && text.chars().all(unicode_ident::is_xid_continue)
}

/// Whether `word` means something with no declaration, as `vec3f` and `min` do.
///
/// naga's list lacks the short type names and its own extensions, so naga is asked about the
/// rest. That takes some microseconds.
pub(crate) fn is_predeclared(word: &str) -> bool {
    let knows = |probe: String| match naga::front::wgsl::parse_str(&probe) {
        Ok(_) => true,
        Err(error) => !error.message().starts_with("no definition in scope"),
    };
    BUILTIN_IDENTIFIER_SET.contains(word)
        || knows(format!("fn drift_probe() {{ {word}(); }}"))
        || knows(format!("const drift_probe = {word};"))
}

/// The predeclared names that a misspelt one is compared with.
pub(crate) fn common_builtins() -> impl Iterator<Item = &'static str> {
    naga::keywords::wgsl::BUILTIN_IDENTIFIERS.iter().copied()
}
