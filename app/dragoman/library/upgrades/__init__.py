"""What turns a library of one format into the next. None of it changes once it is released."""
