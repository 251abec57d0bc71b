//! Each kind of fault, with its words.

use super::name::Name;

/// What is wrong. Code decides by the kind, and only `Display` puts it in words.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, thiserror::Error)]
#[allow(missing_docs, reason = "the message of each kind describes it and its fields")]
pub enum FaultKind {
    // Grammar.
    #[error("this comment has no `*/`")]
    UnclosedComment,
    #[error("this `{0}` is never closed")]
    UnclosedBracket(Name),
    #[error("unexpected `{0}`")]
    UnexpectedBracket(Name),
    #[error("expected {expected}, found `{found}`")]
    Expected { expected: Name, found: Name },
    #[error("expected {expected}, but the {construct} ends")]
    EndsEarly { expected: Name, construct: &'static str },
    #[error("expected {expected} after `{last}`")]
    Unfinished { expected: &'static str, last: Name },
    #[error("no declaration follows this attribute")]
    DanglingAttribute,
    #[error("`{0}` is a path, and only `override fn` can declare one")]
    DeclaredPath(Name),
    #[error("the name `{0}` is reserved in WGSL")]
    ReservedName(Name),
    #[error("drift cannot build `@{0}` entry points")]
    UnsupportedStage(Name),

    // Directives.
    #[error("this condition has no `#endif`")]
    UnclosedCondition,
    #[error("this `#endif` closes no `#if`")]
    StrayEndif,
    #[error("this `#{0}` follows no `#if`")]
    StrayBranch(Name),
    #[error("this `#{0}` follows an `#else`")]
    BranchAfterElse(Name),
    #[error("`#ifndef` takes one name")]
    CompoundIfndef,
    #[error("unexpected `{found}` after `{directive}`")]
    AfterDirective { found: Name, directive: &'static str },
    #[error("`#{0}` must be the first thing on its line")]
    DirectiveInsideLine(Name),
    #[error("`#{0}` is not a directive")]
    UnknownDirective(Name),
    #[error("`#define` needs a name")]
    DefineWithoutName,
    #[error("`#define` takes a bool, an integer or a float, not `{0}`")]
    DefineWithoutLiteral(Name),
    #[error("a module has one `#define_import_path`")]
    SecondImportPath,
    #[error("expected one path, such as `fx::noise`")]
    NotOnePath,
    #[error("imports have no wildcards")]
    Wildcard,

    // WESL.
    #[error("this `@{0}` follows no `@if` or `@elif`")]
    StrayAttribute(Name),
    #[error("`@{0}` cannot stand here")]
    MisplacedCondition(Name),
    #[error("only one `@if`, `@elif` or `@else` may mark this")]
    SecondCondition,
    #[error("`&&` and `||` need parentheses to stand together")]
    MixedOperators,
    #[error("`{0}` cannot be part of a condition in WESL")]
    NotInCondition(Name),
    #[error("`{0}` is a directive or a substitution, and this file is WESL")]
    MixedDialects(Name),
    #[error("`{0}` leads out of its package")]
    PastPackageRoot(Name),
    #[error("`{0}` is both imported and declared")]
    ImportedAndDeclared(Name),
    #[error("a value of `constants` cannot be imported through another module")]
    ReexportedConstant,

    // Features and conditions.
    #[error("`{0}` is not a feature or a define")]
    Undeclared(Name),
    #[error("`{0}` has no value in this variant")]
    NoValue(Name),
    #[error("`{0}` is not a value of this feature")]
    UnknownValue(Name),
    #[error("a feature with named values is not a flag")]
    NotAFlag,
    #[error("`{operator}` cannot compare {left} with {right}")]
    Incomparable { operator: Name, left: &'static str, right: &'static str },
    #[error("it is unclear what this `!` applies to")]
    AmbiguousNot,
    #[error("`{0}` is an `override` or `dynamic` feature, so it can be read only as a value")]
    OnlyAValue(Name),
    #[error("an `override` or `dynamic` feature cannot be used in a const expression")]
    RunTimeValueInConstant,

    #[error("`{0}` is compared, and has no value")]
    ComparedWithoutValue(Name),
    #[error("`{feature}` is never {value}")]
    ValueNeverTaken { feature: Name, value: Name },
    #[error("the feature `{feature}` changes nothing in `{shader}`")]
    IdleFeature { feature: Name, shader: Name },

    // Names.
    #[error("no definition in scope for identifier `{0}`")]
    UnknownName(Name),
    #[error("there is no module `{0}`")]
    NoModule(Name),
    #[error("more than one file is the module `{module}`: {}", quoted(paths, " and "))]
    SeveralModules { module: Name, paths: Vec<Name> },
    #[error("the module `{module}` has no item `{item}`")]
    NoItem { module: Name, item: Name },
    #[error("`{0}` is ambiguous: two imports bring its name")]
    AmbiguousImport(Name),
    #[error("redefinition of `{0}`")]
    Redefinition(Name),
    #[error("import cycle: {}", quoted(.0, " -> "))]
    ImportCycle(Vec<Name>),
    #[error("declarations form a cycle: {}", quoted(.0, " -> "))]
    Recursion(Vec<Name>),
    #[error("cannot replace `{function}`: {why}")]
    CannotReplace { function: Name, why: Irreplaceable },
    #[error("two declarations are called `{0}`")]
    KeptNamesClash(Name),
    #[error("`{0}` would hide WGSL's own `{0}`")]
    HidesBuiltin(Name),

    #[error("{what}: the limit is {limit}")]
    PastLimit { what: String, limit: String },
    /// What naga says of a declaration that has a slip of grammar.
    #[error("{0}")]
    Malformed(String),
    /// What naga says of any other declaration.
    #[error("{0}")]
    Invalid(String),
    /// A fault of what surrounds the shaders, such as a manifest, a file or a layout, in the words
    /// of the program that found it.
    #[error("{0}")]
    External(String),
}

/// Why an `override fn` cannot replace what it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, thiserror::Error)]
#[allow(missing_docs, reason = "the message of each reason describes it")]
pub enum Irreplaceable {
    #[error("it is part of WGSL")]
    Builtin,
    #[error("it is not virtual")]
    NotVirtual,
    #[error("it is in the same module")]
    SameModule,
    #[error("this module replaces it twice")]
    Twice,
}

fn quoted(names: &[Name], separator: &str) -> String {
    Vec::from_iter(names.iter().map(|name| format!("`{name}`"))).join(separator)
}

impl FaultKind {
    /// Whether naga found it. naga stops at the first fault of a declaration.
    pub fn is_nagas(&self) -> bool {
        matches!(self, Self::Malformed(_) | Self::Invalid(_))
    }

    /// Whether it can come of features that do not go together. Any other is a slip in the text,
    /// which a rule would only hide.
    pub fn may_need_a_rule(&self) -> bool {
        matches!(
            self,
            Self::UnknownName(_)
                | Self::NoItem { .. }
                | Self::AmbiguousImport(_)
                | Self::ImportedAndDeclared(_)
                | Self::Redefinition(_)
                | Self::ImportCycle(_)
                | Self::Recursion(_)
                | Self::CannotReplace { .. }
                | Self::KeptNamesClash(_)
                | Self::HidesBuiltin(_)
                | Self::Invalid(_)
                | Self::External(_)
        )
    }

    /// The fact that explains every fault of this kind.
    pub(super) fn note(&self) -> Option<&'static str> {
        Some(match self {
            Self::UnsupportedStage(_) => "it builds the vertex, fragment and compute stages",
            Self::ComparedWithoutValue(_) => {
                "so it counts as 0 beside a number, and otherwise as off"
            }
            Self::Recursion(_) => "WGSL allows no recursion",
            Self::StrayAttribute(_) => "it must mark what comes right after one of those",
            Self::MisplacedCondition(_) => {
                "it may mark an import, a directive, a declaration, a member, a parameter, a \
                 statement or a clause of a `switch`"
            }
            Self::NotInCondition(_) => {
                "that has names, `true`, `false`, `!`, `&&`, `||` and parentheses"
            }
            Self::MixedDialects(_) => {
                "a file is WESL if it ends in `.wesl`, or has an `import` or an `@if`"
            }
            Self::KeptNamesClash(_) | Self::HidesBuiltin(_) => {
                "pipelines name entry points and overrides, so drift cannot rename them"
            }
            _ => return None,
        })
    }

    /// The cure for a fault of this kind, where nothing more is known of it.
    pub(super) fn help(&self) -> Option<String> {
        let help = match self {
            Self::CompoundIfndef => "write the whole condition with `#if`, `!`, `&&` and `||`",
            Self::Wildcard => "name each item, or import the module and write `module::item`",
            Self::Undeclared(_) => "declare it in drift.toml",
            Self::ComparedWithoutValue(_) => "give it a value under `[defines]` in drift.toml",
            Self::SeveralModules { .. } => "leave all but one out, with `exclude` in drift.toml",
            Self::AmbiguousNot => "put the comparison in parentheses",
            Self::OnlyAValue(name) => return Some(format!("write `if #{{{name}}} {{ ... }}`")),
            Self::RunTimeValueInConstant => {
                "read it in a function's body with `if` or `let`, or make it a plain variant feature"
            }
            Self::AmbiguousImport(_) | Self::ImportedAndDeclared(_) => "rename an import with `as`",
            Self::SecondCondition => "join the conditions with `&&`",
            Self::NotInCondition(_) => {
                "test a named value by its flag, as in `@if(MODE_TOON)`, and a number in a \
                 function, as in `if constants::TAPS > 4`"
            }
            Self::MixedDialects(_) => {
                "keep each file to one dialect: write `import`, `@if` and `constants::NAME`"
            }
            Self::ReexportedConstant => "write `constants::NAME` where it is needed",
            Self::ImportCycle(_) => "move what both need into a module of its own",
            Self::CannotReplace { why: Irreplaceable::NotVirtual, .. } => {
                "declare it as `virtual fn`"
            }
            _ => return None,
        };
        Some(help.into())
    }
}

impl From<String> for FaultKind {
    fn from(message: String) -> Self {
        Self::External(message)
    }
}

impl From<&str> for FaultKind {
    fn from(message: &str) -> Self {
        Self::External(message.into())
    }
}
