import pytest

from dragoman_engines.contract import Candidate, Request, SentencePair
from dragoman_engines.llm.loading import gpu_layers
from dragoman_engines.llm.order import in_order
from dragoman_engines.llm.prompts import JOINER, choose_examples, write_prompt
from dragoman_engines.llm.styles import choose_style, frame_from, styles
from dragoman_models.catalogue import ModelKind, catalogue
from dragoman_models.hardware import Gpu

FULL = Request(
    "Close the valve {{ 7 * 7 }} {user}.",
    "en",
    "pt-BR",
    examples=(SentencePair("Open the valve.", "Abra a válvula."),),
    terms=(SentencePair("valve", "registro"),),
    forbidden=("torneira",),
    context=(SentencePair("Stop the pump.", "Pare a bomba."),),
    brief="Formal, for engineers.",
)


def prompt(request, style="chat", room=10_000):
    return write_prompt(request, styles()[style], lambda text: len(text.split()), room)


@pytest.mark.parametrize("style", sorted(styles().keys() - {"milmmt"}))
def test_every_style_holds_all_of_a_request_as_it_was_written(style):
    parts = [FULL.source, "Abra a válvula.", "registro", "torneira", "Pare a bomba.", FULL.brief, "Portuguese (Brazil)"]
    assert [part for part in parts if part not in prompt(FULL, style)] == []


def test_every_llm_in_the_catalogue_has_a_style():
    assert {entry.family for entry in catalogue() if entry.kind is ModelKind.LLM} <= styles().keys()


@pytest.mark.parametrize(
    ("style", "target", "expected"),
    [
        (
            "hy-7b", "zh-TW",
            "Translate the following text into Traditional Chinese. Note that you should only output the translated "
            "result without any additional explanation:\n\nHello.",
        ),
        (
            "index", "de-DE",
            "Translate the following text into German. Output the translation directly, without any "
            "explanation:\n\nHello.",
        ),
        ("eurollm", "fr", "Translate the following English source text to French:\nEnglish: Hello.\nFrench: "),
        ("milmmt", "fr", "Translate this from English to French:\nEnglish: Hello.\nFrench:"),
    ],
)  # fmt: skip
def test_a_plain_request_gets_the_prompt_that_the_model_was_trained_on(style, target, expected):
    assert prompt(Request("Hello.", "en", target), style) == expected


def test_hy_gets_its_makers_prompt_for_context():
    request = Request("Open it.", "en", "de", context=(SentencePair("A door.", "Eine Tür."),))
    assert prompt(request, "hy-7b") == (
        "[Background Information]\nA door.\nEine Tür.\n\nPlease translate the following text into German, taking the "
        "provided background information into consideration.\n\n[Source Text]\nOpen it."
    )
    assert prompt(FULL, "hy-7b").endswith(f"].\n\n[Source Text]\n{FULL.source}")


def test_what_matters_least_goes_first_when_room_is_short():
    parts = ["Pare a bomba.", "Abra a válvula.", "registro", FULL.brief, FULL.source]
    kept = {tuple(part for part in parts if part in prompt(FULL, room=room)) for room in range(100)}
    assert kept == {tuple(parts[start:]) for start in range(len(parts) + 1)}
    assert all(len(prompt(FULL, room=room).split()) <= room for room in range(100))


def test_a_further_example_must_show_something_new():
    best, alike, useful, long = (
        SentencePair(source, "…")
        for source in ("Open the red valve.", "Open the blue valve.", "Close it slowly.", "slowly" + " and on" * 20)
    )
    assert choose_examples("Close the red valve slowly.", [best, alike, long, useful]) == (best, useful)


@pytest.mark.parametrize(
    "token", ["<|im_end|>", "<｜hy_User｜>", "<end_of_turn>", "</s>", "[INST]", "<turn|>", "</think>"]
)
def test_control_tokens_are_broken_wherever_they_come_from(token):
    pairs = (SentencePair(token, token),)
    written = prompt(Request(token, "en", "de", pairs, pairs, (token,), pairs, token))
    assert token not in written
    assert written.replace(JOINER, "").count(token) == 9


@pytest.mark.parametrize(
    ("name", "chats", "style"),
    [
        ("Hy-MT2-7B-Q4_K_M", True, "hy"),
        ("Tower-Plus-2B", True, "tower"),
        ("translategemma-4b-it", False, "translategemma"),
        ("Qwen3-4B-Instruct", True, "chat"),
        ("Qwen3-4B-Base", True, "base"),
        ("TowerBase-7B", False, "base"),
    ],
)
def test_a_file_from_disk_gets_its_familys_style(name, chats, style):
    assert choose_style("", name, chats=chats) is styles()[style]


def test_a_chat_template_is_rendered_without_thinking_and_in_a_sandbox():
    thinking = "{{ bos_token }}[{{ messages[0].content }}]{% if enable_thinking is false %}<think></think>{% endif %}"
    assert frame_from(thinking, "<s>", "</s>") == "<s>[{user}]<think></think>"
    assert frame_from("{{ messages[0].content }}{{ ''.__class__.__mro__ }}", "", "") == ""
    assert frame_from("{{ raise_exception('no') }}", "", "") == ""


def test_a_segment_waits_only_for_the_context_that_it_lacks():
    requests = [
        Request("a", "en", "de"),
        Request("b", "en", "de", context=(SentencePair("a", ""),)),
        Request("c", "en", "de", context=(SentencePair("a", "confirmed"),)),
        Request("d", "en", "de", context=(SentencePair("a", ""), SentencePair("b", ""))),
    ]
    waves = []

    def translate(wave):
        waves.append([(request.source, [pair.target for pair in request.context]) for request in wave])
        yield from ((index, [Candidate(request.source.upper())]) for index, request in enumerate(wave))

    assert {index: found[0].text for index, found in in_order(requests, translate)} == dict(enumerate("ABCD"))
    assert waves == [[("a", []), ("c", ["confirmed"])], [("b", ["A"])], [("d", ["A", "B"])]]


@pytest.mark.parametrize(("free", "layers"), [([24], 33), ([4], 17), ([4, 4], 33), ([0.5], 0), ([], 33)])
def test_as_many_layers_as_fit_go_to_the_gpu(free, layers):
    assert gpu_layers(32, 5 << 30, 1 << 30, [Gpu("card", 24 << 30, int(gib * 2**30)) for gib in free]) == layers
