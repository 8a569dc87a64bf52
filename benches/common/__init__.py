"""What the races share. Each launcher puts `benches/` on the module path."""
