//! The C and C++ declarations of a library's functions.

use std::collections::BTreeMap;

use super::plan::{Plan, Symbol};
use super::types::Record;
use super::written::written_arguments;
use super::{abi, types};
use crate::diagnostic::Result;
use crate::dialects::func::Func;
use crate::ir::{FloatKind, Ir, Type};
use crate::target::{Arch, Target};

const PROLOGUE: &str = "\
/* Written by lanecraft. These functions have MLIR's C interface.
 *
 * Element (i, j, ..) of a memref is data[offset + i * strides[0] + j * strides[1] + ..].
 * Sizes and strides must agree with the type shown above each function. Where that shows no
 * layout, the elements are dense and row-major and the offset is 0. A result that is an argument's
 * buffer has that argument's layout.
 *
 * A buffer passed as LANECRAFT_RESTRICT must not overlap another, if either is written.
 * The caller frees `allocated` of a returned memref, unless it is an argument's or 0xdeadbeef. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
#define LANECRAFT_RESTRICT __restrict
extern \"C\" {
#else
#define LANECRAFT_RESTRICT restrict
#endif
";

const EPILOGUE: &str = "\n#ifdef __cplusplus\n}\n#endif\n";

/// The typedefs that the functions need, by name. Vectors sort before the memrefs that hold them.
#[derive(Default)]
struct Typedefs(BTreeMap<(bool, String), String>);

pub fn write(plan: &Plan, target: &Target) -> Result<String> {
    let (mut typedefs, mut functions) = (Typedefs::default(), String::new());
    for symbol in plan.symbols.iter().filter(|symbol| symbol.is_exported) {
        if plan.module.unit(symbol.at.unit).is::<Func>(symbol.at.op) {
            functions += &declaration(plan, symbol, target, &mut typedefs)?;
        }
    }
    // The guards let one program include several of these headers.
    let guarded = typedefs.0.iter().map(|((_, name), definition)| {
        let guard = name.to_uppercase();
        format!("\n#ifndef {guard}\n#define {guard}\n{definition}\n#endif\n")
    });
    Ok(format!("{PROLOGUE}{}{functions}{EPILOGUE}", guarded.collect::<String>()))
}

fn declaration(
    plan: &Plan,
    symbol: &Symbol,
    target: &Target,
    defs: &mut Typedefs,
) -> Result<String> {
    let (ir, func, name) =
        (plan.module.unit(symbol.at.unit), Func(symbol.at.op), plan.name(symbol));
    if !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        let error = ir.error(func, "a C header cannot declare a function of this name");
        return Err(error.help("use letters, digits and `_`, or make the function `private`"));
    }
    types::require_supported(ir, func.0, func.function_type(ir), target)?;
    abi::require_c_types(ir, func)?;
    let mut spell = |types: &[Type]| -> Result<Vec<_>> {
        types.iter().map(|&ty| defs.spell(ir, func, ty, target)).collect()
    };
    let (inputs, outputs) = (spell(func.inputs(ir))?, spell(func.outputs(ir))?);
    let (mut text, mut parameters, mut returned) = (String::new(), vec![], None);
    match &outputs[..] {
        [] => {}
        [only] if abi::returns_by_pointer(func.outputs(ir)) => {
            parameters.push(Parameter::plain(format!("{only} *"), "result"));
        }
        [only] => returned = Some((only.as_str(), abi::is_fixed_vector(func.outputs(ir)[0]))),
        all => {
            let fields: String = (0..).zip(all).zip(func.outputs(ir)).map(field).collect();
            text = format!("\ntypedef struct {{\n{fields}}} lanecraft_results_of_{name};\n");
            parameters.push(Parameter::plain(format!("lanecraft_results_of_{name} *"), "results"));
        }
    }
    let written = written_arguments(plan, symbol.at);
    for (index, (&ty, spelt)) in func.inputs(ir).iter().zip(inputs).enumerate() {
        let restrict = if abi::is_noalias(ir, func, index) { "LANECRAFT_RESTRICT " } else { "" };
        let prefix =
            if ty.is_memref() { format!("const {spelt} *{restrict}") } else { spelt + " " };
        let remark = if written[index] { " /* written */" } else { "" };
        let is_vector = abi::is_fixed_vector(ty);
        parameters.push(Parameter { prefix, name: format!("arg{index}"), remark, is_vector });
    }
    // A type can hold any text, which must not end the comment or splice a line.
    let ty = Type::function(&abi::boundary_types(ir, func)?, func.outputs(ir));
    let ty = ty.to_string().replace('/', " / ").replace(char::is_control, " ");
    let list = listed(parameters.iter().map(|it| format!("{}{}{}", it.prefix, it.name, it.remark)));
    let (result, symbol) = (returned.map_or("void", |it| it.0), abi::interface_name(name));
    let head = format!("{result} {symbol}(\n    {list})");
    let code = match abi::indirect_name(ir, func, name) {
        Some(indirect) => forwarding(&head, &indirect, &parameters, returned),
        None => head + ";",
    };
    Ok(format!("{text}\n/* @{name} : {ty} */\n{code}\n"))
}

struct Parameter {
    /// Its type, up to its name.
    prefix: String,
    name: String,
    remark: &'static str,
    is_vector: bool,
}

impl Parameter {
    fn plain(prefix: String, name: &str) -> Self {
        Self { prefix, name: name.into(), remark: "", is_vector: false }
    }
}

fn listed(parameters: impl Iterator<Item = String>) -> String {
    parameters.reduce(|all, next| format!("{all},\n    {next}")).unwrap_or("void".into())
}

/// A member of the struct of results. AArch64's C aligns no vector to more than 16 bytes by itself.
fn field(((index, spelt), &ty): ((usize, &String), &Type)) -> String {
    let bytes = abi::is_fixed_vector(ty).then(|| Record::new([types::of(ty)]).size);
    let alignment = bytes.map(|bytes| format!(" __attribute__((aligned({bytes})))"));
    format!("  {spelt} result{index}{};\n", alignment.unwrap_or_default())
}

/// Defines the function that has this `head` as a call of `indirect`. `returned` is the type of its
/// result, and whether that is a vector.
fn forwarding(
    head: &str,
    indirect: &str,
    parameters: &[Parameter],
    returned: Option<(&str, bool)>,
) -> String {
    let (mut declared, mut passed) = (vec![], vec![]);
    if let Some((vector, true)) = returned {
        declared.push(format!("{vector} *result"));
        passed.push("&result".to_owned());
    }
    for Parameter { prefix, name, is_vector, .. } in parameters {
        declared.push(if *is_vector {
            format!("const {prefix}*{name}")
        } else {
            format!("{prefix}{name}")
        });
        passed.push(format!("{}{name}", if *is_vector { "&" } else { "" }));
    }
    let call = format!("{indirect}({});", passed.join(", "));
    let (result, body) = match returned {
        Some((vector, true)) => ("void", format!("{vector} result;\n  {call}\n  return result;")),
        Some((scalar, false)) => (scalar, format!("return {call}")),
        None => ("void", call),
    };
    let declared = listed(declared.into_iter());
    format!("{result} {indirect}(\n    {declared});\nstatic inline {head} {{\n  {body}\n}}")
}

impl Typedefs {
    fn spell(&mut self, ir: &Ir, func: Func, ty: Type, target: &Target) -> Result<String> {
        if ty.is_scalar() {
            return Ok(match ty.float_kind() {
                Some(FloatKind::F128) if target.arch == Arch::AArch64 => "long double".into(),
                _ => scalar(ty),
            });
        }
        // By itself a complex number is passed as a vector is, and not as C passes one.
        let ty = ty.as_lanes();
        let element = match ty.element().complex_part() {
            // gcc makes no complex type of `__float128`.
            Some(part)
                if part.float_kind() == Some(FloatKind::F128) && target.arch != Arch::AArch64 =>
            {
                return Err(ir.error(func, format!("C has no type for {}", ty.element())));
            }
            Some(part) => format!("{} _Complex", self.spell(ir, func, part, target)?),
            None => self.spell(ir, func, ty.element(), target)?,
        };
        let tag = |ty: Type| match ty.element_count().filter(|_| ty.is_vector()) {
            None if let Some(part) = ty.complex_part() => format!("complex_{part}"),
            Some(lanes) => format!("{lanes}x{}", ty.element()),
            None => ty.to_string(),
        };
        let (name, definition) = if ty.is_vector() {
            let held = types::of(ty);
            let is_bf16 = ty.element() == Type::BF16;
            if held.is_scalable()
                || held != held.stored()
                || !held.count().is_power_of_two()
                || is_bf16
            {
                return Err(ir.error(func, format!("C has no type for {ty}")));
            }
            let (name, bytes) =
                (format!("lanecraft_{}", tag(ty)), held.count() * held.lane_bytes());
            (
                name.clone(),
                format!("typedef {element} {name} __attribute__((vector_size({bytes})));"),
            )
        } else if ty.is_ranked() {
            let (rank, name) =
                (ty.rank(), format!("lanecraft_memref{}d_{}", ty.rank(), tag(ty.element())));
            let shape =
                if rank > 0 { format!(", sizes[{rank}], strides[{rank}]") } else { String::new() };
            let fields = format!("  {element} *allocated, *data;\n  int64_t offset{shape};\n");
            (name.clone(), format!("typedef struct {{\n{fields}}} {name};"))
        } else {
            let (name, fields) =
                ("lanecraft_unranked_memref", "  int64_t rank;\n  void *descriptor;\n");
            (name.into(), format!("typedef struct {{\n{fields}}} {name};"))
        };
        self.0.insert((ty.is_memref(), name.clone()), definition);
        Ok(name)
    }
}

/// Floats that C lacks are their bit patterns.
fn scalar(ty: Type) -> String {
    let sign = if ty.is_unsigned() || ty.is_float() { "u" } else { "" };
    match (ty.float_kind(), types::of(ty).stored().bits()) {
        (Some(FloatKind::F16), _) => "_Float16".into(),
        (Some(FloatKind::BF16), _) => "__bf16".into(),
        (Some(FloatKind::F32), _) => "float".into(),
        (Some(FloatKind::F64), _) => "double".into(),
        (Some(FloatKind::F80), _) => "long double".into(),
        (Some(FloatKind::F128), _) => "__float128".into(),
        _ if ty.bits() == Some(1) => "bool".into(),
        (_, 128) => format!("__{sign}int128_t"),
        (_, bits) => format!("{sign}int{bits}_t"),
    }
}
