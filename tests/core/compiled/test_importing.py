import subprocess
import sys

import pytest

# One thread has begun to import Numba, and has not yet put it in sys.modules, when another arrives.
SCRIPT = """
import sys, time
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module, machinery

create, pool, others = machinery.SourceFileLoader.create_module, ThreadPoolExecutor(), []

def slowly(loader, spec):
    if spec.name == "numba" and not others:
        others.append(pool.submit(import_module, "bandit_core.compiled." + sys.argv[2]))
        time.sleep(1)
    return create(loader, spec)

machinery.SourceFileLoader.create_module = slowly
import_module("bandit_core.compiled." + sys.argv[1])
others[0].result()
assert sys.modules["numba"].core
"""


@pytest.mark.slow
@pytest.mark.parametrize("modules", [("cache", "jobs"), ("jobs", "cache")])
def test_two_of_the_workers_threads_may_load_numba_at_once(modules):
    command = [sys.executable, "-c", SCRIPT, *modules]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
