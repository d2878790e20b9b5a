import json
import re
import shutil
from functools import partial

from tests.sync.devices import ANOTHER, PASSPHRASE, decrypted


def test_two_laptops_from_set_up_to_reset(hitherto, laptop, folder):
    first, second = laptop(), laptop()
    one, two = (partial(hitherto, HITHERTO_HOME=each.memories.home) for each in (first, second))
    memory_id = first.write("I row", "My locker code is zebra-42")

    assert "Set $HITHERTO_PASSPHRASE" in one("sync", "init", folder, ok=False).stderr
    created = one("sync", "init", folder, HITHERTO_PASSPHRASE=PASSPHRASE).stdout
    code = re.search(r"Recovery code: (\S+)", created)[1]
    assert "does not open" in two("sync", "join", folder, stdin=ANOTHER, ok=False).stderr
    assert "Received 3 changes" in two("sync", "join", folder, stdin=PASSPHRASE + "\r\n").stdout

    one("erase", memory_id, "--yes")
    assert "zebra" not in decrypted(folder, first.keys())

    two("sync", "recover", folder, stdin=f"{code}\n{ANOTHER}\n")
    assert "sync passphrase" in one("sync", "now", ok=False).stderr
    one("sync", "passphrase", HITHERTO_PASSPHRASE=ANOTHER)
    status = json.loads(one("sync", "status", "--json").stdout)
    assert (status["state"], len(status["devices"])) == ("ok", 2)

    two("reset", "--yes")
    assert (second.texts(), second.sync.enabled) == ([], False)
    first.sync.exchange()
    assert first.texts() == ["I row"]


def test_a_reset_first_sends_again_what_the_folder_has_lost(hitherto, pair, folder):
    one, two = pair
    one.write("I row")
    one.sync.exchange()
    for path in folder.glob("*.hpack"):
        path.unlink()
    hitherto("reset", "--yes", HITHERTO_HOME=one.memories.home)
    two.sync.exchange()
    assert two.texts() == ["I row"]


def test_a_reset_warns_when_the_folder_is_gone(hitherto, pair, folder):
    shutil.rmtree(folder)
    declined = hitherto("reset", stdin="n\n", ok=False, HITHERTO_HOME=pair[0].memories.home)
    assert "will be lost" in declined.stderr


def test_a_wrong_folder_is_refused_before_any_secret_is_asked_for(hitherto, laptop, folder, tmp_path):
    def refusal(command, path):
        return hitherto("sync", command, path, stdin="", ok=False).stderr

    folder.mkdir(exist_ok=True)
    assert "There is no folder" in refusal("join", tmp_path / "typo")
    assert "no usable Hitherto key file" in refusal("recover", folder)
    assert "cannot be created" in refusal("init", tmp_path / "typo" / "sync")
    laptop().sync.init(folder, PASSPHRASE)
    assert "already holds" in refusal("init", folder)
