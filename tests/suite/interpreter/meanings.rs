//! Ops whose results are worked out by hand.

use lanecraft::dialects::{self, affine, builtin, func, globals, memref};
use lanecraft::interpreter::{Options, can_run};

use super::{main_with, printed};

#[track_caller]
fn prints(body: &str, expected: &[&str]) {
    let text = printed(&main_with(body), Options { vscale: 2, ..Options::default() }).unwrap();
    assert_eq!(text.lines().collect::<Vec<_>>(), expected);
}

/// `body` must define `%r`, a tensor of i32 with these sizes.
#[track_caller]
fn gives(body: &str, sizes: &str, expected: &str) {
    let zeros = vec!["%c0"; sizes.split('x').count()].join(", ");
    let read = format!(
        "vector.transfer_read %r[{zeros}], %zero : tensor<{sizes}xi32>, vector<{sizes}xi32>"
    );
    let text = printed(
        &main_with(&format!("{body}\n %v = {read}\n vector.print %v : vector<{sizes}xi32>")),
        Options::default(),
    );
    assert_eq!(text.unwrap().replace([' ', '\n'], ""), expected);
}

#[test]
fn every_op_with_a_meaning_on_a_cpu_can_run() {
    let declarations = [
        builtin::Module::DEF,
        func::Func::DEF,
        memref::Global::DEF,
        globals::ProgramGlobal::DEF,
        globals::UtilGlobal::DEF,
    ];
    let transfers =
        [memref::DmaStart::DEF, memref::DmaWait::DEF, affine::DmaStart::DEF, affine::DmaWait::DEF];
    // `scf.forall` runs this one itself.
    let inner = dialects::tensor::ParallelInsertSlice::DEF;
    let is_exempt = |def| declarations.contains(&def) || transfers.contains(&def) || def == inner;
    let missing = dialects::ops()
        .filter(|&def| def.dialect() != "transform" && !is_exempt(def) && !can_run(def));
    assert_eq!(missing.map(|def| def.name).collect::<Vec<_>>(), [""; 0]);
}

const TABLE: &str = "%t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>\n";

#[test]
fn packing_pads_and_unpacking_drops_the_padding() {
    let pack = format!(
        "{TABLE} %e = tensor.empty() : tensor<2x2x2xi32>
        %p = linalg.pack %t padding_value(%zero : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2]
          into %e : tensor<2x3xi32> -> tensor<2x2x2xi32>\n"
    );
    gives(&pack.replace("%p", "%r"), "2x2x2", "(((1,2),(4,5)),((3,0),(6,0)))");
    let unpack = "%f = tensor.empty() : tensor<2x3xi32>
        %r = linalg.unpack %p outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2]
          into %f : tensor<2x2x2xi32> -> tensor<2x3xi32>";
    gives(&format!("{pack}{unpack}"), "2x3", "((1,2,3),(4,5,6))");
}

#[test]
fn tensors_are_gathered_scattered_padded_and_joined() {
    let columns = format!("{TABLE} %at = arith.constant dense<[[2], [0]]> : tensor<2x1xindex>\n");
    let gather = "tensor.gather %t[%at] gather_dims([1]) : (tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x2xi32>";
    gives(&format!("{columns} %r = {gather}"), "2x2", "((3,6),(1,4))");
    let scatter = "%s = arith.constant dense<[[7, 8], [9, 0]]> : tensor<2x2xi32>
        %r = tensor.scatter %s into %t[%at] scatter_dims([1]) unique
          : (tensor<2x2xi32>, tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x3xi32>";
    gives(&format!("{columns}{scatter}"), "2x3", "((9,2,7),(0,5,8))");
    let pad = "%r = tensor.pad %t low[0, 1] high[0, 1] { ^bb0(%i: index, %j: index):
          %x = arith.index_cast %j : index to i32
          tensor.yield %x : i32 } : tensor<2x3xi32> to tensor<2x5xi32>";
    gives(&format!("{TABLE}{pad}"), "2x5", "((0,1,2,3,4),(0,4,5,6,4))");
    let concat =
        "%s = tensor.extract_slice %t[0, 1] [2, 1] [1, 1] : tensor<2x3xi32> to tensor<2x1xi32>
        %r = tensor.concat dim(1) %s, %t : (tensor<2x1xi32>, tensor<2x3xi32>) -> tensor<2x4xi32>";
    gives(&format!("{TABLE}{concat}"), "2x4", "((2,1,2,3),(5,4,5,6))");
}

#[test]
fn an_update_in_place_is_never_seen_through_an_older_tensor() {
    let body = "%a = tensor.splat %one : tensor<4xi32>
        %old = tensor.extract_slice %a[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
        %b = tensor.insert %zero into %a[%c0] : tensor<4xi32>
        %r = tensor.insert_slice %old into %b[1] [2] [2] : tensor<2xi32> into tensor<4xi32>";
    gives(body, "4", "(0,1,1,1)");
}

#[test]
fn a_loop_that_updates_a_tensor_takes_steps_in_proportion() {
    let body = "%n = arith.constant 20000 : index
        %a = tensor.splat %one[%n] : tensor<?xi32>
        scf.for %i = %c0 to %n step %c1 iter_args(%t = %a) -> tensor<?xi32> {
          %late = arith.cmpi sgt, %i, %c4 : index
          %next = scf.if %late -> tensor<?xi32> {
            %tile = tensor.extract_slice %t[%i] [1] [1] : tensor<?xi32> to tensor<1xi32>
            %new = linalg.fill ins(%zero : i32) outs(%tile : tensor<1xi32>) -> tensor<1xi32>
            %all = tensor.insert_slice %new into %t[%i] [1] [1] : tensor<1xi32> into tensor<?xi32>
            scf.yield %all : tensor<?xi32>
          } else {
            scf.yield %t : tensor<?xi32>
          }
          scf.yield %next : tensor<?xi32>
        }";
    printed(&main_with(body), Options { max_steps: 20 * 20000, ..Options::default() }).unwrap();
}

#[test]
fn scalable_vectors_have_their_size_at_run_time() {
    prints(
        "%step = vector.step : vector<[2]xindex>
        vector.print %step : vector<[2]xindex>
        %three = arith.constant 3 : index
        %mask = vector.create_mask %three : vector<[2]xi1>
        %sum = vector.mask %mask { vector.reduction <add>, %step : vector<[2]xindex> into index } : vector<[2]xi1> -> index
        vector.print %sum : index
        %both = vector.interleave %step, %step : vector<[2]xindex> -> vector<[4]xindex>
        %half = vector.scalable.extract %both[2] : vector<[2]xindex> from vector<[4]xindex>
        vector.print %half : vector<[2]xindex>",
        &["( 0, 1, 2, 3 )", "3", "( 2, 2, 3, 3 )"],
    );
}

#[test]
fn scans_and_bitcasts() {
    prints(
        "%v = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi8>
        %start = arith.constant dense<[10, 20]> : vector<2xi8>
        %s:2 = vector.scan <add>, %v, %start {inclusive = false, reduction_dim = 1} : vector<2x3xi8>, vector<2xi8>
        vector.print %s#0 : vector<2x3xi8>
        %wide = vector.bitcast %start : vector<2xi8> to vector<1xi16>
        vector.print %wide : vector<1xi16>
        %nibbles = vector.bitcast %start : vector<2xi8> to vector<4xi4>
        vector.print %nibbles : vector<4xi4>",
        &["( ( 10, 11, 13 ), ( 20, 24, 29 ) )", "( 5130 )", "( -6, 0, 4, 1 )"],
    );
}

#[test]
fn bytes_are_viewed_as_wider_elements() {
    prints(
        "%bytes = memref.alloca() : memref<8xi8>
        %words = memref.view %bytes[%c4][] : memref<8xi8> to memref<1xi32>
        %x = arith.constant 513 : i32
        memref.store %x, %words[%c0] : memref<1xi32>
        %v = vector.load %bytes[%c4] : memref<8xi8>, vector<4xi8>
        vector.print %v : vector<4xi8>",
        &["( 1, 2, 0, 0 )"],
    );
}
