"""The one process in which the window's batches, figures and fits run. It can be ended at any time.

`client` runs any importable function there, and `batch` runs experiments. This file imports
nothing, because the worker loads `process` and must not load Qt.
"""
