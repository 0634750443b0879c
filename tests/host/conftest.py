import re
import shutil

import pytest


@pytest.fixture
def draft_path():
    """From a request, the place where a skill has the model write a plan. It is outside the test's own folder."""
    folders = set()

    def find(request):
        folders.add(folder := re.search(r"/tmp/abstract-[0-9a-f-]{36}", request.text)[0])
        return f"{folder}/draft.plan.md"

    yield find
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)
