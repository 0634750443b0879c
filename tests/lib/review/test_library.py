from abstract.review import engine
from abstract.skill import discovery
from support.repos import write
from support.reviews import make_skill


def _describe(folder, **descriptions):
    for name, description in descriptions.items():
        make_skill(folder, f"---\nname: {name}\ndescription: {description}\n---\n", name)


def _findings(components, **options):
    return [(f.rule, f.message, f.cure) for f in engine.review_all(components, **options)[1]]


def test_a_paraphrase_competes_and_a_neighbour_does_not(project):
    _describe(
        project,
        extractor="Extracts text and tables from PDF files. Use when working with PDF documents.",
        reader="Extract the text and tables of PDF documents. Use when the user has PDF files.",
        signer="Signs PDF files with a certificate. Use when a contract needs a signature.",
    )
    [(rule, message, _)] = _findings(discovery.under([project]))
    assert rule == "competing-descriptions"
    assert message.startswith("`reader` competes with `extractor`")


def test_one_template_filled_with_different_names_does_not_compete(project):
    template = "Automates {} tasks through the gateway server. Always search its catalogue first for current schemas."
    _describe(project, **{name: template.format(name) for name in ("memberspot", "memberstack", "here", "s3", "ec2")})
    assert _findings(discovery.under([project])) == []


def test_the_budget_names_just_enough_to_shorten(project):
    _describe(project, long="alpha " * 150, middling="beta " * 60, short="gamma")
    make_skill(project, f"---\ndescription: {'delta ' * 200}\ndisable-model-invocation: true\n---\n", "typed")
    components = discovery.under([project])

    assert _findings(components, listing_budget=1300) == []
    assert _findings(components, listing_budget=700) == [
        (
            "listing-budget",
            "loaded together, 3 descriptions take 1,235 characters of a listing that holds 700",
            "Shorten these to 150 characters: long (907).",
        )
    ]
    assert "not enough" in _findings(components, listing_budget=100)[0][2]


def test_a_personal_skill_shadows_the_projects(project, config):
    _describe(config / "skills", deploy="Ships to the home server.")
    _describe(project / ".claude/skills", deploy="Releases to production.")
    [finding] = engine.review_all(discovery.installed(project))[1]
    assert (finding.rule, finding.file) == ("shadowed-name", str(project / ".claude/skills/deploy/SKILL.md"))


def test_copies_that_never_load_together_are_left_alone(project):
    for plugin in ("one", "two"):
        write(project / plugin / ".claude-plugin/plugin.json", f'{{"name": "{plugin}"}}')
        _describe(project / plugin / "skills", deploy="Releases the service to production, after a canary.")
    _describe(project / "docs/de/skills", deploy="Releases the service to production, after a canary.")
    assert _findings(discovery.under([project])) == []


def test_twins_for_two_languages_do_not_compete(project):
    template = "Verifies that a {} agent application is configured and ready to deploy. Use after one was modified."
    _describe(project, py=template.format("Python"), ts=template.format("TypeScript"))
    assert _findings(discovery.under([project])) == []


def test_a_catalogue_overruns_the_budget_only_if_one_plugin_does(project):
    for plugin in ("one", "two"):
        write(project / plugin / ".claude-plugin/plugin.json", f'{{"name": "{plugin}"}}')
        _describe(project / plugin / "skills", deploy="alpha " * 100)

    def severity(**options):
        [finding] = engine.review_all(discovery.under([project]), **options)[1]
        return finding.severity

    assert severity(listing_budget=1000, is_installed=False) == "note"
    assert severity(listing_budget=500, is_installed=False) == severity(listing_budget=1000) == "warning"


def test_a_skill_does_not_compete_with_a_link_to_itself(project):
    _describe(project / "skills", status="Shows the experiment dashboard with results, active loops and progress.")
    (project / "mirror/lab-status").mkdir(parents=True)
    (project / "mirror/lab-status/SKILL.md").symlink_to(project / "skills/status/SKILL.md")
    assert _findings(discovery.under([project])) == []


def test_a_page_about_an_agent_is_not_one(project):
    write(project / "docs/agents/page.md", "---\ntitle: The planner\ndescription: About it\n---\n")
    write(project / "docs/de/agents/planner.md", "---\nname: planner\ndescription: Plant\n---\n")
    assert [component.name for component in discovery.under([project])] == ["planner"]


def test_two_that_point_to_each_other_do_not_compete(project):
    template = "Converts documents into plain text for analysis, search and summaries. For a folder, also use {}."
    _describe(project, **{"from-pdf": template.format("from-xlsx"), "from-xlsx": template.format("from-pdf")})
    assert _findings(discovery.under([project])) == []


def test_a_name_is_read_past_a_sharp_or_an_apostrophe(project):
    for number, name in enumerate(["'C#/.NET janitor'", "C# expert # a remark", "devil's advocate"]):
        write(project / f".claude/agents/{number}.md", f"---\nname: {name}\ndescription: x\n---\n")
    assert [found.name for found in discovery.under([project])] == ["C#/.NET janitor", "C# expert", "devil's advocate"]
