from pathlib import Path

import cv2
import numpy as np
import pytest


def scanned(envelope):
    picture = np.frombuffer(Path(envelope.data["files"][0]["path"]).read_bytes(), np.uint8)
    return cv2.QRCodeDetector().detectAndDecode(cv2.imdecode(picture, cv2.IMREAD_GRAYSCALE))[0]


@pytest.mark.parametrize("text", ["https://example.org/menu?table=12", "欢迎光临"])
def test_the_code_scans_as_the_text(run, text):
    assert scanned(run("make_qr_code", text=text)) == text


def test_a_wifi_code_holds_the_key_and_the_receipt_does_not(run):
    envelope = run("make_qr_code", text="Attic;2", wifi_key="plum4tree")
    assert scanned(envelope) == r"WIFI:T:WPA;S:Attic\;2;P:plum4tree;;"
    assert "plum4tree" not in str(envelope.data)


def test_missing_and_oversized_text(run):
    assert run("make_qr_code").error["field"] == "text"
    assert run("make_qr_code", text="x" * 5000).error["code"] == "too_large"
