from concurrent.futures import ThreadPoolExecutor

from hitherto.model import EVERYTHING
from tests.mcp.talking import over_stdio
from tests.window.driving import CTRL, Key, put


def facts(owner):
    return [f"{owner} keeps {number + 2} spare keys in locker {100 + number}" for number in range(20)]


def test_two_servers_and_the_window_write_at_once(memories, open_window):
    put(memories, "I live in Leeds")
    user = open_window()
    user.click("All")

    def talk(assistant, owner):
        for fact in facts(owner):
            assistant.save(fact)

    with (
        over_stdio("--client", "One") as one,
        over_stdio("--client", "Two") as two,
        ThreadPoolExecutor() as pool,
    ):
        talks = [pool.submit(talk, one, "My sister Ana"), pool.submit(talk, two, "My brother Ben")]
        for fact in facts("My uncle Carl"):
            user.press(Key.Key_N, CTRL)
            user.type(fact)
            user.press(Key.Key_Return)
        user.until(lambda: all(each.done() for each in talks), 120)
        for each in talks:
            each.result()

    written = {*facts("My sister Ana"), *facts("My brother Ben"), *facts("My uncle Carl"), "I live in Leeds"}
    assert {memory.text for memory in memories.find(EVERYTHING)} == written
    user.until(lambda: len(user.page.list.keys) == len(written))
