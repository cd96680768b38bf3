"""Keeping threads from waiting for each other, which beside other busy programs takes far longer than the work."""

import os
from contextlib import AbstractContextManager


def let_threads_sleep() -> None:
    """Make the idle threads of scikit-learn and torch sleep. Each library reads this when it is first imported.

    By default they spin until the next piece of work, and so hold a core that the thread they wait for may need.
    """
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")


def one_thread() -> AbstractContextManager[object]:
    """For work in many small steps, since numpy's threads always spin. It limits the libraries loaded so far."""
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1)
