//! `repl`: scheduling step by step.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::Args;
use lanecraft::{Emit, Error, Module, Script, Session, manual};
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Editor};

use super::options::{ScriptOptions, TargetOptions};
use super::{Failure, Outcome, files, io};

const COMMANDS: &[(&str, &str)] = &[
    (":ir", "print the IR"),
    (":nest", "print its loop nest"),
    (":asm", "print its assembly"),
    (":undo", "take back the last step that changed it"),
    (":save", "write the steps so far to a script: `:save FILE`"),
    (":help", "explain a verb: `:help tile`"),
    (":quit", "leave, as Ctrl-D does"),
];

/// Schedule step by step, with a diff after each; piped input works too
#[derive(Args)]
pub struct Repl {
    /// An MLIR file [default: an empty module]
    payload: Option<PathBuf>,
    #[command(flatten)]
    options: ScriptOptions,
    #[command(flatten)]
    target: TargetOptions,
}

impl Repl {
    pub fn run(self) -> Outcome {
        let module = self.target.module_or_empty(self.payload.as_deref())?;
        let script = self.options.configure(Script::new(""))?.on_print(|line| drop(io::say(line)));
        let mut state = State {
            payload: self.payload.clone(),
            session: Session::new(&module, &script),
            module,
            steps: vec![],
        };
        let mut input = Input::new()?;
        let mut any_failed = false;
        while let Some(entry) = input.entry(&state.session)? {
            match state.answer(entry.trim()) {
                Ok(true) => {}
                Ok(false) => break,
                Err(Failure::Refused(error)) => {
                    any_failed = true;
                    io::note(error);
                }
                Err(other) => return Err(other),
            }
        }
        if any_failed && input.editor.is_none() { Err(Failure::Reported) } else { Ok(()) }
    }
}

struct State {
    module: Module,
    payload: Option<PathBuf>,
    session: Session,
    /// The text of each step that held, and whether it can be undone.
    steps: Vec<(String, bool)>,
}

impl State {
    /// Says whether to go on.
    fn answer(&mut self, entry: &str) -> Outcome<bool> {
        let show = |what| io::write_bytes(None, &self.module.emit(what)?);
        match entry.split_once(' ').map_or((entry, ""), |(word, rest)| (word, rest.trim())) {
            ("", _) => {}
            (":quit" | ":q", _) => return Ok(false),
            (":ir", _) => show(Emit::Mlir)?,
            (":nest", _) => show(Emit::Nest)?,
            (":asm", _) => show(Emit::Asm)?,
            (":undo" | "undo" | "undo()", "") => self.with_diff(Self::undo)?,
            (":save", "") => return Err(Error::new("`:save` needs a file").into()),
            (":save", path) => {
                let script: String =
                    self.steps.iter().map(|(text, _)| format!("{text}\n")).collect();
                let is_script = path.ends_with(".rhai");
                files::require_apart(
                    (!is_script).then_some(path.as_ref()),
                    self.payload.as_deref(),
                )?;
                io::write_bytes(Some(Path::new(path)), script.as_bytes())?;
            }
            (":help", "") => {
                COMMANDS.iter().try_for_each(|(name, help)| io::say(format!("{name:7}{help}")))?;
                io::say(
                    "Anything else is Rhai, such as payload.match_op(\"linalg.matmul\").tile([4, 8])",
                )?;
            }
            (":help", name) => io::say(manual::help(name)?)?,
            (word, _) if word.starts_with(':') => {
                let error = Error::new(format!("there is no command `{word}`"));
                return Err(error.suggest(word, COMMANDS.iter().map(|(name, _)| *name)).into());
            }
            _ => self.with_diff(|state| state.step(entry))?,
        }
        Ok(true)
    }

    fn with_diff(&mut self, change: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let before = format!("{:#}", self.module);
        change(self)?;
        io::write_bytes(None, lanecraft::diff(&before, &format!("{:#}", self.module)).as_bytes())
    }

    fn step(&mut self, text: &str) -> Outcome {
        let undoable = self.session.undoable();
        let value = self.session.step(text)?;
        let changed = self.session.undoable() > undoable;
        let ending = match text.lines().last().is_some_and(|line| line.contains("//")) {
            _ if text.ends_with(';') => "",
            true => "\n;",
            false => ";",
        };
        self.steps.push((format!("{text}{ending}"), changed));
        value.filter(|_| !changed && !text.ends_with(';')).map_or(Ok(()), io::say)
    }

    fn undo(&mut self) -> Outcome {
        if !self.session.undo() {
            return Err(Error::new("there is nothing to undo").into());
        }
        let last = self.steps.iter().rposition(|(_, changed)| *changed);
        self.steps.truncate(last.unwrap_or(0));
        Ok(())
    }
}

/// Lines from an editor on a terminal, or else straight from standard input.
struct Input {
    editor: Option<Editor<Names, DefaultHistory>>,
    history: Option<PathBuf>,
}

impl Input {
    fn new() -> Outcome<Self> {
        if !std::io::stdin().is_terminal() {
            return Ok(Self { editor: None, history: None });
        }
        let config = Config::builder().completion_type(CompletionType::List).build();
        let mut editor = Editor::with_config(config).map_err(unreadable)?;
        editor.set_helper(Some(Names));
        let history = std::env::home_dir().map(|home| home.join(".lanecraft_history"));
        // The first session has none to load.
        history.iter().for_each(|path| drop(editor.load_history(path)));
        io::say("`payload` is the module. `:help` lists the commands; Tab completes.")?;
        Ok(Self { editor: Some(editor), history })
    }

    /// The next command or complete piece of Rhai.
    fn entry(&mut self, session: &Session) -> Outcome<Option<String>> {
        let mut entry = String::new();
        loop {
            match self.line(if entry.is_empty() { "> " } else { ". " }) {
                Ok(line) => entry += &line,
                Err(ReadlineError::Interrupted) => return Ok(Some(String::new())),
                Err(ReadlineError::Eof) => return Ok((!entry.is_empty()).then_some(entry)),
                Err(error) => return Err(unreadable(error).into()),
            }
            if entry.trim_start().starts_with(':') || !session.is_unfinished(&entry) {
                break;
            }
            entry.push('\n');
        }
        if let (Some(editor), Some(path)) = (&mut self.editor, &self.history) {
            // A history that cannot be kept is no reason to stop.
            drop(editor.add_history_entry(&entry).and_then(|_| editor.append_history(path)));
        }
        Ok(Some(entry))
    }

    fn line(&mut self, prompt: &str) -> rustyline::Result<String> {
        match &mut self.editor {
            Some(editor) => editor.readline(prompt),
            None => Ok(std::io::stdin().lines().next().ok_or(ReadlineError::Eof)??),
        }
    }
}

fn unreadable(error: ReadlineError) -> Error {
    Error::new(format!("cannot read the input: {error}"))
}

/// Completes verbs, properties and commands.
struct Names;

impl rustyline::completion::Completer for Names {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        end: usize,
        _: &rustyline::Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let start =
            line[..end].trim_end_matches(|c: char| c.is_alphanumeric() || "_:".contains(c)).len();
        let commands = COMMANDS.iter().map(|(name, _)| *name);
        let names = manual::names().into_iter().chain(["payload", "target"]).chain(commands);
        Ok((
            start,
            names.filter(|name| name.starts_with(&line[start..end])).map(String::from).collect(),
        ))
    }
}

impl rustyline::hint::Hinter for Names {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Names {}
impl rustyline::validate::Validator for Names {}
impl rustyline::Helper for Names {}
