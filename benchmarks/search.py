"""Document search on XQuAD-de: retrieval, answers, refusals, and speed over a large index.

python -m benchmarks.search xquad.de.json [--only answers --model local --sample 40]

Weights and thresholds were fixed on the articles at even positions. The others are held out.
"""

import argparse
import asyncio
import json
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from orchestrator.harness import Harness, Model
from orchestrator.knowledge.answer import REFUSAL, RULES, Answer, answer
from orchestrator.knowledge.chunking import Characters, Sentences
from orchestrator.knowledge.index import Hit, Index, open_index
from orchestrator.models.load import load_model
from orchestrator.models.rules import RulesModel
from servers.common.text import normalise

T = TypeVar("T")


@dataclass(frozen=True, eq=False)  # a few questions are asked twice, and count twice
class Question:
    text: str
    file: str
    article: str
    start: int
    end: int
    held_out: bool

    def answered_in(self, hit: Hit) -> bool:
        """Whether the hit holds the marked span itself, and not just the same words."""
        earliest = max(0, self.end - len(hit.text))
        return hit.source == self.file and 0 <= self.article.find(hit.text, earliest) <= self.start


def load_questions(path: Path) -> list[Question]:
    questions = []
    for position, entry in enumerate(json.loads(path.read_text("utf-8"))["data"]):
        article = normalise("\n\n".join(part["context"] for part in entry["paragraphs"]))
        before = ""
        for part in entry["paragraphs"]:
            for item in part["qas"]:
                marked = item["answers"][0]
                start = len(normalise(before + part["context"][: marked["answer_start"]]))
                end = start + len(normalise(marked["text"]))
                file, held_out = f"{position:02}.txt", position % 2 == 1
                questions.append(Question(item["question"], file, article, start, end, held_out))
            before += part["context"] + "\n\n"
    return questions


def write_articles(questions: Iterable[Question], folder: Path) -> None:
    for file, article in {question.file: question.article for question in questions}.items():
        (folder / file).write_text(article, "utf-8")


def report(label: str, results: dict[Question, bool]) -> None:
    groups = {
        "all": list(results.values()),
        "tuning": [result for question, result in results.items() if not question.held_out],
        "held out": [result for question, result in results.items() if question.held_out],
    }
    shares = (f"{name} {sum(g) / len(g):6.1%} of {len(g)}" for name, g in groups.items() if g)
    print(f"{label:42}", *shares, sep="   ", flush=True)


def retrieval(questions: Sequence[Question], docs: Path) -> None:
    for name, chunking, embed in (
        ("baseline", Characters(), True),
        ("BM25 only", Sentences(), False),
        ("default", Sentences(), True),
    ):
        index = open_index(docs, chunking=chunking, embed=embed)
        found = {q: [q.answered_in(hit) for hit in index.search(q.text)] for q in questions}
        report(f"{name}, first hit", {q: any(hits[:1]) for q, hits in found.items()})
        report(f"{name}, in three hits", {q: any(hits) for q, hits in found.items()})


def answers(questions: Sequence[Question], docs: Path, model: Model, embed: bool) -> None:
    def ask(index: Index, question: Question) -> Answer:
        hits = index.search(question.text)
        if not index.may_answer(hits):
            return REFUSAL
        return asyncio.run(answer(question.text, hits, Harness(model)))

    def correct(question: Question, reply: Answer) -> bool:
        marked = " ".join(question.article[question.start : question.end].split())
        return marked in reply.text and any(map(question.answered_in, reply.sources.values()))

    index = open_index(docs, embed=embed)
    present = {question: ask(index, question) for question in questions}
    absent: dict[Question, Answer] = {}
    for file in sorted({question.file for question in questions}):
        hidden = (docs / file).rename(docs / f".{file}")
        index = open_index(docs, embed=embed)
        hidden.rename(docs / file)
        absent |= {
            question: ask(index, question) for question in questions if question.file == file
        }
    print(model.label, "with hybrid ranking" if embed else "with BM25 only")
    report("answered", {q: reply.found for q, reply in present.items()})
    report("answered correctly", {q: correct(q, reply) for q, reply in present.items()})
    report("refused without the article", {q: not reply.found for q, reply in absent.items()})


def speed(questions: Sequence[Question], docs: Path, size: int) -> None:
    """Time an index of `size` paragraphs, each of the articles' sentences up to a hit's size.

    The sentences repeat, so that they need not be embedded. Each is stored and ranked by itself.
    """
    sentences = [
        article[start:end]
        for article in sorted({question.article for question in questions})
        for paragraph in Sentences().paragraphs(article)
        for start, end in paragraph
        if article[end - 1] == "."
    ]
    draw = random.Random(0)

    def paragraph() -> str:
        text = draw.choice(sentences)
        while len(longer := f"{text} {draw.choice(sentences)}") <= Sentences().size:
            text = longer
        return text

    with tempfile.TemporaryDirectory() as name:
        large, cache = Path(name, "docs"), Path(name, "cache")
        large.mkdir()
        for number in range(size // 100):
            (large / f"{number}.txt").write_text(
                "\n\n".join(paragraph() for _ in range(100)), "utf-8"
            )
        small = open_index(docs, cache=cache)
        first, _ = timed(open_index, large, cache=cache)
        again, index = timed(open_index, large, cache=cache)
    print(f"{size} paragraphs: opened in {first:.1f} s, and from the cache in {again:.1f} s")
    for label, each in (("XQuAD", small), (f"{size} paragraphs", index)):
        start = time.process_time()
        millis = [1000 * timed(each.search, question.text)[0] for question in questions[::6]]
        cpu = 1000 * (time.process_time() - start) / len(millis)
        median, slow = statistics.median(millis), statistics.quantiles(millis, n=20)[-1]
        print(f"{label}: median {median:.0f} ms, 95th percentile {slow:.0f} ms, CPU {cpu:.0f} ms")


def timed(function: Callable[..., T], *arguments: object, **options: object) -> tuple[float, T]:
    start = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - start, result


def main() -> None:
    parts = ["retrieval", "answers", "speed"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("xquad", type=Path, help="the path of xquad.de.json")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--model", default="rules")
    parser.add_argument("--sample", type=int, help="answer only this many held-out questions")
    parser.add_argument("--paragraphs", type=int, default=50_000, help="of the large index")
    options = parser.parse_args()
    questions = load_questions(options.xquad)
    with tempfile.TemporaryDirectory() as name:
        docs = Path(name)
        write_articles(questions, docs)
        if "retrieval" in options.only:
            retrieval(questions, docs)
        if "answers" in options.only:
            held_out = [question for question in questions if question.held_out]
            asked = (
                random.Random(0).sample(held_out, options.sample) if options.sample else questions
            )
            if options.model == "rules":
                answers(asked, docs, RulesModel(RULES), embed=False)
                answers(asked, docs, RulesModel(RULES), embed=True)
            else:
                answers(asked, docs, load_model(options.model), embed=True)
        if "speed" in options.only:
            speed(questions, docs, options.paragraphs)


if __name__ == "__main__":
    main()
