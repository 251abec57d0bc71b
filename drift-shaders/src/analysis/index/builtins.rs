//! The signatures of WGSL's own functions, and the types that they return.
//!
//! Each line of `builtins.txt` has the names that share a signature, the signature, and a comment.
//! `T` is a scalar or a vector and `S` its scalar. A `?` marks what only some overloads take.

use super::types::{ABSTRACT_FLOAT, ABSTRACT_INT, Type};

pub(crate) struct Builtin {
    name: &'static str,
    pub parameters: Vec<&'static str>,
    /// Empty if it returns nothing.
    pub result: &'static str,
    pub comment: &'static str,
}

/// Every function that has a line.
pub(crate) fn all() -> &'static [Builtin] {
    static ALL: std::sync::LazyLock<Vec<Builtin>> = std::sync::LazyLock::new(|| {
        let read = |line: &'static str| {
            let (signature, comment) = line.split_once(" | ")?;
            let (names, rest) = signature.split_once('(')?;
            let (list, result) = rest.split_once(')')?;
            let mut depth = 0;
            let parameters = list.split(|c| {
                depth += i32::from(c == '<') - i32::from(c == '>');
                c == ',' && depth == 0
            });
            let parameters = Vec::from_iter(parameters.map(str::trim).filter(|p| !p.is_empty()));
            let result = result.trim_start_matches(" -> ");
            Some(names.split(' ').map(move |name| Builtin {
                name,
                parameters: parameters.clone(),
                result,
                comment,
            }))
        };
        include_str!("builtins.txt").lines().filter_map(read).flatten().collect()
    });
    &ALL
}

pub(crate) fn named(name: &str) -> Option<&'static Builtin> {
    all().iter().find(|builtin| builtin.name == name)
}

/// The functions that keep an integer with no suffix an integer.
const OF_INTEGERS: &str = "abs clamp countLeadingZeros countOneBits countTrailingZeros dot \
    extractBits firstLeadingBit firstTrailingBit insertBits max min reverseBits select sign";

impl Builtin {
    pub fn signature(&self) -> String {
        let arrow = if self.result.is_empty() { "" } else { " -> " };
        format!("fn {}({}){arrow}{}", self.name, self.parameters.join(", "), self.result)
    }

    /// Its lists of parameters, with and without each that only some overloads take.
    pub fn overloads(&self) -> impl Iterator<Item = Vec<String>> {
        let mut lists = vec![Vec::new()];
        for parameter in self.parameters.iter().rev() {
            let with = |list: &Vec<String>| [&[parameter.replace('?', "")], &list[..]].concat();
            let longer = Vec::from_iter(lists.iter().map(with));
            lists.retain(|_| parameter.contains('?'));
            lists.extend(longer);
        }
        lists.sort_by_key(Vec::len);
        lists.into_iter()
    }

    /// What it returns for arguments of these types, some of which may be unknown.
    pub fn result_for(&self, arguments: &[Option<Type>]) -> Option<Type> {
        let generic = self.parameters.iter().zip(arguments);
        let generic = generic.filter(|(p, _)| p.ends_with(": T") || p.ends_with("<S>"));
        let common = Type::common(generic.filter_map(|(_, ty)| ty.as_ref())).map(|ty| {
            let is_float = !OF_INTEGERS.split(' ').any(|name| name == self.name)
                && !self.name.starts_with("subgroup");
            if is_float && ty.component() == Some(ABSTRACT_INT) {
                ty.with_component(ABSTRACT_FLOAT)
            } else {
                ty
            }
        });
        let first = arguments.first().and_then(Option::as_ref).map(Type::pointee);
        let atomic = || match first? {
            Type::Other(_, scalar) => Some(Type::scalar(scalar.first()?)),
            _ => None,
        };
        match self.result {
            "T" => common,
            "E" => atomic().or(first.cloned()),
            "S" if self.name.starts_with("atomic") => atomic(),
            "S" => Some(Type::scalar(common?.component()?)),
            "matRxC<S>" => match common? {
                Type::Matrix(columns, rows, scalar) => Some(Type::Matrix(rows, columns, scalar)),
                _ => None,
            },
            name @ "__atomic_compare_exchange_result" => Some(Type::Result(
                name,
                vec![("old_value", atomic()?), ("exchanged", Type::scalar("bool"))],
            )),
            name @ ("__frexp_result" | "__modf_result") => {
                let ty = common?.concrete();
                let other = if self.name == "modf" {
                    ("whole", ty.clone())
                } else {
                    ("exp", ty.with_component("i32"))
                };
                Some(Type::Result(name, vec![("fract", ty), other]))
            }
            "vecN<u32>" | "vec4<S>" => arguments.iter().flatten().find_map(|ty| match ty {
                Type::Other(texture, texel) => {
                    Some(self.of_texture(texture, texel.first().map_or("f32", |t| t)))
                }
                _ => None,
            }),
            fixed => Type::spelt(fixed),
        }
    }

    /// What it returns for a `texture` whose texels are of the scalar or the format `texel`.
    fn of_texture(&self, texture: &str, texel: &str) -> Type {
        let scalar = match texel {
            "r64uint" => "u64",
            _ if texel.ends_with("uint") => "u32",
            _ if texel.ends_with("sint") => "i32",
            "u32" | "i32" => texel,
            _ => "f32",
        };
        match self.name {
            "textureDimensions" if texture.ends_with("1d") => Type::scalar("u32"),
            "textureDimensions" => {
                Type::Vector(if texture.ends_with("3d") { 3 } else { 2 }, "u32".into())
            }
            name if texture.contains("depth") && name != "textureGather" => Type::scalar("f32"),
            _ => Type::Vector(4, scalar.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use drift_compose::syntax::words::is_predeclared;

    #[test]
    fn each_line_names_functions_that_naga_has() {
        let lines = include_str!("builtins.txt").lines();
        let names = lines.flat_map(|line| line.split('(').next().unwrap().split(' '));
        assert!(names.clone().all(is_predeclared));
        assert_eq!(names.count(), super::all().len());
    }
}
