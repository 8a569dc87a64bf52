import "./_expect" as expect;

fn function(arguments, body) {
    parse(`func.func @f(${arguments}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  ${body}
  return
}`)
}

/// `%a` from `first` and then `%b` from `second`, on 4 x 4 tensors. Slides the one named `last`.
fn pipeline(first, second, last) {
    let text = `%a = ${first}
  %b = ${second}`;
    text.replace("T", "tensor<4x4xf32>");
    let both = function("%x: tensor<4x4xf32>, %o: tensor<4x4xf32>, %m: memref<4x4xf32>, %v: tensor<4xf32>", text);
    both.named(last).slide(both.named(if last == "a" { "b" } else { "a" }))
}

fn counted(step, body) {
    function("%x: memref<?xindex>, %bins: memref<?xindex>, %n: index", `%r = scf.for %i = %c0 to %c9 step ${step} iter_args(%s = %c1) -> index {
    %key = memref.load %x[%i] : memref<?xindex>
    ${body}
    scf.yield %next : index
  }`).match_op("scf.for")
}

/// A search that goes on while `%v`, which `test` computes, is not zero.
fn search(test, step) {
    function("%x: memref<?xindex>, %n: index", `%r = scf.while (%i = %c0) : (index) -> index {
    ${test}
    %more = arith.cmpi ne, %v, %c0 : index
    scf.condition(%more) %i : index
  } do {
  ^bb0(%i: index):
    %next = arith.addi %i, ${step} : index
    scf.yield %next : index
  }`).match_op("scf.while")
}

let root = "linalg.sqrt ins(%x : T) outs(%o : T) -> T";
let again = "linalg.sqrt ins(%a : T) outs(%o : T) -> T";
expect::refusal(|| pipeline(root, again, "a"));
expect::refusal(|| pipeline("linalg.matmul ins(%x, %x : T, T) outs(%o : T) -> T", again, "b"));
expect::refusal(|| pipeline(root, again + "\n  %c = " + again, "b"));
expect::refusal(|| pipeline(root, "linalg.map ins(%a : T) outs(%o : T) (%e: f32, %old: f32) { vector.print %e : f32 linalg.yield %e : f32 }", "b"));
expect::refusal(|| pipeline(root, "linalg.reduce { arith.addf } ins(%a : T) outs(%v : tensor<4xf32>) dimensions = [1]", "b"));
expect::refusal(|| pipeline(root, "linalg.map outs(%o : T) (%old: f32) { %e = tensor.extract %a[%c0, %c1] : T linalg.yield %e : f32 }", "b"));

let count = `%old = memref.load %bins[%key] : memref<?xindex>
    %more = arith.addi %old, %c1 : index
    memref.store %more, %bins[%key] : memref<?xindex>
    %next = `;
let most = "%next = arith.maxsi %s, %key : index";
expect::refusal(|| counted("%c1", most).privatize(1));
expect::refusal(|| counted("%c1", most).privatize(2));
expect::refusal(|| counted("%c1", count + "memref.load %bins[%c0] : memref<?xindex>").privatize(2));

expect::refusal(|| counted("%c1", most).skip_ahead(1));
expect::refusal(|| counted("%c1", count + "arith.maxsi %s, %key : index").skip_ahead(4));
expect::refusal(|| counted("%c1", "%next = arith.divui %key, %s : index").skip_ahead(4));
expect::refusal(|| counted("%n", most).skip_ahead(4));
let load = "%v = memref.load %x[%i] : memref<?xindex>";
expect::refusal(|| search(load, "%n").skip_ahead(4));
expect::refusal(|| search("%v = arith.divui %n, %i : index", "%c1").skip_ahead(4));
expect::refusal(|| search("%k = memref.load %x[%i] : memref<?xindex>\n%v = memref.load %x[%k] : memref<?xindex>", "%c1").skip_ahead(4));
expect::refusal(|| search("%k = memref.load %x[%n] : memref<?xindex>\n%j = arith.addi %i, %k : index\n%v = memref.load %x[%j] : memref<?xindex>", "%c1").skip_ahead(4));

let copy = || function("%x: tensor<4xf32>", "%r = linalg.copy ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>").named("r");
expect::refusal(|| copy.call().skip_ahead(4));
expect::refusal(|| copy.call().unroll_reduction());
expect::refusal(|| copy.call().to_lookups());
expect::refusal(|| function("%x: tensor<1xf32>, %o: tensor<9xf32>", `%r = scf.for %i = %c0 to %c9 step %c1 iter_args(%t = %o) -> tensor<9xf32> {
    %next = tensor.insert_slice %x into %t[%i] [1] [1] : tensor<1xf32> into tensor<9xf32>
    scf.yield %next : tensor<9xf32>
  }`).named("next").to_lookups());
expect::refusal(|| function("%x: tensor<4xf32>, %o: tensor<f32>", `%r = linalg.reduce ins(%x : tensor<4xf32>) outs(%o : tensor<f32>) dimensions = [0]
    (%e: f32, %old: f32) { vector.print %e : f32 linalg.yield %e : f32 }`).named("r").unroll_reduction());

let last = function("%x: memref<8xf32>, %o: memref<f32>", `linalg.reduce ins(%x : memref<8xf32>) outs(%o : memref<f32>) dimensions = [0]
    (%new: f32, %old: f32) { linalg.yield %new : f32 }`);
expect::refusal(|| last.match_op("linalg.reduce").skip_ahead(4));
