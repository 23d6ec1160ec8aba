import csv
import json
import math

import pytest

from spacy_morphner.names import Name, format_names, rank_names
from spacy_morphner.tokenizer import blank


def test_json_stays_valid_where_a_score_is_infinite():
    text = format_names([Name("van gölü", 3, math.inf)], "json")
    records = json.loads(text, parse_constant=pytest.fail)
    assert records == [{"text": "van gölü", "count": 3, "score": None}]


def test_csv_keeps_text_as_text():
    text = format_names([Name('=A1, "B"', 3, -1.5, label="@X")], "csv")
    assert list(csv.reader(text.splitlines())) == [
        ["text", "count", "score", "label"],
        ['\'=A1, "B"', "3", "-1.5", "'@X"],
    ]


def test_an_entity_ruler_finds_every_form_from_the_patterns():
    text = "dün Van Gölü, sonra Van Gölü'ne, yine Van Gölü’nde"
    patterns = format_names(rank_names(text, "tr"), "patterns").splitlines()
    nlp = blank("tr")
    nlp.add_pipe("entity_ruler").add_patterns(list(map(json.loads, patterns)))
    assert [(ent.label_, ent.id_) for ent in nlp(text).ents] == [("NAME", "Van Gölü")] * 3
