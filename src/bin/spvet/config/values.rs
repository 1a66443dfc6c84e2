//! The values of a TOML file as the types that keys take, with errors that know their place.

use std::ops::Range;

use clap::ValueEnum;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// What is wrong at a range of bytes of the file.
pub struct Mistake {
    pub span: Range<usize>,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Mistake>;

/// A key with its value, or with one item of its list.
#[derive(Clone)]
pub struct Value<'a> {
    pub key: &'a str,
    pub key_span: Range<usize>,
    value: &'a Spanned<DeValue<'a>>,
}

/// In the order of the file, so that the last setting of a rule counts.
pub fn of_table<'a>(table: &'a DeTable<'a>) -> Vec<Value<'a>> {
    let values = table.iter().map(|(key, value)| Value { key: key.get_ref(), key_span: key.span(), value });
    let mut values: Vec<_> = values.collect();
    values.sort_by_key(|value| value.key_span.start);
    values
}

impl<'a> Value<'a> {
    pub fn span(&self) -> Range<usize> {
        self.value.span()
    }

    pub fn wrong(&self, cause: impl AsRef<str>) -> Mistake {
        Mistake { span: self.span(), message: format!("wrong value for `{}`: {}", self.key, cause.as_ref()) }
    }

    pub fn switch(&self) -> Result<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.wrong("expected `true` or `false`, without quotes"))
    }

    pub fn number(&self) -> Result<usize> {
        let integer = self.value.get_ref().as_integer();
        let number = integer.and_then(|integer| usize::from_str_radix(integer.as_str(), integer.radix()).ok());
        number.ok_or_else(|| self.wrong("expected a whole number, 0 or more, without quotes"))
    }

    pub fn text(&self) -> Result<&'a str> {
        match self.value.get_ref().as_str() {
            Some(text) if text.contains(char::REPLACEMENT_CHARACTER) => Err(self.wrong("save the file as UTF-8")),
            Some(text) if text.contains(char::is_control) => {
                Err(self.wrong("it holds an escape; write paths with `/`"))
            }
            Some(text) => Ok(text),
            None => Err(self.wrong("expected text in quotes")),
        }
    }

    pub fn choice<T: ValueEnum>(&self) -> Result<T> {
        let text = self.text()?;
        T::from_str(text, true).map_err(|_| {
            let choices = T::value_variants().iter().filter_map(T::to_possible_value);
            let names: Vec<_> = choices.map(|choice| choice.get_name().to_owned()).collect();
            self.wrong(suggestion(text, &names).unwrap_or_else(|| format!("expected `{}`", names.join("`, `"))))
        })
    }

    /// The items of a list. A single value stands for a list of one.
    pub fn items(&self) -> impl Iterator<Item = Self> {
        let items = self.value.get_ref().as_array().map_or(std::slice::from_ref(self.value), |array| array);
        items.iter().map(|value| Self { value, ..self.clone() })
    }

    pub fn table(&self) -> Result<Vec<Self>> {
        let expected = || self.wrong(format!("expected tables, each headed `[[{}]]`", self.key));
        self.value.get_ref().as_table().map(of_table).ok_or_else(expected)
    }
}

/// Asks whether one of the `known` names was meant, if one is near.
pub fn suggestion(wanted: &str, known: &[impl AsRef<str>]) -> Option<String> {
    let wanted = wanted.trim_start_matches('-').to_ascii_lowercase().replace('_', "-");
    let likeness = known.iter().map(|name| (strsim::jaro_winkler(&wanted, name.as_ref()), name.as_ref()));
    let (_, name) = likeness.filter(|&(likeness, _)| likeness > 0.8).max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(format!("did you mean `{name}`?"))
}
