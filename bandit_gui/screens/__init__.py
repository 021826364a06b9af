"""The four screens. Each has a model, and widgets that subscribe to it."""
