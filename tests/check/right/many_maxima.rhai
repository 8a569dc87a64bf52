// LLVM's vectorizer gets 21 maxima of six terms each in one loop.
payload.match_op("linalg.generic").tile([0, 0, 3], #{fuse: true});
