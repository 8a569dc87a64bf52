// Scalable vectors, for SVE.

memref.global "private" @numbers : memref<21xf32> = dense<[
  1.5, -2.5, 3.5, 4.5, 5.5, 6.5, -7.5, 8.5, 9.5, 10.5, 11.5,
  1.25, 2.25, 3.25, -4.25, 5.25, 6.25, 7.25, 8.25, 9.25, 10.25]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %count = arith.constant 21 : index
  %vscale = vector.vscale
  %step = arith.muli %vscale, %c4 : index
  %numbers = memref.get_global @numbers : memref<21xf32>
  %copy = memref.alloca() : memref<21xf32>
  %ones = arith.constant dense<1.0> : vector<[4]xf32>
  %last = arith.constant dense<20> : vector<[4]xindex>
  scf.for %i = %c0 to %count step %step {
    %left = arith.subi %count, %i : index
    %mask = vector.create_mask %left : vector<[4]xi1>
    %x = vector.maskedload %numbers[%i], %mask, %ones : memref<21xf32>, vector<[4]xi1>, vector<[4]xf32> into vector<[4]xf32>
    %lanes = vector.step : vector<[4]xindex>
    %first = vector.broadcast %i : index to vector<[4]xindex>
    %at = arith.addi %first, %lanes : vector<[4]xindex>
    %mirrored = arith.subi %last, %at : vector<[4]xindex>
    %y = vector.gather %numbers[%c0][%mirrored], %mask, %ones : memref<21xf32>, vector<[4]xindex>, vector<[4]xi1>, vector<[4]xf32> into vector<[4]xf32>
    %rest = arith.remf %x, %y : vector<[4]xf32>
    %half = arith.truncf %rest : vector<[4]xf32> to vector<[4]xf16>
    %brain = arith.truncf %y : vector<[4]xf32> to vector<[4]xbf16>
    vector.print %mask : vector<[4]xi1>
    vector.print %half : vector<[4]xf16>
    vector.print %brain : vector<[4]xbf16>
    vector.scatter %copy[%c0][%mirrored], %mask, %x : memref<21xf32>, vector<[4]xindex>, vector<[4]xi1>, vector<[4]xf32>
    %sum = vector.reduction <add>, %x : vector<[4]xf32> into f32
    %product = vector.reduction <mul>, %x : vector<[4]xf32> into f32
    %least = vector.reduction <minimumf>, %y : vector<[4]xf32> into f32
    %fixed = vector.from_elements %sum, %product, %least, %sum : vector<4xf32>
    %woven = vector.interleave %x, %y : vector<[4]xf32> -> vector<[8]xf32>
    %marked = vector.scalable.insert %fixed, %woven[4] : vector<4xf32> into vector<[8]xf32>
    %even, %odd = vector.deinterleave %marked : vector<[8]xf32> -> vector<[4]xf32>
    %upper = vector.scalable.extract %marked[4] : vector<[4]xf32> from vector<[8]xf32>
    vector.print %even : vector<[4]xf32>
    vector.print %upper : vector<[4]xf32>
  }
  %all = vector.load %copy[%c0] : memref<21xf32>, vector<21xf32>
  vector.print %all : vector<21xf32>
  return
}
