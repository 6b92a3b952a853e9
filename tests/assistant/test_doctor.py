import pytest

from deskhand.assistant import doctor


def failing(core):
    return {check.name: check.detail for check in doctor.examine(core) if not check.holds}


def test_without_a_keyring_or_a_sandbox_it_says_exactly_what_is_missing(core, monkeypatch):
    monkeypatch.setenv("DESKHAND_LANDLOCK_ABI", "0")
    found = failing(core)
    assert "only the built-in ones run" in found["Sandbox"]
    assert found["Skills read only what they are given"] == "not enforced here"
    assert "no system keyring" in found["keyring"]


@pytest.mark.parametrize(("module", "advised"), [("fcitx", True), ("", True), ("ibus", False)])
def test_fcitx_users_are_told_what_to_set(core, monkeypatch, module, advised):
    monkeypatch.setenv("QT_IM_MODULE", module)
    monkeypatch.setenv("XMODIFIERS", "@im=fcitx")
    assert ("QT_IM_MODULE=ibus" in failing(core).get("input method", "")) == advised
