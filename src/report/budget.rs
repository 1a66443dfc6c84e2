//! The budget for work that a module could make a check repeat without bound.
//!
//! A module that was not wholly checked for errors is never valid. Checks that can only warn have a budget of their
//! own, so that they cannot make a valid module invalid.

use core::fmt::Display;

use super::finding::Site;
use super::rule::{Cite, Level};
use crate::limits;
use crate::module::Module;

impl Module<'_> {
    /// Pays for steps of a check that can give an error. The first refusal is an error.
    pub fn affords<'a>(&self, steps: usize, site: impl Into<Site<'a>>) -> bool {
        self.spend(Level::Error, steps, site.into())
    }

    /// The same for a check that reports only `cite`. A refusal is no worse than that finding would be.
    pub fn affords_for<'a>(&self, cite: Cite, steps: usize, site: impl Into<Site<'a>>) -> bool {
        self.spend(self.options.levels.of(cite), steps, site.into())
    }

    fn spend(&self, level: Level, steps: usize, site: Site) -> bool {
        let (budget, mut state) = (limits::budget(self.words.len()), self.findings.0.borrow_mut());
        let spent = match level {
            Level::Allow => return false,
            Level::Warn => &mut state.spent.on_warnings,
            Level::Error => &mut state.spent.on_errors,
        };
        let was_within = *spent <= budget;
        *spent = spent.saturating_add(steps);
        let is_within = *spent <= budget;
        drop(state);
        if was_within && !is_within {
            give_up(level, site, text!("{budget} steps for very wide or deep declarations that are used very often"));
        }
        is_within
    }
}

/// Reports that a `limit` has cut short a check whose findings have this level.
#[cold]
pub fn give_up(level: Level, site: Site, limit: impl Display) {
    let limit = &limit;
    let _ = match level {
        Level::Allow => return,
        Level::Warn => fault!("partly-checked", site, "some warnings may be missing: spvet has a limit of {limit}")
            .cause(0u8)
            .emit(),
        Level::Error => {
            fault!("check-limit", site, "the module cannot be wholly checked: spvet has a limit of {limit}")
                .note("it may be valid, but spvet cannot tell")
                .help("split the module")
                .cause(0u8)
                .emit()
        }
    };
}
