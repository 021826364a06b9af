"""Learn: one round of one player at a time, with the real numbers, and the lessons."""
