import os

from abstract import workers


def test_what_a_dead_worker_owed_is_done_by_its_parent():
    parent = os.getpid()

    def work(number):
        if number == 3 and os.getpid() != parent:
            os._exit(1)
        return number, os.getpid() == parent

    numbers, by_parent = zip(*workers.mapped(work, range(6), 2))

    assert (numbers, by_parent[3:]) == (tuple(range(6)), (True,) * 3)


def test_the_work_is_done_in_other_processes():
    assert os.getpid() not in set(workers.mapped(lambda _: os.getpid(), range(6), 2))
