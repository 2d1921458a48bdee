"""The judge's prompt, and the replies that it asks for."""

import json
import re
from collections.abc import Sequence

from autoalign.llm.judge.questions import Question
from autoalign.llm.prompting import UnusableReply, read_template, without_reasoning

PLAIN_YES = 3.0  # the log-odds that stand for an answer with no grade

_ANSWER = re.compile(r"^\W*(?:pair\s*)?(\d+)\W+(yes|no)\b", re.IGNORECASE | re.MULTILINE)
_LONE_ANSWER = re.compile(r"\W*(yes|no)\W*", re.IGNORECASE)
_GRADED = re.compile(r"1: (?:Yes|No) \(log-odds (-?\d+\.\d+)\)")


class JudgePrompt:
    """Text with $pairs in it."""

    def __init__(self, path: str | None = None) -> None:
        self._template = read_template(path, "judge.txt", ["pairs"])

    def ask(self, questions: Sequence[Question]) -> str:
        pairs = (
            f"{number}. A: {_as_data(question.source_text)}\nB: {_as_data(question.target_text)}"
            for number, question in enumerate(questions, 1)
        )
        return self._template.safe_substitute(pairs="\n\n".join(pairs))


def parse_answers(reply: str, count: int) -> list[str]:
    """Yes or No, for each of the pairs."""
    text = without_reasoning(reply)
    if count == 1 and (lone := _LONE_ANSWER.fullmatch(text)):
        return [lone[1].capitalize()]
    answers = sorted({(int(number), word.capitalize()) for number, word in _ANSWER.findall(text)})
    if [number for number, _ in answers] != list(range(1, count + 1)):
        raise UnusableReply(f"the reply does not give one Yes or No for each pair: {text[:80]!r}")
    return [word for _, word in answers]


def graded_reply(log_odds: float) -> str:
    return f"1: {'Yes' if log_odds > 0 else 'No'} (log-odds {log_odds:.2f})"


def read_verdict(reply: str) -> float:
    """The log-odds of Yes, in the reply about one pair."""
    if graded := _GRADED.fullmatch(reply):
        return float(graded[1])
    return PLAIN_YES if parse_answers(reply, 1) == ["Yes"] else -PLAIN_YES


def _as_data(text: str) -> str:
    """One line, within quotes that it cannot close, and with no mark that a chat template could take for its own."""
    quoted = json.dumps(text, ensure_ascii=False)
    return re.sub("[<\\[\x85\u2028\u2029]", lambda mark: f"\\u{ord(mark[0]):04x}", quoted)
