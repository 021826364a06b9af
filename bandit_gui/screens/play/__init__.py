"""Play: pull the machines, or let algorithms pull."""
