//! The registry's `depends` expressions: `+` is "and" and `,` is "or", from left to right.

use std::collections::BTreeMap;

/// The ways in which an expression can hold, each as the names that must all hold.
pub fn ways(expression: &str) -> Vec<Vec<&str>> {
    let mut depth = 0;
    let last_operator = expression.rfind(|sign| {
        depth += i32::from(sign == ')') - i32::from(sign == '(');
        depth == 0 && (sign == '+' || sign == ',')
    });
    let Some(place) = last_operator else {
        let inner = expression.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        return inner.map_or_else(|| vec![expression.split_whitespace().collect()], ways);
    };
    let (left, right) = (ways(&expression[..place]), ways(&expression[place + 1..]));
    if expression[place..].starts_with(',') {
        return [left, right].concat();
    }
    left.iter().flat_map(|first| right.iter().map(move |second| [&first[..], second].concat())).collect()
}

/// The `depends` expression of each extension.
pub struct Dependencies<'a>(pub BTreeMap<&'a str, &'a str>);

impl<'a> Dependencies<'a> {
    /// The lowest Vulkan version under which an extension exists. A version is its own.
    pub fn lowest_version(&self, name: &'a str) -> &'a str {
        if name.starts_with("VK_VERSION_") { name } else { self.version_of_all(&self.oldest_way(name)) }
    }

    /// What an extension depends on under its lowest version.
    pub fn oldest_way(&self, extension: &str) -> Vec<&'a str> {
        let all = ways(self.0.get(extension).copied().unwrap_or_default());
        all.into_iter().min_by_key(|way| self.version_of_all(way)).unwrap_or_default()
    }

    fn version_of_all(&self, way: &[&'a str]) -> &'a str {
        way.iter().map(|name| self.lowest_version(name)).max().unwrap_or("VK_VERSION_1_0")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operators_bind_from_left_to_right() {
        assert_eq!(ways("A,B+C"), [["A", "C"], ["B", "C"]]);
        assert_eq!(ways("A,(B+C)"), [vec!["A"], vec!["B", "C"]]);
    }

    #[test]
    fn an_extension_needs_the_version_of_what_it_depends_on() {
        let dependencies = Dependencies(BTreeMap::from([
            ("A", "VK_VERSION_1_1+B"),
            ("B", "VK_VERSION_1_2,C"),
            ("D", "(A,VK_VERSION_1_2)+VK_VERSION_1_3"),
        ]));
        let lowest = ["A", "B", "D"].map(|name| dependencies.lowest_version(name));
        assert_eq!(lowest, ["VK_VERSION_1_1", "VK_VERSION_1_0", "VK_VERSION_1_3"]);
        assert_eq!(dependencies.oldest_way("B"), ["C"]);
    }
}
