from support import ROOT
from support.reports import data_of, stock
from support.scripted_api import as_written, say


def test_the_command_writes_the_page_on_its_own_permissions(host, config):
    stock(config)

    turns = [as_written("report.py", {"<days>": "0"}), say("Done.")]
    session = host.session("/abstract:report --days 0", turns=turns, allow="Skill", plugins=[ROOT])

    ((text, failed),) = session.results
    assert not failed
    assert "Fix deploy first" in text
    skills = data_of(config / "abstract/reports/report.html")["skills"]
    assert {"deploy": 10, "spare": 0}.items() <= {skill["name"]: skill["runs"] for skill in skills}.items()
