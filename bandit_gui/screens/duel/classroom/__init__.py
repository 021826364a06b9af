"""Setting a challenge for a class, handing in, and the results."""
