"""The Duel screen: a lobby, the match, its debrief, and a class's results."""
