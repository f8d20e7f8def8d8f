"""Data sets, their values and formats, and the files and libraries that hold them."""
