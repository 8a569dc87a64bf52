//! What the interpreter reports, and what it must not.

use lanecraft::interpreter::Options;

use super::{main_with, printed};

/// The run must fail with `message`, at the line that ends in `// here`.
#[track_caller]
fn fails_under(options: Options, text: &str, message: &str) {
    let error = printed(text, options).expect_err(text);
    assert!(error.message().contains(message), "{error}");
    let line = text.lines().position(|line| line.ends_with("// here")).unwrap() + 1;
    assert_eq!(error.labels()[0].0.line_column().0, line, "{error}");
}

#[track_caller]
fn fails(body: &str, message: &str) {
    fails_under(Options::default(), &main_with(body), message);
}

#[track_caller]
fn runs(body: &str) {
    printed(&main_with(body), Options { report_leaks: true, ..Options::default() }).unwrap();
}

const BUFFER: &str = "%m = memref.alloca() : memref<4xi32>
    linalg.fill ins(%one : i32) outs(%m : memref<4xi32>)\n";

#[test]
fn accesses_out_of_bounds() {
    for access in [
        "memref.load %m[%c4] : memref<4xi32>",
        "affine.store %one, %m[%c2 + 2] : memref<4xi32>",
        "vector.load %m[%c2] : memref<4xi32>, vector<3xi32>",
        "vector.transfer_read %m[%c2], %zero {in_bounds = [true]} : memref<4xi32>, vector<3xi32>",
        "vector.gather %m[%c2][%lanes], %on, %lanes : memref<4xi32>, vector<3xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>",
    ] {
        let constants = "%lanes = arith.constant dense<[0, 1, 2]> : vector<3xi32>
            %on = arith.constant dense<true> : vector<3xi1>";
        fails(&format!("{BUFFER} {constants}\n {access} // here"), "out of bounds");
    }
}

#[test]
fn a_slice_out_of_bounds_counts_only_once_it_is_used() {
    let slice = format!(
        "{BUFFER} %s = memref.subview %m[%c2] [%c4] [1] : memref<4xi32> to memref<?xi32, strided<[1], offset: ?>> // here\n"
    );
    runs(&slice);
    fails(
        &format!("{slice} memref.load %s[%c0] : memref<?xi32, strided<[1], offset: ?>>"),
        "out of bounds",
    );
}

#[test]
fn to_pass_a_slice_is_to_use_it() {
    let text = "func.func @ignore(%t: tensor<?xi32>) { return }
        func.func @main() {
          %c4 = arith.constant 4 : index
          %t = tensor.empty() : tensor<2xi32>
          %s = tensor.extract_slice %t[0] [%c4] [1] : tensor<2xi32> to tensor<?xi32> // here
          call @ignore(%s) : (tensor<?xi32>) -> ()
          return
        }";
    fails_under(Options::default(), text, "out of bounds");
}

#[test]
fn a_pack_has_just_the_tiles_that_it_needs() {
    let pack = |count: &str| {
        format!(
            "%x = tensor.empty(%c4) : tensor<?xi32>
            %y = tensor.empty({count}) : tensor<?x3xi32>
            linalg.pack %x padding_value(%one : i32) inner_dims_pos = [0] inner_tiles = [3] into %y : tensor<?xi32> -> tensor<?x3xi32> // here"
        )
    };
    runs(&pack("%c2"));
    fails(&pack("%c4"), "has 4 tiles of size 3 for a dim of size 4");
}

#[test]
fn the_lives_of_buffers() {
    let freed = "%m = memref.alloc() : memref<4xi32>\n memref.dealloc %m : memref<4xi32>\n";
    runs(freed);
    fails(
        &format!("{freed} memref.store %one, %m[%c0] : memref<4xi32> // here"),
        "after it is freed",
    );
    fails(&format!("{freed} memref.dealloc %m : memref<4xi32> // here"), "twice");
    fails(
        &format!("{BUFFER} memref.dealloc %m : memref<4xi32> // here"),
        "not from `memref.alloc`",
    );
    let leaks = main_with("%m = memref.alloc() : memref<4xi32>");
    let error = printed(&leaks, Options { report_leaks: true, ..Options::default() }).unwrap_err();
    assert!(error.message().contains("leaks"), "{error}");
}

#[test]
fn divisions_that_trap() {
    fails("arith.remui %one, %zero : i32 // here", "divides by zero");
    let operands = "%least = arith.constant -128 : i8\n %minus = arith.constant -1 : i8\n";
    fails(&format!("{operands} arith.divsi %least, %minus : i8 // here"), "overflows");
    fails("%p = ub.poison : i32\n arith.divui %one, %p : i32 // here", "undefined value");
}

#[test]
fn undefined_values_matter_only_when_something_depends_on_them() {
    let source = format!(
        "{BUFFER} %fresh = memref.alloca() : memref<i32>
        %junk = memref.load %fresh[] : memref<i32>
        %sum = arith.addi %junk, %one : i32
        %index = arith.index_cast %sum : i32 to index
        %test = arith.cmpi eq, %sum, %one : i32\n"
    );
    runs(&format!(
        "{source} %no = arith.constant false\n %x = arith.select %no, %sum, %one : i32\n vector.print %x : i32"
    ));
    for usage in
        ["vector.print %sum : i32", "scf.if %test {}", "memref.load %m[%index] : memref<4xi32>"]
    {
        fails(&format!("{source} {usage} // here"), "undefined value");
    }
    fails(
        "%big = arith.constant 32 : i32\n %x = arith.shli %one, %big : i32\n vector.print %x : i32 // here",
        "undefined value",
    );
    let returned = "func.func @main() -> tensor<2xf32> { // here\n %t = tensor.empty() : tensor<2xf32>\n return %t : tensor<2xf32> }";
    fails_under(Options::default(), returned, "undefined value");
}

#[test]
fn sizes_that_disagree() {
    fails(
        "%a = tensor.empty(%c2) : tensor<?xi32>
        %b = tensor.empty(%c4) : tensor<?xi32>
        %c = linalg.copy ins(%a : tensor<?xi32>) outs(%b : tensor<?xi32>) -> tensor<?xi32> // here",
        "sizes disagree",
    );
}

#[test]
fn races() {
    let parallel = |body: &str| {
        format!("{BUFFER} scf.parallel (%i) = (%c0) to (%c2) step (%c1) {{\n {body}\n }}")
    };
    fails(&parallel("memref.store %one, %m[%c0] : memref<4xi32> // here"), "race");
    let shift =
        "%x = affine.load %m[1] : memref<4xi32>\n memref.store %x, %m[%i] : memref<4xi32> // here";
    fails(&parallel(shift), "race");
    runs(&parallel(
        "%x = memref.load %m[%c2] : memref<4xi32>\n memref.store %x, %m[%i] : memref<4xi32>",
    ));
    runs(&parallel("memref.atomic_rmw addi %one, %m[%c0] : (i32, memref<4xi32>) -> i32"));
    let nested = |index: &str| {
        parallel(&format!(
            "scf.forall (%j) in (1) {{\n memref.store %one, %m[{index}] : memref<4xi32> // here\n }}"
        ))
    };
    runs(&nested("%i"));
    fails(&nested("%j"), "race");
    fails(
        "%t = arith.constant dense<0> : tensor<4xi32>
        %part = arith.constant dense<1> : tensor<2xi32>
        scf.forall (%i) in (2) shared_outs(%out = %t) -> tensor<4xi32> { scf.forall.in_parallel {
          tensor.parallel_insert_slice %part into %out[%i] [2] [1] : tensor<2xi32> into tensor<4xi32> // here
        } }",
        "race",
    );
}

#[test]
fn limits() {
    let endless = "func.func @main() { // here\n cf.br ^again\n ^again: cf.br ^again }";
    fails_under(Options { max_steps: 1000, ..Options::default() }, endless, "more steps");
    let recursive = "func.func @main() {\n call @main() : () -> () // here\n return }";
    fails_under(Options::default(), recursive, "deeper");
    fails("memref.alloc() : memref<1000000000000xf32> // here", "more memory");
}

#[test]
fn what_cannot_run() {
    fails("\"other.op\"() : () -> () // here", "no meaning");
    let external = "func.func private @launch()\n func.func @main() {\n call @launch() : () -> () // here\n return }";
    fails_under(Options::default(), external, "no body");
}
