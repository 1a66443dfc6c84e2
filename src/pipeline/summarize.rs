//! Makes the summary of a stage from its module.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::selection::Choice;
use super::shapes::{Catalogue, Shapes, matrix_layout};
use super::summary::{
    Builtin, Content, Declared, Extent, Field, Mode, Place, Qualifiers, Resource, Side, Source, Stage, Varying,
};
use super::usage::Usage;
use crate::facts::descriptors::{Binding, DescriptorTypes};
use crate::facts::interface::{Listed, Part, is_varying};
use crate::facts::pointers::Trails;
use crate::facts::types::TypeTable;
use crate::grammar::{BuiltIn, Decoration, ExecutionModel, StorageClass};
use crate::limits::summarized_members;
use crate::module::{Decorated, Def, EntryPoint, Inst, Module, Offset, Type};
use crate::report::Location;
use crate::sorted::sort_by_key;

/// The stage has more members than are summarized.
struct TooWide;

pub struct Summarizer<'m> {
    module: &'m Module<'m>,
    /// The module's place in the pipeline.
    number: usize,
    /// Of every instruction.
    offsets: Vec<Offset>,
    shapes: Shapes,
    types: TypeTable,
    trails: Trails,
    has_listed_constants: bool,
    /// These two are for the current stage.
    usage: Usage,
    members_left: usize,
}

impl<'m> Summarizer<'m> {
    pub fn new(module: &'m Module<'m>, number: usize, catalogue: &mut Catalogue) -> Self {
        let (offsets, shapes) = (module.insts().map(|inst| inst.offset).collect(), Shapes::new(module, catalogue));
        let (types, trails, has_listed_constants, usage, members_left) = Default::default();
        Self { module, number, offsets, shapes, types, trails, has_listed_constants, usage, members_left }
    }

    pub fn stage(&mut self, choice: &Choice<'m>, is_sound: bool) -> Stage {
        let entry = choice.entries[0];
        let titles = choice.entries.iter().take(2).map(|entry| format!("{entry} of {}", choice.origin)).collect();
        let content = match is_sound.then(|| self.content(&choice.entries)) {
            Some(Ok(content)) => content,
            Some(Err(TooWide)) => Content { extent: Extent::CutShort, ..Content::default() },
            None => Content::default(),
        };
        Stage { model: entry.model(), at: self.place(entry.inst.offset), titles, is_named: choice.is_named, content }
    }

    fn content(&mut self, entries: &[EntryPoint<'m>]) -> Result<Content, TooWide> {
        let (module, entry) = (self.module, entries[0]);
        self.usage = Usage::of(module, entries, &self.trails);
        self.members_left = summarized_members(module.words.len());
        let mode = |(kind, inst): (_, Inst)| Mode { kind, value: inst.arg(2).word(), at: self.place(inst.offset) };
        let modes = module.modes_of(entry.function().id()).map(mode).collect();
        let mut content = Content { extent: Extent::Whole, modes, payload: self.payload(entry), ..Content::default() };
        self.add_interface(entry, &mut content)?;
        let used: Vec<_> = self.usage.variables.keys().map(|&id| module.def(id)).collect();
        for (source, variable) in used.into_iter().filter_map(|variable| Some((source_of(variable)?, variable))) {
            content.resources.entry(source).or_default().push(self.resource(variable)?);
        }
        if !core::mem::replace(&mut self.has_listed_constants, true) {
            let ids = module.decorations().filter(|decoration| decoration.kind() == Decoration::SpecId);
            content.constants = ids.map(|id| (id.value(), self.whole(id.target(), id.target().ty()))).collect();
        }
        Ok(content)
    }

    fn place(&self, offset: Offset) -> Place {
        let instruction = self.offsets.partition_point(|&earlier| earlier < offset);
        Place { module: self.number, location: Location { instruction, offset: offset.0 as usize, operand_word: 0 } }
    }

    fn spend_on(&mut self, block: Type) -> Result<(), TooWide> {
        let cost = block.members().len().max(block.member_decorations().len() / 4);
        self.members_left = self.members_left.checked_sub(cost).ok_or(TooWide)?;
        Ok(())
    }

    fn whole(&self, variable: Def, ty: Type) -> Declared {
        self.declared(Part { variable, member: None, ty })
    }

    fn declared(&self, part: Part) -> Declared {
        let name = match part.member {
            None => source_name(part.variable),
            Some((block, index)) => format!("{} of {}", block.member_label(index), source_name(part.variable)),
        };
        Declared {
            name,
            ty: part.ty.to_string(),
            shape: self.shapes.of(part.ty),
            at: self.place(part.variable.offset()),
            used_at: self.usage.variables.get(&part.variable.id()).map(|&offset| self.place(offset)),
        }
    }

    fn payload(&self, entry: EntryPoint) -> Option<Declared> {
        let is_payload = |variable: &Def| variable.ty().storage() == Some(StorageClass::TaskPayloadWorkgroupEXT);
        let variable = match entry.model() {
            ExecutionModel::TaskEXT => self.module.def(self.usage.emitted_payload?),
            _ => self.usage.variables.keys().map(|&id| self.module.def(id)).find(is_payload)?,
        };
        Some(self.whole(variable, variable.data_type()))
    }

    fn add_interface(&mut self, entry: EntryPoint<'m>, content: &mut Content) -> Result<(), TooWide> {
        let mut seen = BTreeSet::new();
        for variable in entry.interface().map(|arg| arg.def()).filter(|it| it.is_variable() && seen.insert(it.id())) {
            let Some(storage) = variable.ty().storage().filter(|&storage| is_varying(storage)) else { continue };
            let listed = Listed { entry, variable, storage, data: variable.data_type(), used_at: None };
            self.spend_on(listed.data.innermost())?;
            self.add(listed, if listed.is_input() { &mut content.inputs } else { &mut content.outputs }, |_| true);
            if listed.is_input() && listed.find(Decoration::PassthroughNV).is_some() {
                self.add(listed, &mut content.outputs, |part| part.inherited(Decoration::PassthroughNV).is_some());
            }
        }
        Ok(())
    }

    fn add(&self, listed: Listed, side: &mut Side, is_wanted: impl Fn(Part) -> bool) {
        if listed.is_located() {
            let placed = listed.placed_parts(&self.types).filter(|&(part, _)| is_wanted(part));
            side.varyings.extend(placed.map(|(part, location)| self.varying(part, location)));
            return;
        }
        let kind = |part: Part| part.own(Decoration::BuiltIn).map(|decoration| BuiltIn(decoration.value()));
        let at = self.place(listed.variable.offset());
        let is_passed_through = listed.find(Decoration::PassthroughNV).is_some();
        for kind in listed.parts().filter(|&part| is_wanted(part)).filter_map(kind) {
            let accessed_at = self.usage.access(listed.variable, kind).map(|offset| self.place(offset));
            side.builtins.push(Builtin { kind, at, accessed_at: accessed_at.or(is_passed_through.then_some(at)) });
        }
        let members: Vec<_> = listed.members().filter_map(kind).collect();
        if !members.is_empty() {
            side.builtin_block.get_or_insert((at, members));
        }
    }

    fn varying(&self, mut part: Part, location: u64) -> Varying {
        if part.ty.is_array() && part.inherited(Decoration::PerViewNV).is_some() {
            part.ty = part.ty.element();
        }
        let mut qualifiers = Qualifiers::empty();
        qualifiers.set(Qualifiers::Patch, part.inherited(Decoration::Patch).is_some());
        qualifiers.set(Qualifiers::PerPrimitiveEXT, part.inherited(Decoration::PerPrimitiveEXT).is_some());
        qualifiers.set(Qualifiers::RelaxedPrecision, part.inherited(Decoration::RelaxedPrecision).is_some());
        Varying {
            declared: self.declared(part),
            location,
            component: part.own(Decoration::Component).map_or(0, Decorated::value),
            rows: self.shapes.rows(part.ty).into(),
            qualifiers,
            member: part.member.map(|(block, index)| (index, block.members().len())),
        }
    }

    /// The members of nested structs count too, since one stage may wrap or cut short what another does not.
    fn fields(&mut self, variable: Def, block: Type) -> Result<Vec<Field>, TooWide> {
        let (mut fields, mut pending) = (Vec::new(), Vec::from([(block, 0, true)]));
        while let Some((owner, start, is_outermost)) = pending.pop() {
            self.spend_on(owner)?;
            for (ty, index) in owner.members().zip(0..) {
                let Some(given) = owner.member_decoration(index, Decoration::Offset) else { continue };
                let offset = start + u64::from(given.value());
                if ty.is_struct() {
                    // HLSL and WGSL put the user's struct into a block of its own.
                    pending.push((ty, offset, is_outermost && owner.members().len() == 1));
                    continue;
                }
                let name = self.module.member_name(owner.id(), index).filter(|_| is_outermost);
                fields.push(Field {
                    declared: self.declared(Part { variable, member: Some((owner, index)), ty }),
                    source_name: name.map(|name| name.to_string()).unwrap_or_default(),
                    offset,
                    matrix_layout: matrix_layout(owner, index),
                });
            }
        }
        sort_by_key(&mut fields, |field| field.offset);
        Ok(fields)
    }

    fn resource(&mut self, variable: Def) -> Result<Resource, TooWide> {
        let block = variable.data_type().innermost();
        let fields = self.fields(variable, block)?;
        let known = Some(DescriptorTypes::fitting(variable)).filter(|types| !types.is_empty());
        Ok(Resource {
            declared: self.whole(variable, block),
            descriptors: known.unwrap_or(DescriptorTypes::all()),
            fields,
        })
    }
}

/// A block without an instance name goes by the name of its struct.
fn source_name(variable: Def) -> String {
    let (module, block) = (variable.module, variable.data_type().innermost());
    let is_nameless = variable.to_string() == format!("`%{}`", module.number(variable.id()));
    if is_nameless && block.is_struct() { block.def().to_string() } else { variable.to_string() }
}

fn source_of(variable: Def) -> Option<Source> {
    let bank = variable.decoration(Decoration::BankNV).map_or(0, Decorated::value);
    match variable.ty().storage()? {
        StorageClass::PushConstant => Some(Source::PushConstants { bank }),
        _ => Binding::of(variable).map(Source::Descriptor),
    }
}
