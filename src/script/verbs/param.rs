//! Reading a verb's typed parameters from plain arguments.

use super::{Arg, Manner, Parameter};
use crate::diagnostic::{Error, Result};
use crate::ir::{Ir, Mixed, Op, OpRef, Type, UnitId, Value};
use crate::target::Target;

/// One application of a verb: its arguments, and which op of the handle it is at.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub(super) parameters: &'static [Parameter],
    /// One for each parameter. The ops of each handle are sorted by unit.
    pub(super) args: &'a [Arg],
    pub(super) target: &'a Target,
    pub(super) manner: Manner,
    pub(super) unit: UnitId,
    /// The op's position among the handle's ops in `unit`, and how many those are.
    pub(super) index: usize,
    pub(super) count: usize,
}

impl<'a> Site<'a> {
    pub fn read<P: Param<'a>>(&self, ir: Option<&Ir>, name: &str) -> Result<P> {
        let position = self.parameters.iter().position(|parameter| parameter.name == name);
        let arg = &self.args[position.expect("`verbs!` lists each parameter that it reads")];
        P::read(arg, self, ir)?.ok_or_else(|| {
            Error::new(format!("`{name}` must be {}, but is {}", P::kind(), arg.describe())).fault()
        })
    }

    fn in_this_function(&self, ops: &'a [OpRef]) -> &'a [OpRef] {
        let rest = &ops[ops.partition_point(|op| op.unit < self.unit)..];
        &rest[..rest.partition_point(|op| op.unit == self.unit)]
    }
}

/// A type that a verb's parameter may have.
pub trait Param<'a>: Sized {
    /// Whether a script may leave it out.
    const OPTIONAL: bool = false;
    /// Whether it comes from the session and not from the script.
    const IMPLICIT: bool = false;

    /// Completes "must be ...".
    fn kind() -> String;

    /// `None` if `arg` is of another kind.
    fn read(arg: &'a Arg, site: &Site<'a>, ir: Option<&Ir>) -> Result<Option<Self>>;

    /// Reads a list of this type.
    fn read_all(arg: &'a Arg, site: &Site<'a>, ir: Option<&Ir>) -> Result<Option<Vec<Self>>> {
        let Arg::List(items) = arg else { return Ok(None) };
        items.iter().map(|item| Self::read(item, site, ir)).collect()
    }
}

/// A number of lanes: `8`, or `[8]` for eight times vscale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VectorSize {
    pub lanes: i64,
    pub scalable: bool,
}

macro_rules! plain_params {
    ($($ty:ty: $kind:literal { $($pattern:pat $(if $guard:expr)? => $value:expr),* })*) => {$(
        impl<'a> Param<'a> for $ty {
            fn kind() -> String {
                $kind.into()
            }

            fn read(arg: &'a Arg, _: &Site<'a>, _: Option<&Ir>) -> Result<Option<Self>> {
                Ok(match arg {
                    $($pattern $(if $guard)? => Some($value),)*
                    _ => None,
                })
            }
        }
    )*};
}

plain_params! {
    bool: "true or false" { Arg::Bool(value) => *value }
    i64: "an integer" { Arg::Int(value) => *value }
    usize: "an integer from 0 up" { Arg::Int(value) if *value >= 0 => *value as usize }
    f64: "a number" { Arg::Float(value) => *value, Arg::Int(value) => *value as f64 }
    &'a str: "a string" { Arg::Text(text) => text.as_str() }
    Type: "a type" { Arg::Type(ty) => *ty }
    VectorSize: "a vector size (8, or [8] if scalable)" {
        Arg::Int(lanes) => VectorSize { lanes: *lanes, scalable: false },
        Arg::List(items) if matches!(items[..], [Arg::Int(_)]) => {
            let Arg::Int(lanes) = items[0] else { return Ok(None) };
            VectorSize { lanes, scalable: true }
        }
    }
}

/// For a parameter that takes several kinds, and tells them apart itself.
impl<'a> Param<'a> for &'a Arg {
    fn kind() -> String {
        "a value".into()
    }

    fn read(arg: &'a Arg, _: &Site<'a>, _: Option<&Ir>) -> Result<Option<Self>> {
        Ok(Some(arg))
    }
}

impl<'a> Param<'a> for &'a Target {
    const IMPLICIT: bool = true;

    fn kind() -> String {
        "the target".into()
    }

    fn read(_: &'a Arg, site: &Site<'a>, _: Option<&Ir>) -> Result<Option<Self>> {
        Ok(Some(site.target))
    }
}

impl<'a, P: Param<'a>> Param<'a> for Option<P> {
    const OPTIONAL: bool = true;

    fn kind() -> String {
        P::kind()
    }

    fn read(arg: &'a Arg, site: &Site<'a>, ir: Option<&Ir>) -> Result<Option<Self>> {
        if *arg == Arg::Nothing { Ok(Some(None)) } else { Ok(P::read(arg, site, ir)?.map(Some)) }
    }
}

impl<'a, P: Param<'a>> Param<'a> for Vec<P> {
    fn kind() -> String {
        format!("a list, each item {}", P::kind())
    }

    fn read(arg: &'a Arg, site: &Site<'a>, ir: Option<&Ir>) -> Result<Option<Self>> {
        P::read_all(arg, site, ir)
    }
}

/// The one op of a handle that lies in the same function as the verb's op. If both handles have
/// several there, they pair up in order.
impl<'a> Param<'a> for Op {
    fn kind() -> String {
        "a handle".into()
    }

    fn read(arg: &'a Arg, site: &Site<'a>, ir: Option<&Ir>) -> Result<Option<Self>> {
        let (Arg::Ops(ops), Some(ir)) = (arg, ir) else { return Ok(None) };
        let live = match site.in_this_function(ops) {
            [only] => ir.follow(only.op),
            here if here.len() == site.count => ir.follow(here[site.index].op),
            here => here.iter().map(|at| at.op).collect(),
        };
        if let [only] = live[..] {
            return Ok(Some(only));
        }
        let message = "the handle passed must name one op of the same function, but names";
        Err(Error::new(format!("{message} {}", live.len())).help("pick one with `handle[0]`"))
    }

    fn read_all(arg: &'a Arg, site: &Site<'a>, ir: Option<&Ir>) -> Result<Option<Vec<Self>>> {
        match (arg, ir) {
            (Arg::List(items), _) => items.iter().map(|item| Self::read(item, site, ir)).collect(),
            (Arg::Ops(ops), Some(ir)) => {
                let here = site.in_this_function(ops).iter();
                Ok(Some(here.flat_map(|at| ir.follow(at.op)).collect()))
            }
            _ => Ok(None),
        }
    }
}

impl<'a> Param<'a> for Value {
    fn kind() -> String {
        "a payload value".into()
    }

    fn read(arg: &'a Arg, site: &Site<'a>, _: Option<&Ir>) -> Result<Option<Self>> {
        match *arg {
            Arg::Value(unit, value) if unit == site.unit => Ok(Some(value)),
            Arg::Value(..) => Err(Error::new("the value passed belongs to another function")),
            _ => Ok(None),
        }
    }
}

impl<'a> Param<'a> for Mixed {
    fn kind() -> String {
        "an integer or a payload value of type index".into()
    }

    fn read(arg: &'a Arg, site: &Site<'a>, ir: Option<&Ir>) -> Result<Option<Self>> {
        if let Arg::Int(known) = *arg {
            return Ok(Some(known.into()));
        }
        let is_index = |value: &Value| ir.is_some_and(|ir| ir.ty(*value).is_index());
        Ok(Value::read(arg, site, ir)?.filter(is_index).map(Into::into))
    }
}
