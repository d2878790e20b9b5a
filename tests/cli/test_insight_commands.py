import json

from tests.core.living import change, tell


def test_context_profile_and_patterns(memories, hitherto):
    change(memories, tell(memories, "My goal is to run 5 km", 90), "My goal is to run 10 km", 5)
    tell(memories, "I have a presentation tomorrow", 3)
    tell(memories, "I like \x1b[2J screens\nPinned:")

    assert "5 km -> 10 km" in hitherto("patterns").stdout
    assert "run 5 km -> My goal is to run 10 km" in hitherto("patterns", "changes").stdout
    assert "Just passed" in json.loads(hitherto("context", "--json").stdout)["text"]
    assert json.loads(hitherto("patterns", "check-ins", "--json").stdout) == []
    profile = hitherto("profile").stdout
    assert "10 km" in profile and "5 km" not in profile and "\x1b" not in profile
    assert "needs an LLM" in hitherto("profile", "prose", "--write", ok=False).stderr


def test_people(memories, hitherto):
    for text in ("My dog is called Biscuit", "I bought a lead for Bikkie"):
        tell(memories, text)
    hitherto("people", "merge", "Bikkie", "my dog")
    assert [(e["name"], e["count"]) for e in json.loads(hitherto("people", "--json").stdout)] == [
        ("Biscuit", 2)
    ]
    assert "You -[dog]-> Biscuit" in hitherto("people", "show", "bikkie").stdout


def test_tidy_and_retention(memories, hitherto):
    for text in ("I live in Leeds", "I moved to Lisbon"):
        tell(memories, text, 50, category="Other")
    assert "1 possible conflict" in hitherto("tidy").stdout

    refused = hitherto("retention", "add", "erase", 30, "--category", "other", ok=False)
    assert "Lisbon" in refused.stdout and not memories.retention.rules()
    hitherto("retention", "add", "erase", 30, "--category", "other", "--yes")
    assert "Erased 2 memories" in hitherto("retention", "apply", "--yes").stdout
    hitherto("retention", "remove", 1)
    assert not memories.retention.rules() and not memories.count()
