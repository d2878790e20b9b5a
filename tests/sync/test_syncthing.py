"""Two real Syncthing instances that know only each other, on loopback."""

import os
import shutil
import socket
import subprocess
from contextlib import ExitStack
from xml.etree import ElementTree

import pytest

from hitherto_sync import SyncLoop, SyncState
from tests.sync.devices import ANOTHER, PASSPHRASE, bytes_under, decrypted, eventually

pytestmark = pytest.mark.skipif(not shutil.which("syncthing"), reason="Syncthing is not installed")

CONFIG = """<configuration version="36">
  <folder id="memories" path="{path}" rescanIntervalS="1" fsWatcherEnabled="false">
    <device id="{ids[0]}"/><device id="{ids[1]}"/><minDiskFree unit="%">0</minDiskFree>
  </folder>
  <device id="{ids[0]}"><address>tcp://127.0.0.1:{ports[0]}</address></device>
  <device id="{ids[1]}"><address>tcp://127.0.0.1:{ports[1]}</address></device>
  <gui enabled="false"/>
  <options>
    <listenAddress>tcp://127.0.0.1:{port}</listenAddress>
    <globalAnnounceEnabled>false</globalAnnounceEnabled>
    <localAnnounceEnabled>false</localAnnounceEnabled>
    <relaysEnabled>false</relaysEnabled>
    <natEnabled>false</natEnabled>
    <stunKeepaliveStartS>0</stunKeepaliveStartS>
    <autoUpgradeIntervalH>0</autoUpgradeIntervalH>
    <urAccepted>-1</urAccepted>
    <crashReportingEnabled>false</crashReportingEnabled>
    <startBrowser>false</startBrowser>
    <reconnectionIntervalS>5</reconnectionIntervalS>
    <minHomeDiskFree unit="%">0</minHomeDiskFree>
  </options>
</configuration>"""


def new_identity(home):
    command = ["syncthing", "generate", f"--home={home}", "--no-default-folder", "--skip-port-probing"]
    subprocess.run(command, check=True, capture_output=True)
    return ElementTree.parse(home / "config.xml").find("device").get("id")


@pytest.fixture
def shared_folders(tmp_path):
    homes, folders = ([tmp_path / f"{name}{number}" for number in (0, 1)] for name in ("syncthing", "shared"))
    ids = [new_identity(home) for home in homes]
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as two:
        ports = [one.getsockname()[1], two.getsockname()[1]]
    with ExitStack() as running:
        for home, folder, port in zip(homes, folders, ports, strict=True):
            (folder / ".stfolder").mkdir(parents=True)
            (home / "config.xml").write_text(CONFIG.format(path=folder, ids=ids, ports=ports, port=port))
            process = subprocess.Popen(
                ["syncthing", "serve", f"--home={home}", "--no-browser", "--no-restart", "--no-upgrade"],
                stdout=running.enter_context((home / "output.txt").open("w")),
                stderr=subprocess.STDOUT,
                env=os.environ | {"STMONITORED": "1"},  # One process, without a monitor around it.
            )
            running.enter_context(process)
            running.callback(process.terminate)
        yield folders


def test_writes_an_erase_and_a_new_passphrase_travel_by_syncthing(shared_folders, laptop):
    (here, there), one, two = shared_folders, laptop(), laptop()
    secret = one.write("I row", "My locker code is zebra-42")
    one.sync.init(here, PASSPHRASE)
    eventually(lambda: any(there.glob("*.hkey")), seconds=90)
    two.sync.join(there, PASSPHRASE)
    with SyncLoop(one.memories), SyncLoop(two.memories):
        two.write("I keep bees")
        eventually(lambda: len(one.texts()) == len(two.texts()) == 3)

        one.memories.erase(secret)
        eventually(lambda: len(two.texts()) == 2 and not two.sync.status().erase_incomplete)

        one.sync.change_passphrase(ANOTHER)
        eventually(lambda: two.sync.status().state is SyncState.NEEDS_PASSPHRASE)
        two.write("I play the oboe")
        two.sync.unlock(ANOTHER)
        eventually(lambda: one.texts() == two.texts() == ["I keep bees", "I play the oboe", "I row"])
    for each, folder in ((one, here), (two, there)):
        assert "zebra" not in decrypted(folder, each.keys())
        assert b"zebra" not in bytes_under(each.memories.home)
