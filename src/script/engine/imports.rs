//! `import`: the built-in schedule library, and the user's own files.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use rhai::{Engine, EvalAltResult, Module, ModuleResolver, Position, Scope};

use super::errors::Thrown;
use super::{State, sources};
use crate::diagnostic::{Error, Result, Source};

static LIBRARY: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");

/// Marks the names of built-in scripts, which are no paths.
const BUILT_IN: &str = "<built-in>/";

/// The script of the built-in library that is called `name`, with or without `.rhai`.
pub fn built_in(name: &str) -> Option<Arc<Source>> {
    let file = LIBRARY.get_file(with_extension(name))?;
    Some(Source::new(format!("{BUILT_IN}{}", file.path().display()), file.contents_utf8()?))
}

pub fn is_built_in(script: &Source) -> bool {
    script.name.starts_with(BUILT_IN)
}

/// Adds to `error` the script of the built-in library that `name` may have meant.
pub fn suggest_built_in(error: Error, name: &str) -> Error {
    let mut kernels = LIBRARY.dirs().flat_map(Dir::files).map(|file| file.path());
    if let Some(kernel) = kernels.find(|path| path.ends_with(with_extension(name))) {
        return error.help(format!("the library has `{}`", kernel.with_extension("").display()));
    }
    let names = LIBRARY.files().filter_map(|file| file.path().file_stem()?.to_str());
    error.suggest(name.trim_end_matches(".rhai"), names)
}

fn with_extension(name: &str) -> PathBuf {
    format!("{}.rhai", name.strip_suffix(".rhai").unwrap_or(name)).into()
}

/// The directory of the script at `position`.
pub(super) fn directory(state: &State, position: Position) -> PathBuf {
    let script = state.sources.borrow().span(position).map(|span| span.source.name.clone());
    Path::new(&script.unwrap_or_default()).parent().map(PathBuf::from).unwrap_or_default()
}

pub(super) struct Resolver {
    state: Rc<State>,
    /// Each script runs once. `None` while it does.
    loaded: RefCell<BTreeMap<PathBuf, Option<Rc<Module>>>>,
}

impl Resolver {
    pub fn new(state: Rc<State>) -> Self {
        Self { state, loaded: RefCell::default() }
    }

    /// A name that starts with `.` or `/` is a path. Any other is looked for in the import paths,
    /// then in the library, and last beside the importing script.
    fn find(&self, name: &str, position: Position) -> Result<Arc<Source>> {
        let (settings, file) = (&self.state.settings, with_extension(name));
        let beside = directory(&self.state, position).join(&file).components().collect::<PathBuf>();
        if let Ok(inside) = beside.strip_prefix(BUILT_IN)
            && let Some(script) = built_in(&normalized(inside).to_string_lossy())
            && name.starts_with('.')
        {
            return Ok(script);
        }
        if !name.starts_with(['.', '/']) {
            let mut paths = settings.import_paths.iter().map(|directory| directory.join(&file));
            if let Some(path) = paths.find(|path| path.is_file()) {
                return settings.limits.files.read(&path);
            }
            if let Some(script) = built_in(name) {
                return Ok(script);
            }
        }
        let read = settings.limits.files.read(&beside);
        read.map_err(|error| {
            suggest_built_in(error.context(format!("cannot import `{name}`")).fault(), name)
        })
    }
}

/// Resolves `.` and `..` by their spelling, which is right for the library: it has no links.
fn normalized(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut path, part| {
        match part {
            std::path::Component::ParentDir => drop(path.pop()),
            std::path::Component::CurDir => {}
            _ => path.push(part),
        }
        path
    })
}

impl ModuleResolver for Resolver {
    fn resolve(
        &self,
        engine: &Engine,
        _: Option<&str>,
        name: &str,
        position: Position,
    ) -> Result<Rc<Module>, Thrown> {
        let at_import = |error: Thrown| EvalAltResult::ErrorInModule(name.into(), error, position);
        let script = self.find(name, position).map_err(|error| at_import(error.into()))?;
        let key = Path::new(&script.name).canonicalize().unwrap_or_else(|_| (&script.name).into());
        if let Some(loaded) = self.loaded.borrow().get(&key) {
            let circular =
                || at_import(Error::new(format!("`{name}` imports itself")).fault().into()).into();
            return loaded.clone().ok_or_else(circular);
        }
        self.loaded.borrow_mut().insert(key.clone(), None);
        let compiled = sources::compile(engine, &self.state, &script).map_err(Thrown::from);
        let module = compiled.and_then(|ast| Module::eval_ast_as_new(Scope::new(), &ast, engine));
        self.loaded.borrow_mut().remove(&key);
        let module = Rc::new(module.map_err(at_import)?);
        self.loaded.borrow_mut().insert(key, Some(module.clone()));
        Ok(module)
    }
}
