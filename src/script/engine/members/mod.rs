//! All that a script can call, verbs aside. As with verbs, one entry gives the Rhai function, the
//! manual's line, completion and the editor's definition.

mod data;
mod handles;
pub(super) mod operators;

use std::any::TypeId;

use rhai::{Dynamic, Module, NativeCallContext};

use super::errors::Thrown;
use crate::ir::Attr;

/// The members of one type, or the free functions.
pub struct Group {
    /// The type's name in scripts; empty for free functions.
    pub owner: &'static str,
    /// What the manual calls a value of the type.
    pub receiver: &'static str,
    pub members: &'static [Member],
    type_id: fn() -> TypeId,
    type_name: fn() -> &'static str,
}

type Call = fn(&NativeCallContext, &Dynamic, &mut [&mut Dynamic]) -> Result<Dynamic, Thrown>;

pub struct Member {
    pub name: &'static str,
    /// Each with whether it is optional. A property has no list; it may also be called.
    pub parameters: Option<&'static [(&'static str, bool)]>,
    doc: &'static [&'static str],
    call: Call,
}

pub static GROUPS: &[&Group] = &[
    &data::FUNCTIONS,
    &handles::HANDLE,
    &handles::VALUE,
    &data::TYPE,
    &data::MAP,
    &data::TARGET,
    &handles::BUILDER,
    &data::REFUSAL,
];

pub fn all() -> impl Iterator<Item = (&'static Group, &'static Member)> {
    GROUPS.iter().flat_map(|&group| group.members.iter().map(move |member| (group, member)))
}

pub(super) fn names_of(owner: &str) -> impl Iterator<Item = &'static str> {
    all().filter(move |(group, _)| group.owner == owner).map(|(_, member)| member.name)
}

impl Member {
    pub fn help(&self) -> String {
        self.doc.concat().trim().into()
    }
}

impl Group {
    pub(super) fn holds(&self, value: &Dynamic) -> bool {
        !self.owner.is_empty() && value.type_id() == (self.type_id)()
    }

    /// `h.match_op(names, test?)`.
    pub fn usage(&self, member: &Member) -> String {
        let spelt =
            |&(name, optional): &(&str, bool)| format!("{name}{}", if optional { "?" } else { "" });
        let list =
            |all: &[_]| format!("({})", all.iter().map(spelt).collect::<Vec<_>>().join(", "));
        let dot = if self.owner.is_empty() { "" } else { "." };
        format!(
            "{}{dot}{}{}",
            self.receiver,
            member.name,
            member.parameters.map(list).unwrap_or_default()
        )
    }
}

pub(super) fn register(module: &mut Module) {
    for group in GROUPS {
        let receiver = (!group.owner.is_empty()).then(group.type_id);
        if let Some(receiver) = receiver {
            module.set_custom_type_raw((group.type_name)(), group.owner);
            operators::register_printing(module, receiver);
        }
        for member in group.members {
            let call = move |call: NativeCallContext, values: &mut [&mut Dynamic]| {
                let (this, args) = values.split_at_mut(usize::from(receiver.is_some()));
                (member.call)(&call, this.first().map_or(&Dynamic::UNIT, |this| this), args)
            };
            let parameters = member.parameters.unwrap_or_default();
            let required = parameters.iter().filter(|(_, optional)| !optional).count();
            for count in required..=parameters.len() {
                let others = std::iter::repeat_n(TypeId::of::<Dynamic>(), count);
                let types: Vec<TypeId> = receiver.into_iter().chain(others).collect();
                super::register(module, member.name, &types, call);
            }
            if member.parameters.is_none() {
                super::register(module, &format!("get${}", member.name), receiver.as_slice(), call);
            }
        }
    }
    module.set_custom_type::<Attr>("Attribute");
    operators::register_printing(module, TypeId::of::<Attr>());
}

/// Declares a [`Group`]. In each body, the two names after the type are the receiver and Rhai's
/// call context.
macro_rules! members {
    ($group:ident $owner:literal: $ty:ty, $this:ident, $call:ident; $(
        $(#[doc = $doc:literal])+
        $name:ident $(($($param:ident: $param_type:ty),*))? => $body:expr;
    )*) => {
        pub static $group: super::Group = super::Group {
            owner: $owner,
            receiver: if $owner.is_empty() { "" } else { stringify!($this) },
            type_id: std::any::TypeId::of::<$ty>,
            type_name: std::any::type_name::<$ty>,
            members: &[$(super::Member {
                name: stringify!($name),
                parameters: [
                    $(Some(&[$((stringify!($param), <$param_type as FromScript>::OPTIONAL)),*] as &[_]),)?
                    None,
                ][0],
                doc: &[$($doc),+],
                call: |$call, this, _args| {
                    let $this: $ty = this.clone_cast();
                    let mut _args = _args.iter().map(|arg| arg.flatten_clone());
                    $($(
                        let $param = <$param_type>::from_script(_args.next().unwrap_or_default())
                            .map_err(|error| error.context(concat!(stringify!($name), ": `", stringify!($param), "`")))?;
                    )*)?
                    let _ = (&$this, $call);
                    Ok(ToScript::to_script($body))
                },
            }),*],
        };
    };
}
use members;
