"""The race on plain loop nests."""
