//! The plain values that go into verbs and come out of them, whatever the front end.

use std::collections::BTreeMap;

use crate::ir::{Op, OpRef, Type, UnitId, Value};

/// An argument or a result of a verb.
#[derive(Clone, Default, PartialEq)]
pub enum Arg {
    /// An optional argument that was left out, or no result.
    #[default]
    Nothing,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    List(Vec<Arg>),
    Map(BTreeMap<String, Arg>),
    Ops(Vec<OpRef>),
    Value(UnitId, Value),
    Type(Type),
}

impl Arg {
    /// Completes "... but got".
    pub fn describe(&self) -> String {
        match self {
            Self::Nothing => "nothing".into(),
            Self::Bool(value) => value.to_string(),
            Self::Int(value) => value.to_string(),
            Self::Float(value) => format!("{value:?}"),
            Self::Text(text) => format!("{text:?}"),
            Self::List(items) => {
                format!("[{}]", items.iter().map(Self::describe).collect::<Vec<_>>().join(", "))
            }
            Self::Map(_) => "a map".into(),
            Self::Ops(_) => "a handle".into(),
            Self::Value(..) => "a payload value".into(),
            Self::Type(ty) => format!("the type `{ty}`"),
        }
    }

    /// The entry of a map, such as `op` or `loops`.
    pub fn field(&self, name: &str) -> &Self {
        static NOTHING: Arg = Arg::Nothing;
        if let Self::Map(fields) = self { fields.get(name).unwrap_or(&NOTHING) } else { &NOTHING }
    }

    /// The items of a list; empty for anything else.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// The ops of a handle; empty for anything else.
    pub fn ops(&self) -> &[OpRef] {
        if let Self::Ops(ops) = self { ops } else { &[] }
    }

    /// Whether a payload value is in here.
    pub(super) fn has_value(&self) -> bool {
        match self {
            Self::Map(fields) => fields.values().any(Self::has_value),
            _ => matches!(self, Self::Value(..)) || self.items().iter().any(Self::has_value),
        }
    }

    /// Calls `visit` on each handle in here.
    pub(crate) fn visit_handles<E>(
        &mut self,
        visit: &mut impl FnMut(&mut Vec<OpRef>) -> Result<(), E>,
    ) -> Result<(), E> {
        match self {
            Self::Ops(ops) => visit(ops),
            Self::List(items) => items.iter_mut().try_for_each(|item| item.visit_handles(visit)),
            Self::Map(fields) => fields.values_mut().try_for_each(|item| item.visit_handles(visit)),
            _ => Ok(()),
        }
    }

    /// Adds what a verb made of one more op: handles grow, and lists and maps merge item by item.
    pub(super) fn absorb(&mut self, unit: UnitId, made: Made) {
        if *self == Self::Nothing {
            *self = match made {
                Made::Nothing => Self::Nothing,
                Made::Changed(_) => Self::Bool(false),
                Made::Ops(_) => Self::Ops(vec![]),
                Made::List(_) => Self::List(vec![]),
                Made::Map(_) => Self::Map(BTreeMap::new()),
            };
        }
        match (self, made) {
            (Self::Bool(any), Made::Changed(changed)) => *any |= changed,
            (Self::Ops(all), Made::Ops(ops)) => {
                all.extend(ops.into_iter().map(|op| OpRef { unit, op }));
            }
            (Self::List(all), Made::List(items)) => {
                all.resize(all.len().max(items.len()), Self::Nothing);
                all.iter_mut().zip(items).for_each(|(slot, item)| slot.absorb(unit, item));
            }
            (Self::Map(all), Made::Map(fields)) => {
                for (name, field) in fields {
                    all.entry(name.into()).or_default().absorb(unit, field);
                }
            }
            _ => {}
        }
    }
}

/// What a verb made of one op. With [`Made::Nothing`] the script gets the verb's own handle back.
pub enum Made {
    Nothing,
    Changed(bool),
    Ops(Vec<Op>),
    List(Vec<Made>),
    Map(Vec<(&'static str, Made)>),
}

impl Made {
    /// A map such as `#{ main: .., rest: .. }`.
    pub fn fields<const N: usize>(fields: [(&'static str, Made); N]) -> Self {
        Self::Map(fields.into())
    }

    /// A list with a handle for each op, so that item `i` gathers the `i`th op of every call.
    pub fn list(ops: impl IntoIterator<Item = impl Into<Op>>) -> Self {
        Self::List(ops.into_iter().map(|op| op.into().into()).collect())
    }

    /// The map with `.op` and `.loops`, outermost loop first.
    pub fn in_loops(op: impl Into<Made>, loops: impl IntoIterator<Item = impl Into<Op>>) -> Self {
        Self::fields([("op", op.into()), ("loops", Self::list(loops))])
    }
}

macro_rules! conversions {
    ($($to:ident: $from:ty => $convert:expr;)*) => {$(
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                $convert(value)
            }
        }
    )*};
}

conversions! {
    Made: () => |()| Made::Nothing;
    Made: bool => Made::Changed;
    Made: Op => |op| Made::Ops(vec![op]);
    Made: Option<Op> => |op| Made::Ops(Vec::from_iter(op));
    Made: Vec<Op> => Made::Ops;
    Arg: () => |()| Arg::Nothing;
    Arg: bool => Arg::Bool;
    Arg: i64 => Arg::Int;
    Arg: f64 => Arg::Float;
    Arg: &str => |text: &str| Arg::Text(text.into());
    Arg: Vec<OpRef> => Arg::Ops;
}

impl<T: Into<Arg>> FromIterator<T> for Arg {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}
