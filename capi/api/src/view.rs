//! Results as the plain structures that C reads.

use std::ffi::c_char;

use spvet::compat::SpirvResult;
use spvet::grammar::Version;
use spvet::output::{Excerpt, Located};
use spvet::requirements::Requirements;
use spvet::{Checked, Diagnostic, Location};

use crate::arena::Arena;
use crate::need::Need;

const NO_INSTRUCTION: usize = usize::MAX;

#[repr(C)]
struct Line {
    file: *const c_char,
    line: usize,
    column: usize,
    text: *const c_char,
}

#[repr(C)]
struct Place {
    label: *const c_char,
    instruction: usize,
    offset: usize,
    operand_word: usize,
    input: Line,
    source: Line,
}

#[repr(C)]
enum Severity {
    Warning,
    Error,
}

#[repr(C)]
pub struct Finding {
    severity: Severity,
    khronos_result: SpirvResult,
    module: usize,
    rule: *const c_char,
    message: *const c_char,
    help: *const c_char,
    specification: *const c_char,
    place: *const Place,
    related: *const *const Place,
    notes: *const *const c_char,
    vuids: *const *const c_char,
}

#[repr(C)]
pub struct Module {
    path: *const c_char,
    name: *const c_char,
    errors: usize,
    warnings: usize,
    lowest_vulkan: u32,
    needs: *const *const Need,
}

impl Line {
    fn new(arena: &mut Arena, file: &str, excerpt: Option<&Excerpt>) -> Self {
        let (line, column, text) = excerpt.map_or((0, 0, ""), |it| (it.line, it.column, &it.text));
        Self { file: arena.string(file), line, column, text: arena.string(text) }
    }
}

impl Place {
    fn kept(
        arena: &mut Arena,
        located: &Located,
        label: &str,
        location: Option<Location>,
        excerpt: Option<&Excerpt>,
    ) -> *const Self {
        let source = location.and_then(|location| located.source(location));
        let place = Self {
            label: arena.string(label),
            instruction: location.map_or(NO_INSTRUCTION, |location| location.instruction),
            offset: location.map_or(0, |location| location.offset),
            operand_word: location.map_or(0, |location| location.operand_word),
            input: Line::new(arena, located.path(), excerpt),
            source: Line::new(arena, source.map_or("", |it| &it.file), source.map(|it| &it.excerpt)),
        };
        arena.one(place)
    }
}

impl Finding {
    pub fn new(arena: &mut Arena, module: usize, located: &Located, diagnostic: &Diagnostic) -> Self {
        let found = diagnostic.found.as_deref().unwrap_or_default();
        Self {
            severity: if diagnostic.severity == spvet::Severity::Error { Severity::Error } else { Severity::Warning },
            khronos_result: diagnostic.rule.class().into(),
            module,
            rule: arena.string(diagnostic.rule.id()),
            message: arena.string(&diagnostic.message),
            help: arena.string(diagnostic.help.as_deref().unwrap_or_default()),
            specification: arena.string(&diagnostic.specification),
            place: Place::kept(arena, located, found, diagnostic.location, located.excerpt_of(diagnostic)),
            related: arena.list(&diagnostic.related, |arena, label| {
                let home = located.home_of(label).unwrap_or(located);
                Place::kept(arena, home, &label.text, Some(label.location), home.excerpt(label.location))
            }),
            notes: arena.list(&diagnostic.notes, |arena, note| arena.string(note)),
            vuids: arena.list(&diagnostic.vuids, |arena, vuid| arena.string(vuid)),
        }
    }
}

impl Module {
    pub fn new(arena: &mut Arena, checked: &Checked) -> Self {
        let (report, requirements) = (checked.report(), checked.requirements.as_ref());
        let needs = requirements.map(|requirements| Need::all(arena, requirements)).unwrap_or_default();
        Self {
            path: arena.string(checked.located.path()),
            name: arena.string(checked.located.name().unwrap_or_default()),
            errors: report.errors().count() + report.omitted_errors(),
            warnings: report.warnings().count() + report.omitted_warnings(),
            lowest_vulkan: requirements.map(Requirements::lowest_version).map_or(0, vulkan_encoding),
            needs: arena.list(needs, Arena::one),
        }
    }
}

fn vulkan_encoding(version: Version) -> u32 {
    u32::from(version.major()) << 22 | u32::from(version.minor()) << 12
}
