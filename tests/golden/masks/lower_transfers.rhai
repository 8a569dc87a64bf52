// The mask moves onto each transfer, and is ANDed with one that it had.
payload.lower_mask();
