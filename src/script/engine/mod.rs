//! The Rhai front end.

mod attributes;
mod calls;
mod captures;
mod catching;
mod cells;
mod convert;
mod depth;
mod dynamic;
mod errors;
mod imports;
mod knobs;
pub mod members;
mod plans;
mod settings;
mod sizes;
mod sources;

use std::any::TypeId;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use indexmap::IndexSet;
use rhai::packages::{Package, StandardPackage};
use rhai::{
    AST, Dynamic, Engine, FuncRegistration, Module, NativeCallContext, OptimizationLevel, RhaiFunc,
    Scope, Stmt,
};

pub use imports::{built_in, is_built_in, suggest_built_in};
pub use knobs::Knob;
pub use settings::{FileAccess, HostVerb, Limits, Settings};

use self::errors::Thrown;
use super::Handle;
use crate::diagnostic::{Error, Result, Source};

/// Rhai recurses on the native stack. This is room for one script call, with the verb in it.
const STACK_PER_CALL: usize = 256 << 10;
const STACK_AT_LEAST: usize = 64 << 20;
/// As in an engine from `Engine::new`.
const INTERNED_STRINGS: usize = 256;
const EXPRESSION_DEPTH: usize = 128;

/// What the functions of one session share.
struct State {
    settings: Settings,
    /// The root of `payload`, then those of the modules from `parse` and `load`.
    modules: RefCell<Vec<Handle>>,
    sources: RefCell<sources::Sources>,
    captures: RefCell<captures::Captures>,
    cells: RefCell<cells::Cells>,
    /// The names of those read so far.
    knobs: RefCell<IndexSet<String>>,
    plans: RefCell<plans::Plans>,
    /// Why the latest `attempt` that failed did so.
    last_refusal: RefCell<Option<Error>>,
    /// An error that ends the run even if the script catches it.
    fatal: RefCell<Option<Error>>,
}

impl State {
    fn new(payload: Handle, settings: Settings) -> Rc<Self> {
        Rc::new(Self {
            settings,
            modules: RefCell::new(vec![payload]),
            sources: RefCell::default(),
            captures: RefCell::default(),
            cells: RefCell::default(),
            knobs: RefCell::default(),
            plans: RefCell::default(),
            last_refusal: RefCell::default(),
            fatal: RefCell::default(),
        })
    }

    fn of(call: &NativeCallContext) -> Rc<Self> {
        let state = call.engine().default_tag().clone().try_cast();
        state.expect("a session's engine is tagged with its state")
    }

    /// Makes `error` the end of the run, whatever the script catches.
    fn doom(&self, error: Error) -> Error {
        self.fatal.borrow_mut().get_or_insert(error).clone()
    }

    fn payload(&self) -> Handle {
        self.modules.borrow()[0].clone()
    }
}

/// Runs scripts on one payload. Each sees the variables, functions and imports of those before it.
pub struct Session {
    engine: Engine,
    state: Rc<State>,
    scope: Scope<'static>,
    earlier: AST,
}

impl Session {
    pub fn new(payload: Handle, settings: Settings) -> Self {
        payload.payload.borrow_mut().op_limit = settings.limits.ops;
        let state = State::new(payload, settings);
        Self { engine: engine(&state), state, scope: Scope::new(), earlier: AST::empty() }
    }

    /// Runs `script`, and gives the text of its last value, if it has one.
    pub fn evaluate(&mut self, script: &Arc<Source>) -> Result<Option<String>> {
        self.with_stack(|session| {
            let value = session.value_of(script)?;
            (!value.is_unit()).then(|| convert::show(&value)).transpose()
        })
    }

    /// Runs `script` as a whole schedule: a plan that goes unused, or a definition for a knob that
    /// it lacks, is an error.
    pub fn run(&mut self, script: &Arc<Source>) -> Result<()> {
        self.with_stack(|session| session.value_of(script).map(drop))?;
        self.state.plans.borrow().require_all_read()?;
        knobs::require_all_known(&self.state)
    }

    /// Whether the first syntax error in `text` is that it ends. Just then does what follows matter.
    pub fn is_unfinished(&self, text: &str) -> bool {
        let error = |ending: &str| self.engine.compile(format!("{text}\n{ending}")).err();
        let is_in_string = text.matches('`').count() % 2 == 1;
        error("").is_some_and(|as_it_is| is_in_string || Some(as_it_is) != error("\\"))
    }

    fn with_stack<T>(&mut self, job: impl FnOnce(&mut Self) -> T) -> T {
        let calls = self.state.settings.limits.depth.min(1 << 14);
        let size = STACK_AT_LEAST + calls * STACK_PER_CALL;
        stacker::maybe_grow(size, size, || job(self))
    }

    fn value_of(&mut self, script: &Arc<Source>) -> Result<Dynamic> {
        let _span = tracing::info_span!("script", name = %script.name).entered();
        let ast = self.earlier.merge(&sources::compile(&self.engine, &self.state, script)?);
        let outcome = self.engine.eval_ast_with_scope::<Dynamic>(&mut self.scope, &ast);
        self.state.payload().payload.borrow_mut().line = None;
        let outcome = outcome.map_err(|error| errors::explain(&self.state, *error));
        let value = match (self.state.fatal.take(), outcome) {
            // If nothing caught it, it has gathered its script lines on the way.
            (Some(fatal), Err(error)) if error.message() == fatal.message() => Err(error),
            (fatal, outcome) => fatal.map_or(outcome, Err),
        }?;
        let imports = ast.statements().iter().filter(|line| matches!(line, Stmt::Import(..)));
        self.earlier = AST::new(imports.cloned(), ast.shared_lib().clone());
        Ok(value)
    }
}

impl Drop for Session {
    /// Freeing nested values recurses as deep as making them did.
    fn drop(&mut self) {
        self.with_stack(|session| {
            session.state.cells.borrow_mut().clear();
            session.scope.clear();
            session.engine = Engine::new_raw();
        });
    }
}

thread_local! {
    /// Rhai's own functions, and ours. Registering them takes longer than most scripts run, and the
    /// finishing script needs an engine of its own.
    static FUNCTIONS: [Rc<Module>; 2] = {
        let mut ours = Module::new();
        members::register(&mut ours);
        calls::register_verbs(&mut ours);
        [StandardPackage::new().as_shared_module(), ours.into()]
    };
}

/// Adds a function that takes arguments of `types` as they are.
fn register(
    module: &mut Module,
    name: &str,
    types: &[TypeId],
    function: impl Fn(NativeCallContext, &mut [&mut Dynamic]) -> Result<Dynamic, Thrown> + 'static,
) {
    let func = Rc::new(move |call: Option<NativeCallContext>, values: &mut [&mut Dynamic]| {
        function(call.expect("it is registered with `has_context`"), values)
    });
    let method = RhaiFunc::Method { func, has_context: true, is_pure: true, is_volatile: true };
    FuncRegistration::new(name).in_global_namespace().set_into_module_raw(module, types, method);
}

fn engine(state: &Rc<State>) -> Engine {
    let _span = tracing::trace_span!("engine").entered();
    let limits = &state.settings.limits;
    let mut engine = Engine::new_raw();
    FUNCTIONS.with(|modules| {
        modules.iter().for_each(|it| _ = engine.register_global_module(it.clone()))
    });
    engine
        .set_max_strings_interned(INTERNED_STRINGS)
        .set_default_tag(Dynamic::from(state.clone()))
        // The optimizer would drop or move calls, and with them the lines that errors point at.
        .set_optimization_level(OptimizationLevel::None)
        .set_max_operations(limits.steps.max(1))
        .set_max_expr_depths(EXPRESSION_DEPTH, EXPRESSION_DEPTH)
        .set_max_array_size(limits.items.max(1))
        .set_max_map_size(limits.items.max(1))
        .set_max_string_size(limits.string_bytes.max(1))
        .set_module_resolver(imports::Resolver::new(state.clone()))
        .disable_symbol("eval");
    let print = state.settings.print.clone();
    engine.on_print(move |text| print(text));
    let print = state.settings.print.clone();
    engine.on_debug(move |text, _, _| print(text));
    let watched = state.clone();
    engine.on_progress(move |_| {
        if watched.settings.interrupt.load(Ordering::Relaxed) {
            watched.doom(Error::new("the script is interrupted"));
        }
        watched.fatal.borrow().is_some().then_some(Dynamic::UNIT)
    });
    hook(&mut engine, state);
    depth::register(&mut engine, limits.depth);
    catching::register(&mut engine, state.clone());
    sizes::register(&mut engine, limits);
    members::operators::register(&mut engine);
    calls::register_host_verbs(&mut engine, &state.settings.verbs);
    engine
}

#[expect(deprecated, reason = "Rhai marks these hooks so only to say that they may change")]
fn hook(engine: &mut Engine, state: &Rc<State>) {
    let globals = state.clone();
    // Script functions see no outer variables, but they do see these, unless they shadow them.
    engine.on_var(move |name, _, mut context| {
        let is_local = || context.scope().contains(name);
        Ok(match name {
            "payload" if !is_local() => Some(Dynamic::from(globals.payload())),
            "target" if !is_local() => {
                Some(Dynamic::from(globals.payload().payload.borrow().target.clone()))
            }
            _ if !globals.captures.borrow().includes(name) => None,
            _ if let Some(copy) = globals.captures.borrow().copy_of(name, context.scope()) => {
                Some(copy)
            }
            _ => {
                let limit = globals.settings.limits.items;
                globals.cells.borrow_mut().adopt(name, context.scope_mut(), limit)?
            }
        })
    });
    let state = state.clone();
    engine.on_missing_function(move |name, _, _, context| {
        if let Some(error) = errors::misspelt_function(&state, name, &context) {
            state.doom(error);
        }
        Ok(None)
    });
}
