//! Verbs, functions and properties by name, for hosts in dynamic languages.

use rhai::{AST, Array, Dynamic, Engine, FnPtr, Map, Module};

use super::convert::{from_arg, show, to_arg};
use super::{Settings, State, calls, errors, members};
use crate::diagnostic::{Error, Result};
use crate::ir::{AffineMap, Attr};
use crate::script::Handle;
use crate::script::verbs::Arg;

impl Handle {
    /// What `name(args)` gives in a script, where the first argument is the receiver. Ops and
    /// values, in `args` and in the answer, are those of this handle's module. An indexing map or
    /// an attribute with no plainer form comes as its text.
    pub fn call(&self, name: &str, args: impl IntoIterator<Item = Arg>) -> Result<Arg> {
        // Rhai's standard library would take longer to set up than all the rest.
        let (state, mut engine) =
            (State::new(self.clone(), Settings::default()), Engine::new_raw());
        let mut functions = Module::new();
        members::register(&mut functions);
        calls::register_verbs(&mut functions);
        engine
            .register_global_module(functions.into())
            .set_default_tag(Dynamic::from(state.clone()));
        let args: Vec<Dynamic> = args.into_iter().map(|arg| from_arg(arg, self)).collect();
        let function =
            FnPtr::new(name).map_err(|_| Error::new(format!("`{name}` is no name")).fault())?;
        let answer = function.call(&engine, &AST::empty(), args);
        self.plain(answer.map_err(|thrown| errors::explain(&state, *thrown))?)
    }

    fn plain(&self, value: Dynamic) -> Result<Arg> {
        if value.is_array() {
            return value.cast::<Array>().into_iter().map(|item| self.plain(item)).collect();
        }
        if value.is_map() {
            let field = |(name, item): (_, Dynamic)| Ok((String::from(name), self.plain(item)?));
            return value.cast::<Map>().into_iter().map(field).collect::<Result<_>>().map(Arg::Map);
        }
        match value.is::<Attr>() || value.is::<AffineMap>() {
            true => show(&value).map(Arg::Text),
            false => to_arg(value, self),
        }
    }
}
