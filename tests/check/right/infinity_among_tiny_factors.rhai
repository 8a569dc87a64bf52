// Lowering alone.
