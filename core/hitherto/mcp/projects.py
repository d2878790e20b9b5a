"""A space for each project, with the same name on every laptop."""

import re
import subprocess
from pathlib import Path

from hitherto.limits import MAX_LABEL, checked_space
from hitherto.store.settings import Settings

_UNPUBLISHED = "projects.unpublished"
# https://user:secret@host:port/owner/name.git, ssh://git@host/owner/name and git@host:owner/name.git
_REMOTE = re.compile(r"(?:\w[\w+]*://(?:[^/]*@)?[^/]+/|(?:[^/@]*@)?[\w.-]{2,}:(?!//))/*(?P<path>[^?#]+)")


def project_space(settings: Settings, folder: Path) -> str | None:
    """ "owner/name" from the repository's remote, else the folder's name. `None` outside any project."""
    if not folder.is_dir():
        return None
    shared_git_folder = _git(folder, "rev-parse", "--path-format=absolute", "--git-common-dir")
    root = Path(shared_git_folder).resolve() if shared_git_folder else folder.resolve()
    root = root.parent if root.name == ".git" else root
    if _is_no_project(root):
        # A home folder that is itself a repository does not make one project of all that is in it.
        shared_git_folder, root = "", folder.resolve()
    if _is_no_project(root):
        return None
    published = _published_name(folder) if shared_git_folder else None
    unpublished: list[str] = settings.local(_UNPUBLISHED, [])
    if published is None:
        if str(root) not in unpublished:
            settings.set_local(_UNPUBLISHED, [*unpublished, str(root)])
        return _space(root.name)
    key = f"project.{published}"
    if str(root) in unpublished:
        # It has got its first remote: what was saved before must stay in reach, on the other laptops too.
        if settings.shared(key) is None:
            settings.set_shared(key, _space(root.name))
        settings.set_local(_UNPUBLISHED, [each for each in unpublished if each != str(root)])
    return str(settings.shared(key, published))


def name_in_remote(url: str) -> str | None:
    """Without host, login or protocol, which differ between clones. `None` for a local path."""
    found = _REMOTE.match(url)
    path = found and found["path"].rstrip("/").removesuffix(".git").strip()
    return _space(path) if path else None


def _published_name(folder: Path) -> str | None:
    listed = _git(folder, "config", "--get-regexp", r"^remote\..*\.url$").splitlines()
    urls = {key: url for key, _, url in (each.partition(" ") for each in listed)}
    return name_in_remote(urls.get("remote.origin.url") or urls[min(urls)]) if urls else None


def _is_no_project(folder: Path) -> bool:
    """Otherwise clients start servers in the home folder, at the root or where they are installed."""
    is_editor = (folder / "resources/app").is_dir() and (folder / "resources.pak").is_file()
    return is_editor or folder == folder.parent or Path.home().resolve().is_relative_to(folder)


def _space(name: str) -> str:
    return checked_space(name[-MAX_LABEL:])


def _git(folder: Path, *arguments: str) -> str:
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=5,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.strip()
