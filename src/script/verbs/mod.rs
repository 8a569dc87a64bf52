//! The verb table. A verb is declared once, with [`verbs!`]; its Rhai function, help text,
//! reference page and completion all come from that entry.

mod arg;
mod buffers;
mod cleanup;
mod constants;
mod finishing;
mod floats;
mod functions;
mod graph;
mod hardware;
mod layout;
mod loop_names;
mod loops;
mod nests;
mod param;
pub mod samples;
mod structured;
mod table;
mod vector;

pub use arg::{Arg, Made};
pub(super) use finishing::may_follow_finishing;
pub(super) use loop_names::loop_names;
pub use param::{Param, Site, VectorSize};
pub use table::{Action, Example, Keeps, Parameter, Verb};
pub(super) use table::{Manner, roots, verify_edits};

/// The built-in verbs under their headings, in the order of the manual.
pub static FAMILIES: &[(&str, &[Verb])] = &[
    ("Structured ops", structured::VERBS),
    ("Layouts and forms", layout::VERBS),
    ("Graphs", graph::VERBS),
    ("Vectors and masks", vector::VERBS),
    ("Loops", loops::VERBS),
    ("Loop nests", nests::VERBS),
    ("Constants", constants::VERBS),
    ("Buffers", buffers::VERBS),
    ("Functions", functions::VERBS),
    ("Floats", floats::VERBS),
    ("Hardware", hardware::VERBS),
    ("Clean-up", cleanup::VERBS),
    ("Finishing", finishing::VERBS),
];

pub fn all() -> impl Iterator<Item = &'static Verb> {
    FAMILIES.iter().flat_map(|(_, verbs)| *verbs)
}

pub fn named(name: &str) -> crate::diagnostic::Result<&'static Verb> {
    all().find(|verb| verb.name == name).ok_or_else(|| {
        let error = crate::diagnostic::Error::new(format!("there is no verb `{name}`")).fault();
        error.suggest(name, all().map(|verb| verb.name))
    })
}

/// Declares the `VERBS` of one family. The doc comment is the user's help; its first paragraph is
/// the summary.
///
/// ```text
/// verbs! {
///     /// Copies a loop's body `factor` times.
///     #[verb(each_op, example(samples::SCF_LOOP, r#"payload.match_op("scf.for").unroll(2);"#))]
///     fn unroll(ir: &mut Ir, op: Op, factor: usize, tail: Option<bool>) -> Result<Op> { .. }
/// }
/// ```
///
/// `each_op`, `each_root` and `whole_module` are the cases of [`Action`]; the last takes
/// `module: &mut Module, ops: &[OpRef]` first. Further parameters are any [`Param`]. The result is
/// anything that converts into [`Made`], or for `whole_module` into [`Arg`]. A verb that
/// [`Keeps`] less than all says so before its example, as in `keeps = Signature`. One that
/// may find nothing to do gives the reason for `--explain` there too, as in `idle = "there is no mask"`.
/// With `by_loop = 0` its first parameter may be a map from loops to sizes, in which the others get 0.
macro_rules! verbs {
    ($(
        $(#[doc = $doc:literal])+
        #[verb($action:ident, $(keeps = $keeps:ident,)? $(idle = $idle:literal,)? $(by_loop = $others:literal,)? example($payload:expr, $script:expr $(,)?) $(,)?)]
        fn $name:ident(
            $ir:ident: $ir_type:ty, $on:ident: $on_type:ty $(, $param:ident: $param_type:ty)* $(,)?
        ) -> $result:ty $body:block
    )*) => {
        $(fn $name($ir: $ir_type, $on: $on_type $(, $param: $param_type)*) -> $result $body)*

        pub static VERBS: &[$crate::script::verbs::Verb] = &[$($crate::script::verbs::Verb {
            name: stringify!($name),
            doc: &[$($doc),+],
            parameters: &[$($crate::script::verbs::Parameter::of::<$param_type>(stringify!($param))),*],
            example: $crate::script::verbs::Example { payload: $payload, script: $script },
            action: $crate::script::verbs::verbs!(@$action $name $($param)*),
            keeps: $crate::script::verbs::verbs!(@keeps $($keeps)?),
            idle: [$($idle,)? "it finds nothing to change"][0],
            by_loop: [$(Some($others),)? None][0],
        }),*];
    };
    (@keeps) => { $crate::script::verbs::Keeps::Safety };
    (@keeps $keeps:ident) => { $crate::script::verbs::Keeps::$keeps };
    (@each_op $($call:tt)*) => {
        $crate::script::verbs::Action::EachOp($crate::script::verbs::verbs!(@on_op $($call)*))
    };
    (@each_root $($call:tt)*) => {
        $crate::script::verbs::Action::EachRoot($crate::script::verbs::verbs!(@on_op $($call)*))
    };
    (@on_op $name:ident $($param:ident)*) => {
        |ir, op, _site| {
            $(let $param = _site.read(Some(&*ir), stringify!($param))?;)*
            $name(ir, op $(, $param)*).map(Into::into)
        }
    };
    (@whole_module $name:ident $($param:ident)*) => {
        $crate::script::verbs::Action::WholeModule(|module, ops, _site| {
            $(let $param = _site.read(None, stringify!($param))?;)*
            $name(module, ops $(, $param)*).map(Into::into)
        })
    };
}
pub(crate) use verbs;
