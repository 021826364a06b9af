"""The duel under way."""
