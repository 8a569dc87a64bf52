//! The functions that change a payload or call back into the script.

use std::any::TypeId;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use rhai::{Dynamic, Engine, FnPtr, ImmutableString, Map, Module, NativeCallContext};

use super::convert::{FromScript, ToScript, from_arg, mismatch, one_or_many, to_arg};
use super::errors::Thrown;
use super::{HostVerb, State, attributes};
use crate::diagnostic::{Error, Result, Source};
use crate::ir::Type;
use crate::script::pattern::descriptor;
use crate::script::verbs::{self, Arg};
use crate::script::{Handle, OpBuilder, Pattern, Payload, ValueHandle};

/// How many arguments a host's verb may take.
const HOST_ARGUMENTS: usize = 6;

pub fn register_verbs(module: &mut Module) {
    // One argument more than fits, so that the verb itself can say what it takes.
    verbs::all().for_each(|verb| register_verb(module, verb.name, verb.explicit().count() + 1));
}

pub fn register_host_verbs(engine: &mut Engine, hosts: &BTreeMap<String, HostVerb>) {
    let mut module = Module::new();
    hosts.keys().for_each(|name| register_verb(&mut module, name, HOST_ARGUMENTS));
    engine.register_global_module(module.into());
}

fn register_verb(module: &mut Module, name: &str, most_arguments: usize) {
    for count in 0..=most_arguments {
        super::register(module, name, &vec![TypeId::of::<Dynamic>(); 1 + count], call_verb);
    }
}

fn call_verb(call: NativeCallContext, values: &mut [&mut Dynamic]) -> Result<Dynamic, Thrown> {
    let (state, name) = (State::of(&call), call.fn_name());
    let in_verb = |error: Error| error.context(name);
    let receiver = match values[0].flatten_clone() {
        empty if empty.as_array_ref().is_ok_and(|items| items.is_empty()) => {
            state.payload().with([])
        }
        value => Handle::from_script(value).map_err(in_verb)?,
    };
    let args = values[1..].iter_mut().map(|value| to_arg(value.take(), &receiver));
    let args = args.collect::<Result<Vec<Arg>>>().map_err(in_verb)?;
    Ok(at_line(&call, &receiver, || match state.settings.verbs.get(name) {
        Some(verb) => receiver.transaction(|| verb(&receiver, &args)).map(ToScript::to_script),
        None => Ok(match receiver.apply(name, args)?.result {
            Arg::Nothing => receiver.clone().to_script(),
            result => from_arg(result, &receiver),
        }),
    })?)
}

/// Runs `steps` with the script's line on record, and ends the run if a watcher refuses one.
pub fn at_line<T>(call: &NativeCallContext, receiver: &Handle, steps: impl FnOnce() -> T) -> T {
    let state = State::of(call);
    receiver.payload.borrow_mut().line = state.sources.borrow().span(call.call_position());
    let outcome = steps();
    if let Some(veto) = receiver.payload.borrow_mut().veto.take() {
        state.doom(veto);
    }
    outcome
}

/// A further module, under the same checks and limits as the payload.
pub fn parse(call: &NativeCallContext, source: Arc<Source>) -> Result<Handle> {
    let (state, module) = (State::of(call), crate::syntax::parse(source)?);
    let first = state.payload();
    let first = first.payload.borrow();
    let mut payload = Payload::new(module, first.target.clone());
    (payload.watchers, payload.op_limit) = (first.watchers.clone(), first.op_limit);
    let root = Handle::root(payload);
    state.modules.borrow_mut().push(root.clone());
    Ok(root)
}

pub fn load(call: &NativeCallContext, path: &str) -> Result<Handle> {
    let state = State::of(call);
    let path = super::imports::directory(&state, call.call_position()).join(path);
    parse(call, state.settings.limits.files.read(&path)?)
}

pub fn filter(call: &NativeCallContext, ops: &Handle, test: &FnPtr) -> Result<Handle, Thrown> {
    let mut kept = vec![];
    for op in ops.iter() {
        let answer: Dynamic = test.call_within_context(call, (op.clone(),))?;
        if answer.as_bool().map_err(|_| mismatch("true or false from the test", &answer))? {
            kept.push(op);
        }
    }
    Ok(ops.with([]).join(kept)?)
}

/// `match_op` if one is `required`, else `find_ops`. A closure in place of the names tests all ops.
pub fn search(
    call: &NativeCallContext,
    roots: &Handle,
    names: Dynamic,
    test: Option<FnPtr>,
    required: bool,
) -> Result<Handle, Thrown> {
    let (names, test) = match names.try_cast_result::<FnPtr>() {
        Ok(test) => (vec!["*".into()], Some(test)),
        Err(names) => {
            let names = one_or_many(names).into_iter().map(ImmutableString::from_script);
            (names.collect::<Result<Vec<_>>>()?, test)
        }
    };
    let names: Vec<&str> = names.iter().map(ImmutableString::as_str).collect();
    let named = if required { roots.match_any(&names)? } else { roots.find_ops(&names)? };
    let Some(test) = test else { return Ok(named) };
    let passed = filter(call, &named, &test)?;
    if required && passed.is_empty() {
        let (names, count) = (names.join("` or `"), named.len());
        return Err(
            Error::new(format!("no op `{names}` here passes the test ({count} tried)")).into()
        );
    }
    Ok(passed)
}

/// `patterns` is a name, with `body` as its closure, or a map from names to closures.
pub fn rewrite(
    call: &NativeCallContext,
    roots: &Handle,
    patterns: Dynamic,
    body: Option<FnPtr>,
) -> Result<bool, Thrown> {
    let named: Vec<(String, FnPtr)> = match body {
        Some(body) => vec![(ImmutableString::from_script(patterns)?.into(), body)],
        None => (Map::from_script(patterns)?.into_iter())
            .map(|(name, body)| Ok((name.into(), FnPtr::from_script(body)?)))
            .collect::<Result<_>>()?,
    };
    // The driver carries only our errors, so the script's own waits here.
    let thrown = RefCell::new(None);
    let run = |body: &FnPtr, op: &Handle, b: &OpBuilder| {
        let answer = body.call_within_context::<Dynamic>(call, (op.clone(), b.clone()));
        let answer = answer.map_err(|error| {
            thrown.replace(Some(error));
            Error::new("the pattern failed")
        })?;
        Option::<Vec<ValueHandle>>::from_script(answer)
    };
    let patterns: Vec<Pattern> =
        named.iter().map(|(name, body)| Pattern::new(name, |op, b| run(body, op, b))).collect();
    let outcome = at_line(call, roots, || roots.rewrite(&patterns));
    outcome.map_err(|error| thrown.take().unwrap_or_else(|| error.into()))
}

/// `operands` is a list of values, or a list with one list for each of the op's operand groups.
pub fn create(
    b: &OpBuilder,
    name: &str,
    operands: Dynamic,
    result_types: Option<Dynamic>,
    attributes: Option<Map>,
    regions: Option<Dynamic>,
) -> Result<Handle> {
    let def = descriptor(name)?;
    let regions = regions.into_iter().flat_map(one_or_many).map(Handle::from_script);
    let regions = regions.collect::<Result<Vec<_>>>()?;
    let types = result_types.into_iter().flat_map(one_or_many).map(Type::from_script);
    let types = types.collect::<Result<Vec<_>>>()?;
    let attributes = attributes.unwrap_or_default();
    let attributes = attributes.iter().map(|(key, value)| {
        let attr = attributes::write(def, key, value.flatten_clone(), types.first().copied());
        Ok((key.as_str(), attr.map_err(|error| error.context(format!("`{key}`")))?))
    });
    let attributes = attributes.collect::<Result<Vec<_>>>()?;
    let items = one_or_many(operands);
    let is_grouped = items.len() == def.operands.len() && items.iter().any(Dynamic::is_array);
    let groups =
        items.into_iter().map(Vec::from_script).collect::<Result<Vec<Vec<ValueHandle>>>>()?;
    if !is_grouped {
        return b.create_with_regions(name, &groups.concat(), &types, &attributes, &regions);
    }
    b.create_grouped(
        def,
        &groups.iter().map(Vec::as_slice).collect::<Vec<_>>(),
        &types,
        &attributes,
        &regions,
    )
}

pub fn region(
    call: &NativeCallContext,
    b: &OpBuilder,
    arguments: Dynamic,
    fill: &FnPtr,
) -> Result<Handle, Thrown> {
    let types = one_or_many(arguments).into_iter().map(Type::from_script);
    let (types, mut thrown) = (types.collect::<Result<Vec<_>>>()?, None);
    let outcome = b.region(&types, |b, arguments| {
        let arguments: Vec<Dynamic> = arguments.into_iter().map(Dynamic::from).collect();
        thrown = fill.call_within_context::<Dynamic>(call, (b.clone(), arguments)).err();
        Ok(())
    });
    thrown.map_or_else(|| Ok(outcome?), Err)
}
