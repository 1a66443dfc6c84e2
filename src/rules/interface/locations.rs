//! Assigns locations and components to the inputs and outputs of a stage, as intervals, and finds what overlaps.

use alloc::vec::Vec;

use crate::facts::interface::{Listed, Part};
use crate::facts::types::{Holds, TypeTable, components};
use crate::grammar::{Capability, Decoration, ExecutionModel, Models};
use crate::module::{Decorated, EntryPoint, Id, Offset, Traits, Type};
use crate::report::{Checked, Cite};
use crate::sorted::heap_sort;
use crate::wording::count;

/// No device has this many locations, so an overlap beyond is only a warning.
const PLAUSIBLE_LOCATIONS: u64 = 4096;

/// Locations are counted apart in each of these.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Space {
    is_output: bool,
    is_patch: bool,
    /// The Index of a fragment output.
    index: u32,
    /// The Stream of a geometry output.
    stream: u32,
}

/// The locations from `start` up to `end` that a variable or member takes. They sort by the first three fields.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    space: Space,
    start: u64,
    /// Its place in the interface list.
    order: usize,
    end: u64,
    /// The components that it takes: four bits for each even location, then four for each odd one. They differ for a
    /// vector of three 64-bit numbers.
    lanes: u8,
    /// A bit for each decoration that steers interpolation.
    interpolation: u8,
    /// Its Location decoration.
    given: Offset,
    variable: Id,
    member: Option<u32>,
}

#[derive(Default)]
pub struct Scratch {
    claims: Vec<Claim>,
}

fn has_locations(model: ExecutionModel) -> bool {
    use ExecutionModel as Model;
    matches!(
        model,
        Model::Vertex | Model::TessellationControl | Model::TessellationEvaluation | Model::Geometry | Model::Fragment
    ) || Models::MESH_STAGES.contains(model)
}

/// The rule at its level for a stage.
fn for_stage(entry: EntryPoint, cite: Cite) -> Cite {
    cite.error_if(has_locations(entry.model()) && !Models::MESH_STAGES.contains(entry.model()))
}

impl Scratch {
    pub fn check<'m>(&mut self, interface: impl Iterator<Item = Listed<'m>>, types: &TypeTable) {
        self.claims.clear();
        let mut last = None;
        for listed in interface.filter(|it| has_locations(it.entry.model()) && it.is_located()) {
            last = Some(listed.entry);
            if !listed.data.is_suspect() {
                let _ = self.assign(listed, types);
            }
        }
        let Some(entry) = last else { return };
        heap_sort(&mut self.claims);
        for claims in self.claims.chunk_by(|a, b| a.space == b.space) {
            if claims.array_windows().any(|[earlier, later]| earlier.end > later.start) {
                overlaps(entry, claims);
            }
        }
    }

    fn assign(&mut self, listed: Listed, types: &TypeTable) -> Checked {
        let (variable, ty, direction) = (listed.variable, listed.unarrayed(), listed.direction());
        let location = variable.decoration(Decoration::Location);
        if location.is_none() && !(ty.is_struct() && ty.has(Decoration::Block)) {
            let cite = if ty.is_struct() { rule!("location-missing" @ 4917) } else { rule!("location-missing" @ 4916) };
            let cite = for_stage(listed.entry, cite);
            return fault!(cite, variable, "the {direction} {variable} has no Location")
                .help("decorate it with a Location; in GLSL, that is `layout(location = N)`")
                .cause(variable.id())
                .emit();
        }
        // A Boolean draws an error as a variable, and a pointer as an interface type.
        if types.holds(ty, Holds::FOREIGN) && !ty.contains(Traits::BOOL) {
            let cite = for_stage(listed.entry, rule!("interface-type"));
            return fault!(cite, variable, "the {direction} {variable} is {ty}, which cannot be given locations")
                .emit();
        }
        for (part, location) in listed.given_locations() {
            let Some(location) = location else {
                let cite = for_stage(listed.entry, rule!("location-missing" @ 4919));
                return fault!(cite, ty, "{part} has no Location, and neither has the variable").cause(ty.id()).emit();
            };
            self.claim(listed, part, location, types)?;
        }
        Ok(())
    }

    fn claim(&mut self, listed: Listed, part: Part, given: Decorated, types: &TypeTable) -> Checked {
        let (location, footprint) = (given.value(), types.of(part.ty));
        if let Some(inner) = footprint.located.map(|id| part.ty.module.def(id)) {
            let cite = for_stage(listed.entry, rule!("location-misplaced" @ 4918));
            return fault!(cite, inner, "{part} has a Location, so the members of {inner} within it cannot")
                .see(given, "the outer Location")
                .cause(inner.id())
                .emit();
        }
        let value = |kind| part.own(kind).map_or(0, |decoration| decoration.value());
        let is_fragment = listed.entry.model() == ExecutionModel::Fragment;
        let is_streamed = listed.entry.model() == ExecutionModel::Geometry && !listed.is_input();
        let steering =
            INTERPOLATION.iter().chain(&[Decoration::PerVertexKHR]).filter(|_| is_fragment && listed.is_input());
        let lanes = lanes(part.ty.innermost(), value(Decoration::Component));
        self.claims.push(Claim {
            space: Space {
                is_output: !listed.is_input(),
                is_patch: listed.variable.has(Decoration::Patch),
                index: listed.variable.decoration(Decoration::Index).map_or(0, |index| index.value()),
                stream: part.inherited(Decoration::Stream).filter(|_| is_streamed).map_or(0, |stream| stream.value()),
            },
            start: location.into(),
            end: u64::from(location) + length(part, types),
            lanes: lanes.rotate_left(location % 2 * 4),
            interpolation: steering.fold(0, |bits, &kind| bits << 1 | u8::from(part.inherited(kind).is_some())),
            given: given.inst().offset,
            variable: part.variable.id(),
            member: part.member.map(|(_, index)| index),
            order: self.claims.len(),
        });
        Ok(())
    }
}

/// How many locations a variable or member takes. The array of its views takes none.
fn length(part: Part, types: &TypeTable) -> u64 {
    let ty = part.ty;
    let one_view = |part: Part<'_>| {
        let ty = if part.inherited(Decoration::PerViewNV).is_some() { part.ty.unarrayed() } else { part.ty };
        u64::from(types.of(ty).locations)
    };
    if part.member.is_some() || !ty.is_block() || !ty.module.has(Capability::MeshShadingNV) {
        return one_view(part);
    }
    ty.members().zip(0..).map(|(member, index)| one_view(Part { member: Some((ty, index)), ty: member, ..part })).sum()
}

/// The components that an element takes in its first location and in the next. Matrices and structs take them all.
fn lanes(element: Type, first: u32) -> u8 {
    match components(element) {
        Some(count @ ..=4) => (((1 << count) - 1) << first.min(4) & 0xf) * 0x11,
        Some(count @ ..8) => (1 << count) - 1,
        _ => u8::MAX,
    }
}

/// Sweeps over the claims of one space, which are sorted by their start.
#[inline(never)]
fn overlaps(entry: EntryPoint, claims: &[Claim]) {
    let module = entry.inst.module;
    let part = |claim: &Claim| {
        let variable = module.def(claim.variable);
        Part { variable, member: claim.member.map(|index| (variable.ty(), index)), ty: variable.ty() }
    };
    // In each lane, and in all together, the claim that reaches furthest.
    let (mut holders, mut furthest): ([Option<&Claim>; 8], Option<&Claim>) = Default::default();
    for claim in claims {
        let lanes = (0..8).filter(|lane| claim.lanes >> lane & 1 != 0);
        let clashes = lanes.clone().filter_map(|lane: usize| {
            let location = claim.start + ((claim.start ^ (lane as u64 / 4)) & 1);
            let holder = holders[lane].filter(|holder| location < holder.end.min(claim.end))?;
            Some((location, lane % 4, holder))
        });
        if let Some((location, component, holder)) =
            clashes.min_by_key(|&(location, component, _)| (location, component))
        {
            let cite =
                if claim.space.is_output { rule!("location-overlap" @ 8722) } else { rule!("location-overlap" @ 8721) };
            let cite = for_stage(entry, cite).error_if(location < PLAUSIBLE_LOCATIONS);
            let (one, other) = (part(holder), part(claim));
            let _ = fault!(
                cite,
                module.inst(claim.given),
                "{one} and {other} both take component {component} of location {location}"
            )
            .see(entry, format_args!("both belong to {entry}"))
            .see(
                one.variable,
                format_args!("takes {} from location {}", count(holder.end - holder.start, "location"), holder.start),
            )
            .see(other.variable, format_args!("starts at location {}", claim.start))
            .cause(holder.variable)
            .emit();
        } else if let Some(holder) =
            furthest.filter(|it| claim.start < it.end && it.interpolation != claim.interpolation)
        {
            let (one, other, location) = (part(holder), part(claim), claim.start);
            let _ = fault!(
                "location-interpolation" @ 10604,
                other.variable,
                "{one} and {other} share location {location}, but are not interpolated alike"
            )
            .see(one.variable, "the other input")
            .emit();
        }
        let extend =
            |holder: &mut Option<_>| *holder = holder.filter(|it: &&Claim| it.end >= claim.end).or(Some(claim));
        lanes.for_each(|lane| extend(&mut holders[lane]));
        extend(&mut furthest);
    }
}

const INTERPOLATION: [Decoration; 4] =
    [Decoration::Flat, Decoration::NoPerspective, Decoration::Centroid, Decoration::Sample];
