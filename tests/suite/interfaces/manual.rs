//! The manual is true: its generated pages are current, and its examples do what it shows.

use std::path::Path;
use std::process::Command;

use lanecraft::manual;
use lanecraft::script::verbs;

use super::{Scratch, assert_current, lanecraft, read};
use crate::support::{LANECRAFT, project, run};

#[test]
fn generated_pages_are_current() {
    assert_current("docs/verbs.md", &manual::verb_reference().unwrap());
    assert_current("docs/members.md", &manual::member_reference());
    assert_current("docs/transform-ops.md", &manual::transform_reference());
    assert_current("editors/lanecraft.d.rhai", &manual::definitions());
    assert_current("python/lanecraft/_members.py", &manual::python_members());
}

#[test]
fn the_example_of_each_verb_uses_it() {
    for verb in verbs::all() {
        assert!(verb.example.script.contains(&format!(".{}(", verb.name)), "{}", verb.name);
    }
}

#[test]
fn every_option_is_documented() {
    let page = read(project("docs/command-line.md"));
    let overview = lanecraft(&["--help"], "").succeeds();
    let listed = overview
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    for command in
        listed.filter_map(|line| line.split_whitespace().next()).filter(|&name| name != "help")
    {
        assert!(page.contains(&format!("`{command} ")), "{command}");
        let help = lanecraft(&[command, "-h"], "").succeeds();
        let options = help.split_whitespace().filter(|word| word.starts_with("--"));
        options.for_each(|option| assert!(page.contains(option.trim_end_matches('.')), "{option}"));
    }
}

/// Follows a page in an empty directory beside `examples`. A `rhai` or `mlir` block whose first
/// line is `// NAME.ext` is saved under that name, an `sh` block must succeed, and each command of
/// a `console` block must print what follows it.
fn follow(page: &str) {
    let scratch = Scratch::new();
    std::os::unix::fs::symlink(project("examples"), scratch.path("examples")).unwrap();
    let path = format!("{}:/usr/bin:/bin", Path::new(LANECRAFT).parent().unwrap().display());
    let shell = |lines: &str| {
        let mut shell = Command::new("sh");
        run(
            shell
                .current_dir(scratch.path(""))
                .env("PATH", &path)
                .args(["-ec", &format!("exec 2>&1\n{lines}")]),
            "",
        )
    };
    let mut pieces: Vec<String> = read(project(page)).split("```").map(String::from).collect();
    for block in pieces.iter_mut().skip(1).step_by(2) {
        let (language, code) = block.split_once('\n').unwrap();
        match language {
            "rhai" | "mlir" => {
                let name = code.lines().next().and_then(|line| line.strip_prefix("// "));
                scratch.file(name.unwrap_or_else(|| panic!("{page}: no name for\n{code}")), code);
            }
            "sh" => drop(shell(code).succeeds()),
            "console" => {
                let commands = code.lines().filter_map(|line| line.strip_prefix("$ "));
                let session =
                    commands.map(|command| format!("$ {command}\n{}", shell(command).stdout));
                *block = format!("console\n{}", session.collect::<String>());
            }
            _ => {}
        }
    }
    assert_current(page, &pieces.join("```"));
}

#[test]
fn loops() {
    follow("docs/loops.md");
}

#[test]
fn library() {
    follow("docs/library.md");
}

#[test]
fn the_readme_shows_the_example_script() {
    let script = read(project("examples/scripts/matmul.rhai"));
    assert!(read(project("README.md")).contains(&script));
}

#[test]
fn models() {
    follow("docs/models.md");
}

#[test]
fn tutorial() {
    follow("docs/tutorial.md");
}

#[test]
fn scripting() {
    follow("docs/scripting.md");
}

#[test]
fn command_line() {
    follow("docs/command-line.md");
}
