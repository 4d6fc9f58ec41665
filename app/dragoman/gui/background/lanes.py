"""TRANSITION: the old calls."""


class Reader:
    def __init__(self, background):
        self._background, self._askers = background, {}

    @property
    def is_idle(self):
        return self._background._queries.is_idle

    def ask(self, asker, topic, work, then):
        self._askers[topic] = asker
        self._background.query(asker, work).then(then, topic=topic)

    def forget(self, topic):
        self._background.forget_query(self._askers.get(topic), topic)
