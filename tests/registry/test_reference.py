from tests.support import reference


def test_the_page_of_built_in_skills_is_current():
    written = reference.PAGE.read_text(encoding="utf-8")
    assert written == reference.page(), "Run: .venv/bin/python -m tests.support.reference"
