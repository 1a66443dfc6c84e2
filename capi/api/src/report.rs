//! Reports, to walk or to render.

use std::ffi::{CString, c_char, c_int};
use std::sync::OnceLock;

use spvet::requirements::Needs;
use spvet::{Checked, output};
use spvet_c_common::{Failure, c_string};

use crate::arena::Arena;
use crate::status::attempt;
use crate::view::{Finding, Module};

type Render = fn(&[Checked]) -> Result<String, Failure>;

/// In the order of `spvet_format`.
const FORMATS: [Render; 6] = [
    |modules| Ok(modules.iter().map(Checked::text).collect()),
    |modules| Ok(after_requirements(modules, output::short)),
    |modules| Ok(modules.iter().map(|module| module.json() + "\n").collect()),
    |modules| Ok(output::sarif(modules.iter().map(|module| &module.located))),
    |modules| Ok(after_requirements(modules, output::github)),
    profile,
];

fn after_requirements(modules: &[Checked], findings: fn(&output::Located) -> String) -> String {
    modules.iter().map(|module| module.requirements_text().unwrap_or_default() + &findings(&module.located)).collect()
}

fn profile(modules: &[Checked]) -> Result<String, Failure> {
    let mut needs = Needs::default();
    for module in modules {
        let unlisted =
            || Failure::wrong_value(format!("the report has no requirements of `{}`", module.located.path()));
        needs.merge(&module.requirements.as_ref().ok_or_else(unlisted)?.into());
    }
    needs.to_profile().map_err(Failure::wrong_value)
}

pub struct Report {
    checked: Vec<Checked>,
    device_count: usize,
    renderings: [OnceLock<CString>; FORMATS.len()],
    modules: Vec<Module>,
    findings: Vec<Finding>,
    /// Holds what the modules and findings point to.
    _arena: Arena,
}

impl Report {
    pub fn new(checked: Vec<Checked>, device_count: usize) -> Self {
        let (mut arena, mut modules, mut findings) = (Arena::default(), Vec::new(), Vec::new());
        for (index, module) in checked.iter().enumerate() {
            modules.push(Module::new(&mut arena, module));
            let diagnostics = module.report().diagnostics().iter();
            findings.extend(diagnostics.map(|diagnostic| Finding::new(&mut arena, index, &module.located, diagnostic)));
        }
        Self { checked, device_count, renderings: Default::default(), modules, findings, _arena: arena }
    }

    fn rendered(&self, format: c_int) -> Result<&CString, Failure> {
        let unknown = || Failure::wrong_value(format!("no format has the number {format}"));
        let (render, rendering) = FORMATS.iter().zip(&self.renderings).nth(format as usize).ok_or_else(unknown)?;
        if let Some(earlier) = rendering.get() {
            return Ok(earlier);
        }
        let text = render(&self.checked)?;
        Ok(rendering.get_or_init(|| c_string(&text)))
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn spvet_report_render(report: Option<&Report>, format: c_int) -> *const c_char {
    let rendered = attempt(|| report.ok_or_else(|| Failure::null("the report"))?.rendered(format));
    rendered.map_or(std::ptr::null(), |text| text.as_ptr())
}

#[unsafe(no_mangle)]
pub extern "C" fn spvet_report_finding(report: Option<&Report>, index: usize) -> Option<&Finding> {
    report?.findings.get(index)
}

#[unsafe(no_mangle)]
pub extern "C" fn spvet_report_module(report: Option<&Report>, index: usize) -> Option<&Module> {
    report?.modules.get(index)
}

#[unsafe(no_mangle)]
pub extern "C" fn spvet_report_runs_on(report: Option<&Report>, module: usize, device: usize) -> bool {
    let report = report.filter(|report| device < report.device_count);
    report.and_then(|report| report.checked.get(module)).is_some_and(|module| module.report().runs_on(device))
}

#[unsafe(no_mangle)]
pub extern "C" fn spvet_report_destroy(report: Option<Box<Report>>) {
    drop(report);
}
