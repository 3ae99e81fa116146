"""Build assets/demo/demo.conllu from the inline-labelled assets/demo/source.txt.

A document is a header line, ``## ID DATE SOURCE GENRE``, then one paragraph per line, with
mentions written as ``[Mara Whitlock|PER]``. Needs spaCy and en_core_web_sm.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

DEMO = Path(__file__).resolve().parent.parent / "assets" / "demo"
HEADER = re.compile(r"## (\S+) (\d{4}-\d\d-\d\d) (\S+) (\S+)")
MENTION = re.compile(r"\[([^][|]+)\|(PER|ORG|LOC)\]")
PARTS = {"3": "dev", "5": "test", "0": "test"}  # the standard split, by the id's last digit
SENTENCE_END = re.compile(r'[.!?][")]* $')


def annotate(nlp: Language, paragraph: str) -> Doc:
    """Parse one labelled paragraph; fail if a mention does not fit tokens and sentences."""
    paragraph = " ".join(paragraph.split())
    text = MENTION.sub(r"\1", paragraph)
    if re.search(r"[][|]", text):
        raise ValueError(f"malformed label in: {paragraph}")
    doc = nlp.make_doc(text)
    for token in doc[1:]:
        # Left alone, the parser sometimes starts a sentence in the middle of one.
        if not SENTENCE_END.search(text[: token.idx]):
            token.is_sent_start = False
    spans = []
    for match in MENTION.finditer(paragraph):
        start = len(MENTION.sub(r"\1", paragraph[: match.start()]))
        span = doc.char_span(start, start + len(match[1]), label=match[2])
        if span is None:
            raise ValueError(f"{match[0]} misses token boundaries in: {text}")
        for token in span[1:]:
            token.is_sent_start = False
        spans.append(span)
    doc.set_ents(spans)
    doc = nlp(doc)
    for span in doc.ents:
        if any(token.is_sent_start for token in span[1:]):
            raise ValueError(f"{span.text!r} crosses a sentence boundary in: {text}")
    return doc


def conllu_lines(nlp: Language, header: str, paragraphs: list[str]) -> Iterator[str]:
    """Yield the CoNLL-U lines of one document."""
    match = HEADER.fullmatch(header)
    if match is None:
        raise ValueError(f"malformed header: {header}")
    for key, value in zip(("newdoc id", "date", "source", "genre"), match.groups(), strict=True):
        yield f"# {key} = {value}"
    yield f"# split = {PARTS.get(match[1][-1], 'train')}"
    sentences = (sent for paragraph in paragraphs for sent in annotate(nlp, paragraph).sents)
    for number, sent in enumerate(sentences, 1):
        yield f"# sent_id = {match[1]}-{number}"
        yield f"# text = {sent.text}"
        for index, token in enumerate(sent, 1):
            misc = f"NER={token.ent_iob_}-{token.ent_type_}" if token.ent_type_ else "NER=O"
            if not token.whitespace_ and token.i + 1 < len(token.doc):
                misc += "|SpaceAfter=No"
            feats = "|".join(sorted(token.morph, key=str.lower)) or "_"
            columns = [str(index), token.text, token.lemma_, token.pos_, "_", feats]
            yield "\t".join([*columns, "_", "_", "_", misc])
        yield ""


def main() -> None:
    """Rewrite demo.conllu."""
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    source = (DEMO / "source.txt").read_text(encoding="utf-8")
    lines: list[str] = []
    for block in re.split(r"\n(?=## )", source.strip()):
        header, *paragraphs = (line for line in block.splitlines() if line.strip())
        lines.extend(conllu_lines(nlp, header, paragraphs))
    (DEMO / "demo.conllu").write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
