// The ops that only lanecraft has.

func.func @shares(%v: vector<8xf32>, %id: index) -> vector<8xf32> {
  %part = vector.extract_map %v[%id] : vector<8xf32> to vector<2xf32>
  %all = vector.insert_map %part, %v[%id] : vector<2xf32> into vector<8xf32>
  return %all : vector<8xf32>
}
