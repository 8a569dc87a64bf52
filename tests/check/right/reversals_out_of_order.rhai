// A block uses a reversal that a later one defines.
