"""Fills a store without the judge, so that these tests do not depend on its verdicts."""

from datetime import timedelta

from hitherto import Statement, times


def tell(memories, text, days_ago=0, **fields):
    statement = Statement(text, times.now() - timedelta(days_ago), **fields)
    return memories.store_verbatim([statement])[0].memory


def change(memories, old, text, days_ago=0, **fields):
    new = tell(memories, text, days_ago, **fields)
    memories.link(old.id, new.id, "replaces")
    return new


def texts(found):
    return [getattr(each, "memory", each).text for each in found]


def send(source, target):
    target.log.receive(change for _, change in source.log.read())


def is_on_disk(home, word):
    return any(
        word.lower().encode() in file.read_bytes().lower() for file in home.rglob("*") if file.is_file()
    )
