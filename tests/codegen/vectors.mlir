// The vector ops that reach the code generator. The functions are not inlined, so that their
// operands are not constants.

memref.global "private" @numbers : memref<20xf32> = dense<[0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5, 9.5, 10.5, 11.5, 12.5, 13.5, 14.5, 15.5, 16.5, 17.5, 18.5, 19.5]>
memref.global "private" @keys : memref<16xi32> = dense<[3, -2, 0, 9, 4, 4, 1, 12, -5, 7, 2, 8, 6, 5, 11, 10]>

func.func private @under_masks(%bound: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c5 = arith.constant 5 : index
  %numbers = memref.get_global @numbers : memref<20xf32>
  %keys = memref.get_global @keys : memref<16xi32>
  %mask = vector.create_mask %bound : vector<16xi1>
  %wide = vector.create_mask %bound : vector<64xi1>
  %grid = vector.create_mask %bound, %c5 : vector<4x6xi1>
  vector.print %wide : vector<64xi1>
  vector.print %grid : vector<4x6xi1>
  %rest = arith.constant dense<-1.0> : vector<16xf32>
  %loaded = vector.maskedload %numbers[%c0], %mask, %rest : memref<20xf32>, vector<16xi1>, vector<16xf32> into vector<16xf32>
  vector.print %loaded : vector<16xf32>
  %at = vector.load %keys[%c0] : memref<16xi32>, vector<16xi32>
  %gathered = vector.gather %numbers[%c5][%at], %mask, %rest : memref<20xf32>, vector<16xi32>, vector<16xi1>, vector<16xf32> into vector<16xf32>
  vector.print %gathered : vector<16xf32>

  %scratch = memref.alloca() : memref<20xf32>
  memref.copy %numbers, %scratch : memref<20xf32> to memref<20xf32>
  %zeros = arith.constant dense<0> : vector<16xi32>
  %some = arith.cmpi sgt, %at, %zeros : vector<16xi32>
  vector.scatter %scratch[%c5][%at], %mask, %loaded : memref<20xf32>, vector<16xi32>, vector<16xi1>, vector<16xf32>
  vector.compressstore %scratch[%c5], %some, %gathered : memref<20xf32>, vector<16xi1>, vector<16xf32>
  vector.maskedstore %scratch[%c0], %some, %loaded : memref<20xf32>, vector<16xi1>, vector<16xf32>
  %expanded = vector.expandload %scratch[%c5], %some, %rest : memref<20xf32>, vector<16xi1>, vector<16xf32> into vector<16xf32>
  vector.print %expanded : vector<16xf32>
  %all = vector.load %scratch[%c0] : memref<20xf32>, vector<20xf32>
  vector.print %all : vector<20xf32>

  %flags = memref.alloca() : memref<16xi1>
  vector.store %some, %flags[%c0] : memref<16xi1>, vector<16xi1>
  %flag = memref.load %flags[%c5] : memref<16xi1>
  vector.print %flag : i1
  return
}

func.func private @lanes(%x: vector<4xi32>, %at: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c5 = arith.constant 5 : index
  %rows = vector.broadcast %x : vector<4xi32> to vector<3x4xi32>
  %column = vector.shape_cast %x : vector<4xi32> to vector<4x1xi32>
  %spread = vector.broadcast %column : vector<4x1xi32> to vector<2x4x2xi32>
  vector.print %spread : vector<2x4x2xi32>
  %lane = vector.extract %x[%at] : i32 from vector<4xi32>
  %pair = vector.from_elements %lane, %lane : vector<2xi32>
  %mixed = vector.shuffle %pair, %x [5, 0, 2, 3] : vector<2xi32>, vector<4xi32>
  %changed = vector.insert %mixed, %rows[%at] : vector<4xi32> into vector<3x4xi32>
  %twice = vector.insert %mixed, %changed[0] : vector<4xi32> into vector<3x4xi32>
  vector.print %twice : vector<3x4xi32>
  %row = vector.extract %twice[%at] : vector<4xi32> from vector<3x4xi32>
  %woven = vector.interleave %row, %x : vector<4xi32> -> vector<8xi32>
  %halves = vector.bitcast %woven : vector<8xi32> to vector<16xi16>
  %even, %odd = vector.deinterleave %halves : vector<16xi16> -> vector<8xi16>
  vector.print %even : vector<8xi16>
  vector.print %odd : vector<8xi16>
  %steps = vector.step : vector<3xindex>
  vector.print %steps : vector<3xindex>
  %sum = vector.reduction <add>, %x, %lane : vector<4xi32> into i32
  %least = vector.reduction <minui>, %x : vector<4xi32> into i32
  %product = vector.reduction <mul>, %x : vector<4xi32> into i32
  %results = vector.from_elements %sum, %least, %product : vector<3xi32>
  vector.print %results : vector<3xi32>

  // The second gather must use the indices as they were loaded, not as they now are.
  %numbers = memref.get_global @numbers : memref<20xf32>
  %keys = memref.get_global @keys : memref<16xi32>
  %on = arith.constant dense<true> : vector<16xi1>
  %rest = arith.constant dense<0.0> : vector<16xf32>
  %indices = vector.load %keys[%c0] : memref<16xi32>, vector<16xi32>
  %first = vector.gather %numbers[%c5][%indices], %on, %rest : memref<20xf32>, vector<16xi32>, vector<16xi1>, vector<16xf32> into vector<16xf32>
  memref.store %lane, %keys[%c0] : memref<16xi32>
  %second = vector.gather %numbers[%c5][%indices], %on, %rest : memref<20xf32>, vector<16xi32>, vector<16xi1>, vector<16xf32> into vector<16xf32>
  vector.print %first : vector<16xf32>
  vector.print %second : vector<16xf32>

  // Stores past the cache, aligned and not.
  %heap = memref.alloc() : memref<32xf32>
  %end = arith.addi %at, %at : index
  scf.for %i = %c0 to %end step %at {
    vector.store %first, %heap[%i] {nontemporal = true} : memref<32xf32>, vector<16xf32>
  }
  %stored = vector.load %heap[%c0] : memref<32xf32>, vector<16xf32>
  memref.dealloc %heap : memref<32xf32>
  %total = vector.reduction <add>, %stored : vector<16xf32> into f32
  %greatest = vector.reduction <maximumf>, %stored : vector<16xf32> into f32
  vector.print %total : f32
  vector.print %greatest : f32
  %cubes = vector.fma %first, %first, %stored : vector<16xf32>
  %short = arith.truncf %cubes : vector<16xf32> to vector<16xbf16>
  %rounded = vector.reduction <add>, %short : vector<16xbf16> into bf16
  vector.print %rounded : bf16
  return
}

// Each edge of a row of bytes and of halves, at an odd address and at the very end of the buffer.
func.func private @short_lanes() attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c17 = arith.constant 17 : index
  %bytes = memref.alloc() : memref<17xi8>
  %halves = memref.alloc() : memref<17xi16>
  %lanes = vector.step : vector<17xindex>
  %counted = arith.index_cast %lanes : vector<17xindex> to vector<17xi8>
  %zeros = arith.constant dense<0> : vector<17xi16>
  vector.store %counted, %bytes[%c0] : memref<17xi8>, vector<17xi8>
  vector.store %zeros, %halves[%c0] : memref<17xi16>, vector<17xi16>
  %rest = arith.constant dense<-7> : vector<16xi8>
  %none = arith.constant dense<0> : vector<16xi16>
  scf.for %n = %c0 to %c17 step %c1 {
    %start = arith.subi %c17, %n : index
    %mask = vector.create_mask %n : vector<16xi1>
    %x = vector.maskedload %bytes[%start], %mask, %rest : memref<17xi8>, vector<16xi1>, vector<16xi8> into vector<16xi8>
    %y = vector.maskedload %halves[%start], %mask, %none : memref<17xi16>, vector<16xi1>, vector<16xi16> into vector<16xi16>
    %wide = arith.extsi %x : vector<16xi8> to vector<16xi16>
    %sum = arith.addi %wide, %y : vector<16xi16>
    %narrow = arith.trunci %sum : vector<16xi16> to vector<16xi8>
    vector.print %sum : vector<16xi16>
    vector.maskedstore %bytes[%c1], %mask, %narrow : memref<17xi8>, vector<16xi1>, vector<16xi8>
    vector.maskedstore %halves[%start], %mask, %sum : memref<17xi16>, vector<16xi1>, vector<16xi16>
  }
  memref.dealloc %bytes : memref<17xi8>
  memref.dealloc %halves : memref<17xi16>
  return
}

// A table of bytes that takes three registers of NEON, read by permutes.
func.func private @looked_up(%first: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %table = memref.alloc() : memref<40xi8>
  %places = vector.step : vector<40xindex>
  %counted = arith.index_cast %places : vector<40xindex> to vector<40xi8>
  %squares = arith.muli %counted, %counted : vector<40xi8>
  vector.store %squares, %table[%c0] : memref<40xi8>, vector<40xi8>
  %lanes = vector.step : vector<20xindex>
  %firsts = vector.broadcast %first : index to vector<20xindex>
  %even = arith.addi %lanes, %lanes : vector<20xindex>
  %keys = arith.subi %firsts, %even : vector<20xindex>
  %mask = vector.constant_mask [19] : vector<20xi1>
  %rest = arith.constant dense<-7> : vector<20xi8>
  %found = vector.gather %table[%c0] [%keys], %mask, %rest : memref<40xi8>, vector<20xindex>, vector<20xi1>, vector<20xi8> into vector<20xi8>
  vector.print %found : vector<20xi8>
  memref.dealloc %table : memref<40xi8>
  return
}

func.func @main() {
  %last = arith.constant 39 : index
  call @looked_up(%last) : (index) -> ()
  call @short_lanes() : () -> ()
  %negative = arith.constant -3 : index
  %few = arith.constant 3 : index
  %huge = arith.constant 0x100000002 : index
  call @under_masks(%negative) : (index) -> ()
  call @under_masks(%few) : (index) -> ()
  call @under_masks(%huge) : (index) -> ()
  %x = arith.constant dense<[7, -70000, 11, 5]> : vector<4xi32>
  %y = arith.constant dense<[1, 2, 3, -4]> : vector<4xi32>
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  call @lanes(%x, %c2) : (vector<4xi32>, index) -> ()
  call @lanes(%y, %c1) : (vector<4xi32>, index) -> ()
  return
}
