"""The parts of `benchmarks.documents` that need the chat model.

Retrieval and the prompts were tuned on half of the questions, chosen by the hash of their ids.
"""

import hashlib
import itertools
import statistics
import sys
from dataclasses import dataclass

from rouge_score.rouge_scorer import RougeScorer

from benchmarks.common import fresh_core, read_lines, sample, timed
from benchmarks.documents_reading import call, share, squeezed
from deskhand import paths
from deskhand.assistant.assistant import Assistant
from deskhand.events import Frontend
from deskhand.runtime.exchange import data_of
from deskhand.sdk.prose.sentences import tokens_for
from tests.support.documents import prose_pdf

_SHORT_WORDS = 60
_SUMMARY_WORDS = 180


@dataclass
class Article:
    path: str
    pages: list[str]
    questions: list[dict]


def _articles(args, language):
    """As PDFs with a running header. Ten of CMRC's passages make one document."""
    items = read_lines(args.data / "qa" / {"en": "squad2.jsonl", "zh": "cmrc2018.jsonl"}[language])
    size = 10 if language == "zh" else 1
    for number, group in enumerate(items[at : at + size] for at in range(0, len(items), size)):
        paragraphs = [paragraph for item in group for paragraph in item["paragraphs"]]
        pages = ["\n\n".join(paragraphs[at : at + 2]) for at in range(0, len(paragraphs), 2)]
        path = paths.private_folder(paths.home() / "articles") / f"{language}{number}.pdf"
        questions = [question for item in group for question in item["questions"]]
        yield Article(prose_pdf(path, pages, "Encyclopedia, page {page}"), pages, questions)


def _cases(articles, answerable=True):
    return [
        (a, question) for a in articles for question in a.questions if question["answerable"] == answerable
    ]


def _ask(core, article, question):
    return data_of(
        call(core, "ask_documents", article.path, question=question["question"], paths=[article.path])
    )


def _ask_in_words(core, article, question):
    """The whole turn, routing included. A question that reaches another skill is not answered."""
    outcome = Assistant(core).ask(question["question"], [article.path], None, Frontend())
    asked = [made.data for made in outcome.calls if made.skill == "ask_documents" and made.status == "ok"]
    return asked[0] if asked else {"text": "", "answered": False, "citations": []}


def _holds(text, question):
    return any(squeezed(answer).lower() in squeezed(text).lower() for answer in question["answers"])


def _short_and_right(reply, question):
    return len(reply.split()) <= _SHORT_WORDS and _holds(reply, question)


def _by_half(cases, outcomes):
    odd = (hashlib.md5(question["id"].encode()).digest()[0] % 2 for _, question in cases)
    held_out = list(itertools.compress(outcomes, odd))
    return f"{share(outcomes)}; held out {share(held_out) if held_out else 'none'}"


def _write(core, prompt, max_tokens):
    return core.models.writer.generate([{"role": "user", "content": prompt}], max_tokens=max_tokens).text


def _top_four(core, article, question):
    """The usual recipe. Its paragraphs are embedded beforehand, off the clock."""
    paragraphs = [paragraph for page in article.pages for paragraph in page.split("\n\n")]
    vectors = core.models.encoder.embed(paragraphs)

    def answer():
        nearest = (vectors @ core.models.encoder.embed([question["question"]])[0]).argsort()[::-1][:4]
        context = "\n\n".join(paragraphs[at] for at in nearest)
        return _write(core, f"{context}\n\nAnswer briefly from the text above: {question['question']}", 48)

    return timed(answer)


def answers(args):
    with fresh_core(args.model) as core:
        _write(core, "Hello", 1)
        core.models.encoder.rerank("loaded", ["loaded"])
        for language, name, count in (("en", "SQuAD", args.sample), ("zh", "CMRC", args.sample // 2)):
            cases = sample(_cases(_articles(args, language)), count)
            for article in {article.path: article for article, _ in cases}.values():
                call(core, "read_document", article.path, path=article.path)
            replies, seconds = zip(*(timed(_ask_in_words, core, *case) for case in cases), strict=True)
            right, cited = [], []
            for (article, question), reply in zip(cases, replies, strict=True):
                right.append(_short_and_right(reply["text"] if reply["answered"] else "", question))
                cited.append(any(_holds(article.pages[c["page"] - 1], question) for c in reply["citations"]))
            measure = f"{name}: replies of up to {_SHORT_WORDS} words, quote included, that hold the answer"
            if language == "en":
                usual = [(*_top_four(core, *case), case[1]) for case in cases[: args.baseline_questions]]
                slow, quick = statistics.mean(spent for _, spent, _ in usual), statistics.mean(seconds)
                yield (
                    measure,
                    "75%",
                    _by_half(cases, right),
                    share(_short_and_right(r, q) for r, _, q in usual),
                )
                yield "SQuAD: seconds a question", "3x", f"{quick:.1f} ({slow / quick:.1f}x)", f"{slow:.1f}"
            else:
                yield measure, "", _by_half(cases, right), ""
            yield f"{name}: cited page holds the answer", "85%", _by_half(cases, cited), ""


def declining(args):
    with fresh_core(args.model) as core:
        english, chinese = list(_articles(args, "en")), list(_articles(args, "zh"))
        for measure, target, cases in (
            ("SQuAD: about another article", "90%", sample(_misdirected(english), 3 * args.sample)),
            ("CMRC: about another document", "90%", sample(_misdirected(chinese), args.sample)),
            (
                "SQuAD: its own unanswerable ones",
                "",
                sample(_cases(english, answerable=False), args.sample // 4),
            ),
        ):
            declined = [not _ask(core, *case)["answered"] for case in cases]
            yield f"{measure}, declined", target, _by_half(cases, declined), ""


def _misdirected(articles):
    """Each question, put to the next document."""
    return [
        (other, question)
        for own, other in itertools.pairwise([*articles, articles[0]])
        for _, question in _cases([own])
    ]


def _map_reduce(core, text, words):
    tokens = text.split()
    while len(tokens) > 1200:
        parts = (" ".join(tokens[at : at + 1200]) for at in range(0, len(tokens), 1200))
        tokens = " ".join(_write(core, f"{part}\n\nSummarize the text above.", 160) for part in parts).split()
    return _write(
        core,
        f"{' '.join(tokens)}\n\nSummarize the text above in about {words} words.",
        tokens_for(round(words * 1.4), text),
    )


def summaries(args):
    """The baseline is asked for the same length as Deskhand asks for, and has as much room."""
    items = sorted(
        (i for i in read_lines(args.data / "summaries/items.jsonl") if i["size"] == "long"),
        key=lambda i: i["words"],
    )
    scorer, results = RougeScorer(["rouge1"], use_stemmer=True), []

    def rouge(item, summary):
        return statistics.mean(
            scorer.score(reference, summary)["rouge1"].fmeasure for reference in item["references"]
        )

    with fresh_core(args.model) as core:
        _write(core, "Hello", 1)
        for item in items[: args.summaries]:
            made, quick = timed(call, core, "summarize_text", paths.home(), text=item["text"])
            theirs, slow = timed(_map_reduce, core, item["text"], _SUMMARY_WORDS)
            print(item["id"], f"{quick:.0f} s against {slow:.0f} s", file=sys.stderr)
            ours = data_of(made)["text"]
            as_long = " ".join(theirs.split()[: len(ours.split())])
            scores = [rouge(item, text) for text in (ours, theirs, as_long)]
            results.append((item["genre"], quick, slow, *scores, len(ours.split()), len(theirs.split())))
    for genre in (None, *sorted({result[0] for result in results})):
        own = [figures for kind, *figures in results if genre in (None, kind)]
        quick, slow, ours, theirs, cut, our_words, their_words = map(statistics.mean, zip(*own, strict=True))
        name = f"Summaries, {genre or 'all'} ({len(own)})"
        yield f"{name}: seconds", "5x", f"{quick:.0f} ({slow / quick:.1f}x)", f"{slow:.0f}"
        yield f"{name}: ROUGE-1", "95%", f"{ours:.3f} ({ours / theirs:.0%})", f"{theirs:.3f}"
        yield f"{name}: ROUGE-1, the baseline cut to our length", "", f"{ours / cut:.0%}", f"{cut:.3f}"
        yield f"{name}: words", "", f"{our_words:.0f}", f"{their_words:.0f}"
