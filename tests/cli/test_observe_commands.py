import json


def test_observe_reads_standard_input_and_honours_never_store(hitherto):
    hitherto("categories", "add", "Money", "Salary, savings and debts", "--never-store")
    message = "My salary is 50k. By the way I moved to Đà Nẵng last week, any tips?"
    printed = hitherto("observe", "--written-at", "15 May 2023", "--json", stdin=message).stdout
    refused, added = json.loads(printed)
    assert "Money" in refused["reason"]
    assert added["memory"]["text"] == "I moved to Đà Nẵng around 8 May 2023"
    listed = json.loads(hitherto("categories", "--json").stdout)
    assert [category["name"] for category in listed if category["never_store"]] == ["Money"]


def test_the_llm_is_off_and_its_prompt_can_be_changed(hitherto, memories):
    assert json.loads(hitherto("llm", "--json").stdout)["state"] == "off"
    assert "Give it in full" in hitherto("llm", "use", "ollama", "small", ok=False).stderr
    hitherto("llm", "prompt", "Only work.")
    assert memories.llm.prompt == "Only work."
