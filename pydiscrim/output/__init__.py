"""What a procedure shows, and the destinations that show it."""
