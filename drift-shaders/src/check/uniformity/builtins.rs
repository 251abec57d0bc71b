//! What WGSL's own functions and values mean for uniformity, and the filters that relax it.

use drift_compose::syntax::{Token, Tree};

/// Among which invocations a value can differ.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Spread {
    /// It is the same within a subgroup.
    Subgroups,
    Invocations,
}

/// Why a built-in function needs uniformity.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Rule {
    Barrier,
    Derivative,
    Subgroup,
}

impl Rule {
    /// The rule of the built-in function `name`, if it has one.
    pub fn of(name: &str) -> Option<Self> {
        match name {
            "workgroupBarrier" | "storageBarrier" | "textureBarrier" | "workgroupUniformLoad" => {
                Some(Self::Barrier)
            }
            "textureSample" | "textureSampleBias" | "textureSampleCompare" => {
                Some(Self::Derivative)
            }
            _ if ["dpdx", "dpdy", "fwidth"].iter().any(|start| name.starts_with(start)) => {
                Some(Self::Derivative)
            }
            _ if name.starts_with("subgroup") || name.starts_with("quad") => Some(Self::Subgroup),
            _ => None,
        }
    }

    /// The least spread that breaks it.
    pub fn broken_by(self) -> Spread {
        if self == Self::Subgroup { Spread::Invocations } else { Spread::Subgroups }
    }
}

/// The index of the argument of the built-in function `name` that must be uniform itself.
pub(super) fn uniform_argument(name: &str) -> Option<usize> {
    match name {
        "workgroupUniformLoad" => Some(0),
        "subgroupShuffleUp" | "subgroupShuffleDown" | "subgroupShuffleXor" => Some(1),
        _ => None,
    }
}

/// How the result of the built-in function `name` varies when its arguments do not.
pub(super) fn spread_of_result(name: &str) -> Option<Spread> {
    match (Rule::of(name), name.strip_prefix("subgroup")) {
        (
            _,
            Some(
                "Add" | "All" | "And" | "Any" | "Ballot" | "Broadcast" | "BroadcastFirst" | "Max"
                | "Min" | "Mul" | "Or" | "Xor",
            ),
        ) => Some(Spread::Subgroups),
        (Some(Rule::Derivative | Rule::Subgroup), _) => Some(Spread::Invocations),
        _ => name.starts_with("atomic").then_some(Spread::Invocations),
    }
}

/// How an entry point's input with `@builtin(name)` varies.
pub(super) fn spread_of_input(name: &str, is_compute: bool) -> Option<Spread> {
    match name {
        "workgroup_id" | "workgroup_index" | "num_workgroups" | "num_subgroups" => None,
        "subgroup_size" if is_compute => None,
        "subgroup_id" => Some(Spread::Subgroups),
        _ => Some(Spread::Invocations),
    }
}

/// What breaking a rule amounts to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Severity {
    Error,
    Warning,
}

/// The severity of each rule that a `diagnostic` can change, or `None` where nothing is reported.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Filters {
    derivative: Option<Severity>,
    subgroup: Option<Severity>,
}

impl Filters {
    pub const STRICT: Self =
        Self { derivative: Some(Severity::Error), subgroup: Some(Severity::Error) };

    /// These, as changed by the directive or attribute whose word `diagnostic` is at `keyword`.
    pub fn with(mut self, tree: &Tree, keyword: usize) -> Self {
        let words = Vec::from_iter(tree.tokens[keyword..].iter().take(6).map(Token::str));
        if let ["diagnostic", "(", severity, ",", rule, ")" | ","] = words[..] {
            let severity = match severity {
                "error" => Some(Severity::Error),
                "warning" => Some(Severity::Warning),
                _ => None,
            };
            match rule {
                "derivative_uniformity" => self.derivative = severity,
                "subgroup_uniformity" => self.subgroup = severity,
                _ => {}
            }
        }
        self
    }

    pub fn severity(self, rule: Rule) -> Option<Severity> {
        match rule {
            Rule::Barrier => Some(Severity::Error),
            Rule::Derivative => self.derivative,
            Rule::Subgroup => self.subgroup,
        }
    }
}
