//! The golden cases, and MLIR's own verdict on the IR after each of their verbs.

use lanecraft::Module;
use lanecraft::golden::Case;

use crate::support::{files_under, mlir_opt, project};

/// Whether `stage` uses what lanecraft has and MLIR 22 does not.
fn uses_extension(stage: &str) -> bool {
    let root = Module::parse(stage).expect("what is printed can be read").root();
    let found = |names: &[&str]| root.find_ops(names).unwrap();
    let is_standard = |mask: lanecraft::Handle| {
        let inner = mask.body().unwrap();
        inner.len() <= 1 && inner.iter().all(|op| !op.is_elementwise().unwrap())
    };
    !found(&["vector.extract_map", "vector.insert_map"]).is_empty()
        || !found(&["vector.mask"]).iter().all(is_standard)
}

#[test]
fn every_case_passes_and_mlir_accepts_each_stage() {
    let cases = Case::find(project("tests/golden")).unwrap();
    assert!(!cases.is_empty());
    let (mut failures, mut stages) = (vec![], vec![]);
    for (case, outcome) in cases.iter().zip(Case::run_all(&cases, false)) {
        let path = case.path().display();
        match outcome {
            Ok(pass) => {
                let standard = pass.stages.into_iter().filter(|stage| !uses_extension(stage));
                stages.extend(standard.map(|stage| format!("// {path}\n{stage}")));
            }
            Err(error) => failures.push(format!("{path}: {error}")),
        }
    }
    // One process checks them all; only a failure is worth a process for each.
    if mlir_opt(&stages.join("// -----\n")).is_err() {
        let verdict =
            |stage: &String| Some(format!("{}: {}", stage.lines().next()?, mlir_opt(stage).err()?));
        failures.extend(stages.iter().filter_map(verdict));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

/// What stands before the text of a refusal in the source.
const REFUSING: [&str; 7] =
    [".error(", "Error::new(", "let message =", "refuse(", "fail(", "usage(", "conflict("];

/// Parts of the messages that no case can show.
const UNSHOWN: &[&str] = &[
    // Limits that a case cannot lower, or that take too long to reach.
    "the script has run for more than",
    "this script may not read",
    "would pass the limit of",
    "is past the limit of",
    "is larger than",
    // Given only by `convert`, and by the Rust API.
    "cannot be converted",
    "there is no verb `",
    // Given only to a host, and shown by the tests of the Python package and of the API.
    "is interrupted",
    "` is no name",
    "cannot be frozen",
    "has other parameters now",
    // The script's own error takes its place.
    "the pattern failed",
    // Shown by the tests of plans, which need `auto`.
    "this plan",
    // Only remarks: the op is left as it is.
    "no script has scheduled it",
    "would be computed more than once",
];

/// The first string of `code`, unless the statement or the error's own text ends before it.
fn message_in(code: &str) -> Option<String> {
    let (before, rest) = code.split_once('"')?;
    let is_other = [";", "}", ".help(", ".at(", "message)"].iter().any(|end| before.contains(end));
    let text = rest.split('"').next().filter(|text| !is_other && text.contains(' '))?;
    Some(text.split("\\\n").map(|line| line.trim_start_matches(' ')).collect())
}

/// Whether `line` has all that `message` says around its `{..}`, in order.
fn shows(line: &str, message: &str) -> bool {
    let mut parts = message.split(['{', '}']).step_by(2);
    parts.try_fold(line, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

#[test]
fn every_refusal_has_a_golden_that_shows_it() {
    let read = |path: &std::path::PathBuf| std::fs::read_to_string(path).unwrap();
    // A fault ends its script, so those are listed in one test.
    let mut files = files_under(&project("tests/golden"), "golden");
    files.push(project("tests/suite/interfaces/errors.rs"));
    let goldens: String = files.iter().map(read).collect();
    let folders = ["analysis", "rewrite", "transforms", "script"].into_iter();
    let (mut count, mut missing) = (0, vec![]);
    for path in folders.flat_map(|folder| files_under(&project("src").join(folder), "rs")) {
        let code = read(&path);
        let starts = REFUSING.iter().flat_map(|start| code.match_indices(start));
        let messages: std::collections::BTreeSet<_> =
            starts.filter_map(|(at, _)| message_in(&code[at..])).collect();
        count += messages.len();
        for message in messages {
            let longest = message.split(['{', '}']).step_by(2).max_by_key(|part| part.len());
            let places = goldens.match_indices(longest.unwrap());
            let start = |at| goldens[..at].rfind('\n').map_or(0, |end| end + 1);
            let mut lines = places.filter_map(|(at, _)| goldens[start(at)..].lines().next());
            if !lines.any(|line| shows(line, &message))
                && !UNSHOWN.iter().any(|part| message.contains(part))
            {
                missing.push(format!("{}: {message}", path.display()));
            }
        }
    }
    println!("{count} refusals, {} not shown", missing.len());
    assert!(count > 200, "the search finds too few refusals");
    assert!(missing.is_empty(), "no golden shows:\n{}", missing.join("\n"));
}
