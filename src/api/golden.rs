//! Golden tests of scripts. `lanecraft test` and this project's own suite both run them here.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::check::require_tested;
use super::{Module, Output, Script, diff};
use crate::check::{Checker, Options};
use crate::diagnostic::{Error, Result, Source};
use crate::ir;
use crate::pool;
use crate::script::{Step, read_source};
use crate::syntax::{self, Form};
use crate::target::Target;

/// What `target` is in a case that names no CPU, so that its output is the same on any machine.
const DEFAULT_CPU: &str = "x86-64-v4";

/// The interpreter steps that each function's inputs may take. A suite has hundreds of cases.
const EFFORT: u64 = 100_000;

/// A script, its payload, and in `NAME.golden` what it prints followed by the IR or the error.
///
/// The payload is the file that a `// payload:` comment names, or else `NAME.mlir`, or else
/// `payload.mlir` in the same folder. The comments `// define: name=value`, `// cpu: NAME`,
/// `// vscale: N` and `// check: off` work like the command line's options. If there is a
/// `NAME.stdout`, the transformed `@main` must print it on both engines.
pub struct Case {
    script: PathBuf,
}

/// A case that passed.
pub struct Pass {
    /// Whether its golden file was written.
    pub blessed: bool,
    /// The IR after each verb.
    pub stages: Vec<String>,
}

impl Case {
    /// The case at `path`, or all in that folder and below, in order. These are the `.rhai` files
    /// and the `.mlir` files with a transform schedule, but for names that start with `_`.
    pub fn find(path: impl AsRef<Path>) -> Result<Vec<Self>> {
        let path = path.as_ref();
        let unreadable = |error| Error::new(format!("cannot read `{}`: {error}", path.display()));
        if !path.metadata().map_err(unreadable)?.is_dir() {
            let script = Some(path.with_extension("rhai")).filter(|script| script.is_file());
            return Ok(vec![Self {
                script: script.unwrap_or_else(|| path.with_extension("mlir")),
            }]);
        }
        let entries = path.read_dir().and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
        let mut entries = entries.map_err(unreadable)?;
        entries.retain(|entry| !entry.file_name().to_string_lossy().starts_with(['_', '.']));
        entries.sort_by_key(std::fs::DirEntry::file_name);
        let mut cases = vec![];
        for entry in entries {
            if entry.file_type().map_err(unreadable)?.is_dir() {
                cases.extend(Self::find(entry.path())?);
            } else if is_script(&entry.path()) {
                cases.push(Self { script: entry.path() });
            }
        }
        Ok(cases)
    }

    /// The path of its script.
    pub fn path(&self) -> &Path {
        &self.script
    }

    /// Runs `cases` in parallel, and gives their outcomes in order.
    pub fn run_all(cases: &[Self], bless: bool) -> Vec<Result<Pass>> {
        pool::map(cases, |case| case.run(bless))
    }

    /// Compares the script's output with the golden file, or with `bless` rewrites that file.
    /// Either way the transformed functions must give the results of the original ones on both
    /// engines.
    pub fn run(&self, bless: bool) -> Result<Pass> {
        let _span = tracing::info_span!("case", path = %self.script.display()).entered();
        let source = read_source(&self.script)?;
        let (printed, stages) =
            (Rc::new(RefCell::new(String::new())), Rc::new(RefCell::new(vec![])));
        let mut script = self.script(&source, printed.clone(), stages.clone());
        let vscale = directive(&source, "vscale").map(str::parse).transpose();
        let vscale =
            vscale.map_err(|error| Error::new(format!("`// vscale:` is wrong: {error}")))?;
        let cpu = directive(&source, "cpu").unwrap_or(DEFAULT_CPU);
        let target = Target::new(None, Some(cpu), vscale)?;
        let host = Target::new(None, None, vscale)?;
        let options =
            Options { target: host.clone(), effort: EFFORT, reach: 0, ..Options::default() };
        let checker = Rc::new(RefCell::new(Checker::new(options)));
        let watching = checker.clone();
        script.watchers.push(Rc::new(move |step: &Step| {
            watching.borrow_mut().admit(step.after, step.changed);
            Ok(())
        }));
        let payload = self.payload(&source, script.is_upstream())?;
        let outcome = Module::from_source(payload).and_then(|original| {
            let module = original.clone().with_target(target);
            module.run(&script).map(|_| (original, module))
        });
        let ending = match &outcome {
            Ok((_, module)) => module.to_string(),
            Err(error) => format!("{error}\n"),
        };
        let blessed = self.compare(&(printed.take() + ending.as_str()), bless)?;
        if let Ok((original, module)) = outcome {
            let module = module.with_target(host);
            if !directive(&source, "check").is_some_and(|value| value.starts_with("off")) {
                keeps_results(&mut checker.borrow_mut(), &original, &module)?;
            }
            self.prints_expected(&module)?;
        }
        Ok(Pass { blessed, stages: stages.take() })
    }

    fn script(
        &self,
        source: &Arc<Source>,
        printed: Rc<RefCell<String>>,
        stages: Rc<RefCell<Vec<String>>>,
    ) -> Script {
        let mut script = Script::from_source(source.clone())
            .on_print(move |line| printed.borrow_mut().extend([line, "\n"]));
        for definition in directives(source, "define").flat_map(str::split_whitespace) {
            let (name, value) = definition.split_once('=').unwrap_or((definition, ""));
            script = script.define(name, value);
        }
        script.watchers.push(Rc::new(move |step: &Step| {
            if !step.changed.is_empty() {
                stages.borrow_mut().push(syntax::print(step.after, Form::Custom));
            }
            Ok(())
        }));
        script
    }

    fn payload(&self, script: &Arc<Source>, is_upstream: bool) -> Result<Arc<Source>> {
        let usual =
            [self.script.with_extension("mlir"), self.script.with_file_name("payload.mlir")];
        match directive(script, "payload") {
            Some(name) => read_source(&self.script.with_file_name(name)),
            None if is_upstream => Ok(script.clone()),
            None => match usual.iter().find(|path| path.is_file()) {
                Some(path) => read_source(path),
                None => Ok(Source::new("<empty>", "")),
            },
        }
    }

    /// Says whether it wrote the golden file.
    fn compare(&self, output: &str, bless: bool) -> Result<bool> {
        // Messages name files by their paths, which depend on where the tests are run from.
        let folder = self.script.with_file_name("").display().to_string();
        let output = if folder.is_empty() { output.into() } else { output.replace(&folder, "") };
        let path = self.script.with_extension("golden");
        let golden = read_text(&path)?;
        if golden.as_ref() == Some(&output) {
            return Ok(false);
        }
        if bless {
            let failed = |error| Error::new(format!("cannot write `{}`: {error}", path.display()));
            return std::fs::write(&path, output).map(|()| true).map_err(failed);
        }
        let message = match golden {
            Some(golden) => format!("differs from the output:\n{}", diff(&golden, &output)),
            None => format!("does not exist. The output is:\n{output}"),
        };
        let error = Error::new(format!("`{}` {}", path.display(), message.trim_end()));
        Err(error.help("if the output is right, run `lanecraft test --bless`"))
    }

    fn prints_expected(&self, module: &Module) -> Result<()> {
        let Some(expected) = read_text(&self.script.with_extension("stdout"))? else {
            return Ok(());
        };
        let native = cfg!(feature = "llvm").then(|| ("native code", module.compile("main")));
        for (engine, kernel) in
            [("the interpreter", module.interpret("main"))].into_iter().chain(native)
        {
            let output = Output::capture();
            kernel?
                .with_output(output.clone())
                .run(&mut [])
                .map_err(|error| error.context(engine))?;
            let difference = diff(&expected, &output.take());
            if !difference.is_empty() {
                return Err(Error::new(format!(
                    "`main` prints otherwise in {engine}:\n{difference}"
                )));
            }
        }
        Ok(())
    }
}

fn keeps_results(checker: &mut Checker, original: &Module, module: &Module) -> Result<()> {
    let (before, after) = (original.ir(), module.ir());
    let text =
        |module: &ir::Module, unit| syntax::print_op(module, module.root_of(unit), Form::Custom);
    let (mut changed, old) = (after.functions(), before.functions());
    changed.retain(|&unit| old.contains(&unit) && text(&before, unit) != text(&after, unit));
    let report = checker.compare_thoroughly(&before, &after, &changed)?;
    report.uncompiled.into_iter().next().map_or(Ok(()), Err)?;
    require_tested(report.untested).map_err(|error| error.help("`// check: off` waives this"))
}

fn read_text(path: &Path) -> Result<Option<String>> {
    let source = path.exists().then(|| read_source(path)).transpose()?;
    Ok(source.map(|source| source.text.replace("\r\n", "\n")))
}

fn is_script(path: &Path) -> bool {
    let has_schedule = |text: &str| {
        text.contains("transform.named_sequence") || text.contains("transform.sequence")
    };
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("rhai") => true,
        Some("mlir") if !path.with_extension("rhai").exists() => {
            read_source(path).is_ok_and(|source| has_schedule(&source.text))
        }
        _ => false,
    }
}

/// What follows each `// name:` at the start of a line.
fn directives<'a>(script: &'a Source, name: &'a str) -> impl Iterator<Item = &'a str> {
    let value =
        move |line: &'a str| line.strip_prefix("// ")?.strip_prefix(name)?.strip_prefix(':');
    script.text.lines().filter_map(value).map(str::trim)
}

fn directive<'a>(script: &'a Source, name: &'a str) -> Option<&'a str> {
    directives(script, name).next()
}
