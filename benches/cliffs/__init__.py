"""The search for programs that `auto` slows down."""
