"""Choosing a challenge and opponents."""
