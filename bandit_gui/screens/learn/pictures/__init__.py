"""Pictures of a decision, with a column for each machine."""

from bandit_gui.screens.learn.pictures.picture import DecisionPicture

__all__ = ["DecisionPicture"]
