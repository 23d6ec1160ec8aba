import spacy

from spacy_morphner.names import Name, label_names


def test_a_name_takes_its_most_frequent_label_in_context():
    nlp = spacy.blank("tr")
    nlp.add_pipe("entity_ruler").add_patterns(
        [
            {"label": "PER", "pattern": "Işık Koç"},
            {"label": "ORG", "pattern": "Işık Koç Vakfı"},
            {"label": "LOC", "pattern": "Tuz Gölü"},
        ]
    )
    lines = [
        "Işık Koç geldi",
        "uzun " * 50 + "Işık Koç Vakfı",
        "Işık Koç Vakfı açıldı",
        "Son Haber",
    ]
    names = [Name(text, 3, 1.0) for text in ("ışık koç", "Son Haber", "Tuz Gölü")]
    assert [name.label for name in label_names(names, nlp, lines, "tr")] == ["ORG", None, "LOC"]
