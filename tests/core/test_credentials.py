import pytest

from hitherto.write.credentials import find_credential

# Assembled here, so that secret scanners do not take this file for a leak.
RANDOM = "q7Lm2Xv9Rt4Bz8Kd" + "1Wn5Hs3Jc6Pf0GyAe7Uo"
SEED = "orbit velvet canyon timber puzzle oyster meadow rifle napkin glow saddle cactus"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (f"Use ghp_{RANDOM} for the repo", "an API token"),
        (f"OPENAI_API_KEY=sk-proj-{RANDOM}", "an API token"),
        (f"sk-\u200bant-{RANDOM}", "an API token"),
        ("AKIA" + "J4K7Q2M9X5T8B3ZD is ours", "an API token"),
        ("My Datadog API key is 9f86d081884c7d659a2feaa0c55ad015", "an API token"),
        ("The token for the staging cluster is 123e4567-e89b-12d3-a456-426614174000", "an API token"),
        (f"curl -H 'Authorization: Bearer {RANDOM[:20]}'", "an API token"),
        (f"Here you go: {RANDOM}", "an API token"),
        ("-----BEGIN OPENSSH " + "PRIVATE KEY-----\nabc", "a private key"),
        ("My password is hunter2", "a password"),
        ("my wifi password is sunflower", "a password"),
        ("The password for the NAS at home is now Tr0ub4dor&3.", "a password"),
        ("My passphrase is correct horse battery staple", "a password"),
        ("My password is $unshine99", "a password"),
        ("I changed my password to Winter2026!", "a password"),
        ('{"db_password": "swordfish"}', "a password"),
        ("Server=db;User Id=sa;Password=letmein;", "a password"),
        ("Blue#Heron7 is my bank password", "a password"),
        ("The router login is admin / s3cretpw", "a password"),
        ("Prod is postgres://app:s3cr3t@db.example.com/app", "a connection string with a password"),
        ("My card is 4111 1111 1111 1111 123", "a card number"),
        ("378282246310005", "a card number"),
        ("My debit card PIN is 4821", "a PIN or security code"),
        (f"My seed phrase is {SEED}", "a seed phrase"),
        (SEED, "a seed phrase"),
    ],
)
def test_secrets_are_named(text, kind):
    assert find_credential(text) == kind


@pytest.mark.parametrize(
    "text",
    [
        "My locker code is zebra-42",
        "My password manager is Bitwarden",
        "I moved my passwords to 1Password",
        "My password is stored in 1Password",
        "The password is at least 16 characters long",
        "The wifi password is on the fridge",
        "Our password policy is 12 characters",
        "The API key is in the OPENAI_API_KEY variable",
        "Set password=${DB_PASSWORD} and token=<your token>",
        "The token limit is 128000",
        "Our access token is valid for 3600 seconds",
        "The fix is commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "The tenant is 123e4567-e89b-12d3-a456-426614174000",
        f"The plan is at https://docs.example.com/document/d/{RANDOM}/edit",
        f"The spreadsheet id is {RANDOM}",
        "The database is postgres://app@db.example.com:5432/app",
        "I use sk-learn and AbstractSingletonProxyFactoryBean2024V11",
        "The primary key is customer_id_v2",
        "My phone number is +44 7700 900123",
        "My order number is 4111111111111111",
        "My seed phrase is kept with the deeds and the will inside our bank vault",
        "My secret is patience",
        "I need to pass my driving test",
    ],
)
def test_ordinary_facts_pass(text):
    assert find_credential(text) is None


@pytest.mark.parametrize("unit", ["password ", "a", "1234 ", "://a:", "eyJ", "token for a ", "seed phrase "])
def test_a_secret_is_found_after_much_that_nearly_is_one(unit):
    assert find_credential(unit * 5000 + "\nMy card is 4111 1111 1111 1111")
