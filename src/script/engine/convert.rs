//! Between Rhai's values and ours.

use std::sync::Arc;

use rhai::{Array, Dynamic, FnPtr, ImmutableString, Map};

use crate::diagnostic::{Error, Result};
use crate::ir::{AffineMap, Attr, Type};
use crate::script::verbs::Arg;
use crate::script::{Handle, ValueHandle};
use crate::target::Target;

/// What a member may return. `None` becomes `()`.
pub trait ToScript {
    fn to_script(self) -> Dynamic;
}

macro_rules! to_script {
    ($($($ty:ty),+ => $convert:expr;)*) => {$($(
        impl ToScript for $ty {
            fn to_script(self) -> Dynamic {
                $convert(self)
            }
        }
    )+)*};
}

to_script! {
    bool, i64, String, Error, Map, Dynamic, Handle, ValueHandle, Type, AffineMap => Dynamic::from;
    &str => |text: &str| text.into();
    u32, u64, usize => |count| Dynamic::from(count as i64);
}

impl<T: ToScript> ToScript for Option<T> {
    fn to_script(self) -> Dynamic {
        self.map_or(Dynamic::UNIT, T::to_script)
    }
}

impl<T: ToScript> ToScript for Vec<T> {
    fn to_script(self) -> Dynamic {
        Dynamic::from_array(self.into_iter().map(T::to_script).collect())
    }
}

/// What a member may take.
pub trait FromScript: Sized {
    const OPTIONAL: bool = false;
    fn from_script(value: Dynamic) -> Result<Self>;
}

pub fn mismatch(wanted: &str, value: &Dynamic) -> Error {
    let found = match super::members::GROUPS.iter().find(|group| group.holds(value)) {
        Some(group) => group.owner,
        None if value.is_string() => "string",
        None => value.type_name(),
    };
    Error::new(format!("expected {wanted}, but got a value of type `{found}`")).fault()
}

macro_rules! from_script {
    ($($ty:ty: $wanted:literal;)*) => {$(
        impl FromScript for $ty {
            fn from_script(value: Dynamic) -> Result<Self> {
                value.try_cast_result().map_err(|value| mismatch($wanted, &value))
            }
        }
    )*};
}

from_script! {
    i64: "an integer";
    ImmutableString: "a string";
    FnPtr: "a closure";
    Array: "an array";
    Map: "a map";
}

impl FromScript for Dynamic {
    fn from_script(value: Dynamic) -> Result<Self> {
        Ok(value)
    }
}

impl FromScript for usize {
    fn from_script(value: Dynamic) -> Result<Self> {
        let number = i64::from_script(value)?;
        number
            .try_into()
            .map_err(|_| Error::new(format!("expected a position, but got {number}")).fault())
    }
}

impl<T: FromScript> FromScript for Option<T> {
    const OPTIONAL: bool = true;

    fn from_script(value: Dynamic) -> Result<Self> {
        (!value.is_unit()).then(|| T::from_script(value)).transpose()
    }
}

/// A type may be given as its text.
impl FromScript for Type {
    fn from_script(value: Dynamic) -> Result<Self> {
        match value.try_cast_result() {
            Ok(ty) => Ok(ty),
            Err(value) if value.is_string() => {
                crate::syntax::parse_type(&value.to_string()).map_err(Error::fault)
            }
            Err(value) => Err(mismatch("a type", &value)),
        }
    }
}

/// A list of handles counts as one handle.
impl FromScript for Handle {
    fn from_script(value: Dynamic) -> Result<Self> {
        let value = match value.try_cast_result() {
            Ok(handle) => return Ok(handle),
            Err(value) => value,
        };
        match value.try_cast_result::<Array>() {
            Ok(items) if !items.is_empty() => {
                let parts = items.into_iter().map(Self::from_script).collect::<Result<Vec<_>>>()?;
                parts[0].join(parts[1..].iter().cloned())
            }
            Ok(_) => Err(Error::new("expected a handle, but got an empty array")),
            Err(value) if value.is_map() => Err(mismatch("a handle", &value)
                .help("a verb such as `tile` returns a map: take its `.op` or `.loops`")),
            Err(value) if value.is_unit() => Err(mismatch("a handle", &value)
                .help("`()` is what a misspelt field of a map gives, and a verb with no result")),
            Err(value) => Err(mismatch("a handle", &value)),
        }
    }
}

/// Values, alone or in arrays. A handle stands for the results of its ops.
impl FromScript for Vec<ValueHandle> {
    fn from_script(value: Dynamic) -> Result<Self> {
        let mut values = vec![];
        for item in one_or_many(value) {
            if item.is_array() {
                values.extend(Self::from_script(item)?);
            } else if let Some(handle) = item.clone().try_cast::<Handle>() {
                handle
                    .iter()
                    .try_for_each(|op| op.results().map(|results| values.extend(results)))?;
            } else {
                let wanted = |item| mismatch("a payload value or an op", &item);
                values.push(item.try_cast_result().map_err(wanted)?);
            }
        }
        Ok(values)
    }
}

pub fn one_or_many(value: Dynamic) -> Array {
    value.try_cast_result().unwrap_or_else(|only| vec![only])
}

/// The argument of a verb on `receiver`.
pub fn to_arg(value: Dynamic, receiver: &Handle) -> Result<Arg> {
    let value = value.flatten();
    Ok(match value {
        _ if value.is_unit() => Arg::Nothing,
        _ if value.is_bool() => Arg::Bool(value.cast()),
        _ if value.is_int() => Arg::Int(value.cast()),
        _ if value.is_float() => Arg::Float(value.cast()),
        _ if value.is_string() => Arg::Text(value.cast()),
        _ if value.is::<Type>() => Arg::Type(value.cast()),
        _ if value.is_array() => {
            let items = value.cast::<Array>().into_iter();
            Arg::List(items.map(|item| to_arg(item, receiver)).collect::<Result<_>>()?)
        }
        _ if value.is_map() => {
            let field =
                |(name, item): (_, Dynamic)| Ok((String::from(name), to_arg(item, receiver)?));
            Arg::Map(value.cast::<Map>().into_iter().map(field).collect::<Result<_>>()?)
        }
        _ if value.is::<Handle>() => {
            let handle = value.cast::<Handle>();
            receiver.same_module(&handle.payload)?;
            Arg::from(&handle)
        }
        _ if value.is::<ValueHandle>() => {
            let value = value.cast::<ValueHandle>();
            receiver.same_module(&value.module.payload)?;
            value.ask(|_, _| Arg::from(&value))?
        }
        _ => return Err(mismatch("an argument for a verb", &value)),
    })
}

/// The result of a verb on `receiver`.
pub fn from_arg(arg: Arg, receiver: &Handle) -> Dynamic {
    let convert = |arg| from_arg(arg, receiver);
    match arg {
        Arg::Nothing => Dynamic::UNIT,
        Arg::Bool(value) => value.into(),
        Arg::Int(value) => value.into(),
        Arg::Float(value) => value.into(),
        Arg::Text(text) => text.into(),
        Arg::List(items) => Dynamic::from_array(items.into_iter().map(convert).collect()),
        Arg::Map(fields) => Dynamic::from_map(
            fields.into_iter().map(|(name, field)| (name.into(), convert(field))).collect(),
        ),
        Arg::Ops(ops) => receiver.with(ops).to_script(),
        Arg::Value(unit, value) => {
            ValueHandle { module: receiver.clone(), unit, value }.to_script()
        }
        Arg::Type(ty) => ty.to_script(),
    }
}

/// What `print` shows for `value`: a handle's IR.
pub fn print(value: &Dynamic) -> Result<String> {
    value.read_lock::<Handle>().map_or_else(|| show(value), |handle| handle.text())
}

/// A short text for `value`, as the REPL echoes it and as arrays show their items.
pub fn show(value: &Dynamic) -> Result<String> {
    fn displayed<T: Clone + std::fmt::Display + 'static>(value: &Dynamic) -> Option<String> {
        value.read_lock::<T>().map(|value| value.to_string())
    }
    if let Some(items) = value.read_lock::<Array>() {
        return Ok(format!("[{}]", items.iter().map(show).collect::<Result<Vec<_>>>()?.join(", ")));
    }
    if let Some(fields) = value.read_lock::<Map>() {
        let fields = fields.iter().map(|(name, field)| Ok(format!("{name}: {}", show(field)?)));
        return Ok(format!("#{{{}}}", fields.collect::<Result<Vec<_>>>()?.join(", ")));
    }
    if value.is_string() {
        return Ok(format!("{value:?}"));
    }
    let handle = value.read_lock::<Handle>().map(|handle| format!("handle{:?}", *handle));
    Ok((handle.or_else(|| displayed::<ValueHandle>(value)))
        .or_else(|| displayed::<Type>(value))
        .or_else(|| displayed::<Attr>(value))
        .or_else(|| displayed::<AffineMap>(value))
        .or_else(|| value.read_lock::<Error>().map(|error| error.message().into()))
        .or_else(|| value.read_lock::<Arc<Target>>().map(|t| format!("{} ({})", t.triple(), t.cpu)))
        .unwrap_or_else(|| value.to_string()))
}
