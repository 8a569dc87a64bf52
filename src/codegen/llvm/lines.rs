//! DWARF line tables, by which `perf` and debuggers show the payload's lines.

use std::cell::Cell;
use std::mem::ManuallyDrop;

use inkwell::debug_info::{
    AsDIScope, DICompileUnit, DIFlags, DIFlagsConstants, DWARFEmissionKind, DWARFSourceLanguage,
    DebugInfoBuilder, debug_metadata_version,
};
use inkwell::module::FlagBehavior;
use inkwell::values::FunctionValue;

use super::Llvm;

pub struct Lines<'l> {
    /// Dropping it completes the metadata, which must not happen while a fatal error unwinds.
    builder: ManuallyDrop<DebugInfoBuilder<'l>>,
    unit: DICompileUnit<'l>,
    /// That of the instructions being built.
    line: Cell<u32>,
}

impl<'l> Llvm<'l> {
    /// Gives the functions that begin from now on lines in `file`. Its path stays as the user gave
    /// it, so that the output does not depend on where it was made.
    pub fn add_line_table(&self, file: &str) {
        let version = self.context.i32_type().const_int(debug_metadata_version().into(), false);
        self.module.add_basic_value_flag("Debug Info Version", FlagBehavior::Warning, version);
        let (language, kind) = (DWARFSourceLanguage::C, DWARFEmissionKind::LineTablesOnly);
        let (builder, unit) = self.module.create_debug_info_builder(
            true,
            language,
            file,
            ".",
            "lanecraft",
            true,
            "",
            0,
            "",
            kind,
            0,
            false,
            false,
            "",
            "",
        );
        self.lines.replace(Some(Lines {
            builder: ManuallyDrop::new(builder),
            unit,
            line: Cell::new(0),
        }));
    }

    pub(super) fn finish_line_table(&self) {
        self.lines
            .take()
            .into_iter()
            .for_each(|lines| drop(ManuallyDrop::into_inner(lines.builder)));
    }

    /// Makes `function`, which has just begun, the scope of what is built next.
    pub(super) fn begin_lines(&self, function: FunctionValue<'l>) {
        if let Some(Lines { builder, unit, line }) = &*self.lines.borrow() {
            let (file, name, line) =
                (unit.get_file(), function.get_name().to_string_lossy(), line.get());
            let ty = builder.create_subroutine_type(file, None, &[], DIFlags::ZERO);
            let scope = file.as_debug_info_scope();
            function.set_subprogram(builder.create_function(
                scope,
                &name,
                None,
                file,
                line,
                ty,
                true,
                true,
                line,
                DIFlags::ZERO,
                true,
            ));
        }
        self.resume_line();
    }

    /// Builds at the line that `find` gives, if there is a line table. Returns the line before.
    pub fn set_line(&self, find: impl FnOnce() -> u32) -> u32 {
        let before = self.lines.borrow().as_ref().map_or(0, |lines| lines.line.replace(find()));
        self.resume_line();
        before
    }

    /// A line belongs to a function, so this follows each move of the builder to another one.
    pub(super) fn resume_line(&self) {
        let Some(Lines { builder, line, .. }) = &*self.lines.borrow() else { return };
        let function = self.builder.get_insert_block().and_then(|block| block.get_parent());
        if let Some(scope) = function.and_then(|function| function.get_subprogram()) {
            let place = builder.create_debug_location(
                self.context,
                line.get(),
                0,
                scope.as_debug_info_scope(),
                None,
            );
            self.builder.set_current_debug_location(place);
        }
    }
}
