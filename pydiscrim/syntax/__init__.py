"""From script text to syntax nodes: macro expansion, statement splitting and parsing."""
