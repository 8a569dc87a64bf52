//! Where generated code meets C: exported functions, JIT entries and imported functions.

mod attributes;
mod layouts;

use self::attributes::extends_sign;
pub use self::attributes::require_wide_index;
use self::layouts::Staged;
pub use self::layouts::boundary_types;
use crate::codegen::function::Emitter;
use crate::codegen::host::Request;
use crate::codegen::llvm::{Function, Linkage, Signature, Ty, Val, Vals};
use crate::codegen::memref::{self, Memref, Unranked};
use crate::codegen::part::Part;
use crate::codegen::types::{self, Record};
use crate::codegen::written::written_arguments;
use crate::codegen::{jit, small_floats};
use crate::diagnostic::Result;
use crate::dialects::func::Func;
use crate::dialects::memref::is_widening;
use crate::ir::{Ir, Type};

/// The symbol of MLIR's C interface for the function `name`.
pub fn interface_name(name: &str) -> String {
    format!("_mlir_ciface_{name}")
}

/// The symbol of the same interface with each vector behind a pointer, if `func` passes any by
/// value. How C does that depends on the caller's compiler flags, so the header calls this one.
pub fn indirect_name(ir: &Ir, func: Func, name: &str) -> Option<String> {
    let returned = if returns_by_pointer(func.outputs(ir)) { &[] } else { func.outputs(ir) };
    let mut passed = func.inputs(ir).iter().chain(returned);
    passed.any(|&ty| is_fixed_vector(ty)).then(|| format!("lanecraft_indirect_{name}"))
}

pub fn is_fixed_vector(ty: Type) -> bool {
    !ty.is_memref() && !ty.is_scalable() && types::of(ty).is_vector()
}

/// The symbol of the JIT's entry for the function at `position` in the plan.
pub fn entry_name(position: usize) -> String {
    format!("lanecraft.entry.{position}")
}

/// Whether argument `position` is promised to overlap nothing that is written.
pub fn is_noalias(ir: &Ir, func: Func, position: usize) -> bool {
    func.argument_attr(ir, position, "llvm.noalias").is_some()
}

/// Whether the C interface writes `results` through a first parameter.
pub fn returns_by_pointer(results: &[Type]) -> bool {
    results.len() > 1 || results.iter().any(|ty| ty.is_memref())
}

/// Refuses a signature with a type that only generated code understands.
pub fn require_c_types(ir: &Ir, func: Func) -> Result<()> {
    let is_private = |ty: &&Type| {
        ty.signature().is_some() || ty.is_memref() && ty.is_ranked() && ty.strided().is_none()
    };
    match func.inputs(ir).iter().chain(func.outputs(ir)).find(is_private) {
        Some(ty) => Err(ir
            .error(func, format!("a value of type {ty} cannot pass to or from native code"))
            .help("make the function `private`, and call it from another")),
        None => attributes::require_c_convention(ir, func),
    }
}

/// The type in which C passes a scalar or vector of type `ty`.
fn register_type(ty: Type) -> Ty {
    match types::of(ty) {
        held if held.is_vector() || held.is_float() => held,
        held if small_floats::is_narrow(ty) && held.bits() == 16 => Ty::F16,
        held => Ty::int(held.stored().bits().max(32)),
    }
}

fn to_register(value: Val, ty: Type, is_signed: bool) -> Val {
    match register_type(ty) {
        Ty::F16 => value.bitcast(Ty::F16),
        passed => value.convert(passed, is_signed),
    }
}

fn from_register(value: Val, ty: Type) -> Val {
    if value.ty == Ty::F16 { value.to_bits() } else { value.unsigned(types::of(ty)) }
}

impl<'l> Emitter<'_, 'l> {
    /// The parts of a value that came from C as `fields`.
    fn adopt(&self, ty: Type, fields: &[Val<'l>]) -> Vals<'l> {
        let buffer = ty.is_memref().then(|| self.lasting_buffer(|| memref::extent(ty, fields)));
        fields.iter().copied().chain(buffer.into_iter().flatten()).collect()
    }

    fn load_value(&self, ty: Type, address: Val<'l>) -> Vals<'l> {
        self.adopt(ty, &Record::new(types::fields(ty)).load(address))
    }

    /// The C fields of each of the values that have these `parts`.
    fn release<'p>(&mut self, types: &[Type], parts: &'p [Val<'l>]) -> Vec<&'p [Val<'l>]> {
        let values = self.split(types, parts).into_iter().zip(types);
        let fields = |(parts, &ty): (&'p [Val<'l>], &Type)| {
            self.check_whole(self.symbol.at.op, ty, parts);
            &parts[..types::fields(ty).len()]
        };
        values.map(fields).collect()
    }

    /// A function returns the descriptor of an unranked memref on the heap, as MLIR's do.
    /// This passes each such descriptor among `parts` through `relocate`, with its size.
    pub fn move_descriptors(
        &mut self,
        types: &[Type],
        parts: &[Val<'l>],
        mut relocate: impl FnMut(&mut Self, Val<'l>, Val<'l>) -> Val<'l>,
    ) -> Vals<'l> {
        let mut moved = Vals::new();
        for (value, &ty) in self.split(types, parts).into_iter().zip(types) {
            let start = moved.len();
            moved.extend_from_slice(value);
            if ty.is_memref() && !ty.is_ranked() {
                let old = Unranked::from_parts(ty, value);
                moved[start + 1] = relocate(self, old.descriptor, old.descriptor_bytes());
            }
        }
        moved
    }
}

/// Defines the function through which C, or the JIT's host, calls `function`.
pub fn export<'l>(part: &Part<'_, 'l>, position: usize, function: &Function<'l>) -> Result<()> {
    let symbol = &part.plan.symbols[position];
    let (ir, func) = (part.plan.module.unit(symbol.at.unit), Func(symbol.at.op));
    require_c_types(ir, func)?;
    if !part.mode.is_jit() {
        let name = part.plan.name(symbol);
        define_interface(part, position, function, &interface_name(name), false)?;
        if let Some(name) = indirect_name(ir, func, name) {
            define_interface(part, position, function, &name, true)?;
        }
    } else if func.inputs(ir).iter().chain(func.outputs(ir)).any(|ty| ty.is_scalable()) {
        return Err(ir.error(func, "the JIT cannot pass a scalable vector to or from the host"));
    } else {
        define_entry(part, position, function);
    }
    Ok(())
}

/// The JIT's entry, which takes a pointer to each argument and result.
fn define_entry<'l>(part: &Part<'_, 'l>, position: usize, function: &Function<'l>) {
    let (symbol, signature) =
        (&part.plan.symbols[position], Signature { inputs: vec![Ty::POINTER; 2], results: vec![] });
    let entry = part.ll.function(&entry_name(position), signature, Linkage::External);
    let ((mut e, parameters), func) = (Emitter::begin(part, symbol, &entry), Func(symbol.at.op));
    let (inputs, outputs) = (func.inputs(e.ir), func.outputs(e.ir));
    let slot = |index: usize| parameters[0].field(index as u32 * 8).load(Ty::POINTER);
    let loaded = inputs.iter().enumerate().flat_map(|(index, &ty)| e.load_value(ty, slot(index)));
    let results = function.call(&e.host.into_iter().chain(loaded).collect::<Vals>());
    e.return_if_failed();
    for (index, (fields, &ty)) in e.release(outputs, &results).into_iter().zip(outputs).enumerate()
    {
        if ty.is_memref() && part.mode.checks_bounds() {
            let descriptor = if ty.is_ranked() { fields[0].spill() } else { fields[1] };
            e.request(Request::Return(e.error(func.0, "returns a freed buffer")), &[descriptor]);
        }
        Record::of(fields).store(slot(inputs.len() + index), fields);
    }
    e.ll.ret(&[]);
}

/// MLIR's C interface, or its [indirect](indirect_name) form.
fn define_interface<'l>(
    part: &Part<'_, 'l>,
    position: usize,
    function: &Function<'l>,
    name: &str,
    is_indirect: bool,
) -> Result<()> {
    let symbol = &part.plan.symbols[position];
    let (ir, func) = (part.plan.module.unit(symbol.at.unit), Func(symbol.at.op));
    let (inputs, outputs) = (func.inputs(ir), func.outputs(ir));
    let is_pointer = |&ty: &Type| ty.is_memref() || is_indirect && is_fixed_vector(ty);
    let by_pointer = returns_by_pointer(outputs) || outputs.iter().any(is_pointer);
    let passed = |ty: &Type| if is_pointer(ty) { Ty::POINTER } else { register_type(*ty) };
    let signature = Signature {
        inputs: by_pointer
            .then_some(Ty::POINTER)
            .into_iter()
            .chain(inputs.iter().map(passed))
            .collect(),
        results: if by_pointer { vec![] } else { outputs.iter().map(passed).collect() },
    };
    let interface = part.ll.function(name, signature, Linkage::External);
    let (mut e, parameters) = Emitter::begin(part, symbol, &interface);
    let argument = |(&passed, ty): (&Val<'l>, &Type)| match is_pointer(ty) {
        true => e.load_value(*ty, passed),
        false => Vals::from_elem(from_register(passed, *ty), 1),
    };
    let arguments =
        parameters[usize::from(by_pointer)..].iter().zip(inputs).map(argument).collect();
    let results = call_with_dense(&mut e, func, function, arguments)?;
    match (&results[..], by_pointer) {
        (&[only], false) => {
            let is_signed = extends_sign(outputs[0], |name| func.result_attr(ir, 0, name));
            e.ll.ret(&[to_register(only, outputs[0], is_signed)]);
        }
        _ => {
            let (mut results, mut field) = (results.clone(), 0);
            for (position, &ty) in outputs.iter().enumerate() {
                if ty.is_integer() {
                    let is_signed = extends_sign(ty, |name| func.result_attr(ir, position, name));
                    results[field] = results[field].convert(results[field].ty.stored(), is_signed);
                }
                field += types::fields(ty).len();
            }
            parameters
                .first()
                .filter(|_| by_pointer)
                .inspect(|&&to| Record::of(&results).store(to, &results));
            e.ll.ret(&[]);
        }
    }
    Ok(())
}

/// Calls `function`, which is `func`, with the fields of `arguments` in their [boundary
/// layouts](boundary_types).
fn call_with_dense<'l>(
    e: &mut Emitter<'_, 'l>,
    func: Func,
    function: &Function<'l>,
    mut arguments: Vec<Vals<'l>>,
) -> Result<Vals<'l>> {
    let (ir, mut staged) = (e.ir, vec![]);
    for (position, (outer, &ty)) in
        boundary_types(ir, func)?.into_iter().zip(func.inputs(ir)).enumerate()
    {
        if outer != ty {
            let given = Memref::from_parts(outer, &arguments[position]).folded();
            let argument = Staged::new(e, func.0, given, ty);
            arguments[position] = argument.dense.fields();
            staged.push((position, argument));
        }
    }
    let parts = function.call(&arguments.concat());
    let each = func.outputs(ir).iter().zip(e.split(func.outputs(ir), &parts));
    let mut results: Vec<_> = each.map(|(&ty, fields)| (ty, fields.to_vec())).collect();
    // A call to C counts as a write, but bufferization marks the tensors that are only read.
    for (position, argument) in staged {
        let writable = func.argument_attr(ir, position, "bufferization.writable");
        argument.finish(
            writable.and_then(|it| it.as_bool()) != Some(false)
                && written_arguments(e.part.plan, e.symbol.at)[position],
            &mut results,
        );
    }
    Ok(results.into_iter().flat_map(|result| result.1).collect())
}

/// Gives the declaration `func` a body that calls what it stands for.
pub fn import<'l>(e: &mut Emitter<'_, 'l>, func: Func, arguments: &[Val<'l>]) -> Result<()> {
    let (ll, ir, name) = (e.ll, e.ir, e.part.plan.name(e.symbol));
    require_c_types(ir, func)?;
    let (inputs, outputs) = (func.inputs(ir), func.outputs(ir));
    if let Some(position) = boundary_types(ir, func)?
        .iter()
        .zip(inputs)
        .position(|(&outer, &ty)| !is_widening(ty, outer))
    {
        let message =
            format!("a dense buffer does not have the layout of argument {}", position + 1);
        return Err(ir
            .error(func, message)
            .help("ask for dynamic strides and offset, or pass a memref"));
    }
    let arguments = e.release(inputs, arguments);
    if e.host.is_some()
        && let Some(builtin) = jit::built_in(ir, func)?
    {
        let slot_for = |&ty: &Type| ll.slot(Record::new(types::fields(ty)).size, Record::ALIGNMENT);
        let results: Vals = outputs.iter().map(slot_for).collect();
        let slots = arguments.iter().map(|fields| Record::spill(fields)).chain(results.clone());
        e.request(Request::Call(builtin, inputs), &slots.collect::<Vals>());
        let loaded = outputs.iter().zip(results).flat_map(|(&ty, slot)| e.load_value(ty, slot));
        ll.ret(&loaded.collect::<Vals>());
        return Ok(());
    }

    let is_bare = attributes::takes_bare_pointers(ir, func)?;
    let uses_interface = !is_bare && ir.attr(func, "llvm.emit_c_interface").is_some();
    let name = if uses_interface { interface_name(name) } else { name.to_owned() };
    let returned = Record::new(outputs.iter().flat_map(|&ty| types::fields(ty)));
    let result_slot = (uses_interface && returns_by_pointer(outputs))
        .then(|| ll.slot(returned.size, Record::ALIGNMENT));
    let mut passed = Vals::from_iter(result_slot);
    for (position, (fields, &ty)) in arguments.into_iter().zip(inputs).enumerate() {
        let is_signed = extends_sign(ty, |name| func.argument_attr(ir, position, name));
        match (ty.is_memref(), uses_interface) {
            (true, _) if is_bare => passed.push(fields[1]),
            (true, true) => passed.push(Record::spill(fields)),
            (true, false) => passed.extend_from_slice(fields),
            (false, _) => passed.push(to_register(fields[0], ty, is_signed)),
        }
    }
    let result_types: Vec<Ty> = match outputs {
        _ if result_slot.is_some() => vec![],
        &[only] if !only.is_memref() => vec![register_type(only)],
        _ => outputs.iter().flat_map(|&ty| types::fields(ty)).collect(),
    };
    let results = if e.host.is_some() {
        let address = jit::address_of(ir, func, &name, e.part.mode)?;
        ll.call(ll.index(address as i64).to_pointer(), &passed, &result_types)
    } else if name.starts_with("llvm.") || name.contains(char::is_control) {
        return Err(ir.error(func, "no C function can have this name"));
    } else {
        ll.call_c(&name, &passed, &result_types)
    };
    let fields = match (result_slot, outputs) {
        (Some(slot), _) => returned.load(slot),
        (None, &[only]) if !only.is_memref() => Vals::from_elem(from_register(results[0], only), 1),
        (None, _) => results,
    };
    let mut rest = &fields[..];
    let adopt = |&ty: &Type| e.adopt(ty, rest.split_off(..types::fields(ty).len()).unwrap_or(&[]));
    ll.ret(&outputs.iter().flat_map(adopt).collect::<Vals>());
    Ok(())
}
