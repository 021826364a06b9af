"""Fill the kernel cache on every core, so that parallel tests do not each compile the same code."""

from bandit_core.lab.kernels import prepare_all

prepare_all()
