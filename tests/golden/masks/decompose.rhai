// Each maskable op gets the mask, the others move out in order, and the passthru stays.
print(payload.decompose_mask());
