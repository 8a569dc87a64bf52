func.func @f(%a: vector<4xf32>) -> vector<4xf32> {
 %x = vector.shuffle %a, %a [3,2,1,0] : vector<4xf32>, vector<4xf32>
 cf.br ^b
^c:
 %u = vector.shuffle %r, %r [3,2,1,0] : vector<4xf32>, vector<4xf32>
 cf.br ^d
^b:
 %r = vector.shuffle %x, %x [3,2,1,0] : vector<4xf32>, vector<4xf32>
 cf.br ^c
^d:
 %v = vector.shuffle %u, %u [3,2,1,0] : vector<4xf32>, vector<4xf32>
 return %v : vector<4xf32>
}
