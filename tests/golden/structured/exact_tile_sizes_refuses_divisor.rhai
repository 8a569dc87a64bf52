// payload: uneven_maps.mlir
payload.match_op("linalg.generic").multitile_sizes(0, 5, 5);
