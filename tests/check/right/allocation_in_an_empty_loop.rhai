payload.match_op("tensor.empty").allocate();
