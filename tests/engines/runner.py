"""A runner for the worker's own tests."""

import itertools
import os
import time

from dragoman_messages.errors import DragomanError


class Runner:
    def __init__(self, greeting, notify):
        notify(greeting)
        self.steps = 0

    def double(self, number):
        print("native libraries print like this")
        return 2 * number

    def count(self):
        for self.steps in itertools.count(1):
            time.sleep(0.001)
            yield self.steps

    def steps_taken(self):
        return self.steps

    def crash(self):
        os._exit(9)

    def hang(self):
        time.sleep(1000)

    def spin(self):
        while True:
            pass

    def poll(self):
        while True:
            time.sleep(0.001)
            yield None

    def work(self, seconds, steps):
        for _ in range(steps):
            end = time.process_time() + seconds
            while time.process_time() < end:
                pass
            yield []

    def exhaust(self):
        raise RuntimeError("std::bad_alloc")

    def fail(self):
        raise ValueError("two\nlines")

    def fail_oddly(self):
        raise OddError(cause="it cannot be unpickled")


class OddError(DragomanError):
    def __init__(self, *, cause):
        super().__init__("engines.failed", cause=cause)
