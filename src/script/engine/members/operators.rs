//! Printing, indexing, iteration and operators for the script's types.

use std::any::TypeId;

use rhai::{Dynamic, Engine, ImmutableString, Module, NativeCallContext};

use crate::diagnostic::Error;
use crate::ir::{AffineMap, Attr, Type};
use crate::script::engine::errors::Thrown;
use crate::script::engine::{self, convert};
use crate::script::{Handle, ValueHandle};

pub fn register_printing(module: &mut Module, ty: TypeId) {
    for name in ["print", "to_string"] {
        engine::register(module, name, &[ty], |_, values| Ok(convert::print(values[0])?.into()));
    }
    for name in ["debug", "to_debug"] {
        engine::register(module, name, &[ty], |_, values| Ok(convert::show(values[0])?.into()));
    }
}

pub fn register(engine: &mut Engine) {
    engine.register_iterator::<Handle>();
    engine.register_indexer_get(index);
    engine.register_fn("+", |all: Handle, more: Handle| all.join([more]).map_err(Thrown::from));
    engine.register_fn("-", |all: Handle, less: Handle| all.without(&less).map_err(Thrown::from));
    engine.register_fn("rewrite", |call: NativeCallContext, name: ImmutableString, body| {
        let payload = super::super::State::of(&call).payload();
        super::super::calls::rewrite(&call, &payload, name.into(), Some(body))
    });
    engine.register_fn("sleep", no_sleep::<i64>).register_fn("sleep", no_sleep::<f64>);
    equality::<Handle>(engine);
    equality::<ValueHandle>(engine);
    equality::<Type>(engine);
    equality::<AffineMap>(engine);
    equality::<Attr>(engine);
    engine.register_fn("==", |ty: Type, text: &str| ty.to_string() == text);
    engine.register_fn("!=", |ty: Type, text: &str| ty.to_string() != text);
    engine.register_fn("==", |text: &str, ty: Type| ty.to_string() == text);
    engine.register_fn("!=", |text: &str, ty: Type| ty.to_string() != text);
}

/// Also against `()`, which is what a missing parent, definition or attribute reads as.
fn equality<T: Clone + PartialEq + 'static>(engine: &mut Engine) {
    engine.register_fn("==", |left: &mut T, right: T| *left == right);
    engine.register_fn("!=", |left: &mut T, right: T| *left != right);
    engine.register_fn("==", |_: &mut T, (): ()| false).register_fn("==", |(): (), _: T| false);
    engine.register_fn("!=", |_: &mut T, (): ()| true).register_fn("!=", |(): (), _: T| true);
}

/// A negative index counts from the end, as it does in an array.
fn index(handle: &mut Handle, index: i64) -> Result<Handle, Thrown> {
    let count = handle.len();
    let position = usize::try_from(if index < 0 { index + count as i64 } else { index }).ok();
    let missing = || Error::new(format!("the handle has no op {index}: its length is {count}"));
    Ok(position.and_then(|position| handle.get(position)).ok_or_else(missing)?)
}

/// Rhai's own would block the host, and no step limit could stop it.
fn no_sleep<T>(_: T) -> Result<Dynamic, Thrown> {
    Err(Error::new("a script cannot sleep").fault().into())
}
