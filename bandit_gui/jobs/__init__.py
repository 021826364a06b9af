"""The one process in which the window's batches, figures and fits run. It can be ended at any time.

`client` runs any importable function there, and `batch` runs experiments.
"""
