// The output starts one element after the input, so each sum needs the one before it. The test
// stands outside the tile loop.
payload.match_op("linalg.generic").tile([4]).op.masked_vectorize([4]);
payload.canonicalize();
payload.cse();
