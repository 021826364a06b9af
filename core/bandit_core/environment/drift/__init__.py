"""Drift: how a set-up states it, and how it moves the machines."""
