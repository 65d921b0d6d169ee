"""What a module says of itself as a whole, and its verification."""
