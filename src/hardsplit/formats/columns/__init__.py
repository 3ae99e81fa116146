"""Column files: one token a line, and a blank line after each sentence."""
