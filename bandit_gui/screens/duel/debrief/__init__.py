"""The account of a finished duel."""
