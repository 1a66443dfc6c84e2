//! The clauses that ask something of a device, and how one of them states its need.

use core::fmt::{self, Display};

use crate::device::{Feature, Limit, Member, Way};
use crate::engine::{Asker, Clause, Context, FeatureNeed, LimitNeed, Pattern, Proviso, Signature};
use crate::facts::interface::shader;
use crate::grammar::{List, Models, Str};
use crate::module::{Def, Type};
use crate::report::Site;
use crate::wording::thousands;

include!(generated!(path "asks"));

pub struct Ask {
    need: Need,
    /// `{}` stands for the amount of a limit, or for what needs a feature.
    words: Str,
    pub source: Source,
    pub guard: Guard,
}

enum Need {
    Features {
        ways: List<Way>,
        given: Option<Feature>,
    },
    /// This set of stages has the one in hand.
    Stage(Member),
    Limit(LimitNeed),
}

/// What has the need.
pub enum Source {
    /// The subject of the statement.
    Itself,
    /// An argument gives the amount, or the highest index.
    Operand { place: u8, is_id: bool, is_index: bool },
    /// Whatever a function finds: a place in the subject's pool.
    Function(u16),
}

/// What follows `with`.
pub enum Guard {
    Always,
    Fits(List<Signature>),
    /// The operand, or the first argument, is one of these.
    Value(List<u32>),
    /// The variable holds this, or an array of it.
    Holds(Pattern),
}

pooled!(Clause<Ask>, "asks");
pooled!(Way, "ways");

/// A clause at work. The function that it names calls [`at`](Self::at) for each use that needs its features, or
/// [`amount`](Self::amount) for its limit.
pub struct Asking<'a, 'm> {
    pub cx: &'a Context<'m>,
    pub clause: &'static Clause<Ask>,
    pub asker: Asker<'m>,
    /// The execution models in hand.
    pub models: Models,
}

impl Asking<'_, '_> {
    pub fn at<'s>(&self, site: impl Into<Site<'s>>, subject: impl Display) {
        self.require(site.into(), &subject);
    }

    fn require(&self, site: Site, subject: &dyn Display) {
        let (what, cite) = (&self.words(subject), self.clause.cite);
        match self.clause.demand.need {
            Need::Features { ways, given } => {
                self.asker.require(FeatureNeed { ways: ways.get(), given }, site, cite, what)
            }
            Need::Stage(stages) => {
                for (model, bit) in self.models.iter().filter_map(|model| Some((model, stages.stage(model)?))) {
                    let need = FeatureNeed { ways: &[Way::all([bit])], given: None };
                    self.asker.in_stage(model).require(need, site, cite, text!("{what} in {}", shader(model)));
                }
            }
            Need::Limit(_) => {}
        }
    }

    /// An amount of 0 is no need.
    pub fn amount<'s>(&self, amount: i64, site: impl Into<Site<'s>>, who: impl Display) {
        if amount != 0 {
            self.require_limit(amount, site.into(), &who);
        }
    }

    fn require_limit(&self, amount: i64, site: Site, who: &dyn Display) {
        if let Need::Limit(need) = self.clause.demand.need {
            let number = thousands(amount);
            let what = text!("{who} needs {}", self.words(&number));
            self.asker.require_limit(need, amount, site, self.clause.cite, what);
        }
    }

    pub fn limit(&self) -> Option<Limit> {
        if let Need::Limit(need) = self.clause.demand.need { Some(need.limit) } else { None }
    }

    /// A specialization constant has its default.
    pub fn integer(&self, constant: Def) -> Option<i64> {
        self.cx.facts.defaults.integer(constant)
    }

    /// The number of innermost elements of an array; otherwise 1.
    pub fn elements(&self, ty: Type) -> i64 {
        let arrays = core::iter::successors(Some(ty), |array| Some(array.element()));
        let arrays = arrays.take_while(|&array| array.is_array() && self.cx.affords(1, array));
        arrays.map(|array| self.cx.facts.defaults.length(array)).fold(1, i64::saturating_mul)
    }

    pub fn bytes(&self, ty: Type) -> i64 {
        self.cx.facts.sizes.of(ty, &self.cx.facts.defaults)
    }

    fn words(&self, filling: &dyn Display) -> impl Display {
        let words = self.clause.demand.words;
        fmt::from_fn(move |out| match words.get().split_once("{}") {
            Some((before, after)) => write!(out, "{before}{filling}{after}"),
            None => words.fmt(out),
        })
    }
}

pub fn sum(amounts: impl Iterator<Item = i64>) -> i64 {
    amounts.fold(0, i64::saturating_add)
}
