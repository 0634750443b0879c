import os

from abstract import workers


def test_what_a_dead_worker_owed_is_done_by_its_parent():
    parent = os.getpid()

    def work(number):
        if number == 3 and os.getpid() != parent:
            os._exit(1)
        return number, os.getpid() == parent

    assert list(workers.mapped(work, range(6), 2)) == [(n, n in (3, 5)) for n in range(6)]
