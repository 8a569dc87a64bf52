// Nested masks are ANDed.
print(payload.decompose_mask());
