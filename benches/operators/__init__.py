"""The race on single PyTorch operators. See ../models/README.md."""
