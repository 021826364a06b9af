"""The machines, what they pay, and how they drift."""
