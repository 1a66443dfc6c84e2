//! Reports as JSON.

use alloc::string::String;
use alloc::vec::Vec;

use serde_json::json;

use crate::Report;

/// A report as one line of JSON.
pub fn json(report: &Report) -> String {
    let diagnostics = report.diagnostics().iter().map(|diagnostic| {
        let related: Vec<_> = diagnostic.related.iter().map(|label| label.location.instruction).collect();
        json!({"severity": alloc::format!("{}", diagnostic.severity), "rule": diagnostic.rule.id(),
            "message": diagnostic.message, "instruction": diagnostic.location.map(|at| at.instruction),
            "related": related, "vuids": diagnostic.vuids})
    });
    alloc::format!("{}", json!({"valid": report.is_valid(), "diagnostics": diagnostics.collect::<Vec<_>>()}))
}
