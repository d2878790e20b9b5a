"""A sync service at its worst: each device has its own copy of the folder, and files travel badly."""

import random
from pathlib import Path

_CONFLICT_NAMES = (
    "{stem} (laptop's conflicted copy 2027-01-02){suffix}",
    "{stem}.sync-conflict-20270102-101500-ABCDEFG{suffix}",
    "{stem} 2{suffix}",
    "{stem}-DESKTOP{suffix}",
)


def files_in(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}


class Transport:
    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self._seen: dict[Path, dict[str, bytes]] = {}
        self._on_the_way: list[tuple[Path, str, bytes | None]] = []  # None deletes.

    def attach(self, copy: Path) -> None:
        copy.mkdir()
        self._on_the_way += [(copy, *file) for file in next(iter(self._seen.values()), {}).items()]
        self._seen[copy] = {}

    def upload(self, copy: Path) -> bool:
        """Notice what changed in one copy. True if anything did."""
        if not copy.is_dir():
            return False
        before, after = self._seen[copy], files_in(copy)
        changed = [name for name in sorted(before | after) if before.get(name) != after.get(name)]
        self._seen[copy] = after
        self._on_the_way += [
            (other, name, after.get(name)) for other in self._seen if other != copy for name in changed
        ]
        return bool(changed)

    def deliver_badly(self) -> None:
        """Some of what is on the way: out of order, twice, renamed, in part, as a placeholder, or never."""
        chance = self._chance
        chance.shuffle(self._on_the_way)
        count = chance.randint(len(self._on_the_way) // 2, len(self._on_the_way))
        now, self._on_the_way = self._on_the_way[:count], self._on_the_way[count:]
        for copy, name, data in now:
            fault = chance.randrange(40)
            if fault in (0, 1, 2) or not copy.is_dir():
                self._on_the_way.append((copy, name, data))
            if not copy.is_dir() or fault == 3:
                continue
            if data and fault == 1:
                data = data[: chance.randrange(len(data))]
            elif data and fault == 2:
                name, data = f".{name}.icloud", b"stub"
            elif data and fault == 4:
                name = chance.choice(_CONFLICT_NAMES).format(stem=Path(name).stem, suffix=Path(name).suffix)
            self._place(copy, name, data)

    def deliver_all(self) -> None:
        for arrival in self._on_the_way:
            self._place(*arrival)
        self._on_the_way.clear()

    def vandalise(self, copy: Path) -> None:
        """Damage that then spreads like any other change."""
        chance = self._chance
        files = sorted(copy.glob("[!.]*"))
        if not files:
            return
        victim = chance.choice(files)
        data = bytearray(victim.read_bytes())
        match chance.choice(["flip", "truncate", "delete", "duplicate", "empty"]):
            case "flip" if data:
                data[chance.randrange(min(len(data), chance.choice([60, 9999])))] ^= 1 << chance.randrange(8)
                victim.write_bytes(data)
            case "truncate":
                victim.write_bytes(data[: len(data) // 2])
            case "delete":
                victim.unlink()
            case "duplicate":
                victim.with_stem(f"{victim.stem} copy").write_bytes(data)
            case "empty":
                for file in files:
                    file.unlink()
        self.upload(copy)

    def reconcile(self) -> None:
        """In the end a sync service makes all copies alike, damage and all."""
        self.deliver_all()
        agreed = {
            name: data for files in self._seen.values() for name, data in files.items() if name[0] != "."
        }
        for copy, files in self._seen.items():
            for name in sorted(files | agreed):
                if files.get(name) != agreed.get(name):
                    self._place(copy, name, agreed.get(name))

    def _place(self, copy: Path, name: str, data: bytes | None) -> None:
        for gone in (name, f".{name}.icloud"):
            (copy / gone).unlink(missing_ok=True)
            self._seen[copy].pop(gone, None)
        if data is not None:
            (copy / name).write_bytes(data)
            self._seen[copy][name] = data
