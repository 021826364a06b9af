"""Compiles a user's file with Numba. What it refuses runs interpreted, with the same results."""
