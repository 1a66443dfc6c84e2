//! Resources that share a binding.

use alloc::vec::Vec;

use crate::engine::Context;
use crate::facts::descriptors::{Binding, DescriptorTypes};
use crate::module::{Def, EntryPoint, Id};
use crate::report::Checked;
use crate::sorted::heap_sort;
use crate::wording::any_of;

/// The resources that the current entry point uses.
#[derive(Default)]
pub struct Bindings(Vec<(Binding, Id)>);

impl Bindings {
    #[cold]
    pub fn check<'m>(&mut self, cx: &Context, entry: EntryPoint, used: impl Iterator<Item = Def<'m>>) {
        let resources = used.filter(|&variable| !DescriptorTypes::fitting(variable).is_empty());
        self.0.clear();
        self.0.extend(resources.filter_map(|variable| Some((Binding::of(variable)?, variable.id()))));
        heap_sort(&mut self.0);
        self.0.dedup();
        for sharers in self.0.chunk_by(|a, b| a.0 == b.0) {
            let _ = one_type_fits(entry, sharers[0].0, sharers.iter().map(|&(_, id)| cx.def(id)));
        }
    }
}

fn one_type_fits<'m>(entry: EntryPoint, place: Binding, mut sharers: impl Iterator<Item = Def<'m>>) -> Checked {
    let Some(mut narrowest) = sharers.next() else { return Ok(()) };
    let mut common = DescriptorTypes::fitting(narrowest);
    for variable in sharers {
        let (fitting, Binding { set, binding }) = (DescriptorTypes::fitting(variable), place);
        if !fitting.intersects(common) {
            fault!(
                "binding-type",
                variable,
                "no descriptor type fits both {narrowest} and {variable}, which share binding {binding} of set {set}"
            )
            .see(narrowest, format_args!("this needs {}", any_of(common.names())))
            .note(format_args!("{variable} needs {}, and {entry} uses both", any_of(fitting.names())))
            .help("give each its own binding, unless the binding is mutable or mapped to a descriptor heap")
            .cause(variable.id())
            .emit()?;
        } else if !fitting.contains(common) {
            (narrowest, common) = (variable, common & fitting);
        }
    }
    Ok(())
}
