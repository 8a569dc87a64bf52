//! Functions, calls and intrinsics.

use inkwell::GlobalVisibility;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::intrinsics::Intrinsic;
use inkwell::module::Linkage as RawLinkage;
use inkwell::types::{BasicType, FunctionType};
use inkwell::values::{BasicMetadataValueEnum, CallSiteValue, FunctionValue, GlobalValue};
use smallvec::SmallVec;

use super::{Llvm, Ty, Val, Vals, built};

#[derive(Clone, Default)]
pub struct Signature {
    pub inputs: Vec<Ty>,
    /// Several are returned as a struct.
    pub results: Vec<Ty>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Linkage {
    Internal,
    /// Exported if defined, and else imported.
    External,
    /// Shared by the objects of one library, and by no others.
    Hidden,
}

impl Linkage {
    pub(super) fn apply(self, symbol: GlobalValue) {
        match self {
            Self::Internal => symbol.set_linkage(RawLinkage::Internal),
            Self::External => {}
            Self::Hidden => symbol.set_visibility(GlobalVisibility::Hidden),
        }
    }
}

#[derive(Clone)]
pub struct Function<'l> {
    pub(super) ll: &'l Llvm<'l>,
    pub(super) raw: FunctionValue<'l>,
    pub signature: Signature,
}

impl<'l> Function<'l> {
    pub fn address(&self) -> Val<'l> {
        self.ll.val(self.raw.as_global_value().as_pointer_value(), Ty::POINTER)
    }

    /// Adds one of LLVM's attributes that have no value.
    pub fn mark(&self, attribute: &str) {
        self.raw.add_attribute(AttributeLoc::Function, self.ll.attribute(attribute, 0));
    }

    pub fn mark_noalias(&self, parameter: usize) {
        let place = AttributeLoc::Param(parameter as u32);
        self.raw.add_attribute(place, self.ll.attribute("noalias", 0));
    }

    /// Moves the builder into a new body, and gives the parameters.
    pub fn begin(&self) -> Vals<'l> {
        let ll = self.ll;
        self.mark("nounwind");
        // Estimates lose bits, and are no faster than division on the CPUs of today.
        let exact = ll.context.create_string_attribute("reciprocal-estimates", "none");
        // Without these, some CPUs' tuning splits 512-bit vectors in two.
        let width = ll.target.vector_bits.to_string();
        let widths = ["prefer-vector-width", "min-legal-vector-width"]
            .map(|name| ll.context.create_string_attribute(name, &width));
        // Without a frame pointer LLVM cannot realign the stack, and spilled vectors straddle cache lines.
        let frame = ll.context.create_string_attribute("frame-pointer", "all");
        let vscale = ll
            .target
            .is_scalable()
            .then(|| ll.attribute("vscale_range", 1 << 32 | u64::from(crate::target::MAX_VSCALE)));
        for attribute in widths.into_iter().chain([exact, frame]).chain(vscale) {
            self.raw.add_attribute(AttributeLoc::Function, attribute);
        }
        // The first block holds only stack slots.
        ll.builder.position_at_end(ll.context.append_basic_block(self.raw, ""));
        ll.begin_lines(self.raw);
        let start = ll.label();
        ll.jump(start);
        ll.enter(start);
        let parameters = self.raw.get_param_iter().zip(&self.signature.inputs);
        parameters.map(|(raw, ty)| ll.val(raw, *ty)).collect()
    }

    pub fn call(&self, arguments: &[Val<'l>]) -> Vals<'l> {
        self.ll.call(self.address(), arguments, &self.signature.results)
    }
}

fn raw_arguments<'l>(arguments: &[Val<'l>]) -> SmallVec<[BasicMetadataValueEnum<'l>; 8]> {
    arguments.iter().map(|argument| argument.raw.into()).collect()
}

impl<'l> Llvm<'l> {
    pub(super) fn attribute(&self, name: &str, value: u64) -> Attribute {
        self.context.create_enum_attribute(Attribute::get_named_enum_kind_id(name), value)
    }

    fn function_type(&self, inputs: impl Iterator<Item = Ty>, results: &[Ty]) -> FunctionType<'l> {
        let inputs: Vec<_> = inputs.map(|ty| ty.raw(self.context).into()).collect();
        let results: Vec<_> = results.iter().map(|ty| ty.raw(self.context)).collect();
        match results[..] {
            [] => self.context.void_type().fn_type(&inputs, false),
            [only] => only.fn_type(&inputs, false),
            _ => self.context.struct_type(&results, false).fn_type(&inputs, false),
        }
    }

    /// A new function. LLVM changes `name` if it is taken.
    pub fn function(&'l self, name: &str, signature: Signature, linkage: Linkage) -> Function<'l> {
        let ty = self.function_type(signature.inputs.iter().copied(), &signature.results);
        let raw = self.module.add_function(name, ty, None);
        linkage.apply(raw.as_global_value());
        Function { ll: self, raw, signature }
    }

    fn import(&'l self, name: &str, ty: FunctionType<'l>) -> Val<'l> {
        let declared = self.module.get_function(name);
        let raw = declared.unwrap_or_else(|| self.module.add_function(name, ty, None));
        self.val(raw.as_global_value().as_pointer_value(), Ty::POINTER)
    }

    /// Calls the C function `name`.
    pub fn call_c(&'l self, name: &str, arguments: &[Val<'l>], results: &[Ty]) -> Vals<'l> {
        let ty = self.function_type(arguments.iter().map(|argument| argument.ty), results);
        self.call(self.import(name, ty), arguments, results)
    }

    /// Calls the C function `name`, which returns an `int` and has `fixed` named parameters.
    pub fn call_variadic(&'l self, name: &str, fixed: usize, arguments: &[Val<'l>]) {
        let named = arguments[..fixed].iter().map(|named| named.ty.raw(self.context).into());
        let ty = self.context.i32_type().fn_type(&named.collect::<Vec<_>>(), true);
        let callee = self.import(name, ty).raw.into_pointer_value();
        built(self.builder.build_indirect_call(ty, callee, &raw_arguments(arguments), ""));
    }

    pub fn call(&'l self, callee: Val<'l>, arguments: &[Val<'l>], results: &[Ty]) -> Vals<'l> {
        let ty = self.function_type(arguments.iter().map(|argument| argument.ty), results);
        let callee = callee.raw.into_pointer_value();
        let site = self.builder.build_indirect_call(ty, callee, &raw_arguments(arguments), "");
        self.results_of(built(site), results)
    }

    fn results_of(&'l self, site: CallSiteValue<'l>, types: &[Ty]) -> Vals<'l> {
        let Some(raw) = site.try_as_basic_value().basic() else { return Vals::new() };
        let field = |(index, ty): (u32, &Ty)| match types {
            [_] => self.val(raw, *ty),
            _ => {
                let field = self.builder.build_extract_value(raw.into_struct_value(), index, "");
                self.val(built(field), *ty)
            }
        };
        (0..).zip(types).map(field).collect()
    }

    /// An instruction that does nothing, and that no access moves across.
    pub fn barrier(&'l self) {
        let ty = self.context.void_type().fn_type(&[], false);
        let (text, clobbers) = (String::new(), "~{memory}".to_owned());
        let nothing = self.context.create_inline_asm(ty, text, clobbers, true, false, None, false);
        built(self.builder.build_indirect_call(ty, nothing, &[], ""));
    }

    pub fn ret(&'l self, values: &[Val<'l>]) {
        built(match values {
            [] => self.builder.build_return(None),
            [only] => self.builder.build_return(Some(&only.raw)),
            _ => {
                let fields: Vec<_> = values.iter().map(|value| value.raw).collect();
                self.builder.build_aggregate_return(&fields)
            }
        });
    }

    /// Calls `llvm.<name>`. Pointer arguments are promised to have `alignment`, if it is given.
    pub fn call_intrinsic(
        &'l self,
        name: &str,
        overloads: &[Ty],
        arguments: &[Val<'l>],
        alignment: Option<u32>,
        results: &[Ty],
    ) -> Vals<'l> {
        let overloads: Vec<_> = overloads.iter().map(|ty| ty.raw(self.context)).collect();
        let function = Intrinsic::find(&format!("llvm.{name}"))
            .and_then(|intrinsic| intrinsic.get_declaration(&self.module, &overloads))
            .unwrap_or_else(|| unreachable!("LLVM 22 has llvm.{name}"));
        let site = built(self.builder.build_call(function, &raw_arguments(arguments), ""));
        let pointer = arguments.iter().position(|argument| argument.ty.element() == Ty::POINTER);
        if let (Some(position), Some(alignment)) = (pointer, alignment) {
            site.set_alignment_attribute(AttributeLoc::Param(position as u32), alignment);
        }
        self.results_of(site, results)
    }

    /// Calls `llvm.<name>`, which has one result.
    pub fn intrinsic(
        &'l self,
        name: &str,
        overloads: &[Ty],
        arguments: &[Val<'l>],
        result: Ty,
    ) -> Val<'l> {
        self.call_intrinsic(name, overloads, arguments, None, &[result])[0]
    }

    /// Calls `llvm.<name>`, which has no result.
    pub fn effect(&'l self, name: &str, overloads: &[Ty], arguments: &[Val<'l>]) {
        self.call_intrinsic(name, overloads, arguments, None, &[]);
    }
}
