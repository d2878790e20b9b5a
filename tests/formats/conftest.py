from contextlib import ExitStack

import pytest

from hitherto import Memories


@pytest.fixture
def new_store(tmp_path_factory):
    with ExitStack() as stack:
        yield lambda: stack.enter_context(Memories.open(tmp_path_factory.mktemp("store")))
