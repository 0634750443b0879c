import random
import string

import pytest

from abstract.redaction import find_secrets, knowing, redact, redact_all
from abstract.runs.records import Rating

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
    "the password is: {}",
    "api key:\n{}",
    "password: |\n  {}\nuser: me",
    "API_KEY_PROD={}",
    "DB_PASSWORD_1={}",
    "GITHUB_PAT={}",
    "encryptionKey: {}",
    "ENV API_KEY {}",
    "- name: DB_PASSWORD\n  value: {}",
    '{{"name": "DB_PASSWORD", "value": "{}"}}',
    '<add key="ApiKey" value="{}"/>',
    "define('DB_PASSWORD', '{}');",
    "ALTER ROLE app PASSWORD '{}';",
    "CREATE USER app IDENTIFIED BY '{}';",
    '"Authorization": "Basic {}"',
    "curl https://example.com \\\n  -u me:{}",
    "token=\x1b[1;32m{}\x1b[0m",
    "\x1b[33mpassword\x1b[0m: {}",
    "deploy --token {}",
    "app:{}@tcp(db:3306)/shop",
    "db:5432:shop:app:{}",
    'smtp.login("me", "{}")',
    'config.setPassword("{}")',
    "echo {} | docker login --password-stdin",
    "machine example.com login me password {}",
    "| password | {} |",
    "name,password\nann,{}",
    "log in as ann / {} please",
    'getConnection(url, "app", "{}")',
    "Passwort: {}",
    "パスワード：{}",
    "I changed the password on the staging box to {} yesterday",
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
    "the token broke in commit 3f2a9c1d8e7b6a5f4e3d2c1b0a9f8e7d6c5b4a39",
    "run 7c9e6679-7425-40de-944b-e07fc1f90ae7 failed",
    "/var/folders/zq/k3x9v1p52jq8d7w0m4t6b8r00000gn/T/build/out.log",
    "dist/assets/index-Bq3kX9aZp2Lm7Tw4.js",
    "sha256:" + "9b74c9897bac770f" * 4,
    "9b74c9897bac770f" * 4 + "  shop.tar.gz",
    "toolu_01" + BLOB[:22],
    "TestV2APIHandlerWith3Retries sha256WithRSAEncryption x86_64-unknown-linux-gnu",
    "npm i React@18 && see README.md#L12",
    "cannot read password: failed to open the terminal",
    'fields = ["password", "email"]',
    "PASSWORD_FILE=secrets.txt TOKEN_TTL=3600s",
    "the password must have 12 characters",
    "docker run -u 1000:1000 image",
    "echo ${TOKEN:0:30}",
    "pass the token to step-03",
    "at beginWork$1 (chunk.js:5:3), since myPR#1234",
    "date -u +%Y-%m-%dT%H:%M:%SZ; fetch -u https://example.com/a",
    "=Sheet1!B5 ?cursor=Ab12cd&limit=20 ($input: DeployPlanV2Input!)",
    "mkdir -p build2024 && ssh root@box01 -p 2222",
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


def test_a_password_in_an_address_may_hold_a_slash():
    assert redact("amqp://app:ab/cd+e@queue/jobs") == "amqp://app:[redacted]@queue/jobs"


@pytest.mark.parametrize(
    "alphabet", [string.ascii_letters + string.digits + signs for signs in ("", "+/", "-_")] + ["0123456789abcdef"]
)
def test_nearly_every_random_string_is_masked_with_no_hint(alphabet):
    chance = random.Random(2)
    values = ["".join(chance.choices(alphabet, k=chance.choice([32, 36, 48, 64]))) for _ in range(500)]

    assert sum(redact(f"try {value} now") == "try [redacted] now" for value in values) >= 485


def test_a_word_made_to_satisfy_password_rules_is_masked_with_no_hint():
    assert redact("log in as ann / " + "Wint3r" + "!sHere.") == "log in as ann / [redacted]."


@pytest.mark.parametrize("value", ["plum" + "tree", "plum" + "-tree-9"])
def test_a_value_is_masked_where_the_text_repeats_it(value):
    text = "error: {0} was refused\n$ deploy --password {0}"

    assert redact(text.format(value)) == text.format("[redacted]")


def test_what_one_field_of_a_record_gives_away_is_masked_in_all():
    def record(value):
        return {"rating": Rating("run", 2, (f"{value} was refused",), (), ""), "calls": [f"x --token {value}", None]}

    masked = redact_all(record("plum" + "tree9"))

    assert (masked, masked["rating"].rating) == (record("[redacted]"), 2)


def test_what_a_session_gives_away_is_masked_only_while_it_is_known():
    value = "plum" + "@tree9"
    with knowing(["psql postgres://app:" + value.replace("@", "%40") + "@db", "PASSWORD=orchard"]):
        within = redact(f"{value} failed in the orchard")

    assert (within, redact(value)) == ("[redacted] failed in the orchard", value)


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
    assert redact(unit * 10_000 + "\nend").endswith("\nend")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('call.addValue("{}", forHTTPHeaderField: "X-Api-Key")', "ab12" * 10),
        ("A new password was generated for admin@db: {}", "p;Q<x#Lm"),
        ("we set the root password to '{}' last week", "marigold"),
        ('Wallet.fromPhrase(\n    "{}")', " ".join(["apple", "river", "stone"] * 4)),
    ],
)
def test_a_value_is_masked_where_its_name_stands_apart(text, value):
    assert redact(text.format(value)) == text.format("[redacted]")


def test_a_bots_token_is_masked_inside_an_address():
    assert BLOB not in redact(f"wget https://chat.example/bot1234567890:AA{BLOB}/updates")
