//! Help texts, reference pages and editor definitions, all made from the tables of verbs and
//! members.

use std::cell::RefCell;
use std::rc::Rc;

pub use super::python::python_members;
use super::{Module, Script};
use crate::diagnostic::{Error, Result};
use crate::script::engine::members;
use crate::script::verbs::{self, FAMILIES, Verb};

/// The names of all verbs, functions and properties, sorted.
pub fn names() -> Vec<&'static str> {
    let members = members::all().map(|(_, member)| member.name);
    let mut names: Vec<&str> = verbs::all().map(|verb| verb.name).chain(members).collect();
    names.sort_unstable();
    names.dedup();
    names
}

fn summary(help: &str) -> String {
    let paragraph = help.split("\n\n").next().unwrap_or("").replace('\n', " ");
    paragraph.split_inclusive(". ").next().unwrap_or("").trim().into()
}

/// Each verb with its summary, under its family's heading.
pub fn overview() -> String {
    let width = verbs::all().map(|verb| verb.name.len()).max().unwrap_or(0);
    let line = |verb: &Verb| format!("  {:width$}  {}\n", verb.name, summary(&verb.help()));
    let family = |(title, verbs): &(&str, &[Verb])| {
        format!("{title}\n{}\n", verbs.iter().map(line).collect::<String>())
    };
    let mut text: String = FAMILIES.iter().map(family).collect();
    for group in members::GROUPS {
        let names: Vec<&str> = group.members.iter().map(|member| member.name).collect();
        let lines = names.chunks(7).map(|names| format!("  {}\n", names.join(" ")));
        text += &format!("{}\n{}\n", title(group), lines.collect::<String>());
    }
    text + "`lanecraft verbs NAME` says more about any of these."
}

fn title(group: &members::Group) -> &str {
    if group.owner.is_empty() { "Functions" } else { group.owner }
}

/// All about the verb, function or property `name`, in Markdown. A verb's example is run for it.
pub fn help(name: &str) -> Result<String> {
    if let Ok(verb) = verbs::named(name) {
        return verb_section(verb);
    }
    let found = members::all().filter(|(_, member)| member.name == name);
    let entries: Vec<String> = found
        .map(|(group, member)| format!("{}\n    {}", group.usage(member), member.help()))
        .collect();
    if entries.is_empty() {
        return Err(Error::new(format!("there is no verb `{name}`")).suggest(name, names()));
    }
    Ok(entries.join("\n\n"))
}

fn verb_section(verb: &Verb) -> Result<String> {
    let mut text = format!("`h.{}`\n\n{}\n\n", verb.signature(), verb.help());
    for parameter in verb.explicit() {
        let optional = if parameter.optional { " (optional)" } else { "" };
        text += &format!("- `{}`{optional}: {}\n", parameter.name, (parameter.kind)());
    }
    let printed = Rc::new(RefCell::new(String::new()));
    let sink = printed.clone();
    let script = Script::new(verb.example.script);
    let script = script.on_print(move |line| sink.borrow_mut().extend(["// ", line, "\n"]));
    // A fixed CPU keeps the page the same on every machine.
    let target = crate::target::Target::new(None, Some("x86-64-v4"), None)?;
    let module = Module::parse(verb.example.payload)?.with_target(target);
    let functions = |module: &Module| module.root().body()?.text();
    let before = functions(&module)?;
    module.run(&script)?;
    Ok(format!(
        "{}\n\n```rhai\n{}\n{}```\n\nBefore:\n\n```mlir\n{before}\n```\n\nAfter:\n\n```mlir\n{}\n```",
        text.trim_end(),
        verb.example.script.trim(),
        printed.borrow(),
        functions(&module)?,
    ))
}

/// The verb reference, in Markdown.
pub fn verb_reference() -> Result<String> {
    let mut page = String::from(
        "# Verbs\n\nMade by `lanecraft verbs --format markdown`, which runs each example.\n\n\
         A verb applies to each op of its handle, as one transaction: it is right, or it refuses and \
         changes nothing. Any parameter may also be given by name, in a map after the others. A verb \
         with no result of its own returns its handle.\n\n| Verb | What it does |\n| --- | --- |\n",
    );
    for verb in verbs::all() {
        page += &format!("| [`{0}`](#{0}) | {1} |\n", verb.name, summary(&verb.help()));
    }
    for (title, verbs) in FAMILIES {
        page += &format!("\n## {title}\n");
        for verb in *verbs {
            let section = verb_section(verb).map_err(|error| error.context("in an example"))?;
            page += &format!("\n### {}\n\n{section}\n", verb.name);
        }
    }
    Ok(page)
}

/// What becomes of the sets, options and ops of MLIR's transform dialect, in Markdown.
pub fn transform_reference() -> String {
    crate::script::upstream::reference()
}

/// The reference of all else that a script can call, in Markdown.
pub fn member_reference() -> String {
    let mut page = String::from(
        "# Functions and properties\n\nMade by `lanecraft verbs --format members`.\n\n\
         A `?` marks an optional argument. A property may also be written as a call: `h.len()`.\n",
    );
    for group in members::GROUPS {
        page += &format!("\n## {}\n\n| Use | Meaning |\n| --- | --- |\n", title(group));
        for member in group.members {
            page += &format!("| `{}` | {} |\n", group.usage(member), member.help());
        }
    }
    page
}

/// A `.d.rhai` file, from which editors with Rhai's language server complete and explain names.
pub fn definitions() -> String {
    let mut file = String::from(
        "module static;\n\n/// The root of the module being scheduled.\nconst payload: Handle;\n\n\
         /// The machine being scheduled for.\nconst target: Target;\n",
    );
    let mut declare = |help: String, name: &str, owner: &str, parameters: &[(&str, bool)]| {
        let required = parameters.iter().filter(|(_, optional)| !optional).count();
        for count in required..=parameters.len() {
            let receiver = (!owner.is_empty()).then(|| format!("_: {owner}"));
            let others = parameters[..count].iter().map(|(name, _)| format!("{name}: ?"));
            let list: Vec<String> = receiver.into_iter().chain(others).collect();
            file.extend(help.lines().map(|line| format!("\n/// {line}").trim_end().to_owned()));
            file += &format!("\nfn {name}({}) -> ?;\n", list.join(", "));
        }
    };
    for verb in verbs::all() {
        let parameters: Vec<_> = verb.explicit().map(|p| (p.name, p.optional)).collect();
        declare(verb.help(), verb.name, "Handle", &parameters);
    }
    for (group, member) in members::all() {
        let name =
            format!("{}{}", if member.parameters.is_none() { "get " } else { "" }, member.name);
        declare(member.help(), &name, group.owner, member.parameters.unwrap_or_default());
    }
    file
}
