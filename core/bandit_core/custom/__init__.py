"""Policies that users write. docs/your-algorithm.md describes their files.

Loading a file only reads it. Its code runs in a host process (`child`), which can be ended.
"""

from bandit_core.custom.batch import HostedPlayer
from bandit_core.custom.comparison import check_policy, reference_for
from bandit_core.custom.errors import NotReady, PolicyFault
from bandit_core.custom.loading import load_policy, load_setup_with, write_template
from bandit_core.custom.player import ScriptPlayer, renew_players
from bandit_core.custom.policy import OwnPolicy
from bandit_core.custom.remote import RemoteAgent
from bandit_core.game.agent import agent_for
from bandit_core.game.player import algorithm_for
from bandit_core.lab.runner import batch_player

# How the engine plays a user's policy: in Learn, in a game and in a batch.
agent_for.register(OwnPolicy, RemoteAgent.new)
algorithm_for.register(OwnPolicy, ScriptPlayer)
batch_player.register(OwnPolicy, HostedPlayer)

__all__ = [
    "NotReady",
    "OwnPolicy",
    "PolicyFault",
    "check_policy",
    "load_policy",
    "load_setup_with",
    "reference_for",
    "renew_players",
    "write_template",
]
