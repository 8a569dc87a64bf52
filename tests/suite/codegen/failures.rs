//! What cannot be compiled is refused, and what goes wrong under the JIT is an error.

use lanecraft::codegen::{Artifact, emit};
use lanecraft::runtime::Datum;
use lanecraft::target::Target;

use super::{call, jit, parse};

/// Runs `body` with `%n` as an `index`, after `prelude`. The error has to show the line of `culprit`.
#[track_caller]
fn fails(prelude: &str, body: &str, n: i64, culprit: &str, message: &str) {
    let text = format!(
        "{prelude}
         func.func @main(%n: index) {{
           %c0 = arith.constant 0 : index
           %c1 = arith.constant 1 : index
           {body}
           return
         }}"
    );
    let code = jit(&parse(&text).unwrap(), &Target::host(), true);
    let error = code.and_then(|code| call(&code, "main", &mut [Datum::index(n)])).expect_err(body);
    assert!(error.message().contains(message) && error.to_string().contains(culprit), "{error}");
}

#[test]
fn arithmetic_traps_are_errors() {
    fails("", "%q = arith.remui %c1, %n : index", 0, "arith.remui", "divides by zero");
    fails("", "%q = index.floordivs %c1, %n", 0, "index.floordivs", "divides by zero");
    let overflow = "%least = arith.constant dense<-128> : vector<4xi8>
                    %byte = arith.index_cast %n : index to i8
                    %by = vector.broadcast %byte : i8 to vector<4xi8>
                    %q = arith.divsi %least, %by : vector<4xi8>";
    fails("", overflow, -1, "arith.divsi", "overflows");
    fails("", "scf.for %i = %c0 to %c1 step %n { }", 0, "scf.for", "not positive");
}

#[test]
fn a_failure_returns_through_calls_and_threads() {
    let check = "func.func private @check(%i: index) -> index {
                   %limit = arith.constant 9000 : index
                   %small = arith.cmpi slt, %i, %limit : index
                   cf.assert %small, \"too large\"
                   return %i : index
                 }";
    let threads = "scf.parallel (%i) = (%c0) to (%n) step (%c1) {
                     %same = func.call @check(%i) : (index) -> index
                   }
                   ub.unreachable
                   ^never:";
    fails(check, threads, 10_000, "cf.assert", "assertion failed: too large");
    fails(check, threads, 10, "ub.unreachable", "was reached");
}

#[test]
fn running_out_of_memory_or_stack_is_an_error() {
    let alloc = "%m = memref.alloc(%n, %n) : memref<?x?xf32>";
    fails("", alloc, -1, "memref.alloc", "negative or too large");
    fails("", alloc, 1 << 32, "memref.alloc", "negative or too large");
    fails("", alloc, 1 << 28, "memref.alloc", "out of memory");
    fails(
        "",
        "%m = memref.alloca(%n) : memref<?xf32>",
        1 << 30,
        "memref.alloca",
        "overflows the stack",
    );
    let endless = "func.func private @again() {
                     %m = memref.alloca() : memref<4096xindex>
                     %at = memref.extract_aligned_pointer_as_index %m : memref<4096xindex> -> index
                     call @again() : () -> ()
                     vector.print %at : index
                     return
                   }";
    fails(endless, "call @again() : () -> ()", 0, "call @again", "overflows the stack");
}

#[test]
fn bounds_checks_catch_every_kind_of_access() {
    let buffers = "%m = memref.alloc() : memref<8xi32>
                   %on = arith.constant dense<[true, true, true, false]> : vector<4xi1>
                   %v = arith.constant dense<[0, 1, 2, 99]> : vector<4xi32>\n";
    let types = "memref<8xi32>, vector<4xi1>, vector<4xi32>";
    let indexed = "memref<8xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32>";
    let view = "memref<3xi32, strided<[1], offset: ?>>";
    for (access, last_inside) in [
        ("%x = memref.load %m[%n] : memref<8xi32>".to_owned(), 7),
        ("vector.store %v, %m[%n] : memref<8xi32>, vector<4xi32>".to_owned(), 4),
        (format!("%x = vector.maskedload %m[%n], %on, %v : {types} into vector<4xi32>"), 5),
        (format!("vector.compressstore %m[%n], %on, %v : {types}"), 5),
        (format!("vector.scatter %m[%n][%v], %on, %v : {indexed}"), 5),
        (
            format!(
                "%s = memref.subview %m[%n] [3] [1] : memref<8xi32> to {view}\nmemref.copy %s, %s : {view} to {view}"
            ),
            5,
        ),
    ] {
        for outside in [-1, last_inside + 1, 1 << 40] {
            fails(
                "",
                &format!("{buffers}{access}"),
                outside,
                &access[access.len() - 20..],
                "goes outside its buffer",
            );
        }
        fails(
            "",
            &format!("{buffers}{access}\nub.unreachable\n^never:"),
            last_inside,
            "ub.",
            "was reached",
        );
    }
    let twice =
        format!("{buffers}memref.dealloc %m : memref<8xi32>\nmemref.dealloc %m : memref<8xi32>");
    fails("", &twice, 0, "memref.dealloc", "freed already");
    let rank = "%u = memref.cast %m : memref<8xi32> to memref<*xi32>
                %r = memref.cast %u : memref<*xi32> to memref<?x?xi32>";
    fails("", &format!("{buffers}{rank}"), 0, "%r = memref.cast", "another rank");
}

#[test]
fn a_buffer_is_used_only_while_it_lives() {
    let freed = "%m = memref.alloc() : memref<8xi32>
                 %v = memref.cast %m : memref<8xi32> to memref<?xi32>
                 memref.dealloc %m : memref<8xi32>
                 %same_block = memref.alloc() : memref<8xi32>";
    let load = "%x = memref.load %v[%n] : memref<?xi32>";
    fails("", &format!("{freed}\n{load}"), 0, load, "after it is freed");
    let free = "memref.dealloc %v : memref<?xi32>";
    fails("", &format!("{freed}\n{free}"), 0, free, "freed already");
    let on_stack = "%v = memref.alloca(%n) : memref<?xi32>";
    fails("", &format!("{on_stack}\n{free}"), 1, free, "not from `memref.alloc`");
    let escape = format!(
        "func.func private @same(%v: memref<?xi32>) -> memref<?xi32> {{
           %other = memref.alloca() : memref<i32>
           return %v : memref<?xi32>
         }}
         func.func private @local(%n: index) -> memref<?xi32> {{
           {on_stack}
           %own = call @same(%v) : (memref<?xi32>) -> memref<?xi32>
           return %own : memref<?xi32>
         }}"
    );
    let call = "%v = call @local(%n) : (index) -> memref<?xi32>";
    fails(&escape, call, 1, "return %own", "its own stack frame");
}

#[test]
fn no_overflow_gets_an_access_past_its_check() {
    let buffer = "%m = memref.alloc() : memref<8xi32>\n";
    let strided = "memref<?x?xi32, strided<[?, ?]>>";
    let wrapping = format!(
        "{buffer}%rows = arith.addi %n, %c1 : index
         %w = memref.reinterpret_cast %m to offset: [0], sizes: [%rows, %c1], strides: [%n, %c1]
            : memref<8xi32> to {strided}
         memref.copy %w, %w : {strided} to {strided}"
    );
    for n in [1 << 32, -2] {
        fails("", &wrapping, n, "memref.copy", "goes outside its buffer");
    }
    // LLVM could take the promise to mean that `%next` is 1 to 7.
    let promised = format!(
        "{buffer}%c7 = arith.constant 7 : index
         %low = arith.maxsi %n, %c0 : index
         %next = arith.addi %low, %c1 overflow<nsw> : index
         %at = arith.minsi %next, %c7 : index
         %far = arith.shrsi %at, %c7 : index
         %x = memref.load %m[%far] : memref<8xi32>
         vector.print %x : i32"
    );
    fails("", &promised, i64::MAX, "memref.load", "goes outside its buffer");
    let poison = "%c99 = arith.constant 99 : index
                  %poison = arith.shli %c1, %c99 : index
                  %either = arith.cmpi eq, %poison, %n : index
                  scf.if %either { vector.print %n : index }
                  %u = ub.poison : memref<*xi32>
                  %r = memref.cast %u : memref<*xi32> to memref<i32>
                  %x = memref.load %r[] : memref<i32>";
    fails("", poison, 0, "memref.load", "goes outside its buffer");
    let skewed = "%m = memref.alloc() : memref<64xi8>
                  %v = memref.view %m[%n][] : memref<64xi8> to memref<f128>";
    fails("", skewed, 1, "memref.view", "aligned");
}

#[test]
fn large_frames_get_a_stack_of_their_own() {
    let link = |level: usize| {
        format!(
            "func.func private @f{level}(%n: index) -> index attributes {{no_inline}} {{
               %m = memref.alloca() : memref<8000xindex>
               memref.store %n, %m[%n] : memref<8000xindex>
               %deeper = call @f{}(%n) : (index) -> index
               %kept = memref.load %m[%deeper] : memref<8000xindex>
               return %kept : index
             }}",
            level + 1
        )
    };
    let ends = "func.func private @f60(%n: index) -> index { return %n : index }
                func.func @main(%n: index) -> index {
                  %r = call @f0(%n) : (index) -> index
                  return %r : index
                }";
    let module = parse(&((0..60).map(link).collect::<String>() + ends)).unwrap();
    let code = jit(&module, &Target::host(), true).unwrap();
    let (results, _) = call(&code, "main", &mut [Datum::index(5)]).unwrap();
    assert_eq!(results[0].number(), Some(5usize));
}

#[test]
fn what_has_no_native_code_is_refused() {
    let dma = "%m = memref.alloca() : memref<1xi32>\nmemref.dma_wait %m[%c0], %n : memref<1xi32>";
    fails("", dma, 0, "memref.dma_wait", "no DMA");
    fails("", "\"other.op\"() : () -> ()", 0, "other.op", "does not know its dialect");
    fails("", "%x = ub.poison : i256", 0, "ub.poison", "cannot hold");
    fails("", "%x = ub.poison : vector<100000xf32>", 0, "ub.poison", "at most");
    let absent = "func.func private @absent_function()";
    fails(absent, "call @absent_function() : () -> ()", 0, absent, "nothing defines");
    fails(
        "func.func private @getpid() -> i32",
        "%id = call @getpid() : () -> i32",
        0,
        "getpid",
        "C code",
    );
    let untrue = "func.func private @sincos(f64) -> f64";
    fails(untrue, "%f = func.constant @sincos : (f64) -> f64", 0, "compile_unchecked", "C code");
    let recast = "%f = func.constant @main : (index) -> ()
                  %g = builtin.unrealized_conversion_cast %f : (index) -> () to () -> index";
    fails("", recast, 0, "%g =", "never made real");
    let global = "%g = memref.get_global @g : memref<f32>";
    fails("memref.global @g : memref<f32>", global, 0, "memref.global", "nothing defines");
}

#[test]
fn scalable_vectors_need_sve() {
    let module = parse(
        "func.func @f(%v: vector<[4]xf32>) -> vector<[4]xf32> { return %v : vector<[4]xf32> }",
    );
    let emit_for = |cpu| {
        emit(module.as_ref().unwrap(), &Target::new(None, Some(cpu), None)?, Artifact::Object)
    };
    assert!(emit_for("haswell").unwrap_err().message().contains("no scalable vectors"));
    assert!(emit_for("neoverse-v2").unwrap().starts_with(b"\x7fELF"));
}

#[test]
fn unknown_targets_are_messages() {
    let error = |triple, cpu, vscale| Target::new(triple, cpu, vscale).unwrap_err().to_string();
    assert!(error(None, Some("haswel"), None).contains("did you mean `haswell`"));
    assert!(error(Some("aarch64-linux-gnu"), Some("haswell"), None).contains("unknown CPU"));
    assert!(error(Some("riscv64-linux-gnu"), None, None).contains("unknown target"));
    assert!(error(None, None, Some(0)).contains("vscale"));
}

#[test]
fn a_fatal_error_in_llvm_is_a_message() {
    let module = parse(
        "func.func @f(%m: memref<?xi64>, %i: index, %j: index) {
           %x = vector.load %m[%i] : memref<?xi64>, vector<[1]xi64>
           %y = vector.load %m[%j] : memref<?xi64>, vector<[1]xi64>
           %both = vector.interleave %x, %y : vector<[1]xi64> -> vector<[2]xi64>
           vector.store %both, %m[%i] : memref<?xi64>, vector<[2]xi64>
           return
         }",
    );
    let target = Target::new(None, Some("generic-sve"), None).unwrap();
    let error = emit(&module.unwrap(), &target, Artifact::Object).unwrap_err().to_string();
    assert!(error.contains("LLVM cannot compile") && error.contains("func.func @f"), "{error}");
}

#[test]
fn a_cast_to_a_layout_that_the_buffer_lacks_is_an_error() {
    for window in ["[%n] [3] [%c1]", "[%c0] [3] [%n]"] {
        let cast = format!(
            "%all = memref.alloca() : memref<8xi32>
             %some = memref.subview %all{window} : memref<8xi32> to !any
             %dense = memref.cast %some : !any to memref<3xi32>"
        );
        fails("!any = memref<3xi32, strided<[?], offset: ?>>", &cast, 2, "memref.cast", "layout");
    }
}
