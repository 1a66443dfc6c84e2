//! Reads the rule files, apart from the build step, so that a fault of one shows against the other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use spvet::grammar::{Entry, Op, OperandKind};

pub type Tokens = &'static [&'static str];

pub static RULES: LazyLock<Rules> = LazyLock::new(Rules::read);

const TABLES: [&str; 7] = ["builtin", "kernel-builtin", "decoration", "mode", "stage", "storage", "operand"];
const DEFINITIONS: [&str; 5] = ["let", "list", "condition", "role", "import"];
const LEVELS: [&str; 3] = ["error", "warn", "allow"];

#[derive(Default)]
pub struct Rules {
    pub clauses: Vec<Clause>,
    /// What follows the name, by keyword and name.
    definitions: BTreeMap<(&'static str, &'static str), Tokens>,
}

/// One of the parts between the `;` of a statement.
pub struct Clause {
    /// The file and line of its statement.
    pub place: String,
    /// The statement's keyword; empty for a row of instructions.
    pub table: &'static str,
    /// What follows the last `set` above it.
    pub set: Tokens,
    pub subjects: Tokens,
    pub tokens: Tokens,
}

impl Rules {
    fn read() -> Self {
        let (mut rules, root) = (Self::default(), Path::new(env!("CARGO_MANIFEST_DIR")).join("grammar/rules"));
        let paths = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().map(|file| file.unwrap().into_path());
        // What asks of a device has a case for each VUID.
        for path in paths.filter(|path| path.is_file() && !path.starts_with(root.join("device"))) {
            let mut set: Tokens = &["Op"];
            for (line, statement) in statements(std::fs::read_to_string(&path).unwrap().leak()) {
                let place = format!("{}:{line}", path.strip_prefix(&root).unwrap().display());
                match &*statement.leak() {
                    ["set", rest @ ..] => set = rest,
                    [keyword, name, rest @ ..] if DEFINITIONS.contains(keyword) => {
                        rules.definitions.insert((keyword, name), rest);
                    }
                    [table, rest @ ..] if TABLES.contains(table) => rules.add(&place, table, set, rest),
                    row => rules.add(&place, "", set, row),
                }
            }
        }
        rules
    }

    fn add(&mut self, place: &str, table: &'static str, set: Tokens, statement: Tokens) {
        let Some((subjects, clauses)) = split_once(statement, ":") else { return };
        let subjects = if LEVELS.contains(&subjects[0]) { &subjects[1..] } else { subjects };
        let clause = |tokens| Clause { place: place.into(), table, set, subjects, tokens };
        self.clauses.extend(split(clauses, ";").into_iter().map(clause));
    }

    /// What follows the name in its definition.
    pub fn definition(&self, keyword: &'static str, name: &'static str) -> Option<Tokens> {
        self.definitions.get(&(keyword, name)).copied()
    }

    /// What follows the `=` in the definition of a name that has no parameters.
    pub fn meaning(&self, keyword: &'static str, name: &'static str) -> Option<Tokens> {
        Some(split_once(self.definition(keyword, name).filter(|rest| rest[0] != "(")?, "=")?.1)
    }
}

impl Clause {
    /// What comes before the optional parts.
    pub fn demand(&self) -> Tokens {
        up_to_next_part(self.tokens)
    }

    /// What follows a keyword such as `when`.
    pub fn part(&self, keyword: &str) -> Option<Tokens> {
        Some(up_to_next_part(split_once(self.tokens, keyword)?.1))
    }

    pub fn vuid(&self) -> Option<u32> {
        self.tokens.iter().find_map(|token| token.strip_prefix('@')?.parse().ok())
    }

    /// The enumerants that it is about.
    pub fn subjects(&self, kind: OperandKind) -> Vec<&'static Entry> {
        enumerants(self.subjects, kind)
    }
}

fn up_to_next_part(tokens: Tokens) -> Tokens {
    let starts_part = |token: &str| {
        ["with", "of", "for", "when", "as"].contains(&token) || LEVELS.contains(&token) || token.starts_with('@')
    };
    &tokens[..outside_brackets(tokens).find(|&at| starts_part(tokens[at])).unwrap_or(tokens.len())]
}

/// The tokens of each statement, with its first line.
fn statements(source: &'static str) -> Vec<(usize, Vec<&'static str>)> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "_-.*@".contains(letter);
    let (mut found, mut rest, mut line, mut starts_line) = (Vec::<(_, Vec<_>)>::new(), source, 1, true);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '#' => rest.find('\n').unwrap_or(rest.len()),
            '"' => rest[1..].find('"').unwrap() + 2,
            _ if ["->", ">=", "<=", "::"].iter().any(|sign| rest.starts_with(sign)) => 2,
            _ if is_in_word(first) => rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        if first != '#' && !first.is_whitespace() {
            found.extend(starts_line.then(|| (line, Vec::new())));
            found.last_mut().unwrap().1.push(token);
        }
        (rest, line, starts_line) = (after, line + token.matches('\n').count(), first == '\n');
    }
    found
}

/// The places of the tokens that no bracket encloses.
fn outside_brackets(tokens: Tokens) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    (0..tokens.len()).filter(move |&at| {
        depth += i32::from(matches!(tokens[at], "(" | "[" | "<")) - i32::from(matches!(tokens[at], ")" | "]" | ">"));
        depth == 0
    })
}

/// Splits at the first `sign` outside brackets.
pub fn split_once(tokens: Tokens, sign: &str) -> Option<(Tokens, Tokens)> {
    outside_brackets(tokens).find(|&at| tokens[at] == sign).map(|at| (&tokens[..at], &tokens[at + 1..]))
}

/// Splits at each `sign` outside brackets.
pub fn split(mut tokens: Tokens, sign: &str) -> Vec<Tokens> {
    let mut parts = Vec::new();
    while let Some((part, rest)) = split_once(tokens, sign) {
        parts.push(part);
        tokens = rest;
    }
    parts.push(tokens);
    parts
}

/// The entries among `all` that names, lists and wildcards stand for.
pub fn named(names: Tokens, all: &[&'static Entry]) -> Vec<&'static Entry> {
    let mut found: Vec<&Entry> = Vec::new();
    for &token in names.iter().filter(|&&token| token != "|") {
        let name = token.trim_start_matches('-');
        let meant = match RULES.meaning("list", name) {
            Some(list) => named(list, all),
            None => matching(name, all),
        };
        let values: BTreeSet<_> = meant.iter().map(|entry| entry.value()).collect();
        found.retain(|entry| !values.contains(&entry.value()));
        found.extend(meant.into_iter().filter(|_| name == token));
    }
    found
}

fn matching(name: &str, all: &[&'static Entry]) -> Vec<&'static Entry> {
    let (wildcard, property) = (name.split_once('*'), name.split_once('.'));
    let is_name = |own: &str| wildcard.map_or(own == name, |(start, end)| own.starts_with(start) && own.ends_with(end));
    let is_meant = |entry: &&Entry| match property {
        Some(("class", class)) => entry.class() == Some(class),
        Some(("having", kind)) => entry.operands().iter().any(|operand| operand.kind().name() == kind),
        _ => is_name(entry.name()) || entry.aliases().iter().any(|alias| is_name(alias)),
    };
    all.iter().copied().filter(is_meant).collect()
}

pub fn has(entries: &[&Entry], wanted: &Entry) -> bool {
    entries.iter().any(|entry| entry.value() == wanted.value())
}

pub fn enumerants(names: Tokens, kind: OperandKind) -> Vec<&'static Entry> {
    named(names, &kind.enumerants().iter().collect::<Vec<_>>())
}

/// The enumerants that `names` leave out.
pub fn others(names: Tokens, kind: OperandKind) -> Vec<&'static Entry> {
    let listed = enumerants(names, kind);
    kind.enumerants().iter().filter(|entry| !has(&listed, entry)).collect()
}

pub fn opcodes(names: Tokens) -> Vec<&'static Entry> {
    named(names, &Op::all().filter_map(Op::entry).collect::<Vec<_>>())
}
