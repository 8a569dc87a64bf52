//! What a host decides about a script's run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::Knob;
use crate::diagnostic::{Error, Result, Source};
use crate::script::Handle;
use crate::script::verbs::Arg;

/// Bounds on a script. Passing one is an error that the script cannot catch.
#[derive(Clone, Debug)]
pub struct Limits {
    /// Rhai operations, or steps of an upstream schedule, in one run.
    pub steps: u64,
    /// Nested function calls.
    pub depth: usize,
    /// Items in one array or map, with all that it holds.
    pub items: usize,
    /// Bytes in one string.
    pub string_bytes: usize,
    /// Ops made in one function of the payload. A verb that passes it is refused.
    pub ops: usize,
    /// What `import` and `load` may read. The built-in library is always there.
    pub files: FileAccess,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            steps: 100_000_000,
            depth: 200,
            items: 50_000,
            string_bytes: 256 << 20,
            ops: 5_000_000,
            files: FileAccess::Anywhere,
        }
    }
}

/// The files that a script may read.
#[derive(Clone, Debug)]
pub enum FileAccess {
    /// None.
    Denied,
    /// Those in this directory and below, once links and `..` are resolved.
    Under(PathBuf),
    /// Any.
    Anywhere,
}

impl FileAccess {
    pub(super) fn read(&self, path: &Path) -> Result<Arc<Source>> {
        let is_allowed = match self {
            Self::Denied => false,
            Self::Under(root) => match (path.canonicalize(), root.canonicalize()) {
                (Ok(path), Ok(root)) => path.starts_with(root),
                _ => false,
            },
            Self::Anywhere => true,
        };
        if !is_allowed {
            return Err(Error::new(format!("this script may not read `{}`", path.display())));
        }
        crate::script::read_source(path)
    }
}

/// A verb that a host adds. It gets the handle and the script's arguments.
pub type HostVerb = Rc<dyn Fn(&Handle, &[Arg]) -> Result<Handle>>;

#[derive(Clone)]
pub struct Settings {
    /// The text of a value for each knob that is not to take its first choice.
    pub definitions: BTreeMap<String, String>,
    pub limits: Limits,
    /// Where `import` looks before the built-in library.
    pub import_paths: Vec<PathBuf>,
    pub verbs: BTreeMap<String, HostVerb>,
    pub print: Rc<dyn Fn(&str)>,
    pub on_knob: Rc<dyn Fn(&Knob)>,
    /// Ends the run once it is set.
    pub interrupt: Arc<AtomicBool>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            definitions: BTreeMap::new(),
            limits: Limits::default(),
            import_paths: vec![],
            verbs: BTreeMap::new(),
            print: Rc::new(|_| ()),
            on_knob: Rc::new(|_| ()),
            interrupt: Arc::default(),
        }
    }
}
