import random

import pytest

from abstract.redaction import find_secrets, redact

BLOB = "q7Zr" + "Lm2Xv9Kd4Tb8Nw3Hy6Pc5Gf1Js0Ae7Uo"
ISSUED = [
    *(prefix + BLOB for prefix in ("sk-" + "ant-api03-", "sk-", "sk_" + "live_", "ghp" + "_", "github_" + "pat_")),
    *(prefix + BLOB for prefix in ("glpat" + "-", "xox" + "b-", "npm" + "_", "hf" + "_", "AI" + "za", "ya29" + ".")),
    "AK" + "IA" + "Q7ZRLM2XV9KD4TB8",
    "ey" + "JhbGciOiJIUzI1NiJ9.ey" + "JzdWIiOiIxIn0." + BLOB,
    "-----BEGIN RSA " + f"PRIVATE KEY-----\n{BLOB}\n-----END RSA " + "PRIVATE KEY-----",
]
SETTINGS = [
    "password: {}",
    "DB_PASSWORD={} make",
    "PGPASSWORD='{}' psql",
    "export DB_PASS={}",
    '{{"password": "{}"}}',
    '{{\\"api_key\\": \\"{}\\"}}',
    "client_secret = {}",
    "SECRET_KEY_BASE={}",
    "x-api-key: {}",
    "**Token:** `{}`",
    "postgres://app:{}@db:5432/shop",
    "https://example.com/v1?token={}&page=2",
    "Server=db;Pwd={};Port=1",
    "curl -s -u admin:{} https://example.com",
    "mysql -u root -p{} shop",
    "sshpass -p {} ssh box",
    "redis-cli -h cache -a {} ping",
    "docker login -u me -p {}",
    "deploy --password {} --force",
    "Authorization: Bearer {}",
    "Authorization: Basic {}",
    "Cookie: session={}",
    "my password is {}",
    "<password>{}</password>",
    "İİİ password={}",
]
CODE = [
    "apiKey: process.env.X",
    "apiKey: process.env.OPENAI_KEY_2",
    'token = os.environ["TOKEN"]',
    "token := os.Getenv(name)",
    "password = get_password()",
    "password = entered",
    "def login(password: str, token: Optional[str] = None):",
    "password=$DB_PASSWORD",
    "TOKEN=${{ secrets.TOKEN }}",
    'curl -H "Authorization: Bearer $TOKEN"',
    "Authorization: Bearer <token>",
    "API_KEY=your-key-here",
    "Token: cfg.Token,",
    "if token == other:",
    "max_tokens: 4096",
    "Unexpected token: else",
    "--- PASS: TestLogin2 (0.00s)",
    "docker run -v $PWD:/src image",
    "a two-pass design",
    "git@example.com:shop/app.git http://localhost:3000/@me",
    "task-0123456789abcdefghijklmn risk-assessment-for-2030-and-after",
    "commit 3f2a9c1d8e7b6a5f4e3d2c1b0a9f8e7d6c5b4a39",
]


@pytest.mark.parametrize("secret", ISSUED, ids=range(len(ISSUED)))
@pytest.mark.parametrize("place", ["{}", "use {} now", '"a\\n{}"'])
def test_an_issued_secret_is_masked_wherever_it_stands(secret, place):
    assert redact(place.format(secret)).replace("\n", "") == place.format("[redacted]")
    assert [found.certain for found in find_secrets(place.format(secret))] == [True]


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("value", ["hunter" + "2x9", BLOB])
def test_a_value_is_masked_by_what_it_is_called(setting, value):
    assert redact(setting.format(value)) == setting.format("[redacted]")


@pytest.mark.parametrize("value", ["correcthorse", '"two words"', '"$up3r!x"', "a&b9;c", "123456"])
def test_a_password_of_any_shape_is_masked_whole(value):
    assert redact(f"PASSWORD={value} next").replace('"', "") == "PASSWORD=[redacted] next"


@pytest.mark.parametrize("setting", ["https://{}@example.com/a.git", "deploy --token {}", "MAPS_KEY={}", "a?sig={}"])
def test_a_long_opaque_value_needs_only_a_hint(setting):
    assert redact(setting.format(BLOB)) == setting.format("[redacted]")


@pytest.mark.parametrize("code", CODE)
def test_what_only_names_a_secret_survives(code):
    assert redact(code) == code


def test_in_any_mixture_secrets_go_and_lines_stay():
    chance = random.Random(1)
    pieces = [*ISSUED, *(setting.format(BLOB) for setting in SETTINGS), *CODE, "é→", ""]
    for _ in range(300):
        text = "\n".join(chance.choices(pieces, k=6))

        masked = redact(text)

        assert (BLOB in masked, masked.count("\n"), redact(masked)) == (False, text.count("\n"), masked)


@pytest.mark.parametrize("unit", ["token", "password=", "sk-", "://a", "eyJ", "curl ", "key=1", "-----BEGIN ", "mysql"])
def test_text_made_of_cues_is_got_through(unit):
    """At this length a quadratic pattern would hang the suite."""
    assert redact(unit * 20_000 + "\nend").endswith("\nend")
