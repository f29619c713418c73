import re

import pytest
from support import ROOT, STACKS


@pytest.mark.parametrize("page", ["python.md", "baking.md"])
def test_the_examples_run(page, tmp_path, monkeypatch):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)
    (tmp_path / "stacks").symlink_to(STACKS)
    monkeypatch.chdir(tmp_path)
    assert blocks
    exec("\n".join(blocks), {"__name__": "__main__"})
