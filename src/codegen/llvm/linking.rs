//! Hand-written code in a module, and what a module says about memory that it does not own.

use inkwell::attributes::AttributeLoc;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::Linkage;

use super::{Llvm, Ty, Val, built};

/// When the dynamic loader calls a function.
#[derive(Clone, Copy)]
pub enum Moment {
    Load,
    /// Also when the program ends.
    Unload,
}

impl<'l> Llvm<'l> {
    /// Adds the definitions in `text`, which is LLVM IR for any target.
    pub fn link_text(&self, text: &str) {
        let buffer =
            MemoryBuffer::create_from_memory_range_copy(&[text.as_bytes(), &[0]].concat(), "");
        let module = self.context.create_module_from_ir(buffer).expect("the text is valid IR");
        module.set_triple(&self.module.get_triple());
        module.set_data_layout(&self.module.get_data_layout());
        self.module.link_in_module(module).expect("its names are its own");
    }

    /// Has the function `name` run at `moment`, which has no other.
    pub fn call_at(&'l self, moment: Moment, name: &str) {
        const LAST_PRIORITY: i64 = 65535;
        let function = self.module.get_function(name).expect("the module defines it");
        let address = function.as_global_value().as_pointer_value().into();
        let fields = [self.int(Ty::I32, LAST_PRIORITY).raw, address, self.zero(Ty::POINTER).raw];
        let entry = self.context.const_struct(&fields, false);
        let list = entry.get_type().const_array(&[entry]);
        let table = match moment {
            Moment::Load => "llvm.global_ctors",
            Moment::Unload => "llvm.global_dtors",
        };
        let global = self.module.add_global(list.get_type(), None, table);
        global.set_linkage(Linkage::Appending);
        global.set_initializer(&list);
    }

    /// Calls the function `name`, which gives memory that nothing else points to.
    pub fn call_allocator(&'l self, name: &str, arguments: &[Val<'l>]) -> Val<'l> {
        let address = self.call_c(name, arguments, &[Ty::POINTER])[0];
        let function = self.module.get_function(name).expect("the call has declared it");
        function.add_attribute(AttributeLoc::Return, self.attribute("noalias", 0));
        address
    }

    /// No access to the memory at `address` moves past here, after which another buffer may have it.
    pub fn end_life(&'l self, address: Val<'l>) {
        let ty = self.context.void_type().fn_type(&[address.raw.get_type().into()], false);
        let (text, operands) = (String::new(), "r,~{memory}".to_owned());
        let nothing = self.context.create_inline_asm(ty, text, operands, true, false, None, false);
        let site = built(self.builder.build_indirect_call(ty, nothing, &[address.raw.into()], ""));
        // `captures(none)`, as `free` has.
        site.add_attribute(AttributeLoc::Param(0), self.attribute("captures", 0));
    }
}
