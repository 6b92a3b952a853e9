import pytest
from llama_cpp import llama_chat_format as known

from deskhand.engine.interface import EngineError
from deskhand.engine.llama.template import SEAM, ChatTemplate

# These two behave as Gemma's and Qwen3's templates do.
NO_SYSTEM = """\
{% for m in messages %}{% if m.role == 'system' %}{{ raise_exception('No system role') }}{% endif %}\
<start_of_turn>{{ 'model' if m.role == 'assistant' else m.role }}
{{ m.content | trim }}<end_of_turn>
{% endfor %}<start_of_turn>model"""
THINKING = """\
{% for m in messages %}<|im_start|>{{ m.role }}
{{ m.content.split('</think>')[-1] }}<|im_end|>
{% endfor %}<|im_start|>assistant
{% if enable_thinking is defined and enable_thinking is false %}<think></think>{% endif %}"""
FAMILIES = {
    "chatml": (known.CHATML_CHAT_TEMPLATE, "<|im_end|>"),
    "llama3": (known.LLAMA3_INSTRUCT_CHAT_TEMPLATE, "<|eot_id|>"),
    "mistral": (known.MISTRAL_INSTRUCT_CHAT_TEMPLATE, "[/INST]"),
    "gemma": (NO_SYSTEM, "<end_of_turn>"),
    "qwen3": (THINKING, "</think>"),
    "none": (None, "<|im_end|>"),
}
PREFIX = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "One?"},
    {"role": "assistant", "content": "Uno."},
]


def template(source, marker="</s>"):
    return ChatTemplate(source, bos="<s>", eos="</s>", needs_bos=True, markers=["<s>", marker])


@pytest.mark.parametrize(("source", "marker"), FAMILIES.values(), ids=FAMILIES)
def test_every_family_keeps_all_turns_and_a_cacheable_head(source, marker):
    made = template(source, marker)
    prompt = made.render([*PREFIX, {"role": "user", "content": "Two?"}])

    places = [prompt.index(text) for text in ("<s>", "Be brief.", "One?", "Uno.", "Two?")]
    assert places == sorted(places)
    assert prompt.count("<s>") == 1
    assert prompt.startswith(made.head(PREFIX) + "Two?")


@pytest.mark.parametrize(("source", "marker"), FAMILIES.values(), ids=FAMILIES)
def test_a_marker_that_the_user_types_is_kept_but_cut_in_two(source, marker):
    made = template(source, marker)
    plain, typed = (made.render([{"role": "user", "content": f"a {text} b"}]) for text in ("x", marker))

    assert typed.count(marker) == plain.count(marker)
    assert f"a {marker} b" in typed.replace(SEAM, "")


def test_thinking_is_off():
    assert template(THINKING).render(PREFIX[:2]).endswith("<think></think>")


def test_a_template_that_fails_says_so():
    with pytest.raises(EngineError, match="chat template failed"):
        template("{{ messages.__class__.__mro__[1] }}").render(PREFIX)
