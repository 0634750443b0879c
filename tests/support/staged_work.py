"""A staged worktask's plugin, ledger and audit log."""

import json

from support.repos import write

LEDGER = {
    "version": 2,
    "worktask_id": "wt-7",
    "run_index": 1,
    "tasks": {
        "DV0": {
            "status": "completed",
            "metadata": {"stage": "DV", "agent": "jamkit:cook", "embedded_commands": "jamkit:stir, jamkit:seal"},
        },
        "QA0": {"status": "pending", "metadata": {"stage": "QA", "agent": "jamkit:qa-engineer"}},
    },
}


def jamkit(root):
    write(root / ".claude-plugin/plugin.json", json.dumps({"name": "jamkit", "version": "1.0.0"}))
    marketplace = {"name": "jams", "owner": {"name": "Test"}, "plugins": [{"name": "jamkit", "source": "./"}]}
    write(root / ".claude-plugin/marketplace.json", json.dumps(marketplace))
    agents = [(name, f"agents/{name}.md") for name in ("cook", "qa-engineer", "technical-lead", "product-manager")]
    for name, path in [*agents, ("stir", "commands/stir.md"), ("seal", "skills/seal/SKILL.md")]:
        write(
            root / path, f"---\nname: {name}\ndescription: Makes jam. Use when asked.\nversion: 0.3.0\n---\n\nWork.\n"
        )
    for script in ("hooks/guard.sh", "skills/seal/scripts/lid.sh"):
        write(root / script, "#!/bin/sh\n\n# Says so.\n\necho ok\n")
    return root


def audit_log(project):
    rows = [{"actor": "jamkit:hook:guard"}, {"actor": "cook", "subject": "lid", "metadata": {"kind": "tool"}}]
    return write(project / ".context/logs/audit.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
