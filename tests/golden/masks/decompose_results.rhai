// An op may have several results, and a value may be yielded twice.
print(payload.decompose_mask());
