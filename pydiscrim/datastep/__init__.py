"""The DATA step, compiled to one Python function whose locals are the program data vector."""
