// The ops that only lanecraft has.

func.func @shares(%v: vector<8xf32>, %id: index) -> vector<8xf32> {
  %part = vector.extract_map %v[%id] : vector<8xf32> to vector<2xf32>
  %all = vector.insert_map %part, %v[%id] : vector<2xf32> into vector<8xf32>
  return %all : vector<8xf32>
}

func.func @dot(%acc: vector<2xi32>, %x: vector<8xi8>) -> vector<2xi32> {
  %sum = "machine.dot"(%acc, %x, %x) <{unsigned_lhs}> : (vector<2xi32>, vector<8xi8>, vector<8xi8>) -> vector<2xi32>
  return %sum : vector<2xi32>
}

func.func @lap() {
  "machine.lap"() <{section = 1 : i64}> : () -> ()
  return
}
