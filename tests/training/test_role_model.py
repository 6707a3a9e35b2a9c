import json
from hashlib import sha256

import pytest

from topkcrawl.extraction.content.table import build_table
from topkcrawl.extraction.models.trained import load_role_model
from topkcrawl.items import Source
from topkcrawl.training.corpus import CorpusError, read_corpus
from topkcrawl.training.roles import trainer
from topkcrawl.training.roles.labels import read_role_labels
from topkcrawl.training.roles.samples import find_list

NAMES = ["Arden Pour", "Corrin Flex", "Brisa Glassline", "Dunmore Classic"]
ITEM = "<h2>{0}. {1}</h2><p>It boils fast.</p><h4>Zings</h4><ul><li>Lid {0}<li>Spout {0}</ul>"
PAGE = "<title>The 4 best kettles</title>" + "".join(
    ITEM.format(n, name) for n, name in enumerate(NAMES, 1)
)


def test_a_sites_own_word_for_pros_is_learned_from_labels(tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "MADE_UP_PAGES", 40)
    monkeypatch.setattr(trainer, "in_parallel", lambda own, calls: [own(*call) for call in calls])
    (tmp_path / "pages").mkdir()
    facts = [
        {"rank": n, "pros": [sha256(f"Lid {n}".encode()).hexdigest()[:8]]} for n in range(1, 5)
    ]
    with (tmp_path / "labels.jsonl").open("w") as lists, (tmp_path / "roles").open("w") as roles:
        for page in "abcdef":
            (tmp_path / "pages" / f"{page}.html").write_text(PAGE)
            print(json.dumps({"id": page, "kind": "topk", "items": NAMES}), file=lists)
            print(json.dumps({"id": page, "facts": facts}), file=roles)
    [model] = trainer.train_roles(read_corpus(tmp_path), tmp_path / "roles", 0)
    model.save(tmp_path)
    found = find_list(Source("https://example.com/", PAGE), NAMES)

    def roles_by(folder):
        return [column.role for column in build_table(*found, load_role_model(folder))[0]]

    assert "pros" in roles_by(tmp_path)
    assert "pros" not in roles_by(None)


def test_a_bad_label_is_named_by_its_line(tmp_path):
    (tmp_path / "roles").write_text('\n{"id": "a"}\n')
    with pytest.raises(CorpusError, match="line 2"):
        read_role_labels(tmp_path / "roles")
