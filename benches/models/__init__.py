"""The race on whole models. See README.md."""
