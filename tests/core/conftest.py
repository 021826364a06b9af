from hypothesis import settings

# `make soak` runs the engine's properties with --hypothesis-profile long.
settings.register_profile("long", settings.get_profile("quick"), max_examples=400)
