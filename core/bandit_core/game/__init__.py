"""One run with its players: the round, the ledger of pulls and regret, and saved games."""
