//! The `func` dialect.

use super::builtin::verify_visibility;
use super::interfaces::SymbolUser;
use crate::diagnostic::{Error, Result};
use crate::ir::{
    Attr, Attrs, Constraint, EnumDef, Ir, Module, Op, OpDef, OpRef, Symbols, Type, UnitId, Verdict,
    is, kind, op, require,
};

pub static OPS: &[&OpDef] = &[Func::DEF, Return::DEF, Call::DEF, CallIndirect::DEF, Constant::DEF];
pub static ENUMS: &[&EnumDef] = &[];

const FUNCTION: Constraint = Constraint::new("a function", |ty| ty.signature().is_some());

op! {
    /// A function; with an empty region, the declaration of one defined elsewhere.
    Func "func.func" {
        attributes { sym_name: kind::Str, function_type: kind::TypeAttr }
        optional {
            sym_visibility: kind::Str,
            arg_attrs: kind::ArrayOf<kind::Any>,
            res_attrs: kind::ArrayOf<kind::Any>,
            no_inline: kind::Unit,
        }
        regions { body }
        traits: FUNCTION,
        format: "@function",
        verify: verify_function,
    }

    Return "func.return" {
        operands { operands: Many(is::ANY) }
        traits: PURE | TERMINATOR,
        parents: ["func.func"],
        format: "attr-dict ($operands^ `:` type($operands))?",
        verify: |ir, op| {
            let function = ir.parent(op).and_then(|parent| ir.cast::<Func>(parent));
            let declared = function.and_then(|function| ir.attr(function, "function_type"));
            match declared {
                Some(Attr::Type(ty)) if let Some((_, results)) = ty.signature() => {
                    match_types("returns", &ir.types(ir.operands(op)), "the function", results)
                }
                _ => Ok(()),
            }
        },
    }

    Call "func.call" {
        operands { operands: Many(is::ANY) }
        attributes { callee: kind::Symbol }
        optional {
            arg_attrs: kind::ArrayOf<kind::Any>,
            res_attrs: kind::ArrayOf<kind::Any>,
            no_inline: kind::Unit,
        }
        results { results: Many(is::ANY) }
        traits: ,
        interfaces: [SymbolUser(|module, symbols, at| {
            let name = Call(at.op).callee(module.unit(at.unit));
            let ty = type_of(module, symbols, at, &name)?;
            verify_call(module.unit(at.unit), at.op, 0, &format!("@{name}"), ty)
        })],
        format: "$callee `(` $operands `)` attr-dict `:` functional-type($operands, results)",
    }

    CallIndirect "func.call_indirect" {
        operands { callee: One(FUNCTION), callee_operands: Many(is::ANY) }
        optional { arg_attrs: kind::ArrayOf<kind::Any>, res_attrs: kind::ArrayOf<kind::Any> }
        inferred { results: Many(is::ANY) }
        traits: ,
        format: "$callee `(` $callee_operands `)` attr-dict `:` type($callee)",
        infer: |ir, spec| Some(ir.ty(*spec.operands.first()?).signature()?.1.into()),
        verify: |ir, op| verify_call(ir, op, 1, "the callee", ir.ty(CallIndirect(op).callee(ir))),
    }

    /// A function as a value.
    Constant "func.constant" {
        attributes { value: kind::Symbol }
        results { result: One(is::ANY) }
        traits: PURE,
        interfaces: [SymbolUser(|module, symbols, at| {
            let ir = module.unit(at.unit);
            let name = Constant(at.op).value(ir);
            let ty = type_of(module, symbols, at, &name)?;
            require!(ty == ir.ty(ir.result(at.op)), "must have the type of @{name}, {ty}");
            Ok(())
        })],
        format: "attr-dict $value `:` type($result)",
    }
}

impl Func {
    pub fn inputs(self, ir: &Ir) -> &'static [Type] {
        self.function_type(ir).signature().map_or(&[], |(inputs, _)| inputs)
    }

    pub fn outputs(self, ir: &Ir) -> &'static [Type] {
        self.function_type(ir).signature().map_or(&[], |(_, outputs)| outputs)
    }

    pub fn is_declaration(self, ir: &Ir) -> bool {
        ir.blocks(self.body(ir)).is_empty()
    }

    pub fn is_public(self, ir: &Ir) -> bool {
        self.sym_visibility(ir).is_none_or(|visibility| visibility == "public")
    }

    /// The attribute called `name` of argument `position`, such as `llvm.noalias`.
    pub fn argument_attr(self, ir: &Ir, position: usize, name: &str) -> Option<Attr> {
        self.listed_attr(ir, "arg_attrs", position, name)
    }

    pub fn result_attr(self, ir: &Ir, position: usize, name: &str) -> Option<Attr> {
        self.listed_attr(ir, "res_attrs", position, name)
    }

    fn listed_attr(self, ir: &Ir, list: &str, position: usize, name: &str) -> Option<Attr> {
        match ir.attr(self, list)?.as_array()?.get(position)? {
            Attr::Dictionary(attrs) => attrs.get(name).cloned(),
            _ => None,
        }
    }

    pub fn set_argument_attr(self, ir: &mut Ir, position: usize, name: &'static str, value: Attr) {
        let mut all = ir.attr(self, "arg_attrs").and_then(Attr::as_array).unwrap_or(&[]).to_vec();
        all.resize(self.inputs(ir).len(), Attr::Dictionary(Attrs::default().into()));
        if let Attr::Dictionary(attrs) = &mut all[position] {
            std::sync::Arc::make_mut(attrs).set(name, value);
        }
        ir.set_attr(self, "arg_attrs", Attr::array(all));
    }
}

/// The functions of `module` that have a body, in source order.
pub fn definitions(module: &Module) -> impl Iterator<Item = (UnitId, Func)> {
    module.functions().into_iter().filter_map(|unit| {
        let ir = module.unit(unit);
        Some((unit, ir.cast::<Func>(ir.root()).filter(|function| !function.is_declaration(ir))?))
    })
}

/// The first function called `name` that has a body, at any depth of modules.
pub fn definition(module: &Module, name: &str) -> Result<(UnitId, Func)> {
    let name_of = |unit| module.symbol_name(module.root_of(unit));
    definitions(module).find(|&(unit, _)| name_of(unit) == Some(name)).ok_or_else(|| {
        Error::new(format!("the payload defines no function `{name}`"))
            .suggest(name, definitions(module).filter_map(|(unit, _)| name_of(unit)))
    })
}

fn verify_function(ir: &Ir, op: Op) -> Verdict {
    let function = Func(op);
    let (inputs, outputs) =
        function.function_type(ir).signature().ok_or("needs a function type")?;
    verify_visibility(function.sym_visibility(ir).as_deref())?;
    verify_attr_list(function.arg_attrs(ir), inputs.len(), "argument")?;
    verify_attr_list(function.res_attrs(ir), outputs.len(), "result")?;
    let Some(entry) = ir.entry(function.body(ir)) else {
        require!(!function.is_public(ir), "has no body, so it must be `private`");
        return Ok(());
    };
    match_types("starts with a block of", &ir.types(ir.arguments(entry)), "its type", inputs)
}

fn verify_attr_list(list: Option<Vec<Attr>>, count: usize, what: &str) -> Verdict {
    let Some(list) = list else { return Ok(()) };
    require!(list.len() == count, "has {count} {what}s but attributes for {}", list.len());
    for entry in list {
        let Attr::Dictionary(attrs) = entry else {
            return Err(format!("needs a dictionary of attributes for each {what}"));
        };
        for (name, _) in attrs.iter() {
            require!(name.contains('.'), "needs a dialect prefix on {what} attribute `{name}`");
        }
    }
    Ok(())
}

fn type_of(module: &Module, symbols: &Symbols, from: OpRef, name: &str) -> Result<Type, String> {
    let found = symbols.lookup(module, from, name).and_then(|at| {
        let ir = module.unit(at.unit);
        Some(ir.cast::<Func>(at.op)?.function_type(ir))
    });
    found.ok_or_else(|| format!("names @{name}, which is not a function of this module"))
}

/// Checks the results of `op`, and its operands after the first `skipped`, against `ty`.
fn verify_call(ir: &Ir, op: Op, skipped: usize, callee: &str, ty: Type) -> Verdict {
    let (inputs, outputs) = ty.signature().unwrap_or_default();
    match_types("passes", &ir.types(&ir.operands(op)[skipped..]), callee, inputs)?;
    match_types("gives", &ir.types(ir.results(op)), callee, outputs)
}

fn match_types(verb: &str, found: &[Type], owner: &str, declared: &[Type]) -> Verdict {
    let list = |types: &[Type]| types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ");
    require!(
        found == declared,
        "{verb} ({}), but {owner} declares ({})",
        list(found),
        list(declared)
    );
    Ok(())
}
