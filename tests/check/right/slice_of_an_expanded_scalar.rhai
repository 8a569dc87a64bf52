payload.apply_patterns(["tensor.bubble_up_extract_slice"]);
