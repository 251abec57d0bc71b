//! WGSL types and their layout, as constants.

/// A WGSL type with its size and alignment, under the rules of the storage address space.
#[derive(Clone, Copy, Debug)]
pub struct Type {
    pub(super) kind: Kind,
    pub(super) size: usize,
    pub(super) align: usize,
}

/// What a [`Type`] is made of.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Kind {
    /// A scalar, vector, matrix or atomic, spelt in full, such as `vec3<f32>`.
    Plain(&'static str),
    /// An array.
    Array {
        /// The type of each element.
        element: &'static Type,
        /// `None` if it is runtime-sized.
        len: Option<usize>,
    },
    /// A struct.
    Struct(&'static Struct),
    /// An integer with named values: an enum or a set of flags.
    Constants(&'static Constants),
}

/// The name and origin of something that WGSL declares.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Item {
    /// Its name in WGSL.
    pub name: &'static str,
    /// Its doc comment.
    pub docs: &'static str,
    /// The path of its definition in Rust. Empty if it was reflected from WGSL.
    pub rust_path: &'static str,
    /// Whether it was compiled into a binary, example or test, which no other crate can name.
    #[doc(hidden)]
    pub in_executable: bool,
}

/// A WGSL struct.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Struct {
    /// Its name and origin.
    pub item: Item,
    /// Its members, in order.
    pub fields: &'static [Field],
    /// Whether it is marked `#[gpu(uniform)]`.
    pub uniform: bool,
}

/// A member of a struct.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Field {
    /// Its name in WGSL.
    pub name: &'static str,
    /// Its name in Rust.
    pub rust_name: &'static str,
    /// Its doc comment.
    pub docs: &'static str,
    /// Its type.
    pub ty: &'static Type,
    /// Bytes from the start of the struct.
    pub offset: usize,
    /// The bytes that it reserves: its type's size, or what `#[gpu(size)]` asks for.
    pub size: usize,
    /// Its type's alignment, or what `#[gpu(align)]` asks for.
    pub align: usize,
}

/// The named values of an enum or a set of flags.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Constants {
    /// The type's name and origin.
    pub item: Item,
    /// `u32` or `i32`.
    pub scalar: &'static str,
    /// The values, in the order of their declaration.
    pub values: &'static [Constant],
}

/// A variant of an enum, or a flag.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Constant {
    /// Its name, without the type's. Empty for bitflags' unnamed flag.
    pub name: &'static str,
    /// Its doc comment.
    pub docs: &'static str,
    /// Its value.
    pub value: i64,
}

impl Type {
    pub(crate) const fn new(kind: Kind, size: usize, align: usize) -> Self {
        Self { kind, size, align }
    }

    pub(crate) const fn plain(wgsl: &'static str, size: usize, align: usize) -> Self {
        Self::new(Kind::Plain(wgsl), size, align)
    }

    pub(crate) const fn vector(wgsl: &'static str, scalar_size: usize, len: usize) -> Self {
        Self::plain(wgsl, scalar_size * len, scalar_size * len.next_power_of_two())
    }

    pub(crate) const fn array(element: &'static Self, len: Option<usize>) -> Self {
        let count = match len {
            Some(len) => len,
            None => 1,
        };
        Self::new(Kind::Array { element, len }, element.stride() * count, element.align)
    }

    /// What the type is made of.
    pub const fn kind(&self) -> Kind {
        self.kind
    }

    /// The size in bytes. A runtime-sized array counts as one element.
    pub const fn size(&self) -> usize {
        self.size
    }

    /// The alignment in bytes.
    pub const fn align(&self) -> usize {
        self.align
    }

    /// The distance in bytes between elements in an array of this type.
    pub const fn stride(&self) -> usize {
        self.size.next_multiple_of(self.align)
    }

    /// The members of a struct. Empty for any other type.
    pub const fn fields(&self) -> &'static [Field] {
        match self.kind {
            Kind::Struct(definition) => definition.fields,
            _ => &[],
        }
    }

    /// The member that has this name in Rust.
    pub const fn field(&self, rust_name: &str) -> Option<&'static Field> {
        let mut fields = self.fields();
        while let [field, rest @ ..] = fields {
            if same(field.rust_name, rust_name) {
                return Some(field);
            }
            fields = rest;
        }
        None
    }

    /// Whether it is a runtime-sized array, or ends in one.
    pub const fn is_runtime_sized(&self) -> bool {
        match (self.kind, self.fields()) {
            (Kind::Array { len, .. }, _) => len.is_none(),
            (_, [.., last]) => last.ty.is_runtime_sized(),
            _ => false,
        }
    }

    /// The offset and the stride of the runtime-sized array that it is, or that it ends in.
    #[doc(hidden)]
    pub const fn tail(&self) -> Option<(usize, usize)> {
        match (self.kind, self.fields()) {
            (Kind::Array { element, len: None }, _) => Some((0, element.stride())),
            (_, [.., last]) => match last.ty.tail() {
                Some((offset, stride)) => Some((last.offset + offset, stride)),
                None => None,
            },
            _ => None,
        }
    }

    /// Whether any of its bytes belong to no scalar.
    pub(crate) const fn has_padding(&self) -> bool {
        match self.kind {
            Kind::Plain(wgsl) => matches!(wgsl.as_bytes(), [b'm', b'a', b't', _, b'x', b'3', ..]),
            Kind::Constants(_) => false,
            Kind::Array { element, .. } => {
                element.has_padding() || element.size != element.stride()
            }
            Kind::Struct(definition) => {
                let (mut fields, mut used) = (definition.fields, 0);
                while let [field, rest @ ..] = fields {
                    if field.ty.has_padding() {
                        return true;
                    }
                    used += field.ty.size;
                    fields = rest;
                }
                used != self.size
            }
        }
    }
}

/// Spells the type as WGSL does.
impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.kind {
            Kind::Plain(wgsl) => f.write_str(wgsl),
            Kind::Constants(constants) => f.write_str(constants.scalar),
            Kind::Struct(definition) => f.write_str(definition.item.name),
            Kind::Array { element, len: Some(len) } => write!(f, "array<{element}, {len}>"),
            Kind::Array { element, len: None } => write!(f, "array<{element}>"),
        }
    }
}

/// Whether two texts are equal, which `==` cannot say in a constant.
pub(crate) const fn same(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([x, a_rest @ ..], [y, b_rest @ ..]) = (a, b) {
        if *x != *y {
            return false;
        }
        (a, b) = (a_rest, b_rest);
    }
    a.is_empty() && b.is_empty()
}
