//! Errors on their way through Rhai, and back out with their script lines.

use rhai::{Dynamic, EvalAltResult, EvalContext, Position};

use super::sources::is_in_name;
use super::{State, members};
use crate::diagnostic::{Error, Span};

pub type Thrown = Box<EvalAltResult>;

/// A refusal is what `catch` receives.
impl From<Error> for Thrown {
    fn from(error: Error) -> Self {
        EvalAltResult::ErrorRuntime(Dynamic::from(error), Position::NONE).into()
    }
}

pub(super) fn explain(state: &State, mut thrown: EvalAltResult) -> Error {
    let sources = state.sources.borrow();
    let mut callers = vec![];
    while let EvalAltResult::ErrorInFunctionCall(_, _, inner, position)
    | EvalAltResult::ErrorInModule(_, inner, position) = thrown
    {
        callers.extend(sources.span(position));
        thrown = *inner;
    }
    let line = sources.span(thrown.take_position()).or_else(|| callers.pop());
    let is_ours = matches!(thrown, EvalAltResult::ErrorRuntime(..));
    let error = describe(state, thrown);
    let mut error = if is_ours { error } else { error.fault() };
    let is_script = |span: &Span| {
        sources.scripts().iter().any(|script| std::sync::Arc::ptr_eq(script, &span.source))
    };
    let Some(line) = line else { return error };
    if !error.labels().iter().any(|(span, label)| label.is_empty() && is_script(span)) {
        error = error.from_line(line.clone(), "");
    }
    let is_elsewhere = |caller: &Span| caller.place() != line.place();
    match callers.into_iter().next().filter(is_elsewhere) {
        Some(caller) => error.at(caller, "reached from here"),
        None => error,
    }
}

fn describe(state: &State, thrown: EvalAltResult) -> Error {
    let limits = &state.settings.limits;
    match thrown {
        EvalAltResult::ErrorRuntime(value, _) => {
            value.try_cast_result().unwrap_or_else(|value| Error::new(value.to_string()))
        }
        EvalAltResult::ErrorVariableNotFound(name, _) => {
            let sources = state.sources.borrow();
            let texts = sources.scripts().iter().map(|script| script.text.as_str());
            let assigns = |line: &str| line.trim_start().starts_with(&format!("{name} = "));
            let is_assigned = texts.clone().flat_map(str::lines).any(assigns);
            let declared = texts.flat_map(|text| text.split("let ").skip(1));
            let words = declared.filter_map(|rest| rest.split(|c| !is_in_name(c)).next());
            let words: Vec<&str> = words.chain(["payload", "target"]).collect();
            let error = Error::new(format!("there is no variable `{name}`"));
            match words.contains(&name.as_str()) {
                true => error.help("a variable ends with its block, and a `fn` sees only its own"),
                false if is_assigned => error.help(format!("declare it: `let {name} = ...`")),
                false => error.suggest(&name, words),
            }
        }
        EvalAltResult::ErrorDotExpr(message, _) if message.starts_with("Unknown property") => {
            let mut quoted = message.split('\'').skip(1).step_by(2);
            let (name, owner) = (quoted.next().unwrap_or(""), quoted.next().unwrap_or(""));
            let error = Error::new(format!("a value of type `{owner}` has no property `{name}`"));
            match crate::script::verbs::named(name) {
                Ok(verb) => error.help(format!("it is a verb: call {}", verb.signature())),
                Err(_) if owner == "Fn" => error
                    .help("in a closure, a function hides a variable of the same name: rename one"),
                Err(_) => error.suggest(name, members::names_of(owner)),
            }
        }
        EvalAltResult::ErrorFunctionNotFound(call, _) if call.starts_with("anon$") => {
            let arguments = call.split_once(' ').map_or("", |(_, arguments)| arguments);
            Error::new(format!("the closure must take the arguments {arguments}"))
        }
        EvalAltResult::ErrorFunctionNotFound(call, _) => {
            let name = call.split([' ', '(']).next().unwrap_or("");
            let usages = members::all().filter(|(_, member)| member.name == name);
            let error = usages.fold(
                Error::new(format!("no function fits the call `{call}`")),
                |error, (group, member)| error.help(format!("there is {}", group.usage(member))),
            );
            with_scripted_functions(state, name.rsplit("::").next().unwrap_or(name), error)
        }
        EvalAltResult::ErrorModuleNotFound(name, _) => {
            Error::new(format!("no module is imported as `{name}`"))
                .help(format!("start the script with `import \"{name}\" as {name};`"))
        }
        EvalAltResult::ErrorDataRace(..) => {
            Error::new("a closure uses the variable whose method it was passed to")
                .help("give the closure a copy: `let copy = variable;`")
        }
        EvalAltResult::ErrorTooManyOperations(_) => {
            Error::new(format!("the script has run for more than {} steps", limits.steps))
        }
        EvalAltResult::ErrorStackOverflow(_) => too_deep("calls", limits.depth),
        other => Error::new(lowered(&other.to_string())),
    }
}

/// Adds the heads of the scripts' functions called `name`, or else the nearest name.
fn with_scripted_functions(state: &State, name: &str, error: Error) -> Error {
    let sources = state.sources.borrow();
    let lines = sources.scripts().iter().flat_map(|script| script.text.lines());
    let heads =
        lines.filter_map(|line| line.strip_prefix("fn ")?.split_once(')')?.0.split_once('('));
    let (same, others): (Vec<_>, Vec<_>) = heads.partition(|(defined, _)| *defined == name);
    if same.is_empty() && members::all().all(|(_, member)| member.name != name) {
        return error.suggest(name, others.into_iter().map(|(defined, _)| defined));
    }
    same.iter().fold(error, |error, (_, list)| error.help(format!("there is {name}({list})")))
}

pub fn too_deep(what: &str, limit: usize) -> Error {
    Error::new(format!("{what} nest more than {limit} deep"))
        .fault()
        .help("a function that calls itself needs a case in which it does not")
}

/// Rhai's messages start with a capital, and ours do not.
pub fn lowered(message: &str) -> String {
    let (first, rest) = message.split_at(message.ceil_char_boundary(1));
    first.to_lowercase() + rest
}

/// The error for a call to `name`, if no function at all has that name.
pub(super) fn misspelt_function(state: &State, name: &str, context: &EvalContext) -> Option<Error> {
    let verbs = crate::script::verbs::all().map(|verb| verb.name);
    let members = members::all().map(|(_, member)| member.name);
    let scripted = context.iter_namespaces().flat_map(|module| module.iter_script_fn_info());
    let mut ours: Vec<&str> = verbs.chain(members).collect();
    ours.extend(state.settings.verbs.keys().map(String::as_str));
    ours.extend(scripted.map(|(_, _, name, ..)| name));
    if ours.contains(&name) || !name.chars().all(is_in_name) {
        return None;
    }
    let named = |function: rhai::FuncInfo| Some(function.metadata.name.clone());
    let standard = context.engine().collect_fn_metadata(None, named, true);
    if standard.iter().any(|known| known == name) {
        return None;
    }
    let error = Error::new(format!("there is no verb or function `{name}`")).fault();
    let error =
        error.suggest(name, ours.into_iter().chain(standard.iter().map(|name| name.as_str())));
    let error = error.help("`lanecraft verbs` lists the verbs");
    Some(match state.sources.borrow().call_of(name) {
        Some(span) => error.at(span, ""),
        None => error,
    })
}
