// A division of another shape cannot be guarded by the mask.
print(payload.decompose_mask());
