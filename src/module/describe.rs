//! How ids, types and operands read in messages. All of it is off the hot path, and its length is bounded.

use alloc::vec::Vec;
use core::fmt::{self, Display};

use super::decorations::Decorated;
use super::handles::{Arg, Def, EntryPoint, Inst, Module, Type};
use super::ids::Id;
use super::tables::Name;
use super::text::Text;
use super::traits::Scalars;
use crate::grammar::{Entry, FPEncoding, Op, Sort, StorageClass};
use crate::sorted::{heap_sort, sort_instructions};

impl<'m> Module<'m> {
    fn name_entry(&self, id: Id) -> Option<&Name> {
        let names = self.lookups.names.get_or_init(|| {
            let named = self.insts().filter(|inst| inst.op == Op::Name && inst.word(2) != 0);
            let mut offsets: Vec<_> = named.map(|inst| inst.offset).collect();
            let (id, text) =
                (|&offset: &_| self.inst(offset).arg(0).id(), |offset| self.inst(offset).arg(1).last_text().0);
            sort_instructions(&mut offsets, &|a, b| text(a).cmp(text(b)));
            let mut names = Vec::with_capacity(offsets.len());
            for alike in offsets.chunk_by(|&a, &b| text(a) == text(b)) {
                let is_shared = alike.iter().any(|offset| id(offset) != id(&alike[0]));
                names.extend(alike.iter().map(|&offset| Name { id: id(&offset), offset, is_shared }));
            }
            heap_sort(&mut names);
            names
        });
        names.get(names.partition_point(|name| name.id < id)).filter(|name| name.id == id)
    }

    /// The OpName of an id, unless it is empty.
    fn debug_name(&self, id: Id) -> Option<Text<'_>> {
        self.name_entry(id).map(|name| self.inst(name.offset).arg(1).last_text())
    }

    fn shares_name(&self, id: Id) -> bool {
        self.name_entry(id).is_some_and(|name| name.is_shared)
    }

    /// `%name`: from the assembly text, else from OpName, else from what it is, else the number.
    pub fn bare_name(&self, id: Id) -> impl Display {
        fmt::from_fn(move |out| {
            match (self.text_names.and_then(|names| names.name(Id(self.number(id)))), self.debug_name(id)) {
                (Some(name), _) => write!(out, "%{}", crate::wording::inert(format_args!("{name:.100}"))),
                (_, Some(name)) if self.shares_name(id) => write!(out, "%{name}_{}", self.number(id)),
                (_, Some(name)) => write!(out, "%{name}"),
                _ => write!(out, "%{}", self.derived_name(id, 3)),
            }
        })
    }

    /// Names a simple type or constant as `spirv-dis` does, such as `v4float` or `int_1`, nesting `depth` deep.
    fn derived_name(&self, id: Id, depth: u8) -> impl Display {
        fmt::from_fn(move |out| self.write_derived_name(self.def(id), id, depth, out))
    }

    fn write_derived_name(&self, def: Def, id: Id, depth: u8, out: &mut fmt::Formatter) -> fmt::Result {
        let ty = def.as_type();
        let part = |part: Type| match self.debug_name(part.id()) {
            Some(name) => alloc::format!("{name}"),
            None => alloc::format!("{}", self.derived_name(part.id(), depth - 1)),
        };
        let sign = if ty.is_signed() { "" } else { "u" };
        match (def.op(), ty.width(), def.signed_integer()) {
            (Op::TypeVoid, ..) => out.write_str("void"),
            (Op::TypeBool, ..) => out.write_str("bool"),
            (Op::TypeInt, 32, _) => write!(out, "{sign}int"),
            (Op::TypeInt, width, _) => write!(out, "{sign}int{width}"),
            (Op::TypeFloat, 32, _) => out.write_str("float"),
            (Op::TypeFloat, width, _) if ty.is(Scalars::IEEE) => write!(out, "float{width}"),
            (Op::ConstantTrue, ..) => out.write_str("true"),
            (Op::ConstantFalse, ..) => out.write_str("false"),
            _ if depth == 0 => self.number(id).fmt(out),
            (Op::TypeVector, ..) => write!(out, "v{}{}", ty.count().unwrap_or(0), part(ty.element())),
            (Op::TypeMatrix, ..) => write!(out, "mat{}{}", ty.count().unwrap_or(0), part(ty.element())),
            (Op::TypePointer, ..) => {
                write!(out, "_ptr_{}_{}", StorageClass(def.inst().arg(0).word()), part(ty.element()))
            }
            (Op::Constant, _, Some(value)) => {
                write!(out, "{}_{}{}", part(def.ty()), if value < 0 { "n" } else { "" }, value.unsigned_abs())
            }
            _ => self.number(id).fmt(out),
        }
    }

    /// The name from debug information where only that has one, and otherwise the bare name.
    fn source_name(&self, id: Id) -> impl Display {
        fmt::from_fn(move |out| {
            let in_text = self.text_names.and_then(|names| names.name(Id(self.number(id))));
            let is_named = in_text.is_some() || self.debug_name(id).is_some();
            match (!is_named).then(|| self.described_name(id, None)).flatten() {
                Some(name) => name.fmt(out),
                None => self.bare_name(id).fmt(out),
            }
        })
    }

    /// The name of an id that may be undefined, quoted for a message.
    pub fn name(&self, id: Id) -> impl Display {
        fmt::from_fn(move |out| write!(out, "`{}`", self.source_name(id)))
    }

    /// The first extension that it declares and the grammar lacks.
    pub fn unknown_extension(&self) -> Option<Text<'_>> {
        let is_unknown = |inst: &Inst| inst.op == Op::Extension && inst.arg(0).text().extension().is_none();
        let offset =
            self.lookups.unknown_extension.get_or_init(|| self.insts().find(is_unknown).map(|inst| inst.offset));
        offset.map(|offset| self.inst(offset).arg(0).last_text())
    }
}

impl Display for Def<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.module.name(self.id()).fmt(out)
    }
}

impl Def<'_> {
    /// "`%x` is `f32`", "`%t` is the type `f32`", and so on.
    pub fn description(self) -> impl Display {
        fmt::from_fn(move |out| match (self.sort(), self.signed_integer()) {
            (Sort::Value, Some(value)) => write!(out, "{self} is the {} constant {value}", self.ty()),
            (Sort::Value, _) if self.ty().is_known() && !self.ty().is_void() => write!(out, "{self} is {}", self.ty()),
            (Sort::Type, _) => write!(out, "{self} is the type {}", self.as_type()),
            (Sort::Value | Sort::Any, _) => write!(out, "{self} is the result of {}", self.inst()),
            (Sort::None, _) => out.write_str("it is not defined"),
            (sort, _) => write!(out, "{self} is {}", sort.noun()),
        })
    }
}

impl Display for Type<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "`{}`", self.notation())
    }
}

impl Type<'_> {
    /// As it displays, without the quotes.
    pub fn notation(self) -> impl Display {
        fmt::from_fn(move |out| self.write(4, out))
    }

    /// "member `tint`", or "member 2" if it has no name.
    pub fn member_label(self, index: u32) -> impl Display {
        fmt::from_fn(move |out| match self.module.member_name(self.id(), index) {
            Some(name) => write!(out, "member `{name}`"),
            None => write!(out, "member {index}"),
        })
    }

    /// Nests at most `depth` deep, and then falls back on the name.
    fn write(self, depth: u8, out: &mut fmt::Formatter) -> fmt::Result {
        let (inst, name) = (self.inst(), self.module.source_name(self.id()));
        let element = fmt::from_fn(|out| self.element().write(depth - 1, out));
        let count = fmt::from_fn(|out| match self.count() {
            Some(count) => count.fmt(out),
            None => self.module.bare_name(inst.arg(1).id()).fmt(out),
        });
        match self.op() {
            _ if !self.is_known() => out.write_str("?"),
            Op::TypeVoid => out.write_str("void"),
            Op::TypeBool => out.write_str("bool"),
            Op::TypeInt => write!(out, "{}{}", if self.is_signed() { 'i' } else { 'u' }, self.width()),
            Op::TypeFloat => match inst.arg(1).present() {
                Some(encoding) => FPEncoding(encoding.word()).fmt(out),
                None => write!(out, "f{}", self.width()),
            },
            Op::TypeStruct => write!(out, "struct {name}"),
            _ if depth == 0 => name.fmt(out),
            Op::TypeVector => write!(out, "vec{count}<{element}>"),
            Op::TypeVectorIdEXT => write!(out, "vector<{element}, {count}>"),
            Op::TypeMatrix => {
                let (rows, component) = (self.element().count().unwrap_or(0), self.element().lane());
                write!(out, "mat{count}x{rows}<{}>", fmt::from_fn(|out| component.write(0, out)))
            }
            Op::TypeArray => write!(out, "array<{element}, {count}>"),
            Op::TypeRuntimeArray => write!(out, "array<{element}>"),
            Op::TypeFunction => {
                write!(out, "fn({}) -> {element}", crate::wording::count(self.members().len(), "parameter"))
            }
            Op::TypeTensorARM => write!(out, "tensor<{element}> {name}"),
            Op::TypeSampler => out.write_str("sampler"),
            Op::TypeSampledImage => write!(out, "sampled {element}"),
            Op::TypeImage => {
                let flag = |index, text| if inst.arg(index).word() == 1 { text } else { "" };
                write!(
                    out,
                    "image{}{}{}<{element}>",
                    crate::grammar::Dim(inst.arg(1).word()),
                    flag(4, "MS"),
                    flag(3, "Array")
                )
            }
            op => match self.storage() {
                Some(storage) if op == Op::TypePointer => write!(out, "ptr<{storage}, {element}>"),
                Some(storage) => write!(out, "ptr<{storage}>"),
                None if self.is_cooperative_matrix() => write!(out, "coopmat<{element}> {name}"),
                None => write!(out, "{op} {name}"),
            },
        }
    }
}

/// "OpFAdd", or "GLSL.std.450 Sin".
impl Display for Inst<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.extended().and_then(|(set, number)| Some((set, set.instruction(number)?))) {
            Some((set, entry)) => write!(out, "{} {entry}", set.name()),
            None if self.is_embedded() => write!(out, "OpSpecConstantOp {}", self.op.entry().map_or("", Entry::name)),
            None => self.op.fmt(out),
        }
    }
}

/// "Operand 2 of OpFAdd".
impl Display for Arg<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} of {}", self.locate().map_or("an operand", |(_, name)| name), self.inst)
    }
}

impl Display for Decorated<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.kind().fmt(out)
    }
}

impl Decorated<'_> {
    /// "`%name`" or "member `tint` of `%name`".
    pub fn bearer(self) -> impl Display {
        self.bearer_in(self.target())
    }

    /// The same for a variable that holds the target: "`%variable`" or "member `tint` of `%variable`".
    pub fn bearer_in(self, variable: Def) -> impl Display {
        fmt::from_fn(move |out| match self.member() {
            Some(member) => write!(out, "{} of {variable}", self.target().as_type().member_label(member)),
            None => variable.fmt(out),
        })
    }
}

impl Display for EntryPoint<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "the {} entry point \"{}\"", self.model(), self.inst.arg(2).last_text())
    }
}
