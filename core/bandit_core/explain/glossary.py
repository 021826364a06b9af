"""The subject's words. The manual's glossary and the window's explanations both come from here."""

TERMS = {
    "Machine": "One slot machine: a distribution of rewards. Other texts say arm or action.",
    "Pull": "One play of one machine. The player sees that reward alone.",
    "Round": "One turn, in which each player pulls one machine.",
    "Mean": "What a machine pays per pull in the long run. The best machine has the highest.",
    "Q": "A player's estimate of a machine's mean, usually the average that it has paid them.",
    "N": "How often a player has pulled a machine. The higher N, the surer Q.",
    "Exploring": "Pulling a machine while another has a higher Q, or because the draw against ε "
    "said so. It may cost now, but the player learns.",
    "Exploiting": "Pulling the machine with the highest Q, on purpose.",
    "Winnings": "The sum of a player's rewards, luck included.",
    "Regret": "What a player's choices have cost: the best machine's mean less the pulled "
    "machine's, summed over the rounds. It never falls.",
    "Fixed regret": "Regret against the one best machine of the whole run, not each round's.",
    "Realised regret": "Regret with the reward in place of the pulled machine's mean. It can be "
    "negative.",
    "Accuracy": "In a duel, how well a player decided, going only by what they had seen and been "
    "told. 100 is the best pull every time, and 0 is no better than random.",
    "Luck": "What a player won beyond the means of the machines that they pulled.",
    "Best machine %": "The share of a player's pulls that went to a machine whose mean was highest "
    "then. Ties all count. It is also called best share.",
    "Drift": "A change in the machines' means.",
    "Policy": "A rule for choosing machines, with its parameters. Other texts say strategy.",
    "Player": "A person or an algorithm, with its own Q and N.",
    "Algorithm": "A player that follows a policy. In a duel it is an opponent.",
    "Run": "One game from round 1 to the last, which is the horizon. An experiment plays many.",
    "Seed": "The number that fixes all of a game's luck.",
    "Set-up": "Machines, drift, players, rounds, runs and a seed: one TOML file.",
    "Game": "One run of a set-up, with everything that the players did.",
}


def explained(*terms: str) -> str:
    """A line for each term, with its meaning."""
    return "\n".join(f"{term}: {TERMS[term]}" for term in terms)
