//! The methods of the Python package's handles, made from the tables of verbs and members.

use crate::script::engine::members::{GROUPS, Group};
use crate::script::verbs;

/// The types that Python holds.
const OWNERS: [&str; 3] = ["Handle", "Value", "Type"];
/// Members and parameters that need a closure, or a script that is running.
const SCRIPT_ONLY: [&str; 5] = ["rewrite", "filter", "test", "plan", "planned"];
const KEYWORDS: &str = "and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with \
    yield";

const HEAD: &str = r#""""Made by `lanecraft verbs --format python`: what scripts can call, as methods."""

from typing import Any

from ._item import Item
"#;

/// The module `lanecraft._members` of the Python package.
pub fn python_members() -> String {
    let groups = GROUPS.iter().filter(|group| OWNERS.contains(&group.owner));
    [HEAD.into()].into_iter().chain(groups.map(|group| class(group))).collect()
}

fn class(group: &Group) -> String {
    let mut text = format!("\n\nclass {}Members(Item):", group.owner);
    for verb in verbs::all().filter(|_| group.owner == "Handle") {
        let parameters: Vec<_> = verb.explicit().map(|it| (it.name, it.optional)).collect();
        let kinds = verb.explicit().map(|it| format!("\n{}: {}", it.name, (it.kind)()));
        let help = format!("{}\n{}", verb.help(), kinds.collect::<String>());
        text.push_str(&method(verb.name, &parameters, &help));
    }
    for member in group.members.iter().filter(|member| !SCRIPT_ONLY.contains(&member.name)) {
        text += if member.parameters.is_none() { "\n    @property" } else { "" };
        text.push_str(&method(member.name, member.parameters.unwrap_or_default(), &member.help()));
    }
    text
}

fn method(name: &str, parameters: &[(&str, bool)], help: &str) -> String {
    let (mut declared, mut passed, mut has_default) = (String::new(), String::new(), false);
    for &(name, is_optional) in parameters.iter().filter(|(name, _)| !SCRIPT_ONLY.contains(name)) {
        let name = identifier(name);
        has_default |= is_optional;
        declared += &format!(", {name}: Any{}", if has_default { " = None" } else { "" });
        passed += &format!(", {name}");
    }
    let indented = |line: &str| format!("        {line}").trim_end().to_owned() + "\n";
    let help: String = help.trim().replace("`()`", "`None`").lines().map(indented).collect();
    format!(
        "\n    def {}(self{declared}) -> Any:\n        r\"\"\"{}\n        \"\"\"\n        \
         return self.apply(\"{name}\"{passed})\n",
        identifier(name),
        help.trim()
    )
}

/// A keyword gets an underscore after it, as is Python's custom.
fn identifier(name: &str) -> String {
    let is_keyword = KEYWORDS.split(' ').any(|keyword| keyword == name);
    format!("{name}{}", if is_keyword { "_" } else { "" })
}
