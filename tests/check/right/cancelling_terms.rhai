// Native code returns `%x`, even where `%y` is infinite.
